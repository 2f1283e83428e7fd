//! Maxwell's equations on a staggered grid: a graph with 11 inputs, 6 outputs and a sparse matrix for each mode.
//!
//! `step.rs` is the algorithm. This file checks it against an exact wave, and against `mode_loop.rs`.

mod mode_loop;
mod step;

use fftx::ndarray::Array3;
use fftx::prelude::*;
use std::array::from_fn;
use step::{B, Form, J, Yee, is_centred, wavenumber};

const FORMS: [Form; 2] = [Form::Resampled, Form::Folded];

/// Takes `steps` steps with the same sources, and returns E and B.
fn evolve(
    yee: &Yee,
    form: Form,
    dt: f64,
    steps: usize,
    mut fields: [Array3<f64>; 11],
) -> fftx::Result<[Array3<f64>; 6]> {
    let step = compile_graph(&Context::new(), &yee.graph(form)?)?;
    let mut next: [_; 6] = from_fn(|field| Array3::from_elem(yee.extents(field), f64::NAN));
    for _ in 0..steps {
        yee.advance(&step, dt, fields.each_ref().map(Into::into), next.each_mut().map(Into::into))?;
        fields[..J].swap_with_slice(&mut next);
    }
    Ok(from_fn(|field| std::mem::take(&mut fields[field])))
}

/// The largest difference at any point of E and B, or NaN if there is one.
fn distance(found: &[Array3<f64>; 6], expected: &[Array3<f64>]) -> f64 {
    let differences = found.iter().zip(expected).flat_map(|(found, expected)| found - expected);
    differences.map(f64::abs).max_by(f64::total_cmp).unwrap_or(f64::NAN)
}

/// Carries the mode (1,2,3) through the vacuum on `n`³ cells for 100 steps, with c = dx = dt = 1. Its amplitude is
/// 1, so an error in the fields bounds that of its phase.
fn vacuum_mode(n: usize, form: Form) -> fftx::Result<()> {
    let yee = Yee { cells: [n; 3], spacing: 1.0, light_speed: 1.0, permittivity: 1.0 };
    let k = [1, 2, 3].map(|mode| wavenumber(mode, n));
    // E, B and k are at right angles, in that order.
    let (electric, magnetic) =
        ([1.0, 1.0, -1.0].map(|e| e / 3f64.sqrt()), [-5.0, 4.0, -1.0].map(|b| b / 42f64.sqrt()));
    let wave = |phase: f64| {
        from_fn(|field| {
            let amplitude = match field {
                ..B => electric[field],
                B..J => magnetic[field - B],
                _ => 0.0,
            };
            Array3::from_shape_fn(yee.extents(field), |(x, y, z)| {
                let position =
                    |axis: usize| [x, y, z][axis] as f64 + if is_centred(field, axis) { 0.5 } else { 0.0 };
                amplitude * ((0..3).map(|axis| k[axis] * position(axis)).sum::<f64>() - phase).cos()
            })
        })
    };
    let phase = 100.0 * k.iter().map(|k| k * k).sum::<f64>().sqrt();
    let error = distance(&evolve(&yee, form, 1.0, 100, wave(0.0))?, &wave(phase));
    println!("{form:?}: after 100 steps on {n}³, the wave is within {error:.1e} of that with phase {phase}");
    assert!(error < 1e-11);
    Ok(())
}

/// Takes one step from noise in every field and source, which excites the Nyquist modes too.
fn step_with_sources(cells: [usize; 3]) -> fftx::Result<()> {
    let (yee, dt) = (Yee { cells, spacing: 0.7, light_speed: 1.3, permittivity: 0.9 }, 0.4);
    let mut random = fastrand::Rng::with_seed(1);
    let fields = from_fn(|field| Array3::from_shape_simple_fn(yee.extents(field), || random.f64() - 0.5));
    let [resampled, folded] = FORMS.map(|form| evolve(&yee, form, dt, 1, fields.clone()));
    let (resampled, folded, plain) = (resampled?, folded?, mode_loop::advance(&yee, dt, &fields));
    let errors = [distance(&resampled, &folded), distance(&resampled, &plain), distance(&folded, &plain)];
    let [forms, first, second] = errors;
    println!(
        "with sources, the forms differ by {forms:.1e}, and from the mode loop by {first:.1e} and {second:.1e}"
    );
    assert!(errors.iter().all(|&error| error < 1e-13));
    Ok(())
}

fn main() -> fftx::Result<()> {
    step_with_sources([8, 6, 10])?;
    FORMS.into_iter().try_for_each(|form| vacuum_mode(80, form))
}

#[test]
fn the_vacuum_mode_keeps_its_phase() -> fftx::Result<()> {
    FORMS.into_iter().try_for_each(|form| vacuum_mode(80, form))
}

#[test]
fn both_forms_agree_with_the_mode_loop() -> fftx::Result<()> {
    [[8, 6, 10], [5, 4, 7]].into_iter().try_for_each(step_with_sources)
}
