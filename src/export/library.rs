//! A library that was built from offline C.

use crate::arrays::Operands;
use crate::codegen::interface::{ABI_VERSION, Interface, STATUSES, prefix};
use crate::signature::Signature;
use crate::staging::with_dense;
use crate::{Context, Device, Error, Language, Order, PlanName, Result};
use fftx_core::memory::{self, Bytes};
use same_file::Handle;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

type Describe = unsafe extern "C" fn() -> *const c_char;
type Init = unsafe extern "C" fn(plan: *mut *mut c_void, threads: c_int) -> c_int;
type Threads = unsafe extern "C" fn(plan: *const c_void) -> c_int;
type Apply =
    unsafe extern "C" fn(plan: *mut c_void, inputs: *const *const u8, outputs: *const *mut u8) -> c_int;
type Destroy = unsafe extern "C" fn(plan: *mut c_void);

/// One plan of a library, with its tables and scratch.
pub struct Library {
    pub path: PathBuf,
    pub interface: Interface,
    pub threads: usize,
    plan: *mut c_void,
    apply: Apply,
    destroy: Destroy,
}

// SAFETY: offline C lets any thread run or destroy a plan.
unsafe impl Send for Library {}
// SAFETY: offline C lets any number of threads run a plan at once.
unsafe impl Sync for Library {}

impl Library {
    /// # Safety
    /// The file's code is run. If it has the functions of the plan `name`, they must be those of offline code.
    pub unsafe fn open(context: &Context, path: &Path, name: &PlanName) -> Result<Self> {
        let refuse = |fault: String| Error::Invalid(format!("the library {} {fault}", path.display()));
        if context.device != Device::Cpu {
            return Err(refuse(format!(
                "runs on the CPU, and not on {}: import its plan file",
                context.device
            )));
        }
        // SAFETY: by the caller's promise, and each type is that of the function in this version of the interface.
        unsafe {
            let library = load(path)?;
            let symbol = |function: &str| format!("{}_{function}", prefix(name));
            let missing = |function: &str| refuse(format!("does not define {}", symbol(function)));
            let describe = library.get::<Describe>(symbol("describe")).map_err(|_| missing("describe"))?;
            let interface = interface(CStr::from_ptr(describe()).to_bytes()).map_err(refuse)?;
            let init = *library.get::<Init>(symbol("init")).map_err(|_| missing("init"))?;
            let threads = *library.get::<Threads>(symbol("threads")).map_err(|_| missing("threads"))?;
            let apply = *library.get::<Apply>(symbol("apply")).map_err(|_| missing("apply"))?;
            let destroy = *library.get::<Destroy>(symbol("destroy")).map_err(|_| missing("destroy"))?;
            let needed = Bytes(interface.scratch_bytes as f64 + interface.table_bytes as f64);
            memory::require("the library, for its tables and scratch,", needed)?;
            let mut plan = std::ptr::null_mut();
            check(path, init(&mut plan, context.threads()? as c_int))?;
            Ok(Self { path: path.into(), interface, threads: threads(plan) as usize, plan, apply, destroy })
        }
    }

    pub fn signature(&self) -> Signature {
        let Interface { precision, inputs, outputs, .. } = &self.interface;
        let [inputs, outputs] = [inputs, outputs].map(|arrays| {
            arrays.iter().map(|array| (array.name.as_str(), array.field())).collect::<Vec<_>>()
        });
        let [inputs, outputs] =
            [&inputs, &outputs].map(|ends| ends.iter().map(|(name, field)| (*name, field)));
        Signature::new(*precision, inputs, outputs)
    }

    /// Runs the plan. Arrays in another layout than the library's go through copies.
    ///
    /// # Safety
    /// As for [`Runtime::run`](crate::backend::Runtime::run), with this library's `signature`.
    #[inline(never)]
    pub unsafe fn run(&self, signature: &Signature, operands: Operands<'_>) -> Result<()> {
        let mut arrays = signature.arrays(operands.forms)?;
        if self.interface.layout == Order::ColumnMajor {
            // That is row-major with the axes reversed.
            for layout in arrays.inputs.iter_mut().chain(&mut arrays.outputs) {
                layout.extents.reverse();
                layout.strides.reverse();
            }
        }
        // SAFETY: the caller vouches for the arrays, and the slices are dense arrays of the library's boxes.
        unsafe {
            with_dense(&arrays, signature.precision, operands, |from, to| {
                let inputs: Vec<_> = from.iter().map(|input| input.as_ptr()).collect();
                let outputs: Vec<_> = to.iter_mut().map(|output| output.as_mut_ptr()).collect();
                check(&self.path, (self.apply)(self.plan, inputs.as_ptr(), outputs.as_ptr()))
            })
        }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: `init` made the plan, nothing runs it now, and the library is never unloaded.
        unsafe { (self.destroy)(self.plan) }
    }
}

/// Reads a library's description, or says what is wrong with the library.
fn interface(description: &[u8]) -> std::result::Result<Interface, String> {
    let malformed = |error: &dyn std::fmt::Display| format!("has a malformed description: {error}");
    let description: serde_json::Value =
        serde_json::from_slice(description).map_err(|error| malformed(&error))?;
    if description["abi"] != ABI_VERSION {
        return Err(format!(
            "has version {} of the interface, but this release of fftx needs {ABI_VERSION}: generate it again",
            description["abi"]
        ));
    }
    let interface: Interface = serde_json::from_value(description).map_err(|error| malformed(&error))?;
    if interface.target != Language::C {
        return Err("was built from CUDA, but only C can be imported".into());
    }
    let boxes = interface.arrays().try_for_each(|(role, _, array)| array.field().domain.validate(role));
    boxes.map_err(|error| malformed(&error)).map(|()| interface)
}

fn check(path: &Path, status: c_int) -> Result<()> {
    if status == 0 {
        return Ok(());
    }
    let meaning = STATUSES.get(status as usize).map_or("its status is unknown", |status| status.1);
    Err(Error::Unavailable(format!("the library {} failed: {meaning}", path.display())))
}

/// The library that is at `path` now. It stays loaded, because OpenMP's threads outlive the calls that start them.
///
/// # Safety
/// The library's initialisers are run.
unsafe fn load(path: &Path) -> Result<&'static libloading::Library> {
    static LOADED: Mutex<Vec<(PathBuf, Handle, &'static libloading::Library)>> = Mutex::new(Vec::new());
    let unreadable = |error: std::io::Error| Error::Io(format!("cannot read {}: {error}", path.display()));
    let (whole, file) =
        (path.canonicalize().map_err(unreadable)?, Handle::from_path(path).map_err(unreadable)?);
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = loaded.iter().find(|known| known.1 == file) {
        return Ok(known.2);
    }
    // The loader answers a path that it has seen with the library that was there then, so one that has been built
    // again needs a new spelling.
    let mut spelling =
        std::ffi::OsString::from("/.".repeat(1 + loaded.iter().filter(|known| known.0 == whole).count()));
    spelling.push(&whole);
    // SAFETY: by the caller's promise.
    let library = unsafe { libloading::Library::new(&spelling) }.map_err(|error| {
        let cause = std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
        Error::Unavailable(format!("cannot load the library {}: {cause}", path.display()))
    })?;
    let library = Box::leak(Box::new(library));
    loaded.push((whole, file, library));
    Ok(library)
}
