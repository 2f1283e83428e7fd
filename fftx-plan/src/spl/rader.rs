//! Rader's algorithm for a prime p inside a block.
//!
//! With g a generator modulo p and b(j) = ω^(g^j), y(g^m) = x(0) + Σ x(g^j)·b(j + m). That is a cyclic correlation
//! of length p − 1: two transforms, with the constant spectrum of b between them.

use super::arithmetic::{Arithmetic, Pair};
use super::small_dft::dft;
use fftx_core::Complex64;
use fftx_core::roots::root;

/// The primes for which it takes fewer instructions than the direct sum, in order. At 47 and 59, where p − 1 is
/// twice a large prime, either kind of block is slower than Bluestein's rule.
pub const PRIMES: [usize; 7] = [29, 31, 37, 41, 43, 53, 61];

/// The transform of `x`, whose length is an odd prime.
pub fn apply<A: Arithmetic>(arithmetic: &mut A, x: &[Pair<A>], sign: i64) -> Vec<Pair<A>> {
    let powers = generator_powers(x.len());
    let permuted: Vec<Pair<A>> = powers.iter().map(|&power| x[power]).collect();
    let mut terms = dft(arithmetic, &permuted, 1);
    let mut y = vec![arithmetic.accumulate(x[0], terms[0], 1.0); x.len()];
    for (term, factor) in terms.iter_mut().zip(spectrum(&powers, sign)) {
        *term = arithmetic.rotate(*term, factor);
    }
    terms[0] = arithmetic.accumulate(x[0], terms[0], 1.0);
    for (power, value) in powers.into_iter().zip(dft(arithmetic, &terms, 1)) {
        y[power] = value;
    }
    y
}

/// 1, g, g², … modulo `prime`, for the least g whose powers are all of 1 to `prime` − 1.
fn generator_powers(prime: usize) -> Vec<usize> {
    let powers = |g: usize| {
        std::iter::successors(Some(1), |power| Some(power * g % prime).filter(|&next| next != 1)).collect()
    };
    (2..prime)
        .map(powers)
        .find(|powers: &Vec<usize>| powers.len() == prime - 1)
        .expect("a prime has a generator")
}

/// The mean of b(j)·exp(−2πi·jk/(p − 1)), for each k.
///
/// The second half of b is the conjugate of the first, so even k see only its real part, and odd k only its
/// imaginary part. Summed that way, the symmetries and zeros of the spectrum are exact.
fn spectrum(powers: &[usize], sign: i64) -> Vec<Complex64> {
    let (n, half) = (powers.len(), powers.len() / 2);
    let b: Vec<Complex64> =
        powers[..half].iter().map(|&power| root(i128::from(sign) * power as i128, n + 1)).collect();
    let roots: Vec<Complex64> = (0..n).map(|j| root(-(j as i128), n)).collect();
    let mean = |k: usize| {
        let part = |b: &Complex64| if k.is_multiple_of(2) { b.re.into() } else { Complex64::I * b.im };
        compensated_sum(b.iter().enumerate().map(|(j, b)| part(b) * roots[j * k % n])) / half as f64
    };
    // The mean of b itself is known exactly, and its terms would all but cancel.
    [(-1.0 / n as f64).into()].into_iter().chain((1..n).map(mean)).collect()
}

/// The sum, with what each addition rounds away summed apart.
fn compensated_sum(terms: impl Iterator<Item = Complex64>) -> Complex64 {
    let (sum, lost) = terms.fold((Complex64::ZERO, Complex64::ZERO), |(sum, lost), term| {
        let next = sum + term;
        let taken = next - sum;
        (next, lost + ((sum - (next - taken)) + (term - taken)))
    });
    sum + lost
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Op;
    use crate::kernel::builder::{Builder, Deferred, Ops};
    use crate::spl::small_dft::direct_sum;
    use fftx_core::element::Precision;

    fn instructions(
        prime: usize,
        algorithm: impl Fn(&mut Builder<'_>, &[[Deferred; 2]]) -> Vec<[Deferred; 2]>,
    ) -> usize {
        let mut builder =
            Builder { ops: Ops::default(), buffers: &mut Vec::new(), precision: Precision::Double };
        // The builder does not look into operations, so any that differ can stand for loads.
        let mut input = |at: usize| Deferred::Scaled(builder.ops.push(Op::Constant(at as u64)), 1.0);
        let x: Vec<_> = (0..prime).map(|j| [input(2 * j), input(2 * j + 1)]).collect();
        for value in algorithm(&mut builder, &x).concat() {
            builder.compute(value);
        }
        builder.ops.list.iter().filter(|op| !matches!(op, Op::Constant(_))).count()
    }

    #[test]
    fn it_is_used_where_it_takes_fewer_instructions() {
        for prime in [3, 5, 7, 11, 13, 17, 19, 23].into_iter().chain(PRIMES) {
            let rader = instructions(prime, |builder, x| apply(builder, x, -1));
            let direct = instructions(prime, |builder, x| direct_sum(builder, x, -1));
            assert_eq!(PRIMES.contains(&prime), rader < direct, "{rader} against {direct} for {prime}");
        }
    }
}
