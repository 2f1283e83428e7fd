//! Smooth lengths, and the cheapest way to cut one into radices.

use crate::spl::rader;
use crate::target::Target;
use rustc_hash::FxHashMap;

/// The longest transform in one block, but for a prime.
pub const MAX_RADIX: usize = 32;
/// The largest prime that has a block.
pub const MAX_PRIME: usize = rader::PRIMES[rader::PRIMES.len() - 1];

fn is_radix(radix: usize) -> bool {
    radix <= MAX_RADIX || rader::PRIMES.contains(&radix)
}

/// Whether blocks alone transform `length` on `target`. A GPU's thread lacks the registers for the large primes.
pub fn has_radices(length: usize, target: Target) -> bool {
    let large = rader::PRIMES.into_iter().filter(|_| target.is_simd());
    without_factors(length, (2..=MAX_RADIX).chain(large)) == 1
}

/// Whether `length` has no prime factor above `limit`.
pub fn is_smooth(length: usize, limit: usize) -> bool {
    without_factors(length, 2..=limit) == 1
}

fn without_factors(mut length: usize, factors: impl Iterator<Item = usize>) -> usize {
    for factor in factors {
        while length.is_multiple_of(factor) {
            length /= factor;
        }
    }
    length
}

/// The lengths from `shortest` to a third more that have only small prime factors. Long ones are dense enough
/// with the primes up to 5.
pub fn cheap_lengths(shortest: usize) -> Vec<usize> {
    if shortest == 1 {
        return vec![1];
    }
    let limit = shortest + shortest / 3 + 4;
    let primes: &[usize] = if shortest <= 1024 { &[2, 3, 5, 7, 11, 13] } else { &[2, 3, 5] };
    let powers = |length: usize, prime: usize| {
        std::iter::successors(Some(length), move |n| Some(n * prime)).take_while(move |&n| n <= limit)
    };
    let mut lengths = primes.iter().fold(vec![1], |lengths, &prime| {
        lengths.into_iter().flat_map(|length| powers(length, prime)).collect()
    });
    lengths.retain(|&length| length >= shortest);
    lengths.sort_unstable();
    lengths.truncate(24);
    lengths
}

/// The place of a round among those of one axis.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub is_first: bool,
    pub is_last: bool,
}

/// The radices with product `length` for which `cost(radix, place)` has the least sum, and that sum.
pub fn cheapest(length: usize, cost: &mut impl FnMut(usize, Place) -> f64) -> Option<(f64, Vec<usize>)> {
    cheapest_shared(length, cost, |_| 1.0)
}

/// The same, where the rounds after a first one of some radix count `share(radix)` times.
pub fn cheapest_shared(
    length: usize,
    cost: &mut impl FnMut(usize, Place) -> f64,
    share: impl Fn(usize) -> f64,
) -> Option<(f64, Vec<usize>)> {
    type Best = Option<(f64, Vec<usize>)>;
    fn search(
        length: usize,
        share: Option<&dyn Fn(usize) -> f64>,
        cost: &mut impl FnMut(usize, Place) -> f64,
        known: &mut FxHashMap<usize, Best>,
    ) -> Best {
        if let Some(best) = known.get(&length) {
            return best.clone();
        }
        let mut best: Best = None;
        let factors = (length.min(2)..=MAX_PRIME.min(length)).filter(|&factor| length.is_multiple_of(factor));
        for radix in factors.filter(|&factor| is_radix(factor)) {
            let is_last = radix == length;
            let Some((rest, later)) =
                (if is_last { Some((0.0, Vec::new())) } else { search(length / radix, None, cost, known) })
            else {
                continue;
            };
            let rest = rest * share.map_or(1.0, |share| share(radix));
            let total = rest + cost(radix, Place { is_first: share.is_some(), is_last });
            if total.is_finite() && best.as_ref().is_none_or(|best| total < best.0) {
                best = Some((total, [radix].into_iter().chain(later).collect()));
            }
        }
        known.insert(length, best.clone());
        best
    }
    search(length, Some(&share), cost, &mut FxHashMap::default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::Processor;
    use fftx_core::element::Precision;

    #[test]
    fn only_a_cpu_has_radices_above_32_and_they_are_prime() {
        let [cpu, gpu] = [Processor::AVX2, Processor::H100].map(|it| it.computing(Precision::Double));
        for length in 1..4000 {
            let radices = cheapest(length, &mut |_, _| 1.0).map(|best| best.1);
            assert_eq!(has_radices(length, cpu), radices.is_some(), "{length}");
            assert_eq!(
                has_radices(length, gpu),
                radices.is_some_and(|all| all.iter().all(|&radix| radix <= 32))
            );
        }
        assert!(has_radices(61 * 8, cpu) && !has_radices(47, cpu) && !has_radices(67, cpu));
    }
}
