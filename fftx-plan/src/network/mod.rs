//! The rules that act on a whole network: they split transforms by axis, fuse steps into passes, and place arrays.

mod homes;
mod in_place;
pub mod row_column;
mod strips;
pub mod tiles;

use crate::affine::Index;
use crate::choose::Chooser;
use crate::problem::{Network, Problem, Step};
use crate::rules::{Expander, RuleTree, pointwise};
use crate::sigma::{Nest, merge_loops};
use crate::spl::view::View;
use crate::spl::{Formula, Tag};
use fftx_core::layout::Arrays;
use homes::Home;
use itertools::Itertools;
use std::fmt;
use tiles::Group;

/// A step on up to this many points has no work for a second thread, and runs as one task.
const SHORT: f64 = 2048.0;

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
    let mut groups = in_place::safe_groups(&mut network, arrays, &order, chooser);
    for group in &mut groups {
        group.tiles =
            strips::strips(group, &network, (arrays, &order), chooser).unwrap_or(group.tiles.clone());
    }
    let mut expander = Expander::new(chooser.target(), order.clone());
    let homes = homes::homes(&network, &groups, arrays, &order, &mut expander);
    let mut builder = Builder { network: &network, homes, order, chooser, expander };
    groups.iter().map(|group| builder.fuse(group)).collect()
}

struct Builder<'a> {
    network: &'a Network,
    homes: Vec<Home>,
    order: Vec<usize>,
    chooser: &'a mut Chooser,
    expander: Expander,
}

impl Builder<'_> {
    fn fuse(&mut self, group: &Group) -> Fused {
        let extents = self.network.steps[group.steps[0]].problem.extents(1);
        let tile =
            |&(axis, size): &(usize, usize)| (Index::new(b'b', axis, 0, extents[axis].div_ceil(size)), size);
        let tiles = group.tiles.iter().map(tile).collect_vec();
        let problem = &self.network.steps[group.steps[0]].problem;
        let points = |side: usize| problem.extents(side).iter().map(|&extent| extent as f64).product::<f64>();
        let is_short =
            self.chooser.target().is_simd() && self.chooser.perturbed(points(0).max(points(1))) <= SHORT;
        let is_pass = group.steps.len() == 1 && tiles.is_empty() && !is_short;
        let applications =
            group.steps.iter().map(|&step| self.apply(&self.network.steps[step], &tiles, is_pass)).collect();
        let one_task = (tiles.is_empty() && !is_pass).then(|| Index::new(b'b', 0, 0, 1));
        Fused { tiles: tiles.iter().map(|tile| tile.0).chain(one_task).collect(), applications }
    }

    /// `step` on one of `tiles`, each of which has an index and a size.
    fn apply(&mut self, step: &Step, tiles: &[(Index, usize)], is_pass: bool) -> Application {
        let (Step { mut problem, mut ports, kernel }, homes) = (step.clone(), &self.homes);
        for port in ports.iter_mut().flatten() {
            if let Some((widened, axis)) = homes[port.array].widened(port, &step.problem) {
                (problem, *port) = (problem.narrowed(axis, widened.spans[axis].window.len), widened);
            }
        }
        let narrow =
            |problem: Problem, &(index, size): &(Index, usize)| problem.narrowed(index.var.axis(), size);
        let problem = tiles.iter().fold(problem, narrow);
        let strip = |(axis, size): (usize, usize)| {
            (Index::new(b'v', axis, 0, problem.extents(1)[axis].div_ceil(size)), size)
        };
        let strips = ports
            .iter()
            .flatten()
            .filter_map(|port| homes[port.array].strips())
            .unique()
            .map(strip)
            .collect_vec();
        let problem = strips.iter().fold(problem, narrow);

        let layouts = [0, 1].map(|side| {
            let port = ports[side].first().unwrap_or(&ports[1][0]);
            homes[port.array].layout(port, &problem.extents(side))
        });
        let tree = self.chooser.tree(&problem, layouts.each_ref(), &self.order);
        let loops = strips.iter().map(|strip| (strip.0, Tag::Serial)).collect_vec();
        let formula = Formula::sums(&loops, self.expander.formula(&tree, layouts, kernel, is_pass));
        let ends = [0, 1].map(|side| {
            let mut indices = View::positions(&problem.extents(side));
            let mut views = ports[side]
                .iter()
                .map(|port| homes[port.array].view(port, &indices, tiles, &strips))
                .collect_vec();
            indices.extend(strips.iter().map(|strip| strip.0));
            let Problem::Pointwise(problem) = &problem else { return (views.remove(0), indices) };
            let field = pointwise::fields(problem)[side];
            indices.push(field);
            (View::stacked(views, field), indices)
        });
        Application { tree, kernel, formula, ends }
    }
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
