//! Prints the table of fftx's speed over padded and hand-pruned cuFFT.

use clap::Parser;
use fftx_benches::Result;
use fftx_benches::gpu::{self, DEFAULT_CASES, DEFAULT_TRANSFORMS, Gpu, Outcome};
use fftx_benches::report::{CONVOLUTION_PEERS, Table, exit_code};
use fftx_benches::selection::{Selected, Selection};
use std::process::ExitCode;

/// Times fftx beside padded and hand-pruned cuFFT on CUDA device 0, checks that all agree, and prints
/// Markdown tables. The time of every cuFFT arrangement goes to standard error.
#[derive(Parser)]
struct Arguments {
    /// hockney130; a free-space solve of N or AxBxC points; or a transform, such as dft:4096, idft:256*1000,
    /// rdft:64^3 or irdft:96x120x250
    #[arg(value_name = "CASE", default_values = [&DEFAULT_CASES, DEFAULT_TRANSFORMS.as_flattened()].concat())]
    cases: Vec<Selected>,
}

/// The outcomes of one table, and how many contenders or whole cases failed.
#[derive(Default)]
struct Rows<const PEERS: usize> {
    outcomes: Vec<(String, Outcome<PEERS>)>,
    failures: usize,
}

impl<const PEERS: usize> Rows<PEERS> {
    fn add(&mut self, name: &str, outcome: Result<Outcome<PEERS>>) {
        match outcome {
            Ok(outcome) => {
                eprintln!("{name:>12} {:.4?}", outcome.times);
                self.failures += outcome.failures;
                self.outcomes.push((name.into(), outcome));
            }
            Err(error) => {
                eprintln!("error: {name}: {error}");
                self.failures += 1;
            }
        }
    }

    fn print(&self, peers: [&'static str; PEERS]) {
        if !self.outcomes.is_empty() {
            let mut table = Table::begin(peers, &["cached plan ms", "fftx GB/s"]);
            for (name, Outcome { times, bandwidth, .. }) in &self.outcomes {
                table.add(name, *times, &[times.setup.replanning, *bandwidth]);
            }
            table.finish();
        }
    }
}

fn print_tables(cases: Vec<Selected>) -> Result<()> {
    let Selection { convolutions, transforms, variants, steps } = cases.into_iter().collect();
    if !variants.is_empty() || !steps.is_empty() {
        return Err("only convolutions and plain transforms are timed on a GPU".into());
    }
    // A plan is cold only if neither fftx's cache nor CUDA's own, which NVRTC may use, has met its kernels.
    let caches = tempfile::tempdir()?;
    for variable in ["FFTX_CACHE", "CUDA_CACHE_PATH"] {
        // SAFETY: the process has no other thread yet.
        unsafe { std::env::set_var(variable, caches.path().join(variable)) };
    }
    let gpu = Gpu::open()?;
    let description = gpu.description()?;
    let (mut first, mut second) = (Rows::default(), Rows::default());
    convolutions.iter().for_each(|case| first.add(&case.name, gpu::measure(&gpu, case)));
    transforms.iter().for_each(|case| second.add(&case.name, gpu::measure_transform(&gpu, case)));

    // The tables come last, so that the lines on standard error do not break them up.
    println!("{description}. Plans are timed apart from the symbol; compile has it, and cached kernels.\n");
    first.print(CONVOLUTION_PEERS);
    second.print(["cuFFT"]);
    match first.failures + second.failures {
        0 => Ok(()),
        failures => Err(format!("the tables are incomplete (failures above: {failures})").into()),
    }
}

fn main() -> ExitCode {
    exit_code(print_tables(Arguments::parse().cases))
}
