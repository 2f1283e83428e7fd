//! A pruned DFT or Walsh–Hadamard transform along one axis, as a chain of [stages](super::stage):
//!
//! ```text
//! DFT(r·m) → Scatter · (I(r) ⊗ DFT(m)) · F(r)
//! WHT(r·m) → (I(r) ⊗ WHT(m)) · (WHT(r) ⊗ I(m))
//! ```
//!
//! The one scatter at the end sorts the frequencies and drops those that are not wanted. Where the first round has
//! kept half of its digit, that scatter also writes each frequency's conjugate to its mirror image.

use super::frame::Frame;
use super::stage::Stage;
use super::sweep::{Between, Start};
use super::{End, Expander, Rule, RuleTree};
use crate::affine::{Affine, Index};
use crate::problem::{Problem, Transform, Window, Wrap};
use crate::spl::map::{Arm, CONJUGATE};
use crate::spl::view::View;
use crate::spl::{Formula, Map};
use fftx_core::element::Element;
use fftx_core::kind::Kind;

/// Applies `stages` in turn to the one transformed axis of `problem`.
pub fn tree(problem: Transform, stages: &[Stage]) -> RuleTree {
    let (stage, later) = stages.split_first().expect("a transform has a stage");
    let (_, line, direction) = problem.line();
    let rest = problem.with_line(stage.remainder(line), direction, [between(&problem), problem.elements[1]]);
    let children = if later.is_empty() { Vec::new() } else { vec![tree(rest, later)] };
    RuleTree { problem: Problem::Transform(problem), rule: Rule::CooleyTukey(stage.clone()), children }
}

/// The type of the values between rounds.
fn between(problem: &Transform) -> Element {
    if problem.line().2.kind == Kind::Walsh { problem.elements[0] } else { Element::Complex }
}

fn stage_of(tree: &RuleTree) -> &Stage {
    let Rule::CooleyTukey(stage) = &tree.rule else { unreachable!("{:?} is no stage", tree.rule) };
    stage
}

pub(super) fn formula(
    expander: &mut Expander,
    problem: &Transform,
    tree: &RuleTree,
    [from, to]: [End; 2],
) -> Formula {
    let (axis, mut line, direction) = problem.line();
    let mut frame = Frame::new(&tree.problem.extents(0), &expander.order);
    let (mut factors, mut from, element) = (Vec::new(), Some(from), between(problem));
    for node in std::iter::successors(Some(tree), |node| node.children.first()) {
        let stage = stage_of(node);
        let start = Start {
            line,
            window: line.input,
            kind: direction.kind,
            element,
            end: from.take(),
            is_contiguous: stage.contiguous[0],
            counts_images: false,
            sorts: direction.kind != Kind::Walsh,
            buffer: Between::Own(expander.between(false)),
            is_pass: expander.is_pass,
        };
        let sweep = expander.sweep(stage, &mut frame, start);
        line = stage.remainder(line);
        if !node.children.is_empty() {
            let arrangement = frame.arrangement(std::iter::empty(), element, expander.target);
            let view = View::arranged(expander.between(expander.is_pass), element, &arrangement);
            factors.extend([sweep.formula(Vec::new()), Formula::Store(view, frame.all())]);
            continue;
        }
        let sort = sort(problem, stage_of(tree), frame.frequencies[axis].clone());
        let finish = Formula::Compose(vec![Formula::Scatter(sort), to.formula().adjoint()]);
        let lane = sweep.lanes.as_ref().map(|lanes| lanes.digits[1]);
        match stage.contiguous[1].then(|| expander.transpose(&to, axis, lane)).flatten() {
            Some(tiles) => factors.push(sweep.formula(vec![finish, tiles.adjoint()])),
            None => factors.extend([sweep.formula(Vec::new()), finish]),
        }
    }
    Formula::Compose(factors)
}

/// From the digits of the frequency, the last round's first, to the outputs.
fn sort(problem: &Transform, first: &Stage, mut digits: Vec<Index>) -> Map {
    let (axis, line, direction) = problem.line();
    if direction.kind == Kind::Walsh {
        digits.reverse();
    }
    let (&low, high) = digits.split_last().expect("a transform has a round");
    let radix = if first.half { first.radices[0] } else { low.extent };
    let frequency = Affine::number(high) * radix as i64 + low;
    let mut arms = vec![Arm::from(frequency.clone())];
    if low.extent < radix {
        // Where the first digit is 0 or half of its radix, the mirror images are among the frequencies made.
        let image = Arm { parts: CONJUGATE, ..Arm::from(Affine::from(line.length as i64) - frequency) };
        arms.push(image.within(&low.into(), Window { start: 1, len: (radix - 1) / 2 }));
    }
    let arms = arms.into_iter().flat_map(|arm| arm.wrapped(line.output, line.length, Wrap::Cyclic)).collect();
    Map { whole: Index::position(axis, line.output.len), digits, arms }
}
