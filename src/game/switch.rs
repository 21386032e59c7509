//! The one table of rule switches. Names, options, headers, the engine, the explorer and the
//! bindings are all made from it.

use std::ops::RangeInclusive;

use super::quote::is_not;
use super::rule_set::{
    BAN_NEEDS_MILL, CLOCK, DIAGONALS, ENDGAME_CLOCK, FLYING, FULL_BOARD_LOSES, MEN, NO_RETURN,
};
use crate::{Error, Result};

/// One rule that can be changed in a variant, such as `flying` or `clock`.
///
/// ```
/// use mlyn::{Rules, Switch};
/// let rules = Rules::NINE.with_setting("clock", "40")?;
/// let changed = Switch::ALL.iter().filter(|s| rules.setting(s) != Rules::NINE.setting(s));
/// assert_eq!(changed.map(Switch::name).collect::<Vec<_>>(), ["clock"]);
/// # Ok::<(), mlyn::Error>(())
/// ```
#[derive(Debug, PartialEq, Eq)]
pub struct Switch {
    name: &'static str,
    help: &'static str,
    /// The bits of a rules' code that it sets.
    pub(super) mask: u32,
    /// The words that it takes, each with its bits.
    words: &'static [(&'static str, u32)],
    numbers: Option<RangeInclusive<u8>>,
}

impl Switch {
    /// Every switch. Later releases may add more.
    pub const ALL: &'static [Switch] = &[
        Switch {
            name: "men",
            help: "The men that each side starts with, 3 to 12",
            mask: MEN,
            words: &[],
            numbers: Some(3..=12),
        },
        Switch {
            name: "flying",
            help: "Whether a side with three men may move to any empty point",
            mask: FLYING,
            words: &[("on", FLYING), ("off", 0)],
            numbers: None,
        },
        Switch {
            name: "diagonals",
            help: "Whether lines join the corners of the rings",
            mask: DIAGONALS,
            words: &[("on", DIAGONALS), ("off", 0)],
            numbers: None,
        },
        Switch {
            name: "no-return",
            help: "Whether a man that slid from one mill into another is barred from sliding \
                   straight back; sanmill bars it only while it stands in a mill",
            mask: NO_RETURN | BAN_NEEDS_MILL,
            words: &[
                ("on", NO_RETURN),
                ("off", 0),
                ("sanmill", NO_RETURN | BAN_NEEDS_MILL),
            ],
            numbers: None,
        },
        Switch {
            name: "clock",
            help: "Draw after this many plies in a row that neither place nor take a man, 2 to 120",
            mask: CLOCK,
            words: &[("off", 0)],
            numbers: Some(2..=120),
        },
        Switch {
            name: "endgame-clock",
            help: "The same limit, but only while a side has exactly three men, 2 to 120",
            mask: ENDGAME_CLOCK,
            words: &[("off", 0)],
            numbers: Some(2..=120),
        },
        Switch {
            name: "full-board",
            help: "Whether a full board is a draw, or a loss for the side to move",
            mask: FULL_BOARD_LOSES,
            words: &[("draw", 0), ("loss", FULL_BOARD_LOSES)],
            numbers: None,
        },
    ];

    /// The switch of this name, in either letter case, with `-` or `_` between its words.
    pub fn named(name: &str) -> Result<&'static Switch> {
        let wanted = name.trim().replace('_', "-");
        let found = (Switch::ALL.iter()).find(|switch| switch.name.eq_ignore_ascii_case(&wanted));
        found.ok_or_else(|| {
            let names: Vec<&str> = Switch::ALL.iter().map(Switch::name).collect();
            Error::Input(is_not(
                name,
                "a rule",
                &format!("choose from {}", names.join(", ")),
            ))
        })
    }

    /// Its name, which is also its command-line option's.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it decides, in a line.
    pub const fn help(&self) -> &'static str {
        self.help
    }

    /// The words that it can be set to.
    pub fn words(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.words.iter().map(|&(word, _)| word)
    }

    /// The numbers that it can be set to, if any.
    pub fn numbers(&self) -> Option<RangeInclusive<u8>> {
        self.numbers.clone()
    }

    /// The bits of a setting, or an error that lists the settings.
    pub(super) fn bits_of(&self, setting: &str) -> Result<u32> {
        let text = setting.trim();
        let word = self
            .words
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(text));
        let number = text.parse().ok().filter(|&number| self.takes(number));
        let number = number.map(|number: u8| u32::from(number) << self.mask.trailing_zeros());
        word.map(|&(_, bits)| bits).or(number).ok_or_else(|| {
            let numbers = self
                .numbers()
                .map(|n| format!("{} to {}", n.start(), n.end()));
            let choices: Vec<_> = numbers
                .into_iter()
                .chain(self.words().map(String::from))
                .collect();
            let advice = format!("write {}", choices.join(" or "));
            Error::Input(format!(
                "{}: {}",
                self.name,
                is_not(text, "a setting", &advice)
            ))
        })
    }

    /// Its setting in a rules' code, unless the bits stand for none.
    pub(super) fn setting_in(&self, code: u32) -> Option<String> {
        let bits = code & self.mask;
        let number = (bits >> self.mask.trailing_zeros()) as u8;
        match self.words.iter().find(|word| word.1 == bits) {
            Some(&(word, _)) => Some(word.into()),
            None => self.takes(number).then(|| number.to_string()),
        }
    }

    fn takes(&self, number: u8) -> bool {
        self.numbers()
            .is_some_and(|numbers| numbers.contains(&number))
    }
}
