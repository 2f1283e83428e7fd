//! The indices that a vector has at some point of a formula, and how such a vector is stored.

use crate::affine::{Index, volume};
use crate::spl::Map;
use crate::spl::view::{Arrangement, View};
use crate::target::Target;
use fftx_core::element::Element;

/// The indices of a vector, part of the way through a transform.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The indices that no enclosing sum has taken, the slowest in memory first, without the lane. Digits of
    /// frequencies come before positions.
    pub indices: Vec<Index>,
    /// How many of `indices` belong to frequencies.
    pub leading: usize,
    /// For each axis, the index of the positions that are still to be transformed.
    pub positions: Vec<Index>,
    /// For each axis, the digits of the frequency so far, the most significant first.
    pub frequencies: Vec<Vec<Index>>,
    /// The index that is split into a chunk and a lane, if one is.
    pub lanes: Option<Map>,
}

impl Frame {
    /// The frame of an array whose axes lie in memory in `order`.
    pub fn new(extents: &[usize], order: &[usize]) -> Self {
        let positions = View::positions(extents);
        let indices = order.iter().map(|&axis| positions[axis]).collect();
        Self { indices, leading: 0, positions, frequencies: vec![Vec::new(); extents.len()], lanes: None }
    }

    /// Makes some positions the slowest indices, and counts them among those of frequencies.
    pub fn lead_with(&mut self, is_leading: impl Fn(&Index) -> bool) {
        self.indices.sort_by_key(|index| !is_leading(index));
        self.leading = self.indices.iter().filter(|index| is_leading(index)).count();
    }

    /// The index of the lanes.
    pub fn lane(&self) -> Option<Index> {
        self.lanes.as_ref().map(|lanes| lanes.digits[1])
    }

    /// Puts `new`, or nothing, in the place of `old`.
    pub fn replace(&mut self, old: Index, new: Option<Index>) {
        self.indices =
            self.indices.iter().filter_map(|&index| if index == old { new } else { Some(index) }).collect();
        if let Some(new) = new {
            self.positions
                .iter_mut()
                .filter(|position| **position == old)
                .for_each(|position| *position = new);
        }
    }

    /// Splits `whole` into chunks of `width` lanes, the last of which may be padded.
    pub fn split_lanes(&mut self, whole: Index, width: usize) -> Map {
        let letters = if self.positions.contains(&whole) { b"cl" } else { b"dm" };
        let chunk = whole.derived(letters[0], whole.extent.div_ceil(width));
        self.indices.iter_mut().filter(|index| **index == whole).for_each(|index| *index = chunk);
        self.lanes.insert(Map::of(whole, &[chunk, whole.derived(letters[1], width)])).clone()
    }

    /// Undoes `split_lanes`. With `padded`, the index keeps the padding, so that no store needs a mask.
    pub fn merge_lanes(&mut self, padded: bool) -> Option<Map> {
        let split = self.lanes.take()?;
        let extent =
            if padded { split.digits[0].extent * split.digits[1].extent } else { split.whole.extent };
        let whole = Index { extent, ..split.whole };
        self.replace(split.whole, Some(whole));
        self.replace(split.digits[0], Some(whole));
        Some(Map::of(whole, &split.digits))
    }

    /// Gives the first `count` indices, which are digits of frequencies, to enclosing sums.
    pub fn take(&mut self, count: usize) -> impl Iterator<Item = Index> {
        self.leading -= count;
        self.indices.drain(..count)
    }

    /// Writes the frequency on `axis`, which must be the only one so far, with other digits.
    fn rewrite_frequency(&mut self, axis: usize, digits: &[Index]) -> Vec<Index> {
        self.indices.splice(..std::mem::replace(&mut self.leading, digits.len()), digits.iter().copied());
        std::mem::replace(&mut self.frequencies[axis], digits.to_vec())
    }

    /// Joins the digits of the frequency on `axis` into one index.
    pub fn join_frequency(&mut self, axis: usize) -> Map {
        let whole = Index::new(b'k', axis, 0, volume(&self.frequencies[axis]));
        Map::of(whole, &self.rewrite_frequency(axis, &[whole]))
    }

    /// Cuts that index into slabs of `size`, which divides it.
    pub fn cut_frequency(&mut self, axis: usize, size: usize) -> Map {
        let whole = self.frequencies[axis][0];
        let digits = [whole.derived(b's', whole.extent / size), whole.derived(b'q', size)];
        self.rewrite_frequency(axis, &digits);
        Map::of(whole, &digits)
    }

    /// Every index, with the lane last.
    pub fn all(&self) -> Vec<Index> {
        self.indices.iter().copied().chain(self.lane()).collect()
    }

    /// A layout of `element`s for the indices of this frame, which also holds `others` of the same names.
    pub fn arrangement(
        &self,
        others: impl Iterator<Item = Index>,
        element: Element,
        target: Target,
    ) -> Arrangement {
        let mut indices = self.indices.clone();
        for other in others {
            indices
                .iter_mut()
                .filter(|index| index.var == other.var)
                .for_each(|index| index.extent = index.extent.max(other.extent));
        }
        Arrangement::new(&indices, element, self.lane().filter(|_| target.is_simd()), |len| {
            pitch(target, len)
        })
    }
}

/// Lengthens a stride of large memory. On a CPU it becomes an odd number of cache lines, so that the values that
/// a block reads fall in different sets of the cache. On a GPU rows start on a line.
pub fn pitch(target: Target, len: usize) -> usize {
    let line = target.line();
    match target.is_simd() {
        true if len >= 4 * line => (len.div_ceil(line) | 1).saturating_mul(line),
        false if len > line => len.next_multiple_of(line),
        _ => len,
    }
}
