//! Random plans. Their kernels and symbols are scaled so that outputs are about as large as inputs.

use crate::prelude::*;
use crate::{Result, Scalar};
use fastrand::Rng;
use fftx_core::element::Element;
use std::array::from_fn;

pub struct Draw<const D: usize> {
    pub random: Rng,
    /// The most points in a box, roughly.
    pub points: usize,
}

/// A value between −1 and 1 in each part, which depends on `seed` and `at` alone.
pub fn noise(seed: u64, at: &[i64]) -> Complex64 {
    let mut random = Rng::with_seed(
        at.iter().fold(seed, |seed, &coordinate| Rng::with_seed(seed ^ coordinate as u64).u64(..)),
    );
    Complex64::new(2.0 * random.f64() - 1.0, 2.0 * random.f64() - 1.0)
}

impl<const D: usize> Draw<D> {
    /// Unequal extents, with 1 among them now and then, anywhere near the origin.
    pub fn grid(&mut self, points: usize) -> GridBox<D> {
        let shares: [f64; D] =
            from_fn(|_| if self.random.u8(0..10) == 0 { 0.0 } else { 0.3 + self.random.f64() });
        let scale =
            (points as f64).ln() * (0.5 + self.random.f64() / 2.0) / shares.iter().sum::<f64>().max(1.0);
        let lo = Point(from_fn(|_| self.random.i64(-9..=9)));
        GridBox::new(
            lo,
            lo + GridBox::from_extents(shares.map(|share| (share * scale).exp().min(2000.0) as usize)).hi,
        )
    }

    /// A part of `whole` that is pruned on a random subset of the axes.
    pub fn part(&mut self, whole: GridBox<D>) -> GridBox<D> {
        let mut part = whole;
        for axis in 0..D {
            let ends = [(); 2].map(|()| self.random.i64(whole.lo[axis]..=whole.hi[axis]));
            match self.random.u8(0..4) {
                0 => {}
                1 => part.hi[axis] = (whole.lo[axis] + whole.hi[axis] - 1).div_euclid(2).max(whole.lo[axis]),
                _ => (part.lo[axis], part.hi[axis]) = (ends[0].min(ends[1]), ends[0].max(ends[1])),
            }
        }
        part
    }

    fn parities(&mut self) -> [Parity; D] {
        let all_even = self.random.u8(0..3) == 0;
        from_fn(|_| {
            if all_even {
                Parity::Even
            } else {
                [Parity::Even, Parity::Odd, Parity::None][self.random.usize(0..3)]
            }
        })
    }

    fn kinds(&mut self) -> [Kind; D] {
        from_fn(|_| if self.random.u8(0..4) == 0 { Kind::Idft } else { Kind::Dft })
    }

    /// A `convolve`, whose kernel may have a symmetry that it declares, or one that has to be found.
    pub fn convolution<T: Scalar>(&mut self) -> Result<Plan<D, T, T>> {
        let (input, parity, seed) = (self.grid(self.points), self.parities(), self.random.u64(..));
        let mut output = input;
        for axis in 0..D {
            let (lo, hi) = match self.random.u8(0..6) {
                0..=2 => (0, 0),
                3 => [(-2, 2), (-1, 2)][self.random.usize(0..2)],
                _ => (self.random.i64(-12..=12), self.random.i64(-12..=12)),
            };
            output.lo[axis] += lo;
            output.hi[axis] = (input.hi[axis] + hi.min(lo + 4)).max(output.lo[axis]);
        }
        let scale = (output.size() as f64).sqrt().recip();
        let sampled = move |offset: Point<D>| {
            let folded: [(i64, f64); D] = from_fn(|axis| parity[axis].fold(offset[axis]));
            T::from_complex(
                noise(seed, &folded.map(|fold| fold.0))
                    * folded.iter().map(|fold| fold.1).product::<f64>()
                    * scale,
            )
        };
        let factor = |axis: usize, term: usize, offset: i64| {
            noise(seed, &[axis as i64, term as i64, offset]).re * if axis == 0 { scale } else { 1.5 }
        };
        let stencil = match self.random.u8(0..4) {
            0 => Stencil::separable(parity, self.random.usize(1..5), factor),
            1 => Stencil::sampled([Parity::None; D], sampled),
            _ => Stencil::sampled(parity, sampled),
        };
        convolve(&stencil, input, output)
    }

    /// The frequencies that a chain passes through.
    fn spectrum(&mut self, whole: GridBox<D>, may_be_half: bool) -> GridBox<D> {
        match self.random.u8(0..8) {
            0 => self.part(whole),
            1..=4 if may_be_half => {
                whole.half_spectrum(if self.random.bool() { D - 1 } else { self.random.usize(0..D) })
            }
            _ => whole,
        }
    }

    /// A symbol that is the same along batch axes.
    fn symbol(
        &mut self,
        kinds: [Kind; D],
        whole: GridBox<D>,
        spectrum: GridBox<D>,
    ) -> Result<Plan<D, Complex64, Complex64>> {
        let (parity, seed, is_real, extents) =
            (self.parities(), self.random.u64(..), self.random.bool(), whole.extents());
        let value = |point: Point<D>| {
            let fold = |axis: usize| {
                let (k, n) = (point[axis] - whole.lo[axis], extents[axis] as i64);
                if kinds[axis] == Kind::Identity {
                    (0, 1.0)
                } else if 2 * k == n && parity[axis] == Parity::Odd {
                    (k, 0.0)
                } else {
                    parity[axis].fold(if 2 * k > n { k - n } else { k })
                }
            };
            let folded: [(i64, f64); D] = from_fn(fold);
            let value =
                noise(seed, &folded.map(|fold| fold.0)) * folded.iter().map(|fold| fold.1).product::<f64>();
            if is_real { value.re.into() } else { value }
        };
        kernel(value, spectrum, (0..D).map(|axis| kinds[axis].round_trip(extents[axis])).product())
    }

    /// Transform, one or two kernels, and inverse, with the pruning in the transforms or in nodes of its own.
    pub fn spectral<In: Scalar, Out: Scalar>(&mut self) -> Result<Plan<D, In, Out>> {
        let (whole, mut kinds) = (self.grid(2 * self.points), self.kinds());
        let (axis, batch) = (self.random.usize(..D), self.random.usize(..4 * D));
        if batch < D && batch != axis {
            kinds[batch] = Kind::Identity;
        }
        let (input, output, spectrum) =
            (self.part(whole), self.part(whole), self.spectrum(whole, Out::ELEMENT == Element::Real));
        let (embedded, extracted) = if self.random.bool() { (whole, whole) } else { (input, output) };
        let mut plan = zero_embed_box(input, embedded)?
            .then(plan_dft(kinds, embedded, spectrum, whole)?)?
            .then(self.symbol(kinds, whole, spectrum)?)?;
        if self.random.u8(0..5) == 0 {
            plan = plan.then(kernel(|k: Point<D>| 1.0 / (1.0 + k[0].abs() as f64 / 50.0), spectrum, 1.0)?)?;
        }
        let inverse = kinds.map(Kind::inverse);
        plan.then(plan_dft(inverse, spectrum, extracted, whole)?)?.then(extract_box(extracted, output)?)
    }

    /// One pruned transform.
    pub fn transform<In: Scalar, Out: Scalar>(&mut self) -> Result<Plan<D, In, Out>> {
        let whole = self.grid(2 * self.points);
        let (positions, frequencies) = (self.part(whole), self.spectrum(whole, In::ELEMENT != Out::ELEMENT));
        let (input, output) =
            if Out::ELEMENT == Element::Real { (frequencies, positions) } else { (positions, frequencies) };
        plan_dft(self.kinds(), input, output, whole)
    }

    /// A chain that no promotion rule fuses.
    pub fn unfused(&mut self) -> Result<Plan<D, f64, Complex64>> {
        let (whole, kinds, seed) = (self.grid(self.points), self.kinds(), self.random.u64(..));
        let (input, output) = (self.part(whole), self.part(whole));
        zero_embed_box(input, whole)?
            .then(kernel(|point: Point<D>| 2.0 + noise(seed, &point.0).re, whole, 2.0)?)?
            .then(plan_dft(kinds, whole, whole, whole)?)?
            .then(self.symbol(kinds, whole, whole)?)?
            .then(plan_dft::<D, Complex64, Complex64>(kinds, whole, whole, whole)?)?
            .then(kernel(|point: Point<D>| noise(seed, &point.0), whole, 1.0)?)?
            .then(extract_box(whole, output)?)
    }
}
