//! Real-space kernels, as [`convolve`](crate::plan::convolve) takes them.

use crate::element::{Element, Scalar};
use crate::geometry::{Domain, Point, tuple};
use crate::graph::{Field, Table};
use crate::memory::Reals;
use crate::untyped::{Kernel, Sampled, Source};
use crate::{Error, Result};
use num_complex::Complex64;
use std::marker::PhantomData;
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

    fn vanishes_at(self, offset: i64) -> bool {
        self == Self::Odd && offset == 0
    }
}

/// A function of the offset, with its loop over a row compiled beside it.
trait Rows {
    fn source(&self) -> Box<dyn Source + '_>;
}

impl<const D: usize, T: Scalar, F: Fn(Point<D>) -> T> Rows for Sampled<D, F> {
    fn source(&self) -> Box<dyn Source + '_> {
        Box::new(Sampled(&self.0))
    }
}

/// A kernel K(d), where d is the offset from a source point to a target point.
///
/// On an axis with a parity, only offsets d ≥ 0 (d > 0 if it is odd) are asked for.
pub struct Stencil<'a, const D: usize, T> {
    parity: [Parity; D],
    /// The number of products, if the values are their factors.
    terms: Option<usize>,
    values: Box<dyn Rows + 'a>,
    element: PhantomData<T>,
}

impl<'a, const D: usize, T: Scalar> Stencil<'a, D, T> {
    /// K(d) = `value(d)`.
    pub fn sampled(parity: [Parity; D], value: impl Fn(Point<D>) -> T + 'a) -> Self {
        Self { parity, terms: None, values: Box::new(Sampled(value)), element: PhantomData }
    }

    /// K(d) = Σ over `term < terms` of the product over the axes of `factor(axis, term, d[axis])`.
    ///
    /// Only the 1-D tables are stored and transformed.
    pub fn separable(
        parity: [Parity; D],
        terms: usize,
        factor: impl Fn(usize, usize, i64) -> f64 + 'a,
    ) -> Self {
        let value = move |Point([axis, term, offset]): Point<3>| factor(axis as usize, term as usize, offset);
        Self { parity, terms: Some(terms), values: Box::new(Sampled(value)), element: PhantomData }
    }

    pub(crate) fn with_kernel<R>(&self, body: impl FnOnce(&[Parity], Kernel<'_>) -> R) -> R {
        let mut values = self.values.source();
        match self.terms {
            None => body(&self.parity, Kernel::Sampled(&mut *values)),
            Some(terms) => body(&self.parity, Kernel::Separable(terms, &mut *values)),
        }
    }
}

/// The table of offsets × terms for one axis of a separable kernel.
fn factors(
    source: &mut dyn Source,
    terms: usize,
    held: &Domain,
    axis: usize,
    parity: Parity,
) -> Result<Reals> {
    if terms == 0 {
        return Err(Error::Invalid("a separable kernel needs at least one term".into()));
    }
    if source.element() == Element::Complex {
        return Err(Error::Invalid("the factors of a separable kernel must be real".into()));
    }
    source
        .accept("factors", &Domain::at(&[axis as i64, 0, held.lo[axis]], &[1, terms, held.extent(axis)]))?;
    let mut values = Reals::zeros("the kernel", held.extent(axis).saturating_mul(terms))?;
    for (at, slot) in values.iter_mut().enumerate() {
        let (term, offset) = ((at % terms) as i64, held.lo[axis] + (at / terms) as i64);
        let point = [axis as i64, term, offset];
        if !parity.vanishes_at(offset) {
            source.fill(&point, std::slice::from_mut(slot))?;
        }
        if !slot.is_finite() {
            return Err(Error::Invalid(format!(
                "the kernel's factor is {slot} at (axis,term,offset) = {}",
                tuple(&point)
            )));
        }
    }
    Ok(values)
}

/// The value at each offset in `held`.
fn dense(source: &mut dyn Source, held: &Domain, parity: &[Parity]) -> Result<Table> {
    let (last, mut start) = (held.rank() - 1, held.lo.clone());
    Table::of_rows("kernel", held, source, |source, first, row| {
        if (0..last).any(|axis| parity[axis].vanishes_at(first[axis])) {
            return Ok(());
        }
        let skip = usize::from(parity[last].vanishes_at(first[last]));
        start.copy_from_slice(first);
        start[last] += skip as i64;
        source.fill(&start, &mut row[skip * source.element().parts()..])
    })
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
        /// For each axis, a row-major table of offsets × terms. Its values are finite.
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
    /// Samples every offset that joins a point of `input` to a point of `output`. Both are valid, with an axis for
    /// each parity.
    pub(crate) fn new(
        parity: &[Parity],
        kernel: Kernel<'_>,
        input: &Domain,
        output: &Domain,
    ) -> Result<Self> {
        let held = held(parity, input, output);
        let values = match kernel {
            Kernel::Sampled(source) => Values::Dense(dense(source, &held, parity)?),
            Kernel::Separable(terms, source) => {
                let table = |axis: usize| factors(source, terms, &held, axis, parity[axis]).map(Arc::new);
                Values::Separable { terms, factors: (0..parity.len()).map(table).collect::<Result<_>>()? }
            }
        };
        Ok(Self { parity: parity.to_vec(), held, values })
    }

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
                *terms > 0 && factors.iter().map(|factor| factor.len()).eq(lens)
            }
        };
        if fits && held == self.held {
            return Ok(());
        }
        Err(Error::Invalid(format!("the kernel of a convolution needs {} values on {held}", output.element)))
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
