//! The work of a program, counted and not timed.

use super::{Op, Program};
use crate::spl::view::Memory;
use fftx_core::memory::Bytes;
use std::fmt;

/// What one run of a program does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// Operations on reals in all lanes, padding included. A fused multiply-add is two.
    pub flops: f64,
    /// Arithmetic instructions, each on one vector or in one GPU thread.
    pub instructions: f64,
    /// Shuffles of vectors.
    pub shuffles: f64,
    /// Bytes that the passes move to and from large arrays, each array counted once a pass and direction.
    pub bytes: f64,
    /// The number of passes.
    pub passes: usize,
    /// Bytes of scratch between passes.
    pub scratch_bytes: usize,
    /// Bytes of scratch for each thread, or of shared memory for each GPU block.
    pub local_bytes: usize,
    /// Bytes of symbols and other tables.
    pub table_bytes: usize,
}

impl Program {
    /// Counts the work.
    pub fn counts(&self) -> Counts {
        let real = self.target.precision.bytes();
        let tables = self.buffers.iter().filter(|buffer| matches!(buffer.memory, Memory::Table(_)));
        let mut counts = Counts {
            passes: self.passes.len(),
            scratch_bytes: self.scratch().len.saturating_mul(real),
            local_bytes: self
                .passes
                .iter()
                .map(|pass| self.local(pass).len)
                .max()
                .unwrap_or(0)
                .saturating_mul(real),
            table_bytes: tables.map(|buffer| buffer.len.saturating_mul(real)).fold(0, usize::saturating_add),
            ..Counts::default()
        };
        for pass in &self.passes {
            let mut moved = vec![[0.0; 2]; self.buffers.len()];
            pass.runs(|ops, runs| {
                for op in ops {
                    let flops = match op {
                        Op::Add(..) | Op::Subtract(..) | Op::Multiply(..) | Op::Divide(..) => 1.0,
                        Op::Unary(..) | Op::Select(_) => 1.0,
                        Op::Fused(..) => 2.0,
                        _ => 0.0,
                    };
                    counts.flops += runs * flops * self.target.width() as f64;
                    counts.instructions += runs * flops.min(1.0);
                    counts.shuffles += if matches!(op, Op::Shuffle(..)) { runs } else { 0.0 };
                    if let Some(access) = op.access() {
                        moved[access.buffer][usize::from(op.writes())] +=
                            runs * f64::from(access.mask.count_ones());
                    }
                }
            });
            for (buffer, moved) in
                self.buffers.iter().zip(moved).filter(|pair| !matches!(pair.0.memory, Memory::Local(_)))
            {
                counts.bytes +=
                    moved.iter().map(|reals| reals.min(buffer.len as f64) * real as f64).sum::<f64>();
            }
        }
        counts
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = |count: usize| Bytes(count as f64);
        writeln!(
            f,
            "flops: {:.4e}, in {:.4e} instructions, with {:.4e} shuffles",
            self.flops, self.instructions, self.shuffles
        )?;
        writeln!(f, "bytes moved: {}, in {} passes", Bytes(self.bytes), self.passes)?;
        writeln!(
            f,
            "scratch: {}, and {} for each thread or GPU block",
            bytes(self.scratch_bytes),
            bytes(self.local_bytes)
        )?;
        writeln!(f, "tables: {}", bytes(self.table_bytes))
    }
}
