//! FFTW's real transforms between the staggered arrays and their spectra.

use super::modes::Spectra;
use super::step::Yee;
use crate::batch::{Batch, Direction};
use crate::cpu::arrays::{HugeArray, rows_mut};
use crate::cpu::fftw::Transform;
use crate::cpu::team::Team;
use crate::{Result, timing};
use fftx::Precision;
use fftx::ndarray::{ArrayViewMut3, Axis, Slice};

/// The transforms of all the inputs, or of all the outputs.
pub struct Transforms {
    yee: Yee,
    direction: Direction,
    way: Way,
}

enum Way {
    /// A plan for each field, with the strides of its array.
    Direct(Vec<Transform>),
    /// One plan in place on a spectrum, and a copy.
    Copied(Transform, Team<()>),
}

impl Transforms {
    /// Plans both ways, and keeps the one that is faster on these arrays.
    pub fn fastest(
        yee: &Yee,
        direction: Direction,
        threads: usize,
        fields: &mut [HugeArray<f64>],
        spectra: &mut Spectra,
    ) -> Result<Self> {
        let batch = Batch::dense(direction, &yee.cells, 1);
        let direct =
            |field| Transform::threaded(&batch.within(&yee.extents(field)), Precision::Double, threads);
        let ways = [
            Way::Direct((0..fields.len()).map(direct).collect::<Result<_>>()?),
            Way::Copied(Transform::in_place(&batch, threads)?, Team::new(threads, || Ok(()))?),
        ];
        let ways = ways.map(|way| Self { yee: *yee, direction, way });
        timing::faster(ways, |way, calls| timing::time(calls, || way.run(fields, spectra)))
    }

    /// Transforms each field, leaving out its last nodal planes. The inverse destroys the spectra.
    pub fn run(&self, fields: &mut [HugeArray<f64>], spectra: &mut Spectra) -> Result<()> {
        for (field, values) in fields.iter_mut().enumerate() {
            let spectrum = bytemuck::cast_slice_mut::<_, f64>(spectra.field(field));
            match (&self.way, self.direction) {
                (Way::Direct(plans), Direction::RealForward) => plans[field].run(values, spectrum),
                (Way::Direct(plans), _) => plans[field].run(spectrum, values),
                (Way::Copied(plan, team), direction) => {
                    let [a, b, c] = self.yee.cells;
                    let (extents, padded) = (self.yee.extents(field), [a, b, 2 * (c / 2 + 1)]);
                    if direction == Direction::RealForward {
                        self.copy(team, (values, extents), (spectrum, padded))?;
                        plan.run_in_place(spectrum);
                    } else {
                        plan.run_in_place(spectrum);
                        self.copy(team, (spectrum, padded), (values, extents))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Copies one period between row-major arrays, each with its extents.
    fn copy(&self, team: &Team<()>, from: (&[f64], [usize; 3]), to: (&mut [f64], [usize; 3])) -> Result<()> {
        let ((from, [_, rows, pitch]), mut to) = (from, ArrayViewMut3::from_shape(to.1, to.0)?);
        to.slice_each_axis_inplace(|axis| Slice::from(..self.yee.cells[axis.axis.0]));
        team.for_each_plane(to, Axis(0), |(), i, plane| {
            for (row, values) in rows_mut(plane).zip(from[i * rows * pitch..].chunks(pitch)) {
                row.copy_from_slice(&values[..row.len()]);
            }
        });
        Ok(())
    }
}
