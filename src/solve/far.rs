//! The few quiet distances that are too great for a code: those of the longest endgames.
//!
//! Their outcomes are settled with all the others. Here their distances are counted one by one.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::code::{DRAW, Horizon, refuse_overflow, steps};
use super::grid::{Grid, stride};
use super::slab::Slab;
use crate::Result;
use crate::game::RuleSet;
use crate::game::board::{ALL, points};
use crate::index::symmetry::{SYMMETRIES, image};
use crate::index::{Stats, TableId};

/// The true distances of the positions of one table whose codes hide them.
#[derive(Debug, Default)]
pub struct FarDistances {
    /// The distance that those codes state.
    stated: u8,
    by_rank: FxHashMap<u64, Far>,
}

#[derive(Clone, Copy, Debug)]
struct Far {
    men: (u32, u32),
    wins: bool,
    distance: u8,
}

/// A far position and the distances of its quiet moves that matter: the best of those that are
/// known, and the numbers of the far ones.
struct Choices {
    wins: bool,
    near: Option<u8>,
    far: Vec<usize>,
}

impl FarDistances {
    /// Those of each table of a cycle, which is one table or a pair.
    pub(super) fn find(
        rules: RuleSet,
        horizon: Horizon,
        tables: &[(TableId, &Slab)],
    ) -> Result<Vec<FarDistances>> {
        let mut found: Vec<_> = tables
            .iter()
            .map(|&table| FarDistances::list(horizon, table))
            .collect();
        let ranks = |(side, far): (usize, &FarDistances)| {
            Vec::from_iter(far.by_rank.keys().map(|&rank| (side, rank)))
        };
        let all: Vec<(usize, u64)> = found.iter().enumerate().flat_map(ranks).collect();
        let numbers: FxHashMap<_, _> = all.iter().copied().zip(0..).collect();
        let grids: Vec<_> = tables
            .iter()
            .map(|(table, slab)| Grid::new(table.layout(), slab))
            .collect();
        let choices = |&(side, rank): &(usize, u64)| {
            let (Far { men, wins, .. }, twin) =
                (found[side].by_rank[&rank], (side + 1) % tables.len());
            let (mut near, mut far) = (Vec::new(), Vec::new());
            for moved in quiet_moves(rules, tables[side].0, men) {
                match *grids[twin].cell(men.1, moved) {
                    code if wins && code <= DRAW => {}
                    code if !horizon.hides_distance(code) => near.push(steps(code)),
                    _ => far.push(numbers[&(twin, tables[twin].0.layout().rank(men.1, moved))]),
                }
            }
            let near = if wins {
                near.into_iter().min()
            } else {
                near.into_iter().max()
            };
            Choices { wins, near, far }
        };
        let distances = settle(&all.par_iter().map(choices).collect::<Vec<_>>());
        refuse_overflow(distances.contains(&u8::MAX))?;
        for ((side, rank), distance) in all.into_iter().zip(distances) {
            (found[side].by_rank.entry(rank)).and_modify(|far| far.distance = distance);
        }
        Ok(found)
    }

    fn list(horizon: Horizon, (table, slab): (TableId, &Slab)) -> FarDistances {
        let layout = table.layout();
        let matrices = layout.matrices().par_iter().zip(slab.pieces());
        let by_rank = matrices.flat_map_iter(|(matrix, cells)| {
            let row = move |run: &crate::index::Run| {
                &cells[run.row * stride(matrix.columns) + run.column..][..run.len]
            };
            let hides = move |&code: &u8| horizon.hides_distance(code);
            let runs = matrix
                .runs()
                .filter(move |run| row(run).iter().fold(false, |any, code| any | hides(code)));
            runs.flat_map(move |run| {
                let hidden = (run.column..)
                    .zip(row(&run))
                    .filter(move |(_, code)| hides(code));
                hidden.map(move |(column, &code)| {
                    let (men, wins) = (matrix.men(run.row, column), code < DRAW);
                    (
                        layout.rank(men.0, men.1),
                        Far {
                            men,
                            wins,
                            distance: u8::MAX,
                        },
                    )
                })
            })
        });
        FarDistances {
            stated: horizon.steps,
            by_rank: by_rank.collect(),
        }
    }

    /// Puts the true distances into a page's. `decided` gives the men of each of its won and lost slots.
    pub(super) fn correct_page(
        &self,
        table: TableId,
        distances: &mut [u8],
        decided: impl Iterator<Item = u64>,
    ) {
        if self.by_rank.is_empty() || !distances.contains(&self.stated) {
            return;
        }
        for (distance, slot) in distances
            .iter_mut()
            .zip(decided)
            .filter(|(d, _)| **d == self.stated)
        {
            let (mover, other) = table.layout().unrank(slot);
            *distance = self.by_rank[&table.layout().rank(mover, other)].distance;
        }
    }

    /// Statistics that were counted from the codes, with the true distances.
    pub(super) fn correct_stats(&self, mut stats: Stats) -> Stats {
        for &Far {
            men,
            wins,
            distance,
        } in self.by_rank.values()
        {
            let fixing = (0..SYMMETRIES).filter(|&s| (image(s, men.0), image(s, men.1)) == men);
            stats.distance_total +=
                (SYMMETRIES / fixing.count()) as u64 * u64::from(distance - self.stated);
            let longest = if wins {
                &mut stats.longest_win
            } else {
                &mut stats.longest_loss
            };
            *longest = Some(distance.into()).max(*longest);
        }
        stats
    }
}

/// The mover's men after each slide or flight that closes no mill.
fn quiet_moves(
    rules: RuleSet,
    table: TableId,
    (mover, other): (u32, u32),
) -> impl Iterator<Item = u32> {
    points(mover).flat_map(move |from| {
        let (board, rest) = (rules.board(), mover ^ 1 << from);
        let reach = if table.flies(rules) {
            ALL
        } else {
            board.neighbours(1 << from)
        };
        points(reach & !(mover | other | board.closing(rest))).map(move |to| rest | 1 << to)
    })
}

/// Lowers every distance from "unknown" until none changes.
fn settle(positions: &[Choices]) -> Vec<u8> {
    let mut distances = vec![u8::MAX; positions.len()];
    loop {
        let step = |choices: &Choices| {
            let replies = choices
                .far
                .iter()
                .map(|&far| distances[far])
                .chain(choices.near);
            let best = if choices.wins {
                replies.min()
            } else {
                replies.max()
            };
            best.unwrap_or(u8::MAX).saturating_add(1)
        };
        let next: Vec<u8> = positions.par_iter().map(step).collect();
        if next == distances {
            return distances;
        }
        distances = next;
    }
}
