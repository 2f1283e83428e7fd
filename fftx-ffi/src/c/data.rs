//! Boxes, kinds, arrays and sources.

use super::{give, need, per_axis};
use crate::array::Array;
use crate::calls::plan;
use crate::failure::Status;
use crate::grid::Grid;
use crate::source::{Sampler, Source};
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;

/// The number of points, which is what a DFT and its inverse multiply by. It is 0 if `domain` is null or no box.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_box_size(domain: Option<&Grid>) -> i64 {
    let size = domain.and_then(|domain| domain.domain().ok()).map_or(0, |domain| domain.size());
    size.try_into().unwrap_or(i64::MAX)
}

/// The frequencies that a transform of real values needs: `transform` with `axis` cut to n/2 + 1 points.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_box_half_spectrum(
    transform: Option<&Grid>,
    axis: c_int,
    half: Option<&mut MaybeUninit<Grid>>,
) -> Status {
    give(half, || plan::half_spectrum(need(transform, "the transform box")?, axis))
}

/// The box that holds every `stride[axis]`th point of `part`, from the same corner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_box_strided(
    part: Option<&Grid>,
    stride: *const i64,
    kept: Option<&mut MaybeUninit<Grid>>,
) -> Status {
    give(kept, || {
        let part = need(part, "the box")?;
        // SAFETY: by the header's contract.
        plan::strided(part, unsafe { per_axis(stride, part, "the list of strides") }?)
    })
}

/// The `fftx_kind` that undoes `kind`, up to the factor of `fftx_kind_round_trip`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_kind_inverse(kind: c_int, inverse: Option<&mut MaybeUninit<c_int>>) -> Status {
    give(inverse, || plan::inverse_kind(kind))
}

/// What `kind` and its inverse multiply by, on an axis of this many points.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_kind_round_trip(
    kind: c_int,
    points: i64,
    factor: Option<&mut MaybeUninit<f64>>,
) -> Status {
    give(factor, || plan::round_trip(kind, points))
}

/// Describes a row-major array without gaps, whose first element is at `data`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_dense(data: *const c_void, element_type: c_int, domain: Grid) -> Array {
    Array::dense(data, element_type, domain)
}

/// Describes one value in the host's memory, for an input of one point.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_scalar(value: *const c_void, element_type: c_int) -> Array {
    Array::dense(value, element_type, Grid::default())
}

/// The values of `array`, which must live until the source is used.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_from_array(array: *const Array) -> Source {
    Source::of_array(array)
}

/// The values that `callback` gives when it is called with `user`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_from_callback(element_type: c_int, callback: Sampler, user: *mut c_void) -> Source {
    Source::of_callback(element_type, callback, user)
}
