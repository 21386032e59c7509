//! A request's parameters. Those for the rules and the notation mean what the options do.

use std::str::FromStr;

use crate::explorer::database::Database;
use crate::game::RuleOptions;
use crate::game::quote;
use crate::{Error, Notation, Position, Result, Rules};

const SHARED: [&str; 6] = [
    "variant",
    "men",
    "flying",
    "diagonals",
    "no-return",
    "notation",
];

pub struct Query {
    pub rules: Rules,
    pub notation: Notation,
    parameters: Vec<(String, String)>,
}

impl Query {
    /// Reads the shared parameters and a route's `own`. What is left out is as `database` has it.
    ///
    /// Any other name is refused: a misspelt `variant` must not get another game's answer.
    pub fn read(text: &str, own: &[&str], database: &Database) -> Result<Query> {
        let mut query = Query {
            rules: database.rules,
            notation: database.notation,
            parameters: Vec::new(),
        };
        let known = [own, &SHARED].concat();
        for (name, value) in form_urlencoded::parse(text.as_bytes()).into_owned() {
            if !known.contains(&name.as_str()) {
                let (name, known) = (quote(&name), known.join(", "));
                return Err(Error::Input(format!(
                    "{name} is not a parameter; this route takes {known}"
                )));
            }
            if query.get(&name).is_some() {
                return Err(Error::Input(format!("{name}: given twice")));
            }
            query.parameters.push((name, value));
        }
        let mut options = RuleOptions::default();
        for name in RuleOptions::names() {
            query
                .get(name)
                .map_or(Ok(()), |setting| options.set(name, setting))?;
        }
        query.rules = options.applied_to(database.rules)?;
        query.notation = (query.get("notation")).map_or(Ok(database.notation), str::parse)?;
        Ok(query)
    }

    fn get(&self, name: &str) -> Option<&str> {
        let found = self.parameters.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value.as_str())
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        (self.get(name)).ok_or_else(|| Error::Input(format!("{name}: missing; add ?{name}=…")))
    }

    pub fn position(&self) -> Result<Position> {
        (self.notation).parse_position(self.rules, self.required("position")?)
    }

    pub fn number<N: FromStr>(&self, name: &str, wanted: &str) -> Result<Option<N>> {
        self.parsed(name, wanted, |text| text.parse().ok())
    }

    pub fn switch(&self, name: &str) -> Result<Option<bool>> {
        self.parsed(name, "on or off", |text| {
            match text.to_ascii_lowercase().as_str() {
                "on" => Some(true),
                "off" => Some(false),
                _ => None,
            }
        })
    }

    fn parsed<T>(
        &self,
        name: &str,
        wanted: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let refuse = |text| Error::Input(format!("{name}: {} is not {wanted}", quote(text)));
        (self.get(name))
            .map(|text| parse(text.trim()).ok_or_else(|| refuse(text)))
            .transpose()
    }
}
