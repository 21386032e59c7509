//! `--up-to`, `--table` and `--all`: which tables a command works on.

use std::collections::BTreeSet;

use crate::index::TableId;
use crate::store::{Folder, Part};
use crate::{Distance, GenerateOptions, Result, Rules};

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

    /// For `generate` and `plan`, which add what the selected tables need.
    pub fn for_generating(&self) -> GenerateOptions {
        let mut options = GenerateOptions::new().whole_game(self.all);
        if let Some(men) = self.up_to {
            options = options.up_to(men.try_into().unwrap_or(u8::MAX));
        }
        let names = self.tables.iter().map(TableId::to_string);
        names.fold(options, GenerateOptions::table)
    }

    /// For `stats`, `verify` and `pack`: `--all` gives the empty board and all that it needs, and
    /// no selection what is in `folder`. A selected table need not be on disk.
    pub fn or_on_disk(&self, rules: Rules, folder: &Folder) -> Result<Vec<TableId>> {
        if self.is_empty() {
            return folder.tables(Part::Wdl);
        }
        let mut tables = BTreeSet::from_iter(self.for_generating().goals(rules)?);
        if self.all {
            tables.extend(whole_game(rules));
        }
        Ok(tables.into_iter().collect())
    }
}

/// The options that say what `generate` and `plan` are to build.
#[derive(clap::Args, Clone, Debug)]
pub struct Order {
    /// The tables.
    #[command(flatten)]
    pub selection: Selection,
    /// Store depths to the end, or distances to the next capture: quicker, smaller, and as good
    /// for play [default: end, or capture under a clock]
    #[arg(long, value_name = "end|capture")]
    distance: Option<Distance>,
}

impl Order {
    /// The options that build it.
    pub fn options(&self) -> GenerateOptions {
        (self.distance.into_iter()).fold(self.selection.for_generating(), GenerateOptions::distance)
    }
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
        let goals = selection.for_generating().goals(Rules::NINE.with_men(4)?)?;
        let names: Vec<String> = goals.iter().map(TableId::to_string).collect();
        assert_eq!(
            names.join(" "),
            "0-0-4-4 1-1-3-3 3-3-0-0 3-4-0-0 4-3-0-0 4-4-0-0"
        );
        assert!(
            selection
                .for_generating()
                .goals(Rules::NINE.with_men(3)?)
                .is_err()
        );
        assert!(
            "0-0-8-9"
                .parse::<TableId>()?
                .check(Rules::MORABARABA)
                .is_err()
        );
        "0-0-9-8".parse::<TableId>()?.check(Rules::MORABARABA)
    }
}
