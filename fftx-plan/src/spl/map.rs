//! Index maps: the sparse matrices that pad, split, reorder and mirror one index.

use crate::affine::{Affine, Index, Scope, volume};
use crate::problem::{Window, Wrap};

/// For the real and the imaginary part on the side of the digits: which part of the other side it is, times what.
pub type Parts = [Option<(usize, f64)>; 2];

/// Both parts, as they are.
pub const BOTH: Parts = [Some((0, 1.0)), Some((1, 1.0))];
/// The complex conjugate.
pub const CONJUGATE: Parts = [Some((0, 1.0)), Some((1, -1.0))];

/// `parts` times `factor`.
pub fn scaled(parts: Parts, factor: f64) -> Parts {
    parts.map(|part| part.map(|(part, own)| (part, own * factor)))
}

/// One affine part of a [`Map`].
#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    /// It applies where all of these are at least 0.
    pub guards: Vec<Affine>,
    /// The value of the whole index, from the digits.
    pub position: Affine,
    /// What becomes of the value.
    pub parts: Parts,
}

impl Arm {
    /// The arm only where `value` lies in `window`.
    pub fn within(mut self, value: &Affine, window: Window) -> Self {
        self.guards.extend([value.clone() - window.start, Affine::from(window.end() - 1) - value.clone()]);
        self
    }

    /// The arm for an array that holds only the positions in `window`.
    pub fn onto(self, window: Window) -> Self {
        let position = self.position.clone();
        Self { position: position.clone() - window.start, ..self.within(&position, window) }
    }

    /// The arms that take a position in `0..period` to each place where `window` has it or its continuation.
    pub fn wrapped(self, window: Window, period: usize, wrap: Wrap) -> impl Iterator<Item = Self> {
        let period = period as i64;
        (window.start.div_euclid(period)..=(window.end() - 1).div_euclid(period)).map(move |turn| {
            let sign = if wrap == Wrap::Negacyclic && turn % 2 != 0 { -1.0 } else { 1.0 };
            let (position, parts) = (self.position.clone() + turn * period, scaled(self.parts, sign));
            Self { guards: self.guards.clone(), position, parts }.onto(window)
        })
    }
}

impl From<Affine> for Arm {
    fn from(position: Affine) -> Self {
        Self { guards: Vec::new(), position, parts: BOTH }
    }
}

/// A relation between one index and some digits. A gather gives each value of the digits the sum over its arms. A
/// scatter is the transpose. Where it meets memory, its arms must reach each value of the whole index once.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// The index before a gather.
    pub whole: Index,
    /// The indices after it.
    pub digits: Vec<Index>,
    /// The arms.
    pub arms: Vec<Arm>,
}

impl Map {
    /// Splits `whole` into `digits`, the most significant first, and pads it with zeros.
    pub fn of(whole: Index, digits: &[Index]) -> Self {
        let arm = Arm::from(Affine::number(digits)).onto(Window::first(whole.extent));
        Self { whole, digits: digits.to_vec(), arms: vec![arm] }
    }

    /// The same where `whole` counts the positions of `window`, which may wrap around the digits' range.
    pub fn window(whole: Index, digits: &[Index], window: Window, wrap: Wrap) -> Self {
        let arms = Arm::from(Affine::number(digits)).wrapped(window, volume(digits), wrap).collect();
        Self { whole, digits: digits.to_vec(), arms }
    }

    /// The non-zero entries: the row-major number of the digits' values, the value of the whole index, and the parts.
    pub fn entries(&self) -> Vec<(usize, usize, Parts)> {
        let (mut entries, mut number) = (Vec::new(), 0);
        Scope::default().for_each(&self.digits, &mut |scope| {
            for arm in &self.arms {
                if arm.guards.iter().all(|guard| scope.decide(guard) == Some(true)) {
                    entries.push((number, scope.bind(&arm.position).constant as usize, arm.parts));
                }
            }
            number += 1;
        });
        entries
    }
}
