//! The graph builder.

use super::{Text, give, give_handle, list, need, status};
use crate::calls::builder::{Builder, Entry, Value, new_builder};
use crate::calls::plan::Plan;
use crate::failure::{Status, natural};
use crate::grid::Grid;
use crate::source::Source;
use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// Makes an empty graph of fields with `rank` axes. It can still be used after a call on it has failed.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_create(
    rank: c_int,
    builder: Option<&mut MaybeUninit<*mut Builder>>,
) -> Status {
    give_handle(builder, || new_builder(rank))
}

/// An array on `domain` that is passed at each run.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_input(
    builder: Option<&Builder>,
    name: Text,
    element_type: c_int,
    domain: Option<&Grid>,
    value: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(value, || {
        need(builder, "the builder")?.input(name.bytes("the name")?, element_type, need(domain, "the box")?)
    })
}

/// A 1-D table along `axis` of `domain` that is passed at each run, as an array of extent 1 on the other axes.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_axis_input(
    builder: Option<&Builder>,
    name: Text,
    element_type: c_int,
    domain: Option<&Grid>,
    axis: c_int,
    value: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(value, || {
        need(builder, "the builder")?.axis_input(
            name.bytes("the name")?,
            element_type,
            need(domain, "the box")?,
            axis,
        )
    })
}

/// A number that is passed at each run, by `fftx_scalar`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_scalar(
    builder: Option<&Builder>,
    name: Text,
    element_type: c_int,
    value: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(value, || need(builder, "the builder")?.scalar(name.bytes("the name")?, element_type))
}

/// A number that is written into the code.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_constant(
    builder: Option<&Builder>,
    element_type: c_int,
    re: f64,
    im: f64,
    value: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(value, || need(builder, "the builder")?.constant(element_type, re, im))
}

/// Constants on `domain`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_table(
    builder: Option<&Builder>,
    domain: Option<&Grid>,
    values: Source,
    value: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(value, || need(builder, "the builder")?.table(need(domain, "the box")?, &values))
}

/// Constants that depend only on the coordinate along `axis` of `domain`. `values` has that one axis.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_axis_table(
    builder: Option<&Builder>,
    domain: Option<&Grid>,
    axis: c_int,
    values: Source,
    value: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(value, || need(builder, "the builder")?.axis_table(need(domain, "the box")?, axis, &values))
}

/// The coordinate along `axis` of each point of `domain`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_coordinate(
    builder: Option<&Builder>,
    domain: Option<&Grid>,
    axis: c_int,
    value: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(value, || need(builder, "the builder")?.coordinate(need(domain, "the box")?, axis))
}

/// 2*pi*k/n along `axis` of `spectrum`, which is a part of `transform`. Frequencies above n/2 count as negative.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_wavenumber(
    builder: Option<&Builder>,
    spectrum: Option<&Grid>,
    transform: Option<&Grid>,
    axis: c_int,
    value: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(value, || {
        need(builder, "the builder")?.wavenumber(
            need(spectrum, "the spectrum box")?,
            need(transform, "the transform box")?,
            axis,
        )
    })
}

/// The result of `plan`, whose input must have the box and the type of `value`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_apply(
    builder: Option<&Builder>,
    plan: Option<&Plan>,
    value: Value,
    result: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(result, || need(builder, "the builder")?.apply(need(plan, "the plan")?, value))
}

/// A scalar, or an expression of 1-D tables, as a field on all of `domain`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_broadcast(
    builder: Option<&Builder>,
    value: Value,
    domain: Option<&Grid>,
    result: Option<&mut MaybeUninit<Value>>,
) -> Status {
    give(result, || need(builder, "the builder")?.broadcast(value, need(domain, "the box")?))
}

/// The `fftx_function` of `count` operands, point by point. `result` may be one of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_builder_function(
    builder: Option<&Builder>,
    function: c_int,
    operands: *const Value,
    count: c_int,
    result: *mut Value,
) -> Status {
    status(|| {
        // SAFETY: by the header's contract. The result may be stored over an operand, so it is not borrowed.
        unsafe {
            let value = need(builder, "the builder")?
                .function(function, list(operands, count, "the list of operands")?)?;
            need(NonNull::new(result), "the place for the result")?.write(value);
        }
        Ok(())
    })
}

/// Multiplies the `columns` values of `x`, at each point, by a sparse matrix. It stores the `rows` values of `y`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_builder_matrix(
    builder: Option<&Builder>,
    entries: *const Entry,
    entry_count: c_int,
    x: *const Value,
    columns: c_int,
    y: *mut Value,
    rows: c_int,
) -> Status {
    status(|| {
        let (y, mut sums) = (need(NonNull::new(y), "y")?, vec![0; natural("the number of rows", rows)?]);
        // SAFETY: by the header's contract.
        unsafe {
            let entries = list(entries, entry_count, "the list of entries")?;
            need(builder, "the builder")?.matrix(entries, list(x, columns, "x")?, &mut sums)?;
            y.as_ptr().copy_from(sums.as_ptr(), sums.len());
        }
        Ok(())
    })
}

/// Makes `value` an output.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_output(builder: Option<&Builder>, name: Text, value: Value) -> Status {
    status(|| need(builder, "the builder")?.output(name.bytes("the name")?, value))
}

/// The graph so far. Its inputs and outputs are in the order in which they were added.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_finish(
    builder: Option<&Builder>,
    plan: Option<&mut MaybeUninit<*mut Plan>>,
) -> Status {
    give_handle(plan, || need(builder, "the builder")?.finish())
}

/// Frees the builder.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_builder_destroy(builder: Option<Box<Builder>>) {
    drop(builder);
}
