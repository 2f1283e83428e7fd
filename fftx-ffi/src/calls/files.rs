//! Plan files, plans by name, and offline code.

use super::compiled::{Compiled, compiled};
use super::context::Context;
use super::plan::{Plan, plan};
use super::text;
use crate::constants;
use crate::failure::{Outcome, guard, natural};
use crate::source::Sink;
use std::collections::BTreeMap;
use std::ffi::{OsStr, c_int};
use std::os::unix::ffi::OsStrExt;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What offline code is made for. All zeros ask for C, row-major arrays and this processor.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CodeOptions {
    /// An `fftx_language`.
    pub language: c_int,
    /// The `fftx_order` of every input and output.
    pub order: c_int,
    /// For C, the size of the vectors: 128, 256 or 512.
    pub vector_bits: c_int,
    /// For CUDA, the shared memory that a block may use. The default is an H100's.
    pub shared_kib: c_int,
    /// For CUDA, the size of the L2 cache. The default is an H100's.
    pub cache_kib: c_int,
}

/// The context of each export of this process, for an import that is given none.
fn contexts() -> MutexGuard<'static, BTreeMap<Vec<u8>, Context>> {
    static CONTEXTS: Mutex<BTreeMap<Vec<u8>, Context>> = Mutex::new(BTreeMap::new());
    CONTEXTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn export_spl(context: &Context, plan: &Plan, sink: &Sink, name: &[u8]) -> Outcome<()> {
    guard(|| fftx::export_spl(&plan.0, sink.open(), &text(name)))?;
    contexts().insert(name.into(), context.clone());
    Ok(())
}

/// The context that `name` was exported with, or else the default.
pub fn export_context(name: &[u8]) -> Box<Context> {
    Box::new(contexts().get(name).cloned().unwrap_or_default())
}

pub fn write_spl(plan: &Plan, sink: &Sink, name: &[u8]) -> Outcome<()> {
    guard(|| fftx::write_spl(&plan.0, sink.open(), &text(name)))
}

pub fn save_spl(plan: &Plan, path: &[u8], name: &[u8]) -> Outcome<()> {
    guard(|| fftx::save_spl(&plan.0, OsStr::from_bytes(path), &text(name)))
}

pub fn forget_spl(name: &[u8]) -> bool {
    contexts().remove(name);
    fftx::forget_spl(&text(name))
}

pub fn load_spl(path: &[u8]) -> Outcome<Box<Plan>> {
    plan(|| Ok(fftx::load_spl(OsStr::from_bytes(path))?.graph))
}

pub fn read_spl(bytes: &[u8]) -> Outcome<Box<Plan>> {
    plan(|| Ok(fftx::read_spl(bytes)?.graph))
}

pub fn import_spl(context: &Context, name: &[u8]) -> Outcome<Box<Compiled>> {
    compiled(|| fftx::import_spl_graph(&context.0, &text(name)))
}

/// # Safety
/// As for [`fftx::import_library`].
pub unsafe fn import_library(context: &Context, path: &[u8], name: &[u8]) -> Outcome<Box<Compiled>> {
    // SAFETY: by the caller's promise.
    compiled(|| unsafe { fftx::import_library(&context.0, OsStr::from_bytes(path), &text(name)) })
}

pub fn codegen(
    context: &Context,
    plan: &Plan,
    name: &[u8],
    options: &CodeOptions,
    folder: &[u8],
) -> Outcome<()> {
    guard(|| {
        let size = |what: &str, size: c_int| natural(what, size).map(|size| (size > 0).then_some(size));
        let options = fftx::CodeOptions {
            language: constants::language(options.language)?,
            order: constants::order(options.order)?,
            vector_bits: size("the size of vectors", options.vector_bits)?,
            shared_kib: size("the shared memory", options.shared_kib)?,
            cache_kib: size("the cache", options.cache_kib)?,
        };
        fftx::codegen(&context.0, &plan.0, &text(name), &options)?
            .save(OsStr::from_bytes(folder), None)
            .map(drop)
    })
}
