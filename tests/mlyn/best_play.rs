//! Always playing the first move listed wins every won position, whatever the tables count.

use std::cmp::Reverse;
use std::collections::HashSet;

use mlyn::index::TableId;
use mlyn::{Outcome, Position, Tablebase, TablebaseOptions, Value};

use crate::random::Random;
use crate::solved::{
    ALL_SANMILL_BANS, CLOCKED_5_5, CLOCKED_HANDICAP, CLOCKED_LASKER, QUIET_5_4, Solved, TEN_PLIES,
};

/// Plays a won position out. The loser takes the first move listed, or at times any, if `wayward`.
fn play_out(tablebase: &Tablebase, start: Position, wayward: bool, random: &mut Random) {
    let (mut position, mut seen) = (start, HashSet::new());
    while position.game_over().is_none() {
        assert!(
            seen.insert(position.with_count(0)),
            "{start:?} comes round to {position:?}"
        );
        let (answer, is_winner) = (
            tablebase.best_moves(&position).unwrap(),
            position.turn() == start.turn(),
        );
        let outcome = if is_winner {
            Outcome::Win
        } else {
            Outcome::Loss
        };
        assert_eq!(
            answer.value().outcome(),
            outcome,
            "{position:?} from {start:?}"
        );
        let strays = wayward && !is_winner && random.pick(0..3) == Some(0);
        let mv = if strays {
            random.pick(position.legal_moves())
        } else {
            answer.best_move()
        };
        position = position.play(mv.unwrap()).unwrap();
    }
    assert_eq!(
        position.game_over().map(Value::outcome),
        Some(Outcome::Loss),
        "{start:?}"
    );
    assert_ne!(position.turn(), start.turn(), "{start:?}");
}

/// Plays the slowest wins among random positions of each table, with no ply to spare on the clock.
fn wins(tablebase: &Tablebase, tables: &[&str]) {
    let (rules, mut random) = (tablebase.rules(), Random::new(12));
    for table in tables {
        let table: TableId = table.parse().unwrap();
        let (men, mut won) = ([table.mover, table.other].map(u32::from), Vec::new());
        for turn in 0..3000 {
            let position = match turn % 3 {
                1 if rules.no_return() && !table.has_hands() => random.with_shuttles(rules, men),
                2 if rules.no_return() && !table.has_hands() => {
                    let plain = random.with_shuttles(rules, men);
                    random.with_bans(&plain)
                }
                _ => random.position(rules, men, [table.mover_hand, table.other_hand]),
            };
            let value = tablebase.probe(&position).unwrap();
            won.extend((value.outcome() == Outcome::Win).then_some((value, position)));
        }
        assert!(won.len() >= 10, "{table} of {rules}");
        let any = won[..10].to_vec();
        won.sort_by_key(|(value, _)| Reverse(value.quiet().or(value.plies())));
        for (value, position) in won.into_iter().take(30).chain(any) {
            let last_count = |limit| u16::from(limit) - 1 - value.quiet().unwrap();
            let position = position.with_count(position.clock_limit().map_or(0, last_count));
            for wayward in [false, true] {
                play_out(tablebase, position, wayward, &mut random);
            }
        }
    }
}

#[test]
fn by_quiet_distances() {
    wins(&QUIET_5_4.tablebase(), &["3-3", "3-4", "4-4", "5-3", "5-4"]);
}

#[test]
fn with_bans_on_both_sides() {
    wins(
        &ALL_SANMILL_BANS.tablebase(),
        &["5-5", "6-5", "7-4", "3-3-2-2"],
    );
}

#[test]
fn against_the_clock() {
    wins(&TEN_PLIES.tablebase(), &["3-3", "3-4", "4-4"]);
    wins(&CLOCKED_5_5.tablebase(), &["5-3", "5-4", "5-5", "3-3-1-1"]);
    wins(&CLOCKED_LASKER.tablebase(), &["2-2-1-1", "3-2-0-1"]);
    wins(&CLOCKED_HANDICAP.tablebase(), &["3-2-0-1"]);
}

#[test]
fn where_some_tables_have_depths_and_others_quiet_distances() {
    let depths = Solved("--variant morabaraba", "--table 5-4");
    let mixes: [fn(TableId) -> bool; 4] = [
        |table| (table.mover + table.other) % 2 == 0,
        |table| (table.mover + table.other) % 2 == 1,
        |table| table.mover > table.other,
        |table| table.mover <= table.other,
    ];
    for has_depths in mixes {
        let db = depths.copy(|table, _| has_depths(table));
        QUIET_5_4.copy_into(db.path(), |table, _| !has_depths(table));
        let mixed = TablebaseOptions::new().open(db.path(), depths.rules());
        wins(&mixed.unwrap(), &["3-4", "4-4", "5-3", "5-4"]);
    }
}
