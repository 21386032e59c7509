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
    pub fn inputs(&self, distance: Distance) -> Vec<Item> {
        let mut inputs = Vec::new();
        for &table in &self.tables {
            let tables = table
                .successors(self.rules)
                .filter(|t| !self.tables.contains(t));
            let sets = inputs::inputs(self.rules, table).into_iter().flatten();
            for item in tables
                .map(|table| Item::beyond_exits(table, distance))
                .chain(sets)
            {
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
        for &table in &self.tables {
            let codes = bytes(Item::Table(table));
            let ban_sets = Item::ban_sets(self.rules, table);
            let sets = ban_sets.map_or([0; 2], |sets| sets.map(&mut bytes));
            let lower_sets = inputs::inputs(self.rules, table).map(|set| set.map_or(0, &mut bytes));
            let mut beyond = |table| bytes(Item::beyond_exits(table, distance));
            let (own, mut placed) = (beyond(table), 0);
            if let Some(quiet) = table.after_placing() {
                let (lower, quiet) = (quiet.after_capture().map(&mut beyond), beyond(quiet));
                let placing = lower.map_or(own + quiet, |lower| quiet + lower.max(own + quiet));
                (peak, placed) = (peak.max(held + placing), own);
            }
            let Some(twin) = table.after_moving(self.rules) else {
                return peak.max(own);
            };
            let (lower, taken) = (twin.after_capture().map_or(0, &mut beyond), beyond(twin));
            peak = peak.max(held + taken + own.max(placed + lower));
            // With quiet distances the exits are unfolded, and the values then take their place.
            let (folded, values) = if distance == Distance::End {
                (0, codes)
            } else {
                (own, 0)
            };
            let offering = ban_sets.map_or(folded, |_| taken + folded.max(sets[0] + lower_sets[0]));
            peak = peak.max(held + codes + offering.max(values));
            later += if table.is_cyclic(self.rules) {
                sets[1]
            } else {
                codes + folded
            };
            reading_bans = reading_bans.max(lower_sets[1] + lower_sets[2]);
            spare = spare.max(ban_sets.map_or(folded, |_| codes - values));
            held += codes + values + sets[0];
        }
        peak.max(held + later + spare + reading_bans)
    }
}
