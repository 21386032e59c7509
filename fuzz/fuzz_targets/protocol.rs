//! A session of the engine protocol: every reply is one line, and the engine stays ready.
#![no_main]

use mlyn::engine::{Client, Engine, EngineResources, Request};
use mlyn_fuzz::setting_for;

const DATABASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/format-1/plain");
const MOST_LINES: usize = 16;

/// A client that stops every search at once.
#[derive(Default)]
struct Impatient {
    last_line: String,
}

impl Client for Impatient {
    fn send(&mut self, line: &str) {
        assert!(!line.contains(['\n', '\r']), "{line:?}");
        self.last_line = line.into();
    }

    fn wants_stop(&mut self, _: bool) -> bool {
        true
    }

    fn await_stop(&mut self) {}
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ((rules, notation), mut client) = (setting_for(input), Impatient::default());
    let mut engine =
        Engine::new(DATABASE.into(), rules, notation, EngineResources::default()).unwrap();
    for line in input.split(|&byte| byte == b'\n').take(MOST_LINES) {
        let mut command = Request::parse(line);
        // Random text must not send the engine to other folders of this machine.
        if let Ok(Request::SetOption { value, .. }) = &mut command {
            value.retain(|c| !"/\\.".contains(c));
        }
        engine.respond(command, &mut client);
    }
    engine.respond(Ok(Request::IsReady), &mut client);
    assert_eq!(client.last_line, "readyok");
});
