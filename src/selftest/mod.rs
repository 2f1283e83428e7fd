//! Seeded random trials against the [reference evaluator](crate::reference).
//!
//! A trial draws a rank, a precision, a plan or a graph, and the layout of each array. The gaps in the arrays, and
//! the outputs beforehand, are NaN.

mod arrays;
mod graphs;
mod plans;

pub use arrays::Arguments;

use crate::{Complex64, Context, Graph, Plan, Precision, RawArray, Result, Scalar, compile_graph, reference};
use fastrand::Rng;
use fftx_core::graph::Operation;
use plans::Draw;

/// The largest relative L2 error that passes in double precision.
pub const TOLERANCE: f64 = 1e-14;
/// The same in single precision.
pub const SINGLE_TOLERANCE: f64 = 1e-6;

/// Something that can run any graph.
pub trait Runner {
    /// Runs `graph` on `arguments`.
    fn run(&self, graph: &Graph, arguments: &mut Arguments) -> Result<()>;
}

impl Runner for Context {
    fn run(&self, graph: &Graph, arguments: &mut Arguments) -> Result<()> {
        let is_single = graph.precision() == Precision::Single;
        let narrow = |block: &Vec<f64>| block.iter().map(|&value| value as f32).collect();
        let mut singles: Vec<Vec<f32>> = arguments.blocks.iter().filter(|_| is_single).map(narrow).collect();
        let starts: Vec<usize> = match is_single {
            true => singles.iter_mut().map(|block| block.as_mut_ptr().expose_provenance()).collect(),
            false => {
                arguments.blocks.iter_mut().map(|block| block.as_mut_ptr().expose_provenance()).collect()
            }
        };
        let [inputs, outputs] = [0, 1].map(|side| {
            let raw = |(number, place): (usize, &Vec<usize>)| {
                let layout = arguments.layout(side, number);
                let first =
                    |at: usize| (starts[place[at]] + layout.origin() * graph.precision().bytes()) as u64;
                let unit = (layout.element.parts() / layout.addresses()) as i64;
                let strides: Vec<isize> =
                    layout.strides.iter().map(|stride| (stride / unit) as isize).collect();
                match layout.part_stride {
                    Some(_) => RawArray::strided(first(0), &strides),
                    None => RawArray::split(first(0), first(1), &strides),
                }
            };
            arguments.places[side].iter().enumerate().map(raw).collect::<Vec<_>>()
        });
        // SAFETY: each block holds the span of its layout in the graph's precision, and nothing else uses it.
        unsafe { compile_graph(self, graph)?.run_raw(&inputs, &outputs) }?;
        for (block, singles) in arguments.blocks.iter_mut().zip(singles) {
            *block = singles.into_iter().map(f64::from).collect();
        }
        Ok(())
    }
}

/// What a trial found.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The plan and the layouts.
    pub description: String,
    /// The relative L2 error. It is infinite if the run wrote outside its outputs, or left a NaN.
    pub error: f64,
    /// The precision of the plan.
    pub precision: Precision,
}

impl Outcome {
    /// Whether the error is within the tolerance of its precision.
    pub fn passed(&self) -> bool {
        self.error <= if self.precision == Precision::Single { SINGLE_TOLERANCE } else { TOLERANCE }
    }
}

/// Runs the trial with this seed, on boxes of up to about `points` points.
pub fn trial(runner: &impl Runner, seed: u64, points: usize) -> Result<Outcome> {
    let mut random = Rng::with_seed(seed);
    match random.u8(0..8) {
        0 => of_rank(runner, Draw::<1> { random, points }),
        1 | 2 => of_rank(runner, Draw::<2> { random, points }),
        3 => of_rank(runner, Draw::<4> { random, points }),
        _ => of_rank(runner, Draw::<3> { random, points }),
    }
}

fn of_rank<const D: usize>(runner: &impl Runner, mut draw: Draw<D>) -> Result<Outcome> {
    fn graph<const D: usize, In: Scalar, Out: Scalar>(plan: Result<Plan<D, In, Out>>) -> Result<Graph> {
        Ok(plan?.graph().clone())
    }
    let seed = draw.random.u64(..);
    let graph = match draw.random.u8(0..32) {
        0..=4 => graph(draw.convolution::<f64>()),
        5 => graph(draw.convolution::<Complex64>()),
        6..=8 => graph(draw.spectral::<f64, f64>()),
        9 => graph(draw.spectral::<Complex64, Complex64>()),
        10 => graph(draw.spectral::<f64, Complex64>()),
        11 => graph(draw.spectral::<Complex64, f64>()),
        12 => graph(draw.transform::<Complex64, Complex64>()),
        13 => graph(draw.transform::<f64, Complex64>()),
        14 => graph(draw.transform::<Complex64, f64>()),
        15 => graph(draw.unfused()),
        _ => draw.graph(),
    }?;
    check(runner, &if seed.is_multiple_of(3) { graph.single() } else { graph }, seed)
}

/// Runs `graph` on seeded random values in random layouts.
pub fn check(runner: &impl Runner, graph: &Graph, seed: u64) -> Result<Outcome> {
    let mut random = Rng::with_seed(seed);
    let mut arguments = Arguments::new(graph, &mut random);
    let outputs: usize = graph.outputs().map(|output| output.1.domain.size()).sum();
    let is_linear = graph.inputs().count() == 1
        && graph.nodes().iter().all(|node| !matches!(node.operation, Operation::Constant(_)));
    let mut inputs = Vec::new();
    for (number, (_, field)) in graph.inputs().enumerate() {
        // The reference's direct sums skip zeros, so a sparse input keeps them quick at any size.
        let size = field.domain.size() as f64;
        let density = if is_linear { (3e5 / (size * outputs as f64)).max(16.0 / size) } else { 1.0 };
        let value = |_| {
            let parts = [random.f64() + 0.25, (random.f64() - 0.5) * (field.element.parts() - 1) as f64];
            let [re, im] = parts
                .map(|part| if graph.precision() == Precision::Single { (part as f32).into() } else { part });
            if random.f64() < density { Complex64::new(re, im) } else { Complex64::ZERO }
        };
        inputs.push((0..field.domain.size()).map(value).collect::<Vec<_>>());
        arguments.exchange(0, number, inputs[number].iter().copied());
    }
    let description = format!("{graph}{:?}", arguments.arrays);
    runner.run(graph, &mut arguments)?;

    let poison = || std::iter::repeat(Complex64::new(f64::NAN, f64::NAN));
    let expected = reference::evaluate_graph(graph, &inputs)?;
    let found: Vec<_> =
        (0..expected.len()).flat_map(|number| arguments.exchange(1, number, poison())).collect();
    let are_inputs_kept = (0..inputs.len()).all(|number| {
        let is_in_place = arguments.arrays.in_place.iter().any(|pair| pair[0] == number);
        arguments.exchange(0, number, poison()) == inputs[number] || is_in_place
    });
    let norm = |values: &mut dyn Iterator<Item = Complex64>| {
        values.map(|value| value.norm_sqr()).sum::<f64>().sqrt()
    };
    let distance =
        norm(&mut found.iter().zip(expected.iter().flatten()).map(|(found, wanted)| found - wanted));
    // Where the sum cancels by chance, rounding errors still have the size of its terms.
    let size =
        norm(&mut expected.iter().flatten().copied()).max(norm(&mut inputs.iter().flatten().copied()) / 4.0);
    let is_sound =
        !distance.is_nan() && are_inputs_kept && arguments.blocks.iter().flatten().all(|gap| gap.is_nan());
    let error = if is_sound { distance / size } else { f64::INFINITY };
    Ok(Outcome { description, precision: graph.precision(), error })
}
