//! For the tests of faults: runs that can be watched, held up and killed, and folders to compare.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};

use serde_json::Value as Json;

use crate::common::{Run, command, generated, mlyn, small_db};

/// Builds what `small_db("nine")` holds.
pub const GENERATE: &str = "generate --men 4 --all";
/// A selection in which one job reads another's `.bans`.
pub const WITH_BANS: &str = "--variant morabaraba --table 5-4";

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

pub fn run(db: &Path, line: &str) -> Run {
    mlyn(db, &words(line))
}

/// The tables that a run with `--json` says it built.
pub fn built(run: Run) -> Vec<String> {
    let summary: Json = run.ok().json();
    serde_json::from_value(summary["built"].clone()).unwrap()
}

/// A run in the background. It is killed when dropped.
pub struct Running {
    child: Child,
    stderr: BufReader<ChildStderr>,
    said: String,
}

impl Running {
    pub fn start(db: &Path, line: &str) -> Running {
        Running::of(&mut command(db, &words(line)))
    }

    pub fn of(command: &mut Command) -> Running {
        let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        // Tests that a script starts in the background inherit an ignored SIGINT.
        #[cfg(unix)]
        #[allow(unsafe_code)]
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(command, || {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut child = command.spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        Running {
            child,
            stderr,
            said: String::new(),
        }
    }

    /// Reads stderr up to a line with these words, and returns whether there was one.
    pub fn says(&mut self, words: &str) -> bool {
        loop {
            let start = self.said.len();
            if self.stderr.read_line(&mut self.said).unwrap() == 0 {
                return false;
            }
            if self.said[start..].contains(words) {
                return true;
            }
        }
    }

    #[track_caller]
    pub fn until(mut self, words: &str) -> Running {
        assert!(self.says(words), "no {words:?} in {}", self.said);
        self
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[cfg(unix)]
    pub fn signal(self, name: &str) -> Running {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        self
    }

    /// Waits for the end. Death by a signal is code -1.
    pub fn end(mut self) -> Run {
        let (mut stdout, mut stderr) = (String::new(), self.said.clone());
        self.stderr.read_to_string(&mut stderr).unwrap();
        let mut pipe = self.child.stdout.take().unwrap();
        pipe.read_to_string(&mut stdout).unwrap();
        let code = self.child.wait().unwrap().code().unwrap_or(-1);
        Run {
            code,
            stdout,
            stderr,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Takes a job's lock as a rival would. Dropping it is that rival's death.
pub fn hold_job(folder: &Path, table: &str) -> File {
    fs::create_dir_all(folder).unwrap();
    let lock = File::create(folder.join(format!("{table}.lock"))).unwrap();
    lock.lock().unwrap();
    lock
}

/// The folder of one clean run of [`GENERATE`].
pub fn clean() -> PathBuf {
    small_db("nine").join("nine")
}

/// The folder of one clean run on [`WITH_BANS`].
pub fn clean_with_bans() -> PathBuf {
    generated(WITH_BANS).join("morabaraba")
}

/// A folder's files by name. Windows keeps its lock files, so there they are left out.
pub fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names = names.filter(|name| cfg!(unix) || !name.ends_with(".lock"));
    names
        .map(|name| (name.clone(), fs::read(folder.join(name)).unwrap()))
        .collect()
}

/// Copies the `wanted` files of a rule set's folder into `db`, and returns the new folder.
pub fn copy(from: &Path, db: &Path, wanted: impl Fn(&str) -> bool) -> PathBuf {
    let folder = db.join(from.file_name().unwrap());
    fs::create_dir_all(&folder).unwrap();
    for (name, bytes) in files(from).into_iter().filter(|(name, _)| wanted(name)) {
        fs::write(folder.join(name), bytes).unwrap();
    }
    folder
}

pub fn is_table(name: &str) -> bool {
    name.ends_with(".wdl") || name.ends_with(".depth")
}

/// Asserts that each table file in `folder` is as in `clean`, and returns the other names.
#[track_caller]
pub fn assert_tables_whole(folder: &Path, clean: &Path) -> Vec<String> {
    let (tables, others): (Vec<_>, _) = files(folder)
        .into_iter()
        .partition(|(name, _)| is_table(name));
    for (name, bytes) in tables {
        assert!(bytes == fs::read(clean.join(&name)).unwrap(), "{name}");
    }
    others.into_iter().map(|(name, _)| name).collect()
}

/// Asserts the same names as in `clean`, and the same bytes in every table file.
#[track_caller]
pub fn assert_same(folder: &Path, clean: &Path) {
    assert_tables_whole(folder, clean);
    let names = |folder| files(folder).into_keys().collect::<Vec<_>>();
    assert_eq!(names(folder), names(clean));
}

/// Whether a file comes from the last job of [`WITH_BANS`], the one that reads `5-3-0-0.bans`.
pub fn is_of_last_pair(name: &str) -> bool {
    name.starts_with("5-4") || name.starts_with("4-5")
}
