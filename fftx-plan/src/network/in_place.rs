//! Makes it safe for an output to lie on an input. Where it would overwrite what is still to be read, it is made in
//! scratch and copied at the end.

use super::tiles::{Group, groups};
use crate::choose::Chooser;
use crate::problem::{Array, Network, Port, Role, Step};
use fftx_core::layout::Arrays;
use itertools::Itertools;

/// The groups of `network`, which may gain steps.
pub fn safe_groups(
    network: &mut Network,
    arrays: &Arrays,
    order: &[usize],
    chooser: &mut Chooser,
) -> Vec<Group> {
    let (mut pairs, mut copies) = (arrays.in_place.clone(), Vec::new());
    let mut groups = loop {
        let groups = groups(network, order, chooser);
        let ends = |[input, output]: [usize; 2]| {
            [Role::Input(input), Role::Output(output)].map(|role| network.find(role))
        };
        let is_unsafe = |pair: &mut [usize; 2]| match ends(*pair) {
            [Some(input), Some(output)] => {
                !is_safe(network, &groups, [input, output], arrays.inputs[pair[0]] == arrays.outputs[pair[1]])
            }
            _ => false,
        };
        let outputs = pairs.extract_if(.., is_unsafe).filter_map(|pair| ends(pair)[1]).unique().collect_vec();
        if outputs.is_empty() {
            break groups;
        }
        for output in outputs {
            let Array { role, extents, element } = network.arrays[output].clone();
            network.arrays[output].role = Role::Between;
            pairs.retain(|pair| Role::Output(pair[1]) != role);
            copies.push(Step::copy(
                Port::whole(output, &extents),
                network.array(role, &extents, element),
                element,
            ));
        }
    };
    groups.extend((0..copies.len()).map(|at| Group::single(network.steps.len() + at)));
    network.steps.extend(copies);
    groups
}

/// Whether all of `input` is read before `output` is written, or each task writes only where it alone has read.
fn is_safe(network: &Network, groups: &[Group], [input, output]: [usize; 2], is_same_layout: bool) -> bool {
    let run = groups
        .iter()
        .flat_map(|group| group.steps.iter().map(move |&step| (group, &network.steps[step])))
        .collect_vec();
    let last_read = run.iter().rposition(|(_, step)| step.touches(0, input));
    let first_write = run.iter().position(|(_, step)| step.touches(1, output));
    let Some((last_read, first_write)) = last_read.zip(first_write) else { return true };
    let group = run[first_write].0;
    if last_read > first_write || !std::ptr::eq(run[last_read].0, group) {
        return last_read < first_write;
    }
    // A transform holds a whole pencil before it writes any of it, but reads a weight as it writes.
    let is_aligned = |step: &Step| {
        let has_weights = !step.weights[1].is_empty();
        let ports = step.ports.iter().flatten().filter(|port| [input, output].contains(&port.array));
        let mut spans = ports.flat_map(|port| port.spans.iter().enumerate());
        spans.all(|(axis, span)| {
            !(has_weights || step.problem.is_batch(axis)) || (span.first, span.step) == (0, 1)
        })
    };
    is_same_layout && group.steps.iter().all(|&step| is_aligned(&network.steps[step]))
}
