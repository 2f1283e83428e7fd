//! The C ABI. The comments of its functions are the header's text.
//!
//! References and boxes stand for C's pointers, with `None` for null. The header's opening comment is the contract
//! that makes them valid, and is the safety contract of the functions that read lists.

mod builder;
mod compiled;
mod context;
mod data;
mod files;
mod plan;
mod poisson;
mod shared;

use crate::calls::Message;
use crate::failure::{self, Outcome, Status, natural, null};
use crate::grid::Grid;
use std::ffi::{CStr, CString, c_char, c_int};
use std::mem::MaybeUninit;

/// The text of this thread's last failure, or an empty one. It lives until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_last_error() -> *const c_char {
    failure::last().1
}

/// The library's version, such as `0.1.0`. It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Frees a string that the library has returned through a `char **`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_string_destroy(string: *mut c_char) {
    if !string.is_null() {
        // SAFETY: by the header's contract, `give_string` made it.
        drop(unsafe { CString::from_raw(string) });
    }
}

/// A string argument. Only C can make one, and it vouches for a pointer that is not null.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    fn bytes(&self, what: &str) -> Outcome<&[u8]> {
        // SAFETY: see the type.
        need((!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes()), what)
    }
}

#[inline(always)]
fn status(body: impl FnOnce() -> Outcome<()>) -> Status {
    body().map_or_else(|failure| failure.status(), |()| Status::FftxOk)
}

#[inline(always)]
fn need<T>(pointer: Option<T>, what: &str) -> Outcome<T> {
    pointer.ok_or_else(|| null(what).into())
}

/// Stores what `make` gives in `result`.
fn give<T>(result: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Outcome<T>) -> Status {
    status(|| {
        need(result, "the place for the result")?.write(make()?);
        Ok(())
    })
}

/// Stores a pointer that the caller owns in `result`, or null if `make` fails.
fn give_pointer<T>(
    mut result: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Outcome<*mut T>,
) -> Status {
    if let Some(result) = &mut result {
        result.write(std::ptr::null_mut());
    }
    give(result, make)
}

fn give_handle<T>(
    result: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Outcome<Box<T>>,
) -> Status {
    give_pointer(result, || make().map(Box::into_raw))
}

fn give_copy<T: Clone>(result: Option<&mut MaybeUninit<*mut T>>, handle: Option<&T>, what: &str) -> Status {
    give_handle(result, || Ok(Box::new(need(handle, what)?.clone())))
}

fn give_string(
    result: Option<&mut MaybeUninit<*mut c_char>>,
    make: impl FnOnce() -> Outcome<Box<Message>>,
) -> Status {
    give_pointer(result, || Ok(make()?.0.into_raw()))
}

/// The `count` items at `first`.
///
/// # Safety
/// `first` must be null or point to that many.
#[inline(always)]
unsafe fn list<'a, T>(first: *const T, count: c_int, what: &str) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        ..0 => Ok(natural(&format!("the length of {what}"), count).map(|_| &[][..])?),
        // SAFETY: by the caller's promise.
        _ => need(
            (!first.is_null()).then(|| unsafe { std::slice::from_raw_parts(first, count as usize) }),
            what,
        ),
    }
}

/// The item for each axis of `grid`.
///
/// # Safety
/// `first` must be null or point to that many.
unsafe fn per_axis<'a, T>(first: *const T, grid: &Grid, what: &str) -> Outcome<&'a [T]> {
    // SAFETY: by the caller's promise.
    unsafe { list(first, grid.axes()? as c_int, what) }
}
