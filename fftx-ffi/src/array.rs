//! The caller's arrays.

use crate::constants::element_type;
use crate::grid::{Grid, MAX_RANK};
use fftx::{ForeignArray, Result};
use std::ffi::{CStr, c_char, c_int, c_void};

/// Memory that holds a value at each point of a box. It may cover more than a plan needs; the rest, such as ghost
/// cells, is neither read nor written.
///
/// With a box of rank 0 it is one value in the host's memory, of any precision, for an input of one point.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Array {
    /// The element at `domain.lo`. An input is never written.
    data: *mut c_void,
    /// Null, unless complex values are split into two real arrays. Then `data` is the real part, this is the
    /// imaginary part, and the strides count reals.
    imaginary: *mut c_void,
    /// The input or output that this is. If it is null, the array's position in the call says.
    name: *const c_char,
    /// An `fftx_type`.
    element_type: c_int,
    domain: Grid,
    /// The distance between neighbours on each axis, in elements. It may be negative.
    strides: [i64; MAX_RANK],
}

impl Array {
    /// A row-major array without gaps.
    pub fn dense(data: *const c_void, element_type: c_int, domain: Grid) -> Self {
        let extents = domain.domain().map_or(Vec::new(), |domain| domain.extents());
        let stride =
            |axis: usize| extents.iter().skip(axis + 1).fold(1, |all: i64, &n| all.wrapping_mul(n as i64));
        let (imaginary, name) = (std::ptr::null_mut(), std::ptr::null());
        Self {
            data: data.cast_mut(),
            imaginary,
            name,
            element_type,
            domain,
            strides: std::array::from_fn(stride),
        }
    }

    #[inline(always)]
    pub fn foreign(&self) -> Result<ForeignArray<'_>> {
        let address = |pointer: *mut c_void| pointer.expose_provenance() as u64;
        let (element, precision) = element_type(self.element_type)?;
        Ok(ForeignArray {
            // SAFETY: the foreign caller who made the array vouches for a name that is not null.
            name: (!self.name.is_null()).then(|| unsafe { CStr::from_ptr(self.name) }),
            address: address(self.data),
            imaginary: (!self.imaginary.is_null()).then(|| address(self.imaginary)),
            element,
            precision,
            rank: self.domain.axes()?,
            lo: &self.domain.lo,
            hi: &self.domain.hi,
            strides: &self.strides,
        })
    }
}
