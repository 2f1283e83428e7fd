//! The plain transforms that are timed: out of place, on dense row-major arrays.

use crate::Result;
use crate::batch::{Batch, Direction};
use crate::case::noise;
use crate::generated::Generated;
use fftx::memory::Reals;
use fftx::ndarray::{ArrayViewMutD, IntoDimension, indices};
use fftx::prelude::*;
use fftx::{Precision, Scalar};
use std::ops::Range;
use std::str::FromStr;

/// The most axes of a case, with that of its batch.
const MAX_RANK: usize = 4;
/// The most points of a case.
const MAX_POINTS: usize = 1 << 32;

/// What may stand before the colon in a case's name.
pub(crate) const KINDS: [(&str, Direction); 13] = [
    ("dft", Direction::Forward),
    ("idft", Direction::Inverse),
    ("rdft", Direction::RealForward),
    ("irdft", Direction::RealInverse),
    ("dct1", Direction::RealToReal(Kind::Dct1)),
    ("dct2", Direction::RealToReal(Kind::Dct2)),
    ("dct3", Direction::RealToReal(Kind::Dct3)),
    ("dct4", Direction::RealToReal(Kind::Dct4)),
    ("dst1", Direction::RealToReal(Kind::Dst1)),
    ("dst2", Direction::RealToReal(Kind::Dst2)),
    ("dst3", Direction::RealToReal(Kind::Dst3)),
    ("dst4", Direction::RealToReal(Kind::Dst4)),
    ("dht", Direction::RealToReal(Kind::Hartley)),
];

/// One transform of a whole box, or a batch of them.
///
/// Its name is `KIND:SHAPE`, where the shape is `N`, `AxB`, … or `N^RANK`. After it, `*COUNT` puts a batch axis
/// before the transformed axes, and `/COUNT` puts one after them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TransformCase {
    /// What the tables call it.
    pub name: String,
    direction: Direction,
    /// The extents of the transform box, with the batch axis.
    extents: Vec<usize>,
    /// The axes that are transformed.
    axes: Range<usize>,
}

impl TransformCase {
    /// The case as a user of FFTW or cuFFT states it.
    pub(crate) fn batch(&self) -> Batch {
        let lengths = &self.extents[self.axes.clone()];
        match self.extents.get(self.axes.end) {
            Some(&count) => Batch::interleaved(self.direction, lengths, count),
            None => Batch::dense(self.direction, lengths, self.extents[..self.axes.start].iter().product()),
        }
    }

    /// Whether FFTW and cuFFT overwrite the input. fftx never does.
    pub(crate) fn destroys_input(&self) -> bool {
        self.direction == Direction::RealInverse
    }

    /// The extents of the input and the output.
    fn shapes(&self) -> [Vec<usize>; 2] {
        let (before, after) = (&self.extents[..self.axes.start], &self.extents[self.axes.end..]);
        self.batch().shapes().map(|shape| [before, &shape, after].concat())
    }

    /// Seeded noise. A half spectrum is that of real values, since cuFFT defines no result for any other.
    pub(crate) fn input(&self) -> Result<Reals> {
        let mut values = noise(self.batch().spans()[0])?;
        if self.direction == Direction::RealInverse {
            let ([shape, _], cut) = (self.shapes(), self.axes.end - 1);
            let mut half =
                ArrayViewMutD::<Complex64>::from_shape(&*shape, bytemuck::cast_slice_mut(&mut values))?;
            for here in indices(&*shape).into_iter().filter(|here| 2 * here[cut] % self.extents[cut] == 0) {
                let mut mirror = here.clone();
                for axis in self.axes.clone() {
                    mirror[axis] = (self.extents[axis] - here[axis]) % self.extents[axis];
                }
                let mean = (half[&here] + half[&mirror].conj()) / 2.0;
                (half[&here], half[&mirror]) = (mean, mean.conj());
            }
        }
        Ok(values)
    }

    pub(crate) fn generate(&self, context: &Context, precision: Precision) -> Result<Generated> {
        match self.extents.len() {
            1 => self.generate_with_rank::<1>(context, precision),
            2 => self.generate_with_rank::<2>(context, precision),
            3 => self.generate_with_rank::<3>(context, precision),
            _ => self.generate_with_rank::<MAX_RANK>(context, precision),
        }
    }

    fn generate_with_rank<const D: usize>(&self, context: &Context, precision: Precision) -> Result<Generated>
    where
        [usize; D]: IntoDimension,
    {
        match self.direction {
            Direction::Forward => self.compile::<D, Complex64, Complex64>(Kind::Dft, context, precision),
            Direction::Inverse => self.compile::<D, Complex64, Complex64>(Kind::Idft, context, precision),
            Direction::RealForward => self.compile::<D, f64, Complex64>(Kind::Dft, context, precision),
            Direction::RealInverse => self.compile::<D, Complex64, f64>(Kind::Idft, context, precision),
            Direction::RealToReal(kind) => self.compile::<D, f64, f64>(kind, context, precision),
        }
    }

    fn compile<const D: usize, In: Scalar, Out: Scalar>(
        &self,
        kind: Kind,
        context: &Context,
        precision: Precision,
    ) -> Result<Generated>
    where
        [usize; D]: IntoDimension,
    {
        let grid = |extents: &[usize]| GridBox::from_extents(std::array::from_fn(|axis| extents[axis]));
        let kinds = std::array::from_fn(|axis| if self.axes.contains(&axis) { kind } else { Kind::Identity });
        let [input, output] = self.shapes();
        let plan = plan_dft::<D, In, Out>(kinds, grid(&input), grid(&output), grid(&self.extents))?;
        match precision {
            Precision::Single => Generated::new(context, &plan.single()),
            Precision::Double => Generated::new(context, &plan),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let (kind, rest) = text.split_once(':')?;
        let direction = KINDS.into_iter().find(|entry| entry.0 == kind)?.1;
        let number = |text: &str| text.parse::<usize>().ok().filter(|&number| number > 0);
        let (shape, batch) = rest.split_at(rest.find(['*', '/']).unwrap_or(rest.len()));
        let mut extents = match shape.split_once('^') {
            Some((length, rank)) => vec![number(length)?; number(rank).filter(|&rank| rank <= MAX_RANK)?],
            None => shape.split('x').map(number).collect::<Option<_>>()?,
        };
        let mut axes = 0..extents.len();
        if let Some(count) = batch.strip_prefix('*') {
            extents.insert(0, number(count)?);
            axes = 1..extents.len();
        } else if let Some(count) = batch.strip_prefix('/') {
            extents.push(number(count)?);
        }
        let points = extents.iter().copied().fold(1, usize::saturating_mul);
        (extents.len() <= MAX_RANK && points <= MAX_POINTS).then(|| Self {
            name: text.into(),
            direction,
            extents,
            axes,
        })
    }
}

impl FromStr for TransformCase {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| {
            format!(
                "a transform is KIND:SHAPE, KIND:SHAPE*COUNT or KIND:SHAPE/COUNT, with at most {MAX_RANK} axes and \
                 2^{} points in all. A shape is N, AxB, AxBxC, AxBxCxD or N^RANK, and the kinds are {}",
                MAX_POINTS.ilog2(),
                KINDS.map(|entry| entry.0).join(", ")
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_the_reals_of_both_arrays() {
        let spans = |name: &str| name.parse::<TransformCase>().ok().map(|case| case.batch().spans());
        assert_eq!(
            ["dft:2", "idft:2^3", "rdft:2x3x5", "irdft:2x3x4", "dct2:5*3", "rdft:2x4/3"].map(spans),
            [[4, 4], [16, 16], [30, 36], [36, 24], [15, 15], [24, 36]].map(Some)
        );
        for name in
            ["dft:", "fft:4", "dft:hockney130", "dft:2^5", "dft:2^4*2", "dft:4*0", "dft:4*2/2", "dft:99999^3"]
        {
            assert_eq!(spans(name), None, "{name}");
        }
    }

    #[test]
    fn the_batch_axis_comes_first_or_last() {
        let shapes = |name: &str| name.parse::<TransformCase>().unwrap().shapes();
        assert_eq!(shapes("rdft:6x8*3"), [[3, 6, 8], [3, 6, 5]]);
        assert_eq!(shapes("irdft:6x8/3"), [[6, 5, 3], [6, 8, 3]]);
    }
}
