//! Calls on raw addresses, which have to check what Rust's borrows check for views.

use crate::direct::{assert_close, field, transform};
use crate::misuse::{assert_says, assert_says_with_names, scaling};
use crate::plans::dft;
use crate::routes::sweep;
use fftx::prelude::*;
use fftx::{RawArray, Result, Stream};

/// Reals that count from 0, and a graph that runs among them.
struct Arena {
    reals: Vec<f64>,
    compiled: CompiledGraph,
}

/// The position of an array's first real, and its strides.
type Place = (usize, [isize; 2]);

impl Arena {
    fn new(graph: &Graph) -> Self {
        Self {
            reals: (0..64).map(f64::from).collect(),
            compiled: compile_graph(&Context::new(), graph).unwrap(),
        }
    }

    fn address(&mut self, position: usize) -> u64 {
        self.reals.as_mut_ptr().wrapping_add(position) as u64
    }

    fn strided(&mut self, (position, strides): Place) -> RawArray {
        RawArray::strided(self.address(position), &strides)
    }

    fn run(&mut self, inputs: &[RawArray], outputs: &[RawArray]) -> Result<()> {
        // SAFETY: every array of these tests either lies inside the reals, or is one that the call promises to refuse.
        unsafe { self.compiled.run_raw(inputs, outputs) }
    }

    /// Runs [`scaling`] with a = 2.
    fn double(&mut self, x: RawArray, y: RawArray) -> Result<()> {
        self.run(&[x, RawArray::scalar(2.0)], &[y])
    }
}

/// The position of each real of a complex array of 2 × 3.
fn positions((first, [row, column]): Place) -> Vec<usize> {
    let elements = (0..6).map(|at| first.wrapping_add_signed(2 * (at / 3 * row + at % 3 * column)));
    elements.flat_map(|re| [re, re + 1]).collect()
}

const OVERLAP: &str = "overlap: give the output memory of its own, or exactly the address of an input";

#[test]
fn arrays_that_are_apart_side_by_side_or_exactly_in_place() {
    for (x, y) in [
        ((0, [3, 1]), (12, [3, 1])),
        ((11, [-3, -1]), (13, [1, 2])),
        ((0, [0, 1]), (6, [3, 1])),
        ((0, [6, 2]), (2, [6, 2])),
        ((6, [6, 1]), (0, [6, 1])),
        ((4, [3, 1]), (4, [3, 1])),
        ((4, [3, 1]), (4, [1, 2])),
        ((20, [3, 1]), (20, [-4, -1])),
    ] {
        let mut arena = Arena::new(&scaling());
        let mut wanted = arena.reals.clone();
        positions(x).into_iter().zip(positions(y)).for_each(|(from, to)| wanted[to] = 2.0 * from as f64);
        let [from, to] = [x, y].map(|place| arena.strided(place));
        arena.double(from, to).unwrap();
        assert_eq!(arena.reals, wanted, "{x:?} to {y:?}");
    }
}

#[test]
fn every_partial_overlap_is_refused() {
    let mut arena = Arena::new(&scaling());
    let strides = [[3, 1], [1, 2], [-3, 1], [6, 2], [7, -1]];
    for (from, to) in strides.iter().flat_map(|&from| strides.map(|to| (from, to))) {
        for (x, y) in (8..40).filter(|&first| first != 24).map(|first| ((24, from), (first, to))) {
            if positions(x).iter().any(|real| positions(y).contains(real)) {
                let [from, to] = [x, y].map(|place| arena.strided(place));
                assert_says_with_names(
                    arena.double(from, to),
                    &format!(r#"the input "x" and the output "y" {OVERLAP}"#),
                );
            }
        }
    }
    assert!(arena.reals.iter().copied().eq((0..64).map(f64::from)));
}

#[test]
fn split_parts_and_outputs_may_not_meet() {
    let mut arena = Arena::new(&scaling());
    let [a, b, c] = [0, 6, 12].map(|position| arena.address(position));
    let split = |re, im| RawArray::split(re, im, &[3, 1]);
    for (x, y) in [(split(a, b), split(a, c)), (split(a, b), split(b, a)), (RawArray::dense(a), split(a, c))]
    {
        assert_says_with_names(arena.double(x, y), &format!(r#"the input "x" and the output "y" {OVERLAP}"#));
    }
    for y in [split(c, c), split(c, c + 8)] {
        assert_says_with_names(
            arena.double(split(a, b), y),
            &format!(r#"the output "y" and the output "y" {OVERLAP}"#),
        );
    }
    arena.double(split(a, b), split(a, b)).unwrap();
    assert_eq!(arena.reals[10..13], [20.0, 22.0, 12.0]);

    let builder = GraphBuilder::new();
    let [p, q] = ["p", "q"].map(|name| builder.input::<f64>(name, GridBox::from_extents([6])));
    builder.output("sum", p + q);
    builder.output("product", p * q);
    let mut arena = Arena::new(&builder.finish().unwrap());
    let [a, b] = [0, 6].map(|position| RawArray::dense(arena.address(position)));
    let error = arena.run(&[a, a], &[b, b]).unwrap_err().to_string();
    assert!(error.starts_with(r#"the output "sum" and the output "product" overlap"#), "{error}");
    arena.run(&[a, a], &[a, b]).unwrap();
    assert_eq!(arena.reals[..12], [0.0, 2.0, 4.0, 6.0, 8.0, 10.0, 0.0, 1.0, 4.0, 9.0, 16.0, 25.0]);
}

#[test]
fn descriptions_that_cannot_be_an_array() {
    let mut arena = Arena::new(&scaling());
    let (x, y) = (RawArray::dense(arena.address(0)), arena.address(32));
    let misplaced = |address: u64| {
        format!("is at {address:#x}, which is null, too near an end of memory, or not a multiple of 8 bytes")
    };
    for (output, text) in [
        (RawArray::dense(0), misplaced(0)),
        (RawArray::dense(y + 4), misplaced(y + 4)),
        (RawArray::split(y, 0, &[3, 1]), misplaced(0)),
        (RawArray::strided(16, &[-3, 1]), misplaced(16)),
        (RawArray::dense(u64::MAX - 7), misplaced(u64::MAX - 7)),
        (RawArray::strided(y, &[1; 5]), "has 5 strides, but the plan has 2 axes".into()),
        (RawArray::strided(y, &[2, 1]), "has strides, [2, 1], that make elements meet".into()),
        (RawArray::strided(y, &[0, 1]), "has strides, [0, 1], that make elements meet".into()),
        (
            RawArray::strided(y, &[1, isize::MIN]),
            format!("has the strides [1, {}], which reach past any memory", isize::MIN),
        ),
        (RawArray::scalar(1.0), "is a scalar's value, but needs an address".into()),
    ] {
        assert_says_with_names(arena.double(x, output), &format!(r#""y": output array {text}"#));
    }
    let (a, y) = (RawArray::split(y, y + 8, &[1, 1]), RawArray::dense(y + 16));
    assert_says_with_names(arena.run(&[x], &[y]), "the call has 1 inputs and 1 outputs");
    assert_says_with_names(
        arena.run(&[x, a], &[y]),
        r#""a": input array is split, but the plan's values are real"#,
    );
}

#[test]
fn a_plan_for_the_cpu_takes_no_device_arrays() {
    let compiled = compile(&Context::new(), &dft(GridBox::from_extents([2]))).unwrap();
    // SAFETY: there is no device, so nothing is queued.
    let result = unsafe { compiled.run_on_device(RawArray::dense(64), RawArray::dense(128), Stream(0)) };
    assert_says(result, "the plan was compiled for the CPU: use a context with Device::Cuda");
}

#[test]
fn a_real_transform_in_place_with_no_padding_between_its_input_rows() {
    sweep([[1, 8], [5, 6], [12, 33]].map(GridBox::from_extents), 1, |context, &grid| {
        let (half, values) = (grid.half_spectrum(1), field::<2, f64>(grid, 1));
        let plan = plan_dft::<2, f64, Complex64>([Kind::Dft; 2], grid, half, grid).unwrap();
        let mut memory = vec![Complex64::ZERO; half.size()];
        bytemuck::cast_slice_mut(&mut memory)[..grid.size()].copy_from_slice(values.as_slice().unwrap());
        let array = [RawArray::dense(memory.as_mut_ptr() as u64)];
        // SAFETY: the memory holds either array.
        unsafe { compile(context, &plan).unwrap().graph().run_raw(&array, &array) }.unwrap();
        assert_close(&memory, &transform(grid, &values, half), (context, grid));
    });
}
