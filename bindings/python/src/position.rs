//! `mlyn.Position`.

use mlyn::{Move, Notation, Side};
use pyo3::prelude::*;

use crate::errors::{bad_input, narrow, raise};
use crate::rules::{Rules, rules_of};

/// The men, hands, turn, bans and any pending capture, under one set of rules. It never changes.
///
/// `text` is the notation of the `mlyn` command, `start`, or a Sanmill FEN.
#[pyclass(module = "mlyn", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Position(pub mlyn::Position);

const SIDE_NAMES: [&str; 2] = ["white", "black"];

/// A position from its parts, each pair being White's and then Black's.
pub fn assemble(
    rules: mlyn::Rules,
    men: [u32; 2],
    hands: [u8; 2],
    turn: Side,
    bans: [Option<Move>; 2],
    capture_pending: bool,
) -> mlyn::Result<mlyn::Position> {
    let listed: Vec<Move> = bans.into_iter().flatten().collect();
    let position = mlyn::Position::from_masks(rules, men, hands, turn, &listed, capture_pending)?;
    for (side, given) in Side::BOTH.into_iter().zip(bans) {
        if let Some(ban) = given.filter(|_| position.ban(side) != given) {
            let (name, owner) = (SIDE_NAMES[side as usize], !side);
            let cause = format!("{name}_ban: {ban} starts at one of {owner}'s men");
            return Err(mlyn::Error::Input(cause));
        }
    }
    Ok(position)
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = "start", variant = mlyn::Rules::NINE))]
    fn new(text: &str, #[pyo3(from_py_with = rules_of)] variant: mlyn::Rules) -> PyResult<Self> {
        let position = mlyn::Position::parse(variant, text);
        position.map(Position).map_err(raise)
    }

    /// A position from its parts. Bit `i` of a mask is the point `mlyn.POINTS[i]`.
    #[staticmethod]
    #[pyo3(signature = (
        white, black, turn = "white", *, white_hand = 0, black_hand = 0, white_ban = None,
        black_ban = None, capture_pending = false, variant = mlyn::Rules::NINE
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
        #[pyo3(from_py_with = rules_of)] variant: mlyn::Rules,
    ) -> PyResult<Self> {
        let men = [narrow("white", white)?, narrow("black", black)?];
        let hands = [
            narrow("white_hand", white_hand)?,
            narrow("black_hand", black_hand)?,
        ];
        let Some(side) = SIDE_NAMES.iter().position(|&name| name == turn) else {
            let turn = mlyn::game::quote(turn);
            return Err(bad_input(format!("turn: {turn} is not white or black")));
        };
        let ban = |text: Option<&str>| text.map(str::parse).transpose().map_err(raise);
        let bans = [ban(white_ban)?, ban(black_ban)?];
        let position = assemble(variant, men, hands, Side::BOTH[side], bans, capture_pending);
        position.map(Position).map_err(raise)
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
        self.0.ban(Side::White).map(|ban| ban.to_string())
    }

    /// The slide that no-return forbids Black on its next turn, if any.
    #[getter]
    fn black_ban(&self) -> Option<String> {
        self.0.ban(Side::Black).map(|ban| ban.to_string())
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

    /// Every legal move, sorted; none once the game is over.
    fn legal_moves(&self) -> Vec<String> {
        let mut moves: Vec<_> = self.0.legal_moves().map(|mv| mv.to_string()).collect();
        moves.sort_unstable();
        moves
    }

    /// The position after a move. An illegal one raises `InputError`, which says why.
    #[pyo3(signature = (mv, /))]
    fn play(&self, mv: &str) -> PyResult<Position> {
        let next = mv.parse().and_then(|mv| self.0.play(mv));
        next.map(Position).map_err(raise)
    }

    /// The position as a Sanmill FEN.
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// The board as lines of text.
    fn diagram(&self) -> String {
        self.0.diagram(Notation::Grid)
    }

    /// The board as an SVG image, which is how a notebook shows a position.
    fn svg(&self) -> String {
        crate::svg::draw(&self.0)
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __getnewargs__(&self) -> (String, Rules) {
        (self.0.to_string(), self.rules())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        let rules = self.rules();
        let variant = (rules.name()).map_or_else(|| rules.__repr__(), |name| format!("'{name}'"));
        format!("Position('{}', variant={variant})", self.0)
    }
}
