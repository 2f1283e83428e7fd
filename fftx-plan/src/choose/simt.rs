//! Stages for a GPU.
//!
//! Each stage is one launch, in which a block of threads holds a few pencils in shared memory. On a strided
//! axis neighbouring threads take neighbouring pencils; on the contiguous one they run along the pencil. A
//! pencil that does not fit takes several stages.

use super::radices::{self, Place};
use super::{Choice, Chooser, Task, cost};
use crate::problem::Line;
use crate::rules::stage::{Exit, Lanes, Stage};
use crate::target::SLABS_IN_FLIGHT;
use itertools::Itertools;

pub(super) struct Planner<'a> {
    pub chooser: &'a mut Chooser,
    pub task: &'a Task<'a>,
    pub shared_bytes: usize,
    pub cache_bytes: usize,
}

/// Costs for each point, in arithmetic instructions: an exchange through shared memory, and a launch's trip
/// through the device's memory.
const EXCHANGE: f64 = 16.0;
const TRIP: f64 = 100.0;
/// The fewest neighbouring pencils that make a strided access efficient.
const NARROW: usize = 4;
/// The threads that a block aims at. Small blocks wait less at their barriers.
const THREADS: usize = 64;

impl Planner<'_> {
    fn complex_bytes(&self) -> usize {
        2 * self.chooser.target.precision.bytes()
    }

    pub fn best(&mut self) -> Option<Choice> {
        let task = self.task;
        let mut sequence = task.active();
        sequence.sort_by_key(|&axis| Some(axis) != task.first);
        let mut extents =
            task.axes.iter().map(|axis| (axis.extents[0] + axis.extents[1]) as f64 / 2.0).collect_vec();
        let mut choice = Choice::default();
        for (at, &axis) in sequence.iter().enumerate() {
            let fuses = task.convolves && at + 1 == sequence.len();
            let (cost, line, radices) = self.rounds(axis)?;
            extents[axis] = 1.0;
            let pencils: f64 = extents.iter().product();
            extents[axis] = line.length as f64;
            // The fastest axis that still has positions, where threads can lie side by side.
            let is_open = |other: usize| {
                other == axis || (!sequence[..at].contains(&other) && task.axes[other].extents != [1; 2])
            };
            let open = task.order.iter().copied().filter(|&other| is_open(other)).collect_vec();
            let stages = self.stages(axis, line, radices, &open, at > 0 && fuses);
            let scattered = if at + 1 < sequence.len() && open.last() == Some(&axis) { TRIP } else { 0.0 };
            let scattered =
                scattered + if at == 0 && sequence.len() > 2 && axis == task.active()[0] { 1.0 } else { 0.0 };
            choice.cost += pencils * (cost + line.length as f64 * (TRIP * stages.len() as f64 + scattered));
            choice.stages.extend(stages.into_iter().map(|stage| (line, stage)));
        }
        if let [(line, first), (_, second), _, ..] = &mut choice.stages[..]
            && task.convolves
            && first.axis != second.axis
        {
            // The array before the last stage is the largest. That stage's axis has no frequencies in it.
            let last = sequence[sequence.len() - 1];
            extents[last] = task.axes[last].extents[0].max(task.axes[last].extents[1]) as f64;
            first.slab =
                self.slab(line.length, extents.iter().product::<f64>() * self.complex_bytes() as f64);
        }
        Some(choice)
    }

    /// How many of the first stage's frequencies to finish at a time, so that the arrays between the later
    /// stages, of `bytes` in all, stay in half of the cache. Much smaller slabs would be bound by their launches.
    fn slab(&self, frequencies: usize, bytes: f64) -> Option<usize> {
        let most = (self.cache_bytes / 2 / SLABS_IN_FLIGHT) as f64 / bytes * frequencies as f64;
        let slab = (1..=most as usize).rfind(|&slab| frequencies.is_multiple_of(slab))?;
        (bytes > self.cache_bytes as f64 && 2.0 * slab as f64 >= most).then_some(slab)
    }

    /// The line and radices of `axis` that are cheapest, counting the memory that a longer line moves.
    fn rounds(&mut self, axis: usize) -> Option<(f64, Line, Vec<usize>)> {
        let options = self.task.axes[axis].lines.iter().filter_map(|line| {
            let is_pruned = line.input.len.min(line.output.len) <= line.length.div_ceil(2);
            // A thread holds a whole block in registers, so large radices leave few threads to hide latency.
            // Twiddles take more registers still.
            let crowding =
                |radix: usize, place: Place| (radix * radix) as f64 / if place.is_last { 72.0 } else { 56.0 };
            let mut cost = |radix: usize, place: Place| {
                self.chooser
                    .perturbed(cost::arithmetic(radix, place, is_pruned) + EXCHANGE + crowding(radix, place))
            };
            radices::cheapest(line.length, &mut cost)
                .map(|(cost, radices)| (cost * line.length as f64, *line, radices))
        });
        options.min_by(|a, b| (a.0 + TRIP * a.1.length as f64).total_cmp(&(b.0 + TRIP * b.1.length as f64)))
    }

    /// Groups the rounds into stages that fit shared memory. `open` lists the axes that have positions.
    fn stages(
        &self,
        axis: usize,
        line: Line,
        radices: Vec<usize>,
        open: &[usize],
        follows: bool,
    ) -> Vec<Stage> {
        // A third of the memory is left for padding.
        let (capacity, full_line) =
            (2 * self.shared_bytes / 3 / self.complex_bytes(), self.chooser.target.line() / 2);
        let across = open.last().copied().filter(|&fastest| fastest != axis);
        let (mut stages, mut radices, mut rest) = (Vec::new(), &radices[..], line.length);
        while !radices.is_empty() {
            let along = across.is_none() && (rest <= capacity || radices.len() == 1);
            let fits = |count: &usize| {
                *count == 1 || radices[..*count].iter().product::<usize>() * NARROW <= capacity
            };
            let count =
                if along { radices.len() } else { (1..=radices.len()).take_while(fits).last().unwrap_or(1) };
            let (group, later) = radices.split_at(count);
            let length: usize = group.iter().product();
            rest /= length;
            let threads = length / group.iter().max().unwrap_or(&1);
            let most = if count > 1 { (capacity / length).max(1) } else { usize::MAX };
            let width =
                |least: usize| (THREADS / threads).max(least).next_power_of_two().min(1 << most.ilog2());
            let extent = |axis: usize| self.task.axes[axis].extents[0].max(self.task.axes[axis].extents[1]);
            let lanes = match (across, open) {
                (Some(fastest), _) => {
                    Lanes::Positions(fastest, width(full_line).min(extent(fastest).next_power_of_two()))
                }
                _ if !along => Lanes::Positions(axis, width(full_line).min(rest)),
                _ if follows || !stages.is_empty() => Lanes::Frequencies(width(1)),
                (_, [.., batch, _]) => Lanes::Positions(*batch, width(1).min(extent(*batch))),
                _ => Lanes::None,
            };
            stages.push(Stage {
                contiguous: [along; 2],
                ..Stage::new(axis, group.to_vec(), lanes, Exit::Merge)
            });
            radices = later;
        }
        stages
    }
}
