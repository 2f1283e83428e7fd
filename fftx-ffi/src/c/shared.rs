//! Shared ownership of handles, for Fortran, which may copy a variable without running any code for the copy.
//!
//! A count of references would go wrong there. So each handle has a set of holders, which are known by their addresses,
//! and a number that is never used again. A stray copy can then neither free it twice nor use it after it is freed.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Frees a handle, as `fftx_plan_destroy` does.
pub type Destroyer = Option<unsafe extern "C" fn(handle: *mut c_void)>;

struct Shared {
    handle: *mut c_void,
    destroy: Destroyer,
    holders: BTreeSet<usize>,
}

// SAFETY: any thread may use and destroy a handle.
unsafe impl Send for Shared {}

fn table() -> MutexGuard<'static, BTreeMap<i64, Shared>> {
    static TABLE: Mutex<BTreeMap<i64, Shared>> = Mutex::new(BTreeMap::new());
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For bindings in other languages: takes over `handle`, and returns a number above 0 for it. `holder` is any address,
/// which is never read. `destroy` is called with `handle` when the last holder releases it.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_shared_create(handle: *mut c_void, destroy: Destroyer, holder: *const c_void) -> i64 {
    static NEXT: AtomicI64 = AtomicI64::new(1);
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    table().insert(number, Shared { handle, destroy, holders: [holder.addr()].into() });
    number
}

/// The handle with this number, or null if it has been destroyed. Unless `holder` is null, it is a holder from now on.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_shared_hold(number: i64, holder: *const c_void) -> *mut c_void {
    table().get_mut(&number).map_or(std::ptr::null_mut(), |shared| {
        shared.holders.extend((!holder.is_null()).then(|| holder.addr()));
        shared.handle
    })
}

/// Ends the hold of `holder` on the handle with this number, if it has one.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_shared_release(number: i64, holder: *const c_void) {
    let mut table = table();
    let is_last = |shared: &mut Shared| shared.holders.remove(&holder.addr()) && shared.holders.is_empty();
    if table.get_mut(&number).is_some_and(is_last)
        && let Some(Shared { handle, destroy: Some(destroy), .. }) = table.remove(&number)
    {
        drop(table);
        // SAFETY: the foreign caller who shared the handle vouches for the function.
        unsafe { destroy(handle) };
    }
}

/// The number of shared handles that still have a holder.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_shared_count() -> i64 {
    table().len() as i64
}
