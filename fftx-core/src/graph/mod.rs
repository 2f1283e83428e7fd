//! The graph that plans and builders make. Every node has a box and an element type, checked when it is added.

mod check;
mod print;

pub(crate) use check::half_spectrum_axis;

use crate::element::{Element, Precision};
use crate::function::Function;
use crate::geometry::{Domain, tuple};
use crate::kind::Kind;
use crate::memory::Reals;
use crate::stencil::Samples;
use crate::{Error, Result};
use num_complex::Complex64;
use std::sync::Arc;

/// The most nodes in a graph.
pub const MAX_NODES: usize = 1 << 13;
/// The most inputs, and the most outputs.
pub const MAX_ARRAYS: usize = 256;
/// The most bytes in the name of an input or output.
pub const MAX_NAME: usize = 256;

/// The type of a node: values of one element type on a box.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The box.
    pub domain: Domain,
    /// The element type.
    pub element: Element,
}

/// Finite constants on a box, in row-major order.
#[derive(Clone, Debug)]
pub struct Table {
    /// The box and the element type.
    pub field: Field,
    /// The values.
    pub values: Arc<Reals>,
}

impl Table {
    /// Refuses a value that is not finite, since one would spread over every output. `role` names the table.
    pub fn new(role: &str, domain: Domain, element: Element, values: Reals) -> Result<Self> {
        let table = Self { field: Field { domain, element }, values: Arc::new(values) };
        table.check_length(role)?;
        if !table.values.is_finite() {
            let at = table.values.iter().take_while(|value| value.is_finite()).count();
            let point = tuple(&table.field.domain.point(at / element.parts()));
            return Err(Error::Invalid(format!(
                "the {role} is {} at {point}, but must be finite",
                table.values[at]
            )));
        }
        Ok(table)
    }

    pub(crate) fn check_length(&self, role: &str) -> Result<()> {
        let needed = self.field.domain.size().saturating_mul(self.field.element.parts());
        if self.values.len() == needed {
            return Ok(());
        }
        Err(Error::Invalid(format!(
            "the {role} holds {} real numbers, but {} take {needed}",
            self.values.len(),
            self.field
        )))
    }

    /// The value at `point`, or 0 outside the box.
    pub fn at(&self, point: &[i64]) -> Complex64 {
        self.field
            .domain
            .position(point)
            .map_or(Complex64::ZERO, |at| self.field.element.read(&self.values, at))
    }
}

/// What a node computes from its operands.
#[derive(Clone, Debug)]
pub enum Operation {
    /// The caller's array of this name. A run-time scalar is an array of one point.
    Input(String),
    /// One value, on a box of one point. Generated code holds it.
    Constant(Complex64),
    /// Constants, which generated code reads from memory.
    Table(Table),
    /// A function of the operands, point by point. An operand with one point on an axis has that value all along it.
    Function(Function),
    /// Embeds the operand in `transform`, transforms it, and extracts the node's box.
    Dft {
        /// The kind of each axis.
        kinds: Vec<Kind>,
        /// The transform box.
        transform: Domain,
        /// The axis on which the operand is the half spectrum of real values, if it is one.
        half_spectrum: Option<usize>,
    },
    /// Surrounds the operand with zeros.
    ZeroEmbed,
    /// y(lo + i) = x(lo + stride·i), where `lo` is the corner of the node's box. It holds the stride of each axis.
    Extract(Vec<usize>),
    /// See [`resample`](crate::plan::resample). It holds the shift on each axis.
    Resample(Vec<f64>),
    /// y(i) = Σ K(i − j)·x(j).
    Convolve(Samples),
}

/// The position of a node in its graph.
pub type NodeId = usize;

/// One operation and the type of its result.
#[derive(Clone, Debug)]
pub struct Node {
    /// What it computes.
    pub operation: Operation,
    /// Earlier nodes that it reads.
    pub operands: Vec<NodeId>,
    /// The type of the result.
    pub field: Field,
}

/// Nodes in an order in which they can be computed, with named inputs and outputs. Clones share their tables.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
    outputs: Vec<(String, NodeId)>,
    precision: Precision,
}

impl Graph {
    /// Adds `node`, if its type follows from those of its operands. Every graph is made by this, and so is valid.
    pub fn push(&mut self, node: Node) -> Result<NodeId> {
        check::node(self, &node)?;
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    /// Makes the node `id` an output.
    pub fn push_output(&mut self, name: &str, id: NodeId) -> Result<()> {
        check::name("output", name, self.outputs().map(|output| output.0))?;
        check::operand(self, id)?;
        self.outputs.push((name.into(), id));
        Ok(())
    }

    /// Adds the nodes of `plan`, which has one input and one output, with `operand` as its input.
    pub(crate) fn inline(&mut self, plan: &Self, operand: NodeId) -> Result<NodeId> {
        plan.check_is_plan()?;
        if plan.precision != self.precision {
            return Err(Error::Invalid(format!(
                "a plan in {:?} precision cannot take values in {:?} precision",
                plan.precision, self.precision
            )));
        }
        let (gives, mut ids) = (&self.nodes[operand].field, Vec::new());
        if let Some((_, takes)) = plan.inputs().find(|input| input.1 != gives) {
            return Err(Error::Mismatch { gives: gives.to_string(), takes: takes.to_string() });
        }
        for node in &plan.nodes {
            let operands = node.operands.iter().map(|&operand| ids[operand]).collect();
            ids.push(match node.operation {
                Operation::Input(_) => operand,
                _ => self.push(Node { operands, ..node.clone() })?,
            });
        }
        Ok(ids[plan.outputs[0].1])
    }

    /// Feeds this graph's one output to `next`.
    pub(crate) fn then(mut self, next: &Self) -> Result<Self> {
        self.check_is_plan()?;
        self.outputs[0].1 = self.inline(next, self.outputs[0].1)?;
        Ok(self)
    }

    fn check_is_plan(&self) -> Result<()> {
        match (self.inputs().count(), self.outputs.len()) {
            (1, 1) => Ok(()),
            (inputs, outputs) => Err(Error::Invalid(format!(
                "a graph with {inputs} inputs and {outputs} outputs is used as a plan, which has one of each"
            ))),
        }
    }

    /// The same graph on `f32` and `Complex32` arrays, with its arithmetic in single precision.
    pub fn single(self) -> Self {
        Self { precision: Precision::Single, ..self }
    }

    /// The precision of its arrays and arithmetic.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// The nodes; operands come before their users.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The name and type of each input, in order.
    pub fn inputs(&self) -> impl Iterator<Item = (&str, &Field)> {
        self.nodes.iter().filter_map(|node| match &node.operation {
            Operation::Input(name) => Some((name.as_str(), &node.field)),
            _ => None,
        })
    }

    /// The name and type of each output, in order.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Field)> {
        self.outputs.iter().map(|(name, id)| (name.as_str(), &self.nodes[*id].field))
    }

    /// The node of each output.
    pub fn output_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.outputs.iter().map(|output| output.1)
    }

    /// Checks that there is something to compute.
    pub fn check_outputs(&self) -> Result<()> {
        if self.outputs.is_empty() { Err(Error::Invalid("the graph has no output".into())) } else { Ok(()) }
    }
}
