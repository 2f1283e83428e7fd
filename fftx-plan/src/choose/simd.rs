//! Stages for a CPU.
//!
//! The lanes run over one axis while all the others are transformed. The last of those turns the lanes onto its
//! frequencies, and the lane axis is transformed last. A lone axis borrows lanes from a batch axis or from its
//! own positions.

use super::cost::{self, Core};
use super::radices::{self, Place};
use super::{Choice, Chooser, Task, cheapest};
use crate::problem::Line;
use crate::rules::stage::{Exit, Lanes, Stage};
use crate::target::WIDEST;
use itertools::Itertools;

pub(super) struct Planner<'a> {
    pub chooser: &'a mut Chooser,
    pub task: &'a Task<'a>,
    pub core: Core,
}

/// What is left of the cost of a round that keeps half of its digit.
const HALVED: f64 = 0.55;

/// What a round costs more if it has to reach the lanes of an array one by one.
pub const SCATTERED: f64 = 40.0;
/// The same for half of a spectrum with its lanes on frequencies, which are stored under masks and in reverse.
const MIRRORED: f64 = 8.0;

/// The most bytes in the buffer of one stage.
const LONG: usize = 12 << 20;

fn fraction(radix: usize, kept: usize) -> f64 {
    kept as f64 / radix as f64
}

impl Planner<'_> {
    pub fn best(&mut self) -> Option<Choice> {
        let (task, active) = (self.task, self.task.active());
        let choices = match active[..] {
            [axis] => {
                let batches =
                    task.order.iter().filter(|&&other| other != axis && task.axes[other].extents[0] > 1);
                let lanes = batches.map(|&other| Some(other)).chain([None]).collect_vec();
                let across = lanes.into_iter().map(|lanes| self.lone(axis, lanes)).collect_vec();
                let is_dense = task.layouts.iter().all(|layout| layout.is_contiguous(axis));
                let pencils = self.pencils(self.others(axis), None);
                let mirrored = if task.may_halve && pencils > 1.0 { MIRRORED } else { 0.0 };
                let own = self.on_itself((axis, task.may_halve), if is_dense { mirrored } else { SCATTERED });
                across
                    .into_iter()
                    .chain([own.map(|own| Choice { cost: own.cost * pencils, ..own })])
                    .collect_vec()
            }
            _ => active
                .iter()
                .filter(|&&axis| Some(axis) != task.first)
                .cartesian_product([true, false])
                .map(|(&axis, turns)| self.nested(&active, axis, turns))
                .collect_vec(),
        };
        cheapest(choices.into_iter().flatten())
    }

    /// The cheapest line and radices of `axis`, where a round costs `weight` times the usual plus `extra`. If the
    /// first round keeps `kept` values of its digit, the others cost `share(radix, kept)` times as much.
    fn rounds(
        &mut self,
        (axis, half): (usize, bool),
        weight: f64,
        extra: impl Fn(usize, Place, &Line) -> f64,
        share: impl Fn(usize, usize) -> f64,
    ) -> Option<(f64, Line, Vec<usize>)> {
        let options = self.task.axes[axis].lines.iter().filter_map(|line| {
            let is_pruned = line.input.len.min(line.output.len) <= line.length.div_ceil(2);
            let mut cost = |radix: usize, place: Place| {
                let weight = weight * if half && place.is_first { HALVED } else { 1.0 };
                self.chooser
                    .perturbed(weight * self.core.round(radix, place, is_pruned) + extra(radix, place, line))
            };
            let share = |radix: usize| share(radix, if half { radix / 2 + 1 } else { radix });
            radices::cheapest_shared(line.length, &mut cost, share)
                .map(|(cost, radices)| (cost * line.length as f64, *line, radices))
        });
        options.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// What a visit to `vectors` complex vectors costs more because they do not fit the first cache.
    fn far(&self) -> impl Fn(usize) -> f64 + use<> {
        let bytes = 2 * self.core.lanes * self.chooser.target.precision.bytes();
        move |vectors| cost::distance(vectors * bytes)
    }

    /// What the last round of a transform costs more where its outputs lie in one set of the cache.
    fn crowded(&self, axis: usize) -> impl Fn(usize, Place, &Line) -> f64 + use<> {
        let (target, stride) =
            (self.chooser.target, if self.task.convolves { 0 } else { self.task.layouts[1].strides[axis] });
        move |radix, place, line| match place.is_last
            && target.is_aliased(stride * (line.length / radix) as i64)
        {
            true => 1.5 * Core::VISIT * (radix as f64 / 8.0 - 1.0).max(0.0),
            false => 0.0,
        }
    }

    /// How a stage on `axis` with lanes on `lanes` meets the arrays: which it has to transpose, and the cost.
    fn ends(&self, axis: usize, lanes: usize) -> ([bool; 2], f64) {
        let is_direct =
            self.task.layouts.map(|layout| layout.is_contiguous(lanes) || layout.extents[lanes] == 1);
        let contiguous = [0, 1].map(|side| !is_direct[side] && self.task.layouts[side].is_contiguous(axis));
        let cost = |side: usize| match (is_direct[side], contiguous[side]) {
            (true, _) => 0.0,
            (_, true) => Core::VISIT + self.core.transpose(),
            _ => SCATTERED,
        };
        (contiguous, (cost(0) + cost(1)) / 2.0)
    }

    /// The pencils along `axis`, in the larger of the two arrays, with `lanes` counted in vectors.
    fn pencils(&self, others: impl Iterator<Item = usize>, lanes: Option<usize>) -> f64 {
        let extent = |axis: usize, side: usize| {
            let extent = self.task.axes[axis].extents[side];
            if Some(axis) == lanes { self.core.vectors(extent) } else { extent as f64 }
        };
        others
            .map(|axis| [extent(axis, 0), extent(axis, 1)])
            .fold([0.5; 2], |a, b| [a[0] * b[0], a[1] * b[1]])
            .iter()
            .sum()
    }

    fn others(&self, axis: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.task.axes.len()).filter(move |&other| other != axis)
    }

    /// One stage, with lanes across a batch axis or none.
    fn lone(&mut self, axis: usize, across: Option<usize>) -> Option<Choice> {
        let (contiguous, ends) = across.map_or(([false; 2], 0.0), |lanes| self.ends(axis, lanes));
        let (half, far, buffers) =
            (self.task.may_halve, self.far(), 1 + usize::from(contiguous.contains(&true)));
        let extra = |_, place: Place, line: &Line| match place.is_first {
            true => ends + far(buffers * line.length) * (buffers - 1) as f64,
            false => far(buffers * line.length),
        };
        let (cost, line, radices) = self.rounds((axis, half), 1.0, extra, fraction)?;
        let lanes = across.map_or(Lanes::None, |other| Lanes::Positions(other, self.core.lanes));
        let is_aliased =
            self.task.layouts.iter().any(|layout| self.chooser.target.is_aliased(layout.strides[axis]));
        let is_strip = |row: usize| {
            self.task.order.last() == Some(&row) && self.task.axes[row].extents[0] <= WIDEST * self.core.lanes
        };
        let is_wide =
            is_aliased && contiguous == [false; 2] && across.is_some_and(is_strip) && radices.len() > 1;
        // One short block has whole pencils, and transposes them itself.
        let contiguous =
            contiguous.map(|side| side && (radices.len() > 1 || line.length > radices::MAX_RADIX));
        let stage = Stage { contiguous, half, is_wide, ..Stage::new(axis, radices, lanes, Exit::Merge) };
        Some(Choice { cost: cost * self.pencils(self.others(axis), across), stages: vec![(line, stage)] })
    }

    /// One round with lanes on the positions that it leaves, then the rest with lanes on its frequencies.
    /// The cost is for one pencil, with `access` more for each point of the first round.
    fn on_itself(&mut self, (axis, half): (usize, bool), access: f64) -> Option<Choice> {
        let (core, far) = (self.core, self.far());
        let crowded = self.crowded(axis);
        let first = |radix: usize, place: Place, line: &Line| match place {
            Place { is_first: true, is_last: true } => f64::INFINITY,
            Place { is_first: true, .. } => {
                // The lanes of the first round are as full as the positions that it leaves fill them.
                let (rest, weight) = (line.length / radix, if half { HALVED } else { 1.0 });
                let (own, turned) = (core.padding(rest), core.padding(radix));
                (own - 1.0) * weight * core.round(radix, place, false)
                    + own * access
                    + weight * core.transpose() * (own + turned) / 2.0
            }
            _ => far(2 * line.length / core.lanes) + crowded(radix, place, line),
        };
        // The lanes of all later rounds are as full as the first digit fills them.
        let share = |radix: usize, kept: usize| core.vectors(kept) * core.lanes as f64 / radix as f64;
        let (cost, line, mut radices) = self.rounds((axis, half), 1.0, first, share)?;
        let (later, rest) = (radices.split_off(1), line.length / radices[0]);
        let mut stages =
            vec![Stage { half, ..Stage::new(axis, radices, Lanes::Positions(axis, core.lanes), Exit::Turn) }];
        let mut later = &later[..];
        // A bundle that no cache holds takes two stages.
        let bytes = rest * 2 * core.lanes * self.chooser.target.precision.bytes();
        if !self.task.convolves
            && later.len() > 1
            && self.chooser.perturbed(if bytes > LONG { 1.0 } else { 0.25 }) > 0.5
        {
            let (middle, last) = later.split_at(later.len() / 2);
            stages.push(Stage::new(axis, middle.to_vec(), Lanes::Kept, Exit::Keep));
            later = last;
        }
        stages.push(Stage {
            is_wide: stages.len() > 1,
            ..Stage::new(axis, later.to_vec(), Lanes::Kept, Exit::Merge)
        });
        let cost = cost / core.lanes as f64;
        Some(Choice { cost, stages: stages.into_iter().map(|stage| (line, stage)).collect() })
    }

    /// A convolution on several axes, priced from the innermost stage outwards. Without `may_turn` the last axis
    /// finds its own lanes, which suits a box whose other axes are too short to fill them.
    fn nested(&mut self, active: &[usize], lane_axis: usize, may_turn: bool) -> Option<Choice> {
        let core = self.core;
        let outer = active
            .iter()
            .copied()
            .filter(|&axis| axis != lane_axis)
            .rev()
            .sorted_by_key(|&axis| Some(axis) != self.task.first)
            .collect_vec();
        let mut choice = if may_turn {
            // The last forward and first inverse rounds share one visit to memory.
            let extra = |_, place: Place, _: &Line| if place.is_last { -Core::VISIT / 2.0 } else { 0.0 };
            let (cost, line, radices) = self.rounds((lane_axis, false), 1.0, extra, fraction)?;
            Choice {
                cost: cost / core.lanes as f64,
                stages: vec![(line, Stage::new(lane_axis, radices, Lanes::Kept, Exit::Merge))],
            }
        } else {
            self.on_itself((lane_axis, false), core.transpose() + 4.0 * Core::VISIT)?
        };
        // What each frequency of the round that turns the lanes keeps in the first cache.
        let pencil_bytes = (choice.stages[0].0.length + choice.stages[0].0.input.len)
            * 2
            * self.chooser.target.precision.bytes();
        for (depth, &axis) in outer.iter().enumerate().rev() {
            let (turns, inner) = (may_turn && depth + 1 == outer.len(), choice.cost);
            let weight = self.pencils(outer[depth + 1..].iter().copied().chain([lane_axis]), Some(lane_axis));
            let (contiguous, mut ends) =
                if depth == 0 { self.ends(axis, lane_axis) } else { ([false; 2], 0.0) };
            // Tasks that each stride through the whole array use the caches badly.
            if depth == 0 && outer.len() > 1 && axis == active[0] {
                ends += Core::VISIT;
            }
            let extra = |radix: usize, place: Place, _: &Line| {
                let padding = if turns { core.padding(radix) } else { 1.0 };
                let turned = inner * cost::crowding(radix * pencil_bytes) + weight * core.transpose();
                let last = padding * if turns { turned } else { inner };
                (if place.is_first { weight * ends } else { 0.0 }) + if place.is_last { last } else { 0.0 }
            };
            let half = depth == 0 && self.task.may_halve;
            let (cost, line, radices) = self.rounds((axis, half), weight, extra, fraction)?;
            let lanes = if depth == 0 { Lanes::Positions(lane_axis, core.lanes) } else { Lanes::Kept };
            let exit = if turns {
                Exit::Turn
            } else if depth + 1 == outer.len() {
                Exit::Merge
            } else {
                Exit::Keep
            };
            // Inside a plane each round is a stage, so that what follows it works on ever smaller parts.
            let groups =
                if depth > 0 { radices.iter().map(|&radix| vec![radix]).collect() } else { vec![radices] };
            let count = groups.len();
            let stages = groups.into_iter().enumerate().map(|(at, radices)| {
                (
                    line,
                    Stage {
                        contiguous,
                        half,
                        ..Stage::new(axis, radices, lanes, if at + 1 == count { exit } else { Exit::Keep })
                    },
                )
            });
            choice = Choice { cost, stages: stages.chain(choice.stages).collect() };
        }
        Some(choice)
    }
}
