//! Compiled plans.

use super::{give, give_copy, give_handle, give_string, list, need, status};
use crate::array::Array;
use crate::calls::compiled::{Compiled, Counts, compile};
use crate::calls::context::Context;
use crate::calls::plan::Plan;
use crate::calls::port::Port;
use crate::failure::Status;
use std::ffi::{c_char, c_int, c_void};
use std::mem::MaybeUninit;

/// Generates code for `plan`, and prepares its symbols.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_compile(
    context: Option<&Context>,
    plan: Option<&Plan>,
    compiled: Option<&mut MaybeUninit<*mut Compiled>>,
) -> Status {
    give_handle(compiled, || compile(need(context, "the context")?, need(plan, "the plan")?))
}

/// Compiles `plan` with the context of `compiled`. If it differs from that one's plan only by tables, or by symbols
/// or kernels that have the same symmetries, no code is generated.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_recompile(
    compiled: Option<&Compiled>,
    plan: Option<&Plan>,
    result: Option<&mut MaybeUninit<*mut Compiled>>,
) -> Status {
    give_handle(result, || need(compiled, "the compiled plan")?.recompile(need(plan, "the plan")?))
}

/// Runs on arrays in the host's memory. The first run with a new set of strides generates code for it.
///
/// An input and an output whose parts on the plan's boxes start at one address run in place. Any other overlap with
/// an output is an error. Nothing else may write to an array, or read an output, during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_run(
    compiled: Option<&Compiled>,
    inputs: *const Array,
    input_count: c_int,
    outputs: *const Array,
    output_count: c_int,
) -> Status {
    status(|| {
        let compiled = need(compiled, "the compiled plan")?;
        // SAFETY: by the header's contract.
        unsafe {
            let inputs = list(inputs, input_count, "the list of inputs")?;
            compiled.run(inputs, list(outputs, output_count, "the list of outputs")?, false, 0)
        }
    })
}

/// Queues a run on arrays in the GPU's memory, and returns without waiting for it. `stream` is a `cudaStream_t` of the
/// device's primary context, or null for the default stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_run_on_device(
    compiled: Option<&Compiled>,
    inputs: *const Array,
    input_count: c_int,
    outputs: *const Array,
    output_count: c_int,
    stream: *mut c_void,
) -> Status {
    status(|| {
        let compiled = need(compiled, "the compiled plan")?;
        // SAFETY: by the header's contract.
        unsafe {
            let inputs = list(inputs, input_count, "the list of inputs")?;
            compiled.run(
                inputs,
                list(outputs, output_count, "the list of outputs")?,
                true,
                stream.expose_provenance(),
            )
        }
    })
}

/// The number of inputs or outputs. `side` is an `fftx_side`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_compiled_port_count(
    compiled: Option<&Compiled>,
    side: c_int,
    count: Option<&mut MaybeUninit<c_int>>,
) -> Status {
    give(count, || need(compiled, "the compiled plan")?.port_count(side))
}

/// The input or output with this index, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_compiled_port(
    compiled: Option<&Compiled>,
    side: c_int,
    index: c_int,
    port: Option<&mut MaybeUninit<Port>>,
) -> Status {
    give(port, || need(compiled, "the compiled plan")?.port(side, index))
}

/// Checks that it takes one array of `rank` axes and `input_type` to one of `output_type`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_compiled_check(
    compiled: Option<&Compiled>,
    rank: c_int,
    input_type: c_int,
    output_type: c_int,
) -> Status {
    status(|| need(compiled, "the compiled plan")?.check(rank, input_type, output_type))
}

/// The work and memory of a run.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_compiled_counts(
    compiled: Option<&Compiled>,
    counts: Option<&mut MaybeUninit<Counts>>,
) -> Status {
    give(counts, || Ok(need(compiled, "the compiled plan")?.counts()))
}

/// What runs the plan, in a few words. Free them with `fftx_string_destroy`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_compiled_backend(
    compiled: Option<&Compiled>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> Status {
    give_string(text, || Ok(need(compiled, "the compiled plan")?.backend()))
}

/// Makes another handle that shares the code and the symbols.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_compiled_copy(
    compiled: Option<&Compiled>,
    copy: Option<&mut MaybeUninit<*mut Compiled>>,
) -> Status {
    give_copy(copy, compiled, "the compiled plan")
}

/// Frees the compiled plan.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_compiled_destroy(compiled: Option<Box<Compiled>>) {
    drop(compiled);
}
