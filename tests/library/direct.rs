//! Direct sums that share nothing with the library, and comparisons with them and with the reference evaluator.

use fftx::ndarray::{ArrayD, ArrayViewD};
use fftx::prelude::*;
use fftx::selftest::{SINGLE_TOLERANCE, TOLERANCE, check};
use fftx::{Number, Precision, Scalar};
use std::f64::consts::TAU;

/// A value between −1 and 1 in each part, which depends on `seed` and `point` alone.
pub fn noise<const D: usize, T: Scalar>(seed: u64, point: Point<D>) -> T {
    let mix = |seed: u64, &coordinate: &i64| fastrand::Rng::with_seed(seed ^ coordinate as u64).u64(..);
    let mut random = fastrand::Rng::with_seed(point.0.iter().fold(mix(seed, &0), mix));
    T::from_complex(Complex64::new(2.0 * random.f64() - 1.0, 2.0 * random.f64() - 1.0))
}

pub fn tabulate<const D: usize, T>(grid: GridBox<D>, value: impl FnMut(Point<D>) -> T) -> ArrayD<T> {
    ArrayD::from_shape_vec(grid.extents().to_vec(), grid.points().map(value).collect()).unwrap()
}

pub fn field<const D: usize, T: Scalar>(grid: GridBox<D>, seed: u64) -> ArrayD<T> {
    tabulate(grid, |point| noise(seed, point))
}

pub fn nan<T: Number>() -> T {
    T::from_complex(Complex64::new(f64::NAN, f64::NAN))
}

/// Runs into a dense array on `output` that starts full of NaN.
pub fn run<const D: usize, In: Number, Out: Number>(
    compiled: &Compiled<D, In, Out>,
    input: ArrayViewD<'_, In>,
    output: GridBox<D>,
) -> ArrayD<Out> {
    let mut result = tabulate(output, |_| nan());
    compiled.run(input, result.view_mut()).unwrap();
    result
}

pub fn apply<const D: usize, In: Number, Out: Number>(
    context: &Context,
    plan: &Plan<D, In, Out>,
    input: &ArrayD<In>,
) -> ArrayD<Out> {
    run(&compile(context, plan).unwrap(), input.view(), plan.output_box())
}

/// exp(2πi·turns/n).
pub fn phase(turns: i64, n: usize) -> Complex64 {
    let n = n as i64;
    Complex64::cis(TAU * ((turns + n / 2).rem_euclid(n) - n / 2) as f64 / n as f64)
}

/// Σ weight(j)·values(j) over `grid`, added pairwise so that long sums stay accurate.
pub fn sum<const D: usize, T: Scalar>(
    grid: GridBox<D>,
    values: &ArrayD<T>,
    weight: impl Fn(Point<D>) -> Complex64,
) -> Complex64 {
    let mut terms: Vec<_> = grid.points().zip(values).map(|(j, &value)| weight(j) * value.into()).collect();
    while terms.len() > 1 {
        terms = terms.chunks(2).map(|pair| pair.iter().sum()).collect();
    }
    terms[0]
}

/// The DFT of `values` on `grid`, at the frequencies of `spectrum`.
pub fn transform<const D: usize, T: Scalar>(
    grid: GridBox<D>,
    values: &ArrayD<T>,
    spectrum: GridBox<D>,
) -> ArrayD<Complex64> {
    let factor = |j: Point<D>, k: Point<D>| (0..D).map(|a| phase(-j[a] * k[a], grid.extents()[a])).product();
    tabulate(spectrum, |k| sum(grid, values, |j| factor(j - grid.lo, k - grid.lo)))
}

/// Checks the relative L2 distance, at any scale.
#[track_caller]
pub fn assert_close<'a, T: Number, Exact: Number>(
    got: impl IntoIterator<Item = &'a T>,
    wanted: impl IntoIterator<Item = &'a Exact>,
    case: impl std::fmt::Debug,
) {
    let got: Vec<Complex64> = got.into_iter().map(|value| value.to_complex()).collect();
    let wanted: Vec<Complex64> = wanted.into_iter().map(|value| value.to_complex()).collect();
    assert_eq!(got.len(), wanted.len(), "{case:?}");
    let distance = got.iter().zip(&wanted).map(|(got, wanted)| (got - wanted).norm()).fold(0.0, f64::hypot);
    let size = wanted.iter().map(|value| value.norm()).fold(0.0, f64::hypot);
    let tolerance = if T::PRECISION == Precision::Single { SINGLE_TOLERANCE } else { TOLERANCE };
    assert!(distance <= tolerance * size, "relative error {:e} for {case:?}", distance / size);
}

/// Compares `result` with `exact` at the corners of `grid` and at some seeded points.
#[track_caller]
pub fn assert_samples<const D: usize, T: Scalar>(
    grid: GridBox<D>,
    result: &ArrayD<T>,
    exact: impl Fn(Point<D>) -> Complex64,
    case: impl std::fmt::Debug,
) {
    let mut random = fastrand::Rng::with_seed(2);
    let point = |number: usize| {
        Point(std::array::from_fn(|axis| match number >> D {
            0 => [grid.lo, grid.hi][number >> axis & 1][axis],
            _ => random.i64(grid.lo[axis]..=grid.hi[axis]),
        }))
    };
    let values = result.as_slice().unwrap();
    let pair = |point: Point<D>| (values[grid.position(point).unwrap()], T::from_complex(exact(point)));
    let (got, wanted): (Vec<T>, Vec<T>) = (0..(1 << D) + 16).map(point).map(pair).unzip();
    assert_close(&got, &wanted, case);
}

/// Checks `plan` against the reference evaluator, in a seeded layout.
#[track_caller]
pub fn assert_right<const D: usize, In: Scalar, Out: Scalar>(
    context: &Context,
    plan: &Plan<D, In, Out>,
    seed: u64,
) {
    let outcome = check(context, plan.graph(), seed)
        .unwrap_or_else(|error| panic!("{error}\n{context:?}, seed {seed}\n{}", plan.graph()));
    assert!(outcome.passed(), "error {:e}, {context:?}, seed {seed}\n{}", outcome.error, outcome.description);
}
