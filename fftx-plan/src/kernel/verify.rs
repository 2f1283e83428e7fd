//! The proof that a program stays inside its buffers. It is what makes calling generated code sound.
//!
//! Addresses are affine in indices with constant ranges, so their extremes are known. Guards are decided by
//! cutting the ranges into cases.

use super::{Access, Buffer, Mask, Op, Pass, Program, Statement};
use crate::affine::Scope;
use crate::spl::view::Memory;
use fftx_core::memory::Reals;
use fftx_core::{Error, Result};
use std::ops::Deref;
use std::sync::Arc;

/// A program whose every load and store lies inside its buffer, and which writes neither input nor tables.
#[derive(Clone, Debug)]
pub struct Verified(Program);

impl Deref for Verified {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.0
    }
}

impl Verified {
    /// Checks that `tables` have the sizes that the proof assumed.
    pub fn check_tables(&self, tables: &[Arc<Reals>]) -> Result<()> {
        let needed = self.buffers.iter().filter(|buffer| matches!(buffer.memory, Memory::Table(_)));
        let lens =
            needed.map(|buffer| (buffer.len * self.target.precision.bytes()).div_ceil(size_of::<f64>()));
        if lens.eq(tables.iter().map(|table| table.len())) {
            return Ok(());
        }
        Err(Error::Internal("the tables do not have the lengths that were verified".into()))
    }

    /// Checks that the inputs and outputs at each address, of these sizes in bytes, are those that the proof assumed.
    pub fn check_arrays(&self, inputs: &[usize], outputs: &[usize]) -> Result<()> {
        let bytes = |buffer: &Buffer| buffer.len * self.target.precision.bytes();
        let fits = |buffer: &Buffer| match buffer.memory {
            Memory::Input(number) => inputs.get(number) == Some(&bytes(buffer)),
            Memory::Output(number) => outputs.get(number) == Some(&bytes(buffer)),
            _ => true,
        };
        if self.buffers.iter().all(fits) {
            Ok(())
        } else {
            Err(Error::Internal("the arrays do not have the lengths that were verified".into()))
        }
    }
}

impl Access {
    /// Whether this is always a whole vector at a multiple of its width.
    pub fn is_aligned_vector(&self, width: usize) -> bool {
        self.mask.trailing_ones() as usize == width && self.address.is_multiple_of(width)
    }
}

/// Checks `program`.
pub fn verify(program: Program) -> Result<Verified> {
    for (number, pass) in program.passes.iter().enumerate() {
        check_pass(&program, pass).map_err(|fault| Error::Internal(format!("pass {number} {fault}")))?;
    }
    Ok(Verified(program))
}

fn check_pass(program: &Program, pass: &Pass) -> std::result::Result<(), String> {
    let mut result = check_ranges(&pass.body, &mut Scope::of(&pass.tasks));
    pass.blocks(&mut |ops, scope, _| {
        if result.is_ok() {
            result = ops.iter().enumerate().try_for_each(|(at, op)| check_op(program, op, at, scope));
        }
    });
    result
}

/// A loop is not empty and hides no other; a condition narrows an enclosing loop.
fn check_ranges(body: &[Statement], scope: &mut Scope) -> std::result::Result<(), String> {
    body.iter().try_for_each(|statement| {
        let (Statement::Loop(var, range, body) | Statement::When(var, range, body)) = statement else {
            return Ok(());
        };
        if range.is_empty() || scope.range(*var).is_some() != matches!(statement, Statement::When(..)) {
            return Err(format!("has a misplaced range {range:?} of {var}"));
        }
        scope.with(*var, range.clone(), |scope| check_ranges(body, scope))
    })
}

fn check_op(program: &Program, op: &Op, at: usize, scope: &mut Scope) -> std::result::Result<(), String> {
    if op.operands().iter().any(|&operand| operand >= at) {
        return Err(format!("uses a value before it is made, in {op:?}"));
    }
    let Some(access) = op.access() else { return Ok(()) };
    let buffer = program.buffers.get(access.buffer).ok_or("uses a buffer that does not exist")?;
    let (memory, width) = (&buffer.memory, program.target.width());
    if op.writes() && matches!(memory, Memory::Input(_) | Memory::Table(_)) {
        return Err(format!("writes to the {memory}"));
    }
    if matches!(op, Op::Stream(..))
        && !(matches!(memory, Memory::Scratch(_)) && access.is_aligned_vector(width))
    {
        return Err(format!("streams to {memory}[{}], which is not aligned", access.address));
    }
    let lanes = i64::from(access.mask.trailing_zeros())..i64::from(Mask::BITS - access.mask.leading_zeros());
    if lanes.is_empty() || lanes.end > width as i64 || (program.target.is_simd() && !access.guards.is_empty())
    {
        return Err(format!("has a mask or guard that the target lacks, at {memory}[{}]", access.address));
    }
    let mut is_inside = true;
    scope.cases(&access.guards, None, &mut |scope| {
        let is_skipped = access.guards.iter().any(|guard| scope.decide(guard) == Some(false));
        let fits = |(least, greatest): (i64, i64)| {
            least >= -lanes.start && greatest <= buffer.len as i64 - lanes.end
        };
        is_inside &= is_skipped || scope.bounds(&access.address).is_some_and(fits);
    });
    if is_inside {
        Ok(())
    } else {
        Err(format!("may leave the {} reals of {memory}, at [{}]", buffer.len, access.address))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::affine::{Affine, Index};
    use crate::target::Processor;
    use fftx_core::element::Precision;

    fn check(
        processor: Processor,
        memory: Memory,
        address: impl Fn(Affine) -> Affine,
        mask: Mask,
        guard: Option<i64>,
    ) -> Result<Verified> {
        let index = Index::position(0, 4);
        let guards = guard.map(|last| Affine::from(last) - index).into_iter().collect();
        let store =
            Op::Store(Box::new(Access { buffer: 0, address: address(index.into()), mask, guards }), 0);
        let pass =
            Pass { tasks: vec![index], slabs: 1, body: vec![Statement::Block(vec![Op::Constant(0), store])] };
        verify(Program {
            target: processor.computing(Precision::Double),
            buffers: vec![Buffer { memory, len: 14, interleaved: false }],
            passes: vec![pass],
        })
    }

    #[test]
    fn one_real_too_far_is_refused() {
        assert!(check(Processor::AVX2, Memory::Output(0), |i| i * 4, 0b0011, None).is_ok());
        assert!(check(Processor::AVX2, Memory::Output(0), |i| i * 4, 0b0111, None).is_err());
        assert!(check(Processor::AVX2, Memory::Output(0), |i| i * 4 - 2, 0b1100, None).is_ok());
        assert!(check(Processor::AVX2, Memory::Output(0), |i| i * 4 - 2, 0b1110, None).is_err());
    }

    #[test]
    fn a_guard_counts() {
        let gpu = Processor::H100;
        assert!(check(gpu, Memory::Output(0), |i| i * 5, 1, Some(2)).is_ok());
        assert!(check(gpu, Memory::Output(0), |i| i * 5, 1, Some(3)).is_err());
    }

    #[test]
    fn the_input_is_not_written_and_an_unbound_index_is_not_trusted() {
        assert!(check(Processor::AVX2, Memory::Input(0), |i| i, 1, None).is_err());
        assert!(
            check(Processor::AVX2, Memory::Output(0), |_| Index::position(1, 2).into(), 1, None).is_err()
        );
    }
}
