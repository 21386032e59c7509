//! One run of the solver: what it reads and makes, and the memory that this takes.

use super::bans::inputs;
use super::item::Item;
use crate::Distance;
use crate::game::RuleSet;
use crate::index::TableId;

/// One run of the solver: a table, and its twin if the two lead to each other.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// The tables that it makes.
    pub tables: Vec<TableId>,
    rules: RuleSet,
}

impl Recipe {
    /// The run that makes `table`. Both tables of a pair give the same one.
    pub fn of(rules: RuleSet, table: TableId) -> Recipe {
        let mut tables = vec![table];
        if table.is_cyclic(rules) && table.twin() != table {
            tables.push(table.twin());
            tables.sort_by_key(|table| std::cmp::Reverse((table.mover_hand, table.mover)));
        }
        Recipe { tables, rules }
    }

    /// Everything that it reads.
    pub fn inputs(&self) -> Vec<Item> {
        let mut inputs = Vec::new();
        for &table in &self.tables {
            let tables = table
                .successors(self.rules)
                .filter(|t| !self.tables.contains(t));
            let sets = inputs::inputs(self.rules, table).into_iter().flatten();
            for item in tables.map(Item::Table).chain(sets) {
                if !inputs.contains(&item) {
                    inputs.push(item);
                }
            }
        }
        inputs
    }

    /// The most memory that its slabs hold at once, given the memory of each item.
    pub fn peak_bytes(&self, distance: Distance, mut bytes: impl FnMut(Item) -> u64) -> u64 {
        let (mut held, mut peak, mut later) = (0, 0, 0);
        let (mut reading_bans, mut spare) = (0, 0);
        for (number, &table) in self.tables.iter().enumerate() {
            let own = bytes(Item::Table(table));
            let mut exits = 0;
            if let Some(quiet) = table.after_placing() {
                let lower = quiet.after_capture().map(|lower| bytes(Item::Table(lower)));
                let quiet = bytes(Item::Table(quiet));
                let placing = lower.map_or(own + quiet, |lower| quiet + lower.max(own + quiet));
                (peak, exits) = (peak.max(held + placing), own);
            }
            let ban_sets = Item::ban_sets(self.rules, table);
            let sets = ban_sets.map_or([0; 2], |sets| sets.map(&mut bytes));
            let lower_sets = inputs::inputs(self.rules, table).map(|set| set.map_or(0, &mut bytes));
            // With quiet distances the values take the place of the exits.
            let values = if distance == Distance::End { own } else { 0 };
            if let Some(quiet) = table.after_moving(self.rules) {
                let lower = quiet
                    .after_capture()
                    .map_or(0, |lower| bytes(Item::Table(lower)));
                let offering = own + sets[0] + lower_sets[0];
                let quiet = bytes(Item::Table(quiet));
                peak = peak.max(held + quiet + offering.max(exits + lower));
                later += values
                    + if table.is_cyclic(self.rules) {
                        sets[1]
                    } else {
                        quiet
                    };
            }
            reading_bans = reading_bans.max(lower_sets[1] + lower_sets[2]);
            spare = spare.max(ban_sets.map_or(0, |_| own - values));
            held += own + sets[0];
            if self.folds_exits(distance, number) {
                let folded = bytes(Item::FoldedExits(table));
                (peak, held, later) = (peak.max(held + folded), held - own + folded, later + own);
            }
        }
        peak.max(held + later + spare + reading_bans)
    }

    /// Whether the exits of this one of its tables are kept at two bits each until the sweeps.
    pub(super) fn folds_exits(&self, distance: Distance, number: usize) -> bool {
        distance == Distance::Capture && number + 1 < self.tables.len()
    }
}
