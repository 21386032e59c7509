//! Databases of quiet distances, clocks and bans that several topics share.

use std::fs;
use std::path::{Path, PathBuf};

use mlyn::index::TableId;
use mlyn::{Rules, Tablebase, TablebaseOptions};
use tempfile::TempDir;

use crate::common::{Run, generated, mlyn, scratch};

/// The options of `generate` that choose the rules, and those that choose the tables.
#[derive(Clone, Copy, Debug)]
pub struct Solved(pub &'static str, pub &'static str);

/// The smallest tables that bans change.
pub const QUIET_5_4: Solved = Solved("--variant morabaraba", "--table 5-4 --distance capture");
/// Clocks just long enough for a ban to change an outcome, up to where both sides can have one.
pub const CLOCKED_5_5: Solved = Solved(
    "--variant morabaraba --clock 6 --endgame-clock 4",
    "--table 5-5 --table 0-0-4-4",
);
/// Tournament Morabaraba.
pub const TEN_PLIES: Solved = Solved("--variant morabaraba --endgame-clock 10", "--up-to 4");
/// Slides among the placements.
pub const CLOCKED_LASKER: Solved = Solved("--variant lasker --men 3 --clock 4", "--all");
/// One side flies while the other places.
pub const CLOCKED_HANDICAP: Solved = Solved("--variant twelve --clock 2", "--table 3-1-0-2");
/// With the next, the least that reaches all of the solver's ban sets. It takes 6-6 for a position
/// with both sides banned to decide a value, and 7-4 for a ban that outlives its mill.
pub const ALL_BANS: Solved = Solved("--variant morabaraba", "--up-to 6 --table 7-4");
/// The same with the other kind of distance and the other reading, and a game of five men.
pub const ALL_SANMILL_BANS: Solved = Solved(
    "--variant morabaraba --no-return sanmill",
    "--up-to 6 --table 7-4 --table 0-0-5-5 --distance capture",
);

/// The rules that these options choose. The variant comes first.
pub fn rules_of(options: &str) -> Rules {
    let words: Vec<&str> = options.split(' ').collect();
    let set = |rules: Rules, pair: &[&str]| rules.with_setting(&pair[0][2..], pair[1]).unwrap();
    words[2..].chunks(2).fold(words[1].parse().unwrap(), set)
}

impl Solved {
    pub fn rules(self) -> Rules {
        rules_of(self.0)
    }

    /// The database, built once a test run. Do not change it.
    pub fn db(self) -> PathBuf {
        generated(&format!("{} {}", self.0, self.1))
    }

    /// Its tables, without the books.
    pub fn tablebase(self) -> Tablebase {
        let options = TablebaseOptions::new().books(false);
        options.open(self.db(), self.rules()).unwrap()
    }

    /// Runs a command on it, under its rules.
    pub fn run(self, line: &str) -> Run {
        self.run_in(&self.db(), line)
    }

    /// Runs a command on another database, under its rules.
    pub fn run_in(self, db: &Path, line: &str) -> Run {
        let words = line.split_whitespace().chain(self.0.split(' '));
        mlyn(db, &words.collect::<Vec<_>>())
    }

    /// A database of one's own, with the files that are `wanted` by their table and extension.
    pub fn copy(self, wanted: impl Fn(TableId, &str) -> bool) -> TempDir {
        let copy = scratch();
        self.copy_into(copy.path(), wanted);
        copy
    }

    /// Adds the `wanted` files to a database.
    pub fn copy_into(self, db: &Path, wanted: impl Fn(TableId, &str) -> bool) {
        let entries = |path: &Path| fs::read_dir(path).into_iter().flatten().flatten();
        for folder in entries(&self.db()) {
            let destination = db.join(folder.file_name());
            for file in entries(&folder.path()) {
                let name = file.file_name().into_string().unwrap();
                if let Some((table, extension @ ("wdl" | "depth" | "quiet"))) = name.split_once('.')
                    && wanted(table.parse().unwrap(), extension)
                {
                    fs::create_dir_all(&destination).unwrap();
                    fs::copy(file.path(), destination.join(&name)).unwrap();
                }
            }
        }
    }
}
