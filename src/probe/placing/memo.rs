//! What the search has proved, shared by its threads and kept from one search to the next.
//!
//! An entry holds its whole position, so a collision can lose a proof but never give a wrong one.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use zerocopy::FromZeros;

const KEY_BITS: u32 = 56;
const KEY: u64 = (1 << KEY_BITS) - 1;
const WAYS: usize = 4;

/// What the side to move is to achieve at least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Draw,
    Win,
}

impl Goal {
    /// A move reaches this goal exactly if the other side then misses that one.
    #[inline]
    pub fn of_reply(self) -> Goal {
        match self {
            Goal::Draw => Goal::Win,
            Goal::Win => Goal::Draw,
        }
    }

    /// The bit that says it is reached. Two bits higher, one says that it is missed.
    #[inline]
    fn bit(self) -> u64 {
        1 << (KEY_BITS + self as u32)
    }
}

/// A table of fixed size, taken from the system at its first use.
pub struct Memo {
    bytes: u64,
    entries: OnceLock<Box<[AtomicU64]>>,
}

impl Memo {
    pub fn new(bytes: u64) -> Memo {
        let entries = OnceLock::new();
        Memo { bytes, entries }
    }

    pub fn proofs(&self) -> Proofs<'_> {
        let entries = self.entries.get_or_init(|| {
            // Zeroed memory costs nothing until it is touched. If there is too little, take less.
            let mut count = usize::try_from(self.bytes / 8).unwrap_or(usize::MAX);
            loop {
                match <[AtomicU64]>::new_box_zeroed_with_elems(count.max(2 * WAYS)) {
                    Ok(entries) => break super::huge_pages::advised(entries),
                    Err(_) => count /= 2,
                }
            }
        });
        // No bucket straddles two cache lines.
        let skipped = entries.as_ptr().addr().wrapping_neg() / 8 % WAYS;
        Proofs(entries[skipped..].as_chunks().0)
    }

    pub fn forget(&self) {
        let entries = self.entries.get().into_iter().flatten();
        entries
            .filter(|entry| entry.load(Relaxed) != 0)
            .for_each(|entry| entry.store(0, Relaxed));
    }
}

/// Spreads a key over all 64 bits.
#[inline]
pub fn hash(key: u64) -> u64 {
    let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

/// A view of the memo.
#[derive(Clone, Copy)]
pub struct Proofs<'a>(&'a [[AtomicU64; WAYS]]);

impl Proofs<'_> {
    #[inline]
    fn bucket(&self, key: u64) -> &[AtomicU64; WAYS] {
        &self.0[((u128::from(hash(key)) * self.0.len() as u128) >> 64) as usize]
    }

    /// Whether a position reaches a goal, if that has been proved either way.
    #[inline]
    pub fn get(&self, key: u64, goal: Goal) -> Option<bool> {
        // No branch hangs on a load, so that the misses of several positions overlap.
        let entries = self.bucket(key).iter().map(|entry| entry.load(Relaxed));
        let facts = entries.fold(0, |facts, entry| {
            facts | if entry & KEY == key { entry } else { 0 }
        });
        (facts & (goal.bit() | goal.bit() << 2) != 0).then_some(facts & goal.bit() != 0)
    }

    /// Notes a proof, in place of the one that was nearest to the end of placing.
    #[inline]
    pub fn put(&self, key: u64, goal: Goal, reached: bool) {
        let facts = match reached {
            true => goal.bit() | Goal::Draw.bit(),
            false => (goal.bit() | Goal::Win.bit()) << 2,
        };
        let bucket = self.bucket(key);
        let entries = bucket.each_ref().map(|entry| entry.load(Relaxed));
        let worth = |&way: &usize| match entries[way] & KEY {
            held if held == key => 0,
            held => 1 + (held >> 52) + (held >> 48 & 15),
        };
        let way = (0..WAYS).min_by_key(worth).unwrap_or(0);
        let kept = if entries[way] & KEY == key {
            entries[way]
        } else {
            key
        };
        bucket[way].store(kept | facts, Relaxed);
    }
}
