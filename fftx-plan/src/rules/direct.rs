//! A short DFT by its sums, with lanes on the frequencies, for a length whose factors leave none on the positions.
//! With s and d the sum and the difference of x(j) and x(n − j), and θ = ±2π·jk/n, for j and k up to n/2:
//!
//! ```text
//! y(k), y(n − k) = Σ s·cos θ ± i·Σ d·sin θ
//! ```
//!
//! A pencil is one block, so it may be overwritten in place.

use super::{End, Expander};
use crate::affine::{Affine, Index};
use crate::problem::{Transform, Window, Wrap};
use crate::spl::map::{Arm, Parts};
use crate::spl::view::Arrangement;
use crate::spl::{Diagonal, Formula, Map, SmallDft, Tag, Twiddle};
use fftx_core::element::Element;

fn only(value: i64) -> Window {
    Window { start: value, len: 1 }
}

/// The arms to the positions in `window` of `value`, where `side` is 0, and of its mirror image, where it is 1.
fn mirrored(value: Affine, side: Index, length: usize, window: Window) -> Vec<Arm> {
    let own = Arm::from(value.clone()).within(&value, Window::first(length / 2 + 1));
    let image = Arm::from(Affine::from(length as i64) - value.clone())
        .within(&value, Window { start: 1, len: (length - 1) / 2 });
    let arms = (0..).zip([own, image]).map(|(at, arm)| arm.within(&side.into(), only(at)));
    arms.flat_map(|arm| arm.wrapped(window, length, Wrap::Cyclic)).collect()
}

/// The arms between `real`, which counts the parts of s and then those of d, and the index of the two.
fn by_parts(real: Index, parts: [Parts; 4]) -> Vec<Arm> {
    let arm = |(at, parts)| Arm { parts, ..Arm::from(Affine::from(at / 2)) }.within(&real.into(), only(at));
    (0..).zip(parts).map(arm).collect()
}

pub(super) fn formula(expander: &mut Expander, problem: &Transform, [from, to]: [End; 2]) -> Formula {
    let ((axis, line, direction), width) = (problem.line(), expander.target.width());
    let (length, half) = (line.length, line.length / 2 + 1);
    let index = |letter: u8, extent: usize| Index::new(letter, axis, 1, extent);
    let (position, chunk, lane) = (index(b'j', half), index(b'd', half.div_ceil(width)), index(b'm', width));
    let (side, sum, real) = (index(b'h', 2), index(b'k', 2), index(b'r', 4));
    let frequency = Affine::number(&[chunk, lane]);
    let array = |window: Window, value: Affine, digits: Vec<Index>| Map {
        whole: Index::position(axis, window.len),
        digits,
        arms: mirrored(value, side, length, window),
    };

    // Each part meets the roots as a real value. The products with the wrong part of a root are dropped.
    let [re, im] = [0, 1].map(|part| [Some((part, 1.0)), None]);
    let apart = Map { whole: sum, digits: vec![chunk, real], arms: by_parts(real, [re, im, re, im]) };
    let sines = [(1, 1.0), (0, -1.0)].map(|part| [None, Some(part)]);
    let together =
        Map { whole: sum, digits: vec![position, real], arms: by_parts(real, [re, im, sines[0], sines[1]]) };
    let table = Arrangement::new(&[position, chunk], Element::Complex, Some(lane), |len| len);
    let roots = Twiddle { period: length, position: position.into(), frequency: frequency.clone(), table };
    let block = vec![
        Formula::Dft(SmallDft { from: side, to: sum, sign: 1 }),
        Formula::Gather(apart),
        Formula::Diagonal(Diagonal::Twiddle(roots.into()), direction.kind.sign() == Some(-1)),
        Formula::Scatter(together),
        Formula::Dft(SmallDft { from: sum, to: side, sign: 1 }),
    ];
    let mut loops = expander.outer_loops(&expander.batch(problem), expander.is_pass);
    loops.push((lane, Tag::Lanes));
    Formula::Compose(vec![
        from.formula(),
        Formula::Gather(array(line.input, position.into(), vec![lane, position, side])),
        Formula::sums(&loops, Formula::Compose(block)),
        Formula::Scatter(array(line.output, frequency, vec![chunk, lane, side])),
        to.formula().adjoint(),
    ])
}
