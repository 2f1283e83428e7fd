//! The periodic convolution of two fields that are both passed at each call: a graph with two inputs.

use fftx::ndarray::Array3;
use fftx::prelude::*;

/// Convolves noise on a grid of these extents, and compares some points with the direct sum.
fn run(extents: [usize; 3]) -> fftx::Result<()> {
    let grid = GridBox::from_extents(extents);
    let spectrum = grid.half_spectrum(2);
    let forward = plan_dft::<3, f64, Complex64>([Kind::Dft; 3], grid, spectrum, grid)?;
    let inverse = plan_dft::<3, Complex64, f64>([Kind::Idft; 3], spectrum, grid, grid)?;

    let builder = GraphBuilder::new();
    let [f, g] = ["f", "g"].map(|name| builder.input::<f64>(name, grid).apply(&forward));
    builder.output("h", (f * g / normalization(grid)).apply(&inverse));
    let convolution = compile_graph(&Context::new(), &builder.finish()?)?;

    let mut random = fastrand::Rng::with_seed(1);
    let [f, g] = [(); 2].map(|()| Array3::from_shape_simple_fn(extents, || random.f64() - 0.5));
    let mut h = Array3::<f64>::zeros(extents);
    convolution.call().input("f", f.view()).input("g", g.view()).output("h", h.view_mut()).run()?;

    let [a, b, c] = extents;
    for [x, y, z] in [[0, 0, 0], [a / 2, b / 3, c / 4], [a - 1, 1, c - 1]] {
        let term = |((i, j, k), value)| value * g[[(x + a - i) % a, (y + b - j) % b, (z + c - k) % c]];
        let (found, direct) = (h[[x, y, z]], f.indexed_iter().map(term).sum::<f64>());
        println!("h({x},{y},{z}) = {found:.10}, and by the direct sum {direct:.10}");
        assert!((found - direct).abs() < 1e-13 * normalization(grid).sqrt());
    }
    Ok(())
}

fn main() -> fftx::Result<()> {
    run([48, 64, 100])
}

#[test]
fn the_convolution_is_the_direct_sum() -> fftx::Result<()> {
    run([6, 7, 10])
}
