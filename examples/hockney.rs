//! The potential of a charge in free space, by Hockney's method: a cyclic convolution on a box of twice the size.
//!
//! The plan says to pad, transform, multiply, transform back and extract. The compiled code neither stores the
//! padding nor computes what is thrown away.

use fftx::ndarray::Array3;
use fftx::prelude::*;
use std::f64::consts::PI;

/// 1/(4πr) on unit cells, with the value at 0 that makes the solve fourth order.
fn green(offset: [usize; 3]) -> f64 {
    let distance = (offset.iter().map(|d| d * d).sum::<usize>() as f64).sqrt();
    (if distance > 0.0 { 1.0 / distance } else { 2.837297479480619 }) / (4.0 * PI)
}

/// Solves on `n`³ cells, and compares some points with the direct sum.
fn run(n: usize) -> fftx::Result<()> {
    let context = Context::new();
    let (cells, doubled) = (GridBox::from_extents([n; 3]), GridBox::from_extents([2 * n; 3]));
    let spectrum = doubled.half_spectrum(2);

    // The symbol is the transform of the kernel, whose negative offsets wrap around.
    let samples =
        Array3::from_shape_fn(doubled.extents(), |(i, j, k)| green([i, j, k].map(|d| d.min(2 * n - d))));
    let mut symbol = Array3::<Complex64>::zeros(spectrum.extents());
    compile(&context, &plan_dft([Kind::Dft; 3], doubled, spectrum, doubled)?)?
        .run(samples.view(), symbol.view_mut())?;

    let plan = plan_dft::<3, f64, Complex64>([Kind::Dft; 3], cells, spectrum, doubled)?
        .then(kernel(|k| symbol[k.0.map(|k| k as usize)].re, spectrum, normalization(doubled))?)?
        .then(plan_dft([Kind::Idft; 3], spectrum, cells, doubled)?)?;
    let solve = compile(&context, &plan)?;

    let mut random = fastrand::Rng::with_seed(1);
    let charge = Array3::from_shape_simple_fn(cells.extents(), || random.f64());
    let mut potential = Array3::<f64>::zeros(cells.extents());
    solve.run(charge.view(), potential.view_mut())?;

    for [x, y, z] in [[0, 0, 0], [n / 2, n / 3, n / 4], [n - 1, 0, n - 1]] {
        let term = |((i, j, k), value)| value * green([x.abs_diff(i), y.abs_diff(j), z.abs_diff(k)]);
        let (found, direct) = (potential[[x, y, z]], charge.indexed_iter().map(term).sum::<f64>());
        println!("φ({x},{y},{z}) = {found:.8}, and by the direct sum {direct:.8}");
        assert!((found / direct - 1.0).abs() < 1e-12);
    }
    Ok(())
}

fn main() -> fftx::Result<()> {
    run(64)
}

#[test]
fn the_potential_is_the_direct_sum() -> fftx::Result<()> {
    run(11)
}
