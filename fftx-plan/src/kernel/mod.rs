//! Kernel IR: loop nests around straight-line blocks in SSA form, over buffers of known size.

pub mod arena;
pub mod builder;
pub mod counts;
mod elementary;
pub mod evaluate;
mod prefetch;
mod print;
mod schedule;
mod shuffles;
mod staging;
mod straighten;
mod vectorize;
mod verify;

pub use crate::spl::view::Buffer;
pub use elementary::Format;
pub use prefetch::plan_traffic;
pub use schedule::schedule;
pub use staging::stage;
pub use straighten::straighten;
pub use verify::{Verified, verify};

use crate::affine::{Affine, Index, Scope, Var};
use crate::spl::view::Memory;
use crate::target::Target;
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// The result of the operation at this position of a block: a vector on a CPU, one real on a GPU.
pub type Value = usize;

/// A set of lanes, one bit each.
pub type Mask = u16;

/// Lane l of a vector is the real at `address + l`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The position of the buffer in the program.
    pub buffer: usize,
    /// The address of lane 0, in reals.
    pub address: Affine,
    /// The lanes that are touched. The others read as 0.
    pub mask: Mask,
    /// Nothing is touched unless all of these are at least 0. Only a GPU's programs have any.
    pub guards: Vec<Affine>,
}

/// An operation on one value. Outside its domain it gives some value, and does no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// √a, or NaN if a is negative.
    Sqrt,
    /// An integer nearest to a, for |a| up to half of [`Format::anchor`].
    Round,
    /// 2^a, for an integer a that is the exponent of a normal number.
    Power,
    /// ⌊log₂ a⌋, for a positive normal number a.
    Exponent,
}

/// One operation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The bits of an `f64`, rounded to the target's precision, in every lane.
    Constant(u64),
    /// A read.
    Load(Box<Access>),
    /// Lane 0 of the access, in every lane.
    Broadcast(Box<Access>),
    /// a + b.
    Add(Value, Value),
    /// a − b.
    Subtract(Value, Value),
    /// a·b.
    Multiply(Value, Value),
    /// a/b.
    Divide(Value, Value),
    /// A function of a.
    Unary(Unary, Value),
    /// b where a is above 0, and else c.
    Select([Value; 3]),
    /// ±a·b ± c with one rounding. The flags negate the product and the addend.
    Fused([Value; 3], [bool; 2]),
    /// Lane l is element `pattern[l]` of a followed by b.
    Shuffle(Value, Value, SmallVec<[u8; 16]>),
    /// A write.
    Store(Box<Access>, Value),
    /// A write of a whole, aligned vector that bypasses the caches.
    Stream(Box<Access>, Value),
    /// A hint that a cache line is needed soon. It may point anywhere.
    Prefetch(Box<Access>),
}

impl Op {
    /// The pattern of a shuffle that, within each `span` lanes, takes the even (`half` 0) or odd (1) items of
    /// `size` reals from a, and then those from b.
    pub fn unzip(width: usize, span: usize, size: usize, half: usize, lane: usize) -> usize {
        let source = (2 * (lane % span / size) + half) * size + lane % size;
        source / span * width + lane / span * span + source % span
    }

    /// The values that it reads.
    pub fn operands(&self) -> SmallVec<[Value; 3]> {
        match *self {
            Self::Constant(_) | Self::Load(_) | Self::Broadcast(_) | Self::Prefetch(_) => smallvec![],
            Self::Add(a, b)
            | Self::Subtract(a, b)
            | Self::Multiply(a, b)
            | Self::Divide(a, b)
            | Self::Shuffle(a, b, _) => {
                smallvec![a, b]
            }
            Self::Fused(operands, _) | Self::Select(operands) => operands.into(),
            Self::Unary(_, value) | Self::Store(_, value) | Self::Stream(_, value) => smallvec![value],
        }
    }

    /// The operation on other values.
    pub fn renamed(mut self, name: impl Fn(Value) -> Value) -> Self {
        match &mut self {
            Self::Constant(_) | Self::Load(_) | Self::Broadcast(_) | Self::Prefetch(_) => {}
            Self::Add(a, b)
            | Self::Subtract(a, b)
            | Self::Multiply(a, b)
            | Self::Divide(a, b)
            | Self::Shuffle(a, b, _) => (*a, *b) = (name(*a), name(*b)),
            Self::Fused(operands, _) | Self::Select(operands) => *operands = operands.map(name),
            Self::Unary(_, value) | Self::Store(_, value) | Self::Stream(_, value) => *value = name(*value),
        }
        self
    }

    /// The memory that it reads or writes.
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::Load(access)
            | Self::Broadcast(access)
            | Self::Store(access, _)
            | Self::Stream(access, _) => Some(access),
            _ => None,
        }
    }

    /// Whether it writes memory.
    pub fn writes(&self) -> bool {
        matches!(self, Self::Store(..) | Self::Stream(..))
    }
}

/// A loop, a condition or a block.
#[derive(Clone, Debug)]
pub enum Statement {
    /// Independent iterations. A GPU deals the iterations of a nest out to the threads of a block, and has a
    /// barrier between nests.
    Loop(Var, Range<i64>, Vec<Statement>),
    /// Runs if the index of an enclosing loop is in the range.
    When(Var, Range<i64>, Vec<Statement>),
    /// Straight-line code.
    Block(Vec<Op>),
}

impl Statement {
    /// Calls `visit` each time that a block of `body` runs, with the value that each index has then.
    fn run(body: &[Self], scope: &mut Scope, visit: &mut impl FnMut(&[Op], &Scope)) {
        for statement in body {
            match statement {
                Self::Loop(var, range, body) => range.clone().for_each(|value| {
                    scope.with(*var, value..value + 1, |scope| Self::run(body, scope, visit))
                }),
                Self::When(var, range, body)
                    if scope.range(*var).is_some_and(|at| range.contains(&at.start)) =>
                {
                    Self::run(body, scope, visit)
                }
                Self::When(..) => {}
                Self::Block(ops) => visit(ops, scope),
            }
        }
    }

    fn blocks(
        &self,
        scope: &mut Scope,
        loops: &mut Vec<Var>,
        visit: &mut impl FnMut(&[Op], &mut Scope, &[Var]),
    ) {
        match self {
            Self::Block(ops) => visit(ops, scope, loops),
            Self::When(var, range, body) | Self::Loop(var, range, body) => {
                let depth = loops.len();
                loops.extend(matches!(self, Self::Loop(..)).then_some(*var));
                scope.with(*var, range.clone(), |scope| {
                    body.iter().for_each(|statement| statement.blocks(scope, loops, visit))
                });
                loops.truncate(depth);
            }
        }
    }
}

/// Independent tasks, all of which end before the next pass starts.
#[derive(Clone, Debug)]
pub struct Pass {
    /// The indices of a task, the last running fastest.
    pub tasks: Vec<Index>,
    /// On a GPU, the extent of the first index if it counts slabs, and else 1. Neighbouring passes with slabs all
    /// run on one slab before the next, which reuses the scratch that no other pass touches.
    pub slabs: usize,
    /// What a task does.
    pub body: Vec<Statement>,
}

impl Pass {
    /// Calls `visit` on each block, with the values that the indices take there, and the loops of the task
    /// that stand around it.
    pub fn blocks(&self, visit: &mut impl FnMut(&[Op], &mut Scope, &[Var])) {
        let (mut scope, mut loops) = (Scope::of(&self.tasks), Vec::new());
        self.body.iter().for_each(|statement| statement.blocks(&mut scope, &mut loops, visit));
    }

    /// Calls `visit` on each block, with the number of times that it runs in all tasks.
    fn runs(&self, mut visit: impl FnMut(&[Op], f64)) {
        self.blocks(&mut |ops, scope, loops| {
            visit(
                ops,
                scope.count(self.tasks.iter().map(|index| index.var).chain(loops.iter().copied())) as f64,
            )
        });
    }

    /// The sum of `weight` over every operation that runs.
    pub fn total(&self, weight: impl Fn(&Op) -> f64) -> f64 {
        let mut total = 0.0;
        self.runs(|ops, runs| total += runs * ops.iter().map(&weight).sum::<f64>());
        total
    }

    /// The blocks, in the order of [`blocks`](Self::blocks).
    fn blocks_mut(&mut self) -> Vec<&mut Vec<Op>> {
        fn within(statement: &mut Statement) -> Vec<&mut Vec<Op>> {
            match statement {
                Statement::Block(ops) => vec![ops],
                Statement::Loop(_, _, body) | Statement::When(_, _, body) => {
                    body.iter_mut().flat_map(within).collect()
                }
            }
        }
        self.body.iter_mut().flat_map(within).collect()
    }

    /// The buffers that the pass uses, in order, each with whether it writes to it.
    pub fn buffers(&self) -> std::collections::BTreeMap<usize, bool> {
        let mut used = std::collections::BTreeMap::new();
        self.blocks(&mut |ops, _, _| {
            for (op, access) in ops.iter().filter_map(|op| Some((op, op.access()?))) {
                *used.entry(access.buffer).or_default() |= op.writes();
            }
        });
        used
    }
}

/// A whole program.
#[derive(Clone, Debug)]
pub struct Program {
    /// The hardware that it is made for.
    pub target: Target,
    /// The buffers. All but the input and the output start on a cache line.
    pub buffers: Vec<Buffer>,
    /// The passes, in order.
    pub passes: Vec<Pass>,
}

impl Program {
    /// The order of the work: runs of passes, each of which is repeated for each of its slabs.
    pub fn phases(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        self.passes.chunk_by(|a, b| a.slabs == b.slabs).scan(0, |end, passes| {
            *end += passes.len();
            Some((*end - passes.len()..*end, passes[0].slabs))
        })
    }

    /// The number of tables before the buffer with this number.
    pub fn table_number(&self, buffer: usize) -> usize {
        self.buffers[..buffer].iter().filter(|buffer| matches!(buffer.memory, Memory::Table(_))).count()
    }
}
