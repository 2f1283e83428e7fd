//! The promotion rule for convolutions:
//!
//! ```text
//! IDFT · Diag(symbol) · DFT → IOPrunedMDRConv, whose kernel is IDFT(symbol)
//! ```

use super::simplify::{Identity, Nodes, identity};
use super::{Promoter, batch_axes, one_problem, region, transform};
use crate::problem::{Axis, Direction, Line, Problem};
use crate::symbol::kernel::Kernel;
use crate::symbol::real_space;
use crate::table::{Data, Engine};
use fftx_core::element::Element;
use fftx_core::function::Function;
use fftx_core::geometry::Domain;
use fftx_core::graph::{Field, Node, NodeId, Operation, Table};
use fftx_core::kind::Kind;
use fftx_core::memory::Reals;
use fftx_core::{Complex64, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// A transform, products and quotients with constants, and another transform. Nothing else uses what lies between.
#[derive(Debug)]
pub struct Chain {
    forward: NodeId,
    inverse: NodeId,
    /// The last product.
    spectrum: NodeId,
    /// Each constant, with whether it multiplies or divides.
    factors: Vec<(NodeId, Function)>,
}

/// What a kernel is made from: an operation, the factors of its symbol if it has one, and the box of their values.
pub type Recipe = (Identity, Vec<(NodeId, Function)>, Domain);

impl Promoter<'_> {
    /// Makes each convolution read the operand of its first transform, so that what lay between is not computed.
    pub(super) fn find_convolutions(&mut self) -> Result<()> {
        let (mut users, mut is_constant) = (vec![0; self.nodes.list.len()], Vec::<bool>::new());
        self.nodes.outputs.iter().for_each(|&id| users[id] += 1);
        for (node, region) in self.nodes.list.iter().zip(&self.regions) {
            node.operands.iter().for_each(|&operand| users[operand] += usize::from(region.is_some()));
            let is_pointwise = matches!(
                node.operation,
                Operation::Constant(_) | Operation::Table(_) | Operation::Function(_)
            );
            is_constant.push(is_pointwise && node.operands.iter().all(|&operand| is_constant[operand]));
        }
        let mut symbols = FxHashMap::default();
        for inverse in 0..self.nodes.list.len() {
            let Some(chain) = self.nodes.chain(inverse, &users, &is_constant) else { continue };
            let (Some(region), Some(_), None) =
                (&self.regions[inverse], &self.regions[chain.forward], self.convolutions.get(&chain.forward))
            else {
                continue;
            };
            let input = self.nodes.list[chain.forward].operands[0];
            let obstacle = self.nodes.obstacle(&chain, [&self.supports[input], &region::hull(region)]);
            let outcome = match (obstacle, symbols.entry(self.nodes.recipe(&chain))) {
                (Some(reason), _) => Err(reason),
                (None, Entry::Vacant(slot)) => slot.insert(self.nodes.symbol(&chain)?).clone(),
                (None, Entry::Occupied(known)) => known.get().clone(),
            };
            let names = format!("%{} to %{}", self.nodes.origins[chain.forward], self.nodes.origins[inverse]);
            self.promoted.notes.push(match &outcome {
                Ok(_) => format!("{names}: IDFT · Diag · DFT → pruned convolution"),
                Err(reason) => format!("{names}: not promoted to a convolution, because {reason}"),
            });
            if let Ok(symbol) = outcome {
                self.nodes.list[inverse].operands = vec![input];
                self.convolutions.insert(inverse, (chain, symbol));
            }
        }
        self.regions = self.nodes.regions(&self.supports);
        Ok(())
    }

    /// The problem of the node `id` between these ends and the number of its kernel, if it is a convolution. Equal
    /// convolutions of different fields share their kernel.
    pub(super) fn convolution(&mut self, id: NodeId, ends: [&Field; 2]) -> Result<Option<(Problem, usize)>> {
        let (operation, promoted) = (&self.nodes.list[id].operation, self.convolutions.remove(&id));
        let recipe = match (operation, &promoted) {
            (Operation::Convolve(samples), _) => (identity(operation), Vec::new(), samples.held.clone()),
            (_, Some((chain, _))) => self.nodes.recipe(chain),
            _ => return Ok(None),
        };
        let slot = match self.kernels.entry((recipe, ends.map(Field::clone))) {
            Entry::Occupied(known) => return Ok(Some(known.get().clone())),
            Entry::Vacant(slot) => slot,
        };
        let kernel = match (operation, promoted) {
            (_, Some((chain, symbol))) => self.nodes.kernel(&chain, &symbol, ends, self.engine)?,
            (Operation::Convolve(samples), None) => Kernel::declared(samples),
            _ => unreachable!("{operation} has no recipe"),
        };
        let (problem, kernel) = kernel.inspect(&ends[0].domain, &ends[1].domain, ends.map(|end| end.element));
        self.promoted.data.push(Data::Kernel(kernel));
        Ok(Some(slot.insert((Problem::Toeplitz(problem), self.promoted.data.len() - 1)).clone()))
    }
}

impl Nodes {
    /// The recipe of the kernel of `chain`.
    fn recipe(&self, chain: &Chain) -> Recipe {
        let spectrum = self.list[chain.spectrum].field.domain.clone();
        (identity(&self.list[chain.inverse].operation), chain.factors.clone(), spectrum)
    }

    /// The chain that ends at `inverse`. `users` counts the uses of each node, and `is_constant` marks those that
    /// are pointwise functions of tables.
    fn chain(&self, inverse: NodeId, users: &[usize], is_constant: &[bool]) -> Option<Chain> {
        let skip = |mut id: NodeId, is_skipped: fn(&Operation) -> bool| {
            while users[id] == 1 && is_skipped(&self.list[id].operation) {
                id = self.list[id].operands[0];
            }
            id
        };
        let Node { operation: Operation::Dft { .. }, operands, .. } = &self.list[inverse] else {
            return None;
        };
        let spectrum = skip(operands[0], |operation| matches!(operation, Operation::ZeroEmbed));
        let (mut id, mut factors) = (spectrum, Vec::new());
        while let Node {
            operation: Operation::Function(function @ (Function::Multiply | Function::Divide)),
            operands,
            field,
        } = &self.list[id]
            && let Some(side) =
                (usize::from(*function == Function::Divide)..2).find(|&side| is_constant[operands[side]])
            && users[id] == 1
            && self.list[operands[1 - side]].field.domain == field.domain
        {
            factors.push((operands[side], *function));
            id = operands[1 - side];
        }
        let forward =
            skip(id, |operation| matches!(operation, Operation::Extract(by) if by.iter().all(|&by| by == 1)));
        let is_transform = matches!(self.list[forward].operation, Operation::Dft { .. });
        (is_transform && users[forward] == 1 && !factors.is_empty()).then_some(Chain {
            forward,
            inverse,
            spectrum,
            factors,
        })
    }

    /// The symbol of `chain`, or why its values make it better left as it is.
    fn symbol(&self, chain: &Chain) -> Result<std::result::Result<Table, String>> {
        let batch = batch_axes(&self.list[chain.inverse].operation);
        let domain = &one_problem(&self.list[chain.spectrum].field.domain, &batch);
        let factors: Vec<_> = self
            .tabulate(&chain.factors.iter().map(|factor| factor.0).collect_vec())?
            .into_iter()
            .map(|factor| shared(factor, &batch))
            .try_collect()?;
        let Some(factors) = factors.into_iter().collect::<Option<Vec<Table>>>() else {
            return Ok(Err("the problems of the batch have different symbols".into()));
        };
        let mut factors =
            factors.into_iter().zip(chain.factors.iter().map(|factor| factor.1)).rev().peekable();
        let first = factors.next_if(|factor| factor.1 == Function::Multiply).map(|factor| Ok(factor.0));
        let point =
            Field { domain: Domain { hi: domain.lo.clone(), ..domain.clone() }, element: Element::Real };
        let mut symbol = first.unwrap_or_else(|| number(Complex64::ONE, &point))?;
        for (factor, function) in factors {
            let element =
                if factor.field.element == Element::Real { symbol.field.element } else { Element::Complex };
            symbol = apply(function, &[&symbol, &factor], &Field { domain: domain.clone(), element })?;
        }
        if symbol.field.domain != *domain {
            symbol =
                apply(Function::ToComplex, &[&symbol], &Field { domain: domain.clone(), ..symbol.field })?;
        }
        Ok(if !symbol.values.is_finite() {
            Err("the symbol is not finite".into())
        } else if real_space::has_spikes(&symbol) {
            Err("a few values of the symbol dwarf the rest, which real space would round away".into())
        } else {
            Ok(symbol)
        })
    }

    /// Why `chain`, whose input and output are pruned to `boxes`, is better left as it is whatever its symbol.
    fn obstacle(&self, chain: &Chain, boxes: [&Domain; 2]) -> Option<String> {
        let (
            Operation::Dft { kinds, transform, .. },
            Operation::Dft { kinds: back_kinds, transform: back, .. },
        ) = (&self.list[chain.forward].operation, &self.list[chain.inverse].operation)
        else {
            unreachable!("a chain lies between transforms")
        };
        if self.list[chain.forward].field.element == Element::Real {
            return Some("the first transform keeps only real parts".into());
        }
        if transform != back {
            return Some(format!("the transform boxes {transform} and {back} differ"));
        }
        let is_batch = |axis: usize| (kinds[axis], back_kinds[axis]) == (Kind::Identity, Kind::Identity);
        let lines = (0..kinds.len()).filter(|&axis| !is_batch(axis)).collect_vec();
        let mut all_kinds = lines.iter().flat_map(|&axis| [kinds[axis], back_kinds[axis]]);
        if let Some(kind) =
            all_kinds.find(|kind| kind.sign().is_none()).or(lines.is_empty().then_some(Kind::Identity))
        {
            return Some(format!("an axis is {kind:?}"));
        }
        if let Some(axis) = lines.iter().find(|&&at| kinds[at] == back_kinds[at] && transform.extent(at) > 2)
        {
            return Some(format!("both transforms are {:?} on axis {axis}", kinds[*axis]));
        }
        let spectrum = &self.list[chain.spectrum].field.domain;
        let size = |domain: &Domain| lines.iter().map(|&axis| domain.extent(axis)).product::<usize>();
        let is_stored = |&(id, _): &(NodeId, Function)| {
            matches!(self.list[id].operation, Operation::Table(_))
                && size(&self.list[id].field.domain) == size(spectrum)
        };
        let is_pruned = boxes.iter().any(|part| 2 * size(part) <= size(transform));
        (!is_pruned && !chain.factors.iter().any(is_stored))
            .then(|| "little is pruned, and the symbol is cheaper to compute than to store".into())
    }

    /// The values of the constant nodes `roots`. Those that lead to them are kept only until their last use.
    fn tabulate(&self, roots: &[NodeId]) -> Result<Vec<Table>> {
        let (nodes, mut known) = (self.inlined(roots, |_| false), FxHashMap::<NodeId, Table>::default());
        let mut uses = nodes.iter().flat_map(|&id| &self.list[id].operands).chain(roots).counts();
        for id in nodes {
            let Node { operation, operands, field } = &self.list[id];
            let table = match operation {
                Operation::Table(table) => table.clone(),
                Operation::Constant(value) => number(*value, field)?,
                Operation::Function(function) => {
                    apply(*function, &operands.iter().map(|id| &known[id]).collect_vec(), field)?
                }
                _ => unreachable!("{operation} is not constant"),
            };
            known.insert(id, table);
            for operand in operands {
                uses.entry(operand).and_modify(|left| *left -= 1);
                if uses[operand] == 0 {
                    known.remove(operand);
                }
            }
        }
        Ok(roots.iter().map(|id| known[id].clone()).collect())
    }

    /// The kernel of `symbol`: the inverse transform of `chain` takes it to real space, whatever its box and kinds.
    fn kernel(
        &self,
        chain: &Chain,
        symbol: &Table,
        ends: [&Field; 2],
        engine: &dyn Engine,
    ) -> Result<Kernel> {
        let operation = &self.list[chain.inverse].operation;
        let Operation::Dft { transform: whole, .. } = operation else {
            unreachable!("{operation} is no transform")
        };
        let element = if ends.iter().all(|end| end.element == Element::Real) {
            Element::Real
        } else {
            Element::Complex
        };
        let period = Field { domain: one_problem(whole, &batch_axes(operation)), element };
        let mut to_real_space = transform(operation, [&symbol.field, &period], &vec![1; whole.rank()]);
        for axis in batch_axes(operation) {
            to_real_space.axes[axis] = Axis::Line(Line::whole(1), Direction::of(Kind::Idft));
        }
        real_space::kernel(symbol, to_real_space, ends.map(|end| &end.domain), engine)
    }
}

/// `value` as a table on a `field` of one point.
fn number(value: Complex64, field: &Field) -> Result<Table> {
    let values = Reals::copy_of("a table", &[value.re, value.im][..field.element.parts()])?;
    Ok(Table { field: field.clone(), values: values.into() })
}

/// `table` for one problem of a batch, if it is the same all along the axes `batch`.
fn shared(mut table: Table, batch: &[usize]) -> Result<Option<Table>> {
    for &axis in batch {
        let (extents, domain) = (table.field.domain.extents(), one_problem(&table.field.domain, &[axis]));
        if extents[axis] > 1 {
            let inner = extents[axis + 1..].iter().product::<usize>() * table.field.element.parts();
            let mut values = Reals::zeros("the symbol", table.values.len() / extents[axis])?;
            for (kept, all) in values.chunks_mut(inner).zip(table.values.chunks(inner * extents[axis])) {
                kept.copy_from_slice(&all[..inner]);
                if all.chunks(inner).any(|other| other != kept) {
                    return Ok(None);
                }
            }
            table.values = values.into();
        }
        table.field.domain = domain;
    }
    Ok(Some(table))
}

/// `function` of `operands`, row by row. One that has a single point on an axis has that value all along it.
fn apply(function: Function, operands: &[&Table], field: &Field) -> Result<Table> {
    let (domain, parts, last) = (&field.domain, field.element.parts(), field.domain.rank() - 1);
    let mut values = Reals::zeros("the symbol", domain.size() * parts)?;
    let mut x = vec![Complex64::ZERO; operands.len()];
    for (number, row) in values.chunks_exact_mut(domain.extent(last) * parts).enumerate() {
        let first = domain.point(number * domain.extent(last));
        let rows = operands.iter().map(|Table { field: own, values }| {
            let start = (0..=last).fold(0, |at, axis| {
                let extent = own.domain.extent(axis);
                at * extent + (extent - 1).min((first[axis] - domain.lo[axis]) as usize)
            });
            (own.element, &values[start * own.element.parts()..], usize::from(own.domain.extent(last) > 1))
        });
        let rows = rows.collect_vec();
        for (at, slot) in row.chunks_exact_mut(parts).enumerate() {
            for (x, (element, values, step)) in x.iter_mut().zip(&rows) {
                *x = element.read(values, at * step);
            }
            let value = function.apply(&x);
            slot.iter_mut().zip([value.re, value.im]).for_each(|(slot, part)| *slot = part);
        }
    }
    Ok(Table { field: field.clone(), values: values.into() })
}
