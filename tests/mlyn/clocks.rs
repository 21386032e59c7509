//! Clocked tables against known counts, and against a solver whose every state has its own count.

use std::fs;

use mlyn::{Lookup, Outcome, Position, Rules};
use serde_json::json;

use crate::plain_solver::{Material, Positions, materials_of_three_men};
use crate::solved::{CLOCKED_HANDICAP, CLOCKED_LASKER, Solved, TEN_PLIES};

/// An outcome and its quiet distance, as a number that is greater for a better one.
type Worth = i8;
const WON: Worth = 100;

/// Where a move leads, and whether it is quiet. Without an index, the other side is down to two men.
type Step = (Option<u32>, bool);

/// Plain minimax over positions and counts. It needs no more, as every line of play ends.
struct Counting {
    limit: u8,
    steps: Vec<Vec<Step>>,
    /// By position, and then by count.
    known: Vec<Option<Worth>>,
}

impl Counting {
    fn new(positions: &Positions, limit: u8) -> Counting {
        let steps = |position: &Position| {
            let step = |mv: mlyn::Move| {
                let next = position.play_unchecked(mv);
                let in_play = next.total_men(next.turn()) >= 3;
                let is_quiet = mv.from().is_some() && mv.capture().is_none();
                (in_play.then(|| positions.index(&next) as u32), is_quiet)
            };
            position.legal_moves().map(step).collect()
        };
        Counting {
            limit,
            steps: positions.all.iter().map(steps).collect(),
            known: vec![None; positions.all.len() * usize::from(limit)],
        }
    }

    fn worth(&mut self, index: usize, count: u8) -> Worth {
        if count >= self.limit {
            return 0;
        }
        let place = index * usize::from(self.limit) + usize::from(count);
        if let Some(known) = self.known[place] {
            return known;
        }
        let mut best = -WON;
        for step in 0..self.steps[index].len() {
            best = best.max(match self.steps[index][step] {
                (None, _) => WON,
                (Some(next), false) => -self.worth(next as usize, 0).signum() * WON,
                (Some(next), true) => {
                    let reply = self.worth(next as usize, count + 1);
                    reply.signum() - reply
                }
            });
        }
        *self.known[place].insert(best)
    }
}

/// Compares every class at every count, and returns how many values the count alone draws.
///
/// The solver's positions are of rules with no clock, so that the counting is all its own.
fn agrees(solved: Solved, limit: u8, materials: &[Material]) -> usize {
    let (tablebase, rules) = (solved.tablebase(), solved.rules());
    let unclocked: Rules = (rules
        .with_clock(None)
        .and_then(|r| r.with_endgame_clock(None)))
    .unwrap();
    let positions = Positions::new(unclocked, materials);
    let (mut solver, mut spoilt) = (Counting::new(&positions, limit), 0);
    for (index, position) in positions.all.iter().enumerate() {
        let (fresh, position) = (
            solver.worth(index, 0),
            position.to_builder(rules).build().unwrap(),
        );
        for count in 0..=limit {
            let (worth, position) = (
                solver.worth(index, count),
                position.with_count(count.into()),
            );
            let outcome =
                [Outcome::Loss, Outcome::Draw, Outcome::Win][(worth.signum() + 1) as usize];
            let quiet = (worth != 0).then(|| (WON - worth.abs()) as u16);
            let value = tablebase.probe(&position).unwrap();
            assert_eq!(
                (value.outcome(), value.quiet()),
                (outcome, quiet),
                "{position:?}"
            );
            assert_eq!(
                tablebase.outcome(&position).unwrap(),
                Lookup::Known(outcome),
                "{position:?}"
            );
            if index % 97 == 0 {
                let best = tablebase
                    .best_moves(&position)
                    .unwrap()
                    .moves()
                    .first()
                    .copied();
                let repeats = |(_, best): (_, mlyn::Value)| {
                    (best.outcome(), best.quiet()) == (outcome, quiet)
                };
                assert!(best.is_none_or(repeats), "{position:?}");
            }
            spoilt += usize::from(worth != fresh && count < limit);
        }
    }
    spoilt
}

#[test]
fn three_flying_men_agree_at_every_count() {
    assert!(agrees(TEN_PLIES, 10, &[[3, 3, 0, 0]]) > 10_000);
}

#[test]
fn sliding_men_agree_where_the_last_ply_blocks_them() {
    let solved = Solved(
        "--variant twelve --flying off --clock 9 --endgame-clock 4",
        "--table 4-3",
    );
    assert!(agrees(solved, 4, &[[3, 3, 0, 0], [4, 3, 0, 0], [3, 4, 0, 0]]) > 10_000);
}

#[test]
fn placing_tables_agree_where_a_side_may_move_too() {
    assert!(agrees(CLOCKED_LASKER, 4, &materials_of_three_men(true)) > 10_000);
    let handicap = [
        [3, 3, 0, 0],
        [2, 3, 1, 0],
        [3, 2, 0, 1],
        [1, 3, 2, 0],
        [3, 1, 0, 2],
    ];
    assert!(agrees(CLOCKED_HANDICAP, 2, &handicap) > 1000);
}

#[test]
fn the_tables_have_the_known_counts() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/reference/clocks.tsv"
    );
    let (text, mut compared) = (fs::read_to_string(path).unwrap(), 0);
    for solved in [
        TEN_PLIES,
        Solved("--variant morabaraba --endgame-clock 20", "--table 4-3"),
        Solved("--variant nine --clock 8", "--table 4-3"),
    ] {
        for stats in solved.run("stats --json").ok().json_lines() {
            let start = format!(
                "{}\t{}\t",
                &solved.0["--variant ".len()..],
                stats["table"].as_str().unwrap()
            );
            let known = text
                .lines()
                .find_map(|line| line.strip_prefix(&start))
                .unwrap();
            let known: Vec<u64> = known.split('\t').map(|n| n.parse().unwrap()).collect();
            let (positions, quiet) = (&stats["positions"], &stats["quiet"]);
            assert_eq!(
                json!([
                    positions["win"],
                    positions["draw"],
                    positions["loss"],
                    quiet["longest"],
                    quiet["total"]
                ]),
                json!(known),
                "{start}"
            );
            compared += 1;
        }
    }
    assert_eq!(compared, text.lines().skip(1).count());
}
