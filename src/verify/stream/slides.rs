//! The slides of a board by number, and which of them can be banned.

use crate::game::RuleSet;
use crate::game::board::{ALL, Board, points};
use crate::index::symmetry::{SYMMETRIES, image};

/// The number of a flight, or of no move.
pub const NO_SLIDE: u8 = u8::MAX;

/// A slide, as the masks of its two points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slide {
    pub from: u32,
    pub to: u32,
}

impl Slide {
    pub fn reversed(self) -> Slide {
        Slide {
            from: self.to,
            to: self.from,
        }
    }

    pub fn image(self, symmetry: usize) -> Slide {
        Slide {
            from: image(symmetry, self.from),
            to: image(symmetry, self.to),
        }
    }
}

/// Each of a set's points, as a mask.
#[inline]
pub fn each_man(set: u32) -> impl Iterator<Item = u32> {
    points(set).map(|point| 1 << point)
}

pub struct Slides {
    pub board: Board,
    ban_needs_mill: bool,
    pub all: Vec<Slide>,
    numbers: [[u8; 32]; 32],
    /// By point, those on a line with it.
    in_line: [u32; 32],
    /// By number: the least slide among its images, and the symmetries that give it. A slide has at
    /// most one symmetry of its own, so there are two, which may be the same.
    least: Vec<(u8, [u8; 2])>,
}

impl Slides {
    pub fn new(rules: RuleSet) -> Slides {
        let board = rules.board();
        let from = |from| each_man(board.neighbours(from)).map(move |to| Slide { from, to });
        let mut slides = Slides {
            board,
            ban_needs_mill: rules.ban_needs_mill(),
            all: each_man(ALL).flat_map(from).collect(),
            numbers: [[NO_SLIDE; 32]; 32],
            in_line: std::array::from_fn(|point| {
                let lines = board.lines().filter(|line| line >> point & 1 != 0);
                lines.fold(0, |all, line| all | line)
            }),
            least: Vec::new(),
        };
        for (number, slide) in (0..).zip(&slides.all) {
            slides.numbers[slide.from.ilog2() as usize][slide.to.ilog2() as usize] = number;
        }
        let least = |slide: &Slide| {
            let images = (0..SYMMETRIES as u8).map(|s| (slides.number(slide.image(s.into())), s));
            let mut images: Vec<_> = images.collect();
            images.sort_unstable();
            let second = usize::from(images[1].0 == images[0].0);
            (images[0].0, [images[0].1, images[second].1])
        };
        slides.least = slides.all.iter().map(least).collect();
        slides
    }

    #[inline]
    pub fn number(&self, Slide { from, to }: Slide) -> u8 {
        self.numbers[from.trailing_zeros() as usize % 32][to.trailing_zeros() as usize % 32]
    }

    /// The least image of a slide and then of its army, and the symmetries that give them.
    #[inline]
    pub fn least(&self, slide: u8, army: u32) -> (u8, u32, impl Iterator<Item = usize> + use<>) {
        let (least, symmetries) = self.least[usize::from(slide)];
        let (first, second) = (usize::from(symmetries[0]), usize::from(symmetries[1]));
        let (a, b) = (image(first, army), image(second, army));
        let giving = [
            (a <= b).then_some(first),
            (b <= a && first != second).then_some(second),
        ];
        (least, a.min(b), giving.into_iter().flatten())
    }

    /// Whether a ban on this slide holds, if its target is empty.
    #[inline]
    pub fn bites(&self, army: u32, Slide { from, to }: Slide) -> bool {
        let bound = match self.ban_needs_mill {
            true => self.board.in_mills(army),
            false => army,
        };
        bound & from != 0 && self.board.closing(army ^ from) & to != 0
    }

    /// The men that can be under a ban. Each slid into a mill, which can have lost a man since only
    /// if all the men stood in mills.
    #[inline]
    pub fn bound_men(&self, army: u32) -> u32 {
        let was_all_in_mills = |taken| self.board.in_mills(army | taken) == army | taken;
        let mut taken = each_man(self.board.closing(army) & !army);
        match !self.ban_needs_mill && taken.any(was_all_in_mills) {
            true => army,
            false => self.board.in_mills(army),
        }
    }

    /// Whether one man is among the [`bound_men`](Self::bound_men).
    #[inline]
    pub fn is_bound(&self, army: u32, man: u32) -> bool {
        // If he is in no mill, the man that was taken would have put him in one.
        let could_be = |taken| self.board.in_mills(army | taken) == army | taken;
        let taken = || self.board.closing(army) & !army & self.in_line[man.ilog2() as usize];
        self.board.in_mills(army) & man != 0
            || !self.ban_needs_mill && each_man(taken()).any(could_be)
    }

    /// The slides of some men of an army to an empty point that close a mill.
    #[inline]
    pub fn closing(&self, army: u32, men: u32, empty: u32) -> impl Iterator<Item = Slide> + use<> {
        let board = self.board;
        each_man(men).flat_map(move |from| {
            let targets = board.neighbours(from) & empty & board.closing(army ^ from);
            each_man(targets).map(move |to| Slide { from, to })
        })
    }
}
