//! A lone transform across the rows of a large array takes one strip of the rows in each task. Scratch that it reads
//! then lies strip by strip.

use super::tiles::{FEWEST, Group, LARGE, MOST, TASKS};
use crate::choose::Chooser;
use crate::problem::{Network, Problem, Role};
use crate::target::WIDEST;
use fftx_core::layout::Arrays;
use itertools::Itertools;

/// The tiles of `group`, if it is such a transform.
pub fn strips(
    group: &Group,
    network: &Network,
    (arrays, order): (&Arrays, &[usize]),
    chooser: &mut Chooser,
) -> Option<Vec<(usize, usize)>> {
    let (target, step) = (chooser.target(), &network.steps[*group.steps.iter().exactly_one().ok()?]);
    let Problem::Transform(problem) = &step.problem else { return None };
    let (extents, (axis, line, _)) = (step.problem.extents(1), problem.line());
    let batch = order.iter().copied().filter(|&other| other != axis && extents[other] > 1).collect_vec();
    let (&row, others) =
        batch.split_last().filter(|(row, _)| target.is_simd() && order.last() == Some(row))?;
    let vectors = extents[row].div_ceil(target.width());
    let bundles = vectors * others.iter().map(|&axis| extents[axis]).product::<usize>();
    let bundle = (2 * target.width() * target.precision.bytes() * line.length) as f64;

    // Rows that meet in one set of the cache cannot be prefetched, so they are met in long runs.
    let is_aliased = step.ports.iter().flatten().any(|port| match network.arrays[port.array].role {
        Role::Input(number) => target.is_aliased(arrays.inputs[number].strides[axis]),
        Role::Output(number) => target.is_aliased(arrays.outputs[number].strides[axis]),
        _ => false,
    });
    let most = (LARGE / bundle).max(4.0).min(MOST / bundle).min(bundles as f64 / TASKS) as usize;
    let most = if is_aliased { most.clamp(1, WIDEST) } else { 1 };
    // The last strip costs as much as a full one.
    let size =
        (most.div_ceil(2)..=most).min_by_key(|&size| vectors.div_ceil(size) * (4 * size + 1))?.min(vectors);
    (chooser.perturbed(bundle * bundles as f64) > LARGE && bundles >= FEWEST && vectors > 1)
        .then(|| others.iter().map(|&axis| (axis, 1)).chain([(row, size * target.width())]).collect())
}
