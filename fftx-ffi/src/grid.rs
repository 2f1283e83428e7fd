//! Boxes, as other languages hold them.

use fftx::{Domain, Error, Result};
use std::ffi::c_int;

/// The most axes that a plan may have.
pub const MAX_RANK: usize = 4;

/// The points from `lo` to `hi`, both included. Entries past `rank` are ignored.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Grid {
    pub rank: c_int,
    pub lo: [i64; MAX_RANK],
    pub hi: [i64; MAX_RANK],
}

impl Grid {
    /// The number of axes, if the corners hold that many.
    #[inline]
    pub fn axes(&self) -> Result<usize> {
        match self.rank as usize {
            rank @ 0..=MAX_RANK => Ok(rank),
            _ => Err(Error::Invalid(format!(
                "a box has the rank {}, but plans have 1 to {MAX_RANK} axes",
                self.rank
            ))),
        }
    }

    pub fn domain(&self) -> Result<Domain> {
        self.axes().map(|rank| Domain { lo: self.lo[..rank].to_vec(), hi: self.hi[..rank].to_vec() })
    }
}

impl From<&Domain> for Grid {
    fn from(domain: &Domain) -> Self {
        let padded = |corner: &[i64]| std::array::from_fn(|axis| corner.get(axis).copied().unwrap_or(0));
        Self { rank: domain.rank() as c_int, lo: padded(&domain.lo), hi: padded(&domain.hi) }
    }
}
