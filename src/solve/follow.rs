//! The lists: once little changes, each changed position updates those that can move to it.
//!
//! Each step finds a batch of cells before it reads any, so that the cache misses overlap.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::code::{DRAW, Scale};
use super::grid::{Code, Grid, SharedGrid};
use crate::game::board::{ALL, Board, points};

/// How many changes a thread follows at a time.
const BATCH: usize = 128;

/// A position whose code has changed.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    /// The men of its side to move.
    pub mover: u32,
    /// The other side's.
    pub other: u32,
    /// The code before.
    pub was: u8,
    /// The code after.
    pub now: u8,
}

/// A position that does not win, and whose best move has got worse.
#[derive(Clone, Copy)]
struct Doubt {
    mover: u32,
    other: u32,
    code: u8,
    /// Its code if the moves seen so far were all it had.
    bound: u8,
    /// The men whose moves are yet to be seen, the one in hand, and where it can still go.
    men: u32,
    man: u32,
    targets: u32,
}

/// One side's turn.
pub struct Round<'r, 'a> {
    /// The lines of the board.
    pub board: Board,
    /// Whether the side's men fly.
    pub flies: bool,
    /// The side's values.
    pub values: &'r SharedGrid<'a>,
    /// What its codes count.
    pub scale: Scale,
    /// Its best exits, unless its codes remember them.
    pub exits: Option<Grid<'a>>,
}

fn read_all<C: Code>(cells: &[&C], codes: &mut Vec<u8>) {
    codes.clear();
    codes.extend(cells.iter().map(|cell| cell.read()));
}

impl Round<'_, '_> {
    /// Follows changes to `children`, where the side's quiet moves lead, and lists its own.
    pub fn run<C: Code + Sync>(&self, changes: &[Change], children: &Grid<C>) -> Vec<Change> {
        let batches = changes.par_chunks(BATCH).fold(Vec::new, |mut made, batch| {
            let doubts = self.tell_parents(batch, &mut made);
            self.resolve(doubts, children, &mut made);
            made
        });
        batches.collect::<Vec<_>>().concat()
    }

    #[inline]
    fn reach(&self, man: u32) -> u32 {
        if self.flies {
            ALL
        } else {
            self.board.neighbours(man)
        }
    }

    /// Passes wins on at once, and returns the parents that may now be lost, or lost sooner.
    fn tell_parents(&self, changes: &[Change], made: &mut Vec<Change>) -> Vec<Doubt> {
        let mut parents = Vec::with_capacity(16 * BATCH);
        for child in changes {
            let (men, other) = (child.other, child.mover);
            let [was, now] = [child.was, child.now].map(|code| self.scale.after_quiet(code));
            let empty = ALL & !(men | other);
            // A man that stands in a mill did not get there by a quiet move.
            for man in points(men & !self.board.in_mills(men)) {
                for origin in points(self.reach(1 << man) & empty) {
                    let mover = men ^ 1 << man ^ 1 << origin;
                    parents.push(Change {
                        mover,
                        other,
                        was,
                        now,
                    });
                }
            }
        }
        let (mut cells, mut codes) = (Vec::with_capacity(parents.len()), Vec::new());
        for parent in &parents {
            cells.push(self.values.cell(parent.mover, parent.other));
        }
        read_all(&cells, &mut codes);
        let mut doubts = Vec::new();
        for (
            Change {
                mover,
                other,
                was,
                now,
            },
            code,
        ) in parents.into_iter().zip(codes)
        {
            if now < code.min(DRAW) {
                self.record(mover, other, now, made);
            } else if was <= code && code < now && code >= DRAW {
                let (men, man, targets) = (mover, 0, 0);
                doubts.push(Doubt {
                    mover,
                    other,
                    code,
                    bound: u8::MAX,
                    men,
                    man,
                    targets,
                });
            }
        }
        doubts
    }

    /// Looks at one more move of each doubtful position, until one is as good as before.
    fn resolve<C: Code>(&self, mut doubts: Vec<Doubt>, children: &Grid<C>, made: &mut Vec<Change>) {
        let mut codes = Vec::new();
        if let Some(exits) = &self.exits {
            let exit = |doubt: &Doubt| exits.cell(doubt.mover, doubt.other);
            read_all(&doubts.iter().map(exit).collect::<Vec<_>>(), &mut codes);
        }
        let mut cells = Vec::with_capacity(doubts.len());
        while !doubts.is_empty() {
            let mut seen = codes.iter();
            cells.clear();
            doubts.retain_mut(|doubt| {
                doubt.bound = seen.next().map_or(doubt.bound, |&code| {
                    doubt.bound.min(self.scale.after_quiet(code))
                });
                if doubt.bound <= doubt.code {
                    return false;
                }
                let next = self.next_quiet_move(doubt);
                match next {
                    Some(men) => cells.push(children.cell(doubt.other, men)),
                    None => self.record(doubt.mover, doubt.other, doubt.bound, made),
                }
                next.is_some()
            });
            read_all(&cells, &mut codes);
        }
    }

    /// The mover's men after its next move that closes no mill.
    #[inline(always)]
    fn next_quiet_move(&self, doubt: &mut Doubt) -> Option<u32> {
        let lowest = |set: u32| set & set.wrapping_neg();
        while doubt.targets == 0 {
            doubt.man = Some(lowest(doubt.men)).filter(|&man| man != 0)?;
            doubt.men ^= doubt.man;
            let barred = doubt.mover | doubt.other | self.board.closing(doubt.mover ^ doubt.man);
            doubt.targets = self.reach(doubt.man) & !barred;
        }
        let target = lowest(doubt.targets);
        doubt.targets ^= target;
        Some(doubt.mover ^ doubt.man ^ target)
    }

    /// Stores a code and lists the change, unless another thread has stored one further from
    /// the draw.
    fn record(&self, mover: u32, other: u32, now: u8, made: &mut Vec<Change>) {
        let store = |cell: &AtomicU8| match now {
            ..DRAW => cell.fetch_min(now, Relaxed),
            _ => cell.fetch_max(now, Relaxed),
        };
        let first = self.values.cell(mover, other);
        let was = store(first);
        if was.abs_diff(DRAW) < now.abs_diff(DRAW) {
            made.push(Change {
                mover,
                other,
                was,
                now,
            });
            self.values.for_each_copy(mover, other, |cell| {
                if !std::ptr::eq(cell, first) {
                    store(cell);
                }
            });
        }
    }
}
