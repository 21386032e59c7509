//! The sizes of a table's ban sets.

use super::subsets;
use crate::index::TableId;

/// A shuttle takes a mill and two men of another.
pub const FEWEST_MEN: u8 = 5;
/// The bytes for each state of a waiting set: its value, and a `replies::Relief`.
pub const WAITING_PLANES: usize = 4;

/// The points that a block of this table leaves to the opponent.
pub fn free_points(table: TableId) -> u32 {
    23 - u32::from(table.mover)
}

/// How many states each block of this table has.
pub fn block_states(table: TableId) -> usize {
    subsets::count(free_points(table), table.other.into())
}
