//! fftx's contender: a compiled plan of any rank and element types, and the times of its set-up.

use crate::report::{Setup, milliseconds};
use crate::{Result, timing};
use fftx::ndarray::{ArrayView, ArrayViewMut, IntoDimension};
use fftx::{Compiled, Context, Number, Plan, RawArray, Stream};
use std::time::{Duration, Instant};

/// A compiled plan, on the bytes of dense row-major arrays.
pub trait Code {
    /// Times `calls` runs, on views of a fixed rank that are made beforehand.
    fn time(&self, input: &[u8], output: &mut [u8], calls: usize) -> Result<Duration>;

    /// # Safety
    /// As for [`Compiled::run_on_device`], with the addresses of the input and the output.
    unsafe fn queue(&self, arrays: [u64; 2], stream: Stream) -> Result<()>;
}

struct Typed<const D: usize, In, Out> {
    compiled: Compiled<D, In, Out>,
    extents: [[usize; D]; 2],
}

impl<const D: usize, In: Number, Out: Number> Code for Typed<D, In, Out>
where
    [usize; D]: IntoDimension,
{
    fn time(&self, input: &[u8], output: &mut [u8], calls: usize) -> Result<Duration> {
        let input = ArrayView::from_shape(self.extents[0], bytemuck::cast_slice(input))?;
        let mut output = ArrayViewMut::from_shape(self.extents[1], bytemuck::cast_slice_mut(output))?;
        Ok(timing::time(calls, || self.compiled.run(input.view(), output.view_mut()))?)
    }

    unsafe fn queue(&self, arrays: [u64; 2], stream: Stream) -> Result<()> {
        let [input, output] = arrays.map(RawArray::dense);
        // SAFETY: by the caller's promise.
        Ok(unsafe { self.compiled.run_on_device(input, output, stream) }?)
    }
}

pub struct Generated {
    pub code: Box<dyn Code>,
    pub setup: Setup,
    /// The bytes that a run moves.
    pub bytes: f64,
}

impl Generated {
    pub fn new<const D: usize, In: Number, Out: Number>(
        context: &Context,
        plan: &Plan<D, In, Out>,
    ) -> Result<Self>
    where
        [usize; D]: IntoDimension,
    {
        let (compiled, setup) = compile(context, plan)?;
        let (bytes, extents) =
            (compiled.counts().bytes, [plan.input_box().extents(), plan.output_box().extents()]);
        Ok(Self { code: Box::new(Typed { compiled, extents }), setup, bytes })
    }
}

/// [`fftx::compile`], with its times.
pub fn compile<const D: usize, In: Number, Out: Number>(
    context: &Context,
    plan: &Plan<D, In, Out>,
) -> Result<(Compiled<D, In, Out>, Setup)> {
    let plan_once = || fftx::explain(context, plan).map(|levels| milliseconds(levels.planning_time()));
    let (planning, replanning) = (plan_once()?, plan_once()?);
    let start = Instant::now();
    let compiled = fftx::compile(context, plan)?;
    Ok((compiled, Setup { planning, replanning, compile: milliseconds(start.elapsed()) }))
}
