//! The graphs that several tests export, and their comparison with the reference evaluator.

use fftx::prelude::*;
use fftx::{Field, Number, Precision, RawArray, reference};

/// Names that would end a comment, a string or a line of C.
pub const HOSTILE: [&str; 5] =
    ["*/\n#error comment\n/*", "\"); abort(); (\"\\", "??/\0@PREFIX@%s", "../../ρ\u{202e}", "int"];

/// Three inputs, of which one is unused, a scalar, a table, every function, and two outputs.
pub fn mixed() -> Graph {
    let (grid, builder) = (GridBox::new([-2, 1], [3, 10]), GraphBuilder::<2>::new());
    let half = grid.half_spectrum(1);
    let (x, gain) = (builder.input::<f64>(HOSTILE[0], grid), builder.scalar::<Complex64>(HOSTILE[1]));
    builder.input::<f64>("unused", grid);
    let spectrum = x.apply(&plan_dft::<2, f64, Complex64>([Kind::Dft; 2], grid, half, grid).unwrap());
    let weights = builder.table(half, |k| 1.0 / (4 + k[0] + k[1]) as f64);
    builder
        .output(HOSTILE[2], spectrum * weights * gain + builder.input::<Complex64>(HOSTILE[3], half).conj());
    builder.output(HOSTILE[4], x.if_positive(x.sqrt() + (x + 1.0).ln(), x.sin() / x.cos().exp()));
    builder.finish().unwrap()
}

/// A free-space solve whose kernel is multiplied by `factor`.
pub fn solve(extents: [usize; 3], factor: f64) -> Plan<3, f64, f64> {
    let grid = GridBox::from_extents(extents);
    let kernel = |d: Point<3>| factor / (1 + d[0] + 2 * d[1] + 3 * d[2]) as f64;
    convolve(&Stencil::sampled([Parity::Even; 3], kernel), grid, grid).unwrap()
}

/// Calls `run` on the addresses of dense inputs and outputs, checks the outputs, and returns them.
pub fn check(graph: &Graph, run: impl FnOnce(&[*const u8], &[*mut u8])) -> Vec<Vec<Complex64>> {
    match graph.precision() {
        Precision::Single => check_in::<f32>(graph, run, 2e-6),
        Precision::Double => check_in::<f64>(graph, run, 1e-14),
    }
}

fn check_in<Real: Number>(
    graph: &Graph,
    run: impl FnOnce(&[*const u8], &[*mut u8]),
    tolerance: f64,
) -> Vec<Vec<Complex64>> {
    let mut random = fastrand::Rng::with_seed(1);
    let reals = |field: &Field, value: &mut dyn FnMut() -> f64| -> Vec<Real> {
        (0..field.domain.size() * field.element.parts()).map(|_| Real::from_complex(value().into())).collect()
    };
    let widen = |(reals, (_, field)): (&Vec<Real>, (&str, &Field))| -> Vec<Complex64> {
        let reals: Vec<f64> = reals.iter().map(|real| real.to_complex().re).collect();
        (0..field.domain.size()).map(|at| field.element.read(&reals, at)).collect()
    };
    let inputs: Vec<_> = graph.inputs().map(|input| reals(input.1, &mut || random.f64() - 0.4)).collect();
    let mut outputs: Vec<_> = graph.outputs().map(|output| reals(output.1, &mut || f64::NAN)).collect();
    run(
        &inputs.iter().map(|input| input.as_ptr().cast()).collect::<Vec<_>>(),
        &outputs.iter_mut().map(|output| output.as_mut_ptr().cast()).collect::<Vec<_>>(),
    );
    let inputs: Vec<_> = inputs.iter().zip(graph.inputs()).map(widen).collect();
    let outputs: Vec<_> = outputs.iter().zip(graph.outputs()).map(widen).collect();
    for (got, wanted) in outputs.iter().zip(reference::evaluate_graph(graph, &inputs).unwrap()) {
        let distance =
            got.iter().zip(&wanted).map(|(got, wanted)| (got - wanted).norm()).fold(0.0, f64::hypot);
        let size = wanted.iter().map(|value| value.norm()).fold(0.0, f64::hypot);
        assert!(distance <= tolerance * size, "error {:e} for\n{graph}", distance / size);
    }
    outputs
}

/// Checks `compiled` against the reference's result for `graph`.
pub fn assert_right(compiled: &CompiledGraph, graph: &Graph) {
    assert!(compiled.inputs().eq(graph.inputs()) && compiled.outputs().eq(graph.outputs()));
    check(graph, |inputs, outputs| {
        let inputs: Vec<_> = inputs.iter().map(|&input| RawArray::dense(input as _)).collect();
        let outputs: Vec<_> = outputs.iter().map(|&output| RawArray::dense(output as _)).collect();
        // SAFETY: these are dense arrays of the graph's fields.
        unsafe { compiled.run_raw(&inputs, &outputs) }.unwrap();
    });
}
