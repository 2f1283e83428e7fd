//! What one round costs for each of its points.

use super::radices::{MAX_PRIME, Place};
use crate::spl::arithmetic::Arithmetic;
use crate::spl::small_dft;
use std::sync::OnceLock;

/// Counts additions. With constant factors carried into fused multiply-adds, a block has no other instructions.
struct Additions(usize);

impl Arithmetic for Additions {
    /// Whether the value may differ from zero.
    type Real = bool;
    const ZERO: bool = false;

    fn add(&mut self, a: bool, b: bool) -> bool {
        self.0 += usize::from(a && b);
        a || b
    }

    fn multiply(&mut self, a: bool, b: bool) -> bool {
        a && b
    }

    fn scale(&mut self, a: bool, factor: f64) -> bool {
        a && factor != 0.0
    }
}

/// The instructions of a block: whole, and with the upper half of its input zero.
fn instructions(radix: usize) -> [f64; 2] {
    static COUNTED: [OnceLock<[f64; 2]>; MAX_PRIME + 1] = [const { OnceLock::new() }; MAX_PRIME + 1];
    let count = |inputs: usize| {
        let mut additions = Additions(0);
        small_dft::apply(&mut additions, &(0..radix).map(|j| [j < inputs; 2]).collect::<Vec<_>>(), radix, -1);
        additions.0 as f64
    };
    *COUNTED[radix].get_or_init(|| [radix, radix.div_ceil(2)].map(count))
}

/// The arithmetic instructions for each point of a round. The first round of an axis is taken to be pruned.
pub fn arithmetic(radix: usize, place: Place, is_pruned: bool) -> f64 {
    let twiddles = if place.is_last { 0 } else { 4 * (radix - 1) };
    (instructions(radix)[usize::from(place.is_first && is_pruned)] + twiddles as f64) / radix as f64
}

/// How much slower work gets as its `bytes` outgrow a core's first cache.
pub fn crowding(bytes: usize) -> f64 {
    1.0 + 0.08 * (bytes as f64 / 24e3).log2().clamp(0.0, 2.0)
}

/// What a visit to memory costs more, in arithmetic instructions, as its `bytes` outgrow the first and second cache.
pub fn distance(bytes: usize) -> f64 {
    let past = |cache: f64| (bytes as f64 / cache).log2().clamp(0.0, 1.0);
    Core::VISIT * (past(32e3) + 2.0 * past(600e3))
}

/// A core with vector registers.
#[derive(Clone, Copy, Debug)]
pub struct Core {
    pub lanes: usize,
    pub registers: usize,
}

impl Core {
    /// The cost of taking a complex vector to the first cache and back, in arithmetic instructions.
    pub const VISIT: f64 = 5.0;

    /// The cost of a round for each complex vector, in arithmetic instructions.
    pub fn round(self, radix: usize, place: Place, is_pruned: bool) -> f64 {
        // Each halving of the block that does not fit the registers sends its values to the stack once more.
        let levels = (2.0 * radix as f64 / self.registers as f64).log2().max(1.0);
        let spilled = (2 * radix + 4).saturating_sub(self.registers) as f64
            * levels
            * if place.is_first && is_pruned { 0.7 } else { 1.0 };
        arithmetic(radix, place, is_pruned) + Self::VISIT + (3.0 * spilled + 16.0) / radix as f64
    }

    /// The cost of a pencil's direct sums, with `access` more for each vector of the output.
    pub fn direct(self, length: usize, access: f64) -> f64 {
        let half = length / 2 + 1;
        let chunk = 7.0 * half as f64 + 2.0 * (2.0 * Self::VISIT + access);
        8.0 * half as f64 + self.vectors(half) * chunk + 32.0
    }

    /// The cost of transposing one complex vector.
    pub fn transpose(self) -> f64 {
        2.0 * f64::from(self.lanes.ilog2())
    }

    /// The lanes that `extent` neighbours take, for each of them.
    pub fn padding(self, extent: usize) -> f64 {
        self.vectors(extent) * self.lanes as f64 / extent as f64
    }

    /// The vectors that `extent` neighbours take.
    pub fn vectors(self, extent: usize) -> f64 {
        extent.div_ceil(self.lanes) as f64
    }
}
