//! Whether a value follows from its successors, searching on wherever a ban is in force.
//!
//! Every question is "is this position at least that good?". Outcomes alone settle most of them,
//! and a ban only hurts its owner, so while one side alone is banned the table bounds the answer.

use std::ops::Range;

use super::reader::{Entry, Fallible, Handle, Reader, Successor};
use super::score::{self, ANY_WIN, DRAW, Effect, LOST, Score, UNREACHABLE};
use crate::{Distance, Move, Outcome, Position};

const MEMO_BITS: u32 = 15;
/// The memory that a `Referee` needs beside its reader's.
pub const MEMO_BYTES: usize = size_of::<Bracket>() << MEMO_BITS;

/// What is known of a position under a ban.
#[derive(Clone, Copy)]
struct Bracket {
    key: (u64, u32),
    reached: Score,
    missed: Score,
}

impl Bracket {
    const fn unknown(key: (u64, u32)) -> Bracket {
        Bracket {
            key,
            reached: LOST,
            missed: UNREACHABLE,
        }
    }
}

/// One thread's checker of values.
pub struct Referee<'a> {
    pub reader: Reader<'a>,
    /// The distance that scores go by. Bans begin with a capture, so by quiet distance every goal
    /// in the memo is an outcome, and both kinds can share it.
    pub kind: Distance,
    /// Empty until a ban is met. A new position replaces the one in its place.
    memo: Vec<Bracket>,
    /// Where the moves that start no ban lead, for the position in hand, by their [`Effect`].
    replies: [Vec<Entry>; 2],
}

impl<'a> Referee<'a> {
    pub fn new(reader: Reader<'a>) -> Referee<'a> {
        Referee {
            reader,
            kind: Distance::End,
            memo: Vec::new(),
            replies: Default::default(),
        }
    }

    /// Whether the best move of a position at a fresh clock has a score in `claim`, which is
    /// either one score or all those of an outcome.
    pub fn confirms(
        &mut self,
        table: Handle,
        position: &Position,
        claim: Range<Score>,
    ) -> Fallible<bool> {
        if let Some(end) = position.game_over() {
            return Ok(claim.contains(&score::of(end.outcome(), 0)));
        }
        if claim.end >= UNREACHABLE {
            // No move can be better, so the first that is as good settles it.
            return self.any_move_reaches(table, position, claim.start);
        }
        let (mut best, mut bans) = (LOST, false);
        let (mover, other) = (
            position.men(position.turn()),
            position.men(!position.turn()),
        );
        self.replies.iter_mut().for_each(Vec::clear);
        for mv in position.legal_moves() {
            let ([from, to, capture], effect) = (mv.masks(), Effect::of(mv, self.kind));
            let may_start_ban = position.rules().no_return() && from != 0 && capture != 0;
            match self.reader.follow(table, position, mv)? {
                Successor::Over(end) => best = best.max(effect.before(end)),
                Successor::Table(next)
                    if may_start_ban && position.play_unchecked(mv).has_ban() =>
                {
                    let after = position.play_unchecked(mv);
                    if !self.reaches(next, &after, effect.refutation(claim.end))? {
                        return Ok(false);
                    }
                    bans = true;
                }
                Successor::Table(next) => {
                    let entry = self
                        .reader
                        .entry(next, (other ^ capture, mover ^ from ^ to));
                    self.replies[effect as usize].push(entry);
                }
            }
        }
        for &entry in &self.replies[Effect::Resets as usize] {
            best = best.max(score::of(-self.reader.outcome(entry)?, 0));
        }
        best = best.max(self.best_that_adds(&claim, position.clock_limit())?);
        if best >= claim.start || !bans {
            return Ok(claim.contains(&best));
        }
        self.some_move_reaches(table, position, claim.start, Position::has_ban)
    }

    /// The score of the best move that adds to the distance; only the least of its outcome, unless
    /// more decides `claim`. No branch hangs on a look-up, so that their waits overlap.
    fn best_that_adds(&mut self, claim: &Range<Score>, clock: Option<u8>) -> Fallible<Score> {
        let replies = &mut self.replies[Effect::Adds as usize];
        let claimed = score::outcome(claim.start);
        let (mut best, mut rivals) = (Outcome::Loss, 0);
        for place in 0..replies.len() {
            let outcome = -self.reader.outcome(replies[place])?;
            best = best.max(outcome);
            replies.swap(rivals, place);
            rivals += usize::from(outcome == claimed);
        }
        let deciding = match (best, claimed) {
            (Outcome::Draw, _) => return Ok(DRAW),
            // The clock may run out on the win or the loss that these moves promise.
            (_, Outcome::Draw) if clock.is_some() => &replies[..],
            _ if best == claimed && claim.len() == 1 => &replies[..rivals],
            _ => return Ok(score::any(best).start),
        };
        let limit = clock.map_or(u16::MAX, u16::from);
        deciding.iter().try_fold(LOST, |best, &entry| {
            let moved = Effect::Adds.before(self.reader.score(entry, self.kind)?);
            Ok(best.max(score::in_time(moved, limit)))
        })
    }

    /// The score that follows from a position's successors, or without `exactly` the least one of
    /// its outcome. It is slower than `confirms`.
    pub fn derive(&mut self, table: Handle, position: &Position, exactly: bool) -> Fallible<Score> {
        if let Some(end) = position.game_over() {
            return Ok(score::of(end.outcome(), 0));
        }
        let mut reaches = |goal| self.any_move_reaches(table, position, goal);
        let mut scores = score::any(match (reaches(DRAW)?, reaches(ANY_WIN)?) {
            (_, true) => Outcome::Win,
            (true, false) => Outcome::Draw,
            (false, false) => Outcome::Loss,
        });
        while exactly && scores.len() > 1 {
            let goal = scores.start.midpoint(scores.end);
            if reaches(goal)? {
                scores.start = goal;
            } else {
                scores.end = goal;
            }
        }
        Ok(scores.start)
    }

    /// Whether a position, bans and all, is worth at least `goal` to its mover.
    fn reaches(&mut self, table: Handle, position: &Position, goal: Score) -> Fallible<bool> {
        if goal <= LOST || goal >= UNREACHABLE {
            return Ok(goal <= LOST);
        }
        let banned = [position.turn(), !position.turn()].map(|side| position.ban(side).is_some());
        if banned != [true, true] {
            let unbanned = self.stored_reaches(table, position, goal)?;
            // Only a ban on the side that the table favours can change the answer.
            if !banned[usize::from(!unbanned)] {
                return Ok(unbanned);
            }
        }
        self.searched_reaches(table, position, goal)
    }

    /// `reaches` for a position under a ban whose table does not settle it.
    fn searched_reaches(&mut self, table: Handle, at: &Position, goal: Score) -> Fallible<bool> {
        let key = memo_key(at);
        let known = *self.bracket(key);
        if goal <= known.reached || goal >= known.missed {
            return Ok(goal <= known.reached);
        }
        let reached = if at.ban(at.turn()).is_some() {
            self.any_move_reaches(table, at, goal)?
        } else {
            self.some_move_exploits_ban(table, at, goal)?
        };
        let bracket = self.bracket(key);
        if reached {
            bracket.reached = goal;
        } else {
            bracket.missed = goal;
        }
        Ok(reached)
    }

    /// Tries every move, and first those that need no search.
    fn any_move_reaches(&mut self, table: Handle, at: &Position, goal: Score) -> Fallible<bool> {
        Ok(
            self.some_move_reaches(table, at, goal, |after| !after.has_ban())?
                || self.some_move_reaches(table, at, goal, Position::has_ban)?,
        )
    }

    /// Tries the moves that lead to a `wanted` position.
    fn some_move_reaches(
        &mut self,
        table: Handle,
        position: &Position,
        goal: Score,
        wanted: impl Fn(&Position) -> bool,
    ) -> Fallible<bool> {
        for mv in position.legal_moves() {
            let refutation = Effect::of(mv, self.kind).refutation(goal);
            if refutation <= LOST {
                continue;
            }
            let after = position.play_unchecked(mv);
            if !wanted(&after) {
                continue;
            }
            let refuted = match self.reader.follow(table, position, mv)? {
                Successor::Over(end) => end >= refutation,
                Successor::Table(next) => self.reaches(next, &after, refutation)?,
            };
            if !refuted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Where only the waiting side is banned, and the table says that every move would fail
    /// without that ban. So the moves that end it need no trial, and the others no look-up.
    fn some_move_exploits_ban(
        &mut self,
        table: Handle,
        at: &Position,
        goal: Score,
    ) -> Fallible<bool> {
        for mv in at.legal_moves() {
            let after = at.play_unchecked(mv);
            let refutation = Effect::of(mv, self.kind).refutation(goal);
            if after.ban(after.turn()).is_some()
                && let Successor::Table(next) = self.reader.follow(table, at, mv)?
                && !self.searched_reaches(next, &after, refutation)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `reaches` for a position as if it had no bans.
    #[inline]
    fn stored_reaches(&mut self, table: Handle, at: &Position, goal: Score) -> Fallible<bool> {
        let entry = self.reader.locate(table, at);
        let mut possible = score::any(self.reader.outcome(entry)?);
        // The table's value is that of a fresh clock. With less time it may be a draw.
        let plies_left = (at.count() > 0).then(|| at.clock_limit()).flatten();
        let plies_left = plies_left.map(|limit| u16::from(limit).saturating_sub(at.count()));
        if plies_left.is_some() {
            possible = possible.start.min(DRAW)..possible.end.max(ANY_WIN);
        }
        if goal <= possible.start || goal >= possible.end {
            return Ok(goal <= possible.start);
        }
        let stored = self.reader.score(entry, self.kind)?;
        Ok(score::in_time(stored, plies_left.unwrap_or(u16::MAX)) >= goal)
    }

    fn bracket(&mut self, key: (u64, u32)) -> &mut Bracket {
        if self.memo.is_empty() {
            self.memo = vec![Bracket::unknown((0, 0)); 1 << MEMO_BITS];
        }
        let hash = (key.0 ^ u64::from(key.1) << 40).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let bracket = &mut self.memo[(hash >> (u64::BITS - MEMO_BITS)) as usize];
        if bracket.key != key {
            *bracket = Bracket::unknown(key);
        }
        bracket
    }
}

/// The count, the men and the bans, the mover's first. No man is in hand under a ban.
fn memo_key(position: &Position) -> (u64, u32) {
    let sides = [position.turn(), !position.turn()];
    let [mover, other] = sides.map(|side| u64::from(position.men(side)));
    let [[a, b], [c, d]] = sides.map(|side| {
        let ban = position.ban(side);
        [ban.and_then(Move::from), ban.and_then(Move::to)]
            .map(|point| point.map_or(u8::MAX, |point| point.index()))
    });
    let men = u64::from(position.count()) << 48 | mover << 24 | other;
    (men, u32::from_le_bytes([a, b, c, d]))
}
