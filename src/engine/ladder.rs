//! The tables that may answer: those of the exact rules, and below them those of plainer ones.

use std::path::Path;

use super::game_so_far::GameSoFar;
use crate::{
    Access, Coverage, Error, FullBoard, Position, Result, Rules, Side, Tablebase, TablebaseOptions,
    Value,
};

pub(super) struct Ladder {
    rungs: Vec<Tablebase>,
}

impl Ladder {
    /// Files are read, not mapped: an engine runs for days, and one may be replaced meanwhile.
    pub fn open(database: &Path, rules: &[Rules], options: &TablebaseOptions) -> Result<Ladder> {
        let options = options.clone().access(Access::Read);
        let rungs = rules.iter().map(|&rules| options.open(database, rules));
        Ok(Ladder {
            rungs: rungs.collect::<Result<_>>()?,
        })
    }

    pub fn refresh(&self) {
        self.rungs.iter().for_each(Tablebase::refresh);
    }

    /// Each tablebase, best first, with the game's position under its rules. One is left out if
    /// its clock has run out, as the client has then shown that it keeps none.
    pub fn rungs_for(&self, game: &GameSoFar) -> Vec<(&Tablebase, Position)> {
        let count = game.notes.quiet.try_into().unwrap_or(u16::MAX);
        let own = game.position.without_idle_bans();
        let wanted = self.rungs.iter().skip(self.is_top_idle(own.rules()).into());
        let rungs = wanted.filter_map(|tablebase| {
            let position = own.to_builder(tablebase.rules()).build().ok()?;
            Some((tablebase, position.with_count(count)))
        });
        rungs
            .filter(|(_, at)| at.ending() == own.ending())
            .collect()
    }

    /// Whether the top rung adds only a clock that nobody has named or built tables for. Its book
    /// would then hide the plain game's, which has depths.
    fn is_top_idle(&self, named: Rules) -> bool {
        let [top, plain] = &self.rungs[..] else {
            return false;
        };
        let smallest = Position::builder(top.rules())
            .men(Side::White, 0b1011)
            .men(Side::Black, 0b1011 << 8);
        let coverage = smallest.build().and_then(|endgame| top.coverage(&endgame));
        plain.rules() == named && matches!(coverage, Ok(Coverage::Missing))
    }

    /// The value of the game's position, if it can be looked up.
    pub fn value(&self, game: &GameSoFar) -> Result<Option<Value>> {
        for (tablebase, position) in self.rungs_for(game) {
            match tablebase.probe(&position) {
                Err(Error::Missing { .. }) => {}
                found => return found.map(Some),
            }
        }
        Ok(None)
    }
}

/// What may go wrong when the tables of `used` answer for a game of `exact`.
pub(super) fn caveat(exact: Rules, used: Rules) -> String {
    let clocks = |rules: Rules| (rules.clock(), rules.endgame_clock());
    let differences = [
        (
            clocks(exact) != clocks(used),
            "they know no move limit, so a long win may be a draw",
        ),
        (
            exact.full_board() == FullBoard::Loss && used.full_board() == FullBoard::Draw,
            "they count a full board as a draw, not a loss for White",
        ),
        (
            exact.no_return_reading() != used.no_return_reading(),
            "they keep a ban when the second mill has lost a man, where Sanmill lifts the ban",
        ),
    ];
    let found = differences.into_iter().filter(|&(differs, _)| differs);
    let found: Vec<&str> = found.map(|(_, words)| words).collect();
    format!(
        "the tables of {used} answer for those of {exact}: {}",
        found.join("; ")
    )
}
