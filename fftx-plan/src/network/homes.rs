//! Where each array lies, and the views through which steps see it.

use super::tiles::Group;
use crate::affine::{Affine, Index};
use crate::problem::{Network, Port, Role};
use crate::rules::{Expander, pitch};
use crate::spl::map::Arm;
use crate::spl::view::{Memory, Part, Piece, Place, View, parts};
use crate::table::Source;
use crate::target::Target;
use fftx_core::element::Element;
use fftx_core::layout::{Arrays, Layout};
use itertools::Itertools;
use std::sync::Arc;

/// The memory of one array.
#[derive(Clone, Debug)]
pub struct Home {
    layout: Layout,
    parts: [Option<Part>; 2],
    /// Whether it holds only the tile that a task works on.
    is_tile: bool,
}

impl Home {
    /// `memory(0)` holds the array, and `memory(1)` its imaginary parts if they are split off.
    fn new(layout: Layout, is_tile: bool, mut memory: impl FnMut(usize) -> Memory) -> Self {
        let parts = match layout.part_stride {
            Some(part_stride) => parts(memory(0), layout.span(), layout.element, part_stride),
            None => [0, 1].map(|part| parts(memory(part), layout.span(), Element::Real, 1)[0].clone()),
        };
        Self { layout, parts, is_tile }
    }

    /// The layout that a step with these extents finds at `port`.
    pub fn layout(&self, port: &Port, extents: &[usize]) -> Layout {
        let stride = |axis: usize| {
            if extents[axis] > 1 { self.layout.strides[axis] * port.spans[axis].step } else { 0 }
        };
        let element = if port.part.is_some() { Element::Real } else { self.layout.element };
        Layout {
            element,
            extents: extents.to_vec(),
            strides: (0..extents.len()).map(stride).collect(),
            ..self.layout
        }
    }

    /// The view at `port`, by the `positions` of a step. `tiles` has the index and the size of each cut axis' tiles.
    pub fn view(&self, port: &Port, positions: &[Index], tiles: &[(Index, usize)]) -> View {
        let mut place = Arm::from(Affine::from(self.layout.origin() as i64));
        for (axis, (span, &position)) in port.spans.iter().zip(positions).enumerate() {
            let tile = tiles.iter().find(|tile| tile.0.var.axis() == axis);
            let whole =
                tile.map_or(Affine::default(), |&(index, size)| Affine::from(index) * size as i64) + position;
            let at = if self.is_tile && tile.is_some() {
                position.into()
            } else {
                whole.clone() * span.step + span.first
            };
            place = place.within(&whole, span.window);
            place.position = place.position + at * self.layout.strides[axis];
        }
        let parts = port.part.map_or_else(|| self.parts.clone(), |part| [self.parts[part].clone(), None]);
        View(vec![Piece { place: Place { guards: place.guards, address: place.position }, parts }])
    }
}

/// The home of each array of `network`. Scratch has its axes in `order`.
pub fn homes(
    network: &Network,
    groups: &[Group],
    arrays: &Arrays,
    order: &[usize],
    expander: &mut Expander,
) -> Vec<Home> {
    let address =
        |layouts: &[Layout], number: usize| layouts[..number].iter().map(Layout::addresses).sum::<usize>();
    let output = |number: usize| {
        Home::new(arrays.outputs[number].clone(), false, |part| {
            Memory::Output(address(&arrays.outputs, number) + part)
        })
    };
    let home = |(at, array): (usize, &crate::problem::Array)| match array.role {
        Role::Input(number) => {
            // A block keeps its loads before its stores only where it knows that they meet.
            let layout = &arrays.inputs[number];
            let same =
                arrays.in_place.iter().find(|pair| pair[0] == number && arrays.outputs[pair[1]] == *layout);
            let own = || {
                Home::new(layout.clone(), false, |part| Memory::Input(address(&arrays.inputs, number) + part))
            };
            same.map_or_else(own, |pair| output(pair[1]))
        }
        Role::Output(number) => output(number),
        Role::Table(number) => Home::new(Layout::dense(array.element, &array.extents), false, |_| {
            Memory::Table(Arc::new(Source::Data(number)))
        }),
        Role::Between => {
            let reader = groups
                .iter()
                .find(|group| group.steps.iter().any(|&step| network.steps[step].touches(0, at)));
            let owner = reader.filter(|group| group.owns(network, at));
            let mut extents = array.extents.clone();
            owner.iter().flat_map(|group| &group.tiles).for_each(|&(axis, size)| extents[axis] = size);
            let layout = scratch(array.element, extents, order, expander.target());
            Home::new(layout, owner.is_some(), |_| expander.between(owner.is_none()))
        }
    };
    network.arrays.iter().enumerate().map(home).collect_vec()
}

/// A layout with its axes in `order`. On a CPU each row of real parts is followed by that of the imaginary ones.
fn scratch(element: Element, extents: Vec<usize>, order: &[usize], target: Target) -> Layout {
    let mut axes = order.iter().rev().copied().filter(|&axis| extents[axis] > 1).peekable();
    let (mut strides, mut len, mut part_stride) = (vec![0; extents.len()], element.parts(), 1);
    if let Some(row) = axes.next_if(|&axis| target.is_simd() && 2 * extents[axis] > target.width()) {
        part_stride = extents[row].next_multiple_of(target.width());
        if element == Element::Complex && part_stride.is_multiple_of(32 * target.line()) {
            part_stride += target.line();
        }
        (strides[row], len) = (1, part_stride * element.parts());
    }
    for axis in axes {
        strides[axis] = pitch(target, len) as i64;
        len = pitch(target, len) * extents[axis];
    }
    Layout { element, extents, strides, part_stride: Some(part_stride) }
}
