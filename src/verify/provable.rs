//! Which of a table's distances can be checked, given the files of the tables that it leads to.

use std::collections::BTreeSet;

use super::files::open_table;
use super::sample::has_bans;
use crate::game::RuleSet;
use crate::index::TableId;
use crate::store::{Folder, Table, game_of, missing_distances};
use crate::{Distance, Result};

/// The kinds of distance that `table` has files of, and that can be checked.
///
/// Under a clock no outcome follows from other outcomes alone, so there it is an error if quiet
/// distances are lacking. A missing successor is one too: a sample should not pass by missing it.
pub fn provable_distances(folder: &Folder, table: &Table) -> Result<Vec<Distance>> {
    let (rules, id) = (folder.rules(), table.id());
    for next in id.successors(rules).filter(|next| !next.is_full()) {
        open_table(folder, next)?;
    }
    let mut kinds = Vec::new();
    if !rules.has_clock()
        && table.distance_file(Distance::End)?.is_some()
        && first_lacking(folder, tables_read(rules, id), Distance::End)?.is_none()
    {
        kinds.push(Distance::End);
    }
    let is_clocked = |table: &TableId| rules.clock_limit(table.totals()).is_some();
    let in_turn = || [id].into_iter().chain(id.after_moving(rules));
    // While a ban lasts, quiet plies are played in the tables that the search passes through.
    let searched = has_bans(rules, id).then(|| tables_read(rules, id));
    let clocked = in_turn().chain(searched.into_iter().flatten());
    let counting = |table: &TableId| table.has_quiet_moves(rules);
    let needed = clocked.filter(is_clocked).filter(counting);
    if let Some(lacking) = first_lacking(folder, needed, Distance::Capture)? {
        let game = game_of(rules, lacking);
        return Err(missing_distances(game, lacking, Distance::Capture));
    }
    if table.distance_file(Distance::Capture)?.is_some()
        && first_lacking(folder, in_turn().filter(counting), Distance::Capture)?.is_none()
    {
        kinds.push(Distance::Capture);
    }
    Ok(kinds)
}

/// The first of these tables that is there without this kind of distance.
fn first_lacking(
    folder: &Folder,
    tables: impl IntoIterator<Item = TableId>,
    kind: Distance,
) -> Result<Option<TableId>> {
    for id in tables {
        if let Some(table) = Table::open(folder, id)?
            && table.distance_file(kind)?.is_none()
        {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

/// A table and those that its check may read: under a ban, a search goes on past the successors.
pub fn tables_read(rules: RuleSet, table: TableId) -> BTreeSet<TableId> {
    let mut tables = BTreeSet::from([table]);
    let mut waiting: Vec<TableId> = table.successors(rules).collect();
    while let Some(next) = waiting.pop() {
        if !next.is_full() && tables.insert(next) && has_bans(rules, table) {
            waiting.extend(next.successors(rules));
        }
    }
    tables
}
