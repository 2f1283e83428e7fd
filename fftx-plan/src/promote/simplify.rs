//! The first pass over a graph. It shares equal nodes, folds constants, and spells out resampling:
//!
//! ```text
//! Resample → IDFT(m) · Diag(phases) · DFT(n)      on the frequencies −min(n, m)/2..=min(n, m)/2
//! DFT · Shift → Diag(phases) · DFT                Shift · DFT → DFT · Diag(phases)
//! ```

use fftx_core::element::{Element, Precision};
use fftx_core::function::Function;
use fftx_core::geometry::Domain;
use fftx_core::graph::{Field, Graph, Node, NodeId, Operation, Table};
use fftx_core::kind::Kind;
use fftx_core::memory::{Bytes, Reals, require};
use fftx_core::roots::shifted;
use fftx_core::stencil::Values;
use fftx_core::{Complex64, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Nodes with no resampling. Here a DFT's boxes may stick out of its transform box, and then wrap around.
#[derive(Debug, Default)]
pub struct Nodes {
    pub list: Vec<Node>,
    pub outputs: Vec<NodeId>,
    /// For each node, that of the graph which it was made for.
    pub origins: Vec<NodeId>,
}

/// A table of up to this many reals is known by its values, and a larger one by its address.
const SMALL_TABLE: usize = 1 << 14;
/// In single precision, a constant or a table whose largest value is further than this from 1, in powers of two, is scaled.
const SINGLE_RANGE: i32 = 90;
/// The most powers of two that one factor puts back.
const SINGLE_STEP: i32 = 120;

#[derive(Default)]
struct Simplifier {
    nodes: Nodes,
    known: FxHashMap<(Identity, Vec<NodeId>, Field), NodeId>,
    /// For each node that is another one shifted on its own box: that one, and the shifts.
    shifts: FxHashMap<NodeId, (NodeId, Vec<f64>)>,
    /// What [`near_one`](Self::near_one) has made of each node.
    scaled: FxHashMap<NodeId, (NodeId, i32)>,
    origin: NodeId,
}

pub fn simplify(graph: &Graph) -> Result<Nodes> {
    let (mut simplifier, mut ids) = (Simplifier::default(), Vec::new());
    for (origin, node) in graph.nodes().iter().enumerate() {
        simplifier.origin = origin;
        let node = Node { operands: node.operands.iter().map(|&at| ids[at]).collect(), ..node.clone() };
        ids.push(match &node.operation {
            Operation::Resample(shift) => simplifier.resample(node.operands[0], shift, &node.field)?,
            Operation::Dft { .. } => simplifier.transform(node)?,
            Operation::Function(Function::Multiply | Function::Divide)
                if graph.precision() == Precision::Single =>
            {
                simplifier.single_product(node)?
            }
            _ => simplifier.push(node),
        });
    }
    Ok(Nodes { outputs: graph.output_nodes().map(|id| ids[id]).collect(), ..simplifier.nodes })
}

/// An operation as it prints, and what tells it from others that print alike.
pub type Identity = (String, Vec<u64>);

pub fn identity(operation: &Operation) -> Identity {
    let of = |values: &Arc<Reals>| match values.len() {
        0..=SMALL_TABLE => values.iter().map(|value| value.to_bits()).collect_vec(),
        _ => vec![values.as_ptr() as u64],
    };
    let contents = match operation {
        Operation::Table(table) => of(&table.values),
        Operation::Dft { half_spectrum, .. } => half_spectrum.iter().map(|&axis| axis as u64).collect(),
        Operation::Convolve(samples) => match &samples.values {
            Values::Dense(table) => of(&table.values),
            Values::Separable { factors, .. } => factors.iter().flat_map(of).collect(),
        },
        _ => Vec::new(),
    };
    (operation.to_string(), contents)
}

impl Simplifier {
    fn push(&mut self, mut node: Node) -> NodeId {
        let list = &self.nodes.list;
        let constant = |&id: &NodeId| {
            if let Operation::Constant(value) = list[id].operation { Some(value) } else { None }
        };
        match node.operation {
            Operation::ZeroEmbed | Operation::Extract(_) if list[node.operands[0]].field == node.field => {
                return node.operands[0];
            }
            Operation::Function(function) if node.field.domain.size() == 1 => {
                let operands: Option<Vec<Complex64>> = node.operands.iter().map(constant).collect();
                if let Some(value) =
                    operands.map(|operands| function.apply(&operands)).filter(|z| z.is_finite())
                {
                    (node.operation, node.operands) = (Operation::Constant(value), Vec::new());
                }
            }
            _ => {}
        }
        if matches!(node.operation, Operation::Function(Function::Add | Function::Multiply)) {
            node.operands.sort_unstable();
        }
        let key = (identity(&node.operation), node.operands.clone(), node.field.clone());
        *self.known.entry(key).or_insert_with(|| {
            self.nodes.list.push(node);
            self.nodes.origins.push(self.origin);
            self.nodes.list.len() - 1
        })
    }

    fn table(&mut self, table: Table) -> NodeId {
        self.push(Node {
            field: table.field.clone(),
            operation: Operation::Table(table),
            operands: Vec::new(),
        })
    }

    fn multiply(&mut self, operands: [NodeId; 2], field: Field) -> NodeId {
        self.push(Node {
            operation: Operation::Function(Function::Multiply),
            operands: operands.into(),
            field,
        })
    }

    /// If single precision could not hold the constants `id`: the same near 1, and the power of two taken out.
    fn near_one(&mut self, id: NodeId) -> Result<Option<(NodeId, i32)>> {
        if let Some(&known) = self.scaled.get(&id) {
            return Ok(Some(known));
        }
        let mut node = self.nodes.list[id].clone();
        let largest = match &node.operation {
            Operation::Table(table) => {
                table.values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()))
            }
            Operation::Constant(value) => value.re.abs().max(value.im.abs()),
            _ => 0.0,
        };
        let power = largest.log2().clamp(-1000.0, 1000.0) as i32;
        if largest == 0.0 || power.abs() <= SINGLE_RANGE {
            return Ok(None);
        }
        if let Operation::Table(table) = &mut node.operation {
            let mut values = Reals::copy_of("the symbol", &table.values)?;
            values.iter_mut().for_each(|value| *value *= 2f64.powi(-power));
            table.values = Arc::new(values);
        } else if let Operation::Constant(value) = &mut node.operation {
            *value *= 2f64.powi(-power);
        }
        let scaled = (self.push(node), power);
        self.scaled.insert(id, scaled);
        Ok(Some(scaled))
    }

    /// x·c → (x·(c/s))·s, and the like for a quotient, if single precision could not hold the constants c.
    fn single_product(&mut self, mut node: Node) -> Result<NodeId> {
        let is_quotient = matches!(node.operation, Operation::Function(Function::Divide));
        let (field, mut power, mut is_data) = (node.field.clone(), 0, false);
        for (side, operand) in node.operands.iter_mut().enumerate() {
            if let Some((scaled, own)) = self.near_one(*operand)? {
                power += if is_quotient && side == 1 { -own } else { own };
                is_data |= matches!(self.nodes.list[scaled].operation, Operation::Table(_));
                *operand = scaled;
            }
        }
        let mut product = self.push(node);
        while power != 0 {
            let step = power.clamp(-SINGLE_STEP, SINGLE_STEP);
            let (size, domain) =
                (2f64.powi(step), Domain::at(&field.domain.lo, &vec![1; field.domain.rank()]));
            // The size of a table is data too, so that another table needs no other code.
            let size = if is_data {
                self.table(Table::new("scale", domain, Element::Real, Reals::copy_of("a table", &[size])?)?)
            } else {
                let field = Field { domain, element: Element::Real };
                self.push(Node { operation: Operation::Constant(size.into()), operands: Vec::new(), field })
            };
            (product, power) = (self.multiply([product, size], field.clone()), power - step);
        }
        Ok(product)
    }

    /// `x` times `factor(coordinate)` along `axis`.
    fn along(&mut self, x: NodeId, axis: usize, factor: impl Fn(i64) -> Complex64) -> Result<NodeId> {
        let domain = self.nodes.list[x].field.domain.clone();
        let mut line = Domain { hi: domain.lo.clone(), ..domain.clone() };
        line.hi[axis] = domain.hi[axis];
        let mut values = Reals::zeros("the phases of a shift", 2 * line.size())?;
        bytemuck::cast_slice_mut(&mut values)
            .iter_mut()
            .zip(line.range(axis))
            .for_each(|(slot, at)| *slot = factor(at));
        let table = self.table(Table::new("phase", line, Element::Complex, values)?);
        Ok(self.multiply([x, table], Field { domain, element: Element::Complex }))
    }

    /// Multiplies the spectrum `x` by what shifts its positions. `sign` is that of the exponent back to them.
    fn shift_spectrum(&mut self, mut x: NodeId, shift: &[f64], dft: &Operation, sign: i64) -> Result<NodeId> {
        let Operation::Dft { kinds, transform, .. } = dft else { unreachable!("{dft} is no transform") };
        for axis in (0..shift.len()).filter(|&axis| shift[axis] != 0.0) {
            let (n, sign) = (transform.extent(axis) as i64, sign * kinds[axis].sign().unwrap_or(0));
            x = self.along(x, axis, |at| {
                let k = (at - transform.lo[axis]).rem_euclid(n);
                let phase = shifted(sign * if 2 * k > n { k - n } else { k }, shift[axis], n as usize);
                if 2 * k == n { phase.re.into() } else { phase }
            })?;
        }
        Ok(x)
    }

    fn transform(&mut self, node: Node) -> Result<NodeId> {
        let operand = node.operands[0];
        match self.shifts.get(&operand).cloned() {
            Some((source, shift))
                if node.field.element == Element::Complex
                    && is_periodic(&node.operation, &self.nodes.list[operand].field.domain, &shift) =>
            {
                let spectrum = self.transform(Node { operands: vec![source], ..node.clone() })?;
                self.shift_spectrum(spectrum, &shift, &node.operation, -1)
            }
            _ => Ok(self.push(node)),
        }
    }

    fn resample(&mut self, x: NodeId, shift: &[f64], field: &Field) -> Result<NodeId> {
        let source = self.nodes.list[x].clone();
        let (from, to) = (&source.field.domain, &field.domain);
        if from == to && shift.iter().all(|&shift| shift == 0.0) {
            return Ok(x);
        }
        if from == to && is_periodic(&source.operation, to, shift) {
            let spectrum = self.shift_spectrum(source.operands[0], shift, &source.operation, 1)?;
            return Ok(self.push(Node { operands: vec![spectrum], ..source }));
        }
        let is_moved = |&axis: &usize| from.extent(axis) != to.extent(axis) || shift[axis] != 0.0;
        let moved = (0..shift.len()).filter(is_moved).collect_vec();
        let half = moved.last().copied().filter(|_| field.element == Element::Real);
        let top = |axis: usize| (from.extent(axis).min(to.extent(axis)) / 2) as i64;
        let dft = |kind: Kind, transform: &Domain| Operation::Dft {
            kinds: (0..shift.len())
                .map(|axis| if moved.contains(&axis) { kind } else { Kind::Identity })
                .collect(),
            transform: transform.clone(),
            half_spectrum: None,
        };
        // The inverse counts its positions from the input's corner, and its node then stands for the output's box.
        let mut band = from.clone();
        for &axis in &moved {
            band.lo[axis] -= if half == Some(axis) { 0 } else { top(axis) };
            band.hi[axis] = from.lo[axis] + top(axis);
        }
        require("the spectrum of a resampling", Bytes::of_reals(band.size() as f64))?;
        let mut y = x;
        if !moved.is_empty() {
            let spectrum = Field { domain: band, element: Element::Complex };
            y = self.push(Node { operation: dft(Kind::Dft, from), operands: vec![x], field: spectrum });
            for &axis in &moved {
                let n = from.extent(axis);
                y = self.along(y, axis, |at| {
                    let k = at - from.lo[axis];
                    let share = if 2 * k.unsigned_abs() as usize == n { 0.5 } else { 1.0 };
                    let images = if half == Some(axis) && k > 0 { 2.0 } else { 1.0 };
                    shifted(k, shift[axis], n) * (share * images / n as f64)
                })?;
            }
            let domain = Domain::at(&from.lo, &to.extents());
            let operation = dft(Kind::Idft, &domain);
            y = self.push(Node { operation, operands: vec![y], field: Field { domain, ..*field } });
        }
        if from.lo != to.lo {
            y = self.push(Node {
                operation: moved_box(shift.len()),
                operands: vec![y],
                field: field.clone(),
            });
        }
        if from == to {
            self.shifts.insert(y, (x, shift.to_vec()));
        }
        Ok(y)
    }
}

/// The only resampling that is left: none, onto a box with the same extents and another corner.
fn moved_box(rank: usize) -> Operation {
    Operation::Resample(vec![0.0; rank])
}

/// Whether `operation` is a DFT, with `domain` as its whole period, on each axis that has a shift.
fn is_periodic(operation: &Operation, domain: &Domain, shift: &[f64]) -> bool {
    let Operation::Dft { kinds, transform, .. } = operation else { return false };
    (0..shift.len()).all(|axis| {
        shift[axis] == 0.0 || (kinds[axis].sign().is_some() && domain.range(axis) == transform.range(axis))
    })
}
