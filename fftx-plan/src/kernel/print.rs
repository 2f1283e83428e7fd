//! Kernel IR as text: the buffers and loops, with a line for each block. The C printer shows the operations.

use super::{Op, Program, Statement, Unary};
use itertools::Itertools;
use std::fmt;

fn kind(op: &Op) -> &'static str {
    match op {
        Op::Constant(_) => "constant",
        Op::Load(_) => "load",
        Op::Broadcast(_) => "broadcast",
        Op::Add(..) | Op::Subtract(..) => "add",
        Op::Multiply(..) => "multiply",
        Op::Divide(..) => "divide",
        Op::Unary(Unary::Sqrt, _) => "sqrt",
        Op::Unary(Unary::Round, _) => "round",
        Op::Unary(Unary::Power, _) => "power",
        Op::Unary(Unary::Exponent, _) => "exponent",
        Op::Select(_) => "select",
        Op::Fused(..) => "fma",
        Op::Shuffle(..) => "shuffle",
        Op::Store(..) => "store",
        Op::Stream(..) => "stream",
        Op::Prefetch(_) => "prefetch",
    }
}

fn print(body: &[Statement], f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
    body.iter().try_for_each(|statement| match statement {
        Statement::Loop(var, range, body) | Statement::When(var, range, body) => {
            let word = if matches!(statement, Statement::Loop(..)) { "for" } else { "when" };
            writeln!(f, "{:indent$}{word} {var} in {range:?}", "")?;
            print(body, f, indent + 2)
        }
        Statement::Block(ops) => {
            let mut kinds = ops
                .iter()
                .map(kind)
                .sorted()
                .dedup_with_count()
                .map(|(count, kind)| format!("{count} {kind}"));
            writeln!(f, "{:indent$}block: {}", "", kinds.join(", "))
        }
    })
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, buffer) in self.buffers.iter().enumerate() {
            writeln!(f, "b{number} = {}, {} reals", buffer.memory, buffer.len)?;
        }
        self.passes.iter().enumerate().try_for_each(|(number, pass)| {
            let buffers = pass.buffers().keys().map(|buffer| format!("b{buffer}")).join(" ");
            writeln!(f, "pass {number} on {buffers}, tasks ({})", pass.tasks.iter().join(", "))?;
            print(&pass.body, f, 2)
        })
    }
}
