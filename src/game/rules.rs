//! The variants, and the switches that change one rule of a variant.

use std::fmt;
use std::str::FromStr;

use super::RuleSet;
use super::board::Board;
use super::quote::is_not;
use crate::{Error, Result};

/// The rules of one mill game. The default is Nine Men's Morris.
///
/// Rules that play the same are equal, however they were made:
///
/// ```
/// use mlyn::Rules;
/// assert_eq!(Rules::variant("morabaraba")?.with_men(11)?, Rules::ELEVEN);
/// # Ok::<(), mlyn::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    set: RuleSet,
    men: u8,
}

const PLAIN: RuleSet = RuleSet {
    diagonals: false,
    flying: true,
    no_return: false,
    lasker: false,
};
const DIAGONAL: RuleSet = RuleSet {
    diagonals: true,
    ..PLAIN
};
const NO_RETURN: RuleSet = RuleSet {
    no_return: true,
    ..DIAGONAL
};

/// Each variant's name, title and rules.
const VARIANTS: [(&str, &str, Rules); 6] = [
    ("nine", "Nine Men's Morris", Rules::NINE),
    (
        "nine-no-flying",
        "Nine Men's Morris without flying",
        Rules::NINE_NO_FLYING,
    ),
    ("morabaraba", "Morabaraba", Rules::MORABARABA),
    ("eleven", "Eleven Men's Morris", Rules::ELEVEN),
    ("twelve", "Twelve Men's Morris", Rules::TWELVE),
    ("lasker", "Lasker Morris", Rules::LASKER),
];

impl Rules {
    /// `nine`: Nine Men's Morris.
    pub const NINE: Rules = Rules { set: PLAIN, men: 9 };
    /// `nine-no-flying`: Nine Men's Morris in which three men still slide.
    pub const NINE_NO_FLYING: Rules = Rules::NINE.with_flying(false);
    /// `morabaraba`: twelve men, diagonals and the no-return rule.
    pub const MORABARABA: Rules = Rules {
        set: NO_RETURN,
        men: 12,
    };
    /// `eleven`: Morabaraba with eleven men.
    pub const ELEVEN: Rules = Rules {
        set: NO_RETURN,
        men: 11,
    };
    /// `twelve`: twelve men and diagonals, without the no-return rule.
    pub const TWELVE: Rules = Rules {
        set: DIAGONAL,
        men: 12,
    };
    /// `lasker`: ten men, who may slide while others are still in hand.
    pub const LASKER: Rules = Rules {
        set: RuleSet {
            lasker: true,
            ..PLAIN
        },
        men: 10,
    };

    /// The variant of this name, in either letter case.
    pub fn variant(name: &str) -> Result<Rules> {
        let found = Rules::variants().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        found.map(|(_, rules)| rules).ok_or_else(|| {
            let names = VARIANTS.map(|(name, ..)| name).join(", ");
            Error::Input(is_not(name, "a variant", &format!("choose from {names}")))
        })
    }

    /// Every variant, with its name.
    pub fn variants() -> impl Iterator<Item = (&'static str, Rules)> {
        VARIANTS.into_iter().map(|(name, _, rules)| (name, rules))
    }

    /// These rules with another number of men a side, from 3 to 12.
    pub fn with_men(self, men: u8) -> Result<Rules> {
        if !(3..=12).contains(&men) {
            return Err(Error::Input(format!(
                "men: a side starts with 3 to 12 men, not {men}"
            )));
        }
        Ok(Rules { men, ..self })
    }

    /// These rules with flying on or off.
    #[must_use]
    pub const fn with_flying(mut self, on: bool) -> Rules {
        self.set.flying = on;
        self
    }

    /// These rules with or without the diagonal lines.
    #[must_use]
    pub const fn with_diagonals(mut self, on: bool) -> Rules {
        self.set.diagonals = on;
        self
    }

    /// These rules with no-return on or off. Lasker Morris cannot have it on.
    pub fn with_no_return(mut self, on: bool) -> Result<Rules> {
        if on && self.set.lasker {
            return Err(Error::Input(
                "no-return cannot be on in lasker, where men slide while others are in hand; \
                 turn it off or choose another variant"
                    .into(),
            ));
        }
        self.set.no_return = on;
        Ok(self)
    }

    /// How many men each side starts with.
    #[inline]
    pub const fn men(self) -> u8 {
        self.men
    }

    /// Whether a side with three men may move to any empty point.
    #[inline]
    pub const fn flying(self) -> bool {
        self.set.flying
    }

    /// Whether lines join the rings' corners.
    #[inline]
    pub const fn diagonals(self) -> bool {
        self.set.diagonals
    }

    /// Whether a man that slid from one mill into another may not slide straight back.
    #[inline]
    pub const fn no_return(self) -> bool {
        self.set.no_return
    }

    /// Whether a side with men in hand may slide instead of placing.
    #[inline]
    pub const fn moves_while_placing(self) -> bool {
        self.set.lasker
    }

    /// The rules that the tables depend on.
    #[doc(hidden)]
    #[inline]
    pub const fn rule_set(self) -> RuleSet {
        self.set
    }

    /// The lines of the board.
    #[doc(hidden)]
    #[inline]
    pub const fn board(self) -> Board {
        self.set.board()
    }

    /// The game with these table rules and the usual number of men for them.
    #[doc(hidden)]
    pub fn from_rule_set(set: RuleSet) -> Result<Rules> {
        let men = match set {
            RuleSet { lasker: true, .. } => 10,
            RuleSet {
                diagonals: true, ..
            } => 12,
            _ => 9,
        };
        Rules { set, men }.with_no_return(set.no_return)
    }

    /// The fewest command-line options that select these rules: `--variant twelve --men 11`.
    #[doc(hidden)]
    pub fn options(self) -> String {
        let (name, _, changes) = self.nearest_variant();
        let changes = changes.iter().map(|(rule, to)| format!(" --{rule} {to}"));
        format!("--variant {name}{}", changes.collect::<String>())
    }

    /// The name and title of the most similar variant, and the rules that differ from it.
    fn nearest_variant(self) -> (&'static str, &'static str, Vec<(&'static str, String)>) {
        VARIANTS
            .into_iter()
            .filter(|(.., rules)| rules.set.lasker == self.set.lasker)
            .map(|(name, title, rules)| (name, title, self.changes_from(rules)))
            // On a tie, changing only the men keeps the variant that the folder is named after.
            .min_by_key(|(.., changes)| {
                (
                    changes.len(),
                    changes.iter().filter(|(rule, _)| *rule != "men").count(),
                )
            })
            .expect("there are variants with and without moves while placing")
    }

    fn changes_from(self, base: Rules) -> Vec<(&'static str, String)> {
        let settings = |rules: Rules| {
            let switch = |on: bool| String::from(if on { "on" } else { "off" });
            [
                ("men", rules.men.to_string()),
                ("flying", switch(rules.flying())),
                ("diagonals", switch(rules.diagonals())),
                ("no-return", switch(rules.no_return())),
            ]
        };
        let base = settings(base);
        settings(self)
            .into_iter()
            .filter(|setting| !base.contains(setting))
            .collect()
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::NINE
    }
}

/// The game's title, with any rules that differ from it: `Twelve Men's Morris (men 11)`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, title, changes) = self.nearest_variant();
        if changes.is_empty() {
            return f.pad(title);
        }
        let changes: Vec<String> = changes
            .iter()
            .map(|(rule, to)| format!("{rule} {to}"))
            .collect();
        f.pad(&format!("{title} ({})", changes.join(", ")))
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(name: &str) -> Result<Rules> {
        Rules::variant(name)
    }
}
