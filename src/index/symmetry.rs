//! The symmetries of the board.
//!
//! Symmetries 0 to 3 turn the board clockwise by that many quarters, and 4 to 7 mirror it in the
//! a7-g1 diagonal first. Adding 8 also exchanges the outer and inner rings.

/// How many symmetries turn or mirror a ring.
pub const TURNS: usize = 8;
/// How many symmetries the board has.
pub const SYMMETRIES: usize = 16;

static TURNED: [[u8; 256]; TURNS] = {
    let mut turned = [[0; 256]; TURNS];
    let mut at = 0;
    while at < 256 * TURNS {
        let (turn, set) = (at / 256, at as u8);
        let mirrored = if turn < 4 {
            set
        } else {
            set.reverse_bits().rotate_left(1)
        };
        turned[turn][at % 256] = mirrored.rotate_left(2 * (turn as u32 % 4));
        at += 1;
    }
    turned
};

/// The image of one ring's points.
#[inline]
pub fn turned(turn: usize, set: u8) -> u8 {
    TURNED[turn % TURNS][usize::from(set)]
}

/// The image of a set of points.
#[inline]
pub fn image(symmetry: usize, set: u32) -> u32 {
    let [outer, middle, inner, _] = set.to_le_bytes();
    let ring = |points| u32::from(turned(symmetry, points));
    let exchange = 2 * (symmetry & TURNS);
    ring(outer) << exchange | ring(middle) << 8 | ring(inner) << (16 - exchange)
}
