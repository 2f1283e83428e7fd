//! Orders a block so that few values are live at a time, and drops what no store needs.
//!
//! The butterflies keep the depth-first order in which the recursion made them. Loads, with the shuffles and
//! twiddles next to them, wait until a butterfly needs them. Stores, with theirs, go as soon as they can.

use super::{Op, Value};

/// `ops` in a better order.
pub fn schedule(ops: Vec<Op>) -> Vec<Op> {
    let operands: Vec<_> = ops.iter().map(Op::operands).collect();
    let mut users: Vec<Vec<Value>> = vec![Vec::new(); ops.len()];
    let mut is_live = vec![false; ops.len()];
    for at in (0..ops.len()).rev() {
        is_live[at] |= ops[at].writes();
        for &operand in operands[at].iter().filter(|_| is_live[at]).collect::<Vec<_>>() {
            is_live[operand] = true;
            users[operand].push(at);
        }
    }
    let is_leaf = |value: Value| operands[value].is_empty();
    let is_light = |at: Value| match &ops[at] {
        Op::Add(..) | Op::Subtract(..) | Op::Divide(..) | Op::Unary(..) | Op::Select(_) => false,
        Op::Fused([_, factor, _], _) => !matches!(ops[*factor], Op::Constant(_)),
        _ => true,
    };
    let (mut is_lazy, mut is_eager) = (vec![false; ops.len()], vec![false; ops.len()]);
    for at in 0..ops.len() {
        is_lazy[at] =
            is_light(at) && !ops[at].writes() && operands[at].iter().all(|&operand| is_lazy[operand]);
    }
    for at in (0..ops.len()).rev() {
        is_eager[at] = is_light(at) && !is_leaf(at) && users[at].iter().all(|&user| is_eager[user]);
    }
    // A product that only a butterfly uses, such as one with the symbol, waits for it too.
    for at in 0..ops.len() {
        is_lazy[at] |= matches!(ops[at], Op::Multiply(..)) && !is_eager[at];
    }

    // For each store, the butterflies that it waits for; and the reverse.
    let (mut missing, mut waiting) = (vec![0; ops.len()], vec![Vec::new(); ops.len()]);
    let mut visitor = vec![None; ops.len()];
    for store in (0..ops.len()).filter(|&at| ops[at].writes()) {
        let mut pending = operands[store].to_vec();
        while let Some(value) = pending.pop() {
            if visitor[value].replace(store) == Some(store) {
                continue;
            }
            if is_eager[value] || is_lazy[value] {
                pending.extend(&operands[value]);
            } else {
                waiting[value].push(store);
                missing[store] += 1;
            }
        }
    }

    let mut order = Order {
        ops: &ops,
        is_live: &is_live,
        names: vec![None; ops.len()],
        list: Vec::new(),
        read: Vec::new(),
    };
    for at in (0..ops.len()).filter(|&at| is_live[at] && !is_lazy[at] && !is_eager[at]) {
        order.emit(at);
        for &store in &waiting[at] {
            missing[store] -= 1;
            if missing[store] == 0 {
                order.emit(store);
            }
        }
    }
    (0..ops.len()).filter(|&at| ops[at].writes()).for_each(|store| order.emit(store));
    order.list
}

struct Order<'a> {
    ops: &'a [Op],
    is_live: &'a [bool],
    /// The new position of each operation that has one.
    names: Vec<Option<Value>>,
    list: Vec<Op>,
    /// The buffers of which every load has been placed.
    read: Vec<usize>,
}

impl Order<'_> {
    fn emit(&mut self, at: Value) {
        if self.names[at].is_some() {
            return;
        }
        let op = &self.ops[at];
        op.operands().into_iter().for_each(|operand| self.emit(operand));
        // A block that works in place reads everything before it writes anything.
        if let Some(written) = op.access().filter(|access| op.writes() && !self.read.contains(&access.buffer))
        {
            self.read.push(written.buffer);
            for (load, other) in self.ops.iter().enumerate() {
                if self.is_live[load]
                    && !other.writes()
                    && other.access().is_some_and(|access| access.buffer == written.buffer)
                {
                    self.emit(load);
                }
            }
        }
        self.names[at] = Some(self.list.len());
        self.list.push(op.clone().renamed(|value| self.names[value].expect("operands come first")));
    }
}
