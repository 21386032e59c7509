//! What the solver holds in a slab, and the memory that it takes.

use super::bans::armies::Armies;
use super::bans::shape;
use super::grid::Packing;
use super::slab::slab_bytes;
use crate::Distance;
use crate::game::RuleSet;
use crate::index::TableId;

/// Something that the solver holds in a slab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// A table's values.
    Table(TableId),
    /// Its outcomes alone, which are all that an exit needs where quiet distances are solved.
    Outcomes(TableId),
    /// Its values where the mover is under a ban.
    MoverBanned(TableId),
    /// Its twin's values where this table's mover waits under a ban.
    WaitingBanned(TableId),
}

impl Item {
    /// The table that it belongs to.
    pub fn table(self) -> TableId {
        let (Item::Table(table)
        | Item::Outcomes(table)
        | Item::MoverBanned(table)
        | Item::WaitingBanned(table)) = self;
        table
    }

    /// A table as the exits of others read it, and as its own exits are made.
    pub fn beyond_exits(table: TableId, distance: Distance) -> Item {
        match distance {
            Distance::End => Item::Table(table),
            Distance::Capture => Item::Outcomes(table),
        }
    }

    /// Whether it is a table, and not a ban set.
    pub fn is_table(self) -> bool {
        matches!(self, Item::Table(_) | Item::Outcomes(_))
    }

    pub(super) fn packing(self) -> Packing {
        match self {
            Item::Outcomes(_) => Packing::Folded,
            _ => Packing::Codes,
        }
    }

    /// The ban sets of a table, if its mover can be banned.
    pub fn ban_sets(rules: RuleSet, table: TableId) -> Option<[Item; 2]> {
        let has_bans = rules.no_return()
            && !table.has_hands()
            && !table.is_full()
            && table.mover >= shape::FEWEST_MEN;
        has_bans.then_some([Item::MoverBanned(table), Item::WaitingBanned(table)])
    }

    /// The sizes of its slab's pieces.
    pub fn sizes(self, rules: RuleSet) -> Vec<usize> {
        let table = self.table();
        let blocks = || Armies::of(rules, table.mover).blocks().iter();
        match self {
            Item::Table(_) | Item::Outcomes(_) => {
                self.packing().matrix_sizes(table.layout()).collect()
            }
            Item::MoverBanned(_) => vec![shape::block_states(table); blocks().len()],
            Item::WaitingBanned(_) => {
                let size = shape::WAITING_PLANES * shape::block_states(table);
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
