//! Offline C.

use crate::build::{COMPILERS, NATIVE, OPENMP, STRICT, c_compiler, generate, succeed, through_c};
use crate::graphs::{assert_right, mixed, solve};
use fftx::ndarray::Array3;
use fftx::prelude::*;
use fftx::selftest::{Arguments, Runner, trial};
use fftx::{CodeOptions, Language, Order};
use std::process::Command;

/// Runs graphs by way of a plan file and a library, with a compiler and options that depend on the seed.
struct Offline(usize);

impl Runner for Offline {
    fn run(&self, graph: &Graph, arguments: &mut Arguments) -> fftx::Result<()> {
        let (Self(seed), mut file) = (self, Vec::new());
        fftx::write_spl(graph, &mut file, "trial")?;
        let options = CodeOptions {
            order: [Order::RowMajor, Order::ColumnMajor][seed / 2 % 2],
            vector_bits: Some([128, 256, 512][seed % 3]),
            ..CodeOptions::default()
        };
        let compiler =
            format!("{} -O2 {}", COMPILERS[seed % COMPILERS.len()], if seed % 5 == 0 { "" } else { NATIVE });
        let compiled = through_c(&Context::new(), &fftx::read_spl(&file[..])?.graph, &options, &compiler);
        compiled.run(graph, arguments)
    }
}

#[test]
fn random_graphs_are_right_in_random_layouts() {
    for seed in 0..16 {
        let outcome = trial(&Offline(seed), 500 + seed as u64, 600).unwrap();
        assert!(outcome.passed(), "seed {seed}: {outcome:?}");
    }
}

#[test]
fn a_graph_with_hostile_names_builds_without_warnings_and_is_right() {
    for compiler in COMPILERS {
        for (flags, graph) in [(format!("-O2 {NATIVE} {OPENMP}"), mixed()), (String::new(), mixed().single())]
        {
            let compiler = format!("{compiler} {flags}");
            assert_right(&through_c(&Context::new(), &graph, &CodeOptions::default(), &compiler), &graph);
        }
    }
}

#[test]
fn a_graph_needs_no_input() {
    let builder = GraphBuilder::<1>::new();
    builder.output("ones", builder.constant(1.0).broadcast(GridBox::from_extents([5])));
    let graph = builder.finish().unwrap();
    for compiler in COMPILERS {
        assert_right(&through_c(&Context::new(), &graph, &CodeOptions::default(), compiler), &graph);
    }
}

#[test]
fn threads_change_no_bit() {
    let (extents, context) = ([48, 64, 56], Context::new().with_threads(3));
    let (plan, input) =
        (solve(extents, 1.0), Array3::from_shape_fn(extents, |(a, b, c)| ((a + b * c) as f64).sin()));
    let run = |compiled: &Compiled<3, f64, f64>| {
        let mut output = Array3::from_elem(extents, f64::NAN);
        compiled.run(input.view(), output.view_mut()).unwrap();
        output
    };
    let wanted = run(&compile(&context, &plan).unwrap());
    for compiler in COMPILERS {
        let [serial, threaded] = ["", OPENMP].map(|flag| {
            let compiler = format!("{compiler} {NATIVE} {flag}");
            through_c(&context, plan.graph(), &CodeOptions::default(), &compiler).try_into().unwrap()
        });
        let result = run(&serial);
        assert!((&result - &wanted).pow2().sum() <= 1e-28 * wanted.pow2().sum());
        assert_eq!([serial.threads(), threaded.threads()], [1, if OPENMP.is_empty() { 1 } else { 3 }]);
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert!(run(&threaded) == result));
            }
        });
    }
}

#[test]
fn a_cpp_program_uses_two_plans_with_nothing_of_ours() {
    let folder = tempfile::tempdir().unwrap();
    let grid = GridBox::new([-1, 0], [0, 2]);
    let spectrum = plan_dft::<2, f64, Complex64>([Kind::Dft; 2], grid, grid, grid).unwrap().single();
    let columns = CodeOptions { order: Order::ColumnMajor, ..CodeOptions::default() };
    let sources = [
        generate(&spectrum, "spectrum", &columns, folder.path()),
        generate(&solve([48, 64, 56], 2.0), "solve", &CodeOptions::default(), folder.path()),
    ];
    let compiler = format!("cc {NATIVE} {OPENMP}");
    succeed(c_compiler(&compiler).arg("-c").args(sources).current_dir(&folder));
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/consumer.cpp");
    let rest = format!("-std=c++11 -I. spectrum.o solve.o {OPENMP} -o consumer");
    succeed(Command::new("c++").args(STRICT).arg(program).args(rest.split_whitespace()).current_dir(&folder));
    succeed(&mut Command::new(folder.path().join("consumer")));
}

#[test]
fn what_cannot_be_generated_is_refused() {
    let refusal = |plan: &Plan<3, f64, f64>, name: &str, options: CodeOptions| {
        fftx::codegen(&Context::new(), plan, name, &options).unwrap_err().to_string()
    };
    let (plan, c) = (solve([2; 3], 1.0), CodeOptions::default());
    let cuda = CodeOptions { language: Language::Cuda, ..c };
    assert!(refusal(&plan, "../a", c).contains("cannot name a plan"));
    assert!(refusal(&plan, "a", CodeOptions { vector_bits: Some(64), ..c }).contains("not 64"));
    assert!(refusal(&plan, "a", CodeOptions { cache_kib: Some(64), ..c }).contains("only to CUDA"));
    assert!(refusal(&plan, "a", CodeOptions { vector_bits: Some(128), ..cuda }).contains("only to C"));
    assert!(refusal(&plan, "a", CodeOptions { shared_kib: Some(0), ..cuda }).contains("16 to 227"));
    let grid = GridBox::from_extents([1024; 3]);
    let large =
        convolve(&Stencil::separable([Parity::Even; 3], 1, |_, _, d| 1.0 / (1 + d) as f64), grid, grid);
    assert!(refusal(&large.unwrap(), "a", c).contains("at most 1.0 GiB"));
}
