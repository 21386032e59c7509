//! The progress of `mlyn verify`.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::output::note;
use crate::index::TableId;

/// How often a long check reports where stderr is not a terminal.
const PLAIN_INTERVAL: Duration = Duration::from_secs(10);

/// A bar over the slots of all the tables; plain lines where stderr is not a terminal.
pub struct SlotBar {
    bar: ProgressBar,
    tables: usize,
    begun: usize,
    /// The slots of the tables before the one in hand, and its own.
    slots: (u64, u64),
    last_line: Mutex<Instant>,
}

impl SlotBar {
    pub fn new(tables: &[TableId]) -> SlotBar {
        let bar = ProgressBar::new(tables.iter().map(|table| table.layout().slots()).sum());
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
        SlotBar {
            bar: bar.with_style(style.expect("the template is valid")),
            tables: tables.len(),
            begun: 0,
            slots: (0, 0),
            last_line: Mutex::new(Instant::now()),
        }
    }

    pub fn begin(&mut self, table: TableId) {
        self.begun += 1;
        self.slots = (self.slots.0 + self.slots.1, table.layout().slots());
        self.last_line = Mutex::new(Instant::now());
        self.bar.set_position(self.slots.0);
        (self.bar).set_message(format!("[{}/{}] checking {table}", self.begun, self.tables));
        if self.bar.is_hidden() {
            note(self.bar.message());
        }
    }

    /// Keeps the bar out of the way of what `print` prints.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn advance(&self, done: u64, batches: u64) {
        let (before, slots) = self.slots;
        self.bar.set_position(before + slots * done / batches);
        if self.bar.is_hidden()
            && let Ok(mut last_line) = self.last_line.try_lock()
            && last_line.elapsed() >= PLAIN_INTERVAL
        {
            *last_line = Instant::now();
            note(format_args!(
                "{}: {}%",
                self.bar.message(),
                100 * done / batches
            ));
        }
    }
}

impl Drop for SlotBar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
