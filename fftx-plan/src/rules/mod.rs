//! Breakdown rules. A rule splits a nonterminal into a formula around smaller ones; a [`RuleTree`] records the
//! rule for each, and [`Expander::formula`] spells the tree out as SPL.

pub mod bluestein;
pub mod convolution;
pub mod cooley_tukey;
pub mod direct;
pub mod embed;
mod frame;
pub mod pointwise;
pub mod reduce;
pub mod stage;
mod sweep;

use crate::affine::Index;
use crate::problem::{Problem, Transform};
use crate::spl::view::{Arrangement, Memory, View};
use crate::spl::{Diagonal, Formula};
use crate::table::{Origin, Phase, Source};
use crate::target::Target;
use fftx_core::element::{Element, Precision};
use fftx_core::layout::Layout;
use stage::{Lanes, Stage};
use std::fmt;
use std::sync::Arc;

pub use frame::pitch;

/// A breakdown rule with its parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// See [`pointwise`].
    Pointwise(Lanes),
    /// See [`reduce`].
    Reduce,
    /// I ⊗ B → ⊕ B: each pencil of a batch goes through all stages before the next, and so stays in a cache.
    Pencils,
    /// A DFT to real values is the adjoint of one from real values.
    Adjoint,
    /// See [`cooley_tukey`].
    CooleyTukey(Stage),
    /// See [`direct`].
    Direct,
    /// See [`bluestein`].
    Bluestein,
    /// See [`embed`].
    Embed,
    /// See [`convolution`].
    Split(Stage),
    /// See [`convolution`].
    Fuse(Stage),
}

/// A nonterminal, the rule that splits it, and the trees of its parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RuleTree {
    /// The nonterminal.
    pub problem: Problem,
    /// The rule.
    pub rule: Rule,
    /// The parts.
    pub children: Vec<RuleTree>,
}

impl RuleTree {
    /// The nonterminal with its lengths chosen. Programs for other layouts start from it, and share its symbol.
    pub fn embedded(&self) -> &Problem {
        if self.rule == Rule::Embed { &self.children[0].problem } else { &self.problem }
    }

    /// The tree with one position on each of these batch axes, which its lanes must not use.
    pub fn narrowed(self, axes: &[usize]) -> Self {
        let problem = axes.iter().fold(self.problem, |problem, &axis| problem.narrowed(axis, 1));
        let children = self.children.into_iter().map(|child| child.narrowed(axes)).collect();
        Self { problem, rule: self.rule, children }
    }

    fn print(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        write!(f, "{:indent$}{}\n{:indent$}  by ", "", self.problem, "")?;
        match &self.rule {
            Rule::Pointwise(lanes) => writeln!(f, "Pointwise, {lanes}"),
            Rule::CooleyTukey(stage) => writeln!(f, "CooleyTukey {stage}"),
            Rule::Split(stage) => writeln!(f, "Split {stage}"),
            Rule::Fuse(stage) => writeln!(f, "Fuse {stage}"),
            rule => writeln!(f, "{rule:?}"),
        }?;
        self.children.iter().try_for_each(|child| child.print(f, indent + 2))
    }
}

impl fmt::Display for RuleTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(f, 0)
    }
}

/// The input or the output of a formula.
#[derive(Clone, Debug)]
struct End {
    /// The array.
    layout: Layout,
    /// The maps and diagonals that lead from the array inwards. On the output's side their adjoint is applied.
    factors: Vec<Formula>,
}

impl End {
    fn formula(&self) -> Formula {
        Formula::Compose(self.factors.clone())
    }
}

/// Turns the rule trees of one program into formulas.
#[derive(Debug)]
pub struct Expander {
    target: Target,
    /// The axes from the slowest in memory to the fastest.
    order: Vec<usize>,
    /// Whether no sum encloses the formula that is being made.
    is_pass: bool,
    arrays: usize,
}

impl Expander {
    /// For arrays whose axes lie in memory in `order`, the slowest first.
    pub fn new(target: Target, order: Vec<usize>) -> Self {
        Self { target, order, is_pass: true, arrays: 0 }
    }

    /// The target.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The formula of `tree` between arrays with these layouts. A convolution has the number of its `kernel`. Unless
    /// it `is_pass`, it is a part of a task.
    pub fn formula(
        &mut self,
        tree: &RuleTree,
        layouts: [Layout; 2],
        kernel: Option<usize>,
        is_pass: bool,
    ) -> Formula {
        self.is_pass = is_pass;
        let ends = layouts.map(|layout| End { layout, factors: Vec::new() });
        let Some(kernel) = kernel else { return self.expand(tree, ends) };
        let tree = if tree.rule == Rule::Embed { &tree.children[0] } else { tree };
        let mut factors = vec![convolution::formula(self, tree, Origin::Data(kernel), ends)];
        if self.target.precision == Precision::Single {
            let one = Arrangement::new(&[], Element::Real, None, |len| len);
            let scale = View::arranged(Memory::Table(Arc::new(Source::Scale(kernel))), Element::Real, &one);
            factors.push(Formula::Diagonal(Diagonal::Table(scale), false));
        }
        Formula::Compose(factors)
    }

    fn expand(&mut self, tree: &RuleTree, [from, to]: [End; 2]) -> Formula {
        match (&tree.problem, &tree.rule) {
            (Problem::Pointwise(problem), Rule::Pointwise(lanes)) => {
                pointwise::formula(self, problem, *lanes)
            }
            (Problem::Transform(problem), Rule::Reduce) => {
                reduce::formula(self, problem, &tree.children[0], [from, to])
            }
            (Problem::Transform(problem), Rule::Pencils) => {
                self.pencils(problem, &tree.children[0], [from, to])
            }
            (Problem::Transform(_), Rule::Adjoint) => self.expand(&tree.children[0], [to, from]).adjoint(),
            (Problem::Transform(problem), Rule::CooleyTukey(_)) => {
                cooley_tukey::formula(self, problem, tree, [from, to])
            }
            (Problem::Transform(problem), Rule::Direct) => direct::formula(self, problem, [from, to]),
            (Problem::Transform(problem), Rule::Bluestein) => {
                bluestein::formula(self, problem, &tree.children[0], [from, to])
            }
            (problem, rule) => unreachable!("{rule:?} does not apply to {problem}"),
        }
    }

    /// The indices of the pencils of `problem`, the slowest first.
    fn batch(&self, problem: &Transform) -> Vec<Index> {
        let others = self.order.iter().filter(|&&other| other != problem.line().0);
        others.map(|&other| Index::position(other, problem.extents(other)[0])).collect()
    }

    fn pencils(&mut self, problem: &Transform, pencil: &RuleTree, ends: [End; 2]) -> Formula {
        let (axis, loops) = (problem.line().0, self.outer_loops(&self.batch(problem), self.is_pass));
        let outside = (std::mem::replace(&mut self.order, vec![axis]), std::mem::take(&mut self.is_pass));
        let body = self.expand(pencil, ends);
        (self.order, self.is_pass) = outside;
        Formula::sums(&loops, body)
    }

    /// The diagonal of `phase` over the positions on `axis`. A vector unit reads the parts from separate rows.
    fn phases(&self, phase: Phase, axis: usize) -> Diagonal {
        let position = Index::position(axis, phase.window.len);
        let part_stride =
            if self.target.is_simd() { position.extent.next_multiple_of(self.target.line()) } else { 1 };
        let strides = vec![(position, if part_stride == 1 { 2 } else { 1 })];
        let arrangement = Arrangement { strides, part_stride, len: phase.len(part_stride) };
        let memory = Memory::Table(Arc::new(Source::Phase(phase, part_stride)));
        Diagonal::Table(View::arranged(memory, Element::Complex, &arrangement))
    }

    /// A new array between two passes, or between two parts of a task.
    pub fn between(&mut self, is_pass: bool) -> Memory {
        self.arrays += 1;
        if is_pass { Memory::Scratch(self.arrays - 1) } else { Memory::Local(self.arrays - 1) }
    }
}
