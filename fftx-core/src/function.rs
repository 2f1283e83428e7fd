//! The functions that a graph applies point by point.

use crate::element::Element;
use num_complex::Complex64;

/// A function of the values at one point.
///
/// Generated code computes `Exp` and `Log` to 2 units in the last place, and `Sin` and `Cos` to 2 such units of 1.
/// An angle, which includes the imaginary part under `Exp`, may be at most 2⁴⁹ ≈ 5.6·10¹⁴ in size, or 2²⁰ ≈ 10⁶ in
/// single precision. Past that, where neighbouring numbers are ⅛ radian apart, the result is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Function {
    /// a + b.
    Add,
    /// a − b.
    Subtract,
    /// a·b.
    Multiply,
    /// a/b.
    Divide,
    /// The complex conjugate.
    Conjugate,
    /// The real part.
    RealPart,
    /// The imaginary part, as a real value.
    ImaginaryPart,
    /// The same value as a complex one.
    ToComplex,
    /// The square root of a real value.
    Sqrt,
    /// The exponential.
    Exp,
    /// The natural logarithm of a real value.
    Log,
    /// The sine of a real value.
    Sin,
    /// The cosine of a real value.
    Cos,
    /// b where the real value a is above 0, and else c. What is not chosen may be infinite or NaN.
    IfPositive,
}

impl Function {
    /// The number of operands.
    pub fn arity(self) -> usize {
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide => 2,
            Self::IfPositive => 3,
            _ => 1,
        }
    }

    /// The type of the result, if the function takes operands of these types.
    pub fn result(self, operands: &[Element]) -> Option<Element> {
        use Element::{Complex, Real};
        let wider = |a: Element, b: Element| if a == b { a } else { Complex };
        match (self, operands) {
            (Self::Add | Self::Subtract | Self::Multiply | Self::Divide, &[a, b]) => Some(wider(a, b)),
            (Self::Conjugate | Self::Exp, &[a]) => Some(a),
            (Self::RealPart | Self::ImaginaryPart, [_]) => Some(Real),
            (Self::ToComplex, [_]) => Some(Complex),
            (Self::Sqrt | Self::Log | Self::Sin | Self::Cos, [Real]) => Some(Real),
            (Self::IfPositive, &[Real, b, c]) => Some(wider(b, c)),
            _ => None,
        }
    }

    /// The value at `x`, which holds operands that the function takes.
    pub fn apply(self, x: &[Complex64]) -> Complex64 {
        let is_real = x.iter().all(|value| value.im == 0.0);
        match self {
            Self::Add => x[0] + x[1],
            Self::Subtract => x[0] - x[1],
            Self::Multiply if is_real => (x[0].re * x[1].re).into(),
            Self::Multiply => x[0] * x[1],
            Self::Divide if is_real => (x[0].re / x[1].re).into(),
            Self::Divide => {
                let size = x[1].l1_norm();
                (x[0] / size) / (x[1] / size)
            }
            Self::Conjugate => x[0].conj(),
            Self::RealPart => x[0].re.into(),
            Self::ImaginaryPart => x[0].im.into(),
            Self::ToComplex => x[0],
            Self::Sqrt => x[0].re.sqrt().into(),
            Self::Exp if is_real => x[0].re.exp().into(),
            Self::Exp => x[0].exp(),
            Self::Log => x[0].re.ln().into(),
            Self::Sin => x[0].re.sin().into(),
            Self::Cos => x[0].re.cos().into(),
            Self::IfPositive => x[if x[0].re > 0.0 { 1 } else { 2 }],
        }
    }
}
