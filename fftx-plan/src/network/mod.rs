//! The rules that act on a whole network: they split transforms by axis, fuse steps into passes, and place arrays.

mod homes;
mod in_place;
pub mod row_column;
pub mod tiles;

use crate::affine::Index;
use crate::choose::Chooser;
use crate::problem::{Network, Port, Problem, Step};
use crate::rules::{Expander, RuleTree, pointwise};
use crate::sigma::{Nest, merge_loops};
use crate::spl::view::View;
use crate::spl::{Formula, Tag};
use fftx_core::layout::Arrays;
use homes::Home;
use itertools::Itertools;
use std::fmt;
use tiles::Group;

/// One step as a formula between two views.
#[derive(Debug)]
pub struct Application {
    /// The step's rule tree.
    pub tree: RuleTree,
    /// The number of its kernel.
    pub kernel: Option<usize>,
    /// Its formula.
    pub formula: Formula,
    /// What it reads and writes, each with its indices.
    pub ends: [(View, Vec<Index>); 2],
}

/// A sum over tiles of some steps in turn.
#[derive(Debug)]
pub struct Fused {
    /// The indices of a tile. A step that stands alone has none.
    pub tiles: Vec<Index>,
    /// The steps.
    pub applications: Vec<Application>,
}

impl Fused {
    /// Its loops.
    pub fn nests(&self) -> Vec<Nest> {
        let nests = self
            .applications
            .iter()
            .flat_map(|step| merge_loops(&step.formula, step.ends.clone(), &self.tiles));
        self.tiles
            .iter()
            .rev()
            .fold(nests.collect(), |body, &index| vec![Nest::Loop(index, Tag::Parallel, body)])
    }
}

/// The steps stand in the order in which they run.
impl fmt::Display for Fused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.tiles.is_empty() {
            writeln!(f, "⊕[parallel {}] of these in turn:", self.tiles.iter().join(", "))?;
        }
        self.applications.iter().try_for_each(|Application { formula, ends: [from, to], .. }| {
            writeln!(f, "{} =\n  {formula}\n  · {}", to.0.memories(), from.0.memories())
        })
    }
}

/// Breaks `network` down into formulas, for arguments with the layouts `arrays`.
pub fn break_down(network: &Network, arrays: &Arrays, chooser: &mut Chooser) -> Vec<Fused> {
    let layouts = arrays.outputs.iter().chain(&arrays.inputs);
    let largest = layouts.max_by_key(|layout| layout.extents.iter().product::<usize>());
    let order = largest.expect("a graph has an output").order();
    let mut network = row_column::split(network, &order, chooser.target().is_simd());
    let groups = in_place::safe_groups(&mut network, arrays, &order, chooser);
    let mut expander = Expander::new(chooser.target(), order.clone());
    let homes = homes::homes(&network, &groups, arrays, &order, &mut expander);
    let fuse = |group: &Group| {
        let extents = network.steps[group.steps[0]].problem.extents(1);
        let tile =
            |&(axis, size): &(usize, usize)| (Index::new(b'b', axis, 0, extents[axis].div_ceil(size)), size);
        let (tiles, is_alone) = (group.tiles.iter().map(tile).collect_vec(), group.steps.len() == 1);
        let apply = |&step: &usize| {
            let Step { problem, ports, kernel } = &network.steps[step];
            let problem = group
                .tiles
                .iter()
                .fold(problem.clone(), |problem, &(axis, size)| problem.narrowed(axis, size));
            let layouts = [0, 1].map(|side| {
                let port = ports[side].first().unwrap_or(&ports[1][0]);
                homes[port.array].layout(port, &problem.extents(side))
            });
            let tree = chooser.tree(&problem, layouts.each_ref(), &order);
            let formula = expander.formula(&tree, layouts, *kernel, is_alone);
            let ends = [0, 1].map(|side| end(&problem, side, &ports[side], &homes, &tiles));
            Application { tree, kernel: *kernel, formula, ends }
        };
        let applications = group.steps.iter().map(apply).collect();
        let one_task = (tiles.is_empty() && !is_alone).then(|| Index::new(b'b', 0, 0, 1));
        Fused { tiles: tiles.iter().map(|tile| tile.0).chain(one_task).collect(), applications }
    };
    groups.iter().map(fuse).collect()
}

/// The view of all that a step reads (side 0) or writes (side 1).
fn end(
    problem: &Problem,
    side: usize,
    ports: &[Port],
    homes: &[Home],
    tiles: &[(Index, usize)],
) -> (View, Vec<Index>) {
    let mut indices = View::positions(&problem.extents(side));
    let mut views = ports.iter().map(|port| homes[port.array].view(port, &indices, tiles)).collect_vec();
    let Problem::Pointwise(problem) = problem else { return (views.remove(0), indices) };
    let field = pointwise::fields(problem)[side];
    indices.push(field);
    (View::stacked(views, field), indices)
}

/// `network` with each convolution at the lengths that `formulas` have chosen.
pub fn embedded(network: &Network, formulas: &[Fused]) -> Network {
    let mut network = network.clone();
    for application in
        formulas.iter().flat_map(|fused| &fused.applications).filter(|step| step.kernel.is_some())
    {
        let steps = network.steps.iter_mut().filter(|step| step.kernel == application.kernel);
        steps.for_each(|step| step.problem = application.tree.embedded().clone());
    }
    network
}
