//! A plain transform beside cuFFT's own plan.

use super::contest::{Contest, Outcome};
use super::cufft::{self, Operands};
use super::device::Gpu;
use super::schedule::{Buffer, Call, Schedule, Step};
use crate::Result;
use crate::transform::TransformCase;
use fftx::Precision;

/// Checks and times both. Where cuFFT destroys its input it has a copy of its own, whose renewal is not charged
/// to it: a GPU takes the same time on any values.
pub fn measure_transform(gpu: &Gpu, case: &TransformCase) -> Result<Outcome<1>> {
    let (batch, values) = (case.batch(), case.input()?);
    let mut contest = Contest::new(gpu, &case.name, &values, batch.spans()[1])?;
    contest.expendable = case.destroys_input().then(|| gpu.stream.clone_htod(&values[..])).transpose()?;
    let input = gpu.address(contest.expendable.as_ref().unwrap_or(&contest.input));
    let operands = Operands { input, output: gpu.address(&contest.output), symbol: 0 };
    let direction = batch.direction;
    let step = Step { call: Call::Transform(batch), from: Buffer::Input.into(), to: Buffer::Output.into() };
    let schedule = Schedule { steps: vec![step], scratch: Vec::new(), symbol_order: [0, 1, 2] };
    // SAFETY: the arrays have the batch's spans, no step reads a symbol, and no job runs after its contest.
    let peer = contest.fastest(&[direction], |_| unsafe { cufft::load(gpu, &schedule, operands) });
    // SAFETY: the arrays and the plan are those of one case.
    Ok(unsafe { contest.finish([peer], |context| case.generate(context, Precision::Double)) })
}
