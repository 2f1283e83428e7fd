//! Graphs that are not chains, made by calls that each report their own mistake.

use super::{Sampled, Source};
use crate::element::Element;
use crate::function::Function;
use crate::geometry::{Domain, MAX_RANK, Point};
use crate::graph::{Field, Graph, MAX_NODES, Node, NodeId, Operation, Table};
use crate::{Error, Result};
use num_complex::Complex64;
use std::f64::consts::TAU;
use std::sync::atomic::{AtomicI64, Ordering};

/// The axes on which a value has a place. Along the others it is the same everywhere, and fits any box.
type Placed = [bool; MAX_RANK];

/// A value that has no operands. It is made apart from its [`Builder`], which a source is then free to use.
#[derive(Debug)]
pub struct Leaf {
    operation: Operation,
    element: Element,
    /// A number has none.
    domain: Option<Domain>,
    placed: Placed,
}

impl Leaf {
    /// An array that is passed at each call.
    pub fn input(name: &str, element: Element, domain: Domain) -> Self {
        Self { domain: Some(domain), placed: [true; MAX_RANK], ..Self::scalar(name, element) }
    }

    /// A 1-D table along `axis` of `domain` that is passed at each call.
    pub fn axis_input(name: &str, element: Element, domain: &Domain, axis: usize) -> Result<Self> {
        let (line, placed) = line(domain, axis)?;
        Ok(Self { placed, ..Self::input(name, element, line) })
    }

    /// A number that is passed at each call.
    pub fn scalar(name: &str, element: Element) -> Self {
        Self { operation: Operation::Input(name.into()), element, domain: None, placed: [false; MAX_RANK] }
    }

    /// A number that is written into the code.
    pub fn constant(element: Element, value: Complex64) -> Self {
        Self { operation: Operation::Constant(value), element, domain: None, placed: [false; MAX_RANK] }
    }

    /// Constants on `domain`.
    pub fn table(domain: &Domain, values: &mut dyn Source) -> Result<Self> {
        domain.validate("table")?;
        let table = Table::of_rows("table", domain, values, |values, first, row| values.fill(first, row))?;
        Ok(Self::of_table(table, [true; MAX_RANK]))
    }

    /// Constants that depend only on the coordinate along `axis` of `domain`. `values` has that one axis.
    pub fn axis_table(domain: &Domain, axis: usize, values: &mut dyn Source) -> Result<Self> {
        let (line, placed) = line(domain, axis)?;
        line.validate("table")?;
        let alone = Domain { lo: vec![line.lo[axis]], hi: vec![line.hi[axis]] };
        let mut table =
            Table::of_rows("table", &alone, values, |values, first, row| values.fill(first, row))?;
        table.field.domain = line;
        Ok(Self::of_table(table, placed))
    }

    /// The coordinate along `axis` of each point of `domain`.
    pub fn coordinate(domain: &Domain, axis: usize) -> Result<Self> {
        Self::axis_table(domain, axis, &mut Sampled(|Point([at]): Point<1>| at as f64))
    }

    /// [`GraphBuilder::wavenumber`](crate::builder::GraphBuilder::wavenumber).
    pub fn wavenumber(spectrum: &Domain, transform: &Domain, axis: usize) -> Result<Self> {
        spectrum.validate_inside("spectrum", transform, "transform")?;
        let wavenumber = |Point([at]): Point<1>| {
            let (k, n) = (at - transform.lo[axis], transform.extent(axis) as i64);
            TAU * (if 2 * k > n { k - n } else { k }) as f64 / n as f64
        };
        Self::axis_table(spectrum, axis, &mut Sampled(wavenumber))
    }

    fn of_table(table: Table, placed: Placed) -> Self {
        let Field { domain, element } = table.field.clone();
        Self { operation: Operation::Table(table), element, domain: Some(domain), placed }
    }
}

/// The line of `domain` along `axis` from its corner, and that axis as the only placed one.
fn line(domain: &Domain, axis: usize) -> Result<(Domain, Placed)> {
    domain.check_axis(axis)?;
    let mut line = Domain { lo: domain.lo.clone(), hi: domain.lo.clone() };
    line.hi[axis] = domain.hi[axis];
    Ok((line, std::array::from_fn(|at| at == axis)))
}

/// A value of one [`Builder`]. No two builders use the same number, and none uses the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ValueId(pub i64);

/// What a [`GraphBuilder`](crate::builder::GraphBuilder) holds. It can still be used after an error.
#[derive(Debug)]
pub struct Builder {
    rank: usize,
    graph: Graph,
    /// One for each node.
    placed: Vec<Placed>,
    /// The [`ValueId`] of node 0.
    first: i64,
}

impl Builder {
    /// An empty graph of fields with `rank` axes.
    pub fn new(rank: usize) -> Result<Self> {
        static NEXT: AtomicI64 = AtomicI64::new(1);
        if !(1..=MAX_RANK).contains(&rank) {
            return Err(Error::Invalid(format!("the graph has {rank} axes, but plans have 1 to {MAX_RANK}")));
        }
        let first = NEXT.fetch_add(MAX_NODES as i64, Ordering::Relaxed);
        Ok(Self { rank, graph: Graph::default(), placed: Vec::new(), first })
    }

    /// The node of `value`.
    pub fn node(&self, ValueId(value): ValueId) -> Result<NodeId> {
        let node = value.checked_sub(self.first).and_then(|node| usize::try_from(node).ok());
        node.filter(|&node| node < self.placed.len())
            .ok_or_else(|| Error::Invalid("a value of another graph is used".into()))
    }

    fn add(&mut self, placed: Placed, make: impl FnOnce(&mut Graph) -> Result<NodeId>) -> Result<ValueId> {
        let made = make(&mut self.graph);
        self.placed.resize(self.graph.nodes().len(), placed);
        Ok(ValueId(self.first + made? as i64))
    }

    /// Adds `leaf`.
    pub fn leaf(&mut self, Leaf { operation, element, domain, placed }: Leaf) -> Result<ValueId> {
        let domain = domain.unwrap_or_else(|| Domain { lo: vec![0; self.rank], hi: vec![0; self.rank] });
        domain.check_rank(self.rank)?;
        let field = Field { domain, element };
        self.add(placed, |graph| graph.push(Node { operation, operands: Vec::new(), field }))
    }

    /// The result of `plan`, whose input must have the box and element type of `value`.
    pub fn apply(&mut self, plan: &Graph, value: ValueId) -> Result<ValueId> {
        let operand = self.node(value)?;
        self.add([true; MAX_RANK], |graph| graph.inline(plan, operand))
    }

    /// `function` of `operands`, on the box where they have their places.
    pub fn function(&mut self, function: Function, operands: &[ValueId]) -> Result<ValueId> {
        self.function_on(function, operands, None)
    }

    /// A scalar, or an expression of 1-D tables, as a field on all of `domain`.
    pub fn broadcast(&mut self, value: ValueId, domain: Domain) -> Result<ValueId> {
        domain.check_rank(self.rank)?;
        self.scaled(value, 1.0, Some(domain))
    }

    /// Multiplies `x` at each point by a sparse matrix of `rows` rows, given by its `(row, column, entry)`s.
    pub fn matrix(
        &mut self,
        rows: usize,
        entries: &[(usize, usize, ValueId)],
        x: &[ValueId],
    ) -> Result<Vec<ValueId>> {
        let refuse = |fault: String| Error::Invalid(format!("the matrix {fault}"));
        let mut sums = vec![None; rows];
        for &(row, column, entry) in entries {
            let (Some(sum), Some(&factor)) = (sums.get_mut(row), x.get(column)) else {
                return Err(refuse(format!("is {rows} × {}, but has an entry at ({row},{column})", x.len())));
            };
            let product = self.function(Function::Multiply, &[entry, factor])?;
            *sum = Some(sum.map_or(Ok(product), |sum| self.function(Function::Add, &[sum, product]))?);
        }
        let mut zeros = || self.scaled(*x.first().ok_or_else(|| refuse("has no columns".into()))?, 0.0, None);
        sums.into_iter().map(|sum| sum.map_or_else(&mut zeros, Ok)).collect()
    }

    /// Makes `value` an output.
    pub fn output(&mut self, name: &str, value: ValueId) -> Result<()> {
        self.graph.push_output(name, self.node(value)?)
    }

    /// The graph so far.
    pub fn finish(&self) -> Result<Graph> {
        self.graph.check_outputs().map(|()| self.graph.clone())
    }

    fn scaled(&mut self, value: ValueId, factor: f64, extra: Option<Domain>) -> Result<ValueId> {
        let factor = self.leaf(Leaf::constant(Element::Real, factor.into()))?;
        self.function_on(Function::Multiply, &[value, factor], extra)
    }

    /// `function` of `operands`, on the box where they and `extra` have their places.
    fn function_on(
        &mut self,
        function: Function,
        operands: &[ValueId],
        extra: Option<Domain>,
    ) -> Result<ValueId> {
        if operands.len() != function.arity() {
            return Err(Error::Invalid(format!(
                "{function:?} takes {} operands, but was given {}",
                function.arity(),
                operands.len()
            )));
        }
        let operands: Vec<NodeId> = operands.iter().map(|&value| self.node(value)).collect::<Result<_>>()?;
        let fields: Vec<&Field> = operands.iter().map(|&id| &self.graph.nodes()[id].field).collect();
        let mut placed = [extra.is_some(); MAX_RANK];
        let mut domain = extra.unwrap_or_else(|| fields[0].domain.clone());
        for (&id, Field { domain: own, .. }) in operands.iter().zip(&fields) {
            for axis in (0..self.rank).filter(|&axis| self.placed[id][axis]) {
                if std::mem::replace(&mut placed[axis], true) && domain.range(axis) != own.range(axis) {
                    return Err(Error::Invalid(format!(
                        "{function:?} takes values on one box, but {domain} and {own} differ on axis {axis}"
                    )));
                }
                (domain.lo[axis], domain.hi[axis]) = (own.lo[axis], own.hi[axis]);
            }
        }
        let elements: Vec<Element> = fields.iter().map(|field| field.element).collect();
        let element = function.result(&elements).ok_or_else(|| {
            Error::Invalid(format!("{function:?} takes a real value, but was given {}", fields[0]))
        })?;
        let node =
            Node { operation: Operation::Function(function), operands, field: Field { domain, element } };
        self.add(placed, |graph| graph.push(node))
    }
}
