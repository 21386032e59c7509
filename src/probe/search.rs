//! The values of positions that no table holds: those with a ban or a pending capture.
//!
//! A ban is born in a capture, so play reaches the tables again after finitely many plies. The
//! search asks only "is the score at least this?", first of the outcome and then of the depth, and
//! so reads a depth page only where the outcome does not settle the question.

use rustc_hash::FxHashMap;

use super::pages::Pages;
use crate::store::Part;
use crate::{Error, Outcome, Position, Result, Value};

/// A value as a number: `WON - n` for a win in `n` plies, its negative for a loss, 0 for a draw.
/// As a bound, 1 stands for any win and -1 for any loss.
type Score = i32;
const WON: Score = 1 << 16;

/// The memo starts afresh past this many positions, so that a long batch takes bounded memory.
const MOST_REMEMBERED: usize = 1 << 18;

/// The least and the most that a score can be.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    least: Score,
    most: Score,
}

impl Bounds {
    /// All that is known of a position whose mover has a move.
    const IN_PLAY: Bounds = Bounds {
        least: 2 - WON,
        most: WON - 1,
    };

    fn of(value: Value) -> Bounds {
        let plies = value.plies().map(Score::from);
        let (least, most) = match (value.outcome(), plies) {
            (Outcome::Win, Some(plies)) => (WON - plies, WON - plies),
            (Outcome::Win, None) => (1, WON - 1),
            (Outcome::Draw, _) => (0, 0),
            (Outcome::Loss, Some(plies)) => (plies - WON, plies - WON),
            (Outcome::Loss, None) => (-WON, -1),
        };
        Bounds { least, most }
    }

    /// The bounds of the move that led to a position with these.
    fn one_ply_earlier(self) -> Bounds {
        let earlier = |score: Score| match score {
            -1..=1 => -score,
            _ => score.signum() - score,
        };
        Bounds {
            least: earlier(self.most),
            most: earlier(self.least),
        }
    }

    fn narrowed(self, other: Bounds) -> Bounds {
        Bounds {
            least: self.least.max(other.least),
            most: self.most.min(other.most),
        }
    }

    fn settle(self, target: Score) -> bool {
        self.least >= target || self.most < target
    }
}

/// A move reaches `target` exactly if the position after it fails to reach this.
fn target_of_reply(target: Score) -> Score {
    match target {
        0 | 1 => 1 - target,
        2.. => -target,
        _ => 2 - target,
    }
}

/// Why a question about the depth has no answer.
enum Stop {
    NoDepths,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

/// Whether a table holds the position as it stands. Its idle bans must have been dropped.
#[inline]
pub(super) fn is_plain(position: &Position) -> bool {
    !position.has_ban() && !position.capture_pending()
}

/// A search, whose memo serves any number of positions.
pub(super) struct Search<'a> {
    pages: &'a Pages,
    memo: FxHashMap<Position, Bounds>,
}

impl Search<'_> {
    pub fn new(pages: &Pages) -> Search<'_> {
        Search {
            pages,
            memo: FxHashMap::default(),
        }
    }

    /// The value of a position that is not over: its outcome, and with `Part::Depth` its depth
    /// unless that needs a `.depth` file that is missing.
    pub fn value(&mut self, position: &Position, part: Part) -> Result<Value> {
        if self.memo.len() > MOST_REMEMBERED {
            self.memo.clear();
        }
        let mut value = Value::DRAW;
        let searched = self.outcome(position).and_then(|outcome| {
            value = Value::without_depth(outcome);
            if part == Part::Depth && outcome != Outcome::Draw {
                value = self.depth(position, outcome)?;
            }
            Ok(())
        });
        match searched {
            Ok(()) | Err(Stop::NoDepths) => Ok(value),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    fn outcome(&mut self, position: &Position) -> Result<Outcome, Stop> {
        let likely_won = self.unbanned(position, Part::Wdl)? > 0;
        let mut bounds = Bounds::IN_PLAY;
        for target in if likely_won { [1, 0] } else { [0, 1] } {
            if !bounds.settle(target) {
                bounds = bounds.narrowed(self.test(position, target)?);
            }
        }
        Ok(match bounds {
            Bounds { least: 1.., .. } => Outcome::Win,
            Bounds { most: ..0, .. } => Outcome::Loss,
            _ => Outcome::Draw,
        })
    }

    fn depth(&mut self, position: &Position, outcome: Outcome) -> Result<Value, Stop> {
        let mut bounds = Bounds::of(Value::without_depth(outcome)).narrowed(Bounds::IN_PLAY);
        let mut target = self.unbanned(position, Part::Depth)?;
        while bounds.least < bounds.most {
            target = target.clamp(bounds.least + 1, bounds.most);
            bounds = bounds.narrowed(self.test(position, target)?);
        }
        // Only tables that contradict each other could leave the bounds on no depth.
        let value = u16::try_from(WON - bounds.least.abs()).map(Value::in_plies);
        (value.ok().filter(|value| value.outcome() == outcome)).ok_or(Stop::NoDepths)
    }

    /// The score that the position would have without its bans: most often it is the true one.
    fn unbanned(&self, position: &Position, part: Part) -> Result<Score> {
        if position.capture_pending() {
            return Ok(0);
        }
        let slot = self.pages.locate(position)?;
        let bounds = Bounds::of(self.pages.value_of(position, slot, part)?);
        Ok(0.clamp(bounds.least, bounds.most))
    }

    /// Bounds that settle whether the position's score is at least `target`.
    fn test(&mut self, position: &Position, target: Score) -> Result<Bounds, Stop> {
        let mut bounds = self.without_search(position, target)?;
        if !bounds.settle(target) {
            bounds = bounds.narrowed(self.test_moves(position, target)?);
            self.memo.insert(*position, bounds);
        }
        Ok(bounds)
    }

    fn test_moves(&mut self, position: &Position, target: Score) -> Result<Bounds, Stop> {
        let reply_target = target_of_reply(target);
        // Where the waiting side alone is banned, the table has said that every move would fail
        // without that ban. So the moves that end it need no look-up.
        let only_waiter_banned = !position.capture_pending()
            && position.ban(position.turn()).is_none()
            && position.has_ban();
        let mut best = Bounds {
            least: -WON,
            most: match only_waiter_banned {
                true => self.in_table(position, target)?.most,
                false => -WON,
            },
        };
        let mut reaches_target = |reply: Bounds| {
            let bounds = reply.one_ply_earlier();
            best.least = best.least.max(bounds.least);
            best.most = best.most.max(bounds.most);
            (bounds.least >= target).then_some(Bounds {
                most: WON,
                ..bounds
            })
        };
        // One look-up may spare a whole search, so every move gets that first.
        let mut open = Vec::new();
        for mv in position.legal_moves() {
            let next = position.play_unchecked(mv);
            if only_waiter_banned && next.ban(next.turn()).is_none() {
                continue;
            }
            let reply = self.without_search(&next, reply_target)?;
            if !reply.settle(reply_target) {
                open.push(next);
            } else if let Some(bounds) = reaches_target(reply) {
                return Ok(bounds);
            }
        }
        for next in self.likeliest_first(open, reply_target)? {
            if let Some(bounds) = reaches_target(self.test(&next, reply_target)?) {
                return Ok(bounds);
            }
        }
        Ok(best)
    }

    /// Orders positions by their scores without bans, the worst for their mover first.
    fn likeliest_first(&self, positions: Vec<Position>, target: Score) -> Result<Vec<Position>> {
        let part = match target {
            0 | 1 => Part::Wdl,
            _ => Part::Depth,
        };
        let mut scored = (positions.into_iter())
            .map(|position| Ok((self.unbanned(&position, part)?, position)))
            .collect::<Result<Vec<_>>>()?;
        scored.sort_by_key(|&(score, _)| score);
        Ok(scored.into_iter().map(|(_, position)| position).collect())
    }

    /// What the rules, the memo and the position's own table say. It settles a plain position.
    fn without_search(&self, position: &Position, target: Score) -> Result<Bounds, Stop> {
        if let Some(value) = position.game_over() {
            return Ok(Bounds::of(value));
        }
        if is_plain(position) {
            return self.in_table(position, target);
        }
        let known = self.memo.get(position).copied().unwrap_or(Bounds::IN_PLAY);
        if known.settle(target) || position.capture_pending() {
            return Ok(known);
        }
        // A ban only hurts its owner, so with one ban the table's score is a bound.
        let banned = [position.turn(), !position.turn()].map(|side| position.ban(side).is_some());
        Ok(known.narrowed(match banned {
            [true, false] => Bounds {
                least: -WON,
                ..self.in_table(position, target)?
            },
            [false, true] => Bounds {
                most: WON,
                ..self.in_table(position, target)?
            },
            _ => Bounds::IN_PLAY,
        }))
    }

    /// Bounds that settle `target` for the position without its bans.
    fn in_table(&self, position: &Position, target: Score) -> Result<Bounds, Stop> {
        let slot = self.pages.locate(position)?;
        for part in [Part::Wdl, Part::Depth] {
            let bounds = Bounds::of(self.pages.value_of(position, slot, part)?);
            if bounds.settle(target) {
                return Ok(bounds);
            }
        }
        Err(Stop::NoDepths)
    }
}
