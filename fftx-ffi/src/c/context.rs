//! Contexts.

use super::{Text, give_copy, give_handle, need, status};
use crate::calls::context::{Context, new_context};
use crate::failure::Status;
use std::ffi::c_int;
use std::mem::MaybeUninit;

/// Makes a context for the CPU, all the cores that this process may use, and the best route.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_context_create(context: Option<&mut MaybeUninit<*mut Context>>) -> Status {
    give_handle(context, || Ok(new_context()))
}

/// Uses at most this many threads, from 1 to 4096. Results do not depend on the number.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_context_set_threads(context: Option<&mut Context>, threads: c_int) -> Status {
    status(|| need(context, "the context")?.set_threads(threads))
}

/// Forces a way of making code for the CPU: `avx512`, `avx2` or `c`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_context_set_route(context: Option<&mut Context>, route: Text) -> Status {
    status(|| need(context, "the context")?.set_route(route.bytes("the route")?))
}

/// Runs plans on the device of this name: `cpu`, `cuda` or `cuda:N`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_context_set_device(context: Option<&mut Context>, device: Text) -> Status {
    status(|| need(context, "the context")?.set_device(device.bytes("the device")?))
}

/// Runs plans on the CUDA device with this ordinal.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_context_set_cuda(context: Option<&mut Context>, ordinal: c_int) -> Status {
    status(|| need(context, "the context")?.set_cuda(ordinal))
}

/// Multiplies each of the planner's costs by a seeded random factor between 1/`spread` and `spread`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_context_set_random_costs(
    context: Option<&mut Context>,
    seed: i64,
    spread: f64,
) -> Status {
    status(|| need(context, "the context")?.set_random_costs(seed, spread))
}

/// Makes another handle that has the same settings, and changes on its own.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_context_copy(
    context: Option<&Context>,
    copy: Option<&mut MaybeUninit<*mut Context>>,
) -> Status {
    give_copy(copy, context, "the context")
}

/// Frees the context.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_context_destroy(context: Option<Box<Context>>) {
    drop(context);
}
