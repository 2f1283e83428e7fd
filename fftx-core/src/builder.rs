//! Builds graphs that are not chains.

use crate::element::{Element, Scalar};
use crate::function::Function;
use crate::geometry::{Domain, GridBox, Point};
use crate::graph::{Field, Graph, Node, NodeId, Operation, Table};
use crate::plan::Plan;
use crate::{Error, Result};
use num_complex::Complex64;
use std::cell::RefCell;
use std::f64::consts::TAU;
use std::fmt;

/// Makes a [`Graph`] of `D`-dimensional fields. Arithmetic on its [`Value`]s cannot return an error, so the first
/// mistake is kept, and [`finish`](Self::finish) reports it.
#[derive(Debug)]
pub struct GraphBuilder<const D: usize>(RefCell<Result<Graph>>);

/// A field in a graph that is being built. `+`, `-`, `*` and `/` work point by point, on values of one box and on
/// `f64` and `Complex64` constants.
#[derive(Clone, Copy)]
pub struct Value<'g, const D: usize> {
    builder: &'g GraphBuilder<D>,
    id: NodeId,
    /// The axes on which it has a place. Along the others it is the same everywhere, and fits any box.
    placed: [bool; D],
}

/// A [`Value`] or a constant.
pub trait Operand<'g, const D: usize> {
    /// The operand as a value of `builder`.
    fn value(self, builder: &'g GraphBuilder<D>) -> Value<'g, D>;
}

impl<'g, const D: usize> Operand<'g, D> for Value<'g, D> {
    fn value(self, builder: &'g GraphBuilder<D>) -> Self {
        if std::ptr::eq(self.builder, builder) {
            return self;
        }
        builder.add(self.placed, |_| Err(Error::Invalid("a value of another graph is used".into())))
    }
}

impl<'g, const D: usize, T: Scalar> Operand<'g, D> for T {
    fn value(self, builder: &'g GraphBuilder<D>) -> Value<'g, D> {
        builder.constant(self)
    }
}

impl<const D: usize> Default for GraphBuilder<D> {
    fn default() -> Self {
        Self(RefCell::new(Ok(Graph::default())))
    }
}

impl<const D: usize> GraphBuilder<D> {
    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    fn add(&self, placed: [bool; D], make: impl FnOnce(&mut Graph) -> Result<NodeId>) -> Value<'_, D> {
        let mut state = self.0.borrow_mut();
        let made = state.as_mut().map_err(|error| error.clone()).and_then(make);
        let id = made.unwrap_or_else(|error| {
            *state = Err(error);
            0
        });
        Value { builder: self, id, placed }
    }

    fn leaf<T: Scalar>(&self, grid: GridBox<D>, placed: [bool; D], made: Result<Operation>) -> Value<'_, D> {
        let field = Field { domain: grid.into(), element: T::ELEMENT };
        self.add(placed, |graph| graph.push(Node { operation: made?, operands: Vec::new(), field }))
    }

    /// An array on `domain` that is passed at each call: a field, or a table that may change.
    pub fn input<T: Scalar>(&self, name: &str, domain: GridBox<D>) -> Value<'_, D> {
        self.leaf::<T>(domain, [true; D], Ok(Operation::Input(name.into())))
    }

    /// A 1-D table along `axis` of `domain` that is passed at each call, as an array of extent 1 on the other axes.
    pub fn axis_input<T: Scalar>(&self, name: &str, domain: GridBox<D>, axis: usize) -> Value<'_, D> {
        let (line, placed) = line(domain, axis);
        self.leaf::<T>(line, placed, check_axis::<D>(axis).map(|()| Operation::Input(name.into())))
    }

    /// A number that is passed at each call.
    pub fn scalar<T: Scalar>(&self, name: &str) -> Value<'_, D> {
        self.leaf::<T>(GridBox::from_extents([1; D]), [false; D], Ok(Operation::Input(name.into())))
    }

    /// A number that is written into the code.
    pub fn constant<T: Scalar>(&self, value: T) -> Value<'_, D> {
        self.leaf::<T>(GridBox::from_extents([1; D]), [false; D], Ok(Operation::Constant(value.into())))
    }

    /// Constants on `domain`. `value` is sampled at once, in row-major order, and not kept.
    pub fn table<T: Scalar>(&self, domain: GridBox<D>, value: impl FnMut(Point<D>) -> T) -> Value<'_, D> {
        self.leaf::<T>(domain, [true; D], Table::sampled("table", domain, value).map(Operation::Table))
    }

    /// Constants that depend only on the coordinate along `axis` of `domain`. Only that line is stored.
    pub fn axis_table<T: Scalar>(
        &self,
        domain: GridBox<D>,
        axis: usize,
        mut value: impl FnMut(i64) -> T,
    ) -> Value<'_, D> {
        let (line, placed) = line(domain, axis);
        let table = check_axis::<D>(axis).and_then(|()| Table::sampled("table", line, |at| value(at[axis])));
        self.leaf::<T>(line, placed, table.map(Operation::Table))
    }

    /// The coordinate along `axis` of each point of `domain`.
    pub fn coordinate(&self, domain: GridBox<D>, axis: usize) -> Value<'_, D> {
        self.axis_table(domain, axis, |at| at as f64)
    }

    /// 2πk/n along `axis` of `spectrum`, which is a part of `transform`. Frequencies above n/2 count as negative,
    /// and n/2 itself as positive.
    pub fn wavenumber(&self, spectrum: GridBox<D>, transform: GridBox<D>, axis: usize) -> Value<'_, D> {
        if let Err(error) = Domain::from(spectrum).validate_inside("spectrum", &transform.into(), "transform")
        {
            return self.add([true; D], |_| Err(error));
        }
        self.axis_table(spectrum, axis, |at| {
            let (k, n) = (at - transform.lo[axis], transform.extents()[axis] as i64);
            TAU * (if 2 * k > n { k - n } else { k }) as f64 / n as f64
        })
    }

    /// Multiplies `x` at each point by a sparse matrix of `ROWS` rows, given by its `(row, column, entry)`s.
    pub fn matrix<'g, const ROWS: usize>(
        &'g self,
        entries: impl IntoIterator<Item = (usize, usize, Value<'g, D>)>,
        x: &[Value<'g, D>],
    ) -> [Value<'g, D>; ROWS] {
        let refuse =
            |fault: String| self.add([true; D], |_| Err(Error::Invalid(format!("the matrix {fault}"))));
        let mut sums: [Option<Value<'g, D>>; ROWS] = [None; ROWS];
        for (row, column, entry) in entries {
            match (sums.get_mut(row), x.get(column)) {
                (Some(sum), Some(&x)) => *sum = Some(sum.map_or_else(|| entry * x, |sum| sum + entry * x)),
                _ => drop(refuse(format!("is {ROWS} × {}, but has an entry at ({row},{column})", x.len()))),
            }
        }
        std::array::from_fn(|row| {
            let zeros = || x.first().map_or_else(|| refuse("has no columns".into()), |&x| x * 0.0);
            sums[row].unwrap_or_else(zeros).value(self)
        })
    }

    /// Makes `value` an output.
    pub fn output<'g>(&'g self, name: &str, value: Value<'g, D>) {
        let id = value.value(self).id;
        self.add([true; D], |graph| graph.push_output(name, id).map(|()| id));
    }

    /// The graph so far, or the first mistake in it.
    pub fn finish(&self) -> Result<Graph> {
        self.0.borrow().clone().and_then(|graph| graph.check_outputs().map(|()| graph))
    }

    /// `function` of `operands`, on the box where they and `extra` have their places.
    fn function<'g>(
        &'g self,
        function: Function,
        operands: &[Value<'g, D>],
        extra: Option<GridBox<D>>,
    ) -> Value<'g, D> {
        let placed = std::array::from_fn(|axis| extra.is_some() || operands.iter().any(|x| x.placed[axis]));
        self.add(placed, |graph| {
            let fields: Vec<&Field> = operands.iter().map(|operand| &graph.nodes()[operand.id].field).collect();
            let mut domain = extra.map_or_else(|| fields[0].domain.clone(), Domain::from);
            let mut is_set = [extra.is_some(); D];
            for (operand, Field { domain: own, .. }) in operands.iter().zip(&fields) {
                for axis in (0..D).filter(|&axis| operand.placed[axis]) {
                    if std::mem::replace(&mut is_set[axis], true) && domain.range(axis) != own.range(axis) {
                        return Err(Error::Invalid(format!(
                            "{function:?} takes values on one box, but {domain} and {own} differ on axis {axis}"
                        )));
                    }
                    (domain.lo[axis], domain.hi[axis]) = (own.lo[axis], own.hi[axis]);
                }
            }
            let elements: Vec<Element> = fields.iter().map(|field| field.element).collect();
            let element = function.result(&elements).ok_or_else(|| {
                Error::Invalid(format!("{function:?} takes a real value, but was given {}", fields[0]))
            })?;
            graph.push(Node {
                operation: Operation::Function(function),
                operands: operands.iter().map(|operand| operand.id).collect(),
                field: Field { domain, element },
            })
        })
    }
}

fn check_axis<const D: usize>(axis: usize) -> Result<()> {
    if axis < D { Ok(()) } else { Err(Error::Invalid(format!("there is no axis {axis} among {D}"))) }
}

/// The line of `domain` along `axis` from its corner, and that axis as the only placed one.
fn line<const D: usize>(domain: GridBox<D>, axis: usize) -> (GridBox<D>, [bool; D]) {
    let hi = std::array::from_fn(|at| if at == axis { domain.hi[at] } else { domain.lo[at] });
    (GridBox::new(domain.lo, hi), std::array::from_fn(|at| at == axis))
}

macro_rules! unary {
    ($($(#[$text:meta])* $name:ident: $function:ident,)*) => {$(
        $(#[$text])*
        pub fn $name(self) -> Self {
            self.builder.function(Function::$function, &[self], None)
        }
    )*};
}

impl<'g, const D: usize> Value<'g, D> {
    /// The result of `plan`, whose input must have this value's box and element type.
    pub fn apply<In: Scalar, Out: Scalar>(self, plan: &Plan<D, In, Out>) -> Self {
        self.builder.add([true; D], |graph| graph.inline(plan.graph(), self.id))
    }

    /// A scalar, or an expression of 1-D tables, as a field on all of `domain`.
    pub fn broadcast(self, domain: GridBox<D>) -> Self {
        self.builder.function(Function::Multiply, &[self, self.builder.constant(1.0)], Some(domain))
    }

    /// `then` where this real value is above 0, and `otherwise` elsewhere. What is not chosen may be infinite or NaN.
    pub fn if_positive(self, then: impl Operand<'g, D>, otherwise: impl Operand<'g, D>) -> Self {
        let operands = [self, then.value(self.builder), otherwise.value(self.builder)];
        self.builder.function(Function::IfPositive, &operands, None)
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
                self.builder.function(Function::$function, &[self, other.value(self.builder)], None)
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
        write!(f, "%{}", self.id)
    }
}
