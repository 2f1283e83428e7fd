//! The one interpreter of formulas. On numbers it evaluates; on symbolic values it builds a block.

use super::arithmetic::{Machine, Pair};
use super::view::{Buffer, Factor, Memory, Piece, Place, View};
use super::{Diagonal, Formula, Map, Twiddle, function, small_dft};
use crate::affine::{Affine, Index, Scope, volume};
use crate::problem::{Expression, Term};
use crate::table::Source;
use fftx_core::element::Element;
use fftx_core::roots::root;
use std::sync::Arc;

/// Reads the vector that `indices` address in `from`, applies `formula`, and writes the result to `to`.
/// Every other index must be in `scope`.
pub fn run<M: Machine>(
    machine: &mut M,
    scope: &mut Scope,
    formula: &Formula,
    (from, indices): (&View, &[Index]),
    to: &View,
) {
    let mut values = Vec::with_capacity(volume(indices));
    scope.for_each(indices, &mut |scope| values.push(read(machine, scope, from)));
    let result = apply(machine, scope, formula, Vector { indices: indices.to_vec(), values });
    let mut values = result.values.into_iter();
    scope.for_each(&result.indices, &mut |scope| {
        if let Some(value) = values.next() {
            write(machine, scope, to, value);
        }
    });
}

/// The pieces of `view` that may hold the element that `scope` selects, each with its place there.
fn pieces<'a>(scope: &'a Scope, view: &'a View) -> impl Iterator<Item = (&'a Piece, Place)> + 'a {
    view.0.iter().filter_map(|piece| Some((piece, piece.place.within(scope)?)))
}

/// The array and the place of one part of a piece at `place`, if its view uses that part.
fn part<'a>(piece: &'a Piece, place: &Place, at: usize) -> Option<(&'a Buffer, Place)> {
    let part = piece.parts[at].as_ref().filter(|_| piece.turn.iter().flatten().any(|entry| entry.0 == at))?;
    Some((&part.buffer, Place { address: place.address.clone() + part.offset, guards: place.guards.clone() }))
}

fn weighted<M: Machine>(machine: &mut M, scope: &Scope, piece: &Piece, value: Pair<M>) -> Pair<M> {
    piece.weights.iter().fold(value, |value, weight| {
        let weight = factor(machine, scope, weight);
        machine.product(value, weight)
    })
}

fn factor<M: Machine>(machine: &mut M, scope: &Scope, weight: &Factor) -> Pair<M> {
    match weight {
        Factor::Constant(parts) => parts.map(|part| machine.constant(part)),
        Factor::Values(view) => read(machine, scope, view),
        Factor::Product(pair) => {
            let [a, b] = pair.each_ref().map(|weight| factor(machine, scope, weight));
            machine.product(a, b)
        }
    }
}

fn read<M: Machine>(machine: &mut M, scope: &Scope, view: &View) -> Pair<M> {
    let mut value = [M::ZERO; 2];
    for (piece, place) in pieces(scope, view) {
        let loaded = [0, 1]
            .map(|at| part(piece, &place, at).map_or(M::ZERO, |(buffer, place)| machine.load(buffer, place)));
        let loaded = weighted(machine, scope, piece, loaded);
        for (sum, (at, factor)) in
            value.iter_mut().zip(piece.turn).filter_map(|(sum, entry)| Some((sum, entry?)))
        {
            *sum = machine.add_scaled(*sum, loaded[at], factor);
        }
    }
    value
}

fn write<M: Machine>(machine: &mut M, scope: &Scope, view: &View, value: Pair<M>) {
    for (piece, place) in pieces(scope, view) {
        let mut stored = [M::ZERO; 2];
        for (value, (at, factor)) in
            value.into_iter().zip(piece.turn).filter_map(|(value, entry)| Some((value, entry?)))
        {
            stored[at] = machine.add_scaled(stored[at], value, factor);
        }
        for (at, value) in weighted(machine, scope, piece, stored).into_iter().enumerate() {
            part(piece, &place, at)
                .into_iter()
                .for_each(|(buffer, place)| machine.store(buffer, place, value));
        }
    }
}

/// Values in the row-major order of their indices.
struct Vector<T> {
    indices: Vec<Index>,
    values: Vec<T>,
}

impl<T: Copy> Vector<T> {
    /// The same vector with its indices in this order.
    fn ordered(self, indices: Vec<Index>) -> Self {
        if indices == self.indices {
            return self;
        }
        assert_eq!(
            volume(&indices),
            self.values.len(),
            "a factor does not fit the vector {:?}",
            self.indices
        );
        let (position, mut values) = (Affine::number(&self.indices), Vec::with_capacity(self.values.len()));
        Scope::default().for_each(&indices, &mut |scope| {
            values.push(self.values[scope.bind(&position).constant as usize])
        });
        Self { indices, values }
    }

    fn others(&self, taken: &[Index]) -> Vec<Index> {
        self.indices.iter().copied().filter(|index| !taken.contains(index)).collect()
    }

    /// Maps each sub-vector over `from` to one over `to`.
    fn along(self, from: &[Index], to: &[Index], map: impl FnMut(&[T]) -> Vec<T>) -> Self {
        let others = self.others(from);
        let values =
            self.ordered([&others, from].concat()).values.chunks(volume(from)).flat_map(map).collect();
        Self { indices: [&others, to].concat(), values }
    }
}

fn apply<M: Machine>(
    machine: &mut M,
    scope: &mut Scope,
    formula: &Formula,
    x: Vector<Pair<M>>,
) -> Vector<Pair<M>> {
    match formula {
        Formula::Compose(factors) => factors.iter().fold(x, |x, factor| apply(machine, scope, factor, x)),
        Formula::Store(..) => x,
        Formula::Dft(dft) => {
            x.along(&[dft.from], &[dft.to], |x| small_dft::apply(machine, x, dft.to.extent, dft.sign))
        }
        Formula::Walsh([from, to]) => x.along(&[*from], &[*to], |x| walsh(machine, x)),
        Formula::Expression(expression, [from, to]) => {
            x.along(&[*from], &[*to], |x| evaluate(machine, expression, x))
        }
        Formula::Gather(map) => x.along(&[map.whole], &map.digits, |x| copy(machine, x, map, false)),
        Formula::Scatter(map) => x.along(&map.digits, &[map.whole], |x| copy(machine, x, map, true)),
        Formula::Diagonal(diagonal, conjugate) => {
            let Vector { indices, mut values } = x;
            let (table, mut slots) = (table(diagonal), values.iter_mut());
            scope.for_each(&indices, &mut |scope| {
                if let Some(slot) = slots.next() {
                    *slot = multiply(machine, scope, *slot, (diagonal, &table), *conjugate);
                }
            });
            Vector { indices, values }
        }
        Formula::Sum { index, body, .. } => {
            let others = x.others(&[*index]);
            let x = x.ordered([&[*index], &others[..]].concat());
            let mut y = Vector { indices: Vec::new(), values: Vec::new() };
            for (value, term) in (0..).zip(x.values.chunks(volume(&others))) {
                let term = Vector { indices: others.clone(), values: term.to_vec() };
                let term = scope.with(index.var, value..value + 1, |scope| apply(machine, scope, body, term));
                y.indices = [&[*index], &term.indices[..]].concat();
                y.values.extend(term.values);
            }
            y
        }
    }
}

fn copy<M: Machine>(machine: &mut M, x: &[Pair<M>], map: &Map, scatters: bool) -> Vec<Pair<M>> {
    let mut y = vec![[M::ZERO; 2]; if scatters { map.whole.extent } else { volume(&map.digits) }];
    for (number, position, parts) in map.entries() {
        for (inner, (outer, factor)) in (0..2).filter_map(|inner| Some((inner, parts[inner]?))) {
            let (digits, whole) = ((number, inner), (position, outer));
            let (from, to) = if scatters { (digits, whole) } else { (whole, digits) };
            y[to.0][to.1] = machine.add_scaled(y[to.0][to.1], x[from.0][from.1], factor);
        }
    }
    y
}

fn walsh<M: Machine>(machine: &mut M, x: &[Pair<M>]) -> Vec<Pair<M>> {
    if x.len() == 1 {
        return x.to_vec();
    }
    let [low, high] = [0, 1].map(|half| walsh(machine, &x[half * x.len() / 2..][..x.len() / 2]));
    let (sums, differences): (Vec<_>, Vec<_>) =
        low.into_iter().zip(high).map(|(a, b)| <(Pair<M>, Pair<M>)>::from(machine.butterfly(a, b))).unzip();
    [sums, differences].concat()
}

fn evaluate<M: Machine>(machine: &mut M, expression: &Expression, x: &[Pair<M>]) -> Vec<Pair<M>> {
    let mut values: Vec<(Pair<M>, Element)> = Vec::new();
    for (term, element) in &expression.terms {
        let value = match term {
            Term::Operand(number) => x[*number],
            Term::Constant(bits) => bits.map(|bits| machine.constant(f64::from_bits(bits))),
            Term::Function(name, operands) => {
                function::apply(machine, *name, &operands.iter().map(|&at| values[at]).collect::<Vec<_>>())
            }
        };
        values.push((value, *element));
    }
    expression.results.iter().map(|&at| values[at].0).collect()
}

/// The memory that holds the entries that are no constants of the code.
fn table(diagonal: &Diagonal) -> View {
    match diagonal {
        Diagonal::Constant(_) => View(Vec::new()),
        Diagonal::Table(view) => view.clone(),
        Diagonal::Twiddle(twiddle) => View::arranged(
            Memory::Table(Arc::new(Source::Twiddle(Twiddle::clone(twiddle)))),
            Element::Complex,
            &twiddle.table,
        ),
    }
}

fn multiply<M: Machine>(
    machine: &mut M,
    scope: &Scope,
    x: Pair<M>,
    (diagonal, table): (&Diagonal, &View),
    conjugate: bool,
) -> Pair<M> {
    let constant = match diagonal {
        Diagonal::Constant(value) => Some(*value),
        Diagonal::Twiddle(twiddle) => twiddle.exponent(scope).map(|exponent| root(exponent, twiddle.period)),
        Diagonal::Table(_) => None,
    };
    if let Some(value) = constant {
        return machine.rotate(x, if conjugate { value.conj() } else { value });
    }
    let [re, im] = read(machine, scope, table);
    let im = machine.scale(im, if conjugate { -1.0 } else { 1.0 });
    machine.product(x, [re, im])
}

impl Twiddle {
    /// The exponent, if `scope` fixes it.
    pub fn exponent(&self, scope: &Scope) -> Option<i128> {
        match (scope.bind(&self.position).as_constant(), scope.bind(&self.frequency).as_constant()) {
            (Some(0), _) | (_, Some(0)) => Some(0),
            (position, frequency) => Some(i128::from(position?) * i128::from(frequency?)),
        }
    }
}
