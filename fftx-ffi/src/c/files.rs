//! Plan files, plans by name, and offline code.

use super::{Text, give_handle, need, status};
use crate::calls::compiled::Compiled;
use crate::calls::context::Context;
use crate::calls::files::{self, CodeOptions};
use crate::calls::plan::Plan;
use crate::failure::Status;
use crate::source::{Sink, Writer};
use std::ffi::{c_char, c_int, c_void};
use std::mem::MaybeUninit;

/// Passes the plan's file to `writer`. `name` is an ASCII letter, and then letters, digits and underscores.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_write_spl(
    plan: Option<&Plan>,
    writer: Writer,
    user: *mut c_void,
    name: Text,
) -> Status {
    status(|| {
        files::write_spl(
            need(plan, "the plan")?,
            &Sink::new(Some(need(writer, "the writer")?), user),
            name.bytes("the name")?,
        )
    })
}

/// Writes the plan's file at `path`, which is replaced whole or not at all.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_save_spl(plan: Option<&Plan>, path: Text, name: Text) -> Status {
    status(|| files::save_spl(need(plan, "the plan")?, path.bytes("the path")?, name.bytes("the name")?))
}

/// `fftx_write_spl`, and then keeps the plan for `fftx_import_spl` in place of any earlier one of this name. `writer`
/// may be null.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_export_spl(
    plan: Option<&Plan>,
    writer: Writer,
    user: *mut c_void,
    name: Text,
) -> Status {
    status(|| {
        files::export_spl(
            &Context::default(),
            need(plan, "the plan")?,
            &Sink::new(writer, user),
            name.bytes("the name")?,
        )
    })
}

/// Drops this process's export of this name. It returns 1 if there was one, and else 0.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_forget_spl(name: Text) -> c_int {
    name.bytes("the name").is_ok_and(files::forget_spl).into()
}

/// Reads the plan file at `path`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_load_spl(path: Text, plan: Option<&mut MaybeUninit<*mut Plan>>) -> Status {
    give_handle(plan, || files::load_spl(path.bytes("the path")?))
}

/// Reads a plan file from memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_read_spl(
    bytes: *const c_char,
    size: usize,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || {
        // SAFETY: by the header's contract.
        let bytes = (!bytes.is_null()).then(|| unsafe { std::slice::from_raw_parts(bytes.cast(), size) });
        files::read_spl(need(bytes, "the text of the file")?)
    })
}

/// The plan of this name, ready to run: one that this process exported, or else the library `libNAME.so` or the file
/// `NAME.spl` in the folders of `FFTX_PATH`. Loading a library runs its code.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_import_spl(
    context: Option<&Context>,
    name: Text,
    compiled: Option<&mut MaybeUninit<*mut Compiled>>,
) -> Status {
    give_handle(compiled, || files::import_spl(need(context, "the context")?, name.bytes("the name")?))
}

/// The plan `name` in the library at `path`, which must have been built from the C of `fftx_codegen`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_import_library(
    context: Option<&Context>,
    path: Text,
    name: Text,
    compiled: Option<&mut MaybeUninit<*mut Compiled>>,
) -> Status {
    give_handle(compiled, || {
        let (path, name) = (path.bytes("the path")?, name.bytes("the name")?);
        // SAFETY: the caller vouches for the library.
        unsafe { files::import_library(need(context, "the context")?, path, name) }
    })
}

/// Writes the plan as standalone source in `folder`: `NAME.h`, and `NAME.c` or `NAME.cu`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_codegen(
    context: Option<&Context>,
    plan: Option<&Plan>,
    name: Text,
    options: Option<&CodeOptions>,
    folder: Text,
) -> Status {
    status(|| {
        let (context, plan) = (need(context, "the context")?, need(plan, "the plan")?);
        files::codegen(
            context,
            plan,
            name.bytes("the name")?,
            need(options, "the set of options")?,
            folder.bytes("the folder")?,
        )
    })
}
