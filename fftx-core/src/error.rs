//! The one error type of the library.

use crate::geometry::Domain;
use crate::memory::Bytes;

/// Why a plan could not be built, compiled or run. The text names the value at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A box has `hi < lo` on some axis.
    #[error("the {role} box {domain} is empty: hi must be at least lo on every axis")]
    EmptyBox {
        /// What the box is for.
        role: &'static str,
        /// The box.
        domain: Domain,
    },
    /// A box sticks out of the one that has to hold it.
    #[error("the {role} box {inner} is not inside the {outer_role} box {outer}")]
    NotInside {
        /// What the inner box is for.
        role: &'static str,
        /// The inner box.
        inner: Box<Domain>,
        /// What the outer box is for.
        outer_role: &'static str,
        /// The outer box.
        outer: Domain,
    },
    /// Two plans of a chain do not meet.
    #[error("the first plan gives {gives}, but the next one takes {takes}")]
    Mismatch {
        /// The first plan's output.
        gives: String,
        /// The second plan's input.
        takes: String,
    },
    /// An array does not fit the box that a plan reads or writes.
    #[error("{role} array covers {covers}, but the plan {verb} {needs}")]
    NotCovered {
        /// What the array is for, such as `input` or `output`.
        role: Box<str>,
        /// The array's box.
        covers: Box<Domain>,
        /// `reads` or `writes`.
        verb: &'static str,
        /// The plan's box.
        needs: Domain,
    },
    /// A value that has no meaning, or is past a stated limit.
    #[error("{0}")]
    Invalid(String),
    /// A file or stream could not be read or written.
    #[error("{0}")]
    Io(String),
    /// A function of the caller's, which was asked for values, reported a failure.
    #[error("{0}")]
    Callback(String),
    /// The job needs more memory than there is.
    #[error("{what} needs {needed} of memory, but {reason}")]
    Memory {
        /// What the memory is for.
        what: String,
        /// How much.
        needed: Bytes,
        /// Why it cannot be had.
        reason: String,
    },
    /// The machine lacks something: an instruction set, a compiler, a driver.
    #[error("{0}")]
    Unavailable(String),
    /// The GPU's driver reported a failure.
    #[error("{0}")]
    Device(String),
    /// A check of the compiler's own work failed, so nothing was run.
    #[error("internal error in fftx, please report it: {0}")]
    Internal(String),
}

/// A result with this library's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
