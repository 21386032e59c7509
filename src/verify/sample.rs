//! Drawing a sample of a table's slots, in batches whose successors share their pages.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::game::RuleSet;
use crate::game::board::{ALL, Board, points};
use crate::index::TableId;

/// The most positions in a batch.
const BATCH: u64 = 2500;
/// A cluster is this many consecutive slots, which mostly lie in one matrix.
const CLUSTER_SLOTS: u64 = 1 << 14;
/// The successors of a table up to this size are cheap to decode whole.
const SMALL_TABLE_SLOTS: u64 = 1 << 23;
/// A closed mill, and two men of an open one.
const SHUTTLE_MEN: u8 = 5;
/// How many slots an aimed batch looks at for its first shuttle, and again for the rest.
const MOST_SCANNED: u64 = 1 << 20;

/// A slot and its men, the mover's first.
pub type SlotMen = (u64, (u32, u32));

/// Whether no-return can bear on a table's own moves.
pub fn has_bans(rules: RuleSet, table: TableId) -> bool {
    rules.no_return() && !table.has_hands() && table.mover >= SHUTTLE_MEN
}

/// 0 unless the mover has a slide that starts a ban; 2 if the other side has one too; else 1.
#[inline]
pub fn shuttles(board: Board, (mover, other): (u32, u32)) -> usize {
    let empty = ALL & !(mover | other);
    let has_shuttle = |men: u32| {
        points(board.in_mills(men) & board.neighbours(empty)).any(|from| {
            board.neighbours(1 << from) & empty & board.closing(men & !(1 << from)) != 0
        })
    };
    match has_shuttle(mover) {
        true => 1 + usize::from(has_shuttle(other)),
        false => 0,
    }
}

/// A sample. Each batch depends only on the seed, the table and its own number.
pub struct Sample {
    rules: RuleSet,
    table: TableId,
    seed: u64,
    /// How many positions are drawn anywhere, at the mover's shuttles, and at both sides'.
    shares: [u64; 3],
}

impl Sample {
    /// `count` must be less than the table's slots.
    pub fn new(rules: RuleSet, table: TableId, count: u64, seed: u64) -> Sample {
        let aimed = |share, possible: bool| u64::from(possible) * (count / share);
        let bans = has_bans(rules, table) && !table.is_full();
        let (one, both) = (
            aimed(10, bans),
            aimed(40, bans && table.other >= SHUTTLE_MEN),
        );
        Sample {
            rules,
            table,
            seed,
            shares: [count - one - both, one, both],
        }
    }

    /// How many batches it has.
    pub fn batches(&self) -> u64 {
        self.shares.iter().map(|share| share.div_ceil(BATCH)).sum()
    }

    /// Whether its batches are clusters, and do not cover the table between them.
    pub fn is_clustered(&self) -> bool {
        let covered = self.shares[0].div_ceil(BATCH) * CLUSTER_SLOTS;
        self.table.layout().slots() > SMALL_TABLE_SLOTS.max(covered)
    }

    /// The positions of one batch.
    pub fn batch(&self, mut number: u64) -> Vec<SlotMen> {
        let name = format!("{} {number}", self.table);
        let seed = xxh3_64_with_seed(name.as_bytes(), self.seed);
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        for (sides, share) in self.shares.into_iter().enumerate() {
            let batches = share.div_ceil(BATCH);
            if number < batches {
                let count = length(&part(&(0..share), number, batches));
                return match sides {
                    0 => self.spread(self.stretch(number, batches, random), count, random),
                    _ => self.aimed(sides, count, random),
                };
            }
            number -= batches;
        }
        Vec::new()
    }

    /// One of `parts` equal parts of the table, or a cluster within it.
    fn stretch(&self, number: u64, parts: u64, random: &mut impl Rng) -> Range<u64> {
        let slots = part(&(0..self.table.layout().slots()), number, parts);
        if !self.is_clustered() {
            return slots;
        }
        let start = random.random_range(slots.start..=slots.end - CLUSTER_SLOTS);
        start..start + CLUSTER_SLOTS
    }

    fn spread(&self, slots: Range<u64>, count: u64, random: &mut impl Rng) -> Vec<SlotMen> {
        let layout = self.table.layout();
        let drawn = one_from_each_part(slots, count, random);
        drawn.map(|slot| (slot, layout.unrank(slot))).collect()
    }

    /// Positions with shuttles on `sides` sides, from a random one of them onwards. Where they
    /// are too rare, their neighbours make up the count.
    fn aimed(&self, sides: usize, count: u64, random: &mut impl Rng) -> Vec<SlotMen> {
        let layout = self.table.layout();
        let wanted = |men| shuttles(self.rules.board(), men) >= sides;
        let start = (0..MOST_SCANNED / 4)
            .map(|_| random.random_range(0..layout.slots()))
            .find(|&slot| wanted(layout.unrank(slot)))
            .unwrap_or(0)
            .min(layout.slots().saturating_sub(CLUSTER_SLOTS));
        let cluster = start..layout.slots().min(start + CLUSTER_SLOTS);
        let scanned = start..layout.slots().min(start + MOST_SCANNED);
        let mut found = Vec::new();
        for (slot, men) in (start..).zip(layout.unrank_range(scanned)) {
            if slot >= cluster.end && found.len() as u64 >= count {
                break;
            }
            found.extend(wanted(men).then_some((slot, men)));
        }
        if let Some(lacking) = count.checked_sub(found.len() as u64) {
            found.extend(self.spread(cluster, lacking, random));
            return found;
        }
        let kept = one_from_each_part(0..found.len() as u64, count, random);
        kept.map(|place| found[place as usize]).collect()
    }
}

fn length(range: &Range<u64>) -> u64 {
    range.end - range.start
}

/// One of `parts` nearly equal parts of a range.
fn part(range: &Range<u64>, number: u64, parts: u64) -> Range<u64> {
    let edge = |number| range.start + length(range) * number / parts;
    edge(number)..edge(number + 1)
}

/// `count` random numbers in order, all different unless the range is shorter than that.
fn one_from_each_part(
    range: Range<u64>,
    count: u64,
    random: &mut impl Rng,
) -> impl Iterator<Item = u64> {
    (0..count).map(move |number| {
        let part = part(&range, number, count);
        random.random_range(part.start..part.end.max(part.start + 1))
    })
}
