//! The tablebases that requests share, kept in step with the disk.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use super::api::{Backend, Pace, Problem, Tables};
use crate::game::RuleSet;
use crate::index::TableId;
use crate::store::Folder;
use crate::{Access, Error, Notation, Result, Rules, Tablebase, TablebaseOptions};

/// How many rule sets stay open. There are a million, and a request may name any.
pub const MAX_OPEN: usize = 4;
/// The coarsest time stamps of any common file system.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// What only the front end can say, as it knows how it was started.
pub trait Wording: Send + Sync {
    /// An error's message, with the way out.
    fn error(&self, error: &Error) -> String;
    /// The same for the page, which shows the command apart.
    fn problem(&self, rules: Rules, error: &Error) -> Problem;
    /// Drops whatever it has worked out from the tables on disk.
    fn forget(&self);
    /// An `mlyn` command, completed so that it works on this database.
    fn command(&self, command: &str) -> String;
    /// What the folder `db` holds.
    fn contents(&self, db: &Path) -> String;
}

/// What holds for a request that does not say otherwise.
pub struct Defaults {
    pub rules: Rules,
    pub notation: Notation,
    /// How long the search for one position may take. `None` turns it off.
    pub search_time: Option<Duration>,
    /// The threads of a search, if not one for each core.
    pub threads: Option<usize>,
}

pub struct Database {
    defaults: Defaults,
    pub wording: Box<dyn Wording>,
    path: PathBuf,
    options: TablebaseOptions,
    /// The one used last comes last.
    opened: Mutex<Vec<Opened>>,
}

struct Opened {
    rules: RuleSet,
    tablebase: Arc<Tablebase>,
    /// When each of the rule set's folders last changed.
    stamps: Vec<Option<SystemTime>>,
    /// When to open it once more, as a second change in one tick leaves the same stamp.
    recheck: Option<Instant>,
}

impl Database {
    /// Each open rule set gets the memory that `options` allow.
    pub fn new(
        path: PathBuf,
        options: TablebaseOptions,
        defaults: Defaults,
        wording: Box<dyn Wording>,
    ) -> Database {
        Database {
            defaults,
            wording,
            path,
            options,
            opened: Mutex::default(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn folder(&self, rules: Rules) -> Folder {
        Folder::on_disk(&self.path, rules.rule_set(), Access::Read)
    }

    /// The tablebase for these rules, which sees tables that were built since the last request,
    /// and a number that changes whenever it may have other answers.
    fn tablebase(&self, rules: Rules) -> Result<(Arc<Tablebase>, u64)> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = self.folder(rules);
        let stamp = |home| {
            folder
                .path_of(home)
                .metadata()
                .and_then(|m| m.modified())
                .ok()
        };
        let stamps: Vec<_> = folder.homes().into_iter().map(stamp).collect();
        let place = opened
            .iter()
            .position(|open| open.rules == rules.rule_set());
        let known = place
            .map(|place| opened.remove(place))
            .filter(|open| open.stamps == stamps);
        let now = Instant::now();
        let open = match known {
            Some(open) if open.recheck.is_none_or(|due| now < due) => open,
            known => {
                self.wording.forget();
                Opened {
                    rules: rules.rule_set(),
                    // A new one, so that requests under way keep a steady view.
                    tablebase: Arc::new(self.options.open(&self.path, rules)?),
                    recheck: (known.is_none() && stamps.iter().flatten().any(is_recent))
                        .then(|| now + CLOCK_TICK),
                    stamps,
                }
            }
        };
        let mut edition = DefaultHasher::new();
        (&open.stamps, open.recheck.is_some()).hash(&mut edition);
        let tablebase = open.tablebase.clone();
        if opened.len() == MAX_OPEN {
            opened.remove(0);
        }
        opened.push(open);
        Ok((tablebase, edition.finish()))
    }
}

impl Backend for Database {
    fn defaults(&self) -> (Rules, Notation) {
        (self.defaults.rules, self.defaults.notation)
    }

    fn tables(&self, rules: Rules) -> Result<Tables> {
        let (plain, edition) = self.tablebase(rules)?;
        let threads = self.defaults.threads;
        let timed = |time| Pace::Timed { time, threads };
        Ok(Tables {
            plain,
            edition,
            pace: self.defaults.search_time.map_or(Pace::NoSearch, timed),
        })
    }

    fn inventory(&self, rules: Rules) -> Result<(Folder, Vec<TableId>)> {
        let folder = self.folder(rules);
        let tables = folder.known_tables()?;
        Ok((folder, tables))
    }

    fn problem(&self, rules: Rules, error: &Error) -> Problem {
        self.wording.problem(rules, error)
    }

    fn contents(&self) -> String {
        self.wording.contents(&self.path)
    }
}

/// Whether another change may yet get this stamp. A file server's clock can be well behind ours.
fn is_recent(stamp: &SystemTime) -> bool {
    !stamp
        .elapsed()
        .is_ok_and(|age| age > Duration::from_secs(600))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    struct Plain;

    impl Wording for Plain {
        fn error(&self, error: &Error) -> String {
            error.to_string()
        }

        fn problem(&self, _: Rules, error: &Error) -> Problem {
            Problem {
                message: error.to_string(),
                command: None,
            }
        }

        fn forget(&self) {}

        fn command(&self, command: &str) -> String {
            command.into()
        }

        fn contents(&self, _: &Path) -> String {
            String::new()
        }
    }

    pub fn database_in(folder: &Path) -> Database {
        let defaults = Defaults {
            rules: Rules::NINE,
            notation: Notation::Grid,
            search_time: None,
            threads: None,
        };
        Database::new(
            folder.into(),
            TablebaseOptions::new(),
            defaults,
            Box::new(Plain),
        )
    }

    #[test]
    fn only_the_rule_sets_used_last_stay_open() {
        let folder = tempfile::tempdir().unwrap();
        let database = database_in(folder.path());
        let open = |rules| Arc::downgrade(&database.tablebase(rules).unwrap().0);
        let favourite = open(Rules::TWELVE);
        let others: Vec<_> = (2..=120)
            .map(|plies| {
                open(Rules::TWELVE);
                open(Rules::NINE.with_clock(Some(plies)).unwrap())
            })
            .collect();
        let alive = others.iter().filter(|other| other.strong_count() > 0);
        assert_eq!(alive.count(), MAX_OPEN - 1);
        assert_eq!(favourite.strong_count(), 1);
    }
}
