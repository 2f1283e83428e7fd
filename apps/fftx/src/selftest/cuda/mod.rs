//! Checks of plans that run on a GPU's own memory and on the caller's streams.

mod card;
mod graphs;
mod layouts;
mod refusals;
mod streams;
mod subject;

pub use card::Card;

use super::tally::Tally;
use crate::case::{Case, free_space};
use fftx::prelude::*;
use fftx::{Result, Scalar};
use subject::Subject;

/// The most points in a box under `--quick`.
const QUICK_POINTS: usize = 128 * 128 * 128;
const TOO_LARGE: &str = "too large for --quick";
const OVERSIZED: &str = "a plan too large for the card";
const CONVOLUTIONS: [Case; 6] = [
    Case::Hockney130,
    Case::FreeSpace([41, 56, 47]),
    Case::FreeSpace([100; 3]),
    Case::FreeSpace([128; 3]),
    Case::FreeSpace([200, 150, 180]),
    Case::FreeSpace([256; 3]),
];
const TRANSFORMS: [[usize; 3]; 3] = [[64; 3], [45, 56, 39], [96, 120, 250]];
const LONG_LINES: [usize; 2] = [1 << 20, 65537];
/// For layouts and streams: a plan of a few launches, and one whose slabs take streams of their own.
const ARRANGED: [Case; 2] = [Case::FreeSpace([41, 56, 47]), Case::FreeSpace([128; 3])];

struct Checks<'a> {
    tally: &'a mut Tally,
    card: &'a Card,
    quick: bool,
}

pub fn check(tally: &mut Tally, card: &Card, quick: bool) {
    let mut checks = Checks { tally, card, quick };
    for case in CONVOLUTIONS {
        checks.plan(format!("convolution {case}"), case.plan(), Subject::repeated);
    }
    for extents in TRANSFORMS {
        checks.transforms(extents);
    }
    for length in LONG_LINES {
        checks.transforms([length]);
        checks.plan(format!("convolution {length}"), free_space([length]), Subject::repeated);
    }
    for case in ARRANGED {
        for (name, check) in [
            ("strided, reversed and ghosted arrays", layouts::check as Check<3, f64, f64>),
            ("after a slow producer", streams::after_producer),
            ("two streams in turn", streams::two_streams),
            ("several threads", streams::several_threads),
            ("in the caller's graph", streams::captured),
        ] {
            checks.plan(format!("{name}, {case}"), case.plan(), check);
        }
    }
    checks.tally.check("a graph with scalars, split and in place", || graphs::check(card));
    checks.plan("null, misaligned and overlapping arrays".into(), ARRANGED[0].plan(), refusals::bad_arrays);
    if quick {
        // compute-sanitizer would count the refused allocation as an error.
        checks.tally.skip(OVERSIZED, TOO_LARGE);
    } else {
        checks.tally.check(OVERSIZED, || refusals::too_large(card));
    }
    checks.plan("the next plan".into(), ARRANGED[0].plan(), Subject::repeated);
}

type Check<const D: usize, In, Out> = fn(&Subject<D, In, Out>) -> anyhow::Result<String>;

impl Checks<'_> {
    fn plan<const D: usize, In: Scalar, Out: Scalar>(
        &mut self,
        name: String,
        plan: Result<Plan<D, In, Out>>,
        check: Check<D, In, Out>,
    ) {
        match plan {
            Ok(plan)
                if self.quick && plan.input_box().size().max(plan.output_box().size()) > QUICK_POINTS =>
            {
                self.tally.skip(name, TOO_LARGE);
            }
            plan => self.tally.check(name, || check(&Subject::new(self.card, &plan?)?)),
        }
    }

    fn transforms<const D: usize>(&mut self, extents: [usize; D]) {
        let whole = GridBox::from_extents(extents);
        let half = whole.half_spectrum(D - 1);
        let name = |kind: &str| format!("{kind} {}", extents.map(|extent| extent.to_string()).join("x"));
        for (label, kind) in [("complex DFT", Kind::Dft), ("complex IDFT", Kind::Idft)] {
            let plan = plan_dft::<D, Complex64, Complex64>([kind; D], whole, whole, whole);
            self.plan(name(label), plan, Subject::repeated);
        }
        let forward = plan_dft::<D, f64, Complex64>([Kind::Dft; D], whole, half, whole);
        self.plan(name("real DFT"), forward, Subject::repeated);
        let inverse = plan_dft::<D, Complex64, f64>([Kind::Idft; D], half, whole, whole);
        self.plan(name("real IDFT"), inverse, Subject::repeated);
    }
}
