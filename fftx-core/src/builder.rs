//! Builds graphs that are not chains.

use crate::Result;
use crate::element::Scalar;
use crate::function::Function;
use crate::geometry::{GridBox, Point};
use crate::graph::Graph;
use crate::plan::Plan;
use crate::untyped::{Builder, Leaf, Sampled, ValueId};
use num_complex::Complex64;
use std::cell::RefCell;
use std::fmt;

/// Makes a [`Graph`] of `D`-dimensional fields. Arithmetic on its [`Value`]s cannot return an error, so the first
/// mistake is kept, and [`finish`](Self::finish) reports it.
#[derive(Debug)]
pub struct GraphBuilder<const D: usize>(RefCell<Result<Builder>>);

/// A field in a graph that is being built. `+`, `-`, `*` and `/` work point by point, on values of one box and on
/// `f64` and `Complex64` constants.
#[derive(Clone, Copy)]
pub struct Value<'g, const D: usize> {
    builder: &'g GraphBuilder<D>,
    id: ValueId,
}

/// A [`Value`] or a constant.
pub trait Operand<'g, const D: usize> {
    /// The operand as a value of `builder`.
    fn value(self, builder: &'g GraphBuilder<D>) -> Value<'g, D>;
}

impl<'g, const D: usize> Operand<'g, D> for Value<'g, D> {
    fn value(self, builder: &'g GraphBuilder<D>) -> Self {
        builder.add(|builder| builder.node(self.id).map(|_| self.id))
    }
}

impl<'g, const D: usize, T: Scalar> Operand<'g, D> for T {
    fn value(self, builder: &'g GraphBuilder<D>) -> Value<'g, D> {
        builder.constant(self)
    }
}

impl<const D: usize> Default for GraphBuilder<D> {
    fn default() -> Self {
        Self(RefCell::new(Builder::new(D)))
    }
}

impl<const D: usize> GraphBuilder<D> {
    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// What `step` gives, unless it or an earlier one fails.
    fn attempt<T>(&self, step: impl FnOnce(&mut Builder) -> Result<T>) -> Option<T> {
        let mut state = self.0.borrow_mut();
        step(state.as_mut().ok()?).map_err(|error| *state = Err(error)).ok()
    }

    fn add(&self, make: impl FnOnce(&mut Builder) -> Result<ValueId>) -> Value<'_, D> {
        Value { builder: self, id: self.attempt(make).unwrap_or_default() }
    }

    fn leaf(&self, leaf: Result<Leaf>) -> Value<'_, D> {
        self.add(|builder| builder.leaf(leaf?))
    }

    /// An array on `domain` that is passed at each call: a field, or a table that may change.
    pub fn input<T: Scalar>(&self, name: &str, domain: GridBox<D>) -> Value<'_, D> {
        self.leaf(Ok(Leaf::input(name, T::ELEMENT, domain.into())))
    }

    /// A 1-D table along `axis` of `domain` that is passed at each call, as an array of extent 1 on the other axes.
    pub fn axis_input<T: Scalar>(&self, name: &str, domain: GridBox<D>, axis: usize) -> Value<'_, D> {
        self.leaf(Leaf::axis_input(name, T::ELEMENT, &domain.into(), axis))
    }

    /// A number that is passed at each call.
    pub fn scalar<T: Scalar>(&self, name: &str) -> Value<'_, D> {
        self.leaf(Ok(Leaf::scalar(name, T::ELEMENT)))
    }

    /// A number that is written into the code.
    pub fn constant<T: Scalar>(&self, value: T) -> Value<'_, D> {
        self.leaf(Ok(Leaf::constant(T::ELEMENT, value.into())))
    }

    /// Constants on `domain`. `value` is sampled at once, in row-major order, and not kept.
    pub fn table<T: Scalar>(&self, domain: GridBox<D>, value: impl FnMut(Point<D>) -> T) -> Value<'_, D> {
        self.leaf(Leaf::table(&domain.into(), &mut Sampled(value)))
    }

    /// Constants that depend only on the coordinate along `axis` of `domain`. Only that line is stored.
    pub fn axis_table<T: Scalar>(
        &self,
        domain: GridBox<D>,
        axis: usize,
        mut value: impl FnMut(i64) -> T,
    ) -> Value<'_, D> {
        self.leaf(Leaf::axis_table(&domain.into(), axis, &mut Sampled(|Point([at]): Point<1>| value(at))))
    }

    /// The coordinate along `axis` of each point of `domain`.
    pub fn coordinate(&self, domain: GridBox<D>, axis: usize) -> Value<'_, D> {
        self.leaf(Leaf::coordinate(&domain.into(), axis))
    }

    /// 2πk/n along `axis` of `spectrum`, which is a part of `transform`. Frequencies above n/2 count as negative,
    /// and n/2 itself as positive.
    pub fn wavenumber(&self, spectrum: GridBox<D>, transform: GridBox<D>, axis: usize) -> Value<'_, D> {
        self.leaf(Leaf::wavenumber(&spectrum.into(), &transform.into(), axis))
    }

    /// Multiplies `x` at each point by a sparse matrix of `ROWS` rows, given by its `(row, column, entry)`s.
    pub fn matrix<'g, const ROWS: usize>(
        &'g self,
        entries: impl IntoIterator<Item = (usize, usize, Value<'g, D>)>,
        x: &[Value<'g, D>],
    ) -> [Value<'g, D>; ROWS] {
        let entries: Vec<_> =
            entries.into_iter().map(|(row, column, entry)| (row, column, entry.id)).collect();
        let x: Vec<ValueId> = x.iter().map(|value| value.id).collect();
        let rows = self.attempt(|builder| builder.matrix(ROWS, &entries, &x)).unwrap_or_default();
        std::array::from_fn(|row| Value { builder: self, id: rows.get(row).copied().unwrap_or_default() })
    }

    /// Makes `value` an output.
    pub fn output<'g>(&'g self, name: &str, value: Value<'g, D>) {
        self.attempt(|builder| builder.output(name, value.id));
    }

    /// The graph so far, or the first mistake in it.
    pub fn finish(&self) -> Result<Graph> {
        self.0.borrow().as_ref().map_err(Clone::clone)?.finish()
    }

    fn function<const N: usize>(&self, function: Function, operands: [Value<'_, D>; N]) -> Value<'_, D> {
        self.add(|builder| builder.function(function, &operands.map(|operand| operand.id)))
    }
}

macro_rules! unary {
    ($($(#[$text:meta])* $name:ident: $function:ident,)*) => {$(
        $(#[$text])*
        pub fn $name(self) -> Self {
            self.builder.function(Function::$function, [self])
        }
    )*};
}

impl<'g, const D: usize> Value<'g, D> {
    /// The result of `plan`, whose input must have this value's box and element type.
    pub fn apply<In: Scalar, Out: Scalar>(self, plan: &Plan<D, In, Out>) -> Self {
        self.builder.add(|builder| builder.apply(plan.graph(), self.id))
    }

    /// A scalar, or an expression of 1-D tables, as a field on all of `domain`.
    pub fn broadcast(self, domain: GridBox<D>) -> Self {
        self.builder.add(|builder| builder.broadcast(self.id, domain.into()))
    }

    /// `then` where this real value is above 0, and `otherwise` elsewhere. What is not chosen may be infinite or NaN.
    pub fn if_positive(self, then: impl Operand<'g, D>, otherwise: impl Operand<'g, D>) -> Self {
        let operands = [self, then.value(self.builder), otherwise.value(self.builder)];
        self.builder.function(Function::IfPositive, operands)
    }

    unary! {
        /// The complex conjugate.
        conj: Conjugate,
        /// The real part.
        re: RealPart,
        /// The imaginary part.
        im: ImaginaryPart,
        /// The same value as a complex one.
        to_complex: ToComplex,
        /// The square root of a real value.
        sqrt: Sqrt,
        /// The exponential.
        exp: Exp,
        /// The natural logarithm of a real value.
        ln: Log,
        /// The sine of a real value.
        sin: Sin,
        /// The cosine of a real value.
        cos: Cos,
    }
}

macro_rules! binary {
    ($($operator:ident $method:ident: $function:ident,)*) => {$(
        impl<'g, const D: usize, T: Operand<'g, D>> std::ops::$operator<T> for Value<'g, D> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.builder.function(Function::$function, [self, other.value(self.builder)])
            }
        }

        binary!(@left f64, $operator, $method);
        binary!(@left Complex64, $operator, $method);
    )*};
    (@left $constant:ty, $operator:ident, $method:ident) => {
        impl<'g, const D: usize> std::ops::$operator<Value<'g, D>> for $constant {
            type Output = Value<'g, D>;

            fn $method(self, other: Value<'g, D>) -> Value<'g, D> {
                other.builder.constant(self).$method(other)
            }
        }
    };
}

binary! {
    Add add: Add,
    Sub sub: Subtract,
    Mul mul: Multiply,
    Div div: Divide,
}

impl<const D: usize> std::ops::Neg for Value<'_, D> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

impl<const D: usize> fmt::Debug for Value<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let node = self.builder.0.borrow().as_ref().ok().and_then(|builder| builder.node(self.id).ok());
        write!(f, "%{}", node.unwrap_or(0))
    }
}
