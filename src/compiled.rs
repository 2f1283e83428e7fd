//! Compiled plans: graphs with one input and one output, whose types Rust checks.

use crate::arrays::{Operands, Placed};
use crate::compile_graph;
use crate::signature::Port;
use crate::{
    CompiledGraph, Complex32, Complex64, Context, Counts, Number, Plan, Point, RawArray, Result, Stream,
};
use ndarray::{ArrayView, ArrayViewMut, Dimension};
use std::fmt;
use std::marker::PhantomData;

/// A plan that is ready to run. It needs neither its plan nor its context any more, clones share it, and any
/// number of threads may run it at once.
#[derive(Clone)]
pub struct Compiled<const D: usize, In, Out> {
    /// It has one input and one output, of these types.
    graph: CompiledGraph,
    elements: PhantomData<fn(In) -> Out>,
}

/// Generates code for `plan`, and prepares its symbols.
pub fn compile<const D: usize, In: Number, Out: Number>(
    context: &Context,
    plan: &Plan<D, In, Out>,
) -> Result<Compiled<D, In, Out>> {
    Ok(Compiled { graph: compile_graph(context, plan.graph())?, elements: PhantomData })
}

impl<const D: usize, In: Number, Out: Number> Compiled<D, In, Out> {
    /// Compiles `plan` with the same context. If it differs from this one's plan only by symbols or kernels that
    /// have the same symmetries, no code is generated.
    pub fn recompile(&self, plan: &Plan<D, In, Out>) -> Result<Self> {
        Ok(Self { graph: self.graph.recompile(plan.graph())?, elements: PhantomData })
    }

    /// The same code without its types, for the other kinds of [call](crate::Call). Unless the plan was made from a
    /// graph, its arrays are named `input` and `output`.
    pub fn graph(&self) -> &CompiledGraph {
        &self.graph
    }

    #[inline]
    fn ports(&self) -> [&Port; 2] {
        [0, 1].map(|at| &self.graph.0.signature.ports[at])
    }

    /// Runs on the arrays of two views, or of one if the input says so.
    ///
    /// # Safety
    /// The views must have the plan's types and be borrowed throughout, and the output's must be mutable.
    #[inline(always)]
    unsafe fn run_placed(&self, from: Placed, to: Placed) -> Result<()> {
        // Each arm has lists of its own, so that a repeated call compares the forms while they are in registers.
        match self.graph.0.ready(&[from.form, to.form]) {
            // SAFETY: the program is for these forms, and Rust keeps a mutable view apart from all others.
            Some((program, scratch)) => unsafe { program.run(&{ from.lowest }, &{ to.lowest }, scratch) },
            None => {
                let (forms, inputs, outputs) = ([from.form, to.form], from.lowest, to.lowest);
                // SAFETY: Rust keeps a mutable view apart from all others.
                unsafe { self.graph.0.run(Operands { forms: &forms, inputs: &inputs, outputs: &outputs }) }
            }
        }
    }

    /// Runs on arrays that have the extents of the plan's boxes, and any strides. The first run with a new set of
    /// strides generates code for it.
    #[inline]
    pub fn run<Shape: Dimension>(
        &self,
        input: ArrayView<'_, In, Shape>,
        output: ArrayViewMut<'_, Out, Shape>,
    ) -> Result<()> {
        let [reads, writes] = self.ports();
        // SAFETY: these are such views.
        unsafe { self.run_placed(Placed::of_view(reads, &input)?, Placed::of_view(writes, &output)?) }
    }

    /// Runs on arrays whose first elements lie at the given points. They must cover the plan's boxes; the rest,
    /// such as ghost cells, is neither read nor written.
    pub fn run_at<Shape: Dimension>(
        &self,
        (input, input_lo): (ArrayView<'_, In, Shape>, impl Into<Point<D>>),
        (output, output_lo): (ArrayViewMut<'_, Out, Shape>, impl Into<Point<D>>),
    ) -> Result<()> {
        let [reads, writes] = self.ports();
        self.run(reads.part(input, &input_lo.into().0)?, writes.part(output, &output_lo.into().0)?)
    }

    /// Runs a plan from real to complex values, or the reverse, in one real array with
    /// [FFTW's padded layout](crate::Call::in_place_padded).
    pub fn run_in_place_padded<T: Number, Shape: Dimension>(
        &self,
        array: ArrayViewMut<'_, T, Shape>,
    ) -> Result<()> {
        let [reads, writes] = self.ports();
        self.graph.call().in_place_padded(&reads.name, &writes.name, array).run()
    }

    /// [`CompiledGraph::run_on_device`] for one input and one output.
    ///
    /// # Safety
    /// As for that function.
    pub unsafe fn run_on_device(&self, input: RawArray, output: RawArray, stream: Stream) -> Result<()> {
        // SAFETY: by the caller's promise.
        unsafe { self.graph.run_on_device(&[input], &[output], stream) }
    }

    /// What runs the plan, in a few words.
    pub fn backend(&self) -> String {
        self.graph.backend()
    }

    /// The threads that a run on dense arrays uses. A small problem takes fewer than it is offered.
    pub fn threads(&self) -> usize {
        self.graph.threads()
    }

    /// The work and memory of a run on dense arrays.
    pub fn counts(&self) -> Counts {
        self.graph.counts()
    }

    /// How many programs have been generated for this plan and those that it shares code with by
    /// [`recompile`](Self::recompile): one for each set of strides, and those that prepare symbols.
    pub fn programs(&self) -> usize {
        self.graph.programs()
    }
}

impl<const D: usize, T: Number> Compiled<D, T, T> {
    /// Replaces the values of `array` by the plan's result. Both boxes must have its extents.
    pub fn run_in_place<Shape: Dimension>(&self, array: ArrayViewMut<'_, T, Shape>) -> Result<()> {
        let [reads, writes] = self.ports();
        let (from, to) = (Placed::of_view(reads, &array)?, Placed::of_view(writes, &array)?);
        // SAFETY: this is such a view.
        unsafe { self.run_placed(from.shared_with(0), to) }
    }
}

macro_rules! split {
    ($complex:ty, $real:ty) => {
        impl<const D: usize> Compiled<D, $complex, $complex> {
            /// Runs on arrays whose parts are two real arrays with equal strides, as `[re, im]`. To split only one
            /// side, or that of a real transform, make a [call](crate::Call) of the [graph](Self::graph).
            pub fn run_split<Shape: Dimension>(
                &self,
                input: [ArrayView<'_, $real, Shape>; 2],
                output: [ArrayViewMut<'_, $real, Shape>; 2],
            ) -> Result<()> {
                let [reads, writes] = self.ports();
                let (from, to) = (
                    Placed::of_parts(reads, input.each_ref())?,
                    Placed::of_parts(writes, output.each_ref())?,
                );
                // SAFETY: these are such views.
                unsafe { self.run_placed(from, to) }
            }
        }
    };
}

split!(Complex64, f64);
split!(Complex32, f32);

impl<const D: usize, In, Out> From<Compiled<D, In, Out>> for CompiledGraph {
    fn from(compiled: Compiled<D, In, Out>) -> Self {
        compiled.graph
    }
}

/// Gives a graph with one input and one output its types, if it has them.
impl<const D: usize, In: Number, Out: Number> TryFrom<CompiledGraph> for Compiled<D, In, Out> {
    type Error = crate::Error;

    fn try_from(graph: CompiledGraph) -> Result<Self> {
        Plan::<D, In, Out>::check_ends(
            graph.precision(),
            graph.inputs().collect(),
            graph.outputs().collect(),
        )?;
        Ok(Self { graph, elements: PhantomData })
    }
}

impl<const D: usize, In, Out> fmt::Debug for Compiled<D, In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.graph.fmt(f)
    }
}
