//! SPL: matrix formulas.
//!
//! A vector is addressed by named indices, so a factor mentions only the indices that it acts on, and is the
//! identity on all others. The order of the indices in memory, which flat SPL sets by stride permutations, is
//! given where a vector is stored.

pub mod arithmetic;
pub mod function;
pub mod interpret;
pub mod map;
mod print;
pub mod rader;
pub mod small_dft;
pub mod view;

pub use map::Map;

use crate::affine::{Affine, Index};
use crate::problem::Expression;
use fftx_core::Complex64;
use view::{Arrangement, View};

/// How the terms of a sum are mapped to the hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tag {
    /// Over rounds of a GPU's launches.
    Slabs,
    /// Over the CPU's threads, or the blocks of a GPU's grid.
    Parallel,
    /// One after another on a CPU; over the threads of a block on a GPU.
    Serial,
    /// Over the lanes of a vector, or neighbouring threads of a GPU.
    Lanes,
}

/// A matrix.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// A product, listed in the order of application. The empty one is the identity.
    Compose(Vec<Formula>),
    /// ⊕ over `index` of `body`, which is I ⊗ body where the body does not mention the index.
    Sum {
        /// The index.
        index: Index,
        /// Its mapping to the hardware.
        tag: Tag,
        /// The terms.
        body: Box<Formula>,
    },
    /// Pads an index with zeros and splits it into digits.
    Gather(Map),
    /// The transpose of a gather: joins digits, and keeps a window.
    Scatter(Map),
    /// L: the identity, at which the vector is stored in the order of this view.
    Store(View, Vec<Index>),
    /// A small dense transform.
    Dft(SmallDft),
    /// A small Walsh–Hadamard transform, from one index to another.
    Walsh([Index; 2]),
    /// The one factor that is no matrix: it takes the operands, which one index counts, to the results, which
    /// another counts.
    Expression(Expression, [Index; 2]),
    /// A diagonal matrix, or its conjugate if the flag is set.
    Diagonal(Diagonal, bool),
}

/// y(k) = Σ x(j)·exp(sign·2πi·jk/n), from the index j to the index k.
///
/// With twice as many positions as frequencies, in either direction, the frequency k stands for k + ¼. This
/// takes 2n real values to n complex ones and back, and diagonalises negacyclic convolution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SmallDft {
    /// The index of the input.
    pub from: Index,
    /// The index of the output.
    pub to: Index,
    /// The sign of the exponent.
    pub sign: i64,
}

/// The entries of a diagonal matrix.
#[derive(Clone, Debug, PartialEq)]
pub enum Diagonal {
    /// Roots of unity.
    Twiddle(Box<Twiddle>),
    /// One value.
    Constant(Complex64),
    /// Values in memory.
    Table(View),
}

/// T: exp(2πi·position·frequency/period).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Twiddle {
    /// The order of the root.
    pub period: usize,
    /// One factor of the exponent.
    pub position: Affine,
    /// The other.
    pub frequency: Affine,
    /// The layout of the table that serves where the exponent is not a constant of the code.
    pub table: Arrangement,
}

impl Formula {
    /// `body` under one sum for each of `loops`, the outermost first.
    pub fn sums(loops: &[(Index, Tag)], body: Self) -> Self {
        loops.iter().rev().fold(body, |body, &(index, tag)| Self::Sum { index, tag, body: Box::new(body) })
    }

    /// The factors in the order of application, with nested products flattened.
    pub fn factors(&self) -> Vec<&Self> {
        match self {
            Self::Compose(factors) => factors.iter().flat_map(Self::factors).collect(),
            _ => vec![self],
        }
    }

    /// The conjugate transpose. It turns the rules for a forward transform into those for its inverse.
    pub fn adjoint(self) -> Self {
        match self {
            Self::Compose(factors) => Self::Compose(factors.into_iter().rev().map(Self::adjoint).collect()),
            Self::Sum { index, tag, body } => Self::Sum { index, tag, body: Box::new(body.adjoint()) },
            Self::Gather(digits) => Self::Scatter(digits),
            Self::Scatter(digits) => Self::Gather(digits),
            Self::Store(..) => self,
            Self::Dft(SmallDft { from, to, sign }) => Self::Dft(SmallDft { from: to, to: from, sign: -sign }),
            Self::Walsh([from, to]) => Self::Walsh([to, from]),
            Self::Expression(..) => unreachable!("no rule takes the adjoint of an expression"),
            Self::Diagonal(diagonal, conjugate) => Self::Diagonal(diagonal, !conjugate),
        }
    }
}
