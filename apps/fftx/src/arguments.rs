//! The command line.

use crate::subject::Subject;
use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, ValueEnum};
use fftx::{CodeOptions, Context, Device, Language, Order, PlanName, Route};
use std::num::NonZeroU64;
use std::path::PathBuf;

const DEVICES: &str = "cpu|cuda|cuda:N";

/// Explains plans, turns them into source code, and checks fftx on this machine.
#[derive(Debug, Parser)]
#[command(name = "fftx", version)]
pub enum Command {
    /// Print each level that the compiler makes of a plan, and the planning time
    Explain(Explain),
    /// Write a plan as a source file and a header that need nothing of fftx
    Codegen(Codegen),
    /// Write a plan as a plan file
    Export(Export),
    /// Check generated code against direct sums, and a GPU against the CPU
    Selftest(Selftest),
}

impl Command {
    /// Ends the process on a mistake, or after printing the help.
    pub fn from_command_line() -> Self {
        let command = Self::parse();
        let (option, needs) = match command {
            Self::Explain(Explain { route: Some(_), device: Device::Cuda(_), .. }) => {
                ("--route", "--device cpu")
            }
            Self::Codegen(Codegen { vector_bits: Some(_), target: Target::Cuda, .. }) => {
                ("--vector-bits", "--target c")
            }
            Self::Codegen(Codegen { shared_kib: Some(_), target: Target::C, .. }) => {
                ("--shared-kib", "--target cuda")
            }
            Self::Codegen(Codegen { cache_kib: Some(_), target: Target::C, .. }) => {
                ("--cache-kib", "--target cuda")
            }
            _ => return command,
        };
        let message = format!("{option} applies only to {needs}: leave one of them out");
        Self::command().error(ErrorKind::ArgumentConflict, message).exit()
    }
}

/// The plan that a command works on.
#[derive(Debug, Args)]
pub struct Plan {
    /// A plan file, hockney130, or a free-space solve of N or AxBxC points
    #[arg(value_name = "PLAN", value_parser = OsStringValueParser::new().try_map(Subject::parse))]
    pub subject: Subject,
}

/// What to explain.
#[derive(Debug, Args)]
pub struct Explain {
    #[command(flatten)]
    pub plan: Plan,

    /// How code for the CPU is made [default: the best for this processor]
    #[arg(long, value_name = "avx512|avx2|c")]
    route: Option<Route>,

    /// The processor to plan for
    #[arg(long, value_name = DEVICES, default_value_t)]
    device: Device,
}

impl Explain {
    pub fn context(&self) -> Context {
        self.route.into_iter().fold(Context::new().with_device(self.device), Context::with_route)
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Target {
    C,
    Cuda,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Layout {
    RowMajor,
    ColumnMajor,
}

/// What to generate.
#[derive(Debug, Args)]
pub struct Codegen {
    #[command(flatten)]
    pub plan: Plan,

    /// The language
    #[arg(long, default_value = "c")]
    target: Target,

    /// The folder for NAME.h, and NAME.c or NAME.cu
    #[arg(long, short, value_name = "FOLDER", default_value = ".")]
    pub output: PathBuf,

    /// The name of the files and functions [default: the plan's]
    #[arg(long)]
    pub name: Option<PlanName>,

    /// The order of the values in every array
    #[arg(long, default_value = "row-major")]
    layout: Layout,

    /// The size of the vectors in C [default: the largest that this processor has]
    #[arg(long, value_name = "BITS")]
    #[arg(value_parser = PossibleValuesParser::new(["128", "256", "512"]).try_map(|bits| bits.parse::<usize>()))]
    vector_bits: Option<usize>,

    /// The shared memory that a block may use in CUDA [default: 227, as on an H100]
    #[arg(long, value_name = "KIB")]
    shared_kib: Option<usize>,

    /// The size of the GPU's L2 cache [default: 51200, as on an H100]
    #[arg(long, value_name = "KIB")]
    cache_kib: Option<usize>,
}

impl Codegen {
    pub fn options(&self) -> CodeOptions {
        CodeOptions {
            language: match self.target {
                Target::C => Language::C,
                Target::Cuda => Language::Cuda,
            },
            order: match self.layout {
                Layout::RowMajor => Order::RowMajor,
                Layout::ColumnMajor => Order::ColumnMajor,
            },
            vector_bits: self.vector_bits,
            shared_kib: self.shared_kib,
            cache_kib: self.cache_kib,
        }
    }
}

/// What to save.
#[derive(Debug, Args)]
pub struct Export {
    #[command(flatten)]
    pub plan: Plan,

    /// The file to write [default: NAME.spl]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// The name in the file [default: the plan's]
    #[arg(long)]
    pub name: Option<PlanName>,

    /// Save the plan in single precision
    #[arg(long)]
    pub single: bool,
}

/// What to check.
#[derive(Debug, Args)]
pub struct Selftest {
    /// The processor to check
    #[arg(long, value_name = DEVICES, default_value_t)]
    pub device: Device,

    /// The random plans in each series [default: 100, or 6 with --quick]
    #[arg(long, value_name = "N")]
    trials: Option<NonZeroU64>,

    /// The seed of the first trial; the others count up from it
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,

    /// Keep to few trials and to sizes up to 128³, as suits compute-sanitizer
    #[arg(long)]
    pub quick: bool,
}

impl Selftest {
    pub fn trials(&self) -> u64 {
        self.trials.map_or(if self.quick { 6 } else { 100 }, NonZeroU64::get)
    }
}
