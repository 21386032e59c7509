//! The values of positions that no table holds: those with a ban or a pending capture.
//!
//! A ban is born in a capture, so play reaches the tables again after finitely many plies. The
//! search asks only "is the score at least this?", first of the outcome and then of the depth, and
//! so reads a depth page only where the outcome does not settle the question.

use rustc_hash::FxHashMap;

use super::pages::{Detail, Pages};
use crate::index::TableId;
use crate::{Distance, Error, Outcome, Position, Result, Value};

/// A value as a number: `WON - n` for a win in `n` plies, its negative for a loss, 0 for a draw.
/// As a bound, 1 stands for any win and -1 for any loss.
type Worth = i32;
const WON: Worth = 1 << 16;

const DEPTH: Detail = Detail::With(Distance::End);

/// The memo starts afresh past this many positions, so that a long batch takes bounded memory.
const MOST_REMEMBERED: usize = 1 << 18;

/// The least and the most that a score can be.
#[derive(Clone, Copy, Debug)]
struct WorthRange {
    least: Worth,
    most: Worth,
}

impl WorthRange {
    /// All that is known of a position whose mover has a move.
    const IN_PLAY: WorthRange = WorthRange {
        least: 2 - WON,
        most: WON - 1,
    };

    fn of(value: Value) -> WorthRange {
        let plies = value.plies().map(Worth::from);
        let (least, most) = match (value.outcome(), plies) {
            (Outcome::Win, Some(plies)) => (WON - plies, WON - plies),
            (Outcome::Win, None) => (1, WON - 1),
            (Outcome::Draw, _) => (0, 0),
            (Outcome::Loss, Some(plies)) => (plies - WON, plies - WON),
            (Outcome::Loss, None) => (-WON, -1),
        };
        WorthRange { least, most }
    }

    /// The bounds of the move that led to a position with these.
    fn one_ply_earlier(self) -> WorthRange {
        let earlier = |score: Worth| match score {
            -1..=1 => -score,
            _ => score.signum() - score,
        };
        WorthRange {
            least: earlier(self.most),
            most: earlier(self.least),
        }
    }

    fn narrowed(self, other: WorthRange) -> WorthRange {
        WorthRange {
            least: self.least.max(other.least),
            most: self.most.min(other.most),
        }
    }

    fn settle(self, target: Worth) -> bool {
        self.least >= target || self.most < target
    }
}

/// A move reaches `target` exactly if the position after it fails to reach this.
fn target_of_reply(target: Worth) -> Worth {
    match target {
        0 | 1 => 1 - target,
        2.. => -target,
        _ => 2 - target,
    }
}

/// Why a question about the depth has no answer.
enum Unanswered {
    NoDepths,
    Failed(Error),
}

impl From<Error> for Unanswered {
    fn from(error: Error) -> Unanswered {
        Unanswered::Failed(error)
    }
}

/// Whether a table holds the position as it stands. Its idle bans must have been dropped.
#[inline]
pub(super) fn is_plain(position: &Position) -> bool {
    !position.has_ban() && !position.capture_pending()
}

/// A search, whose memo serves any number of positions.
pub(super) struct BanSearch<'a> {
    pages: &'a Pages,
    memo: FxHashMap<Position, WorthRange>,
}

impl BanSearch<'_> {
    pub fn new(pages: &Pages) -> BanSearch<'_> {
        BanSearch {
            pages,
            memo: FxHashMap::default(),
        }
    }

    /// The value of a position that is not over, with those distances of `detail` whose files are
    /// there. Its idle bans must have been dropped.
    pub fn value(&mut self, position: &Position, detail: Detail) -> Result<Value> {
        if self.memo.len() > MOST_REMEMBERED {
            self.memo.clear();
        }
        let mut value = Value::DRAW;
        let searched = self.outcome(position).and_then(|outcome| {
            value = Value::without_depth(outcome);
            if outcome == Outcome::Draw {
                return Ok(());
            }
            if detail.includes(Distance::Capture)
                && let Some(quiet) = self.quiet(position, outcome)?
            {
                value = value.with(Distance::Capture, quiet);
            }
            if detail.includes(Distance::End) && !position.rules().rule_set().has_clock() {
                value = value.with(Distance::End, self.depth(position, outcome)?);
            }
            Ok(())
        });
        match searched {
            Ok(()) | Err(Unanswered::NoDepths) => Ok(value),
            Err(Unanswered::Failed(error)) => Err(error),
        }
    }

    /// The quiet distance of a won or lost position, if its tables have them. Two quiet plies end
    /// every ban, so this looks no further.
    fn quiet(&mut self, position: &Position, outcome: Outcome) -> Result<Option<u16>, Unanswered> {
        let mut moves: Vec<_> = position.legal_moves().collect();
        let after = |mv| position.play_unchecked(mv);
        if position.capture_pending() {
            let captures = moves.iter().map(|&mv| after(mv));
            let next = captures
                .filter(|next| next.game_over().is_none())
                .find_map(|next| TableId::of(&next));
            let known = next.map_or(Ok(false), |next| {
                self.pages.shelf.knows(next, Distance::Capture)
            })?;
            return Ok(known.then_some(0));
        }
        if !self
            .pages
            .shelf
            .knows(self.pages.locate(position)?.table, Distance::Capture)?
        {
            return Ok(None);
        }
        // A winning capture is the quickest win, and a losing one never the slowest loss.
        for mv in moves.extract_if(.., |mv| !mv.is_quiet()) {
            if outcome == Outcome::Win && self.test(&after(mv), 0)?.most < 0 {
                return Ok(Some(0));
            }
        }
        let mut distances = Vec::new();
        for next in moves.into_iter().map(after) {
            let detail = Detail::With(Distance::Capture);
            let reply = match next.game_over() {
                Some(end) => end,
                None if is_plain(&next) => {
                    self.pages.value(&next, self.pages.locate(&next)?, detail)?
                }
                None => self.value(&next, detail)?,
            };
            match reply.quiet() {
                _ if reply.outcome() != -outcome => {}
                Some(quiet) => distances.push(quiet + 1),
                None => return Ok(None),
            }
        }
        Ok(match outcome {
            Outcome::Win => distances.into_iter().min(),
            _ => distances.into_iter().max().or(Some(0)),
        })
    }

    fn outcome(&mut self, position: &Position) -> Result<Outcome, Unanswered> {
        let likely_won = self.unbanned(position, Detail::Outcome)? > 0;
        let mut bounds = WorthRange::IN_PLAY;
        for target in if likely_won { [1, 0] } else { [0, 1] } {
            if !bounds.settle(target) {
                bounds = bounds.narrowed(self.test(position, target)?);
            }
        }
        Ok(match bounds {
            WorthRange { least: 1.., .. } => Outcome::Win,
            WorthRange { most: ..0, .. } => Outcome::Loss,
            _ => Outcome::Draw,
        })
    }

    fn depth(&mut self, position: &Position, outcome: Outcome) -> Result<u16, Unanswered> {
        let mut bounds =
            WorthRange::of(Value::without_depth(outcome)).narrowed(WorthRange::IN_PLAY);
        let mut target = self.unbanned(position, DEPTH)?;
        while bounds.least < bounds.most {
            target = target.clamp(bounds.least + 1, bounds.most);
            bounds = bounds.narrowed(self.test(position, target)?);
        }
        // Only tables that contradict each other could leave the bounds on no depth.
        let plies = u16::try_from(WON - bounds.least.abs()).ok();
        (plies.filter(|&plies| Value::in_plies(plies).outcome() == outcome))
            .ok_or(Unanswered::NoDepths)
    }

    /// The score that the position would have without its bans: most often it is the true one.
    fn unbanned(&self, position: &Position, detail: Detail) -> Result<Worth> {
        if position.capture_pending() {
            return Ok(0);
        }
        let slot = self.pages.locate(position)?;
        let bounds = WorthRange::of(self.pages.value(position, slot, detail)?);
        Ok(0.clamp(bounds.least, bounds.most))
    }

    /// Bounds that settle whether the position's score is at least `target`.
    fn test(&mut self, position: &Position, target: Worth) -> Result<WorthRange, Unanswered> {
        let mut bounds = self.without_search(position, target)?;
        if !bounds.settle(target) {
            bounds = bounds.narrowed(self.test_moves(position, target)?);
            self.memo.insert(*position, bounds);
        }
        Ok(bounds)
    }

    fn test_moves(&mut self, position: &Position, target: Worth) -> Result<WorthRange, Unanswered> {
        let reply_target = target_of_reply(target);
        // Where the waiting side alone is banned, the table has said that every move would fail
        // without that ban. So the moves that end it need no look-up.
        let only_waiter_banned = !position.capture_pending()
            && position.ban(position.turn()).is_none()
            && position.has_ban();
        let mut best = WorthRange {
            least: -WON,
            most: match only_waiter_banned {
                true => self.in_table(position, target)?.most,
                false => -WON,
            },
        };
        let mut reaches_target = |reply: WorthRange| {
            let bounds = reply.one_ply_earlier();
            best.least = best.least.max(bounds.least);
            best.most = best.most.max(bounds.most);
            (bounds.least >= target).then_some(WorthRange {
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
    fn likeliest_first(&self, positions: Vec<Position>, target: Worth) -> Result<Vec<Position>> {
        let detail = match target {
            0 | 1 => Detail::Outcome,
            _ => DEPTH,
        };
        let mut scored = (positions.into_iter())
            .map(|position| Ok((self.unbanned(&position, detail)?, position)))
            .collect::<Result<Vec<_>>>()?;
        scored.sort_by_key(|&(score, _)| score);
        Ok(scored.into_iter().map(|(_, position)| position).collect())
    }

    /// What the rules, the memo and the position's own table say. It settles a plain position.
    fn without_search(&self, position: &Position, target: Worth) -> Result<WorthRange, Unanswered> {
        if let Some(value) = position.game_over() {
            return Ok(WorthRange::of(value));
        }
        if is_plain(position) {
            return self.in_table(position, target);
        }
        let known = self
            .memo
            .get(position)
            .copied()
            .unwrap_or(WorthRange::IN_PLAY);
        if known.settle(target) || position.capture_pending() {
            return Ok(known);
        }
        // A ban only hurts its owner, so with one ban the table's score is a bound.
        let banned = [position.turn(), !position.turn()].map(|side| position.ban(side).is_some());
        Ok(known.narrowed(match banned {
            [true, false] => WorthRange {
                least: -WON,
                ..self.in_table(position, target)?
            },
            [false, true] => WorthRange {
                most: WON,
                ..self.in_table(position, target)?
            },
            _ => WorthRange::IN_PLAY,
        }))
    }

    /// Bounds that settle `target` for the position without its bans.
    fn in_table(&self, position: &Position, target: Worth) -> Result<WorthRange, Unanswered> {
        let slot = self.pages.locate(position)?;
        for detail in [Detail::Outcome, DEPTH] {
            let bounds = WorthRange::of(self.pages.value(position, slot, detail)?);
            if bounds.settle(target) {
                return Ok(bounds);
            }
        }
        Err(Unanswered::NoDepths)
    }
}
