//! The two programs, as a user runs them.

use std::process::Command;

const RATIOS: &str = env!("CARGO_BIN_EXE_ratios");
const GPU_RATIOS: &str = env!("CARGO_BIN_EXE_gpu-ratios");

/// What a successful run of `ratios` prints, which has a row for each of `cases`.
fn tables(options: &[&str], cases: &[&str]) -> String {
    let output = Command::new(RATIOS).args(options).args(cases).output().unwrap();
    let tables = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(cases.iter().all(|case| tables.contains(&format!("\n| {case} | "))), "{tables}");
    tables
}

#[test]
fn ratios_prints_a_row_and_a_summary_for_each_peer() {
    let tables = tables(&[], &["3x4x5", "f32:3x4x5", "fortran:3x4x5"]);
    for peer in ["pruned", "f64", "dense"] {
        assert!(tables.contains(&format!("vs {peer}: geometric mean")), "{tables}");
    }
}

#[test]
fn ratios_checks_and_times_plain_transforms_in_both_precisions() {
    let cases = ["dft:7", "idft:3^4", "rdft:3x4x5", "irdft:4x5*3", "irdft:5x6/3"];
    let tables = tables(&["--precision", "f64,f32"], &cases);
    assert!(tables.contains("| plan ms |") && tables.contains("Cases, f32"), "{tables}");
    assert_eq!(tables.matches("vs FFTW: geometric mean").count(), 2, "{tables}");
}

#[test]
fn the_real_kinds_are_those_of_fftw() {
    tables(
        &[],
        &["dct1:5", "dct2:6*3", "dct3:6/3", "dct4:3x4", "dst1:5", "dst2:6", "dst3:6", "dst4:6", "dht:3x4"],
    );
}

#[test]
fn the_psatd_step_agrees_with_its_peer() {
    tables(&["--threads", "2"], &["psatd:6x9x14", "psatd-resampled:5x4x7"]);
}

#[test]
fn wisdom_is_kept_and_another_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wisdom");
    let (name, read) = (path.to_str().unwrap(), || std::fs::read_to_string(&path).unwrap());
    tables(&["--wisdom", name, "--precision", "f32"], &["dft:12"]);
    let first = read();
    tables(&["--wisdom", name, "--threads", "2"], &["dft:10"]);
    let second = read();
    let has = |line| second.lines().any(|kept| kept == line);
    assert!(second.len() > first.len() && first.lines().all(has), "{first}{second}");

    std::fs::write(&path, "notes").unwrap();
    let output = Command::new(RATIOS).args(["--wisdom", name, "dft:4"]).output().unwrap();
    assert_eq!((output.status.code(), read()), (Some(1), "notes".into()));
}

#[test]
fn gpu_ratios_without_a_device_names_the_cause() {
    let output = Command::new(GPU_RATIOS).env("CUDA_VISIBLE_DEVICES", "").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("was not found") || message.contains("cannot open CUDA device"), "{message}");
}

#[test]
fn only_ratios_needs_fftw() {
    let needs_fftw = |program| std::fs::read(program).unwrap().windows(8).any(|name| name == b"libfftw3");
    assert_eq!([RATIOS, GPU_RATIOS].map(needs_fftw), [true, false]);
}
