//! The settings of a player.

/// How [`Tablebase::choose_move`](crate::Tablebase::choose_move) picks among the moves that keep
/// the outcome.
#[derive(Clone, Debug)]
#[must_use]
pub struct PlayOptions {
    pub(super) seed: u64,
    pub(super) escape: bool,
    pub(super) effort: u32,
    pub(super) guess: bool,
}

impl Default for PlayOptions {
    fn default() -> PlayOptions {
        PlayOptions::new()
    }
}

impl PlayOptions {
    pub(crate) const USUAL_EFFORT: u32 = 200_000;

    /// The defaults: no seed, the slowest loss, an effort of 200,000, and no guess.
    pub const fn new() -> PlayOptions {
        PlayOptions {
            seed: 0,
            escape: false,
            effort: PlayOptions::USUAL_EFFORT,
            guess: false,
        }
    }

    /// Varies the choice among equal moves, unless it is 0. One seed serves a whole game, and
    /// gives the same moves on every machine.
    pub const fn seed(mut self, seed: u64) -> PlayOptions {
        self.seed = seed;
        self
    }

    /// Whether a lost position is played for the likeliest escape, and not for the slowest loss.
    pub const fn escape(mut self, on: bool) -> PlayOptions {
        self.escape = on;
        self
    }

    /// About how many positions may be visited to find where the other side may go wrong. With 0,
    /// a draw goes by the share of losing replies alone, and a loss is the slowest.
    pub const fn effort(mut self, positions: u32) -> PlayOptions {
        self.effort = positions;
        self
    }

    /// Whether a short search picks the move where a table is missing, in place of an error. Such
    /// a move has no value, and may lose.
    pub const fn guess(mut self, on: bool) -> PlayOptions {
        self.guess = on;
        self
    }
}
