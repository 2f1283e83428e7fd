//! The families of cases on which speed is judged, each with a fixed list and a seeded random draw.

use crate::batch::Direction;
use crate::case::{Case, is_smooth};
use crate::cpu::{DEFAULT_CASES, Variant};
use crate::selection::Selected;
use crate::transform::KINDS;
use fastrand::Rng;
use std::ops::RangeInclusive;

const FOURIER: [&str; 3] = ["dft", "rdft", "irdft"];

/// A family of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Suite {
    /// Free-space solves, beside padded and pruned FFTW
    Hockney,
    /// The same in f32, beside f64
    HockneyF32,
    /// The same on Fortran-order arrays with ghost cells, beside dense row-major ones
    HockneyFortran,
    /// 3-D complex and real transforms, from 32³ to 256³
    #[value(name = "3d")]
    ThreeAxes,
    /// Batches of 1-D complex and real transforms
    Batched,
    /// 2-D complex and real transforms, single and batched
    #[value(name = "2d")]
    TwoAxes,
    /// Cosine and sine transforms: batched 1-D, 2-D and 3-D
    Dct,
    /// Single 1-D complex and real transforms, from 2⁶ to 2²²
    #[value(name = "1d")]
    OneAxis,
    /// Single complex transforms of prime length
    Primes,
}

impl Suite {
    /// The fixed list.
    pub fn cases(self) -> Vec<Selected> {
        parse(match self {
            Self::Hockney | Self::HockneyF32 | Self::HockneyFortran => {
                DEFAULT_CASES.map(|name| self.solve(name)).into()
            }
            Self::ThreeAxes => each(
                &FOURIER,
                "32^3 48^3 64^3 80^3 100^3 128^3 192^3 256^3 32x64x128 256x128x32 45x63x75 96x120x250",
            ),
            Self::Batched => each(
                &FOURIER,
                "16*4096 64*256 100*1000 256*1000 360*500 1000*100 1024*1024 4096*64 64/1024 256/1000",
            ),
            Self::TwoAxes => each(
                &FOURIER,
                "64^2 128^2 256^2 512^2 1000^2 2048^2 480x640 1080x1920 16^2*1000 64^2*100 100x120*32 32^2/64",
            ),
            // Type I is fastest on one point more or less than a round number, and is used so.
            Self::Dct => [
                each(&["dct2", "dct3", "dct4", "dst2", "dst3", "dst4"], "256*1000 100/1000 512^2 64^3"),
                each(&["dct2", "dct3"], "1024*100 8^2*4096 480x640 96x100x120"),
                each(&["dct1"], "257*1000 101/1000 513^2 65^3"),
                each(&["dst1"], "255*1000 99/1000 511^2 31^3 63^3"),
            ]
            .concat(),
            Self::OneAxis => FOURIER
                .iter()
                .flat_map(|kind| (6..=22).map(move |power| format!("{kind}:{}", 1 << power)))
                .collect(),
            Self::Primes => each(&["dft"], "17 31 61 97 127 257 509 1009 2039 4099 10007 46349 65537 112501"),
        })
    }

    /// `count` cases that `seed` decides.
    pub fn random(self, seed: u64, count: usize) -> Vec<Selected> {
        let (mut solves, mut draw) = (Case::random(seed), Draw(Rng::with_seed(seed)));
        let name = |_| match self {
            Self::Hockney | Self::HockneyF32 | Self::HockneyFortran => {
                self.solve(&solves.next().expect("the series is endless").name)
            }
            Self::ThreeAxes => draw.transform(&FOURIER, 3, 32..=256, 0),
            Self::Batched => draw.transform(&FOURIER, 1, 8..=4096, 1 << 20),
            Self::TwoAxes if draw.0.bool() => draw.transform(&FOURIER, 2, 8..=128, 1 << 20),
            Self::TwoAxes => draw.transform(&FOURIER, 2, 64..=2048, 0),
            Self::Dct => {
                let is_wanted = |direction| matches!(direction, Direction::RealToReal(kind) if kind != fftx::Kind::Hartley);
                let kinds: Vec<_> =
                    KINDS.iter().filter(|entry| is_wanted(entry.1)).map(|entry| entry.0).collect();
                match draw.0.u32(1..=3) {
                    1 => draw.transform(&kinds, 1, 8..=4096, 1 << 20),
                    2 => draw.transform(&kinds, 2, 64..=1024, 0),
                    _ => draw.transform(&kinds, 3, 16..=128, 0),
                }
            }
            Self::OneAxis => draw.transform(&FOURIER, 1, 1 << 6..=1 << 22, 0),
            Self::Primes => format!("dft:{}", draw.number(17..=112501, is_prime)),
        };
        parse((0..count).map(name).collect())
    }

    /// The name of a convolution in this suite.
    fn solve(self, name: &str) -> String {
        match self {
            Self::HockneyF32 => format!("{}:{name}", Variant::Single.name()),
            Self::HockneyFortran => format!("{}:{name}", Variant::Fortran.name()),
            _ => name.into(),
        }
    }
}

fn each(kinds: &[&str], shapes: &str) -> Vec<String> {
    kinds.iter().flat_map(|kind| shapes.split(' ').map(move |shape| format!("{kind}:{shape}"))).collect()
}

fn parse(names: Vec<String>) -> Vec<Selected> {
    names.iter().map(|name| name.parse().expect("a suite's names are valid")).collect()
}

fn is_prime(n: usize) -> bool {
    (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor))
}

struct Draw(Rng);

impl Draw {
    /// The first acceptable number from one whose logarithm is uniform. The end of `range` has to be acceptable.
    fn number(&mut self, range: RangeInclusive<usize>, is_acceptable: fn(usize) -> bool) -> usize {
        let (low, high) = range.into_inner();
        let start = (low as f64 * (high as f64 / low as f64).powf(self.0.f64())) as usize;
        (start..high).find(|&n| is_acceptable(n)).unwrap_or(high)
    }

    /// A transform of the lengths that FFTW's users choose, which have no prime factor above 7. Unless `points` is
    /// 0 it is a batch of at most so many points in all, whose axis comes last one time in four.
    fn transform(
        &mut self,
        kinds: &[&str],
        rank: usize,
        lengths: RangeInclusive<usize>,
        points: usize,
    ) -> String {
        let kind = kinds[self.0.u32(..kinds.len() as u32) as usize];
        let shape: Vec<usize> = (0..rank).map(|_| self.number(lengths.clone(), is_smooth)).collect();
        let extent = |&n: &usize| (n + usize::from(kind == "dct1") - usize::from(kind == "dst1")).to_string();
        let name = format!("{kind}:{}", shape.iter().map(extent).collect::<Vec<_>>().join("x"));
        if points == 0 {
            return name;
        }
        let count = self.number(16..=points / shape.iter().product::<usize>(), |_| true);
        format!("{name}{}{count}", if self.0.u32(..4) == 0 { '/' } else { '*' })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::ValueEnum;

    #[test]
    fn every_suite_has_valid_cases_and_follows_its_seed() {
        for suite in Suite::value_variants() {
            assert!(!suite.cases().is_empty());
            assert_eq!(suite.random(7, 200), suite.random(7, 200));
            assert_ne!(suite.random(7, 200), suite.random(8, 200));
        }
    }

    #[test]
    fn the_primes_are_prime() {
        for case in [Suite::Primes.cases(), Suite::Primes.random(1, 200)].concat() {
            assert!(
                matches!(&case, Selected::Transform(case) if is_prime(case.batch().lengths[0])),
                "{case:?}"
            );
        }
    }
}
