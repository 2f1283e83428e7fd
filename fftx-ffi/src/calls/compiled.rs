//! Compiled plans.

use super::context::Context;
use super::plan::Plan;
use super::{Message, message};
use crate::array::Array;
use crate::failure::{Outcome, guard};
use fftx::{CompiledGraph, ForeignArray, Result, Stream};
use smallvec::SmallVec;

/// A plan that is ready to run. It needs neither its plan nor its context any more, and any number of threads may
/// run it at once.
#[derive(Clone)]
pub struct Compiled(pub CompiledGraph);

/// The work and memory of a run on dense arrays.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    /// Operations on reals in all lanes, padding included. A fused multiply-add is two.
    pub flops: f64,
    /// Arithmetic instructions, each on one vector or in one GPU thread.
    pub instructions: f64,
    /// Shuffles of vectors.
    pub shuffles: f64,
    /// Bytes that the passes move to and from large arrays.
    pub bytes: f64,
    pub passes: i64,
    /// Bytes of scratch between passes.
    pub scratch_bytes: i64,
    /// Bytes of scratch for each thread, or of shared memory for each GPU block.
    pub local_bytes: i64,
    /// Bytes of symbols and other tables.
    pub table_bytes: i64,
    /// The threads that a run uses. A small problem takes fewer than it is offered.
    pub threads: i64,
    /// The programs generated so far: one for each set of strides, and those that prepare symbols.
    pub programs: i64,
}

pub fn compiled(make: impl FnOnce() -> Result<CompiledGraph>) -> Outcome<Box<Compiled>> {
    guard(make).map(|graph| Box::new(Compiled(graph)))
}

pub fn compile(context: &Context, plan: &Plan) -> Outcome<Box<Compiled>> {
    compiled(|| fftx::compile_graph(&context.0, &plan.0))
}

impl Compiled {
    pub fn recompile(&self, plan: &Plan) -> Outcome<Box<Self>> {
        compiled(|| self.0.recompile(&plan.0))
    }

    /// With `on_device`, the run is queued on `stream`.
    ///
    /// # Safety
    /// As for [`CompiledGraph::run_foreign`].
    #[inline]
    pub unsafe fn run(
        &self,
        inputs: &[Array],
        outputs: &[Array],
        on_device: bool,
        stream: usize,
    ) -> Outcome<()> {
        let run = |inputs: &[ForeignArray<'_>], outputs: &[ForeignArray<'_>]| {
            // SAFETY: by the caller's promise.
            unsafe { self.0.run_foreign(inputs, outputs, on_device.then_some(Stream(stream))) }
        };
        guard(|| match (inputs, outputs) {
            ([input], [output]) => run(&[input.foreign()?], &[output.foreign()?]),
            _ => {
                let arrays =
                    inputs.iter().chain(outputs).map(Array::foreign).collect::<Result<SmallVec<[_; 8]>>>()?;
                run(&arrays[..inputs.len()], &arrays[inputs.len()..])
            }
        })
    }

    pub fn backend(&self) -> Box<Message> {
        message(self.0.backend())
    }

    pub fn counts(&self) -> Counts {
        let counts = self.0.counts();
        Counts {
            flops: counts.flops,
            instructions: counts.instructions,
            shuffles: counts.shuffles,
            bytes: counts.bytes,
            passes: counts.passes as i64,
            scratch_bytes: counts.scratch_bytes as i64,
            local_bytes: counts.local_bytes as i64,
            table_bytes: counts.table_bytes as i64,
            threads: self.0.threads() as i64,
            programs: self.0.programs() as i64,
        }
    }
}
