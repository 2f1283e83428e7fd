//! How a call fails: with a status, and a text that its thread keeps. A panic is one more failure.

use crate::traps::Masked;
use fftx::Error;
use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// How a call ended. After a failure, `fftx_last_error` names the cause.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It succeeded.
    FftxOk,
    /// A null pointer, a wrong type, rank or name, or another value that has no meaning.
    FftxErrorInvalid,
    /// A box is empty, does not lie in another, or is not covered by its array; or two plans do not meet.
    FftxErrorBox,
    /// The job needs more memory than there is.
    FftxErrorMemory,
    /// A file could not be read or written.
    FftxErrorIo,
    /// The machine lacks an instruction set, a compiler or a driver.
    FftxErrorUnavailable,
    /// The GPU's driver reported a failure.
    FftxErrorDevice,
    /// A callback returned something other than 0.
    FftxErrorCallback,
    /// A fault in the library. Please report it.
    FftxErrorInternal,
}

/// An error that has been recorded as its thread's last.
#[derive(Debug)]
pub struct Failure(Box<Error>);

pub type Outcome<T> = Result<T, Failure>;

thread_local! {
    static LAST: RefCell<(Status, CString)> = RefCell::new((Status::FftxOk, CString::default()));
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

impl Failure {
    pub fn status(&self) -> Status {
        match *self.0 {
            Error::EmptyBox { .. } | Error::NotInside { .. } => Status::FftxErrorBox,
            Error::Mismatch { .. } | Error::NotCovered { .. } => Status::FftxErrorBox,
            Error::Memory { .. } => Status::FftxErrorMemory,
            Error::Io(_) => Status::FftxErrorIo,
            Error::Unavailable(_) => Status::FftxErrorUnavailable,
            Error::Device(_) => Status::FftxErrorDevice,
            Error::Callback(_) => Status::FftxErrorCallback,
            Error::Internal(_) => Status::FftxErrorInternal,
            _ => Status::FftxErrorInvalid,
        }
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let failure = Self(Box::new(error));
        // A thread that is ending has no storage left, and its caller gets only the status.
        let _ = LAST.try_with(|last| last.replace((failure.status(), c_string(failure.to_string()))));
        failure
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// `text` with any NUL in it spelt out.
pub fn c_string(text: String) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// The status and the text of this thread's last failure.
pub fn last() -> (Status, *const c_char) {
    let read = |last: &RefCell<(Status, CString)>| (last.borrow().0, last.borrow().1.as_ptr());
    LAST.try_with(read).unwrap_or((Status::FftxErrorInternal, c"the thread has ended".as_ptr()))
}

pub fn last_status() -> i32 {
    last().0 as i32
}

/// Runs `body` with no floating-point traps, and turns a panic in it into a failure that is not printed.
#[inline(always)]
pub fn guard<T>(body: impl FnOnce() -> fftx::Result<T>) -> Outcome<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(silence_panics);
    let _masked = Masked::new();
    let was_guarded = IS_GUARDED.replace(true);
    // No handle is left half-changed: builders add whole nodes, and caches whole programs.
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    IS_GUARDED.set(was_guarded);
    let outcome = outcome.unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Err(Error::Internal(text.unwrap_or("a panic").into()))
    });
    Ok(outcome?)
}

/// The library's workers pass their panics on to a guarded call. Those of other Rust code in the process still print.
fn silence_panics() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let is_worker = std::thread::current().name().is_some_and(|name| name.starts_with("fftx-"));
        if !IS_GUARDED.get() && !is_worker {
            previous(info);
        }
    }));
}

/// The error for an argument that must not be null.
pub fn null(what: &str) -> Error {
    Error::Invalid(format!("{what} is a null pointer"))
}

/// `number`, which must not be negative.
pub fn natural(what: &str, number: impl Into<i64>) -> fftx::Result<usize> {
    let number = number.into();
    usize::try_from(number)
        .map_err(|_| Error::Invalid(format!("{what} is {number}, but must not be negative")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ffi::CStr;

    #[test]
    fn a_panic_is_an_internal_error_of_its_own_thread() {
        let failure = guard::<()>(|| panic!("index {} is out of range", 7)).unwrap_err();
        assert_eq!((failure.status(), last().0), (Status::FftxErrorInternal, Status::FftxErrorInternal));
        // SAFETY: the text lives until this thread's next failure.
        assert!(unsafe { CStr::from_ptr(last().1) }.to_string_lossy().ends_with("index 7 is out of range"));
        assert_eq!(std::thread::spawn(|| last().0).join().unwrap(), Status::FftxOk);
        assert!(!IS_GUARDED.get());
    }
}
