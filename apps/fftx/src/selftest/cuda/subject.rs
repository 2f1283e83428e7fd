//! A plan on the GPU, with dense random data and the CPU's result for it.

use super::card::{Buffer, Card};
use anyhow::{Context as _, Result, ensure};
use cudarc::driver::CudaStream;
use fftx::ndarray::{ArrayViewD, ArrayViewMutD};
use fftx::selftest::TOLERANCE;
use fftx::{Compiled, Context, Plan, RawArray, Scalar, Stream, compile};
use std::sync::Arc;

/// Runs on the same addresses: the first launches kernels, the second captures a graph, and the rest replay it.
pub const RUNS: usize = 4;

pub struct Subject<const D: usize, In, Out> {
    pub card: Card,
    pub compiled: Compiled<D, In, Out>,
    pub input_extents: [usize; D],
    pub output_extents: [usize; D],
    pub input: Vec<f64>,
    pub expected: Vec<f64>,
}

impl<const D: usize, In: Scalar, Out: Scalar> Subject<D, In, Out> {
    pub fn new(card: &Card, plan: &Plan<D, In, Out>) -> Result<Self> {
        let (reads, writes) = (plan.input_box(), plan.output_box());
        let (input_extents, output_extents) = (reads.extents(), writes.extents());
        let mut random = fastrand::Rng::with_seed(1);
        let input: Vec<f64> = (0..reads.size() * In::ELEMENT.parts()).map(|_| random.f64() - 0.5).collect();
        let mut expected = vec![f64::NAN; writes.size() * Out::ELEMENT.parts()];
        let from = ArrayViewD::from_shape(&input_extents[..], bytemuck::cast_slice(&input))?;
        let to = ArrayViewMutD::from_shape(&output_extents[..], bytemuck::cast_slice_mut(&mut expected))?;
        compile(&Context::new(), plan).and_then(|compiled| compiled.run(from, to)).context("on the CPU")?;
        let compiled = compile(&card.context, plan)?;
        Ok(Self { card: card.clone(), compiled, input_extents, output_extents, input, expected })
    }

    /// Dense arrays on a new stream. The input is multiplied by `scale`, so that callers who share scratch
    /// cannot pass with each other's data.
    pub fn caller(&self, scale: f64) -> Result<Caller<'_, D, In, Out>> {
        let stream = self.card.driver.new_stream()?;
        let input =
            Buffer::upload(&stream, &self.input.iter().map(|value| value * scale).collect::<Vec<_>>())?;
        let output = Buffer::upload(&stream, &vec![f64::NAN; self.expected.len()])?;
        Ok(Caller { subject: self, scale, stream, input, output })
    }

    /// Every run on the same arrays gives the CPU's result, with the same bits, and leaves the input alone.
    pub fn repeated(&self) -> Result<String> {
        let caller = self.caller(1.0)?;
        let found = caller.repeat(|| caller.queue())?;
        ensure!(same_bits(&caller.input.download()?, &self.input), "the input was changed");
        Ok(found)
    }
}

/// One user of a plan, with a stream and arrays of its own.
pub struct Caller<'a, const D: usize, In, Out> {
    subject: &'a Subject<D, In, Out>,
    scale: f64,
    pub stream: Arc<CudaStream>,
    pub input: Buffer,
    pub output: Buffer,
}

impl<const D: usize, In: Scalar, Out: Scalar> Caller<'_, D, In, Out> {
    /// Queues a run.
    pub fn queue(&self) -> Result<()> {
        let [input, output] = [&self.input, &self.output].map(|array| RawArray::dense(array.address()));
        // SAFETY: the arrays are dense on the plan's boxes, and are freed in the order of this live stream.
        Ok(unsafe { self.subject.compiled.run_on_device(input, output, handle(&self.stream)) }?)
    }

    /// The output, which must be the CPU's, and its error.
    pub fn verify(&self) -> Result<(Vec<f64>, f64)> {
        let result = self.output.download()?;
        let error = require_agreement(result.iter().map(|value| value / self.scale), &self.subject.expected)?;
        Ok((result, error))
    }

    /// Verifies what `run` queues, [`RUNS`] times on a poisoned output. All must give the same bits.
    pub fn repeat(&self, run: impl Fn() -> Result<()>) -> Result<String> {
        let once = |number: usize| {
            let outcome = self.output.poison().and_then(|()| run()).and_then(|()| self.verify());
            outcome.with_context(|| format!("run {number}"))
        };
        let (first, error) = once(1)?;
        for number in 2..=RUNS {
            ensure!(same_bits(&once(number)?.0, &first), "run {number} differs from the first in some bits");
        }
        Ok(format!("error {error:.1e}, {RUNS} identical runs"))
    }
}

pub fn handle(stream: &CudaStream) -> Stream {
    Stream(stream.cu_stream() as usize)
}

pub fn same_bits(first: &[f64], second: &[f64]) -> bool {
    bytemuck::cast_slice::<_, u64>(first) == bytemuck::cast_slice::<_, u64>(second)
}

/// The relative L2 distance, which must be within the tolerance.
pub fn require_agreement(result: impl Iterator<Item = f64>, expected: &[f64]) -> Result<f64> {
    let distance: f64 = result.zip(expected).map(|(found, wanted)| (found - wanted).powi(2)).sum();
    let error = (distance / expected.iter().map(|value| value * value).sum::<f64>()).sqrt();
    ensure!(error <= TOLERANCE, "the relative distance from the CPU's result is {error:.1e}");
    Ok(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_error_or_a_nan_is_no_agreement() {
        let agrees = |value: f64| require_agreement([1.0, value].into_iter(), &[1.0, 0.0]).is_ok();
        assert_eq!([1e-15, 1e-13, f64::NAN].map(agrees), [true, false, false]);
    }
}
