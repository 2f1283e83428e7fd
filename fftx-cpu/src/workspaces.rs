//! The scratch that programs run in.

use fftx_core::Result;
use fftx_core::memory::Reals;
use std::cell::OnceCell;
use std::sync::{Mutex, PoisonError};

/// The reals of scratch that a thread keeps for all small programs. A run that needs more takes so long that the
/// lock of a pool does not show.
pub(crate) const OWN_LEN: usize = 24 << 10;

const WHAT: &str = "the plan's scratch";

/// The address of the calling thread's own scratch, which stays until the thread ends. There is none if the system
/// refuses it, or while the thread is ending.
#[inline]
pub(crate) fn own() -> Option<usize> {
    thread_local! {
        static OWN: OnceCell<Option<(usize, Reals)>> = const { OnceCell::new() };
    }
    let make =
        || Reals::zeros(WHAT, OWN_LEN).ok().map(|mut reals| (reals.as_mut_ptr().expose_provenance(), reals));
    OWN.try_with(|own| own.get_or_init(make).as_ref().map(|own| own.0)).ok().flatten()
}

/// Scratch that is not in use. Each call takes one array, so calls may overlap.
#[derive(Debug, Default)]
pub struct Workspaces(Mutex<Vec<Reals>>);

impl Workspaces {
    /// Calls `body` with the address of `len` reals that nothing else uses meanwhile.
    pub(crate) fn with(&self, len: usize, body: impl FnOnce(usize) -> Result<()>) -> Result<()> {
        let spare = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = spare().pop().filter(|workspace| workspace.len() >= len);
        let mut workspace = fitting.map_or_else(|| Reals::zeros(WHAT, len), Ok)?;
        let result = body(workspace.as_mut_ptr().expose_provenance());
        spare().push(workspace);
        result
    }
}
