//! A stage: some rounds of decimation in frequency along one axis, between two visits to large memory.
//!
//! ```text
//! DFT(r·m) = L · (I(r) ⊗ DFT(m)) · T · (DFT(r) ⊗ I(m))
//! ```
//!
//! Each round takes the most significant digit j of the position to the next digit k of the frequency, in place
//! in a small buffer. No round sorts the frequencies. The rules for transforms and convolutions are built
//! from stages and their adjoints.

use crate::problem::Line;
use itertools::Itertools;
use std::fmt;

/// Which neighbouring pencils are worked on together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lanes {
    /// None: one pencil at a time.
    None,
    /// Those that the stage before left.
    Kept,
    /// Neighbours on an axis, and how many. On the stage's own axis, the positions that it leaves.
    Positions(usize, usize),
    /// This many neighbouring frequencies of the stage before.
    Frequencies(usize),
}

/// What becomes of the lanes at the end of a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    /// They are an ordinary index again.
    Merge,
    /// They stay.
    Keep,
    /// They move to the stage's last digit, by a transpose in registers, so that their axis can be transformed.
    Turn,
}

/// The parameters of a stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    /// The axis.
    pub axis: usize,
    /// The radix of each round. Their product divides the axis' length.
    pub radices: Vec<usize>,
    /// The lanes.
    pub lanes: Lanes,
    /// What becomes of them.
    pub exit: Exit,
    /// Whether the axis is the contiguous one of the problem's input, and of its output. A CPU then transposes
    /// tiles on the way, and a GPU runs its threads along the pencil. The stage must finish the axis.
    pub contiguous: [bool; 2],
    /// In a convolution on a GPU: the later stages run on this many of this one's frequencies at a time. The
    /// stage must be the first, and finish its axis.
    pub slab: Option<usize>,
    /// Whether the input is real, so that the first round keeps only the digits k ≤ r/2. The other frequencies are
    /// the conjugates of their mirror images.
    pub half: bool,
    /// Whether the loop over neighbouring bundles of pencils runs inside each round. The buffer between rounds is
    /// larger then, but a round meets large memory in long runs.
    pub is_wide: bool,
}

impl Stage {
    /// A stage that is neither contiguous nor halved, and has no slabs.
    pub fn new(axis: usize, radices: Vec<usize>, lanes: Lanes, exit: Exit) -> Self {
        Self { axis, radices, lanes, exit, contiguous: [false; 2], slab: None, half: false, is_wide: false }
    }

    /// The values of the first round's digit that are kept.
    pub fn kept(&self) -> usize {
        if self.half { self.radices[0] / 2 + 1 } else { self.radices[0] }
    }

    /// What is left of `line` for later stages.
    pub fn remainder(&self, line: Line) -> Line {
        Line::whole(line.length / self.radices.iter().product::<usize>())
    }
}

impl fmt::Display for Lanes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => write!(f, "no lanes"),
            Self::Kept => write!(f, "the same lanes"),
            Self::Positions(axis, width) => write!(f, "{width} lanes on axis {axis}"),
            Self::Frequencies(width) => write!(f, "{width} lanes on frequencies"),
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "axis {}, radix {}, {}", self.axis, self.radices.iter().join("×"), self.lanes)?;
        self.slab.iter().try_for_each(|slab| write!(f, ", slabs of {slab}"))?;
        let flags = [
            (self.half, "half of the first digit"),
            (self.is_wide, "wide"),
            (self.contiguous.contains(&true), "contiguous"),
            (self.exit == Exit::Turn, "turns the lanes"),
        ];
        flags.iter().filter(|flag| flag.0).try_for_each(|flag| write!(f, ", {}", flag.1))
    }
}
