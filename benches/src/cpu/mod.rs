//! fftx beside three solvers written on FFTW, and beside its plain transforms.

mod arrays;
pub mod fftw;
mod last_axis;
mod padded;
mod pruned_contiguous;
mod pruned_strided;
mod psatd;
mod team;
mod transform;
mod variant;

pub use psatd::PsatdCase;
pub use transform::measure_transform;
pub use variant::Variant;

use crate::Result;
use crate::case::{Case, require_agreement};
use crate::generated::Generated;
use crate::report::{Setup, Times};
use crate::timing;
use bytemuck::{cast_slice, cast_slice_mut};
use fftx::memory::Reals;
use fftx::ndarray::{ArrayView3, ArrayViewMut3};
use fftx::{Context, Route};

/// The cases that are timed when none is named.
pub const DEFAULT_CASES: [&str; 7] = ["hockney130", "32", "64", "100", "128", "256", "41x56x47"];

/// A way to compute a case, on row-major arrays with the extents of its boxes.
trait Solver {
    fn solve(&mut self, input: ArrayView3<'_, f64>, output: ArrayViewMut3<'_, f64>) -> Result<()>;
}

impl Solver for Generated {
    fn solve(&mut self, input: ArrayView3<'_, f64>, output: ArrayViewMut3<'_, f64>) -> Result<()> {
        let dense = input.to_slice().zip(output.into_slice());
        let (input, output) = dense.ok_or("the arrays are not row-major")?;
        self.code.time(cast_slice(input), cast_slice_mut(output), 1).map(drop)
    }
}

/// One of the solvers in a [`Contest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contender {
    /// One 3-D transform of the padded box each way.
    Padded,
    /// Only the pencils that matter, by strided transforms.
    PrunedStrided,
    /// Only the pencils that matter, by contiguous transforms and transposes.
    PrunedContiguous,
    /// The compiled plan.
    Fftx,
}

impl Contender {
    /// Every contender, in the order of their discriminants.
    pub const ALL: [Self; 4] = [Self::Padded, Self::PrunedStrided, Self::PrunedContiguous, Self::Fftx];
}

/// Every contender, planned for one case.
pub struct Contest {
    case: Case,
    input: Reals,
    solvers: [Box<dyn Solver>; 4],
    outputs: Vec<Reals>,
    setup: Setup,
}

impl Contest {
    /// Plans every contender for `threads` threads. Without a `route`, fftx picks its best.
    pub fn new(case: &Case, threads: usize, route: Option<Route>) -> Result<Self> {
        let generated = Generated::new(&context(threads, route), &case.plan()?)?;
        let setup = generated.setup;
        Ok(Self {
            case: case.clone(),
            input: case.noise()?,
            solvers: [
                Box::new(padded::Padded::new(case, threads)?),
                Box::new(pruned_strided::PrunedStrided::new(case, threads)?),
                Box::new(pruned_contiguous::PrunedContiguous::new(case, threads)?),
                Box::new(generated),
            ],
            outputs: Contender::ALL.iter().map(|_| case.poisoned_output()).collect::<Result<_>>()?,
            setup,
        })
    }

    /// Solves the case once.
    pub fn run(&mut self, contender: Contender) -> Result<()> {
        let input = ArrayView3::from_shape(self.case.input, &self.input)?;
        let output = ArrayViewMut3::from_shape(self.case.output, &mut self.outputs[contender as usize])?;
        self.solvers[contender as usize].solve(input, output)
    }

    /// What the last run of `contender` wrote.
    pub fn output(&self, contender: Contender) -> &[f64] {
        &self.outputs[contender as usize]
    }

    /// Runs every contender on a poisoned output, and fails unless all agree.
    pub fn check(&mut self) -> Result<()> {
        for contender in Contender::ALL {
            self.outputs[contender as usize].fill(f64::NAN);
            self.run(contender)?;
            require_agreement(self.output(contender), self.output(Contender::Padded))
                .map_err(|error| format!("{contender:?}: {error}"))?;
        }
        Ok(())
    }

    /// Each contender's fastest run.
    pub fn measure(&mut self) -> Result<Times<2>> {
        let [padded, strided, contiguous, fftx] =
            timing::fastest(Contender::ALL, |contender, calls| timing::time(calls, || self.run(contender)))?;
        // Checking last also catches a solver that spoils its own scratch for later runs.
        self.check()?;
        Ok(Times { peers: [padded, strided.min(contiguous)], fftx, setup: self.setup })
    }
}

fn context(threads: usize, route: Option<Route>) -> Context {
    route.into_iter().fold(Context::new().with_threads(threads), Context::with_route)
}
