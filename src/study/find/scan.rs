//! Scanning one page, with the cheapest conditions first.

use std::ops::RangeInclusive;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::conditions::{Conditions, Found, Zugzwang};
use super::problems;
use crate::index::ring::RINGS;
use crate::index::{Matrix, TableId};
use crate::store::{Distances, Outcomes, Table, missing_distances, page_slots};
use crate::{Distance, Error, Outcome, Position, Result, Rules, Side, Tablebase, Value};

/// A position that meets the conditions, and the lot that it drew for a sample.
pub(super) struct Hit {
    pub found: Found,
    pub lot: u64,
}

/// A slot whose value fits.
struct FittingSlot {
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
    pub conditions: &'a Conditions,
    tablebase: &'a Tablebase,
    table: TableId,
    opened: Table,
    /// By outcome, whether it can meet the conditions.
    outcomes: [bool; 3],
    /// By their kind, the distances that can.
    ranges: [Option<RangeInclusive<u16>>; Distance::ALL.len()],
    /// The kind of distance whose greatest is wanted, if that can tell positions apart.
    pub deepest_by: Option<Distance>,
    lottery: Option<Lottery>,
}

impl<'a> Scan<'a> {
    pub fn new(
        opened: Table,
        tablebase: &'a Tablebase,
        conditions: &'a Conditions,
    ) -> Result<Scan<'a>> {
        let table = opened.id();
        if conditions.zugzwang.is_some() && !conditions.suit(table, tablebase.rules()) {
            return Err(Error::Input(format!(
                "table {table} has no zugzwangs in {}: with no-return on, its hands allow only \
                 one side to move",
                tablebase.rules()
            )));
        }
        let rules = tablebase.rules();
        let mut ranges = Distance::ALL.map(|kind| conditions.range(kind).cloned());
        let deepest_by = conditions
            .deepest
            .then(|| kind_of_deepest(&opened, conditions, rules));
        let (mut deepest_by, mut is_in_range) = (deepest_by.transpose()?, true);
        // Where the mover must place, every quiet distance is 0, however the table was solved.
        if !table.has_quiet_moves(rules.rule_set()) {
            let quiet = ranges[Distance::Capture as usize].take();
            is_in_range = quiet.is_none_or(|range| range.contains(&0));
            deepest_by.take_if(|kind| *kind == Distance::Capture);
        }
        for kind in Distance::ALL {
            let is_needed = ranges[kind as usize].is_some() || deepest_by == Some(kind);
            if is_needed && !opened.knows(kind)? {
                return Err(missing_distances(rules, table, kind));
            }
        }
        let outcomes = [Outcome::Loss, Outcome::Draw, Outcome::Win].map(|outcome| {
            let possible = match outcome {
                Outcome::Loss => !conditions.only_move,
                Outcome::Draw => {
                    !conditions.need_distances() && conditions.zugzwang != Some(Zugzwang::Full)
                }
                Outcome::Win => conditions.zugzwang.is_none(),
            };
            is_in_range && possible && conditions.outcome.is_none_or(|wanted| wanted == outcome)
        });
        Ok(Scan {
            conditions,
            tablebase,
            table,
            opened,
            outcomes,
            ranges,
            deepest_by,
            lottery: None,
        })
    }

    /// From now on, takes only the distances of this kind that are also in this range.
    pub fn narrow(&mut self, kind: Distance, plies: RangeInclusive<u16>) {
        let range = &mut self.ranges[kind as usize];
        let old = range.take().unwrap_or(0..=u16::MAX);
        *range = Some(*old.start().max(plies.start())..=*old.end().min(plies.end()));
    }

    /// Takes only the deepest positions, if the header says how deep they are.
    pub fn narrow_to_known_deepest(&mut self, kind: Distance) -> bool {
        let Ok(Some(header)) = self.opened.summary(kind) else {
            return false;
        };
        let (conditions, stats) = (self.conditions, header.stats);
        if self.ranges.iter().any(Option::is_some)
            || conditions.zugzwang.is_some()
            || conditions.only_move
        {
            return false;
        }
        let wanted = |outcome: Outcome, plies: Option<u16>| {
            plies.filter(|_| self.outcomes[outcome as usize])
        };
        let win = wanted(Outcome::Win, stats.longest_win);
        let deepest = win.max(wanted(Outcome::Loss, stats.longest_loss));
        self.narrow(
            kind,
            deepest.map_or(u16::MAX..=u16::MAX, |plies| plies..=plies),
        );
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
        if !self.outcomes.contains(&true) {
            return Ok(Vec::new());
        }
        let outcomes = self.opened.outcomes(page)?;
        let read = |kind| self.opened.distances(kind, page, &outcomes);
        let mut distances = Distance::ALL.map(|_| None);
        for kind in Distance::ALL {
            if let Some(range) = &self.ranges[kind as usize] {
                let Some(page) = read(kind)?.filter(|page| page.may_hold(range)) else {
                    return Ok(Vec::new());
                };
                distances[kind as usize] = Some(page);
            }
        }
        let mut candidates = self.candidates(page, &outcomes, &distances);
        if self.lottery.is_some() {
            candidates.sort_unstable_by_key(|candidate| candidate.lot);
        }
        let (mut hits, mut are_read) = (Vec::new(), false);
        for FittingSlot { offset, men, lot } in candidates {
            let outcome = outcomes.get(offset);
            let Some(mut found) = self.examine(men, outcome)? else {
                continue;
            };
            if outcome != Outcome::Draw {
                for (kind, page) in Distance::ALL.into_iter().zip(&mut distances) {
                    if page.is_none() && !are_read {
                        *page = read(kind)?;
                    }
                    if let Some(plies) = page.as_ref().and_then(|page| page.get(&outcomes, offset))
                    {
                        found.value = found.value.with(kind, plies);
                    }
                }
                are_read = true;
            }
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
        distances: &[Option<Distances>],
    ) -> Vec<FittingSlot> {
        let (layout, slots) = (self.table.layout(), page_slots(self.table, page));
        let bounds = distances.iter().zip(&self.ranges);
        let bounds: Vec<_> =
            (bounds.filter_map(|(page, range)| page.as_ref().zip(range.as_ref()))).collect();
        let (mut candidates, mut decided) = (Vec::new(), 0);
        for (number, run) in layout.runs(slots.clone()) {
            let matrix = &layout.matrices()[number];
            let (first, may_repeat) = ((run.slot - slots.start) as usize, has_surplus(matrix));
            for step in 0..run.len {
                let (offset, slot) = (first + step, run.slot + step as u64);
                let outcome = outcomes.get(offset);
                let mut fits = self.outcomes[outcome as usize];
                for (distances, range) in &bounds {
                    fits &= distances
                        .nth(decided, outcome)
                        .is_some_and(|plies| range.contains(&plies));
                }
                decided += usize::from(outcome != Outcome::Draw);
                let mut lot = 0;
                if let Some(Lottery { seed, highest, .. }) = self.lottery {
                    lot = xxh3_64_with_seed(&slot.to_le_bytes(), seed);
                    fits &= lot <= highest;
                }
                if fits {
                    let men = matrix.men(run.row, run.column + step);
                    if !may_repeat || layout.rank(men.0, men.1) == slot {
                        candidates.push(FittingSlot { offset, men, lot });
                    }
                }
            }
        }
        candidates
    }

    /// The position, without its distances, if its neighbours meet the conditions.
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
        if let Some(kind) = self.conditions.zugzwang {
            found.passed = problems::zugzwang(self.tablebase, &position, outcome, kind)?;
            if found.passed.is_none() {
                return Ok(None);
            }
        }
        if self.conditions.only_move {
            found.only_move = problems::only_move(self.tablebase, &position, outcome)?;
        }
        Ok((found.only_move.is_some() == self.conditions.only_move).then_some(found))
    }
}

fn kind_of_deepest(table: &Table, conditions: &Conditions, rules: Rules) -> Result<Distance> {
    let is_quiet = match (&conditions.plies, &conditions.quiet) {
        (Some(_), _) => false,
        (None, Some(_)) => true,
        _ if rules.rule_set().has_clock() => true,
        _ => !table.knows(Distance::End)? && table.knows(Distance::Capture)?,
    };
    Ok(if is_quiet {
        Distance::Capture
    } else {
        Distance::End
    })
}

/// Whether some of a matrix's slots may repeat a position that ranks elsewhere.
fn has_surplus(matrix: &Matrix) -> bool {
    matrix.is_square() || RINGS.middles[matrix.middle].fixing.count_ones() > 1
}
