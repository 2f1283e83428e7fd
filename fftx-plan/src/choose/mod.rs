//! Chooses a rule tree for each nonterminal, by a model of the costs.

mod cost;
mod radices;
mod simd;
mod simt;
mod width;

use crate::problem::{
    Axis, Band, Convolution, Direction, Line, Pointwise, Problem, Toeplitz, Transform, Wrap,
};
use crate::rules::stage::{Lanes, Stage};
use crate::rules::{Rule, RuleTree, bluestein, convolution, cooley_tukey, embed, reduce};
use crate::target::{Processor, Target};
use fftx_core::element::Element;
use fftx_core::kind::Kind;
use fftx_core::layout::Layout;
use fftx_core::stencil::Parity;
use itertools::Itertools;

/// Makes the choices for one program.
#[derive(Debug)]
pub struct Chooser {
    target: Target,
    noise: Option<(fastrand::Rng, f64)>,
}

/// An axis of a transform or convolution, with the embeddings that it may take.
#[derive(Clone, Debug)]
struct Candidates {
    /// The extents of the input and the output.
    extents: [usize; 2],
    /// Empty for an axis that is not transformed.
    lines: Vec<Line>,
}

/// What a choice of stages has to do.
struct Task<'a> {
    axes: Vec<Candidates>,
    /// The axis that has to be transformed first.
    first: Option<usize>,
    /// Whether it is a convolution, and not a transform.
    convolves: bool,
    /// Whether the first stage may keep [half](Stage::half) of its first digit.
    may_halve: bool,
    /// The layouts of the input and the output.
    layouts: [&'a Layout; 2],
    /// The axes, from the slowest in memory to the fastest.
    order: &'a [usize],
}

impl Task<'_> {
    /// The transformed axes, the slowest in memory first.
    fn active(&self) -> Vec<usize> {
        self.order.iter().copied().filter(|&axis| !self.axes[axis].lines.is_empty()).collect()
    }
}

/// Stages, with the line that was chosen for each of their axes.
#[derive(Clone, Debug, Default)]
struct Choice {
    cost: f64,
    stages: Vec<(Line, Stage)>,
}

fn cheapest(choices: impl IntoIterator<Item = Choice>) -> Option<Choice> {
    choices.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost))
}

impl Chooser {
    /// A chooser that follows the model.
    pub fn new(target: Target) -> Self {
        Self { target, noise: None }
    }

    /// A chooser that multiplies each cost by a seeded random factor between 1/`spread` and `spread`. The plans
    /// that would lose are reached this way, to be tested and timed.
    pub fn random(target: Target, seed: u64, spread: f64) -> Self {
        Self { target, noise: Some((fastrand::Rng::with_seed(seed), spread)) }
    }

    /// The target.
    pub fn target(&self) -> Target {
        self.target
    }

    /// `cost`, with the noise if there is any.
    pub fn perturbed(&mut self, cost: f64) -> f64 {
        self.noise.as_mut().map_or(cost, |(random, spread)| cost * spread.powf(2.0 * random.f64() - 1.0))
    }

    /// The tree of `problem`, which transforms one axis at most, between arrays with these layouts. The program's
    /// own arrays have their axes in `order`.
    pub fn tree(&mut self, problem: &Problem, layouts: [&Layout; 2], order: &[usize]) -> RuleTree {
        let node =
            |rule: Rule, children: Vec<RuleTree>| RuleTree { problem: problem.clone(), rule, children };
        match problem {
            Problem::Pointwise(pointwise) => {
                node(Rule::Pointwise(self.pointwise(pointwise, order)), Vec::new())
            }
            Problem::Toeplitz(toeplitz) => node(Rule::Embed, vec![self.embed(toeplitz, layouts, order)]),
            Problem::Convolution(convolution) => {
                let candidates = convolution.axes.iter().map(|axis| Candidates {
                    extents: axis.extents(),
                    lines: axis.line().into_iter().collect(),
                });
                self.convolution(convolution.clone(), vec![candidates.collect()], layouts, order)
            }
            Problem::Transform(transform) => {
                let (_, line, direction) = transform.line();
                let is_smooth = radices::has_radices(line.length, self.target) && !is_mostly_pruned(line);
                let to_real =
                    transform.elements == [Element::Complex, Element::Real] && line.wrap == Wrap::Cyclic;
                if let Some(core) = reduce::core(transform) {
                    node(Rule::Reduce, vec![self.tree(&Problem::Transform(core), layouts, order)])
                } else if !is_smooth && direction.kind != Kind::Walsh {
                    let child = self.chirp_convolution(transform, layouts, order);
                    self.by_pencils(node(Rule::Bluestein, vec![child]))
                } else {
                    let (cost, tree) = if to_real && self.target.is_simd() {
                        let line = Line { input: line.output, output: line.input, ..line };
                        let elements = [Element::Real, Element::Complex];
                        let adjoint =
                            transform.with_line(line, Direction::of(direction.kind.inverse()), elements);
                        let (cost, tree) = self.cooley_tukey(&adjoint, [layouts[1], layouts[0]], order);
                        (cost, node(Rule::Adjoint, vec![tree]))
                    } else {
                        self.cooley_tukey(transform, layouts, order)
                    };
                    if self.direct(transform, layouts[1]) < cost {
                        node(Rule::Direct, Vec::new())
                    } else {
                        tree
                    }
                }
            }
        }
    }

    fn pointwise(&self, problem: &Pointwise, order: &[usize]) -> Lanes {
        let Some(&axis) = order.iter().rfind(|&&axis| problem.extents[axis] > 1) else { return Lanes::None };
        Lanes::Positions(
            axis,
            if self.target.is_simd() { self.target.width() } else { problem.extents[axis].min(256) },
        )
    }

    fn stages(&mut self, task: &Task<'_>) -> Option<Choice> {
        match self.target.processor {
            Processor::Simd { registers, .. } => {
                let core = cost::Core { lanes: self.target.width(), registers };
                simd::Planner { chooser: self, task, core }.best()
            }
            Processor::Simt { shared_bytes, cache_bytes } => {
                simt::Planner { chooser: self, task, shared_bytes, cache_bytes }.best()
            }
        }
    }

    /// The cost of [direct sums](crate::rules::direct) into `output`. It is infinite where they do not apply.
    fn direct(&mut self, problem: &Transform, output: &Layout) -> f64 {
        /// Longer sums round too often, and their roots leave the first cache.
        const LONGEST: usize = 80;
        let (axis, line, direction) = problem.line();
        let applies = line.wrap == Wrap::Cyclic
            && direction.kind != Kind::Walsh
            && (3..=LONGEST).contains(&line.length);
        let (Processor::Simd { registers, .. }, true) = (self.target.processor, applies) else {
            return f64::INFINITY;
        };
        let batch = output.extents.iter().enumerate().filter(|&(other, _)| other != axis);
        let pencils: f64 = batch.map(|(_, &extent)| extent as f64).product();
        let access = if output.is_contiguous(axis) { 0.0 } else { simd::SCATTERED };
        let weight = if problem.elements.contains(&Element::Real) { 0.65 } else { 1.0 };
        let core = cost::Core { lanes: self.target.width(), registers };
        self.perturbed(pencils * weight * core.direct(line.length, access))
    }

    /// The cheapest stages, and their cost.
    fn cooley_tukey(
        &mut self,
        problem: &Transform,
        layouts: [&Layout; 2],
        order: &[usize],
    ) -> (f64, RuleTree) {
        let axes = problem
            .axes
            .iter()
            .map(|axis| Candidates { extents: axis.extents(), lines: axis.line().into_iter().collect() })
            .collect();
        let (_, line, direction) = problem.line();
        let may_halve = problem.elements[0] == Element::Real
            && line.wrap == Wrap::Cyclic
            && direction.kind != Kind::Walsh;
        let choice = self
            .stages(&Task { axes, first: None, convolves: false, may_halve, layouts, order })
            .expect("a smooth length has radices");
        let stages = choice.stages.into_iter().map(|stage| stage.1).collect_vec();
        (choice.cost, self.by_pencils(cooley_tukey::tree(problem.clone(), &stages)))
    }

    /// On a CPU, puts the loops over a batch around all the stages of `tree`, if it has several.
    fn by_pencils(&mut self, tree: RuleTree) -> RuleTree {
        /// With fewer pencils than this, long ones make more tasks stage by stage.
        const FEWEST: f64 = 6.0;
        const LONG: usize = 1 << 14;
        let (problem, extents) = (tree.problem.clone(), tree.problem.extents(0));
        let batch = (0..extents.len()).filter(|&axis| problem.is_batch(axis)).collect_vec();
        let pencils: usize = batch.iter().map(|&axis| extents[axis]).product();
        let stages = std::iter::successors(Some(&tree), |node| node.children.first())
            .filter(|node| node.rule != Rule::Bluestein);
        let is_few = self.perturbed(pencils as f64) < FEWEST && extents.iter().any(|&extent| extent >= LONG);
        if !self.target.is_simd() || pencils == 1 || is_few || stages.count() == 1 {
            return tree;
        }
        RuleTree { problem, rule: Rule::Pencils, children: vec![tree.narrowed(&batch)] }
    }

    /// Tries each axis of a real operator as the negacyclic one, and every cheap length on every axis.
    fn embed(&mut self, problem: &Toeplitz, layouts: [&Layout; 2], order: &[usize]) -> RuleTree {
        let is_real = problem.elements == [Element::Real; 2];
        let real_axes =
            (0..order.len()).filter(|&axis| is_real && problem.axes[axis].offsets().len > 1).map(Some);
        let variant = |real_axis: Option<usize>| {
            let wrap = |axis: usize| if real_axis == Some(axis) { Wrap::Negacyclic } else { Wrap::Cyclic };
            let candidates = |(axis, band): (usize, &Band)| match problem.batch.get(&axis) {
                Some(&extent) => Candidates { extents: [extent; 2], lines: Vec::new() },
                None => embeddings(band, wrap(axis)),
            };
            problem.axes.iter().enumerate().map(candidates).collect_vec()
        };
        let variants = real_axes.chain([None]).map(variant).collect_vec();
        let axis = |(axis, band): (usize, &Band)| {
            problem
                .batch
                .get(&axis)
                .map_or(Axis::Line(Line::whole(1), band.parity), |&extent| Axis::Batch(extent))
        };
        let axes = problem.axes.iter().enumerate().map(axis).collect();
        self.convolution(
            Convolution { axes, elements: problem.elements, symbol: problem.symbol },
            variants,
            layouts,
            order,
        )
    }

    fn chirp_convolution(&mut self, problem: &Transform, layouts: [&Layout; 2], order: &[usize]) -> RuleTree {
        let axis = |axis: &Axis<_>| match *axis {
            Axis::Batch(extent) => {
                (Axis::Batch(extent), Candidates { extents: [extent; 2], lines: Vec::new() })
            }
            Axis::Line(..) => (
                Axis::Line(Line::whole(1), Parity::None),
                embeddings(&bluestein::band(problem), Wrap::Cyclic),
            ),
        };
        let (axes, candidates) = problem.axes.iter().map(axis).unzip();
        self.convolution(
            Convolution { axes, elements: [Element::Complex; 2], symbol: Element::Complex },
            vec![candidates],
            layouts,
            order,
        )
    }

    /// The cheapest of `variants`, with its lines written into `problem`.
    fn convolution(
        &mut self,
        mut problem: Convolution,
        variants: Vec<Vec<Candidates>>,
        layouts: [&Layout; 2],
        order: &[usize],
    ) -> RuleTree {
        let choices = variants.into_iter().filter_map(|mut axes| {
            // An axis of one position needs no stage, but some axis has to carry the symbol.
            let spared = order.iter().copied().rfind(|&axis| !axes[axis].lines.is_empty());
            let is_trivial = |axis: &Candidates| axis.lines.iter().all(|line| line.period() == 1);
            let spared = spared.filter(|_| axes.iter().all(is_trivial));
            axes.iter_mut()
                .enumerate()
                .filter(|(at, axis)| is_trivial(axis) && Some(*at) != spared)
                .for_each(|(_, axis)| axis.lines.clear());
            let first =
                axes.iter().position(|axis| axis.lines.iter().any(|line| line.wrap == Wrap::Negacyclic));
            let may_halve = first.is_none() && problem.elements == [Element::Real; 2];
            self.stages(&Task { axes, first, convolves: true, may_halve, layouts, order })
        });
        let (lines, stages): (Vec<Line>, Vec<Stage>) =
            cheapest(choices).expect("a smooth length has radices").stages.into_iter().unzip();
        for (chosen, stage) in lines.into_iter().zip(&stages) {
            if let Axis::Line(line, _) = &mut problem.axes[stage.axis] {
                *line = chosen;
            }
        }
        convolution::tree(problem, &stages)
    }
}

/// Whether a convolution that holds both windows, with its two transforms, is less work than the whole length.
fn is_mostly_pruned(line: Line) -> bool {
    line.wrap == Wrap::Cyclic
        && line.length > radices::MAX_RADIX
        && 4 * (line.input.len + line.output.len) < line.length
}

/// The exact embeddings of `band` that are worth pricing: its own period, and the next few smooth lengths.
fn embeddings(band: &Band, wrap: Wrap) -> Candidates {
    let shortest = embed::shortest(band, wrap);
    let own =
        band.period.filter(|&period| period < 2 * shortest && radices::is_smooth(period, radices::MAX_RADIX));
    let lengths = radices::cheap_lengths(shortest).into_iter().chain(own).unique();
    Candidates {
        extents: [band.inputs, band.output.len],
        lines: lengths.filter_map(|length| embed::line(band, wrap, length)).collect(),
    }
}
