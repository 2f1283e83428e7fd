//! Plans.

use super::{give, give_copy, give_handle, give_string, list, need, per_axis, status};
use crate::calls::context::Context;
use crate::calls::plan::{self, Plan};
use crate::calls::port::Port;
use crate::failure::Status;
use crate::grid::{Grid, MAX_RANK};
use crate::source::Source;
use fftx::Error;
use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;

/// Embeds `input` in `transform` with zeros, transforms each axis by its `fftx_kind`, and extracts `output`. Nothing
/// is scaled.
///
/// A real output is the real part of the complex one. But if `input` is a half spectrum of `transform`, on any
/// axis, the other half is taken to be its conjugate mirror image.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_plan_dft(
    input_type: c_int,
    output_type: c_int,
    kinds: *const c_int,
    input: Option<&Grid>,
    output: Option<&Grid>,
    transform: Option<&Grid>,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || {
        let transform = need(transform, "the transform box")?;
        // SAFETY: by the header's contract.
        let kinds = unsafe { per_axis(kinds, transform, "the list of kinds") }?;
        plan::plan_dft(
            input_type,
            output_type,
            kinds,
            need(input, "the input box")?,
            need(output, "the output box")?,
            transform,
        )
    })
}

/// Multiplies the value at each point k of `domain` by symbol(k) / `divisor`. The symbol may be real where the
/// values are complex.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_plan_kernel(
    element_type: c_int,
    symbol: Source,
    domain: Option<&Grid>,
    divisor: f64,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || plan::plan_kernel(element_type, &symbol, need(domain, "the kernel box")?, divisor))
}

/// Copies `input` into the larger box `output`, and fills the rest with zeros.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_plan_zero_embed(
    element_type: c_int,
    input: Option<&Grid>,
    output: Option<&Grid>,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || {
        plan::plan_zero_embed(element_type, need(input, "the input box")?, need(output, "the output box")?)
    })
}

/// Keeps the part `output` of the larger box `input`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_plan_extract(
    element_type: c_int,
    input: Option<&Grid>,
    output: Option<&Grid>,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    // SAFETY: by the header's contract.
    unsafe { fftx_plan_extract_strided(element_type, input, output, [1; MAX_RANK].as_ptr(), plan) }
}

/// Keeps every `stride[axis]`th point of `output`, which lies in `input`. The plan writes `fftx_box_strided` of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_plan_extract_strided(
    element_type: c_int,
    input: Option<&Grid>,
    output: Option<&Grid>,
    stride: *const i64,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || {
        let output = need(output, "the output box")?;
        // SAFETY: by the header's contract.
        let stride = unsafe { per_axis(stride, output, "the list of strides") }?;
        plan::plan_extract(element_type, need(input, "the input box")?, output, stride)
    })
}

/// Samples the periodic, band-limited function through the values on `input` at as many points as `output` has. On
/// an axis of n inputs and m outputs, output i lies at the input position i*n/m + `shift[axis]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_plan_resample(
    element_type: c_int,
    input: Option<&Grid>,
    output: Option<&Grid>,
    shift: *const f64,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || {
        let input = need(input, "the input box")?;
        // SAFETY: by the header's contract.
        let shift = unsafe { per_axis(shift, input, "the list of shifts") }?;
        plan::plan_resample(element_type, input, need(output, "the output box")?, shift)
    })
}

/// y(i) = sum of K(i - j)*x(j), for i in `output` and j in `input`, with no wrap-around.
///
/// `kernel` gives K at each offset, and is real or complex as the values are. On an axis whose `fftx_parity` is even
/// or odd, no negative offset is asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_plan_convolve(
    element_type: c_int,
    parities: *const c_int,
    kernel: Source,
    input: Option<&Grid>,
    output: Option<&Grid>,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || {
        let input = need(input, "the input box")?;
        // SAFETY: by the header's contract.
        let parities = unsafe { per_axis(parities, input, "the list of parities") }?;
        plan::plan_convolve(element_type, parities, false, 0, &kernel, input, need(output, "the output box")?)
    })
}

/// `fftx_plan_convolve` for a kernel that is a sum of `terms` products, with one real factor for each axis. `factors`
/// is sampled at the points (axis, term, offset); axes and terms count from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_plan_convolve_separable(
    element_type: c_int,
    parities: *const c_int,
    terms: c_int,
    factors: Source,
    input: Option<&Grid>,
    output: Option<&Grid>,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || {
        let input = need(input, "the input box")?;
        // SAFETY: by the header's contract.
        let parities = unsafe { per_axis(parities, input, "the list of parities") }?;
        plan::plan_convolve(
            element_type,
            parities,
            true,
            terms,
            &factors,
            input,
            need(output, "the output box")?,
        )
    })
}

/// Applies `count` plans in turn. Each must read the box and the type that the one before it writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_plan_chain(
    plans: *const Option<&Plan>,
    count: c_int,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || {
        // SAFETY: by the header's contract.
        let mut plans = unsafe { list(plans, count, "the list of plans") }?.iter();
        let Some(&first) = plans.next() else {
            return Err(Error::Invalid("a chain needs at least one plan".into()).into());
        };
        let first = Box::new(need(first, "a plan of the chain")?.clone());
        plans.try_fold(first, |chain, &next| chain.then(need(next, "a plan of the chain")?))
    })
}

/// The same plan on `FFTX_FLOAT` and `FFTX_COMPLEX_FLOAT` arrays, with its arithmetic in single precision.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_plan_single(
    plan: Option<&Plan>,
    single: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(single, || Ok(need(plan, "the plan")?.single()))
}

/// The number of inputs or outputs. `side` is an `fftx_side`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_plan_port_count(
    plan: Option<&Plan>,
    side: c_int,
    count: Option<&mut MaybeUninit<c_int>>,
) -> Status {
    give(count, || need(plan, "the plan")?.port_count(side))
}

/// The input or output with this index, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_plan_port(
    plan: Option<&Plan>,
    side: c_int,
    index: c_int,
    port: Option<&mut MaybeUninit<Port>>,
) -> Status {
    give(port, || need(plan, "the plan")?.port(side, index))
}

/// Checks that it takes one array of `rank` axes and `input_type` to one of `output_type`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_plan_check(
    plan: Option<&Plan>,
    rank: c_int,
    input_type: c_int,
    output_type: c_int,
) -> Status {
    status(|| need(plan, "the plan")?.check(rank, input_type, output_type))
}

/// Every level of the compiler's work on `plan`, for people to read. Free it with `fftx_string_destroy`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_explain(
    context: Option<&Context>,
    plan: Option<&Plan>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> Status {
    give_string(text, || need(plan, "the plan")?.explain(need(context, "the context")?))
}

/// Makes another handle that shares the plan's tables.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_plan_copy(plan: Option<&Plan>, copy: Option<&mut MaybeUninit<*mut Plan>>) -> Status {
    give_copy(copy, plan, "the plan")
}

/// Frees the plan.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_plan_destroy(plan: Option<Box<Plan>>) {
    drop(plan);
}
