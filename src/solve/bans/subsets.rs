//! Sets of a block's free points, packed into the low bits of a word.

use std::sync::LazyLock;

use crate::game::board::{Board, points};
use crate::index::symmetry::image;

/// The most free points that a block has.
const MOST_BITS: u32 = 18;

/// By set: how many smaller words have as many bits set.
pub static RANKS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut seen = [0; MOST_BITS as usize + 1];
    let rank = |set: u32| {
        let seen = &mut seen[set.count_ones() as usize];
        std::mem::replace(seen, *seen + 1)
    };
    (0..1 << MOST_BITS).map(rank).collect()
});

/// The ways to choose `chosen` of `bits`.
pub fn count(bits: u32, chosen: u32) -> usize {
    let step = |ways: usize, i: u32| ways * bits.saturating_sub(i) as usize / (i as usize + 1);
    (0..chosen).fold(1, step)
}

/// Every set of `chosen` among the low `bits`, in order of rank. `chosen` is not zero.
pub fn all(bits: u32, chosen: u32) -> impl Iterator<Item = u32> {
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    std::iter::successors(Some((1 << chosen) - 1), next).take_while(move |set| set >> bits == 0)
}

/// The points of `set` that are `free`, packed.
#[inline]
pub fn packed(set: u32, free: u32) -> u32 {
    points(set & free).fold(0, |bits, point| {
        bits | 1 << (free & ((1 << point) - 1)).count_ones()
    })
}

/// The lines that lie wholly on free points, packed.
pub fn packed_lines(board: Board, free: u32) -> Vec<u32> {
    let lines = board.lines().filter(|line| line & !free == 0);
    lines.map(|line| packed(line, free)).collect()
}

/// Sets `mills` to the men of each set that stand on one of the `lines`.
pub fn find_mills(sets: &[u32], lines: &[u32], mills: &mut Vec<u32>) {
    mills.clear();
    mills.resize(sets.len(), 0);
    for &line in lines {
        for (mills, set) in mills.iter_mut().zip(sets) {
            *mills |= if set & line == line { line } else { 0 };
        }
    }
}

/// Carries packed sets to another numbering of the points, by two look-ups.
pub struct Renumbering {
    low_bits: u32,
    halves: [Vec<u32>; 2],
}

impl Renumbering {
    /// Marks a set with a point that the new numbering lacks.
    pub const OUTSIDE: u32 = 1 << 31;

    fn new(free: u32, bit_of: impl Fn(u32) -> u32) -> Renumbering {
        let (low_bits, mut free) = (free.count_ones() / 2, points(free));
        let mut half = |bits: u32| {
            let mut table = Vec::with_capacity(1 << bits);
            table.push(0);
            for point in free.by_ref().take(bits as usize) {
                let (bit, len) = (bit_of(1 << point), table.len());
                table.extend_from_within(..);
                table[len..].iter_mut().for_each(|set| *set |= bit);
            }
            table
        };
        Renumbering {
            low_bits,
            halves: [half(low_bits), half(low_bits + 1)],
        }
    }

    /// To the points of the board.
    pub fn to_board(free: u32) -> Renumbering {
        Renumbering::new(free, |point| point)
    }

    /// To the free points of another block, which a symmetry leads to.
    pub fn to_block(free: u32, symmetry: usize, its_free: u32) -> Renumbering {
        Renumbering::new(free, |point| match image(symmetry, point) {
            point if its_free & point == 0 => Renumbering::OUTSIDE,
            point => packed(point, its_free),
        })
    }

    /// One set in the new numbering.
    #[inline]
    pub fn of(&self, set: u32) -> u32 {
        let [low, high] = &self.halves;
        low[set as usize & (low.len() - 1)] | high[(set >> self.low_bits) as usize]
    }
}
