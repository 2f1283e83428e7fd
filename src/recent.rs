//! A cache of bounded size.

use crate::Result;
use std::collections::VecDeque;

/// The most entries in a cache. It bounds the memory of a plan whose caller keeps bringing new strides.
const CAPACITY: usize = 256;

/// The values that were used last, the latest first.
pub struct Recent<Key, Value>(VecDeque<(Key, Value)>);

impl<Key, Value> Default for Recent<Key, Value> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<Key, Value> Recent<Key, Value> {
    /// The value whose key `matches`, which `make` supplies with its key if there is none.
    pub fn get(
        &mut self,
        matches: impl Fn(&Key) -> bool,
        make: impl FnOnce() -> Result<(Key, Value)>,
    ) -> Result<&Value> {
        let known = self.0.iter().position(|entry| matches(&entry.0)).and_then(|at| self.0.remove(at));
        let entry = known.map_or_else(make, Ok)?;
        self.0.truncate(CAPACITY - 1);
        self.0.push_front(entry);
        Ok(&self.0[0].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_that_was_unused_longest_goes() {
        let mut recent = Recent::default();
        let mut get =
            |key: usize, value: bool| *recent.get(|&known| known == key, || Ok((key, value))).unwrap();
        assert!((0..CAPACITY).chain([0, CAPACITY]).all(|key| get(key, true)));
        assert_eq!([0, 2, 1].map(|key| get(key, false)), [true, true, false]);
    }
}
