//! The depths of the game with no clock. Lines that hurry to the end make a far smaller proof than
//! those that hurry to the next capture, and tables under a clock know only the latter.

use rayon::prelude::*;

use crate::index::TableId;
use crate::store::missing_distances;
use crate::{Distance, Outcome, Position, Result, Tablebase};

/// The depth of a position that does not have the outcome that was asked about.
const NEVER: u16 = 1000;
/// How many positions one thread looks up, in the order of their pages.
const SHARE: usize = 1 << 17;

/// Tables of a proof's rules less their clocks. They need not exist.
#[derive(Clone, Copy)]
pub struct Guide<'a>(pub &'a Tablebase);

impl Guide<'_> {
    /// Whether a table is there with its depths.
    pub fn knows(self, table: TableId) -> Result<bool> {
        self.0.knows(table, Distance::End)
    }

    /// The depth of a position, if it has this outcome. Its table must be known.
    pub fn depth(self, position: &Position, outcome: Outcome) -> Result<Option<u16>> {
        let position = &self.unclocked(position);
        let value = self.0.probe(position)?;
        if value.outcome() != outcome {
            return Ok(None);
        }
        let missing = || {
            let table = TableId::of(position).expect("a finished game has a depth");
            missing_distances(position.rules(), table, Distance::End)
        };
        value.plies().ok_or_else(missing).map(Some)
    }

    /// How long the side to move would last with no bans, where that is known.
    pub fn endurance(self, position: &Position) -> Result<Option<u16>> {
        if !self.covers(position)? {
            return Ok(None);
        }
        let depth = self.depth(&position.without_bans(), Outcome::Loss)?;
        Ok(Some(depth.unwrap_or(NEVER)))
    }

    /// The same for many, at a fraction of the cost.
    pub fn endurances(self, positions: &[Position]) -> Result<Vec<Option<u16>>> {
        let of_share = |share: &[Position]| {
            let (mut places, mut known) = (Vec::new(), Vec::new());
            for (place, position) in share.iter().enumerate() {
                if self.covers(position)? {
                    places.push(place);
                    known.push(self.unclocked(&position.without_bans()));
                }
            }
            let mut depths = vec![None; share.len()];
            for (place, value) in places.into_iter().zip(self.0.probe_many(&known)) {
                let value = value?;
                depths[place] = match value.outcome() {
                    Outcome::Loss => value.plies(),
                    _ => Some(NEVER),
                };
            }
            Ok(depths)
        };
        let shares: Vec<Result<_>> = positions.par_chunks(SHARE).map(of_share).collect();
        Ok(shares.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn covers(self, position: &Position) -> Result<bool> {
        TableId::of(position).map_or(Ok(false), |table| self.knows(table))
    }

    fn unclocked(self, position: &Position) -> Position {
        (position.to_builder(self.0.rules()).count(0)).build_unchecked()
    }
}
