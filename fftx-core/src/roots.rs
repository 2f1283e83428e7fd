//! Roots of unity, accurate at any period.

use num_complex::Complex64;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4, TAU};

/// exp(2πi·exponent/period).
///
/// The angle is reduced to the first octant in integers, so roots that are mirror images have bit-identical
/// parts, and the quarter turns are exact.
pub fn root(exponent: i128, period: usize) -> Complex64 {
    let period = period as i128;
    let eighths = 8 * exponent.rem_euclid(period);
    let (octant, rest) = (eighths / period, eighths % period);
    let rest = if octant % 2 == 0 { rest } else { period - rest };
    let (sin, cos) = if rest == period {
        (FRAC_1_SQRT_2, FRAC_1_SQRT_2)
    } else if 3 * rest == 2 * period {
        (0.5, 0.75f64.sqrt())
    } else {
        (FRAC_PI_4 * (rest as f64 / period as f64)).sin_cos()
    };
    let (re, im) = if matches!(octant, 1 | 2 | 5 | 6) { (sin, cos) } else { (cos, sin) };
    Complex64::new(if (2..6).contains(&octant) { -re } else { re }, if octant >= 4 { -im } else { im })
}

/// exp(2πi·frequency·shift/period), with the whole turns taken out exactly.
pub fn shifted(frequency: i64, shift: f64, period: usize) -> Complex64 {
    let shift = shift % period as f64;
    let (whole, fraction) = (shift.round(), shift - shift.round());
    root(i128::from(frequency) * whole as i128, period)
        * Complex64::cis(TAU * fraction * (frequency as f64 / period as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_match_the_exponential() {
        for period in 1..50 {
            for exponent in -60..60i32 {
                let angle =
                    std::f64::consts::TAU * f64::from(exponent.rem_euclid(period)) / f64::from(period);
                assert!((root(exponent.into(), period as usize) - Complex64::cis(angle)).norm() < 2e-15);
            }
        }
        assert_eq!(root(3 << 70, 4), Complex64::ONE);
        assert_eq!(root(-1, 4), -Complex64::I);
    }
}
