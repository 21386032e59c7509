//! Solving tables that lead to each other: sweeps while much changes, then lists.
//!
//! Every position starts as a draw, unless an exit wins, and only ever moves away from the draw.
//! Values that nothing changes any more are the true ones, whatever the order of the work.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::code::Scale;
use super::follow::{Change, Round};
use super::grid::{Grid, stride};
use super::item::Item;
use super::pass::{Cells, Input, Shape, Sheet};
use super::simd::Finish;
use super::slab::Slab;
use super::solver::{Solver, Supply, locked, write_to};
use crate::Result;
use crate::index::ring::RINGS;
use crate::index::{Matrix, TableId};

/// Following one change costs about as much as sweeping this many slots.
const SLOTS_PER_CHANGE: usize = 380;
/// Making the offers to one row costs about as much as sweeping this many more.
const SLOTS_PER_ROW: usize = 30;

/// One table of a cycle.
pub struct Unsettled {
    pub table: TableId,
    /// Its best exits, unless its codes remember them.
    pub exits: Option<Slab>,
    /// At first, the value that each position would have if all its quiet moves drew.
    pub values: Slab,
}

/// One side, and the other if there are two.
pub fn with_twin(sides: &mut [Unsettled], number: usize) -> (&mut Unsettled, Option<&Unsettled>) {
    let (before, rest) = sides.split_at_mut(number);
    let (side, after) = rest.split_at_mut(1);
    (&mut side[0], before.first().or(after.first()))
}

impl Solver {
    /// Brings one or two sides to their true values.
    pub(super) fn settle(&self, sides: &mut [Unsettled], supply: &dyn Supply) -> Result<()> {
        let layout = sides[0].table.layout();
        let rows = |matrix: &Matrix| RINGS.size(matrix.rows) + RINGS.size(matrix.columns);
        let rows: usize = layout.matrices().iter().map(rows).sum();
        let most_changes = (layout.slots() as usize + rows * SLOTS_PER_ROW) / SLOTS_PER_CHANGE;
        // What the last turn changed, if it is known and little.
        let mut changes: Option<Vec<Change>> = None;
        for turn in 0.. {
            supply.carry_on()?;
            let (count, number) = (sides.len(), turn % sides.len());
            let (side, twin) = with_twin(sides, number);
            changes = match changes {
                Some(changes) if changes.is_empty() => break,
                Some(changes) if changes.len() <= 2 * most_changes => {
                    Some(self.follow(&changes, side, twin))
                }
                // The first guesses are no fixed point, so each side needs one sweep at least.
                _ => self
                    .sweep(side, twin.map(|twin| &twin.values), most_changes)
                    .filter(|_| turn + 1 >= count),
            };
        }
        Ok(())
    }

    /// Recomputes every value of a side. Lists the changes, unless there are more than `most`.
    pub(super) fn sweep(
        &self,
        side: &mut Unsettled,
        twin: Option<&Slab>,
        most: usize,
    ) -> Option<Vec<Change>> {
        let (layout, matrices) = (side.table.layout(), locked(&mut side.values));
        let input = Input {
            layout: side.table.twin().layout(),
            cells: twin.map_or(Cells::Live(&matrices), Cells::Fixed),
            passed: true,
        };
        let (moves, scale) = (self.quiet_moves(side.table, input), self.scale(side.table));
        let (count, listed) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        self.each_matrix(Item::Table(side.table), |pass, number| {
            let matrix = &layout.matrices()[number];
            let shape = Shape::of(matrix);
            moves.offer_all(pass, shape);
            if let Some(exits) = &side.exits {
                pass.include(shape, exits.piece(number));
            }
            pass.with_sheet(Sheet::VALUES, |pass, new| {
                pass.run(
                    shape,
                    new,
                    if scale == Scale::Depth {
                        Finish::Value
                    } else {
                        Finish::Best
                    },
                );
                let mut cells = Vec::new();
                let room = most.saturating_sub(count.load(Relaxed));
                let changed = write_to(&matrices[number], |old| {
                    if let Scale::Quiet(horizon) = scale {
                        self.kernel.step_back(new, old, horizon);
                    }
                    self.kernel.replace(old, new, &mut cells, room)
                });
                if count.fetch_add(changed, Relaxed) + changed > most {
                    return;
                }
                let (width, stride) = (RINGS.size(shape.columns), stride(shape.columns));
                let changes = cells.into_iter().filter_map(|(at, was)| {
                    let (row, column) = (at as usize / stride, at as usize % stride);
                    let (mover, other) = (column < width).then(|| matrix.men(row, column))?;
                    Some(Change {
                        mover,
                        other,
                        was,
                        now: new[at as usize],
                    })
                });
                listed
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .extend(changes);
            });
        });
        let listed = listed.into_inner().unwrap_or_else(PoisonError::into_inner);
        (count.into_inner() <= most).then_some(listed)
    }

    /// Updates the positions of a side that can move to a changed one, and lists what changes.
    fn follow(
        &self,
        changes: &[Change],
        side: &mut Unsettled,
        twin: Option<&Unsettled>,
    ) -> Vec<Change> {
        let layout = side.table.layout();
        let values = Grid::shared(layout, &mut side.values);
        let round = Round {
            board: self.rules.board(),
            flies: side.table.flies(self.rules),
            values: &values,
            scale: self.scale(side.table),
            exits: side.exits.as_ref().map(|exits| Grid::new(layout, exits)),
        };
        match twin {
            Some(twin) => round.run(changes, &Grid::new(twin.table.layout(), &twin.values)),
            None => round.run(changes, &values),
        }
    }
}
