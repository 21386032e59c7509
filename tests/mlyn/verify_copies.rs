//! `verify --quick` tells a whole copy of a database from half of one.

use std::fs;

use mlyn::index::TableId;
use serde_json::Value as Json;

use crate::common::{Run, mlyn, scratch};
use crate::solved::{CLOCKED_5_5, QUIET_5_4, Solved};

const GAME: Solved = Solved("--variant nine --men 3", "--all");

fn id(table: &str) -> TableId {
    table.parse().unwrap()
}

fn failed(run: &Run) -> Vec<Json> {
    let failed = run
        .json_lines()
        .into_iter()
        .filter(|line| line["ok"] == false);
    failed.map(|line| line["table"].clone()).collect()
}

#[test]
fn distances_without_their_outcomes_fail() {
    // No table leads to these, so only the orphan itself can tell.
    for (solved, orphan) in [(GAME, "0-0-3-3"), (CLOCKED_5_5, "5-5-0-0")] {
        let db = solved.copy(|table, part| (table, part) != (id(orphan), "wdl"));
        let run = solved.run_in(db.path(), "verify --quick --json");
        assert_eq!(failed(&run.fails(3, &[orphan, "half a copy"])), [orphan]);
    }
}

#[test]
fn a_missing_successor_fails_unless_the_tables_are_named() {
    for (solved, gone, above) in [
        (GAME, "2-2-1-1", "1-2-2-1"),
        (CLOCKED_5_5, "3-4-0-0", "4-4"),
    ] {
        let db = solved.copy(|table, _| table != id(gone));
        let run = solved.run_in(db.path(), "verify --quick --json");
        assert_eq!(failed(&run.fails(3, &["mlyn generate"])), [gone]);
        solved
            .run_in(db.path(), &format!("verify --quick --table {above}"))
            .ok();
    }
}

#[test]
fn a_cut_or_damaged_book_fails() {
    let db = GAME.copy(|_, _| true);
    let path = db.path().join("nine").join("three.book");
    mlyn(
        &GAME.db(),
        &["book", "--men", "3", "--out", path.to_str().unwrap()],
    )
    .ok();
    let run = GAME.run_in(db.path(), "verify --quick").ok();
    assert!(run.stdout.contains("three.book ok"), "{run:?}");
    let book = fs::read(&path).unwrap();
    let flipped = |at: usize| {
        let mut bytes = book.clone();
        bytes[at] ^= 1;
        bytes
    };
    let cut = |length: usize| book[..length].to_vec();
    let last = book.len() - 1;
    for bytes in [
        cut(0),
        cut(last),
        flipped(30),
        flipped(last / 2),
        flipped(last),
    ] {
        fs::write(&path, bytes).unwrap();
        let run = GAME.run_in(db.path(), "verify --quick --json");
        assert_eq!(failed(&run.fails(4, &["three.book"])), [Json::Null]);
    }
    let run = GAME
        .run_in(db.path(), "verify --quick --all")
        .fails(4, &["three.book"]);
    assert!(!run.stdout.contains("passed"), "{run:?}");
    GAME.run_in(db.path(), "verify --quick --table 3-3").ok();
}

#[test]
fn whole_copies_of_less_than_everything_pass() {
    let passes = |solved: Solved, wanted: fn(TableId, &str) -> bool| {
        solved
            .run_in(solved.copy(wanted).path(), "verify --quick")
            .ok();
    };
    passes(GAME, |table, _| !table.has_hands());
    // As after --drop-depths.
    passes(GAME, |table, part| !table.has_hands() || part == "wdl");
    passes(CLOCKED_5_5, |_, part| part == "wdl");
    passes(QUIET_5_4, |table, _| table.most_men() <= 4);

    let copy = scratch();
    mlyn(
        &GAME.db(),
        &["pack", "--wdl-only", "--out", copy.path().to_str().unwrap()],
    )
    .ok();
    GAME.run_in(copy.path(), "verify --quick --all").ok();
}
