//! Probing under no-return bans.

use std::collections::HashMap;

use mlyn::{Distance, Lookup, Move, Outcome, Position, Rules, Tablebase, Value};

use crate::common::{copy_of_small_db, generated, position, small_tablebase};
use crate::random::Random;
use crate::solved::{ALL_BANS, ALL_SANMILL_BANS, CLOCKED_5_5, QUIET_5_4, Solved};

const RULES: Rules = Rules::MORABARABA;

fn five_against_four() -> Tablebase {
    Tablebase::open(generated("--variant morabaraba --table 5-4"), RULES).unwrap()
}

#[track_caller]
fn assert_values(tablebase: &Tablebase, known: &[(&str, &str)]) {
    for (text, value) in known {
        let answer = tablebase.best_moves(&position(tablebase.rules(), text));
        assert_eq!(answer.unwrap().value().to_string(), *value, "{text}");
    }
}

/// An outcome and one kind of distance, negated for a win, so that the greater is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Worth(Outcome, i32);

impl Worth {
    fn new(outcome: Outcome, plies: i32) -> Worth {
        Worth(outcome, [plies, 0, -plies][outcome as usize])
    }

    /// That of the move which led here.
    pub fn before(self, mv: Move, kind: Distance) -> Worth {
        let counts = kind == Distance::End || mv.is_quiet();
        Worth::new(-self.0, if counts { self.1.abs() + 1 } else { 0 })
    }
}

#[track_caller]
pub fn worth(value: Value, kind: Distance) -> Worth {
    assert!(
        value == Value::DRAW || value.distance(kind).is_some(),
        "{value:?}"
    );
    Worth::new(value.outcome(), value.distance(kind).unwrap_or(0).into())
}

/// Minimax over every move until no ban is left, with no bound and no cut-off.
pub fn minimax(
    tablebase: &Tablebase,
    kind: Distance,
    position: Position,
    memo: &mut HashMap<Position, Worth>,
) -> Worth {
    if !position.has_ban() || position.game_over().is_some() {
        return worth(tablebase.probe(&position).unwrap(), kind);
    }
    if let Some(&known) = memo.get(&position) {
        return known;
    }
    let of_move = |mv| minimax(tablebase, kind, position.play_unchecked(mv), memo).before(mv, kind);
    let best = position.legal_moves().map(of_move).max().unwrap();
    *memo.entry(position).or_insert(best)
}

/// Checks positions and their moves against minimax, at any count, and returns how often a ban
/// changed a value.
fn compare_with_minimax(
    tablebase: &Tablebase,
    kind: Distance,
    men: &[[u32; 2]],
    count: usize,
) -> usize {
    let (mut random, mut changed) = (Random::new(6), 0);
    for &men in men.iter().cycle().take(count) {
        let (plain, memo) = (
            random.with_shuttles(tablebase.rules(), men),
            &mut HashMap::new(),
        );
        let count = random
            .pick(0..plain.clock_limit().map_or(1, u16::from))
            .unwrap();
        let (banned, plain) = (
            random.with_bans(&plain).with_count(count),
            plain.with_count(count),
        );
        let [free, bound] = [plain, banned].map(|position| {
            let known = minimax(tablebase, kind, position, memo);
            assert_eq!(
                worth(tablebase.probe(&position).unwrap(), kind),
                known,
                "{position:?}"
            );
            assert_eq!(
                tablebase.probe_outcome(&position).unwrap(),
                known.0,
                "{position:?}"
            );
            for &(mv, value) in tablebase.best_moves(&position).unwrap().moves() {
                let reply = minimax(tablebase, kind, position.play(mv).unwrap(), memo);
                assert_eq!(
                    worth(value, kind),
                    reply.before(mv, kind),
                    "{mv} in {position:?}"
                );
            }
            known
        });
        changed += usize::from(free != bound);
    }
    changed
}

#[test]
fn the_search_equals_minimax() {
    let men = [[5, 4], [4, 5], [5, 3], [3, 5], [4, 4], [3, 3]];
    assert!(compare_with_minimax(&five_against_four(), Distance::End, &men, 900) > 100);
    assert!(compare_with_minimax(&QUIET_5_4.tablebase(), Distance::Capture, &men, 900) > 100);
}

#[test]
fn the_search_equals_minimax_under_a_clock() {
    let men = [[5, 5], [5, 4], [4, 5], [5, 3], [3, 5]];
    assert!(compare_with_minimax(&CLOCKED_5_5.tablebase(), Distance::Capture, &men, 2000) > 100);
}

#[test]
fn known_values_with_five_men() {
    assert_values(
        &five_against_four(),
        &[
            ("a7,c3,c4,f2 c5,d5,e4,f4,g4 w", "draw"),
            ("a1,d1,e4,f4,g1 c5,e3,e5 w g1-g4", "draw"),
            ("a1,d1,e4,f4,g1 c5,e3,e5 w", "win in 1"),
        ],
    );
}

#[test]
fn the_bounded_probe_asks_for_a_search_only_if_a_ban_can_bite() {
    let tablebase = small_tablebase("morabaraba");
    let outcome = |text| tablebase.outcome(&position(RULES, text)).unwrap();
    assert_eq!(outcome("a1,d1,g4 b4,c3,d3 w g4-g1"), Lookup::NeedsSearch);
    assert_eq!(outcome("a1,d1,g4 b4,c3,d3 b g4-g1"), Lookup::NeedsSearch);
    assert_eq!(
        outcome("a1,d1,g4 b4,c3,d3 w g4-g7"),
        Lookup::Known(Outcome::Win)
    );
}

#[test]
fn without_depths_the_search_gives_the_outcome() {
    let db = copy_of_small_db("morabaraba", |name| name.ends_with("-0-0.wdl"));
    let (bare, full) = (
        Tablebase::open(db.path(), RULES).unwrap(),
        small_tablebase("morabaraba"),
    );
    let mut random = Random::new(7);
    for men in [[3, 3], [4, 3], [3, 4]].into_iter().cycle().take(300) {
        let plain = random.position(RULES, men, [0, 0]);
        let banned = random.with_bans(&plain);
        let (found, exact) = (
            bare.best_moves(&banned).unwrap().value(),
            full.probe(&banned).unwrap(),
        );
        assert!(
            [exact, Value::without_depth(exact.outcome())].contains(&found),
            "{banned:?}"
        );
    }
}

#[test]
fn known_values_with_six_men() {
    assert_values(
        &ALL_BANS.tablebase(),
        &[
            ("a7,b6,c5,d5,d7 b2,f2,f4,g7 w", "draw"),
            ("b2,b4,b6,c3,c5 d1,d2,e3,e4,e5 b b4-c4 e3-d3", "win in 17"),
            ("b2,b4,b6,c3,c5 d1,d2,e3,e4,e5 b", "draw"),
            ("a7,b6,d6,f6,g7 a4,b2,b4,c3,c4 b d6-d7", "draw"),
            ("a1,b6,d6,d7,f6,g7 b2,d2,f2 w b6-a7", "win in 3"),
            ("a1,b6,d6,d7,f6,g7 b2,d2,f2 w", "win in 1"),
            ("a7,c5,d6 a1,a4,b2,b4,c3,c4 w a4-a1", "draw"),
        ],
    );
    assert_values(
        &Solved("--variant twelve", "--table 5-4").tablebase(),
        &[
            ("a7,b6,c5,d5,d7 b2,f2,f4,g7 w", "win in 5"),
            ("a7,c3,c4,f2 c5,d5,e4,f4,g4 w", "loss in 8"),
        ],
    );
}

#[test]
fn the_search_equals_minimax_with_shuttles_on_both_sides() {
    let men = [[5, 5], [6, 5], [5, 6], [6, 6]];
    for (solved, kind) in [
        (ALL_BANS, Distance::End),
        (ALL_SANMILL_BANS, Distance::Capture),
    ] {
        assert!(compare_with_minimax(&solved.tablebase(), kind, &men, 600) > 60);
    }
}
