//! Optimisations, by counting and by what `explain` says.

use crate::plans::{cube, dft, gaussian, spectral};
use fftx::prelude::*;
use fftx::{Counts, Error, Scalar, explain};

fn counts<const D: usize>(extents: [usize; D]) -> Counts {
    explain(&Context::new(), &gaussian(extents)).unwrap().counts()
}

#[test]
fn a_free_space_convolution_never_holds_or_transforms_the_padded_cube() {
    for n in [64, 128, 256] {
        let (counts, points) = (counts([n; 3]), n.pow(3) as f64);
        let inputs = |bytes: usize| bytes as f64 / (8.0 * points);
        assert_eq!(counts.passes, 3);
        assert!((2.0..2.3).contains(&inputs(counts.scratch_bytes)), "{n}: {counts}");
        assert!((1.0..1.35).contains(&inputs(counts.table_bytes)), "{n}: {counts}");
        // Two real transforms of 8n³ points, at the usual 2.5·N·log2(N) each.
        let padded = 5.0 * 8.0 * points * (8.0 * points).log2();
        assert!(counts.flops < 0.55 * padded, "{n}: {} of the padded flops", counts.flops / padded);
    }
}

#[test]
fn awkward_sizes_have_no_cliff() {
    let cost = |n: usize| counts([n; 3]).flops / (n.pow(3) as f64 * (n as f64).log2());
    let base = cost(128);
    for n in [61, 65, 67, 97, 101, 127, 129, 131, 257] {
        assert!(cost(n) < 2.0 * base, "a point of {n}³ costs {} times one of 128³", cost(n) / base);
    }
}

#[test]
fn sizes_pass_31_bits() {
    for extents in [[1024; 3], [1500, 1400, 1300], [2, 50_000, 50_000]] {
        let (counts, points) = (counts(extents), extents.iter().product::<usize>());
        assert!((16 * points..40 * points).contains(&counts.scratch_bytes), "{extents:?}: {counts}");
    }
    let longest = explain(&Context::new(), &dft(GridBox::from_extents([1 << 30]))).unwrap();
    assert!(longest.counts().bytes >= 32.0 * f64::from(1 << 30));
}

#[test]
fn a_plan_that_cannot_fit_says_how_much_it_needs() {
    let grid = GridBox::from_extents([1 << 22; 3]);
    let stencil = Stencil::<3, f64>::separable([Parity::Even; 3], 1, |_, _, _| 1.0);
    let error = convolve(&stencil, grid, grid).unwrap_err().to_string();
    assert!(error.contains("needs 512.0 EiB of memory"), "{error}");

    let error = compile(&Context::new(), &gaussian([1 << 14; 3])).unwrap_err();
    assert!(matches!(error, Error::Memory { .. }) && error.to_string().contains("TiB of memory"), "{error}");
}

#[track_caller]
fn assert_explains<In: Scalar, Out: Scalar>(plan: fftx::Result<Plan<3, In, Out>>, wanted: &str) {
    let text = explain(&Context::new(), &plan.unwrap()).unwrap().to_string();
    assert!(text.contains(wanted), "{wanted:?} is not in\n{}", text.split("== Rule tree").next().unwrap());
}

#[test]
fn explain_names_the_promotions() {
    let (part, whole) = (cube(0, 1), cube(0, 3));
    let fused = spectral::<3, f64, f64>([part, whole, whole, part], |_| 1.0);
    assert_explains(Ok(fused), "= IOPrunedMDRConv(");
    assert_explains(chain(zero_embed_box(part, whole).unwrap(), dft(whole)), "= PrunedMDDFT(");
    let inverse = plan_dft::<3, Complex64, Complex64>([Kind::Idft; 3], whole, whole, whole).unwrap();
    assert_explains(chain(inverse, extract_box(whole, part).unwrap()), "= PrunedIMDDFT(");
    assert_explains::<f64, Complex64>(plan_dft([Kind::Dft; 3], part, whole, whole), "= PrunedMDPRDFT(");
}

#[test]
fn explain_says_why_a_promotion_did_not_fire() {
    let whole = cube(0, 3);
    let first = || chain(dft(whole), kernel(|k| k[0] as f64, whole, 1.0).unwrap());
    assert_explains(first().unwrap().then(dft(whole)), "because both transforms are Dft on axis 0");
    let larger = plan_dft::<3, _, Complex64>([Kind::Idft; 3], whole, whole, cube(0, 4)).unwrap();
    assert_explains(
        first().unwrap().then(larger),
        "because the transform boxes (0,0,0)..=(3,3,3) and (0,0,0)..=(4,4,4) differ",
    );
}

#[test]
fn a_small_window_of_a_huge_transform_costs_what_the_window_costs() {
    let (window, whole) = (cube(0, 15), cube(0, 8191));
    let zoom: Plan<3, Complex64, Complex64> =
        spectral([window, whole, window, window], |k| 1.0 / (1 + k[0]) as f64);
    assert!(compile(&Context::new(), &zoom).unwrap().counts().scratch_bytes < 1 << 20);
    crate::direct::assert_right(&Context::new(), &zoom, 1);

    let (window, whole) = (GridBox::from_extents([1000]), GridBox::from_extents([1 << 30]));
    let pruned: Plan<1, Complex64, Complex64> = plan_dft([Kind::Dft], window, window, whole).unwrap();
    assert!(compile(&Context::new(), &pruned).unwrap().counts().flops < 1e6);
}

#[test]
fn a_thin_box_is_not_padded_to_whole_vectors() {
    for extents in [[2, 2, 100_000], [1, 2, 200_000], [200_000, 2, 1]] {
        let (counts, input) = (counts(extents), 8 * 400_000);
        assert!(
            counts.scratch_bytes + counts.local_bytes + counts.table_bytes < 16 * input,
            "{extents:?}: {counts}"
        );
    }
}

#[test]
fn a_short_transform_is_one_pass_through_no_scratch() {
    for n in [16, 60, 64, 100, 128] {
        let counts = explain(&Context::new(), &dft(GridBox::from_extents([n]))).unwrap().counts();
        assert_eq!((counts.passes, counts.scratch_bytes), (1, 0), "{n}: {counts}");
        assert!(n > 64 || counts.local_bytes == 0, "{n}: {counts}");
    }
}

#[test]
fn a_short_transform_fills_its_lanes() {
    // The other routes have vectors of one width.
    let context = Context::new().with_route(fftx::Route::Avx512);
    for n in [16, 31, 64].into_iter().filter(|_| fftx::Route::Avx512.check().is_ok()) {
        let counts = explain(&context, &dft(GridBox::from_extents([n])).single()).unwrap().counts();
        let (flops, instructions) = if n == 31 { (4.0 * 31.0, 5.0) } else { (7.0 * (n as f64).log2(), 3.0) };
        assert!(
            counts.flops < flops * n as f64 && counts.instructions < instructions * n as f64,
            "{n}: {counts}"
        );
    }
}

#[test]
fn a_long_chain_reuses_its_scratch() {
    let grid = cube(0, 31);
    let step = || kernel::<3, f64, f64>(|k| 1.0 + k[2] as f64 / 1e3, grid, 1.0).unwrap();
    let plan = (1..20).fold(step(), |plan, _| plan.then(step()).unwrap());
    assert!(compile(&Context::new(), &plan).unwrap().counts().scratch_bytes < 3 * 8 * grid.size());
    crate::direct::assert_right(&Context::new(), &plan, 1);
}
