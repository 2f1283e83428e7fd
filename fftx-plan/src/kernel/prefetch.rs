//! Hides the time of main memory on a CPU. While a task computes, its blocks prefetch what the next task reads
//! or writes, a few lines each; and scratch that outgrows the caches is written around them.

use super::{Access, Op, Pass, Program};
use crate::affine::{Affine, Index, Scope, Var, volume};
use crate::spl::view::Memory;
use crate::table::Source;
use itertools::Itertools;

/// Large arrays of fewer bytes than this in all stay in the caches, from which a core fetches well by itself.
const CACHED: usize = 10 << 20;
/// It also follows rows that each task continues, if a task takes no more than this many vectors of them.
const FOLLOWED: usize = 64;
/// With more than this, scratch leaves the last cache before the next pass reads it.
const STREAMED: usize = 32 << 20;

/// In a pass of fewer tasks than this, large ones follow each other too late for a prefetch to last.
const FEW: usize = 8;
const LARGE: usize = 1 << 20;

/// Adds prefetches and streaming stores to a CPU's program.
pub fn plan_traffic(program: &mut Program) {
    let is_large = |memory: &Memory| match memory {
        Memory::Local(_) => false,
        Memory::Table(source) => matches!(**source, Source::Symbol(..) | Source::Data(_)),
        _ => true,
    };
    let large = program.buffers.iter().map(|buffer| is_large(&buffer.memory)).collect_vec();
    let total: usize = program.buffers.iter().zip(&large).filter(|pair| *pair.1).map(|pair| pair.0.len).sum();
    let total = total.saturating_mul(program.target.precision.bytes());
    if !program.target.is_simd() || total < CACHED {
        return;
    }
    let (width, line) = (program.target.width(), program.target.line());
    for pass in &mut program.passes {
        let Some(task) = pass.tasks.last().map(|index| index.var) else { continue };
        let mut lines = Vec::new();
        for region in regions(pass, &large, width) {
            let is_scratch = matches!(program.buffers[region.buffer].memory, Memory::Scratch(_));
            let step = region.base.coefficient(task);
            // Lines that the pass has read are in the cache already, so there streaming pays only later.
            let streams = is_scratch && total > if region.is_read { 4 * STREAMED } else { STREAMED };
            if streams && stream(pass, region.buffer, width) && !region.is_read {
                continue;
            }
            let span = (region.last - region.first) as usize + width;
            if region.touched * program.target.precision.bytes() > LARGE && volume(&pass.tasks) < FEW {
                continue;
            }
            if step != 0 && 2 * region.touched >= span {
                lines.push((region.buffer, region.base + step + region.first, span.div_ceil(line) + 1));
            } else if step != 0 && (region.touched > FOLLOWED * width || step.abs() > 2 * line as i64) {
                shadow(pass, &region, step, line);
            }
        }
        spread(pass, lines, line);
    }
}

/// What one task touches of a buffer.
struct Region {
    buffer: usize,
    /// The part of the address that depends on the task.
    base: Affine,
    first: i64,
    last: i64,
    /// The number of reals moved.
    touched: usize,
    is_read: bool,
}

fn task_part(address: &Affine, tasks: &[Index]) -> Affine {
    tasks
        .iter()
        .fold(Affine::default(), |sum, index| sum + Affine::from(index.var) * address.coefficient(index.var))
}

/// Whether every task runs the block that has this scope.
fn is_common(pass: &Pass, scope: &Scope) -> bool {
    pass.tasks.iter().all(|index| scope.range(index.var) == Some(index.range()))
}

fn regions(pass: &Pass, large: &[bool], width: usize) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    pass.blocks(&mut |ops, scope, loops| {
        for (op, access) in
            ops.iter().filter_map(|op| Some((op, op.access().filter(|access| large[access.buffer])?)))
        {
            let base = task_part(&access.address, &pass.tasks);
            let Some((first, last)) = scope.bounds(&(access.address.clone() - base.clone())) else {
                continue;
            };
            let (touched, is_read) = (scope.count(loops.iter().copied()) * width, !op.writes());
            match regions.iter_mut().find(|region| region.buffer == access.buffer && region.base == base) {
                Some(region) => {
                    (region.first, region.last) = (region.first.min(first), region.last.max(last));
                    region.touched += touched;
                    region.is_read |= is_read;
                }
                None => regions.push(Region { buffer: access.buffer, base, first, last, touched, is_read }),
            }
        }
    });
    regions
}

/// Makes the stores to `buffer` stream, if they all write whole, aligned vectors.
fn stream(pass: &mut Pass, buffer: usize, width: usize) -> bool {
    let mut blocks = pass.blocks_mut();
    let mut ops = blocks
        .iter_mut()
        .flat_map(|ops| ops.iter_mut())
        .filter(|op| op.writes() && op.access().is_some_and(|a| a.buffer == buffer))
        .collect_vec();
    let can_stream = ops.iter().all(
        |op| matches!(op, Op::Store(access, _) | Op::Stream(access, _) if access.is_aligned_vector(width)),
    );
    for op in ops.iter_mut().filter(|_| can_stream) {
        if let Op::Store(access, value) = op {
            **op = Op::Stream(access.clone(), *value);
        }
    }
    can_stream
}

fn prefetch(buffer: usize, address: Affine) -> Op {
    Op::Prefetch(Box::new(Access { buffer, address, mask: 0, guards: Vec::new() }))
}

/// For a scattered region: each block prefetches the lines that it touches in the next task.
fn shadow(pass: &mut Pass, region: &Region, step: i64, line: usize) {
    let tasks = pass.tasks.clone();
    for ops in pass.blocks_mut() {
        let inside = |access: &&Access| {
            access.buffer == region.buffer && task_part(&access.address, &tasks) == region.base
        };
        let place =
            |access: &&Access| (access.address.linear(), access.address.constant.div_euclid(line as i64));
        // Short tasks look several tasks ahead.
        let ahead = step * (4 * line as i64 / step.abs()).max(1);
        let hints = ops
            .iter()
            .filter_map(Op::access)
            .filter(inside)
            .unique_by(place)
            .map(|a| prefetch(a.buffer, a.address.clone() + ahead));
        insert(ops, hints.collect());
    }
}

/// For dense regions, each given by its buffer, first address and number of lines: every block takes a share
/// that is in proportion to its work, and steps through it as its loops run.
fn spread(pass: &mut Pass, mut regions: Vec<(usize, Affine, usize)>, line: usize) {
    let mut blocks: Vec<(usize, usize, Affine)> = Vec::new();
    pass.blocks(&mut |ops, scope, loops| {
        let digit = |number: Affine, &var: &Var| {
            number * scope.count([var]) as i64 + var - scope.range(var).map_or(0, |range| range.start)
        };
        let work = if is_common(pass, scope) { ops.len() } else { 0 };
        blocks.push((work, scope.count(loops.iter().copied()), loops.iter().fold(Affine::default(), digit)));
    });
    let mut work_left: usize = blocks.iter().map(|(work, iterations, _)| work * iterations).sum();
    for (ops, (work, iterations, iteration)) in
        pass.blocks_mut().into_iter().zip(blocks).filter(|pair| pair.1.0 > 0)
    {
        let mut hints = Vec::new();
        for (buffer, address, lines) in &mut regions {
            let share = (*lines * work).div_ceil(work_left).min(work);
            let first = address.clone() + iteration.clone() * (share * line) as i64;
            hints.extend((0..share).map(|at| prefetch(*buffer, first.clone() + (at * line) as i64)));
            address.constant += (share * iterations * line) as i64;
            *lines = lines.saturating_sub(share * iterations);
        }
        work_left -= work * iterations;
        insert(ops, hints);
    }
}

/// Puts `hints` into a block at even distances.
fn insert(ops: &mut Vec<Op>, hints: Vec<Op>) {
    let (count, len) = (hints.len(), ops.len());
    let (mut hints, mut names) = (hints.into_iter(), Vec::with_capacity(len));
    for (at, op) in std::mem::take(ops).into_iter().enumerate() {
        ops.extend(hints.by_ref().take(count * (at + 1) / len - count * at / len));
        let op = op.renamed(|value| names[value]);
        names.push(ops.len());
        ops.push(op);
    }
}
