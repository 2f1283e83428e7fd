//! The functions that build plans. Ranks and element types are checked by Rust, and boxes here.

use crate::element::{Number, Scalar};
use crate::function::Function;
use crate::geometry::{Domain, GridBox, Point};
use crate::graph::{Field, Graph, Node, Operation, Table, half_spectrum_axis};
use crate::kind::Kind;
use crate::stencil::Stencil;
use crate::{Error, Result};
use std::marker::PhantomData;

/// A specification that takes `In` values on one `D`-dimensional box to `Out` values on another.
/// Clones share their tables.
#[derive(Clone, Debug)]
pub struct Plan<const D: usize, In, Out> {
    graph: Graph,
    elements: PhantomData<fn(In) -> Out>,
}

impl<const D: usize, In: Scalar, Out: Scalar> Plan<D, In, Out> {
    /// The plan whose last node does `operation` to the input, and to `table` if there is one.
    fn new(operation: Operation, [input, output]: [GridBox<D>; 2], table: Option<Table>) -> Result<Self> {
        let mut graph = Graph::default();
        let input = (Field { domain: input.into(), element: In::ELEMENT }, Operation::Input("input".into()));
        let leaves =
            [input].into_iter().chain(table.map(|table| (table.field.clone(), Operation::Table(table))));
        let operands = leaves
            .map(|(field, operation)| graph.push(Node { operation, operands: Vec::new(), field }))
            .collect::<Result<_>>()?;
        let field = Field { domain: output.into(), element: Out::ELEMENT };
        let last = graph.push(Node { operation, operands, field })?;
        graph.push_output("output", last)?;
        Ok(Self { graph, elements: PhantomData })
    }

    /// This plan followed by `next`: [`chain`] as a method.
    pub fn then<Next: Scalar>(self, next: Plan<D, Out, Next>) -> Result<Plan<D, In, Next>> {
        Ok(Plan { graph: self.graph.then(&next.graph)?, elements: PhantomData })
    }

    /// The same plan on `f32` or `Complex32` arrays, with its arithmetic in single precision. Its symbols are
    /// still prepared in double precision, and may lie outside the range of `f32`.
    pub fn single(self) -> Plan<D, In::Single, Out::Single> {
        Plan { graph: self.graph.single(), elements: PhantomData }
    }
}

impl<const D: usize, In: Number, Out: Number> Plan<D, In, Out> {
    /// A graph with one input and one output as a plan, if it has this rank and these element types.
    pub fn from_graph(graph: Graph) -> Result<Self> {
        let fields = || graph.inputs().chain(graph.outputs()).map(|end| end.1);
        let found = fields().map(|field| (field.domain.rank(), field.element, graph.precision()));
        let wanted = [(D, In::ELEMENT, In::PRECISION), (D, Out::ELEMENT, Out::PRECISION)];
        if graph.inputs().count() == 1 && found.eq(wanted) {
            return Ok(Self { graph, elements: PhantomData });
        }
        let list = |ends: Vec<(&str, &Field)>| {
            ends.iter().map(|end| end.1.to_string()).collect::<Vec<_>>().join(" and ")
        };
        Err(Error::Invalid(format!(
            "the graph takes [{}] to [{}] in {:?} precision, but a plan from one {} to one {} array of {D} axes in \
             {:?} precision was asked for",
            list(graph.inputs().collect()),
            list(graph.outputs().collect()),
            graph.precision(),
            In::ELEMENT,
            Out::ELEMENT,
            In::PRECISION,
        )))
    }

    /// The graph of the plan.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The box that the plan reads.
    pub fn input_box(&self) -> GridBox<D> {
        first_box(self.graph.inputs())
    }

    /// The box that the plan writes.
    pub fn output_box(&self) -> GridBox<D> {
        first_box(self.graph.outputs())
    }
}

fn first_box<'a, const D: usize>(mut ends: impl Iterator<Item = (&'a str, &'a Field)>) -> GridBox<D> {
    let domain = &ends.next().expect("a plan has an input and an output").1.domain;
    GridBox::new(std::array::from_fn(|axis| domain.lo[axis]), std::array::from_fn(|axis| domain.hi[axis]))
}

/// Applies `first`, then `second`. The box that one writes must be the box that the other reads.
pub fn chain<const D: usize, In: Scalar, Middle: Scalar, Out: Scalar>(
    first: Plan<D, In, Middle>,
    second: Plan<D, Middle, Out>,
) -> Result<Plan<D, In, Out>> {
    first.then(second)
}

/// Embeds `input` in `transform` with zeros, transforms each axis by its kind, and extracts `output`.
/// Nothing is scaled.
///
/// A real output is the real part of the complex one. But if `input` is a
/// [half spectrum](GridBox::half_spectrum) of `transform`, the other half is taken to be its conjugate mirror
/// image, as in NumPy's `irfftn`.
pub fn plan_dft<const D: usize, In: Scalar, Out: Scalar>(
    kinds: [Kind; D],
    input: GridBox<D>,
    output: GridBox<D>,
    transform: GridBox<D>,
) -> Result<Plan<D, In, Out>> {
    let whole = Domain::from(transform);
    let half_spectrum = half_spectrum_axis(&kinds, &whole, &input.into(), Out::ELEMENT);
    Plan::new(
        Operation::Dft { kinds: kinds.to_vec(), transform: whole, half_spectrum },
        [input, output],
        None,
    )
}

/// Multiplies the value at each point k of `domain` by `symbol(k) / divisor`.
///
/// `symbol` may be real where the values are complex. It is sampled at once, in row-major order, and not kept.
pub fn kernel<const D: usize, T: Scalar, S: Scalar + Into<T>>(
    mut symbol: impl FnMut(Point<D>) -> S,
    domain: GridBox<D>,
    divisor: f64,
) -> Result<Plan<D, T, T>> {
    Domain::from(domain).validate("kernel")?;
    if divisor == 0.0 || !divisor.is_finite() {
        return Err(Error::Invalid(format!(
            "the kernel's divisor is {divisor}, but must be finite and not 0"
        )));
    }
    let value = |point| S::from_complex(Into::<num_complex::Complex64>::into(symbol(point)) / divisor);
    let table = Table::sampled("symbol", domain, value)?;
    Plan::new(Operation::Function(Function::Multiply), [domain; 2], Some(table))
}

/// Copies `input` into the larger box `output`, and fills the rest with zeros.
pub fn zero_embed_box<const D: usize, T: Scalar>(
    input: GridBox<D>,
    output: GridBox<D>,
) -> Result<Plan<D, T, T>> {
    Plan::new(Operation::ZeroEmbed, [input, output], None)
}

/// Keeps the part `output` of the larger box `input`.
pub fn extract_box<const D: usize, T: Scalar>(
    input: GridBox<D>,
    output: GridBox<D>,
) -> Result<Plan<D, T, T>> {
    extract_strided(input, output, [1; D])
}

/// Keeps every `stride`th point of `part`, which lies in `input`, from its corner on. The output box is
/// [`part.strided(stride)`](GridBox::strided). After a transform, later axes skip the pencils that are not kept.
pub fn extract_strided<const D: usize, T: Scalar>(
    input: GridBox<D>,
    part: GridBox<D>,
    stride: [usize; D],
) -> Result<Plan<D, T, T>> {
    Domain::from(part).validate_inside("output", &input.into(), "input")?;
    Plan::new(Operation::Extract(stride.to_vec()), [input, part.strided(stride)], None)
}

/// Samples the periodic, band-limited function through the values on `input` at as many points as `output` has.
///
/// On an axis of n inputs and m outputs, output i lies at the input position i·n/m + `shift`, both counted from
/// their boxes' corners. Frequencies above m/2 are dropped, and the frequency n/2 is split between +n/2 and −n/2.
/// With no shift this is SciPy's `resample`.
pub fn resample<const D: usize, T: Scalar>(
    input: GridBox<D>,
    output: GridBox<D>,
    shift: [f64; D],
) -> Result<Plan<D, T, T>> {
    Plan::new(Operation::Resample(shift.to_vec()), [input, output], None)
}

/// y(i) = Σ K(i − j)·x(j), for i in `output` and j in `input`, with no wrap-around.
///
/// The boxes may lie anywhere. The stencil is sampled at once and not kept.
pub fn convolve<const D: usize, T: Scalar>(
    stencil: &Stencil<'_, D, T>,
    input: GridBox<D>,
    output: GridBox<D>,
) -> Result<Plan<D, T, T>> {
    let (from, to) = (Domain::from(input), Domain::from(output));
    from.validate("input")?;
    to.validate("output")?;
    Plan::new(Operation::Convolve(stencil.sample(&from, &to)?), [input, output], None)
}
