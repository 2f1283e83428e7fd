//! Chooses the instructions for the operations of a block. Registers come later.

use super::assembler::{Assembler, Codes};
use super::opcodes::*;
use fftx_plan::kernel::{Access, Format, Op, Unary};
use iced_x86::Code;
use smallvec::SmallVec;

/// Memory that holds a value for as long as the block needs it.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Buffer(&'a Access),
    /// This offset of the pool of constants.
    Pool(i64),
}

/// What a step does with its operands.
#[derive(Clone, Copy)]
pub enum Action<'a> {
    /// Nothing: the value is read where it is used. With the flag, memory holds one real for all lanes.
    Resident(Place<'a>, bool),
    /// Reads memory now. On AVX2 a mask is the operand.
    Load(&'a Access),
    /// A result in a new register, with an optional immediate. The last operand may be in memory.
    Compute {
        code: Code,
        immediate: Option<u8>,
        commutes: bool,
    },
    /// A fused multiply-add, in its forms 132, 213 and 231.
    Fused([Code; 3]),
    /// A permutation of two vectors, which overwrites the first operand, its indices.
    Permute,
    /// The second operand where a condition holds, and else the third. On AVX2 the first operand is a mask; on
    /// AVX-512 it has to be above the fourth.
    Select,
    /// The upper half of an AVX2 vector.
    UpperHalf,
    /// Writes the operand, or with AVX2 a piece of its lower half, this many bytes past the access.
    Store(Code, &'a Access, i64),
    Prefetch(&'a Access),
}

/// One instruction, on the results of earlier steps.
pub struct Step<'a> {
    pub action: Action<'a>,
    pub operands: SmallVec<[usize; 3]>,
}

/// The steps of a block.
pub fn select<'a>(ops: &'a [Op], assembler: &mut Assembler) -> Vec<Step<'a>> {
    let mut last_use = vec![0; ops.len()];
    ops.iter()
        .enumerate()
        .for_each(|(at, op)| op.operands().into_iter().for_each(|operand| last_use[operand] = at));
    let stores: Vec<(usize, usize)> = ops
        .iter()
        .enumerate()
        .filter(|(_, op)| op.writes())
        .filter_map(|(at, op)| Some((at, op.access()?.buffer)))
        .collect();
    let (mut selector, mut names) =
        (Selector { assembler, steps: Vec::with_capacity(ops.len()) }, Vec::with_capacity(ops.len()));
    for (at, op) in ops.iter().enumerate() {
        let is_overwritten = |access: &Access| {
            stores.iter().any(|&(store, buffer)| buffer == access.buffer && store < last_use[at])
        };
        let operands = op.operands().into_iter().map(|operand| names[operand]).collect();
        names.push(selector.operation(op, operands, is_overwritten));
    }
    selector.steps
}

struct Selector<'a, 'b> {
    assembler: &'b mut Assembler,
    steps: Vec<Step<'a>>,
}

impl<'a> Selector<'a, '_> {
    fn push(&mut self, action: Action<'a>, operands: &[usize]) -> usize {
        self.steps.push(Step { action, operands: operands.into() });
        self.steps.len() - 1
    }

    fn compute(&mut self, code: Code, immediate: Option<u8>, operands: &[usize]) -> usize {
        self.push(Action::Compute { code, immediate, commutes: false }, operands)
    }

    /// A constant vector, shared by its uses in this block.
    fn constant(&mut self, words: impl Iterator<Item = u64>) -> usize {
        let offset = self.assembler.constant(words);
        let known = self.steps.iter().rposition(
            |step| matches!(step.action, Action::Resident(Place::Pool(at), false) if at == offset),
        );
        known.unwrap_or_else(|| self.push(Action::Resident(Place::Pool(offset), false), &[]))
    }

    /// The same bits in every lane.
    fn uniform(&mut self, bits: u64) -> usize {
        if !self.assembler.is_avx512() {
            // AVX2 cannot broadcast inside another instruction.
            return self.constant(std::iter::repeat_n(bits, self.assembler.target.width()));
        }
        let offset = self.assembler.constant([bits]);
        self.push(Action::Resident(Place::Pool(offset), true), &[])
    }

    fn real(&mut self, value: f64) -> usize {
        self.uniform(if self.assembler.is_single() {
            (value as f32).to_bits().into()
        } else {
            value.to_bits()
        })
    }

    fn operation(
        &mut self,
        op: &'a Op,
        operands: SmallVec<[usize; 3]>,
        is_overwritten: impl Fn(&Access) -> bool,
    ) -> usize {
        let (width, is_avx512) = (self.assembler.target.width(), self.assembler.is_avx512());
        let is_whole = |access: &Access| self.assembler.is_whole(access);
        let arithmetic = |codes: Codes, commutes: bool| Action::Compute {
            code: self.assembler.code(codes),
            immediate: None,
            commutes,
        };
        let action = match op {
            Op::Constant(bits) => return self.real(f64::from_bits(*bits)),
            Op::Load(access) if is_whole(access) && !is_overwritten(access) => {
                Action::Resident(Place::Buffer(access), false)
            }
            Op::Load(access) if is_whole(access) || is_avx512 => Action::Load(access),
            Op::Load(access) => {
                let mask =
                    self.constant((0..width).map(|lane| u64::from(access.mask >> lane & 1) * u64::MAX));
                return self.push(Action::Load(access), &[mask]);
            }
            Op::Broadcast(access) => {
                let resident = self.push(Action::Resident(Place::Buffer(access), true), &[]);
                return if is_overwritten(access) {
                    self.compute(self.assembler.code(LOAD), None, &[resident])
                } else {
                    resident
                };
            }
            Op::Add(..) => arithmetic(ADD, true),
            Op::Subtract(..) => arithmetic(SUBTRACT, false),
            Op::Multiply(..) => arithmetic(MULTIPLY, true),
            Op::Divide(..) => arithmetic(DIVIDE, false),
            Op::Unary(unary, _) => return self.unary(*unary, operands[0]),
            Op::Select(_) => return self.if_positive(operands[0], operands[1], operands[2]),
            Op::Fused(_, [product, addend]) => Action::Fused(
                FUSED[usize::from(*product)][usize::from(*addend)].map(|codes| self.assembler.code(codes)),
            ),
            Op::Shuffle(_, _, pattern) => return self.shuffle([operands[0], operands[1]], pattern),
            Op::Store(access, _) if is_whole(access) || is_avx512 => {
                Action::Store(self.assembler.code(STORE), access, 0)
            }
            Op::Store(access, _) => return self.store_in_pieces(access, operands[0]),
            Op::Stream(access, _) => Action::Store(self.assembler.code(STREAM), access, 0),
            Op::Prefetch(access) => Action::Prefetch(access),
        };
        self.push(action, &operands)
    }

    fn unary(&mut self, unary: Unary, a: usize) -> usize {
        let format = Format::of(self.assembler.target.precision);
        let (shift, biased) = (format.fraction as u64, format.anchor() + f64::from(format.bias));
        let steps = match unary {
            Unary::Sqrt => return self.compute(self.assembler.code(SQRT), None, &[a]),
            Unary::Round => return self.compute(self.assembler.code(ROUND), Some(TO_NEAREST), &[a]),
            Unary::Power => vec![(ADD, self.real(biased)), (SHIFT_LEFT, self.uniform(shift))],
            Unary::Exponent => vec![
                (SHIFT_RIGHT, self.uniform(shift)),
                (OR, self.real(format.anchor())),
                (SUBTRACT, self.real(biased)),
            ],
        };
        steps.into_iter().fold(a, |a, (codes, b)| self.compute(self.assembler.code(codes), None, &[a, b]))
    }

    fn if_positive(&mut self, a: usize, b: usize, c: usize) -> usize {
        let zero = self.real(0.0);
        if self.assembler.is_avx512() {
            return self.push(Action::Select, &[a, b, c, zero]);
        }
        let mask = self.compute(self.assembler.code(COMPARE), Some(ABOVE), &[a, zero]);
        self.push(Action::Select, &[mask, b, c])
    }

    /// AVX2's masked store is very slow on AMD's processors. Each run of bytes takes the widest store that fits.
    fn store_in_pieces(&mut self, access: &'a Access, value: usize) -> usize {
        let real = self.assembler.bytes_of(1);
        let is_written =
            |bytes: std::ops::Range<i64>| bytes.into_iter().all(|byte| access.mask >> (byte / real) & 1 == 1);
        let (mut upper, mut at) = (None, 0);
        while at < 32 {
            let len = [16, 8, 4].into_iter().find(|len| at % len == 0 && is_written(at..at + len));
            let code = match (len, at % 16) {
                (Some(16), _) => Code::VEX_Vmovupd_xmmm128_xmm,
                (Some(8), 0) => Code::VEX_Vmovlpd_m64_xmm,
                (Some(8), _) => Code::VEX_Vmovhpd_m64_xmm,
                _ => Code::VEX_Vextractps_rm32_xmm_imm8,
            };
            if len.is_some() {
                let source = if at < 16 {
                    value
                } else {
                    *upper.get_or_insert_with(|| self.push(Action::UpperHalf, &[value]))
                };
                self.push(Action::Store(code, access, at), &[source]);
            }
            at += len.unwrap_or(4);
        }
        value
    }

    fn shuffle(&mut self, [a, b]: [usize; 2], pattern: &[u8]) -> usize {
        let (width, granule) = (self.assembler.target.width(), self.assembler.target.granule());
        let by_reals = if self.assembler.is_single() { [0x88, 0xdd] } else { [0x00, 0xff] };
        let by_granules = match width / granule {
            4 => [0x88, 0xdd],
            _ if self.assembler.is_avx512() => [0x00, 0x03],
            _ => [0x20, 0x31],
        };
        for (codes, span, size, immediates) in
            [(PICK_REALS, granule, 1, by_reals), (PICK_GRANULES, width, granule, by_granules)]
        {
            let matches = |&half: &usize| {
                (0..width).all(|lane| usize::from(pattern[lane]) == Op::unzip(width, span, size, half, lane))
            };
            if let Some(half) = (0..2).find(matches).filter(|_| size < span) {
                return self.compute(self.assembler.code(codes), Some(immediates[half]), &[a, b]);
            }
        }
        // A vector of one granule has no permutation of a single source that reads indices this way.
        if width > granule && (a == b || pattern.iter().all(|&from| usize::from(from) < width)) {
            return self.permute(a, pattern);
        }
        if self.assembler.is_avx512() {
            let indices = self.constant(pattern.iter().map(|&from| from.into()));
            return self.push(Action::Permute, &[indices, a, b]);
        }
        let moved = [a, b].map(|source| self.permute(source, pattern));
        let blend = pattern.iter().enumerate().map(|(lane, from)| (from / width as u8) << lane).sum();
        self.compute(self.assembler.code(BLEND), Some(blend), &moved)
    }

    /// Takes lane `pattern[l]` of `source`, modulo the width, to lane l.
    fn permute(&mut self, source: usize, pattern: &[u8]) -> usize {
        let code = self.assembler.code(PERMUTE);
        if code == Code::VEX_Vpermpd_ymm_ymmm256_imm8 {
            return self.compute(
                code,
                Some(pattern.iter().enumerate().map(|(lane, from)| (from % 4) << (2 * lane)).sum()),
                &[source],
            );
        }
        let indices = self.constant(pattern.iter().map(|&from| from.into()));
        self.compute(code, None, &[indices, source])
    }
}
