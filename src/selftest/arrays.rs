//! The arrays of a trial: in random layouts, with NaN in every gap.

use crate::Complex64;
use fastrand::Rng;
use fftx_core::element::Element;
use fftx_core::graph::{Field, Graph};
use fftx_core::layout::{Arrays, Layout};

/// The memory of one run. It is in double precision for every graph.
#[derive(Clone, Debug)]
pub struct Arguments {
    /// The layouts. An input and an output that are in place have the same one.
    pub arrays: Arrays,
    /// Blocks of reals, each from an array's lowest address to its end.
    pub blocks: Vec<Vec<f64>>,
    /// For each input and for each output, the block at each of its addresses.
    pub places: [Vec<Vec<usize>>; 2],
}

/// Half of the arrays are dense and row-major. The others may have ghost cells, steps, reversed or permuted axes,
/// and split parts.
fn layout(field: &Field, random: &mut Rng) -> Layout {
    let extents = field.domain.extents();
    if random.bool() {
        return Layout::dense(field.element, &extents);
    }
    let mut order: Vec<usize> = (0..extents.len()).rev().collect();
    match random.u8(0..4) {
        0 => order.reverse(),
        1 => random.shuffle(&mut order),
        _ => {}
    }
    let (mut strides, mut len) = (vec![0; extents.len()], 1);
    for axis in order {
        let step = [1, 1, 1, 1, -1, 2, -2, 3][random.usize(0..8)];
        strides[axis] = step * len;
        len *= (extents[axis] as isize - 1) * isize::abs(step) + 1 + 2 * random.isize(0..3);
    }
    if field.element == Element::Complex && random.u8(0..3) == 0 {
        Layout::split(&extents, &strides)
    } else {
        Layout::strided(field.element, &extents, &strides)
    }
}

impl Arguments {
    /// Arrays for `graph` that hold only NaN.
    pub(super) fn new(graph: &Graph, random: &mut Rng) -> Self {
        let inputs = graph.inputs().map(|input| layout(input.1, random)).collect();
        let arrays = Arrays { inputs, outputs: Vec::new(), in_place: Vec::new() };
        let mut new = Self { arrays, blocks: Vec::new(), places: Default::default() };
        new.places[0] = new.arrays.inputs.clone().iter().map(|layout| new.allocate(layout)).collect();
        for (number, (_, field)) in graph.outputs().enumerate() {
            let fits = |&input: &usize| {
                let Layout { element, extents, .. } = &new.arrays.inputs[input];
                (*element, extents) == (field.element, &field.domain.extents())
                    && new.arrays.in_place.iter().all(|pair| pair[0] != input)
            };
            let shared = (0..new.arrays.inputs.len()).filter(fits).find(|_| random.u8(0..3) == 0);
            let layout =
                shared.map_or_else(|| layout(field, random), |input| new.arrays.inputs[input].clone());
            let place = match shared {
                Some(input) => new.places[0][input].clone(),
                None => new.allocate(&layout),
            };
            new.arrays.in_place.extend(shared.map(|input| [input, number]));
            new.arrays.outputs.push(layout);
            new.places[1].push(place);
        }
        new
    }

    fn allocate(&mut self, layout: &Layout) -> Vec<usize> {
        let first = self.blocks.len();
        self.blocks.resize(first + layout.addresses(), vec![f64::NAN; layout.span()]);
        (first..self.blocks.len()).collect()
    }

    /// The layout of an input (side 0) or an output (side 1).
    pub fn layout(&self, side: usize, number: usize) -> &Layout {
        &[&self.arrays.inputs, &self.arrays.outputs][side][number]
    }

    /// Puts `values` into an array in row-major order, and returns what it held.
    pub(super) fn exchange(
        &mut self,
        side: usize,
        number: usize,
        values: impl IntoIterator<Item = Complex64>,
    ) -> Vec<Complex64> {
        let (layout, place) = (self.layout(side, number).clone(), &self.places[side][number]);
        let offsets = layout.extents.iter().zip(&layout.strides).fold(
            vec![layout.origin()],
            |offsets, (&n, &stride)| {
                let row =
                    |offset: usize| (0..n as i64).map(move |step| (offset as i64 + step * stride) as usize);
                offsets.into_iter().flat_map(row).collect()
            },
        );
        let swap = |(offset, value): (usize, Complex64)| {
            let mut parts = [value.re, value.im];
            for (at, part) in parts.iter_mut().enumerate().take(layout.element.parts()) {
                let block = &mut self.blocks[place[at % place.len()]];
                std::mem::swap(part, &mut block[offset + at * layout.part_stride.unwrap_or(0)]);
            }
            Complex64::new(parts[0], if layout.element == Element::Complex { parts[1] } else { 0.0 })
        };
        offsets.into_iter().zip(values).map(swap).collect()
    }
}
