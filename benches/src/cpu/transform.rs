//! A plain transform beside FFTW's measured plan.

use super::arrays::HugeArray;
use super::context;
use super::fftw::Transform;
use crate::case::require_agreement;
use crate::report::Times;
use crate::transform::TransformCase;
use crate::{Result, timing};
use bytemuck::{cast_slice, cast_slice_mut};
use fftx::{Number, Precision, Route};
use std::time::Duration;

/// Times both on at most `threads` threads, and fails unless they agree.
pub fn measure_transform(
    case: &TransformCase,
    precision: Precision,
    threads: usize,
    route: Option<Route>,
) -> Result<Times<1>> {
    match precision {
        Precision::Single => measure::<f32>(case, threads, route),
        Precision::Double => measure::<f64>(case, threads, route),
    }
}

fn measure<Real: Number>(case: &TransformCase, threads: usize, route: Option<Route>) -> Result<Times<1>> {
    let generated = case.generate(&context(threads, route), Real::PRECISION)?;
    let mut arrays = Arrays::<Real>::new(case)?;
    let plan = |threads| Transform::threaded(&case.batch(), Real::PRECISION, threads);
    // `FFTW_MEASURE` uses all the threads that it is offered, even where one would be faster.
    let peer = match threads {
        1 => plan(1)?,
        _ => timing::faster([plan(1)?, plan(threads)?], |peer, calls| {
            arrays.sample(&|input, output, calls| peer.time(input, output, calls), calls)
        })?,
    };
    let contenders: [&Contender<'_, Real>; 2] =
        [&|input, output, calls| peer.time(input, output, calls), &|input, output, calls| {
            generated.code.time(cast_slice(input), cast_slice_mut(output), calls)
        }];
    let [fftw, fftx] = timing::fastest(contenders, |contender, calls| arrays.sample(contender, calls))?;
    let expected = arrays.result(contenders[0])?.to_vec();
    require_agreement(arrays.result(contenders[1])?, &expected)?;
    Ok(Times { peers: [fftw], fftx, setup: generated.setup })
}

/// Times a number of calls on an input and an output.
type Contender<'a, Real> = dyn Fn(&mut [Real], &mut [Real], usize) -> Result<Duration> + 'a;

/// The arrays on which every contender runs.
struct Arrays<Real> {
    input: HugeArray<Real>,
    output: HugeArray<Real>,
    /// A copy of the input, where FFTW destroys it.
    original: Option<Vec<Real>>,
}

impl<Real: Number> Arrays<Real> {
    fn new(case: &TransformCase) -> Result<Self> {
        let input = HugeArray::rounded(&case.input()?)?;
        let original = case.destroys_input().then(|| input.to_vec());
        Ok(Self { input, output: HugeArray::zeros(case.batch().spans()[1])?, original })
    }

    /// Renewing the input is not timed, and comes before any contender, so that all find the same caches. The
    /// later calls of a sample run on what FFTW has left, which takes the same time.
    fn sample(&mut self, contender: &Contender<'_, Real>, calls: usize) -> Result<Duration> {
        if let Some(original) = &self.original {
            self.input.copy_from_slice(original);
        }
        contender(&mut self.input, &mut self.output, calls)
    }

    fn result(&mut self, contender: &Contender<'_, Real>) -> Result<&[Real]> {
        self.output.poison();
        self.sample(contender, 1)?;
        Ok(&self.output)
    }
}
