//! What a formula is interpreted on: numbers, or the symbolic values of a block that is being built.

use super::view::{Buffer, Memory, Place};
use fftx_core::Complex64;
use rustc_hash::FxHashMap;

/// The two parts of a complex value.
pub type Pair<A> = [<A as Arithmetic>::Real; 2];

/// Real arithmetic, and the complex arithmetic that follows from it.
pub trait Arithmetic {
    /// A real value.
    type Real: Copy;
    /// The value 0.
    const ZERO: Self::Real;

    /// a + b.
    fn add(&mut self, a: Self::Real, b: Self::Real) -> Self::Real;
    /// a·b.
    fn multiply(&mut self, a: Self::Real, b: Self::Real) -> Self::Real;
    /// a·factor.
    fn scale(&mut self, a: Self::Real, factor: f64) -> Self::Real;

    /// a + b·factor.
    fn add_scaled(&mut self, a: Self::Real, b: Self::Real, factor: f64) -> Self::Real {
        let b = self.scale(b, factor);
        self.add(a, b)
    }

    /// a + b·factor, for complex a and b.
    fn accumulate(&mut self, a: Pair<Self>, b: Pair<Self>, factor: f64) -> Pair<Self> {
        [0, 1].map(|part| self.add_scaled(a[part], b[part], factor))
    }

    /// a + b and a − b.
    fn butterfly(&mut self, a: Pair<Self>, b: Pair<Self>) -> [Pair<Self>; 2] {
        let [re, im] = [0, 1].map(|part| [1.0, -1.0].map(|sign| self.add_scaled(a[part], b[part], sign)));
        [[re[0], im[0]], [re[1], im[1]]]
    }

    /// a·factor, for a complex constant.
    fn rotate(&mut self, [re, im]: Pair<Self>, factor: Complex64) -> Pair<Self> {
        let straight = [re, im].map(|part| self.scale(part, factor.re));
        [self.add_scaled(straight[0], im, -factor.im), self.add_scaled(straight[1], re, factor.im)]
    }

    /// a·b, for complex a and b.
    fn product(&mut self, a: Pair<Self>, b: Pair<Self>) -> Pair<Self> {
        let [rr, ii, ri, ir] = [(0, 0), (1, 1), (0, 1), (1, 0)].map(|(i, j)| self.multiply(a[i], b[j]));
        [self.add_scaled(rr, ii, -1.0), self.add(ir, ri)]
    }
}

/// A function of one real value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Elementary {
    /// The square root.
    Sqrt,
    /// The exponential.
    Exp,
    /// The natural logarithm.
    Log,
    /// The sine.
    Sin,
    /// The cosine.
    Cos,
}

/// Arithmetic with functions and memory. The guards of a place are those that its scope left open.
pub trait Machine: Arithmetic {
    /// The number `value`, which may have any size.
    fn constant(&mut self, value: f64) -> Self::Real;
    /// a/b.
    fn divide(&mut self, a: Self::Real, b: Self::Real) -> Self::Real;
    /// b where a is above 0, and else c.
    fn if_positive(&mut self, a: Self::Real, b: Self::Real, c: Self::Real) -> Self::Real;
    /// The value of `function` at a.
    fn elementary(&mut self, function: Elementary, a: Self::Real) -> Self::Real;

    /// The real at `place.address`, or 0 where a guard fails.
    fn load(&mut self, buffer: &Buffer, place: Place) -> Self::Real;
    /// Writes to `place.address`, unless a guard fails.
    fn store(&mut self, buffer: &Buffer, place: Place, value: Self::Real);
}

/// The machine that evaluates. Scratch that was never written reads as NaN.
#[derive(Debug, Default)]
pub struct Numbers {
    /// The contents of each array.
    pub memory: FxHashMap<Memory, Vec<f64>>,
}

impl Numbers {
    /// The array `memory`, which has `len` reals.
    pub fn array(&mut self, memory: &Memory, len: usize) -> &mut [f64] {
        self.memory.entry(memory.clone()).or_insert_with(|| vec![f64::NAN; len])
    }
}

impl Arithmetic for Numbers {
    type Real = f64;
    const ZERO: f64 = 0.0;

    fn add(&mut self, a: f64, b: f64) -> f64 {
        a + b
    }

    fn multiply(&mut self, a: f64, b: f64) -> f64 {
        a * b
    }

    fn scale(&mut self, a: f64, factor: f64) -> f64 {
        a * factor
    }
}

impl Machine for Numbers {
    fn constant(&mut self, value: f64) -> f64 {
        value
    }

    fn divide(&mut self, a: f64, b: f64) -> f64 {
        a / b
    }

    fn if_positive(&mut self, a: f64, b: f64, c: f64) -> f64 {
        if a > 0.0 { b } else { c }
    }

    fn elementary(&mut self, function: Elementary, a: f64) -> f64 {
        match function {
            Elementary::Sqrt => a.sqrt(),
            Elementary::Exp => a.exp(),
            Elementary::Log => a.ln(),
            Elementary::Sin => a.sin(),
            Elementary::Cos => a.cos(),
        }
    }

    fn load(&mut self, buffer: &Buffer, place: Place) -> f64 {
        self.array(&buffer.memory, buffer.len)[place.address.constant as usize]
    }

    fn store(&mut self, buffer: &Buffer, place: Place, value: f64) {
        self.array(&buffer.memory, buffer.len)[place.address.constant as usize] = value;
    }
}
