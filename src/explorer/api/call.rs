//! One request. Its parameters for the rules and the notation mean what the options do.

use std::ops::ControlFlow;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::explorer::database::Database;
use crate::game::{RuleOptions, quote};
use crate::{Error, Notation, Position, Result, Rules, SearchOptions, Tablebase};

/// The most bytes of a request's body.
pub const MAX_BODY_BYTES: usize = 1 << 20;
/// The searching that an answer may do while the user waits for the board.
pub const GLANCE: Duration = Duration::from_millis(20);
/// How often a search says how far it has come, and so learns whether anybody still listens.
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// Takes what a long answer reports on its way, and breaks once that answer is no longer wanted.
pub type Reporter = Arc<dyn Fn(Json) -> ControlFlow<()> + Send + Sync>;

pub struct Call<'a> {
    pub database: &'a Database,
    pub rules: Rules,
    pub notation: Notation,
    pub body: &'a [u8],
    pub report: Reporter,
    pub tables: Tables,
    parameters: Vec<(String, String)>,
}

/// The tables as they were when the request came.
pub struct Tables {
    pub plain: Arc<Tablebase>,
    /// Changes when the tables on disk do.
    pub edition: u64,
    search_time: Option<Duration>,
    threads: Option<usize>,
}

impl Tables {
    /// A handle that searches so briefly that it finds little more than was proved before, and
    /// not at all once `total` has passed.
    pub fn glancing(&self, total: Duration) -> Arc<Tablebase> {
        let (start, options) = (Instant::now(), SearchOptions::new().threads(1));
        let in_time = move |_: &_| match start.elapsed() < total {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        self.with(options.time(Duration::from_millis(1)).on_progress(in_time))
    }

    /// A handle that searches each position for as long as is allowed, or until `deadline`.
    pub fn searching(&self, report: &Reporter, deadline: Option<Instant>) -> Arc<Tablebase> {
        let (report, start) = (report.clone(), Instant::now());
        let last = Mutex::new((start, ControlFlow::Continue(())));
        let options = self
            .search_time
            .into_iter()
            .fold(SearchOptions::new(), SearchOptions::time);
        let options = self
            .threads
            .into_iter()
            .fold(options, SearchOptions::threads);
        self.with(options.on_progress(move |progress| {
            let (now, mut last) = (
                Instant::now(),
                last.lock().unwrap_or_else(PoisonError::into_inner),
            );
            if deadline.is_some_and(|deadline| now >= deadline) {
                return ControlFlow::Break(());
            }
            if now >= last.0 + REPORT_EVERY {
                *last = (
                    now,
                    report(json!({
                        "proved": progress.proved(),
                        "total": progress.total(),
                        "positions": progress.visited(),
                        "seconds": (now - start).as_secs(),
                    })),
                );
            }
            last.1
        }))
    }

    /// When the searches for one position must end, if they start now.
    pub fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.search_time?)
    }

    fn with(&self, options: SearchOptions) -> Arc<Tablebase> {
        match self.search_time.is_none() {
            true => self.plain.clone(),
            false => Arc::new(self.plain.with_search(options)),
        }
    }
}

impl<'a> Call<'a> {
    /// Reads the shared parameters and a route's `own` from the part of an address after its `?`.
    ///
    /// Any other name is refused: a misspelt `variant` must not get another game's answer.
    pub fn read(
        database: &'a Database,
        own: &[&str],
        query: &str,
        body: &'a [u8],
        report: Reporter,
    ) -> Result<Call<'a>> {
        let mut known = own.to_vec();
        RuleOptions::names()
            .chain(["notation"])
            .for_each(|name| known.push(name));
        let (mut options, mut notation) = (RuleOptions::default(), database.defaults.notation);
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
        let rules = options.applied_to(database.defaults.rules)?;
        let (plain, edition) = database.tablebase(rules)?;
        let tables = Tables {
            plain,
            edition,
            search_time: database.defaults.search_time,
            threads: database.defaults.threads,
        };
        Ok(Call {
            database,
            rules,
            notation,
            body,
            report,
            tables,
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
        json!(self.database.wording.problem(self.rules, error))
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
