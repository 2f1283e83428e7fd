//! Plans, as graphs with one input and one output.

use super::Source;
use crate::element::{Element, Precision};
use crate::function::Function;
use crate::geometry::Domain;
use crate::graph::{Field, Graph, Node, Operation, Table, half_spectrum_axis};
use crate::kind::Kind;
use crate::stencil::{Parity, Samples};
use crate::{Error, Result};

/// The plan whose last node does `operation` to the input, and to `table` if there is one.
fn plan(operation: Operation, [input, output]: [Field; 2], table: Option<Table>) -> Result<Graph> {
    let mut graph = Graph::default();
    let table = table.map(|table| (table.field.clone(), Operation::Table(table)));
    let operands = [(input, Operation::Input("input".into()))]
        .into_iter()
        .chain(table)
        .map(|(field, operation)| graph.push(Node { operation, operands: Vec::new(), field }))
        .collect::<Result<_>>()?;
    let last = graph.push(Node { operation, operands, field: output })?;
    graph.push_output("output", last)?;
    Ok(graph)
}

fn fields(element: Element, boxes: [Domain; 2]) -> [Field; 2] {
    boxes.map(|domain| Field { domain, element })
}

/// [`chain`](crate::plan::chain), for two plans of one precision.
pub fn chain(first: Graph, second: &Graph) -> Result<Graph> {
    first.then(second)
}

/// [`plan_dft`](crate::plan::plan_dft).
pub fn dft(kinds: &[Kind], input: Field, output: Field, transform: Domain) -> Result<Graph> {
    input.domain.validate_inside("input", &transform, "transform")?;
    let half_spectrum = (kinds.len() == transform.rank())
        .then(|| half_spectrum_axis(kinds, &transform, &input.domain, output.element))
        .flatten();
    plan(Operation::Dft { kinds: kinds.to_vec(), transform, half_spectrum }, [input, output], None)
}

/// [`kernel`](crate::plan::kernel).
pub fn kernel(element: Element, symbol: &mut dyn Source, domain: Domain, divisor: f64) -> Result<Graph> {
    domain.validate("kernel")?;
    if divisor == 0.0 || !divisor.is_finite() {
        return Err(Error::Invalid(format!(
            "the kernel's divisor is {divisor}, but must be finite and not 0"
        )));
    }
    if (element, symbol.element()) == (Element::Real, Element::Complex) {
        return Err(Error::Invalid("a complex symbol cannot multiply real values".into()));
    }
    let table = Table::of_rows("symbol", &domain, symbol, |symbol, first, row| {
        symbol.fill(first, row).map(|()| row.iter_mut().for_each(|part| *part /= divisor))
    })?;
    plan(Operation::Function(Function::Multiply), fields(element, [domain.clone(), domain]), Some(table))
}

/// [`zero_embed_box`](crate::plan::zero_embed_box).
pub fn zero_embed(element: Element, input: Domain, output: Domain) -> Result<Graph> {
    plan(Operation::ZeroEmbed, fields(element, [input, output]), None)
}

/// [`extract_strided`](crate::plan::extract_strided).
pub fn extract(element: Element, input: Domain, part: &Domain, stride: &[usize]) -> Result<Graph> {
    part.validate_inside("output", &input, "input")?;
    plan(Operation::Extract(stride.to_vec()), fields(element, [input, part.strided(stride)]), None)
}

/// [`resample`](crate::plan::resample).
pub fn resample(element: Element, input: Domain, output: Domain, shift: &[f64]) -> Result<Graph> {
    plan(Operation::Resample(shift.to_vec()), fields(element, [input, output]), None)
}

/// The values of a [`Stencil`](crate::stencil::Stencil).
pub enum Kernel<'a> {
    /// The value at each offset, of the convolution's element type.
    Sampled(&'a mut dyn Source),
    /// A sum of this many products, with the real factor at each point (axis, term, offset).
    Separable(usize, &'a mut dyn Source),
}

/// [`convolve`](crate::plan::convolve).
pub fn convolve(
    element: Element,
    parity: &[Parity],
    kernel: Kernel<'_>,
    input: Domain,
    output: Domain,
) -> Result<Graph> {
    input.validate("input")?;
    output.validate("output")?;
    if [output.rank(), parity.len()] != [input.rank(); 2] {
        return Err(Error::Invalid(format!(
            "a convolution from {input} to {output} with {} parities has different numbers of axes",
            parity.len()
        )));
    }
    let samples = Samples::new(parity, kernel, &input, &output)?;
    plan(Operation::Convolve(samples), fields(element, [input, output]), None)
}

/// Checks that a graph with this precision and these inputs and outputs is a plan of `rank` axes, from the first of
/// the `wanted` types to the second.
pub fn check_ends(
    precision: Precision,
    [inputs, outputs]: [Vec<(&str, &Field)>; 2],
    rank: usize,
    wanted: [(Element, Precision); 2],
) -> Result<()> {
    let found =
        inputs.iter().chain(&outputs).map(|(_, field)| (field.domain.rank(), (field.element, precision)));
    if inputs.len() == 1 && found.eq(wanted.map(|wanted| (rank, wanted))) {
        return Ok(());
    }
    let list = |ends: Vec<(&str, &Field)>| {
        ends.iter().map(|end| end.1.to_string()).collect::<Vec<_>>().join(" and ")
    };
    Err(Error::Invalid(format!(
        "the graph takes [{}] to [{}] in {precision:?} precision, but a plan from one {} to one {} array of {rank} \
         axes in {:?} precision was asked for",
        list(inputs),
        list(outputs),
        wanted[0].0,
        wanted[1].0,
        wanted[0].1,
    )))
}
