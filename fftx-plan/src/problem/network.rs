//! A program as nonterminals that read and write numbered arrays.

use super::{Expression, Pointwise, Problem, Term, Window};
use fftx_core::element::Element;
use fftx_core::layout::{Arrays, Layout};
use itertools::Itertools;

/// Whose an array is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    /// The graph's input with this number.
    Input(usize),
    /// The graph's output with this number.
    Output(usize),
    /// The row-major table with this number among the [`Data`](crate::table::Data).
    Table(usize),
    /// It lies between steps, and the compiler chooses its place and layout.
    Between,
}

/// The shape and the role of an array.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// Whose it is.
    pub role: Role,
    /// The number of points on each axis.
    pub extents: Vec<usize>,
    /// The type of the elements.
    pub element: Element,
}

/// One axis of a [`Port`]: the step's position i is the array's position first + step·i.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    /// Where position 0 is, or would be.
    pub first: i64,
    /// The distance between neighbours. It is 0 where one value serves all along the axis.
    pub step: i64,
    /// The positions that the array has. The others read as 0, and only a pointwise step has any.
    pub window: Window,
}

impl Span {
    /// All `extent` positions of an axis.
    pub fn whole(extent: usize) -> Self {
        Self { first: 0, step: 1, window: Window::first(extent) }
    }
}

/// How a step sees an array. Embedding, extraction and broadcasting cost nothing, because they are ports.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    /// The number of the array.
    pub array: usize,
    /// The one part of a complex array that it sees as real values, if it does not see whole elements.
    pub part: Option<usize>,
    /// The axes.
    pub spans: Vec<Span>,
}

impl Port {
    /// All of an array with these extents.
    pub fn whole(array: usize, extents: &[usize]) -> Self {
        Self { array, part: None, spans: extents.iter().map(|&extent| Span::whole(extent)).collect() }
    }

    /// The number of positions that the array has on each axis.
    pub fn extents(&self) -> Vec<usize> {
        self.spans.iter().map(|span| span.window.len).collect()
    }
}

/// A factor on the input or the output of a step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Weight {
    /// The values at the port with this number, among those that the step reads.
    Port(usize),
    /// The bits of a real and an imaginary part.
    Constant([u64; 2]),
    /// The product of two others.
    Product(Box<[Weight; 2]>),
}

/// A nonterminal at its place in a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The nonterminal.
    pub problem: Problem,
    /// What it reads, and what it writes. Unless it is pointwise, the first of each is its input or output.
    pub ports: [Vec<Port>; 2],
    /// The number of a convolution's kernel among the [`Data`](crate::table::Data).
    pub kernel: Option<usize>,
    /// What it multiplies its input and its output by.
    pub weights: [Vec<Weight>; 2],
}

impl Step {
    /// `problem`, which has no kernel, between two ports.
    pub fn new(problem: Problem, from: Port, to: Port) -> Self {
        Self::between(problem, [vec![from], vec![to]])
    }

    /// The same between any ports.
    pub fn between(problem: Problem, ports: [Vec<Port>; 2]) -> Self {
        Self { problem, ports, kernel: None, weights: Default::default() }
    }

    /// Copies `element`s from one port to another.
    pub fn copy(from: Port, to: Port, element: Element) -> Self {
        let expression = Expression { terms: vec![(Term::Operand(0), element)], results: vec![0] };
        Self::new(Problem::Pointwise(Pointwise { extents: to.extents(), expression }), from, to)
    }

    /// Fills a port with zeros.
    pub fn zero(to: Port, element: Element) -> Self {
        let expression = Expression { terms: vec![(Term::Constant([0; 2]), element)], results: vec![0] };
        let problem = Problem::Pointwise(Pointwise { extents: to.extents(), expression });
        Self::between(problem, [Vec::new(), vec![to]])
    }

    /// Whether it reads (side 0) or writes (side 1) `array`.
    pub fn touches(&self, side: usize, array: usize) -> bool {
        self.ports[side].iter().any(|port| port.array == array)
    }
}

/// Steps in an order in which they can run. Each element of an array is written once. A network holds no data, so
/// it keys generated code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Network {
    /// The arrays.
    pub arrays: Vec<Array>,
    /// The steps.
    pub steps: Vec<Step>,
}

impl Network {
    /// `problem` alone, from an input to an output. A convolution takes the first kernel.
    pub fn of(problem: &Problem) -> Self {
        let mut network = Self::default();
        let [from, to] = [(0, Role::Input(0)), (1, Role::Output(0))]
            .map(|(side, role)| network.array(role, &problem.extents(side), problem.element(side)));
        let kernel = matches!(problem, Problem::Toeplitz(_) | Problem::Convolution(_)).then_some(0);
        network.steps.push(Step { kernel, ..Step::new(problem.clone(), from, to) });
        network
    }

    /// Adds an array, and returns a port on all of it.
    pub fn array(&mut self, role: Role, extents: &[usize], element: Element) -> Port {
        self.arrays.push(Array { role, extents: extents.to_vec(), element });
        Port::whole(self.arrays.len() - 1, extents)
    }

    /// The number of the array that has `role`.
    pub fn find(&self, role: Role) -> Option<usize> {
        self.arrays.iter().position(|array| array.role == role)
    }

    /// For each array, the steps that read (side 0) or write (side 1) it, in order and once for each port.
    pub fn users(&self, side: usize) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.arrays.len()];
        for (number, step) in self.steps.iter().enumerate() {
            step.ports[side].iter().for_each(|port| users[port.array].push(number));
        }
        users
    }

    /// Dense row-major inputs and outputs.
    pub fn dense(&self) -> Arrays {
        let layouts = |is_wanted: fn(Role) -> bool| {
            let arrays =
                self.arrays.iter().filter(|array| is_wanted(array.role)).sorted_by_key(|array| array.role);
            arrays.map(|array| Layout::dense(array.element, &array.extents)).collect()
        };
        Arrays {
            inputs: layouts(|role| matches!(role, Role::Input(_))),
            outputs: layouts(|role| matches!(role, Role::Output(_))),
            in_place: Vec::new(),
        }
    }
}
