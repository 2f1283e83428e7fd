//! Pointwise functions in generated code, against those of Rust's standard library.

mod block;

use block::{Expression, rounded};
use fftx_core::Complex64;
use fftx_core::element::Element::{self, Complex, Real};
use fftx_core::element::Precision::{self, Double, Single};
use fftx_core::function::Function;
use fftx_plan::kernel::Format;
use fftx_plan::kernel::builder::{Builder, Deferred};
use fftx_plan::spl::arithmetic::{Arithmetic, Machine, Numbers, Pair};
use fftx_plan::spl::function::apply;
use fftx_plan::target::Processor;
use std::f64::consts::FRAC_PI_2;

const PRECISIONS: [Precision; 2] = [Double, Single];

/// The distance between numbers of this size.
fn ulp(size: f64, precision: Precision) -> f64 {
    let Format { fraction, bias } = Format::of(precision);
    (size.log2().floor().max(f64::from(1 - bias)) - f64::from(fraction)).exp2()
}

/// Checks that `expression` is within `ulps` of `expected`, in units of the last place of the result or of `floor`,
/// whichever is larger. What is infinite or NaN must be exactly that.
fn check<const N: usize>(
    precision: Precision,
    points: &[[f64; N]],
    [ulps, floor]: [f64; 2],
    expression: impl Expression<N>,
    expected: impl Fn([f64; N]) -> Complex64,
) {
    let points: Vec<_> = points.iter().map(|point| point.map(|x| rounded(x, precision))).collect();
    for (route, results) in block::run(precision, &points, expression) {
        for (&point, result) in points.iter().zip(results) {
            let Complex64 { re, im } = expected(point);
            let tolerance = ulps * ulp(re.abs().max(im.abs()).max(floor), precision);
            let is_near = |result: f64, exact: f64| match rounded(exact, precision) {
                exact if exact.is_nan() => result.is_nan(),
                exact if exact.is_infinite() => result == exact,
                _ => result == exact || (result - exact).abs() <= tolerance,
            };
            assert!(
                is_near(result[0], re) && is_near(result[1], im),
                "{route:?} in {precision:?} at {point:?} gives {result:?}, not {:?}",
                [re, im]
            );
        }
    }
}

/// Numbers of either sign and of every size, many near 0 and near 1, and those at which a function is special.
fn reals(precision: Precision) -> Vec<[f64; 1]> {
    let (mut random, Format { fraction, bias }) = (fastrand::Rng::with_seed(1), Format::of(precision));
    let largest = if precision == Single { f32::MAX.into() } else { f64::MAX };
    let mut sizes = vec![0.0, 1.0, 1e4, largest, ulp(0.0, precision), f64::INFINITY, f64::NAN];
    for _ in 0..3000 {
        let exponents = [-bias - fraction..bias, -8..fraction, -fraction..0];
        let [any, moderate, small] =
            exponents.map(|range| f64::from(random.i32(range)).exp2() * (1.0 + random.f64()));
        let uniform = [2.0, 8.0, 1.1 * f64::from(bias)].map(|reach| reach * random.f64());
        sizes.extend([any, moderate, 1.0 + small, 1.0 - small, moderate.round() * FRAC_PI_2]);
        sizes.extend(uniform);
    }
    sizes.into_iter().flat_map(|size| [[size], [-size]]).collect()
}

/// `function` of operands of these types, each of which takes two of `parts`.
fn of_parts<M: Machine>(
    machine: &mut M,
    function: Function,
    elements: &[Element],
    parts: &[M::Real],
) -> Pair<M> {
    let operand = |(at, &element): (usize, &Element)| {
        ([parts[2 * at], if element == Real { M::ZERO } else { parts[2 * at + 1] }], element)
    };
    apply(machine, function, &elements.iter().enumerate().map(operand).collect::<Vec<_>>())
}

#[test]
fn real_functions_are_accurate_over_the_whole_range() {
    for precision in PRECISIONS {
        let (points, limit) = (reals(precision), if precision == Single { 20f64 } else { 49.0 }.exp2());
        for (function, tolerance) in [
            (Function::Sqrt, [0.5, 0.0]),
            (Function::Exp, [2.0, 0.0]),
            (Function::Log, [2.0, 0.0]),
            (Function::Sin, [2.0, 0.5]),
            (Function::Cos, [2.0, 0.5]),
        ] {
            let is_refused = |x: f64| matches!(function, Function::Sin | Function::Cos) && x.abs() > limit;
            check(
                precision,
                &[&points[..], &[[limit], [-limit]]].concat(),
                tolerance,
                |builder: &mut Builder<'_>, x: [Deferred; 1]| of_parts(builder, function, &[Real], &x),
                |[x]| if is_refused(x) { f64::NAN.into() } else { function.apply(&[x.into()]) },
            );
        }
    }
}

#[test]
fn every_function_takes_every_type_that_it_should() {
    use Function::*;
    let mut random = fastrand::Rng::with_seed(2);
    let points: Vec<[f64; 6]> = (0..200).map(|_| [(); 6].map(|()| 8.0 * random.f64() - 4.0)).collect();
    let types = |count: usize| {
        (0..1 << count)
            .map(move |bits| (0..count).map(|at| [Real, Complex][bits >> at & 1]).collect::<Vec<_>>())
    };
    for function in
        [Add, Subtract, Multiply, Divide, Conjugate, RealPart, ImaginaryPart, ToComplex, Exp, IfPositive]
    {
        for elements in (1..=3).flat_map(types) {
            let Some(result) = function.result(&elements) else { continue };
            let expression = |builder: &mut Builder<'_>, parts: [Deferred; 6]| {
                let value = of_parts(builder, function, &elements, &parts);
                assert!(result == Complex || value[1] == Deferred::Zero, "{function:?}");
                value
            };
            let expected = |parts: [f64; 6]| {
                let operands =
                    elements.iter().zip(parts.chunks(2)).map(|(element, parts)| element.read(parts, 0));
                let value = function.apply(&operands.collect::<Vec<_>>());
                let [re, im] = of_parts(&mut Numbers::default(), function, &elements, &parts);
                assert!((Complex64::new(re, im) - value).norm() <= 1e-15 * value.norm(), "{function:?}");
                value
            };
            PRECISIONS
                .into_iter()
                .for_each(|precision| check(precision, &points, [6.0, 0.0], expression, expected));
        }
    }
}

#[test]
fn complex_division_keeps_the_range() {
    for (precision, extreme) in [(Double, 1e300), (Single, 1e37)] {
        let sizes = [extreme, 1e-25, 1.0, 1.0 / extreme];
        let divisors =
            sizes.iter().flat_map(|&re| sizes.map(|im| [re, -im])).chain([[0.0, 2.0], [-2.0, 0.0]]);
        let points = divisors.map(|[re, im]: [f64; 2]| [3.0 * re.hypot(im), -re.hypot(im), re, im]);
        check(
            precision,
            &points.collect::<Vec<_>>(),
            [4.0, 0.0],
            |builder: &mut Builder<'_>, x: [Deferred; 4]| {
                of_parts(builder, Function::Divide, &[Complex; 2], &x)
            },
            |[a, b, c, d]| Function::Divide.apply(&[Complex64::new(a, b), Complex64::new(c, d)]),
        );
    }
}

#[test]
fn what_is_not_chosen_does_not_show() {
    let values = [0.0, -0.0, 1e-40, -1.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let points: Vec<[f64; 3]> =
        (0..7 * 7 * 7).map(|at| [1, 7, 49].map(|weight| values[at / weight % 7])).collect();
    let expression = |builder: &mut Builder<'_>, x: [Deferred; 3]| {
        apply(builder, Function::IfPositive, &x.map(|x| ([x, Deferred::Zero], Real)))
    };
    for precision in PRECISIONS {
        check(precision, &points, [0.0; 2], expression, |x| {
            Function::IfPositive.apply(&x.map(Complex64::from))
        });
    }
}

/// (c·x)² + d·y, and the 256th power of x·c with a factor as a transform leaves it.
fn with_constants<M: Machine>(machine: &mut M, constants: [f64; 2], [x, y]: [M::Real; 2]) -> Pair<M> {
    let [c, d] = constants.map(|value| machine.constant(value));
    let [x, y] = [machine.multiply(c, x), machine.multiply(y, d)];
    let (square, doubled) = (machine.multiply(x, x), machine.add(x, x));
    let base = machine.scale(doubled, 0.125);
    [machine.add(square, y), (0..8).fold(base, |power, _| machine.multiply(power, power))]
}

#[test]
fn extreme_constants_keep_the_range() {
    for constants @ [c, d] in [[1e-30, 1e30], [1e30, -1e-30], [1e30, 1e30], [-1e-30, 1e-30]] {
        check(
            Single,
            &[[4.0 / c, 3.0 / d], [-3.99 / c, 1.0 / d]],
            [64.0, 0.0],
            |builder: &mut Builder<'_>, x: [Deferred; 2]| with_constants(builder, constants, x),
            |x| {
                let [re, im] = with_constants(&mut Numbers::default(), constants, x);
                Complex64::new(re, im)
            },
        );
    }
}

#[test]
fn a_constant_takes_in_a_factor_and_joins_a_sum() {
    let expression = |builder: &mut Builder<'_>, [x, y]: [Deferred; 2]| {
        let (x, constant) = (builder.scale(x, 0.7), builder.constant(-1e-30));
        let product = builder.multiply(x, constant);
        [builder.add(product, y), builder.constant(0.0)]
    };
    assert_eq!(block::program(Processor::AVX2.computing(Single), 8, &expression).counts().instructions, 1.0);
}

/// More results than there are registers, all made before any is used.
fn crowded<M: Machine>(machine: &mut M, [x, y]: [M::Real; 2]) -> Pair<M> {
    let functions = [Function::Sqrt, Function::Exp, Function::Log, Function::Sin, Function::Cos];
    let arguments: Vec<_> = (1..=10).map(|j| machine.add_scaled(x, y, f64::from(j))).collect();
    let pairs = functions.into_iter().flat_map(|function| arguments.iter().map(move |&x| (function, x)));
    let values: Vec<_> = pairs.map(|(function, x)| of_parts(machine, function, &[Real], &[x])[0]).collect();
    let add_chosen = |sum: M::Real, three: &[M::Real]| {
        let chosen = machine.if_positive(three[0], three[1], three[2]);
        machine.add(sum, chosen)
    };
    [values.windows(3).rev().fold(M::ZERO, add_chosen), M::ZERO]
}

#[test]
fn functions_survive_spills() {
    for precision in PRECISIONS {
        check(
            precision,
            &[[0.3, 0.2], [0.1, 0.4], [2.5, 0.1]],
            [16.0, 0.0],
            |builder: &mut Builder<'_>, x: [Deferred; 2]| crowded(builder, x),
            |x| crowded(&mut Numbers::default(), x)[0].into(),
        );
    }
}
