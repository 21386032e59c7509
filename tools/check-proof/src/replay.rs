//! Playing the file's moves against every defence.
//!
//! A *stage* is the positions with given numbers of men in hand and on the board. A placement or a
//! capture leads to a later stage. Within one, the file gives each position of the winner's a rank,
//! which must fall from each to the next. So no game is endless, and by taking stages in order and
//! ranks from the highest, every line into a position is known before the position is left.

use std::collections::BTreeMap;
use std::mem::take;

use crate::file::{Claim, Reader};
use crate::key::{Key, Symmetries, position_of};
use crate::rules::*;

/// What the replay saw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    /// The winner's positions, up to symmetry.
    pub positions: u64,
    /// The plies of the longest game.
    pub longest_game: u32,
    /// The highest count of quiet plies in a row.
    pub longest_quiet_run: u32,
    /// The same while a side has exactly three men.
    pub longest_quiet_run_at_three: u32,
    /// Whether some game ends on a full board.
    pub meets_full_board: bool,
}

/// The most plies, and the highest count of quiet plies, of any line that reaches a position.
#[derive(Clone, Copy, Default)]
struct Reach {
    plies: u32,
    count: u32,
}

/// Positions that lines have reached. A list takes half the memory of a map, repeats and all.
#[derive(Default)]
struct Pile {
    entries: Vec<(Key, Reach)>,
    merged: usize,
}

impl Pile {
    fn add(&mut self, key: Key, reach: Reach) {
        self.entries.push((key, reach));
        if self.entries.len() > self.merged + self.merged / 2 {
            self.merge();
        }
    }

    fn merge(&mut self) {
        self.entries.sort_by_key(|&(key, _)| key);
        self.entries.dedup_by(|(key, reach), (kept_key, kept)| {
            if key == kept_key {
                (kept.plies, kept.count) = (kept.plies.max(reach.plies), kept.count.max(reach.count));
            }
            key == kept_key
        });
        self.merged = self.entries.len();
    }

    /// Each position once, in the order of their keys.
    fn in_order(mut self) -> Vec<(Key, Reach)> {
        self.merge();
        self.entries.shrink_to_fit();
        self.entries
    }
}

/// The winner's and the loser's men in hand, then on the board. Play goes from greater to less.
type Stage = ([u8; 2], [u32; 2]);

pub type Listener<'a> = &'a mut dyn FnMut(&Position, Move) -> Result<(), String>;

struct Replay<'a> {
    claim: &'a Claim,
    symmetries: Symmetries,
    /// The positions still to be looked at, by stage and side to move.
    arrivals: BTreeMap<Stage, [Pile; 2]>,
    figures: Figures,
}

pub fn replay(claim: &Claim, mut reader: Reader, listener: Listener) -> Result<Figures, String> {
    let (symmetries, figures) = (Symmetries::new(&claim.rules), Figures::default());
    let mut replay = Replay { claim, symmetries, arrivals: BTreeMap::new(), figures };
    replay.arrive(&claim.start, Reach { plies: 0, count: claim.count })?;
    while let Some((&stage, _)) = replay.arrivals.last_key_value() {
        replay.stage(stage, &mut reader, listener)?;
        replay.arrivals.remove(&stage);
    }
    match reader.is_at_end() {
        true => Ok(replay.figures),
        false => Err("it goes on after the last position that a defence reaches".into()),
    }
}

impl Replay<'_> {
    fn fault(&self, what: &str, at: &Position, count: u32) -> String {
        format!("{what}: {}", self.claim.position_text(at, count))
    }

    /// Ends a line that has reached a position, or keeps the position for its stage.
    fn arrive(&mut self, at: &Position, reach: Reach) -> Result<(), String> {
        let (rules, figures) = (&self.claim.rules, &mut self.figures);
        figures.longest_game = figures.longest_game.max(reach.plies);
        if at.total(LOSER) < 3 {
            return Ok(());
        }
        let at_three = at.total(WINNER) == 3 || at.total(LOSER) == 3;
        let runs = [reach.count, if at_three { reach.count } else { 0 }];
        figures.longest_quiet_run = figures.longest_quiet_run.max(runs[0]);
        figures.longest_quiet_run_at_three = figures.longest_quiet_run_at_three.max(runs[1]);
        let is_full = at.empty() == 0 && !at.pending;
        figures.meets_full_board |= is_full;
        if at.total(WINNER) < 3 {
            return Err(self.fault("the winner is left with two men", at, 0));
        }
        if (0..2).any(|clock| rules.clocks[clock] != 0 && runs[clock] >= rules.clocks[clock].into()) {
            return Err(self.fault("a quiet run outlasts the clock", at, reach.count));
        }
        if is_full && !(rules.has(FULL_BOARD_LOSES) && at.turn == LOSER) {
            return Err(self.fault("a full board is counted as a win", at, 0));
        }
        let stage = self.arrivals.entry((at.hands, at.men.map(u32::count_ones))).or_default();
        stage[at.turn].add(self.symmetries.least(at), reach);
        Ok(())
    }

    fn play(&mut self, at: &Position, mv: Move, reach: Reach) -> Result<(), String> {
        let count = if mv.is_quiet() { reach.count + 1 } else { 0 };
        self.arrive(&self.claim.rules.play(at, mv), Reach { plies: reach.plies + 1, count })
    }

    fn take_arrivals(&mut self, stage: Stage, turn: usize) -> Vec<(Key, Reach)> {
        take(&mut self.arrivals.entry(stage).or_default()[turn]).in_order()
    }

    fn stage(&mut self, stage: Stage, reader: &mut Reader, listener: Listener) -> Result<(), String> {
        let (rules, mut moves) = (&self.claim.rules, Vec::new());
        let mut ranks = Vec::<(Key, u8)>::new();
        let mut unplayed = BTreeMap::<u8, Pile>::new();
        let mut last_played = None;
        loop {
            // Every defence. A loser with no move has lost.
            for (key, reach) in self.take_arrivals(stage, LOSER) {
                let at = position_of(key, stage.0, LOSER);
                rules.list_moves(&at, &mut moves);
                moves.iter().try_for_each(|&mv| self.play(&at, mv, reach))?;
            }
            // Each must lead to a lower rank than the one just played.
            let known = ranks.len();
            for (key, reach) in self.take_arrivals(stage, WINNER) {
                let at = position_of(key, stage.0, WINNER);
                let rank = match ranks[..known].binary_search_by_key(&key, |&(key, _)| key) {
                    Ok(place) => ranks[place].1,
                    Err(_) => {
                        rules.list_moves(&at, &mut moves);
                        let unanswered = || self.fault("a defence has no answer", &at, 0);
                        let rank = reader.rank(&moves).ok_or_else(unanswered)?;
                        ranks.push((key, rank));
                        rank
                    }
                };
                if last_played.is_some_and(|played| rank >= played) {
                    return Err(self.fault("the rank does not fall, which allows a cycle", &at, 0));
                }
                unplayed.entry(rank).or_default().add(key, reach);
            }
            ranks.sort();
            // The winner's moves of the highest rank. Those of rank 0 leave the stage.
            let Some((rank, pile)) = unplayed.pop_last() else {
                return Ok(());
            };
            for (key, reach) in pile.in_order() {
                let at = position_of(key, stage.0, WINNER);
                rules.list_moves(&at, &mut moves);
                moves.retain(|mv| mv.is_quiet() == (rank > 0));
                let illegal = || self.fault("the winner's move is illegal or missing", &at, 0);
                let mv = reader.choice(&at, &mut moves).ok_or_else(illegal)?;
                listener(&at, mv)?;
                self.figures.positions += 1;
                self.play(&at, mv, reach)?;
            }
            last_played = Some(rank);
        }
    }
}
