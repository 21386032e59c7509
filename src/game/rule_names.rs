//! What rules are called: as a folder, as options, and for people.

use std::fmt;

use super::rule_set::{MEN, RuleSet};
use super::rules::{Rules, VARIANTS};
use super::switch::Switch;

type Changes = Vec<(&'static Switch, String)>;

impl RuleSet {
    /// The name of its folder: the nearest variant, and how this differs from it.
    pub fn name(self) -> String {
        let base = match (
            self.moves_while_placing(),
            self.diagonals(),
            self.no_return(),
        ) {
            (true, ..) => Rules::LASKER,
            (_, true, true) => Rules::MORABARABA,
            (_, true, false) => Rules::TWELVE,
            (_, false, _) => Rules::NINE,
        };
        let changes = Rules::from_rule_set(self).changes_from(base).into_iter();
        let suffix = |(switch, setting): (&Switch, String)| match setting.as_str() {
            "on" => (0, format!("-{}", switch.name())),
            "off" => (1, format!("-no-{}", switch.name())),
            _ => (2, format!("-{}-{setting}", switch.name())),
        };
        let mut suffixes: Vec<_> = changes.map(suffix).collect();
        suffixes.sort_by_key(|&(place, _)| place);
        let start = String::from(base.variant_name());
        suffixes
            .iter()
            .fold(start, |name, (_, suffix)| name + suffix)
    }
}

impl Rules {
    /// The name of the rule set, which leaves out the number of men: `morabaraba-clock-100`.
    /// It is the name of the folder of its tables, too.
    pub fn name(self) -> String {
        self.rule_set().name()
    }

    /// The name of the most similar variant.
    pub fn variant_name(self) -> &'static str {
        self.nearest_variant().0
    }

    /// The switches that turn the variant of [`variant_name`](Self::variant_name) into these
    /// rules, each with its setting.
    pub fn changes(self) -> Vec<(&'static Switch, String)> {
        self.nearest_variant().2
    }

    /// The fewest command-line options that select these rules: `--variant twelve --men 11`.
    pub fn options(self) -> String {
        let (name, _, changes) = self.nearest_variant();
        let changes = changes
            .iter()
            .map(|(switch, to)| format!(" --{} {to}", switch.name()));
        format!("--variant {name}{}", changes.collect::<String>())
    }

    /// The name and title of the most similar variant, and the rules that differ from it.
    fn nearest_variant(self) -> (&'static str, &'static str, Changes) {
        let distance = |base: Rules| {
            let changes = self.changes_from(base);
            // On a tie, changing only the men keeps the variant that the folder is named after.
            let others = changes
                .iter()
                .filter(|(switch, _)| switch.mask != MEN)
                .count();
            (changes.len(), others, base.no_return() != self.no_return())
        };
        let (name, title, base) = (VARIANTS.into_iter())
            .filter(|(.., rules)| rules.moves_while_placing() == self.moves_while_placing())
            .min_by_key(|&(.., rules)| distance(rules))
            .expect("there are variants with and without moves while placing");
        (name, title, self.changes_from(base))
    }

    fn changes_from(self, base: Rules) -> Changes {
        let differs = |switch: &&Switch| (self.code() ^ base.code()) & switch.mask != 0;
        let changed = Switch::ALL.iter().filter(differs);
        changed
            .map(|switch| (switch, self.setting(switch)))
            .collect()
    }
}

/// The game's title, with any rules that differ from it: `Twelve Men's Morris (men 11)`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, title, changes) = self.nearest_variant();
        if changes.is_empty() {
            return f.pad(title);
        }
        let change = |(switch, to): &(&Switch, String)| format!("{} {to}", switch.name());
        let changes: Vec<String> = changes.iter().map(change).collect();
        f.pad(&format!("{title} ({})", changes.join(", ")))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rules({})", self.options())
    }
}
