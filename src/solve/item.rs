//! What the solver reads and makes for a table, and the memory that this takes.

use super::bans::{self, Armies};
use super::grid::matrix_sizes;
use super::slab::slab_bytes;
use crate::game::RuleSet;
use crate::index::TableId;

/// Something that the solver holds in a slab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A table's values.
    Table(TableId),
    /// Its values where the mover is under a ban.
    MoverBanned(TableId),
    /// Its twin's values where this table's mover waits under a ban.
    WaitingBanned(TableId),
}

impl Item {
    /// The table that it belongs to.
    pub fn table(self) -> TableId {
        let (Item::Table(table) | Item::MoverBanned(table) | Item::WaitingBanned(table)) = self;
        table
    }

    /// The ban sets of a table, if its mover can be banned.
    pub fn ban_sets(rules: RuleSet, table: TableId) -> Option<[Item; 2]> {
        let has_bans = rules.no_return
            && !table.has_hands()
            && !table.is_full()
            && table.mover >= bans::FEWEST_MEN;
        has_bans.then_some([Item::MoverBanned(table), Item::WaitingBanned(table)])
    }

    /// The sizes of its slab's pieces.
    pub fn sizes(self, rules: RuleSet) -> Vec<usize> {
        let table = self.table();
        let blocks = || Armies::of(rules, table.mover).blocks().iter();
        match self {
            Item::Table(_) => matrix_sizes(table.layout()).collect(),
            Item::MoverBanned(_) => vec![bans::block_states(table); blocks().len()],
            Item::WaitingBanned(_) => {
                let size = bans::WAITING_PLANES * bans::block_states(table);
                blocks()
                    .map(|block| size * usize::from(block.is_shuttle))
                    .collect()
            }
        }
    }

    /// The memory that it takes.
    pub fn bytes(self, rules: RuleSet) -> u64 {
        slab_bytes(self.sizes(rules))
    }
}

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
            let sets = bans::inputs(self.rules, table).into_iter().flatten();
            for item in tables.map(Item::Table).chain(sets) {
                if !inputs.contains(&item) {
                    inputs.push(item);
                }
            }
        }
        inputs
    }

    /// The most memory that its slabs hold at once, given the memory of each item.
    pub fn peak_bytes(&self, mut bytes: impl FnMut(Item) -> u64) -> u64 {
        let (mut held, mut peak, mut later) = (0, 0, 0);
        let mut reading_bans = 0;
        for &table in &self.tables {
            let own = bytes(Item::Table(table));
            let mut exits = 0;
            if let Some(quiet) = table.after_placing() {
                let lower = quiet.after_capture().map(|lower| bytes(Item::Table(lower)));
                let quiet = bytes(Item::Table(quiet));
                let placing = lower.map_or(own + quiet, |lower| quiet + lower.max(own + quiet));
                (peak, exits) = (peak.max(held + placing), own);
            }
            let sets =
                Item::ban_sets(self.rules, table).map_or([0; 2], |sets| sets.map(&mut bytes));
            let lower_sets = bans::inputs(self.rules, table).map(|set| set.map_or(0, &mut bytes));
            if let Some(quiet) = table.after_moving(self.rules) {
                let lower = quiet
                    .after_capture()
                    .map_or(0, |lower| bytes(Item::Table(lower)));
                let offering = own + sets[0] + lower_sets[0];
                let quiet = bytes(Item::Table(quiet));
                peak = peak.max(held + quiet + offering.max(exits + lower));
                let cyclic = table.is_cyclic(self.rules);
                later += if cyclic { own + sets[1] } else { own + quiet };
            }
            reading_bans = reading_bans.max(lower_sets[1] + lower_sets[2]);
            held += own + sets[0];
        }
        peak.max(held + later + reading_bans)
    }
}
