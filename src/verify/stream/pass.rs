//! One pass over a table: deriving every value from the successors', and comparing.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::arena::{Arena, Spares};
use super::armies::{sort_key, squads, subsets};
use super::bans::Shuttles;
use super::census::Census;
use super::cost::{Footprint, ROWS};
use super::decode::Supplier;
use super::exceptions::{Banned, BothBanned, Exceptions, Inherited, Ration, SpoiltShuttle};
use super::gather::{RowOrder, Squad};
use super::grade::{
    Backup, ByField, ByGrade, Comparison, LANES, Lanes, Measure, each_lane, non_zero,
};
use super::moves::{Landings, Terrain};
use super::slides::Slides;
use super::unfolded::{Fixed, Unfolded};
use crate::game::board::points;
use crate::index::{Layout, TableId};
use crate::store::Folder;
use crate::verify::files::open_table;
use crate::verify::sample::has_bans;
use crate::{Distance, Outcome, Result};

/// What a pass found.
#[derive(Default)]
pub struct Findings {
    pub census: Census,
    /// The first slot that does not follow from its successors.
    pub wrong: Option<u64>,
    pub exceptions: Exceptions,
}

/// A pass over one table, or with [`Measure::Fields`] over several with the same men on the board.
pub struct StreamPass<'a> {
    pub folder: &'a Folder,
    pub tables: &'a [TableId],
    pub measure: Measure,
    pub threads: usize,
    /// Is told how many squads of how many are done. An error stops the pass.
    pub watch: &'a (dyn Fn(u64, u64) -> Result<()> + Sync),
}

/// The placements, or the slides and flights.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Placing,
    Sliding,
}

/// The tables that one family of moves leads to, with the waiting army fixed.
struct Onward<'a> {
    family: Family,
    /// The mover's men on the board afterwards.
    men: u8,
    quiet: Unfolded<'a>,
    /// `None` if there is no man to take.
    capture: Option<Unfolded<'a>>,
    backup: Backup,
}

/// One thread's rows.
struct Rows<'a> {
    /// The orders of the squads in hand, by the number of facing men after a slide and a placement.
    orders: Option<(u32, [RowOrder; 2])>,
    /// [`ROWS`] of the longest.
    memory: &'a mut [Lanes],
    /// The lanes that still need a capture.
    wanted: Vec<u32>,
    banned: Vec<Banned>,
}

impl StreamPass<'_> {
    fn supplier(&self, table: Option<TableId>) -> Result<Supplier> {
        Ok(match table {
            None => Supplier::Ended(Outcome::Loss),
            Some(table) if table.is_full() => match self.folder.rules().full_board_loses() {
                true => Supplier::Ended(Outcome::Loss),
                false => Supplier::Ended(Outcome::Draw),
            },
            Some(table) => Supplier::File(open_table(self.folder, table)?.into()),
        })
    }

    /// Reads the tables themselves.
    fn stored<'m>(&self, memory: &'m mut Arena) -> Result<(Unfolded<'m>, Census)> {
        let suppliers = self.tables.iter().map(|&table| self.supplier(Some(table)));
        let suppliers = suppliers.collect::<Result<Vec<_>>>()?;
        let layout = self.tables[0].layout();
        Unfolded::read(layout, &suppliers, self.measure, Fixed::Other, memory)
    }

    /// Counts the tables' values without checking them.
    pub fn census(&self, memory: &mut Spares) -> Result<Census> {
        Ok(self.stored(&mut memory[0])?.1)
    }

    fn onward<'m>(&self, family: Family, memory: &'m mut [Arena]) -> Result<Option<Onward<'m>>> {
        let (rules, table) = (self.folder.rules(), self.tables[0]);
        let next = |table: TableId| match family {
            Family::Placing => table.after_placing(),
            Family::Sliding => table.after_moving(rules),
        };
        let (Some(first), [quiet, capture]) = (next(table), memory) else {
            return Ok(None);
        };
        let read = |taken: u8, measure, memory: &'m mut Arena| {
            let after = |&table: &TableId| {
                let [mover, other, hand, other_hand] = next(table)?.counts();
                TableId::new(mover - taken, other, hand, other_hand)
            };
            // An army too small for a mill takes nothing, so the table for that need not be there.
            let after = |table| after(table).filter(|_| taken == 0 || first.other >= 3);
            let suppliers = self.tables.iter().map(|table| self.supplier(after(table)));
            let suppliers = suppliers.collect::<Result<Vec<_>>>()?;
            let layout = Layout::of(first.mover - taken, first.other);
            Unfolded::read(layout, &suppliers, measure, Fixed::Mover, memory).map(|read| read.0)
        };
        let (measure, backup) = match family {
            Family::Placing => (self.measure.after_reset(), self.measure.reset()),
            Family::Sliding => (self.measure, self.measure.quiet(rules, table)),
        };
        let capture = (first.mover > 0).then(|| read(1, self.measure.after_reset(), capture));
        Ok(Some(Onward {
            family,
            men: first.other,
            capture: capture.transpose()?,
            quiet: read(0, measure, quiet)?,
            backup,
        }))
    }

    /// `below` is what bans need. Without `compare`, only the exceptions are found.
    pub fn run(
        &self,
        below: Inherited,
        compare: bool,
        memory: &mut Spares,
        ration: &Ration,
    ) -> Result<Findings> {
        let (rules, table) = (self.folder.rules(), self.tables[0]);
        let (own, rest) = memory.split_at_mut(1);
        let (first, second) = rest.split_at_mut(2);
        let placing = self.onward(Family::Placing, first)?;
        let (placing, sliding) = match placing {
            Some(placing) => (Some(placing), self.onward(Family::Sliding, second)?),
            None => (None, self.onward(Family::Sliding, first)?),
        };
        let onward: Vec<_> = placing.into_iter().chain(sliding).collect();
        let slides = Slides::new(rules);
        let (mut spoilt, mut both_banned) = (Vec::new(), Vec::new());
        if has_bans(rules, table)
            && let Some(replying) = table.twin().after_capture().zip(onward[0].capture.as_ref())
        {
            let shuttles = Shuttles::new(rules, &slides, self.measure, &below, replying);
            (spoilt, both_banned) = shuttles.value(table.mover, ration, &|| (self.watch)(0, 1))?;
        }
        ration.give_back::<Banned>(below.after_quiet.len() + below.after_capture.len());
        ration.give_back::<BothBanned>(below.after_shuttle.len());
        drop(below);
        let (stored, census) = compare
            .then(|| self.stored(&mut own[0]))
            .transpose()?
            .unzip();
        let sweep = Derivation {
            pass: self,
            slides: &slides,
            onward: &onward,
            stored,
            spoilt,
            ration,
            banned: Mutex::default(),
            begun: AtomicUsize::new(0),
        };
        let work = |_| match self.measure {
            Measure::Fields => sweep.work::<ByField>(),
            _ => sweep.work::<ByGrade>(),
        };
        let wrong = (0..self.threads)
            .into_par_iter()
            .map(work)
            .collect::<Result<Vec<_>>>()?;
        let mut banned = sweep.banned.into_inner().expect("no holder panics");
        banned.par_sort_unstable();
        banned.dedup();
        Ok(Findings {
            census: census.unwrap_or_default(),
            wrong: wrong.into_iter().flatten().min(),
            exceptions: Exceptions {
                banned,
                both_banned,
            },
        })
    }
}

/// What the threads of a pass share.
struct Derivation<'a> {
    pass: &'a StreamPass<'a>,
    slides: &'a Slides,
    onward: &'a [Onward<'a>],
    stored: Option<Unfolded<'a>>,
    spoilt: Vec<SpoiltShuttle>,
    ration: &'a Ration,
    banned: Mutex<Vec<Banned>>,
    begun: AtomicUsize,
}

impl Derivation<'_> {
    /// Takes squads until none is left, and returns the first wrong slot among them.
    fn work<O: Comparison>(&self) -> Result<Option<u64>> {
        let squads = squads(self.pass.tables[0].other);
        let longest = Footprint::of(self.pass.folder.rules(), self.pass.tables[0]).row;
        let (mut arena, mut wrong) = (Arena::default(), None);
        let mut rows = Rows {
            orders: None,
            memory: wide::bytemuck::cast_slice_mut(arena.bytes(ROWS * longest * LANES)?),
            wanted: Vec::new(),
            banned: Vec::new(),
        };
        loop {
            let number = self.begun.fetch_add(1, Relaxed);
            let Some(armies) = squads.get(number) else {
                return Ok(wrong);
            };
            wrong = wrong
                .into_iter()
                .chain(self.check::<O>(armies, &mut rows))
                .min();
            let told = |()| (self.pass.watch)(number as u64 + 1, squads.len() as u64);
            if let Err(error) = self
                .ration
                .collect(&mut rows.banned, &self.banned)
                .and_then(told)
            {
                self.begun.fetch_max(squads.len(), Relaxed);
                return Err(error);
            }
        }
    }

    fn check<O: Comparison>(&self, armies: &[u32], rows: &mut Rows) -> Option<u64> {
        let StreamPass {
            folder, measure, ..
        } = *self.pass;
        let (rules, table) = (folder.rules(), self.pass.tables[0]);
        let (men, shape) = (u32::from(table.mover), sort_key(armies[0]) >> 16);
        rows.orders.take_if(|(known, _)| *known != shape);
        let orders = || {
            (
                shape,
                [men, men + 1].map(|men| RowOrder::new(armies[0], men)),
            )
        };
        let orders = &rows.orders.get_or_insert_with(orders).1;
        let (squad, terrain) = (Squad::new(armies), Terrain::new(self.slides, armies));
        let longest = rows.memory.len() / ROWS;
        let (quiet, rest) = rows.memory.split_at_mut(longest);
        let (capture, rest) = rest.split_at_mut(longest);
        let (best, closers) = rest.split_at_mut(orders[0].len);
        best.fill(Lanes::splat(O::LOST));
        for onward in self.onward {
            let order = &orders[usize::from(onward.men - table.mover)];
            let (quiet, capture) = (&mut quiet[..order.len], &mut capture[..order.len]);
            squad.read(&onward.quiet, order, quiet);
            onward.backup.apply(quiet);
            if let Some(table) = &onward.capture {
                terrain.find_mills(onward.men.into(), &mut rows.wanted);
                squad.read_captures::<O>(rules.board(), table, order, &mut rows.wanted, capture);
                measure.reset().apply(capture);
            } else {
                capture.copy_from_slice(quiet);
            }
            let after = &Landings { quiet, capture };
            if onward.family == Family::Placing {
                terrain.place::<O>(men, after, best);
            } else if has_bans(rules, table) {
                let closers = &mut closers.as_chunks_mut().0[..best.len()];
                terrain.slide_with_bans(men, after, &self.spoilt, best, closers);
                let quiet = (measure != Measure::Of(Distance::End)).then_some(onward.backup);
                terrain.find_banned(men, best, closers, quiet, &mut rows.banned);
            } else {
                terrain.slide::<O>(men, table.flies(rules), after, best);
            }
        }
        let stored = quiet;
        squad.read(self.stored.as_ref()?, &orders[0], stored);
        // The fields that no table fills hold losses everywhere, which lead to wins.
        let used = match measure {
            Measure::Fields => u8::MAX >> (8 - 2 * self.pass.tables.len()),
            _ => u8::MAX,
        };
        let live = each_lane(|lane| if lane < armies.len() { used } else { 0 });
        let mut wrong = None;
        for (army, (&stored, &best)) in
            subsets(terrain.free[0].count(), men).zip(stored.iter().zip(&*best))
        {
            for lane in points(non_zero((stored ^ best) & live)).map(|lane| lane as usize) {
                let slot = table
                    .layout()
                    .rank(terrain.free[lane].widen(army), armies[lane]);
                wrong = Some(wrong.map_or(slot, |first: u64| first.min(slot)));
            }
        }
        wrong
    }
}
