//! Whether a value follows from its successors, searching on wherever a ban is in force.
//!
//! Every question is "is this position at least that good?". Outcomes alone settle most of them,
//! and a ban only hurts its owner, so while one side alone is banned the table bounds the answer.

use super::reader::{Entry, Fallible, Handle, Reader, Successor};
use super::score::{self, ANY_WIN, DRAW, LOST, Score, UNREACHABLE, refutation};
use crate::{Move, Outcome, Position, Value};

const MEMO_BITS: u32 = 15;
/// The memory that a `Search` needs beside its reader's.
pub const MEMO_BYTES: usize = size_of::<Bounds>() << MEMO_BITS;

/// What is known of a position under a ban.
#[derive(Clone, Copy)]
struct Bounds {
    key: (u64, u32),
    reached: Score,
    missed: Score,
}

impl Bounds {
    const fn unknown(key: (u64, u32)) -> Bounds {
        Bounds {
            key,
            reached: LOST,
            missed: UNREACHABLE,
        }
    }
}

/// One thread's checker of values.
pub struct Search<'a> {
    pub reader: Reader<'a>,
    /// Empty until a ban is met. A new position replaces the one in its place.
    memo: Vec<Bounds>,
    /// Where the moves that start no ban lead, for the position in hand.
    replies: Vec<Entry>,
}

impl<'a> Search<'a> {
    pub fn new(reader: Reader<'a>) -> Search<'a> {
        Search {
            reader,
            memo: Vec::new(),
            replies: Vec::new(),
        }
    }

    /// Whether no move is better than `claim` and one is as good. Without plies, outcomes count.
    pub fn confirms(&mut self, table: Handle, position: &Position, claim: Value) -> Fallible<bool> {
        let (floor, ceiling) = score::window(claim);
        if let Some(end) = position.game_over() {
            return Ok((floor..ceiling).contains(&score::window(end).0));
        }
        let (mut best, mut bans) = (LOST, false);
        let (mover, other) = (
            position.men(position.turn()),
            position.men(!position.turn()),
        );
        self.replies.clear();
        for mv in position.legal_moves() {
            let [from, to, capture] = mv.masks();
            let may_start_ban = position.rules().no_return() && from != 0 && capture != 0;
            match self.reader.follow(table, position, mv)? {
                Successor::Over(end) => best = best.max(score::window(end.one_ply_earlier()).0),
                Successor::Table(next)
                    if may_start_ban && position.play_unchecked(mv).has_ban() =>
                {
                    if self.reaches_after(next, position, mv, ceiling)? {
                        return Ok(false);
                    }
                    bans = true;
                }
                Successor::Table(next) => {
                    let men = (other ^ capture, mover ^ from ^ to);
                    self.replies.push(self.reader.entry(next, men));
                }
            }
        }
        best = best.max(self.best_by_replies(claim)?);
        if best >= floor || !bans {
            return Ok((floor..ceiling).contains(&best));
        }
        self.some_move_reaches(table, position, floor, Position::has_ban)
    }

    /// The score of the best move into `replies`; without its depth, unless that decides `claim`.
    /// No branch hangs on a look-up, so that their waits overlap.
    fn best_by_replies(&mut self, claim: Value) -> Fallible<Score> {
        let (mut best, mut rivals) = (Outcome::Loss, 0);
        for place in 0..self.replies.len() {
            let entry = self.replies[place];
            let outcome = -self.reader.outcome(entry)?;
            best = best.max(outcome);
            self.replies[rivals] = entry;
            rivals += usize::from(outcome == claim.outcome());
        }
        if best != claim.outcome() || claim.plies().is_none() {
            return Ok(score::window(Value::without_depth(best)).0);
        }
        self.replies[..rivals]
            .iter()
            .try_fold(LOST, |best, &entry| {
                let moved = self.reader.value(entry)?.one_ply_earlier();
                Ok(best.max(score::window(moved).0))
            })
    }

    fn reaches_after(
        &mut self,
        next: Handle,
        at: &Position,
        mv: Move,
        goal: Score,
    ) -> Fallible<bool> {
        Ok(!self.reaches(next, &at.play_unchecked(mv), refutation(goal))?)
    }

    /// The value that follows from a position's successors: slower than `confirms`.
    pub fn derive(&mut self, table: Handle, position: &Position, depths: bool) -> Fallible<Value> {
        if let Some(end) = position.game_over() {
            return Ok(end);
        }
        let mut reaches = |goal| self.some_move_reaches(table, position, goal, |_| true);
        let outcome = match (reaches(DRAW)?, reaches(ANY_WIN)?) {
            (_, true) => Outcome::Win,
            (true, false) => Outcome::Draw,
            (false, false) => Outcome::Loss,
        };
        let bare = Value::without_depth(outcome);
        if !depths {
            return Ok(bare);
        }
        let (mut reached, mut missed) = score::window(bare);
        while reached + 1 < missed {
            let goal = reached.midpoint(missed);
            if reaches(goal)? {
                reached = goal;
            } else {
                missed = goal;
            }
        }
        Ok(score::to_value(reached))
    }

    /// Whether a position, bans and all, is worth at least `goal` to its mover.
    fn reaches(&mut self, table: Handle, position: &Position, goal: Score) -> Fallible<bool> {
        if goal <= LOST || goal >= UNREACHABLE {
            return Ok(goal <= LOST);
        }
        let banned = [position.turn(), !position.turn()].map(|side| position.ban(side).is_some());
        if banned != [true, true] {
            let unbanned = self.stored_reaches(self.reader.locate(table, position), goal)?;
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
        let known = *self.bounds(key);
        if goal <= known.reached || goal >= known.missed {
            return Ok(goal <= known.reached);
        }
        let reached = if at.ban(at.turn()).is_some() {
            self.some_move_reaches(table, at, goal, |after| !after.has_ban())?
                || self.some_move_reaches(table, at, goal, Position::has_ban)?
        } else {
            self.some_move_exploits_ban(table, at, goal)?
        };
        let bounds = self.bounds(key);
        if reached {
            bounds.reached = goal;
        } else {
            bounds.missed = goal;
        }
        Ok(reached)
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
            let after = position.play_unchecked(mv);
            if !wanted(&after) {
                continue;
            }
            let refuted = match self.reader.follow(table, position, mv)? {
                Successor::Over(end) => score::window(end).0 >= refutation(goal),
                Successor::Table(next) => self.reaches(next, &after, refutation(goal))?,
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
            if after.ban(after.turn()).is_some()
                && let Successor::Table(next) = self.reader.follow(table, at, mv)?
                && !self.searched_reaches(next, &after, refutation(goal))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn stored_reaches(&mut self, entry: Entry, goal: Score) -> Fallible<bool> {
        let (least, beyond) = score::window(Value::without_depth(self.reader.outcome(entry)?));
        if goal <= least || goal >= beyond {
            return Ok(goal <= least);
        }
        Ok(score::window(self.reader.value(entry)?).0 >= goal)
    }

    fn bounds(&mut self, key: (u64, u32)) -> &mut Bounds {
        if self.memo.is_empty() {
            self.memo = vec![Bounds::unknown((0, 0)); 1 << MEMO_BITS];
        }
        let hash = (key.0 ^ u64::from(key.1) << 40).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let bounds = &mut self.memo[(hash >> (u64::BITS - MEMO_BITS)) as usize];
        if bounds.key != key {
            *bounds = Bounds::unknown(key);
        }
        bounds
    }
}

/// The men and the bans, the mover's first. No man is in hand under a ban.
fn memo_key(position: &Position) -> (u64, u32) {
    let sides = [position.turn(), !position.turn()];
    let [mover, other] = sides.map(|side| u64::from(position.men(side)));
    let [[a, b], [c, d]] = sides.map(|side| {
        let ban = position.ban(side);
        [ban.and_then(Move::from), ban.and_then(Move::to)]
            .map(|point| point.map_or(u8::MAX, |point| point.index()))
    });
    (mover << 24 | other, u32::from_le_bytes([a, b, c, d]))
}
