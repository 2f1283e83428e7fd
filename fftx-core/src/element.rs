//! The types of the values on a grid.

use num_complex::{Complex32, Complex64};
use std::fmt;

/// An element type, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// One real number.
    Real,
    /// Two: the real part, then the imaginary part.
    Complex,
}

impl Element {
    /// How many real numbers one element holds.
    pub fn parts(self) -> usize {
        match self {
            Self::Real => 1,
            Self::Complex => 2,
        }
    }

    /// The element at `index` of a dense array of this type.
    #[inline]
    pub fn read(self, values: &[f64], index: usize) -> Complex64 {
        match self {
            Self::Real => values[index].into(),
            Self::Complex => Complex64::new(values[2 * index], values[2 * index + 1]),
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Real { "real" } else { "complex" })
    }
}

/// The kind of floating-point number that a plan computes with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Precision {
    /// `f32`.
    Single,
    /// `f64`.
    #[default]
    Double,
}

impl Precision {
    /// The bytes of one real number.
    #[inline]
    pub const fn bytes(self) -> usize {
        match self {
            Self::Single => size_of::<f32>(),
            Self::Double => size_of::<f64>(),
        }
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A Rust type that plans run on: `f64`, `f32`, [`Complex64`] or [`Complex32`].
pub trait Number: sealed::Sealed + bytemuck::Pod + Send + Sync {
    /// Whether it is real or complex.
    const ELEMENT: Element;
    /// Its precision.
    const PRECISION: Precision;

    /// `value` as this type, which for a real type is its real part.
    fn from_complex(value: Complex64) -> Self;
    /// The same value.
    fn to_complex(self) -> Complex64;
}

/// A Rust type that plans are specified in: `f64` or [`Complex64`].
pub trait Scalar: Number + Into<Complex64> {
    /// Its counterpart in [single precision](crate::plan::Plan::single).
    type Single: Number;
}

impl Scalar for f64 {
    type Single = f32;
}

impl Scalar for Complex64 {
    type Single = Complex32;
}

macro_rules! number {
    ($type:ty, $element:ident, $precision:ident, $narrow:expr, $widen:expr) => {
        impl sealed::Sealed for $type {}

        impl Number for $type {
            const ELEMENT: Element = Element::$element;
            const PRECISION: Precision = Precision::$precision;

            fn from_complex(value: Complex64) -> Self {
                $narrow(value)
            }

            fn to_complex(self) -> Complex64 {
                $widen(self)
            }
        }
    };
}

number!(f64, Real, Double, |z: Complex64| z.re, Complex64::from);
number!(f32, Real, Single, |z: Complex64| z.re as f32, |x: f32| f64::from(x).into());
number!(Complex64, Complex, Double, Complex64::from, Complex64::from);
number!(
    Complex32,
    Complex,
    Single,
    |z: Complex64| Complex32::new(z.re as f32, z.im as f32),
    |z: Complex32| { Complex64::new(z.re.into(), z.im.into()) }
);
