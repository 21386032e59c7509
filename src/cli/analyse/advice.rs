//! What would give a game's unknown values, or its exact ones.

use crate::cli::context::Context;
use crate::index::TableId;
use crate::record::Game;
use crate::store::{missing, missing_endgames};
use crate::study::analysis::Verdict;
use crate::{Error, ErrorKind, Rules, Side};

/// The options that make each of our variants Sanmill's preset of that name.
const SANMILL_PRESETS: [(Rules, &str); 4] = [
    (Rules::NINE, "--clock 100"),
    (Rules::LASKER, "--clock 100"),
    (Rules::TWELVE, "--clock 100 --full-board loss"),
    (
        Rules::MORABARABA,
        "--no-return sanmill --clock 100 --endgame-clock 10",
    ),
];

/// `ply 3`, `plies 3, 8` or `plies 3, 8 to 40`.
pub fn list_plies(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    });
    let word = if numbers.len() == 1 { "ply" } else { "plies" };
    format!("{word} {}", runs.collect::<Vec<_>>().join(", "))
}

/// Lines for people: which plies are unknown and what gives them, and whose rules these are not.
pub fn advice(context: &Context, game: &Game, verdicts: &[&Verdict]) -> Vec<String> {
    let errors = (1..)
        .zip(verdicts)
        .filter_map(|(number, v)| Some((number, v.missing.as_ref()?)));
    let (unproved, lacking): (Vec<_>, Vec<_>) =
        errors.partition(|(_, error)| error.kind() == ErrorKind::Unproved);
    let plies = |errors: &[(usize, &Error)]| {
        list_plies(&errors.iter().map(|&(ply, _)| ply).collect::<Vec<_>>())
    };
    let mut lines = Vec::new();
    if let Some(&first) = lacking.first() {
        let (whole, cost) = build_from(context, game, first);
        lines.push(format!(
            "The book and the tables do not cover {}; build the rest with `{whole}`{cost}",
            plies(&lacking)
        ));
        let is_endgame = |&&(ply, _): &&(usize, &Error)| {
            Side::BOTH.map(|side| game.plies[ply - 1].before.hand(side)) == [0; 2]
        };
        if let Some(&endgame) = lacking.iter().find(is_endgame) {
            let (command, cost) = build_from(context, game, endgame);
            if command != whole {
                lines.push(format!(
                    "For the plies from {} on, `{command}` is enough{cost}",
                    endgame.0
                ));
            }
        }
    }
    if !unproved.is_empty() {
        lines.push(format!(
            "The search did not end in time at {}; raise --search-time",
            plies(&unproved)
        ));
    }
    lines.extend(sanmills_rules(game));
    lines
}

/// The command that gives a ply's values, and what it takes. It gives those of all later plies too.
fn build_from(context: &Context, game: &Game, (ply, error): (usize, &Error)) -> (String, String) {
    let position = &game.plies[ply - 1].before;
    // The error names one table that a move needs; the position's own needs them all.
    let own = TableId::of(position).and_then(|table| match error {
        Error::Missing { remedy, .. } if remedy.by_search => {
            Some(missing_endgames(position.rules(), table))
        }
        _ => (error.kind() == ErrorKind::MissingTable).then(|| missing(position.rules(), table)),
    });
    let advice = own
        .and_then(|own| context.advice(&own))
        .or_else(|| context.advice(error));
    let command = match (&advice, error) {
        (Some(advice), _) => advice.command().into(),
        (None, Error::Missing { command, .. }) => command.clone(),
        (None, _) => format!("mlyn generate {} --all", position.rules().options()),
    };
    let cost = advice.map_or(String::new(), |advice| format!(" ({advice})"));
    (context.with_db_option(&command), cost)
}

/// Sanmill's tag names a variant, but its game was played under clocks that the name leaves out.
fn sanmills_rules(game: &Game) -> Option<String> {
    let mut makers = ["Site", "Event"]
        .into_iter()
        .filter_map(|tag| game.tag(tag));
    let rules = game
        .own_rules
        .filter(|&own| own == game.start.rules() && game.fault.is_none())?;
    let (_, options) = SANMILL_PRESETS.iter().find(|(plain, _)| *plain == rules)?;
    (makers.any(|maker| maker.starts_with("Sanmill"))).then(|| {
        format!("These values know no clock; for those of Sanmill's preset, add {options}")
    })
}
