//! The transforms along one axis.

/// The transform along one axis of n points. Positions j and frequencies k count from the transform box's `lo`,
/// and nothing is scaled. The cosine and sine transforms are those of FFTW and SciPy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// y(k) = Σ x(j)·exp(−2πi·jk/n).
    Dft,
    /// y(j) = Σ x(k)·exp(+2πi·jk/n).
    Idft,
    /// y(k) = 2·Σ x(j)·cos(π·jk/(n − 1)), with the first and last term halved. n is at least 2.
    Dct1,
    /// y(k) = 2·Σ x(j)·cos(π·(j + ½)·k/n).
    Dct2,
    /// y(k) = 2·Σ x(j)·cos(π·j·(k + ½)/n), with the first term halved.
    Dct3,
    /// y(k) = 2·Σ x(j)·cos(π·(j + ½)·(k + ½)/n).
    Dct4,
    /// y(k) = 2·Σ x(j)·sin(π·(j + 1)·(k + 1)/(n + 1)).
    Dst1,
    /// y(k) = 2·Σ x(j)·sin(π·(j + ½)·(k + 1)/n).
    Dst2,
    /// y(k) = 2·Σ x(j)·sin(π·(j + 1)·(k + ½)/n), with the last term halved.
    Dst3,
    /// y(k) = 2·Σ x(j)·sin(π·(j + ½)·(k + ½)/n).
    Dst4,
    /// y(k) = Σ x(j)·(cos + sin)(2π·jk/n).
    Hartley,
    /// The Walsh–Hadamard transform in natural order: y(k) = Σ ±x(j), with a minus where j and k share an odd
    /// number of bits. n is a power of two.
    Walsh,
    /// y(k) = Σ x(j)·cos(π·(j + ½ + m/2)·(k + ½)/m), from n = 2m positions to the m first points of the box.
    Mdct,
    /// The transpose of [`Mdct`](Self::Mdct), from the m first points of the box to all 2m.
    Imdct,
    /// y(j) = x(j): a batch axis.
    Identity,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 15] = {
        use Kind::*;
        [Dft, Idft, Dct1, Dct2, Dct3, Dct4, Dst1, Dst2, Dst3, Dst4, Hartley, Walsh, Mdct, Imdct, Identity]
    };

    /// The sign of the exponent of a DFT. All other kinds take real values to real values.
    pub fn sign(self) -> Option<i64> {
        match self {
            Self::Dft => Some(-1),
            Self::Idft => Some(1),
            _ => None,
        }
    }

    /// The kind that undoes this one, up to the factor [`round_trip`](Self::round_trip).
    pub fn inverse(self) -> Self {
        use Kind::*;
        let pairs = [(Dft, Idft), (Dct2, Dct3), (Dst2, Dst3), (Mdct, Imdct)];
        let mut both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        both_ways.find(|pair| pair.0 == self).map_or(self, |pair| pair.1)
    }

    /// What this kind and its inverse multiply by, on an axis of `n` points. The MDCT is undone only when blocks
    /// that overlap by half are added.
    pub fn round_trip(self, n: usize) -> f64 {
        let n = n as f64;
        match self {
            Self::Dft | Self::Idft | Self::Hartley | Self::Walsh => n,
            Self::Dct1 => 2.0 * (n - 1.0),
            Self::Dst1 => 2.0 * (n + 1.0),
            Self::Mdct | Self::Imdct => n / 2.0,
            Self::Identity => 1.0,
            _ => 2.0 * n,
        }
    }

    /// How many inputs and outputs it has on an axis of `n` points, or what `n` has to be.
    pub fn extents(self, n: usize) -> Result<[usize; 2], &'static str> {
        match self {
            Self::Dct1 if n < 2 => Err("at least 2"),
            Self::Walsh if !n.is_power_of_two() => Err("a power of two"),
            Self::Mdct | Self::Imdct if !n.is_multiple_of(2) => Err("even"),
            Self::Mdct => Ok([n, n / 2]),
            Self::Imdct => Ok([n / 2, n]),
            _ => Ok([n; 2]),
        }
    }
}
