//! The exact quiet distance of one position, for a proof.

use super::effort::Patience;
use super::quiet::QuietSearch;
use crate::index::TableId;
use crate::{Position, Result, Side, Tablebase};

/// Past this the slots have the distances, and spare the searches for a nearer capture.
const NEAR: u8 = 12;

impl Tablebase {
    /// Whether a position is read from a compact table.
    pub(crate) fn is_compact_at(&self, position: &Position) -> Result<bool> {
        TableId::of(position).map_or(Ok(false), |table| self.pages().shelf.is_compact(table))
    }

    /// The quiet distance of such a position that `winner` wins, if it is at most `limit`.
    pub(crate) fn compact_distance(
        &self,
        position: &Position,
        winner: Side,
        limit: u8,
    ) -> Result<Option<u8>> {
        let mut search = QuietSearch::new(self.pages(), winner);
        Patience::endless(|patience| {
            let mut is_within = |plies: u8| search.is_within(position, plies.into(), patience);
            let is_near = limit <= NEAR || is_within(NEAR)?;
            for plies in if is_near { 0 } else { NEAR + 1 }..=limit {
                if is_within(plies)? {
                    return Ok(Some(plies));
                }
            }
            Ok(None)
        })
    }
}
