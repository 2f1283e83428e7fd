//! One step of a group, as a formula between two views.

use super::homes::Home;
use crate::affine::Index;
use crate::choose::Chooser;
use crate::problem::{Port, Problem, Span, Step, Weight};
use crate::rules::{Expander, RuleTree, pointwise};
use crate::spl::view::{Factor, View};
use crate::spl::{Formula, Tag};
use itertools::Itertools;
use rustc_hash::FxHashMap;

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

/// What it takes to apply the steps of one program.
pub(super) struct Applier<'a> {
    pub homes: Vec<Home>,
    pub order: Vec<usize>,
    pub chooser: &'a mut Chooser,
    pub expander: Expander,
    /// For each kernel, its convolution at the lengths that its first step chose. A symbol has only one set of them.
    pub embeddings: FxHashMap<usize, Problem>,
}

fn narrow(problem: Problem, &(index, size): &(Index, usize)) -> Problem {
    problem.narrowed(index.var.axis(), size)
}

/// `weight`, with the view that `read` gives for each of its ports.
fn factor(weight: &Weight, read: &impl Fn(usize) -> View) -> Factor {
    match weight {
        Weight::Port(number) => Factor::Values(read(*number)),
        Weight::Constant(bits) => Factor::Constant(bits.map(f64::from_bits)),
        Weight::Product(pair) => Factor::Product(pair.each_ref().map(|weight| factor(weight, read)).into()),
    }
}

impl Applier<'_> {
    /// `step` on one of `tiles`, each of which has an index and a size.
    pub fn apply(&mut self, step: &Step, tiles: &[(Index, usize)], is_pass: bool) -> Application {
        let step = self.padded(step).unwrap_or_else(|| self.flattened(step.clone(), tiles));
        let problem = tiles.iter().fold(step.problem.clone(), narrow);
        let strip = |(axis, size): (usize, usize)| {
            (Index::new(b'v', axis, 0, problem.extents(1)[axis].div_ceil(size)), size)
        };
        let strips = step.ports.iter().flatten().filter_map(|port| self.homes[port.array].strips());
        let strips = strips.unique().map(strip).collect_vec();
        let problem = strips.iter().fold(problem, narrow);
        let open = step.kernel.filter(|_| matches!(problem, Problem::Toeplitz(_)));
        let problem = open
            .and_then(|kernel| Some(self.embeddings.get(&kernel)?.batched_like(&problem)))
            .unwrap_or(problem);

        let layouts = [0, 1].map(|side| {
            let port = step.ports[side].first().unwrap_or(&step.ports[1][0]);
            self.homes[port.array].layout(port, &problem.extents(side))
        });
        let tree = self.chooser.tree(&problem, layouts.each_ref(), &self.order);
        self.embeddings.extend(step.kernel.map(|kernel| (kernel, tree.embedded().clone())));
        let loops = strips.iter().map(|strip| (strip.0, Tag::Serial)).collect_vec();
        let formula = Formula::sums(&loops, self.expander.formula(&tree, layouts, step.kernel, is_pass));
        let ends = [0, 1].map(|side| {
            let positions = View::positions(&problem.extents(side));
            let view = |port: &Port| self.homes[port.array].view(port, &positions, tiles, &strips);
            let mut indices =
                positions.iter().copied().chain(strips.iter().map(|strip| strip.0)).collect_vec();
            if let Problem::Pointwise(problem) = &problem {
                let field = pointwise::fields(problem)[side];
                indices.push(field);
                return (View::stacked(step.ports[side].iter().map(view).collect(), field), indices);
            }
            let read = |number: usize| view(&step.ports[0][number]);
            let factors = step.weights[side].iter().map(|weight| factor(weight, &read));
            (view(&step.ports[side][0]).weighted(factors.collect()), indices)
        });
        Application { tree, kernel: step.kernel, formula, ends }
    }

    /// `step`, run on into the padding of its scratch, if it is a batch along padded rows.
    fn padded(&self, step: &Step) -> Option<Step> {
        let (mut padded, mut is_padded) = (step.clone(), false);
        for port in padded.ports.iter_mut().flatten() {
            if let Some((widened, axis)) = self.homes[port.array].widened(port, &step.problem) {
                padded.problem = padded.problem.narrowed(axis, widened.spans[axis].window.len);
                (*port, is_padded) = (widened, true);
            }
        }
        is_padded.then_some(padded)
    }

    /// `step`, with its fastest batch axes as one long row where they follow each other in all its arrays. So the
    /// components of a vector field fill whole vectors.
    fn flattened(&self, mut step: Step, tiles: &[(Index, usize)]) -> Step {
        let (&row, slower) = self.order.split_last().expect("an array has an axis");
        for &axis in slower.iter().rev() {
            let extents = step.problem.extents(1);
            let is_free = |axis: usize| {
                step.problem.is_batch(axis) && tiles.iter().all(|tile| tile.0.var.axis() != axis)
            };
            let follows = |port: &Port| {
                let (home, is_full) = (&self.homes[port.array], |axis: usize| {
                    port.spans[axis].window == Span::whole(extents[axis]).window
                });
                let strides = home.layout(port, &extents).strides;
                is_full(row)
                    && is_full(axis)
                    && home.strips().is_none()
                    && strides[axis] == strides[row] * extents[row] as i64
            };
            let is_ragged = extents[row] > 1 && !extents[row].is_multiple_of(self.chooser.target().width());
            if !(is_ragged && is_free(row) && is_free(axis) && step.ports.iter().flatten().all(follows)) {
                break;
            }
            let length = extents[row] * extents[axis];
            step.problem = step.problem.narrowed(axis, 1).narrowed(row, length);
            for port in step.ports.iter_mut().flatten() {
                (port.spans[axis].window.len, port.spans[row].window.len) = (1, length);
            }
        }
        step
    }
}
