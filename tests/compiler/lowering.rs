//! Lowers a plan for any target, and hands the levels and the arrays to a test.

use fftx::selftest::{Arguments, Runner};
use fftx::{Graph, Precision, Result};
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
        let mut numbers = tables(&program, Vec::new())?;
        numbers.memory.insert(Memory::Input(0), input.to_vec());
        program.evaluate(&mut numbers);
        output.copy_from_slice(numbers.array(&Memory::Output(0), output.len()));
        Ok(())
    }
}

pub fn tables(program: &fftx_plan::kernel::Program, data: Vec<Data>) -> Result<Numbers> {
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
    Ok(numbers)
}

/// Runs graphs by `execute`, which finds the inputs and the tables in memory and leaves the outputs there.
pub struct Lowering<F> {
    pub processor: Processor,
    /// The seed of random costs.
    pub seed: Option<u64>,
    pub execute: F,
}

impl<F: Fn(Lowered, &mut Numbers)> Runner for Lowering<F> {
    fn run(&self, graph: &Graph, arguments: &mut Arguments) -> Result<()> {
        let promoted = promote(graph, &Evaluator)?;
        let target = self.processor.computing(graph.precision());
        let chooser = self.seed.map_or(Chooser::new(target), |seed| Chooser::random(target, seed, 8.0));
        let lowered = lower(&promoted.network, &arguments.arrays, chooser)?;

        let mut numbers = tables(&lowered.program, promoted.data)?;
        let [inputs, outputs] =
            arguments.places.each_ref().map(|places| places.concat().into_iter().enumerate());
        let outputs: Vec<_> = outputs.map(|(number, block)| (Memory::Output(number), block)).collect();
        for (memory, block) in
            inputs.map(|(number, block)| (Memory::Input(number), block)).chain(outputs.clone())
        {
            numbers.memory.insert(memory, arguments.blocks[block].clone());
        }
        (self.execute)(lowered, &mut numbers);
        for (memory, block) in outputs {
            arguments.blocks[block] = numbers.memory.remove(&memory).unwrap();
        }
        Ok(())
    }
}

/// Runs the trials with these seeds, those with odd ones under random costs.
pub fn trials(
    seeds: std::ops::Range<u64>,
    points: usize,
    processor: impl Fn(u64) -> Processor,
    execute: impl Fn(Lowered, &mut Numbers),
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
