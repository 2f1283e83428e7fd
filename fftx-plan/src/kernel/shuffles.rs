//! Shuffles that follow from where each lane comes from, and from which lanes are needed at all.

use super::builder::Ops;
use super::{Mask, Op, Value};
use crate::target::Target;
use itertools::Itertools;

/// A value, and one of its lanes.
pub type Lane = (Value, usize);

fn sources(lanes: &[Option<Lane>]) -> Vec<Value> {
    lanes.iter().flatten().map(|lane| lane.0).unique().collect()
}

/// The vector with these lanes. Where there is none it holds anything.
pub fn gather(ops: &mut Ops, lanes: &[Option<Lane>]) -> Value {
    let (mut lanes, width) = (lanes.to_vec(), lanes.len());
    loop {
        let is_in_place = lanes.iter().enumerate().all(|(at, lane)| lane.is_none_or(|lane| lane.1 == at));
        let (a, b) = match sources(&lanes)[..] {
            [] => return ops.constant(0.0),
            [a] if is_in_place || matches!(ops.list[a], Op::Constant(_) | Op::Broadcast(_)) => return a,
            [a] => (a, a),
            [a, b, ..] => (a, b),
        };
        let position = |(value, lane): Lane| Some([a, b].iter().position(|&it| it == value)? * width + lane);
        let positions = lanes.iter().map(|lane| lane.and_then(position)).collect_vec();
        let pattern = positions.iter().enumerate().map(|(at, from)| from.unwrap_or(at) as u8).collect();
        let shuffle = ops.push(Op::Shuffle(a, b, pattern));
        positions.iter().positions(Option::is_some).for_each(|at| lanes[at] = Some((shuffle, at)));
    }
}

/// Where `lane` comes from, if its value is a shuffle.
fn origin(ops: &[Op], (value, lane): Lane) -> Option<Lane> {
    let Op::Shuffle(a, b, pattern) = &ops[value] else { return None };
    let from = usize::from(pattern[lane]);
    Some(([*a, *b][from / pattern.len()], from % pattern.len()))
}

/// `lanes`, traced back through shuffles for as long as two vectors hold them all.
fn traced(ops: &[Op], mut lanes: Vec<Option<Lane>>) -> Vec<Option<Lane>> {
    loop {
        let all = sources(&lanes);
        let through = |values: &[Value]| {
            let step = |lane: Lane| origin(ops, lane).filter(|_| values.contains(&lane.0)).unwrap_or(lane);
            lanes.iter().map(|lane| lane.map(step)).collect_vec()
        };
        let mut steps = [&all[..]].into_iter().chain(all.chunks(1)).map(through);
        match steps.find(|earlier| *earlier != lanes && sources(earlier).len() <= 2) {
            Some(earlier) => lanes = earlier,
            None => return lanes,
        }
    }
}

/// `ops` without the shuffles that only move lanes which no store needs. Where `target` permutes two vectors at will,
/// a chain of shuffles also becomes one.
pub fn shorten(ops: Vec<Op>, target: Target) -> Vec<Op> {
    let mut needed: Vec<Mask> = vec![0; ops.len()];
    let mut shortcuts = vec![None; ops.len()];
    for (at, op) in ops.iter().enumerate().rev() {
        let mask = op.access().filter(|_| op.writes()).map_or(needed[at], |access| access.mask);
        if !matches!(op, Op::Shuffle(..)) {
            op.operands().into_iter().for_each(|operand| needed[operand] |= mask);
            continue;
        }
        let wanted = |lane: usize| origin(&ops, (at, lane)).filter(|_| mask >> lane & 1 == 1);
        let direct = (0..target.width()).map(wanted).collect_vec();
        let lanes = if target.permutes_freely() { traced(&ops, direct.clone()) } else { direct.clone() };
        lanes.iter().flatten().for_each(|&(value, lane)| needed[value] |= 1 << lane);
        let is_idle = lanes.iter().enumerate().all(|(at, lane)| lane.is_none_or(|lane| lane.1 == at))
            && sources(&lanes).len() < 2;
        // A shuffle that stays keeps its whole pattern, which may have an instruction of its own.
        shortcuts[at] = (is_idle || lanes != direct).then_some(lanes);
    }
    let (mut shortened, mut names) = (Ops::default(), Vec::with_capacity(ops.len()));
    for (op, shortcut) in ops.into_iter().zip(shortcuts) {
        let renamed = |lane: Option<Lane>| lane.map(|(value, lane)| (names[value], lane));
        names.push(match shortcut {
            Some(lanes) => gather(&mut shortened, &lanes.into_iter().map(renamed).collect_vec()),
            None => shortened.push(op.renamed(|value| names[value])),
        });
    }
    shortened.list
}
