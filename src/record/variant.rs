//! The `Variant` tag.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Rules;

/// Sanmill's ids. Its names for the same games are our titles.
const SANMILL_IDS: [(&str, Rules); 3] = [
    ("standard_9mm", Rules::NINE),
    ("twelve_mens_morris", Rules::TWELVE),
    ("lasker_morris", Rules::LASKER),
];

static BY_NAME: LazyLock<HashMap<String, Rules>> = LazyLock::new(|| {
    let titles = every_rules().map(|rules| (key(&rules.to_string()), rules));
    let names = Rules::variants().chain(SANMILL_IDS);
    titles
        .chain(names.map(|(name, rules)| (key(name), rules)))
        .collect()
});

/// The rules that a tag names: by one of our names or titles, or by Sanmill's name or id.
pub(super) fn rules_named(name: &str) -> Option<Rules> {
    BY_NAME.get(&key(name)).copied()
}

/// Leaves out what people type in several ways: case, blanks and apostrophes.
fn key(name: &str) -> String {
    let kept = name.chars().filter(char::is_ascii_alphanumeric);
    kept.map(|c| c.to_ascii_lowercase()).collect()
}

fn every_rules() -> impl Iterator<Item = Rules> {
    let switched = [Rules::NINE, Rules::LASKER].into_iter().flat_map(|base| {
        (0..8).filter_map(move |on| {
            let rules = base.with_flying(on & 1 != 0).with_diagonals(on & 2 != 0);
            rules.with_no_return(on & 4 != 0).ok()
        })
    });
    switched.flat_map(|rules| (3..=12).filter_map(move |men| rules.with_men(men).ok()))
}
