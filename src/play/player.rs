//! Choosing a move: from the book and the tables where they cover a position, else by search.

use rustc_hash::FxHashMap;

use super::chances::Hope;
pub use super::choice::{Allowance, Basis, Choice};
use super::drawing::Ranking;
use super::lookahead::{Appraisal, Lookahead};
use super::options::PlayOptions;
use super::progress::Roadmap;
use super::repetition::{self, Arrangement, arrangement};
use super::variety;
use crate::{
    Answer, Error, ErrorKind, Lookup, Move, Notation, Outcome, Position, Result, Source, Tablebase,
    Value,
};

/// Keeps a search short where nothing else limits it.
pub const USUAL_NODES: u64 = 2_000_000;
/// The depth of the search that picks among moves that the tables cannot tell apart.
const DEPTH_AMONG_EQUALS: u16 = 5;
/// A roadmap is not followed into a position that the game has had this often.
const MOST_PLANNED_VISITS: u32 = 2;

/// A player, who keeps a roadmap and remembers where it has been while it wins without distances.
#[derive(Debug, Default)]
pub struct Player {
    /// How it chooses among the moves that keep the outcome.
    pub options: PlayOptions,
    visits: FxHashMap<Arrangement, u32>,
    roadmap: Roadmap,
    /// A position with a capture pending, and the capture that was proved with its mill.
    promised: Option<(Position, (Move, Value))>,
}

impl Player {
    /// A player at the start of a game.
    pub fn new(options: PlayOptions) -> Player {
        Player {
            options,
            ..Player::default()
        }
    }

    /// Chooses a move. `history` holds the game's earlier positions, where they are known.
    pub fn choose(
        &mut self,
        tablebase: &Tablebase,
        position: &Position,
        history: &[Position],
        mut allowance: Allowance,
    ) -> Choice {
        self.consult(tablebase, position, history, &mut allowance)
            .unwrap_or_else(|error| look_ahead(&[tablebase], position, error, &mut allowance))
    }

    /// Chooses a move that is known to keep the outcome, or says why the tablebase knows none.
    pub fn consult(
        &mut self,
        tablebase: &Tablebase,
        position: &Position,
        history: &[Position],
        allowance: &mut Allowance,
    ) -> Result<Choice> {
        let promised = self.promised.filter(|(at, _)| at == position);
        let proved = match promised {
            Some((_, capture)) => Some(capture),
            None => proved_move(tablebase, position)?,
        };
        // Any winning placement will do, and the other moves would take far longer to value.
        let suffices =
            |&(_, value): &(Move, Value)| value.outcome() == Outcome::Win && allowance.ranked == 1;
        let answer = match proved.filter(suffices) {
            Some(winning) => return Ok(self.settle_for(position, winning)),
            None => tablebase.best_moves(position),
        };
        let answer = match (answer, proved) {
            (Err(error), Some(keeping)) if error.kind() == ErrorKind::Unproved => {
                return Ok(self.settle_for(position, keeping));
            }
            (answer, _) => answer?,
        };
        self.choose_among(tablebase, position, &answer, history, allowance)
    }

    /// Plays the one move that a search has proved, and remembers its capture: a client may ask
    /// for that apart, when there is no time to value the others.
    fn settle_for(&mut self, position: &Position, (mv, value): (Move, Value)) -> Choice {
        let step = mv.without_capture();
        let pending = step.and_then(|step| position.play_action(step, Notation::Grid).ok());
        self.promised = pending.zip(mv.capture().map(|man| (Move::take(man), value)));
        Choice::looked_up(&[(mv, value)], Basis::Perfect(Source::Search, None))
    }

    fn choose_among(
        &mut self,
        tablebase: &Tablebase,
        position: &Position,
        answer: &Answer,
        history: &[Position],
        allowance: &mut Allowance,
    ) -> Result<Choice> {
        let (outcome, source) = (answer.value().outcome(), answer.source());
        let (ranked, seed) = (Ranking::of(tablebase, position, answer)?, self.options.seed);
        let mut choice = Choice::looked_up(&ranked.moves, Basis::Perfect(source, None));
        let equals = variety::equal_to_first(&ranked);
        variety::shuffle(seed, position, &mut choice.moves[..equals], |&(mv, _)| mv);
        let mut last_moves = last_moves(position);
        variety::shuffle(seed, position, &mut last_moves, |&mv| mv);
        if let Some(&last) = last_moves.first() {
            // Tables without depths rank it with any other capture.
            choice.put_first(last);
            choice.moves[0].1 = Appraisal::Exact(Value::in_plies(1));
            return Ok(choice);
        }
        if lacks_distances(answer) || source == Source::Search && ranked.shares.is_empty() {
            let mut moves = choice.with_outcome(outcome);
            if outcome == Outcome::Win {
                moves = self.promising(tablebase, position, moves, history, allowance);
            }
            variety::shuffle(seed, position, &mut moves, |&mv| mv);
            let blind = Lookahead {
                probe: &|_, _| None,
                stop: allowance.stop,
                depth: DEPTH_AMONG_EQUALS,
                nodes: allowance.nodes,
                ranked: 1,
            };
            let found = blind.run(position, &moves);
            (choice.depth, choice.nodes) = (found.depth, found.nodes);
            if let Some(&(best, _)) = found.moves.first() {
                choice.put_first(best);
                if best.is_quiet() && outcome != Outcome::Draw {
                    choice.basis = Basis::NoDepths(source);
                }
            }
        }
        if outcome == Outcome::Draw || outcome == Outcome::Loss && self.options.escape {
            let hope = Hope {
                tablebase,
                outcome,
                history,
                effort: allowance.nodes.min(self.options.effort.into()),
                stop: allowance.stop,
            };
            self.play_for_a_mistake(hope, position, source, &mut choice)?;
        }
        if let Some(share) = (choice.moves.first()).and_then(|&(best, _)| ranked.share_of(best)) {
            choice.basis = Basis::Perfect(source, Some(share));
        }
        let winning = choice.with_outcome(Outcome::Win);
        let clear = repetition::first_clear(tablebase, position, &winning, history, allowance.stop);
        if let Some(detour) = clear.filter(|&mv| mv != winning[0]) {
            choice.put_first(detour);
            choice.basis = Basis::Detour(source);
        }
        if let (Basis::NoDepths(_), Some(&best)) = (&choice.basis, winning.first()) {
            let after = arrangement(&position.play_unchecked(best));
            *self.visits.entry(after).or_default() += 1;
        }
        Ok(choice)
    }

    /// Orders the moves that keep a draw or a loss by the chance that they are answered badly.
    fn play_for_a_mistake(
        &self,
        hope: Hope,
        position: &Position,
        source: Source,
        choice: &mut Choice,
    ) -> Result<()> {
        let keeping: Vec<(Move, Value)> = choice.values_with(hope.outcome).collect();
        if hope.effort == 0 || keeping.len() < 2 {
            return Ok(());
        }
        if hope.outcome == Outcome::Loss {
            choice.basis = Basis::Escape(source);
        }
        let (mut moves, effort) = hope.weigh(position, &keeping)?;
        let equals = variety::nearly_as_likely(&moves);
        variety::shuffle(
            self.options.seed,
            position,
            &mut moves[..equals],
            |&(mv, _)| mv,
        );
        moves.iter().rev().for_each(|&(mv, _)| choice.put_first(mv));
        choice.nodes += effort;
        Ok(())
    }

    /// Of the `winning` moves, those on a roadmap; failing that, those that lead where the game
    /// has been least often, so that no cycle goes on for ever.
    fn promising(
        &mut self,
        tablebase: &Tablebase,
        position: &Position,
        winning: Vec<Move>,
        history: &[Position],
        allowance: &mut Allowance,
    ) -> Vec<Move> {
        if self.roadmap.best(position, &winning).is_empty() {
            self.roadmap = Roadmap::make(tablebase, position, allowance.nodes, allowance.stop);
        }
        let staleness = |mv: Move| {
            let after = arrangement(&position.play_unchecked(mv));
            let played = history.iter().filter(|&at| arrangement(at) == after);
            played.count() as u32 + self.visits.get(&after).unwrap_or(&0)
        };
        let mut planned = self.roadmap.best(position, &winning);
        planned.retain(|&mv| staleness(mv) < MOST_PLANNED_VISITS);
        if !planned.is_empty() {
            return planned;
        }
        let least = winning.iter().map(|&mv| staleness(mv)).min();
        let fresh = winning
            .into_iter()
            .filter(|&mv| Some(staleness(mv)) == least);
        fresh.collect()
    }
}

/// The moves that win the game at once, by name.
pub fn last_moves(position: &Position) -> Vec<Move> {
    let is_lost = |end: Value| end.outcome() == Outcome::Loss;
    let mut moves: Vec<Move> = position.legal_moves().collect();
    moves.retain(|&mv| position.play_unchecked(mv).game_over().is_some_and(is_lost));
    moves.sort_by_cached_key(Move::to_string);
    moves
}

/// Where the moves need a search across the placing phase, one that keeps the outcome. Of pending
/// captures, only one that wins is found.
fn proved_move(tablebase: &Tablebase, position: &Position) -> Result<Option<(Move, Value)>> {
    let after = |mv| position.play_unchecked(mv);
    let is_searched = |mv| matches!(tablebase.source(&after(mv)), Ok(Source::Search));
    if !position.legal_moves().any(is_searched) {
        return Ok(None);
    }
    if !position.capture_pending() {
        return tablebase.best_move(position);
    }
    for capture in position.legal_moves() {
        let value = tablebase.probe(&after(capture))?.before(capture);
        if value.outcome() == Outcome::Win {
            return Ok(Some((capture, value)));
        }
    }
    Ok(None)
}

/// Whether no move can be shown to be the quickest win or the slowest loss, by either distance.
fn lacks_distances(answer: &Answer) -> bool {
    let Some(&(_, best)) = answer.moves().first() else {
        return false;
    };
    let own = answer.value();
    let by_depth = best.plies().is_some() && best.plies() == own.plies();
    let by_quiet = best.quiet().is_some() && best.quiet() == own.quiet();
    best != Value::DRAW && !by_depth && !by_quiet
}

/// Chooses a move by a short search, after `error` from the tables.
///
/// A line ends where one of `tablebases`, asked in order, knows the position under its own rules.
pub fn look_ahead(
    tablebases: &[&Tablebase],
    position: &Position,
    error: Error,
    allowance: &mut Allowance,
) -> Choice {
    let is_sound = matches!(error, Error::Missing { .. });
    let probe = |position: &Position, ply: u16| {
        let mut usable = tablebases.iter().filter(|_| is_sound);
        usable.find_map(|tablebase| value_in(tablebase, position, ply))
    };
    let search = Lookahead {
        probe: &probe,
        stop: allowance.stop,
        depth: allowance.depth,
        nodes: allowance.nodes,
        ranked: allowance.ranked,
    };
    let found = search.run(position, &position.legal_moves().collect::<Vec<_>>());
    Choice {
        moves: found.moves,
        basis: Basis::Searched(error),
        depth: found.depth,
        nodes: found.nodes,
    }
}

/// What a tablebase says at once of a position that lies `ply` plies ahead.
fn value_in(tablebase: &Tablebase, position: &Position, ply: u16) -> Option<Value> {
    let position = match position.rules() == tablebase.rules() {
        true => *position,
        false => position.to_builder(tablebase.rules()).build().ok()?,
    };
    match tablebase.outcome(&position).ok()? {
        Lookup::NotCovered => None,
        // The move to be played gets its distance, and the search that a ban needs.
        _ if ply == 1 => tablebase.probe(&position).ok(),
        lookup => lookup.known().map(Value::without_depth),
    }
}
