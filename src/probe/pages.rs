//! Reading one slot of a table, through a bounded cache of decoded pages.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::{Cache, DefaultLifecycle};
use rustc_hash::FxBuildHasher;

use super::shelf::{Shelf, table_number};
use crate::index::TableId;
use crate::store::compact::{BLOCK_SLOTS, CompactFile, Symbol};
use crate::store::{Distances, Outcomes, PAGE_SLOTS, Part, missing, missing_distances};
use crate::{Distance, Outcome, Position, Result, Value};

/// How much of a value is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    Outcome,
    /// The outcome and this distance, if it is on the shelf.
    With(Distance),
    /// The outcome and every distance that is on the shelf.
    Full,
}

impl Detail {
    #[inline]
    pub fn includes(self, kind: Distance) -> bool {
        self == Detail::Full || self == Detail::With(kind)
    }
}

/// Where a position's value is kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub table: TableId,
    page: u32,
    pub offset: u32,
}

impl Slot {
    /// The slot of a position in `table`, which must be its own. Bans and the count are ignored.
    #[inline]
    pub fn new(table: TableId, position: &Position) -> Slot {
        let mover = position.turn();
        Slot::of_men(table, position.men(mover), position.men(!mover))
    }

    /// The slot of the mover's and the other side's men.
    #[inline]
    pub fn of_men(table: TableId, mover: u32, other: u32) -> Slot {
        let rank = table.layout().rank(mover, other);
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
        cache_key(self.table, part as usize, self.page)
    }
}

/// `file` is the number of a [`Part`], or the next for a compact file.
#[inline]
fn cache_key(table: TableId, file: usize, page: u32) -> u64 {
    (table_number(table) as u64) << 34 | (file as u64) << 32 | u64::from(page)
}

#[derive(Clone)]
enum CachedPage {
    Outcomes(Arc<Outcomes>),
    Distances(Arc<DistancePage>),
    /// One block of a compact table.
    Symbols(Arc<[Symbol]>),
}

/// Distances are found by counting in the outcomes that they were read with.
struct DistancePage {
    outcomes: Arc<Outcomes>,
    distances: Distances,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<u64, CachedPage> for ByBytes {
    fn weight(&self, _: &u64, page: &CachedPage) -> u64 {
        /// The cache's own entry, and the allocator's share.
        const OVERHEAD: usize = 128;
        let bytes = match page {
            CachedPage::Outcomes(outcomes) => outcomes.contents().len(),
            CachedPage::Symbols(symbols) => symbols.len(),
            CachedPage::Distances(page) => {
                page.outcomes.contents().len()
                    + size_of::<DistancePage>()
                    + page.distances.contents().len()
            }
        };
        (bytes + OVERHEAD) as u64
    }
}

/// The tables, as values by slot.
pub(super) struct Pages {
    pub shelf: Shelf,
    cache: Cache<u64, CachedPage, ByBytes, FxBuildHasher>,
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
        let table = TableId::of(position).expect("only a finished game has no table");
        match self.shelf.source(table)? {
            Some(_) => Ok(Slot::new(table, position)),
            None => Err(missing(position.rules(), table)),
        }
    }

    /// The value of a position at its count, as if it had no bans. `slot` is its own.
    #[inline]
    pub fn value(&self, position: &Position, slot: Slot, detail: Detail) -> Result<Value> {
        if self.shelf.is_compact(slot.table)? {
            return self.compact_value(position, slot.table);
        }
        let outcomes = self.outcomes(slot)?;
        let outcomes = outcomes.ok_or_else(|| missing(position.rules(), slot.table))?;
        let value = Value::without_depth(outcomes.get(slot.offset as usize));
        if value.outcome() == Outcome::Draw || detail == Detail::Outcome && position.count() == 0 {
            return Ok(value);
        }
        self.with_distances(value, position, slot, &outcomes, detail)
    }

    fn with_distances(
        &self,
        mut value: Value,
        position: &Position,
        slot: Slot,
        outcomes: &Arc<Outcomes>,
        detail: Detail,
    ) -> Result<Value> {
        let at_risk = self.count_may_spoil(position, slot.table)?;
        for kind in Distance::ALL {
            if (detail.includes(kind) || at_risk && kind == Distance::Capture)
                && let Some(plies) = self.distance(position, slot, kind, outcomes)?
            {
                value = value.with(kind, plies);
            }
        }
        match value.quiet() {
            None if at_risk => Err(missing_distances(
                position.rules(),
                slot.table,
                Distance::Capture,
            )),
            Some(quiet) if position.clock_runs_out_in(quiet) => Ok(Value::DRAW),
            _ => Ok(value),
        }
    }

    /// Whether a position's count is high enough to turn some value of its table into a draw.
    #[inline]
    fn count_may_spoil(&self, position: &Position, table: TableId) -> Result<bool> {
        if position.count() == 0 || position.clock_limit().is_none() {
            return Ok(false);
        }
        let Some(table) = self.shelf.table(table)? else {
            return Ok(true);
        };
        let header = table.wdl().header();
        let longest = header.stats.longest_win.max(header.stats.longest_loss);
        Ok(position.clock_runs_out_in(longest.unwrap_or(0)))
    }

    /// Forgets every file and page.
    pub fn forget(&self) {
        self.shelf.forget();
        self.cache.clear();
    }

    /// The page of outcomes that holds a slot, or `None` if its table is missing.
    #[inline]
    pub fn outcomes(&self, slot: Slot) -> Result<Option<Arc<Outcomes>>> {
        match self.cache.get(&slot.key(Part::Wdl)) {
            Some(CachedPage::Outcomes(page)) => Ok(Some(page)),
            _ => self.decode_outcomes(slot),
        }
    }

    #[cold]
    fn decode_outcomes(&self, slot: Slot) -> Result<Option<Arc<Outcomes>>> {
        let Some(table) = self.shelf.table(slot.table)? else {
            return Ok(None);
        };
        let page = Arc::new(table.outcomes(slot.page as usize)?);
        (self.cache).insert(slot.key(Part::Wdl), CachedPage::Outcomes(page.clone()));
        Ok(Some(page))
    }

    /// What a compact file keeps for the mover's and the other side's men.
    pub fn symbol(&self, file: &CompactFile, mover: u32, other: u32) -> Result<Symbol> {
        let slot = file.table().layout().rank(mover, other);
        if let Some(symbol) = file.constant_at(slot) {
            return Ok(symbol);
        }
        let (block, offset) = (
            slot / BLOCK_SLOTS as u64,
            (slot % BLOCK_SLOTS as u64) as usize,
        );
        let key = cache_key(file.table(), Part::ALL.len(), block as u32);
        // Most blocks are asked for one slot only, so a block is decoded whole at its second miss.
        let last = match self.cache.get(&key) {
            Some(CachedPage::Symbols(symbols)) if offset < symbols.len() => {
                return Ok(symbols[offset]);
            }
            Some(_) => (block + 1) * BLOCK_SLOTS as u64 - 1,
            None => slot,
        };
        let symbols = file.block_up_to(last)?;
        let symbol = symbols[offset];
        self.cache.insert(key, CachedPage::Symbols(symbols.into()));
        Ok(symbol)
    }

    /// The distance in a won or lost slot, if it is on the shelf.
    #[inline]
    fn distance(
        &self,
        position: &Position,
        slot: Slot,
        kind: Distance,
        outcomes: &Arc<Outcomes>,
    ) -> Result<Option<u16>> {
        if !self.shelf.knows(slot.table, kind)? {
            return Ok(None);
        }
        if kind == Distance::Capture && !slot.table.has_quiet_moves(position.rules().rule_set()) {
            return Ok(Some(0));
        }
        let page = match self.cache.get(&slot.key(Part::of(kind))) {
            Some(CachedPage::Distances(page)) => Some(page),
            _ => self.decode_distances(slot, kind, outcomes.clone())?,
        };
        Ok(page.and_then(|page| page.distances.get(&page.outcomes, slot.offset as usize)))
    }

    #[cold]
    fn decode_distances(
        &self,
        slot: Slot,
        kind: Distance,
        outcomes: Arc<Outcomes>,
    ) -> Result<Option<Arc<DistancePage>>> {
        let Some(table) = self.shelf.table(slot.table)? else {
            return Ok(None);
        };
        let Some(distances) = table.distances(kind, slot.page as usize, &outcomes)? else {
            return Ok(None);
        };
        let page = Arc::new(DistancePage {
            outcomes,
            distances,
        });
        (self.cache).insert(
            slot.key(Part::of(kind)),
            CachedPage::Distances(page.clone()),
        );
        Ok(Some(page))
    }
}
