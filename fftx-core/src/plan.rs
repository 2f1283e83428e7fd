//! The functions that build plans. Ranks and element types are checked by Rust, and boxes here.

use crate::Result;
use crate::element::{Number, Precision, Scalar};
use crate::geometry::{GridBox, Point};
use crate::graph::{Field, Graph};
use crate::kind::Kind;
use crate::stencil::Stencil;
use crate::untyped::{self, Sampled};
use std::marker::PhantomData;

/// A specification that takes `In` values on one `D`-dimensional box to `Out` values on another.
/// Clones share their tables.
#[derive(Clone, Debug)]
pub struct Plan<const D: usize, In, Out> {
    graph: Graph,
    elements: PhantomData<fn(In) -> Out>,
}

impl<const D: usize, In: Scalar, Out: Scalar> Plan<D, In, Out> {
    /// `graph` must be a plan of this type.
    fn new(graph: Graph) -> Self {
        Self { graph, elements: PhantomData }
    }

    /// This plan followed by `next`: [`chain`] as a method.
    pub fn then<Next: Scalar>(self, next: Plan<D, Out, Next>) -> Result<Plan<D, In, Next>> {
        untyped::chain(self.graph, &next.graph).map(Plan::new)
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
        Self::check_ends(graph.precision(), graph.inputs().collect(), graph.outputs().collect())?;
        Ok(Self { graph, elements: PhantomData })
    }

    /// Checks that a graph with this precision and these inputs and outputs is a plan of this type.
    pub fn check_ends(
        precision: Precision,
        inputs: Vec<(&str, &Field)>,
        outputs: Vec<(&str, &Field)>,
    ) -> Result<()> {
        let wanted = [(In::ELEMENT, In::PRECISION), (Out::ELEMENT, Out::PRECISION)];
        untyped::check_ends(precision, [inputs, outputs], D, wanted)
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

impl<const D: usize, In, Out> AsRef<Graph> for Plan<D, In, Out> {
    fn as_ref(&self) -> &Graph {
        &self.graph
    }
}

impl AsRef<Self> for Graph {
    fn as_ref(&self) -> &Self {
        self
    }
}

fn first_box<'a, const D: usize>(mut ends: impl Iterator<Item = (&'a str, &'a Field)>) -> GridBox<D> {
    GridBox::of(&ends.next().expect("a plan has an input and an output").1.domain)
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
    let input = Field { domain: input.into(), element: In::ELEMENT };
    let output = Field { domain: output.into(), element: Out::ELEMENT };
    untyped::dft(&kinds, input, output, transform.into()).map(Plan::new)
}

/// Multiplies the value at each point k of `domain` by `symbol(k) / divisor`.
///
/// `symbol` may be real where the values are complex. It is sampled at once, in row-major order, and not kept.
pub fn kernel<const D: usize, T: Scalar, S: Scalar + Into<T>>(
    symbol: impl FnMut(Point<D>) -> S,
    domain: GridBox<D>,
    divisor: f64,
) -> Result<Plan<D, T, T>> {
    untyped::kernel(T::ELEMENT, &mut Sampled(symbol), domain.into(), divisor).map(Plan::new)
}

/// Copies `input` into the larger box `output`, and fills the rest with zeros.
pub fn zero_embed_box<const D: usize, T: Scalar>(
    input: GridBox<D>,
    output: GridBox<D>,
) -> Result<Plan<D, T, T>> {
    untyped::zero_embed(T::ELEMENT, input.into(), output.into()).map(Plan::new)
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
    untyped::extract(T::ELEMENT, input.into(), &part.into(), &stride).map(Plan::new)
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
    untyped::resample(T::ELEMENT, input.into(), output.into(), &shift).map(Plan::new)
}

/// y(i) = Σ K(i − j)·x(j), for i in `output` and j in `input`, with no wrap-around.
///
/// The boxes may lie anywhere. The stencil is sampled at once and not kept.
pub fn convolve<const D: usize, T: Scalar>(
    stencil: &Stencil<'_, D, T>,
    input: GridBox<D>,
    output: GridBox<D>,
) -> Result<Plan<D, T, T>> {
    stencil
        .with_kernel(|parity, kernel| {
            untyped::convolve(T::ELEMENT, parity, kernel, input.into(), output.into())
        })
        .map(Plan::new)
}
