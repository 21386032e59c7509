//! What the package can ask for, and the JSON of each answer.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use mlyn::{
    Ending, Error, Explorer, Notation, PlayOptions, Position, Result, Rules, SearchOptions,
    SearchProgress, Side, TablebaseOptions,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::host::{ask, ask_for};
use crate::storage::HostStorage;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// Begins anew, with empty caches.
    Open {
        memory: u64,
        books: bool,
    },
    /// One of the explorer's routes. Its body is asked for apart.
    Call(String),
    Files(Game),
    Describe(Game, String),
    Play(Game, String, String),
    Choose(Game, String, Choosing),
}

/// `variant`, `notation` and the switches, in the words of the command line.
#[derive(Deserialize)]
struct Game(BTreeMap<String, String>);

#[derive(Deserialize)]
struct Choosing {
    history: Vec<String>,
    seed: u64,
    escape: bool,
    guess: bool,
    effort: Option<u32>,
}

pub fn answer(explorer: &mut Option<Explorer>) -> Result<String> {
    let malformed = |error| Error::Input(format!("the request is malformed: {error}"));
    let answer = match (ask_for(json!(["request"])).map_err(malformed)?, &explorer) {
        (Request::Open { memory, books }, _) => {
            let options = TablebaseOptions::new().books(books);
            let options = options.search_bytes(memory / 4).cache_bytes(memory / 4 * 3);
            *explorer = Some(Explorer::new(HostStorage, options));
            Json::Null
        }
        (_, None) => return Err(Error::Input("no database is open".into())),
        (Request::Call(target), Some(explorer)) => {
            return explorer.call(&target, &ask(json!(["body"])).map_err(malformed)?, report);
        }
        (Request::Files(game), Some(explorer)) => json!(explorer.files(game.rules()?)?),
        (Request::Describe(game, position), _) => {
            describe(&game.position(&position)?, game.notation()?)
        }
        (Request::Play(game, position, mv), _) => {
            let notation = game.notation()?;
            let after =
                (game.position(&position)?).play_action(notation.parse_move(&mv)?, notation);
            json!(notation.format_position(&after?))
        }
        (Request::Choose(game, position, choosing), Some(explorer)) => {
            choose(explorer, &game, &position, &choosing)?
        }
    };
    Ok(answer.to_string())
}

/// Passes news on to the host, which says whether to go on.
fn report(news: &str) -> ControlFlow<()> {
    match ask_for(json!(["news", news])) {
        Ok(true) => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    }
}

impl Game {
    fn rules(&self) -> Result<Rules> {
        let variant = (self.0.get("variant")).map_or(Ok(Rules::NINE), |name| name.parse())?;
        (self.0.iter())
            .filter(|(name, _)| !["variant", "notation"].contains(&name.as_str()))
            .try_fold(variant, |rules, (name, to)| rules.with_setting(name, to))
    }

    fn notation(&self) -> Result<Notation> {
        (self.0.get("notation")).map_or(Ok(Notation::Grid), |name| name.parse())
    }

    fn position(&self, text: &str) -> Result<Position> {
        self.notation()?.parse_position(self.rules()?, text)
    }
}

fn describe(position: &Position, notation: Notation) -> Json {
    let moves = position.legal_moves().map(|mv| notation.format_move(mv));
    let ending = position.ending().map(|ending| match ending {
        Ending::TooFewMen => "too_few_men",
        Ending::Blocked => "blocked",
        Ending::FullBoard => "full_board",
        Ending::Clock => "clock",
        _ => "other",
    });
    json!({
        "rules": position.rules().name(),
        "position": notation.format_position(position),
        "fen": position.fen(),
        "turn": if position.turn() == Side::White { "white" } else { "black" },
        "ending": ending,
        "outcome": position.game_over().map(|value| value.outcome().name()),
        "moves": Json::from_iter(moves),
    })
}

fn choose(explorer: &Explorer, game: &Game, position: &str, choosing: &Choosing) -> Result<Json> {
    let (position, notation) = (game.position(position)?, game.notation()?);
    let history = choosing.history.iter().map(|text| game.position(text));
    let options = (PlayOptions::new().seed(choosing.seed))
        .escape(choosing.escape)
        .guess(choosing.guess);
    let options = choosing
        .effort
        .into_iter()
        .fold(options, PlayOptions::effort);
    let watch = |at: &SearchProgress| {
        let news = json!({"proved": at.proved(), "total": at.total(), "positions": at.visited()});
        report(&news.to_string())
    };
    let search = SearchOptions::new().threads(1).on_progress(watch);
    let tablebase = explorer.tablebase(position.rules()).with_search(search);
    let chosen =
        tablebase.choose_move(&position, &history.collect::<Result<Vec<_>>>()?, &options)?;
    Ok(json!(chosen.map(|chosen| json!({
        "move": notation.format_move(chosen.mv()),
        "source": chosen.source().map(|source| source.name()),
        "outcome": chosen.value().map(|value| value.outcome().name()),
        "plies": chosen.value().and_then(|value| value.plies()),
        "quiet": chosen.value().and_then(|value| value.quiet_of_move(chosen.mv())),
    }))))
}

pub fn error_json(error: &Error) -> Json {
    let mut json = json!({"kind": error.kind().name(), "message": error.to_string()});
    match error {
        Error::Missing { table, command, .. } => {
            (json["table"], json["command"]) = (json!(table), json!(command));
        }
        Error::Damaged { file, .. } => json["file"] = json!(file),
        _ => {}
    }
    json
}
