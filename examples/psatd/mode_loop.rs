//! The same step without fftx: for each mode, direct sums and the vector formulas. It suits only tiny grids.

use crate::step::{B, E, J, RHO, Yee, is_centred, wavenumber};
use fftx::Complex64;
use fftx::ndarray::{Array3, indices, s};
use std::array::from_fn;
use std::f64::consts::PI;

/// The new E and B, on all their points.
pub fn advance(yee: &Yee, dt: f64, inputs: &[Array3<f64>; 11]) -> [Array3<f64>; 6] {
    let [n0, n1, n2] = yee.cells;
    let mut outputs: [_; 6] = from_fn(|field| Array3::zeros(yee.extents(field)));
    for (m0, m1, m2) in indices([n0, n1, n2 / 2 + 1]) {
        let radians: [f64; 3] = from_fn(|axis| wavenumber([m0, m1, m2][axis], yee.cells[axis]));
        // The mode at a point of a field. A Nyquist mode is a cosine about the nodes, so it vanishes between them.
        let wave = |field, (i, j, k): (usize, usize, usize)| -> Complex64 {
            let along = |axis: usize| {
                let position = [i, j, k][axis] as f64 + if is_centred(field, axis) { 0.5 } else { 0.0 };
                let value = Complex64::cis(radians[axis] * position);
                if (radians[axis] - PI).abs() < 1e-9 { value.re.into() } else { value }
            };
            (0..3).map(along).product()
        };
        let amplitudes = from_fn(|field| {
            let period = inputs[field].slice(s![..n0, ..n1, ..n2]);
            period.indexed_iter().map(|(at, value)| wave(field, at).conj() * value).sum()
        });
        // A mode inside the half spectrum also stands for its conjugate.
        let weight = if 2 * m2 % n2 == 0 { 1.0 } else { 2.0 } / (n0 * n1 * n2) as f64;
        let advanced = advance_mode(yee, dt, radians.map(|radians| radians / yee.spacing), amplitudes);
        for (field, output) in outputs.iter_mut().enumerate() {
            output
                .indexed_iter_mut()
                .for_each(|(at, value)| *value += weight * (advanced[field] * wave(field, at)).re);
        }
    }
    outputs
}

fn advance_mode(yee: &Yee, dt: f64, k: [f64; 3], x: [Complex64; 11]) -> [Complex64; 6] {
    let (c, epsilon) = (yee.light_speed, yee.permittivity);
    let k_squared: f64 = k.iter().map(|k| k * k).sum();
    let omega = c * k_squared.sqrt();
    let [cosine, sine, x1, x2, x3] = if k_squared > 0.0 {
        let (cosine, sine, scale) = ((omega * dt).cos(), (omega * dt).sin() / omega, epsilon * k_squared);
        [
            cosine,
            sine,
            (1.0 - cosine) / (c * c * scale),
            (1.0 - sine / dt) / scale,
            (cosine - sine / dt) / scale,
        ]
    } else {
        let scale = dt * dt / epsilon;
        [1.0, dt, scale / 2.0, c * c * scale / 6.0, -c * c * scale / 3.0]
    };
    from_fn(|field| {
        let (axis, next, last) = (field % 3, (field + 1) % 3, (field + 2) % 3);
        let curl = |vector: usize| Complex64::I * (k[next] * x[vector + last] - k[last] * x[vector + next]);
        let gradient = Complex64::I * k[axis] * (x2 * x[RHO + 1] - x3 * x[RHO]);
        match field {
            E..B => cosine * x[field] + c * c * sine * curl(B) - sine * x[J + axis] / epsilon - gradient,
            _ => cosine * x[field] - sine * curl(E) + x1 * curl(J),
        }
    })
}
