//! An expression at each point:
//!
//! ```text
//! Pointwise → ⊕ Map(expression)
//! ```

use super::Expander;
use super::frame::Frame;
use super::stage::Lanes;
use crate::affine::Index;
use crate::problem::{Pointwise, Term};
use crate::spl::{Formula, Tag};

/// The indices that count the operands and the results.
pub fn fields(problem: &Pointwise) -> [Index; 2] {
    let operands = problem.expression.terms.iter().filter(|term| matches!(term.0, Term::Operand(_))).count();
    [Index::new(b'f', 0, 0, operands.max(1)), Index::new(b'g', 0, 0, problem.expression.results.len())]
}

pub(super) fn formula(expander: &mut Expander, problem: &Pointwise, lanes: Lanes) -> Formula {
    let mut frame = Frame::new(&problem.extents, &expander.order);
    let mut factors = Vec::from_iter(frame.choose_lanes(lanes).map(Formula::Gather));
    let mut loops = expander.outer_loops(&frame.indices, expander.is_pass);
    loops.extend(frame.lane().map(|lane| (lane, Tag::Lanes)));
    factors.push(Formula::sums(&loops, Formula::Expression(problem.expression.clone(), fields(problem))));
    factors.extend(frame.merge_lanes(false).map(Formula::Scatter));
    Formula::Compose(factors)
}
