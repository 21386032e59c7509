//! Scanning one page, with the cheapest conditions first.

use std::ops::RangeInclusive;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Found, Query, Zugzwang, problems};
use crate::index::ring::RINGS;
use crate::index::{Matrix, TableId};
use crate::store::{Distances, Outcomes, Table, page_slots};
use crate::{Distance, Error, Outcome, Position, Result, Side, Tablebase, Value};

/// A position that meets the conditions, and the lot that it drew for a sample.
pub(super) struct Hit {
    pub found: Found,
    pub lot: u64,
}

/// A slot whose value fits.
struct Candidate {
    offset: usize,
    men: (u32, u32),
    lot: u64,
}

/// How a sample is drawn.
#[derive(Clone, Copy)]
struct Lottery {
    size: usize,
    seed: u64,
    /// No higher lot can still be in the sample.
    highest: u64,
}

pub(super) struct Scan<'a> {
    pub query: &'a Query,
    tablebase: &'a Tablebase,
    table: TableId,
    opened: Table,
    /// By outcome, whether it can meet the conditions.
    outcomes: [bool; 3],
    plies: Option<RangeInclusive<u16>>,
    lottery: Option<Lottery>,
}

impl<'a> Scan<'a> {
    pub fn new(opened: Table, tablebase: &'a Tablebase, query: &'a Query) -> Result<Scan<'a>> {
        let table = opened.id();
        if query.zugzwang.is_some() && !query.suits(table, tablebase.rules()) {
            return Err(Error::Input(format!(
                "table {table} has no zugzwangs in {}: with no-return on, its hands allow only \
                 one side to move",
                tablebase.rules()
            )));
        }
        let outcomes = [Outcome::Loss, Outcome::Draw, Outcome::Win].map(|outcome| {
            let possible = match outcome {
                Outcome::Loss => !query.only_move,
                Outcome::Draw => {
                    !query.deepest
                        && query.plies.is_none()
                        && query.zugzwang != Some(Zugzwang::Full)
                }
                Outcome::Win => query.zugzwang.is_none(),
            };
            possible && query.outcome.is_none_or(|wanted| wanted == outcome)
        });
        Ok(Scan {
            query,
            tablebase,
            table,
            opened,
            outcomes,
            plies: query.plies.clone(),
            lottery: None,
        })
    }

    /// From now on, takes only the depths that are also in this range.
    pub fn narrow(&mut self, plies: RangeInclusive<u16>) {
        let old = self.plies.take().unwrap_or(0..=u16::MAX);
        self.plies = Some(*old.start().max(plies.start())..=*old.end().min(plies.end()));
    }

    /// Takes only the deepest positions, if the header says how deep they are.
    pub fn narrow_to_known_deepest(&mut self) -> bool {
        let Ok(Some(header)) = self.opened.summary(Distance::End) else {
            return false;
        };
        let (query, stats) = (self.query, header.stats);
        if query.plies.is_some() || query.zugzwang.is_some() || query.only_move {
            return false;
        }
        let wanted = |outcome: Outcome, plies: Option<u16>| {
            plies.filter(|_| self.outcomes[outcome as usize])
        };
        let win = wanted(Outcome::Win, stats.longest_win);
        let deepest = win.max(wanted(Outcome::Loss, stats.longest_loss));
        self.narrow(deepest.map_or(u16::MAX..=u16::MAX, |plies| plies..=plies));
        true
    }

    pub fn draw_lots(&mut self, size: usize, seed: u64) {
        // Tables with the same men on the board have the same slots, but not the same sample.
        let seed = xxh3_64_with_seed(self.table.to_string().as_bytes(), seed);
        let highest = u64::MAX;
        self.lottery = Some(Lottery {
            size,
            seed,
            highest,
        });
    }

    pub fn admit_lots_below(&mut self, highest: u64) {
        if let Some(lottery) = &mut self.lottery {
            lottery.highest = highest;
        }
    }

    /// The page's positions that meet the conditions; of a sample, enough of the lowest lots.
    pub fn page(&self, page: usize) -> Result<Vec<Hit>> {
        let outcomes = self.opened.outcomes(page)?;
        let read_depths = || self.opened.distances(Distance::End, page, &outcomes);
        let mut depths = None;
        if let Some(plies) = &self.plies {
            depths = read_depths()?;
            if !depths.as_ref().is_some_and(|depths| depths.may_hold(plies)) {
                return Ok(Vec::new());
            }
        }
        let mut candidates = self.candidates(page, &outcomes, depths.as_ref());
        if self.lottery.is_some() {
            candidates.sort_unstable_by_key(|candidate| candidate.lot);
        }
        let mut hits = Vec::new();
        for Candidate { offset, men, lot } in candidates {
            let outcome = outcomes.get(offset);
            let Some(mut found) = self.examine(men, outcome)? else {
                continue;
            };
            if depths.is_none() && outcome != Outcome::Draw {
                depths = read_depths()?;
            }
            let plies = depths.as_ref().and_then(|page| page.get(&outcomes, offset));
            found.value = plies.map_or(found.value, Value::in_plies);
            hits.push(Hit { found, lot });
            if self
                .lottery
                .is_some_and(|lottery| hits.len() == lottery.size)
            {
                break;
            }
        }
        Ok(hits)
    }

    fn candidates(
        &self,
        page: usize,
        outcomes: &Outcomes,
        depths: Option<&Distances>,
    ) -> Vec<Candidate> {
        let (layout, slots) = (self.table.layout(), page_slots(self.table, page));
        let bounds = depths.zip(self.plies.as_ref());
        let (mut candidates, mut decided) = (Vec::new(), 0);
        for (number, run) in layout.runs(slots.clone()) {
            let matrix = &layout.matrices()[number];
            let (first, may_repeat) = ((run.slot - slots.start) as usize, has_surplus(matrix));
            for step in 0..run.len {
                let (offset, slot) = (first + step, run.slot + step as u64);
                let outcome = outcomes.get(offset);
                let mut fits = self.outcomes[outcome as usize];
                if let Some((depths, plies)) = bounds {
                    fits &= depths
                        .nth(decided, outcome)
                        .is_some_and(|depth| plies.contains(&depth));
                    decided += usize::from(outcome != Outcome::Draw);
                }
                let mut lot = 0;
                if let Some(Lottery { seed, highest, .. }) = self.lottery {
                    lot = xxh3_64_with_seed(&slot.to_le_bytes(), seed);
                    fits &= lot <= highest;
                }
                if fits {
                    let men = matrix.men(run.row, run.column + step);
                    if !may_repeat || layout.rank(men.0, men.1) == slot {
                        candidates.push(Candidate { offset, men, lot });
                    }
                }
            }
        }
        candidates
    }

    /// The position, without its depth, if its neighbours meet the conditions.
    fn examine(&self, men: (u32, u32), outcome: Outcome) -> Result<Option<Found>> {
        let (mine, theirs) = (self.table.mover_hand, self.table.other_hand);
        // White places first, so it is Black who has a man more in hand on its turn.
        let (men, hands, turn) = match mine > theirs {
            true => ([men.1, men.0], [theirs, mine], Side::Black),
            false => ([men.0, men.1], [mine, theirs], Side::White),
        };
        let position = Position::from_masks(self.tablebase.rules(), men, hands, turn, &[], false)?;
        let mut found = Found {
            position,
            value: Value::without_depth(outcome),
            passed: None,
            only_move: None,
        };
        if let Some(kind) = self.query.zugzwang {
            found.passed = problems::zugzwang(self.tablebase, &position, outcome, kind)?;
            if found.passed.is_none() {
                return Ok(None);
            }
        }
        if self.query.only_move {
            found.only_move = problems::only_move(self.tablebase, &position, outcome)?;
        }
        Ok((found.only_move.is_some() == self.query.only_move).then_some(found))
    }
}

/// Whether some of a matrix's slots may repeat a position that ranks elsewhere.
fn has_surplus(matrix: &Matrix) -> bool {
    matrix.is_square() || RINGS.middles[matrix.middle].fixing.count_ones() > 1
}
