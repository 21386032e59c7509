//! Making a game of its tokens: its tags, its rules, its start and its plies.

use super::game::Game;
use super::main_line::{at_line, play};
use super::settings;
use super::token::{Token, TokenKind};
use super::variant::{ANALYSED_AS, is_same_game, mentioned_in, refuse_other_games, rules_named};
use crate::game::quote;
use crate::{Ending, Error, Notation, Position, Result, Rules};

/// A game with a later fault is taken for another variant's if it goes this much further there.
const TELLING_PLIES: usize = 4;

pub(super) fn replay(
    tokens: &[Token],
    notation: Notation,
    choose_rules: &impl Fn(Option<Rules>) -> Result<Rules>,
) -> Game {
    let mut content = tokens.iter().filter(|token| token.kind.remark().is_none());
    let mut game = Game::new(content.next().map_or(1, |token| token.line));
    game.tags = tags(tokens)
        .map(|(name, value, _)| (name.into(), unescape(value)))
        .collect();
    game.fault = match choose(&mut game, tokens, choose_rules) {
        Ok(rules) => (play_under(&mut game, rules, tokens, notation).err())
            .map(|fault| with_other_variants(&mut game, fault, tokens, notation)),
        Err(fault) => Some(fault),
    };
    game
}

/// Each tag's name, value and line.
fn tags<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = (&'a str, &'a str, u32)> {
    tokens.iter().filter_map(|token| match token.kind {
        TokenKind::Tag(name, value) => Some((name, value, token.line)),
        _ => None,
    })
}

fn unescape(value: &str) -> String {
    let parts: Vec<String> = (value.split("\\\\"))
        .map(|part| part.replace("\\\"", "\""))
        .collect();
    parts.join("\\")
}

/// The value and line of a tag that decides how the game is read. A bare position is a `FEN`.
fn deciding_tag<'a>(tokens: &[Token<'a>], wanted: &str) -> Result<Option<(&'a str, u32)>> {
    let mut found = (tokens.iter())
        .filter_map(|token| match token.kind {
            TokenKind::Tag(name, value) if name.eq_ignore_ascii_case(wanted) => {
                Some((value.trim(), token.line))
            }
            TokenKind::Position(text) if wanted == "FEN" => Some((text, token.line)),
            _ => None,
        })
        .filter(|(value, _)| !matches!(*value, "" | "?"));
    let first = found.next();
    match first.and_then(|(first, _)| found.find(|(value, _)| *value != first)) {
        Some((_, line)) => Err(at_line(
            line,
            format!("the game has a second, different {wanted}; keep one"),
        )),
        None => Ok(first),
    }
}

/// The rules to read the game under, with a warning wherever the record suggests others.
fn choose(
    game: &mut Game,
    tokens: &[Token],
    choose_rules: &impl Fn(Option<Rules>) -> Result<Rules>,
) -> Result<Rules> {
    for (name, value, line) in tags(tokens) {
        refuse_other_games(name, value).map_err(|cause| at_line(line, cause))?;
    }
    let variant = deciding_tag(tokens, "Variant")?;
    let tagged = variant.and_then(|(name, _)| rules_named(name));
    game.own_rules = settings::applied_to(tagged, tags(tokens))?;
    let analysed_as = deciding_tag(tokens, ANALYSED_AS)?.and_then(|(name, _)| rules_named(name));
    let rules = choose_rules(analysed_as.or(game.own_rules)).map_err(|e| at_line(game.line, e))?;
    let doubt = match (game.own_rules, variant) {
        (Some(own), _) if is_same_game(own, rules) => None,
        (Some(own), _) => Some((game.line, format!("the record is of {own}"))),
        (None, Some((name, line))) => {
            Some((line, format!("the variant {} is not known", quote(name))))
        }
        (None, None) => tokens.iter().find_map(|token| {
            let TokenKind::Prose(text) = token.kind else {
                return None;
            };
            let name = mentioned_in(text, rules)?;
            Some((
                token.line,
                format!("the text speaks of {name}, but no Variant tag does"),
            ))
        }),
    };
    (game.warnings)
        .extend(doubt.map(|(line, doubt)| format!("line {line}: {doubt}; read as {rules}")));
    Ok(rules)
}

fn play_under(game: &mut Game, rules: Rules, tokens: &[Token], notation: Notation) -> Result<()> {
    game.start = Position::start(rules);
    if let Some((text, line)) = deciding_tag(tokens, "FEN")? {
        let start = notation.parse_position(rules, text);
        game.start = start.map_err(|error| at_line(line, error))?;
    }
    play(game, tokens, notation)
}

/// Adds to a fault the variants that do not have it. The plies then go, as another game's.
fn with_other_variants(
    game: &mut Game,
    fault: Error,
    tokens: &[Token],
    notation: Notation,
) -> Error {
    // Play that goes on past a clock is still the same game.
    if game.end().ending() == Some(Ending::Clock) {
        return fault;
    }
    let reach = |rules| {
        let mut other = Game::new(game.line);
        other.tags.clone_from(&game.tags);
        let is_whole = play_under(&mut other, rules, tokens, notation).is_ok();
        (is_whole, other.plies.len())
    };
    let reaches: Vec<_> = Rules::variants()
        .map(|(name, rules)| (reach(rules), name))
        .collect();
    let (is_whole, plies) = reaches
        .iter()
        .map(|&(reach, _)| reach)
        .max()
        .unwrap_or_default();
    let further = plies.saturating_sub(game.plies.len());
    if !is_whole && further < TELLING_PLIES {
        return fault;
    }
    // One last move is more likely a slip than a sign that the record names the wrong rules.
    if game.own_rules.is_none() || further > 1 {
        game.plies.clear();
    }
    let best = reaches
        .iter()
        .filter(|(reach, _)| *reach == (is_whole, plies));
    let names: Vec<&str> = best.map(|&(_, name)| name).collect();
    let extent = if is_whole {
        "the whole game".into()
    } else {
        format!("the game up to ply {plies}")
    };
    Error::Input(format!(
        "{fault}. That is in {}, but {extent} is legal in {}: choose the variant, or name it in a \
         tag such as [Variant \"{}\"]",
        game.start.rules(),
        names.join(" or "),
        names[0],
    ))
}
