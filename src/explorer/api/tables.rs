//! The tables as one request sees them, and how long it may search.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use crate::{SearchOptions, SearchProgress, Tablebase};

/// The searching that an answer may do while the user waits for the board.
pub const GLANCE: Duration = Duration::from_millis(20);
/// How often a search says how far it has come, and so learns whether anybody still listens.
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// Takes what a long answer reports on its way, and breaks once that answer is no longer wanted.
pub type Reporter = Arc<dyn Fn(Json) -> ControlFlow<()> + Send + Sync>;

/// Who ends a search.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub enum Pace {
    NoSearch,
    /// The clock, after this long on one position. With no `threads`, there is one for each core.
    Timed {
        time: Duration,
        threads: Option<usize>,
    },
    /// The reporter alone, as WebAssembly has neither a clock nor threads.
    Reported,
}

/// The tables as they were when the request came.
pub struct Tables {
    pub plain: Arc<Tablebase>,
    /// Changes when the tables on disk do.
    pub edition: u64,
    pub pace: Pace,
}

impl Tables {
    /// A handle that searches so briefly that it finds little more than was proved before, and
    /// not at all once `total` has passed.
    pub fn glancing(&self, total: Duration) -> Arc<Tablebase> {
        let options = SearchOptions::new().threads(1);
        let options = match self.pace {
            Pace::NoSearch => return self.plain.clone(),
            Pace::Reported => options.on_progress(|_| ControlFlow::Break(())),
            Pace::Timed { .. } => {
                let start = Instant::now();
                let in_time = move |_: &_| match start.elapsed() < total {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                };
                options.time(Duration::from_millis(1)).on_progress(in_time)
            }
        };
        Arc::new(self.plain.with_search(options))
    }

    /// A handle that searches each position for as long as is allowed, or until `deadline`.
    pub fn searching(&self, report: &Reporter, deadline: Option<Instant>) -> Arc<Tablebase> {
        let (report, options) = (report.clone(), SearchOptions::new());
        let options = match self.pace {
            Pace::NoSearch => return self.plain.clone(),
            Pace::Reported => (options.threads(1)).on_progress(move |at| report(progress_json(at))),
            Pace::Timed { time, threads } => (threads.into_iter())
                .fold(options.time(time), SearchOptions::threads)
                .on_progress(now_and_then(report, deadline)),
        };
        Arc::new(self.plain.with_search(options))
    }

    /// When the searches for one position must end, if they start now.
    pub fn deadline(&self) -> Option<Instant> {
        match self.pace {
            Pace::Timed { time, .. } => Instant::now().checked_add(time),
            Pace::NoSearch | Pace::Reported => None,
        }
    }
}

/// A watcher that reports a few times a second, and breaks at the deadline.
fn now_and_then(
    report: Reporter,
    deadline: Option<Instant>,
) -> impl Fn(&SearchProgress) -> ControlFlow<()> {
    let start = Instant::now();
    let last = Mutex::new((start, ControlFlow::Continue(())));
    move |progress| {
        let now = Instant::now();
        let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
        if deadline.is_some_and(|deadline| now >= deadline) {
            return ControlFlow::Break(());
        }
        if now >= last.0 + REPORT_EVERY {
            let mut news = progress_json(progress);
            news["seconds"] = json!((now - start).as_secs());
            *last = (now, report(news));
        }
        last.1
    }
}

fn progress_json(progress: &SearchProgress) -> Json {
    json!({
        "proved": progress.proved(),
        "total": progress.total(),
        "positions": progress.visited(),
    })
}
