//! Nonterminals: what has to be computed, with nothing on how. They hold no data, so they key generated code.

mod network;
mod print;

pub use network::{Array, Network, Port, Role, Span, Step, Weight};

use fftx_core::element::Element;
use fftx_core::function::Function;
use fftx_core::kind::Kind;
use fftx_core::stencil::Parity;
use std::collections::BTreeMap;

/// A run of positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    /// The first position.
    pub start: i64,
    /// The number of positions.
    pub len: usize,
}

impl Window {
    /// `0..len`.
    pub fn first(len: usize) -> Self {
        Self { start: 0, len }
    }

    /// The position after the last.
    pub fn end(self) -> i64 {
        self.start + self.len as i64
    }
}

/// How a sequence continues past its period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// x(j + n) = x(j), with n frequencies.
    Cyclic,
    /// x(j + 2n) = −x(j). For real values the n frequencies k + ¼ say everything, and need no untangling.
    Negacyclic,
}

/// One transformed axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Line {
    /// The number of frequencies.
    pub length: usize,
    /// How positions wrap.
    pub wrap: Wrap,
    /// The positions that are not zero.
    pub input: Window,
    /// The wanted frequencies of a transform, or positions of a convolution.
    pub output: Window,
}

impl Line {
    /// A cyclic axis that is not pruned.
    pub fn whole(length: usize) -> Self {
        Self { length, wrap: Wrap::Cyclic, input: Window::first(length), output: Window::first(length) }
    }

    /// The number of positions.
    pub fn period(&self) -> usize {
        if self.wrap == Wrap::Cyclic { self.length } else { 2 * self.length }
    }
}

/// An axis that is transformed, or one that is only carried along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis<T> {
    /// This many independent problems.
    Batch(usize),
    /// A transformed axis.
    Line(Line, T),
}

impl<T> Axis<T> {
    /// The extents of the input and of the output.
    pub fn extents(&self) -> [usize; 2] {
        match self {
            Self::Batch(extent) => [*extent; 2],
            Self::Line(line, _) => [line.input.len, line.output.len],
        }
    }

    /// The line, unless this is a batch axis.
    pub fn line(&self) -> Option<Line> {
        match self {
            Self::Batch(_) => None,
            Self::Line(line, _) => Some(*line),
        }
    }
}

/// The details of one axis of a [`Transform`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction {
    /// The kind, which is not the identity.
    pub kind: Kind,
    /// Only every `stride`th output is wanted.
    pub stride: usize,
    /// With a parity, each input also stands for its mirror image, and only the real part of the result counts.
    /// That gives the inverse of a half spectrum (even), or the spectrum of a symmetric kernel (over i if odd).
    pub mirror: Parity,
}

impl Direction {
    /// `kind`, with no stride and no mirror.
    pub fn of(kind: Kind) -> Self {
        Self { kind, stride: 1, mirror: Parity::None }
    }
}

/// A pruned multi-dimensional transform. A real output is the real part of the complex one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Transform {
    /// The axes.
    pub axes: Vec<Axis<Direction>>,
    /// The element types of the input and the output.
    pub elements: [Element; 2],
}

impl Transform {
    /// The number, line and details of each transformed axis.
    pub fn lines(&self) -> impl Iterator<Item = (usize, Line, Direction)> + Clone {
        let axes = self.axes.iter().enumerate();
        axes.filter_map(
            |(at, axis)| if let Axis::Line(line, way) = *axis { Some((at, line, way)) } else { None },
        )
    }

    /// The first of [`lines`](Self::lines), for the rules that take one axis.
    pub fn line(&self) -> (usize, Line, Direction) {
        self.lines().next().expect("a transform has an axis")
    }

    /// The same batch, with another transform on that axis.
    pub fn with_line(&self, line: Line, direction: Direction, elements: [Element; 2]) -> Self {
        let mut axes = self.axes.clone();
        axes[self.line().0] = Axis::Line(line, direction);
        Self { axes, elements }
    }

    /// The extents of the input and of the output on `axis`.
    pub fn extents(&self, axis: usize) -> [usize; 2] {
        match self.axes[axis] {
            Axis::Line(line, way) => [line.input.len, line.output.len.div_ceil(way.stride)],
            batch => batch.extents(),
        }
    }
}

/// One axis of a [`Toeplitz`] operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Band {
    /// The inputs, which are at positions `0..inputs`.
    pub inputs: usize,
    /// The positions of the outputs, once the kernel's centre of symmetry is at offset 0.
    pub output: Window,
    /// The kernel's period, if it has one.
    pub period: Option<usize>,
    /// The kernel's parity.
    pub parity: Parity,
}

impl Band {
    /// The offsets from an input to an output.
    pub fn offsets(&self) -> Window {
        Window { start: self.output.start - (self.inputs as i64 - 1), len: self.inputs + self.output.len - 1 }
    }

    /// The largest magnitude of an offset.
    pub fn reach(&self) -> usize {
        self.offsets().start.unsigned_abs().max((self.offsets().end() - 1).unsigned_abs()) as usize
    }
}

/// y(i) = Σ K(i − j)·x(j), with no transform length chosen yet: `IOPrunedMDRConv`, for real values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Toeplitz {
    /// The axes.
    pub axes: Vec<Band>,
    /// The extent of each batch axis. Its band has one point.
    pub batch: BTreeMap<usize, usize>,
    /// The element types of the input and the output.
    pub elements: [Element; 2],
    /// The type of the symbol, after a factor i for each odd axis is taken out.
    pub symbol: Element,
}

/// A pruned convolution that wraps around: inverse transform · diag(symbol) · transform.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Convolution {
    /// The axes, with the kernel's parity on each.
    pub axes: Vec<Axis<Parity>>,
    /// The element types of the input and the output.
    pub elements: [Element; 2],
    /// The type of the symbol, after a factor i for each odd axis is taken out.
    pub symbol: Element,
}

/// One value of an [`Expression`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// The operand with this number.
    Operand(usize),
    /// The bits of a real and an imaginary part.
    Constant([u64; 2]),
    /// A function of earlier terms.
    Function(Function, Vec<usize>),
}

/// What is computed at one point.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Expression {
    /// The values, with their types.
    pub terms: Vec<(Term, Element)>,
    /// The terms that are the results.
    pub results: Vec<usize>,
}

/// An expression at each point of a box.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pointwise {
    /// The extents of the box.
    pub extents: Vec<usize>,
    /// The expression.
    pub expression: Expression,
}

/// A nonterminal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    /// See [`Pointwise`].
    Pointwise(Pointwise),
    /// See [`Transform`].
    Transform(Transform),
    /// See [`Toeplitz`].
    Toeplitz(Toeplitz),
    /// See [`Convolution`].
    Convolution(Convolution),
}

impl Problem {
    /// The extents of the input (side 0) or the output (side 1).
    pub fn extents(&self, side: usize) -> Vec<usize> {
        match self {
            Self::Pointwise(problem) => problem.extents.clone(),
            Self::Transform(problem) => {
                (0..problem.axes.len()).map(|axis| problem.extents(axis)[side]).collect()
            }
            Self::Toeplitz(problem) => {
                let extent = |(axis, band): (usize, &Band)| {
                    problem.batch.get(&axis).copied().unwrap_or([band.inputs, band.output.len][side])
                };
                problem.axes.iter().enumerate().map(extent).collect()
            }
            Self::Convolution(problem) => problem.axes.iter().map(|axis| axis.extents()[side]).collect(),
        }
    }

    /// Whether each position on `axis` is a problem of its own.
    pub fn is_batch(&self, axis: usize) -> bool {
        match self {
            Self::Pointwise(_) => true,
            Self::Transform(problem) => problem.axes[axis].line().is_none(),
            Self::Convolution(problem) => problem.axes[axis].line().is_none(),
            Self::Toeplitz(problem) => problem.batch.contains_key(&axis),
        }
    }

    /// The problem with only `extent` positions on a [batch axis](Self::is_batch).
    pub fn narrowed(mut self, axis: usize, extent: usize) -> Self {
        match &mut self {
            Self::Pointwise(problem) => problem.extents[axis] = extent,
            Self::Transform(problem) => problem.axes[axis] = Axis::Batch(extent),
            Self::Convolution(problem) => problem.axes[axis] = Axis::Batch(extent),
            Self::Toeplitz(problem) => _ = problem.batch.insert(axis, extent),
        }
        self
    }

    /// The problem with the batch extents of `other`, which has the same batch axes.
    pub fn batched_like(&self, other: &Self) -> Self {
        let batch = other.extents(1).into_iter().enumerate().filter(|&(axis, _)| other.is_batch(axis));
        batch.fold(self.clone(), |problem, (axis, extent)| problem.narrowed(axis, extent))
    }

    /// The element type of the input (side 0) or the output (side 1). Of several, it is that of the first.
    pub fn element(&self, side: usize) -> Element {
        match self {
            Self::Pointwise(Pointwise { expression, .. }) => {
                expression.terms[[0, expression.results[0]][side]].1
            }
            Self::Transform(Transform { elements, .. })
            | Self::Toeplitz(Toeplitz { elements, .. })
            | Self::Convolution(Convolution { elements, .. }) => elements[side],
        }
    }
}
