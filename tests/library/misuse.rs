//! Each mistake gets an error that names it.

use crate::plans::{dft, gaussian};
use fftx::ndarray::{Array1, Array2, ArrayD, ShapeBuilder};
use fftx::prelude::*;
use fftx::{Result, reference};

#[track_caller]
pub fn assert_says<T>(result: Result<T>, text: &str) {
    assert_eq!(result.err().map(|error| error.to_string()).as_deref(), Some(text));
}

fn line(lo: i64, hi: i64) -> GridBox<1> {
    GridBox::new([lo], [hi])
}

fn copy<const D: usize>(grid: GridBox<D>) -> Result<Plan<D, f64, f64>> {
    extract_box(grid, grid)
}

#[test]
fn boxes_that_are_empty_or_past_the_limits() {
    assert_says(copy(line(3, 2)), "the output box (3)..=(2) is empty: hi must be at least lo on every axis");
    assert_says(
        copy(line(0, 1 << 30)),
        "the output box (0)..=(1073741824) has more than 2^30 points on an axis",
    );
    assert_says(
        copy(line(i64::MIN, i64::MIN)),
        "the output box (-9223372036854775808)..=(-9223372036854775808) has a coordinate beyond ±2^48",
    );
    assert_says(
        copy(GridBox::from_extents([1; 5])),
        "the output box (0,0,0,0,0)..=(0,0,0,0,0) has 5 axes, but plans have 1 to 4",
    );
    assert_says(copy(GridBox::from_extents([])), "the output box ()..=() has 0 axes, but plans have 1 to 4");
}

#[test]
fn boxes_that_stick_out() {
    let (whole, other) = (line(0, 7), line(-1, 3));
    let transform = |input, output| plan_dft::<1, f64, Complex64>([Kind::Dft], input, output, whole);
    assert_says(
        transform(other, whole),
        "the input box (-1)..=(3) is not inside the transform box (0)..=(7)",
    );
    assert_says(
        transform(whole, other),
        "the output box (-1)..=(3) is not inside the transform box (0)..=(7)",
    );
    assert_says(
        zero_embed_box::<1, f64>(other, whole),
        "the input box (-1)..=(3) is not inside the output box (0)..=(7)",
    );
    assert_says(
        extract_box::<1, f64>(whole, other),
        "the output box (-1)..=(3) is not inside the input box (0)..=(7)",
    );
}

#[test]
fn chains_that_do_not_meet_and_transforms_between_reals() {
    assert_says(
        chain(dft(line(0, 7)), dft(line(1, 8))),
        "the first plan gives complex values on (0)..=(7), but the next one takes complex values on (1)..=(8)",
    );
    assert_says(
        plan_dft::<1, f64, f64>([Kind::Dft], line(0, 7), line(0, 7), line(0, 7)),
        "a DFT cannot take real values to real values: make one side complex",
    );
}

#[test]
fn divisors_symbols_and_kernels_that_are_not_finite() {
    let grid = line(-2, 2);
    for divisor in [0.0, f64::NAN, f64::INFINITY] {
        assert_says(
            kernel::<1, f64, f64>(|_| 1.0, grid, divisor),
            &format!("the kernel's divisor is {divisor}, but must be finite and not 0"),
        );
    }
    let pole = |k: Point<1>| 1.0 / k[0] as f64;
    assert_says(kernel::<1, f64, f64>(pole, grid, 1.0), "the symbol is inf at (0), but must be finite");
    let convolved = |stencil: Stencil<'_, 1, f64>| convolve(&stencil, grid, grid);
    assert_says(
        convolved(Stencil::sampled([Parity::Even], pole)),
        "the kernel is inf at (0), but must be finite",
    );
    assert_says(
        convolved(Stencil::separable([Parity::None], 1, |_, _, _| f64::NAN)),
        "the kernel's factor is NaN at (axis,term,offset) = (0,0,-4)",
    );
    assert_says(
        convolved(Stencil::separable([Parity::None], 0, |_, _, _| 1.0)),
        "a separable kernel needs at least one term",
    );
}

#[test]
fn arrays_that_do_not_fit() {
    let plan = gaussian([2, 3]);
    let compiled = compile(&Context::new(), &plan).unwrap();
    let zeros = |shape: &[usize]| ArrayD::<f64>::zeros(shape);
    assert_says(
        compiled.run(zeros(&[3, 2]).view(), zeros(&[2, 3]).view_mut()),
        "input array has shape [3, 2], but the plan reads (0,0)..=(1,2), of shape [2, 3]",
    );
    assert_says(
        compiled.run(zeros(&[2, 3]).view(), zeros(&[6]).view_mut()),
        "output array has shape [6], but the plan writes (0,0)..=(1,2), of shape [2, 3]",
    );
    let run_at = |shape: &[usize], lo: [i64; 2]| {
        compiled.run_at((zeros(&[2, 3]).view(), [0, 0]), (zeros(shape).view_mut(), lo))
    };
    assert_says(
        run_at(&[4, 4], [1, 0]),
        "output array covers (1,0)..=(4,3), but the plan writes (0,0)..=(1,2)",
    );
    assert_says(
        run_at(&[0, 4], [0, 0]),
        "output array covers (0,0)..=(-1,3), but the plan writes (0,0)..=(1,2)",
    );
    assert_says(run_at(&[6], [0, 0]), "output array has 1 axes, but the plan has 2");
    assert_says(
        reference::evaluate(&plan, zeros(&[3, 2]).view()),
        "input array has shape [3, 2], but the plan reads (0,0)..=(1,2)",
    );
}

#[test]
fn settings_out_of_range() {
    let compiled = |context: Context| compile(&context, &gaussian([2]));
    for threads in [0, 4097] {
        assert_says(
            compiled(Context::new().with_threads(threads)),
            &format!("the number of threads is {threads}, but must be from 1 to 4096"),
        );
    }
    assert_says(
        compiled(Context::new().with_random_costs(1, 0.5)),
        "the spread of the costs is 0.5, but must be from 1 to 1e6",
    );
}

/// y = a·x, with a complex x.
pub fn scaling() -> Graph {
    let builder = GraphBuilder::new();
    let x = builder.input::<Complex64>("x", GridBox::from_extents([2, 3]));
    builder.output("y", x * builder.scalar::<f64>("a"));
    builder.finish().unwrap()
}

/// The error must say `text`, and list the names of [`scaling`].
#[track_caller]
pub fn assert_says_with_names(result: Result<()>, text: &str) {
    assert_says(result, &format!(r#"{text}; the graph takes ["x", "a"] and gives ["y"]"#));
}

#[test]
fn names_that_are_wrong_missing_or_repeated() {
    let compiled = compile_graph(&Context::new(), &scaling()).unwrap();
    let [x, mut y, mut z] = [(); 3].map(|()| Array2::<Complex64>::ones((2, 3)));
    let inputs = || compiled.call().input("x", x.view()).scalar("a", 2.0);
    assert_says_with_names(inputs().run(), r#"the output "y" is not given"#);
    assert_says_with_names(inputs().output("x", y.view_mut()).run(), r#"there is no output named "x""#);
    assert_says_with_names(
        inputs().scalar("b", 1.0).scalar("c", 1.0).run(),
        r#"there is no input named "b""#,
    );
    assert_says_with_names(
        inputs().in_place("x", "y", y.view_mut()).run(),
        r#"the input "x" is given twice"#,
    );
    let twice = inputs().output("y", y.view_mut()).output("y", z.view_mut());
    assert_says_with_names(twice.run(), r#"the output "y" is given twice"#);
    let no_scalar = compiled.call().input("x", x.view()).output("y", y.view_mut());
    assert_says_with_names(no_scalar.run(), r#"the input "a" is not given"#);
    assert_eq!(y, x);
    assert_says(compile_graph(&Context::new(), &Graph::default()), "the graph has no output");
}

#[test]
fn named_arrays_of_the_wrong_type_or_shape() {
    let compiled = compile_graph(&Context::new(), &scaling()).unwrap();
    let (real, single) = (Array2::<f64>::zeros((2, 3)), Array2::<Complex32>::zeros((2, 3)));
    let (complex, columns) = (Array2::<Complex64>::zeros((3, 3)), Array2::<f64>::zeros((2, 3).f()));
    let (narrow, call) = (real.mapv(|value| value as f32), || compiled.call());
    for (call, text) in [
        (call().input("x", real.view()), "holds f64, but the plan reads Complex64"),
        (call().input("x", single.view()), "holds Complex32, but the plan reads Complex64"),
        (
            call().input("x", complex.view()),
            "has shape [3, 3], but the plan reads (0,0)..=(1,2), of shape [2, 3]",
        ),
        (
            call().input("x", (complex.view(), [0, 1])),
            "covers (0,1)..=(2,3), but the plan reads (0,0)..=(1,2)",
        ),
        (call().input("x", (complex.view(), [0])), "has 2 axes, but its origin has 1"),
        (call().input_split("x", single.view(), single.view()), "needs real views for its parts"),
        (
            call().input_split("x", narrow.view(), narrow.view()),
            "holds Complex32, but the plan reads Complex64",
        ),
        (
            call().input_split("x", real.view(), columns.view()),
            "has real parts with the strides [3, 1] and imaginary parts with [1, 2], but they must be equal",
        ),
    ] {
        assert_says_with_names(call.run(), &format!(r#""x": input array {text}"#));
    }
}

#[test]
fn scalars_that_do_not_fit() {
    let compiled = compile_graph(&Context::new(), &scaling().single()).unwrap();
    for (call, text) in [
        (
            compiled.call().scalar("x", 1.0),
            r#""x": the scalar is one real value, but the plan reads complex values on (0,0)..=(1,2)"#,
        ),
        (
            compiled.call().scalar("a", Complex64::I),
            r#""a": the scalar is one complex value, but the plan reads real values on (0,0)..=(0,0)"#,
        ),
        (
            compiled.call().scalar("a", 1e60),
            r#""a": the scalar reaches 1e60, which is too large for single precision"#,
        ),
    ] {
        assert_says_with_names(call.run(), text);
    }
}

#[test]
fn arrays_that_cannot_be_used_in_place() {
    #[track_caller]
    fn assert_mentions(result: Result<()>, text: &str) {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(text)), "{result:?}");
    }

    let shift = compile(&Context::new(), &extract_box::<1, f64>(line(0, 5), line(1, 5)).unwrap()).unwrap();
    let mut values = Array1::zeros(6);
    assert_mentions(shift.run_in_place(values.view_mut()), "output array has shape [6]");
    let call = shift.graph().call().in_place("input", "output", (values.view_mut(), [0]));
    assert_mentions(call.run(), "must start at one point, but the plan reads (0)..=(5) and writes (1)..=(5)");
    assert_mentions(shift.run_in_place_padded(values.view_mut()), "no real side and complex side");

    let grid = GridBox::from_extents([3, 4]);
    let plan = plan_dft::<2, f64, Complex64>([Kind::Dft; 2], grid, grid.half_spectrum(1), grid).unwrap();
    let forward = compile(&Context::new(), &plan).unwrap();
    let padded = |mut array: Array2<f64>| forward.run_in_place_padded(array.view_mut());
    assert_mentions(
        padded(Array2::zeros((3, 4))),
        "the shape of the complex box, [3, 3], with one axis doubled",
    );
    assert_mentions(padded(Array2::zeros((6, 3).f())), "and holds the real box");
    assert_mentions(padded(Array2::zeros((3, 6).f())), "needs 1 on axis 1 and even ones elsewhere");
    assert_mentions(padded(Array2::zeros((3, 7)).slice_move(fftx::ndarray::s![.., ..6])), "strides [7, 1]");
    assert_mentions(forward.run_in_place_padded(Array2::<f32>::zeros((3, 6)).view_mut()), "holds f32");
    assert_mentions(forward.run_in_place_padded(Array2::<Complex64>::zeros((3, 6)).view_mut()), "real views");
    let mut real = Array2::<f64>::zeros((3, 4));
    assert_mentions(forward.graph().call().in_place("input", "output", real.view_mut()).run(), "holds f64");
}
