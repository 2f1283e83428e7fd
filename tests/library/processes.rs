//! What depends on the process: its environment, its limits, its memory, and `fork`.

use crate::direct::{apply, assert_close, assert_right, field, run, transform};
use crate::plans::{dft, gaussian};
use crate::routes::available;
use fftx::prelude::*;
use fftx::{Route, reference};
use std::process::Command;

/// Runs `body` in a process that runs the calling test alone, once for each set of variables.
/// `None` removes a variable.
fn alone(environments: &[&[(&str, Option<&str>)]], body: impl FnOnce()) {
    const MARK: &str = "FFTX_TEST_CHILD";
    if std::env::var_os(MARK).is_some() {
        return body();
    }
    for &environment in environments {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([std::thread::current().name().unwrap(), "--exact"]).env(MARK, "1");
        command.env_remove("FFTX_ROUTE").stderr(std::process::Stdio::inherit());
        for (name, value) in environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && text.contains(" 1 passed"),
            "{environment:?}: {}{text}",
            output.status
        );
    }
}

/// The back end that `context` picks for a small plan, which has to be right, or the error.
fn backend(context: &Context) -> Result<String, String> {
    let plan = dft(GridBox::from_extents([6]));
    let compiled = compile(context, &plan).map_err(|error| error.to_string())?;
    assert_right(context, &plan, 1);
    Ok(compiled.backend())
}

#[test]
fn the_variable_forces_a_route_unless_the_context_does() {
    let environments = ["avx512", "avx2", "c", "AVX2"].map(|name| [("FFTX_ROUTE", Some(name))]);
    alone(&environments.each_ref().map(|variables| &variables[..]), || {
        let route: Route = std::env::var("FFTX_ROUTE").unwrap().parse().unwrap();
        let wanted = route.check().map(|()| format!("CPU, {route} route")).map_err(|error| error.to_string());
        assert_eq!(backend(&Context::new()), wanted);
        let best = available()[0];
        assert_eq!(backend(&Context::new().with_route(best)), Ok(format!("CPU, {best} route")));
    });
}

#[test]
fn a_misspelt_route_is_an_error() {
    alone(&[&[("FFTX_ROUTE", Some("axv2"))]], || {
        let error = backend(&Context::new()).unwrap_err();
        assert_eq!(error, "FFTX_ROUTE: \"axv2\" is not a route: use avx512, avx2 or c");
    });
}

#[test]
fn only_the_c_route_needs_a_compiler_and_none_needs_a_home() {
    alone(&[&[("HOME", None), ("FFTX_CC", None), ("PATH", Some("/nonexistent"))]], || {
        for &route in available() {
            let result = backend(&Context::new().with_route(route));
            if route == Route::C {
                let error = result.unwrap_err();
                assert!(
                    error.contains("cannot start the C compiler \"cc\"") && error.contains("FFTX_CC"),
                    "{error}"
                );
            } else {
                assert_eq!(result, Ok(format!("CPU, {route} route")));
            }
        }
    });
}

#[test]
fn a_compiler_that_fails_is_named() {
    alone(&[&[("FFTX_CC", Some("false"))]], || {
        let error = backend(&Context::new().with_route(Route::C)).unwrap_err();
        assert!(error.starts_with("the C compiler \"false\" failed"), "{error}");
    });
}

#[test]
fn a_missing_temporary_folder_is_named() {
    alone(&[&[("TMPDIR", Some("/nonexistent"))]], || {
        let error = backend(&Context::new().with_route(Route::C)).unwrap_err();
        assert!(error.contains("cannot write in /nonexistent") && error.contains("TMPDIR"), "{error}");
    });
}

/// Temporary names come from `fastrand`'s generator, and the loader knows a library by its path.
#[test]
fn a_caller_that_seeds_fastrand_still_gets_each_plan_its_own_code() {
    alone(&[&[]], || {
        let (context, grid) = (Context::new().with_route(Route::C), GridBox::from_extents([4]));
        let plans = [Kind::Dft, Kind::Idft].map(|kind| plan_dft([kind], grid, grid, grid).unwrap());
        let compiled = plans.each_ref().map(|plan: &Plan<1, Complex64, Complex64>| {
            fastrand::seed(7);
            compile(&context, plan).unwrap()
        });
        let values = field(grid, 1);
        for (plan, compiled) in plans.iter().zip(&compiled) {
            let wanted = reference::evaluate(plan, values.view()).unwrap();
            assert_close(&run(compiled, values.view(), grid), &wanted, plan.graph().to_string());
        }
    });
}

#[test]
fn a_child_of_fork_solves_on_threads_of_its_own() {
    alone(&[&[]], || {
        let (context, plan) = (Context::new().with_threads(3), gaussian([48; 3]));
        let (compiled, grid) = (compile(&context, &plan).unwrap(), plan.input_box());
        assert_eq!(compiled.threads(), 3);
        let values = field(grid, 1);
        let wanted = run(&compiled, values.view(), grid);
        // SAFETY: the other threads of this process are idle, and the child leaves by `_exit`.
        let child = unsafe { libc::fork() };
        if child == 0 {
            // SAFETY: `alarm` has no preconditions. It turns a hang into a failure.
            unsafe { libc::alarm(120) };
            let is_right = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                run(&compiled, values.view(), grid) == wanted && apply(&context, &plan, &values) == wanted
            }));
            // SAFETY: `_exit` has no preconditions.
            unsafe { libc::_exit(i32::from(!is_right.unwrap_or(false))) };
        }
        let mut status = -1;
        // SAFETY: `status` outlives the call.
        assert_eq!(unsafe { libc::waitpid(child, &mut status, 0) }, child);
        assert_eq!(status, 0);
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_host_that_forbids_executable_memory_gets_the_c_route() {
    alone(&[&[]], || {
        let (refuse, unused) = (libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN), 0 as libc::c_ulong);
        // SAFETY: the call takes only integers, and restricts only this process and its children.
        if unsafe { libc::prctl(libc::PR_SET_MDWE, refuse, unused, unused, unused) } != 0 {
            let why = std::io::Error::last_os_error();
            return crate::routes::left_out(&format!("forbidding executable memory: PR_SET_MDWE: {why}"));
        }
        assert_eq!(backend(&Context::new()), Ok("CPU, c route".into()));
        let error = backend(&Context::new().with_route(Route::Avx2)).unwrap_err();
        assert!(error.contains("use the C route") || error.contains("this processor lacks"), "{error}");
    });
}

/// The kilobytes that are mapped, and that are resident.
#[cfg(target_os = "linux")]
fn usage() -> [i64; 2] {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    ["VmSize:", "VmRSS:"]
        .map(|key| status.split_whitespace().skip_while(|&word| word != key).nth(1).unwrap().parse().unwrap())
}

#[cfg(target_os = "linux")]
#[test]
fn layouts_of_one_order_share_a_symbol() {
    use fftx::ndarray::{Array3, ShapeBuilder};

    alone(&[&[]], || {
        let compiled = compile(&Context::new().with_threads(1), &gaussian([96; 3]).single()).unwrap();
        let run = |ghosts: usize| {
            let shape = [96, 96 + ghosts, 96].set_f(ghosts % 2 == 1);
            let (input, mut output) = (Array3::zeros(shape), Array3::zeros(shape));
            compiled.run_at((input.view(), [0; 3]), (output.view_mut(), [0; 3])).unwrap();
        };
        let after = |layouts: std::ops::Range<usize>| {
            layouts.for_each(run);
            usage()[1]
        };
        let (few, many) = (after(0..4), after(4..16));
        assert!(many - few < 16 << 10, "{few} kB, then {many} kB");
    });
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_bounded_over_thousands_of_strides() {
    use fftx::ndarray::{Array1, s};

    alone(&[&[]], || {
        if Route::best() == Route::C {
            return crate::routes::left_out("thousands of strides, since each starts a compiler");
        }
        let grid = GridBox::from_extents([4]);
        let (compiled, values) = (compile(&Context::new(), &dft(grid)).unwrap(), field(grid, 1));
        let (wanted, mut whole) = (transform(grid, &values, grid), Array1::zeros(10_000));
        let mut after = |steps: std::ops::Range<usize>| {
            for step in steps {
                let mut output = whole.slice_mut(s![..4 * step;step]).into_dyn();
                compiled.run(values.view(), output.view_mut()).unwrap();
                assert_close(&output, &wanted, step);
            }
            usage()
        };
        let (few, many) = (after(1..400), after(1..2400));
        assert!((0..2).all(|at| many[at] - few[at] < 3000), "{few:?} KiB grew to {many:?}");
        after(1..40);
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_thread_takes_its_scratch_with_it() {
    alone(&[&[]], || {
        let grid = GridBox::from_extents([8; 3]);
        let (compiled, values) = (compile(&Context::new(), &gaussian([8; 3])).unwrap(), field(grid, 1));
        let after = |threads: usize| {
            for _ in 0..threads {
                std::thread::scope(|scope| {
                    scope.spawn(|| run(&compiled, values.view(), grid)).join().unwrap()
                });
            }
            usage()
        };
        let (few, many) = (after(10), after(200));
        assert!((0..2).all(|at| many[at] - few[at] < 3000), "{few:?} KiB grew to {many:?}");
    });
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_over_a_thousand_plans() {
    alone(&[&[]], || {
        let plans = if Route::best() == Route::C {
            crate::routes::left_out("all but 20 of 1000 plans, since each starts a compiler");
            20
        } else {
            1000
        };
        let cycle = |count: usize| {
            for number in 0..count {
                let plan = gaussian([2 + number % 10, 2 + number / 10 % 10, 2 + number / 100]);
                assert!(apply(&Context::new(), &plan, &field(plan.input_box(), 1)).sum().is_finite());
            }
            usage()
        };
        let (before, after) = (cycle(plans / 5), cycle(plans));
        assert!((0..2).all(|at| after[at] - before[at] < 3000), "{before:?} KiB grew to {after:?}");
    });
}
