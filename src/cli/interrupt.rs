//! Ctrl-C, for the commands that tidy up before they stop.
//!
//! Any other signal ends the process where it stands, which loses no more: the next run removes
//! the leftovers.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::failure::FAILED;
use super::output::note;

/// Programs such as `timeout` send one signal twice.
const SAME_PRESS: Duration = Duration::from_millis(500);

fn first_press() -> MutexGuard<'static, Option<Instant>> {
    static FIRST_PRESS: Mutex<Option<Instant>> = Mutex::new(None);
    FIRST_PRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on Ctrl-C makes [`interrupted`] true, and only a second one ends the process.
pub fn catch() {
    *first_press() = None;
    let _ = ctrlc::set_handler(|| {
        let earlier = *first_press();
        match earlier {
            None => {
                *first_press() = Some(Instant::now());
                note("stopping; press Ctrl-C again to stop at once");
            }
            Some(earlier) if earlier.elapsed() < SAME_PRESS => {}
            Some(_) => std::process::exit(FAILED.into()),
        }
    });
}

/// Whether Ctrl-C was pressed.
pub fn interrupted() -> bool {
    first_press().is_some()
}
