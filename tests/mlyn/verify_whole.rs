//! The full check: bans, tables that share a pass, little memory, and going on after a kill.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use mlyn::store::Folder;
use mlyn::{Outcome, Rules};
use serde_json::Value as Json;

use crate::common::{command, mlyn};
use crate::forgery::{Forgery, quiet};
use crate::solved::{ALL_BANS, CLOCKED_5_5, QUIET_5_4, Solved};

const FOUR_MEN: Solved = Solved(
    "--variant twelve",
    "--table 0-0-4-4 --table 2-2-1-1 --distance capture",
);

fn texts(lines: &[Json], field: &str) -> Vec<String> {
    let text = |line: &Json| line[field].as_str().unwrap_or("-").to_owned();
    lines.iter().map(text).collect()
}

/// Makes a draw of the last slot that is not one.
fn forge_a_draw(db: &Path, rules: Rules, table: &str) {
    let folder = Folder::new(db, rules.rule_set());
    let mut forgery = Forgery::read(&folder, table);
    let decided = forgery
        .values
        .iter_mut()
        .rfind(|value| value.outcome() != Outcome::Draw);
    *decided.unwrap() = mlyn::Value::DRAW;
    forgery.write(&folder);
}

/// A ban outlives its mill in 7-4, and a position with both sides banned decides a value in 6-6.
#[test]
fn the_solver_and_the_stream_agree_on_every_kind_of_ban() {
    for (solved, tables) in [
        (ALL_BANS, "--table 7-4 --table 6-6"),
        (CLOCKED_5_5, "--table 5-4"),
    ] {
        let lines = solved
            .run(&format!("verify --json {tables}"))
            .ok()
            .json_lines();
        assert!(
            texts(&lines, "method")
                .iter()
                .all(|method| method == "stream")
        );
        assert!(
            lines
                .iter()
                .all(|line| line["shuttles"]["mover"].as_u64() > Some(0))
        );
    }
}

#[test]
fn with_little_memory_the_slots_are_checked_one_by_one() {
    let [streamed, by_slot] = [("1G", "stream"), ("16M", "slots")].map(|(memory, method)| {
        let run = QUIET_5_4
            .run(&format!("verify --json --table 5-3 --memory {memory}"))
            .ok();
        assert_eq!(run.stderr.contains("slot by slot"), method == "slots");
        let mut line = run.json();
        assert_eq!(line["method"].take(), method);
        line
    });
    assert_eq!(streamed, by_slot);
}

#[test]
fn of_the_tables_that_share_a_pass_only_the_wrong_one_fails() {
    let tables = "verify --json --table 2-2-1-1 --table 2-2-2-2";
    FOUR_MEN.run(tables).ok();
    for wrong in ["2-2-1-1", "2-2-2-2"] {
        let db = FOUR_MEN.copy(|_, _| true);
        forge_a_draw(db.path(), FOUR_MEN.rules(), wrong);
        let run = FOUR_MEN
            .run_in(db.path(), tables)
            .fails(4, &["stored as a draw"]);
        for line in run.json_lines() {
            assert_eq!(line["ok"], line["table"] != wrong, "{line}");
        }
    }
}

#[test]
fn a_distance_too_long_for_a_byte_is_not_taken_on_trust() {
    let db = FOUR_MEN.copy(|_, _| true);
    let folder = Folder::new(db.path(), FOUR_MEN.rules().rule_set());
    let mut forgery = Forgery::read(&folder, "3-3");
    let won = forgery
        .values
        .iter_mut()
        .rfind(|value| value.outcome() == Outcome::Win);
    *won.unwrap() = quiet(Outcome::Win, 200);
    forgery.write(&folder);
    FOUR_MEN
        .run_in(db.path(), "verify --table 3-3")
        .fails(4, &["quiet 200"]);
}

#[test]
fn a_killed_check_goes_on_where_it_was_unless_the_tables_have_changed() {
    let db = QUIET_5_4.copy(|_, _| true);
    let args = ["verify", "--variant", "morabaraba", "--json"];
    // 5-4 needs what 5-3 hands on, and is far from done when 5-3 has passed.
    let kill_after_5_3 = || {
        let mut command = command(db.path(), &args);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("\"5-3-0-0\"")));
        child.kill().unwrap();
        child.wait().unwrap();
    };
    let notebook = db.path().join(".verify-morabaraba");
    kill_after_5_3();
    let method_of = |table: &str| {
        let run = mlyn(db.path(), &[&args[..], &["--table", table]].concat());
        texts(&run.json_lines(), "method").remove(0)
    };
    // A smaller run leaves the notes of the larger.
    assert_eq!(method_of("4-3"), "resumed");
    forge_a_draw(db.path(), Rules::MORABARABA, "3-4");
    assert_ne!(method_of("4-3"), "resumed");
    QUIET_5_4.copy_into(db.path(), |table, _| table.counts() == [3, 4, 0, 0]);

    std::fs::write(notebook.join("records"), "damaged").unwrap();
    let lines = mlyn(db.path(), &args).ok().json_lines();
    let methods = texts(&lines, "method");
    assert_eq!(
        [&methods[0], &methods[methods.len() - 1]],
        ["resumed", "stream"]
    );
    assert!(!notebook.exists());
    assert_eq!(method_of("3-3"), "stream");
}

#[test]
fn the_plan_gives_the_memory_in_which_a_job_streams() {
    let plan = QUIET_5_4
        .run("plan --json --table 5-4 --distance capture --threads 2")
        .ok();
    let check = &plan.json_lines().pop().unwrap()["verify"];
    assert!(check["cpu_seconds"].as_f64() > Some(0.0) && check["sample_memory"].as_u64() > Some(0));
    let run = QUIET_5_4.run(&format!(
        "verify --json --table 5-4 --threads 2 --memory {}",
        check["memory"]
    ));
    assert_eq!(run.ok().json()["method"], "stream");
}
