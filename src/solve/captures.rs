//! The captures stage: what each position is worth once the best of the mover's men is taken.

use std::sync::Arc;

use super::code::LOST;
use super::grid::Packing;
use super::moves::{MoveKind, MoveSet};
use super::pass::{Cells, Input, Shape};
use super::simd::Finish;
use super::slab::Slab;
use super::solver::{Solver, Supply, locked, write_to};
use crate::Result;
use crate::game::board::{Board, points};
use crate::index::ring::{RINGS, Ring};
use crate::index::{Layout, Matrix, TableId};

/// Where the moves that close a mill lead, their capture made.
pub enum Taken {
    /// No move closes a mill.
    Nowhere,
    /// Any capture ends the game.
    Won(&'static Layout),
    /// To these values.
    Values(&'static Layout, Arc<Slab>),
}

impl Taken {
    /// As a table that moves lead to.
    pub fn input(&self) -> Option<Input<'_>> {
        match self {
            Taken::Nowhere => None,
            Taken::Won(layout) => Some(Input {
                layout,
                cells: Cells::Lost,
                passed: true,
            }),
            Taken::Values(layout, slab) => Some(Input::after_ply(layout, slab)),
        }
    }

    /// The code of one position, by the men of the side that loses one and of the other.
    pub fn code(&self, packing: Packing, victim: u32, taker: u32) -> u8 {
        match self {
            Taken::Values(layout, slab) => packing.code((layout, slab), victim, taker),
            _ => LOST,
        }
    }
}

impl Solver {
    /// The captures that follow a move to `quiet`'s positions.
    pub(super) fn captures(&self, quiet: TableId, supply: &mut dyn Supply) -> Result<Taken> {
        let layout = quiet.layout();
        let Some(lower) = quiet.after_capture() else {
            return Ok(match quiet {
                TableId { other: ..3, .. } => Taken::Nowhere,
                TableId { mover: 0, .. } => {
                    Taken::Values(layout, supply.load(self.beyond_exits(quiet))?)
                }
                _ => Taken::Won(layout),
            });
        };
        let source = supply.load(self.beyond_exits(lower))?;
        let mut taken = supply.blank(self.beyond_exits(quiet))?;
        let board = self.rules.board();
        let input = Input::after_ply(lower.layout(), &source);
        let moves = MoveSet {
            board,
            action: MoveKind::Lose,
            quiet: Some(Input {
                passed: false,
                ..input
            }),
            taken: None,
            without_shuttles: false,
        };
        let milled = AllInMills::new(
            board,
            quiet.mover,
            (lower.layout(), &source),
            self.beyond_exits(lower).packing(),
        );
        let matrices = locked(&mut taken);
        self.each_matrix(self.beyond_exits(quiet), |pass, number| {
            let matrix = &layout.matrices()[number];
            moves.offer_all(pass, Shape::of(matrix));
            write_to(&matrices[number], |out| {
                pass.run(Shape::of(matrix), out, Finish::Best);
                milled.patch(matrix, out);
            });
        });
        drop(matrices);
        Ok(Taken::Values(layout, Arc::new(taken)))
    }
}

/// The rare armies whose men all stand in mills, so that any of them may be taken.
struct AllInMills<'a> {
    board: Board,
    /// By the men on the middle ring.
    armies: Vec<Vec<u32>>,
    lower: (&'a Layout, &'a Slab),
    packing: Packing,
}

impl<'a> AllInMills<'a> {
    fn new(board: Board, men: u8, lower: (&'a Layout, &'a Slab), packing: Packing) -> Self {
        let lines = board.lines();
        let mut unions = vec![0];
        for line in lines {
            let grown: Vec<u32> = unions.iter().map(|army| army | line).collect();
            unions.extend(
                grown
                    .into_iter()
                    .filter(|army| army.count_ones() <= u32::from(men)),
            );
            unions.sort_unstable();
            unions.dedup();
        }
        let mut armies = vec![Vec::new(); 256];
        for army in unions
            .into_iter()
            .filter(|army| army.count_ones() == u32::from(men))
        {
            armies[usize::from((army >> 8) as u8)].push(army);
        }
        AllInMills {
            board,
            armies,
            lower,
            packing,
        }
    }

    fn patch(&self, matrix: &Matrix, out: &mut [u8]) {
        let middle = RINGS.middles[matrix.middle].ring;
        let (rows, columns) = (&RINGS.kinds[matrix.rows], &RINGS.kinds[matrix.columns]);
        for &army in &self.armies[usize::from(middle.mover)] {
            let [outer, _, inner] = Ring::split(army, 0);
            if outer.men().0 != rows.men.0 {
                continue;
            }
            let holding = |states: &'static [Ring], men: u8| {
                states
                    .iter()
                    .enumerate()
                    .filter(move |(_, ring)| ring.mover == men)
            };
            let columns: Vec<_> = holding(&columns.states, inner.mover).collect();
            for (row, &outer) in holding(&rows.states, outer.mover) {
                for &(column, &inner) in &columns {
                    let (_, taker) = Ring::join([outer, middle, inner]);
                    // A side with no mill takes nothing, so those cells are never read.
                    if self.board.in_mills(taker) != 0 {
                        let after =
                            |man: u32| self.packing.code(self.lower, army ^ 1 << man, taker);
                        let best = points(self.board.removable(army))
                            .map(after)
                            .fold(0, u8::max);
                        self.packing.set(out, matrix.columns, (row, column), best);
                    }
                }
            }
        }
    }
}
