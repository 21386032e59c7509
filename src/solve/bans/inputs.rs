//! The smaller tables' ban sets that a table's own are made from.

use crate::game::RuleSet;
use crate::index::TableId;
use crate::solve::item::Item;

/// The set that a table's shuttles lead to, unless their capture ends the game.
pub fn after_shuttle(table: TableId) -> Option<Item> {
    TableId::new(table.mover, table.other - 1, 0, 0).map(Item::WaitingBanned)
}

/// The sets that the opponent's captures lead to while the ban lasts: with only that ban, and
/// with one of the opponent's own.
pub fn after_reply(rules: RuleSet, table: TableId) -> [Option<Item>; 2] {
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
