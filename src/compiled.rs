//! Compiled plans, and the ways to run them.

use crate::arrays::{End, layout};
use crate::backend::{Backend, Compiler, Executable};
use crate::{Context, Counts, DeviceArray, Error, Number, Plan, Point, Result, Stream};
use fftx_core::graph::Field;
use fftx_core::layout::{Arrays, Layout};
use ndarray::{Array, ArrayView, ArrayViewMut, Dimension};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// A plan that is ready to run. It needs neither its plan nor its context any more, clones share it, and any
/// number of threads may run it at once.
#[derive(Clone)]
pub struct Compiled<const D: usize, In, Out> {
    backend: Arc<Backend>,
    fields: [Field; 2],
    elements: PhantomData<fn(In) -> Out>,
}

/// Generates code for `plan`, and prepares its symbols.
pub fn compile<const D: usize, In: Number, Out: Number>(
    context: &Context,
    plan: &Plan<D, In, Out>,
) -> Result<Compiled<D, In, Out>> {
    Compiled::new(Arc::new(Compiler::new(context)?), plan)
}

impl<const D: usize, In: Number, Out: Number> Compiled<D, In, Out> {
    fn new(compiler: Arc<Compiler>, plan: &Plan<D, In, Out>) -> Result<Self> {
        let fields = [(plan.input_box(), In::ELEMENT), (plan.output_box(), Out::ELEMENT)]
            .map(|(grid, element)| Field { domain: grid.into(), element });
        Ok(Self {
            backend: Arc::new(Backend::new(compiler, plan.graph(), In::PRECISION)?),
            fields,
            elements: PhantomData,
        })
    }

    /// Compiles `plan` with the same context. If it differs from this one's plan only by symbols or kernels that
    /// have the same symmetries, no code is generated.
    pub fn recompile(&self, plan: &Plan<D, In, Out>) -> Result<Self> {
        Self::new(self.backend.compiler.clone(), plan)
    }

    /// Runs on arrays that have the extents of the plan's boxes, and any strides. The first run with a new set of
    /// strides generates code for it.
    pub fn run<Shape: Dimension>(
        &self,
        input: ArrayView<'_, In, Shape>,
        mut output: ArrayViewMut<'_, Out, Shape>,
    ) -> Result<()> {
        let [reads, writes] = End::both(&self.fields);
        reads.require_shape(input.shape())?;
        writes.require_shape(output.shape())?;
        let ((from, input_back), (to, output_back)) = (layout(&input), layout(&output));
        let on_host = self.backend.compiler.cuda.is_none();
        let layouts = if on_host {
            [from, to]
        } else {
            [from, to].map(|array| Layout::dense(array.element, &array.extents))
        };
        let [from, to] = layouts;
        match &*self.backend.executable(&Arrays::pair(from, to))? {
            Executable::Cpu(executable, workspaces) => {
                let (from, to) =
                    (input.as_ptr().wrapping_sub(input_back), output.as_mut_ptr().wrapping_sub(output_back));
                // SAFETY: the program is for these layouts, and Rust keeps a mutable view apart from all others.
                unsafe { executable.run(from.cast(), to.cast(), workspaces) }
            }
            Executable::Cuda(executable, workspace) => {
                let input = input.as_standard_layout();
                let values = bytemuck::cast_slice(input.as_slice().unwrap_or_default());
                if let Some(result) = output.as_slice_mut() {
                    return executable.run_from_host(values, bytemuck::cast_slice_mut(result), workspace);
                }
                let mut result = Array::from_elem(output.raw_dim(), Out::zeroed());
                executable.run_from_host(
                    values,
                    bytemuck::cast_slice_mut(result.as_slice_mut().unwrap_or_default()),
                    workspace,
                )?;
                output.assign(&result);
                Ok(())
            }
        }
    }

    /// Runs on arrays whose first elements lie at the given points. They must cover the plan's boxes; the rest,
    /// such as ghost cells, is neither read nor written.
    pub fn run_at<Shape: Dimension>(
        &self,
        (input, input_lo): (ArrayView<'_, In, Shape>, impl Into<Point<D>>),
        (output, output_lo): (ArrayViewMut<'_, Out, Shape>, impl Into<Point<D>>),
    ) -> Result<()> {
        let [reads, writes] = End::both(&self.fields);
        self.run(reads.part(input, &input_lo.into().0)?, writes.part(output, &output_lo.into().0)?)
    }

    /// Queues a run on `stream`, on arrays in the GPU's memory, and returns without waiting for it.
    ///
    /// # Safety
    /// The arrays must be in memory that the plan's device can reach, with the extents of the plan's boxes, and
    /// must stay there until the run ends. `stream` must be a live stream of the device's primary context.
    pub unsafe fn run_on_device(
        &self,
        input: DeviceArray<D>,
        output: DeviceArray<D>,
        stream: Stream,
    ) -> Result<()> {
        let [reads, writes] = End::both(&self.fields);
        let ((from, input), (to, output)) = (
            reads.on_device(&input, In::PRECISION.bytes())?,
            writes.on_device(&output, In::PRECISION.bytes())?,
        );
        let end = |start: usize, layout: &Layout| start.saturating_add(layout.span() * In::PRECISION.bytes());
        if input < end(output, &to) && output < end(input, &from) {
            return Err(Error::Invalid(
                "the device's input and output arrays overlap: give the output memory of its own".into(),
            ));
        }
        if to.may_alias() {
            return Err(Error::Invalid(format!(
                "the device's output array has strides, {:?} reals, that make elements meet",
                to.strides
            )));
        }
        match &*self.backend.executable(&Arrays::pair(from, to))? {
            // SAFETY: by the caller's promise and the checks above.
            Executable::Cuda(executable, workspace) => unsafe {
                executable.run(input, output, stream, workspace)
            },
            Executable::Cpu(..) => Err(Error::Invalid(
                "the plan was compiled for the CPU: use a context with Device::Cuda".into(),
            )),
        }
    }

    /// What runs the plan, in a few words.
    pub fn backend(&self) -> String {
        match &self.backend.compiler.cuda {
            Some((gpu, _)) => format!("CUDA on {} (sm_{})", gpu.name, gpu.architecture),
            None => format!("CPU, {} route", self.backend.compiler.host.route),
        }
    }

    /// The threads that a run on dense arrays uses. A small problem takes fewer than it is offered.
    pub fn threads(&self) -> usize {
        self.backend.threads
    }

    /// The work and memory of a run on dense arrays.
    pub fn counts(&self) -> Counts {
        self.backend.counts
    }

    /// How many programs have been generated for this plan and those that it shares code with by
    /// [`recompile`](Self::recompile): one for each set of strides, and those that prepare symbols.
    pub fn programs(&self) -> usize {
        let Compiler { host, cuda } = &*self.backend.compiler;
        host.generator.programs() + cuda.as_ref().map_or(0, |(_, generator)| generator.programs())
    }
}

impl<const D: usize, In: Number, Out: Number> fmt::Debug for Compiled<D, In, Out> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Compiled({} to {}; {})", self.fields[0], self.fields[1], self.backend())
    }
}
