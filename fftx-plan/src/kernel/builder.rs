//! The symbolic machine on which the interpreter builds a block.
//!
//! It shares common subexpressions and folds 0 and ±1. A constant factor or a product is not computed when it is
//! asked for, but carried along until an addition takes it into a fused multiply-add.
//!
//! A value that lacks its factor is nearer to overflow or underflow by that much. So only the factors of a
//! transform, which are near 1, are carried through sums and products. Other constants are operands of a product.

use super::{Access, Buffer, Op, Value, elementary};
use crate::spl::arithmetic::{Arithmetic, Elementary, Machine, Numbers};
use crate::spl::view::Place;
use fftx_core::element::Precision;
use rustc_hash::FxHashMap;

/// The sizes that a carried factor may have.
const CARRIED: std::ops::Range<f64> = 1e-5..1e2;

/// A real value that may not have been computed yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deferred {
    /// 0.
    Zero,
    /// Any other number.
    Constant(f64),
    /// A value times a constant.
    Scaled(Value, f64),
    /// The product of two values and a constant.
    Product(Value, Value, f64),
}

impl Deferred {
    fn as_constant(self) -> Option<f64> {
        match self {
            Self::Zero => Some(0.0),
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }
}

/// The operations of a block, each listed once.
#[derive(Default)]
pub struct Ops {
    /// The operations, in the order in which they were made.
    pub list: Vec<Op>,
    known: FxHashMap<Op, Value>,
}

impl Ops {
    /// The result of `op`.
    pub fn push(&mut self, op: Op) -> Value {
        *self.known.entry(op).or_insert_with_key(|op| {
            self.list.push(op.clone());
            self.list.len() - 1
        })
    }

    /// The number `value`.
    pub fn constant(&mut self, value: f64) -> Value {
        self.push(Op::Constant(value.to_bits()))
    }
}

/// The machine.
pub struct Builder<'a> {
    /// The block so far.
    pub ops: Ops,
    /// The buffers of the program so far.
    pub buffers: &'a mut Vec<Buffer>,
    /// The precision that functions are computed to.
    pub precision: Precision,
}

impl Builder<'_> {
    /// A value and the constant that it is still to be multiplied by.
    fn force(&mut self, value: Deferred) -> (Value, f64) {
        match value {
            Deferred::Zero => (self.ops.constant(0.0), 1.0),
            Deferred::Constant(value) => (self.ops.constant(value), 1.0),
            Deferred::Scaled(value, factor) => (value, factor),
            Deferred::Product(a, b, factor) => (self.ops.push(Op::Multiply(a, b)), factor),
        }
    }

    /// Computes `value`, with its factor.
    pub fn compute(&mut self, value: Deferred) -> Value {
        let (value, factor) = self.force(value);
        if factor == 1.0 {
            return value;
        }
        let factor = self.ops.constant(factor);
        self.ops.push(Op::Multiply(value, factor))
    }

    /// a·constant, where the constant takes in the factor of a if their product is normal in any precision.
    fn times_constant(&mut self, a: Deferred, constant: f64) -> Deferred {
        let (value, factor) = self.force(a);
        let (value, constant) = match factor * constant {
            product if product.abs() == 1.0 => return Deferred::Scaled(value, product),
            product if (product as f32).is_normal() => (value, product),
            _ => (self.compute(a), constant),
        };
        Deferred::Product(value, self.ops.constant(constant.abs()), 1f64.copysign(constant))
    }

    fn add_forced(&mut self, (a, s): (Value, f64), (b, t): (Value, f64)) -> Deferred {
        if a == b {
            return self.scale(Deferred::Scaled(a, 1.0), s + t);
        }
        if s == t {
            return Deferred::Scaled(self.ops.push(Op::Add(a.min(b), a.max(b))), s);
        }
        if s == -t {
            let (plus, minus) = if s > 0.0 { (a, b) } else { (b, a) };
            return match self.ops.known.get(&Op::Subtract(minus, plus)) {
                Some(&opposite) => Deferred::Scaled(opposite, -s.abs()),
                None => Deferred::Scaled(self.ops.push(Op::Subtract(plus, minus)), s.abs()),
            };
        }
        // Carry on a factor of 1 if there is one, and else the larger, so that the constant stays below 1.
        let keeps_first = s.abs() == 1.0 || (t.abs() != 1.0 && s.abs() > t.abs());
        let ((kept, s), (other, t)) = if keeps_first { ((a, s), (b, t)) } else { ((b, t), (a, s)) };
        let ratio = self.ops.constant((t / s).abs());
        Deferred::Scaled(self.ops.push(Op::Fused([other, ratio, kept], [t < 0.0, s < 0.0])), s.abs())
    }

    fn access(&mut self, buffer: &Buffer, place: Place) -> Box<Access> {
        let buffer =
            self.buffers.iter().rposition(|known| known.memory == buffer.memory).unwrap_or_else(|| {
                self.buffers.push(buffer.clone());
                self.buffers.len() - 1
            });
        Box::new(Access { buffer, address: place.address, mask: 1, guards: place.guards })
    }
}

impl Arithmetic for Builder<'_> {
    type Real = Deferred;
    const ZERO: Deferred = Deferred::Zero;

    fn add(&mut self, a: Deferred, b: Deferred) -> Deferred {
        match (a, b) {
            (Deferred::Zero, other) | (other, Deferred::Zero) => other,
            (Deferred::Constant(a), Deferred::Constant(b)) => self.constant(a + b),
            (Deferred::Product(x, y, s), other) | (other, Deferred::Product(x, y, s)) => {
                let (addend, t) = self.force(other);
                if s.abs() == t.abs() {
                    return Deferred::Scaled(
                        self.ops.push(Op::Fused([x, y, addend], [s < 0.0, t < 0.0])),
                        s.abs(),
                    );
                }
                let product = self.force(Deferred::Product(x, y, s));
                self.add_forced(product, (addend, t))
            }
            _ => {
                let (a, b) = (self.force(a), self.force(b));
                self.add_forced(a, b)
            }
        }
    }

    fn multiply(&mut self, a: Deferred, b: Deferred) -> Deferred {
        match (a, b) {
            (Deferred::Zero, _) | (_, Deferred::Zero) => Deferred::Zero,
            (Deferred::Constant(a), Deferred::Constant(b)) => self.constant(a * b),
            (Deferred::Constant(constant), other) | (other, Deferred::Constant(constant)) => {
                self.times_constant(other, constant)
            }
            _ => match (self.force(a), self.force(b)) {
                ((a, s), (b, t)) if s.abs() == 1.0 || t.abs() == 1.0 => Deferred::Product(a, b, s * t),
                _ => Deferred::Product(self.compute(a), self.compute(b), 1.0),
            },
        }
    }

    fn scale(&mut self, a: Deferred, factor: f64) -> Deferred {
        let is_carried = |s: f64| CARRIED.contains(&(s * factor).abs());
        match a {
            Deferred::Scaled(value, s) if is_carried(s) => Deferred::Scaled(value, s * factor),
            Deferred::Product(a, b, s) if is_carried(s) => Deferred::Product(a, b, s * factor),
            _ => {
                let factor = self.constant(factor);
                self.multiply(a, factor)
            }
        }
    }
}

impl Machine for Builder<'_> {
    fn constant(&mut self, value: f64) -> Deferred {
        if value == 0.0 { Deferred::Zero } else { Deferred::Constant(value) }
    }

    fn divide(&mut self, a: Deferred, b: Deferred) -> Deferred {
        if let Some((a, b)) = a.as_constant().zip(b.as_constant()) {
            return self.constant(a / b);
        }
        // The reciprocal of a power of two is exact.
        if let Some(b) = b.as_constant().filter(|b| b.to_bits() << 12 == 0 && b.abs().log2().abs() < 100.0) {
            return self.multiply(a, Deferred::Constant(b.recip()));
        }
        let quotient = Op::Divide(self.compute(a), self.compute(b));
        Deferred::Scaled(self.ops.push(quotient), 1.0)
    }

    fn if_positive(&mut self, a: Deferred, b: Deferred, c: Deferred) -> Deferred {
        match a.as_constant() {
            Some(a) if a > 0.0 => b,
            None if b != c => {
                let operands = [a, b, c].map(|operand| self.compute(operand));
                Deferred::Scaled(self.ops.push(Op::Select(operands)), 1.0)
            }
            _ => c,
        }
    }

    fn elementary(&mut self, function: Elementary, a: Deferred) -> Deferred {
        if let Some(a) = a.as_constant() {
            return self.constant(Numbers::default().elementary(function, a));
        }
        let a = self.compute(a);
        Deferred::Scaled(elementary::stage(&mut self.ops, self.precision, function, a), 1.0)
    }

    fn load(&mut self, buffer: &Buffer, place: Place) -> Deferred {
        let access = self.access(buffer, place);
        Deferred::Scaled(self.ops.push(Op::Load(access)), 1.0)
    }

    fn store(&mut self, buffer: &Buffer, place: Place, value: Deferred) {
        let value = self.compute(value);
        let access = self.access(buffer, place);
        self.ops.list.push(Op::Store(access, value));
    }
}
