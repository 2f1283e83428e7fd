//! Dense copies of a host's arrays, for code that cannot run on them where they lie.

use crate::Result;
use crate::arrays::Operands;
use fftx_core::element::Precision;
use fftx_core::layout::{Arrays, Layout};
use fftx_core::memory::Reals;

/// Calls `run` on the bytes of dense row-major inputs and outputs that stand for those of the call. An array is
/// copied only if it has another layout, or is an input in an output's place.
///
/// # Safety
/// `operands` must be arrays in the host's memory that lie as `arrays` says, and nothing else may write to them, or
/// read an output, meanwhile.
pub unsafe fn with_dense(
    arrays: &Arrays,
    precision: Precision,
    operands: Operands<'_>,
    run: impl FnOnce(&[&[u8]], &mut [&mut [u8]]) -> Result<()>,
) -> Result<()> {
    let is_in_place = |input: usize| arrays.in_place.iter().any(|pair| pair[0] == input);
    let inputs = Staged::all(&arrays.inputs, operands.inputs, precision, is_in_place)?;
    let outputs = Staged::all(&arrays.outputs, operands.outputs, precision, |_| false)?;
    // SAFETY: the caller vouches for the arrays. No slice overlaps an output's, since inputs in place are copies, and
    // the slices are gone when the outputs are copied back.
    unsafe {
        for input in &inputs {
            input.for_each_real(|own, dense| dense.copy_from_nonoverlapping(own, input.real));
        }
        let from: Vec<&[u8]> = inputs.iter().map(|input| &*input.dense).collect();
        run(&from, &mut outputs.iter().map(|output| &mut *output.dense).collect::<Vec<_>>())?;
        for output in &outputs {
            output.for_each_real(|own, dense| own.copy_from_nonoverlapping(dense, output.real));
        }
    }
    Ok(())
}

/// One array, and the dense one that stands for it.
struct Staged<'a> {
    layout: &'a Layout,
    addresses: &'a [usize],
    /// The bytes of a real.
    real: usize,
    dense: *mut [u8],
    /// The memory of the dense array, unless that is the array itself.
    copy: Option<Reals>,
}

impl<'a> Staged<'a> {
    fn all(
        layouts: &'a [Layout],
        mut rest: &'a [usize],
        precision: Precision,
        needs_copy: impl Fn(usize) -> bool,
    ) -> Result<Vec<Self>> {
        let stage = |(at, layout): (usize, &'a Layout)| {
            let addresses;
            (addresses, rest) = rest.split_at(layout.addresses());
            let (dense, real) = (Layout::dense(layout.element, &layout.extents), precision.bytes());
            let bytes = dense.span() * real;
            let mut copy = (*layout != dense || needs_copy(at))
                .then(|| Reals::zeros("a dense copy of an array", bytes.div_ceil(size_of::<f64>())))
                .transpose()?;
            let start = match &mut copy {
                Some(copy) => copy.as_mut_ptr().cast(),
                None => std::ptr::with_exposed_provenance_mut(addresses[0]),
            };
            Ok(Self {
                layout,
                addresses,
                real,
                dense: std::ptr::slice_from_raw_parts_mut(start, bytes),
                copy,
            })
        };
        layouts.iter().enumerate().map(stage).collect()
    }

    /// If there is a copy, calls `visit` with the address of each real in the array and in the copy.
    fn for_each_real(&self, mut visit: impl FnMut(*mut u8, *mut u8)) {
        let (Layout { element, extents, strides, part_stride }, Some(_)) = (self.layout, &self.copy) else {
            return;
        };
        let parts = [
            self.addresses[0],
            part_stride.map_or_else(|| self.addresses[1], |reals| self.addresses[0] + reals * self.real),
        ];
        let (last, mut dense) = (extents.len() - 1, self.dense.cast::<u8>());
        for row in ndarray::indices(&extents[..last]) {
            let start: i64 = (0..last).map(|axis| row[axis] as i64 * strides[axis]).sum();
            let start = start + self.layout.origin() as i64;
            for offset in
                (0..extents[last] as i64).map(|at| (start + at * strides[last]) as usize * self.real)
            {
                for part in &parts[..element.parts()] {
                    visit(std::ptr::with_exposed_provenance_mut(part + offset), dense);
                    dense = dense.wrapping_add(self.real);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fftx_core::element::Element;

    /// Runs a copy of the dense input to the dense output, on arrays at these positions of `memory`.
    fn copy(arrays: &Arrays, memory: &mut [f32], positions: [&[usize]; 2]) {
        let start = memory.as_mut_ptr().expose_provenance();
        let [inputs, outputs] =
            positions.map(|side| side.iter().map(|at| start + 4 * at).collect::<Vec<_>>());
        let run = |from: &[&[u8]], to: &mut [&mut [u8]]| {
            assert_ne!(from[0].as_ptr(), to[0].as_ptr());
            to[0].copy_from_slice(from[0]);
            Ok(())
        };
        let operands = Operands { forms: &[], inputs: &inputs, outputs: &outputs };
        // SAFETY: each case's arrays lie inside `memory`.
        unsafe { with_dense(arrays, Precision::Single, operands, run) }.unwrap();
    }

    #[test]
    fn split_and_reversed_arrays_are_gathered_and_scattered() {
        let mut memory: Vec<f32> = (0..16u8).map(f32::from).collect();
        let arrays = Arrays::pair(
            Layout::split(&[2, 2], &[1, 2]),
            Layout::strided(Element::Complex, &[2, 2], &[2, -1]),
        );
        copy(&arrays, &mut memory, [&[0, 4], &[8]]);
        assert_eq!(memory[8..], [2.0, 6.0, 0.0, 4.0, 3.0, 7.0, 1.0, 5.0]);
    }

    #[test]
    fn a_dense_input_in_place_is_copied() {
        let (mut memory, dense) = ([1.0, 2.0, 3.0], Layout::dense(Element::Real, &[3]));
        copy(
            &Arrays { in_place: vec![[0, 0]], ..Arrays::pair(dense.clone(), dense) },
            &mut memory,
            [&[0], &[0]],
        );
        assert_eq!(memory, [1.0, 2.0, 3.0]);
    }
}
