//! The named integers of the header. Functions take them as `int`, since C lets an enum hold any value.

#![allow(dead_code, reason = "only C names the variants")]

use fftx::{Element, Error, Precision, Result};
use std::ffi::c_int;

/// The type of an element. A complex one is its real part and then its imaginary part.
#[repr(C)]
pub enum Type {
    FftxDouble = 1,
    FftxComplexDouble,
    FftxFloat,
    FftxComplexFloat,
}

const TYPES: [(Element, Precision); 4] = [
    (Element::Real, Precision::Double),
    (Element::Complex, Precision::Double),
    (Element::Real, Precision::Single),
    (Element::Complex, Precision::Single),
];

/// The transform along one axis. None is scaled, and the cosine and sine transforms are those of FFTW.
#[repr(C)]
pub enum Kind {
    /// The exponent's sign is -1.
    FftxDft = 1,
    /// The exponent's sign is +1.
    FftxIdft,
    FftxDct1,
    FftxDct2,
    FftxDct3,
    FftxDct4,
    FftxDst1,
    FftxDst2,
    FftxDst3,
    FftxDst4,
    FftxHartley,
    FftxWalsh,
    FftxMdct,
    FftxImdct,
    /// A batch axis.
    FftxIdentity,
}

/// How a kernel behaves when the offset on one axis changes sign.
#[repr(C)]
pub enum Parity {
    FftxNoParity,
    FftxEven,
    FftxOdd,
}

/// A function of the values at one point. The first four have two operands, and the last has three.
#[repr(C)]
pub enum Function {
    FftxAdd = 1,
    FftxSubtract,
    FftxMultiply,
    FftxDivide,
    FftxConjugate,
    FftxRealPart,
    FftxImaginaryPart,
    FftxToComplex,
    FftxSqrt,
    FftxExp,
    FftxLog,
    FftxSin,
    FftxCos,
    /// The second operand where the first is above 0, and else the third.
    FftxIfPositive,
}

/// The inputs or the outputs of a plan.
#[repr(C)]
pub enum Side {
    FftxInput,
    FftxOutput,
}

/// The language of offline code.
#[repr(C)]
pub enum Language {
    FftxLanguageC,
    FftxLanguageCuda,
}

/// The order of the values in a dense array.
#[repr(C)]
pub enum Order {
    /// The last axis is contiguous, as in C.
    FftxRowMajor,
    /// The first axis is contiguous, as in Fortran.
    FftxColumnMajor,
}

/// The one of `choices`, which are numbered from `first`, that has this number.
#[inline]
fn choose<T: Copy>(what: &str, first: c_int, choices: &[T], number: c_int) -> Result<T> {
    choices.get(number.wrapping_sub(first) as usize).copied().ok_or_else(|| {
        let last = first + choices.len() as c_int - 1;
        Error::Invalid(format!("{number} is no {what}: their numbers are {first} to {last}"))
    })
}

fn number_of<T: PartialEq>(choices: &[T], choice: T) -> c_int {
    choices.iter().position(|known| *known == choice).map_or(0, |at| at as c_int + 1)
}

#[inline]
pub fn element_type(number: c_int) -> Result<(Element, Precision)> {
    choose("element type", 1, &TYPES, number)
}

pub fn type_number(element: Element, precision: Precision) -> c_int {
    number_of(&TYPES, (element, precision))
}

pub fn kind(number: c_int) -> Result<fftx::Kind> {
    choose("kind of transform", 1, &fftx::Kind::ALL, number)
}

pub fn kind_number(kind: fftx::Kind) -> c_int {
    number_of(&fftx::Kind::ALL, kind)
}

pub fn parity(number: c_int) -> Result<fftx::Parity> {
    choose("parity", 0, &[fftx::Parity::None, fftx::Parity::Even, fftx::Parity::Odd], number)
}

pub fn function(number: c_int) -> Result<fftx::Function> {
    use fftx::Function::*;
    let arithmetic = [Add, Subtract, Multiply, Divide, Conjugate, RealPart, ImaginaryPart, ToComplex];
    choose("function", 1, &[&arithmetic[..], &[Sqrt, Exp, Log, Sin, Cos, IfPositive]].concat(), number)
}

pub fn is_output(side: c_int) -> Result<bool> {
    choose("side", 0, &[false, true], side)
}

pub fn language(number: c_int) -> Result<fftx::Language> {
    choose("language", 0, &[fftx::Language::C, fftx::Language::Cuda], number)
}

pub fn order(number: c_int) -> Result<fftx::Order> {
    choose("order", 0, &[fftx::Order::RowMajor, fftx::Order::ColumnMajor], number)
}
