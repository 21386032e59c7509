//! Counting a table's statistics again, slot by slot.

use super::score::{self, Score};
use crate::game::Symmetry;
use crate::index::{Counts, Stats};
use crate::{Distance, Outcome};

const MIDDLE_RING: u32 = 0xFF00;

/// A slot's score by each kind of distance. Where a kind is not known, the distance is 0.
pub type Scores = [Score; Distance::ALL.len()];

/// The statistics of the classes seen so far.
#[derive(Default)]
pub struct Recount {
    /// By the kind of distance.
    pub stats: [Stats; Distance::ALL.len()],
    /// The last middle ring, and the symmetries that keep it: no other can keep the position.
    middle: Option<(u32, u32)>,
    keeping_middle: Vec<Symmetry>,
}

impl Recount {
    /// Counts the class of these men, which must not have been counted before.
    pub fn add(&mut self, men: (u32, u32), scores: Scores) {
        let positions = self.class_size(men);
        for (stats, score) in self.stats.iter_mut().zip(scores) {
            let outcome = score::outcome(score);
            *count_of(&mut stats.classes, outcome) += 1;
            *count_of(&mut stats.positions, outcome) += positions;
            if let Some(plies) = score::distance(score) {
                let longest = match outcome {
                    Outcome::Win => &mut stats.longest_win,
                    _ => &mut stats.longest_loss,
                };
                *longest = Some(plies).max(*longest);
                stats.distance_total += positions * u64::from(plies);
            }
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

pub fn count_of(counts: &mut Counts, outcome: Outcome) -> &mut u64 {
    match outcome {
        Outcome::Win => &mut counts.win,
        Outcome::Draw => &mut counts.draw,
        Outcome::Loss => &mut counts.loss,
    }
}

/// The first figure that a header states wrongly. Those about distances count only with their `kind`.
pub fn difference(stated: Stats, counted: Stats, kind: Option<Distance>) -> Option<String> {
    let names: &[&str] = match kind {
        None => &[],
        Some(Distance::End) => &["the deepest win", "the deepest loss", "the total of plies"],
        Some(Distance::Capture) => &[
            "the longest quiet distance of a win",
            "the longest quiet distance of a loss",
            "the total of quiet distances",
        ],
    };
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
        let of_distances = [
            stats.longest_win.map(u64::from),
            stats.longest_loss.map(u64::from),
            Some(stats.distance_total),
        ];
        (of_outcomes.into_iter()).chain(names.iter().copied().zip(of_distances))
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
