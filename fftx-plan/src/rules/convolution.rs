//! The convolution theorem, one stage at a time. With F a [stage](super::stage), pruned by the input's window,
//! and F′ the same stage pruned by the output's:
//!
//! ```text
//! Split:  Conv → F′* · (⊕_k Conv_k) · F      Conv_k is what is left to do at the frequencies k that F made
//! Fuse:   Conv → F′* · diag(symbol) · F      F finishes the last axis
//! ```
//!
//! Between real arrays with no negacyclic axis, the first F keeps [half](Stage::half) of its first digit.
//!
//! On a CPU the sum is a loop around `Conv_k`, which then fits a cache. On a GPU it moves inside, so that each
//! stage is one launch; or only a part of it does, and a loop over slabs stays outside.

use super::frame::Frame;
use super::stage::Stage;
use super::sweep::{Between, Start, Sweep};
use super::{End, Expander, Rule, RuleTree};
use crate::affine::{Affine, Index};
use crate::problem::{Axis, Convolution, Line, Problem};
use crate::spl::view::{Memory, View, parts};
use crate::spl::{Diagonal, Formula, Map, Tag};
use crate::symbol::packing::Packing;
use crate::table::{Origin, Source};
use fftx_core::element::Element;
use fftx_core::kind::Kind;
use fftx_core::roots::root;
use fftx_core::stencil::Parity;
use itertools::Itertools;
use std::sync::Arc;

/// Splits by each of `stages` but the last, which fuses. A negacyclic axis must come first.
pub fn tree(problem: Convolution, stages: &[Stage]) -> RuleTree {
    let (stage, later) = stages.split_first().expect("a convolution has a stage");
    let mut rest = Convolution { elements: [Element::Complex; 2], ..problem.clone() };
    if let Axis::Line(line, parity) = problem.axes[stage.axis] {
        let line = stage.remainder(line);
        rest.axes[stage.axis] = Axis::Line(line, if line.length > 1 { Parity::None } else { parity });
    }
    let (rule, children) = if later.is_empty() {
        (Rule::Fuse(stage.clone()), vec![])
    } else {
        (Rule::Split(stage.clone()), vec![tree(rest, later)])
    };
    RuleTree { problem: Problem::Convolution(problem), rule, children }
}

pub(super) fn formula(expander: &mut Expander, tree: &RuleTree, origin: Origin, ends: [End; 2]) -> Formula {
    let mut frames = [0, 1].map(|side| Frame::new(&tree.problem.extents(side), &expander.order));
    if expander.target.is_simd() && !tree.children.is_empty() {
        // Like a frequency, each problem of a batch is finished before the next, so that it stays in a cache.
        frames.iter_mut().for_each(|frame| frame.lead_with(|index| tree.problem.is_batch(index.var.axis())));
    }
    let is_pass = expander.is_pass;
    Expansion { expander, root: stage_of(tree).0, origin, stages: Vec::new(), ends: ends.map(Some) }
        .expand(tree, frames, is_pass, None)
}

fn stage_of(tree: &RuleTree) -> (&Convolution, &Stage) {
    match (&tree.problem, &tree.rule) {
        (Problem::Convolution(problem), Rule::Split(stage) | Rule::Fuse(stage)) => (problem, stage),
        (problem, rule) => unreachable!("{rule:?} does not apply to {problem}"),
    }
}

/// The positions of the whole axis, if `tree` is a last stage that can work in the array that it reads. That
/// takes a third off what has to stay in the first cache.
fn in_place(tree: &RuleTree) -> Option<Index> {
    let (problem, stage) = stage_of(tree);
    let line = problem.axes[stage.axis].line()?;
    let is_aligned = line.input.start == 0 && line.output.start == 0;
    (tree.children.is_empty() && stage.radices.len() > 1 && is_aligned)
        .then(|| Index::position(stage.axis, line.length))
}

struct Expansion<'a> {
    expander: &'a mut Expander,
    root: &'a Convolution,
    origin: Origin,
    /// The stages so far.
    stages: Vec<Stage>,
    /// The first stage takes these.
    ends: [Option<End>; 2],
}

impl Expansion<'_> {
    /// `frames` are those of the input and of the output. The rounds work in `room`, if there is any.
    fn expand(
        &mut self,
        tree: &RuleTree,
        mut frames: [Frame; 2],
        is_pass: bool,
        room: Option<View>,
    ) -> Formula {
        let (problem, stage) = stage_of(tree);
        let line = problem.axes[stage.axis].line().expect("a stage transforms its axis");
        let buffer = room.map_or_else(|| Between::Own(self.expander.between(false)), Between::InPlace);
        let [forward, inverse] = [0, 1].map(|side| {
            let start = Start {
                line,
                window: [line.input, line.output][side],
                kind: Kind::Dft,
                element: Element::Complex,
                end: self.ends[side].take(),
                is_contiguous: stage.contiguous[side],
                counts_images: side == 1,
                sorts: false,
                buffer: buffer.clone(),
                is_pass,
            };
            self.expander.sweep(stage, &mut frames[side], start)
        });
        self.stages.push(stage.clone());
        match tree.children.first() {
            None => {
                let symbol = self.symbol(&frames[0].frequencies, forward.lanes.as_ref());
                forward.around(symbol, inverse)
            }
            Some(child) => self.split([forward, inverse], (stage, child), frames, is_pass),
        }
    }

    fn split(
        &mut self,
        [forward, inverse]: [Sweep; 2],
        (stage, child): (&Stage, &RuleTree),
        mut frames: [Frame; 2],
        is_pass: bool,
    ) -> Formula {
        let target = self.expander.target;
        // The child reads all of its part of this array before it writes any, so it works in place.
        let memory = self.expander.between(is_pass);
        // Slabs cut across the digits, so the array is stored by the whole frequency.
        let joined = stage
            .slab
            .and_then(|_| frames.each_mut().map(|frame| frame.join_frequency(stage.axis)).into_iter().next());
        let longest = in_place(child).filter(|_| !is_pass);
        let view = View::arranged(
            memory,
            Element::Complex,
            &frames[0].arrangement(
                frames[1].indices.iter().copied().chain(longest),
                Element::Complex,
                target,
            ),
        );
        let [before, after] = frames.each_ref().map(|frame| Formula::Store(view.clone(), frame.all()));
        let cut = stage.slab.and_then(|size| {
            frames.each_mut().map(|frame| frame.cut_frequency(stage.axis, size)).into_iter().next()
        });
        let (taken, tag) = match (target.is_simd(), is_pass) {
            (true, true) => (frames[0].leading, Tag::Parallel),
            (true, false) => (frames[0].leading, Tag::Serial),
            (false, _) => (usize::from(cut.is_some()), Tag::Slabs),
        };
        let [loops, _] =
            frames.each_mut().map(|frame| frame.take(taken).map(|index| (index, tag)).collect_vec());
        let inner =
            Formula::sums(&loops, self.expand(child, frames, !target.is_simd(), longest.map(|_| view)));
        let side = |sweep: Sweep, store: Formula| {
            let factors = [
                Some(sweep.formula(Vec::new())),
                joined.clone().map(Formula::Scatter),
                Some(store),
                cut.clone().map(Formula::Gather),
            ];
            Formula::Compose(factors.into_iter().flatten().collect())
        };
        Formula::Compose(vec![side(forward, before), inner, side(inverse, after).adjoint()])
    }

    /// The diagonal of the symbol, at the frequencies with these digits.
    fn symbol(&self, digits: &[Vec<Index>], lanes: Option<&Map>) -> Formula {
        // A halved digit has the weight of its radix in the frequency.
        let (first, mut digits) = (&self.stages[0], digits.to_vec());
        digits[first.axis]
            .last_mut()
            .into_iter()
            .filter(|_| first.half)
            .for_each(|low| low.extent = first.radices[0]);
        let line = |axis: &Axis<Parity>| {
            if let Axis::Line(line, parity) = *axis { (line, parity) } else { (Line::whole(1), Parity::None) }
        };
        let axes = self.root.axes.iter().map(line).collect_vec();
        let is_top = |lanes: &&Map| {
            self.expander.target.is_simd() && digits[lanes.whole.var.axis()].first() == Some(&lanes.whole)
        };
        let top = lanes.filter(is_top).map(|lanes| (lanes.whole.var.axis(), lanes.whole.extent));
        let order = self.stages.iter().map(|stage| stage.axis).unique().collect_vec();
        let packing = Packing::new(&axes, self.root.symbol, &order, top);
        let (len, element, part_stride) = (packing.len, packing.element, packing.part_stride);
        let address = Index::new(b'a', 0, 0, len);
        let map = Map { whole: address, digits: digits.concat(), arms: packing.arms(&digits) };
        let memory = Memory::Table(Arc::new(Source::Symbol(self.origin, packing)));
        let parts = parts(memory, len, element, part_stride);
        let mut view = View::at(Affine::from(address).into(), parts).split(&map);
        if let Some(lanes) =
            lanes.filter(|lanes| digits.iter().flatten().any(|digit| digit.var == lanes.whole.var))
        {
            view = view.split(lanes);
        }
        let mut factors = vec![Formula::Diagonal(Diagonal::Table(view), false)];
        let odd_axes = axes.iter().filter(|axis| axis.1 == Parity::Odd).count() as i64;
        if odd_axes % 4 != 0 {
            factors.push(Formula::Diagonal(Diagonal::Constant(root(odd_axes.into(), 4)), false));
        }
        Formula::Compose(factors)
    }
}
