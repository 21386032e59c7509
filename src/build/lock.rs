//! The lock that a process holds while it writes a job's files. It dies with its owner.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::inventory::{Inventory, Product, recognise};
use crate::index::TableId;
use crate::solve::Recipe;
use crate::store::{Folder, StagedFile};
use crate::{Error, Result};

/// How long a process waits before it tries a lock again.
pub const RETRY: std::time::Duration = std::time::Duration::from_millis(50);
const EXTENSION: &str = ".lock";

/// The right to write the files of one table or pair.
pub struct JobLock {
    path: PathBuf,
    _file: File,
}

impl JobLock {
    /// Takes the lock of the job that makes `table`, unless another process holds it, and removes
    /// what a killed owner left half written.
    pub fn try_take(folder: &Folder, table: TableId) -> Result<Option<JobLock>> {
        let tables = Recipe::of(folder.rules(), table).tables;
        let home = folder.home_of(table);
        fs::create_dir_all(&home).map_err(Error::io(&home))?;
        let path = home.join(format!("{}{EXTENSION}", tables[0]));
        let take = || loop {
            let file = open(&path)?;
            if !is_granted(file.try_lock())? {
                return Ok(None);
            }
            if is_still_named(&file, &path)? {
                return Ok(Some(file));
            }
        };
        let Some(file) = take().map_err(Error::io(&path))? else {
            return Ok(None);
        };
        for table in tables {
            for product in Product::ALL {
                let name = format!("{}.{}", product.file_name(table), StagedFile::EXTENSION);
                // Almost always there is none.
                let _ = fs::remove_file(home.join(name));
            }
        }
        Ok(Some(JobLock { path, _file: file }))
    }

    /// Waits for the lock, for as long as `carry_on` allows.
    pub fn take(
        folder: &Folder,
        table: TableId,
        carry_on: &dyn Fn() -> Result<()>,
    ) -> Result<JobLock> {
        loop {
            if let Some(lock) = JobLock::try_take(folder, table)? {
                return Ok(lock);
            }
            carry_on()?;
            std::thread::sleep(RETRY);
        }
    }
}

impl Drop for JobLock {
    fn drop(&mut self) {
        // Elsewhere a rival could not tell that the file it has locked is gone, so it stays.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Opens or makes a lock file. Another user's may be read-only, which does for a lock on a local
/// disk, and may go at any moment.
fn open(path: &Path) -> io::Result<File> {
    let writable = || {
        File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)
    };
    (writable().or_else(|_| File::open(path))).or_else(|_| writable())
}

/// Whether a lock was given, or is another process's.
pub fn is_granted(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(io::Error::other(format!(
            "cannot lock a file here: {error}; use a disk that has file locks (on Lustre, mount \
             it with `flock`), and on a network disk let every user write the others' files"
        ))),
    }
}

/// An owner removes its lock file before it lets go, so a rival may have locked a nameless one.
#[cfg(unix)]
pub fn is_still_named(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        named => Ok(named?.ino() == file.metadata()?.ino()),
    }
}

#[cfg(not(unix))]
pub fn is_still_named(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}

/// Removes the locks and half-written files of processes that have died.
pub fn remove_leftovers(folder: &Folder, on_disk: &Inventory) {
    for name in &on_disk.others {
        let staged = name
            .strip_suffix(StagedFile::EXTENSION)
            .and_then(|n| n.strip_suffix('.'));
        let staged = staged.and_then(recognise).map(|(table, _)| table);
        if let Some(table) = staged.or_else(|| name.strip_suffix(EXTENSION)?.parse().ok()) {
            // A folder that cannot be tidied fails later, if anything is to be written to it.
            let _ = JobLock::try_take(folder, table);
        }
    }
}
