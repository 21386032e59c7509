//! Sanmill's dialect of UCI, as a state machine that neither reads nor prints.

mod command;
mod go;
mod line;
mod options;
mod report;

pub use command::{Command, Go, MAX_LINE_BYTES};

use std::path::PathBuf;

use serde_json::json;

use crate::play::lookahead::{self, Appraisal};
use crate::play::player::Player;
use crate::{Notation, Result, Rules, Tablebase};
use line::{Line, Refusal};
use options::Options;

/// The other end of the protocol.
pub trait Client {
    /// Sends a line.
    fn send(&mut self, line: &str);
    /// Whether a search should end now. With `infinite`, any further command ends it.
    fn wants_stop(&mut self, infinite: bool) -> bool;
    /// Waits until an infinite search should end.
    fn await_stop(&mut self);
}

/// One session of the protocol.
pub struct Engine {
    options: Options,
    notation: Notation,
    tablebase: Tablebase,
    /// `None` after the strict policy has rejected a position.
    line: Option<Line>,
    player: Player,
    /// The warnings that have been given, and whether a rule has been set since.
    warned: Vec<String>,
    rules_touched: bool,
}

/// Sends text for people. Clients look for `bestmove` anywhere in a line, so it never holds that.
fn inform(client: &mut dyn Client, text: &str) {
    let text = text.replace("bestmove", "best move");
    client.send(&format!("info string {}", text.replace(['\n', '\r'], " ")));
}

impl Engine {
    /// A session at the start of a game, with the database `db`.
    pub fn new(db: PathBuf, rules: Rules, notation: Notation) -> Result<Engine> {
        Ok(Engine {
            tablebase: Tablebase::open(&db, rules)?,
            options: Options::new(db, rules),
            notation,
            line: Some(Line::start(rules)),
            player: Player::default(),
            warned: Vec::new(),
            rules_touched: false,
        })
    }

    /// Answers a line, as [`Command::parse`] read it. Returns false after `quit`.
    pub fn respond(&mut self, command: Result<Command>, client: &mut dyn Client) -> bool {
        let command = command.unwrap_or_else(|error| {
            inform(client, &error.to_string());
            Command::Nothing
        });
        // A preset comes as several options, so only the rules after the last of them are judged.
        let is_setting = matches!(command, Command::SetOption { .. } | Command::Nothing);
        if matches!(command, Command::Go(_)) || self.rules_touched && !is_setting {
            self.warn(client);
        }
        match command {
            Command::Quit => return false,
            Command::Nothing | Command::Stop => {}
            Command::Uci => self.introduce(client),
            Command::IsReady => client.send("readyok"),
            Command::NewGame => {
                self.tablebase.refresh();
                self.restart();
            }
            Command::SetOption { name, value } => self.set_option(&name, &value, client),
            Command::Position { start, moves } => self.set_position(&start, &moves, client),
            Command::Go(go) => self.go(&go, client),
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
        self.line = Some(Line::start(self.options.rules()));
        self.player = Player::default();
    }

    fn set_option(&mut self, name: &str, value: &str, client: &mut dyn Client) {
        let mut options = self.options.clone();
        let changed = options.set(name, value).and_then(|is_rule| {
            let rules = options.rules();
            if (rules, &options.database) != (self.options.rules(), &self.options.database) {
                let opened = Tablebase::open(&options.database, rules);
                self.tablebase = opened.map_err(|error| error.to_string())?;
            }
            Ok(is_rule)
        });
        let is_rule = match changed {
            Ok(is_rule) => is_rule,
            Err(cause) => return inform(client, &format!("setoption: {cause}")),
        };
        let refused_before = std::mem::replace(&mut self.options, options).refusals();
        for refusal in self.options.refusals() {
            if !refused_before.contains(&refusal) {
                inform(client, &refusal);
            }
        }
        if is_rule {
            self.rules_touched = true;
            self.restart();
        }
    }

    fn set_position(&mut self, start: &str, moves: &[String], client: &mut dyn Client) {
        let mut line = Line::start(self.options.rules());
        let read =
            (line.set_up(start, self.notation)).and_then(|()| line.play(moves, self.notation));
        if let Some(mv) = line.sanmill_only {
            let mv = self.notation.format_move(mv);
            inform(client, &format!("warning: only Sanmill's ban allows {mv}"));
        }
        self.line = Some(line);
        if let Err(refusal) = read {
            if self.options.is_strict() {
                self.line = None;
            }
            self.refuse("position", &refusal, client);
        }
    }

    fn refuse(&self, command: &str, refusal: &Refusal, client: &mut dyn Client) {
        if !self.options.is_strict() {
            let Refusal { cause, sequel, .. } = refusal;
            return inform(client, &format!("{command}: {cause}{sequel}"));
        }
        let mut error = json!({
            "protocol_version": 1,
            "status": "error",
            "code": refusal.code,
            "command": command,
            "message": refusal.cause,
        });
        if let Some((index, token)) = &refusal.action {
            error["action_index"] = json!(index);
            error["token"] = json!(token);
        }
        inform(client, &format!("sanmill_error {error}"));
    }

    fn describe(&self, query: &Command, client: &mut dyn Client) {
        let line = match (&self.line, query) {
            (line, Command::State) => {
                let state = report::state(line.as_ref(), self.notation);
                return client.send(&format!("info string sanmill_state {state}"));
            }
            (None, _) => return self.refuse("position", &Refusal::no_position(), client),
            (Some(line), _) => line,
        };
        let position = line.position;
        match query {
            Command::Fen => client.send(&format!("fen {}", position.fen())),
            Command::Moves => {
                let actions = report::legal_actions(&position, self.notation);
                client.send(format!("moves {}", actions.join(" ")).trim_end());
            }
            Command::Eval => {
                let score = match self.tablebase.probe(&position) {
                    Ok(value) => Appraisal::Exact(value),
                    Err(_) => Appraisal::Estimate(lookahead::estimate(&position)),
                };
                let (kind, number) = report::score(score, position.turn());
                client.send(&format!("info eval score {kind} {number}"));
            }
            _ => {
                for row in position.diagram(self.notation).lines() {
                    client.send(row);
                }
                client.send(&self.notation.format_position(&position));
            }
        }
    }
}
