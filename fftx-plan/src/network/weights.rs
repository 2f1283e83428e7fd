//! A product beside a transform or a convolution moves into its loads or stores:
//!
//! ```text
//! diag(w) · T → T with a weighted scatter          T · diag(w) → T with a weighted gather
//! ```
//!
//! It then costs no visit to memory, on any processor.

use crate::problem::{Expression, Network, Pointwise, Port, Problem, Role, Span, Step, Term, Weight};
use fftx_core::function::Function;
use itertools::Itertools;

/// The most factors that move, since each is a load in a block that is short of registers.
const MOST: usize = 5;

/// Absorbs the products of `network` that nothing else needs to see.
pub fn absorb(network: &mut Network) {
    let mut at = 0;
    while at < network.steps.len() {
        let splits = product(&network.steps[at].problem).as_ref().map(splits).unwrap_or_default();
        let mut choices = [1, 0].into_iter().cartesian_product(&splits);
        match choices.find_map(|(side, split)| joined(network, at, split, side)) {
            // A weight may be made after the transform, so the later of the two places is the safe one.
            Some((other, step)) => {
                network.steps[at.max(other)] = step;
                network.steps.remove(at.min(other));
            }
            None => at += 1,
        }
    }
}

/// The result of a problem that is one product of a few factors.
fn product(problem: &Problem) -> Option<Weight> {
    fn tree(expression: &Expression, at: usize, products: &mut usize) -> Option<Weight> {
        match &expression.terms[at].0 {
            Term::Operand(number) => Some(Weight::Port(*number)),
            Term::Constant(bits) => Some(Weight::Constant(*bits)),
            Term::Function(Function::Multiply, operands) => {
                *products = products.checked_sub(1)?;
                let [a, b] = [0, 1].map(|side| tree(expression, operands[side], products));
                Some(Weight::Product([a?, b?].into()))
            }
            // Beside a transform's own rounding, that of a reciprocal does not show.
            Term::Function(Function::Divide, operands) => {
                let Term::Constant([divisor, 0]) = expression.terms[operands[1]].0 else { return None };
                let factor =
                    Some(f64::from_bits(divisor).recip()).filter(|&factor| (factor as f32).is_normal())?;
                *products = products.checked_sub(1)?;
                Some(Weight::Product(
                    [tree(expression, operands[0], products)?, Weight::Constant([factor.to_bits(), 0])]
                        .into(),
                ))
            }
            Term::Function(..) => None,
        }
    }
    let Problem::Pointwise(Pointwise { expression, .. }) = problem else { return None };
    let product = tree(expression, *expression.results.iter().exactly_one().ok()?, &mut { MOST });
    product.filter(|product| matches!(product, Weight::Product(_)))
}

/// The number of a port, and what its values are multiplied by in turn.
type Split = (usize, Vec<Weight>);

/// `product` as seen from each of its ports. The brackets are kept, since others might overflow.
fn splits(product: &Weight) -> Vec<Split> {
    match product {
        Weight::Port(number) => vec![(*number, Vec::new())],
        Weight::Constant(_) => Vec::new(),
        Weight::Product(pair) => {
            let within = |side: usize| {
                let mut splits = splits(&pair[side]);
                splits.iter_mut().for_each(|(_, weights)| weights.push(pair[1 - side].clone()));
                splits
            };
            (0..2).flat_map(within).collect()
        }
    }
}

/// `weight`, whose ports are among `from`, with copies of them at the end of `to`.
fn moved(weight: &Weight, from: &[Port], to: &mut Vec<Port>) -> Weight {
    match weight {
        Weight::Port(number) => {
            to.push(from[*number].clone());
            Weight::Port(to.len() - 1)
        }
        Weight::Constant(bits) => Weight::Constant(*bits),
        Weight::Product(pair) => {
            Weight::Product(pair.each_ref().map(|weight| moved(weight, from, to)).into())
        }
    }
}

/// The step that has the product `at` on its input (side 0) or output (side 1), and the number of that step.
fn joined(network: &Network, at: usize, (main, weights): &Split, side: usize) -> Option<(usize, Step)> {
    let product = &network.steps[at];
    let (values, result) = (&product.ports[0][*main], &product.ports[1][0]);
    let is_full =
        |(span, extent): (&Span, usize)| span.window == Span::whole(extent).window && span.step != 0;
    let (shared, own) = if side == 1 { (values, result) } else { (result, values) };
    if !values.spans.iter().zip(product.problem.extents(1)).all(is_full)
        || network.arrays[values.array].element != network.arrays[result.array].element
        || network.arrays[shared.array].role != Role::Between
    {
        return None;
    }
    let whole = Port::whole(shared.array, &network.arrays[shared.array].extents);
    let uses = network.steps.iter().enumerate().flat_map(|(number, step)| {
        step.ports.iter().flatten().filter(|port| port.array == shared.array).map(move |port| (number, port))
    });
    let [a, b] = uses.collect_array()?;
    let other = if a.0 == at { b.0 } else { a.0 };
    let mut step = network.steps[other].clone();
    if (a.1, b.1, &step.ports[side][0]) != (&whole, &whole, &whole)
        || matches!(step.problem, Problem::Pointwise(_))
        || !step.weights[side].is_empty()
    {
        return None;
    }
    step.ports[side][0] = own.clone();
    step.weights[side] =
        weights.iter().map(|weight| moved(weight, &product.ports[0], &mut step.ports[0])).collect();
    // The array between the two is gone, so it cannot also be a weight.
    (!step.touches(0, shared.array)).then_some((other, step))
}
