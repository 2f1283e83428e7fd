//! Code with its tables, and where its buffers lie during a run.

use crate::code::Function;
use crate::workspaces::{self, OWN_LEN, Workspaces};
use crate::{Code, threads};
use fftx_core::Result;
use fftx_core::memory::Reals;
use fftx_plan::affine::volume;
use fftx_plan::kernel::Program;
use fftx_plan::spl::view::Memory;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::Arc;

/// The arithmetic instructions that repay waking one more thread.
const WORK_FOR_A_THREAD: f64 = 200_000.0;

/// The addresses that a program of one task has room for on the stack.
const FEW_BUFFERS: usize = 16;

/// The most threads that `program` has work for.
pub fn useful_threads(program: &Program) -> usize {
    let tasks = program.passes.iter().map(|pass| volume(&pass.tasks)).max().unwrap_or(1);
    ((program.counts().instructions / WORK_FOR_A_THREAD) as usize).min(tasks).clamp(1, threads::MAX_THREADS)
}

/// The bytes from one worker's own scratch to the next one's.
pub fn worker_bytes(program: &Program) -> usize {
    let reals = program.passes.iter().map(|pass| program.local(pass).len).max().unwrap_or(0);
    // A page between workers keeps each core's prefetcher out of its neighbour's lines.
    (reals * program.target.precision.bytes()).next_multiple_of(4096) + 4096
}

/// Where a buffer lies during a run.
#[derive(Clone, Copy)]
enum Place {
    Input(usize),
    Output(usize),
    /// At this byte of the workspace.
    Shared(usize),
    /// At this byte of a worker's part of the workspace.
    Local(usize),
    /// At this address.
    Table(usize),
}

/// All that it takes to run the tasks of a pass.
#[derive(Clone)]
struct Pass {
    function: Function,
    /// The number and the place of each buffer that it uses.
    places: Vec<(usize, Place)>,
    /// The extent of each of a task's indices.
    extents: Vec<usize>,
}

impl Pass {
    /// Runs one task.
    ///
    /// # Safety
    /// The buffers that the pass uses must have their addresses, and its indices values in their ranges.
    #[inline(always)]
    unsafe fn call(&self, buffers: &[MaybeUninit<*mut u8>], indices: &[MaybeUninit<i64>]) {
        // SAFETY: the verifier proved that, for indices in their ranges, the pass stays inside buffers of these
        // lengths, and writes neither an input nor a table. It uses the address of no other buffer.
        unsafe { (self.function)(buffers.as_ptr().cast(), indices.as_ptr().cast()) }
    }
}

/// A program that is ready to run.
pub struct Executable {
    code: Arc<Code>,
    _tables: Vec<Arc<Reals>>,
    passes: Vec<Pass>,
    /// The pass of a small program that has one task and few buffers, and so needs no loop around it.
    only_task: Option<Pass>,
    tasks: Vec<usize>,
    shared_bytes: usize,
    local_bytes: usize,
    workspace_len: usize,
    workers: usize,
    limit: usize,
}

/// The addresses of one run.
#[derive(Clone, Copy)]
struct Addresses<'a> {
    inputs: &'a [usize],
    outputs: &'a [usize],
    workspace: usize,
}

impl Executable {
    /// `tables` are those of the program's buffers, in order. At most `threads` threads are used.
    pub fn new(code: Arc<Code>, tables: Vec<Arc<Reals>>, threads: usize) -> Result<Self> {
        let program = &code.program;
        program.check_tables(&tables)?;
        let (real, shared) = (program.target.precision.bytes(), program.scratch());
        let (mut passes, local_bytes) = (Vec::new(), worker_bytes(program));
        for (pass, &function) in program.passes.iter().zip(&code.functions) {
            let local = program.local(pass);
            let place = |at: usize| match program.buffers[at].memory {
                Memory::Input(number) => Place::Input(number),
                Memory::Output(number) => Place::Output(number),
                Memory::Scratch(_) => Place::Shared(shared.starts[at] * real),
                Memory::Local(_) => Place::Local(local.starts[at] * real),
                Memory::Table(_) => {
                    Place::Table(tables[program.table_number(at)].as_ptr().expose_provenance())
                }
            };
            let places = pass.buffers().into_keys().map(|at| (at, place(at))).collect();
            let extents = pass.tasks.iter().map(|index| index.extent).collect();
            passes.push(Pass { function, places, extents });
        }
        let tasks: Vec<usize> = program.passes.iter().map(|pass| volume(&pass.tasks)).collect();
        let (workers, shared_bytes) = (useful_threads(program).min(threads), shared.len * real);
        let workspace_len =
            shared_bytes.saturating_add(workers.saturating_mul(local_bytes)) / size_of::<f64>();
        let is_one_task = matches!(&passes[..], [pass] if pass.extents.is_empty())
            && program.buffers.len() <= FEW_BUFFERS
            && workspace_len <= OWN_LEN;
        Ok(Self {
            only_task: is_one_task.then(|| passes[0].clone()),
            code,
            _tables: tables,
            passes,
            tasks,
            shared_bytes,
            local_bytes,
            workspace_len,
            workers,
            limit: threads,
        })
    }

    /// The code.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// The number of threads that a run uses.
    pub fn threads(&self) -> usize {
        self.workers
    }

    /// Whether it runs in the scratch of the calling thread. A thread that waits for others may start another run
    /// meanwhile, so only a run on one thread can.
    fn is_small(&self) -> bool {
        self.workers == 1 && self.workspace_len <= OWN_LEN
    }

    /// Makes sure that there is scratch for one run.
    pub fn reserve(&self, workspaces: &Workspaces) -> Result<()> {
        if self.is_small() { Ok(()) } else { workspaces.with(self.workspace_len, |_| Ok(())) }
    }

    /// Runs the program. A small one takes no lock, and allocates nothing.
    ///
    /// # Safety
    /// `inputs` and `outputs` must be the lowest addresses, with exposed provenance, of the
    /// [`Arrays`](fftx_core::layout::Arrays) that the program was made for. Nothing else may write to any of them, or
    /// read an output, meanwhile.
    #[inline(always)]
    pub unsafe fn run(&self, inputs: &[usize], outputs: &[usize], workspaces: &Workspaces) -> Result<()> {
        if let Some(pass) = &self.only_task
            && let Some(workspace) = workspaces::own()
        {
            let mut buffers = [MaybeUninit::uninit(); FEW_BUFFERS];
            self.locate(Addresses { inputs, outputs, workspace }, 0, pass, &mut buffers);
            // SAFETY: the caller vouches for the arrays, the workspace has the length needed, and there is no index.
            unsafe { pass.call(&buffers, &[]) };
            return Ok(());
        }
        // SAFETY: by the caller's promise.
        unsafe { self.run_passes(inputs, outputs, workspaces) }
    }

    unsafe fn run_passes(&self, inputs: &[usize], outputs: &[usize], workspaces: &Workspaces) -> Result<()> {
        let run = |workspace: usize| {
            let addresses = Addresses { inputs, outputs, workspace };
            // SAFETY: the caller vouches for the arrays, and the workspace has the length needed. The tasks of a pass
            // write disjoint parts of them, and passes are ordered by `threads::run`.
            let work = |worker: usize, pass: usize, tasks: Range<usize>| unsafe {
                self.run_tasks(addresses, worker, &self.passes[pass], tasks)
            };
            threads::run(&self.tasks, self.workers, self.limit, &work)
        };
        match self.is_small().then(workspaces::own).flatten() {
            Some(workspace) => run(workspace),
            None => workspaces.with(self.workspace_len, run),
        }
    }

    /// Writes the address of each buffer that `pass` uses on this worker.
    #[inline(always)]
    fn locate(
        &self,
        addresses: Addresses<'_>,
        worker: usize,
        pass: &Pass,
        buffers: &mut [MaybeUninit<*mut u8>],
    ) {
        let local = self.shared_bytes + worker * self.local_bytes;
        for &(buffer, place) in &pass.places {
            buffers[buffer].write(std::ptr::with_exposed_provenance_mut::<u8>(match place {
                Place::Input(number) => addresses.inputs[number],
                Place::Output(number) => addresses.outputs[number],
                Place::Shared(offset) => addresses.workspace + offset,
                Place::Local(offset) => addresses.workspace + local + offset,
                Place::Table(address) => address,
            }));
        }
    }

    #[inline(always)]
    unsafe fn run_tasks(&self, addresses: Addresses<'_>, worker: usize, pass: &Pass, tasks: Range<usize>) {
        let (mut buffer_room, mut index_room) = (Room::new(), Room::new());
        let buffers = buffer_room.take(self.code.program.buffers.len());
        self.locate(addresses, worker, pass, buffers);
        let indices = index_room.take(pass.extents.len());
        for mut rest in tasks {
            for (index, &extent) in indices.iter_mut().zip(&pass.extents).rev() {
                let value;
                // A small program has one index or none, and would feel a division.
                (value, rest) = if rest < extent { (rest, 0) } else { (rest % extent, rest / extent) };
                index.write(value as i64);
            }
            // SAFETY: the caller vouches for the addresses, and the indices are in their ranges.
            unsafe { pass.call(buffers, indices) };
        }
    }
}

/// Room for a list that generated code reads. It is on the stack unless the list is long, and is not cleared, which
/// would take as long as a small transform.
struct Room<T> {
    short: [MaybeUninit<T>; 64],
    long: Vec<T>,
}

impl<T> Room<T> {
    #[inline(always)]
    fn new() -> Self {
        Self { short: [const { MaybeUninit::uninit() }; 64], long: Vec::new() }
    }

    #[inline(always)]
    fn take(&mut self, len: usize) -> &mut [MaybeUninit<T>] {
        if len <= self.short.len() {
            return &mut self.short;
        }
        self.long.reserve(len);
        self.long.spare_capacity_mut()
    }
}
