//! What offline code is made for.

use crate::{Error, Result, Route};
use fftx_plan::target::Processor;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// The language of offline code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// C11 with the vector extensions of GCC and Clang.
    #[default]
    C,
    /// CUDA C++, for the runtime API of CUDA 12 or later.
    Cuda,
}

/// The order of the values in a dense array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// The last axis is contiguous, as in C.
    #[default]
    RowMajor,
    /// The first axis is contiguous, as in Fortran.
    ColumnMajor,
}

/// The settings of [`codegen`](crate::codegen()). The default is C, for row-major arrays and this processor.
#[derive(Clone, Copy, Debug, Default)]
pub struct CodeOptions {
    /// The language.
    pub language: Language,
    /// The layout of every input and output.
    pub order: Order,
    /// For C, the size of the vectors: 128, 256 or 512. The default is the largest that this processor has.
    /// Code of any size runs on any processor, but is fast only where it fits.
    pub vector_bits: Option<usize>,
    /// For CUDA, the shared memory that a block may use, from 16 to 227 KiB. The default is an H100's 227.
    pub shared_kib: Option<usize>,
    /// For CUDA, the size of the L2 cache, from 1 KiB to 1 GiB. The default is an H100's 50 MiB.
    pub cache_kib: Option<usize>,
}

impl CodeOptions {
    pub(super) fn processor(&self) -> Result<Processor> {
        match self.language {
            Language::C if self.shared_kib.or(self.cache_kib).is_some() => {
                Err(Error::Invalid("the sizes of shared memory and of the cache apply only to CUDA".into()))
            }
            Language::C => match self.vector_bits {
                None => Ok(Route::C.processor()),
                Some(128) => Ok(Processor::NARROW),
                Some(256) => Ok(Processor::AVX2),
                Some(512) => Ok(Processor::AVX512),
                Some(bits) => Err(Error::Invalid(format!("vectors have 128, 256 or 512 bits, not {bits}"))),
            },
            Language::Cuda if self.vector_bits.is_some() => {
                Err(Error::Invalid("the size of vectors applies only to C".into()))
            }
            Language::Cuda => {
                let Processor::Simt { shared_bytes, cache_bytes } = Processor::H100 else {
                    unreachable!("an H100 is a GPU")
                };
                Ok(Processor::Simt {
                    shared_bytes: bytes("shared memory", self.shared_kib, 16..=227)?.unwrap_or(shared_bytes),
                    cache_bytes: bytes("cache", self.cache_kib, 1..=1 << 20)?.unwrap_or(cache_bytes),
                })
            }
        }
    }
}

fn bytes(what: &str, kib: Option<usize>, allowed: RangeInclusive<usize>) -> Result<Option<usize>> {
    match kib {
        Some(kib) if !allowed.contains(&kib) => Err(Error::Invalid(format!(
            "the {what} is {kib} KiB, but must be from {} to {}",
            allowed.start(),
            allowed.end()
        ))),
        _ => Ok(kib.map(|kib| kib << 10)),
    }
}
