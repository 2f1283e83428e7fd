//! A kernel in real space, and the search for its symmetries.

use super::{Step, walk};
use crate::problem::{Band, Toeplitz, Window};
use fftx_core::Result;
use fftx_core::element::Element;
use fftx_core::geometry::Domain;
use fftx_core::graph::{Field, Table};
use fftx_core::memory::Reals;
use fftx_core::stencil::{Parity, Samples, Values};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A kernel has a symmetry if it differs from its mirror image by this little, in the L2 norm. That is a few
/// times the rounding error of the transforms that a symbol has been through.
const TOLERANCE: f64 = 10.0 * f64::EPSILON;

/// How one axis of a kernel is stored and used.
#[derive(Clone, Copy, Debug)]
pub(super) struct KernelAxis {
    /// The offsets that have a stored value.
    held: Window,
    /// What gives the values at other offsets.
    declared: Parity,
    period: Option<usize>,
    /// The offset that has been moved to 0.
    centre: i64,
    /// The offsets that the convolution uses, counted from the centre.
    pub used: Window,
    /// The parity about the centre.
    pub parity: Parity,
}

impl KernelAxis {
    fn new(held: Window, declared: Parity, period: Option<usize>) -> Self {
        Self { held, declared, period, centre: 0, used: held, parity: Parity::None }
    }

    fn centred(self, centre: i64, parity: Parity) -> Self {
        Self {
            centre,
            parity,
            used: Window { start: self.used.start + self.centre - centre, ..self.used },
            ..self
        }
    }

    pub fn reach(&self) -> i64 {
        (-self.used.start).max(self.used.end() - 1)
    }

    /// The position of the stored value for `offset`, which counts from the centre, and its sign.
    fn stored(&self, offset: i64) -> (usize, f64) {
        let mut offset = self.centre + offset;
        if let Some(period) = self.period {
            // Under a parity, the period that has 0 in its middle folds onto what is held.
            let first = if self.declared == Parity::None { 0 } else { -(period as i64 / 2) };
            offset = first + (offset - first).rem_euclid(period as i64);
        }
        let (offset, sign) = self.declared.fold(offset);
        ((offset - self.held.start) as usize, sign)
    }

    /// Like `stored`, but an offset that is not used takes the value of its mirror image.
    fn locate(&self, offset: i64) -> (usize, f64) {
        if offset < self.used.end() {
            return self.stored(offset);
        }
        let (position, sign) = self.stored(-offset);
        (position, sign * self.parity.fold(-offset).1)
    }

    /// The offsets, on both sides of the centre, over which a symmetry has to hold.
    fn mirrored(&self) -> i64 {
        self.period
            .map_or((-self.used.start).min(self.used.end() - 1), |period| self.reach().min(period as i64 / 2))
    }

    /// Centres that would add little to the length of the embedding.
    fn centres(&self) -> Vec<i64> {
        let (first, last) = (self.centre + self.used.start, self.centre + self.used.end() - 1);
        let middle = (first + last).div_euclid(2);
        let nearest = |step: usize| (middle + step as i64 / 2).div_euclid(step as i64) * step as i64;
        let natural = match self.period {
            Some(period) => vec![nearest(period), nearest(if period % 2 == 0 { period / 2 } else { period })],
            None => vec![0],
        };
        let wraps = self.period.is_some_and(|period| self.used.len > period);
        let is_near =
            |centre: &i64| (first + last - 2 * centre).unsigned_abs() as usize <= (self.used.len / 4).max(2);
        let centres = natural.into_iter().chain([middle, first + last - middle]).unique();
        centres.filter(|centre| (first..=last).contains(centre) && (wraps || is_near(centre))).collect()
    }
}

/// The offsets on `axis` from the points of `input` to those of `output`.
pub(super) fn offsets(input: &Domain, output: &Domain, axis: usize) -> Window {
    Window { start: output.lo[axis] - input.hi[axis], len: input.extent(axis) + output.extent(axis) - 1 }
}

/// A kernel in real space.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub(super) axes: Vec<KernelAxis>,
    pub(super) values: Values,
}

impl Kernel {
    /// The kernel of a `convolve` node.
    pub fn declared(samples: &Samples) -> Self {
        let held = |axis: usize| Window { start: samples.held.lo[axis], len: samples.held.extent(axis) };
        let axes = samples
            .parity
            .iter()
            .enumerate()
            .map(|(axis, &parity)| KernelAxis::new(held(axis), parity, None));
        Self { axes: axes.collect(), values: samples.values.clone() }
    }

    /// A function with these periods, from offset 0. It is even on each axis where less than a period is held.
    pub(super) fn periodic(periods: &[usize], table: Table) -> Self {
        let axis = |(&period, held): (&usize, usize)| {
            KernelAxis::new(
                Window::first(held),
                if held < period { Parity::Even } else { Parity::None },
                Some(period),
            )
        };
        Self {
            axes: periods.iter().zip(table.field.domain.extents()).map(axis).collect(),
            values: Values::Dense(table),
        }
    }

    /// The periodic function, if it is real, and even about 0 on every axis.
    pub(super) fn if_real_and_even(mut self) -> Option<Self> {
        for axis in &mut self.axes {
            let half = axis.period? / 2;
            axis.used = Window { start: -(half as i64), len: 2 * half + 1 };
        }
        for at in 0..self.axes.len() {
            self.axes[at] =
                Some(self.axes[at].centred(0, Parity::Even)).filter(|even| self.holds(at, even))?;
        }
        self.has_real_symbol().then_some(self)
    }

    /// A kernel with no declared symmetry. Each axis has these offsets, which may be one period.
    pub fn plain(axes: &[(Window, Option<usize>)], element: Element, values: Reals) -> Self {
        let (lo, extents): (Vec<i64>, Vec<usize>) =
            axes.iter().map(|(held, _)| (held.start, held.len)).unzip();
        let field = Field { domain: Domain::at(&lo, &extents), element };
        let axes = axes.iter().map(|&(held, period)| KernelAxis::new(held, Parity::None, period)).collect();
        Self { axes, values: Values::Dense(Table { field, values: Arc::new(values) }) }
    }

    /// Finds the symmetries that a convolution from `input` to `output` can use, and states its problem.
    pub fn inspect(mut self, input: &Domain, output: &Domain, elements: [Element; 2]) -> (Toeplitz, Self) {
        for (at, axis) in self.axes.iter_mut().enumerate() {
            axis.used = offsets(input, output, at);
        }
        for at in 0..self.axes.len() {
            self.axes[at] = self.symmetric_axis(at);
        }
        let band = |(at, axis): (usize, &KernelAxis)| Band {
            inputs: input.extent(at),
            output: Window { start: output.lo[at] - input.lo[at] - axis.centre, len: output.extent(at) },
            period: axis.period,
            parity: axis.parity,
        };
        let symbol = if self.has_real_symbol() { Element::Real } else { Element::Complex };
        (
            Toeplitz {
                axes: self.axes.iter().enumerate().map(band).collect(),
                batch: BTreeMap::new(),
                elements,
                symbol,
            },
            self,
        )
    }

    fn symmetric_axis(&self, at: usize) -> KernelAxis {
        let axis = self.axes[at];
        let candidates = axis.centres().into_iter().cartesian_product([Parity::Even, Parity::Odd]);
        let middle = axis.used.start + (axis.used.len as i64 - 1) / 2;
        candidates
            .map(|(centre, parity)| axis.centred(centre, parity))
            .find(|candidate| self.holds(at, candidate))
            .unwrap_or(axis.centred(middle, Parity::None))
    }

    /// Whether the axis with this number has the centre and the parity of `candidate`.
    fn holds(&self, at: usize, candidate: &KernelAxis) -> bool {
        if candidate.used.len == 1 {
            return candidate.parity == Parity::Even;
        }
        if candidate.declared != Parity::None {
            // A periodic function that is symmetric about 0 is so about each half period too.
            let twice = 2 * candidate.centre;
            return candidate.parity == candidate.declared
                && candidate.period.map_or(twice, |period| twice % period as i64) == 0;
        }
        let mut mirrors = vec![None; self.axes.len()];
        mirrors[at] = Some(*candidate);
        self.equals_mirror(&mirrors, candidate.parity.fold(-1).1, false)
    }

    /// The symbol is real if K(−d) is the conjugate of K(d), with d mirrored on the axes that have no parity.
    fn has_real_symbol(&self) -> bool {
        let mirrors =
            self.axes.iter().map(|&axis| (axis.parity == Parity::None).then_some(axis)).collect_vec();
        let is_real =
            !matches!(&self.values, Values::Dense(table) if table.field.element == Element::Complex);
        (is_real && mirrors.iter().all(Option::is_none))
            || (mirrors.iter().flatten().all(|axis| axis.used.len % 2 == 1)
                && self.equals_mirror(&mirrors, 1.0, true))
    }

    /// Whether the kernel is `sign` times its image in the given axes' centres, which may also be conjugated.
    fn equals_mirror(&self, mirrors: &[Option<KernelAxis>], sign: f64, conjugate: bool) -> bool {
        let Values::Dense(Table { field, values }) = &self.values else { return false };
        let mut is_halved = false;
        let mut steps = |(at, mirror): (usize, &Option<KernelAxis>)| {
            let (axis, stride) = (mirror.unwrap_or(self.axes[at]), self.stride(at));
            // Each pair is visited once, and a parity that is known leaves only one side to visit.
            let offsets = match (mirror, axis.parity, axis.period) {
                (Some(_), ..) => {
                    (if std::mem::replace(&mut is_halved, true) { -axis.mirrored() } else { 0 })
                        ..=axis.mirrored()
                }
                (None, Parity::None, period) => {
                    axis.used.start
                        ..=axis.used.start + axis.used.len.min(period.unwrap_or(usize::MAX)) as i64 - 1
                }
                (None, _, period) => {
                    0..=axis.reach().min(period.map_or(i64::MAX, |period| period as i64 / 2))
                }
            };
            let step = |offset: i64| {
                let [(from, from_sign), (to, to_sign)] = if mirror.is_some() {
                    [offset, -offset].map(|at| axis.stored(at))
                } else {
                    [axis.locate(offset); 2]
                };
                Step {
                    from: from * stride,
                    to: to * stride,
                    sign: if mirror.is_some() { from_sign * to_sign } else { 1.0 },
                }
            };
            offsets.map(step).collect_vec()
        };
        let (steps, element, values): (_, _, &[f64]) =
            (mirrors.iter().enumerate().map(&mut steps).collect_vec(), field.element, values);
        // Squares are taken relative to the largest value, so that they neither overflow nor vanish.
        let mut largest = f64::MIN_POSITIVE;
        walk(&steps, &mut |step| {
            let size = element.read(values, step.from).l1_norm();
            if size > largest {
                largest = size;
            }
        });
        let (unit, mut difference, mut norm) = (largest.recip(), 0.0, 0.0);
        walk(&steps, &mut |step| {
            let (value, image) =
                (element.read(values, step.from) * unit, element.read(values, step.to) * unit);
            difference +=
                (value - if conjugate { image.conj() } else { image } * (sign * step.sign)).norm_sqr();
            norm += value.norm_sqr();
        });
        difference <= TOLERANCE * TOLERANCE * norm
    }

    fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(|axis| axis.held.len).product()
    }

    /// A dense array of the values at `offsets` on some axes, each value being `width` reals of `values`.
    pub(super) fn gather(
        axes: &[KernelAxis],
        offsets: &[Window],
        values: &Arc<Reals>,
        width: usize,
    ) -> Result<Arc<Reals>> {
        let (mut steps, mut from_stride, mut to_stride) = (Vec::new(), width, width);
        let mut is_whole = true;
        for (axis, window) in axes.iter().zip(offsets).rev() {
            let step = |(position, offset): (usize, i64)| {
                let (stored, sign) = axis.locate(offset);
                Step { from: stored * from_stride, to: position * to_stride, sign }
            };
            steps.insert(0, (window.start..window.end()).enumerate().map(step).collect_vec());
            is_whole &= window.len == axis.held.len
                && steps[0].iter().all(|step| step.from == step.to && step.sign >= 0.0);
            (from_stride, to_stride) = (from_stride * axis.held.len, to_stride * window.len);
        }
        if is_whole {
            return Ok(values.clone());
        }
        steps
            .extend((width > 1).then(|| (0..width).map(|at| Step { from: at, to: at, sign: 1.0 }).collect()));
        let mut gathered = Reals::zeros("the kernel", to_stride)?;
        let (from, to): (&[f64], &mut [f64]) = (values, &mut gathered);
        walk(&steps, &mut |step| to[step.to] = from[step.from] * step.sign);
        Ok(Arc::new(gathered))
    }
}
