//! Finding the move for one `go`, within its limits and while listening for `stop`.

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::client::Client;
use super::game_so_far::GameSoFar;
use super::go::Go;
use super::ladder::{Ladder, caveat};
use super::options::EngineOptions;
use super::resources::EngineResources;
use crate::play::player::{Allowance, Choice, Player, look_ahead};
use crate::{Error, ErrorKind, Position, Rules, SearchOptions, Tablebase};

const TIME_BETWEEN_POLLS: Duration = Duration::from_millis(2);
/// The part of a move's time that may go to a proof. The rest is for the fallback.
const PROOF_SHARE: f64 = 0.85;

/// What the thread that thinks and the one that listens tell each other.
#[derive(Default)]
struct Signals {
    /// Until a search begins the client is not heard, so that a look-up is answered in its turn.
    is_searching: AtomicBool,
    is_stopped: AtomicBool,
}

impl Signals {
    fn must_stop(&self, started: Instant, time: Option<Duration>) -> bool {
        self.is_searching.store(true, Relaxed);
        self.is_stopped.load(Relaxed) || time.is_some_and(|time| started.elapsed() >= time)
    }
}

/// Plainer rules whose tables gave a move.
pub(super) struct StandIn {
    pub rules: Rules,
    pub caveat: String,
}

pub(super) struct Thinking<'a> {
    game: &'a GameSoFar,
    ladder: &'a Ladder,
    options: &'a EngineOptions,
    go: &'a Go,
    started: Instant,
    time: Option<Duration>,
    /// The time for a search across the placing phase, unless there is to be none.
    proof_time: Option<Duration>,
    threads: Option<usize>,
    signals: Arc<Signals>,
}

impl<'a> Thinking<'a> {
    /// Starts the clock.
    pub fn new(
        game: &'a GameSoFar,
        ladder: &'a Ladder,
        options: &'a EngineOptions,
        go: &'a Go,
        resources: &EngineResources,
    ) -> Thinking<'a> {
        let time = go.time(game.position.turn(), options.move_time());
        // A depth or a number of nodes says nothing of a proof, so that gets the usual time.
        let whole = time.or(options.move_time().filter(|_| !go.infinite));
        let share = whole.map_or(Duration::MAX, |whole| whole.mul_f64(PROOF_SHARE));
        Thinking {
            game,
            ladder,
            options,
            go,
            started: Instant::now(),
            time,
            proof_time: resources.search_time.map(|most| most.min(share)),
            threads: options.threads().or(resources.threads),
            signals: Arc::default(),
        }
    }

    /// Chooses a move in a game that is not over.
    pub fn run(&self, player: &mut Player, client: &mut dyn Client) -> (Choice, Option<StandIn>) {
        thread::scope(|scope| {
            let (at_work, done) = mpsc::channel::<()>();
            let thinker = scope.spawn(move || {
                let _dropped_at_the_end = at_work;
                self.think(player)
            });
            while done.recv_timeout(TIME_BETWEEN_POLLS) == Err(RecvTimeoutError::Timeout) {
                if self.signals.is_searching.load(Relaxed) && client.wants_stop(self.go.infinite) {
                    self.signals.is_stopped.store(true, Relaxed);
                }
            }
            thinker.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    }

    fn think(&self, player: &mut Player) -> (Choice, Option<StandIn>) {
        let game = self.game;
        player.options = self.options.play(self.time);
        let bars_a_move = game.position.legal_moves().any(|mv| !game.allows(mv));
        let mut allowance = Allowance {
            depth: self.go.most_depth(),
            nodes: self.go.most_nodes(),
            stop: &mut || self.signals.must_stop(self.started, self.time),
            // Each action may stand for many moves, one for each capture.
            ranked: match self.go.top.is_some() || bars_a_move {
                true => usize::MAX,
                false => 1,
            },
        };
        let (mut choice, stand_in) = self.climb_down(player, &mut allowance);
        choice.moves.retain(|&(mv, _)| game.allows(mv));
        (choice, stand_in)
    }

    /// Asks each tablebase in turn, and looks ahead if none answers.
    fn climb_down(
        &self,
        player: &mut Player,
        allowance: &mut Allowance,
    ) -> (Choice, Option<StandIn>) {
        let history = self
            .game
            .history()
            .filter(|_| self.options.has_repetition_rule());
        let history: Vec<Position> = history.collect();
        let (rungs, exact) = (self.ladder.rungs_for(self.game), self.options.exact_rules());
        let mut errors = Vec::new();
        for (tablebase, position) in &rungs {
            let rules = tablebase.rules();
            let searching = self.searching(tablebase);
            let tablebase = searching.as_ref().unwrap_or(tablebase);
            match player.consult(tablebase, position, &history, allowance) {
                Ok(choice) => {
                    let caveat = caveat(exact, rules);
                    return (
                        choice,
                        (rules != exact).then_some(StandIn { rules, caveat }),
                    );
                }
                Err(error @ Error::Missing { .. }) => errors.push((rules, error)),
                Err(error) => {
                    return (look_ahead(&[], &self.game.position, error, allowance), None);
                }
            }
        }
        // The way out is more time if there are tables to reach, else the tables of the rules named.
        let named = self.options.rules();
        let telling = errors
            .into_iter()
            .min_by_key(|(rules, error)| (error.kind() != ErrorKind::Unproved, *rules != named));
        let (_, error) = telling.expect("the game's own rules are on the ladder");
        let tablebases: Vec<&Tablebase> = rungs.iter().map(|&(tablebase, _)| tablebase).collect();
        (look_ahead(&tablebases, &rungs[0].1, error, allowance), None)
    }

    /// A handle that searches across the placing phase, until the time for proofs is spent.
    fn searching(&self, tablebase: &Tablebase) -> Option<Tablebase> {
        let (signals, started, time) = (self.signals.clone(), self.started, self.proof_time?);
        let mut search = SearchOptions::new().time(time.saturating_sub(started.elapsed()));
        if let Some(threads) = self.threads {
            search = search.threads(threads);
        }
        Some(tablebase.with_search(search.on_progress(move |_| {
            match signals.must_stop(started, Some(time)) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        })))
    }
}
