//! Offline CUDA, as far as it can be checked without a GPU.
#![cfg(target_os = "linux")]

use crate::build::{c_compiler, succeed};
use crate::graphs::{check, mixed, solve};
use fftx::prelude::*;
use fftx::{CodeOptions, Language};
use std::process::Command;

/// Compiles the kernels with NVRTC, runs the whole file on the stand-in for CUDA, and returns the source.
fn emulate(graph: &Graph, options: CodeOptions) -> String {
    let options = CodeOptions { language: Language::Cuda, ..options };
    let (code, folder) =
        (fftx::codegen(&Context::new(), graph, "subject", &options).unwrap(), tempfile::tempdir().unwrap());
    let [source, header] = code.save(&folder, None).unwrap();
    succeed(c_compiler("cc").arg("-fsyntax-only").arg(header));

    let between =
        |start: &str, end: &str| code.source.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let kernels = between("#include <cuda_runtime.h>", "#define SCRATCH_BYTES");
    assert!(fftx_cuda::nvrtc::compile(kernels, 90).unwrap().log.contains("Compiling entry function"));

    let names =
        between("kernels[] = {", "};").split("(const void *)").skip(1).map(|rest| rest.split(',').next());
    let registrations: String = names.map(|name| format!("register_kernel<{}>(), ", name.unwrap())).collect();
    let text = code.source.replace("extern __shared__ double2 shared[];", "");
    std::fs::write(&source, format!("{text}int registrations[] = {{{registrations}}};\nEXERCISE\n")).unwrap();
    let flags = "-std=c++17 -shared -fPIC -fno-gnu-unique -Wall -Wextra -Werror -Wno-unknown-pragmas -Wno-unused-variable -x c++";
    let (stand_in, library) =
        (concat!("-I", env!("CARGO_MANIFEST_DIR"), "/tests/export"), source.with_extension("so"));
    succeed(Command::new("g++").args(flags.split(' ')).arg(stand_in).arg(&source).arg("-o").arg(&library));
    // SAFETY: the library was just built from our source, where `exercise` takes the graph's dense arrays.
    check(graph, |inputs, outputs| unsafe {
        let library = libloading::Library::new(&library).unwrap();
        let exercise =
            library.get::<unsafe extern "C" fn(*const *const u8, *const *mut u8) -> i32>("exercise");
        assert_eq!(exercise.unwrap()(inputs.as_ptr(), outputs.as_ptr()), 0);
    });
    code.source
}

#[test]
fn a_graph_runs_under_emulation() {
    for graph in [mixed(), mixed().single()] {
        emulate(&graph, CodeOptions::default());
    }
}

#[test]
fn slabs_run_on_streams_that_join_the_callers() {
    let options = CodeOptions { shared_kib: Some(48), cache_kib: Some(20), ..CodeOptions::default() };
    assert!(emulate(solve([6, 24, 8], 0.1).graph(), options).contains("#define TRACKS 3"));
}
