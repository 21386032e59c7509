//! `mlyn find` on quiet distances, with and without a clock.

use std::collections::HashSet;
use std::path::Path;

use mlyn::{Outcome, Position, Tablebase, Value};
use serde_json::json;

use crate::common::position;
use crate::find::every;
use crate::solved::{CLOCKED_5_5, QUIET_5_4, Solved, TEN_PLIES};

/// The classes that `find` lists, once each and with the values that `probe` gives.
fn found(solved: Solved, db: &Path, options: &str) -> HashSet<Position> {
    let (tablebase, mut classes) = (Tablebase::open(db, solved.rules()).unwrap(), HashSet::new());
    for line in solved
        .run_in(db, &format!("find --json {options}"))
        .ok()
        .json_lines()
    {
        let position = position(solved.rules(), line["position"].as_str().unwrap());
        let value = tablebase.probe(&position).unwrap();
        assert_eq!(
            json!([line["outcome"], line["plies"], line["quiet"]]),
            json!([value.outcome().name(), value.plies(), value.quiet()])
        );
        assert!(classes.insert(position.canonical()), "{line}");
    }
    classes
}

#[test]
fn quiet_distances_are_found_by_range_and_the_longest_by_outcome() {
    for (solved, options, least, most) in [
        (QUIET_5_4, "--quiet 12..13", 12, 13),
        (QUIET_5_4, "--deepest", 15, 15),
        (QUIET_5_4, "--deepest --quiet ..12", 12, 12),
        (TEN_PLIES, "--deepest", 9, 9),
        (TEN_PLIES, "--deepest --outcome win", 8, 8),
    ] {
        let fits =
            |_: &Position, value: Value| value.quiet().is_some_and(|n| least <= n && n <= most);
        let found = found(solved, &solved.db(), &format!("--table 3-3 {options}"));
        assert_eq!(found, every(&solved.tablebase(), "3-3", fits), "{options}");
    }
}

#[test]
fn both_kinds_of_distance_can_be_asked_of_one_table() {
    let db = QUIET_5_4.copy(|table, _| table.most_men() <= 4);
    let depths = Solved("--variant morabaraba", "--table 5-4");
    depths.copy_into(db.path(), |table, part| {
        table.most_men() <= 4 && part == "depth"
    });
    let tablebase = Tablebase::open(db.path(), depths.rules()).unwrap();
    let fits = |_: &Position, value: Value| value.plies() >= Some(15) && value.quiet() <= Some(2);
    let listed = found(depths, db.path(), "--table 3-4 --plies 15.. --quiet ..2");
    assert_eq!(listed, every(&tablebase, "3-4", fits));
    for (options, alone) in [("", depths), ("--quiet 0..", QUIET_5_4)] {
        let deepest = format!("find --table 3-4 --deepest --count {options}");
        assert_eq!(
            depths.run_in(db.path(), &deepest).ok().stdout,
            alone.run(&deepest).ok().stdout
        );
    }
}

#[test]
fn where_the_mover_must_place_every_quiet_distance_is_0() {
    for solved in [CLOCKED_5_5, Solved("--variant nine --men 4", "--all")] {
        let count = |options: &str| {
            let run = solved.run(&format!("find --table 2-3-1-1 --count --json {options}"));
            run.ok().json()["count"].as_u64().unwrap()
        };
        let decided = count("--outcome win") + count("--outcome loss");
        assert!(decided > 0);
        let asked = ["--quiet 0", "--quiet 0.. --deepest", "--quiet 1.."];
        assert_eq!(asked.map(count), [decided, decided, 0]);
    }
}

#[test]
fn an_only_move_reckons_with_the_clock() {
    let tablebase = TEN_PLIES.tablebase();
    let expected = every(&tablebase, "3-3", |position, value| {
        let wins = || {
            let answer = tablebase.best_moves(position).unwrap();
            answer
                .moves()
                .iter()
                .filter(|(_, v)| v.outcome() == Outcome::Win)
                .count()
        };
        value.quiet() == Some(8) && wins() == 1
    });
    assert_eq!(
        found(
            TEN_PLIES,
            &TEN_PLIES.db(),
            "--table 3-3 --quiet 8 --only-move"
        ),
        expected
    );
}

#[test]
fn csv_has_quiet_distances_in_its_last_columns() {
    let rows = |options: &str| {
        let listing = QUIET_5_4.run(&format!("find --table 3-3 --limit 1 --csv {options}"));
        Vec::from_iter(listing.ok().stdout.lines().map(String::from))
    };
    let only = rows("--quiet 8 --only-move");
    assert_eq!(
        only[0],
        "position,rules,table,outcome,plies,only_move,quiet"
    );
    assert!(
        only[1].contains(",win,,") && only[1].ends_with(",8"),
        "{only:?}"
    );
    let zugzwang = rows("--zugzwang");
    assert!(zugzwang[0].ends_with(",other_outcome,other_plies,quiet,other_quiet"));
    assert!(zugzwang[1].ends_with(",loss,,loss,,11,11"), "{zugzwang:?}");
    let depths = Solved("--variant morabaraba", "--table 5-4");
    let listing = depths.run("find --table 3-3 --limit 1 --csv").ok().stdout;
    assert!(listing.starts_with("position,rules,table,outcome,plies\n"));
    assert!(!listing.trim_end().ends_with(','), "{listing}");
}

#[test]
fn a_distance_that_is_not_there_is_explained() {
    TEN_PLIES.run("find --plies 3").fails(2, &["--quiet"]);
    TEN_PLIES
        .run("find --quiet 3 --outcome draw")
        .fails(2, &["no quiet distance"]);
    QUIET_5_4
        .run("find --table 3-3 --plies 3")
        .fails(3, &["3-3-0-0.depth"]);
    let depths = Solved("--variant morabaraba", "--table 5-4");
    depths
        .run("find --table 3-3 --quiet 3")
        .fails(3, &["3-3-0-0.quiet", "--distance capture"]);
    let bare = TEN_PLIES.copy(|_, part| part == "wdl");
    TEN_PLIES
        .run_in(bare.path(), "find --deepest")
        .fails(3, &["3-3-0-0.quiet"]);
}
