//! The rules that act on a whole network: they split transforms by axis, fuse steps into passes, and place arrays.

mod homes;
mod in_place;
mod row_column;
mod step;
mod strips;
mod tiles;
mod weights;

pub use step::Application;

use crate::affine::Index;
use crate::choose::Chooser;
use crate::problem::Network;
use crate::rules::Expander;
use crate::sigma::{Nest, merge_loops};
use crate::spl::Tag;
use fftx_core::layout::Arrays;
use itertools::Itertools;
use std::fmt;
use step::Applier;
use tiles::Group;

/// A step on up to this many points has no work for a second thread, and runs as one task.
const SHORT: f64 = 2048.0;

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
    weights::absorb(&mut network);
    let mut groups = in_place::safe_groups(&mut network, arrays, &order, chooser);
    for group in &mut groups {
        if let Some(tiles) = strips::tiles(group, &network, (arrays, &order), chooser) {
            group.tiles = tiles;
        }
    }
    let mut expander = Expander::new(chooser.target(), order.clone());
    let homes = homes::homes(&network, &groups, arrays, &order, &mut expander);
    let mut applier = Applier { homes, order, chooser, expander, embeddings: Default::default() };
    groups.iter().map(|group| fuse(&network, group, &mut applier)).collect()
}

fn fuse(network: &Network, group: &Group, applier: &mut Applier<'_>) -> Fused {
    let problem = &network.steps[group.steps[0]].problem;
    let extents = problem.extents(1);
    let tile =
        |&(axis, size): &(usize, usize)| (Index::new(b'x', axis, 0, extents[axis].div_ceil(size)), size);
    let tiles = group.tiles.iter().map(tile).collect_vec();
    let points = |side: usize| problem.extents(side).iter().map(|&extent| extent as f64).product::<f64>();
    let is_short =
        applier.chooser.target().is_simd() && applier.chooser.perturbed(points(0).max(points(1))) <= SHORT;
    let is_pass = group.steps.len() == 1 && tiles.is_empty() && !is_short;
    let applications =
        group.steps.iter().map(|&step| applier.apply(&network.steps[step], &tiles, is_pass)).collect();
    let one_task = (tiles.is_empty() && !is_pass).then(|| Index::new(b'x', 0, 0, 1));
    Fused { tiles: tiles.iter().map(|tile| tile.0).chain(one_task).collect(), applications }
}

/// `network` with each convolution at the lengths that `formulas` have chosen.
pub fn embedded(network: &Network, formulas: &[Fused]) -> Network {
    let mut network = network.clone();
    for application in
        formulas.iter().flat_map(|fused| &fused.applications).filter(|step| step.kernel.is_some())
    {
        let steps = network.steps.iter_mut().filter(|step| step.kernel == application.kernel);
        steps.for_each(|step| step.problem = application.tree.embedded().batched_like(&step.problem));
    }
    network
}
