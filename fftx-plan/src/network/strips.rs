//! The tasks of a step that is fused with no other.

use super::tiles::{FEWEST, Group, LARGE, MOST, SMALL, TASKS};
use crate::choose::Chooser;
use crate::problem::{Network, Problem, Role};
use crate::target::WIDEST;
use fftx_core::layout::Arrays;
use itertools::Itertools;

/// The tiles of `group`, if it is a lone transform across the rows of a large array. Each task takes one strip of the
/// rows, and scratch that it reads lies strip by strip.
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

/// The tiles of `group`, if it is a lone step with one long batch of short pencils or points. A task of one bundle
/// would be over before its call is paid for, and its prefetches would come too late.
pub fn runs(
    group: &Group,
    network: &Network,
    order: &[usize],
    chooser: &mut Chooser,
) -> Option<Vec<(usize, usize)>> {
    let (target, step) = (chooser.target(), &network.steps[*group.steps.iter().exactly_one().ok()?]);
    let extents = step.problem.extents(1);
    let batch =
        order.iter().copied().filter(|&axis| step.problem.is_batch(axis) && extents[axis] > 1).collect_vec();
    let (&axis, slower) = batch.split_last().filter(|_| target.is_simd())?;
    let pencil = (0..extents.len())
        .filter(|axis| !batch.contains(axis))
        .map(|axis| extents[axis].max(step.problem.extents(0)[axis]));
    let bundle = (2 * target.width() * target.precision.bytes()).saturating_mul(pencil.product());
    let size = (chooser.perturbed(SMALL / 2.0) as usize / bundle) * target.width();
    (size > 2 * target.width() && extents[axis] >= FEWEST * size)
        .then(|| slower.iter().map(|&axis| (axis, 1)).chain([(axis, size)]).collect())
}

/// The tiles of `group`, if it is a lone convolution of enough problems to make a task of each. Its scratch is then
/// that of one problem for each thread.
pub fn problems(
    group: &Group,
    network: &Network,
    order: &[usize],
    chooser: &mut Chooser,
) -> Option<Vec<(usize, usize)>> {
    let (target, step) = (chooser.target(), &network.steps[*group.steps.iter().exactly_one().ok()?]);
    let extents =
        step.problem.extents(0).into_iter().zip(step.problem.extents(1)).map(|(a, b)| a.max(b)).collect_vec();
    let axes = order.iter().copied().filter(|&axis| extents[axis] > 1);
    let (batch, lines): (Vec<_>, Vec<_>) = axes.partition(|&axis| step.problem.is_batch(axis));
    let points = |axes: &[usize]| axes.iter().map(|&axis| extents[axis] as f64).product::<f64>();
    let is_small = points(&lines) * (2 * target.precision.bytes()) as f64 <= MOST;
    (target.is_simd()
        && step.kernel.is_some()
        && lines.len() > 1
        && is_small
        && chooser.perturbed(points(&batch)) >= FEWEST as f64)
        .then(|| batch.into_iter().map(|axis| (axis, 1)).collect())
}
