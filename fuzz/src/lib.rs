//! What the targets share.

use mlyn::{Notation, Position, Rules};

/// Every variant in both notations.
pub fn settings() -> impl Iterator<Item = (Rules, Notation)> {
    Rules::variants()
        .flat_map(|(_, rules)| [Notation::Grid, Notation::Rings].map(|notation| (rules, notation)))
}

/// One of the settings, chosen by the input's length so that seeds stay plain text.
pub fn setting_for(input: &[u8]) -> (Rules, Notation) {
    let chosen = settings().nth(input.len() % settings().count());
    chosen.expect("the number is below the count")
}

/// Asserts that a position and each of its moves read back as they print.
pub fn assert_reads_back(position: &Position, notation: Notation) {
    let text = notation.format_position(position);
    let again = notation.parse_position(position.rules(), &text);
    assert_eq!(again.ok(), Some(*position), "{text}");
    for mv in position.legal_moves() {
        let again = notation.parse_move(&notation.format_move(mv));
        assert_eq!(again.ok(), Some(mv));
        position.play(mv).expect("a listed move is legal");
    }
}
