//! The frame, the loops and the addresses of a pass.
//!
//! Indices live on the stack. Accesses that differ by a constant share a pointer register, which an innermost
//! loop steps. The stack also holds the spilled vectors, above the indices.

use super::assembler::{Assembler, POOL, at};
use super::{allocate, select};
use fftx_core::Result;
use fftx_plan::affine::{Affine, Var};
use fftx_plan::kernel::{Access, Op, Pass, Statement};
use iced_x86::Register::{
    self, R8, R9, R10, R11, R12, R13, R14, R15, RAX, RBP, RCX, RDI, RDX, RIP, RSI, RSP,
};
use iced_x86::{Code, Instruction, MemoryOperand};
use std::ops::Range;

const POINTERS: [Register; 10] = [RCX, RDX, RSI, R8, R9, R10, R12, R13, R14, R15];
/// The pointers from this one on belong to the caller.
const FIRST_SAVED: usize = 6;
const PAGE: usize = 4096;

/// A register that holds the address of `address` in `buffer`.
struct Pointer {
    buffer: usize,
    address: Affine,
    register: Register,
}

/// The state of the translation of one pass.
pub struct Emitter {
    pub assembler: Assembler,
    /// The index in each of the stack's first slots.
    indices: Vec<Var>,
    pointers: Vec<Pointer>,
    /// Where the spilled vectors start on the stack, and where they end.
    spills: Range<usize>,
    has_streamed: bool,
    /// The most pointers that a block has had.
    most_pointers: usize,
}

/// The constants and code of `pass`, and the offset of its entry.
pub fn function(pass: &Pass, assembler: Assembler) -> Result<(Vec<u8>, usize)> {
    let mut depth = 0;
    pass.blocks(&mut |_, _, loops| depth = depth.max(loops.len()));
    let start = (8 * (pass.tasks.len() + depth)).next_multiple_of(64);
    let indices = pass.tasks.iter().map(|index| index.var).collect();
    let mut emitter = Emitter {
        assembler,
        indices,
        pointers: Vec::new(),
        spills: start..start,
        has_streamed: false,
        most_pointers: 0,
    };
    emitter.statements(&pass.body);

    // The size of the frame and the constants are known only now.
    let Emitter { assembler: mut a, spills, has_streamed, most_pointers, .. } = emitter;
    let constants = std::mem::take(&mut a.constants);
    let body = std::mem::replace(&mut a.bytes, constants);
    let entry = a.bytes.len();
    a.emit(Ok(Instruction::with(Code::Endbr64)));
    let (has_pool, has_frame) = (entry > 0, spills.end > 0);
    let mut saved = POINTERS[FIRST_SAVED..most_pointers.max(FIRST_SAVED)].to_vec();
    saved.extend(has_pool.then_some(POOL).into_iter().chain(has_frame.then_some(RBP)));
    saved.iter().for_each(|&register| a.emit(Instruction::with1(Code::Push_r64, register)));
    if has_frame {
        a.emit(Instruction::with2(Code::Mov_r64_rm64, RBP, RSP));
        a.emit(Instruction::with2(Code::And_rm64_imm8, RSP, -64));
    }
    for done in (0..spills.end).step_by(PAGE / 2) {
        // Touching each page in turn lets the guard page of the stack do its work.
        a.emit(Instruction::with2(
            Code::Sub_rm64_imm32,
            RSP,
            (spills.end - done).min(PAGE / 2).next_multiple_of(64) as i32,
        ));
        a.emit(Instruction::with2(Code::Mov_rm64_r64, at(RSP, 0), RAX));
    }
    if has_pool {
        a.emit(Instruction::with2(Code::Lea_r64_m, POOL, at(RIP, 0)));
        a.aim(a.bytes.len(), 0);
    }
    for slot in 0..pass.tasks.len() as i64 {
        a.emit(Instruction::with2(Code::Mov_r64_rm64, RAX, at(RSI, 8 * slot)));
        a.emit(Instruction::with2(Code::Mov_rm64_r64, at(RSP, 8 * slot), RAX));
    }
    a.bytes.extend(body);
    if has_streamed {
        a.emit(Ok(Instruction::with(Code::Sfence)));
    }
    a.emit(Ok(Instruction::with(Code::VEX_Vzeroupper)));
    if has_frame {
        a.emit(Instruction::with2(Code::Mov_r64_rm64, RSP, RBP));
    }
    saved.iter().rev().for_each(|&register| a.emit(Instruction::with1(Code::Pop_r64, register)));
    a.emit(Ok(Instruction::with(Code::Retnq)));
    Ok((a.finish()?, entry))
}

impl Emitter {
    fn slot(&self, var: Var) -> MemoryOperand {
        at(
            RSP,
            8 * self
                .indices
                .iter()
                .position(|&known| known == var)
                .expect("the verifier found the index in scope") as i64,
        )
    }

    /// The place of the spilled vector with this number.
    pub fn spill_slot(&mut self, number: usize) -> MemoryOperand {
        let bytes = self.assembler.vector_bytes();
        self.spills.end = self.spills.end.max(self.spills.start + (number + 1) * bytes);
        at(RSP, (self.spills.start + number * bytes) as i64)
    }

    fn statements(&mut self, body: &[Statement]) {
        for statement in body {
            match statement {
                Statement::Block(ops) => {
                    self.point(ops);
                    self.block(ops);
                }
                Statement::Loop(var, range, body) => self.repeat(*var, range, body),
                Statement::When(var, range, body) => {
                    let skips = [(range.start, Code::Jl_rel32_64), (range.end, Code::Jge_rel32_64)]
                        .map(|(limit, jump)| self.branch(*var, limit, jump));
                    self.statements(body);
                    skips.into_iter().for_each(|skip| self.assembler.aim(skip, self.assembler.bytes.len()));
                }
            }
        }
    }

    /// Compares `var` with `limit`, and emits a jump that is still to be aimed.
    fn branch(&mut self, var: Var, limit: i64, jump: Code) -> usize {
        self.assembler.emit(Instruction::with2(Code::Mov_r64_imm64, RAX, limit));
        self.assembler.emit(Instruction::with2(Code::Cmp_rm64_r64, self.slot(var), RAX));
        self.assembler.jump(jump)
    }

    fn repeat(&mut self, var: Var, range: &Range<i64>, body: &[Statement]) {
        self.indices.push(var);
        self.assembler.emit(Instruction::with2(Code::Mov_r64_imm64, RAX, range.start));
        self.assembler.emit(Instruction::with2(Code::Mov_rm64_r64, self.slot(var), RAX));
        let top;
        if let [Statement::Block(ops)] = body {
            self.point(ops);
            top = self.assembler.bytes.len();
            self.block(ops);
            for pointer in std::mem::take(&mut self.pointers) {
                self.add(pointer.register, self.assembler.bytes_of(pointer.address.coefficient(var)));
            }
        } else {
            top = self.assembler.bytes.len();
            self.statements(body);
        }
        self.assembler.emit(Instruction::with1(Code::Inc_rm64, self.slot(var)));
        let back = self.branch(var, range.end, Code::Jl_rel32_64);
        self.assembler.aim(back, top);
        self.indices.pop();
    }

    fn block(&mut self, ops: &[Op]) {
        self.has_streamed |= ops.iter().any(|op| matches!(op, Op::Stream(..)));
        let steps = select::select(ops, &mut self.assembler);
        allocate::emit(&steps, self);
    }

    fn add(&mut self, register: Register, amount: i64) {
        match i32::try_from(amount) {
            Ok(0) => {}
            Ok(amount) => self.assembler.emit(Instruction::with2(Code::Add_rm64_imm32, register, amount)),
            Err(_) => {
                self.assembler.emit(Instruction::with2(Code::Mov_r64_imm64, RAX, amount));
                self.assembler.emit(Instruction::with2(Code::Add_r64_rm64, register, RAX));
            }
        }
    }

    fn compute(&mut self, register: Register, access: &Access) {
        self.assembler.emit(Instruction::with2(
            Code::Mov_r64_rm64,
            register,
            at(RDI, 8 * access.buffer as i64),
        ));
        for &(var, coefficient) in access.address.terms() {
            self.assembler.emit(Instruction::with2(
                Code::Mov_r64_imm64,
                RAX,
                self.assembler.bytes_of(coefficient),
            ));
            self.assembler.emit(Instruction::with2(Code::Imul_r64_rm64, RAX, self.slot(var)));
            self.assembler.emit(Instruction::with2(Code::Add_r64_rm64, register, RAX));
        }
        self.add(register, self.assembler.bytes_of(access.address.constant));
    }

    fn near(&self, access: &Access) -> Option<MemoryOperand> {
        self.pointers.iter().find_map(|pointer| {
            let distance =
                i32::try_from(self.assembler.bytes_of(access.address.constant - pointer.address.constant))
                    .ok()?;
            (pointer.buffer == access.buffer && pointer.address.terms() == access.address.terms())
                .then(|| at(pointer.register, distance.into()))
        })
    }

    /// Sets up pointers for the accesses of a block, for as long as there are registers.
    fn point(&mut self, ops: &[Op]) {
        self.pointers.clear();
        for access in ops
            .iter()
            .filter_map(|op| if let Op::Prefetch(access) = op { Some(&**access) } else { op.access() })
        {
            if let (None, Some(&register)) = (self.near(access), POINTERS.get(self.pointers.len())) {
                self.compute(register, access);
                self.pointers.push(Pointer {
                    buffer: access.buffer,
                    address: access.address.clone(),
                    register,
                });
            }
        }
        self.most_pointers = self.most_pointers.max(self.pointers.len());
    }

    /// The operand for `access`. It is good for the next instruction only.
    pub fn operand(&mut self, access: &Access) -> MemoryOperand {
        self.near(access).unwrap_or_else(|| {
            self.compute(R11, access);
            at(R11, 0)
        })
    }
}
