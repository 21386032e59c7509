//! Playing for a mistake, in a position that is drawn or lost.
//!
//! `opponent` says which replies are likely, and the tables say which are mistakes. A move's chance
//! is that of a mistake in the next few turns, if we go on choosing well among the moves that keep
//! our outcome. Likely lines are followed furthest. In a loss the length of the game counts too.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::opponent::likelihoods;
use super::options::PlayOptions;
use super::repetition::{Arrangement, arrangement};
use crate::{Error, ErrorKind, Lookup, Move, Outcome, Position, Result, Source, Tablebase, Value};

/// What a mistake is worth if it comes a turn later.
const PATIENCE: f64 = 0.85;
/// What a trap is worth each time that it is set again.
const STALE: f64 = 0.2;
/// In a loss, the chance that the winner gets through any one ply.
const STEADINESS: f64 = 0.95;
/// How long a man holds out, where no depth says.
const PLIES_A_MAN: u16 = 4;
/// In a loss, how far the forecast is believed beside the length of the game.
const TRUST: f64 = 0.5;
/// What a look-up counts as, in positions visited.
const LOOKUP_EFFORT: u64 = 30;
/// The same for a search under a ban.
const BAN_EFFORT: u64 = 300;
/// The same for a search across the placing phase.
const PROOF_EFFORT: u64 = 6_000;
/// Less likely replies are not worth such a search, nor a look at what follows them.
const LIKELY: f64 = 0.05;
/// The most positions that are remembered, which bounds the memory.
const MOST_KEPT: usize = 200_000;
/// Each round follows lines that are this much less likely than those of the last.
const WIDENING: f64 = 3.0;
const MOST_ROUNDS: usize = 20;

/// One search for chances: what it may ask, and when it ends.
pub(super) struct Hope<'a> {
    pub tablebase: &'a Tablebase,
    /// Ours: a draw or a loss.
    pub outcome: Outcome,
    pub history: &'a [Position],
    /// About how many positions may be visited.
    pub effort: u64,
    pub stop: &'a mut dyn FnMut() -> bool,
}

/// What the other side is expected to do in a position.
struct Forecast {
    /// The chance that it spoils its outcome at once.
    mistake: f64,
    /// The positions after its other likely replies, with their chances.
    sound: Vec<(Position, f64)>,
}

/// Why a round was not finished.
enum Cut {
    Spent,
    Failed(Error),
}

struct Stalker<'a> {
    hope: Hope<'a>,
    spent: u64,
    /// How often the game has had each position, up to symmetry.
    times: FxHashMap<Arrangement, u16>,
    forecasts: FxHashMap<Position, Rc<Forecast>>,
    /// For a position of ours, those after the moves that keep the outcome.
    choices: FxHashMap<Position, Rc<[Position]>>,
    /// Whether a line was too unlikely to follow, so that another round could tell more.
    met_horizon: bool,
}

impl Hope<'_> {
    /// Some moves that keep the outcome with their chances, the likeliest first, and the effort
    /// spent. Equal ones keep their order.
    pub fn weigh(
        self,
        position: &Position,
        moves: &[(Move, Value)],
    ) -> Result<(Vec<(Move, f64)>, u64)> {
        let mut weighed: Vec<(Move, f64)> = moves.iter().map(|&(mv, _)| (mv, 0.0)).collect();
        let mut times = FxHashMap::default();
        // To the loser a repetition is an escape.
        for earlier in self
            .history
            .iter()
            .filter(|_| self.outcome == Outcome::Draw)
        {
            let times: &mut u16 = times.entry(arrangement(&earlier.canonical())).or_default();
            *times = times.saturating_add(1);
        }
        let mut stalker = Stalker {
            hope: self,
            spent: 0,
            times,
            forecasts: FxHashMap::default(),
            choices: FxHashMap::default(),
            met_horizon: moves.len() > 1,
        };
        let mut reach = 1.0;
        for _ in 0..MOST_ROUNDS {
            if !std::mem::take(&mut stalker.met_horizon) {
                break;
            }
            let round = weighed.iter_mut().try_for_each(|(mv, chance)| {
                *chance = stalker.chance(&position.play_unchecked(*mv).canonical(), reach)?;
                Ok(())
            });
            weighed.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            match round {
                Ok(()) => reach *= WIDENING,
                Err(Cut::Spent) => break,
                Err(Cut::Failed(error)) => return Err(error),
            }
        }
        if stalker.hope.outcome == Outcome::Loss {
            let values: FxHashMap<Move, Value> = moves.iter().copied().collect();
            for (mv, chance) in &mut weighed {
                let plies = plies_left(position, values[mv]);
                *chance = 1.0 - (1.0 - TRUST * *chance) * power(STEADINESS, plies);
            }
            weighed.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        }
        Ok((weighed, stalker.spent))
    }
}

impl Stalker<'_> {
    /// The chance of a mistake by the side to move, now or soon. A line is followed while its
    /// likelihood, shared among our moves, is at least 1 in `reach`.
    fn chance(&mut self, position: &Position, reach: f64) -> Result<f64, Cut> {
        let forecast = self.forecast(position)?;
        let mut chance = forecast.mistake;
        for (ours, likelihood) in &forecast.sound {
            let weight = likelihood * PATIENCE;
            if weight * reach < 1.0 {
                self.met_horizon = true;
                continue;
            }
            let choices = self.choices(ours)?;
            let mut best: f64 = 0.0;
            for next in choices.iter() {
                best = best.max(self.chance(next, weight * reach / choices.len() as f64)?);
            }
            chance += weight * best;
        }
        let times = self.times.get(&arrangement(position));
        Ok(chance * power(STALE, times.copied().unwrap_or(0)))
    }

    fn spend(&mut self, effort: u64) -> Result<(), Cut> {
        let is_full = self.forecasts.len() + self.choices.len() >= MOST_KEPT;
        // The usual effort is as quick as a look-up, and gives the same move whatever the client says.
        let may_stop = self.spent >= PlayOptions::USUAL_EFFORT.into();
        if self.spent >= self.hope.effort || is_full || may_stop && (self.hope.stop)() {
            return Err(Cut::Spent);
        }
        self.spent += effort;
        Ok(())
    }

    fn forecast(&mut self, position: &Position) -> Result<Rc<Forecast>, Cut> {
        self.spend(1)?;
        if let Some(known) = self.forecasts.get(position) {
            return Ok(known.clone());
        }
        let (replies, nodes) = likelihoods(position);
        self.spent += nodes;
        let (mut mistake, mut sound) = (0.0, Vec::new());
        for (reply, likelihood) in replies {
            let ours = position.play_unchecked(reply);
            match self.look_up(&ours, likelihood >= LIKELY)? {
                Some(outcome) if outcome > self.hope.outcome => mistake += likelihood,
                Some(_) if likelihood >= LIKELY => sound.push((ours, likelihood)),
                _ => {}
            }
        }
        let forecast = Rc::new(Forecast { mistake, sound });
        self.forecasts.insert(*position, forecast.clone());
        Ok(forecast)
    }

    fn choices(&mut self, position: &Position) -> Result<Rc<[Position]>, Cut> {
        if let Some(known) = self.choices.get(position) {
            return Ok(known.clone());
        }
        let (mut keeping, theirs) = (Vec::new(), -self.hope.outcome);
        for mv in position.legal_moves() {
            let next = position.play_unchecked(mv).canonical();
            let keeps = theirs == Outcome::Win || self.look_up(&next, false)? == Some(theirs);
            if keeps && !keeping.contains(&next) {
                keeping.push(next);
            }
        }
        let keeping: Rc<[Position]> = keeping.into();
        self.choices.insert(*position, keeping.clone());
        Ok(keeping)
    }

    /// The outcome for the side to move, if it can be had.
    fn look_up(&mut self, position: &Position, may_prove: bool) -> Result<Option<Outcome>, Cut> {
        let tablebase = self.hope.tablebase;
        self.spent += LOOKUP_EFFORT;
        let is_provable = || matches!(tablebase.source(position), Ok(Source::Search));
        match tablebase.outcome(position).map_err(Cut::Failed)? {
            Lookup::Known(outcome) => return Ok(Some(outcome)),
            Lookup::NeedsSearch => self.spend(BAN_EFFORT)?,
            Lookup::NotCovered if may_prove && is_provable() => self.spend(PROOF_EFFORT)?,
            Lookup::NotCovered => return Ok(None),
        }
        match tablebase.probe_outcome(position) {
            Err(error) if error.kind() == ErrorKind::Unproved => Err(Cut::Spent),
            Err(Error::Missing { .. }) => Ok(None),
            outcome => outcome.map(Some).map_err(Cut::Failed),
        }
    }
}

/// About how long a lost game lasts after a move of this value.
fn plies_left(position: &Position, value: Value) -> u16 {
    let spare_men = u16::from(position.total_men(position.turn()).saturating_sub(3));
    let by_men = value.quiet().unwrap_or(0) + PLIES_A_MAN * spare_men;
    value.plies().unwrap_or(by_men)
}

/// `powi` may round differently from one machine to the next.
fn power(base: f64, exponent: u16) -> f64 {
    (0..exponent).map(|_| base).product()
}
