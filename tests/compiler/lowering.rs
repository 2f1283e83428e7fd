//! Lowers a plan for any target, and hands the levels and the arrays to a test.

use fftx::ndarray::{ArrayViewD, ArrayViewMutD};
use fftx::selftest::Runner;
use fftx::{Number, Plan, Precision, Result};
use fftx_core::layout::{Arrays, Layout};
use fftx_plan::choose::Chooser;
use fftx_plan::problem::{Network, Problem};
use fftx_plan::promote::promote;
use fftx_plan::spl::arithmetic::Numbers;
use fftx_plan::spl::view::Memory;
use fftx_plan::table::{Constants, Data, Engine};
use fftx_plan::target::Processor;
use fftx_plan::{Lowered, lower};

/// Prepares symbols with the evaluator of the kernel IR, so that these tests need no back end.
pub struct Evaluator;

impl Engine for Evaluator {
    fn run(&self, problem: &Problem, input: &[f64], output: &mut [f64]) -> Result<()> {
        let network = Network::of(problem);
        let program =
            lower(&network, &network.dense(), Chooser::new(Processor::AVX2.computing(Precision::Double)))?
                .program;
        let mut numbers = memory(&program, Vec::new(), input)?;
        program.evaluate(&mut numbers);
        output.copy_from_slice(numbers.array(&Memory::Output(0), output.len()));
        Ok(())
    }
}

fn memory(program: &fftx_plan::kernel::Program, data: Vec<Data>, input: &[f64]) -> Result<Numbers> {
    let mut numbers = Numbers::default();
    let tables = program.buffers.iter().filter(|buffer| matches!(buffer.memory, Memory::Table(_)));
    for (buffer, values) in tables.zip(Constants::new(data).tables(program, &Evaluator)?) {
        let singles =
            bytemuck::cast_slice::<f64, f32>(&values).iter().take(buffer.len).map(|&value| value.into());
        let is_single = program.target.precision == Precision::Single;
        numbers
            .memory
            .insert(buffer.memory.clone(), if is_single { singles.collect() } else { values.to_vec() });
    }
    numbers.memory.insert(Memory::Input(0), input.to_vec());
    Ok(numbers)
}

/// Runs plans by `execute`, which finds the input and the tables in memory and leaves the output there.
pub struct Lowering<F> {
    pub processor: Processor,
    /// The seed of random costs.
    pub seed: Option<u64>,
    pub execute: F,
}

/// The offset of each element of an array from its lowest address, in row-major order.
fn offsets(layout: &Layout) -> Vec<usize> {
    let axes = layout.extents.iter().zip(&layout.strides);
    axes.fold(vec![layout.origin()], |offsets, (&extent, &stride)| {
        offsets
            .into_iter()
            .flat_map(|offset| (0..extent as i64).map(move |step| (offset as i64 + step * stride) as usize))
            .collect()
    })
}

impl<F: Fn(Lowered, &[Layout; 2], &mut Numbers)> Runner for Lowering<F> {
    fn run<const D: usize, In: Number, Out: Number>(
        &self,
        plan: &Plan<D, In, Out>,
        input: ArrayViewD<'_, In>,
        mut output: ArrayViewMutD<'_, Out>,
    ) -> Result<()> {
        let layouts = [
            Layout::strided(In::ELEMENT, input.shape(), input.strides()),
            Layout::strided(Out::ELEMENT, output.shape(), output.strides()),
        ];
        let promoted = promote(plan.graph(), &Evaluator)?;
        let target = self.processor.computing(In::PRECISION);
        let chooser = self.seed.map_or(Chooser::new(target), |seed| Chooser::random(target, seed, 8.0));
        let lowered =
            lower(&promoted.network, &Arrays::pair(layouts[0].clone(), layouts[1].clone()), chooser)?;

        let mut reals = vec![f64::NAN; layouts[0].span()];
        for (offset, value) in offsets(&layouts[0]).into_iter().zip(&input) {
            reals[offset..][..In::ELEMENT.parts()]
                .copy_from_slice(&[value.to_complex().re, value.to_complex().im][..In::ELEMENT.parts()]);
        }
        let mut numbers = memory(&lowered.program, promoted.data, &reals)?;
        (self.execute)(lowered, &layouts, &mut numbers);
        let reals = numbers.array(&Memory::Output(0), layouts[1].span());
        for (offset, value) in offsets(&layouts[1]).into_iter().zip(&mut output) {
            *value = Out::from_complex(Out::ELEMENT.read(&reals[offset..], 0));
            reals[offset..][..Out::ELEMENT.parts()].fill(f64::NAN);
        }
        assert!(reals.iter().all(|gap| gap.is_nan()), "the gaps of the output were written");
        Ok(())
    }
}

/// Runs the trials with these seeds, those with odd ones under random costs.
pub fn trials(
    seeds: std::ops::Range<u64>,
    points: usize,
    processor: impl Fn(u64) -> Processor,
    execute: impl Fn(Lowered, &[Layout; 2], &mut Numbers),
) {
    for seed in seeds {
        let lowering = Lowering {
            processor: processor(seed / 2),
            seed: (seed % 2 == 1).then_some(seed),
            execute: &execute,
        };
        let outcome = fftx::selftest::trial(&lowering, seed, points)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(outcome.passed(), "seed {seed}: error {:e} in\n{}", outcome.error, outcome.description);
    }
}
