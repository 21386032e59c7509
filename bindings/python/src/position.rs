//! `mlyn.Position`.

use std::hash::{Hash, Hasher};

use mlyn::{Ending, Move, Notation, PositionBuilder, Side};
use pyo3::prelude::*;

use crate::errors::{either, narrow, raise};
use crate::rules::{Rules, rules_of};

/// The men, hands, turn, bans, count and any pending capture, under one set of rules. It never changes.
///
/// `text` is the notation of the `mlyn` command, `start`, or a Sanmill FEN. With
/// `notation="rings"` it reads and writes ring names; that plays no part in `==`.
#[pyclass(module = "mlyn", frozen, eq, hash)]
pub struct Position(pub mlyn::Position, pub Notation);

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.0 == other.0
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Position {
    /// Another position, in this one's notation.
    fn beside(&self, other: mlyn::Position) -> Position {
        Position(other, self.1)
    }
}

fn notation_of(name: &str) -> PyResult<Notation> {
    name.parse().map_err(raise)
}

const SIDE_NAMES: [&str; 2] = ["white", "black"];

/// The parts of a position that come in pairs: White's, and then Black's.
#[inline]
pub fn both_sides(
    rules: mlyn::Rules,
    men: [u32; 2],
    hands: [u8; 2],
    bans: [Option<Move>; 2],
) -> mlyn::Result<PositionBuilder> {
    let mut parts = mlyn::Position::builder(rules);
    for (index, side) in Side::BOTH.into_iter().enumerate() {
        let is_foreign = |ban: &Move| ban.from().is_some_and(|at| men[1 - index] & at.mask() != 0);
        if let Some(ban) = bans[index].filter(is_foreign) {
            let (name, owner) = (SIDE_NAMES[index], !side);
            let cause = format!("{name}_ban: {ban} starts at one of {owner}'s men");
            return Err(mlyn::Error::Input(cause));
        }
        parts = (parts.men(side, men[index]).hand(side, hands[index])).ban(side, bans[index]);
    }
    Ok(parts)
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = "start", variant = mlyn::Rules::NINE, notation = "grid"))]
    fn new(
        text: &str,
        #[pyo3(from_py_with = rules_of)] variant: mlyn::Rules,
        notation: &str,
    ) -> PyResult<Self> {
        let notation = notation_of(notation)?;
        let position = notation.parse_position(variant, text).map_err(raise)?;
        Ok(Position(position, notation))
    }

    /// A position from its parts. Bit `i` of a mask is the point `mlyn.POINTS[i]`.
    #[staticmethod]
    #[pyo3(signature = (
        white, black, turn = "white", *, white_hand = 0, black_hand = 0, white_ban = None,
        black_ban = None, capture_pending = false, count = 0, variant = mlyn::Rules::NINE,
        notation = "grid"
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn from_masks(
        white: i128,
        black: i128,
        turn: &str,
        white_hand: i128,
        black_hand: i128,
        white_ban: Option<&str>,
        black_ban: Option<&str>,
        capture_pending: bool,
        count: i128,
        #[pyo3(from_py_with = rules_of)] variant: mlyn::Rules,
        notation: &str,
    ) -> PyResult<Self> {
        let notation = notation_of(notation)?;
        let men = [narrow("white", white)?, narrow("black", black)?];
        let hands = [
            narrow("white_hand", white_hand)?,
            narrow("black_hand", black_hand)?,
        ];
        let turn = either(
            "turn",
            turn,
            Side::BOTH.map(|side| (SIDE_NAMES[side as usize], side)),
        )?;
        let ban = |text: Option<&str>| {
            text.map(|text| notation.parse_move(text))
                .transpose()
                .map_err(raise)
        };
        let bans = [ban(white_ban)?, ban(black_ban)?];
        let parts = both_sides(variant, men, hands, bans).map_err(raise)?;
        let parts = parts.turn(turn).capture_pending(capture_pending);
        let position = parts.count(narrow("count", count)?).build();
        Ok(Position(position.map_err(raise)?, notation))
    }

    /// How it names points: "grid" or "rings".
    #[getter]
    fn notation(&self) -> String {
        self.1.to_string()
    }

    /// This position, naming points in another way.
    #[pyo3(signature = (notation, /))]
    fn with_notation(&self, notation: &str) -> PyResult<Position> {
        Ok(Position(self.0, notation_of(notation)?))
    }

    /// The rules in force.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(self.0.rules())
    }

    /// The side to move: "white" or "black".
    #[getter]
    fn turn(&self) -> &'static str {
        SIDE_NAMES[self.0.turn() as usize]
    }

    /// The mask of White's men on the board.
    #[getter]
    fn white(&self) -> u32 {
        self.0.men(Side::White)
    }

    /// The mask of Black's men on the board.
    #[getter]
    fn black(&self) -> u32 {
        self.0.men(Side::Black)
    }

    /// How many men White has yet to place.
    #[getter]
    fn white_hand(&self) -> u8 {
        self.0.hand(Side::White)
    }

    /// How many men Black has yet to place.
    #[getter]
    fn black_hand(&self) -> u8 {
        self.0.hand(Side::Black)
    }

    /// The slide that no-return forbids White on its next turn, if any.
    #[getter]
    fn white_ban(&self) -> Option<String> {
        self.0.ban(Side::White).map(|ban| self.1.format_move(ban))
    }

    /// The slide that no-return forbids Black on its next turn, if any.
    #[getter]
    fn black_ban(&self) -> Option<String> {
        self.0.ban(Side::Black).map(|ban| self.1.format_move(ban))
    }

    /// Whether the side to move has closed a mill and has yet to take a man.
    #[getter]
    fn capture_pending(&self) -> bool {
        self.0.capture_pending()
    }

    /// Once the game has ended, "loss" or "draw" for the side to move; until then None.
    #[getter]
    fn game_over(&self) -> Option<&'static str> {
        self.0.game_over().map(|value| value.outcome().name())
    }

    /// Why the game is over: "too_few_men", "blocked", "full_board" or "clock"; until then None.
    #[getter]
    fn ending(&self) -> Option<&'static str> {
        self.0.ending().map(|ending| match ending {
            Ending::TooFewMen => "too_few_men",
            Ending::Blocked => "blocked",
            Ending::FullBoard => "full_board",
            Ending::Clock => "clock",
            _ => "other",
        })
    }

    /// The quiet plies just played: those that neither placed nor took a man. 0 with no clock.
    #[getter]
    fn count(&self) -> u16 {
        self.0.count()
    }

    /// The count that draws the game with the men that are left now, if a clock is running.
    #[getter]
    fn clock_limit(&self) -> Option<u8> {
        self.0.clock_limit()
    }

    /// This position with another count, if its rules have a clock.
    #[pyo3(signature = (count, /))]
    fn with_count(&self, count: i128) -> PyResult<Position> {
        Ok(self.beside(self.0.with_count(narrow("count", count)?)))
    }

    /// Every legal move, sorted; none once the game is over.
    fn legal_moves(&self) -> Vec<String> {
        let mut moves: Vec<_> = self
            .0
            .legal_moves()
            .map(|mv| self.1.format_move(mv))
            .collect();
        moves.sort_unstable();
        moves
    }

    /// The position after a move. An illegal one raises `InputError`, which says why.
    #[pyo3(signature = (mv, /))]
    fn play(&self, mv: &str) -> PyResult<Position> {
        let next = (self.1.parse_move(mv)).and_then(|mv| self.0.play_in(mv, self.1));
        Ok(self.beside(next.map_err(raise)?))
    }

    /// The position under each of `mlyn.SYMMETRIES`, itself first. Some may be equal.
    fn images(&self) -> Vec<Position> {
        self.0.images().map(|image| self.beside(image)).collect()
    }

    /// The one image that stands for all 16, so that symmetric positions compare equal.
    fn canonical(&self) -> Position {
        self.beside(self.0.canonical())
    }

    /// The position as a Sanmill FEN.
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// The board as lines of text.
    fn diagram(&self) -> String {
        self.0.diagram(self.1)
    }

    /// The board as an SVG image, which is how a notebook shows a position.
    fn svg(&self) -> String {
        crate::svg::draw(&self.0, self.1)
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __getnewargs__(&self) -> (String, Rules, String) {
        (self.__str__(), self.rules(), self.notation())
    }

    fn __str__(&self) -> String {
        self.1.format_position(&self.0)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let rules = self.rules();
        let variant = match rules.0.changes()[..] {
            [] => format!("'{}'", rules.0.variant_name()),
            _ => rules.__repr__(py)?,
        };
        let notation = match self.1 {
            Notation::Grid => String::new(),
            other => format!(", notation='{other}'"),
        };
        let text = self.__str__();
        Ok(format!("Position('{text}', variant={variant}{notation})"))
    }
}
