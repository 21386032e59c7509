//! Which moves are equal, and how a seed orders them.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::drawing::{Ranking, Share};
use crate::{Move, Position, Side, Value};

/// Chances are estimates, so two count as equal if they, and their opposites, are within this ratio.
const NEARLY: f64 = 0.9;

/// How many of the first moves are known to be as good as the very first.
pub(super) fn equal_to_first(ranked: &Ranking) -> usize {
    let Some(&(first, best)) = ranked.moves.first() else {
        return 0;
    };
    let share = |mv| ranked.share_of(mv).map(Share::fraction);
    // With no distance to show for it, the order itself may be what makes progress.
    let is_measured = best == Value::DRAW || best.plies().or(best.quiet()).is_some();
    let is_equal = |&&(mv, value): &&(Move, Value)| {
        let are_progress = !first.is_quiet() && !mv.is_quiet();
        value == best && share(mv) == share(first) && (is_measured || are_progress)
    };
    ranked.moves.iter().take_while(is_equal).count()
}

/// How many of the first moves have a chance, and about the best.
pub(super) fn nearly_as_likely(moves: &[(Move, f64)]) -> usize {
    let is_near =
        |chance: f64, best: f64| chance > NEARLY * best && 1.0 - best > NEARLY * (1.0 - chance);
    moves.partition_point(|&(_, chance)| is_near(chance, moves[0].1))
}

/// Orders moves by chance, unless the seed is 0. Each position has an order of its own.
pub(super) fn shuffle<T>(seed: u64, position: &Position, moves: &mut [T], mv: impl Fn(&T) -> Move) {
    if seed == 0 {
        return;
    }
    let [white, black] = Side::BOTH.map(|side| position.men(side));
    moves.sort_by_cached_key(|item| {
        let [from, to, capture] = mv(item).masks();
        let words = [white, black, from, to, capture].map(u32::to_le_bytes);
        xxh3_64_with_seed(words.as_flattened(), seed)
    });
}
