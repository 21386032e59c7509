//! The stages that solve a table, in order.

use super::captures::Taken;
use super::code::DRAW;
use super::cycle::Side;
use super::moves::{Action, Moves};
use super::pass::{Input, Shape};
use super::simd::Finish;
use super::{Item, Recipe, Slab, Solver, Supply, locked, write_to};
use crate::Result;
use crate::index::TableId;

impl Solver {
    /// Makes a recipe's tables, and their ban sets if they have any.
    pub fn solve(&self, recipe: &Recipe, supply: &mut dyn Supply) -> Result<Vec<(Item, Slab)>> {
        let table = recipe.tables[0];
        if table.is_cyclic(self.rules) {
            return self.solve_cycle(&recipe.tables, supply);
        }
        let values = if let Some(twin) = table.after_moving(self.rules) {
            let (exits, _) = self.exits(table, supply)?;
            let quiet = supply.load(Item::Table(twin))?;
            let mut values = supply.blank(Item::Table(table))?;
            let moves = self.quiet_moves(table, Input::after_ply(twin.layout(), &quiet));
            self.fill(table, &moves, Some(&exits), &mut values, Finish::Value);
            values
        } else if let Some(quiet) = table.after_placing() {
            self.placements(table, quiet, Finish::Value, supply)?
        } else {
            let mut full_board = supply.blank(Item::Table(table))?;
            full_board
                .runs_mut()
                .into_iter()
                .for_each(|run| run.fill(DRAW));
            full_board
        };
        Ok(vec![(Item::Table(table), values)])
    }

    fn solve_cycle(
        &self,
        tables: &[TableId],
        supply: &mut dyn Supply,
    ) -> Result<Vec<(Item, Slab)>> {
        let (mut all_exits, mut ban_sets) = (Vec::new(), Vec::new());
        for &table in tables {
            let (mut exits, taken) = self.exits(table, supply)?;
            let has_bans = Item::ban_sets(self.rules, table).is_some();
            let offer = || self.offer_shuttles(table, &mut exits, &taken, supply);
            ban_sets.push(has_bans.then(offer).transpose()?);
            all_exits.push(exits);
        }
        let mut sides = Vec::new();
        for (&table, exits) in tables.iter().zip(all_exits) {
            sides.push(Side::new(
                self,
                table,
                exits,
                supply.blank(Item::Table(table))?,
            ));
        }
        self.settle(&mut sides, supply)?;
        let mut made = Vec::new();
        for (number, set) in ban_sets.into_iter().enumerate() {
            let Some(set) = set else { continue };
            let (table, spare, twin) = Side::parts(&mut sides, number);
            let moves = self.quiet_moves(table, Input::after_ply(table.twin().layout(), twin));
            self.fill(table, &moves, None, spare, Finish::Best);
            made.extend(self.finish_ban_sets(table, set, spare, twin, supply)?);
        }
        made.extend(sides.into_iter().map(Side::into_table));
        Ok(made)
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
        let values = supply.load(Item::Table(quiet))?;
        let mut out = supply.blank(Item::Table(table))?;
        let moves = Moves {
            action: Action::Place,
            taken: taken.input(),
            ..self.quiet_moves(table, Input::after_ply(quiet.layout(), &values))
        };
        self.fill(table, &moves, None, &mut out, finish);
        Ok(out)
    }

    /// The best move of each position among those that cannot be undone: placements and captures.
    ///
    /// Slides that start a ban are left out, as no plain table holds what they lead to.
    fn exits(&self, table: TableId, supply: &mut dyn Supply) -> Result<(Slab, Taken)> {
        let place = |quiet| self.placements(table, quiet, Finish::Best, supply);
        let placed = table.after_placing().map(place).transpose()?;
        let taken = self.captures(table.twin(), supply)?;
        let (mut exits, finish) = match placed {
            Some(placed) if taken.input().is_none() => return Ok((placed, taken)),
            Some(placed) => (placed, Finish::Improve),
            None => (supply.blank(Item::Table(table))?, Finish::Best),
        };
        let moves = Moves {
            board: self.rules.board(),
            action: self.action(table),
            quiet: None,
            taken: taken.input(),
            without_shuttles: Item::ban_sets(self.rules, table).is_some(),
        };
        self.fill(table, &moves, None, &mut exits, finish);
        Ok((exits, taken))
    }

    fn action(&self, table: TableId) -> Action {
        if table.flies(self.rules) {
            Action::Fly
        } else {
            Action::Slide
        }
    }

    /// The slides or flights that close no mill.
    pub(super) fn quiet_moves<'a>(&self, table: TableId, twin: Input<'a>) -> Moves<'a> {
        Moves {
            board: self.rules.board(),
            action: self.action(table),
            quiet: Some(twin),
            taken: None,
            without_shuttles: false,
        }
    }

    /// One pass: gives each position the best of its `moves` and of its cell in `exits`.
    fn fill<'a>(
        &self,
        table: TableId,
        moves: &Moves<'a>,
        exits: Option<&'a Slab>,
        out: &mut Slab,
        finish: Finish,
    ) {
        let (layout, matrices) = (table.layout(), locked(out));
        self.each_matrix(layout, |pass, number| {
            let shape = Shape::of(&layout.matrices()[number]);
            moves.offer_all(pass, shape);
            if let Some(exits) = exits {
                pass.include(shape, exits.piece(number));
            }
            write_to(&matrices[number], |out| pass.run(shape, out, finish));
        });
    }
}
