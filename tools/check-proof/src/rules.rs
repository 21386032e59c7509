//! The rules of play. Side 0 is the claimed winner, and side 1 the loser.
//!
//! Points 0 to 7 are the outer ring, 8 to 15 the middle and 16 to 23 the inner, each clockwise from
//! its top left corner. A set of points is a mask.

pub const WINNER: usize = 0;
pub const LOSER: usize = 1;
pub const BOARD: u32 = 0xFF_FFFF;

pub const DIAGONALS: u8 = 1;
pub const FLYING: u8 = 2;
pub const NO_RETURN: u8 = 4;
pub const SLIDES_WHILE_PLACING: u8 = 8;
pub const BAN_NEEDS_MILL: u8 = 16;
pub const FULL_BOARD_LOSES: u8 = 32;

#[derive(Clone, Copy)]
pub struct Position {
    pub men: [u32; 2],
    pub hands: [u8; 2],
    /// Each side's forbidden slide, as its place in [`Rules::slides`]; 0 for none.
    pub bans: [u8; 2],
    pub turn: usize,
    /// The side to move has closed a mill, and has yet to take a man.
    pub pending: bool,
}

/// Each part is the mask of one point, or 0: a placement has no `from`.
#[derive(Clone, Copy)]
pub struct Move {
    pub from: u32,
    pub to: u32,
    pub taken: u32,
}

pub struct Rules {
    pub switches: u8,
    pub men: u8,
    /// The quiet plies in a row that draw: always, and while a side has three men. 0 is no limit.
    pub clocks: [u8; 2],
    /// `(0, 0)`, and then every slide from a point to a neighbour, in order.
    pub slides: Vec<(u32, u32)>,
    lines_through: [Vec<u32>; 24],
    neighbours: [u32; 24],
}

/// The mask of each point of a set, lowest first.
pub fn each(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let point = set & set.wrapping_neg();
        set ^= point;
        (point != 0).then_some(point)
    })
}

/// A point's number, or 24 for no point.
pub fn number(point: u32) -> usize {
    point.trailing_zeros().min(24) as usize
}

impl Position {
    /// A side's men on the board and in hand.
    pub fn total(&self, side: usize) -> u32 {
        self.men[side].count_ones() + u32::from(self.hands[side])
    }

    pub fn empty(&self) -> u32 {
        BOARD & !(self.men[0] | self.men[1])
    }
}

impl Move {
    pub fn is_quiet(self) -> bool {
        self.from != 0 && self.taken == 0
    }
}

impl Rules {
    pub fn new(switches: u8, men: u8, clocks: [u8; 2]) -> Rules {
        let sides = (0..24).step_by(2).map(|p| [p, p + 1, p / 8 * 8 + (p + 2) % 8]);
        let spokes = (0..8).filter(|p| p % 2 == 1 || switches & DIAGONALS != 0);
        let (mut lines_through, mut neighbours) = ([const { Vec::new() }; 24], [0; 24]);
        for [end, middle, other_end] in sides.chain(spokes.map(|p| [p, p + 8, p + 16])) {
            for point in [end, middle, other_end] {
                lines_through[point].push(1 << end | 1 << middle | 1 << other_end);
            }
            neighbours[middle] |= 1 << end | 1 << other_end;
            neighbours[end] |= 1 << middle;
            neighbours[other_end] |= 1 << middle;
        }
        let slides_of = |from| each(neighbours[number(from)]).map(move |to| (from, to));
        let slides = [(0, 0)].into_iter().chain(each(BOARD).flat_map(slides_of));
        Rules { switches, men, clocks, slides: slides.collect(), lines_through, neighbours }
    }

    pub fn has(&self, switch: u8) -> bool {
        self.switches & switch != 0
    }

    /// The place of a slide in [`slides`](Self::slides), or 0 if it is none.
    pub fn slide_number(&self, from: u32, to: u32) -> u8 {
        self.slides.binary_search(&(from, to)).unwrap_or(0) as u8
    }

    /// Whether a man on `point` stands in a mill with two of `men`.
    pub fn makes_mill(&self, men: u32, point: u32) -> bool {
        let lines = &self.lines_through[number(point)];
        lines.iter().any(|line| line & !(men | point) == 0)
    }

    /// Men in mills are safe, unless all are.
    fn takeable(&self, men: u32) -> u32 {
        match each(men).filter(|&man| !self.makes_mill(men, man)).sum() {
            0 => men,
            outside_mills => outside_mills,
        }
    }

    /// Replaces `moves` by the legal ones: by `from` with the hand last, then `to`, then `taken`.
    pub fn list_moves(&self, at: &Position, moves: &mut Vec<Move>) {
        moves.clear();
        let (own, hand) = (at.men[at.turn], at.hands[at.turn]);
        let takeable = self.takeable(at.men[1 - at.turn]);
        if at.pending {
            return moves.extend(each(takeable).map(|taken| Move { from: 0, to: 0, taken }));
        }
        let may_slide = hand == 0 || self.has(SLIDES_WHILE_PLACING);
        let flies = self.has(FLYING) && at.total(at.turn) == 3;
        let ban = self.slides[usize::from(at.bans[at.turn])];
        for from in each(if may_slide { own } else { 0 }).chain((hand > 0).then_some(0)) {
            let reach = if from == 0 || flies { BOARD } else { self.neighbours[number(from)] };
            for to in each(reach & at.empty()) {
                if takeable == 0 || !self.makes_mill(own & !from, to) {
                    moves.push(Move { from, to, taken: 0 });
                } else if (from, to) != ban {
                    moves.extend(each(takeable).map(|taken| Move { from, to, taken }));
                }
            }
        }
    }

    /// The position after a legal move.
    pub fn play(&self, at: &Position, Move { from, to, taken }: Move) -> Position {
        let (mut next, mover) = (*at, at.turn);
        let others = at.men[mover] & !from;
        next.men[mover] = others | to;
        next.men[1 - mover] &= !taken;
        if !at.pending {
            next.hands[mover] -= u8::from(from == 0);
            let between_mills =
                self.has(NO_RETURN) && from != 0 && self.makes_mill(others, to) && self.makes_mill(others, from);
            next.bans[mover] = if between_mills { self.slide_number(to, from) } else { 0 };
        }
        (next.turn, next.pending) = (1 - mover, false);
        self.without_idle_bans(next)
    }

    /// Drops the bans that cannot forbid a move. Until its owner's turn, an army can only shrink.
    pub fn without_idle_bans(&self, mut at: Position) -> Position {
        for side in [WINNER, LOSER] {
            let ((from, to), own) = (self.slides[usize::from(at.bans[side])], at.men[side]);
            let idle = own & from == 0
                || !self.makes_mill(own & !from, to)
                || self.has(BAN_NEEDS_MILL) && !self.makes_mill(own, from)
                || side == at.turn && !at.pending && at.empty() & to == 0;
            if idle {
                at.bans[side] = 0;
            }
        }
        at
    }
}
