//! The options that every command takes: rules, database, notation and JSON.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::rule_args::RuleArgs;
use crate::error::Remedy;
use crate::game::RuleOptions;
use crate::store::compact::CompactFile;
use crate::store::{Folder, Part};
use crate::{Advice, Error, ErrorKind, Notation, Position, Result, Rules};

/// A year, which keeps every deadline within what a clock can hold.
const MOST_SECONDS: f64 = 31_536_000.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub(super) struct SharedOptions {
    /// The folder of tables [default: $MLYN_DB, else mlyn in your local data directory]
    #[arg(long, global = true, value_name = "DIR")]
    db: Option<PathBuf>,
    /// How points are read and printed: grid (a1 to g7) or rings (E1 to R8)
    #[arg(long, global = true, value_name = "grid|rings", default_value_t)]
    notation: Notation,
    /// Print one JSON object a line, and nothing else, on stdout
    #[arg(long, global = true)]
    json: bool,
    /// Search for at most this long where a placing table is missing; 0 turns the search off
    #[arg(long, global = true, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    search_time: Duration,
    #[command(flatten)]
    rules: RuleArgs,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .trim()
        .parse()
        .ok()
        .filter(|seconds| (0.0..=MOST_SECONDS).contains(seconds));
    (seconds.map(Duration::from_secs_f64)).ok_or_else(|| {
        format!("write a number of seconds from 0 to {MOST_SECONDS}, such as 60 or 0.5")
    })
}

/// What the shared options say, for any command.
#[derive(Clone, Debug)]
pub struct Context {
    /// The selected rules.
    pub rules: Rules,
    /// The options behind `rules`, for commands whose input may name a variant itself.
    pub rule_options: RuleOptions,
    /// How points are read and printed.
    pub notation: Notation,
    /// Whether stdout is for JSON.
    pub json: bool,
    /// How long a search may take for one position; `None` if it is turned off.
    pub search_time: Option<Duration>,
    db_option: Option<PathBuf>,
    /// Planning a build takes a while, and many positions may lack the same one.
    advice: Arc<Mutex<HashMap<Remedy, Option<Advice>>>>,
}

impl Context {
    pub(super) fn new(options: SharedOptions) -> Result<Context> {
        Ok(Context {
            rules: options.rules.0.applied_to(Rules::default())?,
            rule_options: options.rules.0,
            notation: options.notation,
            json: options.json,
            search_time: Some(options.search_time).filter(|time| !time.is_zero()),
            db_option: options.db,
            advice: Arc::default(),
        })
    }

    /// The database: the folder that holds one folder for each rule set. It need not exist yet.
    pub fn db(&self) -> Result<PathBuf> {
        let from_environment = || std::env::var_os("MLYN_DB").filter(|path| !path.is_empty());
        let db = (self.db_option.clone())
            .or_else(|| from_environment().map(PathBuf::from))
            .or_else(|| dirs::data_local_dir().map(|data| data.join("mlyn")))
            .ok_or_else(|| {
                Error::Input("no data directory is known; give --db or set MLYN_DB".into())
            })?;
        if db.exists() && !db.is_dir() {
            let db = db.display();
            return Err(Error::Input(format!(
                "the database {db} is not a folder; check --db and MLYN_DB"
            )));
        }
        Ok(db)
    }

    /// Whether the database is compact, and so makes progress without files of distances.
    pub fn is_compact(&self, rules: Rules) -> bool {
        let tables = self
            .db()
            .and_then(|db| Folder::new(&db, rules.rule_set()).compact_tables());
        tables.is_ok_and(|tables| !tables.is_empty())
    }

    /// Reads a position from one argument, or from several if it was typed without quotes.
    pub fn position(&self, words: &[String]) -> Result<Position> {
        self.warn_of_notation(words);
        self.notation.parse_position(self.rules, &words.join(" "))
    }

    /// Warns if the points in these arguments may be meant in the other notation.
    pub fn warn_of_notation(&self, words: &[String]) {
        if let Some(doubt) = self.notation.doubt(&words.join(" ")) {
            super::output::note(format_args!("warning: {doubt}"));
        }
    }

    /// `command` followed by the `--db` that was given, if any, ready to paste into a shell.
    pub fn with_db_option(&self, command: &str) -> String {
        match &self.db_option {
            Some(db) => format!("{command} --db {}", shell_word(&db.to_string_lossy())),
            None => command.into(),
        }
    }

    /// For a missing table: the quickest build that gives the answer, as the database first stood.
    pub fn advice(&self, error: &Error) -> Option<Advice> {
        let &Error::Missing { remedy, .. } = error else {
            return None;
        };
        let mut known = self.advice.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry(remedy)
            .or_insert_with(|| error.advice(self.db().ok()?))
            .clone()
    }

    /// Makes later advice go by the database as it stands now.
    pub fn forget_advice(&self) {
        self.advice
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clear();
    }

    /// The command that rebuilds a damaged table of the selected rules.
    fn repair_command(&self, error: &Error) -> Option<String> {
        let Error::Damaged {
            file,
            kind: ErrorKind::Corrupt,
            ..
        } = error
        else {
            return None;
        };
        let (file, folder) = (
            Path::new(file),
            Folder::new(&self.db().ok()?, self.rules.rule_set()),
        );
        let table = file.file_stem()?.to_str()?.parse().ok()?;
        let is_table = Part::ALL
            .into_iter()
            .any(|part| folder.file(table, part) == file);
        is_table.then(|| {
            self.with_db_option(&format!("mlyn generate --repair {}", self.rules.options()))
        })
    }

    /// An error's message. For a missing table it says what the build takes, and what the
    /// database does hold.
    pub fn describe(&self, error: &Error) -> String {
        if let Some(command) = self.repair_command(error) {
            return format!("{error}; in full, `{command}`");
        }
        let (
            Error::Missing {
                rules,
                table,
                command,
                kind,
                remedy,
            },
            Ok(db),
        ) = (error, self.db())
        else {
            return error.to_string();
        };
        let advice = self.advice(error);
        let command = self.with_db_option(advice.as_ref().map_or(command, Advice::command));
        let cost = advice.map_or(String::new(), |advice| format!(" ({advice})"));
        let way_out = match kind {
            ErrorKind::Unproved => format!(
                ", and the search did not end in time; raise --search-time, or build it with `{command}`{cost}"
            ),
            _ if remedy.by_search => format!(
                "; a search gives its values from the endgames, so build those with `{command}`{cost}"
            ),
            _ => format!("; build it with `{command}`{cost}"),
        };
        format!(
            "table {table} of {rules} is missing{way_out}; {}",
            describe_database(&db)
        )
    }
}

/// Says which rule sets have tables in `db`.
pub fn describe_database(db: &Path) -> String {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let holds = |folder: &Path, kind: &str| {
        entries(folder).any(|file| file.path().extension().is_some_and(|end| end == kind))
    };
    let kind_in = |folder: &Path| match holds(folder, Part::Wdl.extension()) {
        true => Some(""),
        false => holds(folder, CompactFile::EXTENSION)
            .then_some(" (compact: find, book and pack need ordinary tables)"),
    };
    let mut rule_sets: Vec<String> = entries(db)
        .filter_map(|folder| {
            Some(format!(
                "{}{}",
                folder.file_name().display(),
                kind_in(&folder.path())?
            ))
        })
        .collect();
    rule_sets.sort_unstable();
    let shown = db.display();
    if !rule_sets.is_empty() {
        format!("rule sets in {shown}: {}", rule_sets.join(", "))
    } else if kind_in(db).is_some() {
        format!("{shown} is one rule set's folder, and --db takes the folder above it")
    } else {
        format!("there are no tables in {shown}")
    }
}

/// `text` as one word of a shell command, quoted if it has to be.
pub fn shell_word(text: &str) -> String {
    let plain =
        |c: char| c.is_alphanumeric() || "-_./:,+=@".contains(c) || cfg!(windows) && c == '\\';
    if !text.is_empty() && text.chars().all(plain) {
        text.into()
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
