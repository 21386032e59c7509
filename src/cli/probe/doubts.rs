//! Warnings that the options may not be those that a file of positions was written for.

use std::collections::HashSet;

use super::listing::Entry;
use crate::cli::context::Context;
use crate::cli::output::note;
use crate::game::quote;
use crate::record::rules_named;

/// A file with more names of rules than this is not warned of each.
const MOST_NAMES: usize = 20;

/// What has been checked so far, so that each warning comes once.
#[derive(Default)]
pub struct Doubts {
    names_of_rules: HashSet<String>,
    has_checked_notation: bool,
}

impl Doubts {
    pub fn check(&mut self, context: &Context, line: u64, entry: &Entry) {
        let warn = |doubt| note(format_args!("warning: line {line}: {doubt}"));
        // One name that only the grid has settles the whole file.
        if !self.has_checked_notation && entry.position.contains(|c: char| c.is_ascii_digit()) {
            self.has_checked_notation = true;
            context.notation.doubt(&entry.position).map(warn);
        }
        if let Some(name) = &entry.rules
            && self.names_of_rules.len() < MOST_NAMES
            && !self.names_of_rules.contains(name)
        {
            self.names_of_rules.insert(name.clone());
            other_rules(context, name).map(warn);
        }
    }
}

fn other_rules(context: &Context, name: &str) -> Option<String> {
    let (shown, used) = (quote(name), context.rules);
    match rules_named(name) {
        Some(named) if named.rule_set() == used.rule_set() => None,
        Some(named) => Some(format!(
            "its rules are {shown}, but it is valued as {used}; give {}",
            named.options()
        )),
        None => Some(format!(
            "its rules, {shown}, are not known; it is valued as {used}"
        )),
    }
}
