//! Counting a table's statistics again, slot by slot.

use crate::game::Symmetry;
use crate::index::{Counts, Stats};
use crate::{Outcome, Value};

const MIDDLE_RING: u32 = 0xFF00;

/// The statistics of the classes seen so far.
#[derive(Default)]
pub struct Tally {
    pub stats: Stats,
    /// The last middle ring, and the symmetries that keep it: no other can keep the position.
    middle: Option<(u32, u32)>,
    keeping_middle: Vec<Symmetry>,
}

impl Tally {
    /// Counts the class of these men, which must not have been counted before.
    pub fn add(&mut self, men: (u32, u32), value: Value) {
        let positions = self.class_size(men);
        let stats = &mut self.stats;
        *count_of(&mut stats.classes, value.outcome()) += 1;
        *count_of(&mut stats.positions, value.outcome()) += positions;
        if let Some(plies) = value.plies() {
            let deepest = match value.outcome() {
                Outcome::Win => &mut stats.longest_win,
                _ => &mut stats.longest_loss,
            };
            *deepest = Some(plies).max(*deepest);
            stats.distance_total += positions * u64::from(plies);
        }
    }

    fn class_size(&mut self, men: (u32, u32)) -> u64 {
        let keeps = |symmetry: Symmetry, (mover, other)| {
            symmetry.of_mask(mover) == mover && symmetry.of_mask(other) == other
        };
        let middle = (men.0 & MIDDLE_RING, men.1 & MIDDLE_RING);
        if self.middle.replace(middle) != Some(middle) {
            self.keeping_middle = Symmetry::all().filter(|&s| keeps(s, middle)).collect();
        }
        let keeping = self.keeping_middle.iter().filter(|&&s| keeps(s, men));
        16 >> keeping.count().ilog2()
    }
}

fn count_of(counts: &mut Counts, outcome: Outcome) -> &mut u64 {
    match outcome {
        Outcome::Win => &mut counts.win,
        Outcome::Draw => &mut counts.draw,
        Outcome::Loss => &mut counts.loss,
    }
}

/// The first figure that a header states wrongly. Those about depths count only with `depths`.
pub fn difference(stated: Stats, counted: Stats, depths: bool) -> Option<String> {
    let figures = |stats: Stats| {
        let (positions, classes) = (stats.positions, stats.classes);
        let of_outcomes = [
            ("won positions", Some(positions.win)),
            ("drawn positions", Some(positions.draw)),
            ("lost positions", Some(positions.loss)),
            ("won classes", Some(classes.win)),
            ("drawn classes", Some(classes.draw)),
            ("lost classes", Some(classes.loss)),
        ];
        let of_depths = [
            ("the deepest win", stats.longest_win.map(u64::from)),
            ("the deepest loss", stats.longest_loss.map(u64::from)),
            ("the total of plies", Some(stats.distance_total)),
        ];
        let of_depths = of_depths.into_iter().filter(move |_| depths);
        of_outcomes.into_iter().chain(of_depths)
    };
    let show = |figure: Option<u64>| figure.map_or("none".into(), |figure| figure.to_string());
    let mut pairs = figures(stated).zip(figures(counted));
    let ((name, stated), (_, counted)) = pairs.find(|(stated, counted)| stated != counted)?;
    Some(format!(
        "its header gives {} for {name}, but its values give {}",
        show(stated),
        show(counted)
    ))
}
