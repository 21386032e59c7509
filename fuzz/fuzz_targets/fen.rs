//! Sanmill's FEN: a position that is accepted must have a FEN that gives the same moves.
#![no_main]

use mlyn::{Notation, Position};
use mlyn_fuzz::{assert_reads_back, setting_for};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ((rules, _), text) = (setting_for(input), String::from_utf8_lossy(input));
    // Only a FEN has slashes; the other target has the rest.
    if text.contains('/')
        && let Ok(position) = Position::parse(rules, &text)
    {
        assert_reads_back(&position, Notation::Grid);
        let fen = position.fen();
        let again = Position::parse(rules, &fen).unwrap_or_else(|error| panic!("{fen}: {error}"));
        assert!(again.legal_moves().eq(position.legal_moves()), "{fen}");
    }
});
