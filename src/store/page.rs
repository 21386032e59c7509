//! What a page holds once it is decompressed.

use std::ops::{Range, RangeInclusive};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::game::{Distance, Outcome, Value};
use crate::index::TableId;

/// How many slots every page but a table's last has.
pub const PAGE_SLOTS: usize = 1 << 16;
/// `Distances` keeps a running count for each group of this many slots.
const GROUP_SLOTS: usize = 256;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// How many pages each of a table's files has.
pub fn page_count(table: TableId) -> usize {
    table.layout().slots().div_ceil(PAGE_SLOTS as u64) as usize
}

/// The slots of one page.
pub fn page_slots(table: TableId, page: usize) -> Range<u64> {
    let start = page as u64 * PAGE_SLOTS as u64;
    start..table.layout().slots().min(start + PAGE_SLOTS as u64)
}

/// The hash of one decompressed page.
pub fn page_hash(contents: &[u8]) -> u64 {
    xxh3_64(contents)
}

/// The hash of a file's values, from those of its pages.
pub fn table_hash(page_hashes: impl IntoIterator<Item = u64>) -> u128 {
    let bytes: Vec<u8> = page_hashes.into_iter().flat_map(u64::to_le_bytes).collect();
    xxh3_128(&bytes)
}

/// A page of a `.wdl` file: two bits a slot, 0 for a draw, 1 for a win and 2 for a loss.
#[derive(Debug)]
pub struct Outcomes(Box<[u8]>);

impl Outcomes {
    /// Checks the contents of a page with this many slots.
    pub(super) fn new(contents: Vec<u8>, slots: usize) -> Option<Outcomes> {
        let both_bits = contents
            .iter()
            .fold(0, |seen, byte| seen | byte & byte >> 1);
        let valid = contents.len() == slots.div_ceil(4) && both_bits & LOW_BITS as u8 == 0;
        valid.then(|| Outcomes(contents.into()))
    }

    /// The outcome in a slot, counted from the page's first.
    #[inline]
    pub fn get(&self, slot: usize) -> Outcome {
        const BY_BITS: [Outcome; 4] = [Outcome::Draw, Outcome::Win, Outcome::Loss, Outcome::Draw];
        BY_BITS[usize::from(self.0[slot / 4] >> (slot % 4 * 2) & 3)]
    }

    /// The page as it is hashed and compressed.
    pub fn contents(&self) -> &[u8] {
        &self.0
    }
}

/// How many won and lost slots these outcome bytes hold: each has exactly one bit set.
fn decided(outcomes: &[u8]) -> usize {
    let (words, rest) = outcomes.as_chunks();
    let words = words
        .iter()
        .map(|&word| u64::from_le_bytes(word).count_ones());
    words
        .chain(rest.iter().map(|byte| byte.count_ones()))
        .sum::<u32>() as usize
}

/// A page of distances: a byte for each won or lost slot, which is a quiet distance or half a depth.
#[derive(Debug)]
pub struct Distances {
    kind: Distance,
    bytes: Box<[u8]>,
    decided_before: [u16; PAGE_SLOTS / GROUP_SLOTS],
}

impl Distances {
    /// The quiet distances of a page whose mover must place.
    pub(super) fn all_zero(outcomes: &Outcomes) -> Distances {
        Distances::new(Distance::Capture, vec![0; decided(&outcomes.0)], outcomes)
            .expect("there is a byte for each decided slot")
    }

    /// Checks the contents of a page against its outcomes.
    pub(super) fn new(kind: Distance, contents: Vec<u8>, outcomes: &Outcomes) -> Option<Distances> {
        let (mut decided_before, mut total) = ([0; PAGE_SLOTS / GROUP_SLOTS], 0);
        for (before, group) in decided_before
            .iter_mut()
            .zip(outcomes.0.chunks(GROUP_SLOTS / 4))
        {
            *before = total as u16;
            total += decided(group);
        }
        (total == contents.len()).then(|| Distances {
            kind,
            bytes: contents.into(),
            decided_before,
        })
    }

    /// The distance in a slot, or `None` for a draw. `outcomes` is the page this one was read with.
    #[inline]
    pub fn get(&self, outcomes: &Outcomes, slot: usize) -> Option<u16> {
        let outcome = Some(outcomes.get(slot)).filter(|&outcome| outcome != Outcome::Draw)?;
        let (group, byte) = (slot / GROUP_SLOTS, slot / 4);
        let in_byte = outcomes.0[byte] & ((1 << (slot % 4 * 2)) - 1);
        let before = usize::from(self.decided_before[group])
            + decided(&outcomes.0[group * GROUP_SLOTS / 4..byte])
            + in_byte.count_ones() as usize;
        self.nth(before, outcome)
    }

    /// The value in a slot, with this distance. `outcomes` is the page this one was read with.
    #[inline]
    pub fn value(&self, outcomes: &Outcomes, slot: usize) -> Value {
        let bare = Value::without_depth(outcomes.get(slot));
        self.get(outcomes, slot)
            .map_or(bare, |plies| bare.with(self.kind, plies))
    }

    /// The distance of the won or lost slot that has this many such slots before it in the page.
    #[inline]
    pub fn nth(&self, decided_before: usize, outcome: Outcome) -> Option<u16> {
        let byte = u16::from(*self.bytes.get(decided_before)?);
        Some(match self.kind {
            Distance::End => 2 * byte + u16::from(outcome == Outcome::Win),
            Distance::Capture => byte,
        })
    }

    /// Whether some slot may have one of these distances. It has no early exit, so that it is
    /// vectorised.
    pub fn may_hold(&self, plies: &RangeInclusive<u16>) -> bool {
        let step = if self.kind == Distance::End { 2 } else { 1 };
        let [least, most] = [plies.start(), plies.end()].map(|plies| (plies / step).min(255) as u8);
        (self.bytes.iter()).fold(false, |seen, byte| seen | (least..=most).contains(byte))
    }

    /// The page as it is hashed and compressed.
    pub fn contents(&self) -> &[u8] {
        &self.bytes
    }
}
