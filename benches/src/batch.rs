//! A batch of transforms, in the terms that FFTW and cuFFT share.

use fftx::Kind;

/// What a transform takes and gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Real values to their half spectrum.
    RealForward,
    /// A half spectrum to real values. It destroys its input.
    RealInverse,
    /// Complex values to their spectrum.
    Forward,
    /// A spectrum to complex values.
    Inverse,
    /// Real values to their cosine, sine or Hartley transform. Only FFTW has these.
    RealToReal(Kind),
}

impl Direction {
    /// The reals in an element of the input and of the output.
    pub fn parts(self) -> [usize; 2] {
        match self {
            Self::RealForward => [1, 2],
            Self::RealInverse => [2, 1],
            Self::Forward | Self::Inverse => [2, 2],
            Self::RealToReal(_) => [1, 1],
        }
    }
}

/// Where pencils lie, in elements of their own type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spacing {
    /// From one value of a pencil to the next.
    pub stride: usize,
    /// From one pencil to the next.
    pub distance: usize,
}

impl Spacing {
    /// The rows of a matrix whose rows start `pitch` apart.
    pub fn rows(pitch: usize) -> Self {
        Self { stride: 1, distance: pitch }
    }

    /// The columns of that matrix.
    pub fn columns(pitch: usize) -> Self {
        Self { stride: pitch, distance: 1 }
    }
}

/// Transforms of one shape.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Batch {
    /// What each takes and gives.
    pub direction: Direction,
    /// The length of each axis.
    pub lengths: Vec<usize>,
    /// How many transforms there are.
    pub count: usize,
    /// The spacing of input and output, or `None` for the libraries' basic layout.
    custom: Option<[Spacing; 2]>,
    /// The extents of the real array, if the transform takes only its lowest corner.
    enclosure: Option<Vec<usize>>,
}

impl Batch {
    /// Row-major arrays, one after another. A real transform may run in place only if `count` is 1, and its
    /// real rows are then as far apart as its complex ones.
    pub fn dense(direction: Direction, lengths: &[usize], count: usize) -> Self {
        Self { direction, lengths: lengths.to_vec(), count, custom: None, enclosure: None }
    }

    /// One-dimensional transforms.
    pub fn pencils(direction: Direction, length: usize, count: usize, from: Spacing, to: Spacing) -> Self {
        Self { custom: Some([from, to]), ..Self::dense(direction, &[length], count) }
    }

    /// One row-major array, whose last axis counts the transforms.
    pub fn interleaved(direction: Direction, lengths: &[usize], count: usize) -> Self {
        Self { custom: Some([Spacing::columns(count); 2]), ..Self::dense(direction, lengths, count) }
    }

    /// The same, with the real values in the lowest corner of a row-major array of these extents.
    pub fn within(&self, extents: &[usize]) -> Self {
        Self { enclosure: Some(extents.to_vec()), ..self.clone() }
    }

    /// Whether the batch has the basic layout, which both libraries take as null `embed` arguments.
    pub fn is_dense(&self) -> bool {
        self.custom.is_none() && self.enclosure.is_none()
    }

    /// The spacing of the input and of the output.
    pub fn spacing(&self) -> [Spacing; 2] {
        self.custom.unwrap_or_else(|| [0, 1].map(|side| Spacing::rows(self.stored(side).iter().product())))
    }

    /// The extents of one transform's input and output.
    pub fn shapes(&self) -> [Vec<usize>; 2] {
        let (parts, last) = (self.direction.parts(), self.lengths.len() - 1);
        [0, 1].map(|side| {
            let mut shape = self.lengths.clone();
            if parts[side] > parts[1 - side] {
                shape[last] = shape[last] / 2 + 1;
            }
            shape
        })
    }

    /// The elements from one value to the next along `axis`, in the input and in the output.
    pub fn strides(&self, axis: usize) -> [usize; 2] {
        [0, 1]
            .map(|side| self.spacing()[side].stride * self.stored(side)[axis + 1..].iter().product::<usize>())
    }

    /// How many reals the input and the output reach over. In place, the array holds the larger.
    pub fn spans(&self) -> [usize; 2] {
        [0, 1].map(|side| {
            let axes = self.shapes()[side].clone().into_iter().enumerate();
            let reach: usize = axes.map(|(axis, extent)| (extent - 1) * self.strides(axis)[side]).sum();
            self.direction.parts()[side] * ((self.count - 1) * self.spacing()[side].distance + reach + 1)
        })
    }

    /// The extents of the array that holds one transform's input (side 0) or output (side 1).
    fn stored(&self, side: usize) -> Vec<usize> {
        let enclosure = self.enclosure.clone().filter(|_| self.direction.parts()[side] == 1);
        enclosure.unwrap_or_else(|| self.shapes()[side].clone())
    }
}
