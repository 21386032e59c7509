//! `mlyn verify` for compact files: every checksum, and a sample of the values.

use std::collections::BTreeSet;

use serde_json::json;

use super::tally::Tally;
use crate::build::check_compact_values;
use crate::cli::context::Context;
use crate::cli::failure::{Done, exit_with};
use crate::cli::limits::Limits;
use crate::cli::output::{Output, counted};
use crate::cli::searching::Reading;
use crate::cli::selection::Selection;
use crate::index::TableId;
use crate::store::compact::{CompactFile, stands_for_twin};
use crate::store::{Folder, Part};
use crate::verify::Scope;
use crate::{Access, Error, ErrorKind, Result, SearchOptions, Tablebase};

/// The values of each file that are checked without `--sample`.
const USUAL_SAMPLE: u64 = 100;
/// A placing position needs a search, so such a table gets one in this many of them.
const PLACING_SHARE: u64 = 50;

/// Checks the selected compact files.
pub fn run(
    folder: &Folder,
    selection: &Selection,
    scope: Scope,
    limits: Limits,
    context: &Context,
    out: &mut Output,
) -> Done {
    let (db, rules) = (context.db()?, context.rules);
    let tables = selected(selection, context, folder)?;
    let reading = Reading {
        books: false,
        access: Access::Read,
        limits,
    };
    let tablebase =
        (reading.options().open(&db, rules)?).with_search(SearchOptions::new().threads(1));
    let (count, seed) = match scope {
        Scope::Quick => (0, 0),
        Scope::Sample { count, seed } => (count, seed),
        _ => (USUAL_SAMPLE, 0),
    };
    let (pool, mut tally) = (limits.thread_pool()?, Tally::default());
    for &table in &tables {
        let count = match table.has_hands() && !table.has_quiet_moves(folder.rules()) {
            true => count.div_ceil(PLACING_SHARE),
            false => count,
        };
        let error = pool
            .install(|| check(folder, &tablebase, table, count, seed))
            .err();
        let print = |out: &mut Output, message: Option<&str>| match message {
            _ if context.json => {
                let mut line = json!({"rules": rules.rule_set().name(), "table": table.to_string(), "ok": message.is_none(), "compact": true});
                match message {
                    Some(message) => line["error"] = json!(message),
                    None => {
                        line["scope"] = json!(if count == 0 { "quick" } else { "sample" });
                        line["slots"] = json!(table.layout().slots());
                        line["checked"] = json!(count);
                        line["seed"] = json!((count > 0).then_some(seed));
                    }
                }
                out.json(&line)
            }
            Some(_) => writeln!(out, "{table:<10} FAILED"),
            None if count == 0 => writeln!(out, "{table:<10} ok: checksums"),
            None => writeln!(
                out,
                "{table:<10} ok: checksums; {}",
                counted(count, "random value", "random values")
            ),
        };
        tally.table(error.as_ref(), context, out, print)?;
    }
    let all = counted(tables.len() as u64, "compact table", "compact tables");
    tally.sum_up(&all, folder.path(), context, out)?;
    exit_with(tally.code)
}

/// The tables whose files serve the selection, successors first. Without a selection that is every
/// file, and those that they need. A placing table that is left to the search has none.
fn selected(selection: &Selection, context: &Context, folder: &Folder) -> Result<Vec<TableId>> {
    let (rules, on_disk) = (
        folder.rules(),
        BTreeSet::from_iter(folder.compact_tables()?),
    );
    let mut tables = BTreeSet::new();
    if selection.is_empty() {
        let mut reached = Vec::from_iter(on_disk.iter().copied());
        while let Some(table) = reached.pop() {
            if tables.insert(table) {
                reached.extend(table.successors(rules));
            }
        }
    } else {
        tables.extend(selection.or_on_disk(context.rules, folder)?);
    }
    let ordinary = BTreeSet::from_iter(folder.tables(Part::Wdl)?);
    let file_of = |table: TableId| match table.twin() {
        _ if on_disk.contains(&table) => Some(table),
        twin if stands_for_twin(rules, table) && on_disk.contains(&twin) => Some(twin),
        _ if ordinary.contains(&table) => None,
        _ if table.mover_hand > 0
            && !rules.moves_while_placing()
            && !selection.tables.contains(&table) =>
        {
            None
        }
        twin if stands_for_twin(rules, table) => Some(table.max(twin)),
        _ => Some(table),
    };
    let mut files = Vec::from_iter(BTreeSet::from_iter(tables.into_iter().filter_map(file_of)));
    files.sort_by_key(|table| {
        (
            table.mover_hand + table.other_hand,
            table.mover + table.other,
        )
    });
    Ok(files)
}

fn check(
    folder: &Folder,
    tablebase: &Tablebase,
    table: TableId,
    count: u64,
    seed: u64,
) -> Result<()> {
    let absent = || {
        let path = folder.home_of(table).join(CompactFile::file_name(table));
        let reason = "there is no such file; copy it, or write it with `mlyn pack --compact`, which leaves most placing tables to a search";
        Error::damaged(ErrorKind::Corrupt, path.display().to_string(), reason)
    };
    let file = folder.open_compact(table)?.ok_or_else(absent)?;
    file.check_pages()?;
    check_compact_values(tablebase, &file, count, seed)
}
