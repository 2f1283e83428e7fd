//! The tasks of a step that is fused with no other, on a CPU.

use super::tiles::{FEWEST, Group, LARGE, MOST, SMALL, TASKS};
use crate::choose::Chooser;
use crate::problem::{Network, Problem, Role, Step};
use crate::target::WIDEST;
use fftx_core::layout::Arrays;
use itertools::Itertools;

/// The axes that are cut, each with the extent of a tile.
type Tiles = Vec<(usize, usize)>;

/// The tiles of `group`, if it is a lone step that has better tasks than its own loops would make.
pub fn tiles(
    group: &Group,
    network: &Network,
    (arrays, order): (&Arrays, &[usize]),
    chooser: &mut Chooser,
) -> Option<Tiles> {
    let &[step] = &group.steps[..] else { return None };
    if !chooser.target().is_simd() {
        return None;
    }
    let step = &network.steps[step];
    let [inputs, outputs] = [0, 1].map(|side| step.problem.extents(side));
    let extents = inputs.into_iter().zip(outputs).map(|(input, output)| input.max(output)).collect_vec();
    let axes = order.iter().copied().filter(|&axis| extents[axis] > 1);
    let (batch, lines) = axes.partition(|&axis| step.problem.is_batch(axis));
    let lone = Lone { step, extents, batch, lines };
    lone.problems(chooser)
        .or_else(|| lone.runs(chooser))
        .or_else(|| lone.strips(network, (arrays, order), chooser))
}

struct Lone<'a> {
    step: &'a Step,
    /// The larger of the input's and the output's extent on each axis.
    extents: Vec<usize>,
    /// The batch axes of more than one point, the slowest first, and the other such axes.
    batch: Vec<usize>,
    lines: Vec<usize>,
}

impl Lone<'_> {
    fn points(&self, axes: &[usize]) -> usize {
        axes.iter().map(|&axis| self.extents[axis]).fold(1, usize::saturating_mul)
    }

    /// Tiles of `size` positions on the fastest batch axis, and of one on the others.
    fn cut(&self, size: usize) -> Tiles {
        self.batch
            .iter()
            .map(|&axis| (axis, if self.batch.last() == Some(&axis) { size } else { 1 }))
            .collect()
    }

    /// For a convolution of enough problems to make a task of each. Its scratch is then that of one problem for each
    /// thread.
    fn problems(&self, chooser: &mut Chooser) -> Option<Tiles> {
        let bytes = self.points(&self.lines) as f64 * (2 * chooser.target().precision.bytes()) as f64;
        (self.step.kernel.is_some()
            && self.lines.len() > 1
            && bytes <= MOST
            && chooser.perturbed(self.points(&self.batch) as f64) >= FEWEST as f64)
            .then(|| self.cut(1))
    }

    /// For one long batch of short pencils or points. A task of one bundle would be over before its call is paid for,
    /// and its prefetches would come too late.
    fn runs(&self, chooser: &mut Chooser) -> Option<Tiles> {
        let (target, &axis) = (chooser.target(), self.batch.last()?);
        let bundle = (2 * target.width() * target.precision.bytes()).saturating_mul(self.points(&self.lines));
        let size = (chooser.perturbed(SMALL / 2.0) as usize / bundle) * target.width();
        (size > 2 * target.width() && self.extents[axis] >= FEWEST * size).then(|| self.cut(size))
    }

    /// For a transform across the rows of a large array. Each task takes one strip of the rows, and scratch that it
    /// reads lies strip by strip.
    fn strips(
        &self,
        network: &Network,
        (arrays, order): (&Arrays, &[usize]),
        chooser: &mut Chooser,
    ) -> Option<Tiles> {
        let Problem::Transform(problem) = &self.step.problem else { return None };
        let (target, (axis, line, _)) = (chooser.target(), problem.line());
        let (&row, others) = self.batch.split_last().filter(|(row, _)| order.last() == Some(row))?;
        let vectors = self.extents[row].div_ceil(target.width());
        let bundles = vectors * self.points(others);
        let bundle = (2 * target.width() * target.precision.bytes() * line.length) as f64;

        // Rows that meet in one set of the cache cannot be prefetched, so they are met in long runs.
        let is_aliased = self.step.ports.iter().flatten().any(|port| match network.arrays[port.array].role {
            Role::Input(number) => target.is_aliased(arrays.inputs[number].strides[axis]),
            Role::Output(number) => target.is_aliased(arrays.outputs[number].strides[axis]),
            _ => false,
        });
        let most = (LARGE / bundle).max(4.0).min(MOST / bundle).min(bundles as f64 / TASKS) as usize;
        let most = if is_aliased { most.clamp(1, WIDEST) } else { 1 };
        // The last strip costs as much as a full one.
        let size = (most.div_ceil(2)..=most)
            .min_by_key(|&size| vectors.div_ceil(size) * (4 * size + 1))?
            .min(vectors);
        (chooser.perturbed(bundle * bundles as f64) > LARGE && bundles >= FEWEST && vectors > 1)
            .then(|| self.cut(size * target.width()))
    }
}
