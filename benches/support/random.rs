//! Seeded random positions, for the probe benchmark and the tests.

use mlyn::game::board::ALL;
use mlyn::{Move, Point, Position, Rules, Side};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

/// The men of a shuttle: a closed mill, and two of an open one that it can slide into.
const SHUTTLE_MEN: u32 = 5;

/// A source of positions.
pub struct Random(pub Xoshiro256PlusPlus);

impl Random {
    /// The same seed gives the same positions.
    pub fn new(seed: u64) -> Random {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// One of the items.
    pub fn pick<T>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        items.choose(&mut self.0)
    }

    /// White to move, with these men on the board and in hand.
    pub fn position(&mut self, rules: Rules, men: [u32; 2], hands: [u8; 2]) -> Position {
        let men = self.fill([0; 2], men, 0);
        Position::from_masks(rules, men, hands, Side::White, &[], false).unwrap()
    }

    /// White to move with no men in hand. Each side with five men or more can start a ban.
    pub fn with_shuttles(&mut self, rules: Rules, men: [u32; 2]) -> Position {
        loop {
            let [white, black] = men.map(|men| match men {
                SHUTTLE_MEN.. => self.shuttle(rules),
                _ => (0, 0),
            });
            let gaps = white.1 | black.1;
            if white.0 & black.0 == 0 && (white.0 | black.0) & gaps == 0 {
                let men = self.fill([white.0, black.0], men, gaps);
                return Position::from_masks(rules, men, [0; 2], Side::White, &[], false).unwrap();
            }
        }
    }

    /// The position with a ban for each side that has a slide which would close a mill.
    pub fn with_bans(&mut self, position: &Position) -> Position {
        let (rules, men) = (position.rules(), Side::BOTH.map(|side| position.men(side)));
        let board = rules.board();
        let mut ban = |men: u32| {
            self.pick(Point::in_mask(men).flat_map(|from| {
                let closing = board.closing(men & !from.mask()) & !men;
                let targets = Point::in_mask(closing & board.neighbours(from.mask()));
                targets.map(move |to| Move::slide(from, to))
            }))
        };
        let bans: Vec<Move> = men.into_iter().filter_map(&mut ban).collect();
        Position::from_masks(rules, men, [0; 2], position.turn(), &bans, false).unwrap()
    }

    /// The men of a shuttle, and its gap.
    fn shuttle(&mut self, rules: Rules) -> (u32, u32) {
        let board = rules.board();
        loop {
            let from = self.point(ALL);
            let gap = self.point(board.neighbours(from));
            let men = self.line(rules, from) | (self.line(rules, gap) & !gap);
            if men.count_ones() == SHUTTLE_MEN && men & gap == 0 {
                return (men, gap);
            }
        }
    }

    fn line(&mut self, rules: Rules, through: u32) -> u32 {
        loop {
            let two = through | self.point(rules.board().neighbours(through));
            let third = rules.board().closing(two);
            if third != 0 {
                return two | third;
            }
        }
    }

    fn point(&mut self, among: u32) -> u32 {
        self.pick(Point::in_mask(among)).unwrap().mask()
    }

    fn fill(&mut self, mut men: [u32; 2], counts: [u32; 2], kept_empty: u32) -> [u32; 2] {
        for side in 0..2 {
            while men[side].count_ones() < counts[side] {
                men[side] |= self.point(ALL & !(men[0] | men[1] | kept_empty));
            }
        }
        men
    }
}
