//! A thin, safe binding to FFTW's guru interface.

mod library;
pub mod wisdom;

use super::arrays::HugeArray;
use crate::batch::{Batch, Direction};
use crate::{Result, timing};
use bytemuck::Pod;
use fftx::{Kind, Precision};
use library::{Address, Dimension, Library, planner_lock};
use std::ffi::{c_int, c_uint, c_void};
use std::ptr::NonNull;
use std::time::Duration;

/// `FFTW_MEASURE`. With no other flag, only complex-to-real transforms change an input that is not their output.
const MEASURE: c_uint = 0;

/// A measured FFTW plan, which runs on any arrays that are long enough and aligned.
pub struct Transform {
    library: &'static Library,
    plan: NonNull<c_void>,
    /// The function for the plan's kind.
    execute: unsafe extern "C" fn(Address, Address, Address),
    bytes: [usize; 2],
    in_place: bool,
}

// SAFETY: FFTW allows one plan to run on several threads at once, each with its own arrays.
unsafe impl Sync for Transform {}

impl Transform {
    /// A plan for [`Transform::run`], in `f64` on one thread.
    pub fn out_of_place(batch: &Batch) -> Result<Self> {
        Self::threaded(batch, Precision::Double, 1)
    }

    /// A plan for [`Transform::run`], on FFTW's own threads.
    pub fn threaded(batch: &Batch, precision: Precision, threads: usize) -> Result<Self> {
        Self::new(batch, false, precision, threads)
    }

    /// A plan for [`Transform::run_in_place`], in `f64`.
    pub fn in_place(batch: &Batch, threads: usize) -> Result<Self> {
        let mut padded = batch.lengths.clone();
        padded[batch.lengths.len() - 1] = 2 * (batch.lengths[batch.lengths.len() - 1] / 2 + 1);
        let is_padded = matches!(batch.direction, Direction::RealForward | Direction::RealInverse);
        let batch = if is_padded { &batch.within(&padded) } else { batch };
        Self::new(batch, true, Precision::Double, threads)
    }

    fn new(batch: &Batch, in_place: bool, precision: Precision, threads: usize) -> Result<Self> {
        let [reads, writes] = batch.spans().map(|reals| reals * precision.bytes());
        let bytes = if in_place { [reads.max(writes); 2] } else { [reads, writes] };
        // Measuring overwrites the arrays, so it gets its own, and the callers' zero padding survives.
        let mut source = HugeArray::<u8>::zeros(bytes[0])?;
        let mut target = if in_place { None } else { Some(HugeArray::<u8>::zeros(bytes[1])?) };
        let from: Address = source.as_mut_ptr().cast();
        let to = target.as_mut().map_or(from, |target| target.as_mut_ptr().cast());

        let axis = |(axis, &length)| Dimension(length, batch.strides(axis));
        let axes: Vec<Dimension> = batch.lengths.iter().enumerate().map(axis).collect();
        let members = Dimension(batch.count, batch.spacing().map(|spacing| spacing.distance));
        let library = Library::of(precision);
        macro_rules! plan {
            ($planner:ident $(, $extra:expr)?) => {
                (library.$planner)(axes.len().try_into()?, axes.as_ptr(), 1, &members, from, to, $($extra,)? MEASURE)
            };
        }
        let _lock = planner_lock();
        // SAFETY: the lock is held, the arrays cover the batch's spans, and there is a kind for each axis.
        let (plan, execute) = unsafe {
            (library.plan_with_nthreads)(threads.try_into()?);
            match batch.direction {
                Direction::RealForward => (plan!(plan_guru64_dft_r2c), library.execute_dft_r2c),
                Direction::RealInverse => (plan!(plan_guru64_dft_c2r), library.execute_dft_c2r),
                Direction::Forward => (plan!(plan_guru64_dft, -1), library.execute_dft),
                Direction::Inverse => (plan!(plan_guru64_dft, 1), library.execute_dft),
                Direction::RealToReal(kind) => {
                    let kinds = vec![real_kind(kind)?; axes.len()];
                    (plan!(plan_guru64_r2r, kinds.as_ptr()), library.execute_r2r)
                }
            }
        };
        let plan = NonNull::new(plan).ok_or_else(|| format!("FFTW has no plan for {batch:?}"))?;
        Ok(Self { library, plan, execute, bytes, in_place })
    }

    /// Transforms `from` into `to`.
    pub fn run(&self, from: &mut [impl Pod], to: &mut [impl Pod]) {
        self.bind(from, to)();
    }

    /// Times `calls` runs, on arrays that are checked beforehand.
    pub fn time(&self, from: &mut [impl Pod], to: &mut [impl Pod], calls: usize) -> Result<Duration> {
        let mut run = self.bind(from, to);
        timing::time(calls, || {
            run();
            Ok(())
        })
    }

    /// Transforms `values` where they lie.
    pub fn run_in_place(&self, values: &mut [impl Pod]) {
        assert!(self.in_place);
        let values = self.checked(values, 0);
        // SAFETY: the array is checked, and the plan was made in place.
        unsafe { (self.execute)(self.plan.as_ptr(), values, values) }
    }

    /// A run on these arrays, which stay borrowed as long as it lives.
    fn bind(&self, from: &mut [impl Pod], to: &mut [impl Pod]) -> impl FnMut() {
        assert!(!self.in_place);
        let (from, to) = (self.checked(from, 0), self.checked(to, 1));
        // SAFETY: both arrays are checked and distinct, as the plan's were.
        move || unsafe { (self.execute)(self.plan.as_ptr(), from, to) }
    }

    /// The start of an array that holds the input (side 0) or the output (side 1), and is aligned like the ones on
    /// which plans are made.
    fn checked(&self, array: &mut [impl Pod], side: usize) -> Address {
        let start = bytemuck::cast_slice_mut::<_, u8>(array)[..self.bytes[side]].as_mut_ptr().cast();
        // SAFETY: the function looks only at the address.
        assert_eq!(unsafe { (self.library.alignment_of)(start) }, 0);
        start
    }
}

/// The `fftw_r2r_kind` of `kind`.
fn real_kind(kind: Kind) -> Result<c_int> {
    use Kind::*;
    let mut numbers = [Hartley, Dct1, Dct3, Dct2, Dct4, Dst1, Dst3, Dst2, Dst4].into_iter().zip(2..);
    Ok(numbers.find(|pair| pair.0 == kind).ok_or_else(|| format!("FFTW has no {kind:?}"))?.1)
}

impl Drop for Transform {
    fn drop(&mut self) {
        let _lock = planner_lock();
        // SAFETY: the lock is held, and nothing uses the plan again.
        unsafe { (self.library.destroy_plan)(self.plan.as_ptr()) }
    }
}
