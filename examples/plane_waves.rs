//! Applies a local potential to a batch of wave functions, as a plane-wave electronic structure code does.
//!
//! Each band is a small cube of coefficients in a larger grid. It goes to real space, is multiplied by the
//! potential, and comes back to the same cube. Both transforms are pruned, and axis 0 counts the bands.
//!
//! The cube lies in a corner of the grid, and not around frequency 0. That multiplies each band by one plane wave,
//! which commutes with the potential and is divided out on the way back.

use fftx::ndarray::{Array3, Array4, Axis, Slice};
use fftx::prelude::*;
use std::f64::consts::TAU;

/// Runs `bands` cubes of `m`³ coefficients on a grid of `n`³ points, and compares with the exact result.
fn run(bands: usize, m: usize, n: usize) -> fftx::Result<()> {
    let (cubes, grids) = (GridBox::from_extents([bands, m, m, m]), GridBox::from_extents([bands, n, n, n]));
    let kinds = |kind| [Kind::Identity, kind, kind, kind];
    let to_real_space = plan_dft::<4, Complex64, Complex64>(kinds(Kind::Idft), cubes, grids, grids)?;
    let to_coefficients = plan_dft::<4, Complex64, Complex64>(kinds(Kind::Dft), grids, cubes, grids)?;

    let builder = GraphBuilder::new();
    let waves = builder.input::<Complex64>("bands", cubes).apply(&to_real_space);
    let product = waves * builder.input::<f64>("potential", grids) / n.pow(3) as f64;
    builder.output("result", product.apply(&to_coefficients));
    let apply_potential = compile_graph(&Context::new(), &builder.finish()?)?;

    let mut random = fastrand::Rng::with_seed(1);
    let mut draw = || Complex64::new(random.f64() - 0.5, random.f64() - 0.5);
    let coefficients = Array4::from_shape_simple_fn(cubes.extents(), &mut draw);
    let mut result = Array4::<Complex64>::zeros(cubes.extents());
    for iteration in 1..=2 {
        // A potential with one harmonic on each axis couples each coefficient to its six neighbours.
        let harmonics = [draw(), draw(), draw()];
        let along =
            |axis: usize, at: usize| 2.0 * (harmonics[axis] * Complex64::cis(TAU * at as f64 / n as f64)).re;
        let potential = Array3::from_shape_fn([n; 3], |(i, j, k)| along(0, i) + along(1, j) + along(2, k));
        // A stride of 0 shares one potential among the bands, without a copy.
        let shared = potential.broadcast(grids.extents()).expect("the last three extents are the same");
        let call = apply_potential.call().input("bands", coefficients.view()).input("potential", shared);
        call.output("result", result.view_mut()).run()?;

        let mut exact = Array4::<Complex64>::zeros(cubes.extents());
        let (lower, upper) = (Slice::from(..m - 1), Slice::from(1..));
        for (axis, harmonic) in (1..).map(Axis).zip(harmonics) {
            exact.slice_axis_mut(axis, upper).scaled_add(harmonic, &coefficients.slice_axis(axis, lower));
            exact
                .slice_axis_mut(axis, lower)
                .scaled_add(harmonic.conj(), &coefficients.slice_axis(axis, upper));
        }
        let error =
            ((&result - &exact).mapv(|z| z.norm_sqr()).sum() / exact.mapv(|z| z.norm_sqr()).sum()).sqrt();
        println!("potential {iteration} on {bands} bands of {m}³ in {n}³: relative error {error:.1e}");
        assert!(error < 1e-14);
    }
    Ok(())
}

fn main() -> fftx::Result<()> {
    run(64, 23, 48)
}

#[test]
fn the_potential_couples_neighbouring_coefficients() -> fftx::Result<()> {
    run(5, 5, 12)
}
