//! The peer's mode loop: one vectorised pass over the spectra, in place, with every coefficient in a table.

use super::step::{B, E, INPUTS, J, OUTPUTS, RHO, Yee, shift_factor, wavenumber};
use crate::Result;
use crate::cpu::arrays::{HugeArray, pitch, rows_mut, with_widest_vectors};
use crate::cpu::team::Team;
use fftx::Complex64;
use fftx::ndarray::{ArrayViewMut3, Axis, ShapeBuilder};
use std::array::from_fn;

/// The modes that go through the arithmetic together.
const LANES: usize = 32;

/// One real number for each of those modes.
type Lanes = [f64; LANES];

/// The planes of the half spectrum, and the modes in each.
fn shape(yee: &Yee) -> [usize; 2] {
    [yee.cells[0], yee.cells[1] * (yee.cells[2] / 2 + 1)]
}

/// The half spectra of the 11 inputs. The first six become those of the outputs.
pub struct Spectra {
    values: HugeArray<Complex64>,
    shape: [usize; 2],
    /// From one field to the next. It keeps the 11 streams in different sets of the cache.
    pitch: usize,
}

impl Spectra {
    pub fn new(yee: &Yee) -> Result<Self> {
        let shape = shape(yee);
        let pitch = pitch(shape[0] * shape[1]);
        Ok(Self { values: HugeArray::zeros(INPUTS.len() * pitch)?, shape, pitch })
    }

    pub fn field(&mut self, field: usize) -> &mut [Complex64] {
        &mut self.values[field * self.pitch..][..self.pitch]
    }
}

/// What depends on one axis: k, and the real and imaginary parts of the shift from the centres to the nodes.
fn along(yee: &Yee, axis: usize, frequency: usize) -> [f64; 3] {
    let shift = shift_factor(frequency, yee.cells[axis], -0.5);
    [wavenumber(frequency, yee.cells[axis]) / yee.spacing, shift.re, shift.im]
}

pub struct ModeLoop {
    yee: Yee,
    /// [`along`] axis 0, for each plane.
    planes: Vec<[f64; 3]>,
    /// [`along`] axes 1 and 2, for each group of modes in a plane.
    groups: Vec<[[Lanes; 3]; 2]>,
    /// C, S, X₁, X₂ and X₃ over the number of cells, for each group of the planes up to the middle one.
    coefficients: HugeArray<[Lanes; 5]>,
    team: Team<()>,
}

impl ModeLoop {
    pub fn new(yee: &Yee, dt: f64, threads: usize) -> Result<Self> {
        let ([count, modes], width) = (shape(yee), yee.cells[2] / 2 + 1);
        let planes: Vec<_> = (0..count).map(|plane| along(yee, 0, plane)).collect();
        let group = |first: usize| {
            let frequencies = |lane: usize| [(first + lane) / width, (first + lane) % width];
            from_fn(|axis| {
                from_fn(|part| from_fn(|lane| along(yee, axis + 1, frequencies(lane)[axis])[part]))
            })
        };
        let groups: Vec<[[Lanes; 3]; 2]> = (0..modes).step_by(LANES).map(group).collect();

        let mut coefficients = HugeArray::<[Lanes; 5]>::zeros((count / 2 + 1) * groups.len())?;
        let (c, cells) = (yee.light_speed, yee.cells.iter().product::<usize>() as f64);
        for (index, tables) in coefficients.iter_mut().enumerate() {
            let (plane, group) = (planes[index / groups.len()], &groups[index % groups.len()]);
            for lane in 0..LANES {
                let k_squared = plane[0].powi(2) + group[0][0][lane].powi(2) + group[1][0][lane].powi(2);
                let (omega, scale) = (c * k_squared.sqrt(), yee.permittivity * k_squared);
                let (cosine, sine) = ((omega * dt).cos(), (omega * dt).sin() / omega);
                let [x1, x2, x3] =
                    [(1.0 - cosine) / (c * c), 1.0 - sine / dt, cosine - sine / dt].map(|x| x / scale);
                let values =
                    if k_squared > 0.0 { [cosine, sine, x1, x2, x3] } else { [1.0, dt, 0.0, 0.0, 0.0] };
                tables.iter_mut().zip(values).for_each(|(table, value)| table[lane] = value / cells);
            }
        }
        Ok(Self { yee: *yee, planes, groups, coefficients, team: Team::new(threads, || Ok(()))? })
    }

    pub fn run(&self, spectra: &mut Spectra) -> Result<()> {
        let Spectra { values, shape: [count, modes], pitch } = spectra;
        let shape = [INPUTS.len(), *count, *modes].strides([*pitch, *modes, 1]);
        self.team.for_each_plane(ArrayViewMut3::from_shape(shape, values)?, Axis(1), |(), plane, fields| {
            let mut rows = rows_mut(fields);
            let mut rows = from_fn(|_| rows.next().expect("there is a row for each input"));
            with_widest_vectors(
                #[inline(always)]
                || self.advance_plane(plane, &mut rows),
            );
        });
        Ok(())
    }

    #[inline(always)]
    fn advance_plane(&self, plane: usize, fields: &mut [&mut [Complex64]; 11]) {
        let coefficients = &self.coefficients[plane.min(self.planes.len() - plane) * self.groups.len()..];
        // Local copies with the parts apart cannot alias, and need no shuffles, so the arithmetic vectorises.
        let mut local = [[[0.0; LANES]; 2]; 11];
        for (index, (group, coefficients)) in self.groups.iter().zip(coefficients).enumerate() {
            let first = index * LANES;
            for ([re, im], field) in local.iter_mut().zip(&*fields) {
                for ((re, im), value) in re.iter_mut().zip(im).zip(&field[first..]) {
                    (*re, *im) = (value.re, value.im);
                }
            }
            self.advance_group(self.planes[plane], group, coefficients, &mut local);
            for ([re, im], field) in local[..OUTPUTS.len()].iter().zip(&mut *fields) {
                for ((&re, &im), value) in re.iter().zip(im).zip(&mut field[first..]) {
                    *value = Complex64::new(re, im);
                }
            }
        }
    }

    #[inline(always)]
    fn advance_group(
        &self,
        plane: [f64; 3],
        group: &[[Lanes; 3]; 2],
        coefficients: &[Lanes; 5],
        local: &mut [[Lanes; 2]; 11],
    ) {
        let (c_squared, per_permittivity) = (self.yee.light_speed.powi(2), self.yee.permittivity.recip());
        let ([second, third], [cosine, sine, x1, x2, x3]) = (group, coefficients);
        for lane in 0..LANES {
            let k = [plane[0], second[0][lane], third[0][lane]];
            let shift = |along: &[Lanes; 3]| Complex64::new(along[1][lane], along[2][lane]);
            let edges = [Complex64::new(plane[1], plane[2]), shift(second), shift(third)];
            let faces = [edges[1] * edges[2], edges[2] * edges[0], edges[0] * edges[1]];
            let [cosine, sine, x1, x2, x3] = [cosine[lane], sine[lane], x1[lane], x2[lane], x3[lane]];

            let read = |field: usize| Complex64::new(local[field][0][lane], local[field][1][lane]);
            let vector = |first: usize, shifts: [Complex64; 3]| {
                [read(first) * shifts[0], read(first + 1) * shifts[1], read(first + 2) * shifts[2]]
            };
            let (e, b, j) = (vector(E, edges), vector(B, faces), vector(J, edges));
            let charge = x2 * read(RHO + 1) - x3 * read(RHO);
            let mixed = [x1 * j[0] - sine * e[0], x1 * j[1] - sine * e[1], x1 * j[2] - sine * e[2]];
            let mut write = |field: usize, value: Complex64| {
                (local[field][0][lane], local[field][1][lane]) = (value.re, value.im);
            };
            let times_i = |z: Complex64| Complex64::new(-z.im, z.re);
            each_axis(
                #[inline(always)]
                |axis, next, last| {
                    let cross = |v: [Complex64; 3]| k[next] * v[last] - k[last] * v[next];
                    let turned = times_i(c_squared * sine * cross(b) - k[axis] * charge);
                    let electric = cosine * e[axis] - sine * per_permittivity * j[axis] + turned;
                    write(E + axis, electric * edges[axis].conj());
                    write(B + axis, (cosine * b[axis] + times_i(cross(mixed))) * faces[axis].conj());
                },
            );
        }
    }
}

/// Calls `work` with each axis and the two that follow it. A loop would keep the loop around it from vectorising.
#[inline(always)]
fn each_axis(mut work: impl FnMut(usize, usize, usize)) {
    work(0, 1, 2);
    work(1, 2, 0);
    work(2, 0, 1);
}
