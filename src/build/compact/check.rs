//! Checking a sample of a compact table's values against those of their moves.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::store::compact::{BLOCK_SLOTS, CompactFile};
use crate::store::game_of;
use crate::{Error, ErrorKind, Outcome, Position, Result, Side, Tablebase, Value};

/// Checks `count` random slots on the current rayon pool: each outcome must be that of the best
/// move, and each quiet distance that a search finds must be one that the slot allows.
///
/// `tablebase` must read `file` and search. The same seed draws the same slots.
pub fn check_compact_values(
    tablebase: &Tablebase,
    file: &CompactFile,
    count: u64,
    seed: u64,
) -> Result<()> {
    let (table, rules) = (file.table(), tablebase.rules().rule_set());
    let check = |number: u64| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ number);
        let slot = random.random_range(0..table.layout().slots());
        let (mover, other) = table.layout().unrank(slot);
        let position = Position::builder(game_of(rules, table))
            .men(Side::White, mover)
            .men(Side::Black, other)
            .hand(Side::White, table.mover_hand)
            .hand(Side::Black, table.other_hand)
            .build_unchecked();
        let stored = file.block_up_to(slot)?[(slot % BLOCK_SLOTS as u64) as usize].outcome();
        let mut best = position.game_over().map_or(Outcome::Loss, Value::outcome);
        let mut moves = position.legal_moves();
        while let Some(mv) = moves.next().filter(|_| best != Outcome::Win) {
            best = best.max(-tablebase.probe_outcome(&position.play_unchecked(mv))?);
        }
        if best == stored && table.has_quiet_moves(rules) {
            // This holds the distance that it finds against the slot's.
            return tablebase.best_moves(&position).map(drop);
        } else if best == stored {
            return Ok(());
        }
        let reason = format!(
            "{position} is a {stored}, but its best move gives a {best}; this table or one that it \
             leads to is wrong, so verify the source and pack it again"
        );
        Err(Error::damaged(ErrorKind::WrongValues, file.name(), reason))
    };
    (0..count).into_par_iter().try_for_each(check)
}
