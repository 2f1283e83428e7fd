//! Runs kernel IR on numbers, with no back end. It defines what the back ends have to do.

use super::{Access, Op, Program, Statement, Unary};
use crate::affine::Scope;
use crate::spl::arithmetic::Numbers;
use itertools::Itertools;

impl Program {
    /// Runs the program on `numbers`, which holds the input and the tables.
    pub fn evaluate(&self, numbers: &mut Numbers) {
        for (passes, slabs) in self.phases() {
            for (slab, pass) in (0..slabs as i64).cartesian_product(&self.passes[passes]) {
                Scope::default().for_each(&pass.tasks, &mut |scope| {
                    if slabs == 1 || scope.range(pass.tasks[0].var) == Some(slab..slab + 1) {
                        Statement::run(&pass.body, scope, &mut |ops, scope| {
                            self.run_block(ops, numbers, scope)
                        });
                    }
                });
            }
        }
    }

    fn run_block(&self, ops: &[Op], numbers: &mut Numbers, scope: &Scope) {
        let width = self.target.width();
        let mut values = vec![0.0; ops.len() * width];
        for (at, op) in ops.iter().enumerate() {
            let mut memory = op
                .access()
                .map(|access| &self.buffers[access.buffer])
                .map(|buffer| numbers.array(&buffer.memory, buffer.len));
            for lane in 0..width {
                let address = |access: &Access, lane: usize| {
                    let is_active = access.mask >> lane & 1 == 1
                        && access.guards.iter().all(|guard| scope.decide(guard) == Some(true));
                    is_active.then(|| (scope.bind(&access.address).constant + lane as i64) as usize)
                };
                let get = |value: usize| values[value * width + lane];
                let read = |address: Option<usize>| {
                    address.zip(memory.as_ref()).map_or(0.0, |(address, memory)| memory[address])
                };
                let sign = |negated: bool| if negated { -1.0 } else { 1.0 };
                values[at * width + lane] = match op {
                    Op::Constant(bits) => f64::from_bits(*bits),
                    Op::Load(access) => read(address(access, lane)),
                    Op::Broadcast(access) => read(address(access, 0)),
                    Op::Add(a, b) => get(*a) + get(*b),
                    Op::Subtract(a, b) => get(*a) - get(*b),
                    Op::Multiply(a, b) => get(*a) * get(*b),
                    Op::Divide(a, b) => get(*a) / get(*b),
                    Op::Unary(Unary::Sqrt, a) => get(*a).sqrt(),
                    Op::Unary(Unary::Round, a) => get(*a).round_ties_even(),
                    Op::Unary(Unary::Power, a) => get(*a).exp2(),
                    Op::Unary(Unary::Exponent, a) => (get(*a).to_bits() >> 52) as f64 - 1023.0,
                    Op::Select([a, b, c]) => get(if get(*a) > 0.0 { *b } else { *c }),
                    Op::Fused([a, b, c], [product, addend]) => {
                        (sign(*product) * get(*a)).mul_add(get(*b), sign(*addend) * get(*c))
                    }
                    Op::Shuffle(a, b, pattern) => {
                        let source = usize::from(pattern[lane]);
                        values[[a, b][source / width] * width + source % width]
                    }
                    Op::Store(access, value) | Op::Stream(access, value) => {
                        if let Some((address, memory)) = address(access, lane).zip(memory.as_mut()) {
                            memory[address] = get(*value);
                        }
                        0.0
                    }
                    Op::Prefetch(_) => 0.0,
                };
            }
        }
    }
}
