//! mlyn in WebAssembly. package/machine.js is the other side, and nothing else calls it.

mod host;
mod requests;
mod storage;

use std::sync::{Mutex, Once, PoisonError};

use mlyn::Explorer;
use serde_json::json;

/// Asks the host for a request, and tells it the answer.
// SAFETY: the module exports no other symbol of this name.
#[expect(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_run() {
    static EXPLORER: Mutex<Option<Explorer>> = Mutex::new(None);
    static HOOK: Once = Once::new();
    // A panic is a bare trap otherwise.
    HOOK.call_once(|| {
        std::panic::set_hook(Box::new(|panic| {
            drop(host::ask(json!(["panic", panic.to_string()])));
        }));
    });
    let mut explorer = EXPLORER.lock().unwrap_or_else(PoisonError::into_inner);
    let reply = match requests::answer(&mut explorer) {
        Ok(text) => json!(["answer", text]),
        Err(error) => json!(["error", requests::error_json(&error)]),
    };
    drop(host::ask(reply));
}
