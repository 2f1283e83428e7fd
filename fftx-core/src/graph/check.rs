//! The typing rules of nodes.

use super::{Field, Graph, MAX_ARRAYS, MAX_NAME, MAX_NODES, Node, NodeId, Operation};
use crate::element::Element;
use crate::function::Function;
use crate::geometry::{Domain, MAX_EXTENT};
use crate::kind::Kind;
use crate::{Error, Result};

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(fault())) }
}

/// Checks a new name of an input or an output, beside those that are `taken`.
pub(super) fn name<'a>(role: &str, name: &str, taken: impl Iterator<Item = &'a str>) -> Result<()> {
    require((1..=MAX_NAME).contains(&name.len()), || {
        format!("the name of an {role} has {} bytes, but must have 1 to {MAX_NAME}", name.len())
    })?;
    let taken: Vec<&str> = taken.collect();
    require(!taken.contains(&name), || format!("two {role}s are named {name:?}"))?;
    require(taken.len() < MAX_ARRAYS, || format!("a graph may have at most {MAX_ARRAYS} {role}s"))
}

pub(super) fn operand(graph: &Graph, id: NodeId) -> Result<&Field> {
    let field = graph.nodes.get(id).map(|node| &node.field);
    field.ok_or_else(|| Error::Invalid(format!("the node %{id} is used before it is made")))
}

pub(super) fn node(graph: &Graph, Node { operation, operands, field }: &Node) -> Result<()> {
    require(graph.nodes.len() < MAX_NODES, || format!("a graph may have at most {MAX_NODES} nodes"))?;
    let (domain, rank) = (&field.domain, field.domain.rank());
    domain.validate(if matches!(operation, Operation::Input(_)) { "input" } else { "output" })?;
    domain.check_rank(graph.nodes.first().map_or(rank, |node| node.field.domain.rank()))?;
    let per_axis = |what: &str, len: usize| {
        require(len == rank, || format!("a node has {len} {what}, but the graph has {rank} axes"))
    };
    let operands: Vec<&Field> = operands.iter().map(|&id| operand(graph, id)).collect::<Result<_>>()?;
    match (operation, &operands[..]) {
        (Operation::Input(text), []) => name("input", text, graph.inputs().map(|input| input.0)),
        (Operation::Constant(value), []) => {
            require(value.is_finite(), || format!("the constant {value} is not finite"))?;
            let fits = domain.size() == 1 && (value.im == 0.0 || field.element == Element::Complex);
            require(fits, || format!("the constant {value} is not {field}"))
        }
        (Operation::Table(table), []) => {
            require(table.field == *field, || format!("a table of {} is not {field}", table.field))?;
            table.check_length("table")
        }
        (Operation::Function(function), _) => pointwise(*function, &operands, field),
        (Operation::Dft { kinds, transform, half_spectrum }, [input]) => {
            per_axis("kinds", kinds.len())?;
            dft(kinds, transform, *half_spectrum, [input, field])
        }
        (_, [input]) if input.element != field.element => {
            Err(Error::Invalid(format!("{operation} cannot take {input} to {field}")))
        }
        (Operation::ZeroEmbed, [input]) => input.domain.validate_inside("input", domain, "output"),
        (Operation::Extract(stride), [input]) => {
            per_axis("strides", stride.len())?;
            require(stride.iter().all(|step| (1..=MAX_EXTENT).contains(step)), || {
                format!("the strides are {stride:?}, but must be from 1 to 2^{}", MAX_EXTENT.ilog2())
            })?;
            let spans = (0..rank).map(|axis| (domain.extent(axis) - 1) * stride[axis] + 1);
            Domain::at(&domain.lo, &spans.collect::<Vec<_>>()).validate_inside(
                "output",
                &input.domain,
                "input",
            )
        }
        (Operation::Resample(shift), [_]) => {
            per_axis("shifts", shift.len())?;
            require(shift.iter().all(|shift| shift.is_finite()), || {
                format!("the shifts are {shift:?}, but must be finite")
            })
        }
        (Operation::Convolve(samples), [input]) => {
            per_axis("parities", samples.parity.len())?;
            samples.check(&input.domain, field)
        }
        _ => Err(Error::Invalid(format!("{operation} cannot have {} operands", operands.len()))),
    }
}

fn pointwise(function: Function, operands: &[&Field], field: &Field) -> Result<()> {
    let elements: Vec<Element> = operands.iter().map(|operand| operand.element).collect();
    require(function.result(&elements) == Some(field.element), || {
        format!("{function:?} cannot take the operands {elements:?}")
    })?;
    let to = &field.domain;
    operands.iter().map(|operand| &operand.domain).try_for_each(|from| {
        let fits = |axis: usize| from.extent(axis) == 1 || from.range(axis) == to.range(axis);
        require((0..to.rank()).all(fits), || format!("{function:?} cannot take the box {from} to {to}"))
    })
}

fn dft(kinds: &[Kind], transform: &Domain, half: Option<usize>, ends: [&Field; 2]) -> Result<()> {
    for (side, role) in ["input", "output"].into_iter().enumerate() {
        let domain = &ends[side].domain;
        domain.validate_inside(role, transform, "transform")?;
        for (axis, kind) in kinds.iter().enumerate() {
            let n = transform.extent(axis);
            let extents = kind.extents(n).map_err(|need| {
                Error::Invalid(format!(
                    "{kind:?} has {n} points on axis {axis}, but their number must be {need}"
                ))
            })?;
            require(domain.hi[axis] - transform.lo[axis] < extents[side] as i64, || {
                format!(
                    "the {role} box {domain} is too long: on axis {axis}, {kind:?} has only the first {} of the \
                     {n} points of {transform} as its {role}",
                    extents[side]
                )
            })?;
        }
    }
    let has_dft = kinds.iter().any(|kind| kind.sign().is_some());
    require(!has_dft || ends.iter().any(|end| end.element == Element::Complex), || {
        "a DFT cannot take real values to real values: make one side complex".into()
    })?;
    let axis = half_spectrum_axis(kinds, transform, &ends[0].domain, ends[1].element);
    require(half.is_none() || half == axis, || {
        format!("{} is no half spectrum of {transform} on that axis", ends[0].domain)
    })
}

/// The axis on which a transform to `output` values takes `input` to be a half spectrum: a DFT's axis that is cut
/// to n/2 + 1 points, while the DFT's other axes are whole.
pub(crate) fn half_spectrum_axis(
    kinds: &[Kind],
    transform: &Domain,
    input: &Domain,
    output: Element,
) -> Option<usize> {
    let mut cut = (0..kinds.len())
        .filter(|&axis| kinds[axis].sign().is_some() && input.range(axis) != transform.range(axis));
    let axis = cut.next().filter(|_| cut.next().is_none() && output == Element::Real)?;
    (input.lo[axis] == transform.lo[axis] && input.extent(axis) == transform.extent(axis) / 2 + 1)
        .then_some(axis)
}
