//! What a storage holds, found by trying names, as a web server lists none.

use std::collections::BTreeSet;

use crate::index::TableId;
use crate::store::Part;
use crate::{Error, Result, Rules, Storage};

/// The tables of this game whose outcomes are there.
pub fn tables(storage: &dyn Storage, rules: Rules) -> Result<Vec<TableId>> {
    let path = |&table: &TableId| place(rules, table, Part::Wdl);
    present(storage, tables_of_game(rules), path)
}

/// The files of those tables, and the books beside them.
pub fn files(storage: &dyn Storage, rules: Rules) -> Result<Vec<String>> {
    let tables = tables(storage, rules)?;
    let mut places: Vec<(String, String)> = (tables.iter())
        .flat_map(|&table| Part::ALL.map(|part| place(rules, table, part)))
        .collect();
    let homes: BTreeSet<String> = (tables_of_game(rules).into_iter())
        .map(|table| table.home(rules.rule_set()).name())
        .collect();
    for home in homes {
        let names = storage.list(&home).map_err(Error::io(home.as_ref()))?;
        let books = names.into_iter().filter(|name| name.ends_with(".book"));
        places.extend(books.map(|name| (home.clone(), name)));
    }
    let places = present(storage, places, Clone::clone)?.into_iter();
    Ok(places
        .map(|(folder, name)| format!("{folder}/{name}"))
        .collect())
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

fn place(rules: Rules, table: TableId, part: Part) -> (String, String) {
    (table.home(rules.rule_set()).name(), part.file_name(table))
}

/// Those of `items` whose file is there. All are tried before the first failure is passed on, so
/// that they can be fetched side by side.
fn present<T>(
    storage: &dyn Storage,
    items: impl IntoIterator<Item = T>,
    place: impl Fn(&T) -> (String, String),
) -> Result<Vec<T>> {
    let try_one = |item| {
        let (folder, name) = place(&item);
        let path = format!("{folder}/{name}");
        let file = (storage.open(&folder, &name)).map_err(Error::io(path.as_ref()))?;
        Ok(file.map(|_| item))
    };
    let found: Vec<Result<Option<T>>> = items.into_iter().map(try_one).collect();
    found.into_iter().filter_map(Result::transpose).collect()
}
