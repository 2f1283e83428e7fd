//! The output file is replaced whole or not at all.
#![cfg(unix)]

use crate::scene::{DRIVER, Scene, assert_close, assert_contains, density, potential};
use ndarray::Array3;
use spectralpack::Settings;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};

fn mode(scene: &Scene, name: &str) -> u32 {
    fs::metadata(scene.path(name)).unwrap().permissions().mode() & 0o777
}

fn write_old(scene: &Scene, name: &str, mode: u32) {
    scene.write(name, "old");
    fs::set_permissions(scene.path(name), Permissions::from_mode(mode)).unwrap();
}

/// Solves to `phi.npy`, with a limit on the size of files that its 2 MiB exceed.
fn solve_past_the_size_limit(scene: &Scene, shell_prelude: &str) -> Output {
    scene.write_array("rho.npy", &Array3::ones([64; 3]));
    scene.write("phi.npy", "old");
    let script = format!("{shell_prelude}; ulimit -f 2000; exec \"$0\" solve rho.npy -o phi.npy");
    Command::new("sh").args(["-c", &script, DRIVER]).current_dir(scene.path("")).output().unwrap()
}

#[test]
fn an_unwritable_output_fails_before_the_input_is_read() {
    let scene = Scene::new();
    scene.write("faulty.npy", "not an array");
    fs::create_dir(scene.path("folder.npy")).unwrap();
    write_old(&scene, "protected.npy", 0o444);
    symlink("loop.npy", scene.path("loop.npy")).unwrap();
    for (output, reason) in [
        ("missing/phi.npy", "cannot create a file in the folder missing"),
        ("rho.npy/phi.npy", "Not a directory"),
        ("folder.npy", "not a regular file"),
        ("new.npy/", "not a regular file"),
        ("protected.npy", "read-only"),
        ("loop.npy", "form a loop"),
    ] {
        scene.fails(
            &format!("solve faulty.npy -o {output}"),
            1,
            &[&format!("cannot write {output}"), reason],
        );
    }
}

#[test]
fn the_input_is_refused_as_output_under_every_name() {
    let scene = Scene::new();
    symlink("rho.npy", scene.path("soft.npy")).unwrap();
    symlink(".", scene.path("here")).unwrap();
    fs::hard_link(scene.path("rho.npy"), scene.path("hard.cube")).unwrap();
    for output in ["rho.npy", "./rho.npy", "soft.npy", "here/rho.npy", "hard.cube"] {
        scene.fails(&format!("solve rho.npy -o {output}"), 1, &["same file as the input"]);
    }
    scene.fails("solve soft.npy -o rho.npy", 1, &["same file as the input"]);
}

#[test]
fn bad_input_leaves_an_existing_output_whole() {
    let scene = Scene::new();
    scene.write_array("rho.npy", &(density() * f64::NAN));
    scene.write("phi.npy", "old");
    scene.fails("solve rho.npy -o phi.npy", 1, &["NaN"]);
}

#[test]
fn a_kill_during_the_write_leaves_the_old_file_whole() {
    let scene = Scene::new();
    let output = solve_past_the_size_limit(&scene, "ulimit -c 0");
    assert!(output.status.signal().is_some(), "{output:?}");
    assert_eq!(scene.text("phi.npy"), "old");
    let (partial, contents) = scene.snapshot().remove(0);
    assert_contains(&partial.to_string_lossy(), &[".fftx-"]);
    assert!(contents.unwrap().starts_with(b"\x93NUMPY"));
}

#[test]
fn an_error_during_the_write_leaves_the_old_file_and_nothing_else() {
    let scene = Scene::new();
    let output = solve_past_the_size_limit(&scene, "trap '' XFSZ");
    assert_eq!(output.status.code(), Some(1));
    assert_contains(&String::from_utf8_lossy(&output.stderr), &["cannot write phi.npy", "File too large"]);
    assert_eq!((scene.text("phi.npy").as_str(), scene.snapshot().len()), ("old", 2));
}

#[test]
fn a_new_file_has_ordinary_permissions_and_an_old_one_keeps_its_own() {
    let scene = Scene::new();
    write_old(&scene, "old.npy", 0o660);
    scene.succeeds("solve rho.npy -o new.npy");
    scene.succeeds("solve rho.npy -o old.npy");
    assert_eq!((mode(&scene, "new.npy"), mode(&scene, "old.npy")), (mode(&scene, "rho.npy"), 0o660));
    assert_eq!(scene.array("old.npy"), scene.array("new.npy"));
    assert_eq!(scene.snapshot().len(), 3);
}

#[test]
fn a_symbolic_link_is_followed_whether_or_not_its_target_exists() {
    let scene = Scene::new();
    fs::create_dir(scene.path("results")).unwrap();
    symlink("results/latest.npy", scene.path("phi.npy")).unwrap();
    symlink("run.npy", scene.path("results/latest.npy")).unwrap();
    for spacing in [1.0, 2.0] {
        scene.succeeds(&format!("solve rho.npy -o phi.npy --spacing {spacing}"));
        assert!(scene.path("phi.npy").is_symlink() && scene.path("results/latest.npy").is_symlink());
        let settings = Settings::default().with_spacing([spacing; 3]);
        assert_close(&scene.array("results/run.npy"), &potential(&density(), &settings));
    }
}
