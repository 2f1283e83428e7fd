//! A plan on one back end: its constants, its scratch, and a program for each pair of layouts that it has met.

use crate::generator::{Generator, Host};
use crate::{Context, Counts, Device, Result};
use fftx_core::element::Precision;
use fftx_core::graph::Graph;
use fftx_core::layout::Arrays;
use fftx_cuda::Gpu;
use fftx_plan::problem::Network;
use fftx_plan::promote::promote;
use fftx_plan::table::Constants;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What makes code. Plans that share it share their code.
pub struct Compiler {
    pub host: Host,
    pub cuda: Option<(Arc<Gpu>, Generator<fftx_cuda::Code>)>,
}

impl Compiler {
    pub fn new(context: &Context) -> Result<Self> {
        let host = Host::new(context)?;
        let Device::Cuda(ordinal) = context.device else { return Ok(Self { host, cuda: None }) };
        let gpu = Gpu::open(ordinal)?;
        fftx_cuda::nvrtc::version()?;
        let device = gpu.clone();
        let generator = Generator::new(context, gpu.processor, move |program| {
            fftx_cuda::Code::generate(program, &device)
        });
        Ok(Self { host, cuda: Some((gpu, generator)) })
    }
}

/// A program for one pair of layouts, with the scratch that all the programs of its plan share.
pub enum Executable {
    Cpu(fftx_cpu::Executable, Arc<fftx_cpu::Workspaces>),
    Cuda(fftx_cuda::Executable, Arc<fftx_cuda::Workspace>),
}

impl Drop for Executable {
    fn drop(&mut self) {
        if let Self::Cuda(_, workspace) = self {
            // A run may still be using the tables. If the wait fails, the device has stopped.
            let _ = workspace.wait();
        }
    }
}

struct State {
    problems: Network,
    constants: Constants,
    executables: HashMap<Arrays, Arc<Executable>>,
    /// Whether the only program is the one for dense arrays, and it has not run.
    is_fresh: bool,
}

pub struct Backend {
    pub compiler: Arc<Compiler>,
    /// The work of a run on dense arrays, and the threads that it takes.
    pub counts: Counts,
    pub threads: usize,
    precision: Precision,
    state: Mutex<State>,
    workspaces: Arc<fftx_cpu::Workspaces>,
    device_workspace: Option<Arc<fftx_cuda::Workspace>>,
}

impl Backend {
    /// Compiles `graph` for dense row-major arrays, which fixes the lengths of its convolutions.
    pub fn new(compiler: Arc<Compiler>, graph: &Graph, precision: Precision) -> Result<Self> {
        let promoted = promote(graph, &compiler.host)?;
        let layouts = promoted.network.dense();
        let device_workspace =
            compiler.cuda.as_ref().map(|(gpu, _)| fftx_cuda::Workspace::new(gpu)).transpose()?.map(Arc::new);
        let state = Mutex::new(State {
            problems: promoted.network,
            constants: Constants::new(promoted.data),
            executables: HashMap::new(),
            is_fresh: false,
        });
        let mut backend = Self {
            compiler,
            counts: Counts::default(),
            threads: 1,
            precision,
            state,
            workspaces: Arc::default(),
            device_workspace,
        };
        (backend.counts, backend.threads) = match &*backend.executable(&layouts)? {
            Executable::Cpu(executable, _) => (executable.code().program().counts(), executable.threads()),
            Executable::Cuda(executable, _) => (executable.code().program().counts(), 1),
        };
        backend.state().is_fresh = true;
        Ok(backend)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The program for arrays with these layouts.
    pub fn executable(&self, layouts: &Arrays) -> Result<Arc<Executable>> {
        let mut state = self.state();
        let is_fresh = std::mem::take(&mut state.is_fresh);
        if let Some(executable) = state.executables.get(layouts) {
            return Ok(executable.clone());
        }
        if is_fresh {
            // A caller who never has dense arrays should not pay for a symbol that is packed for them.
            state.executables.clear();
        }
        let (host, State { problems, constants, executables, .. }) = (&self.compiler.host, &mut *state);
        let executable = match (&self.compiler.cuda, &self.device_workspace) {
            (Some((gpu, generator)), Some(workspace)) => {
                let code;
                (code, *problems) = generator.generate(problems, layouts, self.precision)?;
                if constants.needs_symbols() {
                    // Refuse now, and not after the host has spent its time on the symbol.
                    let Counts { scratch_bytes, table_bytes, .. } = code.program().counts();
                    gpu.require(
                        "the plan, for its symbol and scratch,",
                        scratch_bytes as f64 + table_bytes as f64,
                    )?;
                }
                let tables = constants.tables(code.program(), host)?;
                Executable::Cuda(fftx_cuda::Executable::new(code, tables, workspace)?, workspace.clone())
            }
            _ => {
                let code;
                (code, *problems) = host.generator.generate(problems, layouts, self.precision)?;
                let tables = constants.tables(code.program(), host)?;
                let executable = fftx_cpu::Executable::new(code, tables, host.threads)?;
                executable.reserve(&self.workspaces)?;
                Executable::Cpu(executable, self.workspaces.clone())
            }
        };
        Ok(executables.entry(layouts.clone()).or_insert(Arc::new(executable)).clone())
    }
}
