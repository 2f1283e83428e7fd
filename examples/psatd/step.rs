//! One step of Maxwell's equations by the pseudo-spectral analytic time-domain method, as a graph.
//!
//! With C = cos(ck·dt) and S = sin(ck·dt)/(ck), each mode becomes
//!
//! ```text
//! E' = C·E + i c² S (k × B) − S·J/ε₀ − i k (X₂ ρ_new − X₃ ρ_old)
//! B' = C·B − i S (k × E) + i X₁ (k × J)
//! X₁ = (1 − C)/(ε₀c²k²),  X₂ = (1 − S/dt)/(ε₀k²),  X₃ = (C − S/dt)/(ε₀k²)
//! ```

use fftx::ndarray::{ArrayView3, ArrayViewMut3, Axis, Slice};
use fftx::prelude::*;
use fftx::{CompiledGraph, Graph, Value};
use std::array::from_fn;
use std::f64::consts::PI;

/// The fields that a step reads.
pub const INPUTS: [&str; 11] = ["ex", "ey", "ez", "bx", "by", "bz", "jx", "jy", "jz", "rho_old", "rho_new"];
/// The fields that it writes, which lie where the first six inputs do.
pub const OUTPUTS: [&str; 6] = ["ex_new", "ey_new", "ez_new", "bx_new", "by_new", "bz_new"];

/// The place in [`INPUTS`] of E's first component.
pub const E: usize = 0;
/// That of B's.
pub const B: usize = 3;
/// That of J's.
pub const J: usize = 6;
/// That of the old ρ, which the new one follows.
pub const RHO: usize = 9;

/// Whether a field lies at the cells' centres along `axis`, half a cell above the nodes.
pub fn is_centred(field: usize, axis: usize) -> bool {
    match field {
        B..J => field - B != axis,
        RHO.. => false,
        _ => field % 3 == axis,
    }
}

/// How fields move between their own points and the nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// By `resample` nodes, before and after the transforms.
    Resampled,
    /// By factors on the matrix's columns and rows, which leaves 17 transforms.
    Folded,
}

/// A periodic Yee grid of cubic cells, and the constants of the vacuum in the same units.
#[derive(Clone, Copy, Debug)]
pub struct Yee {
    /// The cells on each axis.
    pub cells: [usize; 3],
    /// The side of a cell.
    pub spacing: f64,
    /// c.
    pub light_speed: f64,
    /// ε₀.
    pub permittivity: f64,
}

impl Yee {
    /// The extents of a field's array: n on a centred axis, and n + 1 on a nodal one.
    pub fn extents(&self, field: usize) -> [usize; 3] {
        from_fn(|axis| self.cells[axis] + usize::from(!is_centred(field, axis)))
    }

    /// The step, with `dt` as a scalar of each call. Its outputs lack the last nodal planes.
    pub fn graph(&self, form: Form) -> fftx::Result<Graph> {
        let grid = GridBox::from_extents(self.cells);
        let spectrum = grid.half_spectrum(2);
        let forward = plan_dft::<3, f64, Complex64>([Kind::Dft; 3], grid, spectrum, grid)?;
        let inverse = plan_dft::<3, Complex64, f64>([Kind::Idft; 3], spectrum, grid, grid)?;
        let builder = GraphBuilder::new();

        // Two ways to sample a field `cells` further up each of its centred axes.
        let shift = |field, cells| {
            resample::<3, f64>(grid, grid, from_fn(|axis| if is_centred(field, axis) { cells } else { 0.0 }))
        };
        let phase = |field, cells: f64| {
            let factor = |axis: usize| {
                builder.axis_table(spectrum, axis, |k| shift_factor(k as usize, self.cells[axis], cells))
            };
            (0..3).filter(|&axis| is_centred(field, axis)).map(factor).collect::<Vec<_>>()
        };

        let mut spectra = Vec::new();
        for (field, name) in INPUTS.into_iter().enumerate() {
            let stored = GridBox::from_extents(self.extents(field));
            let values = builder.input::<f64>(name, stored).apply(&extract_box::<3, f64>(stored, grid)?);
            spectra.push(match form {
                Form::Resampled => values.apply(&shift(field, -0.5)?).apply(&forward),
                Form::Folded => phase(field, -0.5).into_iter().fold(values.apply(&forward), |a, b| a * b),
            });
        }
        let k = from_fn(|axis| builder.wavenumber(spectrum, grid, axis) / self.spacing);
        let advanced: [_; 6] = builder.matrix(self.entries(k, builder.scalar::<f64>("dt")), &spectra);
        for (field, name) in OUTPUTS.into_iter().enumerate() {
            let modes = advanced[field] / normalization(grid);
            let values = match form {
                Form::Resampled => modes.apply(&inverse).apply(&shift(field, 0.5)?),
                Form::Folded => phase(field, 0.5).into_iter().fold(modes, |a, b| a * b).apply(&inverse),
            };
            builder.output(name, values);
        }
        builder.finish()
    }

    /// The 33 entries of the 6 × 11 matrix of each mode.
    fn entries<'g>(&self, k: [Value<'g, 3>; 3], dt: Value<'g, 3>) -> Vec<(usize, usize, Value<'g, 3>)> {
        let (c, epsilon, i) = (self.light_speed, self.permittivity, Complex64::I);
        let k_squared = k[0] * k[0] + k[1] * k[1] + k[2] * k[2];
        let omega = c * k_squared.sqrt();
        let cosine = (omega * dt).cos();
        let sine = k_squared.if_positive((omega * dt).sin() / omega, dt);
        // Each X is multiplied by a component of k, so any finite value serves at k = 0.
        let coulomb = k_squared.if_positive(1.0 / (epsilon * k_squared), 0.0);
        let mean = sine * (1.0 / dt);
        let [x1, x2, x3] = [(1.0 - cosine) / (c * c), 1.0 - mean, cosine - mean].map(|x| x * coulomb);

        let mut entries = Vec::new();
        for axis in 0..3 {
            entries.extend([
                (E + axis, E + axis, cosine),
                (E + axis, J + axis, sine / -epsilon),
                (E + axis, RHO, i * (k[axis] * x3)),
                (E + axis, RHO + 1, -i * (k[axis] * x2)),
                (B + axis, B + axis, cosine),
            ]);
            let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
            for (to, from, factor) in [(E, B, c * c * sine), (B, E, -sine), (B, J, x1)] {
                entries.push((to + axis, from + last, i * (factor * k[next])));
                entries.push((to + axis, from + next, -i * (factor * k[last])));
            }
        }
        entries
    }

    /// Runs the compiled [`graph`](Self::graph) on arrays of the fields' [`extents`](Self::extents).
    pub fn advance(
        &self,
        step: &CompiledGraph,
        dt: f64,
        inputs: [ArrayView3<'_, f64>; 11],
        mut outputs: [ArrayViewMut3<'_, f64>; 6],
    ) -> fftx::Result<()> {
        let mut call = step.call().scalar("dt", dt);
        for (name, input) in INPUTS.into_iter().zip(inputs) {
            call = call.input(name, input);
        }
        for (name, output) in OUTPUTS.into_iter().zip(&mut outputs) {
            call =
                call.output(name, output.slice_each_axis_mut(|axis| Slice::from(..self.cells[axis.axis.0])));
        }
        call.run()?;
        outputs.into_iter().for_each(|output| self.wrap(output));
        Ok(())
    }

    /// Fills the last plane of each nodal axis. The grid is periodic, so it is the first plane again.
    pub fn wrap(&self, mut field: ArrayViewMut3<'_, f64>) {
        for (axis, n) in (0..).map(Axis).zip(self.cells) {
            if field.len_of(axis) > n {
                let (cells, mut last) = field.view_mut().split_at(axis, n);
                last.assign(&cells.slice_axis(axis, Slice::from(..1)));
            }
        }
    }
}

/// What a shift by `cells` multiplies frequency `k` of `n` by. At n/2 it is real, so that a real field stays real.
pub fn shift_factor(k: usize, n: usize, cells: f64) -> Complex64 {
    let factor = Complex64::cis(wavenumber(k, n) * cells);
    if 2 * k == n { factor.re.into() } else { factor }
}

/// The radians in a cell of frequency `k` of `n`. Those above n/2 count as negative.
pub fn wavenumber(k: usize, n: usize) -> f64 {
    2.0 * PI * (k as f64 - if 2 * k > n { n as f64 } else { 0.0 }) / n as f64
}
