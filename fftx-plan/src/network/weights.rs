//! A product beside a transform or a convolution moves into its loads or stores:
//!
//! ```text
//! diag(w) · T → T with a weighted scatter          T · diag(w) → T with a weighted gather
//! ```
//!
//! It then costs no visit to memory, on any processor.

use crate::problem::{Network, Pointwise, Port, Problem, Role, Span, Step, Term, Weight};
use fftx_core::function::Function;
use itertools::Itertools;

/// The most factors that move, since each is a load in a block that is short of registers.
const MOST: usize = 5;

/// Absorbs the products of `network` that nothing else needs to see.
pub fn absorb(network: &mut Network) {
    let mut at = 0;
    while at < network.steps.len() {
        let factors = factors(&network.steps[at].problem);
        match factors
            .and_then(|factors| [1, 0].into_iter().find_map(|side| joined(network, at, &factors, side)))
        {
            // A weight may be made after the transform, so the later of the two places is the safe one.
            Some((other, step)) => {
                network.steps[at.max(other)] = step;
                network.steps.remove(at.min(other));
            }
            None => at += 1,
        }
    }
}

/// The factors of a problem that is one product.
fn factors(problem: &Problem) -> Option<Vec<Weight>> {
    let Problem::Pointwise(Pointwise { expression, .. }) = problem else { return None };
    let (mut pending, mut factors) = (vec![*expression.results.iter().exactly_one().ok()?], Vec::new());
    while let Some(at) = pending.pop() {
        match &expression.terms[at].0 {
            _ if factors.len() > MOST || pending.len() > MOST => return None,
            Term::Operand(number) => factors.push(Weight::Port(*number)),
            Term::Constant(bits) => factors.push(Weight::Constant(*bits)),
            Term::Function(Function::Multiply, operands) => pending.extend(operands.iter().rev()),
            Term::Function(..) => return None,
        }
    }
    (factors.len() > 1).then_some(factors)
}

/// The step that has the product `at` on its input (side 0) or output (side 1), and the number of that step.
fn joined(network: &Network, at: usize, factors: &[Weight], side: usize) -> Option<(usize, Step)> {
    let product = &network.steps[at];
    let (result, extents) = (&product.ports[1][0], product.problem.extents(1));
    let port = |factor: &Weight| {
        if let Weight::Port(number) = *factor { Some(&product.ports[0][number]) } else { None }
    };
    // The order of the factors is kept, since another might overflow. So the transform's is one of the first two.
    (0..2).find_map(|main| {
        let values = port(&factors[main]).filter(|port| {
            let is_full = |(span, &extent): (&Span, &usize)| {
                span.window == Span::whole(extent).window && span.step != 0
            };
            port.spans.iter().zip(&extents).all(is_full)
                && network.arrays[port.array].element == network.arrays[result.array].element
        })?;
        let (shared, own) = if side == 1 { (values, result) } else { (result, values) };
        let whole = Port::whole(shared.array, &network.arrays[shared.array].extents);
        let uses = network.steps.iter().enumerate().flat_map(|(number, step)| {
            step.ports
                .iter()
                .flatten()
                .filter(|port| port.array == shared.array)
                .map(move |port| (number, port))
        });
        let [a, b] = uses.collect_array()?;
        let other = if a.0 == at { b.0 } else { a.0 };
        let mut step = network.steps[other].clone();
        let is_used_once =
            side == 0 || factors.iter().filter(|&factor| port(factor) == Some(values)).count() == 1;
        let fits = network.arrays[shared.array].role == Role::Between
            && (a.1, b.1, &step.ports[side][0]) == (&whole, &whole, &whole)
            && !matches!(step.problem, Problem::Pointwise(_))
            && step.weights[side].is_empty();
        if !(fits && is_used_once) {
            return None;
        }
        step.ports[side][0] = own.clone();
        for (_, factor) in factors.iter().enumerate().filter(|factor| factor.0 != main) {
            step.ports[0].extend(port(factor).cloned());
            step.weights[side].push(port(factor).map_or(*factor, |_| Weight::Port(step.ports[0].len() - 1)));
        }
        Some((other, step))
    })
}
