//! `verify` on quiet distances, clocks and the full board.

use mlyn::index::{Stats, TableId};
use mlyn::store::Folder;
use mlyn::{Outcome, Position, Rules, Side, Value};
use tempfile::TempDir;

use crate::forgery::{Forgery, quiet};
use crate::solved::{CLOCKED_5_5, CLOCKED_HANDICAP, CLOCKED_LASKER, QUIET_5_4, Solved, TEN_PLIES};

const DEPTHS_5_4: Solved = Solved("--variant morabaraba", "--table 5-4");

/// A copy of the tables up to the size of one, which is changed.
fn forged(solved: Solved, table: &str, change: impl FnOnce(&mut Forgery)) -> TempDir {
    let men = |table: TableId| table.totals().iter().sum::<u8>();
    let db = solved.copy(|other, _| men(other) <= men(table.parse().unwrap()));
    let folder = Folder::new(db.path(), solved.rules().rule_set());
    let mut forgery = Forgery::read(&folder, table);
    change(&mut forgery);
    forgery.write(&folder);
    db
}

/// Changes the first slot that holds `right`, and expects that slot to be named.
fn assert_caught(solved: Solved, table: &str, right: Value, wrong: Value, words: &[&str]) {
    let mut slot = 0;
    let db = forged(solved, table, |table| {
        slot = table.values.iter().position(|&v| v == right).unwrap();
        table.values[slot] = wrong;
    });
    let run = solved.run_in(db.path(), &format!("verify --table {table}"));
    run.fails(4, words).fails(4, &[&format!("(slot {slot})")]);
}

#[test]
fn true_tables_pass_by_sample_and_in_full() {
    for (solved, in_full) in [
        (QUIET_5_4, "--table 3-3"),
        (CLOCKED_5_5, "--table 3-3 --table 4-3 --table 2-2-2-2"),
        (TEN_PLIES, "--table 3-3"),
        (CLOCKED_LASKER, ""),
        (CLOCKED_HANDICAP, ""),
    ] {
        for line in solved.run("verify --sample 8000 --json").ok().json_lines() {
            assert_eq!([&line["quiet"], &line["depths"]], [true, false], "{line}");
        }
        let full = solved.run(&format!("verify --json {in_full}")).ok();
        for line in full.json_lines() {
            assert_eq!(line["checked"], line["slots"]);
        }
    }
}

#[test]
fn a_full_board_passes_only_under_its_own_reading() {
    let lost = Solved(
        "--variant twelve --full-board loss",
        "--table 12-12 --distance capture",
    );
    lost.run("verify --table 12-12").ok();
    let db = forged(lost, "12-12", |table| table.values[5] = Value::DRAW);
    let words = ["stored as a draw, but its moves make it a loss"];
    lost.run_in(db.path(), "verify --table 12-12")
        .fails(4, &words);
}

#[test]
fn a_quiet_distance_that_is_one_off_is_caught() {
    for (table, outcome, right, wrong) in [
        ("3-4", Outcome::Win, 0, 1),
        ("3-4", Outcome::Win, 2, 0),
        ("3-4", Outcome::Win, 2, 3),
        ("4-3", Outcome::Loss, 3, 2),
        ("4-3", Outcome::Loss, 3, 4),
    ] {
        let words = format!(
            "stored as a {outcome} with quiet {wrong}, but its moves make it a {outcome} with \
             quiet {right},"
        );
        let [right, wrong] = [right, wrong].map(|plies| quiet(outcome, plies));
        assert_caught(QUIET_5_4, table, right, wrong, &["-0-0.quiet", &words]);
    }
}

#[test]
fn a_wrong_outcome_is_caught_in_a_placing_table_that_has_no_distances() {
    let (win, words) = (quiet(Outcome::Win, 0), ["3-3-1-1.wdl", "as a draw"]);
    assert_caught(CLOCKED_5_5, "3-3-1-1", win, Value::DRAW, &words);
    assert_caught(CLOCKED_5_5, "3-3-1-1", Value::DRAW, win, &["it a draw,"]);
}

#[test]
fn a_value_on_the_wrong_side_of_the_clock_is_caught() {
    let last_win = quiet(Outcome::Win, 8);
    assert_caught(
        TEN_PLIES,
        "3-4",
        last_win,
        Value::DRAW,
        &["it a win with quiet 8,"],
    );

    let unclocked = Folder::new(&QUIET_5_4.db(), Rules::MORABARABA.rule_set());
    let late = quiet(Outcome::Win, 10);
    let values = Forgery::read(&unclocked, "3-4").values;
    let slot = values.iter().position(|&value| value == late).unwrap();
    let db = forged(TEN_PLIES, "3-4", |table| table.values[slot] = late);
    let words = [
        "3-4-0-0.wdl",
        "win with quiet 10, but its moves make it a draw",
    ];
    TEN_PLIES
        .run_in(db.path(), "verify --table 3-4")
        .fails(4, &words);
}

#[test]
fn one_value_that_ignores_a_ban_is_caught() {
    for solved in [QUIET_5_4, CLOCKED_5_5] {
        let (tablebase, mut slot) = (solved.tablebase(), 0);
        let wins_but_for_the_ban = |(mover, other)| {
            let builder = Position::builder(solved.rules()).men(Side::White, mover);
            let position = builder.men(Side::Black, other).build().unwrap();
            let mut replies = position.legal_moves().map(|mv| position.play_unchecked(mv));
            let is_lost = |reply| tablebase.probe_outcome(&reply).unwrap() == Outcome::Loss;
            replies.any(|reply| reply.has_ban() && is_lost(reply.without_bans()))
        };
        let db = forged(solved, "5-4", |table| {
            let layout = table.header.table.layout();
            let mut slots = table
                .values
                .iter()
                .zip(layout.unrank_range(0..layout.slots()));
            let found = slots.position(|(&v, men)| v == Value::DRAW && wins_but_for_the_ban(men));
            slot = found.unwrap();
            table.values[slot] = quiet(Outcome::Win, 0);
        });
        let words = ["5-4-0-0.wdl", &format!("(slot {slot})"), "make it a draw"];
        solved
            .run_in(db.path(), "verify --table 5-4")
            .fails(4, &words);
    }
}

#[test]
fn wrong_statistics_of_quiet_distances_are_caught() {
    type Change = fn(&mut Stats);
    let changes: [(Change, &str); 2] = [
        (
            |stats| stats.longest_win = Some(7),
            "longest quiet distance of a win",
        ),
        (
            |stats| stats.distance_total += 1,
            "total of quiet distances",
        ),
    ];
    for (table, (change, words)) in ["3-2-0-1", "2-3-1-0"].into_iter().zip(changes) {
        let db = forged(CLOCKED_HANDICAP, table, |table| {
            change(&mut table.header.stats)
        });
        let run = CLOCKED_HANDICAP.run_in(db.path(), &format!("verify --table {table}"));
        run.fails(4, &[words]);
    }
}

#[test]
fn a_table_with_both_kinds_of_distance_has_both_checked() {
    let three = |table: TableId| table.most_men() == 3;
    let with_depths = |db: TempDir| {
        DEPTHS_5_4.copy_into(db.path(), |table, part| three(table) && part == "depth");
        QUIET_5_4.run_in(db.path(), "verify --json")
    };
    let line = with_depths(QUIET_5_4.copy(|table, _| three(table)))
        .ok()
        .json();
    assert_eq!([&line["quiet"], &line["depths"]], [true, true]);
    assert!(line["hash"]["quiet"].is_string() && line["hash"]["depth"].is_string());

    let slower = forged(QUIET_5_4, "3-3", |table| {
        let win = table
            .values
            .iter()
            .position(|v| v.outcome() == Outcome::Win);
        table.values[win.unwrap()] = quiet(Outcome::Win, 40);
    });
    with_depths(slower).fails(4, &["3-3-0-0.quiet"]);

    // The header of the outcomes speaks of quiet distances, so only this file's own can be wrong.
    let db = forged(DEPTHS_5_4, "3-3", |table| {
        table.header.stats.distance_total += 1
    });
    QUIET_5_4.copy_into(db.path(), |table, _| three(table));
    QUIET_5_4
        .run_in(db.path(), "verify")
        .fails(4, &["3-3-0-0.depth", "total of plies"]);
}

#[test]
fn without_quiet_distances_outcomes_can_be_checked_unless_a_clock_runs() {
    let lacking = |table: TableId, part: &str| (table.mover, table.other, part) != (3, 4, "quiet");
    let run = QUIET_5_4
        .run_in(QUIET_5_4.copy(lacking).path(), "verify --sample 2000")
        .ok();
    assert!(
        run.stdout
            .contains("a table it leads to has no quiet distances"),
        "{run:?}"
    );

    let db = CLOCKED_5_5.copy(lacking);
    CLOCKED_5_5.run_in(db.path(), "verify --quick").ok();
    for table in ["3-4", "4-3", "5-4"] {
        let run = CLOCKED_5_5.run_in(db.path(), &format!("verify --sample 9 --table {table}"));
        run.fails(3, &["3-4-0-0.quiet", "mlyn generate"]);
    }
    CLOCKED_5_5
        .run_in(db.path(), "verify --sample 2000 --table 4-4")
        .ok();
}

#[test]
fn generate_checks_quiet_distances_as_it_adds_them() {
    let db = DEPTHS_5_4.copy(|table, _| table.most_men() == 3);
    for solved in [QUIET_5_4, TEN_PLIES] {
        let generate = "generate --table 3-3 --distance capture --verify all";
        solved.run_in(db.path(), generate).ok();
        let line = solved
            .run_in(db.path(), "verify --quick --json")
            .ok()
            .json();
        let stats = solved.run("stats --table 3-3 --json").ok().json();
        assert_eq!(line["hash"]["quiet"], stats["hash"]["quiet"]);
    }
}
