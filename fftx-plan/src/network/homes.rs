//! Where each array lies, and the views through which steps see it.

use super::tiles::Group;
use crate::affine::{Affine, Index};
use crate::problem::{Array, Network, Port, Problem, Role, Span, Step};
use crate::rules::{Expander, pitch};
use crate::spl::map::Arm;
use crate::spl::view::{Memory, Part, Place, View, parts};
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
    rows: Option<Rows>,
}

/// The fastest axis of scratch on a CPU. It is padded to whole vectors, so that steps need no masks there.
#[derive(Clone, Copy, Debug)]
struct Rows {
    axis: usize,
    /// The extent without the padding, and the reals in a vector.
    used: usize,
    width: usize,
    /// If rows are cut into strips that lie apart: the extent of a strip, and the distance between two.
    strips: Option<(usize, i64)>,
}

impl Home {
    /// `memory(0)` holds the array, and `memory(1)` its imaginary parts if they are split off.
    fn new(layout: Layout, len: usize, mut memory: impl FnMut(usize) -> Memory) -> Self {
        let parts = match layout.part_stride {
            Some(part_stride) => parts(memory(0), len, layout.element, part_stride),
            None => [0, 1].map(|part| parts(memory(part), len, Element::Real, 1)[0].clone()),
        };
        Self { layout, parts, is_tile: false, rows: None }
    }

    fn given(layout: &Layout, memory: impl FnMut(usize) -> Memory) -> Self {
        Self::new(layout.clone(), layout.span(), memory)
    }

    /// `port` of `problem`, run on into the padding, and the axis of that, if the problem sees all of such an axis.
    pub fn widened(&self, port: &Port, problem: &Problem) -> Option<(Port, usize)> {
        let Rows { axis, used, width, .. } =
            self.rows.filter(|rows| sees_rows(problem, port, rows.axis, rows.used))?;
        let mut port = port.clone();
        port.spans[axis] = Span::whole(used.next_multiple_of(width));
        Some((port, axis))
    }

    /// The axis along which a step has to go strip by strip, and the extent of a strip.
    pub fn strips(&self) -> Option<(usize, usize)> {
        self.rows.and_then(|rows| Some((rows.axis, rows.strips?.0)))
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

    /// The view at `port`, by the `positions` of a step. These count from a corner, which is the sum of each index of
    /// the group's `tiles` and of the step's `strip` times its size.
    pub fn view(
        &self,
        port: &Port,
        positions: &[Index],
        tiles: &[(Index, usize)],
        strip: &[(Index, usize)],
    ) -> View {
        let mut place = Arm::from(Affine::from(self.layout.origin() as i64));
        for (axis, (span, &position)) in port.spans.iter().zip(positions).enumerate() {
            let corner = |cuts: &[(Index, usize)], unit: usize| {
                let own = cuts.iter().filter(|cut| cut.0.var.axis() == axis);
                own.fold(Affine::default(), |sum, &(index, size)| {
                    sum + Affine::from(index) * (size / unit) as i64
                })
            };
            let within_tile = corner(strip, 1) + position;
            let (whole, stride) = (corner(tiles, 1) + within_tile.clone(), self.layout.strides[axis]);
            let offset = match self.rows.filter(|rows| rows.axis == axis) {
                Some(Rows { strips: Some((size, apart)), .. }) => {
                    (corner(tiles, size) + corner(strip, size)) * apart + position
                }
                _ if self.is_tile && tiles.iter().any(|tile| tile.0.var.axis() == axis) => {
                    within_tile * stride
                }
                _ => (whole.clone() * span.step + span.first) * stride,
            };
            place = place.within(&whole, span.window);
            place.position = place.position + offset;
        }
        let parts = port.part.map_or_else(|| self.parts.clone(), |part| [self.parts[part].clone(), None]);
        View::at(Place { guards: place.guards, address: place.position }, parts)
    }
}

/// Whether `problem` is a batch over the `used` positions that `port` has on `axis`.
fn sees_rows(problem: &Problem, port: &Port, axis: usize, used: usize) -> bool {
    problem.is_batch(axis) && problem.extents(1)[axis] == used && port.spans[axis] == Span::whole(used)
}

/// The home of each array of `network`. The caller's arrays have their axes in `order`.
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
        Home::given(&arrays.outputs[number], |part| Memory::Output(address(&arrays.outputs, number) + part))
    };
    let mut touching = vec![[Vec::new(), Vec::new()]; network.arrays.len()];
    for (group, side) in groups.iter().cartesian_product(0..2) {
        let ports = group.steps.iter().flat_map(|&step| &network.steps[step].ports[side]);
        ports.map(|port| port.array).unique().for_each(|array| touching[array][side].push(group));
    }
    let home = |(at, array): (usize, &Array)| match array.role {
        Role::Input(number) => {
            // A block keeps its loads before its stores only where it knows that they meet.
            let layout = &arrays.inputs[number];
            let same =
                arrays.in_place.iter().find(|pair| pair[0] == number && arrays.outputs[pair[1]] == *layout);
            let own = || Home::given(layout, |part| Memory::Input(address(&arrays.inputs, number) + part));
            same.map_or_else(own, |pair| output(pair[1]))
        }
        Role::Output(number) => output(number),
        Role::Table(number) => Home::given(&Layout::dense(array.element, &array.extents), |_| {
            Memory::Table(Arc::new(Source::Data(number)))
        }),
        Role::Between => scratch(network, &touching[at], at, order, expander),
    };
    network.arrays.iter().enumerate().map(home).collect_vec()
}

/// The home of the array `at`, which the groups `touching` read and write.
fn scratch(
    network: &Network,
    touching: &[Vec<&Group>; 2],
    at: usize,
    order: &[usize],
    expander: &mut Expander,
) -> Home {
    let (Array { element, mut extents, .. }, target) = (network.arrays[at].clone(), expander.target());
    let steps = |group: &Group| group.steps.iter().map(|&step| &network.steps[step]).collect_vec();
    let (reader, users) = (touching[0].first().copied(), || touching.iter().flatten().copied());
    // If nothing outside one group needs the array, each thread holds only a tile of it.
    let owner = reader.filter(|&group| users().all(|user| std::ptr::eq(user, group)));
    owner.iter().flat_map(|group| &group.tiles).for_each(|&(axis, size)| extents[axis] = size);

    let (mut axes, width) =
        (order.iter().copied().filter(|&axis| extents[axis] > 1).collect_vec(), target.width());
    let row = axes.pop_if(|&mut axis| target.is_simd() && 2 * extents[axis] > width);
    let (mut strides, mut len, mut part_stride) = (vec![0; extents.len()], element.parts(), 1);
    let mut rows = row.map(|axis| Rows { axis, used: network.arrays[at].extents[axis], width, strips: None });
    let (mut outer, mut strip) = (Vec::new(), None);
    if let Some(Rows { axis, used, .. }) = rows {
        // Where the reader's tasks each take a strip of the rows, each strip is one block of memory.
        let tile = |group: &Group| group.tiles.iter().find(|tile| tile.0 == axis).map(|tile| tile.1);
        let size = reader.and_then(tile).filter(|size| owner.is_none() && size % width == 0);
        let goes_by_strips = |group: &Group| {
            let fits = |step: &&Step| {
                let sees_all = |port: &Port| port.array != at || sees_rows(&step.problem, port, axis, used);
                let is_only_strip = step.ports[1].len() == 1 && !step.touches(0, at);
                step.ports.iter().flatten().all(sees_all)
                    && tile(group)
                        .map_or(is_only_strip || !step.touches(0, at) && !step.touches(1, at), |own| {
                            Some(own) == size
                        })
            };
            !group.tiles.is_empty() && steps(group).iter().all(fits)
        };
        strip = size.filter(|_| users().all(goes_by_strips));
        if strip.is_some() {
            let is_cut = |&mut axis: &mut usize| {
                reader.iter().flat_map(|group| &group.tiles).any(|tile| tile.0 == axis)
            };
            outer = axes.extract_if(.., is_cut).chain([axis]).collect();
        }
        part_stride = row_pitch(element, strip.unwrap_or(extents[axis]), target);
        (strides[axis], len) = (1, part_stride * element.parts());
    }
    for axis in outer.into_iter().chain(axes).rev() {
        let (stride, mut extent) = (pitch(target, len), extents[axis]);
        match rows.as_mut().filter(|rows| rows.axis == axis).zip(strip) {
            Some((rows, size)) => {
                (rows.strips, extent) = (Some((size, stride as i64)), extent.div_ceil(size))
            }
            None => strides[axis] = stride as i64,
        }
        len = stride.saturating_mul(extent);
    }
    let layout = Layout { element, extents, strides, part_stride: Some(part_stride) };
    Home { is_tile: owner.is_some(), rows, ..Home::new(layout, len, |_| expander.between(owner.is_none())) }
}

/// The reals that a row takes. Its imaginary parts follow it, in other sets of the cache.
fn row_pitch(element: Element, extent: usize, target: Target) -> usize {
    let padded = extent.next_multiple_of(target.width());
    padded
        + if element == Element::Complex && padded.is_multiple_of(32 * target.line()) {
            target.line()
        } else {
            0
        }
}
