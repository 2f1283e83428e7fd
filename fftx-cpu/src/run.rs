//! Code with its tables, and the scratch that it runs in.

use crate::{Code, threads};
use fftx_core::Result;
use fftx_core::memory::Reals;
use fftx_plan::affine::volume;
use fftx_plan::kernel::arena::Arena;
use fftx_plan::spl::view::Memory;
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

/// The arithmetic instructions that repay waking one more thread.
const WORK_FOR_A_THREAD: f64 = 200_000.0;

/// Scratch that is not in use. Each call takes one array, so calls may overlap.
#[derive(Debug, Default)]
pub struct Workspaces(Mutex<Vec<Reals>>);

impl Workspaces {
    fn with<T>(&self, len: usize, body: impl FnOnce(&mut [f64]) -> Result<T>) -> Result<T> {
        let spare = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = spare().pop().filter(|workspace| workspace.len() >= len);
        let mut workspace = fitting.map_or_else(|| Reals::zeros("the plan's scratch", len), Ok)?;
        let result = body(&mut workspace);
        spare().push(workspace);
        result
    }
}

/// Where a buffer lies during a run.
#[derive(Clone, Copy)]
enum Place {
    Input,
    Output,
    /// At this byte of the workspace.
    Shared(usize),
    /// At this byte of a worker's part of the workspace.
    Local(usize),
    /// The table with this number.
    Table(usize),
}

/// A program that is ready to run.
pub struct Executable {
    code: Arc<Code>,
    tables: Vec<Arc<Reals>>,
    /// For each pass, the place of each buffer.
    places: Vec<Vec<Place>>,
    tasks: Vec<usize>,
    shared_bytes: usize,
    local_bytes: usize,
    workers: usize,
    limit: usize,
}

/// The addresses of one run. The tasks of a pass write disjoint parts of them.
struct Addresses([*mut u8; 3]);

// SAFETY: workers write through these addresses only in disjoint tasks, and passes are ordered by `threads::run`.
unsafe impl Sync for Addresses {}

impl Executable {
    /// `tables` are those of the program's buffers, in order. At most `threads` threads are used.
    pub fn new(code: Arc<Code>, tables: Vec<Arc<Reals>>, threads: usize) -> Result<Self> {
        let program = &code.program;
        program.check_tables(&tables)?;
        let real = program.target.precision.bytes();
        let Arena { starts: shared, len: shared_len, .. } = program.scratch();
        let (mut places, mut local_bytes) = (Vec::new(), 0);
        for pass in &program.passes {
            let Arena { starts: local, len, .. } = program.local(pass);
            let place = |(at, buffer): (usize, &fftx_plan::kernel::Buffer)| match buffer.memory {
                Memory::Input(_) => Place::Input,
                Memory::Output(_) => Place::Output,
                Memory::Scratch(_) => Place::Shared(shared[at] * real),
                Memory::Local(_) => Place::Local(local[at] * real),
                Memory::Table(_) => Place::Table(program.table_number(at)),
            };
            places.push(program.buffers.iter().enumerate().map(place).collect());
            // A page between workers keeps each core's prefetcher out of its neighbour's lines.
            local_bytes = local_bytes.max((len * real).next_multiple_of(4096) + 4096);
        }
        let tasks: Vec<usize> = program.passes.iter().map(|pass| volume(&pass.tasks)).collect();
        let useful = ((program.counts().instructions / WORK_FOR_A_THREAD) as usize)
            .min(tasks.iter().copied().max().unwrap_or(1));
        Ok(Self {
            tables,
            places,
            tasks,
            shared_bytes: shared_len * real,
            local_bytes,
            workers: useful.clamp(1, threads),
            limit: threads,
            code,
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

    fn workspace_len(&self) -> usize {
        self.shared_bytes.saturating_add(self.workers.saturating_mul(self.local_bytes)) / size_of::<f64>()
    }

    /// Makes sure that `workspaces` holds scratch for one run.
    pub fn reserve(&self, workspaces: &Workspaces) -> Result<()> {
        workspaces.with(self.workspace_len(), |_| Ok(()))
    }

    /// Runs the program.
    ///
    /// # Safety
    /// `input` and `output` must be the lowest addresses of arrays that have the layouts which the program was
    /// made for. They must not overlap, and nothing else may write to either, or read the output, meanwhile.
    pub unsafe fn run(&self, input: *const u8, output: *mut u8, workspaces: &Workspaces) -> Result<()> {
        workspaces.with(self.workspace_len(), |workspace| {
            let addresses = Addresses([input.cast_mut(), output, workspace.as_mut_ptr().cast()]);
            // SAFETY: the caller vouches for the input and the output, and the workspace has the length needed.
            let work = |worker: usize, pass: usize, tasks: Range<usize>| unsafe {
                self.run_tasks(&addresses, worker, pass, tasks)
            };
            threads::run(&self.tasks, self.workers, self.limit, &work)
        })
    }

    unsafe fn run_tasks(&self, addresses: &Addresses, worker: usize, pass: usize, tasks: Range<usize>) {
        let [input, output, workspace] = addresses.0;
        let address = |place: &Place| match *place {
            Place::Input => input,
            Place::Output => output,
            Place::Shared(offset) => workspace.wrapping_add(offset),
            Place::Local(offset) => {
                workspace.wrapping_add(self.shared_bytes + worker * self.local_bytes + offset)
            }
            Place::Table(number) => self.tables[number].as_ptr().cast_mut().cast(),
        };
        let buffers: SmallVec<[*mut u8; 24]> = self.places[pass].iter().map(address).collect();
        let indices = &self.code.program.passes[pass].tasks;
        let mut values: SmallVec<[i64; 8]> = indices.iter().map(|_| 0).collect();
        for mut task in tasks {
            for (value, index) in values.iter_mut().zip(indices).rev() {
                (*value, task) = ((task % index.extent) as i64, task / index.extent);
            }
            // SAFETY: the verifier proved that, for indices in their ranges, the pass stays inside buffers of these
            // lengths, and writes neither the input nor a table.
            unsafe { self.code.functions[pass](buffers.as_ptr(), values.as_ptr()) };
        }
    }
}
