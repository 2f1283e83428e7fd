//! Which points of each node are computed: those that may differ from zero, and that an output needs.
//!
//! This is all of pruning. A transform that is left with part of its box is a pruned transform, and a node that
//! is left with nothing is dropped.

use super::simplify::Nodes;
use crate::problem::{Span, Window};
use fftx_core::function::Function;
use fftx_core::geometry::Domain;
use fftx_core::graph::{NodeId, Operation};
use fftx_core::kind::Kind;

/// The coordinates first + step·i on one axis, for i in a window.
pub type Run = Span;

/// A run for each axis.
pub type Region = Vec<Run>;

/// All of `domain`.
pub fn whole(domain: &Domain) -> Region {
    (0..domain.rank()).map(|axis| Run { first: domain.lo[axis], ..Run::whole(domain.extent(axis)) }).collect()
}

/// The smallest box that holds `region`.
pub fn hull(region: &[Run]) -> Domain {
    let ends = |run: &Run| (run.at(run.window.start), run.at(run.window.end() - 1));
    let (lo, hi) = region.iter().map(ends).unzip();
    Domain { lo, hi }
}

/// The points of `region` that lie in `domain`, if there are any.
pub fn clipped(region: &[Run], domain: &Domain) -> Option<Region> {
    let clip = |(axis, &run): (usize, &Run)| {
        if run.step == 0 {
            return domain.range(axis).contains(&run.first).then_some(run);
        }
        let start = run.window.start.max(-(run.first - domain.lo[axis]).div_euclid(run.step));
        let end = run.window.end().min((domain.hi[axis] - run.first).div_euclid(run.step) + 1);
        (start < end).then(|| Run { window: Window { start, len: (end - start) as usize }, ..run })
    };
    region.iter().enumerate().map(clip).collect()
}

/// The same points, each once, counted from 0.
pub fn tight(region: &[Run]) -> Region {
    let tighten = |run: &Run| {
        let len = if run.step == 0 { 1 } else { run.window.len };
        Run {
            first: run.at(run.window.start),
            step: if len == 1 { 1 } else { run.step },
            window: Window::first(len),
        }
    };
    region.iter().map(tighten).collect()
}

/// A tight region that holds two others.
fn joined(a: &[Run], b: &[Run]) -> Region {
    let join = |(a, b): (&Run, &Run)| {
        let last = |run: &Run| run.at(run.window.end() - 1);
        let step = if a.step == b.step && (a.first - b.first) % a.step == 0 { a.step } else { 1 };
        let first = a.first.min(b.first);
        Run { first, step, window: Window::first(((last(a).max(last(b)) - first) / step + 1) as usize) }
    };
    a.iter().zip(b).map(join).collect()
}

impl Run {
    /// The coordinate of the point with this number.
    pub fn at(&self, number: i64) -> i64 {
        self.first + self.step * number
    }
}

impl Nodes {
    /// The points of operand number `which` that the node `id` needs for its own `region`. Where the node works
    /// point by point, they keep their numbers.
    pub fn needs(&self, id: NodeId, which: usize, region: &[Run]) -> Option<Region> {
        let node = &self.list[id];
        let (own, from) = (&node.field.domain, &self.list[node.operands[which]].field.domain);
        let on_axis = |(axis, &run): (usize, &Run)| match &node.operation {
            Operation::Function(_) if from.range(axis) != own.range(axis) => {
                Run { first: from.lo[axis], step: 0, ..run }
            }
            Operation::Function(_) | Operation::ZeroEmbed => run,
            Operation::Extract(stride) => {
                let stride = if own.extent(axis) > 1 { stride[axis] as i64 } else { 1 };
                // Only a run of one point could overflow, and its step does not matter.
                let step = if run.window.len > 1 { run.step * stride } else { run.step.min(1) };
                let start = own.lo[axis] + stride * (run.at(run.window.start) - own.lo[axis]);
                Run { first: start - step * run.window.start, step, ..run }
            }
            Operation::Resample(_) => Run { first: run.first - own.lo[axis] + from.lo[axis], ..run },
            Operation::Dft { kinds, .. } if kinds[axis] == Kind::Identity => run,
            _ => whole(from)[axis],
        };
        clipped(&region.iter().enumerate().map(on_axis).collect::<Region>(), from)
    }

    /// For each node, a box outside which it is zero.
    pub fn supports(&self) -> Vec<Domain> {
        let mut supports: Vec<Domain> = Vec::new();
        for node in &self.list {
            let (own, mut support) = (&node.field.domain, node.field.domain.clone());
            for (&operand, axis) in
                node.operands.iter().flat_map(|id| (0..own.rank()).map(move |axis| (id, axis)))
            {
                let keeps_zeros = match &node.operation {
                    Operation::ZeroEmbed => true,
                    Operation::Extract(stride) => stride[axis] == 1,
                    Operation::Dft { kinds, .. } => kinds[axis] == Kind::Identity,
                    Operation::Function(Function::Multiply) => {
                        self.list[operand].field.domain.range(axis) == own.range(axis)
                    }
                    _ => false,
                };
                if keeps_zeros {
                    support.lo[axis] = support.lo[axis].max(supports[operand].lo[axis]);
                    support.hi[axis] = support.hi[axis].min(supports[operand].hi[axis]);
                }
            }
            supports.push(support);
        }
        supports
    }

    /// For each node, the tight region to compute, if there is any.
    pub fn regions(&self, supports: &[Domain]) -> Vec<Option<Region>> {
        let mut regions: Vec<Option<Region>> = vec![None; self.list.len()];
        let want = |regions: &mut [Option<Region>], id: NodeId, region: Option<Region>, bounds: &Domain| {
            if let Some(region) = region.and_then(|region| clipped(&region, bounds)).map(|run| tight(&run)) {
                regions[id] =
                    Some(regions[id].as_ref().map_or(region.clone(), |known| tight(&joined(known, &region))));
            }
        };
        for &id in &self.outputs {
            let domain = &self.list[id].field.domain;
            want(
                &mut regions,
                id,
                Some(whole(domain)),
                if self.function(id).is_some() { domain } else { &supports[id] },
            );
        }
        for id in (0..self.list.len()).rev() {
            let Some(region) = regions[id].clone() else { continue };
            for (which, &operand) in self.list[id].operands.iter().enumerate() {
                // One expression is computed on one region, so all of its leaves are needed there.
                let is_inlined = self.function(id).and(self.function(operand)).is_some();
                let bounds = if is_inlined { &self.list[operand].field.domain } else { &supports[operand] };
                want(&mut regions, operand, self.needs(id, which, &region), bounds);
            }
        }
        regions
    }
}
