//! What is counted for each table.

/// How many positions the side to move wins, draws and loses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Won positions.
    pub win: u64,
    /// Drawn positions.
    pub draw: u64,
    /// Lost positions.
    pub loss: u64,
}

impl Counts {
    /// All the positions.
    pub fn total(self) -> u64 {
        self.win + self.draw + self.loss
    }
}

impl std::ops::Add for Counts {
    type Output = Counts;

    fn add(self, more: Counts) -> Counts {
        Counts {
            win: self.win + more.win,
            draw: self.draw + more.draw,
            loss: self.loss + more.loss,
        }
    }
}

/// The statistics of a table, or of a part of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Every arrangement of the men.
    pub positions: Counts,
    /// The arrangements up to the 16 symmetries.
    pub classes: Counts,
    /// The greatest distance of a win, in plies.
    pub longest_win: Option<u16>,
    /// The greatest distance of a loss, in plies.
    pub longest_loss: Option<u16>,
    /// The distances of all won and lost `positions`, added up.
    pub distance_total: u64,
}

impl std::ops::Add for Stats {
    type Output = Stats;

    fn add(self, more: Stats) -> Stats {
        Stats {
            positions: self.positions + more.positions,
            classes: self.classes + more.classes,
            longest_win: self.longest_win.max(more.longest_win),
            longest_loss: self.longest_loss.max(more.longest_loss),
            distance_total: self.distance_total + more.distance_total,
        }
    }
}
