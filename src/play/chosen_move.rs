//! The engine's move, for a program that keeps no player.

use super::drawing::Share;
use super::lookahead::{Appraisal, MAX_DEPTH};
use super::options::PlayOptions;
use super::player::{Allowance, Basis, Player, USUAL_NODES, look_ahead};
use crate::{Error, Move, Position, Result, Source, Tablebase, Value};

/// The move that [`Tablebase::choose_move`] would play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChosenMove {
    mv: Move,
    known: Option<(Value, Source)>,
    share: Option<Share>,
}

impl ChosenMove {
    /// The move.
    pub fn mv(&self) -> Move {
        self.mv
    }

    /// Its value for its player; `None` for a [guess](PlayOptions::guess).
    pub fn value(&self) -> Option<Value> {
        self.known.map(|(value, _)| value)
    }

    /// Where that value came from; `None` for a guess.
    pub fn source(&self) -> Option<Source> {
        self.known.map(|(_, source)| source)
    }

    /// In a drawn position, how many of the replies lose, unless one leads to a missing table.
    pub fn share(&self) -> Option<Share> {
        self.share
    }
}

impl Tablebase {
    /// The move that the engine would play; `None` once the game is over.
    ///
    /// It keeps the outcome. In a win it makes progress, and in a draw it is the move after which a
    /// fallible opponent is likeliest to go wrong. `history` holds the game's earlier positions, and
    /// may be empty. With it a win steers clear of a third repetition, and a draw tries new traps.
    ///
    /// It starts no thread and reads no clock, unless this handle searches.
    ///
    /// ```
    /// use mlyn::{PlayOptions, Position, Rules, Tablebase};
    /// let tablebase = Tablebase::open("db", Rules::NINE)?;
    /// let position = Position::parse(Rules::NINE, "a1,d1,g1 b2,c3,d3 w x")?;
    /// let chosen = tablebase.choose_move(&position, &[], &PlayOptions::new().seed(7))?;
    /// assert!(chosen.is_some_and(|chosen| chosen.mv().capture().is_some()));
    /// # Ok::<(), mlyn::Error>(())
    /// ```
    pub fn choose_move(
        &self,
        position: &Position,
        history: &[Position],
        options: &PlayOptions,
    ) -> Result<Option<ChosenMove>> {
        let allowance = &mut Allowance {
            depth: MAX_DEPTH,
            nodes: USUAL_NODES.max(options.effort.into()),
            stop: &mut || false,
            ranked: 1,
        };
        let choice = match Player::new(options.clone()).consult(self, position, history, allowance)
        {
            Err(error @ Error::Missing { .. }) if options.guess => {
                look_ahead(&[self], position, error, allowance)
            }
            choice => choice?,
        };
        let (source, share) = match choice.basis {
            Basis::Perfect(source, share) => (Some(source), share),
            Basis::Detour(source) | Basis::Escape(source) | Basis::NoDepths(source) => {
                (Some(source), None)
            }
            Basis::Searched(_) => (None, None),
        };
        Ok(choice.moves.first().map(|&(mv, appraisal)| {
            let known = match appraisal {
                Appraisal::Exact(value) => source.map(|source| (value, source)),
                Appraisal::Estimate(_) => None,
            };
            ChosenMove { mv, known, share }
        }))
    }
}
