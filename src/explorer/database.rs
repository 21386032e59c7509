//! The tablebases that requests share, kept in step with the disk.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use crate::game::RuleSet;
use crate::store::Folder;
use crate::{Error, Notation, Result, Rules, Tablebase, TablebaseOptions};

/// The decoded pages that each rule set in use may keep.
const CACHE_BYTES: u64 = 64 << 20;
/// The coarsest time stamps of any common file system.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// What only the front end can say, as it knows how it was started.
pub trait Wording: Send + Sync {
    /// An error's message, with the way out.
    fn error(&self, error: &Error) -> String;
    /// An `mlyn` command, completed so that it works on this database.
    fn command(&self, command: &str) -> String;
    /// What the folder `db` holds.
    fn contents(&self, db: &Path) -> String;
}

pub struct Database {
    /// The rules of a request that names none.
    pub rules: Rules,
    /// The notation of a request that names none.
    pub notation: Notation,
    pub wording: Box<dyn Wording>,
    path: PathBuf,
    options: TablebaseOptions,
    opened: Mutex<HashMap<RuleSet, Opened>>,
}

struct Opened {
    tablebase: Arc<Tablebase>,
    /// When the rule set's folder last changed.
    stamp: Option<SystemTime>,
    /// When to open it once more, as a second change in one tick leaves the same stamp.
    recheck: Option<Instant>,
}

impl Database {
    pub fn new(
        path: PathBuf,
        rules: Rules,
        notation: Notation,
        books: bool,
        wording: Box<dyn Wording>,
    ) -> Database {
        let options = TablebaseOptions::new().cache_bytes(CACHE_BYTES);
        Database {
            rules,
            notation,
            wording,
            path,
            options: options.books(books),
            opened: Mutex::default(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self, rules: Rules) -> Folder {
        Folder::new(&self.path, rules.rule_set())
    }

    /// The tablebase for these rules, which sees tables that were built since the last request.
    pub fn tablebase(&self, rules: Rules) -> Result<Arc<Tablebase>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = self.folder(rules).path().metadata();
        let stamp = folder.and_then(|folder| folder.modified()).ok();
        let now = Instant::now();
        let entry = opened.entry(rules.rule_set());
        let recheck = match &entry {
            Entry::Occupied(known) if known.get().stamp == stamp => match known.get().recheck {
                Some(due) if due <= now => None,
                _ => return Ok(known.get().tablebase.clone()),
            },
            _ => Some(now + CLOCK_TICK),
        };
        // A new one, so that requests under way keep a steady view.
        let tablebase = Arc::new(self.options.open(&self.path, rules)?);
        entry.insert_entry(Opened {
            tablebase: tablebase.clone(),
            stamp,
            recheck,
        });
        Ok(tablebase)
    }
}
