//! The width of the vectors. A short problem may leave the widest half empty, or need long blocks to fill them.

use super::Chooser;
use crate::kernel::{Op, Program};

/// A program that costs more than this has work enough for the widest vectors.
const SHORT: f64 = 6000.0;
/// If half the width costs this many times as much, the lanes are full and no narrower vector can gain.
const FULL: f64 = 1.3;
/// The cost of starting a pass.
const PASS: f64 = 60.0;

/// The time of a run, in arithmetic instructions.
fn cost(program: &Program) -> f64 {
    let width = program.target.width();
    let of = |op: &Op| match op.access() {
        None if matches!(op, Op::Constant(_)) => 0.0,
        None => 1.0,
        Some(_) if matches!(op, Op::Broadcast(_)) => 0.5,
        Some(access) => {
            (if op.writes() { 1.5 } else { 0.5 }) + f64::from((access.mask.count_ones() as usize) < width)
        }
    };
    // Wide vectors take longer to shuffle, and cross cache lines more often.
    let slowness = 1.0 + (width * program.target.precision.bytes()) as f64 / 320.0;
    program.passes.iter().map(|pass| PASS + slowness * pass.total(of)).sum()
}

impl Chooser {
    /// The cheapest of what `make` gives for this chooser's vectors and for narrower ones.
    pub fn best_width<T>(mut self, make: impl Fn(&mut Self) -> T, program: impl Fn(&T) -> &Program) -> T {
        let mut best = make(&mut self);
        let mut least = cost(program(&best));
        let is_short = least < SHORT;
        for target in self.target.widths().skip(1).filter(|_| is_short) {
            self.target = target;
            let made = make(&mut self);
            let cost = self.perturbed(cost(program(&made)));
            if cost < least {
                (best, least) = (made, cost);
            } else if cost > FULL * least {
                break;
            }
        }
        best
    }
}
