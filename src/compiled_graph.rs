//! Compiled graphs.

use crate::backend::Runtime;
use crate::generator::Compiler;
use crate::raw::{self, Space};
use crate::signature::Side;
use crate::{Call, Context, Counts, Field, Graph, Precision, RawArray, Result, Stream};
use std::fmt;
use std::sync::Arc;

/// A graph that is ready to run. It needs neither its graph nor its context any more, clones share it, and any
/// number of threads may run it at once. The first run with a new set of strides generates code for it.
#[derive(Clone)]
pub struct CompiledGraph(pub(crate) Arc<Runtime>);

/// Generates code for `graph`, and prepares its symbols.
pub fn compile_graph(context: &Context, graph: &Graph) -> Result<CompiledGraph> {
    CompiledGraph::new(Arc::new(Compiler::new(context)?), graph)
}

impl CompiledGraph {
    fn new(compiler: Arc<Compiler>, graph: &Graph) -> Result<Self> {
        Ok(Self(Arc::new(Runtime::new(compiler, graph)?)))
    }

    /// Compiles `graph` with the same context. If it differs from this one's graph only by tables, or by symbols or
    /// kernels that have the same symmetries, no code is generated.
    pub fn recompile(&self, graph: &Graph) -> Result<Self> {
        Self::new(self.0.compiler.clone(), graph)
    }

    /// Starts a call, which takes its arrays by name.
    pub fn call(&self) -> Call<'_> {
        Call::new(&self.0)
    }

    /// Runs on arrays in the host's memory, which are in the order of [`inputs`](Self::inputs) and
    /// [`outputs`](Self::outputs).
    ///
    /// An input and an output that start at the same address, or at the same two if both are split, run in place.
    /// Any other overlap with an output is an error, as are strides that make an output's elements meet. Arrays whose
    /// address ranges meet count as overlapping, unless they have equal strides and lie between each other's elements.
    ///
    /// # Safety
    /// Each array must be memory that holds the graph's element type, in its precision, at every point of its box.
    /// Outputs must be writable. Nothing else may write to any of the arrays, or read an output, during the call.
    pub unsafe fn run_raw(&self, inputs: &[RawArray], outputs: &[RawArray]) -> Result<()> {
        raw::with_arguments(&self.0.signature, [inputs, outputs], Space::Host, |arguments| {
            // SAFETY: by the caller's promise and the checks just made.
            unsafe { self.0.run_arguments(arguments) }
        })
    }

    /// Queues a run on `stream`, on arrays in the GPU's memory, and returns without waiting for it. The arrays follow
    /// the rules of [`run_raw`](Self::run_raw), and are aligned to whole elements.
    ///
    /// # Safety
    /// As for [`run_raw`](Self::run_raw), with memory that the graph's device can reach, until the run ends. `stream`
    /// must be a live stream of the device's primary context.
    pub unsafe fn run_on_device(
        &self,
        inputs: &[RawArray],
        outputs: &[RawArray],
        stream: Stream,
    ) -> Result<()> {
        raw::with_arguments(&self.0.signature, [inputs, outputs], Space::Device, |arguments| {
            // SAFETY: by the caller's promise and the checks just made.
            unsafe { self.0.run_on_device(arguments, stream) }
        })
    }

    /// The name and type of each input, in order. Run-time scalars are among them.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = (&str, &Field)> {
        self.ends(Side::Input)
    }

    /// The name and type of each output, in order.
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = (&str, &Field)> {
        self.ends(Side::Output)
    }

    fn ends(&self, side: Side) -> impl ExactSizeIterator<Item = (&str, &Field)> {
        self.0.signature.side(side).iter().map(|port| (port.name.as_str(), &port.field))
    }

    /// The precision of its arrays.
    pub fn precision(&self) -> Precision {
        self.0.signature.precision
    }

    /// What runs the graph, in a few words.
    pub fn backend(&self) -> String {
        self.0.describe()
    }

    /// The threads that a run on dense arrays uses. A small problem takes fewer than it is offered.
    pub fn threads(&self) -> usize {
        self.0.threads
    }

    /// The work and memory of a run on dense arrays.
    pub fn counts(&self) -> Counts {
        self.0.counts
    }

    /// How many programs have been generated for this graph and those that it shares code with by
    /// [`recompile`](Self::recompile): one for each set of strides, and those that prepare symbols.
    pub fn programs(&self) -> usize {
        self.0.compiler.programs()
    }
}

impl fmt::Debug for CompiledGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [inputs, outputs] = [Side::Input, Side::Output].map(|side| {
            self.ends(side).map(|(name, field)| format!("{name}: {field}")).collect::<Vec<_>>().join(", ")
        });
        write!(f, "Compiled({inputs} to {outputs}; {})", self.backend())
    }
}
