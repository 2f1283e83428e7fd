//! Code with its tables on the device, and the scratch that it runs in.

use crate::driver::{Gpu, Owned, Stream, Track, failed};
use crate::{Addresses, Code};
use cudarc::driver::{result, sys};
use fftx_core::Result;
use fftx_core::graph::MAX_ARRAYS;
use fftx_core::memory::Reals;
use fftx_plan::target::SLABS_IN_FLIGHT;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// A program whose launches each move fewer bytes than this is replayed as a CUDA graph.
const LAUNCH_BOUND_BYTES: f64 = 32e6;
/// How many sets of addresses are remembered for that.
const GRAPHS: usize = 16;
/// `CU_STREAM_PER_THREAD`, which is another stream on each thread.
const PER_THREAD: Stream = Stream(2);
/// The most addresses of inputs, which is reached when all are split.
const MAX_ADDRESSES: usize = 2 * MAX_ARRAYS;

/// The memory of one element of any type.
type Words = [u32; 4];
/// The number of an input's address, and its value.
type Scalar = (usize, Words);

/// The scratch of a compiled plan. Runs on different streams take turns in it, by an event.
#[derive(Debug)]
pub struct Workspace(Mutex<State>);

#[derive(Debug)]
struct State {
    scratch: Option<(Owned, usize)>,
    /// Device copies of a host's inputs and outputs, with their lengths.
    copies: Vec<(Owned, usize)>,
    /// A place for the scalar of each input's address.
    scalars: Owned,
    /// Its event marks the end of the last run. Its stream serves copies, and the capture of graphs.
    own: Track,
    /// The stream of the last run.
    last: Option<Stream>,
    /// For the other slabs in flight.
    side: Vec<Track>,
    /// The tables that the plan's programs hold.
    tables: Vec<Weak<Table>>,
}

impl Workspace {
    /// A workspace that holds no scratch yet.
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        gpu.enter(|| {
            let side = (1..SLABS_IN_FLIGHT).map(|_| Track::new(gpu)).collect::<Result<_>>()?;
            let state = State {
                scratch: None,
                copies: Vec::new(),
                scalars: Owned::memory(gpu, "the plan's scalars", MAX_ADDRESSES * size_of::<Words>())?,
                own: Track::new(gpu)?,
                last: None,
                side,
                tables: Vec::new(),
            };
            Ok(Self(Mutex::new(state)))
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A table of the host's, and its copy on the device.
#[derive(Debug)]
struct Table {
    values: Arc<Reals>,
    copy: Owned,
}

impl State {
    fn table(&mut self, gpu: &Arc<Gpu>, values: Arc<Reals>) -> Result<Arc<Table>> {
        if let Some(known) =
            self.tables.iter().filter_map(Weak::upgrade).find(|known| Arc::ptr_eq(&known.values, &values))
        {
            return Ok(known);
        }
        let table = Arc::new(Table {
            copy: Owned::upload(gpu, "the plan's symbol and tables", &values, self.own.stream())?,
            values,
        });
        self.tables.push(Arc::downgrade(&table));
        Ok(table)
    }

    /// The addresses of arrays of these lengths.
    fn copies(&mut self, gpu: &Arc<Gpu>, lens: &[usize]) -> Result<Vec<usize>> {
        if !self.copies.iter().map(|copy| &copy.1).eq(lens) {
            let copy = |&len: &usize| Ok((Owned::memory(gpu, "a copy of an array", len)?, len));
            self.copies = lens.iter().map(copy).collect::<Result<_>>()?;
        }
        Ok(self.copies.iter().map(|copy| copy.0.handle).collect())
    }

    fn scratch(&mut self, gpu: &Arc<Gpu>, len: usize) -> Result<usize> {
        if let Some((memory, _)) = self.scratch.as_ref().filter(|held| held.1 >= len) {
            return Ok(memory.handle);
        }
        self.own.wait()?;
        self.scratch = None;
        Ok(self.scratch.insert((Owned::memory(gpu, "the plan's scratch", len)?, len)).0.handle)
    }
}

/// The inputs, outputs and scratch of a run, and its graph once they have come twice.
type Replay = (Vec<usize>, Option<Owned>);

/// A program that is ready to run.
#[derive(Debug)]
pub struct Executable {
    /// `None` where launches do not matter.
    replays: Option<Mutex<VecDeque<Replay>>>,
    code: Arc<Code>,
    addresses: Vec<usize>,
    _tables: Vec<Arc<Table>>,
    workspace: Arc<Workspace>,
}

impl Drop for Executable {
    fn drop(&mut self) {
        // A run may still be using the code and the tables. If the wait fails, the device has stopped.
        let _ = self.code.gpu.enter(|| self.workspace.lock().own.wait());
    }
}

impl Executable {
    /// Copies `tables`, those of the program's buffers in order, to the device, and reserves scratch.
    pub fn new(code: Arc<Code>, tables: Vec<Arc<Reals>>, workspace: Arc<Workspace>) -> Result<Self> {
        code.program().check_tables(&tables)?;
        let gpu = &code.gpu;
        let tables: Vec<Arc<Table>> = gpu.enter(|| {
            let mut state = workspace.lock();
            state.scratch(gpu, code.schedule.scratch_bytes)?;
            tables.into_iter().map(|values| state.table(gpu, values)).collect()
        })?;
        let launches: usize = code.program().passes.iter().map(|pass| pass.slabs).sum();
        let is_launch_bound =
            launches > 1 && code.program().counts().bytes < LAUNCH_BOUND_BYTES * launches as f64;
        Ok(Self {
            replays: is_launch_bound.then(Mutex::default),
            addresses: tables.iter().map(|table| table.copy.handle).collect(),
            _tables: tables,
            code,
            workspace,
        })
    }

    /// The code.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// Queues a run on `stream`, and returns without waiting. Each of `scalars` is the number of an input's address,
    /// which is then ignored, and the words that stand for that input.
    ///
    /// # Safety
    /// `inputs` and `outputs` must be the lowest addresses of arrays that the device can reach, and that are the
    /// [`Arrays`](fftx_core::layout::Arrays) which the program was made for. They must outlive the run.
    pub unsafe fn run(
        &self,
        inputs: &[usize],
        scalars: &[Scalar],
        outputs: &[usize],
        stream: Stream,
    ) -> Result<()> {
        // SAFETY: by the caller's promise.
        self.code
            .gpu
            .enter(|| unsafe { self.queue(inputs, scalars, outputs, stream, &mut self.workspace.lock()) })
    }

    /// Copies dense `inputs` to the device, runs, and copies the dense `outputs` back.
    pub fn run_from_host(&self, inputs: &[&[u8]], outputs: &mut [&mut [u8]]) -> Result<()> {
        let lens: Vec<usize> =
            inputs.iter().map(|input| input.len()).chain(outputs.iter().map(|output| output.len())).collect();
        self.code.program().check_arrays(&lens[..inputs.len()], &lens[inputs.len()..])?;
        let (gpu, mut state) = (&self.code.gpu, self.workspace.lock());
        gpu.enter(|| {
            let (copies, stream) = (state.copies(gpu, &lens)?, state.own.stream());
            let (from, to) = copies.split_at(inputs.len());
            // SAFETY: each copy has the length of its array, and the host's outlive the wait, which is never skipped.
            unsafe {
                let mut queue = || {
                    for (&copy, input) in from.iter().zip(inputs) {
                        result::memcpy_htod_async(copy as u64, input, stream.raw())
                            .map_err(failed("copy to the device"))?;
                    }
                    self.queue(from, &[], to, stream, &mut state)?;
                    to.iter().zip(outputs.iter_mut()).try_for_each(|(&copy, output)| {
                        result::memcpy_dtoh_async(output, copy as u64, stream.raw())
                            .map_err(failed("copy from the device"))
                    })
                };
                queue().and(result::stream::synchronize(stream.raw()).map_err(failed("run the plan")))
            }
        })
    }

    unsafe fn queue(
        &self,
        inputs: &[usize],
        scalars: &[Scalar],
        outputs: &[usize],
        stream: Stream,
        state: &mut State,
    ) -> Result<()> {
        let scratch = state.scratch(&self.code.gpu, self.code.schedule.scratch_bytes)?;
        let mut inputs = inputs.to_vec();
        for &(number, _) in scalars {
            assert!(number < MAX_ADDRESSES, "a graph has no input with this number");
            inputs[number] = state.scalars.handle + number * size_of::<Words>();
        }
        let addresses = Addresses { inputs: &inputs, outputs, scratch, tables: &self.addresses };
        // A fill carries its value with it, so it neither waits for the stream nor reads the host's memory later.
        let write_scalars = || {
            scalars
                .iter()
                .try_for_each(|(number, words)| {
                    (inputs[*number] as u64..).step_by(size_of::<u32>()).zip(words).try_for_each(
                        |(address, &word)| {
                            // SAFETY: the word lies in the workspace's scalars, and the caller vouches for the stream.
                            unsafe { sys::cuMemsetD32Async(address, word, 1, stream.raw()) }.result()
                        },
                    )
                })
                .map_err(failed("pass a scalar"))
        };
        // SAFETY: the scratch and the tables fit the program, and the caller vouches for the rest.
        unsafe {
            let status = result::stream::is_capturing(stream.raw()).map_err(failed("use the stream"))?;
            if status != sys::CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE {
                // The caller's graph runs later, where no event of ours can order it.
                return write_scalars().and_then(|()| self.code.launch(addresses, stream, &state.side));
            }
            if state.last != Some(stream) || stream == PER_THREAD {
                state.own.hold(stream)?;
            }
            let graph = self.graph(addresses, state)?;
            let launched = write_scalars().and_then(|()| match graph {
                Some(graph) => {
                    result::graph::launch(graph as _, stream.raw()).map_err(failed("launch a graph"))
                }
                None => self.code.launch(addresses, stream, &state.side),
            });
            state.last = Some(stream);
            launched.and(state.own.mark(stream))
        }
    }

    /// The graph for these addresses, if the program is small and they have come before.
    unsafe fn graph(&self, addresses: Addresses<'_>, state: &State) -> Result<Option<usize>> {
        let Some(replays) = &self.replays else { return Ok(None) };
        let (mut replays, key) = (
            replays.lock().unwrap_or_else(PoisonError::into_inner),
            [addresses.inputs, addresses.outputs, &[addresses.scratch]].concat(),
        );
        let Some((_, replay)) = replays.iter_mut().find(|replay| replay.0 == key) else {
            replays.truncate(GRAPHS - 1);
            replays.push_front((key, None));
            return Ok(None);
        };
        if replay.is_none() {
            let (spare, captured) = (state.own.stream(), failed("capture a graph"));
            // SAFETY: nothing else uses the spare stream while the workspace is locked; each handle is destroyed once.
            unsafe {
                result::stream::begin_capture(
                    spare.raw(),
                    sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL,
                )
                .map_err(&captured)?;
                let launched = self.code.launch(addresses, spare, &state.side);
                let graph = result::stream::end_capture(spare.raw()).map_err(&captured)?;
                let graph =
                    Owned::new(&self.code.gpu, graph as usize, |graph| sys::cuGraphDestroy(graph as _));
                let mut ready = std::ptr::null_mut();
                launched.and_then(|()| {
                    sys::cuGraphInstantiateWithFlags(&mut ready, graph.handle as _, 0)
                        .result()
                        .map_err(&captured)
                })?;
                *replay = Some(Owned::new(&self.code.gpu, ready as usize, |ready| {
                    sys::cuGraphExecDestroy(ready as _)
                }));
            }
        }
        Ok(replay.as_ref().map(|ready| ready.handle))
    }
}
