//! Gathering keys that come with many repeats.

use super::key::Key;

/// Sorting waits for at least this many new keys.
const FEWEST_TO_SORT: usize = 1 << 16;

/// A set that is sorted only now and then, and so takes little more than 8 bytes a key.
#[derive(Clone, Default)]
pub struct KeyHeap {
    keys: Vec<Key>,
    sorted: usize,
}

impl KeyHeap {
    /// Adds keys. It is quickest if they come in sorted runs.
    pub fn add(&mut self, keys: &[Key]) {
        if self.keys.len() + keys.len() > self.keys.capacity() {
            self.keys.reserve_exact(keys.len().max(self.keys.len() / 4));
        }
        self.keys.extend(keys);
        if self.keys.len() > self.sorted + self.sorted / 2 + FEWEST_TO_SORT {
            self.sort();
        }
    }

    fn sort(&mut self) {
        self.keys.sort();
        self.keys.dedup();
        self.sorted = self.keys.len();
    }

    /// The keys in order, each once.
    pub fn sorted(&mut self) -> &[Key] {
        self.sort();
        &self.keys
    }

    /// The same without those that are `unwanted`, which is asked of each in order.
    pub fn sorted_without(&mut self, mut unwanted: impl FnMut(Key) -> bool) -> &[Key] {
        self.sort();
        self.keys.retain(|&key| !unwanted(key));
        self.keys.shrink_to_fit();
        self.sorted = self.keys.len();
        &self.keys
    }

    /// How many keys it has room for.
    pub fn capacity(&self) -> usize {
        self.keys.capacity()
    }
}
