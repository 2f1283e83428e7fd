//! Packs a program's scratch into single arrays. Buffers that are never needed together share their place.

use super::{Pass, Program, Statement};
use crate::spl::view::Memory;
use crate::target::SLABS_IN_FLIGHT;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ops::Range;

/// Buffers start at multiples of this many reals, which is a cache line on every target.
const ALIGNMENT: usize = 32;

/// Where some of a program's buffers lie in one array, in reals.
#[derive(Clone, Debug)]
pub struct Arena {
    /// Where each buffer starts.
    pub starts: Vec<usize>,
    /// For a buffer of which each slab in flight has a copy, the distance between the copies. Else 0.
    pub pitches: Vec<usize>,
    /// The length of the array.
    pub len: usize,
}

impl Program {
    /// The scratch between passes.
    pub fn scratch(&self) -> Arena {
        // The passes of slabs overlap, so each of their buffers is needed for the whole phase.
        let mut lives: Vec<Option<(Range<usize>, bool)>> = vec![None; self.buffers.len()];
        for (phase, slabs) in self.phases() {
            for number in phase.clone() {
                let needed = if slabs > 1 { phase.clone() } else { number..number + 1 };
                for at in self.passes[number]
                    .buffers()
                    .into_keys()
                    .filter(|&at| matches!(self.buffers[at].memory, Memory::Scratch(_)))
                {
                    let (life, is_for_a_slab) = lives[at].get_or_insert((needed.clone(), slabs > 1));
                    (life.end, *is_for_a_slab) = (needed.end, *is_for_a_slab && slabs > 1);
                }
            }
        }
        self.pack(lives)
    }

    /// One thread's, or one GPU block's, own scratch in `pass`.
    pub fn local(&self, pass: &Pass) -> Arena {
        let mut lives = vec![None; self.buffers.len()];
        for (at, life) in self.lives(&pass.body, &mut 0) {
            lives[at] = Some((life, false));
        }
        self.pack(lives)
    }

    /// The blocks, counted from `blocks`, during which each local buffer of `body` holds values. Nothing passes from
    /// one iteration of a loop to the next, so only a buffer that is also used outside a loop needs all of it.
    fn lives(&self, body: &[Statement], blocks: &mut usize) -> BTreeMap<usize, Range<usize>> {
        let mut lives: BTreeMap<usize, (Range<usize>, usize)> = BTreeMap::new();
        for statement in body {
            let start = *blocks;
            let own = match statement {
                Statement::Loop(_, _, body) | Statement::When(_, _, body) => self.lives(body, blocks),
                Statement::Block(ops) => {
                    *blocks += 1;
                    let buffers = ops.iter().filter_map(|op| Some(op.access()?.buffer));
                    let locals = buffers.filter(|&at| matches!(self.buffers[at].memory, Memory::Local(_)));
                    locals.map(|at| (at, start..*blocks)).collect()
                }
            };
            for (at, life) in own {
                lives.entry(at).and_modify(|(life, first)| *life = *first..*blocks).or_insert((life, start));
            }
        }
        lives.into_iter().map(|(at, (life, _))| (at, life)).collect()
    }

    /// Gives each buffer that has a life the first gap that holds it. The flag marks those that each slab has.
    fn pack(&self, lives: Vec<Option<(Range<usize>, bool)>>) -> Arena {
        let zeros = vec![0; self.buffers.len()];
        let mut arena = Arena { starts: zeros.clone(), pitches: zeros, len: 0 };
        let mut taken = Vec::<(Range<usize>, usize)>::new();
        let lives = lives.into_iter().enumerate().filter_map(|(at, life)| Some((at, life?)));
        for (at, (life, is_for_a_slab)) in lives.sorted_by_key(|(_, (life, _))| life.start) {
            let pitch = self.buffers[at].len.next_multiple_of(ALIGNMENT);
            let len = if is_for_a_slab { SLABS_IN_FLIGHT * pitch } else { pitch };
            taken.retain(|(_, end)| *end > life.start);
            taken.sort_by_key(|(place, _)| place.start);
            let after = |start: usize, (place, _): &(Range<usize>, usize)| {
                if start + len <= place.start { start } else { start.max(place.end) }
            };
            let start = taken.iter().fold(0, after);
            (arena.starts[at], arena.pitches[at], arena.len) =
                (start, if is_for_a_slab { pitch } else { 0 }, arena.len.max(start + len));
            taken.push((start..start + len, life.end));
        }
        arena
    }
}
