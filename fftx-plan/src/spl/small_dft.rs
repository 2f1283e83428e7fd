//! The algorithms inside a block: split radix, prime factor, Cooley–Tukey, and for primes direct sums or Rader's.
//!
//! They know nothing of zeros, real values or unwanted outputs. Those savings come from the arithmetic that
//! they run on.

use super::arithmetic::{Arithmetic, Pair};
use super::rader;
use fftx_core::Complex64;
use fftx_core::roots::root;

/// Applies the [`SmallDft`](super::SmallDft) that takes `x` to `outputs` values.
pub fn apply<A: Arithmetic>(arithmetic: &mut A, x: &[Pair<A>], outputs: usize, sign: i64) -> Vec<Pair<A>> {
    let n = x.len().min(outputs);
    let twist = |j: usize| root(i128::from(sign) * j as i128, 4 * n);
    if x.len() > n {
        let fold = |j: usize| {
            let upper = arithmetic.rotate(x[j + n], twist(n));
            let sum = arithmetic.accumulate(x[j], upper, 1.0);
            arithmetic.rotate(sum, twist(j))
        };
        let folded: Vec<Pair<A>> = (0..n).map(fold).collect();
        return dft(arithmetic, &folded, sign);
    }
    let y = dft(arithmetic, x, sign);
    if outputs == n { y } else { (0..outputs).map(|j| arithmetic.rotate(y[j % n], twist(j))).collect() }
}

/// The plain transform of `x`.
pub(super) fn dft<A: Arithmetic>(arithmetic: &mut A, x: &[Pair<A>], sign: i64) -> Vec<Pair<A>> {
    let n = x.len();
    let Some(prime) = (2..=n).find(|&p| n.is_multiple_of(p)) else { return x.to_vec() };
    let power = (1..).map(|e| prime.pow(e)).take_while(|&q| n.is_multiple_of(q)).last().unwrap_or(prime);
    match n {
        2 => arithmetic.butterfly(x[0], x[1]).to_vec(),
        _ if rader::PRIMES.contains(&n) => rader::apply(arithmetic, x, sign),
        _ if n == prime => direct_sum(arithmetic, x, sign),
        _ if n.is_power_of_two() => split_radix(arithmetic, x, sign),
        _ if n == power => two_factors(arithmetic, x, prime, sign, false),
        _ => two_factors(arithmetic, x, n / power, sign, true),
    }
}

fn strided<A: Arithmetic>(
    arithmetic: &mut A,
    x: &[Pair<A>],
    first: usize,
    step: usize,
    sign: i64,
) -> Vec<Pair<A>> {
    let picked: Vec<Pair<A>> = (0..x.len() / step).map(|j| x[(first + j * step) % x.len()]).collect();
    dft(arithmetic, &picked, sign)
}

fn split_radix<A: Arithmetic>(arithmetic: &mut A, x: &[Pair<A>], sign: i64) -> Vec<Pair<A>> {
    let (n, quarter) = (x.len(), x.len() / 4);
    // With x(4j + 1) and x(4j − 1) the two twiddles are conjugates, and share their constant factor.
    let [even, above, below] =
        [(0, 2), (1, 4), (n - 1, 4)].map(|(first, step)| strided(arithmetic, x, first, step, sign));
    let mut y = x.to_vec();
    for k in 0..quarter {
        let twiddle = root(i128::from(sign) * k as i128, n);
        let (a, b) = (arithmetic.rotate(above[k], twiddle), arithmetic.rotate(below[k], twiddle.conj()));
        let [sum, difference] = arithmetic.butterfly(a, b);
        let turned = arithmetic.rotate(difference, Complex64::new(0.0, sign as f64));
        [y[k], y[k + 2 * quarter]] = arithmetic.butterfly(even[k], sum);
        [y[k + quarter], y[k + 3 * quarter]] = arithmetic.butterfly(even[k + quarter], turned);
    }
    y
}

/// `outer` transforms of length n/outer, then transforms of length `outer` across them. For coprime factors
/// Good's index map removes the twiddles.
fn two_factors<A: Arithmetic>(
    arithmetic: &mut A,
    x: &[Pair<A>],
    outer: usize,
    sign: i64,
    coprime: bool,
) -> Vec<Pair<A>> {
    let (n, inner) = (x.len(), x.len() / outer);
    let first = |row: usize| if coprime { row * inner } else { row };
    let rows: Vec<Vec<Pair<A>>> =
        (0..outer).map(|row| strided(arithmetic, x, first(row), outer, sign)).collect();
    let mut y = x.to_vec();
    for low in 0..inner {
        let twiddle = |row: usize| {
            if coprime { Complex64::ONE } else { root(i128::from(sign) * (row * low) as i128, n) }
        };
        let column: Vec<Pair<A>> =
            rows.iter().enumerate().map(|(at, row)| arithmetic.rotate(row[low], twiddle(at))).collect();
        let column = dft(arithmetic, &column, sign);
        for k in (low..n).step_by(inner) {
            y[k] = column[if coprime { k % outer } else { k / inner }];
        }
    }
    y
}

/// The transform of `x`, whose length is odd, from the sums and differences of mirrored values.
pub(super) fn direct_sum<A: Arithmetic>(arithmetic: &mut A, x: &[Pair<A>], sign: i64) -> Vec<Pair<A>> {
    let n = x.len();
    let mirrored: Vec<[Pair<A>; 2]> = (1..=n / 2).map(|j| arithmetic.butterfly(x[j], x[n - j])).collect();
    let mut y = x.to_vec();
    for k in 0..=n / 2 {
        let (mut cosines, mut sines) = (x[0], [A::ZERO; 2]);
        for (j, &[sum, difference]) in (1..).zip(&mirrored) {
            let twiddle = root(i128::from(sign) * j * k as i128, n);
            cosines = arithmetic.accumulate(cosines, sum, twiddle.re);
            sines = arithmetic.accumulate(sines, difference, twiddle.im);
        }
        let turned = arithmetic.rotate(sines, Complex64::I);
        [y[k], y[(n - k) % n]] = arithmetic.butterfly(cosines, turned);
    }
    y
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spl::arithmetic::Numbers;

    #[test]
    fn every_block_is_its_matrix() {
        for (n, sign) in (1..=36)
            .chain(rader::PRIMES.into_iter().filter(|&prime| prime > 36))
            .flat_map(|n| [(n, -1), (n, 1)])
        {
            for (inputs, outputs) in [(n, n), (2 * n, n), (n, 2 * n)] {
                for column in 0..inputs {
                    let unit: Vec<[f64; 2]> = (0..inputs).map(|j| [f64::from(j == column), 0.0]).collect();
                    for (row, [re, im]) in
                        apply(&mut Numbers::default(), &unit, outputs, sign).into_iter().enumerate()
                    {
                        let quarters = 4 * row * column
                            + if inputs > n {
                                column
                            } else if outputs > n {
                                row
                            } else {
                                0
                            };
                        let entry = root(i128::from(sign) * quarters as i128, 4 * n);
                        assert!((Complex64::new(re, im) - entry).norm() < 1e-15, "{inputs} to {outputs}");
                    }
                }
            }
        }
    }
}
