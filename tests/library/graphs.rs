//! What the compiler shares, drops and fuses in a graph, by its counts; and nodes against closed forms.

use crate::direct::{apply, assert_close, field, tabulate};
use crate::plans::{cube, dft};
use fftx::prelude::*;
use fftx::selftest::check;
use fftx::{Counts, Error, explain_graph};
use std::f64::consts::TAU;

type C = Complex64;

fn build<const D: usize>(body: impl FnOnce(&GraphBuilder<D>)) -> fftx::Result<Graph> {
    let builder = GraphBuilder::new();
    body(&builder);
    builder.finish()
}

/// The counts of a graph, which must also be right.
fn counts(body: impl FnOnce(&GraphBuilder<3>)) -> Counts {
    let graph = build(body).unwrap();
    let outcome = check(&Context::new(), &graph, 1).unwrap();
    assert!(outcome.passed(), "error {:e} in\n{}", outcome.error, outcome.description);
    explain_graph(&Context::new(), &graph).unwrap().counts()
}

fn grid() -> GridBox<3> {
    cube(0, 31)
}

fn inverse() -> Plan<3, C, C> {
    plan_dft([Kind::Idft; 3], grid(), grid(), grid()).unwrap()
}

fn one_transform() -> Counts {
    counts(|g| g.output("y", g.input::<C>("x", grid()).apply(&dft(grid()))))
}

#[test]
fn equal_nodes_are_computed_once_and_dead_ones_never() {
    let found = counts(|g| {
        let x = g.input::<C>("x", grid());
        let _dead = (x * x).apply(&inverse()) + g.input::<f64>("unused", grid());
        g.output("y", x.apply(&dft(grid())) + x.apply(&dft(grid())));
    });
    assert!(found.flops < 1.1 * one_transform().flops, "{found}");
}

#[test]
fn one_forward_transform_feeds_several_inverses_in_its_last_pass() {
    let found = counts(|g| {
        let spectrum = g.input::<C>("x", grid()).apply(&dft(grid())) / normalization(grid());
        for (axis, name) in ["dx", "dy", "dz"].into_iter().enumerate() {
            g.output(name, (spectrum * C::I * g.wavenumber(grid(), grid(), axis)).apply(&inverse()));
        }
    });
    assert!(found.flops < 4.5 * one_transform().flops, "{found}");
    assert_eq!(found.passes, 5, "{found}");
}

#[test]
fn pointwise_work_takes_no_pass_of_its_own() {
    let found = counts(|g| {
        let (a, b) = (g.input::<C>("a", grid()), g.input::<f64>("b", grid()));
        let spectrum = (a * b + b.cos()).apply(&dft(grid())) / 200.0;
        g.output("power", (spectrum * spectrum.conj()).re() - g.scalar::<f64>("floor"));
    });
    assert_eq!((found.passes, found.scratch_bytes), (one_transform().passes, one_transform().scratch_bytes));

    let line = GridBox::from_extents([1, 1, 4096]);
    let passes = |is_weighted: bool| {
        let weight =
            |g, x| if is_weighted { x * GraphBuilder::table(g, line, |at| (at[2] as f64).cos()) } else { x };
        let builder = GraphBuilder::new();
        let x: Value<'_, 3> = weight(&builder, builder.input::<C>("x", line));
        builder.output("y", weight(&builder, x.apply(&dft(line))));
        explain_graph(&Context::new(), &builder.finish().unwrap()).unwrap().counts().passes
    };
    assert_eq!(passes(true), passes(false));
}

#[test]
fn a_product_of_lines_is_not_stored_as_a_box() {
    let found = counts(|g| {
        let lines = (0..3).map(|axis| g.axis_table(grid(), axis, |k| (k as f64).cos()));
        g.output(
            "y",
            lines.fold(g.input::<C>("x", grid()).apply(&dft(grid())), |a, b| a * b).apply(&inverse()),
        );
    });
    assert!(found.table_bytes < grid().size(), "{found}");
}

#[test]
fn a_stride_and_a_window_prune_through_a_kernel() {
    let thinned = counts(|g| {
        let spectrum = g.input::<C>("x", grid()).apply(&dft(grid())) * g.coordinate(grid(), 1);
        g.output("y", spectrum.apply(&extract_strided::<3, C>(grid(), cube(1, 30), [4; 3]).unwrap()));
    });
    assert!(thinned.flops < 0.6 * one_transform().flops, "{thinned}");
}

#[test]
fn scratch_is_reused_along_a_graph() {
    let found = counts(|g| {
        let step = |x| Value::conj(Value::apply(x, &dft(grid()))) / normalization(grid()).sqrt();
        g.output("y", (0..8).fold(g.input::<C>("x", grid()), |x, _| step(x)));
    });
    assert!(found.scratch_bytes <= 3 * one_transform().scratch_bytes, "{found}");
}

#[test]
fn resampling_keeps_a_band_limited_wave() {
    let wave = |x: f64, y: f64| (TAU * (2.0 * x - 3.0 * y) + 0.3).sin() + (TAU * x).cos();
    for (from, to, shift) in
        [([8, 9], [13, 16], [0.0, 0.0]), ([8, 9], [8, 9], [0.5, -21.25]), ([12, 10], [5, 7], [0.1, 0.7])]
    {
        let (input, output) = (GridBox::from_extents(from), GridBox::from_extents(to));
        let position = |at: Point<2>, axis: usize| {
            at[axis] as f64 / to[axis] as f64 + shift[axis] % from[axis] as f64 / from[axis] as f64
        };
        let values = tabulate(input, |at| wave(at[0] as f64 / from[0] as f64, at[1] as f64 / from[1] as f64));
        let found = apply(&Context::new(), &resample::<2, f64>(input, output, shift).unwrap(), &values);
        assert_close(&found, &tabulate(output, |at| wave(position(at, 0), position(at, 1))), (from, to));
    }
}

#[test]
fn a_shift_multiplies_the_nyquist_mode_by_a_real_factor() {
    let line = GridBox::from_extents([6]);
    let values = tabulate(line, |at| C::new(1.0, 2.0) * [1.0, -1.0][at[0] as usize % 2]);
    let found = apply(&Context::new(), &resample::<1, C>(line, line, [1.0 / 3.0]).unwrap(), &values);
    assert_close(&found, &values.mapv(|value| value / 2.0), "cos(π/3)");
}

#[test]
fn a_strided_box_holds_every_nth_point_from_its_corner() {
    let (whole, part) = (GridBox::new([-3, 0], [6, 4]), GridBox::new([-2, 1], [6, 4]));
    let plan = extract_strided::<2, f64>(whole, part, [4, 3]).unwrap();
    assert_eq!(plan.output_box(), GridBox::new([-2, 1], [0, 2]));
    let values = field::<2, f64>(whole, 1);
    let wanted = values.slice(fftx::ndarray::s![1..;4, 1..;3]);
    assert_close(&apply(&Context::new(), &plan, &values), wanted, "every nth");
}

#[test]
fn mistakes_name_their_cause() {
    fn assert_names<T>(result: Result<T, Error>, cause: &str) {
        let message = result.err().expect(cause).to_string();
        assert!(message.contains(cause), "{cause:?} is not in {message:?}");
    }
    let (small, large) = (cube(0, 3), cube(0, 4));
    let graph = |body: fn(&GraphBuilder<3>, Value<'_, 3>)| build(|g| body(g, g.input::<C>("x", small)));
    assert_names(graph(|_, _| {}), "no output");
    assert_names(graph(|g, _| _ = g.scalar::<f64>("x")), "two inputs are named \"x\"");
    assert_names(graph(|g, _| _ = g.scalar::<f64>("")), "has 0 bytes");
    assert_names(graph(|_, x| _ = x.sqrt()), "Sqrt takes a real value");
    assert_names(graph(|_, x| _ = x * f64::NAN), "not finite");
    assert_names(graph(|g, _| _ = g.coordinate(cube(0, 3), 3)), "no axis 3");
    assert_names(
        graph(|_, x| _ = x.apply(&dft(cube(0, 4)))),
        "but the next one takes complex values on (0,0,0)..=(4,4,4)",
    );
    assert_names(build(|g| _ = g.input::<C>("x", small) + g.input::<C>("y", large)), "differ on axis 0");
    assert_names(
        build(|g| _ = g.matrix::<2>([(2, 0, g.constant(1.0))], &[g.input::<C>("x", small)])),
        "an entry at (2,0)",
    );
    assert_names(build(|g| _ = (0..9000).fold(g.input::<C>("x", small), |x, _| x * x)), "at most 8192 nodes");
    let other = GraphBuilder::new();
    let foreign = GraphBuilder::new();
    other.output("y", other.input::<f64>("x", small) + foreign.input::<f64>("x", small));
    assert_names(other.finish(), "another graph");

    let kind = |kind: Kind, grid: GridBox<3>| {
        plan_dft::<3, f64, f64>([Kind::Identity, kind, Kind::Identity], grid, grid, grid)
    };
    assert_names(
        kind(Kind::Walsh, large),
        "Walsh has 5 points on axis 1, but their number must be a power of two",
    );
    assert_names(kind(Kind::Dct1, cube(0, 0)), "at least 2");
    assert_names(kind(Kind::Mdct, large), "must be even");
    assert_names(kind(Kind::Mdct, small), "Mdct has only the first 2 of the 4 points");
    assert_names(kind(Kind::Dft, small), "cannot take real values to real values");
    assert_names(extract_strided::<3, f64>(small, small, [1, 0, 1]), "strides are [1, 0, 1]");
    assert_names(resample::<3, f64>(small, small, [0.0, f64::INFINITY, 0.0]), "must be finite");
}
