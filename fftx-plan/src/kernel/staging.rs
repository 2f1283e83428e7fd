//! From Σ-SPL to kernel IR: each block is interpreted on symbolic values.
//!
//! On a CPU a block is built once for each pattern of zeros and unwanted outputs along its loops, so that it
//! has no guards, and a mask only at the edge of an array. On a GPU, where such cases would diverge, the
//! guards stay on the loads and stores.

use super::builder::{Builder, Ops};
use super::schedule::schedule;
use super::vectorize::vectorize;
use super::{Buffer, Op, Pass, Program, Statement};
use crate::affine::{Index, Scope};
use crate::sigma::{Block, Nest};
use crate::spl::Tag;
use crate::target::Target;
use itertools::Itertools;

/// The program that runs `nests` in order.
pub fn stage(nests: &[Nest], target: Target) -> Program {
    let mut stager = Stager { target, buffers: Vec::new(), loops: Vec::new() };
    let mut passes = Vec::new();
    for nest in nests {
        match nest {
            Nest::Loop(slab, Tag::Slabs, body) => {
                passes.extend(body.iter().map(|nest| stager.pass(nest, Some(*slab))))
            }
            _ => passes.push(stager.pass(nest, None)),
        }
    }
    Program { target, buffers: stager.buffers, passes }
}

struct Stager {
    target: Target,
    buffers: Vec<Buffer>,
    /// The loops around the current place.
    loops: Vec<Index>,
}

/// The block that `body` is, and its lanes, if it has no other loop of more than one iteration.
fn innermost<'a>(body: &'a [Nest], trivial: &mut Vec<Index>) -> Option<(&'a Block, Option<Index>)> {
    match body {
        [Nest::Block(block)] => Some((block, None)),
        [Nest::Loop(index, tag, inner)] if *tag == Tag::Lanes || index.extent == 1 => {
            trivial.push(*index);
            let (block, lane) = innermost(inner, trivial)?;
            Some((block, if *tag == Tag::Lanes { Some(*index) } else { lane }))
        }
        _ => None,
    }
}

impl Stager {
    fn pass(&mut self, nest: &Nest, slab: Option<Index>) -> Pass {
        let (mut tasks, mut body) = (Vec::from_iter(slab), std::slice::from_ref(nest));
        while let [Nest::Loop(index, Tag::Parallel, inner)] = body {
            tasks.push(*index);
            body = inner;
        }
        self.loops.clone_from(&tasks);
        let body = self.statements(body, &mut Scope::of(&tasks));
        tasks.retain(|&index| index.extent > 1 || Some(index) == slab);
        Pass { tasks, slabs: slab.map_or(1, |slab| slab.extent), body }
    }

    fn statements(&mut self, nests: &[Nest], scope: &mut Scope) -> Vec<Statement> {
        nests.iter().flat_map(|nest| self.nest(nest, scope)).collect()
    }

    fn nest(&mut self, nest: &Nest, scope: &mut Scope) -> Vec<Statement> {
        if self.target.is_simd() {
            let (own, body) = match nest {
                Nest::Loop(index, tag, body) if *tag != Tag::Lanes => (Some(*index), &body[..]),
                _ => (None, std::slice::from_ref(nest)),
            };
            let mut inner = Vec::from_iter(own);
            if let Some((block, lane)) = innermost(body, &mut inner) {
                return self.cases(block, own, lane, &mut scope.and(&inner));
            }
        }
        match nest {
            Nest::Block(block) => vec![Statement::Block(schedule(self.build(block, scope)))],
            Nest::Loop(index, _, body) => {
                self.loops.push(*index);
                let body = scope.with(index.var, index.range(), |scope| self.statements(body, scope));
                self.loops.pop();
                if index.extent > 1 { vec![Statement::Loop(index.var, index.range(), body)] } else { body }
            }
        }
    }

    fn build(&mut self, block: &Block, scope: &mut Scope) -> Vec<Op> {
        let mut builder =
            Builder { ops: Ops::default(), buffers: &mut self.buffers, precision: self.target.precision };
        block.run(&mut builder, scope);
        builder.ops.list
    }

    /// The loop `own` around `block`, cut into cases.
    fn cases(
        &mut self,
        block: &Block,
        own: Option<Index>,
        lane: Option<Index>,
        scope: &mut Scope,
    ) -> Vec<Statement> {
        let general = self.build(block, scope);
        let guards = general
            .iter()
            .filter_map(Op::access)
            .flat_map(|access| &access.guards)
            .unique()
            .cloned()
            .collect_vec();
        let (mut general, mut statements) = (guards.is_empty().then_some(general), Vec::new());
        scope.cases(&guards, lane.map(|lane| lane.var), &mut |scope| {
            let scalar = general.take().unwrap_or_else(|| self.build(block, scope));
            let ops = schedule(vectorize(scalar, lane, self.target));
            if ops.is_empty() {
                return;
            }
            let range = |index: &Index| scope.range(index.var).unwrap_or(index.range());
            let mut statement = Statement::Block(ops);
            if let Some(own) = own.filter(|own| scope.count([own.var]) > 1) {
                statement = Statement::Loop(own.var, range(&own), vec![statement]);
            }
            for index in self.loops.iter().rev().filter(|index| range(index) != index.range()) {
                statement = Statement::When(index.var, range(index), vec![statement]);
            }
            statements.push(statement);
        });
        statements
    }
}
