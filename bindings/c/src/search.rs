//! The limits of a search across the placing phase.

use std::ffi::c_void;
use std::ops::ControlFlow;
use std::time::Duration;

use mlyn::{SearchOptions, SearchProgress, Tablebase};

use crate::status::{Failure, zeroed};

const MOST_THREADS: u32 = 1024;

/// How far a search has come. Later versions may add fields at its end.
#[repr(C)]
pub struct MlynProgress {
    /// How many positions have been visited, on all threads. It is 0 as a search begins.
    pub visited: u64,
    /// How many of the values that are wanted have been proved.
    pub proved: u32,
    /// How many are wanted: one for a position, or one for each of its moves.
    pub total: u32,
}

/// Asks a probe to search where a placing table is missing, down to the tables that are there.
///
/// A zeroed one has no limit of time, and a thread for each core.
#[repr(C)]
pub struct MlynSearch {
    /// Gives up after this long; 0 for never.
    pub milliseconds: u32,
    /// The threads, the caller's among them, up to 1024; 0 for one for each core.
    pub threads: u32,
    /// Null, or a function that is called on the calling thread as a search begins, and then every
    /// few milliseconds. It returns 0 to go on. It must not throw or `longjmp`.
    pub on_progress:
        Option<unsafe extern "C" fn(progress: *const MlynProgress, context: *mut c_void) -> i32>,
    /// What `on_progress` is given.
    pub context: *mut c_void,
    /// Room for later limits. It must be zero.
    pub reserved: [u8; 40],
}

/// Runs `probe` on the tablebase, which searches if there are limits for that.
///
/// # Safety
///
/// It is safe to call any `on_progress` of theirs with their `context`.
#[inline]
pub(crate) unsafe fn within<T>(
    search: Option<&MlynSearch>,
    tablebase: &Tablebase,
    probe: impl FnOnce(&Tablebase) -> mlyn::Result<T>,
) -> Result<T, Failure> {
    let Some(search) = search else {
        return Ok(probe(tablebase)?);
    };
    zeroed("search", &search.reserved)?;
    let mut options = match search.threads {
        0 => SearchOptions::new(),
        threads @ ..=MOST_THREADS => SearchOptions::new().threads(threads as usize),
        threads => {
            let cause = format!("search.threads is {threads}, but the most is {MOST_THREADS}");
            return Err(Failure::input(cause));
        }
    };
    if search.milliseconds > 0 {
        options = options.time(Duration::from_millis(search.milliseconds.into()));
    }
    if let Some(on_progress) = search.on_progress {
        // A watcher must be `Send`, which a pointer is not, though it never leaves this thread.
        let address = search.context.expose_provenance();
        options = options.on_progress(move |progress| {
            let context = std::ptr::with_exposed_provenance_mut(address);
            // SAFETY: the caller promises it, and the watcher is dropped before this call returns.
            match unsafe { on_progress(&MlynProgress::from(progress), context) } {
                0 => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            }
        });
    }
    Ok(probe(&tablebase.with_search(options))?)
}

impl From<&SearchProgress> for MlynProgress {
    fn from(progress: &SearchProgress) -> MlynProgress {
        MlynProgress {
            visited: progress.visited(),
            proved: progress.proved() as u32,
            total: progress.total() as u32,
        }
    }
}
