//! The library's threads, and the caller's.

use crate::direct::{apply, assert_right, field, run};
use crate::plans::{convolution, dft, gaussian};
use crate::routes::sweep;
use fftx::Scalar;
use fftx::prelude::*;

fn assert_same_bits<const D: usize, T: Scalar>(context: &Context, plan: &Plan<D, T, T>) {
    let values = field(plan.input_box(), 1);
    let bits = [1, 2, 3, 7].map(|threads| {
        let compiled = compile(&context.clone().with_threads(threads), plan).unwrap();
        assert!((threads.min(2)..=threads).contains(&compiled.threads()), "{}", plan.graph());
        let result = run(&compiled, values.view(), plan.output_box());
        bytemuck::cast_slice::<T, u8>(result.as_slice().unwrap()).to_vec()
    });
    assert!(bits.iter().all(|other| *other == bits[0]), "{context:?}\n{}", plan.graph());
}

#[test]
fn convolutions_do_not_depend_on_the_number_of_threads() {
    sweep([[41, 56, 47], [1, 300, 401]], 1, |context, &extents| {
        assert_same_bits(context, &gaussian(extents))
    });
}

#[test]
fn transforms_and_symbols_do_not_depend_on_the_number_of_threads() {
    sweep([GridBox::from_extents([41, 56, 67])], 0, |context, &grid| {
        assert_same_bits(context, &dft(grid));
        assert_same_bits(context, &convolution::<3, f64>([Parity::None; 3], grid, grid));
    });
}

#[test]
fn small_problems_use_one_thread() {
    assert_eq!(compile(&Context::new().with_threads(7), &gaussian([8; 3])).unwrap().threads(), 1);
}

#[test]
fn eight_threads_plan_run_and_drop_and_share_one_plan() {
    let (context, plan) = (Context::new().with_threads(3), gaussian([40, 41, 42]));
    let (shared, grid) = (compile(&context, &plan).unwrap(), plan.input_box());
    let start = std::sync::Barrier::new(8);
    let work = |number: u64| {
        // Half of the threads meet a new layout at once.
        let mut values = field::<3, f64>(grid, number);
        if number % 2 == 1 {
            values.invert_axis(fftx::ndarray::Axis(2));
        }
        start.wait();
        let results = [0, 1, 2, 3].map(|round| {
            let own = GridBox::from_extents([2 + number as usize, 3 + round, 5]);
            assert_right(&context, &convolution::<3, f64>([Parity::Even; 3], own, own), number);
            run(&shared, values.view(), grid)
        });
        let wanted = apply(&context, &plan, &values);
        results.iter().for_each(|got| crate::direct::assert_close(got, &wanted, number));
    };
    std::thread::scope(|scope| (0..8).for_each(|number| drop(scope.spawn(move || work(number)))));
}

/// There are more layouts than a plan finds without its lock.
#[test]
fn threads_that_meet_many_layouts_at_once_make_each_program_once() {
    let grid = GridBox::from_extents([12]);
    let (compiled, start) = (compile(&Context::new(), &dft(grid)).unwrap(), std::sync::Barrier::new(4));
    let work = |number: u64| {
        let values = field(grid, number);
        let wanted = crate::direct::transform(grid, &values, grid);
        start.wait();
        for step in (2..22).cycle().skip(5 * number as usize).take(60) {
            let mut whole = fftx::ndarray::Array1::zeros(12 * step);
            let mut output = whole.slice_mut(fftx::ndarray::s![..;step]).into_dyn();
            compiled.run(values.view(), output.view_mut()).unwrap();
            crate::direct::assert_close(&output, &wanted, (number, step));
        }
    };
    let before = compiled.programs();
    std::thread::scope(|scope| (0..4).for_each(|number| drop(scope.spawn(move || work(number)))));
    assert_eq!(compiled.programs(), before + 20);
}

#[test]
fn a_plan_runs_on_a_small_stack_and_while_its_thread_ends() {
    struct AtExit(Box<dyn Fn()>);

    impl Drop for AtExit {
        fn drop(&mut self) {
            self.0()
        }
    }

    thread_local!(static LAST: std::cell::Cell<Option<AtExit>> = const { std::cell::Cell::new(None) });
    let grid = GridBox::from_extents([8, 6]);
    let (compiled, values) = (compile(&Context::new(), &dft(grid)).unwrap(), field(grid, 1));
    let (wanted, (results, received)) = (run(&compiled, values.view(), grid), std::sync::mpsc::channel());
    let report = move || results.send(run(&compiled, values.view(), grid)).unwrap();
    let body = move || {
        // This is dropped after the thread's scratch, which is made later.
        LAST.set(Some(AtExit(Box::new(report.clone()))));
        report();
    };
    std::thread::Builder::new().stack_size(48 << 10).spawn(body).unwrap().join().unwrap();
    assert_eq!(received.iter().collect::<Vec<_>>(), [wanted.clone(), wanted]);
}
