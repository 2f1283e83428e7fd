//! The functions of a graph, on real and complex values, in terms of a machine's real operations.

use super::arithmetic::{Elementary, Machine, Pair};
use fftx_core::element::Element::{self, Complex, Real};
use fftx_core::function::Function;

/// The value of `function` at `operands`, which must be of types that it takes. The imaginary part of a real
/// operand is `M::ZERO`, and so is that of a real result.
pub fn apply<M: Machine>(machine: &mut M, function: Function, operands: &[(Pair<M>, Element)]) -> Pair<M> {
    let mut real = |function: Elementary, x: M::Real| [machine.elementary(function, x), M::ZERO];
    match (function, operands) {
        (Function::Add, &[(a, _), (b, _)]) => machine.accumulate(a, b, 1.0),
        (Function::Subtract, &[(a, _), (b, _)]) => machine.accumulate(a, b, -1.0),
        (Function::Multiply, &[a, b]) => multiply(machine, a, b),
        (Function::Divide, &[a, ([b, _], Real)]) => each_part(a, |part| machine.divide(part, b)),
        (Function::Divide, &[a, (b, Complex)]) => divide(machine, a, b),
        (Function::Conjugate, &[([re, im], Complex)]) => [re, machine.scale(im, -1.0)],
        (Function::Conjugate | Function::ToComplex, &[(a, _)]) => a,
        (Function::RealPart, &[([re, _], _)]) => [re, M::ZERO],
        (Function::ImaginaryPart, &[([_, im], _)]) => [im, M::ZERO],
        (Function::Sqrt, &[([a, _], Real)]) => real(Elementary::Sqrt, a),
        (Function::Log, &[([a, _], Real)]) => real(Elementary::Log, a),
        (Function::Sin, &[([a, _], Real)]) => real(Elementary::Sin, a),
        (Function::Cos, &[([a, _], Real)]) => real(Elementary::Cos, a),
        (Function::Exp, &[([a, _], Real)]) => real(Elementary::Exp, a),
        (Function::Exp, &[([re, im], Complex)]) => {
            let size = real(Elementary::Exp, re);
            let phase = [Elementary::Cos, Elementary::Sin].map(|function| machine.elementary(function, im));
            multiply(machine, (size, Real), (phase, Complex))
        }
        (Function::IfPositive, &[([a, _], Real), (b, _), (c, _)]) => if_positive(machine, a, b, c),
        _ => unreachable!("the graph checked the operands of {function:?}"),
    }
}

/// Maps the parts that the value has. An imaginary 0 that took part could become NaN.
fn each_part<T: Copy>(([re, im], element): ([T; 2], Element), mut map: impl FnMut(T) -> T) -> [T; 2] {
    [map(re), if element == Real { im } else { map(im) }]
}

fn if_positive<M: Machine>(machine: &mut M, a: M::Real, b: Pair<M>, c: Pair<M>) -> Pair<M> {
    [0, 1].map(|part| machine.if_positive(a, b[part], c[part]))
}

fn multiply<M: Machine>(machine: &mut M, a: (Pair<M>, Element), b: (Pair<M>, Element)) -> Pair<M> {
    match (a, b) {
        (other, ([real, _], Real)) | (([real, _], Real), other) => {
            each_part(other, |part| machine.multiply(part, real))
        }
        _ => machine.product(a.0, b.0),
    }
}

/// With p the larger part of b, a/b = (a·(p/b))/p. The size of p/b is near 1, so nothing leaves the range of the
/// operands and the result, as |b|² would.
fn divide<M: Machine>(machine: &mut M, a: (Pair<M>, Element), [re, im]: Pair<M>) -> Pair<M> {
    let sizes = [re, im].map(|part| {
        let negated = machine.scale(part, -1.0);
        machine.if_positive(part, part, negated)
    });
    let excess = machine.add_scaled(sizes[0], sizes[1], -1.0);
    let [larger, smaller] = if_positive(machine, excess, [re, im], [im, re]);
    let (one, slope) = (machine.constant(1.0), machine.divide(smaller, larger));
    let square = machine.multiply(slope, slope);
    let norm = machine.add(one, square);
    let major = machine.divide(one, norm);
    let minor = machine.multiply(slope, major);
    let [re, im] = if_positive(machine, excess, [major, minor], [minor, major]);
    let inverse = [re, machine.scale(im, -1.0)];
    multiply(machine, a, (inverse, Complex)).map(|part| machine.divide(part, larger))
}
