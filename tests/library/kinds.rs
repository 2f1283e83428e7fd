//! The accuracy of every kind of transform at every short length, against direct sums.

use crate::direct::{apply, field};
use crate::routes::sweep;
use fftx::ndarray::{ArrayD, IxDyn};
use fftx::prelude::*;
use fftx::{Number, Scalar, reference};

const DOUBLE: f64 = 2e-15;
const SINGLE: f64 = 6e-7;

fn error<A: Number, B: Number>(found: &ArrayD<A>, wanted: &ArrayD<B>) -> f64 {
    let pairs = || found.iter().zip(wanted).map(|(a, b)| (a.to_complex(), b.to_complex()));
    (pairs().map(|(a, b)| (a - b).norm_sqr()).sum::<f64>() / pairs().map(|(_, b)| b.norm_sqr()).sum::<f64>())
        .sqrt()
}

/// Runs `plan` on dense noise in both precisions.
fn assert_accurate<const D: usize, In: Scalar, Out: Scalar>(context: &Context, plan: Plan<D, In, Out>) {
    let narrow = field::<D, In>(plan.input_box(), 7).mapv(|value| In::Single::from_complex(value.into()));
    let values = narrow.mapv(|value| In::from_complex(value.to_complex()));
    let wanted = reference::evaluate(&plan, values.view()).unwrap();
    let errors = [
        error(&apply(context, &plan, &values), &wanted),
        error(&apply(context, &plan.clone().single(), &narrow), &wanted),
    ];
    assert!(errors[0] <= DOUBLE && errors[1] <= SINGLE, "{errors:?} with {context:?} for\n{}", plan.graph());
}

/// `kind` on `n` points along the last axis of `batch` pencils.
fn batched<In: Scalar, Out: Scalar>(kind: Kind, n: usize, batch: usize) -> Option<Plan<2, In, Out>> {
    let [input, output] = kind.extents(n).ok()?.map(|extent| GridBox::from_extents([batch, extent]));
    Some(plan_dft([Kind::Identity, kind], input, output, GridBox::from_extents([batch, n])).unwrap())
}

#[test]
fn complex_dfts_of_every_length() {
    sweep(1..=512, 2, |context, &n| {
        let kind = [Kind::Dft, Kind::Idft][n / 2 % 2];
        assert_accurate(context, batched::<Complex64, Complex64>(kind, n, 1).unwrap());
        if n <= 128 || n % 8 == 3 {
            assert_accurate(context, batched::<Complex64, Complex64>(kind.inverse(), n, 9).unwrap());
        }
    });
}

#[test]
fn real_dfts_of_every_length() {
    sweep(1..=512, 2, |context, &n| {
        let whole = GridBox::from_extents([if n <= 64 || n % 5 == 0 { 9 } else { 1 }, n]);
        let (half, kinds) = (whole.half_spectrum(1), |kind| [Kind::Identity, kind]);
        assert_accurate::<2, f64, Complex64>(
            context,
            plan_dft(kinds(Kind::Dft), whole, half, whole).unwrap(),
        );
        assert_accurate::<2, Complex64, f64>(
            context,
            plan_dft(kinds(Kind::Idft), half, whole, whole).unwrap(),
        );
    });
}

#[test]
fn the_other_kinds_at_every_length_to_64_and_some_beyond() {
    let mut random = fastrand::Rng::with_seed(3);
    let kinds = Kind::ALL.into_iter().filter(|kind| kind.sign().is_none());
    let lengths = |kind: Kind| {
        let long: Vec<usize> =
            (0..6).map(|_| random.usize(33..1000) * 2).chain([131, 675, 128, 2048]).collect();
        // The lapped transforms have half as many frequencies as points.
        let last = if matches!(kind, Kind::Mdct | Kind::Imdct) { 128 } else { 64 };
        (1..=last).chain(long).map(move |n| (kind, n))
    };
    sweep(kinds.flat_map(lengths).collect::<Vec<_>>(), 6, |context, &(kind, n)| {
        // One short pencil has too few outputs for its norm to be typical.
        for batch in [if n < 8 { 3 } else { 1 }, 9].into_iter().filter(|&batch| n <= 700 || batch == 1) {
            batched::<f64, f64>(kind, n, batch).into_iter().for_each(|plan| assert_accurate(context, plan));
        }
    });
}

/// The reference's sums skip zeros and unwanted outputs, so it checks a dense transform at a sample of them.
#[test]
fn large_primes_in_both_precisions() {
    sweep([161, 46349, 65537, 112501], 1, |context, &n| {
        let whole = GridBox::from_extents([n]);
        let plan = plan_dft::<1, Complex64, Complex64>([Kind::Dft], whole, whole, whole).unwrap();
        let narrow = field::<1, Complex64>(whole, 7).mapv(Complex32::from_complex);
        let values = narrow.mapv(Number::to_complex);
        let (double, single) = (apply(context, &plan, &values), apply(context, &plan.single(), &narrow));
        for start in [0, n / 3, n - 50] {
            let part = GridBox::new([start as i64], [start as i64 + 49]);
            let sample = plan_dft::<1, Complex64, Complex64>([Kind::Dft], whole, part, whole).unwrap();
            let wanted = reference::evaluate(&sample, values.view()).unwrap();
            let at = |k: IxDyn| start + k[0];
            let errors = [
                error(&ArrayD::from_shape_fn(vec![50], |k| double[at(k)]), &wanted),
                error(&ArrayD::from_shape_fn(vec![50], |k| single[at(k)]), &wanted),
            ];
            assert!(errors[0] <= DOUBLE && errors[1] <= SINGLE, "{errors:?} at {n} with {context:?}");
        }
    });
}

#[test]
fn each_kind_is_undone_by_its_inverse() {
    for kind in Kind::ALL.into_iter().filter(|kind| !matches!(kind, Kind::Mdct | Kind::Imdct)) {
        let [there, back] =
            [kind, kind.inverse()].map(|kind| batched::<Complex64, Complex64>(kind, 16, 3).unwrap());
        let values = field(there.input_box(), 1);
        let found = apply(&Context::new(), &chain(there, back).unwrap(), &values);
        assert!(
            error(&found, &values.mapv(|value: Complex64| value * kind.round_trip(16))) < DOUBLE,
            "{kind:?}"
        );
    }
}

#[test]
fn overlapping_blocks_undo_the_mdct() {
    for m in [6, 7] {
        let signal = field::<1, f64>(GridBox::from_extents([3 * m]), 1);
        let blocks = ArrayD::from_shape_fn(vec![2, 2 * m], |at| signal[at[0] * m + at[1]]);
        let plan = chain(
            batched::<f64, f64>(Kind::Mdct, 2 * m, 2).unwrap(),
            batched::<f64, f64>(Kind::Imdct, 2 * m, 2).unwrap(),
        );
        let back = apply(&Context::new(), &plan.unwrap(), &blocks);
        let added = ArrayD::from_shape_fn(vec![m], |at| {
            (back[[0, m + at[0]]] + back[[1, at[0]]]) / Kind::Mdct.round_trip(2 * m)
        });
        assert!(error(&added, &ArrayD::from_shape_fn(vec![m], |at| signal[m + at[0]])) < DOUBLE, "{m}");
    }
}

#[test]
fn the_problems_of_a_batch_do_not_touch_each_other() {
    for (kind, n) in
        Kind::ALL.into_iter().filter(|kind| kind.sign().is_none()).flat_map(|kind| [(kind, 64), (kind, 94)])
    {
        let Some(plan) = batched::<f64, f64>(kind, n, 10) else { continue };
        let clean = field(plan.input_box(), 1);
        let mut dirty = clean.clone();
        dirty[[4, 2]] = f64::NAN;
        let [clean, dirty] = [clean, dirty].map(|values| apply(&Context::new(), &plan, &values));
        assert!(
            clean.indexed_iter().all(|(at, value)| at[0] == 4 || dirty[&at] == *value),
            "{kind:?} on {n}"
        );
    }
}
