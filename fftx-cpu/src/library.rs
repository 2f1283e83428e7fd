//! The C route: the system's compiler builds a library in a private temporary folder, which is loaded and removed.

use crate::code::Function;
use fftx_core::{Error, Result};
use fftx_plan::kernel::Verified;
use fftx_plan::source::c;
use libloading::Library;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};

pub fn build(program: &Verified) -> Result<(Vec<Function>, Library)> {
    let unwritable = |error: std::io::Error| {
        Error::Unavailable(format!(
            "the C route cannot write in {}: {error}; set TMPDIR to another folder",
            std::env::temp_dir().display()
        ))
    };
    let folder = tempfile::Builder::new().prefix("fftx-").tempdir().map_err(unwritable)?;
    // The loader knows libraries by their paths, and the name of a folder that was removed can come again.
    static BUILT: AtomicU64 = AtomicU64::new(0);
    let source = folder.path().join(format!("plan{}.c", BUILT.fetch_add(1, Ordering::Relaxed)));
    let library = source.with_extension("so");
    std::fs::write(&source, c::source(program)).map_err(unwritable)?;

    let compiler = std::env::var_os("FFTX_CC").filter(|name| !name.is_empty()).unwrap_or("cc".into());
    let mut command = Command::new(&compiler);
    command
        .args(["-O2", "-ffp-contract=fast", "-fno-math-errno", "-fPIC", "-shared"])
        .args(cfg!(target_arch = "x86_64").then_some("-march=native"));
    let output = command.arg("-o").args([&library, &source]).arg("-lm").stdin(Stdio::null()).output().map_err(|error| {
        Error::Unavailable(format!("the C route cannot start the C compiler {compiler:?}: {error}; install GCC or Clang, or name one in FFTX_CC"))
    })?;
    if !output.status.success() {
        let messages: String = String::from_utf8_lossy(&output.stderr).chars().take(1000).collect();
        return Err(Error::Unavailable(format!(
            "the C compiler {compiler:?} failed ({}): {}",
            output.status,
            messages.trim()
        )));
    }

    let unloadable = |error: libloading::Error| {
        let cause = std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
        Error::Unavailable(format!(
            "the C route cannot load its library: {cause}; TMPDIR must be a folder that allows programs"
        ))
    };
    // SAFETY: the library was just built from our source, which has no initialisers.
    let library = unsafe { Library::new(&library) }.map_err(unloadable)?;
    let function = |pass: usize| {
        // SAFETY: `c::source` defines each of these names with the signature of `Function`.
        unsafe { library.get::<Function>(c::function_name(pass)) }.map(|symbol| *symbol).map_err(unloadable)
    };
    Ok(((0..program.passes.len()).map(function).collect::<Result<_>>()?, library))
}
