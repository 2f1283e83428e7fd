//! Fusion. Steps that all treat some axes as a batch run together, on one tile of those axes at a time:
//!
//! ```text
//! (I ⊗ B) · (I ⊗ A) → ⊕ over tiles of B · A
//! ```
//!
//! What passes between them then stays in a core's cache. This one rule runs two axes of a transform plane by
//! plane, and puts pointwise work into the pass of the transforms beside it.

use crate::choose::Chooser;
use crate::problem::{Array, Network, Port, Span, Step};
use crate::target::Target;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Steps that run as one pass, or a single step, which may take several.
#[derive(Clone, Debug)]
pub struct Group {
    /// The numbers of the steps, in order.
    pub steps: Vec<usize>,
    /// The axes that are cut, the slowest first, each with the extent of a tile.
    pub tiles: Vec<(usize, usize)>,
}

impl Group {
    /// One step by itself.
    pub fn single(step: usize) -> Self {
        Self { steps: vec![step], tiles: Vec::new() }
    }

    /// The arrays that it both writes and reads.
    pub fn inner(&self, network: &Network) -> Vec<usize> {
        let arrays = |side: usize| {
            self.steps.iter().flat_map(move |&step| &network.steps[step].ports[side]).map(|port| port.array)
        };
        arrays(1).unique().filter(|&array| arrays(0).contains(&array)).collect()
    }
}

/// The bytes of a tile's inner arrays: what fits the first cache, what is worth cutting rows for, and the most.
pub(super) const SMALL: f64 = 24e3;
pub(super) const LARGE: f64 = 300e3;
pub(super) const MOST: f64 = 9e6;
/// The tasks that a pass aims at, and the fewest that it accepts.
pub(super) const TASKS: f64 = 16.0;
pub(super) const FEWEST: usize = 6;
/// The most steps in a group, whose code has to fit the caches too.
const STEPS: usize = 96;

/// The groups of `network`, in an order in which they can run. Arrays lie in memory in `order`.
pub fn groups(network: &Network, order: &[usize], chooser: &mut Chooser) -> Vec<Group> {
    let steps = &network.steps;
    let writers = network.users(1);
    let feeders = |step: &Step| {
        step.ports[0].iter().flat_map(|port| &writers[port.array]).copied().sorted().dedup().collect_vec()
    };
    let (feeders, readers) = (steps.iter().map(feeders).collect_vec(), network.users(0));
    let edges = (0..steps.len()).flat_map(|to| feeders[to].iter().map(move |&from| (from, to))).collect_vec();
    let mut groups = (0..steps.len()).map(Group::single).collect_vec();
    let mut homes = (0..steps.len()).collect_vec();
    let target = chooser.target();
    // A slower axis makes better tiles, so the steps that can share one choose first.
    for level in (0..order.len()).filter(|_| target.is_simd()) {
        for &(from, to) in &edges {
            let (a, b) = (homes[from], homes[to]);
            // A line that is spread over a box is too small to matter, and would tie the tiles to its axis.
            let is_spread = |port: &Port| {
                steps[from].touches(1, port.array) && port.spans.iter().any(|span| span.step == 0)
            };
            if a == b
                || steps[to].ports[0].iter().any(is_spread)
                || groups[a].steps.len() + groups[b].steps.len() > STEPS
            {
                continue;
            }
            // The steps that write the two parts of one array go together.
            let twins = &writers[steps[from].ports[1][0].array];
            let twins = twins.iter().filter(|twin| feeders[to].contains(twin));
            let members = twins.map(|&twin| homes[twin]).chain([b]).unique().collect_vec();
            let steps =
                members.iter().flat_map(|&home| groups[home].steps.iter().copied()).sorted().collect();
            let Some(group) = tiled(Group { steps, tiles: Vec::new() }, network, order, target) else {
                continue;
            };
            let is_slow = group.tiles.first().is_none_or(|tile| order[..=level].contains(&tile.0));
            let fed = |home: usize| {
                let written = groups[home].steps.iter().flat_map(|&step| &network.steps[step].ports[1]);
                written.flat_map(|port| &readers[port.array]).map(|&step| homes[step])
            };
            if is_slow && chooser.perturbed(1.0) < 2.0 && !is_bypassed(&members, b, fed) {
                members.iter().for_each(|&home| groups[home].steps.clear());
                group.steps.iter().for_each(|&step| homes[step] = b);
                groups[b] = group;
            }
        }
    }
    // Depth first from the last steps, so that arrays are read soon after they are written.
    let (mut sorted, mut is_placed) = (Vec::new(), vec![false; groups.len()]);
    let mut pending = homes.iter().rev().copied().collect_vec();
    while let Some(&home) = pending.last() {
        let mut needs = groups[home].steps.iter().flat_map(|&step| &feeders[step]).map(|&from| homes[from]);
        match needs.find(|&other| other != home && !is_placed[other]) {
            Some(other) => pending.push(other),
            None => {
                sorted.extend(pending.pop().filter(|&home| !std::mem::replace(&mut is_placed[home], true)))
            }
        }
    }
    sorted.into_iter().map(|home| groups[home].clone()).collect()
}

fn bytes(array: &Array, target: Target) -> f64 {
    array.extents.iter().map(|&n| n as f64).product::<f64>()
        * (array.element.parts() * target.precision.bytes()) as f64
}

/// Whether a path leaves the groups `members` and comes back, so that they cannot be one pass. All the others feed
/// `last`, so none that starts there can. `fed` gives the groups that a group feeds.
fn is_bypassed<Fed: Iterator<Item = usize>>(
    members: &[usize],
    last: usize,
    fed: impl Fn(usize) -> Fed,
) -> bool {
    let mut pending = members.iter().copied().filter(|&home| home != last).collect_vec();
    let mut reached = FxHashSet::default();
    while let Some(home) = pending.pop() {
        for next in fed(home) {
            if members.contains(&next) && !members.contains(&home) {
                return true;
            }
            if !members.contains(&next) && reached.insert(next) {
                pending.push(next);
            }
        }
    }
    false
}

/// `group` with its tiles, if it has good ones.
fn tiled(mut group: Group, network: &Network, order: &[usize], target: Target) -> Option<Group> {
    let (steps, inner) =
        (group.steps.iter().map(|&step| &network.steps[step]).collect_vec(), group.inner(network));
    let extents = steps[0].problem.extents(1);
    let size = |&array: &usize| bytes(&network.arrays[array], target);
    let (mut bytes, mut tasks) = (inner.iter().map(size).sum::<f64>(), 1);
    let reach = |axis: usize| {
        steps.iter().flat_map(|step| [0, 1].map(|side| step.problem.extents(side)[axis])).max().unwrap_or(1)
    };
    let work = (0..order.len()).map(|axis| reach(axis) as f64).product::<f64>()
        * (2 * target.precision.bytes()) as f64;
    let is_free = |axis: usize| {
        let mut ports = steps
            .iter()
            .flat_map(|step| step.ports.iter().flatten())
            .filter(|port| inner.contains(&port.array));
        steps.iter().all(|step| step.problem.is_batch(axis) && step.problem.extents(1)[axis] == extents[axis])
            && ports.all(|port| {
                port.spans[axis] == Span::whole(extents[axis])
                    && network.arrays[port.array].extents[axis] == extents[axis]
            })
    };
    let axes = order.iter().copied().filter(|&axis| reach(axis) > 1).collect_vec();
    for (at, &axis) in axes.iter().enumerate().filter(|&(_, &axis)| is_free(axis)) {
        // A tile keeps whole vectors on the axis that the lanes of some step need.
        let has_no_other = |step: &&Step| {
            axes[at + 1..]
                .iter()
                .all(|&faster| !step.problem.is_batch(faster) || reach(faster) < target.width() / 2)
        };
        let unit = if steps.iter().any(has_no_other) { target.width() } else { 1 };
        let room = if at + 1 == axes.len() { LARGE } else { SMALL };
        let parts = (bytes / room).max(TASKS.min(work / SMALL) / tasks as f64);
        let most = ((extents[axis] as f64 / parts) as usize / unit).max(1) * unit;
        let dividing = (most.div_ceil(2)..=most.min(4096))
            .rfind(|&size| size % unit == 0 && extents[axis].is_multiple_of(size));
        let size = dividing.unwrap_or(most);
        if size < extents[axis] {
            group.tiles.push((axis, size));
            (bytes, tasks) =
                (bytes * size as f64 / extents[axis] as f64, tasks * extents[axis].div_ceil(size));
        }
    }
    (bytes <= MOST && (tasks >= FEWEST || work <= FEWEST as f64 * SMALL)).then_some(group)
}
