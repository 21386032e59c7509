//! Running the binary, and small databases that the tests share.
#![allow(dead_code, reason = "each topic uses only some of these")]

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use mlyn::{Position, Rules, Tablebase, TablebaseOptions};
use serde_json::Value as Json;
use tempfile::TempDir;

/// What a run of the binary left behind.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Asserts exit code 0.
    #[track_caller]
    pub fn ok(self) -> Run {
        assert_eq!(self.code, 0, "{self:#?}");
        self
    }

    /// Asserts this exit code, and that stderr has each of `words`.
    #[track_caller]
    pub fn fails(self, code: i32, words: &[&str]) -> Run {
        assert_eq!(self.code, code, "{self:#?}");
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in {self:#?}");
        }
        self
    }

    /// Each line of stdout as JSON.
    #[track_caller]
    pub fn json_lines(&self) -> Vec<Json> {
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{self:#?}"));
        self.stdout.lines().map(parse).collect()
    }

    /// The only line of stdout, as JSON.
    #[track_caller]
    pub fn json(&self) -> Json {
        let mut lines = self.json_lines();
        assert_eq!(lines.len(), 1, "{self:#?}");
        lines.remove(0)
    }
}

/// The binary with these arguments and `db` as its database.
pub fn command(db: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mlyn"));
    command.args(args).env("MLYN_DB", db);
    command
}

/// Runs the binary to its end.
pub fn mlyn(db: &Path, args: &[&str]) -> Run {
    mlyn_with_input(db, args, b"")
}

/// Runs the binary to its end, with `input` on stdin.
pub fn mlyn_with_input(db: &Path, args: &[&str], input: &[u8]) -> Run {
    let mut child = command(db, args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The command may end before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Run {
        code: output.status.code().expect("killed by a signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// An empty folder that is removed when it is dropped.
pub fn scratch() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// The database that `mlyn generate OPTIONS` makes, built once a test run. Do not change it.
pub fn generated(options: &str) -> PathBuf {
    type Once = Arc<OnceLock<PathBuf>>;
    static BUILT: LazyLock<Mutex<HashMap<String, Once>>> = LazyLock::new(Mutex::default);
    let once = (BUILT.lock().unwrap().entry(options.into()).or_default()).clone();
    let build = || {
        let args: Vec<&str> = ["generate"].into_iter().chain(options.split(' ')).collect();
        let db = Path::new(env!("CARGO_TARGET_TMPDIR")).join(args.concat());
        // An earlier run's tables may come from other code.
        if db.exists() {
            fs::remove_dir_all(&db).unwrap();
        }
        mlyn(&db, &args).ok();
        db
    };
    once.get_or_init(build).clone()
}

/// A shared database with a variant's whole game of four men, and so its endgames up to 4-4.
pub fn small_db(variant: &str) -> PathBuf {
    generated(&format!("--variant {variant} --men 4 --all"))
}

/// The tables of [`small_db`], without the books.
pub fn small_tablebase(variant: &str) -> Tablebase {
    let (options, rules) = (TablebaseOptions::new(), variant.parse().unwrap());
    options.books(false).open(small_db(variant), rules).unwrap()
}

/// A database of one's own, with copies of those files of [`small_db`] whose names are `wanted`.
pub fn copy_of_small_db(variant: &str, wanted: impl Fn(&str) -> bool) -> TempDir {
    let folder = Rules::variant(variant).unwrap().rule_set().name();
    let copy = scratch();
    fs::create_dir(copy.path().join(&folder)).unwrap();
    for file in fs::read_dir(small_db(variant).join(&folder)).unwrap() {
        let file = file.unwrap();
        if file.path().is_file() && wanted(&file.file_name().to_string_lossy()) {
            let destination = copy.path().join(&folder).join(file.file_name());
            fs::copy(file.path(), destination).unwrap();
        }
    }
    copy
}

/// Reads a position that is known to be right.
#[track_caller]
pub fn position(rules: Rules, text: &str) -> Position {
    Position::parse(rules, text).unwrap()
}
