//! The `fftx` command, as a user runs it without a GPU.

use fftx::Route;
use std::process::Command;

fn tool(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fftx"));
    command.args(arguments.split_whitespace());
    command
}

/// Checks the exit code, and that standard output (on success) or standard error holds `parts` in order.
#[track_caller]
fn expect(command: &mut Command, code: i32, parts: &[&str]) {
    let output = command.output().unwrap();
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{printed}{errors}");
    assert!(!errors.contains("panicked") && (code != 0 || errors.is_empty()), "{errors}");
    let mut rest = if code == 0 { &printed } else { &errors }.as_str();
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not in: {rest}")).1;
    }
}

#[test]
fn explain_prints_every_level_and_then_the_time() {
    let levels =
        ["== Graph", "== Rule tree", "== SPL", "== Σ-SPL", "== Kernel IR", "flops", "\nplanning time"];
    for case in ["hockney130", "1", "41x56x47", "4096", "8 --route c --device cpu"] {
        expect(&mut tool(&format!("explain {case}")), 0, &levels);
    }
    expect(&mut tool("explain hockney130"), 0, &["pruned convolution", "IOPrunedMDRConv(0..33→-31..65"]);
}

#[test]
fn a_mistake_in_the_command_line_exits_with_2() {
    for case in ["0", "4x4", "4x4x4x4", "4x-1x4", "hockney", "99999999999999999999"] {
        expect(&mut tool(&format!("explain {case}")), 2, &[case, "hockney130, N or AxBxC"]);
    }
    expect(&mut tool("explain 8 --route sse"), 2, &["avx512, avx2 or c"]);
    expect(&mut tool("explain 8 --route c --device cuda"), 2, &["--route applies only"]);
    expect(&mut tool("selftest --device gpu"), 2, &["cuda:N"]);
    expect(&mut tool("selftest --trials 0"), 2, &["--trials"]);
}

#[test]
fn an_absent_device_exits_with_1() {
    for arguments in ["explain 8 --device cuda", "selftest --device cuda"] {
        expect(tool(arguments).env("CUDA_VISIBLE_DEVICES", ""), 1, &["CUDA", "driver"]);
    }
}

#[test]
fn selftest_checks_every_route_of_the_machine() {
    let routes = Route::ALL.into_iter().filter(|route| route.check().is_ok());
    let mut lines: Vec<String> = routes
        .flat_map(|route| {
            ["default", "random"].map(|costs| format!("ok    {route}, {costs} costs: 2 trials"))
        })
        .collect();
    lines.push(format!("\n{} passed, 0 failed\n", lines.len()));
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    expect(&mut tool(&format!("selftest --quick --trials 2 --seed {}", u64::MAX)), 0, &lines);
}

#[test]
fn a_closed_pipe_is_no_error() {
    for arguments in ["explain 32", "selftest --trials 1"] {
        let (_, writer) = std::io::pipe().unwrap();
        expect(tool(arguments).stdout(writer), 0, &[]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_driver_that_cannot_run_the_kernels_is_named() {
    use std::io::Write;

    let with_driver = |version: i32, libraries: &str, message: &str| {
        let folder = tempfile::tempdir().unwrap();
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", &format!("-DVERSION={version}")]);
        compiler.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mock_driver.c")).arg("-o");
        assert!(compiler.arg(folder.path().join("libcuda.so")).status().unwrap().success());
        let mut command = tool("explain 8 --device cuda");
        expect(
            command
                .env("FFTX_CACHE", "")
                .env("LD_LIBRARY_PATH", format!("{}:{libraries}", folder.path().display())),
            1,
            &[message],
        );
    };
    let libraries = std::env::var("LD_LIBRARY_PATH").unwrap_or_default();
    with_driver(11080, &libraries, "the driver is for CUDA 11, but 12 or later is needed");
    let is_newer = fftx_cuda::nvrtc::version().unwrap().0 > 12;
    with_driver(
        12000,
        &libraries,
        if is_newer { "is newer than the driver" } else { "load a kernel: invalid image" },
    );
    if libraries.contains("target/tools") {
        with_driver(12000, "/nonexistent", "NVRTC was not found");
    } else {
        writeln!(std::io::stderr(), "left out: a driver without NVRTC, since the system has NVRTC").unwrap();
    }
}
