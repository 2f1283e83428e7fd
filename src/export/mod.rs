//! Plans by name: in this process, in plan files, and in libraries that were built from offline code.

mod library;
mod search;

pub use library::Library;

use crate::destination::unwritable;
use crate::{Compiled, CompiledGraph, Context, Destination, Error, Graph, Number, Plan, PlanName, Result};
use crate::{compile, compile_graph};
use fftx_core::file;
use search::Found;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The last graph that this process exported under each name.
fn exports() -> MutexGuard<'static, BTreeMap<PlanName, Graph>> {
    static EXPORTS: Mutex<BTreeMap<PlanName, Graph>> = Mutex::new(BTreeMap::new());
    EXPORTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes the plan file of a [`Plan`] or a [`Graph`]. `name` is an ASCII letter, and then letters, digits and
/// underscores.
pub fn write_spl(plan: &impl AsRef<Graph>, writer: impl Write, name: &str) -> Result<()> {
    file::write(plan.as_ref(), &name.parse()?, writer)
}

/// [`write_spl`] to a file, which is replaced whole or not at all.
pub fn save_spl(plan: &impl AsRef<Graph>, path: impl AsRef<Path>, name: &str) -> Result<()> {
    let (path, name) = (path.as_ref(), name.parse()?);
    let write = |writer: &mut dyn Write| file::write(plan.as_ref(), &name, writer).map_err(io::Error::other);
    let saved = Destination::check(path, None).and_then(|destination| destination.write(write));
    saved.map_err(|error| error.downcast().unwrap_or_else(unwritable(path)))
}

/// [`write_spl`], and then keeps the plan for [`import_spl`] in place of any earlier one of this name. It shares
/// its tables with `plan`, and holds them until [`forget_spl`].
pub fn export_spl(plan: &impl AsRef<Graph>, writer: impl Write, name: &str) -> Result<()> {
    write_spl(plan, writer, name)?;
    exports().insert(name.parse()?, plan.as_ref().clone());
    Ok(())
}

/// Drops this process's export of this name, and says whether there was one.
pub fn forget_spl(name: &str) -> bool {
    name.parse().is_ok_and(|name| exports().remove(&name).is_some())
}

/// The plan of this name, ready to run: one that this process exported, or else one in the folders of `FFTX_PATH`.
/// There it may be a library `libNAME.so` that was built from [offline C](crate::codegen()), or the file `NAME.spl`.
/// A library that was made from another plan than the file is an error.
///
/// Loading a library runs its code, so `FFTX_PATH` needs the same trust as `PATH`.
pub fn import_spl<const D: usize, In: Number, Out: Number>(
    context: &Context,
    name: &str,
) -> Result<Compiled<D, In, Out>> {
    let blame = |error: Error| Error::Invalid(format!("the plan {name} does not fit: {error}"));
    match find(context, name)? {
        Found::Graph(graph) => compile(context, &Plan::from_graph(graph).map_err(blame)?),
        Found::Library(library) => CompiledGraph::of_library(context, library)?.try_into().map_err(blame),
    }
}

/// [`import_spl`] for any number of inputs and outputs.
pub fn import_spl_graph(context: &Context, name: &str) -> Result<CompiledGraph> {
    match find(context, name)? {
        Found::Graph(graph) => compile_graph(context, &graph),
        Found::Library(library) => CompiledGraph::of_library(context, library),
    }
}

/// The plan `name` in the library at `path`, which was built from [offline C](crate::codegen()). It searches nowhere.
///
/// # Safety
/// The file must be such a library, since its code is run.
pub unsafe fn import_library(context: &Context, path: impl AsRef<Path>, name: &str) -> Result<CompiledGraph> {
    // SAFETY: by the caller's promise.
    CompiledGraph::of_library(context, unsafe { Library::open(context, path.as_ref(), &name.parse()?) }?)
}

fn find(context: &Context, name: &str) -> Result<Found> {
    let name = name.parse()?;
    let exported = exports().get(&name).cloned();
    exported.map_or_else(|| search::find(context, &name), |graph| Ok(Found::Graph(graph)))
}
