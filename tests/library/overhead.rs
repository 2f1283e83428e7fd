//! What a repeated call costs beyond its code, counted in allocations.

use crate::misuse::scaling;
use crate::plans::dft;
use fftx::ndarray::{Array1, Array2, s};
use fftx::prelude::*;
use fftx::{Element, ForeignArray, Precision, RawArray};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it forwards to the system's allocator, and its counter needs no memory.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: by the caller's promise.
        unsafe { System.alloc(layout) }
    }

    /// Other tests measure memory, and count on zeros that are not resident.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: by the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: by the caller's promise.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The allocations of the second call.
fn allocations(mut call: impl FnMut() -> fftx::Result<()>) -> usize {
    call().unwrap();
    let before = ALLOCATIONS.get();
    call().unwrap();
    ALLOCATIONS.get() - before
}

#[test]
fn a_repeated_run_of_a_plan_allocates_nothing() {
    for n in [64, 1 << 15] {
        let compiled = compile(&Context::new().with_threads(1), &dft(GridBox::from_extents([n]))).unwrap();
        let [x, mut y] = [(); 2].map(|()| Array1::<Complex64>::zeros(n));
        assert_eq!(allocations(|| compiled.run(x.view(), y.view_mut())), 0);
        assert_eq!(allocations(|| compiled.run_at((x.slice(s![..;-1]), [0]), (y.view_mut(), [0]))), 0);
        assert_eq!(allocations(|| compiled.run_in_place(y.view_mut())), 0);
        let [from, to] = [x.as_ptr(), y.as_mut_ptr()].map(|address| [RawArray::dense(address as u64)]);
        // SAFETY: both arrays are dense on the plan's box.
        assert_eq!(allocations(|| unsafe { compiled.graph().run_raw(&from, &to) }), 0);
    }
}

#[test]
fn a_call_by_name_allocates_only_its_list() {
    let compiled = compile_graph(&Context::new(), &scaling()).unwrap();
    let [x, mut y] = [(); 2].map(|()| Array2::<Complex64>::zeros((2, 3)));
    let call =
        || compiled.call().input("x", (x.view(), [0, 0])).scalar("a", 2.0).output("y", y.view_mut()).run();
    assert_eq!(allocations(call), 1);
}

#[test]
fn a_repeated_run_on_foreign_arrays_allocates_nothing() {
    let compiled = compile(&Context::new().with_threads(1), &dft(GridBox::from_extents([8]))).unwrap();
    let mut memory = [[Complex64::ONE; 10]; 2];
    let [input, output] = memory.each_mut().map(|values| ForeignArray {
        name: None,
        address: values.as_mut_ptr().expose_provenance() as u64,
        imaginary: None,
        element: Element::Complex,
        precision: Precision::Double,
        rank: 1,
        lo: &[-1, 0, 0, 0],
        hi: &[8, 0, 0, 0],
        strides: &[1, 0, 0, 0],
    });
    for input in [input, ForeignArray { name: Some(c"input"), ..input }] {
        // SAFETY: the arrays are those of `memory`, which nothing else uses meanwhile.
        assert_eq!(allocations(|| unsafe { compiled.graph().run_foreign(&[input], &[output], None) }), 0);
    }
    assert_eq!([0, 1, 2, 9].map(|at| memory[1][at].re), [1.0, 8.0, 0.0, 1.0]);
}
