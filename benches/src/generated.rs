//! fftx's contender: a compiled plan of any element types, and the times of its set-up.

use crate::Result;
use crate::report::{Setup, milliseconds};
use fftx::ndarray::{ArrayView3, ArrayViewMut3};
use fftx::{Compiled, Context, Plan, RawArray, Scalar, Stream};
use std::time::Instant;

/// A compiled plan, on dense row-major arrays of reals.
pub trait Code {
    fn run(&self, input: &[f64], output: &mut [f64]) -> Result<()>;

    /// # Safety
    /// As for [`Compiled::run_on_device`], with the addresses of the input and the output.
    unsafe fn queue(&self, arrays: [u64; 2], stream: Stream) -> Result<()>;
}

struct Typed<In, Out> {
    compiled: Compiled<3, In, Out>,
    extents: [[usize; 3]; 2],
}

impl<In: Scalar, Out: Scalar> Code for Typed<In, Out> {
    fn run(&self, input: &[f64], output: &mut [f64]) -> Result<()> {
        let input = ArrayView3::from_shape(self.extents[0], bytemuck::cast_slice(input))?;
        let output = ArrayViewMut3::from_shape(self.extents[1], bytemuck::cast_slice_mut(output))?;
        Ok(self.compiled.run(input, output)?)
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
    pub fn new<In: Scalar, Out: Scalar>(context: &Context, plan: &Plan<3, In, Out>) -> Result<Self> {
        let plan_once = || fftx::explain(context, plan).map(|levels| milliseconds(levels.planning_time()));
        let (planning, replanning) = (plan_once()?, plan_once()?);
        let start = Instant::now();
        let compiled = fftx::compile(context, plan)?;
        let setup = Setup { planning, replanning, compile: milliseconds(start.elapsed()) };
        let (bytes, extents) =
            (compiled.counts().bytes, [plan.input_box().extents(), plan.output_box().extents()]);
        Ok(Self { code: Box::new(Typed { compiled, extents }), setup, bytes })
    }
}
