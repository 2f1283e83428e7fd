//! What offline code is made for.

use crate::{Error, Result, Route};
use fftx_plan::target::Processor;
use serde::{Deserialize, Serialize};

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
}

impl CodeOptions {
    pub(super) fn processor(&self) -> Result<Processor> {
        let invalid = |fault: &str| Err(Error::Invalid(fault.into()));
        match (self.language, self.vector_bits, self.shared_kib) {
            (Language::C, _, Some(_)) => invalid("the size of shared memory applies only to CUDA"),
            (Language::C, None, _) => Ok(Route::C.processor()),
            (Language::C, Some(128), _) => Ok(Processor::NARROW),
            (Language::C, Some(256), _) => Ok(Processor::AVX2),
            (Language::C, Some(512), _) => Ok(Processor::AVX512),
            (Language::C, Some(bits), _) => invalid(&format!("vectors have 128, 256 or 512 bits, not {bits}")),
            (Language::Cuda, Some(_), _) => invalid("the size of vectors applies only to C"),
            (Language::Cuda, _, None) => Ok(Processor::H100),
            (Language::Cuda, _, Some(kib @ 16..=227)) => {
                let Processor::Simt { cache_bytes, .. } = Processor::H100 else { unreachable!("it is a GPU") };
                Ok(Processor::Simt { shared_bytes: kib << 10, cache_bytes })
            }
            (Language::Cuda, _, Some(kib)) => {
                invalid(&format!("a block has from 16 to 227 KiB of shared memory, not {kib}"))
            }
        }
    }
}
