//! Bluestein's rule, for lengths with a large prime factor. Since 2jk = j² + k² − (k − j)², with the chirp
//! c(t) = exp(±πi·t²/n):
//!
//! ```text
//! DFT(n) → diag(c) · Conv(c*) · diag(c)
//! ```
//!
//! The convolution is Toeplitz, so it is pruned by both windows and runs at any length that holds them.

use super::{End, Expander, RuleTree, convolution};
use crate::problem::{Band, Transform, Window};
use crate::spl::Formula;
use crate::table::{Origin, Phase};
use fftx_core::stencil::Parity;

/// The convolution along the transformed axis of `problem`.
pub fn band(problem: &Transform) -> Band {
    let (_, line, _) = problem.line();
    Band {
        inputs: line.input.len,
        output: Window::first(line.output.len),
        period: None,
        parity: Parity::None,
    }
}

pub(super) fn formula(
    expander: &mut Expander,
    problem: &Transform,
    child: &RuleTree,
    mut ends: [End; 2],
) -> Formula {
    let (axis, line, direction) = problem.line();
    let sign = direction.kind.sign().expect("Bluestein's rule takes a DFT");
    let chirp = |sign: i64, window: Window| Phase {
        period: 2 * line.length,
        exponent: [0, 0, sign],
        scale: 1,
        window,
    };
    for (side, window) in [line.input, line.output].into_iter().enumerate() {
        ends[side].factors.push(Formula::Diagonal(expander.phases(chirp(sign, window), axis), side == 1));
    }
    let offsets = band(problem).offsets();
    let kernel =
        chirp(-sign, Window { start: offsets.start + line.output.start - line.input.start, ..offsets });
    convolution::formula(expander, child, Origin::Chirp(kernel, offsets.start), ends)
}
