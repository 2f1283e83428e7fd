//! Finding a plan by its name.

use crate::alone::alone;
use crate::build::{generate, link};
use crate::graphs::{assert_right, mixed, solve};
use fftx::ndarray::Array3;
use fftx::prelude::*;
use fftx::{CodeOptions, Device, export_spl, forget_spl, import_spl, import_spl_graph, save_spl};
use fftx_core::graph::Operation;
use std::io::sink;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A plan that multiplies by `factor`.
fn scaling(factor: f64) -> Plan<3, f64, f64> {
    kernel(|_| factor, GridBox::from_extents([2, 3, 4]), 1.0).unwrap()
}

/// The factor of the plan `name`, and whether a library runs it.
fn imported(name: &str) -> fftx::Result<(f64, bool)> {
    let (compiled, mut array) = (import_spl::<3, f64, f64>(&Context::new(), name)?, Array3::ones([2, 3, 4]));
    compiled.run_in_place(array.view_mut())?;
    Ok((array[[1, 2, 3]], compiled.backend().contains("library")))
}

#[track_caller]
fn expect<T: std::fmt::Debug>(result: fftx::Result<T>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} is not in: {message}");
}

fn build(plan: &impl AsRef<Graph>, name: &str, folder: &str) -> PathBuf {
    link(&generate(plan, name, &CodeOptions::default(), Path::new(folder)), "cc")
}

/// Runs `body` in a process of its own, in an empty folder whose `first` and `second` are on `FFTX_PATH`.
fn on_path(body: impl FnOnce()) {
    alone(&[&[("FFTX_PATH", Some(":first::absent:second:"))]], || {
        let folder = tempfile::tempdir().unwrap();
        std::env::set_current_dir(&folder).unwrap();
        ["first", "second"].into_iter().try_for_each(std::fs::create_dir).unwrap();
        body();
    });
}

#[test]
fn an_export_is_imported_until_it_is_replaced_or_forgotten() {
    let first = scaling(2.0);
    let Operation::Table(table) = &first.graph().nodes()[1].operation else { panic!() };
    let table = Arc::downgrade(&table.values);
    export_spl(&first, sink(), "own").unwrap();
    drop(first);
    assert_eq!(imported("own"), Ok((2.0, false)));
    export_spl(&scaling(3.0), sink(), "own").unwrap();
    assert!(table.upgrade().is_none());
    expect(export_spl(&scaling(4.0), &mut [0; 9][..], "own"), &["cannot write"]);
    assert_eq!(imported("own"), Ok((3.0, false)));
    expect(import_spl::<3, f32, f32>(&Context::new(), "own"), &["own does not fit", "Double", "Single"]);
    assert!(forget_spl("own") && !forget_spl("own"));
    expect(imported("own"), &["no plan named own", "FFTX_PATH"]);

    export_spl(&mixed(), sink(), "mixed").unwrap();
    assert_right(&import_spl_graph(&Context::new(), "mixed").unwrap(), &mixed());
}

#[test]
fn exports_come_first_and_then_the_folders_in_order() {
    on_path(|| {
        save_spl(&scaling(1.0), "a.spl", "a").unwrap();
        expect(imported("a"), &["no plan named a", "liba.", "a.spl", "first", "second"]);
        expect(imported("../a"), &["cannot name a plan"]);
        build(&scaling(2.0), "a", "second");
        assert_eq!(imported("a"), Ok((2.0, true)));
        save_spl(&scaling(3.0), "first/a.spl", "a").unwrap();
        assert_eq!(imported("a"), Ok((3.0, false)));
        export_spl(&scaling(4.0), sink(), "a").unwrap();
        assert_eq!(imported("a"), Ok((4.0, false)));
    });
}

#[test]
fn a_stale_library_never_wins() {
    on_path(|| {
        build(&scaling(1.0), "a", "first");
        save_spl(&scaling(1.0), "second/a.spl", "other").unwrap();
        let old = import_spl::<3, f64, f64>(&Context::new(), "a").unwrap();
        assert_eq!(imported("a"), Ok((1.0, true)));
        for (file, factor) in [("second/a.spl", 2.0), ("first/a.spl", 3.0)] {
            save_spl(&scaling(factor), file, "a").unwrap();
            expect(imported("a"), &["first/liba.", "another plan", file]);
            build(&scaling(factor), "a", "first");
            assert_eq!(imported("a"), Ok((factor, true)));
        }
        assert_right(old.graph(), scaling(1.0).graph());
        std::fs::write("first/a.spl", "{").unwrap();
        expect(imported("a"), &["first/a.spl", "EOF"]);
    });
}

#[test]
fn a_library_that_does_not_fit_is_refused() {
    on_path(|| {
        let (context, library) = (Context::new(), build(&solve([2, 3, 4], 1.0), "a", "first"));
        expect(import_spl::<2, f64, f64>(&context, "a"), &["(1,2,3)", "2 axes"]);
        expect(import_spl::<3, f64, Complex64>(&context, "a"), &["real values", "one complex"]);
        expect(import_spl::<3, f32, f32>(&context, "a"), &["Double", "Single"]);
        expect(import_spl_graph(&context.clone().with_device(Device::Cuda(0)), "a"), &["runs on the CPU"]);
        let compiled = import_spl::<3, f64, f64>(&context, "a").unwrap();
        expect(compiled.run(Array3::zeros([2, 3, 4]).view(), Array3::zeros([2; 3]).view_mut()), &["(1,2,3)"]);

        let renamed =
            |name: &str| library.with_file_name(format!("lib{name}{}", std::env::consts::DLL_SUFFIX));
        std::fs::copy(&library, renamed("b")).unwrap();
        expect(imported("b"), &["does not define spl_b_describe"]);
        std::fs::write(renamed("c"), "no library").unwrap();
        expect(imported("c"), &["cannot load", "libc."]);
        std::fs::write("first/d.c", r#"const char *spl_d_describe(void) { return "{\"abi\": 2}"; }"#)
            .unwrap();
        link(Path::new("first/d.c"), "cc");
        expect(imported("d"), &["version 2 of the interface"]);
    });
}
