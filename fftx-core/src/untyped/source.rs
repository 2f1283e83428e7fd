//! Where the values of a symbol, a kernel or a table come from.

use crate::Result;
use crate::element::{Element, Scalar};
use crate::geometry::{Domain, Point};
use crate::graph::Table;
use crate::memory::Reals;

/// Values at the points of a grid. They are sampled at once, on the calling thread, and the source is not kept.
pub trait Source {
    /// The type of the values.
    fn element(&self) -> Element;

    /// Refuses a box that it has no values for. Only points of the box that was last accepted are asked for.
    fn accept(&mut self, _role: &'static str, _domain: &Domain) -> Result<()> {
        Ok(())
    }

    /// Fills `row` with the values at `first` and the points that follow it on the last axis.
    fn fill(&mut self, first: &[i64], row: &mut [f64]) -> Result<()>;
}

/// A Rust function of a point.
pub(crate) struct Sampled<const D: usize, F>(pub F);

impl<const D: usize, T: Scalar, F: FnMut(Point<D>) -> T> Source for Sampled<D, F> {
    fn element(&self) -> Element {
        T::ELEMENT
    }

    fn fill(&mut self, first: &[i64], row: &mut [f64]) -> Result<()> {
        let mut point = Point(std::array::from_fn(|axis| first[axis]));
        for slot in bytemuck::cast_slice_mut(row) {
            *slot = self.0(point);
            point[D - 1] += 1;
        }
        Ok(())
    }
}

impl Table {
    /// The values of `source` on `domain`, which must be valid. `fill` passes each row to it, in row-major order.
    pub(crate) fn of_rows(
        role: &'static str,
        domain: &Domain,
        source: &mut dyn Source,
        mut fill: impl FnMut(&mut dyn Source, &[i64], &mut [f64]) -> Result<()>,
    ) -> Result<Self> {
        source.accept(role, domain)?;
        let (element, last) = (source.element(), domain.rank() - 1);
        let mut values = Reals::zeros(&format!("the {role}"), domain.size().saturating_mul(element.parts()))?;
        let mut first = domain.lo.clone();
        for row in values.chunks_mut(domain.extent(last) * element.parts()) {
            fill(source, &first, row)?;
            if let Some(axis) = (0..last).rfind(|&axis| first[axis] < domain.hi[axis]) {
                first[axis] += 1;
                first[axis + 1..].copy_from_slice(&domain.lo[axis + 1..]);
            }
        }
        Self::new(role, domain.clone(), element, values)
    }
}
