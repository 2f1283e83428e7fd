//! A graph on one back end: its programs, and the scratch that they share.

use crate::arrays::{Argument, Form, Operands};
use crate::export::Library;
use crate::generator::{Compiler, Cuda};
use crate::programs::{Programs, Source};
use crate::signature::Signature;
use crate::staging::with_dense;
use crate::{Counts, Error, Graph, Result, Stream};
use fftx_plan::promote::promote;
use fftx_plan::table::Constants;
use std::sync::Arc;

/// What runs a graph.
enum Backend {
    Cpu(Programs<fftx_cpu::Executable>, fftx_cpu::Workspaces),
    Cuda(Programs<fftx_cuda::Executable>, Arc<fftx_cuda::Workspace>, Arc<Cuda>),
    Library(Library),
}

/// All that the clones of a compiled graph share.
pub struct Runtime {
    pub signature: Signature,
    pub compiler: Arc<Compiler>,
    /// The work of a run on dense arrays.
    pub counts: Counts,
    /// The threads that such a run takes.
    pub threads: usize,
    backend: Backend,
}

impl Runtime {
    /// Compiles `graph` for dense row-major arrays.
    pub fn new(compiler: Arc<Compiler>, graph: &Graph) -> Result<Self> {
        graph.check_outputs()?;
        let (signature, promoted) = (Signature::of(graph), promote(graph, &compiler.host)?);
        let mut source = Source { network: promoted.network, constants: Constants::new(promoted.data) };
        let (dense, arrays) = (&signature.dense, signature.arrays(&signature.dense)?);
        let (counts, threads, backend) = match &compiler.cuda {
            None => {
                let workspaces = fftx_cpu::Workspaces::default();
                let first = compiler.host.executable(&mut source, &arrays, signature.precision)?;
                first.reserve(&workspaces)?;
                let (counts, threads) = (first.code().program().counts(), first.threads());
                (counts, threads, Backend::Cpu(Programs::new(source, dense, first), workspaces))
            }
            Some(cuda) => {
                let workspace = Arc::new(fftx_cuda::Workspace::new(&cuda.gpu)?);
                let first =
                    cuda.executable(&mut source, &arrays, signature.precision, &compiler.host, &workspace)?;
                let counts = first.code().program().counts();
                (counts, 1, Backend::Cuda(Programs::new(source, dense, first), workspace, cuda.clone()))
            }
        };
        Ok(Self { signature, compiler, counts, threads, backend })
    }

    /// Runs offline code. `compiler` serves only to compile other graphs.
    pub fn of_library(compiler: Arc<Compiler>, library: Library) -> Self {
        let (signature, counts, threads) = (library.signature(), library.interface.counts(), library.threads);
        Self { signature, compiler, counts, threads, backend: Backend::Library(library) }
    }

    /// What runs the graph, in a few words.
    pub fn describe(&self) -> String {
        match &self.backend {
            Backend::Cpu(..) => format!("CPU, {} route", self.compiler.host.route),
            Backend::Cuda(.., cuda) => format!("CUDA on {} (sm_{})", cuda.gpu.name, cuda.gpu.architecture),
            Backend::Library(library) => format!("CPU, the library {}", library.path.display()),
        }
    }

    /// The CPU's program for arrays of these forms, with its scratch, if it is at hand.
    #[inline(always)]
    pub fn ready(&self, forms: &[Form]) -> Option<(&fftx_cpu::Executable, &fftx_cpu::Workspaces)> {
        let Backend::Cpu(programs, workspaces) = &self.backend else { return None };
        Some((programs.find(forms)?, workspaces))
    }

    /// Runs on arrays in the host's memory.
    ///
    /// # Safety
    /// `operands` must be arrays of the signature's boxes and types. An output may overlap only the inputs whose forms
    /// name it, and nothing else may write to any array, or read an output, meanwhile.
    pub unsafe fn run(&self, operands: Operands<'_>) -> Result<()> {
        let (Self { signature, compiler, .. }, Operands { forms, inputs, outputs }) = (self, operands);
        match &self.backend {
            Backend::Cpu(programs, workspaces) => programs.with(
                forms,
                |source| compiler.host.executable(source, &signature.arrays(forms)?, signature.precision),
                // SAFETY: the program is for these forms, and the caller vouches for the arrays.
                |executable| unsafe { executable.run(inputs, outputs, workspaces) },
            ),
            // SAFETY: by the caller's promise.
            Backend::Cuda(..) => unsafe { self.run_through_device(operands) },
            // SAFETY: by the caller's promise.
            Backend::Library(library) => unsafe { library.run(signature, operands) },
        }
    }

    /// [`run`](Self::run) on `arguments`, which have the same contract.
    pub unsafe fn run_arguments(&self, arguments: &[Argument]) -> Result<()> {
        // SAFETY: by the caller's promise.
        Operands::with(arguments, self.signature.inputs, |operands| unsafe { self.run(operands) })
    }

    #[inline(never)]
    unsafe fn run_through_device(&self, operands: Operands<'_>) -> Result<()> {
        let (signature, arrays) = (&self.signature, self.signature.arrays(operands.forms)?);
        // SAFETY: the caller vouches for the arrays.
        self.with_device_program(&signature.dense, |executable| unsafe {
            with_dense(&arrays, signature.precision, operands, |from, to| executable.run_from_host(from, to))
        })
    }

    /// Queues a run on arrays in the GPU's memory.
    ///
    /// # Safety
    /// As for [`run`](Self::run), until the run ends. `stream` must be a live stream of the device's primary context.
    pub unsafe fn run_on_device(&self, arguments: &[Argument], stream: Stream) -> Result<()> {
        let (mut scalars, mut number) = (Vec::new(), 0);
        for argument in arguments {
            number += match argument {
                Argument::Array(placed) => placed.addresses().len(),
                Argument::Scalar(bytes) => {
                    scalars.push((number, bytemuck::cast(*bytes)));
                    1
                }
            };
        }
        Operands::with(arguments, self.signature.inputs, |Operands { forms, inputs, outputs }| {
            // SAFETY: the program is for these forms, and the caller vouches for the rest.
            self.with_device_program(forms, |executable| unsafe {
                executable.run(inputs, &scalars, outputs, stream)
            })
        })
    }

    fn with_device_program(
        &self,
        forms: &[Form],
        run: impl FnOnce(&fftx_cuda::Executable) -> Result<()>,
    ) -> Result<()> {
        let Backend::Cuda(programs, workspace, cuda) = &self.backend else {
            return Err(Error::Invalid(
                "the plan was compiled for the CPU: use a context with Device::Cuda".into(),
            ));
        };
        let (signature, host) = (&self.signature, &self.compiler.host);
        let make = |source: &mut Source| {
            cuda.executable(source, &signature.arrays(forms)?, signature.precision, host, workspace)
        };
        programs.with(forms, make, run)
    }
}
