//! One request. Its parameters for the rules and the notation mean what the options do.

use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::backend::Backend;
use super::tables::{Reporter, Tables};
use crate::game::{RuleOptions, quote};
use crate::{Error, Notation, Position, Result, Rules};

/// The most bytes of a request's body.
pub const MAX_BODY_BYTES: usize = 1 << 20;

pub struct Call<'a> {
    pub backend: &'a dyn Backend,
    pub rules: Rules,
    pub notation: Notation,
    pub body: &'a [u8],
    pub report: Reporter,
    pub tables: Tables,
    parameters: Vec<(String, String)>,
}

impl<'a> Call<'a> {
    /// Reads the shared parameters and a route's `own` from the part of an address after its `?`.
    ///
    /// Any other name is refused: a misspelt `variant` must not get another game's answer.
    pub fn read(
        backend: &'a dyn Backend,
        own: &[&str],
        query: &str,
        body: &'a [u8],
        report: Reporter,
    ) -> Result<Call<'a>> {
        let mut known = own.to_vec();
        RuleOptions::names()
            .chain(["notation"])
            .for_each(|name| known.push(name));
        let (usual, mut notation) = backend.defaults();
        let mut options = RuleOptions::default();
        let mut parameters: Vec<(String, String)> = Vec::new();
        for (name, value) in form_urlencoded::parse(query.as_bytes()).into_owned() {
            if !known.contains(&name.as_str()) {
                let (name, known) = (quote(&name), known.join(", "));
                return Err(Error::Input(format!(
                    "{name} is not a parameter; this route takes {known}"
                )));
            } else if parameters.iter().any(|(earlier, _)| *earlier == name) {
                return Err(Error::Input(format!("{name}: given twice")));
            } else if name == "notation" {
                notation = value.parse()?;
            } else if !own.contains(&name.as_str()) {
                options.set(&name, &value)?;
            }
            parameters.push((name, value));
        }
        let rules = options.applied_to(usual)?;
        Ok(Call {
            backend,
            rules,
            notation,
            body,
            report,
            tables: backend.tables(rules)?,
            parameters,
        })
    }

    fn get(&self, name: &str) -> Option<&str> {
        let found = self.parameters.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value.as_str())
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        (self.get(name)).ok_or_else(|| Error::Input(format!("{name}: missing; add ?{name}=…")))
    }

    /// The position that `key` gives, or else `position`.
    pub fn position(&self) -> Result<Position> {
        match self.get("key") {
            Some(key) => self.position_of(key),
            None => (self.notation).parse_position(self.rules, self.required("position")?),
        }
    }

    /// A key is a position in grid names, whatever names the page shows.
    pub fn position_of(&self, key: &str) -> Result<Position> {
        Position::parse(self.rules, key)
    }

    pub fn json_body<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.body)
            .map_err(|error| Error::Input(format!("the request's body: {error}")))
    }

    /// Why values are unknown, with the command that builds or repairs them.
    pub fn problem(&self, error: &Error) -> Json {
        json!(self.backend.problem(self.rules, error))
    }

    pub fn number<N: FromStr>(&self, name: &str, wanted: &str) -> Result<Option<N>> {
        self.parsed(name, wanted, |text| text.parse().ok())
    }

    /// Whether a parameter is `on`, as it is by default.
    pub fn is_on(&self, name: &str) -> Result<bool> {
        let given = self.parsed(name, "on or off", |text| {
            match text.to_ascii_lowercase().as_str() {
                "on" => Some(true),
                "off" => Some(false),
                _ => None,
            }
        });
        Ok(given?.unwrap_or(true))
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
