//! Graphs with several inputs and outputs, called by name.

use crate::direct::{assert_close, field, nan, noise, tabulate, transform};
use crate::plans::dft;
use crate::routes::contexts;
use fftx::ndarray::{Array1, ArrayD, Axis, IxDyn, ShapeBuilder};
use fftx::prelude::*;
use fftx::{Element, Number, Precision, explain_graph};

const GRID: GridBox<2> = GridBox { lo: Point([-1, 2]), hi: Point([3, 10]) };

/// Each kind of input, one of them unused, and outputs of both types.
fn mixture() -> Graph {
    let builder = GraphBuilder::new();
    builder.input::<Complex64>("unused", GRID);
    let (u, rho) = (builder.input::<Complex64>("u", GRID), builder.input::<f64>("rho", GRID));
    let (dt, gain) = (builder.scalar::<f64>("dt"), builder.scalar::<Complex64>("gain"));
    builder.output("spectrum", (u + rho * dt).apply(&dft(GRID)) * gain);
    builder.output("weighted", rho * builder.axis_input::<f64>("weights", GRID, 1));
    builder.finish().unwrap()
}

fn narrow<T: Number>(values: &ArrayD<impl Number>) -> ArrayD<T> {
    values.map(|value| T::from_complex(value.to_complex()))
}

fn assert_computes_the_mixture<Real: Number, Complex: Number>(compiled: &CompiledGraph, dt: f64) {
    let (u, rho, gain) = (field::<2, Complex64>(GRID, 1), field::<2, f64>(GRID, 2), Complex64::new(0.5, dt));
    let weights = field::<2, f64>(GridBox::from_extents([1, 9]), 3);
    let unused = narrow::<Complex>(&u.map(|_| nan::<Complex64>()));
    let (mut spectrum, mut weighted) = (unused.clone(), narrow::<Real>(&unused));
    compiled
        .call()
        .output("weighted", weighted.view_mut())
        .scalar("gain", gain)
        .input("rho", narrow::<Real>(&rho).view())
        .input("weights", narrow::<Real>(&weights).view())
        .output("spectrum", spectrum.view_mut())
        .input("unused", unused.view())
        .scalar("dt", dt)
        .input("u", narrow::<Complex>(&u).view())
        .run()
        .unwrap();
    assert_close(
        &spectrum,
        &(transform(GRID, &(&u + rho.mapv(Complex64::from) * dt), GRID) * gain),
        compiled,
    );
    assert_close(&weighted, &(&rho * &weights), compiled);
}

#[test]
fn arrays_come_in_any_order_and_new_scalars_need_no_code() {
    for context in contexts() {
        let double = compile_graph(&context, &mixture()).unwrap();
        let single = double.recompile(&mixture().single()).unwrap();
        let programs = double.programs();
        for dt in [0.1, -3.0] {
            assert_computes_the_mixture::<f64, Complex64>(&double.clone(), dt);
            assert_computes_the_mixture::<f32, Complex32>(&single, dt);
        }
        assert_eq!(double.recompile(&mixture()).unwrap().programs(), programs);
    }
}

#[test]
fn a_compiled_graph_describes_itself() {
    fn shared<T: Clone + Send + Sync>(value: T) -> T {
        value
    }

    let compiled = shared(compile_graph(&Context::new(), &mixture().single()).unwrap());
    assert!(compiled.inputs().map(|input| input.0).eq(["unused", "u", "rho", "dt", "gain", "weights"]));
    let outputs = compiled.outputs().map(|(name, field)| (name, field.element));
    assert!(outputs.eq([("spectrum", Element::Complex), ("weighted", Element::Real)]));
    assert_eq!((compiled.precision(), compiled.threads()), (Precision::Single, 1));
    let explanation = explain_graph(&Context::new(), &mixture().single()).unwrap();
    assert_eq!(explanation.counts(), compiled.counts());
    assert!(explanation.to_string().contains("weights"), "{explanation}");
}

#[test]
fn a_plan_is_a_graph() {
    let (compiled, values) = (compile(&Context::new(), &dft(GRID)).unwrap(), field::<2, Complex64>(GRID, 1));
    let (programs, mut result) = (compiled.programs(), values.map(|_| nan::<Complex64>()));
    let graph = CompiledGraph::from(compiled);
    graph.call().input("input", values.view()).output("output", result.view_mut()).run().unwrap();
    assert_close(&result, &transform(GRID, &values, GRID), &graph);
    assert_eq!(graph.programs(), programs);
}

#[test]
fn each_array_has_its_own_strides_and_ghost_cells() {
    let builder = GraphBuilder::new();
    let [a, b] = ["a", "b"].map(|name| builder.input::<Complex64>(name, GRID));
    builder.output("sum", (a + b).apply(&dft(GRID)));
    builder.output("product", a * b * builder.scalar::<Complex64>("factor"));
    let [a, b] = [1, 2].map(|seed| field::<2, Complex64>(GRID, seed));
    let grown = GridBox::new(GRID.lo - Point([2, 1]), GRID.hi + Point([0, 3]));
    let ghosted = tabulate(grown, |j| if GRID.contains(j) { noise::<2, Complex64>(1, j) } else { nan() });
    let mut reversed = b.clone();
    reversed.invert_axis(Axis(1));
    reversed.assign(&b);
    for context in contexts() {
        let mut sum = ArrayD::<Complex64>::zeros(IxDyn(&GRID.extents()).f());
        let mut product = tabulate(grown, |_| Complex64::I);
        let compiled = compile_graph(&context, &builder.finish().unwrap()).unwrap();
        let call = compiled.call().input("a", (ghosted.view(), [-3, 1])).input("b", reversed.view());
        let call = call.output("sum", sum.view_mut()).output("product", (product.view_mut(), grown.lo));
        call.scalar("factor", 2.0).run().unwrap();
        assert_close(&sum, &transform(GRID, &(&a + &b), GRID), &context);
        let inside = |j| noise::<2, Complex64>(1, j) * noise::<2, Complex64>(2, j) * 2.0;
        assert_close(
            &product,
            &tabulate(grown, |j| if GRID.contains(j) { inside(j) } else { Complex64::I }),
            &context,
        );
    }
}

#[test]
fn a_graph_may_have_no_input_or_very_many_arrays() {
    let line = GridBox::from_extents([5]);
    let builder = GraphBuilder::new();
    builder.output("ramp", builder.coordinate(line, 0) * 2.0);
    let (compiled, mut ramp) =
        (compile_graph(&Context::new(), &builder.finish().unwrap()), Array1::<f64>::zeros(5));
    compiled.unwrap().call().output("ramp", ramp.view_mut()).run().unwrap();
    assert_eq!(ramp.to_vec(), [0.0, 2.0, 4.0, 6.0, 8.0]);

    let (builder, count) = (GraphBuilder::new(), 40);
    let names: Vec<String> = (0..count).map(|number| number.to_string()).collect();
    let inputs: Vec<_> = names.iter().map(|name| builder.input::<f64>(name, line)).collect();
    (0..count).for_each(|at| builder.output(&names[at], inputs[at] - inputs[(at + 1) % count]));
    let compiled = compile_graph(&Context::new(), &builder.finish().unwrap()).unwrap();
    let values: Vec<_> = (0..count).map(|seed| field::<1, f64>(line, seed as u64)).collect();
    let (mut results, mut call) = (values.clone(), compiled.call());
    for ((name, input), output) in names.iter().zip(&values).zip(&mut results) {
        call = call.input(name, input.view()).output(name, output.view_mut());
    }
    call.run().unwrap();
    (0..count).for_each(|at| assert_close(&results[at], &(&values[at] - &values[(at + 1) % count]), at));
}
