//! Reading one slot of a table, through a bounded cache of decoded pages.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::{Cache, DefaultLifecycle};
use rustc_hash::FxBuildHasher;

use super::shelf::{Shelf, Table, table_number};
use crate::index::TableId;
use crate::store::{Depths, Outcomes, PAGE_SLOTS, Part};
use crate::{Error, Outcome, Position, Result, Rules, Value};

/// The table that holds a position's men and hands, unless the mover has fewer than three.
#[inline]
pub fn table_of(position: &Position) -> Option<TableId> {
    let (mover, other) = (position.turn(), !position.turn());
    let on_board = |side| position.men(side).count_ones() as u8;
    TableId::new(
        on_board(mover),
        on_board(other),
        position.hand(mover),
        position.hand(other),
    )
}

/// The error for a table that is needed under these rules and is not there.
pub fn missing(rules: Rules, table: TableId) -> Error {
    Error::Missing {
        rules: rules.rule_set().name(),
        table: table.to_string(),
        command: format!("mlyn generate {} --table {table}", rules.options()),
    }
}

/// Where a position's value is kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub table: TableId,
    page: u32,
    offset: u32,
}

impl Slot {
    /// The slot of a position in `table`, which must be its own. Bans are ignored.
    #[inline]
    pub fn new(table: TableId, position: &Position) -> Slot {
        let mover = position.turn();
        let rank = (table.layout()).rank(position.men(mover), position.men(!mover));
        Slot {
            table,
            page: (rank / PAGE_SLOTS as u64) as u32,
            offset: (rank % PAGE_SLOTS as u64) as u32,
        }
    }

    /// A number that the slots of one page share.
    #[inline]
    pub fn order(self) -> u64 {
        self.key(Part::Wdl)
    }

    #[inline]
    fn key(self, part: Part) -> u64 {
        (table_number(self.table) as u64) << 33 | (part as u64) << 32 | u64::from(self.page)
    }
}

#[derive(Clone)]
enum Page {
    Outcomes(Arc<Outcomes>),
    Depths(Arc<DepthPage>),
}

/// Depths are found by counting in the outcomes that they were read with.
struct DepthPage {
    outcomes: Arc<Outcomes>,
    depths: Depths,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<u64, Page> for ByBytes {
    fn weight(&self, _: &u64, page: &Page) -> u64 {
        /// The cache's own entry, and the allocator's share.
        const OVERHEAD: usize = 128;
        let bytes = match page {
            Page::Outcomes(outcomes) => outcomes.contents().len(),
            Page::Depths(page) => {
                page.outcomes.contents().len()
                    + size_of::<DepthPage>()
                    + page.depths.contents().len()
            }
        };
        (bytes + OVERHEAD) as u64
    }
}

/// The tables, as values by slot. A read gives `None` if the table is missing.
pub(super) struct Pages {
    pub shelf: Shelf,
    cache: Cache<u64, Page, ByBytes, FxBuildHasher>,
}

impl Pages {
    pub fn new(shelf: Shelf, cache_bytes: u64) -> Pages {
        // More than any machine has, and too little to overflow the cache's sums.
        let bytes = cache_bytes.min(1 << 48);
        let pages = usize::try_from(bytes / (PAGE_SLOTS as u64 / 4)).unwrap_or(usize::MAX);
        let lifecycle = DefaultLifecycle::default();
        let cache = Cache::with(pages.max(1), bytes, ByBytes, FxBuildHasher, lifecycle);
        Pages { shelf, cache }
    }

    /// The slot of a position that is not over, or the error that names its missing table.
    #[inline]
    pub fn locate(&self, position: &Position) -> Result<Slot> {
        let table = table_of(position).expect("only a finished game has no table");
        match self.shelf.source(table)? {
            Some(_) => Ok(Slot::new(table, position)),
            None => Err(missing(position.rules(), table)),
        }
    }

    /// The outcome in a slot.
    #[inline]
    pub fn outcome(&self, slot: Slot) -> Result<Option<Outcome>> {
        let page = self.outcomes(slot)?;
        Ok(page.map(|page| page.get(slot.offset as usize)))
    }

    /// The value in a slot: its outcome, and its depth if that is wanted and on the shelf.
    pub fn value(&self, slot: Slot, part: Part) -> Result<Option<Value>> {
        let Some(outcomes) = self.outcomes(slot)? else {
            return Ok(None);
        };
        let offset = slot.offset as usize;
        let outcome = outcomes.get(offset);
        let mut plies = None;
        if part == Part::Depth && outcome != Outcome::Draw {
            let page = self.depths(slot, outcomes)?;
            plies = page.and_then(|page| page.depths.plies(&page.outcomes, offset));
        }
        Ok(Some(
            plies.map_or(Value::without_depth(outcome), Value::in_plies),
        ))
    }

    /// [`value`](Self::value) for the slot of `position`, with a missing table as an error.
    pub fn value_of(&self, position: &Position, slot: Slot, part: Part) -> Result<Value> {
        let value = self.value(slot, part)?;
        value.ok_or_else(|| missing(position.rules(), slot.table))
    }

    /// Forgets every file and page.
    pub fn forget(&self) {
        self.shelf.forget();
        self.cache.clear();
    }

    #[inline]
    fn outcomes(&self, slot: Slot) -> Result<Option<Arc<Outcomes>>> {
        match self.cache.get(&slot.key(Part::Wdl)) {
            Some(Page::Outcomes(page)) => Ok(Some(page)),
            _ => (self.shelf.table(slot.table)?)
                .map(|table| self.decode_outcomes(&table, slot))
                .transpose(),
        }
    }

    #[cold]
    fn decode_outcomes(&self, table: &Table, slot: Slot) -> Result<Arc<Outcomes>> {
        let page = Arc::new(table.wdl.outcomes(slot.page as usize)?);
        (self.cache).insert(slot.key(Part::Wdl), Page::Outcomes(page.clone()));
        Ok(page)
    }

    fn depths(&self, slot: Slot, outcomes: Arc<Outcomes>) -> Result<Option<Arc<DepthPage>>> {
        if let Some(Page::Depths(page)) = self.cache.get(&slot.key(Part::Depth)) {
            return Ok(Some(page));
        }
        let Some(table) = self.shelf.table(slot.table)? else {
            return Ok(None);
        };
        let Some(file) = self.shelf.depth(&table)? else {
            return Ok(None);
        };
        let depths = file.depths(slot.page as usize, &outcomes)?;
        let page = Arc::new(DepthPage { outcomes, depths });
        (self.cache).insert(slot.key(Part::Depth), Page::Depths(page.clone()));
        Ok(Some(page))
    }
}
