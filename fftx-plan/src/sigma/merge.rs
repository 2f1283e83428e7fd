//! Loop merging. Gathers, scatters and diagonals move into the nearest sum, so that only an L touches memory:
//!
//! ```text
//! S · D · (⊕ A) · E · G  →  Σ (S·S_i) · (D_i · A · E_i) · (G_i·G)
//! ```

use super::{Block, Nest};
use crate::affine::{Index, Scope};
use crate::spl::view::View;
use crate::spl::{Diagonal, Formula, Map};

/// The loops that apply `formula` to `from` and write to `to`, inside loops over `outer`. Each view comes with its
/// indices.
pub fn merge_loops(formula: &Formula, [from, to]: [(View, Vec<Index>); 2], outer: &[Index]) -> Vec<Nest> {
    lower(formula, Edge::new(from.0, from.1), Edge::new(to.0, to.1), &mut Scope::of(outer))
}

/// One end of a product: the memory there, seen through the factors that have been absorbed.
#[derive(Clone)]
struct Edge {
    view: View,
    /// The indices that no loop has taken yet.
    indices: Vec<Index>,
    /// Diagonals commute, so their order does not matter.
    diagonals: Vec<(Diagonal, bool)>,
}

impl Edge {
    fn new(view: View, indices: Vec<Index>) -> Self {
        Self { view, indices, diagonals: Vec::new() }
    }

    /// Absorbs `factor` if it is a diagonal, or the index map that leads away from this end.
    fn absorb(&mut self, factor: &Formula, is_input: bool) -> bool {
        match (factor, is_input) {
            (Formula::Gather(split), true) | (Formula::Scatter(split), false) => self.split(split),
            (Formula::Diagonal(diagonal, conjugate), _) => {
                self.diagonals.push((diagonal.clone(), *conjugate))
            }
            _ => return false,
        }
        true
    }

    fn split(&mut self, split: &Map) {
        self.view = self.view.split(split);
        self.indices.retain(|index| index.var != split.whole.var);
        self.indices.extend(&split.digits);
        for (diagonal, _) in &mut self.diagonals {
            if let Diagonal::Table(table) = diagonal
                && table.mentions(split.whole.var)
            {
                *table = table.commuted(split);
            }
        }
    }

    fn factors(&self) -> impl Iterator<Item = Formula> {
        self.diagonals.iter().map(|(diagonal, conjugate)| Formula::Diagonal(diagonal.clone(), *conjugate))
    }

    /// The view, without the guards that always hold.
    fn simplified(&self, scope: &Scope) -> View {
        self.view.within(&scope.and(&self.indices))
    }
}

fn lower(formula: &Formula, mut from: Edge, to: Edge, scope: &mut Scope) -> Vec<Nest> {
    let (factors, mut nests, mut start) = (formula.factors(), Vec::new(), 0);
    for (at, factor) in factors.iter().enumerate() {
        if let Formula::Store(view, indices) = factor {
            let stored = Edge::new(view.clone(), indices.clone());
            nests.push(sweep(&factors[start..at], from, stored.clone(), scope));
            (from, start) = (stored, at + 1);
        }
    }
    nests.push(sweep(&factors[start..], from, to, scope));
    nests
}

/// Lowers the factors between two places in memory: one sum or one block, and what merges into it.
fn sweep(mut factors: &[&Formula], mut from: Edge, mut to: Edge, scope: &mut Scope) -> Nest {
    while let [first, rest @ ..] = factors
        && from.absorb(first, true)
    {
        factors = rest;
    }
    while let [rest @ .., last] = factors
        && to.absorb(last, false)
    {
        factors = rest;
    }
    if let [Formula::Sum { index, tag, body }] = factors {
        from.indices.retain(|other| other.var != index.var);
        to.indices.retain(|other| other.var != index.var);
        return Nest::Loop(
            *index,
            *tag,
            scope.with(index.var, index.range(), |scope| lower(body, from, to, scope)),
        );
    }
    let formula = Formula::Compose(
        from.factors().chain(factors.iter().copied().cloned()).chain(to.factors()).collect(),
    );
    let (gather, scatter) = (from.simplified(scope), to.simplified(scope));
    Nest::Block(Box::new(Block { gather, indices: from.indices, formula, scatter }))
}
