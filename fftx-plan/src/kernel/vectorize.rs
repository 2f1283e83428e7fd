//! Runs a scalar block on all lanes at once. Arithmetic stays as it is; each access becomes what its stride
//! along the lanes needs: a broadcast (0), whole vectors (±1, ±2), or a transpose in registers (any other).

use super::builder::Ops;
use super::{Access, Mask, Op, Value};
use crate::affine::{Affine, Index};
use crate::target::Target;
use itertools::Itertools;

/// Accesses that differ only in the constant of their address.
#[derive(Clone, PartialEq)]
struct Family {
    buffer: usize,
    /// The address, without the constant and the lane.
    base: Affine,
    /// The distance between lanes.
    stride: i64,
    /// The lanes whose guards hold.
    mask: Mask,
}

/// Neighbouring members of a family, which are moved together.
struct Bundle {
    family: Family,
    /// The constant of the first address.
    start: i64,
    /// For each real from `start`, the scalar operations that touch it. An input whose elements overlap, as in a
    /// broadcast, can have several.
    members: Vec<Vec<Value>>,
}

/// The vector form of `scalar`, whose guards may depend only on `lane`. With no lane, only lane 0 is used.
pub fn vectorize(scalar: Vec<Op>, lane: Option<Index>, target: Target) -> Vec<Op> {
    let width = target.width();
    let mut vectors = Vectors {
        ops: Ops::default(),
        width,
        granule: target.granule(),
        permutes_freely: target.permutes_freely(),
    };
    let mut names = vec![0; scalar.len()];
    for bundle in bundles(&scalar, false, lane, width) {
        for (member, value) in bundle.members.iter().zip(vectors.load(&bundle)) {
            member.iter().for_each(|&member| names[member] = value);
        }
    }
    for (at, op) in scalar.iter().enumerate().filter(|(_, op)| op.access().is_none()) {
        names[at] = vectors.ops.list.len();
        vectors.ops.list.push(op.clone().renamed(|value| names[value]));
    }
    for bundle in bundles(&scalar, true, lane, width) {
        let zero = vectors.ops.constant(0.0);
        let values = bundle
            .members
            .iter()
            .map(|member| member.first().map_or(zero, |&store| names[scalar[store].operands()[0]]));
        vectors.store(&bundle, values.collect());
    }
    vectors.ops.list
}

fn bundles(scalar: &[Op], writes: bool, lane: Option<Index>, width: usize) -> Vec<Bundle> {
    let mut families: Vec<(Family, Vec<(i64, Value)>)> = Vec::new();
    for (at, access) in scalar
        .iter()
        .enumerate()
        .filter(|(_, op)| op.writes() == writes)
        .filter_map(|(at, op)| Some((at, op.access()?)))
    {
        let family = match lane {
            None => Family { buffer: access.buffer, base: access.address.linear(), stride: 1, mask: 1 },
            Some(lane) => {
                let holds = |l: &i64| {
                    access.guards.iter().all(|guard| guard.constant + l * guard.coefficient(lane.var) >= 0)
                };
                let mask = lane.range().filter(holds).map(|l| 1 << l).sum();
                Family {
                    buffer: access.buffer,
                    base: access.address.without(lane.var).linear(),
                    stride: access.address.coefficient(lane.var),
                    mask,
                }
            }
        };
        match families.iter_mut().find(|known| known.0 == family) {
            Some(known) => known.1.push((access.address.constant, at)),
            None => families.push((family, vec![(access.address.constant, at)])),
        }
    }
    let mut bundles: Vec<Bundle> = Vec::new();
    for (family, members) in families {
        let reach = match family.stride.unsigned_abs() as usize {
            0 | 1 => 1,
            2 => 2,
            _ => width,
        };
        for (offset, at) in members.into_iter().sorted() {
            match bundles
                .last_mut()
                .filter(|last| last.family == family && offset < last.start + reach as i64)
            {
                Some(last) => last.members[(offset - last.start) as usize].push(at),
                None => {
                    let members = [vec![at]].into_iter().pad_using(reach, |_| Vec::new()).collect();
                    bundles.push(Bundle { family: family.clone(), start: offset, members });
                }
            }
        }
    }
    bundles
}

impl Bundle {
    fn access(&self, offset: i64, mask: Mask) -> Access {
        Access {
            buffer: self.family.buffer,
            address: self.family.base.clone() + (self.start + offset),
            mask,
            guards: Vec::new(),
        }
    }

    fn is_active(&self, lane: usize) -> bool {
        self.family.mask >> lane & 1 == 1
    }

    /// Whether the lanes fill whole vectors in memory.
    fn is_dense(&self) -> bool {
        (1..=2).contains(&self.family.stride.abs())
    }

    /// The vectors in memory. For a dense bundle they are consecutive; otherwise there is one for each lane.
    fn rows(&self, width: usize) -> Vec<Access> {
        let bit = |set: bool, at: usize| Mask::from(set) << at;
        if !self.is_dense() {
            let members: Mask =
                self.members.iter().enumerate().map(|(at, member)| bit(!member.is_empty(), at)).sum();
            return (0..width)
                .map(|lane| {
                    self.access(
                        lane as i64 * self.family.stride,
                        if self.is_active(lane) { members } else { 0 },
                    )
                })
                .collect();
        }
        let row = |row: usize| {
            let is_used =
                |(lane, member): (usize, usize)| self.is_active(lane) && !self.members[member].is_empty();
            let mask = (0..width).map(|at| bit(is_used(self.owner(row * width + at, width)), at)).sum();
            self.access((self.family.stride * (width as i64 - 1)).min(0) + (row * width) as i64, mask)
        };
        (0..self.members.len()).map(row).collect()
    }

    /// The lane and the member that the real at `position` of a dense bundle's rows belongs to.
    fn owner(&self, position: usize, width: usize) -> (usize, usize) {
        let (lane, member) = (position / self.members.len(), position % self.members.len());
        (if self.family.stride > 0 { lane } else { width - 1 - lane }, member)
    }
}

struct Vectors {
    ops: Ops,
    width: usize,
    granule: usize,
    permutes_freely: bool,
}

impl Vectors {
    fn shuffle(&mut self, a: Value, b: Value, source: impl Fn(usize) -> usize) -> Value {
        let is_uniform = a == b && matches!(self.ops.list[a], Op::Constant(_));
        if is_uniform || (0..self.width).all(|lane| source(lane) == lane) {
            return a;
        }
        self.ops.push(Op::Shuffle(a, b, (0..self.width).map(|lane| source(lane) as u8).collect()))
    }

    /// Transposes the square of `size`-real items that `rows` have within each `size · rows.len()` lanes, by
    /// perfect unshuffles.
    fn unshuffle(&mut self, mut rows: Vec<Value>, size: usize) -> Vec<Value> {
        let (width, span) = (self.width, size * rows.len());
        for _ in 0..rows.len().ilog2() {
            let pairs = [0, 1].into_iter().cartesian_product(rows.chunks(2));
            rows = pairs
                .map(|(half, pair)| {
                    self.shuffle(pair[0], pair[1], |lane| Op::unzip(width, span, size, half, lane))
                })
                .collect();
        }
        rows
    }

    /// The first `columns` columns of the square of `rows`. It transposes within granules, and then whole granules,
    /// since x86 does both with immediates.
    fn transpose(&mut self, mut rows: Vec<Value>, columns: usize) -> Vec<Value> {
        let width = self.width;
        // Rows of which only half is needed go two to a vector, which leaves smaller squares side by side.
        while self.permutes_freely && 2 * columns <= rows.len() {
            let half = rows.len() / 2;
            let source =
                |lane: usize| if (lane / half).is_multiple_of(2) { lane } else { width + lane - half };
            rows = (0..half).map(|row| self.shuffle(rows[row], rows[row + half], source)).collect();
        }
        let granule = self.granule.min(rows.len());
        let groups = rows.chunks(granule).map(|group| self.unshuffle(group.to_vec(), 1)).collect_vec();
        let squares = (0..granule)
            .map(|at| self.unshuffle(groups.iter().map(|group| group[at]).collect(), granule))
            .collect_vec();
        (0..columns).map(|column| squares[column % granule][column / granule]).collect()
    }

    /// The vector of each member.
    fn load(&mut self, bundle: &Bundle) -> Vec<Value> {
        let (zero, width) = (self.ops.constant(0.0), self.width);
        if bundle.family.stride == 0 {
            let all = self.ops.push(Op::Broadcast(bundle.access(0, 1).into()));
            return vec![self.shuffle(
                all,
                zero,
                |lane| if bundle.is_active(lane) { lane } else { width + lane },
            )];
        }
        let rows = bundle
            .rows(width)
            .into_iter()
            .map(|row| if row.mask == 0 { zero } else { self.ops.push(Op::Load(row.into())) })
            .collect_vec();
        if !bundle.is_dense() {
            let last = bundle.members.iter().rposition(|member| !member.is_empty());
            return self.transpose(rows, last.map_or(1, |last| last + 1));
        }
        let position = |lane: usize, member: usize| {
            (0..rows.len() * width).find(|&at| bundle.owner(at, width) == (lane, member)).unwrap_or(0)
        };
        (0..rows.len())
            .map(|member| self.shuffle(rows[0], rows[rows.len() - 1], |lane| position(lane, member)))
            .collect()
    }

    fn store(&mut self, bundle: &Bundle, mut values: Vec<Value>) {
        let width = self.width;
        let rows = if bundle.is_dense() {
            let source =
                |position: usize| bundle.owner(position, width).0 + bundle.owner(position, width).1 * width;
            (0..values.len())
                .map(|row| self.shuffle(values[0], values[values.len() - 1], |at| source(row * width + at)))
                .collect()
        } else {
            values.resize(width, values[0]);
            self.transpose(values, bundle.family.mask.checked_ilog2().map_or(1, |last| last as usize + 1))
        };
        let stores = bundle.rows(width).into_iter().zip(rows).filter(|(row, _)| row.mask != 0);
        self.ops.list.extend(stores.map(|(row, value)| Op::Store(row.into(), value)));
    }
}
