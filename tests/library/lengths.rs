//! Sweeps over lengths and pruning, and the lengths at which the strategy changes.

use crate::direct::{apply, assert_close, assert_right, assert_samples, field, noise, phase, sum};
use crate::plans::{convolution, dft, spectral};
use crate::routes::sweep;
use fftx::prelude::*;
use fftx::{Scalar, explain};

/// Each length up to 12, with each pair of runs in it: `[input, whole, output]`.
fn pairs_of_runs() -> impl Iterator<Item = (u64, [GridBox<1>; 3])> {
    let runs = |n: i64| (0..n).flat_map(move |lo| (lo..n).map(move |hi| GridBox::new([lo], [hi])));
    let pairs = move |n: i64| {
        runs(n).flat_map(move |from| runs(n).map(move |to| [from, GridBox::new([0], [n - 1]), to]))
    };
    (0..).zip((1..=12).flat_map(pairs))
}

fn transform_every_pair_of_runs<In: Scalar, Out: Scalar>(kind: Kind) {
    sweep(pairs_of_runs(), 3, |context, &(seed, [input, whole, output])| {
        assert_right(context, &plan_dft::<1, In, Out>([kind], input, output, whole).unwrap(), seed);
    });
}

#[test]
fn every_pair_of_runs_from_complex_to_complex() {
    transform_every_pair_of_runs::<Complex64, Complex64>(Kind::Dft);
}

#[test]
fn every_pair_of_runs_from_real_to_complex() {
    transform_every_pair_of_runs::<f64, Complex64>(Kind::Dft);
}

#[test]
fn every_pair_of_runs_from_complex_to_real() {
    transform_every_pair_of_runs::<Complex64, f64>(Kind::Idft);
}

#[test]
fn every_pair_of_runs_in_a_fused_chain() {
    sweep(pairs_of_runs(), 3, |context, &(seed, [input, whole, output])| {
        // A real symbol on a half spectrum is even.
        let value = |k| Complex64::new(noise(1, k), if seed % 2 == 0 { 0.0 } else { noise(2, k) });
        let plan = spectral::<1, f64, _>([input, whole, whole.half_spectrum(0), output], value);
        assert_right(context, &plan, seed);
    });
}

/// The number of offsets, n_in + n_out − 1, passes through each cheap length and the one after it.
#[test]
fn kernels_with_a_parity_at_the_shortest_lengths() {
    let cases = GridBox::new([0, 1, 0, 0], [2, 17, 3, 1]).points();
    sweep((0..).zip(cases), 2, |context, &(seed, Point([axis, n, margins, odd]))| {
        let (axis, mut input) = (axis as usize, GridBox::from_extents([2, 3, 4]));
        input.hi[axis] = n - 1;
        let (mut output, mut parity) = (input, [Parity::Even; 3]);
        output.lo[axis] -= margins / 2;
        output.hi[axis] += (margins + 1) / 2;
        parity[axis] = [Parity::Even, Parity::Odd][odd as usize];
        assert_right(context, &convolution::<3, f64>(parity, input, output), seed);
    });
}

#[test]
fn even_symbols_on_the_shortest_periods() {
    sweep((0..).zip(GridBox::new([0, 2, 1], [2, 17, 2]).points()), 1, |context, &(seed, case)| {
        let (axis, mut grid, mut whole) = (case[0] as usize, GridBox::from_extents([3; 3]), [5; 3]);
        (grid.hi[axis], whole[axis]) = (case[1] - 1, (2 * case[1] - case[2]) as usize);
        let fold = |k: Point<3>| Point(std::array::from_fn::<_, 3, _>(|a| k[a].min(whole[a] as i64 - k[a])));
        let boxes = [grid, GridBox::from_extents(whole), GridBox::from_extents(whole), grid];
        assert_right(context, &spectral::<3, f64, f64>(boxes, |k| noise(1, fold(k))), seed);
    });
}

#[test]
fn axes_of_one_point_change_nothing() {
    sweep(GridBox::from_extents([2; 3]).points(), 1, |context, kept| {
        let grid = GridBox::from_extents([0, 1, 2].map(|axis| if kept[axis] == 1 { 6 + axis } else { 1 }));
        let mut extents = grid.extents();
        extents.sort_by_key(|&extent| extent == 1);
        let (squeezed, values) = (GridBox::from_extents(extents), field(grid, 1));
        let reshaped = values.to_shape(extents.to_vec()).unwrap().to_owned();
        let wanted = fftx::reference::evaluate(&dft(squeezed), reshaped.view()).unwrap();
        assert_close(&apply(context, &dft(grid), &values), &wanted, (context, grid));
        assert_right(context, &convolution::<3, f64>([Parity::None; 3], grid, grid), 1);
    });
}

#[test]
fn awkward_lengths_are_right_in_n_log_n_flops() {
    sweep([161, 46349, 65537, 112501], 1, |context, &n| {
        let grid = GridBox::from_extents([n]);
        let values = field(grid, 1);
        let exact = |k: Point<1>| sum(grid, &values, |j| phase(-j[0] * k[0], n));
        assert_samples(grid, &apply(context, &dft(grid), &values), exact, (context, n));
        let flops = explain(context, &dft(grid)).unwrap().counts().flops;
        assert!(flops < 100.0 * n as f64 * (n as f64).log2(), "{flops} flops at {n}, {context:?}");
    });
}

/// Vector widths, the largest radix and its powers, primes with and without a block, and the length past which
/// embeddings use fewer primes.
#[test]
fn both_sides_of_the_thresholds_of_one_axis() {
    let lengths = [4, 8, 16, 32, 36, 48, 60, 64, 128, 256, 512, 1024].into_iter().flat_map(|n| n - 1..=n + 1);
    sweep(lengths.flat_map(|n| [(n, 0), (n, 1), (n, 2)]), 1, |context, &(n, axis)| {
        let mut extents = [2, 1, 3];
        extents[axis] = n;
        let (grid, seed) = (GridBox::from_extents(extents), (n + axis) as u64);
        let context = context.clone().with_random_costs(seed, if seed % 3 == 0 { 8.0 } else { 1.0 });
        if n < 300 || axis == 1 {
            assert_right(&context, &dft(grid), seed);
        }
        assert_right(&context, &convolution::<3, f64>([Parity::Even; 3], grid, grid), seed);
    });
}

/// Threads, prefetches and non-temporal stores each start at some size in this ladder.
#[test]
fn both_sides_of_the_thresholds_of_memory() {
    let ladder = [[20, 21, 19], [47, 50, 45], [66, 65, 67], [110, 129, 100], [131, 129, 133], [3, 700, 1100]];
    sweep(ladder, 1, |context, &extents| {
        let grid = GridBox::from_extents(extents);
        let green = |d: Point<3>| 1.0 / (1.0 + (d[0].abs() + 2 * d[1].abs() + 3 * d[2].abs()) as f64);
        let (plan, values) =
            (convolve(&Stencil::sampled([Parity::Even; 3], green), grid, grid), field(grid, 1));
        let exact = |i: Point<3>| sum(grid, &values, |j| green(i - j).into());
        assert_samples(grid, &apply(context, &plan.unwrap(), &values), exact, (context, extents));
    });
}

/// These transforms run by planes, by strips of aliased and of ragged rows, and by runs of short pencils.
#[test]
fn each_way_to_cut_a_large_transform_into_tasks() {
    let shapes = [[64, 64, 64], [70, 33, 45], [1, 20_000, 8]];
    sweep(shapes, shapes.len(), |context, &extents| {
        let grid = GridBox::from_extents(extents);
        let values = field(grid, 1);
        let turn =
            |j: Point<3>, k: Point<3>| (0..3).map(|axis| phase(-j[axis] * k[axis], extents[axis])).product();
        let exact = |k: Point<3>| sum(grid, &values, |j| turn(j, k));
        assert_samples(grid, &apply(context, &dft(grid), &values), exact, (context, extents));
    });
}

#[test]
fn boxes_may_lie_at_the_limit_of_the_coordinates() {
    let limit = 1 << 48;
    let (low, high) = (GridBox::new([-limit, 0], [4 - limit, 5]), GridBox::new([limit - 6, 0], [limit, 5]));
    sweep([Parity::None, Parity::Even, Parity::Odd], 1, |context, &parity| {
        assert_right(context, &convolution::<2, f64>([parity; 2], low, high), 1);
        assert_right(context, &convolution::<2, Complex64>([parity; 2], high, low), 2);
    });
}
