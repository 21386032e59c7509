//! Opening a tablebase that searches across the placing phase, as the command line asks.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::context::Context;
use super::limits::Limits;
use super::output::grouped;
use crate::build::default_memory;
use crate::{Access, Result, Rules, SearchOptions, SearchProgress, Tablebase, TablebaseOptions};

/// Without `--memory`, pages and proofs together get at most this.
const USUAL_MEMORY: u64 = 1 << 30;
/// The program, its indexes, and the pages that each thread keeps at hand.
const OVERHEAD: u64 = 32 << 20;
/// A quicker search shows nothing.
const SHOWN_AFTER: Duration = Duration::from_millis(300);

/// How a command reads the database.
pub struct Reading {
    /// Whether the opening books answer.
    pub books: bool,
    /// `Access::Read` for a command that may run for long.
    pub access: Access,
    /// The search's threads, and the memory for pages and proofs.
    pub limits: Limits,
}

impl Reading {
    /// The options of a tablebase that keeps within `--memory`.
    pub fn options(&self) -> TablebaseOptions {
        let memory = (self.limits.memory).unwrap_or_else(|| default_memory().min(USUAL_MEMORY));
        let memory = memory.saturating_sub(OVERHEAD).max(memory / 4);
        (TablebaseOptions::new()
            .books(self.books)
            .search_unasked(false)
            .access(self.access))
        .search_bytes(memory / 8)
        .cache_bytes(memory / 8 * 7)
    }

    /// The limits of a search, unless `--search-time 0` turns it off.
    pub fn search(&self, context: &Context) -> Option<SearchOptions> {
        let options = SearchOptions::new().time(context.search_time?);
        Some(
            (self.limits.threads.map(usize::from).into_iter())
                .fold(options, SearchOptions::threads),
        )
    }

    /// Opens the database. Its searches show on `display`, if stderr is a terminal.
    pub fn open(
        &self,
        context: &Context,
        rules: Rules,
        display: &SearchDisplay,
    ) -> Result<Tablebase> {
        let tablebase = self.options().open(context.db()?, rules)?;
        let Some(mut search) = self.search(context) else {
            return Ok(tablebase);
        };
        if io::stderr().is_terminal() {
            let display = display.clone();
            search = search.on_progress(move |progress| display.show(progress));
        }
        Ok(tablebase.with_search(search))
    }
}

/// A line on the terminal for a search that takes a while. [`clear`](Self::clear) it before printing.
#[derive(Clone, Default)]
pub struct SearchDisplay(Arc<Mutex<Shown>>);

#[derive(Default)]
struct Shown {
    since: Option<Instant>,
    label: String,
    bar: Option<ProgressBar>,
}

impl SearchDisplay {
    fn with<T>(&self, change: impl FnOnce(&mut Shown) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Says what is being searched from now on, such as `ply 12`.
    pub fn label(&self, label: impl Into<String>) {
        self.with(|shown| shown.label = format!(" {}", label.into()));
    }

    /// Takes the line away.
    pub fn clear(&self) {
        self.with(std::mem::take)
            .bar
            .inspect(ProgressBar::finish_and_clear);
    }

    fn show(&self, progress: &SearchProgress) -> ControlFlow<()> {
        self.with(|shown| {
            let elapsed = shown.since.get_or_insert_with(Instant::now).elapsed();
            if elapsed >= SHOWN_AFTER {
                let style =
                    ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
                let bar =
                    (shown.bar).get_or_insert_with(|| ProgressBar::new_spinner().with_style(style));
                bar.set_message(format!(
                    "searching{}: {} of {} proved, {} positions, {} s",
                    shown.label,
                    progress.proved(),
                    progress.total(),
                    grouped(progress.visited()),
                    elapsed.as_secs(),
                ));
            }
        });
        ControlFlow::Continue(())
    }
}
