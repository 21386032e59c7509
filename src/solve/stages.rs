//! The stages that solve a table, in order.

use std::sync::Arc;

use rayon::prelude::*;

use super::captures::Taken;
use super::code::{DRAW, LOST, SAFE, Scale, WON};
use super::cycle::{Unsettled, with_twin};
use super::far::FarDistances;
use super::item::Item;
use super::moves::{MoveKind, MoveSet};
use super::pass::{Input, Shape};
use super::recipe::Recipe;
use super::simd::Finish;
use super::slab::Slab;
use super::solver::{Solver, Supply, locked, write_to};
use crate::index::TableId;
use crate::{Distance, Result};

/// A finished table or ban set.
pub struct Solved {
    /// What it is.
    pub item: Item,
    /// Its codes.
    pub slab: Slab,
    pub(super) far: FarDistances,
}

impl Solved {
    fn new((item, slab): (Item, Slab)) -> Solved {
        let far = FarDistances::default();
        Solved { item, slab, far }
    }
}

impl Solver {
    /// Makes a recipe's tables, and their ban sets if they have any.
    pub fn solve(&self, recipe: &Recipe, supply: &mut dyn Supply) -> Result<Vec<Solved>> {
        let table = recipe.tables[0];
        if table.is_cyclic(self.rules) {
            return self.solve_cycle(recipe, supply);
        }
        let made = if let Some(twin) = table.after_moving(self.rules) {
            let (exits, _) = self.exits(table, supply)?;
            let mut side = self.first_guesses(table, exits, supply)?;
            let mut beyond = supply.load(self.beyond_exits(twin))?;
            if self.distance == Distance::Capture {
                // The other side must place, so its outcomes are its whole values.
                beyond = Arc::new(self.unfold(twin, &beyond, [WON, DRAW, LOST], supply)?);
            }
            self.sweep(&mut side, Some(&beyond), 0);
            self.conclude(&mut side);
            (Item::Table(table), side.values)
        } else if let Some(quiet) = table.after_placing() {
            (
                self.beyond_exits(table),
                self.placements(table, quiet, Finish::Value, supply)?,
            )
        } else {
            let mut full_board = supply.blank(Item::Table(table))?;
            let code = if self.rules.full_board_loses() {
                LOST
            } else {
                DRAW
            };
            full_board
                .runs_mut()
                .into_iter()
                .for_each(|run| run.fill(code));
            (Item::Table(table), full_board)
        };
        Ok(vec![Solved::new(made)])
    }

    fn solve_cycle(&self, recipe: &Recipe, supply: &mut dyn Supply) -> Result<Vec<Solved>> {
        let (mut sides, mut ban_sets) = (Vec::new(), Vec::new());
        for &table in &recipe.tables {
            let (side, set) = self.begin_side(table, supply)?;
            sides.push(side);
            ban_sets.push(set);
        }
        self.settle(&mut sides, supply)?;
        let hides_distances = sides
            .iter_mut()
            .fold(false, |any, side| any | self.conclude(side));
        let mut made = Vec::new();
        for (number, set) in ban_sets.into_iter().enumerate() {
            let Some(set) = set else { continue };
            let (side, twin) = with_twin(&mut sides, number);
            let table = side.table;
            let mut spare = side
                .exits
                .take()
                .map_or_else(|| supply.blank(Item::Table(table)), Ok)?;
            let twin = twin.map_or(&side.values, |twin| &twin.values);
            let moves = self.quiet_moves(table, Input::after_ply(table.twin().layout(), twin));
            self.fill(Item::Table(table), &moves, &mut spare, Finish::Best);
            made.extend(
                self.finish_ban_sets(table, set, &spare, twin, supply)?
                    .map(Solved::new),
            );
        }
        let mut far = Vec::new();
        if let (Scale::Quiet(horizon), true) = (self.scale(recipe.tables[0]), hides_distances) {
            let tables: Vec<_> = sides
                .iter()
                .map(|side| (side.table, &side.values))
                .collect();
            far = FarDistances::find(self.rules, horizon, &tables)?;
        }
        let mut far = far.into_iter();
        made.extend(sides.into_iter().map(|side| Solved {
            far: far.next().unwrap_or_default(),
            ..Solved::new((Item::Table(side.table), side.values))
        }));
        Ok(made)
    }

    /// A table of a cycle before its sweeps, and if its mover can be banned, each banned state's
    /// best exit but the banned one.
    fn begin_side(
        &self,
        table: TableId,
        supply: &mut dyn Supply,
    ) -> Result<(Unsettled, Option<Slab>)> {
        let (mut exits, taken) = self.exits(table, supply)?;
        if Item::ban_sets(self.rules, table).is_none() {
            drop(taken);
            return Ok((self.first_guesses(table, exits, supply)?, None));
        }
        if self.distance == Distance::Capture {
            exits = self.unfold(table, &exits, [0, DRAW, LOST], supply)?;
        }
        let set = self.offer_shuttles(table, &mut exits, &taken, supply)?;
        drop(taken);
        if self.distance == Distance::End {
            return Ok((self.first_guesses(table, exits, supply)?, Some(set)));
        }
        (exits.runs_mut().into_par_iter()).for_each(|run| self.kernel.guess_in_place(run));
        Ok((
            Unsettled {
                table,
                exits: None,
                values: exits,
            },
            Some(set),
        ))
    }

    /// Starts every position at the value it would have if all its quiet moves drew.
    fn first_guesses(
        &self,
        table: TableId,
        exits: Slab,
        supply: &mut dyn Supply,
    ) -> Result<Unsettled> {
        if self.distance == Distance::Capture {
            let values = self.unfold(table, &exits, [DRAW, SAFE, WON], supply)?;
            return Ok(Unsettled {
                table,
                exits: None,
                values,
            });
        }
        let mut values = supply.blank(Item::Table(table))?;
        let runs = values.runs_mut().into_par_iter().zip(exits.runs());
        runs.for_each(|(values, exits)| self.kernel.first_guess(values, exits));
        Ok(Unsettled {
            table,
            exits: Some(exits),
            values,
        })
    }

    /// Gives a settled table its final codes, and says whether any of them hides its distance.
    fn conclude(&self, side: &mut Unsettled) -> bool {
        let Scale::Quiet(horizon) = self.scale(side.table) else {
            return false;
        };
        let runs = side.values.runs_mut().into_par_iter();
        runs.map(|run| self.kernel.conclude(run, horizon))
            .reduce(|| false, |a, b| a | b)
    }

    /// The best placement of each position.
    fn placements(
        &self,
        table: TableId,
        quiet: TableId,
        finish: Finish,
        supply: &mut dyn Supply,
    ) -> Result<Slab> {
        let taken = self.captures(quiet, supply)?;
        let values = supply.load(self.beyond_exits(quiet))?;
        let mut out = supply.blank(self.beyond_exits(table))?;
        let moves = MoveSet {
            action: MoveKind::Place,
            taken: taken.input(),
            ..self.quiet_moves(table, Input::after_ply(quiet.layout(), &values))
        };
        self.fill(self.beyond_exits(table), &moves, &mut out, finish);
        Ok(out)
    }

    /// The best move of each position among those that cannot be undone: placements and captures.
    ///
    /// Slides that start a ban are left out, as no plain table holds what they lead to.
    fn exits(&self, table: TableId, supply: &mut dyn Supply) -> Result<(Slab, Taken)> {
        let place = |quiet| self.placements(table, quiet, Finish::Best, supply);
        let placed = table.after_placing().map(place).transpose()?;
        let taken = match table.other {
            0 => Taken::Nowhere,
            _ => self.captures(table.twin(), supply)?,
        };
        let (mut exits, finish) = match placed {
            Some(placed) if taken.input().is_none() => return Ok((placed, taken)),
            Some(placed) => (placed, Finish::Improve),
            None => (supply.blank(self.beyond_exits(table))?, Finish::Best),
        };
        let moves = MoveSet {
            board: self.rules.board(),
            action: self.action(table),
            quiet: None,
            taken: taken.input(),
            without_shuttles: Item::ban_sets(self.rules, table).is_some(),
        };
        self.fill(self.beyond_exits(table), &moves, &mut exits, finish);
        Ok((exits, taken))
    }

    /// One pass: gives each position of `item` the best of its `moves`.
    fn fill(&self, item: Item, moves: &MoveSet, out: &mut Slab, finish: Finish) {
        let (layout, matrices) = (item.table().layout(), locked(out));
        self.each_matrix(item, |pass, number| {
            let shape = Shape::of(&layout.matrices()[number]);
            moves.offer_all(pass, shape);
            write_to(&matrices[number], |out| pass.run(shape, out, finish));
        });
    }
}
