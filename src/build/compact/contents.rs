//! Which tables a compact database keeps.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::index::TableId;
use crate::store::compact::stands_for_twin;
use crate::store::{Folder, Part, Table, missing};
use crate::{Distance, Result, Rules};

/// A layer of placing tables may have at most one slot for this many of the endgames.
const ENDGAME_SLOTS_PER_LAYER_SLOT: u64 = 8;
/// Above the lowest layer, one is kept every this many plies.
const PLIES_BETWEEN_LAYERS: usize = 4;

/// What to pack of a database.
#[derive(Clone, Debug)]
pub struct CompactContents {
    /// The tables that get a file, the largest first.
    pub tables: Vec<TableId>,
    /// Those of them, and of the twins that they stand for, whose quiet distances are not on disk.
    pub without_distances: Vec<TableId>,
    /// Whether a search has to cross the whole placing phase.
    pub lacks_layers: bool,
}

impl CompactContents {
    /// What plays from the `selected` tables to the end. A placing table that a search can cross
    /// may be missing from `source`; any other is an error.
    pub fn of(rules: Rules, source: &Folder, selected: &[TableId]) -> Result<CompactContents> {
        let set = rules.rule_set();
        let on_disk = BTreeSet::from_iter(source.tables(Part::Wdl)?);
        let (mut needed, mut reached) = (BTreeSet::new(), selected.to_vec());
        while let Some(table) = reached.pop() {
            if needed.insert(table) {
                reached.extend(table.successors(set));
            }
        }
        let is_searched = |table: &TableId| {
            !set.moves_while_placing()
                && table.mover_hand > 0
                && table.after_all_placements().is_some()
        };
        let (placing, moving): (Vec<TableId>, Vec<TableId>) =
            needed.into_iter().partition(is_searched);
        let mut without_distances = Vec::new();
        // The build of the table with most men gives the others too.
        for &id in moving.iter().rev() {
            let table = Table::open(source, id)?.ok_or_else(|| missing(rules, id))?;
            if id.has_quiet_moves(set) && !table.knows(Distance::Capture)? {
                without_distances.push(id);
            }
        }
        let room = slots(&moving) / ENDGAME_SLOTS_PER_LAYER_SLOT;
        let layers = layers(
            placing.into_iter().filter(|table| on_disk.contains(table)),
            room,
        );
        // The side with more men mostly wins, so its table is the smaller of the two.
        let has_file = |table: &TableId| table.mover > table.other || !stands_for_twin(set, *table);
        let mut tables: Vec<TableId> = moving.into_iter().filter(has_file).chain(layers).collect();
        tables.sort_by_key(|&table| (Reverse(table.layout().slots()), table));
        Ok(CompactContents {
            lacks_layers: !tables.iter().any(|table| table.has_hands()),
            tables,
            without_distances,
        })
    }
}

fn slots(tables: &[TableId]) -> u64 {
    tables.iter().map(|table| table.layout().slots()).sum()
}

/// The lowest layer that has at most `room` slots, and some above it. A layer is the tables with
/// one number of men in each hand.
fn layers(placing: impl Iterator<Item = TableId>, room: u64) -> Vec<TableId> {
    let mut layers: BTreeMap<u8, Vec<TableId>> = BTreeMap::new();
    for table in placing.filter(|table| table.mover_hand == table.other_hand) {
        layers.entry(table.mover_hand).or_default().push(table);
    }
    let affordable = layers.into_values().skip_while(|layer| slots(layer) > room);
    affordable
        .step_by(PLIES_BETWEEN_LAYERS / 2)
        .flatten()
        .collect()
}
