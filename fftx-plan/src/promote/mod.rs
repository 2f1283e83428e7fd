//! Promotion: a graph becomes a network of nonterminals.
//!
//! | File | Does |
//! |---|---|
//! | `simplify` | shares equal nodes, and spells out resampling |
//! | `region` | prunes: finds the points of each node that matter |
//! | `convolution` | turns transform, symbol and inverse into one convolution |
//! | `pointwise` | gathers pointwise nodes into expressions |
//!
//! Embeddings and extractions become [ports](Port).

mod convolution;
mod pointwise;
mod region;
mod simplify;

use crate::problem::{
    Axis, Direction, Expression, Line, Network, Pointwise, Port, Problem, Role, Span, Step, Term, Transform,
    Window, Wrap,
};
use crate::table::{Data, Engine};
use convolution::{Chain, Recipe};
use fftx_core::Result;
use fftx_core::element::Element;
use fftx_core::geometry::Domain;
use fftx_core::graph::{Field, Graph, Node, NodeId, Operation, Table};
use fftx_core::kind::Kind;
use fftx_core::stencil::Parity;
use itertools::Itertools;
use region::{Region, Run};
use rustc_hash::FxHashMap;
use simplify::Nodes;

/// A graph as nonterminals.
#[derive(Debug, Default)]
pub struct Promoted {
    /// The nonterminals.
    pub network: Network,
    /// The constants that they name.
    pub data: Vec<Data>,
    /// The rules that fired, and why others did not.
    pub notes: Vec<String>,
}

struct Promoter<'a> {
    nodes: Nodes,
    engine: &'a dyn Engine,
    supports: Vec<Domain>,
    regions: Vec<Option<Region>>,
    /// For each transform that has become the end of a convolution, its chain and its symbol.
    convolutions: FxHashMap<NodeId, (Chain, Table)>,
    /// For each kernel and the ends that it lies between: its problem, and its number among the data.
    kernels: FxHashMap<(Recipe, [Field; 2]), (Problem, usize)>,
    /// For each node that has an array: its number, and the points that it holds.
    arrays: FxHashMap<NodeId, (usize, Region)>,
    promoted: Promoted,
}

/// Promotes `graph`. `engine` takes symbols to real space.
pub fn promote(graph: &Graph, engine: &dyn Engine) -> Result<Promoted> {
    graph.check_outputs()?;
    let nodes = simplify::simplify(graph)?;
    let supports = nodes.supports();
    let regions = nodes.regions(&supports);
    let (convolutions, kernels, arrays, promoted) = Default::default();
    let mut promoter = Promoter { nodes, engine, supports, regions, convolutions, kernels, arrays, promoted };
    promoter.find_convolutions()?;
    let inputs = promoter.nodes.list.iter().positions(|node| matches!(node.operation, Operation::Input(_)));
    for (number, id) in inputs.collect_vec().into_iter().enumerate() {
        promoter.store(id, Role::Input(number), region::whole(&promoter.nodes.list[id].field.domain));
    }
    for set in promoter.nodes.steps(&promoter.regions) {
        promoter.step(&set)?;
    }
    for (number, id) in promoter.nodes.outputs.clone().into_iter().enumerate() {
        promoter.output(number, id);
    }
    Ok(promoter.promoted)
}

/// The axes that `operation` only carries along.
fn batch_axes(operation: &Operation) -> Vec<usize> {
    let Operation::Dft { kinds, .. } = operation else { return Vec::new() };
    kinds.iter().positions(|&kind| kind == Kind::Identity).collect()
}

/// `domain` with only the coordinate 0 on the axes `batch`.
fn one_problem(domain: &Domain, batch: &[usize]) -> Domain {
    let mut one = domain.clone();
    batch.iter().for_each(|&axis| (one.lo[axis], one.hi[axis]) = (0, 0));
    one
}

/// The transform of the node `operation` between these ends. `stride` thins the output's box.
fn transform(operation: &Operation, [input, output]: [&Field; 2], stride: &[usize]) -> Transform {
    let Operation::Dft { kinds, transform, half_spectrum } = operation else {
        unreachable!("{operation} is no transform")
    };
    let axis = |(axis, &kind): (usize, &Kind)| {
        let [input, output] = [input, output].map(|end| Window {
            start: end.domain.lo[axis] - transform.lo[axis],
            len: end.domain.extent(axis),
        });
        let mirror = if *half_spectrum == Some(axis) { Parity::Even } else { Parity::None };
        match kind {
            Kind::Identity => Axis::Batch(output.len.div_ceil(stride[axis])),
            _ => Axis::Line(
                Line { length: transform.extent(axis), wrap: Wrap::Cyclic, input, output },
                Direction { kind, stride: stride[axis], mirror },
            ),
        }
    };
    Transform {
        axes: kinds.iter().enumerate().map(axis).collect(),
        elements: [input.element, output.element],
    }
}

impl Promoter<'_> {
    /// Gives the node `id` an array for the points of `region`.
    fn store(&mut self, id: NodeId, role: Role, region: Region) -> Port {
        let extents = region.iter().map(|run| run.window.len).collect_vec();
        let port = self.promoted.network.array(role, &extents, self.nodes.list[id].field.element);
        self.arrays.insert(id, (port.array, region));
        port
    }

    /// The port through which a step reads `region` of the node `id`. There is none if all of it is zero.
    fn port(&self, mut id: NodeId, region: &[Run]) -> Option<Port> {
        // Only what may differ from zero was asked for, so an array that holds more may hold it with another step.
        let mut region = region::clipped(region, &self.supports[id])?;
        while !self.arrays.contains_key(&id) {
            let is_port = matches!(
                self.nodes.list[id].operation,
                Operation::ZeroEmbed | Operation::Extract(_) | Operation::Resample(_)
            );
            region = is_port.then(|| self.nodes.needs(id, 0, &region))??;
            id = self.nodes.list[id].operands[0];
            region = region::clipped(&region, &self.supports[id])?;
        }
        let (array, held) = &self.arrays[&id];
        let region = region::clipped(&region, &region::hull(held))?;
        let span = |(run, held): (&Run, &Run)| {
            let step = if run.window.len > 1 { run.step / held.step } else { 1 };
            let start = (run.at(run.window.start) - held.first) / held.step;
            Span { first: start - step * run.window.start, step, window: run.window }
        };
        Some(Port { array: *array, part: None, spans: region.iter().zip(held).map(span).collect() })
    }

    fn step(&mut self, set: &[NodeId]) -> Result<()> {
        let (id, region) = (set[0], self.regions[set[0]].clone().unwrap_or_default());
        let Node { operation, field, .. } = self.nodes.list[id].clone();
        match operation {
            Operation::Table(table) => {
                self.store(id, Role::Table(self.promoted.data.len()), region::whole(&field.domain));
                self.promoted.data.push(Data::Table(table.values));
            }
            Operation::Function(_) => self.pointwise(set, &region),
            Operation::Constant(_) if self.is_read_as_array(id) => self.pointwise(set, &region),
            Operation::Dft { .. } | Operation::Convolve(_) => self.linear(id, region)?,
            _ => {}
        }
        Ok(())
    }

    fn is_read_as_array(&self, id: NodeId) -> bool {
        let reads =
            |node: &Node| !matches!(node.operation, Operation::Function(_)) && node.operands.contains(&id);
        self.nodes.outputs.contains(&id) || self.nodes.list.iter().any(reads)
    }

    /// The step of a transform or a convolution. If its input is all zeros, it gets no array and is zero too.
    fn linear(&mut self, id: NodeId, mut region: Region) -> Result<()> {
        let Node { operation, operands, field } = self.nodes.list[id].clone();
        let needed = self.nodes.needs(id, 0, &region);
        let Some((mut from, needed)) =
            needed.and_then(|needed| Some((self.port(operands[0], &needed)?, needed)))
        else {
            return Ok(());
        };
        let read = needed
            .iter()
            .zip(&from.spans)
            .map(|(run, span)| Run { window: span.window, ..*run })
            .collect_vec();
        let input =
            Field { domain: region::hull(&read), element: self.nodes.list[operands[0]].field.element };
        from.spans = region::tight(&from.spans);
        let batch = batch_axes(&operation);
        let read = region::tight(&read);
        batch.iter().for_each(|&axis| region[axis] = read[axis]);
        let output = Field { domain: region::hull(&region), element: field.element };
        let one = [&input, &output].map(|end| Field { domain: one_problem(&end.domain, &batch), ..*end });
        let step = if let Some((mut problem, kernel)) = self.convolution(id, one.each_ref())? {
            let mut held = region::whole(&output.domain);
            for axis in batch {
                (problem, held[axis]) = (problem.narrowed(axis, region[axis].window.len), region[axis]);
            }
            let to = self.store(id, Role::Between, held);
            Step { kernel: Some(kernel), ..Step::new(problem, from, to) }
        } else {
            let stride = region.iter().map(|run| run.step as usize).collect_vec();
            let problem = transform(&operation, [&input, &output], &stride);
            Step::new(Problem::Transform(problem), from, self.store(id, Role::Between, region))
        };
        self.promoted.network.steps.push(step);
        Ok(())
    }

    /// The step that computes the pointwise nodes `roots` on `region`.
    fn pointwise(&mut self, roots: &[NodeId], region: &[Run]) {
        let (mut expression, mut reads) = (Expression::default(), Vec::new());
        let mut terms: FxHashMap<NodeId, usize> = FxHashMap::default();
        let mut add = |term: Term, element: Element| {
            expression.terms.push((term, element));
            expression.terms.len() - 1
        };
        // Every node here has the box of its root, or one point, on each axis.
        let root = &self.nodes.list[roots[0]].field.domain;
        let is_stored = |id: NodeId| {
            self.arrays.contains_key(&id) && !matches!(self.nodes.list[id].operation, Operation::Constant(_))
        };
        let inlined = self.nodes.inlined(roots, is_stored);
        let stored = inlined.iter().flat_map(|&id| match &self.nodes.list[id] {
            Node { operation: Operation::Function(_), operands, .. } => operands.clone(),
            _ => Vec::new(),
        });
        for id in stored.filter(|&id| is_stored(id)).chain(inlined.iter().copied()).sorted().dedup() {
            let Node { operation, operands, field } = &self.nodes.list[id];
            let term = match operation {
                Operation::Constant(value) => Term::Constant([value.re.to_bits(), value.im.to_bits()]),
                Operation::Function(function) if !is_stored(id) => {
                    Term::Function(*function, operands.iter().map(|operand| terms[operand]).collect())
                }
                _ => {
                    let own = |(axis, &run): (usize, &Run)| match field.domain.range(axis) == root.range(axis)
                    {
                        true => run,
                        false => Run { first: field.domain.lo[axis], step: 0, ..run },
                    };
                    let port = self.port(id, &region.iter().enumerate().map(own).collect_vec());
                    port.map_or(Term::Constant([0; 2]), |port| {
                        reads.push(port);
                        Term::Operand(reads.len() - 1)
                    })
                }
            };
            terms.insert(id, add(term, field.element));
        }
        expression.results = roots.iter().map(|root| terms[root]).collect();
        let writes = roots.iter().map(|&id| self.store(id, Role::Between, region.to_vec())).collect_vec();
        let problem = Problem::Pointwise(Pointwise { extents: writes[0].extents(), expression });
        self.promoted.network.steps.push(Step::between(problem, [reads, writes]));
    }

    /// Makes the array of the node `id` an output, or else copies it to one.
    fn output(&mut self, number: usize, id: NodeId) {
        let Field { domain, element } = &self.nodes.list[id].field;
        let (from, extents) = (self.port(id, &region::whole(domain)), domain.extents());
        let network = &mut self.promoted.network;
        if let Some(from) = from.as_ref().filter(|from| **from == Port::whole(from.array, &extents))
            && let array = &mut network.arrays[from.array]
            && array.role == Role::Between
            && array.extents == extents
        {
            array.role = Role::Output(number);
            return;
        }
        let to = network.array(Role::Output(number), &extents, *element);
        network.steps.push(match from {
            Some(from) => Step::copy(from, to, *element),
            None => Step::zero(to, *element),
        });
    }
}
