//! Positions and moves in both notations: whatever is accepted must print and read back.
#![no_main]

use mlyn_fuzz::{assert_reads_back, setting_for};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let ((rules, notation), text) = (setting_for(input), String::from_utf8_lossy(input));
    if let Ok(position) = notation.parse_position(rules, &text) {
        assert_reads_back(&position, notation);
    }
    if let Ok(mv) = notation.parse_move(&text) {
        assert_eq!(
            notation.parse_move(&notation.format_move(mv)).ok(),
            Some(mv)
        );
    }
});
