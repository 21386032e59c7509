//! `--up-to`, `--table` and `--all`: which tables a command works on.

use std::collections::BTreeSet;

use crate::index::TableId;
use crate::store::{Folder, Part};
use crate::{Error, Result, Rules};

/// The options that select tables. They add up, and every list is sorted and without repeats.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Selection {
    /// Select the tables with no men in hand and at most N men a side
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(3..))]
    pub up_to: Option<u32>,
    /// Select this table, such as 6-4 or 2-3-7-6 (board, then hands; the mover first); repeatable
    #[arg(long = "table", value_name = "NAME")]
    pub tables: Vec<TableId>,
    /// Select the empty board and all that it needs: the whole game
    #[arg(long)]
    pub all: bool,
}

impl Selection {
    /// Whether no option was given.
    pub fn is_empty(&self) -> bool {
        self.up_to.is_none() && self.tables.is_empty() && !self.all
    }

    /// For `generate` and `plan`, which add what these need: `--all` gives only the empty board,
    /// and no selection every table with no men in hand.
    pub fn goals(&self, rules: Rules) -> Result<Vec<TableId>> {
        if self.is_empty() {
            return Ok(TableId::endgames(rules.men()).collect());
        }
        let mut tables = self.named(rules)?;
        tables.extend(TableId::start(rules.men()).filter(|_| self.all));
        Ok(tables.into_iter().collect())
    }

    /// For `stats`, `verify` and `pack`: `--all` gives the empty board and all that it needs, and
    /// no selection what is in `folder`. A selected table need not be on disk.
    pub fn or_on_disk(&self, rules: Rules, folder: &Folder) -> Result<Vec<TableId>> {
        if self.is_empty() {
            return folder.tables(Part::Wdl);
        }
        let mut tables = self.named(rules)?;
        if self.all {
            tables.extend(whole_game(rules));
        }
        Ok(tables.into_iter().collect())
    }

    fn named(&self, rules: Rules) -> Result<BTreeSet<TableId>> {
        let up_to = self.up_to.unwrap_or(0).min(rules.men().into());
        let mut tables: BTreeSet<TableId> = TableId::endgames(up_to as u8).collect();
        for &table in &self.tables {
            check_table(table, rules)?;
            tables.insert(table);
        }
        Ok(tables)
    }
}

/// Refuses a table whose positions these rules do not allow.
pub fn check_table(table: TableId, rules: Rules) -> Result<()> {
    let (men, most) = (table.most_men(), rules.men());
    if men > most {
        return Err(Error::Input(format!(
            "table {table} gives a side {men} men, but a side has {most} in {rules}; see \
             --variant and --men"
        )));
    }
    if rules.no_return() && !matches!(table.mover_hand.checked_sub(table.other_hand), Some(0 | 1)) {
        return Err(Error::Input(format!(
            "there is no table {table} in {rules}: with no-return on, the hands are equal or the \
             mover has one more"
        )));
    }
    Ok(())
}

/// The empty board and every table that play can reach from it.
pub fn whole_game(rules: Rules) -> BTreeSet<TableId> {
    let mut tables = BTreeSet::new();
    let mut reached = Vec::from_iter(TableId::start(rules.men()));
    while let Some(table) = reached.pop() {
        if tables.insert(table) {
            reached.extend(table.successors(rules.rule_set()));
        }
    }
    tables
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_game_of_twelve_men_has_838_tables() {
        assert_eq!(whole_game(Rules::TWELVE).len(), 838);
    }

    #[test]
    fn selections_add_up_and_stop_at_the_men_of_the_game() -> Result<()> {
        let selection = Selection {
            up_to: Some(300),
            tables: vec!["4-3".parse()?, "1-1-3-3".parse()?],
            all: true,
        };
        let goals = selection.goals(Rules::NINE.with_men(4)?)?;
        let names: Vec<String> = goals.iter().map(TableId::to_string).collect();
        assert_eq!(
            names.join(" "),
            "0-0-4-4 1-1-3-3 3-3-0-0 3-4-0-0 4-3-0-0 4-4-0-0"
        );
        assert!(selection.goals(Rules::NINE.with_men(3)?).is_err());
        assert!(check_table("0-0-8-9".parse()?, Rules::MORABARABA).is_err());
        check_table("0-0-9-8".parse()?, Rules::MORABARABA)
    }
}
