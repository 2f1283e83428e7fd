//! Builds offline code as a strict user would.

use fftx::prelude::*;
use fftx::{CodeOptions, import_library};
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-Wshadow", "-Werror", "-pedantic"];
pub const COMPILERS: &[&str] = if cfg!(target_os = "linux") { &["gcc", "clang"] } else { &["clang"] };
pub const NATIVE: &str = if cfg!(target_arch = "x86_64") { "-march=native" } else { "" };
/// Apple's Clang has no OpenMP.
pub const OPENMP: &str = if cfg!(target_os = "linux") { "-fopenmp" } else { "" };

/// Runs `command`, which must succeed without a word on standard error.
#[track_caller]
pub fn succeed(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors: String = String::from_utf8_lossy(&output.stderr).chars().take(3000).collect();
    assert!(output.status.success() && errors.is_empty(), "{command:?}: {}\n{errors}", output.status);
}

/// `compiler` is a program and its flags.
pub fn c_compiler(compiler: &str) -> Command {
    let mut words = compiler.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(["-std=c11", "-O1"]).args(STRICT).args(words);
    command
}

/// Builds `NAME.c` into the library beside it that an import looks for.
pub fn link(source: &Path, compiler: &str) -> PathBuf {
    let library = source.with_file_name(format!("lib{}{DLL_SUFFIX}", source.file_stem().unwrap().display()));
    succeed(c_compiler(compiler).args(["-shared", "-fPIC"]).arg(source).args(["-lm", "-o"]).arg(&library));
    library
}

/// Writes the offline code of `graph` in `folder`, and returns the path of its source.
pub fn generate(graph: &impl AsRef<Graph>, name: &str, options: &CodeOptions, folder: &Path) -> PathBuf {
    let [source, _] =
        fftx::codegen(&Context::new(), graph, name, options).unwrap().save(folder, None).unwrap();
    source
}

/// `graph` by way of offline C.
pub fn through_c(context: &Context, graph: &Graph, options: &CodeOptions, compiler: &str) -> CompiledGraph {
    let folder = tempfile::tempdir().unwrap();
    let library = link(&generate(graph, "subject", options, folder.path()), compiler);
    // SAFETY: the library was just built from our source.
    unsafe { import_library(context, library, "subject") }.unwrap()
}
