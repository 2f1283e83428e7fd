//! The peers' scratch arrays, and the loops over them that FFTW does not provide.

use crate::Result;
use bytemuck::Pod;
use fftx::memory::Reals;
use fftx::ndarray::{ArrayView2, ArrayViewMut2};
use fftx::{Complex64, Number};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

const HUGE_PAGE_REALS: usize = (2 << 20) / size_of::<f64>();
/// The complex values in a cache line.
const LINE: usize = 4;

/// Real or complex values on huge pages, however few they are.
pub struct HugeArray<T> {
    reals: Reals,
    bytes: usize,
    element: PhantomData<T>,
}

impl<T: Pod> HugeArray<T> {
    pub fn zeros(count: usize) -> Result<Self> {
        let bytes = count * size_of::<T>();
        let reals =
            Reals::zeros("a contender's array", bytes.div_ceil(size_of::<f64>()).max(HUGE_PAGE_REALS))?;
        Ok(Self { reals, bytes, element: PhantomData })
    }
}

impl<T: Number> HugeArray<T> {
    /// `values`, rounded to this type.
    pub fn rounded(values: &[f64]) -> Result<Self> {
        let mut array = Self::zeros(values.len())?;
        array.iter_mut().zip(values).for_each(|(to, &from)| *to = T::from_complex(from.into()));
        Ok(array)
    }

    /// Fills the array with NaNs, so that a value left unwritten fails its check.
    pub fn poison(&mut self) {
        self.fill(T::from_complex(Complex64::new(f64::NAN, f64::NAN)));
    }
}

impl<T: Pod> Deref for HugeArray<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&bytemuck::cast_slice::<_, u8>(&self.reals)[..self.bytes])
    }
}

impl<T: Pod> DerefMut for HugeArray<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut bytemuck::cast_slice_mut::<_, u8>(&mut self.reals)[..self.bytes])
    }
}

/// A pitch for rows of `count` complex values. An odd number of cache lines spreads a column over all sets.
pub fn pitch(count: usize) -> usize {
    (count.div_ceil(LINE) | 1) * LINE
}

/// The rows of a matrix whose rows are contiguous.
pub fn rows<T>(matrix: ArrayView2<'_, T>) -> impl Iterator<Item = &[T]> {
    matrix.into_outer_iter().map(|row| row.to_slice().expect("rows are contiguous"))
}

/// [`rows`], for writing.
pub fn rows_mut<T>(matrix: ArrayViewMut2<'_, T>) -> impl Iterator<Item = &mut [T]> {
    matrix.into_outer_iter_mut().map(|row| row.into_slice().expect("rows are contiguous"))
}

/// Multiplies values by factors, as far as both go.
pub fn multiply(values: &mut [Complex64], factors: &[f64]) {
    with_widest_vectors(
        #[inline(always)]
        move || values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor),
    );
}

/// Multiplies a whole pencil by an even symbol, whose `factors` run from frequency 0 to the middle.
pub fn multiply_even(pencil: &mut [Complex64], factors: &[f64]) {
    let (rising, falling) = pencil.split_at_mut(factors.len());
    let mirrored = factors[1..=falling.len()].iter().rev();
    multiply(rising, factors);
    with_widest_vectors(
        #[inline(always)]
        move || falling.iter_mut().zip(mirrored).for_each(|(value, factor)| *value *= factor),
    );
}

/// Writes the transpose of a matrix. Each side is its values and its pitch; the extents are those of `from`.
pub fn transpose(
    [rows, columns]: [usize; 2],
    (from, from_pitch): (&[Complex64], usize),
    (to, to_pitch): (&mut [Complex64], usize),
) {
    let from = from[..(rows - 1) * from_pitch + columns].as_ptr();
    let to = to[..(columns - 1) * to_pitch + rows].as_mut_ptr();
    let source = move |row: usize, column| from.wrapping_add(row * from_pitch + column);
    let target = move |row, column: usize| to.wrapping_add(column * to_pitch + row);
    let whole = rows - rows % LINE;
    with_widest_vectors(
        #[inline(always)]
        move || {
            // Rows go in groups, so that each cache line is written at once.
            for first in (0..whole).step_by(LINE) {
                for column in 0..columns {
                    // SAFETY: the rows and the column are inside the corners that the slicing above checked.
                    unsafe {
                        let line = std::array::from_fn(|step| source(first + step, column).read());
                        target(first, column).cast::<[Complex64; LINE]>().write(line);
                    }
                }
            }
            for row in whole..rows {
                for column in 0..columns {
                    // SAFETY: as above.
                    unsafe { target(row, column).write(source(row, column).read()) };
                }
            }
        },
    );
}

/// Runs a loop that is compiled once for each vector width, so the peers match a `-march=native` build.
#[inline(always)]
pub fn with_widest_vectors(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn avx512(work: impl FnOnce()) {
            work();
        }
        #[target_feature(enable = "avx2")]
        fn avx2(work: impl FnOnce()) {
            work();
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has the feature.
            return unsafe { avx512(work) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has the feature.
            return unsafe { avx2(work) };
        }
    }
    work();
}
