//! Syncing and naming one job's files while the next job is solved.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use super::inventory::FileId;
use super::lock::JobLock;
use crate::store::StagedFile;
use crate::{Error, Result};

const STACK_BYTES: usize = 256 << 10;

type Pending = Option<(Vec<FileId>, JoinHandle<Result<()>>)>;

/// Holds at most one job's files that are on their way to the disk.
#[derive(Default)]
pub struct Committer(Mutex<Pending>);

impl Committer {
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts to give files their names, in order, once all are on the disk. The job stays locked
    /// until then.
    pub fn begin(&self, mut files: Vec<(FileId, StagedFile)>, lock: JobLock) -> Result<()> {
        self.finish()?;
        let ids = files.iter().map(|&(id, _)| id).collect();
        let commit = move || {
            let _lock = lock;
            files.iter_mut().try_for_each(|(_, file)| file.sync())?;
            files.into_iter().try_for_each(|(_, file)| file.commit())
        };
        let thread = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(commit)
            .map_err(|error| {
                Error::Limit(format!(
                    "cannot start a thread to write with: {error}; use fewer threads"
                ))
            })?;
        *self.pending() = Some((ids, thread));
        Ok(())
    }

    /// The files that may not have their names yet.
    pub fn files(&self) -> Vec<FileId> {
        self.pending()
            .as_ref()
            .map_or(Vec::new(), |(files, _)| files.clone())
    }

    /// Waits until every file has its name.
    pub fn finish(&self) -> Result<()> {
        let Some((_, thread)) = self.pending().take() else {
            return Ok(());
        };
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
