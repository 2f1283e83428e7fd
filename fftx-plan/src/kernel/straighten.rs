//! Makes one block of a short pass. Its loops are unrolled, and a load of what it has stored takes the value itself,
//! so that nothing passes through memory but what the registers cannot hold.

use super::builder::Ops;
use super::schedule::schedule;
use super::shuffles::{Lane, gather, shorten};
use super::{Access, Mask, Op, Program, Statement, Value};
use crate::affine::Scope;
use crate::spl::view::Memory;
use rustc_hash::FxHashMap;

/// The most operations that a pass may run. A longer block would crowd a core's cache of decoded instructions.
const LONGEST: f64 = 2500.0;

/// Straightens each short pass of a CPU's program that is one task.
pub fn straighten(program: &mut Program) {
    let Program { target, buffers, passes } = program;
    for pass in passes.iter_mut().filter(|pass| target.is_simd() && pass.tasks.is_empty()) {
        if pass.total(|_| 1.0) > LONGEST {
            continue;
        }
        let mut line = Line { width: target.width(), ..Line::default() };
        let is_local = |buffer: usize| matches!(buffers[buffer].memory, Memory::Local(_));
        Statement::run(&pass.body, &mut Scope::default(), &mut |ops, scope| {
            line.append(ops, scope, is_local)
        });
        pass.body = vec![Statement::Block(schedule(shorten(line.finish(), *target)))];
    }
}

/// The block so far. Its loads read only what memory held before it, and its stores come last.
#[derive(Default)]
struct Line {
    width: usize,
    ops: Ops,
    /// The stores that outlast the pass.
    stores: Vec<(Access, Value)>,
    /// For each buffer and address that has been written, what it holds.
    written: FxHashMap<(usize, i64), Lane>,
}

/// The buffer and the address of a lane of `access`, if the lane is touched.
fn place(access: &Access, lane: usize) -> Option<(usize, i64)> {
    (access.mask >> lane & 1 == 1).then_some((access.buffer, access.address.constant + lane as i64))
}

impl Line {
    fn append(&mut self, ops: &[Op], scope: &Scope, is_local: impl Fn(usize) -> bool) {
        let mut names = Vec::with_capacity(ops.len());
        for op in ops {
            let bound = |access: &Access| Access { address: scope.bind(&access.address), ..access.clone() };
            names.push(match op {
                Op::Load(access) => self.load(bound(access), is_local(access.buffer)),
                Op::Broadcast(access) => self.broadcast(bound(access)),
                Op::Store(access, value) => self.store(bound(access), names[*value], is_local(access.buffer)),
                _ => self.ops.push(op.clone().renamed(|value| names[value])),
            });
        }
    }

    /// What a local buffer held before is padding, so there any value will do.
    fn load(&mut self, access: Access, is_local: bool) -> Value {
        let known = |lane: usize| self.written.get(&place(&access, lane)?).copied();
        let mut lanes: Vec<Option<Lane>> = (0..self.width).map(known).collect();
        let older = (0..self.width).filter(|&lane| lanes[lane].is_none()).map(|lane| 1 << lane).sum::<Mask>();
        let rest = match access.mask & older {
            mask if mask == 0 || is_local => self.ops.constant(0.0),
            mask => self.ops.push(Op::Load(Access { mask, ..access.clone() }.into())),
        };
        for (lane, slot) in lanes.iter_mut().enumerate() {
            if !is_local || place(&access, lane).is_none() {
                slot.get_or_insert((rest, lane));
            }
        }
        gather(&mut self.ops, &lanes)
    }

    fn broadcast(&mut self, access: Access) -> Value {
        match self.written.get(&(access.buffer, access.address.constant)) {
            Some(&lane) => gather(&mut self.ops, &vec![Some(lane); self.width]),
            None => self.ops.push(Op::Broadcast(access.into())),
        }
    }

    fn store(&mut self, access: Access, value: Value, is_local: bool) -> Value {
        self.written.extend((0..self.width).filter_map(|lane| Some((place(&access, lane)?, (value, lane)))));
        self.stores.extend((!is_local).then_some((access, value)));
        value
    }

    /// The block, in which each real is stored once, so that the stores may come in any order.
    fn finish(mut self) -> Vec<Op> {
        for (access, value) in self.stores {
            let is_last = |&lane: &usize| {
                place(&access, lane).is_some_and(|place| self.written[&place] == (value, lane))
            };
            let mask = (0..self.width).filter(is_last).map(|lane| 1 << lane).sum();
            if mask != 0 {
                self.ops.push(Op::Store(Access { mask, ..access }.into(), value));
            }
        }
        self.ops.list
    }
}
