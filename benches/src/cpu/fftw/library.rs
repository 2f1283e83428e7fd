//! FFTW's functions in each precision. `build.rs` links the libraries.

use fftx::Precision;
use std::ffi::{c_char, c_int, c_uint, c_void};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

/// `fftw_iodim64`: a length, and the strides of the input and the output in their own elements.
#[repr(C)]
pub struct Dimension(pub usize, pub [usize; 2]);

/// A plan, or an array of either precision.
pub type Address = *mut c_void;

/// Declares each function under both of its names, and a table of them for each precision.
macro_rules! functions {
    ($(fn $name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        pub struct Library {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        functions!(@table DOUBLE, "fftw_", $($name($($argument),*) $(-> $result)?;)*);
        functions!(@table SINGLE, "fftwf_", $($name($($argument),*) $(-> $result)?;)*);
    };
    (@table $table:ident, $prefix:literal, $($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        static $table: Library = {
            unsafe extern "C" {$(
                #[link_name = concat!($prefix, stringify!($name))]
                fn $name($(_: $argument),*) $(-> $result)?;
            )*}
            Library { $($name),* }
        };
    };
}

// A planner takes the transform's axes, the batch's axes, the two arrays, what it needs besides, and flags.
functions! {
    fn init_threads() -> c_int;
    fn plan_with_nthreads(c_int);
    fn alignment_of(Address) -> c_int;
    fn plan_guru64_dft(c_int, *const Dimension, c_int, *const Dimension, Address, Address, c_int, c_uint) -> Address;
    fn plan_guru64_dft_r2c(c_int, *const Dimension, c_int, *const Dimension, Address, Address, c_uint) -> Address;
    fn plan_guru64_dft_c2r(c_int, *const Dimension, c_int, *const Dimension, Address, Address, c_uint) -> Address;
    fn plan_guru64_r2r(
        c_int, *const Dimension, c_int, *const Dimension, Address, Address, *const c_int, c_uint
    ) -> Address;
    fn destroy_plan(Address);
    fn execute_dft(Address, Address, Address);
    fn execute_dft_r2c(Address, Address, Address);
    fn execute_dft_c2r(Address, Address, Address);
    fn execute_r2r(Address, Address, Address);
    fn import_wisdom_from_string(*const c_char) -> c_int;
    fn export_wisdom(unsafe extern "C" fn(c_char, *mut c_void), *mut c_void);
}

impl Library {
    pub fn all() -> [&'static Self; 2] {
        [&DOUBLE, &SINGLE]
    }

    pub fn of(precision: Precision) -> &'static Self {
        if precision == Precision::Single { &SINGLE } else { &DOUBLE }
    }
}

/// Only FFTW's execution is safe on several threads; every other call holds this lock.
pub fn planner_lock() -> MutexGuard<'static, ()> {
    static LOCK: LazyLock<Mutex<()>> = LazyLock::new(|| {
        for library in Library::all() {
            // SAFETY: this runs once, and before any other call to FFTW.
            assert!(unsafe { (library.init_threads)() } != 0, "FFTW could not set up its threads");
        }
        Mutex::new(())
    });
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}
