//! Formulas as text. Products read from right to left, and from the bottom line to the top.

use super::{Diagonal, Formula, Map, SmallDft, Tag};
use crate::affine::Var;
use itertools::Itertools;
use std::fmt;

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Slabs => "slabs ",
            Self::Parallel => "parallel ",
            Self::Serial => "",
            Self::Lanes => "lanes ",
        })
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let positions = self.arms.iter().map(|arm| &arm.position).join(" | ");
        write!(f, "{} = {positions} of ({})", self.whole, self.digits.iter().join(", "))
    }
}

impl Formula {
    /// Whether the entries depend on `var`.
    fn mentions(&self, var: Var) -> bool {
        match self {
            Self::Compose(factors) => factors.iter().any(|factor| factor.mentions(var)),
            Self::Sum { body, .. } => body.mentions(var),
            Self::Diagonal(Diagonal::Twiddle(twiddle), _) => twiddle.table.address().coefficient(var) != 0,
            Self::Diagonal(Diagonal::Table(view), _) => view.mentions(var),
            _ => false,
        }
    }

    fn text(&self, indent: usize) -> String {
        match self {
            Self::Compose(_) => {
                let factors = self.factors();
                let nested = factors.iter().any(|factor| matches!(factor, Self::Sum { .. }));
                let separator = if nested { format!("\n{:indent$}· ", "") } else { " · ".into() };
                let text = factors.iter().rev().map(|factor| factor.text(indent + 2)).join(&separator);
                if text.is_empty() { "I".into() } else { text }
            }
            Self::Sum { index, tag, body } => {
                let operator = if body.mentions(index.var) {
                    format!("⊕[{tag}{index}]")
                } else {
                    format!("I[{tag}{index}] ⊗")
                };
                match (body.text(indent), body.factors().len()) {
                    (text, 0 | 1) => format!("{operator} {text}"),
                    (text, _) if text.contains('\n') => format!("{operator} (\n{:indent$}  {text})", ""),
                    (text, _) => format!("{operator} ({text})"),
                }
            }
            Self::Gather(digits) => format!("Gather[{digits}]"),
            Self::Scatter(digits) => format!("Scatter[{digits}]"),
            Self::Store(view, indices) => {
                format!("L[{}: {}]", view.memories(), indices.iter().map(|index| index.var).join(" "))
            }
            Self::Dft(SmallDft { from, to, sign }) => {
                let (inverse, shift) =
                    (if *sign > 0 { "I" } else { "" }, if from.extent == to.extent { "" } else { "¼" });
                format!("{inverse}DFT{shift}({})[{}→{}]", from.extent.min(to.extent), from.var, to.var)
            }
            Self::Walsh([from, to]) => format!("WHT({})[{}→{}]", from.extent, from.var, to.var),
            Self::Expression(expression, [from, to]) => format!("Map({expression})[{}→{}]", from.var, to.var),
            Self::Diagonal(diagonal, conjugate) => {
                let star = if *conjugate { "*" } else { "" };
                match diagonal {
                    Diagonal::Twiddle(t) => {
                        format!("T{star}({})[({})·({})]", t.period, t.position, t.frequency)
                    }
                    Diagonal::Table(view) => format!("diag{star}({})", view.memories()),
                    Diagonal::Constant(value) => format!("({value}){star}"),
                }
            }
        }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(0))
    }
}
