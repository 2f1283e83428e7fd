//! Gives the steps of a block their registers, and emits them. When registers run out, the value whose next use
//! is furthest away goes; one that memory already holds goes first, since it needs no store.

use super::assembler::{POOL, at};
use super::loops::Emitter;
use super::opcodes::{ABOVE, COMPARE, LOAD, MASKED_LOAD, PERMUTE_TWO, SELECT, STORE};
use super::select::{Action, Place, Step};
use fftx_plan::kernel::{Access, Mask};
use iced_x86::{Code, Instruction, MemoryOperand, Register};
use smallvec::SmallVec;

pub fn emit(steps: &[Step<'_>], emitter: &mut Emitter) {
    let mut uses = vec![SmallVec::new(); steps.len()];
    steps
        .iter()
        .enumerate()
        .rev()
        .for_each(|(at, step)| step.operands.iter().for_each(|&operand| uses[operand].push(at)));
    let holders = vec![None; emitter.assembler.registers()];
    let mut allocator =
        Allocator { emitter, steps, uses, holders, slots: Vec::new(), masks: Vec::new(), now: 0 };
    for (now, step) in steps.iter().enumerate() {
        allocator.now = now;
        allocator.step(step);
    }
}

struct Allocator<'a> {
    emitter: &'a mut Emitter,
    steps: &'a [Step<'a>],
    /// For each value, the steps that are still to use it, the next one last.
    uses: Vec<SmallVec<[usize; 4]>>,
    /// The value in each register.
    holders: Vec<Option<usize>>,
    /// The value in each slot of the stack.
    slots: Vec<Option<usize>>,
    /// The masks in k1 and up.
    masks: Vec<Mask>,
    now: usize,
}

/// The last operand of an instruction.
#[derive(Clone, Copy)]
enum Source {
    Register(Register),
    /// This value, from memory.
    Memory(usize),
}

impl Allocator<'_> {
    fn register(&self, value: usize) -> Option<usize> {
        self.holders.iter().position(|&holder| holder == Some(value))
    }

    fn vector(&self, register: usize) -> Register {
        self.emitter.assembler.vector(register)
    }

    fn emit(&mut self, instruction: Result<Instruction, iced_x86::IcedError>) {
        self.emitter.assembler.emit(instruction);
    }

    /// The first use of `value` after this step.
    fn next_use(&self, value: usize) -> Option<usize> {
        self.uses[value].iter().rev().copied().find(|&at| at > self.now)
    }

    fn is_in_memory(&self, value: usize) -> bool {
        matches!(self.steps[value].action, Action::Resident(..)) || self.slots.contains(&Some(value))
    }

    fn is_broadcast(&self, value: usize) -> bool {
        matches!(self.steps[value].action, Action::Resident(_, true))
    }

    fn memory(&mut self, value: usize) -> MemoryOperand {
        match self.steps[value].action {
            Action::Resident(Place::Buffer(access), _) => self.emitter.operand(access),
            Action::Resident(Place::Pool(offset), _) => at(POOL, offset),
            _ => self.emitter.spill_slot(
                self.slots
                    .iter()
                    .position(|&slot| slot == Some(value))
                    .expect("a live value is in a register or a slot"),
            ),
        }
    }

    /// The register that is cheapest to take, other than those of this step's operands.
    fn victim(&self) -> usize {
        let worth = |register: &usize| match self.holders[*register] {
            None => usize::MAX,
            Some(value) if self.steps[self.now].operands.contains(&value) => 0,
            Some(value) => self
                .next_use(value)
                .map_or(usize::MAX, |next| (next - self.now) * if self.is_in_memory(value) { 4 } else { 1 }),
        };
        self.holders
            .iter()
            .position(Option::is_none)
            .or_else(|| (0..self.holders.len()).max_by_key(worth))
            .unwrap_or(0)
    }

    /// A register that is free, if need be by a spill.
    fn take(&mut self) -> usize {
        let register = self.victim();
        if let Some(value) = self.holders[register].take().filter(|&value| !self.is_in_memory(value)) {
            let slot = self.slots.iter().position(Option::is_none).unwrap_or(self.slots.len());
            self.slots.resize(self.slots.len().max(slot + 1), None);
            self.slots[slot] = Some(value);
            let place = self.memory(value);
            self.emit(Instruction::with2(self.emitter.assembler.code(STORE), place, self.vector(register)));
        }
        register
    }

    /// Copies `value` to a new register.
    fn copy(&mut self, value: usize) -> usize {
        let (register, load) = (self.take(), self.emitter.assembler.code(LOAD));
        let instruction = match self.register(value) {
            Some(from) => Instruction::with2(load, self.vector(register), self.vector(from)),
            None if self.is_broadcast(value) => Instruction::with2(
                self.emitter.assembler.broadcast(),
                self.vector(register),
                self.memory(value),
            ),
            None => Instruction::with2(load, self.vector(register), self.memory(value)),
        };
        self.emit(instruction);
        register
    }

    fn fetch(&mut self, value: usize) -> Register {
        let register = self.register(value).unwrap_or_else(|| self.copy(value));
        self.holders[register] = Some(value);
        self.vector(register)
    }

    /// Whether this step does best to read `value` from memory, and not to give it a register.
    fn folds(&self, value: usize) -> bool {
        let is_repeated =
            self.steps[self.now].operands.iter().filter(|&&operand| operand == value).count() > 1;
        let can_broadcast = self.emitter.assembler.is_avx512() && self.steps[self.now].operands.len() > 1;
        if self.register(value).is_some() || is_repeated || (self.is_broadcast(value) && !can_broadcast) {
            return false;
        }
        let Some(next) = self.next_use(value) else { return true };
        let is_needed_sooner =
            |other: usize| self.next_use(other).is_some_and(|other_next| other_next < next);
        self.holders[self.victim()].is_some_and(|other| {
            is_needed_sooner(other)
                || (!self.is_in_memory(other)
                    && matches!(self.steps[value].action, Action::Resident(Place::Pool(_), _)))
        })
    }

    fn source(&mut self, value: usize, folds: bool) -> Source {
        if folds { Source::Memory(value) } else { Source::Register(self.fetch(value)) }
    }

    /// The register for a result that may overwrite any operand.
    fn destination(&mut self) -> usize {
        let dying = self.steps[self.now]
            .operands
            .iter()
            .filter(|&&value| self.next_use(value).is_none())
            .find_map(|&value| self.register(value));
        dying.unwrap_or_else(|| self.take())
    }

    /// A register that holds `value` and may be overwritten.
    fn overwritable(&mut self, value: usize) -> usize {
        self.register(value).filter(|_| self.next_use(value).is_none()).unwrap_or_else(|| self.copy(value))
    }

    fn instruction(
        &mut self,
        code: Code,
        result: usize,
        middle: Option<Register>,
        last: Source,
        immediate: Option<u8>,
    ) {
        let (first, immediate) = (self.vector(result), immediate.map(u32::from));
        macro_rules! with {
            ($last:expr) => {
                match (middle, immediate) {
                    (None, None) => Instruction::with2(code, first, $last),
                    (None, Some(immediate)) => Instruction::with3(code, first, $last, immediate),
                    (Some(middle), None) => Instruction::with3(code, first, middle, $last),
                    (Some(middle), Some(immediate)) => {
                        Instruction::with4(code, first, middle, $last, immediate)
                    }
                }
            };
        }
        let instruction = match last {
            Source::Register(register) => with!(register),
            Source::Memory(value) => {
                let place = MemoryOperand { is_broadcast: self.is_broadcast(value), ..self.memory(value) };
                with!(place)
            }
        };
        self.emit(instruction);
    }

    /// Emits an instruction on the lanes of `access`, under an AVX-512 mask if they are not all.
    fn masked(
        &mut self,
        access: &Access,
        zeroes: bool,
        make: impl FnOnce(MemoryOperand) -> Result<Instruction, iced_x86::IcedError>,
    ) {
        let mut mask = Register::None;
        if self.emitter.assembler.is_avx512() && !self.emitter.assembler.is_whole(access) {
            let number = self.masks.iter().position(|&known| known == access.mask).unwrap_or_else(|| {
                self.masks.truncate(6);
                self.masks.push(access.mask);
                self.emit(Instruction::with2(Code::Mov_r32_imm32, Register::EAX, u32::from(access.mask)));
                self.emit(Instruction::with2(
                    Code::VEX_Kmovw_kr_r32,
                    Register::K0 + self.masks.len() as u32,
                    Register::EAX,
                ));
                self.masks.len() - 1
            });
            mask = Register::K1 + number as u32;
        }
        let instruction = make(self.emitter.operand(access)).map(|mut instruction| {
            instruction.set_op_mask(mask);
            instruction.set_zeroing_masking(zeroes && mask != Register::None);
            instruction
        });
        self.emit(instruction);
    }

    fn step(&mut self, step: &Step<'_>) {
        let operands = &step.operands[..];
        let result = match step.action {
            Action::Resident(..) => None,
            Action::Prefetch(access) => {
                let place = self.emitter.operand(access);
                self.emit(Instruction::with1(Code::Prefetcht1_m8, place));
                None
            }
            Action::Store(code, access, bytes) => {
                let mut value = self.fetch(operands[0]);
                if !self.emitter.assembler.is_avx512() && !self.emitter.assembler.is_whole(access) {
                    value = Register::XMM0 + (value as u32 - Register::YMM0 as u32);
                }
                self.masked(access, false, |place| {
                    let place = MemoryOperand { displacement: place.displacement + bytes, ..place };
                    match code {
                        Code::VEX_Vextractps_rm32_xmm_imm8 => {
                            Instruction::with3(code, place, value, bytes as u32 / 4 % 4)
                        }
                        _ => Instruction::with2(code, place, value),
                    }
                });
                None
            }
            Action::Load(access) => {
                let mask = operands.first().map(|&mask| self.fetch(mask));
                let register = self.destination();
                let (vector, load) = (
                    self.vector(register),
                    self.emitter.assembler.code(if mask.is_some() { MASKED_LOAD } else { LOAD }),
                );
                self.masked(access, true, |place| match mask {
                    Some(mask) => Instruction::with3(load, vector, mask, place),
                    None => Instruction::with2(load, vector, place),
                });
                Some(register)
            }
            Action::UpperHalf => {
                let (whole, register) = (self.fetch(operands[0]), self.destination());
                self.emit(Instruction::with3(
                    Code::VEX_Vextractf128_xmmm128_ymm_imm8,
                    Register::XMM0 + register as u32,
                    whole,
                    1,
                ));
                Some(register)
            }
            Action::Compute { code, immediate, commutes } => {
                Some(self.compute(code, immediate, commutes, operands))
            }
            Action::Permute => {
                let (middle, last) =
                    (self.fetch(operands[1]), self.source(operands[2], self.folds(operands[2])));
                let register = self.overwritable(operands[0]);
                self.instruction(
                    self.emitter.assembler.code(PERMUTE_TWO),
                    register,
                    Some(middle),
                    last,
                    None,
                );
                Some(register)
            }
            Action::Select => Some(self.select(operands)),
            Action::Fused(forms) => Some(self.fused(forms, operands)),
        };
        for &value in operands {
            if self.next_use(value).is_none() {
                self.holders
                    .iter_mut()
                    .chain(&mut self.slots)
                    .filter(|place| **place == Some(value))
                    .for_each(|place| *place = None);
            }
        }
        if let Some(register) = result {
            self.holders[register] = Some(self.now);
        }
    }

    fn compute(&mut self, code: Code, immediate: Option<u8>, commutes: bool, operands: &[usize]) -> usize {
        let (mut first, mut last) = (operands[0], operands[operands.len() - 1]);
        if commutes && !self.folds(last) {
            (first, last) = (last, first);
        }
        let middle = (operands.len() > 1).then(|| self.fetch(first));
        let (last, register) = (self.source(last, self.folds(last)), self.destination());
        self.instruction(code, register, middle, last, immediate);
        register
    }

    fn select(&mut self, operands: &[usize]) -> usize {
        let [condition, b, c] = [0, 1, 2].map(|at| self.fetch(operands[at]));
        let [compare, select] = [COMPARE, SELECT].map(|codes| self.emitter.assembler.code(codes));
        let Some(&zero) = operands.get(3) else {
            let register = self.destination();
            self.emit(Instruction::with4(select, self.vector(register), c, b, condition));
            return register;
        };
        // The comparison takes k7 from any mask of an access.
        self.masks.truncate(6);
        let zero = MemoryOperand { is_broadcast: true, ..self.memory(zero) };
        self.emit(Instruction::with4(compare, Register::K7, condition, zero, u32::from(ABOVE)));
        let register = self.destination();
        self.emit(Instruction::with3(select, self.vector(register), c, b).map(|mut instruction| {
            instruction.set_op_mask(Register::K7);
            instruction
        }));
        register
    }

    /// a·b + c overwrites one operand and may read one from memory. The form says which.
    fn fused(&mut self, [form_132, form_213, form_231]: [Code; 3], operands: &[usize]) -> usize {
        let folded = [1, 0, 2].into_iter().find(|&at| self.folds(operands[at]));
        let cost =
            |&at: &usize| (self.next_use(operands[at]).is_some(), self.register(operands[at]).is_some());
        let overwritten =
            [2, 0, 1].into_iter().filter(|&at| Some(at) != folded).min_by_key(cost).unwrap_or(2);
        let (code, middle, last) = match (overwritten, folded) {
            (2, Some(0)) => (form_231, 1, 0),
            (2, _) => (form_231, 0, 1),
            (factor, Some(2)) => (form_213, 1 - factor, 2),
            (factor, _) => (form_132, 2, 1 - factor),
        };
        let (middle, last) = (self.fetch(operands[middle]), self.source(operands[last], folded.is_some()));
        if self.next_use(operands[overwritten]).is_some_and(|next| next < self.now + 4) {
            self.fetch(operands[overwritten]);
        }
        let register = self.overwritable(operands[overwritten]);
        self.instruction(code, register, Some(middle), last, None);
        register
    }
}
