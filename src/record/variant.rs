//! The names that records give to rules.

use std::sync::LazyLock;

use crate::{Rules, Switch};

/// The tag for the rules that an annotated game was judged under, where they are not its own.
pub(super) const ANALYSED_AS: &str = "AnalysedAs";

/// Sanmill's ids. Its names for the same games are our titles.
const SANMILL_IDS: [(&str, Rules); 3] = [
    ("standard_9mm", Rules::NINE),
    ("twelve_mens_morris", Rules::TWELVE),
    ("lasker_morris", Rules::LASKER),
];

/// Sanmill's other presets, whose rules are not ours. Russian Mill has two names there.
const OTHER_GAMES: [&str; 10] = [
    "Dooz",
    "Russian Mill",
    "One-Time Mill",
    "Cham Gonu",
    "Zhi Qi",
    "Da San Qi",
    "Cheng San Qi",
    "Mul-Mulan",
    "Nerenchi",
    "El Filja",
];

/// How a title may speak of a variant.
const MENTIONS: [(&str, Rules); 5] = [
    ("Morabaraba", Rules::MORABARABA),
    ("Lasker Morris", Rules::LASKER),
    ("Twelve Men's Morris", Rules::TWELVE),
    ("Eleven Men's Morris", Rules::ELEVEN),
    ("Nine Men's Morris", Rules::NINE),
];

static KEYS: LazyLock<Vec<(String, Rules)>> = LazyLock::new(|| {
    let titles = Rules::variants().map(|(_, rules)| (key(&rules.to_string()), rules));
    let names = Rules::variants().chain(SANMILL_IDS);
    titles
        .chain(names.map(|(name, rules)| (key(name), rules)))
        .collect()
});

/// The rules that a name stands for: a variant's name or title, or Sanmill's id for it, and then any
/// switches, as in `Morabaraba (men 4, clock 100)` or the folder name `nine-no-flying-clock-40`.
pub fn rules_named(name: &str) -> Option<Rules> {
    let name = key(name);
    let mut variants = KEYS.iter();
    variants.find_map(|(variant, rules)| with_switches(*rules, name.strip_prefix(variant)?))
}

fn with_switches(mut rules: Rules, mut rest: &str) -> Option<Rules> {
    for _ in Switch::ALL {
        let Some((switch, setting, after)) = Switch::ALL.iter().find_map(|s| setting_of(s, rest))
        else {
            break;
        };
        (rules, rest) = (rules.with_setting(switch, setting).ok()?, after);
    }
    rest.is_empty().then_some(rules)
}

/// The switch's name, its setting and the rest, if the text begins `flyingoff`, `flying` or `noflying`.
fn setting_of<'a>(switch: &Switch, text: &'a str) -> Option<(&'static str, &'a str, &'a str)> {
    let name = key(switch.name());
    let Some(rest) = text.strip_prefix(&name) else {
        return Some((
            switch.name(),
            "off",
            text.strip_prefix("no")?.strip_prefix(&name)?,
        ));
    };
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let word = switch.words().find(|word| rest.starts_with(word));
    Some(match rest.split_at(word.map_or(digits, str::len)) {
        ("", rest) => (switch.name(), "on", rest),
        (setting, rest) => (switch.name(), setting, rest),
    })
}

/// Refuses a tag that names a game with other rules, however it is to be read.
pub(super) fn refuse_other_games(tag: &str, value: &str) -> Result<(), String> {
    // Annotating once moved a name that it did not know to `OriginalVariant`.
    if !["Variant", "OriginalVariant"]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(tag))
    {
        return Ok(());
    }
    match OTHER_GAMES.into_iter().find(|game| key(game) == key(value)) {
        Some(game) => Err(format!(
            "{game} has rules that mlyn does not play, so its values would be wrong; of Sanmill's \
             games it plays Nine and Twelve Men's Morris, Morabaraba and Lasker Morris"
        )),
        None => Ok(()),
    }
}

/// Whether two rules differ only in the tournament rules, which a variant's name leaves open.
pub(super) fn is_same_game(a: Rules, b: Rules) -> bool {
    let game = |r: Rules| {
        (
            r.men(),
            r.flying(),
            r.diagonals(),
            r.no_return(),
            r.moves_while_placing(),
        )
    };
    game(a) == game(b)
}

/// A game that a title speaks of, unless it also speaks of the one with these rules.
pub(super) fn mentioned_in(title: &str, rules: Rules) -> Option<&'static str> {
    let title = key(title);
    let is_mentioned = |name: &&str| title.contains(&key(name));
    let is_this = |(name, game): &(&str, Rules)| is_mentioned(name) && is_same_game(*game, rules);
    let mut names = MENTIONS.iter().map(|&(name, _)| name).chain(OTHER_GAMES);
    names
        .find(is_mentioned)
        .filter(|_| !MENTIONS.iter().any(is_this))
}

/// Leaves out what people type in several ways: case, blanks and apostrophes.
fn key(name: &str) -> String {
    let kept = name.chars().filter(char::is_ascii_alphanumeric);
    kept.map(|c| c.to_ascii_lowercase()).collect()
}
