//! exp, log, sin and cos, from the operations of kernel IR: the argument is reduced, and a Taylor series summed.
//!
//! The products in each reduction are exact, so the results hold whether or not a back end fuses them. They
//! also hold where a program for `f32` is evaluated in `f64`.

use super::builder::Ops;
use super::{Op, Unary, Value};
use crate::spl::arithmetic::Elementary;
use fftx_core::element::Precision;
use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E, SQRT_2};

/// ln 2 and π/2, each as the nearest `f64` and what that leaves.
const LONG_LN_2: [f64; 2] = [LN_2, 2.319_046_813_846_299_6e-17];
const LONG_FRAC_PI_2: [f64; 2] = [FRAC_PI_2, 6.123_233_995_736_766e-17];

/// Adds the operations that compute `function` at `x`.
pub fn stage(ops: &mut Ops, precision: Precision, function: Elementary, x: Value) -> Value {
    let format = Format::of(precision);
    let mut stager = Stager { ops, format };
    match function {
        Elementary::Sqrt => stager.unary(Unary::Sqrt, x),
        Elementary::Exp => stager.exp(x),
        Elementary::Log => stager.log(x),
        Elementary::Sin => stager.sin_cos(x)[0],
        Elementary::Cos => stager.sin_cos(x)[1],
    }
}

/// How the bits of a real are laid out.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// The bits below the exponent.
    pub fraction: i32,
    /// What is added to the exponent when it is stored. It is also the largest exponent.
    pub bias: i32,
}

impl Format {
    /// The format of `precision`.
    pub fn of(precision: Precision) -> Self {
        match precision {
            Precision::Single => Self { fraction: 23, bias: 127 },
            Precision::Double => Self { fraction: 52, bias: 1023 },
        }
    }

    /// 2^`fraction`. A small natural number that is added to it appears in the lowest bits of the sum.
    pub fn anchor(self) -> f64 {
        power(self.fraction)
    }

    /// The bits that each of two factors may have for their product to be exact.
    fn half(self) -> i32 {
        (self.fraction + 1) / 2
    }

    /// A constant below 2 as a sum of pieces, all but the last of which have [`half`](Self::half) the bits.
    fn pieces<const N: usize>(self, [mut rest, tail]: [f64; 2]) -> [f64; N] {
        std::array::from_fn(|at| {
            let unit = power(1 - self.half() * (at as i32 + 1));
            let piece = if at + 1 < N { (rest / unit).round() * unit } else { rest + tail };
            rest -= piece;
            piece
        })
    }

    /// The coefficients of a series, for as long as their terms matter beside 1 at arguments up to `reach`.
    fn truncated(self, reach: f64, coefficient: impl Fn(i32) -> f64) -> Vec<f64> {
        let matters = |&n: &i32| coefficient(n).abs() * reach.powi(n) > 0.125 / self.anchor();
        (0..).take_while(matters).map(&coefficient).collect()
    }
}

fn power(exponent: i32) -> f64 {
    2f64.powi(exponent)
}

fn factorial(n: i32) -> f64 {
    (1..=n).map(f64::from).product()
}

struct Stager<'a> {
    ops: &'a mut Ops,
    format: Format,
}

/// A value, or a number that stands for a constant.
trait Operand: Copy {
    fn value(self, ops: &mut Ops) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Ops) -> Value {
        self
    }
}

impl Operand for f64 {
    fn value(self, ops: &mut Ops) -> Value {
        ops.constant(self)
    }
}

impl Stager<'_> {
    fn unary(&mut self, unary: Unary, a: Value) -> Value {
        self.ops.push(Op::Unary(unary, a))
    }

    fn binary(&mut self, op: fn(Value, Value) -> Op, a: impl Operand, b: impl Operand) -> Value {
        let op = op(a.value(self.ops), b.value(self.ops));
        self.ops.push(op)
    }

    fn operands(&mut self, a: impl Operand, b: impl Operand, c: impl Operand) -> [Value; 3] {
        [a.value(self.ops), b.value(self.ops), c.value(self.ops)]
    }

    /// a + b·c.
    fn plus(&mut self, a: impl Operand, b: impl Operand, c: impl Operand) -> Value {
        let operands = self.operands(b, c, a);
        self.ops.push(Op::Fused(operands, [false, false]))
    }

    /// a − b·c.
    fn minus(&mut self, a: impl Operand, b: impl Operand, c: impl Operand) -> Value {
        let operands = self.operands(b, c, a);
        self.ops.push(Op::Fused(operands, [true, false]))
    }

    fn if_positive(&mut self, a: Value, b: impl Operand, c: impl Operand) -> Value {
        let operands = self.operands(a, b, c);
        self.ops.push(Op::Select(operands))
    }

    /// c where a > b, and else d.
    fn if_above(&mut self, [a, b]: [Value; 2], c: f64, d: impl Operand) -> Value {
        let excess = self.binary(Op::Subtract, a, b);
        self.if_positive(excess, c, d)
    }

    /// The integer nearest to x·factor.
    fn nearest(&mut self, x: Value, factor: f64) -> Value {
        let product = self.binary(Op::Multiply, x, factor);
        self.unary(Unary::Round, product)
    }

    /// x·2^k.
    fn shifted(&mut self, x: Value, k: Value) -> Value {
        let power = self.unary(Unary::Power, k);
        self.binary(Op::Multiply, x, power)
    }

    /// The polynomial with these coefficients, the constant first.
    fn polynomial(&mut self, x: Value, coefficients: &[f64]) -> Value {
        match *coefficients {
            [last] => self.ops.constant(last),
            _ => {
                let higher = self.polynomial(x, &coefficients[1..]);
                self.plus(coefficients[0], higher, x)
            }
        }
    }

    /// exp(k·ln 2 + r) = 2^k·exp r.
    fn exp(&mut self, x: Value) -> Value {
        let k = self.nearest(x, LOG2_E);
        let r = self.format.pieces::<2>(LONG_LN_2).into_iter().fold(x, |r, piece| self.minus(r, k, piece));
        let series = self.polynomial(r, &self.format.truncated(LN_2 / 2.0, |n| 1.0 / factorial(n)));
        // Each half of k is a normal exponent, even where the result overflows or is subnormal.
        let half = self.nearest(k, 0.5);
        let halves = [half, self.binary(Op::Subtract, k, half)];
        let result = halves.into_iter().fold(series, |result, half| self.shifted(result, half));
        let [least, greatest] = [-self.format.bias, self.format.bias].map(|at| self.ops.constant(at.into()));
        let result = self.if_above([least, x], 0.0, result);
        self.if_above([x, greatest], f64::INFINITY, result)
    }

    /// log(2^k·(1 + f)) = k·ln 2 + 2·artanh s, where s = f/(2 + f) and 1 + f is within a factor √2 of 1.
    fn log(&mut self, x: Value) -> Value {
        // A first step towards 1 leaves both ends of the range, and the subnormal numbers, behind.
        let one = self.ops.constant(1.0);
        let step = self.if_above([x, one], -64.0, 64.0);
        let normal = self.shifted(x, step);
        let centred = self.binary(Op::Multiply, normal, SQRT_2);
        let exponent = self.unary(Unary::Exponent, centred);
        let (k, back) = (self.binary(Op::Subtract, exponent, step), self.binary(Op::Subtract, 0.0, exponent));
        let mantissa = self.shifted(normal, back);
        let (f, sum) = (self.binary(Op::Subtract, mantissa, one), self.binary(Op::Add, mantissa, one));
        let s = self.binary(Op::Divide, f, sum);
        let square = self.binary(Op::Multiply, s, s);
        // As 2s = f − s·f, the leading term is the exact f, and the error of s is only in a correction.
        let coefficients = self.format.truncated(0.03, |n| 2.0 / f64::from(2 * n + 1));
        let series = self.polynomial(square, &coefficients[1..]);
        let correction = self.minus(f, square, series);
        let small = self.minus(f, s, correction);
        let pieces = self.format.pieces::<2>(LONG_LN_2);
        let result = pieces.into_iter().rfold(small, |sum, piece| self.plus(sum, k, piece));

        let largest = (2.0 - 1.0 / self.format.anchor()) * power(self.format.bias);
        let [zero, largest] = [0.0, largest].map(|limit| self.ops.constant(limit));
        let result = self.if_above([x, largest], f64::INFINITY, result);
        let pole = self.binary(Op::Subtract, x, f64::INFINITY);
        let outside = self.if_above([zero, x], f64::NAN, pole);
        self.if_positive(x, result, outside)
    }

    /// The sine and cosine of k·π/2 + r are those of r, turned by k quarters.
    fn sin_cos(&mut self, x: Value) -> [Value; 2] {
        let k = self.nearest(x, FRAC_2_PI);
        // Like π/2, k is cut into pieces whose products are exact.
        let unit = power(self.format.half());
        let units = self.nearest(k, 1.0 / unit);
        let upper = self.binary(Op::Multiply, units, unit);
        let lower = self.binary(Op::Subtract, k, upper);
        let [first, second, third] = self.format.pieces(LONG_FRAC_PI_2);
        let products = [(upper, first), (lower, first), (upper, second), (lower, second), (k, third)];
        let r = products.into_iter().fold(x, |r, (k, piece)| self.minus(r, k, piece));

        // Up to this limit, the rounding of x·2/π takes r only a little past π/4.
        let (limit, reach) = (self.format.anchor() / 8.0, 0.9 * 0.9);
        let [odd, even] =
            [1, 0].map(|first| self.format.truncated(reach, |n| (-1f64).powi(n) / factorial(2 * n + first)));
        let square = self.binary(Op::Multiply, r, r);
        let (cube, series) = (self.binary(Op::Multiply, r, square), self.polynomial(square, &odd[1..]));
        let (sin, cos) = (self.plus(r, cube, series), self.polynomial(square, &even));

        // For q from −2 to 2, i^q = 1 − |q| + i·q·(2 − |q|).
        let turns = self.nearest(k, 0.25);
        let (q, room) = (self.minus(k, turns, 4.0), self.plus(-limit * limit, x, x));
        let q = self.if_positive(room, f64::NAN, q);
        let negated = self.binary(Op::Subtract, 0.0, q);
        let size = self.if_positive(q, q, negated);
        let re = self.binary(Op::Subtract, 1.0, size);
        let im = self.plus(q, q, re);
        let straight = [sin, cos].map(|part| self.binary(Op::Multiply, part, re));
        [self.plus(straight[0], cos, im), self.minus(straight[1], sin, im)]
    }
}
