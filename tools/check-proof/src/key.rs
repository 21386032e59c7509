//! Positions as numbers, so that symmetric ones are checked once.

use crate::rules::{BOARD, Position, Rules, each, number};

/// The winner's men, the loser's, the winner's ban and the loser's, from the highest byte down.
/// Bit 7 marks a pending capture.
pub type Key = u64;

pub fn key_of(at: &Position) -> Key {
    let bans = u64::from(at.bans[0]) << 8 | u64::from(at.bans[1]);
    u64::from(at.men[0]) << 40 | u64::from(at.men[1]) << 16 | bans | u64::from(at.pending) << 7
}

pub fn position_of(key: Key, hands: [u8; 2], turn: usize) -> Position {
    let men = [(key >> 40) as u32, (key >> 16) as u32 & BOARD];
    let (bans, pending) = ([(key >> 8) as u8, key as u8 & 127], key & 128 != 0);
    Position { men, hands, bans, turn, pending }
}

/// What each value of each byte of a key becomes under the 16 symmetries.
pub struct Symmetries(Vec<[[Key; 16]; 256]>);

/// A set's image: mirrored or not, turned by quarters, and the outer and inner rings swapped or not.
fn image(symmetry: usize, set: u32) -> u32 {
    let moved = |point: usize| {
        let ring = if symmetry & 8 != 0 { 2 - point / 8 } else { point / 8 };
        let place = if symmetry & 4 != 0 { 8 - point % 8 } else { point % 8 };
        1 << (8 * ring + (place + 2 * symmetry) % 8)
    };
    each(set).map(number).map(moved).sum()
}

impl Symmetries {
    pub fn new(rules: &Rules) -> Symmetries {
        let image_of_key = |symmetry, key| {
            let mut at = position_of(key, [0, 0], 0);
            at.men = at.men.map(|men| image(symmetry, men));
            at.bans = at.bans.map(|ban| {
                let &(from, to) = rules.slides.get(usize::from(ban)).unwrap_or(&(0, 0));
                rules.slide_number(image(symmetry, from), image(symmetry, to))
            });
            key_of(&at)
        };
        let images = |key| std::array::from_fn(|symmetry| image_of_key(symmetry, key));
        let of_byte = |byte| std::array::from_fn(|value| images((value as Key) << (8 * byte)));
        Symmetries((0..8).map(of_byte).collect())
    }

    /// The least key among a position's images.
    pub fn least(&self, at: &Position) -> Key {
        let mut images = [0; 16];
        for (table, byte) in self.0.iter().zip(key_of(at).to_le_bytes()) {
            for (image, part) in images.iter_mut().zip(&table[usize::from(byte)]) {
                *image |= part;
            }
        }
        images.into_iter().fold(Key::MAX, Key::min)
    }
}
