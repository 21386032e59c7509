//! Answering `go`.

use std::path::Path;
use std::time::{Duration, Instant};

use super::line::Refusal;
use super::{Client, Engine, Go, inform, report};
use crate::play::lookahead::{Appraisal, MAX_DEPTH};
use crate::play::player::{Allowance, Basis, Choice};
use crate::{Error, Outcome, Position, Side};

/// Keeps a search short where the client gives neither `nodes`, `movetime` nor `infinite`.
const USUAL_NODES: u64 = 2_000_000;
/// The moves that a clock is shared between, unless `movestogo` says.
const USUAL_MOVES_TO_GO: u64 = 30;

impl Go {
    /// The milliseconds that this move may take.
    fn time(&self, side: Side, usual: Option<u64>) -> Option<u64> {
        let from_clock = self.clocks[side as usize].map(|left| {
            let share = left / self.moves_to_go.unwrap_or(USUAL_MOVES_TO_GO).max(1);
            let increment = self.increments[side as usize].unwrap_or(0);
            (share + increment / 2).min(left / 2)
        });
        let asked = self.move_time.into_iter().chain(from_clock).min();
        let is_unlimited = self.depth.is_none() && self.nodes.is_none();
        (asked.or(usual.filter(|_| is_unlimited))).filter(|_| !self.infinite)
    }

    fn most_nodes(&self) -> u64 {
        let is_timed = self.infinite || self.move_time.is_some();
        (self.nodes).unwrap_or(if is_timed { u64::MAX } else { USUAL_NODES })
    }
}

impl Engine {
    pub(super) fn go(&mut self, go: &Go, client: &mut dyn Client) {
        let started = Instant::now();
        let command = if go.logical { "go logical" } else { "go" };
        let Some(line) = &self.line else {
            self.refuse(command, &Refusal::no_position(), client);
            return self.answer_none_unless_strict(client);
        };
        let (position, strict) = (line.position, self.options.is_strict());
        for refusal in self.objections(go, &position) {
            self.refuse(command, &refusal, client);
            if strict || go.logical {
                return;
            }
        }
        let time = go.time(position.turn(), self.options.move_time());
        let is_late = || time.is_some_and(|time| started.elapsed() >= Duration::from_millis(time));
        let allowance = Allowance {
            depth: go
                .depth
                .map_or(MAX_DEPTH, |d| d.min(MAX_DEPTH.into()) as u16),
            nodes: go.most_nodes(),
            stop: &mut || is_late() || client.wants_stop(go.infinite),
            // Each action may stand for many moves, one for each capture.
            ranked: if go.top.is_some() { usize::MAX } else { 1 },
        };
        let choice = (self.player).choose(&self.tablebase, &position, &line.history, allowance);
        if let Basis::Searched(error) = &choice.basis
            && strict
            && !matches!(error, Error::Missing { .. })
        {
            return self.refuse(command, &Refusal::new("table_unreadable", error), client);
        }
        if go.logical {
            let turn = report::logical_turn(&position, &choice, self.notation);
            return client.send(&format!("info string sanmill_logical_turn {turn}"));
        }
        inform(client, &explain(&position, &choice, &self.options.database));
        if go.infinite {
            client.await_stop();
        }
        self.announce(go, &position, &choice, client);
    }

    fn answer_none_unless_strict(&self, client: &mut dyn Client) {
        if !self.options.is_strict() {
            client.send("info depth 0 score cp 0 nodes 0 bestmove none");
        }
    }

    /// What is wrong with a `go`. Without the strict policy, a plain `go` is answered all the same.
    fn objections(&self, go: &Go, position: &Position) -> Vec<Refusal> {
        let rules = self.options.refusals().into_iter();
        let mut objections: Vec<Refusal> = rules
            .map(|cause| Refusal::new("unsupported_rules", cause))
            .chain((go.fault.iter()).map(|cause| Refusal::new("go_protocol_error", cause)))
            .collect();
        let logical = match go.nodes {
            _ if !go.logical => return objections,
            _ if !self.options.is_strict() => (
                "strict_policy_required",
                "set StrictFailurePolicy to true first",
            ),
            None | Some(0) => ("logical_go_protocol_error", "give nodes, 1 or more"),
            _ if position.capture_pending() => (
                "logical_turn_unstable_position",
                "a capture is pending; finish the turn first",
            ),
            _ => return objections,
        };
        objections.insert(0, Refusal::new(logical.0, logical.1));
        objections
    }

    fn announce(&self, go: &Go, position: &Position, choice: &Choice, client: &mut dyn Client) {
        let scored = |score| {
            let (kind, number) = report::score(score, position.turn());
            format!("score {kind} {number}")
        };
        let mut actions: Vec<(String, Appraisal)> = Vec::new();
        for &(mv, score) in &choice.moves {
            let action = self.notation.format_move(report::first_action(mv));
            if actions.iter().all(|(listed, _)| *listed != action) {
                actions.push((action, score));
            }
        }
        for (rank, (action, score)) in (1..=go.top.unwrap_or(0)).zip(&actions) {
            client.send(&format!(
                "info topn rank {rank} move {action} {}",
                scored(*score)
            ));
        }
        let ending = position
            .game_over()
            .map(|value| ("none".into(), Appraisal::Exact(value)));
        if let Some((action, score)) = actions.into_iter().next().or(ending) {
            let (depth, score, nodes) = (choice.depth, scored(score), choice.nodes);
            client.send(&format!(
                "info depth {depth} {score} nodes {nodes} bestmove {action}"
            ));
        }
    }
}

/// Where a move came from, for people.
fn explain(position: &Position, choice: &Choice, database: &Path) -> String {
    let side = position.turn();
    let verdict = match choice.moves.first() {
        None => return "the game is over".into(),
        Some((_, Appraisal::Estimate(_))) => String::new(),
        Some((_, Appraisal::Exact(value))) => {
            let length = match value.plies() {
                Some(1) => " in 1 ply".into(),
                Some(plies) => format!(" in {plies} plies"),
                None => String::new(),
            };
            match value.outcome() {
                Outcome::Win => format!("{side} wins{length}"),
                Outcome::Draw => "a draw".into(),
                Outcome::Loss => format!("{side} loses{length}"),
            }
        }
    };
    match &choice.basis {
        Basis::Perfect(source, None) => format!("{source}: {verdict}"),
        Basis::Perfect(source, Some(share)) => format!("{source}: {verdict}; {share}"),
        Basis::NoDepths(source) => format!(
            "{source}: {verdict}; a .depth file is missing, so this move keeps the outcome but \
             need not make progress"
        ),
        Basis::Searched(error) => {
            let database = database.display();
            format!(
                "not covered by the book or the tables in {database}, so a short search answers: {error}"
            )
        }
    }
}
