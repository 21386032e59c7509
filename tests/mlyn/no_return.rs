//! Probing under no-return bans. The ignored tests need larger tables in `MLYN_DB`:
//! `mlyn generate --variant morabaraba --up-to 6`, and `--variant twelve --up-to 5`.

use std::collections::HashMap;
use std::path::PathBuf;

use mlyn::{Lookup, Outcome, Position, Rules, Tablebase, Value};

use crate::common::{copy_of_small_db, generated, position, small_tablebase};
use crate::random::Random;

const RULES: Rules = Rules::MORABARABA;

fn five_against_four() -> Tablebase {
    Tablebase::open(generated("--variant morabaraba --table 5-4"), RULES).unwrap()
}

fn users_tables(rules: Rules) -> Tablebase {
    let db = PathBuf::from(std::env::var_os("MLYN_DB").expect("set MLYN_DB"));
    Tablebase::open(db, rules).unwrap()
}

#[track_caller]
fn assert_values(tablebase: &Tablebase, known: &[(&str, &str)]) {
    for (text, value) in known {
        let answer = tablebase.best_moves(&position(tablebase.rules(), text));
        assert_eq!(answer.unwrap().value().to_string(), *value, "{text}");
    }
}

/// Minimax over every move until no ban is left, with no bound and no cut-off.
fn minimax(
    tablebase: &Tablebase,
    position: Position,
    memo: &mut HashMap<Position, Value>,
) -> Value {
    if !position.has_ban() {
        return tablebase.probe(&position).unwrap();
    }
    if let Some(&value) = memo.get(&position) {
        return value;
    }
    let moves = position.legal_moves().map(|mv| position.play_unchecked(mv));
    let best = moves
        .map(|next| minimax(tablebase, next, memo).one_ply_earlier())
        .max();
    *memo
        .entry(position)
        .or_insert(best.unwrap_or(Value::in_plies(0)))
}

/// Checks positions and their moves against minimax, and returns how often a ban changed a value.
fn compare_with_minimax(tablebase: &Tablebase, men: &[[u32; 2]], count: usize) -> usize {
    let (mut random, mut changed) = (Random::new(6), 0);
    for &men in men.iter().cycle().take(count) {
        let (plain, memo) = (random.with_shuttles(RULES, men), &mut HashMap::new());
        for position in [plain, random.with_bans(&plain)] {
            let value = minimax(tablebase, position, memo);
            assert_eq!(tablebase.probe(&position).unwrap(), value, "{position:?}");
            assert_eq!(tablebase.probe_outcome(&position).unwrap(), value.outcome());
            for &(mv, value) in tablebase.best_moves(&position).unwrap().moves() {
                let reply = minimax(tablebase, position.play(mv).unwrap(), memo);
                assert_eq!(value, reply.one_ply_earlier(), "{mv} in {position:?}");
            }
            changed += usize::from(value != tablebase.probe(&plain).unwrap());
        }
    }
    changed
}

#[test]
fn the_search_equals_minimax() {
    let men = [[5, 4], [4, 5], [5, 3], [3, 5], [4, 4], [3, 3]];
    assert!(compare_with_minimax(&five_against_four(), &men, 900) > 100);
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
#[ignore = "needs large tables in MLYN_DB"]
fn known_values_with_six_men() {
    assert_values(
        &users_tables(RULES),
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
        &users_tables(Rules::TWELVE),
        &[
            ("a7,b6,c5,d5,d7 b2,f2,f4,g7 w", "win in 5"),
            ("a7,c3,c4,f2 c5,d5,e4,f4,g4 w", "loss in 8"),
        ],
    );
}

#[test]
#[ignore = "needs large tables in MLYN_DB"]
fn the_search_equals_minimax_with_shuttles_on_both_sides() {
    let men = [[5, 5], [6, 5], [5, 6], [6, 6]];
    assert!(compare_with_minimax(&users_tables(RULES), &men, 2000) > 200);
}
