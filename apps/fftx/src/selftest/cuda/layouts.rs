//! Device arrays that are parts of larger ones, which are full of NaN.

use super::card::Buffer;
use super::subject::{RUNS, Subject, handle, require_agreement, same_bits};
use anyhow::{Context, Result, ensure};
use fftx::RawArray;
use fftx::ndarray::{ArrayView3, ArrayViewMut3, ShapeBuilder, Slice};

#[derive(Clone, Copy, Debug)]
struct Layout {
    ghosts: isize,
    steps: [isize; 3],
    column_major: bool,
}

const GHOSTED: Layout = Layout { ghosts: 3, steps: [1; 3], column_major: false };
const STEPPED: Layout = Layout { ghosts: 0, steps: [1, 2, 3], column_major: false };
const REVERSED: Layout = Layout { ghosts: 0, steps: [-1; 3], column_major: false };
const FORTRAN: Layout = Layout { ghosts: 1, steps: [1, -2, 1], column_major: true };

impl Layout {
    fn whole(self, extents: [usize; 3]) -> [usize; 3] {
        std::array::from_fn(|axis| extents[axis] * self.steps[axis].unsigned_abs() + 2 * self.ghosts as usize)
    }

    fn poisoned(self, extents: [usize; 3]) -> Vec<f64> {
        vec![f64::NAN; self.whole(extents).iter().product()]
    }

    /// The part of `values` that a plan uses.
    fn part(self, extents: [usize; 3], values: &mut [f64]) -> Result<ArrayViewMut3<'_, f64>> {
        let mut array = ArrayViewMut3::from_shape(self.whole(extents).set_f(self.column_major), values)?;
        array.slice_each_axis_inplace(|axis| {
            Slice::new(self.ghosts, Some(axis.len as isize - self.ghosts), self.steps[axis.axis.index()])
        });
        Ok(array)
    }

    /// That part of a copy of `values` at `address`.
    fn on_device(self, extents: [usize; 3], values: &mut [f64], address: u64) -> Result<RawArray> {
        let start = values.as_ptr().addr();
        let part = self.part(extents, values)?;
        Ok(RawArray::strided(address + (part.as_ptr().addr() - start) as u64, part.strides()))
    }
}

/// Each layout, as input and as output, gives the dense result, and nothing outside the box is written.
pub fn check(subject: &Subject<3, f64, f64>) -> Result<String> {
    let mut worst = 0f64;
    for (from, to) in [(GHOSTED, GHOSTED), (STEPPED, REVERSED), (REVERSED, STEPPED), (FORTRAN, FORTRAN)] {
        worst = worst.max(between(subject, from, to).with_context(|| format!("from {from:?} to {to:?}"))?);
    }
    Ok(format!("largest error {worst:.1e}"))
}

fn between(subject: &Subject<3, f64, f64>, from: Layout, to: Layout) -> Result<f64> {
    let (reads, writes) = (subject.input_extents, subject.output_extents);
    let (mut values, mut blank) = (from.poisoned(reads), to.poisoned(writes));
    from.part(reads, &mut values)?.assign(&ArrayView3::from_shape(reads, &subject.input)?);
    let stream = subject.card.driver.new_stream()?;
    let (input, output) = (Buffer::upload(&stream, &values)?, Buffer::upload(&stream, &blank)?);
    let source = from.on_device(reads, &mut values, input.address())?;
    let target = to.on_device(writes, &mut blank, output.address())?;
    for _ in 0..RUNS {
        // SAFETY: ndarray placed both parts inside their buffers, which are freed in the order of this stream.
        unsafe { subject.compiled.run_on_device(source, target, handle(&stream)) }?;
    }
    let mut result = output.download()?;
    let mut part = to.part(writes, &mut result)?;
    let error = require_agreement(part.iter().copied(), &subject.expected)?;
    part.fill(f64::NAN);
    ensure!(same_bits(&result, &blank), "a value outside the output's box was written");
    ensure!(same_bits(&input.download()?, &values), "the input was changed");
    Ok(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_has_the_extents_of_the_box() {
        for layout in [GHOSTED, STEPPED, REVERSED, FORTRAN] {
            assert_eq!(layout.part([4, 5, 7], &mut layout.poisoned([4, 5, 7])).unwrap().shape(), [4, 5, 7]);
        }
    }
}
