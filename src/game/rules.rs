//! The variants, and the switches that change one rule of a variant.

use std::str::FromStr;

use super::board::Board;
use super::quote::is_not;
use super::rule_set::{
    BAN_NEEDS_MILL, CLOCK, DIAGONALS, ENDGAME_CLOCK, FLYING, FULL_BOARD_LOSES, FullBoard, MEN,
    MOVES_WHILE_PLACING, NO_RETURN, NoReturn, RuleSet,
};
use super::switch::Switch;
use crate::{Error, Result};

/// The rules of one mill game. The default is Nine Men's Morris.
///
/// Rules that play the same are equal, however they were made:
///
/// ```
/// use mlyn::Rules;
/// assert_eq!(Rules::variant("morabaraba")?.with_men(11)?, Rules::ELEVEN);
/// # Ok::<(), mlyn::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rules(u32);

/// Each variant's name, title and rules.
pub(super) const VARIANTS: [(&str, &str, Rules); 6] = [
    ("nine", "Nine Men's Morris", Rules::NINE),
    (
        "nine-no-flying",
        "Nine Men's Morris without flying",
        Rules::NINE_NO_FLYING,
    ),
    ("morabaraba", "Morabaraba", Rules::MORABARABA),
    ("eleven", "Eleven Men's Morris", Rules::ELEVEN),
    ("twelve", "Twelve Men's Morris", Rules::TWELVE),
    ("lasker", "Lasker Morris", Rules::LASKER),
];

impl Rules {
    /// `nine`: Nine Men's Morris.
    pub const NINE: Rules = Rules::new(FLYING, 9);
    /// `nine-no-flying`: Nine Men's Morris in which three men still slide.
    pub const NINE_NO_FLYING: Rules = Rules::new(0, 9);
    /// `morabaraba`: twelve men, diagonals and the no-return rule.
    pub const MORABARABA: Rules = Rules::new(FLYING | DIAGONALS | NO_RETURN, 12);
    /// `eleven`: Morabaraba with eleven men.
    pub const ELEVEN: Rules = Rules::new(FLYING | DIAGONALS | NO_RETURN, 11);
    /// `twelve`: twelve men and diagonals, without the no-return rule.
    pub const TWELVE: Rules = Rules::new(FLYING | DIAGONALS, 12);
    /// `lasker`: ten men, who may slide while others are still in hand.
    pub const LASKER: Rules = Rules::new(FLYING | MOVES_WHILE_PLACING, 10);

    const fn new(set: u32, men: u8) -> Rules {
        Rules(set | (men as u32) << MEN.trailing_zeros())
    }

    /// The variant of this name, in either letter case.
    pub fn variant(name: &str) -> Result<Rules> {
        let found = Rules::variants().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        found.map(|(_, rules)| rules).ok_or_else(|| {
            let names = VARIANTS.map(|(name, ..)| name).join(", ");
            Error::Input(is_not(name, "a variant", &format!("choose from {names}")))
        })
    }

    /// Every variant, with its name.
    pub fn variants() -> impl Iterator<Item = (&'static str, Rules)> {
        VARIANTS.into_iter().map(|(name, _, rules)| (name, rules))
    }

    /// These rules with another number of men a side, from 3 to 12.
    pub fn with_men(self, men: u8) -> Result<Rules> {
        if !(3..=12).contains(&men) {
            return Err(Error::Input(format!(
                "men: a side starts with 3 to 12 men, not {men}"
            )));
        }
        Ok(Rules::new(self.rule_set().0, men))
    }

    /// These rules with flying on or off.
    #[must_use]
    pub const fn with_flying(self, on: bool) -> Rules {
        self.with_flag(FLYING, on)
    }

    /// These rules with or without the diagonal lines.
    #[must_use]
    pub const fn with_diagonals(self, on: bool) -> Rules {
        self.with_flag(DIAGONALS, on)
    }

    /// These rules with no-return on or off. Lasker Morris cannot have it on.
    pub fn with_no_return(self, on: bool) -> Result<Rules> {
        self.with_no_return_reading(if on { NoReturn::On } else { NoReturn::Off })
    }

    /// These rules with one reading of no-return. Lasker Morris can only have it off.
    pub fn with_no_return_reading(self, reading: NoReturn) -> Result<Rules> {
        let bits = match reading {
            NoReturn::Off => 0,
            NoReturn::On => NO_RETURN,
            NoReturn::Sanmill => NO_RETURN | BAN_NEEDS_MILL,
        };
        self.with_bits(NO_RETURN | BAN_NEEDS_MILL, bits)
    }

    /// These rules with a draw after 2 to 120 quiet plies in a row, or with no such limit.
    pub fn with_clock(self, plies: Option<u8>) -> Result<Rules> {
        self.with_limit("clock", plies)
    }

    /// [`with_clock`](Self::with_clock) for the time when a side has exactly three men.
    pub fn with_endgame_clock(self, plies: Option<u8>) -> Result<Rules> {
        self.with_limit("endgame-clock", plies)
    }

    /// These rules with neither clock.
    #[cfg(any(feature = "cli", feature = "study"))]
    pub(crate) const fn without_clocks(self) -> Rules {
        Rules(self.0 & !(CLOCK | ENDGAME_CLOCK))
    }

    /// These rules with a full board drawn, or lost for the side to move.
    #[must_use]
    pub const fn with_full_board(self, result: FullBoard) -> Rules {
        self.with_flag(FULL_BOARD_LOSES, matches!(result, FullBoard::Loss))
    }

    /// These rules with the [`Switch`] of this name set, as on the command line: `("clock", "40")`.
    pub fn with_setting(self, switch: &str, setting: &str) -> Result<Rules> {
        let switch = Switch::named(switch)?;
        self.with_bits(switch.mask, switch.bits_of(setting)?)
    }

    fn with_limit(self, clock: &str, plies: Option<u8>) -> Result<Rules> {
        self.with_setting(
            clock,
            &plies.map_or("off".into(), |plies| plies.to_string()),
        )
    }

    const fn with_flag(self, flag: u32, on: bool) -> Rules {
        Rules(if on { self.0 | flag } else { self.0 & !flag })
    }

    pub(super) fn with_bits(self, mask: u32, bits: u32) -> Result<Rules> {
        let rules = Rules(self.0 & !mask | bits);
        if rules.no_return() && rules.moves_while_placing() {
            return Err(Error::Input(
                "no-return cannot be on in lasker, where men slide while others are in hand; \
                 turn it off or choose another variant"
                    .into(),
            ));
        }
        Ok(rules)
    }

    /// How a switch is set, in the words that [`with_setting`](Self::with_setting) takes.
    pub fn setting(self, switch: &Switch) -> String {
        switch
            .setting_in(self.0)
            .expect("rules are checked when they are made")
    }

    /// How many men each side starts with.
    #[inline]
    pub const fn men(self) -> u8 {
        (self.0 >> MEN.trailing_zeros()) as u8
    }

    /// Whether a side with three men may move to any empty point.
    #[inline]
    pub const fn flying(self) -> bool {
        self.rule_set().flying()
    }

    /// Whether lines join the rings' corners.
    #[inline]
    pub const fn diagonals(self) -> bool {
        self.rule_set().diagonals()
    }

    /// Whether a man that slid from one mill into another may not slide straight back.
    #[inline]
    pub const fn no_return(self) -> bool {
        self.rule_set().no_return()
    }

    /// Which reading of no-return is in force.
    pub const fn no_return_reading(self) -> NoReturn {
        match (self.no_return(), self.rule_set().ban_needs_mill()) {
            (false, _) => NoReturn::Off,
            (true, false) => NoReturn::On,
            (true, true) => NoReturn::Sanmill,
        }
    }

    /// Whether a side with men in hand may slide instead of placing.
    #[inline]
    pub const fn moves_while_placing(self) -> bool {
        self.rule_set().moves_while_placing()
    }

    /// After how many quiet plies in a row the game is drawn.
    pub const fn clock(self) -> Option<u8> {
        self.rule_set().limit(CLOCK)
    }

    /// After how many quiet plies in a row the game is drawn while a side has exactly three men.
    pub const fn endgame_clock(self) -> Option<u8> {
        self.rule_set().limit(ENDGAME_CLOCK)
    }

    /// What a full board is for the side to move.
    pub const fn full_board(self) -> FullBoard {
        match self.rule_set().full_board_loses() {
            true => FullBoard::Loss,
            false => FullBoard::Draw,
        }
    }

    /// Every line of three points, as a mask.
    pub fn lines(self) -> impl Iterator<Item = u32> {
        self.board().lines()
    }

    /// The rules that the tables depend on.
    #[doc(hidden)]
    #[inline]
    pub const fn rule_set(self) -> RuleSet {
        RuleSet(self.0 & !MEN)
    }

    /// The lines of the board.
    #[doc(hidden)]
    #[inline]
    pub const fn board(self) -> Board {
        self.rule_set().board()
    }

    /// The game with these table rules and the usual number of men for them.
    #[doc(hidden)]
    pub const fn from_rule_set(set: RuleSet) -> Rules {
        match (set.moves_while_placing(), set.diagonals()) {
            (true, _) => Rules::new(set.0, 10),
            (false, true) => Rules::new(set.0, 12),
            (false, false) => Rules::new(set.0, 9),
        }
    }

    /// The bits that a book stores: those of the rule set, and the men.
    pub(crate) const fn code(self) -> u32 {
        self.0
    }

    /// The rules with this [`code`](Self::code), unless this release does not know them.
    pub(crate) fn from_code(code: u32) -> Option<Rules> {
        let mut unknown = code & !MOVES_WHILE_PLACING;
        for switch in Switch::ALL {
            switch.setting_in(code)?;
            unknown &= !switch.mask;
        }
        Rules(code).with_bits(0, 0).ok().filter(|_| unknown == 0)
    }
}

impl RuleSet {
    /// The rule set with this [`code`](Self::code), unless this release does not know it.
    pub fn from_code(code: u32) -> Option<RuleSet> {
        let rules = Rules::from_code(Rules::new(code, 12).0);
        rules.map(Rules::rule_set).filter(|set| set.0 == code)
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::NINE
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(name: &str) -> Result<Rules> {
        Rules::variant(name)
    }
}
