//! A transform, one axis at a time:
//!
//! ```text
//! A ⊗ B → (I ⊗ B) · (A ⊗ I)          T(complex) → T(re) ⊕ T(im), for a real matrix T
//! ```
//!
//! Each factor is pruned, and sees only the pencils that the others leave or need.

use crate::problem::{Axis, Direction, Line, Network, Port, Problem, Role, Span, Step, Transform};
use fftx_core::element::Element;
use fftx_core::kind::Kind;
use itertools::Itertools;

/// `network` with no transform of more than one axis. Arrays lie in memory in `order`, the slowest axis first.
/// With `turns`, a transform starts on the axis on which the one before it ended, so that they can share a pass.
pub fn split(network: &Network, order: &[usize], turns: bool) -> Network {
    let mut split = Network { arrays: network.arrays.clone(), steps: Vec::new() };
    // For each array, the axis that was transformed last on the way to it.
    let mut last: Vec<Option<usize>> = vec![None; network.arrays.len()];
    for step in &network.steps {
        let mut axis = step.ports[0].iter().find_map(|port| last[port.array]).filter(|_| turns);
        match &step.problem {
            Problem::Transform(problem) => {
                let lines = sequence(problem, order, axis);
                axis = lines.last().map(|line| line.0).or(axis);
                factors(&mut split, problem, &lines, [step.ports[0][0].clone(), step.ports[1][0].clone()]);
            }
            _ => split.steps.push(step.clone()),
        }
        step.ports[1].iter().for_each(|port| last[port.array] = axis);
    }
    split
}

/// The axes that need work, in the order in which they get it: those that keep the values real while they are,
/// then those that shrink the array most. The slowest axis goes first or last, so that the others share planes.
fn sequence(problem: &Transform, order: &[usize], previous: Option<usize>) -> Vec<(usize, Line, Direction)> {
    let is_identity = |(_, line, way): &(usize, Line, Direction)| {
        line.period() == 1 && matches!(way.kind, Kind::Dft | Kind::Idft | Kind::Walsh | Kind::Hartley)
    };
    let lines = order.iter().rev().filter_map(|&axis| problem.lines().find(|line| line.0 == axis));
    let mut lines = lines.filter(|line| !is_identity(line)).collect_vec();
    let Some(slowest) = lines.pop() else { return lines };
    let growth = |&(axis, ..): &(usize, Line, Direction)| {
        problem.extents(axis)[1] as f64 / problem.extents(axis)[0] as f64
    };
    let starts_slow = previous == Some(slowest.0);
    if starts_slow {
        lines.reverse();
    }
    lines.sort_by(|a, b| growth(a).total_cmp(&growth(b)));
    let (own, others) = (growth(&slowest), lines.iter().map(growth).product::<f64>());
    lines.insert(if own < others || (own == others && starts_slow) { 0 } else { lines.len() }, slowest);
    match problem.elements {
        [Element::Real, _] => lines.sort_by_key(|line| line.2.kind.sign().is_some()),
        [_, Element::Real] => lines.sort_by_key(|line| line.2.kind.sign().is_none()),
        _ => {}
    }
    lines
}

/// Adds a step for each of `lines` of `problem`.
fn factors(
    network: &mut Network,
    problem: &Transform,
    lines: &[(usize, Line, Direction)],
    [mut from, to]: [Port; 2],
) {
    let [mut element, result] = problem.elements;
    for (at, &(axis, line, way)) in lines.iter().enumerate() {
        let is_dft = |line: &(usize, Line, Direction)| line.2.kind.sign().is_some();
        let made = match result {
            Element::Real if !lines[at + 1..].iter().any(is_dft) => Element::Real,
            _ if is_dft(&lines[at]) => Element::Complex,
            _ => element,
        };
        let mut axes = from.extents().into_iter().map(Axis::Batch).collect_vec();
        axes[axis] = Axis::Line(line, Direction { stride: 1, ..way });
        let factor = |elements: [Element; 2]| Problem::Transform(Transform { axes: axes.clone(), elements });
        let is_final = at + 1 == lines.len() && way.stride == 1 && made == result;
        let mut port = if is_final {
            to.clone()
        } else {
            network.array(Role::Between, &factor([element; 2]).extents(1), made)
        };
        if element == Element::Real || is_dft(&lines[at]) || (way.kind == Kind::Walsh && made == element) {
            network.steps.push(Step::new(factor([element, made]), from, port.clone()));
        } else {
            for part in 0..made.parts() {
                let to = Port { part: (made == Element::Complex).then_some(part), ..port.clone() };
                network.steps.push(Step::new(
                    factor([Element::Real; 2]),
                    Port { part: Some(part), ..from.clone() },
                    to,
                ));
            }
        }
        if is_final {
            return;
        }
        port.spans[axis] = Span { step: way.stride as i64, ..Span::whole(problem.extents(axis)[1]) };
        (from, element) = (port, made);
    }
    network.steps.push(Step::copy(from, to, element));
}
