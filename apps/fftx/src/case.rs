//! The convolutions that have a name.

use fftx::prelude::*;
use std::fmt;
use std::str::FromStr;

/// The longest axis of a named case.
const MAX_EXTENT: usize = 1 << 14;

#[derive(Clone, Copy, Debug)]
pub enum Case {
    /// 33³ values at the origin of a 130³ transform, and the 96³ outputs at 34..=129.
    Hockney130,
    /// A free-space solve on these extents.
    FreeSpace([usize; 3]),
}

impl Case {
    /// The name of its plan.
    pub fn name(self) -> String {
        match self {
            Self::Hockney130 => self.to_string(),
            Self::FreeSpace(_) => format!("free_space_{self}"),
        }
    }

    pub fn plan(self) -> fftx::Result<Plan<3, f64, f64>> {
        match self {
            Self::Hockney130 => hockney130(),
            Self::FreeSpace(extents) => free_space(extents),
        }
    }
}

fn hockney130() -> fftx::Result<Plan<3, f64, f64>> {
    let whole = GridBox::from_extents([130; 3]);
    let half = whole.half_spectrum(2);
    let symbol = |k: Point<3>| 1.0 / (1 + k.0.iter().map(|&k| k.min(130 - k).pow(2)).sum::<i64>()) as f64;
    zero_embed_box::<3, f64>(GridBox::from_extents([33; 3]), whole)?
        .then(plan_dft::<3, f64, Complex64>([Kind::Dft; 3], whole, half, whole)?)?
        .then(kernel(symbol, half, normalization(whole))?)?
        .then(plan_dft([Kind::Idft; 3], half, whole, whole)?)?
        .then(extract_box(whole, GridBox::new([34; 3], [129; 3]))?)
}

/// A convolution with an even kernel, which is separable so that the plan holds only 1-D tables. It differs by
/// axis and passes every frequency, so that no mistake is filtered out.
pub fn free_space<const D: usize>(extents: [usize; D]) -> fftx::Result<Plan<D, f64, f64>> {
    let factor =
        |axis: usize, term: usize, offset: i64| 1.0 / (1.0 + ((axis + 1) << term) as f64 * offset as f64);
    let grid = GridBox::from_extents(extents);
    convolve(&Stencil::separable([Parity::Even; D], 2, factor), grid, grid)
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let extent = |part: &str| part.parse().ok().filter(|extent| (1..=MAX_EXTENT).contains(extent));
        match text.split('x').map(extent).collect::<Option<Vec<usize>>>().as_deref() {
            Some(&[n]) => Ok(Self::FreeSpace([n; 3])),
            Some(&[a, b, c]) => Ok(Self::FreeSpace([a, b, c])),
            _ if text == "hockney130" => Ok(Self::Hockney130),
            _ => Err(format!("a case is hockney130, N or AxBxC, with extents from 1 to {MAX_EXTENT}")),
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hockney130 => f.write_str("hockney130"),
            Self::FreeSpace([a, b, c]) => write!(f, "{a}x{b}x{c}"),
        }
    }
}
