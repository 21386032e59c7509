//! No-return: the values of positions under a ban, which the exits of larger tables need.
//!
//! A *block* is one army with one banned slide, up to symmetry. Its states are the ways to put
//! the opponent's men on the other points, the slide's target aside. A slide from one mill into
//! another is a *shuttle*: it starts a ban, and the banned slide back is a shuttle too.
//!
//! `offers` runs before a pair's sweeps, and `replies` after them.

mod armies;
mod offers;
mod replies;
mod subsets;

pub use armies::Armies;

use super::Item;
use crate::game::RuleSet;
use crate::index::TableId;

/// A shuttle takes a mill and two men of another.
pub const FEWEST_MEN: u8 = 5;
/// The bytes for each state of a waiting set: its value, and a `replies::Relief`.
pub const WAITING_PLANES: usize = 4;

/// The points that a block of this table leaves to the opponent.
fn free_points(table: TableId) -> u32 {
    23 - u32::from(table.mover)
}

/// How many states each block of this table has.
pub fn block_states(table: TableId) -> usize {
    subsets::count(free_points(table), table.other.into())
}

/// The set that a table's shuttles lead to, unless their capture ends the game.
fn after_shuttle(table: TableId) -> Option<Item> {
    TableId::new(table.mover, table.other - 1, 0, 0).map(Item::WaitingBanned)
}

/// The sets that the opponent's captures lead to while the ban lasts: with only that ban, and
/// with one of the opponent's own.
fn after_reply(rules: RuleSet, table: TableId) -> [Option<Item>; 2] {
    let lower = TableId {
        mover: table.mover - 1,
        ..table
    };
    let banned = Item::ban_sets(rules, lower).map(|[mover_banned, _]| mover_banned);
    let both = Item::ban_sets(rules, lower.twin()).map(|[_, waiting]| waiting);
    [banned, banned.and(both)]
}

/// The sets that a table's own are made from: `offers` reads the first, `replies` the rest.
pub fn inputs(rules: RuleSet, table: TableId) -> [Option<Item>; 3] {
    if Item::ban_sets(rules, table).is_none() {
        return [None; 3];
    }
    let [banned, both] = after_reply(rules, table);
    [after_shuttle(table), banned, both]
}
