//! The rules that a table's values depend on.

use super::board::Board;

/// Every rule but the number of men: games with one rule set share their tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleSet {
    /// Lines join the rings' corners.
    pub diagonals: bool,
    /// A side with three men may move to any empty point.
    pub flying: bool,
    /// A man that slid from one mill into another may not slide straight back.
    pub no_return: bool,
    /// A side with men in hand may slide instead of placing.
    pub lasker: bool,
}

impl RuleSet {
    /// The lines of the board.
    pub const fn board(self) -> Board {
        Board::new(self.diagonals)
    }

    /// The name of the folder that holds the tables: the nearest variant and how this differs.
    pub fn name(self) -> String {
        let (base, difference) = match (self.lasker, self.diagonals, self.no_return) {
            (true, true, _) => ("lasker", "-diagonals"),
            (true, false, _) => ("lasker", ""),
            (false, true, true) => ("morabaraba", ""),
            (false, true, false) => ("twelve", ""),
            (false, false, true) => ("nine", "-no-return"),
            (false, false, false) => ("nine", ""),
        };
        let flying = if self.flying { "" } else { "-no-flying" };
        format!("{base}{difference}{flying}")
    }
}
