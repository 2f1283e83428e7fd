//! What the compiler knows of the hardware.

use fftx_core::element::Precision;

/// The processor that a program is made for, and the numbers that it computes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The processor.
    pub processor: Processor,
    /// The numbers.
    pub precision: Precision,
}

/// A kind of processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Processor {
    /// Cores with vector registers. A lane is one element of a vector.
    Simd {
        /// The bytes in a vector: 16, 32 or 64.
        vector_bytes: usize,
        /// The number of vector registers.
        registers: usize,
    },
    /// A GPU. A lane is a thread, and the threads of a block share a small memory.
    Simt {
        /// The shared memory that one block may use, in bytes.
        shared_bytes: usize,
        /// The cache that all blocks share, in bytes.
        cache_bytes: usize,
    },
}

impl Processor {
    /// x86-64 with AVX-512.
    pub const AVX512: Self = Self::Simd { vector_bytes: 64, registers: 32 };
    /// x86-64 with AVX2.
    pub const AVX2: Self = Self::Simd { vector_bytes: 32, registers: 16 };
    /// Vectors of 128 bits, as every 64-bit processor has them, in the registers of this architecture.
    pub const NARROW: Self =
        Self::Simd { vector_bytes: 16, registers: if cfg!(target_arch = "x86_64") { 16 } else { 32 } };
    /// NVIDIA's H100.
    pub const H100: Self = Self::Simt { shared_bytes: 227 << 10, cache_bytes: 50 << 20 };

    /// The target that is this processor in `precision`.
    pub const fn computing(self, precision: Precision) -> Target {
        Target { processor: self, precision }
    }
}

impl Target {
    /// The reals in one value of the kernel IR.
    pub fn width(self) -> usize {
        match self.processor {
            Processor::Simd { vector_bytes, .. } => vector_bytes / self.precision.bytes(),
            Processor::Simt { .. } => 1,
        }
    }

    /// Whether one instruction takes any lanes of two vectors, as those of the processors with 32 registers do.
    pub fn permutes_freely(self) -> bool {
        matches!(self.processor, Processor::Simd { registers: 32, .. })
    }

    /// This target, and then those with the narrower vectors for which its processor has all the same instructions.
    pub fn widths(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |wider| match wider.processor {
            Processor::Simd { vector_bytes: wide @ 32.., registers: 32 } => {
                Some(Processor::Simd { vector_bytes: wide / 2, registers: 32 }.computing(wider.precision))
            }
            _ => None,
        })
    }

    /// The reals in a cache line.
    pub fn line(self) -> usize {
        (if self.is_simd() { 64 } else { 128 }) / self.precision.bytes()
    }

    /// The reals in the 16 bytes within which a vector unit shuffles most cheaply.
    pub fn granule(self) -> usize {
        16 / self.precision.bytes()
    }

    /// Whether addresses that are this many reals apart fall in only one or two sets of a core's first cache.
    pub fn is_aliased(self, stride: i64) -> bool {
        stride != 0 && stride % (32 * self.line() as i64) == 0
    }

    /// Whether this is a CPU.
    pub fn is_simd(self) -> bool {
        matches!(self.processor, Processor::Simd { .. })
    }
}

/// The most vectors side by side in a [wide](crate::rules::stage::Stage::is_wide) stage.
pub const WIDEST: usize = 16;

/// The slabs that a GPU works on at once, so that one's launches fill the gaps between another's.
pub const SLABS_IN_FLIGHT: usize = 3;
