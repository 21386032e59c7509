//! What a storage holds, found by trying names, as a web server lists none.

use std::collections::BTreeSet;

use crate::index::TableId;
use crate::store::Part;
use crate::store::compact::{CompactFile, stands_for_twin};
use crate::{Distance, Error, Result, Rules, Storage};

/// The tables of this game whose outcomes some file gives, in order.
pub fn tables(storage: &dyn Storage, rules: Rules) -> Result<Vec<TableId>> {
    let mut tables = BTreeSet::new();
    for (table, name) in present(storage, rules, outcome_files(rules))? {
        let has_twin =
            name == CompactFile::file_name(table) && stands_for_twin(rules.rule_set(), table);
        tables.insert(table);
        tables.extend(has_twin.then(|| table.twin()));
    }
    Ok(tables.into_iter().collect())
}

/// The paths of those tables' files, and of the books beside them.
pub fn files(storage: &dyn Storage, rules: Rules) -> Result<Vec<String>> {
    let mut files = present(storage, rules, outcome_files(rules))?;
    let distances = (files.iter())
        .filter(|(table, name)| *name == Part::Wdl.file_name(*table))
        .flat_map(|&(table, _)| Distance::ALL.map(|kind| (table, Part::of(kind).file_name(table))));
    files.extend(present(storage, rules, distances)?);
    let mut paths: Vec<String> = (files.into_iter())
        .map(|(table, name)| format!("{}/{name}", home(rules, table)))
        .collect();
    let homes = tables_of_game(rules).into_iter().map(|at| home(rules, at));
    for home in BTreeSet::from_iter(homes) {
        let names = storage.list(&home).map_err(Error::io(home.as_ref()))?;
        let is_book = |name: &&String| name.ends_with(".book") && !name.starts_with('.');
        paths.extend(
            names
                .iter()
                .filter(is_book)
                .map(|name| format!("{home}/{name}")),
        );
    }
    Ok(paths)
}

/// Each name under which a table of this game could have its outcomes.
fn outcome_files(rules: Rules) -> impl Iterator<Item = (TableId, String)> {
    tables_of_game(rules).into_iter().flat_map(|table| {
        [Part::Wdl.file_name(table), CompactFile::file_name(table)].map(|name| (table, name))
    })
}

/// Its endgames, and every table that play can reach.
fn tables_of_game(rules: Rules) -> BTreeSet<TableId> {
    let mut tables: BTreeSet<TableId> = TableId::endgames(rules.men()).collect();
    let mut waiting = Vec::from_iter(TableId::start(rules.men()));
    while let Some(table) = waiting.pop() {
        if tables.insert(table) {
            waiting.extend(table.successors(rules.rule_set()));
        }
    }
    tables
}

fn home(rules: Rules, table: TableId) -> String {
    table.home(rules.rule_set()).name()
}

/// Those of these files that are there. All are tried before the first failure is passed on, so
/// that they can be fetched side by side.
fn present(
    storage: &dyn Storage,
    rules: Rules,
    files: impl Iterator<Item = (TableId, String)>,
) -> Result<Vec<(TableId, String)>> {
    let try_one = |(table, name): (TableId, String)| {
        let home = home(rules, table);
        let path = format!("{home}/{name}");
        let file = (storage.open(&home, &name)).map_err(Error::io(path.as_ref()))?;
        Ok(file.map(|_| (table, name)))
    };
    let found: Vec<Result<_>> = files.map(try_one).collect();
    found.into_iter().filter_map(Result::transpose).collect()
}
