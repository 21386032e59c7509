//! Quiet distances by search, for tables that have outcomes alone.

use rustc_hash::FxHashMap;

use super::key::{Key, Keys};
use crate::index::TableId;
use crate::store::missing_distances;
use crate::{Distance, Outcome, Position, Result, Tablebase};

/// One distance may take this many positions, which fill about 13 MB.
const MOST_POSITIONS: usize = 400_000;

/// A search that looks one ply deeper each time.
#[derive(Default)]
pub struct DistanceSearch {
    /// The least and the most that each distance can be, by key and whether the winner moves.
    known: FxHashMap<(Key, bool), (u8, u8)>,
}

/// More than any distance.
const NEVER: u8 = u8::MAX;

impl DistanceSearch {
    /// The quiet distance of a position that the winner wins, if it is at most `limit`.
    pub fn distance(
        &mut self,
        tables: (&Tablebase, &Keys),
        position: &Position,
        limit: u8,
    ) -> Result<Option<u8>> {
        // Starting afresh each time keeps a refusal from depending on what was asked before.
        self.known.clear();
        for plies in 0..=limit.min(NEVER - 1) {
            if self.is_within(tables, position, plies)? {
                return Ok(Some(plies));
            }
        }
        Ok(None)
    }

    fn is_within(
        &mut self,
        tables: (&Tablebase, &Keys),
        position: &Position,
        plies: u8,
    ) -> Result<bool> {
        let (tablebase, keys) = tables;
        let attacks = position.turn() == keys.winner;
        let key = (keys.least()(position), attacks);
        let (least, most) = match self.known.get(&key) {
            Some(&known) => known,
            None if attacks && has_winning_exit(tablebase, position, |_| Ok(true))? => (0, 0),
            None if attacks => (1, NEVER),
            None if tablebase.probe_outcome(position)? == Outcome::Loss => (0, NEVER),
            None => (NEVER, NEVER),
        };
        if plies < least || plies >= most {
            self.known.insert(key, (least, most));
            return Ok(plies >= most);
        }
        if self.known.len() > MOST_POSITIONS {
            let table = TableId::of(position).expect("both sides have three men");
            return Err(missing_distances(
                position.rules(),
                table,
                Distance::Capture,
            ));
        }
        // The winner needs one quiet move that is near enough, and the loser one that is not.
        let mut within = !attacks;
        for mv in position.legal_moves().filter(|mv| mv.is_quiet()) {
            let next = position.play_unchecked(mv).with_count(0);
            if attacks == (plies > 0 && self.is_within(tables, &next, plies - 1)?) {
                within = attacks;
                break;
            }
        }
        self.known.insert(
            key,
            if within {
                (least, plies)
            } else {
                (plies + 1, most)
            },
        );
        Ok(within)
    }
}

/// Whether some placement or capture wins, of those that lead to a position that `suits`.
pub fn has_winning_exit(
    tablebase: &Tablebase,
    position: &Position,
    suits: impl Fn(&Position) -> Result<bool>,
) -> Result<bool> {
    for mv in position.legal_moves().filter(|mv| !mv.is_quiet()) {
        let after = &position.play_unchecked(mv);
        if suits(after)? && tablebase.probe_outcome(after)? == Outcome::Loss {
            return Ok(true);
        }
    }
    Ok(false)
}
