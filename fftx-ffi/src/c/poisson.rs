//! The Poisson solver.

use super::{Text, give, give_copy, give_handle, give_string, need, status};
use crate::array::Array;
use crate::calls::context::Context;
use crate::calls::poisson::{Poisson, Settings, new_poisson, new_settings};
use crate::failure::Status;
use crate::grid::Grid;
use std::ffi::{c_char, c_int, c_void};
use std::mem::MaybeUninit;

/// Makes the default settings: unit spacing, the kernel `auto` and `plain` units.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_settings_create(settings: Option<&mut MaybeUninit<*mut Settings>>) -> Status {
    give_handle(settings, || Ok(new_settings()))
}

/// Sets the distance between neighbouring points on each of the three axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_poisson_settings_set_spacing(
    settings: Option<&mut Settings>,
    spacing: *const f64,
) -> Status {
    status(|| {
        // SAFETY: by the header's contract.
        let spacing = unsafe { spacing.cast::<[f64; 3]>().as_ref() };
        need(settings, "the settings handle")?.set_spacing(need(spacing, "the spacing")?)
    })
}

/// Sets the kernel: `auto`, `point` or `integrated`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_settings_set_green(settings: Option<&mut Settings>, name: Text) -> Status {
    status(|| need(settings, "the settings handle")?.set_green(name.bytes("the name")?))
}

/// Sets the units: `plain`, `gaussian`, `si` or `gravity`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_settings_set_units(settings: Option<&mut Settings>, name: Text) -> Status {
    status(|| need(settings, "the settings handle")?.set_units(name.bytes("the name")?))
}

/// Frees the settings.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_settings_destroy(settings: Option<Box<Settings>>) {
    drop(settings);
}

/// Builds the kernel and compiles the solver for `grid`, which has three axes and may lie anywhere.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_create(
    context: Option<&Context>,
    grid: Option<&Grid>,
    settings: Option<&Settings>,
    solver: Option<&mut MaybeUninit<*mut Poisson>>,
) -> Status {
    give_handle(solver, || {
        new_poisson(
            need(context, "the context")?,
            need(grid, "the grid")?,
            need(settings, "the settings handle")?,
        )
    })
}

/// Overwrites `phi` on the grid with the potential of `rho`. Both hold `FFTX_DOUBLE`, and follow the rules of
/// `fftx_run`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_poisson_solve(
    solver: Option<&Poisson>,
    rho: Option<&Array>,
    phi: Option<&Array>,
) -> Status {
    status(|| {
        let (solver, rho, phi) = (need(solver, "the solver")?, need(rho, "rho")?, need(phi, "phi")?);
        // SAFETY: by the header's contract.
        unsafe { solver.solve(rho, phi, false, 0) }
    })
}

/// `fftx_poisson_solve` by the rules of `fftx_run_on_device`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fftx_poisson_solve_on_device(
    solver: Option<&Poisson>,
    rho: Option<&Array>,
    phi: Option<&Array>,
    stream: *mut c_void,
) -> Status {
    status(|| {
        let (solver, rho, phi) = (need(solver, "the solver")?, need(rho, "rho")?, need(phi, "phi")?);
        // SAFETY: by the header's contract.
        unsafe { solver.solve(rho, phi, true, stream.expose_provenance()) }
    })
}

/// The name of the kernel in use, which is never `auto`. Free it with `fftx_string_destroy`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_green(
    solver: Option<&Poisson>,
    name: Option<&mut MaybeUninit<*mut c_char>>,
) -> Status {
    give_string(name, || Ok(need(solver, "the solver")?.green()))
}

/// What runs the solver, in a few words. Free them with `fftx_string_destroy`.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_backend(
    solver: Option<&Poisson>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> Status {
    give_string(text, || Ok(need(solver, "the solver")?.backend()))
}

/// The most threads that a solve uses.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_threads(
    solver: Option<&Poisson>,
    threads: Option<&mut MaybeUninit<c_int>>,
) -> Status {
    give(threads, || Ok(need(solver, "the solver")?.threads()))
}

/// Makes another handle that shares the code and the kernel.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_copy(
    solver: Option<&Poisson>,
    copy: Option<&mut MaybeUninit<*mut Poisson>>,
) -> Status {
    give_copy(copy, solver, "the solver")
}

/// Frees the solver.
#[unsafe(no_mangle)]
pub extern "C" fn fftx_poisson_destroy(solver: Option<Box<Poisson>>) {
    drop(solver);
}
