//! One session of the protocol: its state, and the answer to each request.

use std::path::PathBuf;

use super::client::{Client, inform};
use super::game_so_far::GameSoFar;
use super::go::Go;
use super::ladder::Ladder;
use super::options::{Changed, EngineOptions};
use super::rejection::Rejection;
use super::request::Request;
use super::resources::EngineResources;
use super::scores::WhitesScore;
use super::thinking::Thinking;
use super::{answer, state};
use crate::play::lookahead::{self, Appraisal};
use crate::play::player::{Basis, Player, last_moves};
use crate::{Error, Notation, Result, Rules, Value};

/// One session of the protocol.
pub struct Engine {
    options: EngineOptions,
    notation: Notation,
    resources: EngineResources,
    ladder: Ladder,
    /// The code of the error, after the strict policy has rejected a position.
    game: Result<GameSoFar, &'static str>,
    player: Player,
    /// The warnings about the options that have been given, and whether a rule has been set since.
    warned: Vec<String>,
    rules_touched: bool,
    /// The plainer rules whose tables have answered, with a warning.
    stand_ins: Vec<Rules>,
}

impl Engine {
    /// A session at the start of a game, with the database `db`.
    pub fn new(
        db: PathBuf,
        rules: Rules,
        notation: Notation,
        resources: EngineResources,
    ) -> Result<Engine> {
        let options = EngineOptions::new(db, rules);
        Ok(Engine {
            ladder: Ladder::open(
                &options.database,
                &options.rules_of_tables(),
                &resources.tablebases,
            )?,
            game: Ok(GameSoFar::start(&options)),
            options,
            notation,
            resources,
            player: Player::default(),
            warned: Vec::new(),
            rules_touched: false,
            stand_ins: Vec::new(),
        })
    }

    /// Answers a line, as [`Request::parse`] read it. Returns false after `quit`.
    pub fn respond(&mut self, request: Result<Request>, client: &mut dyn Client) -> bool {
        let request = request.unwrap_or_else(|error| {
            inform(client, &error.to_string());
            Request::Nothing
        });
        // A preset comes as several options, so only the rules after the last of them are judged.
        let is_setting = matches!(request, Request::SetOption { .. } | Request::Nothing);
        if matches!(request, Request::Go(_)) || self.rules_touched && !is_setting {
            self.warn(client);
        }
        match request {
            Request::Quit => return false,
            Request::Nothing | Request::Stop => {}
            Request::Uci => self.introduce(client),
            Request::IsReady => client.send("readyok"),
            Request::NewGame => {
                self.ladder.refresh();
                self.restart();
            }
            Request::SetOption { name, value } => self.set_option(&name, &value, client),
            Request::Position { start, moves } => self.set_position(&start, &moves, client),
            Request::Go(go) => self.go(&go, client),
            query => self.describe(&query, client),
        }
        true
    }

    fn introduce(&self, client: &mut dyn Client) {
        client.send(concat!("id name mlyn ", env!("CARGO_PKG_VERSION")));
        client.send("id author the mlyn project");
        for declaration in self.options.declarations() {
            client.send(&declaration);
        }
        client.send("uciok");
    }

    fn warn(&mut self, client: &mut dyn Client) {
        let warnings = self.options.warnings();
        for warning in warnings.iter().filter(|new| !self.warned.contains(new)) {
            inform(client, &format!("warning: {warning}"));
        }
        (self.warned, self.rules_touched) = (warnings, false);
    }

    fn restart(&mut self) {
        self.game = Ok(GameSoFar::start(&self.options));
        self.player = Player::default();
    }

    fn set_option(&mut self, name: &str, value: &str, client: &mut dyn Client) {
        let mut options = self.options.clone();
        let changed = options.set(name, value).and_then(|changed| {
            let rules = options.rules_of_tables();
            if options.database != self.options.database || rules != self.options.rules_of_tables()
            {
                self.ladder = Ladder::open(&options.database, &rules, &self.resources.tablebases)
                    .map_err(|e| e.to_string())?;
                self.stand_ins.clear();
            }
            Ok(changed)
        });
        let changed = match changed {
            Ok(changed) => changed,
            Err(cause) => return inform(client, &format!("setoption: {cause}")),
        };
        let refused_before = std::mem::replace(&mut self.options, options).refusals();
        for refusal in self.options.refusals() {
            if !refused_before.contains(&refusal) {
                inform(client, &refusal);
            }
        }
        match changed {
            Changed::Rule => {
                self.rules_touched = true;
                self.restart();
            }
            Changed::Database if !self.options.database.exists() => {
                let folder = self.options.database.display();
                let warning = format!(
                    "warning: the folder {folder} does not exist, so only the books answer; name \
                     the folder that `mlyn generate` wrote to"
                );
                inform(client, &warning);
            }
            Changed::Database | Changed::Other => {}
        }
    }

    fn set_position(&mut self, start: &str, moves: &[String], client: &mut dyn Client) {
        let mut game = GameSoFar::start(&self.options);
        let read =
            (game.set_up(start, self.notation)).and_then(|()| game.play(moves, self.notation));
        if let Some(mv) = game.sanmill_only {
            let mv = self.notation.format_move(mv);
            inform(client, &format!("warning: only Sanmill's ban allows {mv}"));
        }
        self.game = Ok(game);
        if let Err(rejection) = read {
            if self.options.is_strict() {
                self.game = Err(rejection.code);
            }
            rejection.send("position", self.options.is_strict(), client);
        }
    }

    fn describe(&self, query: &Request, client: &mut dyn Client) {
        let is_strict = self.options.is_strict();
        let game = match (&self.game, query) {
            (game, Request::State) => {
                let state = match game {
                    Ok(game) => state::state(game, &self.options, self.notation),
                    Err(code) => state::unavailable(code),
                };
                return client.send(&format!("info string sanmill_state {state}"));
            }
            (Err(_), _) => return Rejection::no_position().send("position", is_strict, client),
            (Ok(game), _) => game,
        };
        let position = &game.position;
        match query {
            Request::Fen => client.send(&format!("fen {}", game.fen())),
            Request::Moves => {
                let actions = state::legal_actions(game, self.notation);
                client.send(format!("moves {}", actions.join(" ")).trim_end());
            }
            Request::Eval => match self.appraise(game) {
                Ok(appraisal) => {
                    let score = WhitesScore::new(appraisal, position.turn());
                    client.send(&format!("info eval {score}"));
                }
                Err(error) => Rejection::unreadable(&error).send("eval", is_strict, client),
            },
            _ => {
                for row in position.diagram(self.notation).lines() {
                    client.send(row);
                }
                client.send(&self.notation.format_position(position));
            }
        }
    }

    fn appraise(&self, game: &GameSoFar) -> Result<Appraisal> {
        let value = match game.result() {
            Some(result) => Some(result),
            None => (self.ladder.value(game)?).map(|value| match last_moves(&game.position)[..] {
                [] => value,
                _ => Value::in_plies(1),
            }),
        };
        let estimate = || Appraisal::Estimate(lookahead::estimate(&game.position));
        Ok(value.map_or_else(estimate, Appraisal::Exact))
    }

    fn go(&mut self, go: &Go, client: &mut dyn Client) {
        let command = if go.logical { "go logical" } else { "go" };
        let is_strict = self.options.is_strict();
        let Ok(game) = &self.game else {
            Rejection::no_position().send(command, is_strict, client);
            if !is_strict {
                client.send("info depth 0 score cp 0 nodes 0 bestmove none");
            }
            return;
        };
        for objection in objections(go, game, &self.options) {
            objection.send(command, is_strict, client);
            if is_strict || go.logical {
                return;
            }
        }
        let mover = game.position.turn();
        let (choice, explanation, last_lines) = match game.result() {
            Some(result) => {
                let last_word = answer::last_word(game, result);
                (None, "the game is over".into(), vec![last_word])
            }
            None => {
                let thinking =
                    Thinking::new(game, &self.ladder, &self.options, go, &self.resources);
                let (choice, stand_in) = thinking.run(&mut self.player, client);
                if let Basis::Searched(error) = &choice.basis
                    && is_strict
                    && !matches!(error, Error::Missing { .. })
                {
                    return Rejection::unreadable(error).send(command, is_strict, client);
                }
                if let Some(stand_in) = stand_in.filter(|new| !self.stand_ins.contains(&new.rules))
                {
                    inform(client, &format!("warning: {}", stand_in.caveat));
                    self.stand_ins.push(stand_in.rules);
                }
                let explanation = answer::explanation(&choice, mover, &self.options.database);
                let lines =
                    answer::announcement(&choice, mover, go.top.unwrap_or(0), self.notation);
                (Some(choice), explanation, lines)
            }
        };
        if go.logical {
            let turn = state::logical_turn(game, choice.as_ref(), go, self.notation);
            return client.send(&format!("info string sanmill_logical_turn {turn}"));
        }
        inform(client, &explanation);
        if go.infinite {
            client.await_stop();
        }
        last_lines.iter().for_each(|line| client.send(line));
    }
}

/// What is wrong with a `go`. Without the strict policy, a plain `go` is answered all the same.
fn objections(go: &Go, game: &GameSoFar, options: &EngineOptions) -> Vec<Rejection> {
    let malformed = match go.logical {
        true => "logical_go_protocol_error",
        false => "go_protocol_error",
    };
    let logical = match go.nodes {
        _ if !go.logical => None,
        _ if !options.is_strict() => Some((
            "strict_policy_required",
            "set StrictFailurePolicy to true first",
        )),
        None | Some(0) => Some((malformed, "give nodes, 1 or more")),
        _ if game.position.capture_pending() => Some((
            "logical_turn_unstable_position",
            "a capture is pending; finish the turn first",
        )),
        _ => None,
    };
    let rules = options.refusals().into_iter();
    (logical
        .into_iter()
        .map(|(code, cause)| Rejection::new(code, cause)))
    .chain(rules.map(|cause| Rejection::new("unsupported_rules", cause)))
    .chain((go.fault.iter()).map(|cause| Rejection::new(malformed, cause)))
    .collect()
}
