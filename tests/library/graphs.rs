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
        builder.output(
            "y",
            if is_weighted { weight(&builder, x.apply(&dft(line))) / 3.0 } else { x.apply(&dft(line)) },
        );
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
fn a_batch_that_shares_its_symbol_is_one_pruned_convolution() {
    let solve = |batch: usize, slope: f64| {
        let (part, whole) = (GridBox::from_extents([batch, 12, 12]), GridBox::from_extents([batch, 24, 24]));
        let kinds = |kind| [Kind::Identity, kind, kind];
        let symbol = |k: Point<3>| 1.0 + (k[1].min(24 - k[1]) as f64).cos() + slope * k[0] as f64;
        counts(|g| {
            let spectrum = g
                .input::<f64>("x", part)
                .apply(&plan_dft::<3, f64, C>(kinds(Kind::Dft), part, whole, whole).unwrap());
            let scaled = spectrum * g.table(whole, symbol) / 576.0;
            g.output(
                "y",
                scaled.apply(&plan_dft::<3, C, f64>(kinds(Kind::Idft), whole, part, whole).unwrap()),
            );
        })
    };
    let (few, many) = (solve(3, 0.0), solve(30, 0.0));
    assert_eq!(many.table_bytes, few.table_bytes);
    assert!(solve(30, 0.1).table_bytes > 10 * many.table_bytes, "{many}");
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
fn a_stride_that_misses_the_support_reads_zeros() {
    let (part, whole) = (GridBox::new([4, 0, 0], [5, 0, 0]), GridBox::from_extents([21, 1, 1]));
    let every = |step: usize| extract_strided::<3, f64>(whole, whole, [step, 1, 1]).unwrap();
    counts(|g| {
        let padded = g.input::<f64>("x", part).apply(&zero_embed_box::<3, f64>(part, whole).unwrap());
        let product = padded * g.input::<f64>("w", whole);
        g.output("second", (product + 1.0).apply(&every(2)));
        g.output("third", product.apply(&every(3)));
    });
}

/// What `body` makes of eight values `x` in single precision agrees with double precision.
fn assert_single(x: f32, body: impl for<'g> Fn(&'g GraphBuilder<1>, Value<'g, 1>) -> Value<'g, 1>) {
    let line = GridBox::from_extents([8]);
    let graph = build(|g| g.output("y", body(g, g.input::<f64>("x", line)))).unwrap();
    let double = Plan::<1, f64, f64>::from_graph(graph).unwrap();
    let wanted = apply(&Context::new(), &double, &tabulate(line, |_| x.into()))[[0]];
    let found = apply(&Context::new(), &double.single(), &tabulate(line, |_| x))[[0]];
    assert!((f64::from(found) / wanted - 1.0).abs() < 1e-6, "{found:e} is not {wanted:e}");
}

#[test]
fn a_product_beside_a_transform_keeps_its_brackets() {
    let line = GridBox::from_extents([8]);
    let cosine = plan_dft::<1, f64, f64>([Kind::Dct2], line, line, line).unwrap();
    assert_single(1e20, |g, x| x.apply(&cosine) * (g.table(line, |_| 1e20) * g.table(line, |_| 1e-20)));
    assert_single(1e20, |g, x| {
        let large = g.table(line, |_| 1e20);
        large * (x.apply(&cosine) * g.table(line, |_| 1e-20))
    });
}

#[test]
fn factors_and_divisors_may_lie_outside_single_precision() {
    let line = GridBox::from_extents([8]);
    for (x, c) in [(1e30, 1e-50), (1e-30, 1e50), (1e30, 1.234567e-43), (1e-36, 1e73)] {
        assert_single(x, |_, x| x * c);
        assert_single(x, |_, x| x / c.recip());
        assert_single(x, |g, x| x / g.table(line, |_| c.recip()));
        assert_single(x.recip(), |_, x| c / x);
        assert_single(x, |g, x| x * (g.table(line, |_| c) / c));
    }
}

#[test]
fn the_components_of_a_field_share_one_symbol() {
    let (part, whole) = (cube(0, 5), cube(0, 11));
    let green = |d: Point<3>| C::from(1.0 / (9.0 + d[0] as f64 + (d[1] * d[2]).abs() as f64));
    let declared = convolve(&Stencil::sampled([Parity::None; 3], green), part, part).unwrap();
    let forward = plan_dft::<3, C, C>([Kind::Dft; 3], part, whole, whole).unwrap();
    let back = plan_dft::<3, C, C>([Kind::Idft; 3], whole, part, whole).unwrap();
    let promoted =
        forward.then(kernel(green, whole, normalization(whole)).unwrap()).unwrap().then(back).unwrap();
    for plan in [declared, promoted] {
        let table_bytes = |names: &[&str]| {
            counts(|g| names.iter().for_each(|name| g.output(name, g.input::<C>(name, part).apply(&plan))))
                .table_bytes
        };
        assert_eq!(table_bytes(&["x", "y", "z"]), table_bytes(&["x"]));
    }
}

/// A split-step propagator, unrolled. It takes seconds, where a planner of cubic cost takes many minutes.
#[test]
fn a_long_chain_compiles_in_time() {
    let graph = build(|g| {
        let (forward, potential) = (dft(cube(0, 3)), g.input::<C>("v", cube(0, 3)));
        g.output("y", (0..2000).fold(g.input::<C>("x", cube(0, 3)), |x, _| (x * potential).apply(&forward)));
    });
    let start = std::time::Instant::now();
    compile_graph(&Context::new(), &graph.unwrap()).unwrap();
    assert!(start.elapsed().as_secs() < 60);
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
fn a_huge_resampling_is_refused_before_its_phases_are_made() {
    let huge = GridBox::from_extents([1 << 30, 128, 128]);
    let error =
        compile(&Context::new(), &resample::<3, f64>(huge, huge, [0.5, 0.0, 0.0]).unwrap()).unwrap_err();
    assert!(error.to_string().starts_with("the spectrum of a resampling needs"), "{error}");
}

#[test]
fn a_scalar_that_single_precision_would_lose_is_refused() {
    let graph = build::<1>(|g| g.output("y", g.scalar::<f64>("s") * 1e30)).unwrap().single();
    let (compiled, mut y) = (compile_graph(&Context::new(), &graph).unwrap(), fftx::ndarray::arr1(&[1f32]));
    let mut run = |value: f64| compiled.call().scalar("s", value).output("y", y.view_mut()).run();
    assert!(run(1e-50).unwrap_err().to_string().contains("too small for single precision"));
    assert_eq!(run(0.0), Ok(()));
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
