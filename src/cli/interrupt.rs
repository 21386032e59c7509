//! Ctrl-C and SIGTERM, for the commands that tidy up before they stop.
//!
//! Any other signal ends the process where it stands, which loses no more: the next run removes
//! the leftovers.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use super::failure::FAILED;
use super::output::note;

/// Programs such as `timeout` send one signal twice.
const SAME_PRESS: Duration = Duration::from_millis(500);

fn first_press() -> MutexGuard<'static, Option<Instant>> {
    static FIRST_PRESS: Mutex<Option<Instant>> = Mutex::new(None);
    FIRST_PRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on Ctrl-C or SIGTERM makes [`interrupted`] true, and only a second ends the process.
pub fn catch() {
    static LISTENING: Once = Once::new();
    *first_press() = None;
    LISTENING.call_once(listen);
}

/// Whether the command was asked to stop.
pub fn interrupted() -> bool {
    first_press().is_some()
}

fn on_signal() {
    let earlier = *first_press();
    match earlier {
        None => {
            *first_press() = Some(Instant::now());
            note("stopping; press Ctrl-C again to stop at once");
        }
        Some(earlier) if earlier.elapsed() < SAME_PRESS => {}
        Some(_) => std::process::exit(FAILED.into()),
    }
}

#[cfg(not(unix))]
fn listen() {
    let _ = ctrlc::set_handler(on_signal);
}

#[cfg(unix)]
fn listen() {
    use signal_hook::iterator::Signals;

    let Ok(mut signals) = Signals::new([0; 0]) else {
        return;
    };
    let handle = signals.handle();
    let listener = std::thread::Builder::new().stack_size(128 << 10);
    // Without a listener the signals must keep their default action, or nothing would stop us.
    if (listener.spawn(move || signals.forever().for_each(|_| on_signal()))).is_ok() {
        for signal in [libc::SIGINT, libc::SIGTERM] {
            if !is_ignored(signal) {
                let _ = handle.add_signal(signal);
            }
        }
    }
}

/// A script starts its background jobs with SIGINT ignored, so that Ctrl-C spares them.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
