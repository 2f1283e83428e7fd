//! The spectrum of a kernel, one axis at a time. An axis with a parity stays real, and is never unfolded, so
//! the padded array does not exist here either.

use super::kernel::{Kernel, KernelAxis};
use super::packing::{Packed, PackedAxis, Packing};
use crate::problem::{Axis, Direction, Line, Problem, Transform, Window};
use crate::table::Engine;
use fftx_core::element::{Element, Scalar};
use fftx_core::kind::Kind;
use fftx_core::memory::Reals;
use fftx_core::stencil::{Parity, Values};
use fftx_core::{Complex64, Error, Result};
use itertools::Itertools;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, LinalgScalar, s};
use std::sync::Arc;

/// The symbol of `kernel`, divided by what the two transforms multiply by, in the layout `packing`.
pub fn symbol(kernel: Kernel, packing: &Packing, engine: &dyn Engine) -> Result<Packed> {
    let scale = packing.axes.iter().map(|axis| axis.line.length as f64).product::<f64>().recip();
    let symbol = spectrum(kernel, packing, engine)?.repack(packing, scale)?;
    if !symbol.values.is_finite() {
        return Err(Error::Invalid(
            "the kernel's values are so large that their sum overflows: scale the kernel down".into(),
        ));
    }
    Ok(symbol)
}

/// The frequencies of `kernel` that `packing` stores, in row-major order.
pub(super) fn spectrum(kernel: Kernel, packing: &Packing, engine: &dyn Engine) -> Result<Packed> {
    let natural = packing.natural(Element::Real).axes;
    let offsets = kernel.axes.iter().zip(&natural).map(|(axis, to)| offsets(axis, to)).collect_vec();
    let spectrum = match kernel.values {
        Values::Dense(table) => {
            let element = table.field.element;
            let values = Kernel::gather(&kernel.axes, &offsets, &table.values, element.parts())?;
            drop(table);
            let mut array = Array {
                extents: offsets.iter().map(|window| window.len).collect(),
                element,
                values,
                spare: None,
            };
            for axis in (0..natural.len()).sorted_by_key(|&axis| natural[axis].parity == Parity::None) {
                array.transform(axis, offsets[axis], &natural[axis], engine)?;
            }
            array
        }
        Values::Separable { terms, factors } => {
            let transformed = |axis: usize| {
                let values =
                    Kernel::gather(&kernel.axes[axis..=axis], &offsets[axis..=axis], &factors[axis], terms)?;
                let mut array = Array {
                    extents: vec![offsets[axis].len, terms],
                    element: Element::Real,
                    values,
                    spare: None,
                };
                array.transform(0, offsets[axis], &natural[axis], engine).map(|()| array)
            };
            let factors: Vec<Array> = (0..natural.len()).map(transformed).try_collect()?;
            let is_real = factors.iter().all(|factor| factor.element == Element::Real);
            if is_real { sum_of_products::<f64>(&factors)? } else { sum_of_products::<Complex64>(&factors)? }
        }
    };
    Ok(Packed { packing: packing.natural(spectrum.element), values: spectrum.values })
}

/// The offsets that make up one period of the embedded kernel, or under a parity half of it.
fn offsets(axis: &KernelAxis, to: &PackedAxis) -> Window {
    match to.parity {
        Parity::None => Window { len: axis.used.len.min(to.line.period()), ..axis.used },
        _ => Window::first((axis.reach() as usize).min(to.line.period() / 2) + 1),
    }
}

/// A dense row-major array at the start of `values`.
struct Array {
    extents: Vec<usize>,
    element: Element,
    values: Arc<Reals>,
    /// Memory of an earlier step, which saves faulting in more.
    spare: Option<Reals>,
}

impl Array {
    /// Replaces the offsets on `axis` by the frequencies that `to` stores.
    fn transform(
        &mut self,
        axis: usize,
        offsets: Window,
        to: &PackedAxis,
        engine: &dyn Engine,
    ) -> Result<()> {
        if to.line.period() == 1 {
            return Ok(());
        }
        let (outer, inner) =
            (self.extents[..axis].iter().product(), self.extents[axis + 1..].iter().product::<usize>());
        // A cosine or sine transform treats real and imaginary parts alike, as a batch.
        let (elements, inner) = match to.parity {
            Parity::None => ([self.element, Element::Complex], inner),
            _ => ([Element::Real; 2], inner * self.element.parts()),
        };
        let line = Line { input: offsets, output: Window::first(to.stored()), ..to.line };
        let axes = vec![
            Axis::Batch(outer),
            Axis::Line(line, Direction { mirror: to.parity, ..Direction::of(Kind::Dft) }),
            Axis::Batch(inner),
        ];
        let lens =
            [0, 1].map(|side| outer * [offsets.len, to.stored()][side] * inner * elements[side].parts());
        let mut output = match self.spare.take().filter(|spare| spare.len() >= lens[1]) {
            Some(spare) => spare,
            // The slack, which is not touched, lets the array take a later step's slightly larger result.
            None => Reals::zeros("the kernel's spectrum", lens[1] + lens[1] / 8)?,
        };
        engine.run(
            &Problem::Transform(Transform { axes, elements }),
            &self.values[..lens[0]],
            &mut output[..lens[1]],
        )?;
        self.spare = Arc::into_inner(std::mem::replace(&mut self.values, Arc::new(output)));
        self.extents[axis] = to.stored();
        if elements[1] == Element::Complex {
            self.element = Element::Complex;
        }
        Ok(())
    }
}

/// Σ over the terms of the product of one column from each factor: a matrix product with the last factor.
fn sum_of_products<T: Scalar + LinalgScalar>(factors: &[Array]) -> Result<Array> {
    const ROWS_AT_ONCE: usize = 256;
    let matrix = |factor: &Array| {
        let terms = factor.extents[1];
        Array2::from_shape_fn((factor.extents[0], terms), |(row, term)| {
            T::from_complex(factor.element.read(&factor.values, row * terms + term))
        })
    };
    let mut matrices = factors.iter().map(matrix).collect_vec();
    let extents = matrices.iter().map(Array2::nrows).collect_vec();
    let mut values =
        Reals::zeros("the kernel's spectrum", extents.iter().product::<usize>() * T::ELEMENT.parts())?;
    let last = matrices.pop().expect("a kernel has an axis");
    let mut rows = Array2::from_elem((ROWS_AT_ONCE, last.ncols()), T::one());
    for (batch, result) in
        bytemuck::cast_slice_mut::<f64, T>(&mut values).chunks_mut(ROWS_AT_ONCE * last.nrows()).enumerate()
    {
        let count = result.len() / last.nrows();
        rows.fill(T::one());
        for (number, mut row) in (batch * ROWS_AT_ONCE..).zip(rows.rows_mut()).take(count) {
            matrices.iter().rev().fold(number, |number, matrix| {
                row.zip_mut_with(&matrix.row(number % matrix.nrows()), |product, &factor| {
                    *product = *product * factor
                });
                number / matrix.nrows()
            });
        }
        let mut result =
            ArrayViewMut2::from_shape((count, last.nrows()), result).expect("the chunk holds whole rows");
        let rows: ArrayView2<'_, T> = rows.slice(s![..count, ..]);
        general_mat_mul(T::one(), &rows, &last.t(), T::zero(), &mut result);
    }
    Ok(Array { extents, element: T::ELEMENT, values: Arc::new(values), spare: None })
}
