//! Makes code for one back end, and remembers it by problem and layout.

use crate::{Context, Result, Route};
use fftx_core::element::Precision;
use fftx_core::layout::Arrays;
use fftx_core::memory::{self, Bytes};
use fftx_cpu::{Executable, Workspaces};
use fftx_plan::kernel::Verified;
use fftx_plan::problem::{Network, Problem};
use fftx_plan::table::{Constants, Engine};
use fftx_plan::target::Processor;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Code, and the problems with the lengths that were chosen for it.
pub type Generated<Code> = (Arc<Code>, Network);
type Key = (Network, Arrays, Precision);

/// The code that has been made so far.
pub struct Generator<Code> {
    context: Context,
    processor: Processor,
    translate: Box<dyn Fn(Verified) -> Result<Code> + Send + Sync>,
    known: Mutex<HashMap<Key, Generated<Code>>>,
}

impl<Code> Generator<Code> {
    pub fn new(
        context: &Context,
        processor: Processor,
        translate: impl Fn(Verified) -> Result<Code> + Send + Sync + 'static,
    ) -> Self {
        Self { context: context.clone(), processor, translate: Box::new(translate), known: Mutex::default() }
    }

    pub fn generate(
        &self,
        problems: &Network,
        layouts: &Arrays,
        precision: Precision,
    ) -> Result<Generated<Code>> {
        let (mut known, key) = (
            self.known.lock().unwrap_or_else(PoisonError::into_inner),
            (problems.clone(), layouts.clone(), precision),
        );
        if let Some(generated) = known.get(&key) {
            return Ok(generated.clone());
        }
        let target = self.processor.computing(precision);
        let lowered = fftx_plan::lower(problems, layouts, self.context.chooser(target)?)?;
        let counts = lowered.program.counts();
        let scratch =
            if target.is_simd() { counts.scratch_bytes as f64 + counts.local_bytes as f64 } else { 0.0 };
        memory::require("the plan, for its symbol and scratch,", Bytes(scratch + counts.table_bytes as f64))?;
        let embedded = lowered.network;
        let generated = (Arc::new((self.translate)(lowered.program)?), embedded);
        known.insert(key, generated.clone());
        Ok(generated)
    }

    /// The number of programs that have been made.
    pub fn programs(&self) -> usize {
        self.known.lock().unwrap_or_else(PoisonError::into_inner).len()
    }
}

/// The CPU, which runs plans, and the set-up of those that run elsewhere.
pub struct Host {
    pub generator: Generator<fftx_cpu::Code>,
    pub route: Route,
    pub threads: usize,
}

impl Host {
    pub fn new(context: &Context) -> Result<Self> {
        let (route, threads) = (context.route()?, context.threads()?);
        route.check()?;
        Ok(Self {
            generator: Generator::new(context, route.processor(), move |program| {
                fftx_cpu::Code::generate(program, route)
            }),
            route,
            threads,
        })
    }
}

impl Engine for Host {
    fn run(&self, problem: &Problem, input: &[f64], output: &mut [f64]) -> Result<()> {
        let problems = &Network::of(problem);
        let (code, _) = self.generator.generate(problems, &problems.dense(), Precision::Double)?;
        code.program().check_arrays([size_of_val(input), size_of_val(output)])?;
        let tables = Constants::default().tables(code.program(), self)?;
        // SAFETY: the slices have the lengths that the program was verified for, and Rust keeps them apart.
        unsafe {
            Executable::new(code, tables, self.threads)?.run(
                input.as_ptr().cast(),
                output.as_mut_ptr().cast(),
                &Workspaces::default(),
            )
        }
    }
}
