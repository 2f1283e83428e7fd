//! Runs whose output replaces their input.

use crate::direct::{assert_close, assert_samples, field, noise, phase, sum, tabulate, transform};
use crate::plans::dft;
use crate::routes::sweep;
use fftx::Number;
use fftx::ndarray::{ArrayD, Axis, IxDyn, ShapeBuilder, Slice};
use fftx::prelude::*;

const GRIDS: [[usize; 3]; 8] =
    [[1, 1, 1], [1, 1, 2], [1, 1, 64], [1, 1, 67], [1, 1, 1000], [3, 5, 7], [8, 8, 8], [2, 37, 10]];

#[test]
fn complex_transforms_in_each_layout() {
    sweep(GRIDS.map(GridBox::from_extents), 1, |context, &grid| {
        let (compiled, values) = (compile(context, &dft(grid)).unwrap(), field(grid, 1));
        let wanted = transform(grid, &values, grid);
        for (is_column_major, step) in [(false, 1), (true, 1), (false, -2)] {
            let shape = IxDyn(&grid.extents().map(|n| n * isize::unsigned_abs(step))).set_f(is_column_major);
            let mut whole = ArrayD::from_elem(shape, Complex64::I);
            let mut array = whole.slice_each_axis_mut(|_| Slice::new(0, None, step));
            array.assign(&values);
            compiled.run_in_place(array.view_mut()).unwrap();
            assert_close(&array, &wanted, (context, array.strides()));
            array.fill(Complex64::I);
            assert!(whole.iter().all(|&value| value == Complex64::I), "{context:?}, {grid}");
        }
        let mut single = values.mapv(Complex32::from_complex);
        compile(context, &dft(grid).single()).unwrap().run_in_place(single.view_mut()).unwrap();
        assert_close(&single, &wanted, (context, grid));
    });
}

#[test]
fn large_transforms_on_several_threads() {
    sweep([[1, 1, 1 << 17], [48, 50, 64]].map(GridBox::from_extents), 0, |context, &grid| {
        let (values, n) = (field(grid, 1), grid.extents());
        let mut array = values.clone();
        compile(&context.clone().with_threads(3), &dft(grid))
            .unwrap()
            .run_in_place(array.view_mut())
            .unwrap();
        let exact = |k: Point<3>| sum(grid, &values, |j| (0..3).map(|a| phase(-j[a] * k[a], n[a])).product());
        assert_samples(grid, &array, exact, (context, grid));
    });
}

#[test]
fn a_convolution_between_boxes_that_start_together() {
    let (small, large) = (GridBox::new([-1, 2], [2, 8]), GridBox::new([-1, 2], [5, 20]));
    let whole = GridBox::new([-2, 0], [6, 20]);
    sweep([(small, small), (small, large), (large, small)], 1, |context, &(input, output)| {
        let green = |d: Point<2>| noise::<2, f64>(2, d);
        let plan = convolve(&Stencil::sampled([Parity::None; 2], green), input, output).unwrap();
        let (compiled, mut array) = (compile(context, &plan).unwrap(), field::<2, f64>(whole, 1));
        compiled.graph().call().in_place("input", "output", (array.view_mut(), whole.lo)).run().unwrap();
        let exact = |i| sum(input, &field::<2, f64>(input, 1), |j| green(i - j).into()).re;
        let wanted = tabulate(whole, |i| if output.contains(i) { exact(i) } else { noise(1, i) });
        assert_close(&array, &wanted, (context, input, output));
    });
}

/// Row-major with the last axis padded, and column-major with the first.
#[test]
fn real_transforms_in_a_padded_array() {
    sweep(
        GRIDS.into_iter().flat_map(|extents| [(extents, 2), (extents, 0)]),
        2,
        |context, &(mut extents, axis)| {
            extents.swap(2, axis);
            let grid = GridBox::from_extents(extents);
            let (half, values) = (grid.half_spectrum(axis), field::<3, f64>(grid, 1));
            let forward = plan_dft::<3, f64, Complex64>([Kind::Dft; 3], grid, half, grid).unwrap();
            let inverse = plan_dft::<3, Complex64, f64>([Kind::Idft; 3], half, grid, grid).unwrap();
            let (mut shape, reals) = (half.extents(), Slice::from(..extents[axis]));
            shape[axis] *= 2;
            let mut array = ArrayD::from_elem(IxDyn(&shape).set_f(axis == 0), f64::NAN);
            array.slice_axis_mut(Axis(axis), reals).assign(&values);

            compile(context, &forward).unwrap().run_in_place_padded(array.view_mut()).unwrap();
            let [re, im] = [0, 1]
                .map(|part| array.slice_axis(Axis(axis), Slice::new(part, None, 2)).mapv(Complex64::from));
            assert_close(&(re + im * Complex64::I), &transform(grid, &values, half), (context, grid));

            let mut single = array.mapv(|value| value as f32);
            compile(context, &inverse).unwrap().run_in_place_padded(array.view_mut()).unwrap();
            compile(context, &inverse.single()).unwrap().run_in_place_padded(single.view_mut()).unwrap();
            let wanted = values * normalization(grid);
            assert_close(array.slice_axis(Axis(axis), reals), &wanted, (context, grid));
            assert_close(single.slice_axis(Axis(axis), reals), &wanted, (context, grid));
        },
    );
}

/// Each output needs the input that the other replaces.
#[test]
fn two_fields_that_are_updated_from_each_other() {
    sweep([[1, 5], [6, 20]].map(GridBox::from_extents), 1, |context, &grid| {
        let builder = GraphBuilder::new();
        let [e, b] = ["e", "b"].map(|name| builder.input::<Complex64>(name, grid));
        builder.output("b", b - e.apply(&dft(grid)));
        builder.output("e", e + b);
        let compiled = compile_graph(context, &builder.finish().unwrap()).unwrap();
        for names in [["e", "b"], ["b", "e"]] {
            let [mut e, mut b] = [1, 2].map(|seed| field::<2, Complex64>(grid, seed));
            let wanted = |name| if name == "e" { &e + &b } else { &b - transform(grid, &e, grid) };
            let wanted = names.map(wanted);
            compiled
                .call()
                .in_place("e", names[0], e.view_mut())
                .in_place("b", names[1], b.view_mut())
                .run()
                .unwrap();
            assert_close(&e, &wanted[0], (context, grid, names));
            assert_close(&b, &wanted[1], (context, grid, names));
        }
    });
}
