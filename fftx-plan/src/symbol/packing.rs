//! The layout of a symbol: in the order in which the code reads it, and without the mirror images.

use super::{Step, walk};
use crate::affine::{Affine, Index};
use crate::problem::{Line, Wrap};
use crate::spl::map::{Arm, BOTH, scaled};
use fftx_core::Result;
use fftx_core::element::Element;
use fftx_core::memory::Reals;
use fftx_core::stencil::Parity;
use itertools::Itertools;
use std::sync::Arc;

/// One axis. A frequency is k = low + (length/tops)·top, and under a parity only the lower half of `low` is
/// stored: the mirror image of (low, top) is (length/tops − low, tops − 1 − top).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PackedAxis {
    /// The transform on this axis; its windows do not matter.
    pub line: Line,
    /// The kernel's parity.
    pub parity: Parity,
    /// The values of `top`, which has stride 1. It is 1 unless the lanes run over this axis.
    tops: usize,
    stride: usize,
}

impl PackedAxis {
    fn lows(&self) -> usize {
        self.line.length / self.tops
    }

    /// The stored values of `low`. The mirror images of a negacyclic axis are not among its frequencies.
    pub fn stored(&self) -> usize {
        if self.parity != Parity::None && self.line.wrap == Wrap::Cyclic {
            self.lows() / 2 + 1
        } else {
            self.lows()
        }
    }

    fn locate(&self, frequency: usize) -> (usize, f64) {
        let (low, top) = (frequency % self.lows(), frequency / self.lows());
        if low < self.stored() {
            return (low * self.stride + top, 1.0);
        }
        ((self.lows() - low) * self.stride + self.tops - 1 - top, self.parity.fold(-1).1)
    }

    /// `locate`, for the frequency with these digits, the most significant first.
    fn arms(&self, digits: &[Index]) -> [Arm; 2] {
        let (top, low) = digits.split_at(usize::from(self.tops > 1));
        let (top, low, stride) = (Affine::number(top), Affine::number(low), self.stride as i64);
        let direct = Affine::from(self.stored() as i64 - 1) - low.clone();
        let image =
            (Affine::from(self.lows() as i64) - low.clone()) * stride + (self.tops as i64 - 1) - top.clone();
        [
            Arm { guards: vec![direct.clone()], position: low * stride + top, parts: BOTH },
            Arm {
                guards: vec![direct * -1 - 1],
                position: image,
                parts: scaled(BOTH, self.parity.fold(-1).1),
            },
        ]
    }
}

/// The layout of a symbol.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Packing {
    /// The axes of the convolution. A batch axis has length 1.
    pub axes: Vec<PackedAxis>,
    /// The type of the values.
    pub element: Element,
    /// The distance from a real part to its imaginary part.
    pub part_stride: usize,
    /// The number of reals.
    pub len: usize,
}

impl Packing {
    /// Lays out `axes` in `order`, the slowest first. `lanes` names an axis whose top digit, of the given
    /// extent, runs fastest of all.
    pub fn new(
        axes: &[(Line, Parity)],
        element: Element,
        order: &[usize],
        lanes: Option<(usize, usize)>,
    ) -> Self {
        let part_stride = lanes.map_or(1, |(_, tops)| tops);
        let tops = |axis: usize| if lanes.is_some_and(|lanes| lanes.0 == axis) { part_stride } else { 1 };
        let packed = |(axis, &(line, parity)): (usize, &(Line, Parity))| PackedAxis {
            line,
            parity,
            tops: tops(axis),
            stride: 0,
        };
        let (mut axes, mut len) =
            (axes.iter().enumerate().map(packed).collect_vec(), part_stride * element.parts());
        for &axis in order.iter().rev() {
            axes[axis].stride = len;
            len = len.saturating_mul(axes[axis].stored());
        }
        Self { axes, element, part_stride, len }
    }

    /// The same frequencies as a dense row-major array of `element`.
    pub fn natural(&self, element: Element) -> Self {
        let axes = self.axes.iter().map(|axis| (axis.line, axis.parity)).collect_vec();
        Self::new(&axes, element, &(0..axes.len()).collect_vec(), None)
    }

    /// The address of the frequency with these digits on each axis, the most significant first.
    pub fn arms(&self, digits: &[Vec<Index>]) -> Vec<Arm> {
        self.axes.iter().zip(digits).fold(vec![Affine::default().into()], |arms, (axis, digits)| {
            let halves = if axis.stored() < axis.lows() { 2 } else { 1 };
            let join = |(outer, inner): (Arm, Arm)| Arm {
                guards: [outer.guards, inner.guards].concat(),
                position: outer.position + inner.position,
                parts: scaled(outer.parts, inner.parts[0].map_or(0.0, |part| part.1)),
            };
            arms.into_iter().cartesian_product(axis.arms(digits).into_iter().take(halves)).map(join).collect()
        })
    }
}

/// A symbol in some layout.
#[derive(Clone, Debug)]
pub struct Packed {
    /// The layout.
    pub packing: Packing,
    /// The values.
    pub values: Arc<Reals>,
}

impl Packed {
    /// The symbol times `scale`, in another layout of the same frequencies. A real one takes the real parts.
    pub fn repack(&self, packing: &Packing, scale: f64) -> Result<Self> {
        let pairs =
            self.packing.axes.iter().zip(&packing.axes).sorted_by_key(|(_, to)| std::cmp::Reverse(to.stride));
        let steps = |(from, to): (&PackedAxis, &PackedAxis)| {
            let step = |(low, top): (usize, usize)| {
                let (address, sign) = from.locate(low + to.lows() * top);
                Step { from: address, to: low * to.stride + top, sign }
            };
            (0..to.stored()).cartesian_product(0..to.tops).map(step).collect_vec()
        };
        let (steps, mut values) = (pairs.map(steps).collect_vec(), Reals::zeros("the symbol", packing.len)?);
        for part in 0..packing.element.parts().min(self.packing.element.parts()) {
            let (from, to) =
                (&self.values[part * self.packing.part_stride..], &mut values[part * packing.part_stride..]);
            walk(&steps, &mut |step| to[step.to] = from[step.from] * (step.sign * scale));
        }
        Ok(Self { packing: packing.clone(), values: Arc::new(values) })
    }
}
