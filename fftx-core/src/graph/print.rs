//! Graphs as text.

use super::{Field, Graph, Operation};
use crate::stencil::{Samples, Values};
use std::fmt;

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} values on {}", self.element, self.domain)
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(name) => write!(f, "input({name:?})"),
            Self::Constant(value) => write!(f, "constant({value})"),
            Self::Table(_) => write!(f, "table"),
            Self::Function(function) => write!(f, "{function:?}"),
            Self::Dft { kinds, transform, .. } => write!(f, "plan_dft({kinds:?} on {transform})"),
            Self::ZeroEmbed => write!(f, "zero_embed_box"),
            Self::Extract(stride) if stride.iter().all(|&step| step == 1) => write!(f, "extract_box"),
            Self::Extract(stride) => write!(f, "extract_strided({stride:?})"),
            Self::Resample(shift) => write!(f, "resample(shift {shift:?})"),
            Self::Convolve(Samples { parity, values: Values::Dense(_), .. }) => {
                write!(f, "convolve(sampled, {parity:?})")
            }
            Self::Convolve(Samples { parity, values: Values::Separable { terms, .. }, .. }) => {
                write!(f, "convolve({terms} products, {parity:?})")
            }
        }
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (id, node) in self.nodes.iter().enumerate() {
            let operands: String = node.operands.iter().map(|operand| format!(" %{operand}")).collect();
            writeln!(f, "%{id} = {}{operands}: {}", node.operation, node.field)?;
        }
        self.outputs.iter().try_for_each(|(name, id)| writeln!(f, "output({name:?}) = %{id}"))
    }
}
