//! Steering a won game clear of a third repetition.
//!
//! Play that brings the next capture nearer at every move repeats nothing. But the game may have
//! been handed over after some shuffling, with positions that it has had twice lying on that road.

use rustc_hash::FxHashMap;

use crate::{Move, Outcome, Position, Side, Tablebase};

/// The most positions whose moves are looked up for one choice.
const MOST_LOOKUPS: u32 = 5_000;

/// What a referee compares. Bans and the count are left out, which errs on the safe side.
pub(super) type Arrangement = ([u32; 2], [u8; 2], Side);

pub(super) fn arrangement(position: &Position) -> Arrangement {
    let men = Side::BOTH.map(|side| position.men(side));
    let hands = Side::BOTH.map(|side| position.hand(side));
    (men, hands, position.turn())
}

struct Pilot<'a> {
    tablebase: &'a Tablebase,
    stop: &'a mut dyn FnMut() -> bool,
    /// How often the game, and the line being tried, have had each position.
    times: FxHashMap<Arrangement, u32>,
    lookups_left: u32,
    /// Whether a line was cut short, so that going deeper could tell more.
    met_horizon: bool,
}

/// The first of the `winning` moves after which the loser is not seen to force a third repetition.
pub(super) fn first_clear(
    tablebase: &Tablebase,
    position: &Position,
    winning: &[Move],
    history: &[Position],
    stop: &mut dyn FnMut() -> bool,
) -> Option<Move> {
    let stock = |at: &Position| Side::BOTH.map(|side| (at.total_men(side), at.hand(side)));
    let mut times = FxHashMap::default();
    for earlier in history.iter().chain([position]) {
        if !earlier.capture_pending() && stock(earlier) == stock(position) {
            *times.entry(arrangement(earlier)).or_default() += 1;
        }
    }
    if times.values().all(|&times| times < 2) {
        return winning.first().copied();
    }
    let mut pilot = Pilot {
        tablebase,
        stop,
        times,
        lookups_left: MOST_LOOKUPS,
        met_horizon: false,
    };
    (winning.iter().copied()).find(|&mv| pilot.seems_clear(position, mv))
}

impl Pilot<'_> {
    /// Looks deeper and deeper, until it knows or has no look-ups left.
    fn seems_clear(&mut self, position: &Position, mv: Move) -> bool {
        for further_moves in 0.. {
            self.met_horizon = false;
            if self.lets_escape(position, mv, further_moves) {
                return false;
            }
            if !self.met_horizon || self.lookups_left == 0 || (self.stop)() {
                break;
            }
        }
        true
    }

    /// Whether, after the winner's `mv`, the loser can force a third repetition before the winner
    /// has made more than `further_moves`.
    fn lets_escape(&mut self, position: &Position, mv: Move, further_moves: u32) -> bool {
        self.repeats_or(position, mv, |pilot, after| {
            after.legal_moves().any(|reply| {
                pilot.repeats_or(after, reply, |pilot, next| {
                    pilot.has_no_way(next, further_moves)
                })
            })
        })
    }

    /// Whether every winning move lets the loser escape.
    fn has_no_way(&mut self, position: &Position, moves_left: u32) -> bool {
        if moves_left == 0 || self.lookups_left == 0 {
            self.met_horizon = true;
            return false;
        }
        self.lookups_left -= 1;
        // A table that fails here fails again, and is reported, if the game gets this far.
        self.tablebase.best_moves(position).is_ok_and(|answer| {
            let mut winning = (answer.moves().iter()).filter(|(_, v)| v.outcome() == Outcome::Win);
            winning.all(|&(mv, _)| self.lets_escape(position, mv, moves_left - 1))
        })
    }

    /// Whether `mv` makes a third repetition, or is quiet and `then` holds after it.
    fn repeats_or(
        &mut self,
        position: &Position,
        mv: Move,
        then: impl FnOnce(&mut Self, &Position) -> bool,
    ) -> bool {
        if !mv.is_quiet() {
            return false;
        }
        let after = position.play_unchecked(mv);
        let before = self.times.get(&arrangement(&after)).copied().unwrap_or(0);
        if before >= 2 {
            return true;
        }
        self.times.insert(arrangement(&after), before + 1);
        let found = then(self, &after);
        match before {
            0 => self.times.remove(&arrangement(&after)),
            _ => self.times.insert(arrangement(&after), before),
        };
        found
    }
}
