//! The errors for what a database lacks, each with the cheapest build that gives it.

use crate::error::Remedy;
use crate::game::RuleSet;
use crate::index::TableId;
use crate::{Distance, Error, ErrorKind, Rules};

/// The error for a table that is needed under these rules and is not there.
pub fn missing(rules: Rules, table: TableId) -> Error {
    let remedy = Remedy {
        depths_by_default: !rules.rule_set().has_clock(),
        ..Remedy::new(rules, table)
    };
    remedy.error(ErrorKind::MissingTable, table.to_string())
}

/// The error for a table that is needed with distances of this kind.
pub fn missing_distances(rules: Rules, table: TableId, kind: Distance) -> Error {
    let remedy = Remedy {
        depths: kind == Distance::End,
        ..Remedy::new(rules, table)
    };
    remedy.error(
        ErrorKind::MissingDistances,
        super::header::Part::of(kind).file_name(table),
    )
}

/// The error for a placing table whose values a search would give, were the endgames there.
pub fn missing_endgames(rules: Rules, table: TableId) -> Error {
    let remedy = Remedy {
        by_search: true,
        ..Remedy::new(rules, table)
    };
    remedy.error(ErrorKind::MissingTable, table.to_string())
}

/// The error for a position of a missing table whose search did not end.
pub fn unproved(rules: Rules, table: TableId) -> Error {
    Remedy::new(rules, table).error(ErrorKind::Unproved, table.to_string())
}

/// The usual game of a rule set, with more men if a table needs them.
pub fn game_of(rules: RuleSet, table: TableId) -> Rules {
    let game = Rules::from_rule_set(rules);
    game.with_men(game.men().max(table.most_men()))
        .unwrap_or(game)
}

impl Remedy {
    fn new(rules: Rules, table: TableId) -> Remedy {
        Remedy {
            rules: rules.code(),
            table: table.counts(),
            depths: false,
            depths_by_default: false,
            by_search: false,
        }
    }

    /// The rules, the tables to select, and their kind of distance.
    pub(crate) fn build(self) -> (Rules, Vec<TableId>, Distance) {
        let rules = Rules::from_code(self.rules).expect("the code is that of some rules");
        let table = TableId::from_counts(self.table).expect("the counts are those of a table");
        let tables = match self
            .by_search
            .then(|| table.after_all_placements())
            .flatten()
        {
            Some(end) if end.mover == end.other => TableId::endgames(end.mover).collect(),
            end => vec![end.unwrap_or(table)],
        };
        let distance = if self.depths {
            Distance::End
        } else {
            Distance::Capture
        };
        (rules, tables, distance)
    }

    /// The command that makes the build.
    pub(crate) fn command(self) -> String {
        let (rules, tables, distance) = self.build();
        let selection = match tables[..] {
            [.., last] if tables.len() > 1 && last.mover == rules.men() => String::new(),
            [.., last] if tables.len() > 1 => format!(" --up-to {}", last.mover),
            [table] if Some(table) == TableId::start(rules.men()) => " --all".into(),
            _ => format!(" --table {}", tables[0]),
        };
        let distance = match distance {
            Distance::Capture if !rules.rule_set().has_clock() => " --distance capture",
            _ => "",
        };
        format!("mlyn generate {}{selection}{distance}", rules.options())
    }

    fn error(self, kind: ErrorKind, table: String) -> Error {
        Error::Missing {
            rules: self.build().0.name(),
            table,
            command: Remedy {
                depths: self.depths || self.depths_by_default,
                ..self
            }
            .command(),
            kind,
            remedy: self,
        }
    }
}
