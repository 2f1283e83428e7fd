//! Keeps what FFTW has measured in a file: that of each precision in turn, with an empty line between them.

use super::library::{Library, planner_lock};
use crate::Result;
use std::ffi::{CString, c_char, c_void};
use std::io::ErrorKind;
use std::path::Path;

/// Reads the file, if there is one.
pub fn load(path: &Path) -> Result<()> {
    let text = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        text => text.map_err(|error| format!("cannot read {}: {error}", path.display()))?,
    };
    let _lock = planner_lock();
    for (library, part) in Library::all().into_iter().zip(text.split_terminator("\n\n")) {
        // SAFETY: the lock is held, and the string outlives the call.
        let import = |part: CString| unsafe { (library.import_wisdom_from_string)(part.as_ptr()) } != 0;
        if !CString::new(part).is_ok_and(import) {
            return Err(format!("{} is not wisdom of this FFTW: name another file", path.display()).into());
        }
    }
    Ok(())
}

/// Writes all that has been loaded or measured.
pub fn save(path: &Path) -> Result<()> {
    unsafe extern "C" fn push(character: c_char, text: *mut c_void) {
        // SAFETY: FFTW hands back the pointer to the vector below.
        unsafe { &mut *text.cast::<Vec<u8>>() }.extend(character.to_ne_bytes());
    }
    let _lock = planner_lock();
    let parts = Library::all().map(|library| {
        let mut text = Vec::<u8>::new();
        // SAFETY: the lock is held, and `push` is called only before this returns.
        unsafe { (library.export_wisdom)(push, (&raw mut text).cast()) };
        text
    });
    Ok(std::fs::write(path, parts.join(&b'\n'))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}
