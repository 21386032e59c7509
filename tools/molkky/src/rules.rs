/// Which game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// The full game: first to exactly 50.
    Molkky,
    /// The tie-break between two teams.
    Molkkout,
}

impl Rules {
    /// The numbers of the pins in play, lowest first.
    pub fn pins(self) -> &'static [u8] {
        match self {
            Self::Molkky => &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12],
            Self::Molkkout => &[4, 6, 8, 10, 12],
        }
    }

    /// The word for these rules on a sheet's `game` line.
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Molkky => "molkky",
            Self::Molkkout => "molkkout",
        }
    }

    /// The command that keeps score under these rules.
    #[doc(hidden)]
    pub fn command(self) -> &'static str {
        match self {
            Self::Molkky => "molkky",
            Self::Molkkout => "molkky molkkout",
        }
    }
}

/// The throwing order of a mölkkout. Throws count from 0, over both teams.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) larger_team: usize,
}

impl Schedule {
    /// A BB AA BB …, without a break between rounds.
    pub(crate) fn side(throw: usize) -> usize {
        throw.div_ceil(2) % 2
    }

    /// 0 for the regular throws, then 1, 2, … for the rounds of extra throws.
    pub(crate) fn round(self, throw: usize) -> usize {
        match throw.checked_sub(self.regular_throws()) {
            None => 0,
            Some(extra) => 1 + extra / (2 * self.larger_team),
        }
    }

    pub(crate) fn ends_round(self, throw: usize) -> bool {
        self.round(throw + 1) != self.round(throw)
    }

    fn regular_throws(self) -> usize {
        2 * match self.larger_team {
            1 => 3,
            2 => 4,
            players => players,
        }
    }
}
