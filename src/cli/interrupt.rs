//! Ctrl-C, for the commands that tidy up before they stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C sets the flag that [`interrupted`] reads, instead of ending the process.
pub fn catch() {
    INTERRUPTED.store(false, Relaxed);
    // Without a handler Ctrl-C kills, which loses no more: the next run removes the leftovers.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed));
}

/// Whether Ctrl-C was pressed.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}
