//! The problems that are timed: their boxes, data and symbol, their fftx plan, and the check of a result.

use crate::Result;
use fftx::memory::Reals;
use fftx::prelude::*;
use fftx::{Number, Precision};
use std::str::FromStr;

/// The longest axis of a named case. It keeps every length and pitch within the C interfaces' integers.
const MAX_EXTENT: usize = 1 << 14;

/// A box of the cyclic convolution of a zero-padded real box with a real, even kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// What the tables call it.
    pub name: String,
    /// The period on each axis. The last is even.
    pub lengths: [usize; 3],
    /// The extents of the input, which lies at the origin.
    pub input: [usize; 3],
    /// The extents of the output.
    pub output: [usize; 3],
    /// The lowest corner of the output.
    pub offset: [usize; 3],
}

impl Case {
    /// A free-space solve on these extents, padded as a careful user of FFTW or cuFFT would pad it.
    pub fn free_space(extents: [usize; 3]) -> Self {
        let [a, b, c] = extents;
        let name = if a == b && b == c { a.to_string() } else { format!("{a}x{b}x{c}") };
        Self { name, lengths: extents.map(padded_length), input: extents, output: extents, offset: [0; 3] }
    }

    /// An endless series of free-space solves with extents from 16 to 256.
    pub fn random(seed: u64) -> impl Iterator<Item = Self> {
        let mut generator = fastrand::Rng::with_seed(seed);
        std::iter::repeat_with(move || Self::free_space([(); 3].map(|()| generator.u32(16..=256) as usize)))
    }

    /// The extents of the half spectrum.
    pub fn spectrum(&self) -> [usize; 3] {
        [self.lengths[0], self.lengths[1], self.octant()[2]]
    }

    /// The extents of the frequencies that determine an even symbol.
    pub fn octant(&self) -> [usize; 3] {
        self.lengths.map(|length| length / 2 + 1)
    }

    /// The frequency in the octant at which the symbol is the same as at `frequency`.
    pub fn fold(&self, axis: usize, frequency: usize) -> usize {
        frequency.min(self.lengths[axis] - frequency)
    }

    /// The symbol at any frequency. Its weights differ by axis, so that exchanged axes give a wrong result.
    pub fn symbol(&self, frequency: [usize; 3]) -> f64 {
        let term = |axis: usize| (axis + 1) * self.fold(axis, frequency[axis]).pow(2);
        1.0 / (1 + term(0) + term(1) + term(2)) as f64
    }

    /// The symbol on the octant, with the axes in `order` from slowest to fastest.
    pub fn symbol_table(&self, order: [usize; 3]) -> Result<Reals> {
        let stored = GridBox::from_extents(order.map(|axis| self.octant()[axis]));
        let mut table = Reals::zeros("the symbol", stored.size())?;
        for (value, point) in table.iter_mut().zip(stored.points()) {
            let mut frequency = [0; 3];
            for (axis, coordinate) in order.into_iter().zip(point.0) {
                frequency[axis] = coordinate as usize;
            }
            *value = self.symbol(frequency);
        }
        Ok(table)
    }

    /// Seeded noise on the input box, in row-major order.
    pub fn noise(&self) -> Result<Reals> {
        noise(self.input.iter().product())
    }

    /// An output array of NaNs.
    pub fn poisoned_output(&self) -> Result<Reals> {
        poisoned(self.output.iter().product())
    }

    /// The case as a user of fftx states it.
    pub fn plan(&self) -> fftx::Result<Plan<3, f64, f64>> {
        let (input, transform) = (GridBox::from_extents(self.input), GridBox::from_extents(self.lengths));
        let corner = Point(self.offset.map(|offset| offset as i64));
        let output = GridBox::new(corner, corner + GridBox::from_extents(self.output).hi);
        let half = transform.half_spectrum(2);
        plan_dft::<3, f64, Complex64>([Kind::Dft; 3], input, half, transform)?
            .then(kernel(|frequency| self.symbol(frequency.0.map(|k| k as usize)), half, 1.0)?)?
            .then(plan_dft([Kind::Idft; 3], half, output, transform)?)
    }
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        if text == "hockney130" {
            let name = text.into();
            return Ok(Self { name, lengths: [130; 3], input: [33; 3], output: [96; 3], offset: [34; 3] });
        }
        parse_extents(text)
            .map(Self::free_space)
            .ok_or_else(|| format!("a case is hockney130, N or AxBxC, with extents from 1 to {MAX_EXTENT}"))
    }
}

/// Reads `N` or `AxBxC`.
pub(crate) fn parse_extents(text: &str) -> Option<[usize; 3]> {
    let extent = |part: &str| part.parse().ok().filter(|extent| (1..=MAX_EXTENT).contains(extent));
    match text.split('x').map(extent).collect::<Option<Vec<usize>>>()?[..] {
        [n] => Some([n; 3]),
        [a, b, c] => Some([a, b, c]),
        _ => None,
    }
}

/// Seeded noise.
pub(crate) fn noise(count: usize) -> Result<Reals> {
    let mut generator = fastrand::Rng::with_seed(1);
    let mut values = Reals::zeros("the input", count)?;
    values.fill_with(|| generator.f64() - 0.5);
    Ok(values)
}

/// An output array of NaNs, so that a value left unwritten fails [`require_agreement`].
pub(crate) fn poisoned(count: usize) -> Result<Reals> {
    let mut values = Reals::zeros("the output", count)?;
    values.fill(f64::NAN);
    Ok(values)
}

/// Whether `n` has no prime factor above 7.
pub(crate) fn is_smooth(n: usize) -> bool {
    n <= 1 || (2..=7).find(|&factor| n.is_multiple_of(factor)).is_some_and(|factor| is_smooth(n / factor))
}

/// Twice the first smooth number from `extent` on.
fn padded_length(extent: usize) -> usize {
    if is_smooth(extent) { 2 * extent } else { padded_length(extent + 1) }
}

/// Fails unless the relative L2 distance of `result` from `expected` is a few roundings in `result`'s precision.
pub fn require_agreement<T: Number>(result: &[T], expected: &[impl Number]) -> Result<()> {
    assert_eq!(result.len(), expected.len());
    let limit = if T::PRECISION == Precision::Single { 2e-6 } else { 1e-13 };
    let distance: f64 =
        result.iter().zip(expected).map(|(a, b)| (a.to_complex() - b.to_complex()).norm_sqr()).sum();
    let error = (distance / expected.iter().map(|value| value.to_complex().norm_sqr()).sum::<f64>()).sqrt();
    if error <= limit {
        return Ok(());
    }
    Err(format!("the result is wrong: its relative error is {error:.1e}, and the limit {limit:e}").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_padded_boxes() {
        let case: Case = "41x56x47".parse().unwrap();
        assert_eq!((case.input, case.lengths), ([41, 56, 47], [84, 112, 96]));
        assert_eq!("100".parse::<Case>().unwrap().lengths, [200; 3]);
        assert_eq!("hockney130".parse::<Case>().unwrap().spectrum(), [130, 130, 66]);
        for name in ["", "0", "4x4", "4x4x4x4", "4x-1x4", "hockney", "99999"] {
            assert!(name.parse::<Case>().is_err(), "{name}");
        }
    }

    #[test]
    fn random_cases_follow_their_seed() {
        let cases = |seed| Case::random(seed).take(50).collect::<Vec<_>>();
        assert_eq!(cases(7), cases(7));
        assert_ne!(cases(7), cases(8));
        assert!(cases(7).iter().flat_map(|case| case.input).all(|extent| (16..=256).contains(&extent)));
    }

    #[test]
    fn a_small_error_or_a_nan_is_no_agreement() {
        assert!(require_agreement(&[1.0, 1e-14], &[1.0, 0.0]).is_ok());
        assert!(require_agreement(&[1.0, 1e-12], &[1.0, 0.0]).is_err());
        assert!(require_agreement(&[1.0f32, 1e-6], &[1.0, 0.0]).is_ok());
        assert!(require_agreement(&[1.0f32, 1e-5], &[1.0, 0.0]).is_err());
        assert!(require_agreement(&[1.0, f64::NAN], &[1.0, 0.0]).is_err());
    }
}
