//! The blocks of one size of army, and how to find the one that holds a position.

use std::sync::OnceLock;

use super::subsets::{self, RANKS};
use crate::game::RuleSet;
use crate::game::board::{ALL, Board, points};
use crate::index::MOST_MEN;
use crate::index::symmetry::{SYMMETRIES, image};

const LOW_BITS: u32 = 12;

/// An army that is the least of its images, and a slide that it can be banned from.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The men.
    pub army: u32,
    /// The one that may not slide.
    pub from: u32,
    /// Where it would close a mill.
    pub to: u32,
    /// Whether the man stands in a mill. If not, that mill lost a man after the ban began.
    pub is_shuttle: bool,
}

impl Block {
    /// The points where the opponent's men may stand.
    #[inline]
    pub fn free(&self) -> u32 {
        ALL & !(self.army | self.to)
    }
}

/// Every block with a given number of men, in order of army.
pub struct Armies {
    men: u8,
    blocks: Vec<Block>,
    directory: OnceLock<Directory>,
}

/// By the rank of any army: its first block times 16, plus the symmetry that leads there.
struct Directory {
    entries: Vec<u32>,
    ranks_before: Vec<u32>,
}

/// The slides of an army that close a mill if their target is empty, as masks `(from, to)`.
pub fn closing_slides(board: Board, army: u32) -> impl Iterator<Item = (u32, u32)> {
    let men = army & board.neighbours(board.closing(army) & !army);
    points(men).flat_map(move |from| {
        let targets = board.neighbours(1 << from) & board.closing(army ^ 1 << from) & !army;
        points(targets).map(move |to| (1 << from, 1 << to))
    })
}

impl Armies {
    /// The blocks of armies of `men`, listed on first use.
    pub fn of(rules: RuleSet, men: u8) -> &'static Armies {
        const COUNTS: usize = MOST_MEN as usize + 1;
        static ALL: [[OnceLock<Armies>; COUNTS]; 2] =
            [const { [const { OnceLock::new() }; COUNTS] }; 2];
        let slot = &ALL[usize::from(rules.diagonals())][usize::from(men)];
        slot.get_or_init(|| Armies::new(rules.board(), men))
    }

    fn new(board: Board, men: u8) -> Armies {
        let is_least = |&army: &u32| (1..SYMMETRIES).all(|s| image(s, army) >= army);
        let mut blocks = Vec::new();
        for army in subsets::all(24, men.into()).filter(is_least) {
            // Only where all the men stood in mills could the banned man's mill lose one.
            let was_all_in_mills = |to: u32| {
                let mut taken = points(board.closing(army) & !army & !to);
                taken.any(|man| board.removable(army | 1 << man) & 1 << man != 0)
            };
            for (from, to) in closing_slides(board, army) {
                let is_shuttle = board.in_mills(army) & from != 0;
                if is_shuttle || was_all_in_mills(to) {
                    blocks.push(Block {
                        army,
                        from,
                        to,
                        is_shuttle,
                    });
                }
            }
        }
        Armies {
            men,
            blocks,
            directory: OnceLock::new(),
        }
    }

    /// The blocks.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The number of the block that holds an army and its ban, and the symmetry that leads there.
    #[inline]
    pub fn find(&self, army: u32, from: u32, to: u32) -> (usize, usize) {
        let directory = self.directory.get_or_init(|| Directory::new(self));
        let entry = directory.entries[directory.rank(army)] as usize;
        let (mut number, symmetry) = (entry / SYMMETRIES, entry % SYMMETRIES);
        let ban = (image(symmetry, from), image(symmetry, to));
        while (self.blocks[number].from, self.blocks[number].to) != ban {
            number += 1;
        }
        assert_eq!(
            self.blocks[number].army,
            image(symmetry, army),
            "no block holds this ban"
        );
        (number, symmetry)
    }
}

impl Directory {
    fn new(armies: &Armies) -> Directory {
        let mut total = 0;
        let before = |high: u32| {
            let low_men = u32::from(armies.men).checked_sub(high.count_ones());
            let count = low_men.map_or(0, |men| subsets::count(LOW_BITS, men)) as u32;
            total += count;
            total - count
        };
        let ranks_before = (0..=ALL >> LOW_BITS).map(before).collect();
        let mut directory = Directory {
            entries: vec![0; total as usize],
            ranks_before,
        };
        for (number, block) in armies.blocks.iter().enumerate().rev() {
            for symmetry in 0..SYMMETRIES {
                // Only the quarter turns are not their own inverses.
                let inverse = if symmetry & 5 == 1 {
                    symmetry ^ 2
                } else {
                    symmetry
                };
                let rank = directory.rank(image(inverse, block.army));
                directory.entries[rank] = (number * SYMMETRIES + symmetry) as u32;
            }
        }
        directory
    }

    #[inline]
    fn rank(&self, army: u32) -> usize {
        let low = RANKS[army as usize % (1 << LOW_BITS)];
        self.ranks_before[(army >> LOW_BITS) as usize] as usize + usize::from(low)
    }
}
