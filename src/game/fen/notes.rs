//! What a FEN says beyond a position, and writing the two together.

use super::nodes::{NODE_MARKER, node_of_point, point_of_node};
use crate::game::fields::turn_letter;
use crate::game::moves::Move;
use crate::game::point::{Point, Side};
use crate::game::position::Position;

/// The parts of a FEN that come from the course of the game.
#[derive(Clone, Copy, Debug)]
pub struct FenNotes {
    /// The slides and flights since the last placement or capture, clock or no clock.
    pub quiet: u64,
    /// The placements, slides and flights so far.
    pub(super) steps: u64,
    /// For each side, the from and to of its last step that closed a mill, under no-return.
    pub(super) last_mills: [[Option<Point>; 2]; 2],
    /// Whether a pending capture follows a placement.
    pub(super) has_placed: bool,
    /// Whether the game was called over, as it is after a repetition that no position shows.
    pub is_over: bool,
}

/// The steps before a side's turn in the move of this number.
pub(super) fn steps_before(move_number: u64, side: Side) -> u64 {
    (move_number.saturating_sub(1).saturating_mul(2)).saturating_add(side as u64)
}

impl FenNotes {
    /// What a position tells of its past. The move number is the least that the hands allow.
    pub fn of(position: &Position) -> FenNotes {
        let (turn, rules) = (position.turn(), position.rules());
        let blacks_placed = rules.men() - position.hand(Side::Black);
        // Black's move is not over until its capture is made.
        let is_blacks_turn_open = turn == Side::Black && position.capture_pending();
        let move_number = blacks_placed + u8::from(!is_blacks_turn_open);
        let is_whites_last_man = turn == Side::White && position.hands == [0, 1];
        FenNotes {
            quiet: position.count().into(),
            steps: steps_before(move_number.into(), turn),
            // The FEN holds the slide that was played, which is the ban reversed.
            last_mills: (position.bans)
                .map(|ban| [ban.and_then(Move::to), ban.and_then(Move::from)]),
            has_placed: position.empty() == 0 || is_whites_last_man && !rules.moves_while_placing(),
            is_over: false,
        }
    }

    /// Takes note of a placement, slide, flight or lone capture.
    pub fn record(&mut self, before: &Position, action: Move, after: &Position) {
        let has_slid = action.from().is_some();
        self.quiet = if has_slid {
            self.quiet.saturating_add(1)
        } else {
            0
        };
        if action.to().is_none() {
            return;
        }
        self.steps = self.steps.saturating_add(1);
        self.has_placed = !has_slid;
        let last_mill = &mut self.last_mills[before.turn() as usize];
        if after.capture_pending() && before.rules().no_return() {
            *last_mill = [action.from(), action.to()];
        } else if has_slid {
            *last_mill = [None; 2];
        }
    }

    /// Whether the side to move has a man in hand, or has just closed a mill with its last.
    pub fn is_placing(&self, position: &Position) -> bool {
        position.hand(position.turn()) > 0 || position.capture_pending() && self.has_placed
    }

    /// The FEN of `position`, with `named` as the side to act.
    pub fn fen(&self, position: &Position, named: Side) -> String {
        let symbol = |node| match position
            .men
            .map(|men| men & point_of_node(node).mask() != 0)
        {
            [true, _] => 'O',
            [_, true] => '@',
            _ => '*',
        };
        let rings = [0, 8, 16].map(|first| (first..first + 8).map(symbol).collect::<String>());
        let each_side = |field: &dyn Fn(Side) -> String| Side::BOTH.map(field).join(" ");
        let node = |point: Option<Point>| point.map_or(-1, |point| i32::from(node_of_point(point)));
        let removes = |side| position.capture_pending() && side == position.turn();
        format!(
            "{} {} {} {} {} {} 0 {} {} {NODE_MARKER}",
            rings.join("/"),
            turn_letter(named),
            self.phase_and_action(position),
            each_side(&|side| format!(
                "{} {}",
                position.men(side).count_ones(),
                position.hand(side)
            )),
            each_side(&|side| u8::from(removes(side)).to_string()),
            each_side(&|side| {
                let [from, to] = self.last_mills[side as usize].map(node);
                format!("{from} {to}")
            }),
            self.quiet,
            1 + self.steps.saturating_sub(named as u64) / 2,
        )
    }

    fn phase_and_action(&self, position: &Position) -> &'static str {
        match (self.is_placing(position), position.capture_pending()) {
            _ if position.total_men(position.turn()) < 3 => "o r",
            _ if self.is_over || position.ending().is_some() => "o ?",
            (true, true) => "p r",
            (true, false) => "p p",
            (false, true) => "m r",
            (false, false) => "m s",
        }
    }
}

impl Position {
    /// The position as a Sanmill FEN. Its move number is the least that the hands allow.
    pub fn fen(&self) -> String {
        FenNotes::of(self).fen(self, self.turn())
    }
}
