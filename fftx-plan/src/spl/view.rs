//! Views: where in memory the element with given indices lies.

use super::map::{Arm, BOTH, Map, Parts, scaled};
use crate::affine::{Affine, Index, Scope, Var};
use crate::table::Source;
use fftx_core::element::Element;
use itertools::Itertools;
use std::fmt;
use std::sync::Arc;

/// An array of reals that a program uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// An input of the caller's, by the [number of its address](fftx_core::layout::Arrays). It is only read.
    Input(usize),
    /// An output of the caller's, by the number of its address.
    Output(usize),
    /// Scratch, by its number, that carries values from one pass to the next.
    Scratch(usize),
    /// Scratch, by its number, of which each thread or GPU block has its own.
    Local(usize),
    /// Constants.
    Table(Arc<Source>),
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(number) => write!(f, "input{number}"),
            Self::Output(number) => write!(f, "output{number}"),
            Self::Scratch(number) => write!(f, "scratch{number}"),
            Self::Local(number) => write!(f, "local{number}"),
            Self::Table(source) => f.write_str(source.name()),
        }
    }
}

/// A strided layout of named indices, in reals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement {
    /// Each index with its stride.
    pub strides: Vec<(Index, usize)>,
    /// The distance from a real part to its imaginary part.
    pub part_stride: usize,
    /// The number of reals.
    pub len: usize,
}

impl Arrangement {
    /// Lays out `outer` (the slowest first), then the parts of an element, then `lane`. `pitch` may lengthen
    /// each stride of `outer`.
    pub fn new(
        outer: &[Index],
        element: Element,
        lane: Option<Index>,
        pitch: impl Fn(usize) -> usize,
    ) -> Self {
        let part_stride = lane.map_or(1, |lane| lane.extent);
        let mut strides: Vec<(Index, usize)> = lane.map(|lane| (lane, 1)).into_iter().collect();
        let mut len = part_stride * element.parts();
        for &index in outer.iter().rev() {
            let stride = if index.extent > 1 { pitch(len) } else { len };
            strides.insert(0, (index, stride));
            len = stride.saturating_mul(index.extent);
        }
        Self { strides, part_stride, len }
    }

    /// The address of an element's real part.
    pub fn address(&self) -> Affine {
        self.strides
            .iter()
            .fold(Affine::default(), |sum, &(index, stride)| sum + Affine::from(index) * stride as i64)
    }
}

/// An array of reals, with its size.
#[derive(Clone, Debug, PartialEq)]
pub struct Buffer {
    /// What it is for.
    pub memory: Memory,
    /// The number of reals.
    pub len: usize,
    /// Whether it holds complex values, each as two neighbouring reals.
    pub interleaved: bool,
}

/// Where one part of a value is.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The array.
    pub buffer: Buffer,
    /// What is added to the address of the piece.
    pub offset: i64,
}

/// An address, which counts only where all of the guards are at least 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The guards.
    pub guards: Vec<Affine>,
    /// The address, in reals.
    pub address: Affine,
}

impl From<Affine> for Place {
    fn from(address: Affine) -> Self {
        Self { guards: Vec::new(), address }
    }
}

impl Place {
    /// The place within `scope`, without the guards that hold there; `None` if one fails.
    pub fn within(&self, scope: &Scope) -> Option<Self> {
        let mut guards = Vec::new();
        for guard in &self.guards {
            match scope.decide(guard) {
                Some(false) => return None,
                Some(true) => {}
                None => guards.extend(Some(scope.bind(guard)).filter(|bound| !guards.contains(bound))),
            }
        }
        Some(Self { guards, address: scope.bind(&self.address) })
    }
}

/// One affine part of a view.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// Where it applies, and its address.
    pub place: Place,
    /// The real and the imaginary part. One that is missing reads as 0, and is not written.
    pub parts: [Option<Part>; 2],
    /// What the value in memory is multiplied by after a read, or before a write.
    pub weights: Vec<Factor>,
    /// How the view's value is made from that product, or the product from it.
    pub turn: Parts,
}

/// A weight of a [`Piece`].
#[derive(Clone, Debug, PartialEq)]
pub enum Factor {
    /// A real and an imaginary part.
    Constant([f64; 2]),
    /// Values by the same indices.
    Values(View),
    /// The product of two others.
    Product(Box<[Factor; 2]>),
}

impl Factor {
    /// The factor with `change` applied to its views.
    fn changed(&self, change: &impl Fn(&View) -> View) -> Self {
        match self {
            Self::Constant(parts) => Self::Constant(*parts),
            Self::Values(view) => Self::Values(change(view)),
            Self::Product(pair) => Self::Product(pair.each_ref().map(|factor| factor.changed(change)).into()),
        }
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant([re, im]) => write!(f, "({re}, {im})"),
            Self::Values(view) => f.write_str(&view.memories()),
            Self::Product(pair) => write!(f, "({} × {})", pair[0], pair[1]),
        }
    }
}

impl Piece {
    /// The piece, at `place` and with `change` applied to the views of its weights.
    fn moved(&self, place: Place, change: impl Fn(&View) -> View) -> Self {
        Self {
            place,
            parts: self.parts.clone(),
            weights: self.weights.iter().map(|weight| weight.changed(&change)).collect(),
            turn: self.turn,
        }
    }
}

/// A piecewise affine map from indices to memory. A read adds up the pieces that apply, and a write goes to all.
#[derive(Clone, Debug, PartialEq)]
pub struct View(pub Vec<Piece>);

/// The parts of elements that lie in `len` reals of `memory`.
pub fn parts(memory: Memory, len: usize, element: Element, part_stride: usize) -> [Option<Part>; 2] {
    let buffer = Buffer { memory, len, interleaved: element == Element::Complex && part_stride == 1 };
    let part = |part: usize| Part { buffer: buffer.clone(), offset: (part * part_stride) as i64 };
    [0, 1].map(|at| (at < element.parts()).then(|| part(at)))
}

impl View {
    /// All of `memory`, laid out by `arrangement`.
    pub fn arranged(memory: Memory, element: Element, arrangement: &Arrangement) -> Self {
        let parts = parts(memory, arrangement.len, element, arrangement.part_stride);
        Self::at(arrangement.address().into(), parts)
    }

    /// The values that have these `parts` at `place`.
    pub fn at(place: Place, parts: [Option<Part>; 2]) -> Self {
        Self(vec![Piece { place, parts, weights: Vec::new(), turn: BOTH }])
    }

    /// The view of an array, times `weights`.
    pub fn weighted(self, weights: Vec<Factor>) -> Self {
        Self(self.0.into_iter().map(|piece| Piece { weights: weights.clone(), ..piece }).collect())
    }

    /// The position index of each axis.
    pub fn positions(extents: &[usize]) -> Vec<Index> {
        extents.iter().enumerate().map(|(axis, &extent)| Index::position(axis, extent)).collect()
    }

    /// The view whose value at each value of `index` is that of one of `views`.
    pub fn stacked(views: Vec<Self>, index: Index) -> Self {
        let pieces = (0..).zip(views).flat_map(|(at, view): (i64, Self)| {
            view.0.into_iter().map(move |mut piece| {
                piece.place.guards.splice(0..0, [Affine::from(index) - at, Affine::from(at) - index]);
                piece
            })
        });
        Self(pieces.collect())
    }

    /// Whether the value depends on `var`.
    pub fn mentions(&self, var: Var) -> bool {
        self.0.iter().any(|piece| piece.place.address.coefficient(var) != 0)
    }

    /// The same memory, seen through `map`.
    pub fn split(&self, map: &Map) -> Self {
        let pieces = self.0.iter().cartesian_product(&map.arms).map(|(piece, arm)| {
            let substitute = |expression: &Affine| expression.substitute(map.whole.var, &arm.position);
            let guards =
                piece.place.guards.iter().map(substitute).chain(arm.guards.iter().cloned()).collect();
            let place = Place { guards, address: substitute(&piece.place.address) };
            let plain = || Map { arms: vec![Arm { parts: BOTH, ..arm.clone() }], ..map.clone() };
            let through = |(at, factor): (usize, f64)| piece.turn[at].map(|(part, own)| (part, own * factor));
            Piece {
                turn: arm.parts.map(|entry| entry.and_then(through)),
                ..piece.moved(place, |view| view.split(&plain()))
            }
        });
        Self(pieces.filter(|piece| piece.turn.iter().any(Option::is_some)).collect())
    }

    /// The diagonal that does among the digits of `map` what this one does on its whole index. Each value of the
    /// digits must have at most one arm, which may scale or conjugate.
    pub fn commuted(&self, map: &Map) -> Self {
        let mut map = map.clone();
        for arm in &mut map.arms {
            let [Some((0, factor)), Some((1, _))] = arm.parts else {
                unreachable!("{arm:?} mixes the parts")
            };
            arm.parts = scaled(arm.parts, factor.recip());
        }
        self.split(&map)
    }

    /// The view without what `scope` decides.
    pub fn within(&self, scope: &Scope) -> Self {
        let within = |piece: &Piece| Some(piece.moved(piece.place.within(scope)?, |view| view.within(scope)));
        Self(self.0.iter().filter_map(within).collect())
    }

    /// The arrays that it touches, as text.
    pub fn memories(&self) -> String {
        let parts = self.0.iter().flat_map(|piece| piece.parts.iter().flatten());
        parts.map(|part| part.buffer.memory.to_string()).unique().join(", ")
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pieces = self.0.iter().map(|Piece { place, parts, weights, turn }| {
            let part = |entry: &Option<(usize, f64)>| {
                let ((Part { buffer, offset }, factor), address) =
                    (entry.and_then(|(at, factor)| Some((parts[at].as_ref()?, factor)))?, &place.address);
                let factor = if factor == 1.0 { String::new() } else { format!("{factor}·") };
                Some(format!("{factor}{}[{}]", buffer.memory, address.clone() + *offset))
            };
            let mut value = match turn.each_ref().map(part) {
                [Some(re), None] => re,
                parts => format!("({})", parts.map(|part| part.unwrap_or("0".into())).join(", ")),
            };
            value.extend(weights.iter().map(|weight| format!(" × {weight}")));
            let guards = place.guards.iter().map(|guard| format!("{guard} ≥ 0")).join(", ");
            format!("{value}{}{guards}", if guards.is_empty() { "" } else { " if " })
        });
        f.write_str(&pieces.join(" | "))
    }
}
