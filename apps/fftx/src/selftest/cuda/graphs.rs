//! A graph with several arrays: one split, one in place, and a scalar that changes from run to run.

use super::card::{Buffer, Card};
use super::subject::{RUNS, handle, require_agreement};
use anyhow::{Context as _, Result};
use fftx::RawArray;
use fftx::prelude::*;

const EXTENTS: [usize; 3] = [20, 33, 48];

/// The complex field, its split companion, and a real output.
type Memory = [Vec<f64>; 4];

fn graph() -> fftx::Result<Graph> {
    let (builder, grid) = (GraphBuilder::new(), GridBox::from_extents(EXTENTS));
    let [field, source] = ["field", "source"].map(|name| builder.input::<Complex64>(name, grid));
    let transform = plan_dft::<3, Complex64, Complex64>([Kind::Dft; 3], grid, grid, grid)?;
    builder.output("field", (field + source * builder.scalar::<f64>("step")).apply(&transform));
    builder.output("power", (field * source.conj()).re());
    builder.finish()
}

fn memory() -> Memory {
    let (mut random, points) = (fastrand::Rng::with_seed(1), EXTENTS.iter().product::<usize>());
    [2, 1, 1, 1].map(|parts| (0..parts * points).map(|_| random.f64() - 0.5).collect())
}

fn arrays([field, re, im, power]: [u64; 4], step: f64) -> ([RawArray; 3], [RawArray; 2]) {
    let source = RawArray::split(re, im, &[EXTENTS[1] * EXTENTS[2], EXTENTS[2], 1].map(|n| n as isize));
    ([RawArray::dense(field), source, RawArray::scalar(step)], [field, power].map(RawArray::dense))
}

fn run_on_host(compiled: &CompiledGraph, memory: &mut Memory, step: f64) -> fftx::Result<()> {
    let (inputs, outputs) = arrays(memory.each_mut().map(|values| values.as_mut_ptr() as u64), step);
    // SAFETY: each vector is dense on the graph's box.
    unsafe { compiled.run_raw(&inputs, &outputs) }
}

/// Runs that follow each other with no wait give the CPU's result, on the device's arrays and through copies.
pub fn check(card: &Card) -> Result<String> {
    let (on_cpu, on_gpu) =
        (compile_graph(&Context::new(), &graph()?)?, compile_graph(&card.context, &graph()?)?);
    let (mut expected, mut copied, stream) = (memory(), memory(), card.driver.new_stream()?);
    let buffers =
        expected.iter().map(|values| Buffer::upload(&stream, values)).collect::<Result<Vec<_>>>()?;
    let steps = || (0..RUNS).map(|run| 1e3f64.powi(run as i32));
    for step in steps() {
        let (inputs, outputs) = arrays(std::array::from_fn(|at| buffers[at].address()), step);
        // SAFETY: each buffer is dense on the graph's box, and is freed in the order of this live stream.
        unsafe { on_gpu.run_on_device(&inputs, &outputs, handle(&stream)) }?;
    }
    for step in steps() {
        run_on_host(&on_cpu, &mut expected, step)?;
        run_on_host(&on_gpu, &mut copied, step)?;
    }
    let mut worst = 0f64;
    for ((buffer, copied), expected) in buffers.iter().zip(copied).zip(&expected) {
        worst =
            worst.max(require_agreement(buffer.download()?.into_iter(), expected).context("on the device")?);
        worst = worst.max(require_agreement(copied.into_iter(), expected).context("through copies")?);
    }
    Ok(format!("largest error {worst:.1e}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arrays_fit_the_graph() {
        let (mut after, before) = (memory(), memory());
        run_on_host(&compile_graph(&Context::new(), &graph().unwrap()).unwrap(), &mut after, 1.0).unwrap();
        assert_eq!([0, 1, 2, 3].map(|at| after[at] == before[at]), [false, true, true, false]);
    }
}
