//! Before the sweeps: each shuttle is offered to the exits, at its value under the ban it starts.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::armies::{Armies, Block, closing_slides};
use super::inputs::after_shuttle;
use super::shape::free_points;
use super::subsets::{self, RANKS, Renumbering};
use crate::game::board::{Board, points, takeable};
use crate::index::TableId;
use crate::solve::captures::Taken;
use crate::solve::code::{DRAW, LOST};
use crate::solve::grid::{Code, Grid, SharedGrid};
use crate::solve::{Item, Slab, Solver, Supply};
use crate::{Distance, Result};

struct Offering<'a> {
    board: Board,
    /// Whether only the outcome of an exit matters.
    outcomes_only: bool,
    armies: &'static Armies,
    exits: SharedGrid<'a>,
    taken: &'a (dyn Fn(u32, u32) -> u8 + Sync),
    /// The waiting set that the shuttles lead to, unless any capture wins.
    lower: Option<&'a Slab>,
    /// The states of a block, and of one in that set.
    states: Vec<u32>,
    lower_states: Vec<u32>,
}

impl Solver {
    /// Adds the shuttles to `exits`. Returns each banned state's best exit but the banned one.
    pub(in crate::solve) fn offer_shuttles(
        &self,
        table: TableId,
        exits: &mut Slab,
        taken: &Taken,
        supply: &mut dyn Supply,
    ) -> Result<Slab> {
        let lower = after_shuttle(table)
            .map(|set| supply.load(set))
            .transpose()?;
        let mut other_exits = supply.blank(Item::MoverBanned(table))?;
        let (bits, men) = (free_points(table), u32::from(table.other));
        let offering = Offering {
            board: self.rules.board(),
            outcomes_only: self.distance == Distance::Capture,
            armies: Armies::of(self.rules, table.mover),
            exits: Grid::shared(table.layout(), exits),
            taken: &|victim, taker| taken.code(self.beyond_exits(table).packing(), victim, taker),
            lower: lower.as_deref(),
            states: subsets::all(bits, men).collect(),
            lower_states: subsets::all(bits, men - 1).collect(),
        };
        let blocks = offering.armies.blocks().iter();
        let mut blocks: Vec<_> = blocks.zip(other_exits.pieces_mut()).collect();
        // One thread takes a whole army, so no other touches the exits of its positions.
        blocks
            .par_chunk_by_mut(|a, b| a.0.army == b.0.army)
            .for_each_init(
                || vec![0; 1 << bits],
                |by_state, army| offering.offer_army(army, by_state),
            );
        Ok(other_exits)
    }
}

impl Offering<'_> {
    fn offer_army(&self, blocks: &mut [(&Block, &mut [u8])], by_state: &mut [u8]) {
        let mut shuttles = Vec::new();
        // No ban but that of a man in no mill can forbid a plain capture.
        let keeps_plain_exits = blocks.iter().all(|(block, _)| block.is_shuttle);
        for (block, other_exits) in &mut *blocks {
            let on_board = Renumbering::to_board(block.free());
            let opponents = self.states.iter().map(|&state| on_board.of(state));
            if block.is_shuttle {
                let cells: Vec<_> = opponents
                    .map(|men| self.exits.cell(block.army, men))
                    .collect();
                for (exit, cell) in other_exits.iter_mut().zip(cells) {
                    *exit = cell.read();
                }
                let is_moot = |at: usize| keeps_plain_exits && other_exits[at] > DRAW;
                shuttles.push((*block, on_board, self.worths(block, by_state, is_moot)));
            } else {
                for (exit, men) in other_exits.iter_mut().zip(opponents) {
                    *exit = self.other_plain_capture(block, men);
                }
            }
        }
        let shuttle_blocks = blocks.iter().filter(|(block, _)| block.is_shuttle);
        for ((shuttle, on_board, worths), (_, plain_exits)) in shuttles.iter().zip(shuttle_blocks) {
            let offers = self.states.iter().zip(worths).zip(&**plain_exits);
            for ((&state, &worth), _) in offers.filter(|((_, worth), plain)| worth > plain) {
                self.exits
                    .for_each_copy(shuttle.army, on_board.of(state), |exit| {
                        exit.store(exit.read().max(worth), Relaxed);
                    });
            }
        }
        for (shuttle, _, worths) in &shuttles {
            for (block, other_exits) in &mut *blocks {
                if !std::ptr::eq(*block, *shuttle) {
                    self.offer_to_block(shuttle, worths, block, other_exits);
                }
            }
        }
    }

    /// The worth of a shuttle in each of its states, with the best man taken. Where only outcomes
    /// matter, it is 0 if it loses or the state `is_moot`.
    ///
    /// Only states with a man fewer are ever set in `by_state`, so the others stand for no move.
    fn worths(
        &self,
        shuttle: &Block,
        by_state: &mut [u8],
        is_moot: impl Fn(usize) -> bool,
    ) -> Vec<u8> {
        let Some(lower) = self.lower else {
            return vec![LOST; self.states.len()];
        };
        let Block { army, from, to, .. } = *shuttle;
        let (number, symmetry) = self.armies.find(army ^ from ^ to, to, from);
        let its_free = self.armies.blocks()[number].free();
        let there = Renumbering::to_block(shuttle.free(), symmetry, its_free);
        let (values, ranks) = (lower.piece(number), &RANKS[..]);
        let value = |state: u32| values[usize::from(ranks[there.of(state) as usize])];
        let (lines, mut mills) = (
            subsets::packed_lines(self.board, shuttle.free()),
            Vec::new(),
        );
        subsets::find_mills(&self.states, &lines, &mut mills);
        let states = self.states.iter().zip(mills);
        if self.outcomes_only {
            // Most often the first man tried wins.
            let first_win = |(at, (&state, mills)): (usize, (&u32, u32))| {
                let (mut best, mut men) = (
                    0,
                    if is_moot(at) {
                        0
                    } else {
                        takeable(state, mills)
                    },
                );
                while men != 0 && best <= DRAW {
                    best = best.max(value(state ^ (men & men.wrapping_neg())));
                    men &= men - 1;
                }
                best * u8::from(best >= DRAW)
            };
            return states.enumerate().map(first_win).collect();
        }
        for &state in &self.lower_states {
            by_state[state as usize] = value(state);
        }
        let best_capture = |(&state, mills): (&u32, u32)| {
            let removable = takeable(state, mills);
            // Going over every man, safe or not, keeps the loop's length predictable.
            let after = |man: u32| by_state[(state ^ (1 << man & removable)) as usize];
            points(state).map(after).fold(0, u8::max)
        };
        states.map(best_capture).collect()
    }

    /// Offers a shuttle to the states in which the same army is banned from another slide.
    fn offer_to_block(&self, shuttle: &Block, worths: &[u8], block: &Block, exits: &mut [u8]) {
        let (there, ranks) = (
            Renumbering::to_block(block.free(), 0, shuttle.free()),
            &RANKS[..],
        );
        for (exit, &state) in exits.iter_mut().zip(&self.states) {
            if let Some(&rank) = ranks.get(there.of(state) as usize) {
                *exit = worths[usize::from(rank)].max(*exit);
            }
        }
    }

    /// The best capture that is neither a shuttle nor the banned slide.
    fn other_plain_capture(&self, block: &Block, opponent: u32) -> u8 {
        let barred_men = self.board.in_mills(block.army);
        closing_slides(self.board, block.army)
            .filter(|&(from, to)| from & barred_men == 0 && to & opponent == 0)
            .filter(|&slide| slide != (block.from, block.to))
            .map(|(from, to)| (self.taken)(opponent, block.army ^ from ^ to))
            .fold(0, u8::max)
    }
}
