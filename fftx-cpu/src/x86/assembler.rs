//! Bytes of code, jumps, and the pool of constants of one function.

use super::opcodes::BROADCAST;
use fftx_core::element::Precision;
use fftx_core::{Error, Result};
use fftx_plan::kernel::Access;
use fftx_plan::target::{Processor, Target};
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};
use rustc_hash::FxHashMap;

/// Holds the address of the constants.
pub const POOL: Register = Register::RBX;

/// An instruction on doubles and on singles, each as AVX2 and as AVX-512 encode it for their widest vectors.
pub type Codes = [[Code; 2]; 2];

pub struct Assembler {
    encoder: Encoder,
    /// The first failure. It can only come from a mistake in this back end.
    error: Option<IcedError>,
    pub bytes: Vec<u8>,
    pub constants: Vec<u8>,
    known: FxHashMap<Vec<u8>, i64>,
    pub target: Target,
}

/// `[base + displacement]`.
pub fn at(base: Register, displacement: i64) -> MemoryOperand {
    MemoryOperand::with_base_displ(base, displacement)
}

impl Assembler {
    pub fn new(target: Target) -> Self {
        Self {
            encoder: Encoder::new(64),
            error: None,
            bytes: Vec::new(),
            constants: Vec::new(),
            known: FxHashMap::default(),
            target,
        }
    }

    pub fn is_avx512(&self) -> bool {
        self.target.processor != Processor::AVX2
    }

    /// The bytes in a vector.
    pub fn vector_bytes(&self) -> usize {
        self.target.width() * self.target.precision.bytes()
    }

    pub fn is_single(&self) -> bool {
        self.target.precision == Precision::Single
    }

    /// The number of vector registers.
    pub fn registers(&self) -> usize {
        if self.is_avx512() { 32 } else { 16 }
    }

    /// The bytes of this many reals.
    pub fn bytes_of(&self, reals: i64) -> i64 {
        reals * self.target.precision.bytes() as i64
    }

    pub fn is_whole(&self, access: &Access) -> bool {
        access.mask.count_ones() as usize == self.target.width()
    }

    /// The instruction for the target. iced numbers AVX-512's forms for 16, 32 and 64 bytes in that order; where one
    /// does not exist, the encoder refuses the result.
    pub fn code(&self, codes: Codes) -> Code {
        let widest = codes[usize::from(self.is_single())][usize::from(self.is_avx512())];
        let halvings = if self.is_avx512() { (64 / self.vector_bytes()).ilog2() as usize } else { 0 };
        let code = (widest as usize).checked_sub(halvings).and_then(|number| Code::try_from(number).ok());
        code.filter(|code| code.mnemonic() == widest.mnemonic()).unwrap_or(Code::INVALID)
    }

    /// The instruction that reads one real into all lanes.
    pub fn broadcast(&self) -> Code {
        if self.target.width() == 2 { Code::EVEX_Vmovddup_xmm_k1z_xmmm64 } else { self.code(BROADCAST) }
    }

    /// The vector register with this number.
    pub fn vector(&self, number: usize) -> Register {
        let first = match self.vector_bytes() {
            64 => Register::ZMM0,
            32 => Register::YMM0,
            _ => Register::XMM0,
        };
        first + number as u32
    }

    pub fn emit(&mut self, instruction: std::result::Result<Instruction, IcedError>) {
        self.encoder.set_buffer(std::mem::take(&mut self.bytes));
        if let Err(error) = instruction.and_then(|instruction| self.encoder.encode(&instruction, 0)) {
            self.error.get_or_insert(error);
        }
        self.bytes = self.encoder.take_buffer();
    }

    /// Where the pool holds these words, each cut to the size of a real, aligned to their total size.
    pub fn constant(&mut self, words: impl IntoIterator<Item = u64>) -> i64 {
        let size = self.target.precision.bytes();
        let bytes: Vec<u8> =
            words.into_iter().flat_map(|word| word.to_le_bytes().into_iter().take(size)).collect();
        *self.known.entry(bytes).or_insert_with_key(|bytes| {
            let start = self.constants.len().next_multiple_of(bytes.len());
            self.constants.resize(start, 0);
            self.constants.extend(bytes);
            start as i64
        })
    }

    /// Emits a jump whose target is set later by `aim`, and returns where it ends.
    pub fn jump(&mut self, code: Code) -> usize {
        self.emit(Instruction::with_branch(code, 0));
        self.bytes.len()
    }

    /// Sets the distance in the last four bytes of the instruction that ends at `end`.
    pub fn aim(&mut self, end: usize, target: usize) {
        self.bytes[end - 4..end].copy_from_slice(&((target as i64 - end as i64) as i32).to_le_bytes());
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.error.map_or(Ok(self.bytes), |error| {
            Err(Error::Internal(format!("cannot encode an instruction: {error}")))
        })
    }
}
