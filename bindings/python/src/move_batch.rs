//! `probe_moves`, in steps short enough for Ctrl-C to be seen between them.

use mlyn::{Outcome, Point, Result, Tablebase};

use crate::batch::{NO_PLIES, Row, outcome_byte, position_at};

/// Positions in a step. A search across the placing phase hears Ctrl-C by itself.
const STEP: usize = 2_048;

pub struct MoveBatch<'a> {
    rows: &'a [Row],
    shares: bool,
    done: usize,
    /// Each move, laid out as `MOVE_RECORD` in `mlyn/_arrays.py`.
    pub records: Vec<u8>,
}

impl<'a> MoveBatch<'a> {
    pub fn new(rows: &'a [u8], shares: bool) -> MoveBatch<'a> {
        MoveBatch {
            rows: rows.as_chunks().0,
            shares,
            done: 0,
            records: Vec::new(),
        }
    }

    /// Probes the next rows, and says whether any are left.
    pub fn advance(&mut self, tables: &Tablebase) -> Result<bool> {
        let step = self.done..self.rows.len().min(self.done + STEP);
        let positions = step
            .clone()
            .map(|index| position_at(tables.rules(), self.rows, index));
        let positions = positions.collect::<Result<Vec<_>>>()?;
        let answers = tables.best_moves_many(&positions);
        for ((index, position), answer) in step.clone().zip(&positions).zip(answers) {
            let answer = answer?;
            let (answer, shares) = match answer.value().outcome() {
                Outcome::Draw if self.shares => tables.ranked_moves(position)?,
                _ => (answer, Vec::new()),
            };
            for (place, &(mv, value)) in answer.moves().iter().enumerate() {
                let points = [mv.from(), mv.to(), mv.capture()];
                let distances = [value.plies(), value.quiet_of_move(mv)];
                let distances = distances.map(|plies| plies.map_or(NO_PLIES, u16::to_le_bytes));
                let share = shares.get(place).map_or(f64::NAN, |share| share.fraction());
                self.records.extend((index as u64).to_le_bytes());
                self.records
                    .extend(points.map(|at| at.map_or(u8::MAX, Point::index)));
                self.records.push(outcome_byte(value.outcome()));
                self.records.extend(distances.as_flattened());
                self.records.extend((share as f32).to_le_bytes());
            }
        }
        self.done = step.end;
        Ok(self.done < self.rows.len())
    }
}
