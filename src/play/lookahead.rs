//! A short alpha-beta search, for positions that the book and the tables do not cover.

use crate::{Move, Outcome, Position, Side, Value};

/// The deepest that a search goes, in plies.
pub const MAX_DEPTH: u16 = 64;
/// The worth of a man in an estimate.
pub const MAN: i32 = 100;
/// Less the plies to the end, a win whose length is known.
const MATE: i32 = 1_000_000;
/// Less the plies to the table, a win whose length is not.
const TABLE_WIN: i32 = 100_000;
const NODES_BETWEEN_POLLS: u64 = 256;

/// What a position or move is thought to be worth to its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Appraisal {
    /// Proved. A depth that a search found may not be the shortest.
    Exact(Value),
    /// Judged from the men and their freedom, with [`MAN`] for each man.
    Estimate(i32),
}

impl Appraisal {
    fn from_points(points: i32) -> Appraisal {
        match points.abs() {
            size if size > MATE / 2 => Appraisal::Exact(Value::in_plies((MATE - size) as u16)),
            size if size < TABLE_WIN / 2 => Appraisal::Estimate(points),
            _ if points > 0 => Appraisal::Exact(Value::without_depth(Outcome::Win)),
            _ => Appraisal::Exact(Value::without_depth(Outcome::Loss)),
        }
    }
}

/// A value met `ply` plies below the root, on the search's scale.
fn points(value: Value, ply: u16) -> i32 {
    let size = value.plies().map_or(TABLE_WIN, |n| MATE - i32::from(n)) - i32::from(ply);
    match value.outcome() {
        Outcome::Win => size,
        Outcome::Draw => 0,
        Outcome::Loss => -size,
    }
}

/// A position's worth to its mover without looking ahead: men, open mills and free neighbours.
pub fn estimate(position: &Position) -> i32 {
    let (board, empty) = (position.rules().board(), position.empty());
    let worth = |side: Side| {
        let men = position.men(side);
        let threats = (board.closing(men) & empty).count_ones();
        let freedom = (board.neighbours(men) & empty).count_ones();
        MAN * i32::from(position.total_men(side)) + (10 * threats + 5 * freedom) as i32
    };
    let owed = MAN * i32::from(position.capture_pending());
    worth(position.turn()) - worth(!position.turn()) + owed
}

/// What a search found.
#[derive(Clone, Debug)]
pub struct Foresight {
    /// The moves that were asked for, best first.
    pub moves: Vec<(Move, Appraisal)>,
    /// The last depth that was finished.
    pub depth: u16,
    /// The positions visited.
    pub nodes: u64,
}

/// One search: what it may ask, and when it ends.
pub struct Lookahead<'a> {
    /// The value of the position this many plies below the root, if it is known.
    pub probe: &'a dyn Fn(&Position, u16) -> Option<Value>,
    /// Asked now and then, after the first depth, whether to stop.
    pub stop: &'a mut dyn FnMut() -> bool,
    /// The greatest depth.
    pub depth: u16,
    /// The most positions to visit, once the first depth is finished.
    pub nodes: u64,
    /// How many of the best moves need a score.
    pub ranked: usize,
}

struct Descent<'a> {
    search: Lookahead<'a>,
    nodes: u64,
    may_stop: bool,
    /// Whether any line was cut short by the depth, so that going deeper could tell more.
    met_horizon: bool,
    /// By ply, the last move that refuted a line.
    killers: [Option<Move>; MAX_DEPTH as usize + 1],
}

impl Lookahead<'_> {
    /// Ranks some legal moves of a position, deepening a ply at a time. The first wins a tie.
    pub fn run(self, position: &Position, moves: &[Move]) -> Foresight {
        let (deepest, ranked) = (self.depth.clamp(1, MAX_DEPTH), self.ranked.max(1));
        let mut descent = Descent::new(self);
        let mut scored: Vec<(Move, i32)> = moves.iter().map(|&mv| (mv, 0)).collect();
        let mut depth = 0;
        while depth < deepest {
            descent.met_horizon = false;
            let Some(deeper) = descent.root(position, &scored, depth + 1, ranked, 0) else {
                break;
            };
            (scored, depth, descent.may_stop) = (deeper, depth + 1, true);
            let mut wanted = scored.iter().take(ranked);
            if !descent.met_horizon || wanted.all(|(_, points)| points.abs() > TABLE_WIN / 2) {
                break;
            }
        }
        let best = scored.into_iter().take(ranked);
        Foresight {
            moves: (best.map(|(mv, points)| (mv, Appraisal::from_points(points)))).collect(),
            depth,
            nodes: descent.nodes,
        }
    }
}

/// How a player without tables scores a position's moves, at each depth from one ply on, and the
/// positions visited. It goes no deeper once those number `nodes`.
///
/// Each list is best first. A score that is `margin` or more below the best is only an upper bound.
pub(super) fn impressions(
    position: &Position,
    depth: u16,
    nodes: u64,
    margin: i32,
) -> (Vec<Vec<(Move, i32)>>, u64) {
    let stop = &mut || false;
    let mut descent = Descent::new(Lookahead {
        probe: &|_, _| None,
        stop,
        depth,
        nodes,
        ranked: 1,
    });
    let unscored: Vec<(Move, i32)> = position.legal_moves().map(|mv| (mv, 0)).collect();
    let mut lists: Vec<Vec<(Move, i32)>> = Vec::new();
    for depth in 1..=depth {
        let moves = lists.last().unwrap_or(&unscored);
        lists.extend(descent.root(position, moves, depth, 1, margin));
        if descent.nodes >= nodes {
            break;
        }
    }
    (lists, descent.nodes)
}

impl<'a> Descent<'a> {
    fn new(search: Lookahead<'a>) -> Descent<'a> {
        Descent {
            search,
            nodes: 0,
            may_stop: false,
            met_horizon: false,
            killers: [None; _],
        }
    }

    /// The moves, best first. Scores `margin` or more below the first `ranked` are only upper bounds.
    fn root(
        &mut self,
        position: &Position,
        moves: &[(Move, i32)],
        depth: u16,
        ranked: usize,
        margin: i32,
    ) -> Option<Vec<(Move, i32)>> {
        let mut scored: Vec<(Move, i32)> = Vec::with_capacity(moves.len());
        for &(mv, _) in moves {
            let to_beat = scored
                .get(ranked - 1)
                .map_or(-MATE, |&(_, points)| points - margin);
            let after = position.play_unchecked(mv);
            let points = -self.negamax(&after, 1, depth - 1, -MATE, -to_beat)?;
            let place = scored.partition_point(|&(_, better)| better >= points);
            scored.insert(place, (mv, points));
        }
        Some(scored)
    }

    /// `None` once the search has been stopped.
    fn negamax(
        &mut self,
        position: &Position,
        ply: u16,
        depth: u16,
        mut alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        let polls = self.nodes.is_multiple_of(NODES_BETWEEN_POLLS);
        if self.may_stop && (self.nodes >= self.search.nodes || polls && (self.search.stop)()) {
            return None;
        }
        self.nodes += 1;
        if let Some(value) = (position.game_over()).or_else(|| (self.search.probe)(position, ply)) {
            return Some(points(value, ply));
        }
        if depth == 0 {
            self.met_horizon = true;
            return Some(estimate(position));
        }
        let killer = self.killers[usize::from(ply)].filter(|&mv| position.is_legal(mv));
        let others = |captures| {
            let moves = position.legal_moves();
            moves.filter(move |&mv| mv.capture().is_some() == captures && Some(mv) != killer)
        };
        let mut best = -MATE;
        for mv in killer.into_iter().chain(others(true)).chain(others(false)) {
            let after = position.play_unchecked(mv);
            best = best.max(-self.negamax(&after, ply + 1, depth - 1, -beta, -alpha)?);
            alpha = alpha.max(best);
            if alpha >= beta {
                self.killers[usize::from(ply)] = Some(mv);
                break;
            }
        }
        Some(best)
    }
}
