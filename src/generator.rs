//! Makes code for each back end, and remembers it by problem and layout.

use crate::programs::Source;
use crate::recent::Recent;
use crate::{Context, Counts, Device, Result, Route};
use fftx_core::element::Precision;
use fftx_core::layout::Arrays;
use fftx_core::memory::{self, Bytes};
use fftx_cuda::Gpu;
use fftx_plan::kernel::Verified;
use fftx_plan::problem::{Network, Problem};
use fftx_plan::table::{Constants, Engine};
use fftx_plan::target::Processor;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// What memory is needed for, in an error.
const PLAN: &str = "the plan, for its symbol and scratch,";

/// Code, and its network with the lengths that were chosen.
type Generated<Code> = (Arc<Code>, Network);

/// The code that has been made lately.
pub struct Generator<Code> {
    context: Context,
    processor: Processor,
    translate: Box<dyn Fn(Verified) -> Result<Code> + Send + Sync>,
    known: Mutex<Recent<(Arrays, Precision, Network), Generated<Code>>>,
    made: AtomicUsize,
}

impl<Code> Generator<Code> {
    fn new(
        context: &Context,
        processor: Processor,
        translate: impl Fn(Verified) -> Result<Code> + Send + Sync + 'static,
    ) -> Self {
        let (context, translate) = (context.clone(), Box::new(translate));
        Self { context, processor, translate, known: Mutex::default(), made: AtomicUsize::new(0) }
    }

    /// The code for `network`, in which it fixes the lengths that were open.
    fn generate(&self, network: &mut Network, arrays: &Arrays, precision: Precision) -> Result<Arc<Code>> {
        let make = || {
            let target = self.processor.computing(precision);
            let lowered = fftx_plan::lower(network, arrays, self.context.chooser(target)?)?;
            let counts = lowered.program.counts();
            let scratch =
                if target.is_simd() { counts.scratch_bytes as f64 + counts.local_bytes as f64 } else { 0.0 };
            memory::require(PLAN, Bytes(scratch + counts.table_bytes as f64))?;
            let [inputs, outputs] = [&arrays.inputs, &arrays.outputs].map(|layouts| {
                let spans = layouts.iter().flat_map(|layout| vec![layout.span(); layout.addresses()]);
                spans.map(|reals| reals * precision.bytes()).collect::<Vec<_>>()
            });
            lowered.program.check_arrays(&inputs, &outputs)?;
            let code = Arc::new((self.translate)(lowered.program)?);
            self.made.fetch_add(1, Ordering::Relaxed);
            Ok(((arrays.clone(), precision, network.clone()), (code, lowered.network)))
        };
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let code;
        (code, *network) =
            known.get(|key| (&key.0, key.1, &key.2) == (arrays, precision, network), make)?.clone();
        Ok(code)
    }
}

/// What makes code. Plans that share it share their code.
pub struct Compiler {
    pub host: Host,
    pub cuda: Option<Arc<Cuda>>,
}

impl Compiler {
    pub fn new(context: &Context) -> Result<Self> {
        let host = Host::new(context)?;
        let Device::Cuda(ordinal) = context.device else { return Ok(Self { host, cuda: None }) };
        Ok(Self { host, cuda: Some(Arc::new(Cuda::new(context, ordinal)?)) })
    }

    /// The number of programs that have been made.
    pub fn programs(&self) -> usize {
        let counts = self.cuda.iter().map(|cuda| &cuda.generator.made).chain([&self.host.generator.made]);
        counts.map(|made| made.load(Ordering::Relaxed)).sum()
    }
}

/// The CPU, which runs plans, and the set-up of those that run elsewhere.
pub struct Host {
    generator: Generator<fftx_cpu::Code>,
    pub route: Route,
    threads: usize,
}

impl Host {
    fn new(context: &Context) -> Result<Self> {
        let (route, threads) = (context.route()?, context.threads()?);
        route.check()?;
        let translate = move |program| fftx_cpu::Code::generate(program, route);
        Ok(Self { generator: Generator::new(context, route.processor(), translate), route, threads })
    }

    /// The program for `arrays`, with its tables.
    pub fn executable(
        &self,
        source: &mut Source,
        arrays: &Arrays,
        precision: Precision,
    ) -> Result<fftx_cpu::Executable> {
        let code = self.generator.generate(&mut source.network, arrays, precision)?;
        let tables = source.constants.tables(code.program(), self)?;
        fftx_cpu::Executable::new(code, tables, self.threads)
    }
}

impl Engine for Host {
    fn run(&self, problem: &Problem, input: &[f64], output: &mut [f64]) -> Result<()> {
        let network = Network::of(problem);
        let (arrays, constants) = (network.dense(), Constants::default());
        let executable = self.executable(&mut Source { network, constants }, &arrays, Precision::Double)?;
        executable.code().program().check_arrays(&[size_of_val(input)], &[size_of_val(output)])?;
        let (from, to) = (input.as_ptr().expose_provenance(), output.as_mut_ptr().expose_provenance());
        // SAFETY: the slices have the lengths that the program was verified for, and Rust keeps them apart.
        unsafe { executable.run(&[from], &[to], &fftx_cpu::Workspaces::default()) }
    }
}

/// A GPU.
pub struct Cuda {
    generator: Generator<fftx_cuda::Code>,
    pub gpu: Arc<Gpu>,
}

impl Cuda {
    fn new(context: &Context, ordinal: usize) -> Result<Self> {
        let gpu = Gpu::open(ordinal)?;
        fftx_cuda::nvrtc::version()?;
        let device = gpu.clone();
        let translate = move |program| fftx_cuda::Code::generate(program, &device);
        Ok(Self { generator: Generator::new(context, gpu.processor, translate), gpu })
    }

    /// The program for `arrays`, with its tables, which `host` prepares.
    pub fn executable(
        &self,
        source: &mut Source,
        arrays: &Arrays,
        precision: Precision,
        host: &Host,
        workspace: &Arc<fftx_cuda::Workspace>,
    ) -> Result<fftx_cuda::Executable> {
        let code = self.generator.generate(&mut source.network, arrays, precision)?;
        if source.constants.needs_symbols() {
            // Refuse now, and not after the host has spent its time on the symbol.
            let Counts { scratch_bytes, table_bytes, .. } = code.program().counts();
            self.gpu.require(PLAN, scratch_bytes as f64 + table_bytes as f64)?;
        }
        let tables = source.constants.tables(code.program(), host)?;
        fftx_cuda::Executable::new(code, tables, workspace.clone())
    }
}
