//! Real-space kernels, as [`convolve`](crate::plan::convolve) takes them.

use crate::element::Scalar;
use crate::geometry::{Domain, Point, tuple};
use crate::graph::{Field, Table};
use crate::memory::Reals;
use crate::{Error, Result};
use num_complex::Complex64;
use std::sync::Arc;

/// How a kernel behaves when the offset on one axis changes sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parity {
    /// K(−d) = K(d).
    Even,
    /// K(−d) = −K(d), so K(0) = 0.
    Odd,
    /// Nothing is promised.
    None,
}

impl Parity {
    /// The offset, never negative under a parity, at which the value for `offset` is held, and its sign.
    pub fn fold(self, offset: i64) -> (i64, f64) {
        match self {
            Self::Even => (offset.abs(), 1.0),
            Self::Odd => (offset.abs(), offset.signum() as f64),
            Self::None => (offset, 1.0),
        }
    }
}

type FillRow<'a, const D: usize, T> = Box<dyn Fn(Point<D>, &mut [T]) + 'a>;

enum Source<'a, const D: usize, T> {
    Rows(FillRow<'a, D, T>),
    Products(usize, Box<dyn Fn(usize, usize, i64) -> f64 + 'a>),
}

/// A kernel K(d), where d is the offset from a source point to a target point.
///
/// On an axis with a parity, only offsets d ≥ 0 (d > 0 if it is odd) are asked for.
pub struct Stencil<'a, const D: usize, T> {
    parity: [Parity; D],
    source: Source<'a, D, T>,
}

impl<'a, const D: usize, T: Scalar> Stencil<'a, D, T> {
    /// K(d) = `value(d)`.
    pub fn sampled(parity: [Parity; D], value: impl Fn(Point<D>) -> T + 'a) -> Self {
        let fill = move |first: Point<D>, row: &mut [T]| {
            for (step, slot) in row.iter_mut().enumerate() {
                let mut offset = first;
                offset[D - 1] += step as i64;
                *slot = value(offset);
            }
        };
        Self { parity, source: Source::Rows(Box::new(fill)) }
    }

    /// K(d) = Σ over `term < terms` of the product over the axes of `factor(axis, term, d[axis])`.
    ///
    /// Only the 1-D tables are stored and transformed.
    pub fn separable(
        parity: [Parity; D],
        terms: usize,
        factor: impl Fn(usize, usize, i64) -> f64 + 'a,
    ) -> Self {
        Self { parity, source: Source::Products(terms, Box::new(factor)) }
    }

    /// Samples every offset that joins a point of `input` to a point of `output`.
    pub(crate) fn sample(&self, input: &Domain, output: &Domain) -> Result<Samples> {
        let held = held(&self.parity, input, output);
        let vanishes = |axis: usize, offset: i64| self.parity[axis] == Parity::Odd && offset == 0;
        let values = match &self.source {
            Source::Rows(fill) => {
                let mut values = Reals::zeros("the kernel", held.size().saturating_mul(T::ELEMENT.parts()))?;
                let width = held.extent(D - 1);
                for (row, slots) in bytemuck::cast_slice_mut(&mut values).chunks_mut(width).enumerate() {
                    let corner = held.point(row * width);
                    let mut first = Point(std::array::from_fn(|axis| corner[axis]));
                    if (0..D - 1).any(|axis| vanishes(axis, first[axis])) {
                        continue;
                    }
                    let skip = usize::from(vanishes(D - 1, first[D - 1]));
                    first[D - 1] += skip as i64;
                    fill(first, &mut slots[skip..]);
                }
                Values::Dense(Table::new("kernel", held.clone(), T::ELEMENT, values)?)
            }
            Source::Products(0, _) => {
                return Err(Error::Invalid("a separable kernel needs at least one term".into()));
            }
            Source::Products(terms, factor) => {
                let table = |axis: usize| {
                    let mut values = Reals::zeros("the kernel", held.extent(axis).saturating_mul(*terms))?;
                    for (at, slot) in values.iter_mut().enumerate() {
                        let (offset, term) = (held.lo[axis] + (at / terms) as i64, at % terms);
                        *slot = if vanishes(axis, offset) { 0.0 } else { factor(axis, term, offset) };
                        if !slot.is_finite() {
                            let at = tuple(&[axis as i64, term as i64, offset]);
                            return Err(Error::Invalid(format!(
                                "the kernel's factor is {slot} at (axis,term,offset) = {at}"
                            )));
                        }
                    }
                    Ok(Arc::new(values))
                };
                Values::Separable { terms: *terms, factors: (0..D).map(table).collect::<Result<_>>()? }
            }
        };
        Ok(Samples { parity: self.parity.to_vec(), held, values })
    }
}

/// The offsets at which a kernel with these parities is sampled.
fn held(parity: &[Parity], input: &Domain, output: &Domain) -> Domain {
    let range = |(axis, parity): (usize, &Parity)| {
        let (lo, hi) = (output.lo[axis] - input.hi[axis], output.hi[axis] - input.lo[axis]);
        if *parity == Parity::None { (lo, hi) } else { (lo.max(-hi).max(0), hi.max(-lo)) }
    };
    let (lo, hi) = parity.iter().enumerate().map(range).unzip();
    Domain { lo, hi }
}

/// The values of a sampled kernel.
#[derive(Clone, Debug)]
pub enum Values {
    /// One value for each offset.
    Dense(Table),
    /// A sum of products.
    Separable {
        /// The number of products.
        terms: usize,
        /// For each axis, a row-major table of offsets × terms.
        factors: Vec<Arc<Reals>>,
    },
}

/// A [`Stencil`] after sampling, as the graph holds it.
#[derive(Clone, Debug)]
pub struct Samples {
    /// The declared parity of each axis.
    pub parity: Vec<Parity>,
    /// The offsets that have a value; the parities give the rest.
    pub held: Domain,
    /// The values.
    pub values: Values,
}

impl Samples {
    /// Checks that these are the samples of a convolution from `input` to `output`.
    pub(crate) fn check(&self, input: &Domain, output: &Field) -> Result<()> {
        let held = held(&self.parity, input, &output.domain);
        let fits = match &self.values {
            Values::Dense(table) => {
                table.check_length("kernel")?;
                table.field == Field { domain: held.clone(), element: output.element }
            }
            Values::Separable { terms, factors } => {
                let lens = held.extents().into_iter().map(|extent| extent.saturating_mul(*terms));
                *terms > 0
                    && factors.iter().map(|factor| factor.len()).eq(lens)
                    && factors.iter().all(|factor| factor.is_finite())
            }
        };
        if fits && held == self.held {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the kernel of a convolution needs finite {} values on {held}",
            output.element
        )))
    }

    /// K(offset), for an offset that the convolution uses.
    pub fn at(&self, offset: &[i64]) -> Complex64 {
        let (folded, signs): (Vec<i64>, Vec<f64>) =
            self.parity.iter().zip(offset).map(|(p, &d)| p.fold(d)).unzip();
        let value = match &self.values {
            Values::Dense(table) => table.at(&folded),
            Values::Separable { terms, factors } => {
                let row =
                    |axis: usize| &factors[axis][(folded[axis] - self.held.lo[axis]) as usize * terms..];
                (0..*terms)
                    .map(|term| (0..folded.len()).map(|axis| row(axis)[term]).product::<f64>())
                    .sum::<f64>()
                    .into()
            }
        };
        value * signs.iter().product::<f64>()
    }
}
