//! Gathers pointwise nodes into steps. Only those that a transform or the caller needs are stored, and those that
//! read the same fields are computed together.

use super::region::Region;
use super::simplify::Nodes;
use fftx_core::function::Function;
use fftx_core::graph::{NodeId, Operation};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

impl Nodes {
    /// The function of a pointwise node.
    pub fn function(&self, id: NodeId) -> Option<Function> {
        if let Operation::Function(function) = self.list[id].operation { Some(function) } else { None }
    }

    /// `roots` and, through pointwise nodes, all that they are made from, in order, but for what `is_done`.
    pub fn inlined(&self, roots: &[NodeId], is_done: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let (mut found, mut pending) = (FxHashSet::default(), roots.to_vec());
        while let Some(id) = pending.pop() {
            if !is_done(id) && found.insert(id) && self.function(id).is_some() {
                pending.extend(&self.list[id].operands);
            }
        }
        found.into_iter().sorted().collect()
    }

    /// The pointwise nodes that are stored. Besides the outputs and the operands of other nodes, they are those on a
    /// line or a point that would be costly to compute again all over a box.
    fn stored(&self, regions: &[Option<Region>]) -> Vec<bool> {
        use Function::{Cos, Divide, Exp, Log, Sin, Sqrt};
        let (mut is_stored, mut is_costly) = (vec![false; self.list.len()], Vec::<bool>::new());
        self.outputs.iter().for_each(|&id| is_stored[id] = true);
        for (id, node) in self.list.iter().enumerate() {
            for &operand in node.operands.iter().filter(|_| regions[id].is_some()) {
                let is_smaller = self.list[operand].field.domain.size() < node.field.domain.size();
                is_stored[operand] |= self.function(id).is_none() || (is_smaller && is_costly[operand]);
            }
            let inherits = node.operands.iter().any(|&operand| is_costly[operand] && !is_stored[operand]);
            is_costly.push(
                self.function(id)
                    .is_some_and(|own| inherits || matches!(own, Divide | Sqrt | Exp | Log | Sin | Cos)),
            );
        }
        is_stored
    }

    /// The nodes that are computed, in sets that each become a step, in an order in which they can run.
    pub fn steps(&self, regions: &[Option<Region>]) -> Vec<Vec<NodeId>> {
        let is_stored = self.stored(regions);
        // Nodes of one level need each other only point by point.
        let mut levels: Vec<usize> = Vec::new();
        for (id, node) in self.list.iter().enumerate() {
            let after = |&operand: &NodeId| {
                let joins = self.function(id).and(self.function(operand)).is_some()
                    && (!is_stored[operand] || regions[operand] == regions[id]);
                levels[operand] + usize::from(!joins)
            };
            levels.push(node.operands.iter().map(after).max().unwrap_or(0));
        }
        let mut sets: Vec<Vec<NodeId>> = Vec::new();
        let mut readers: FxHashMap<(NodeId, usize, &Region), usize> = FxHashMap::default();
        for id in 0..self.list.len() {
            let Some(region) = &regions[id] else { continue };
            if self.function(id).is_none() {
                sets.push(vec![id]);
            } else if is_stored[id] {
                let domain = &self.list[id].field.domain;
                let reads = self.inlined(&[id], |_| false).into_iter();
                let keys = reads
                    .filter(|&read| self.list[read].field.domain == *domain)
                    .map(|read| (read, levels[id], region));
                let (keys, own) = (keys.collect_vec(), sets.len());
                let met = keys.iter().filter_map(|key| readers.get(key).copied()).unique().collect_vec();
                let set =
                    met.iter().flat_map(|&set| std::mem::take(&mut sets[set])).chain([id]).sorted().collect();
                sets.push(set);
                readers.values_mut().filter(|set| met.contains(set)).for_each(|set| *set = own);
                readers.extend(keys.into_iter().map(|key| (key, own)));
            }
        }
        sets.retain(|set| !set.is_empty());
        sets.sort_by_key(|set| levels[set[0]]);
        sets
    }
}
