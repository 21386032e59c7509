//! What each run on a folder is aiming for, so that `--drop-depths` spares a rival's files.
//!
//! A claim is a file that lists a run's kind of distance and its goals. It counts for as long as its owner has it locked.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::inventory::{FileId, recognise};
use super::{Inventory, Plan, lock};
use crate::store::Folder;
use crate::{Distance, Error, Result};

const PREFIX: &str = "run-";
const EXTENSION: &str = ".claim";

/// This run's claim.
pub struct Claim {
    path: PathBuf,
    file: File,
}

impl Claim {
    /// Tells other runs of a plan's goals, until it is dropped.
    pub fn stake(folder: &Folder, plan: &Plan) -> Result<Claim> {
        let line = |&(table, product): &FileId| product.file_name(table) + "\n";
        let goals: String = plan.goals.iter().map(line).collect();
        let goals = format!("{}\n{goals}", plan.distance());
        let attempt = || -> io::Result<Option<Claim>> {
            let number = RandomState::new().hash_one(std::process::id());
            let path = (folder.path()).join(format!("{PREFIX}{number:016x}{EXTENSION}"));
            let file = File::create_new(&path)?;
            let mut claim = Claim { path, file };
            claim.file.write_all(goals.as_bytes())?;
            // Shared, as Windows lets nobody read a file under the other kind. Until it is
            // locked, a rival may take it for a leftover.
            let held = lock::is_granted(claim.file.try_lock_shared())?
                && lock::is_still_named(&claim.file, &claim.path)?;
            Ok(held.then_some(claim))
        };
        loop {
            if let Some(claim) = attempt().map_err(Error::io(folder.path()))? {
                return Ok(claim);
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn claims<'a>(folder: &'a Folder, on_disk: &'a Inventory) -> impl Iterator<Item = PathBuf> {
    let names = on_disk.others.iter();
    let names = names.filter(|name| name.starts_with(PREFIX) && name.ends_with(EXTENSION));
    // Those in the other homes of its tables are other rule sets' runs.
    (names.map(|name| folder.path().join(name))).filter(|path| path.exists())
}

/// Removes a claim whose owner has died. One that cannot be tested is taken to be alive.
fn remove_if_dead(path: &Path) -> bool {
    let writable = File::options().read(true).write(true).open(path);
    let Ok(file) = writable.or_else(|_| File::open(path)) else {
        return false;
    };
    match file.try_lock() {
        Ok(()) => {
            let _ = fs::remove_file(path);
            true
        }
        Err(TryLockError::WouldBlock | TryLockError::Error(_)) => false,
    }
}

/// Removes the claims of processes that have died.
pub fn remove_leftovers(folder: &Folder, on_disk: &Inventory) {
    for path in claims(folder, on_disk) {
        remove_if_dead(&path);
    }
}

/// The plans of the other runs, each read once.
#[derive(Default)]
pub struct Rivals(HashMap<PathBuf, Plan>);

impl Rivals {
    /// The files that other runs have selected, or have yet to read.
    pub fn wanted(
        &mut self,
        folder: &Folder,
        on_disk: &Inventory,
        own: Option<&Claim>,
    ) -> Result<HashSet<FileId>> {
        let (mut known, mut wanted) = (std::mem::take(&mut self.0), HashSet::new());
        for path in claims(folder, on_disk) {
            if own.is_some_and(|own| own.path == path) || remove_if_dead(&path) {
                continue;
            }
            let plan = match known.remove(&path).map_or_else(|| read(folder, &path), Ok) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                plan => plan.map_err(Error::io(&path))?,
            };
            wanted.extend(plan.todo(on_disk).wanted);
            self.0.insert(path, plan);
        }
        Ok(wanted)
    }
}

fn read(folder: &Folder, path: &Path) -> io::Result<Plan> {
    let goals = fs::read_to_string(path)?;
    let distance = goals.lines().find_map(|line| line.parse().ok());
    let goals = goals.lines().filter_map(recognise).collect();
    Ok(Plan::for_files(
        folder.rules(),
        distance.unwrap_or(Distance::End),
        goals,
    ))
}
