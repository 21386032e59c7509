//! The cheapest build that gives a missing value, and what it takes.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use super::estimate::size;
use super::inventory::Inventory;
use super::plan::Plan;
use crate::error::Remedy;
use crate::store::Folder;
use crate::{Error, ErrorKind};

/// A build that gives what an [`Error::Missing`] lacks. It prints as what it takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    command: String,
    time: Duration,
    threads: usize,
    bytes: u64,
}

impl Advice {
    /// The command, without `--db`.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// About how long it takes on every core of this machine.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// About how much it adds to the database.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    fn of(remedy: Remedy, database: &Path) -> Option<Advice> {
        let (rules, tables, distance) = remedy.build();
        let on_disk = Inventory::of(&Folder::new(database, rules.rule_set())).ok()?;
        let cost = Plan::new(rules.rule_set(), distance, &tables).cost(&on_disk, false);
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        (cost.tables > 0).then(|| Advice {
            command: remedy.command(),
            time: Duration::from_secs_f64(cost.cpu_seconds / threads as f64),
            threads,
            bytes: cost.disk,
        })
    }
}

impl Error {
    /// For a missing table: the quickest build that gives the answer, given what `database` holds.
    /// Planning it may take a second.
    pub fn advice(&self, database: impl AsRef<Path>) -> Option<Advice> {
        let &Error::Missing { remedy, kind, .. } = self else {
            return None;
        };
        // Where the tables below have depths already, one more table of depths may be less work.
        let may_add_depths =
            kind != ErrorKind::MissingDistances && !remedy.build().0.rule_set().has_clock();
        let with_depths = may_add_depths.then_some(Remedy {
            depths: true,
            ..remedy
        });
        let choices = [Some(remedy), with_depths].into_iter().flatten();
        (choices.filter_map(|remedy| Advice::of(remedy, database.as_ref())))
            .min_by_key(Advice::time)
    }
}

/// `about 2 minutes on 4 threads, and 2.60 GiB of disk`.
impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counted =
            |count: u64, unit| format!("{count} {unit}{}", if count == 1 { "" } else { "s" });
        let time = match self.time.as_secs().max(1) {
            seconds @ ..90 => counted(seconds, "second"),
            seconds => counted((seconds + 30) / 60, "minute"),
        };
        let threads = counted(self.threads as u64, "thread");
        write!(
            f,
            "about {time} on {threads}, and {} of disk",
            size(self.bytes)
        )
    }
}
