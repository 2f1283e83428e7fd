//! Points and boxes of the integer grid. Boxes include both ends, and may lie anywhere.

use crate::memory::Bytes;
use crate::{Error, Result};
use std::fmt;
use std::ops::{Add, Index, IndexMut, RangeInclusive, Sub};

/// The most axes that a plan may have.
pub const MAX_RANK: usize = 4;
/// The largest magnitude of a coordinate.
pub const MAX_COORDINATE: i64 = 1 << 48;
/// The most points on one axis of a box.
pub const MAX_EXTENT: usize = 1 << 30;
/// The most points in a box.
pub const MAX_POINTS: usize = 1 << 44;

/// A point of the `D`-dimensional integer grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point<const D: usize>(pub [i64; D]);

impl<const D: usize> From<[i64; D]> for Point<D> {
    fn from(coordinates: [i64; D]) -> Self {
        Self(coordinates)
    }
}

impl<const D: usize> Index<usize> for Point<D> {
    type Output = i64;

    fn index(&self, axis: usize) -> &i64 {
        &self.0[axis]
    }
}

impl<const D: usize> IndexMut<usize> for Point<D> {
    fn index_mut(&mut self, axis: usize) -> &mut i64 {
        &mut self.0[axis]
    }
}

impl<const D: usize> Add for Point<D> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|axis| self[axis] + other[axis]))
    }
}

impl<const D: usize> Sub for Point<D> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|axis| self[axis] - other[axis]))
    }
}

impl<const D: usize> fmt::Display for Point<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&tuple(&self.0))
    }
}

/// Coordinates as `(1,2,3)`.
pub fn tuple(coordinates: &[i64]) -> String {
    format!("({})", coordinates.iter().map(i64::to_string).collect::<Vec<_>>().join(","))
}

/// The points from `lo` to `hi`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GridBox<const D: usize> {
    /// The lowest corner.
    pub lo: Point<D>,
    /// The highest corner.
    pub hi: Point<D>,
}

impl<const D: usize> GridBox<D> {
    /// The box `lo..=hi`.
    pub fn new(lo: impl Into<Point<D>>, hi: impl Into<Point<D>>) -> Self {
        Self { lo: lo.into(), hi: hi.into() }
    }

    /// The box of these extents whose lowest corner is the origin.
    pub fn from_extents(extents: [usize; D]) -> Self {
        Self::new([0; D], extents.map(|n| i64::try_from(n).unwrap_or(i64::MAX) - 1))
    }

    /// The number of points on each axis.
    pub fn extents(&self) -> [usize; D] {
        std::array::from_fn(|axis| extent(self.lo[axis], self.hi[axis]))
    }

    /// The number of points, or `usize::MAX` if there are more.
    pub fn size(&self) -> usize {
        self.extents().into_iter().fold(1, usize::saturating_mul)
    }

    /// Whether `point` lies in the box.
    pub fn contains(&self, point: Point<D>) -> bool {
        (0..D).all(|axis| (self.lo[axis]..=self.hi[axis]).contains(&point[axis]))
    }

    /// The row-major position of `point`, if it lies in the box.
    pub fn position(&self, point: Point<D>) -> Option<usize> {
        let extents = self.extents();
        self.contains(point)
            .then(|| (0..D).fold(0, |at, axis| at * extents[axis] + (point[axis] - self.lo[axis]) as usize))
    }

    /// Every point, in row-major order.
    pub fn points(&self) -> impl Iterator<Item = Point<D>> + use<D> {
        let Self { lo, hi } = *self;
        std::iter::successors(self.contains(lo).then_some(lo), move |&(mut point)| {
            let axis = (0..D).rfind(|&axis| point[axis] < hi[axis])?;
            point[axis] += 1;
            point.0[axis + 1..].copy_from_slice(&lo.0[axis + 1..]);
            Some(point)
        })
    }

    /// The frequencies that a transform of real values needs: this box with `axis` cut to n/2 + 1 points.
    /// The usual axis is the last.
    ///
    /// # Panics
    /// If `axis >= D`.
    pub fn half_spectrum(&self, axis: usize) -> Self {
        Self::of(&Domain::from(*self).half_spectrum(axis))
    }

    /// The box that holds every `stride`th point of this one, from the same corner. A stride of 0 counts as 1.
    pub fn strided(&self, stride: [usize; D]) -> Self {
        Self::of(&Domain::from(*self).strided(&stride))
    }

    /// `domain`, which has `D` axes.
    pub(crate) fn of(domain: &Domain) -> Self {
        Self::new(std::array::from_fn(|axis| domain.lo[axis]), std::array::from_fn(|axis| domain.hi[axis]))
    }
}

impl<const D: usize> fmt::Display for GridBox<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Domain::from(*self).fmt(f)
    }
}

/// The factor that a transform on `transform` and its inverse leave behind: its number of points.
pub fn normalization<const D: usize>(transform: GridBox<D>) -> f64 {
    transform.extents().iter().map(|&n| n as f64).product()
}

fn extent(lo: i64, hi: i64) -> usize {
    usize::try_from((i128::from(hi) - i128::from(lo) + 1).max(0)).unwrap_or(usize::MAX)
}

/// A box whose rank is a value, as the graph holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    /// The lowest corner.
    pub lo: Vec<i64>,
    /// The highest corner.
    pub hi: Vec<i64>,
}

impl<const D: usize> From<GridBox<D>> for Domain {
    fn from(grid: GridBox<D>) -> Self {
        Self { lo: grid.lo.0.to_vec(), hi: grid.hi.0.to_vec() }
    }
}

impl<const D: usize> TryFrom<&Domain> for GridBox<D> {
    type Error = Error;

    fn try_from(domain: &Domain) -> Result<Self> {
        if [domain.lo.len(), domain.hi.len()] == [D; 2] {
            return Ok(Self::of(domain));
        }
        Err(Error::Invalid(format!("the box {domain} has {} axes, but must have {D}", domain.rank())))
    }
}

impl Domain {
    /// The box of these extents whose lowest corner is `lo`.
    pub fn at(lo: &[i64], extents: &[usize]) -> Self {
        let hi = lo
            .iter()
            .zip(extents)
            .map(|(lo, &n)| lo.saturating_add(n.min(i64::MAX as usize) as i64 - 1))
            .collect();
        Self { lo: lo.to_vec(), hi }
    }

    /// The number of axes.
    pub fn rank(&self) -> usize {
        self.lo.len()
    }

    /// The number of points on `axis`.
    pub fn extent(&self, axis: usize) -> usize {
        extent(self.lo[axis], self.hi[axis])
    }

    /// The coordinates on `axis`.
    pub fn range(&self, axis: usize) -> RangeInclusive<i64> {
        self.lo[axis]..=self.hi[axis]
    }

    /// The number of points on each axis.
    pub fn extents(&self) -> Vec<usize> {
        (0..self.rank()).map(|axis| self.extent(axis)).collect()
    }

    /// The number of points, or `usize::MAX` if there are more.
    pub fn size(&self) -> usize {
        self.extents().into_iter().fold(1, usize::saturating_mul)
    }

    /// Whether all of `inner` lies in this box.
    pub fn covers(&self, inner: &Self) -> bool {
        self.rank() == inner.rank()
            && (0..self.rank()).all(|a| self.lo[a] <= inner.lo[a] && inner.hi[a] <= self.hi[a])
    }

    /// The row-major position of `point`, if it lies in the box.
    pub fn position(&self, point: &[i64]) -> Option<usize> {
        (0..self.rank()).try_fold(0, |at, axis| {
            let inside = (self.lo[axis]..=self.hi[axis]).contains(&point[axis]);
            inside.then(|| at * self.extent(axis) + (point[axis] - self.lo[axis]) as usize)
        })
    }

    /// The point at a row-major position.
    pub fn point(&self, mut position: usize) -> Vec<i64> {
        let mut point = self.lo.clone();
        for axis in (0..self.rank()).rev() {
            point[axis] += (position % self.extent(axis)) as i64;
            position /= self.extent(axis);
        }
        point
    }

    /// [`GridBox::half_spectrum`], which panics likewise.
    pub fn half_spectrum(&self, axis: usize) -> Self {
        let mut half = self.clone();
        half.hi[axis] = self.hi[axis].min(self.lo[axis].saturating_add((self.extent(axis) / 2) as i64));
        half
    }

    /// [`GridBox::strided`]. A stride that is missing counts as 1.
    pub fn strided(&self, stride: &[usize]) -> Self {
        let kept = |axis: usize| self.extent(axis).div_ceil(stride.get(axis).map_or(1, |&step| step.max(1)));
        Self::at(&self.lo, &(0..self.rank()).map(kept).collect::<Vec<_>>())
    }

    /// Checks that the box has this axis.
    pub fn check_axis(&self, axis: usize) -> Result<()> {
        if axis < self.rank() {
            return Ok(());
        }
        Err(Error::Invalid(format!("there is no axis {axis} among {}", self.rank())))
    }

    /// Checks that the box fits a graph of `rank` axes.
    pub(crate) fn check_rank(&self, rank: usize) -> Result<()> {
        if self.rank() == rank {
            return Ok(());
        }
        Err(Error::Invalid(format!("the box {self} has {} axes, but the graph has {rank}", self.rank())))
    }

    /// Checks that the box holds a point and is within the limits. `role` names it in the error.
    pub fn validate(&self, role: &'static str) -> Result<()> {
        let invalid = |fault: String| Err(Error::Invalid(format!("the {role} box {self} {fault}")));
        if self.hi.len() != self.rank() {
            return invalid("has corners with different numbers of axes".into());
        }
        if !(1..=MAX_RANK).contains(&self.rank()) {
            return invalid(format!("has {} axes, but plans have 1 to {MAX_RANK}", self.rank()));
        }
        let extents = self.extents();
        if extents.contains(&0) {
            return Err(Error::EmptyBox { role, domain: self.clone() });
        }
        if self.size() > MAX_POINTS {
            return Err(Error::Memory {
                what: format!("a real array on the {role} box {self}"),
                needed: Bytes::of_reals(extents.iter().map(|&n| n as f64).product()),
                reason: format!("a box may have at most 2^{} points", MAX_POINTS.ilog2()),
            });
        }
        if extents.iter().any(|&n| n > MAX_EXTENT) {
            return invalid(format!("has more than 2^{} points on an axis", MAX_EXTENT.ilog2()));
        }
        if self.lo.iter().chain(&self.hi).any(|c| c.unsigned_abs() > MAX_COORDINATE as u64) {
            return invalid(format!("has a coordinate beyond ±2^{}", MAX_COORDINATE.ilog2()));
        }
        Ok(())
    }

    /// Checks both boxes, and that this one lies in `outer`.
    pub fn validate_inside(&self, role: &'static str, outer: &Self, outer_role: &'static str) -> Result<()> {
        self.validate(role)?;
        outer.validate(outer_role)?;
        if outer.covers(self) {
            return Ok(());
        }
        Err(Error::NotInside { role, inner: self.clone().into(), outer_role, outer: outer.clone() })
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..={}", tuple(&self.lo), tuple(&self.hi))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_come_in_row_major_order() {
        let grid = GridBox::new([-1, 5, 2], [0, 5, 4]);
        let domain = Domain::from(grid);
        assert_eq!(grid.points().count(), 6);
        for (position, point) in grid.points().enumerate() {
            assert_eq!(grid.position(point), Some(position));
            assert_eq!(domain.position(&point.0), Some(position));
            assert_eq!(domain.point(position), point.0);
        }
        assert_eq!(grid.position(Point([1, 5, 2])), None);
        assert_eq!(GridBox::new([0, 1], [3, 0]).points().count(), 0);
    }

    #[test]
    fn the_half_spectrum_keeps_the_nyquist_frequency() {
        assert_eq!(GridBox::from_extents([4, 130]).half_spectrum(1).extents(), [4, 66]);
        assert_eq!(GridBox::new([-2], [2]).half_spectrum(0), GridBox::new([-2], [0]));
    }

    #[test]
    fn extreme_corners_are_errors_and_not_overflows() {
        for grid in [
            GridBox::new([i64::MIN], [i64::MAX]),
            GridBox::new([i64::MAX], [i64::MAX]),
            GridBox::new([i64::MAX], [i64::MIN]),
        ] {
            assert!(Domain::from(grid).validate("input").is_err());
        }
    }
}
