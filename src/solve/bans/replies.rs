//! After the sweeps: the values with the mover banned, and then with that side waiting.
//!
//! A ban only hurts its owner. So a waiting state is worth the plain table's value to the
//! opponent, unless one of the replies that leave the ban in force is better. Only those are made.

use rayon::prelude::*;

use super::armies::{Armies, Block};
use super::inputs::after_reply;
use super::shape::{WAITING_PLANES, free_points};
use super::subsets::{self, RANKS, Renumbering};
use crate::Result;
use crate::game::board::{Board, points};
use crate::index::TableId;
use crate::index::symmetry::image;
use crate::solve::code::{DRAW, LOST, Scale, TOO_DEEP, WON, refuse_overflow};
use crate::solve::grid::Grid;
use crate::solve::{Item, Slab, Solver, Supply};

/// What the waiting side's ban adds for a mover that has a ban too: the code that its best reply
/// gives, the code that its second best gives, and the [`edge_number`] of the best.
type Relief = [u8; WAITING_PLANES - 1];

/// Tells apart the lines between neighbouring points. `edge` holds both ends.
fn edge_number(edge: u32) -> u8 {
    let (low, high) = (edge.trailing_zeros(), edge.ilog2());
    (3 * low + u32::from(high - low > 1) + u32::from(high - low > 7)) as u8
}

struct Replying<'a> {
    board: Board,
    scale: Scale,
    /// Whether a ban ends when its man's mill loses a man.
    ban_needs_mill: bool,
    /// Whether the opponent's men fly.
    flies: bool,
    states: Vec<u32>,
    /// The banned side's best quiet moves, and the opponent's plain values.
    quiet: Grid<'a>,
    plain: Grid<'a>,
    /// The sets that a capture leads to, each with its blocks.
    banned: Option<(&'static Armies, &'a Slab)>,
    both_banned: Option<(&'static Armies, &'a Slab)>,
}

/// A man whose capture leaves the ban in force, and the block that this leads to.
struct Victim<'a> {
    army_after: u32,
    there: Renumbering,
    codes: &'a [u8],
}

impl Victim<'_> {
    #[inline]
    fn code(&self, ranks: &[u16], state: u32) -> u8 {
        self.codes[usize::from(ranks[self.there.of(state) as usize])]
    }
}

/// What the opponent's best capture leads to, once its men stand as in `state`.
#[inline]
fn best_capture(victims: &[Victim], state: u32) -> u8 {
    let ranks = &RANKS[..];
    victims
        .iter()
        .map(|victim| victim.code(ranks, state))
        .fold(0, u8::max)
}

/// A reply that closes a mill: the rank of its state, its [`edge_number`], and its packed ends.
type Closing = (u16, u8, u32);

/// The worths of a state's two best capturing replies, and the [`edge_number`] of the best.
#[derive(Clone, Copy, Default)]
struct Captures {
    best: u8,
    second: u8,
    edge: u8,
}

/// A thread's memory. The `by_state` lists stay zero for sets of any other number of men.
struct Scratch {
    quiet_by_state: Vec<u8>,
    capture_by_state: Vec<u8>,
    mills_by_state: Vec<u32>,
    mills: Vec<u32>,
    best_quiet: Vec<u8>,
    captures: Vec<Captures>,
}

impl Solver {
    /// Turns `set`, the other exits of each banned state, into both of the table's ban sets.
    pub(in crate::solve) fn finish_ban_sets(
        &self,
        table: TableId,
        mut set: Slab,
        best_quiet: &Slab,
        twin: &Slab,
        supply: &mut dyn Supply,
    ) -> Result<[(Item, Slab); 2]> {
        let [banned, both] = after_reply(self.rules, table);
        let banned = banned.map(|set| supply.load(set)).transpose()?;
        let both = both.map(|set| supply.load(set)).transpose()?;
        let mut waiting = supply.blank(Item::WaitingBanned(table))?;
        let (bits, armies) = (free_points(table), |men| Armies::of(self.rules, men));
        let replying = Replying {
            board: self.rules.board(),
            scale: self.scale(table),
            ban_needs_mill: self.rules.ban_needs_mill(),
            flies: table.twin().flies(self.rules),
            states: subsets::all(bits, table.other.into()).collect(),
            quiet: Grid::new(table.layout(), best_quiet),
            plain: Grid::new(table.twin().layout(), twin),
            banned: banned.as_deref().map(|set| (armies(table.mover - 1), set)),
            both_banned: both.as_deref().map(|set| (armies(table.other), set)),
        };
        let scratch = || Scratch {
            quiet_by_state: vec![0; 1 << bits],
            capture_by_state: vec![0; 1 << bits],
            mills_by_state: vec![0; 1 << bits],
            mills: Vec::new(),
            best_quiet: Vec::new(),
            captures: Vec::new(),
        };
        let blocks = (
            armies(table.mover).blocks(),
            set.pieces_mut(),
            waiting.pieces_mut(),
        );
        let overflows =
            blocks
                .into_par_iter()
                .map_init(scratch, |scratch, (block, codes, waiting)| {
                    replying.finish_block(block, codes, waiting, scratch)
                });
        refuse_overflow(overflows.any(|overflowed| overflowed))?;
        Ok([
            (Item::MoverBanned(table), set),
            (Item::WaitingBanned(table), waiting),
        ])
    }
}

impl Replying<'_> {
    /// Fills one block of each set, and says whether a depth overflowed.
    fn finish_block(
        &self,
        block: &Block,
        codes: &mut [u8],
        waiting: &mut [u8],
        scratch: &mut Scratch,
    ) -> bool {
        let on_board = Renumbering::to_board(block.free());
        self.add_quiet_moves(block, codes, &on_board);
        if block.is_shuttle {
            let (values, reliefs) = waiting.split_at_mut(self.states.len());
            let cell = |&state: &u32| self.plain.cell(on_board.of(state), block.army);
            let cells: Vec<_> = self.states.iter().map(cell).collect();
            for (value, &plain) in values.iter_mut().zip(cells) {
                *value = plain;
            }
            self.store(values);
            self.find_replies(block, codes, &on_board, scratch);
            let reliefs: &mut [Relief] = reliefs.as_chunks_mut().0;
            let replies = scratch
                .best_quiet
                .iter()
                .zip(&scratch.captures)
                .zip(&scratch.mills);
            for ((value, relief), ((&quiet, captures), &mills)) in
                values.iter_mut().zip(reliefs).zip(replies)
            {
                let code = |capture| self.as_stored(self.scale.after_best(quiet, capture));
                let [best, second] = match quiet | captures.best {
                    0 => [LOST; 2],
                    _ => [code(captures.best), code(captures.second)],
                };
                *value = best.min(*value);
                // What is never read is left alike, to compress well. A banned side has a mill.
                let edge = captures.edge * u8::from(best != second);
                *relief = if mills == 0 {
                    [LOST, LOST, 0]
                } else {
                    [best, second, edge]
                };
            }
        }
        self.store(codes);
        self.scale == Scale::Depth && (codes.contains(&TOO_DEEP) || waiting.contains(&TOO_DEEP))
    }

    /// Turns each state's best other exit into its code with the mover banned.
    fn add_quiet_moves(&self, block: &Block, codes: &mut [u8], on_board: &Renumbering) {
        // No quiet move is nearer to a capture than one that wins at once.
        let enough = if self.scale == Scale::Depth {
            u8::MAX
        } else {
            DRAW
        };
        let cell = |(&state, &exit): (&u32, &u8)| match exit > enough {
            true => &0,
            false => self.quiet.cell(block.army, on_board.of(state)),
        };
        let cells: Vec<_> = self.states.iter().zip(&*codes).map(cell).collect();
        let quiet: Vec<u8> = cells.into_iter().copied().collect();
        for (code, quiet) in codes.iter_mut().zip(quiet) {
            *code = self.scale.after_best(quiet, *code);
        }
    }

    fn store(&self, codes: &mut [u8]) {
        if self.scale != Scale::Depth {
            codes
                .iter_mut()
                .for_each(|code| *code = self.as_stored(*code));
        }
    }

    /// Only captures lead into a finished set, so its quiet distances are dropped, to compress well.
    #[inline(always)]
    fn as_stored(&self, code: u8) -> u8 {
        match (self.scale, code) {
            (Scale::Depth, _) | (_, DRAW) => code,
            (_, ..DRAW) => WON,
            _ => LOST,
        }
    }

    /// Leaves in `scratch` each state's best replies that keep the ban in force.
    fn find_replies(
        &self,
        block: &Block,
        codes: &[u8],
        on_board: &Renumbering,
        scratch: &mut Scratch,
    ) {
        let (lines, victims) = (
            subsets::packed_lines(self.board, block.free()),
            self.victims(block),
        );
        subsets::find_mills(&self.states, &lines, &mut scratch.mills);
        scratch.best_quiet.clear();
        scratch.best_quiet.resize(self.states.len(), 0);
        scratch.captures.clear();
        scratch
            .captures
            .resize(self.states.len(), Captures::default());
        let closings = match self.scale {
            Scale::Depth => self.try_every_reply(block, codes, (&lines, &victims), scratch),
            Scale::Quiet(_) => {
                self.retract_good_replies(block, codes, (on_board, &victims), scratch)
            }
        };
        for (at, number, edge) in closings {
            let at = usize::from(at);
            let (state, captures) = (self.states[at], &mut scratch.captures[at]);
            let mut worth = scratch.capture_by_state[(state ^ edge) as usize];
            // The replier's own ban can only lower this, so it matters only if this does.
            if scratch.mills[at] & edge != 0
                && worth > captures.second
                && self.scale.after_exit(worth)
                    < self.as_stored(self.scale.after_quiet(scratch.best_quiet[at]))
            {
                worth = self.shuttle_reply(block, &victims, on_board, state, edge);
            }
            captures.second = captures.second.max(worth.min(captures.best));
            captures.edge = if worth > captures.best {
                number
            } else {
                captures.edge
            };
            captures.best = captures.best.max(worth);
        }
    }

    /// Finds each state's best quiet reply, and lists the replies that close a mill.
    fn try_every_reply(
        &self,
        block: &Block,
        codes: &[u8],
        (lines, victims): (&[u32], &[Victim]),
        scratch: &mut Scratch,
    ) -> Vec<Closing> {
        for ((&state, &mills), &code) in self.states.iter().zip(&scratch.mills).zip(codes) {
            scratch.quiet_by_state[state as usize] = code;
            scratch.mills_by_state[state as usize] = mills;
            if mills != 0 {
                scratch.capture_by_state[state as usize] = best_capture(victims, state);
            }
        }
        let mut closings = Vec::new();
        for (number, edge) in self.edges(block.free()) {
            let may_close = lines.iter().any(|line| (line & edge).count_ones() == 1);
            let (quiet, mills) = (&scratch.quiet_by_state[..], &scratch.mills_by_state[..]);
            let bests = scratch.best_quiet.iter_mut().zip(&self.states);
            if !may_close {
                bests.for_each(|(best, state)| *best = quiet[(state ^ edge) as usize].max(*best));
                continue;
            }
            let mut count = closings.len();
            closings.resize(count + self.states.len(), (0, number, edge));
            for (at, (best, state)) in bests.enumerate() {
                let after = (state ^ edge) as usize;
                let closes = mills[after] & edge != 0;
                *best = (quiet[after] * u8::from(!closes)).max(*best);
                closings[count].0 = at as u16;
                count += usize::from(closes);
            }
            closings.truncate(count);
        }
        closings
    }

    /// The same where only outcomes matter, so that the replies that lose can be left out. A side
    /// with two mills mostly wins, so this works back from the few states where it does not.
    fn retract_good_replies(
        &self,
        block: &Block,
        codes: &[u8],
        (on_board, victims): (&Renumbering, &[Victim]),
        scratch: &mut Scratch,
    ) -> Vec<Closing> {
        let (mut reach, mut closings, ranks) = ([0; 32], Vec::new(), &RANKS[..]);
        for (_, edge) in self.edges(block.free()) {
            points(edge).for_each(|end| reach[end as usize] |= edge ^ 1 << end);
        }
        for ((&state, &mills), &code) in self.states.iter().zip(&scratch.mills).zip(codes) {
            let retractions = |men: u32| {
                let edges = move |man: u32| {
                    points(reach[man as usize] & !state).map(move |from| 1 << man | 1 << from)
                };
                points(men)
                    .flat_map(edges)
                    .map(|edge: u32| (ranks[(state ^ edge) as usize], edge))
            };
            if self.scale.after_quiet(code) <= DRAW {
                retractions(state & !mills).for_each(|(at, _)| {
                    let best = &mut scratch.best_quiet[usize::from(at)];
                    *best = code.max(*best);
                });
            }
            if mills != 0
                && let worth @ DRAW.. = best_capture(victims, state)
            {
                scratch.capture_by_state[state as usize] = worth;
                retractions(mills).for_each(|(at, edge)| {
                    closings.push((at, edge_number(on_board.of(edge)), edge))
                });
            }
        }
        closings
    }

    /// The pairs of free points that the opponent can move between: numbered, and packed.
    fn edges(&self, free: u32) -> impl Iterator<Item = (u8, u32)> {
        points(free).flat_map(move |low| {
            let reach = if self.flies {
                free
            } else {
                self.board.neighbours(1 << low) & free
            };
            let edges = points(reach >> low >> 1).map(move |step| 1 << low | 2 << (low + step));
            edges.map(move |edge| (edge_number(edge), subsets::packed(edge, free)))
        })
    }

    fn victims(&self, block: &Block) -> Vec<Victim<'_>> {
        let Some((armies, set)) = self.banned else {
            return Vec::new();
        };
        let men = points(self.board.removable(block.army) & !block.from);
        men.map(|man| block.army ^ 1 << man)
            .filter(|army| self.board.closing(army ^ block.from) & block.to != 0)
            .filter(|&army| !self.ban_needs_mill || self.board.in_mills(army) & block.from != 0)
            .map(|army_after| {
                let (number, symmetry) = armies.find(army_after, block.from, block.to);
                let its_free = armies.blocks()[number].free();
                let there = Renumbering::to_block(block.free(), symmetry, its_free);
                Victim {
                    army_after,
                    there,
                    codes: set.piece(number),
                }
            })
            .collect()
    }

    /// The worth of a reply that is a shuttle itself, and so leaves both sides banned.
    fn shuttle_reply(
        &self,
        block: &Block,
        victims: &[Victim],
        on_board: &Renumbering,
        state: u32,
        edge: u32,
    ) -> u8 {
        let Some((armies, set)) = self.both_banned else {
            return 0;
        };
        let (after, ranks) = (state ^ edge, &RANKS[..]);
        let (landed, left) = (on_board.of(after & edge), on_board.of(state & edge));
        let (number, symmetry) = armies.find(on_board.of(after), landed, left);
        let (free, waiting) = (armies.blocks()[number].free(), set.piece(number));
        let reliefs: &[Relief] = waiting[waiting.len() / WAITING_PLANES..].as_chunks().0;
        let banned_edge = edge_number(image(symmetry, block.from | block.to));
        let code = |victim: &Victim| {
            let state = subsets::packed(image(symmetry, victim.army_after), free);
            let [best, second, best_edge] = reliefs[usize::from(ranks[state as usize])];
            let relief = if best_edge == banned_edge {
                second
            } else {
                best
            };
            victim.code(ranks, after).min(relief)
        };
        victims.iter().map(code).fold(0, u8::max)
    }
}
