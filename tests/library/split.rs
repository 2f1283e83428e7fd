//! Complex arrays whose parts are two real arrays.

use crate::direct::{assert_close, field, transform};
use crate::plans::dft;
use crate::routes::sweep;
use fftx::Number;
use fftx::ndarray::{ArrayD, Axis, IxDyn, ShapeBuilder, Zip};
use fftx::prelude::*;

const GRIDS: [[usize; 2]; 6] = [[1, 1], [1, 64], [1, 37], [5, 9], [16, 12], [3, 130]];

/// The parts of `values`: row-major (layout 0), column-major (1), or reversed (2).
fn parts<T: Number>(values: &ArrayD<Complex64>, layout: usize) -> [ArrayD<T>; 2] {
    [Complex64::ONE, -Complex64::I].map(|turn| {
        let mut part = ArrayD::from_elem(IxDyn(values.shape()).set_f(layout == 1), T::zeroed());
        (0..2).filter(|_| layout == 2).for_each(|axis| part.invert_axis(Axis(axis)));
        part.zip_mut_with(values, |part, value| *part = T::from_complex(value * turn));
        part
    })
}

fn joined<T: Number>([re, im]: &[ArrayD<T>; 2]) -> ArrayD<Complex64> {
    Zip::from(re).and(im).map_collect(|re, im| re.to_complex() + im.to_complex() * Complex64::I)
}

#[test]
fn both_sides_split_in_each_layout_and_precision() {
    sweep(GRIDS.into_iter().flat_map(|grid| (0..3).map(move |layout| (grid, layout))), 1, |context, case| {
        let (grid, layout) = (GridBox::from_extents(case.0), case.1);
        let values = field(grid, 1);
        let (wanted, stale) = (transform(grid, &values, grid), field(grid, 2));

        let (input, mut output) = (parts(&values, layout), parts(&stale, (layout + 1) % 3));
        let (from, to) =
            (input.each_ref().map(|part| part.view()), output.each_mut().map(|part| part.view_mut()));
        compile(context, &dft(grid)).unwrap().run_split(from, to).unwrap();
        assert_close(&joined(&output), &wanted, (context, case));

        let (input, mut output) = (parts(&values, layout), parts(&stale, layout));
        let (from, to) =
            (input.each_ref().map(|part| part.view()), output.each_mut().map(|part| part.view_mut()));
        compile(context, &dft(grid).single()).unwrap().run_split(from, to).unwrap();
        assert_close(&joined(&output).mapv(Complex32::from_complex), &wanted, (context, case));
    });
}

#[test]
fn real_transforms_with_a_split_spectrum() {
    sweep(GRIDS.map(GridBox::from_extents), 1, |context, &grid| {
        let (half, values) = (grid.half_spectrum(1), field::<2, f64>(grid, 1));
        let forward = plan_dft::<2, f64, Complex64>([Kind::Dft; 2], grid, half, grid).unwrap();
        let inverse = plan_dft::<2, Complex64, f64>([Kind::Idft; 2], half, grid, grid).unwrap();
        let [forward, inverse] =
            [forward.graph(), inverse.graph()].map(|graph| compile_graph(context, graph).unwrap());
        let ([mut re, mut im], mut back) = (parts::<f64>(&field(half, 2), 0), field::<2, f64>(grid, 3));
        let call = forward.call().input("input", values.view());
        call.output_split("output", re.view_mut(), im.view_mut()).run().unwrap();
        inverse
            .call()
            .input_split("input", re.view(), im.view())
            .output("output", back.view_mut())
            .run()
            .unwrap();
        assert_close(&joined(&[re, im]), &transform(grid, &values, half), (context, grid));
        assert_close(&back, &(values * normalization(grid)), (context, grid));
    });
}

/// Exchanging the parts on both sides inverts a DFT. Here they also lie between each other.
#[test]
fn the_parts_of_an_interleaved_array_exchanged_and_in_place() {
    sweep(GRIDS.map(GridBox::from_extents), 1, |context, &grid| {
        let (compiled, values) = (compile(context, &dft(grid)).unwrap(), field::<2, Complex64>(grid, 1));
        let mut spectrum = transform(grid, &values, grid);
        let parts = spectrum.view_mut().split_complex();
        compiled.graph().call().in_place_split("input", "output", parts.im, parts.re).run().unwrap();
        assert_close(&spectrum, &(values * normalization(grid)), (context, grid));
    });
}

#[test]
fn a_split_array_shifts_the_addresses_of_those_after_it() {
    sweep([GridBox::from_extents([4, 11])], 1, |context, &grid| {
        let builder = GraphBuilder::new();
        let (a, scale) = (builder.input::<Complex64>("a", grid), builder.scalar::<f64>("scale"));
        let b = builder.input::<Complex64>("b", grid);
        builder.output("product", a * b);
        builder.output("sum", a * scale + b);
        let compiled = compile_graph(context, &builder.finish().unwrap()).unwrap();
        let ([a, mut b], mut product) =
            ([1, 2].map(|seed| field(grid, seed)), parts::<f64>(&field(grid, 3), 0));
        let ([re, im], [to_re, to_im], wanted) =
            (parts::<f64>(&a, 0), &mut product, [&a * &b, &a * 3.0 + &b]);
        let call = compiled.call().input_split("a", re.view(), im.view()).scalar("scale", 3.0);
        let call = call.output_split("product", to_re.view_mut(), to_im.view_mut());
        call.in_place("b", "sum", b.view_mut()).run().unwrap();
        assert_close(&joined(&product), &wanted[0], context);
        assert_close(&b, &wanted[1], context);
    });
}
