//! The one way out of the module: a question in JSON, and a reply of bytes.

#![expect(unsafe_code)]

use std::io;

use serde_json::Value as Json;

/// A reply's first byte says what the rest is. Anything else means a failure, and its message.
const BYTES: u8 = 0;
const NOT_YET: u8 = 1;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Reads a question, and returns the length of the reply.
    fn mlyn_ask(question: *const u8, length: usize) -> usize;
    /// Writes that reply.
    fn mlyn_collect(reply: *mut u8);
}

pub fn ask(question: Json) -> io::Result<Vec<u8>> {
    let question = question.to_string();
    // SAFETY: the host reads just these bytes, and keeps no pointer.
    let mut reply = vec![0; unsafe { mlyn_ask(question.as_ptr(), question.len()) }];
    // SAFETY: it writes as many bytes as it has just announced.
    unsafe { mlyn_collect(reply.as_mut_ptr()) };
    match reply.remove(0) {
        BYTES => Ok(reply),
        NOT_YET => Err(io::ErrorKind::WouldBlock.into()),
        _ => Err(io::Error::other(String::from_utf8_lossy(&reply))),
    }
}

/// The same, for a reply in JSON.
pub fn ask_for<T: serde::de::DeserializeOwned>(question: Json) -> io::Result<T> {
    Ok(serde_json::from_slice(&ask(question)?)?)
}
