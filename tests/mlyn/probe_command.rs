//! `mlyn probe` and `mlyn stats`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value as Json, json};

use crate::common::{
    command, copy_of_small_db, generated, mlyn, mlyn_with_input, scratch, small_db,
};

const MATE: &str = "a1,d1,g4 b2,c3,d3 w";

fn three_men() -> tempfile::TempDir {
    copy_of_small_db("nine", |name| name.starts_with("3-3-0-0."))
}

fn probe_lines(db: &Path, input: &[u8]) -> (i32, Vec<Json>) {
    let run = mlyn_with_input(db, &["probe", "--file", "-", "--json", "--no-moves"], input);
    (run.code, run.json_lines())
}

#[test]
fn json_has_the_documented_fields_in_order() {
    let run = mlyn(&small_db("nine"), &["probe", MATE, "--json"]).ok();
    let start = r#"{"rules":"nine","position":"a1,d1,g4 b2,c3,d3 w 0 0","source":"table","outcome":"win","plies":1,"quiet":null,"moves":[{"move":"g4-g1xb2","outcome":"win","plies":1,"quiet":0},"#;
    assert!(run.stdout.starts_with(start), "{}", run.stdout);
    let answer = run.json();
    assert_eq!(answer["moves"].as_array().unwrap().len(), 3 * 18 + 2);
    let by_fen = mlyn(
        &small_db("nine"),
        &["probe", answer["fen"].as_str().unwrap(), "--json"],
    );
    assert_eq!(by_fen.ok().json(), answer);
    let bare = mlyn(&small_db("nine"), &["probe", MATE, "--json", "--no-moves"]);
    assert_eq!(bare.ok().json().get("moves"), None);
}

#[test]
fn people_see_the_board_the_variant_and_the_verdict() {
    let db = generated("--variant nine --men 3 --all");
    let text = mlyn(&db, &["probe", "- - w 3 3"]).ok().stdout;
    for part in [
        "Nine Men's Morris",
        "7  .-----------.-----------.",
        "White wins in 23 plies",
    ] {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
    let text = mlyn(scratch().path(), &["probe", "a1,d1 b2,c3,d3 w"])
        .ok()
        .stdout;
    assert!(
        text.contains("White has fewer than three men.\nBlack has won"),
        "{text}"
    );
}

#[test]
fn rings_are_read_and_printed() {
    let args = [
        "probe",
        "--json",
        "--notation",
        "rings",
        "e7,e6,e4 a7,r7,r6 w",
    ];
    let answer = mlyn(&small_db("nine"), &args).ok().json();
    assert_eq!(answer["position"], "E4,E6,E7 A7,R6,R7 w 0 0");
    assert_eq!(answer["moves"][0]["move"], "E4-E5xA7");
}

#[test]
fn a_pending_removal_is_answered_with_the_best_capture() {
    let fen = "****@@**/*****@**/***OOO*@ w m r 3 0 4 0 1 0 -1 -1 -1 -1 0 0 30 ids:nodes";
    let answer = mlyn(&small_db("nine"), &["probe", "--json", fen])
        .ok()
        .json();
    assert_eq!(answer["position"], "a1,d1,g1 a7,b2,c3,d3 w 0 0 x");
    let best = &answer["moves"][0];
    assert!(
        ["xc3", "xd3"].contains(&best["move"].as_str().unwrap()),
        "{answer}"
    );
    assert_eq!(
        (&best["outcome"], &best["plies"]),
        (&answer["outcome"], &answer["plies"])
    );
}

#[test]
fn without_depths_plies_are_null_and_people_are_warned() {
    let db = copy_of_small_db("nine", |name| name == "3-3-0-0.wdl");
    let answer = mlyn(db.path(), &["probe", MATE, "--json"]).ok().json();
    assert_eq!(
        (&answer["outcome"], &answer["plies"]),
        (&json!("win"), &Json::Null)
    );
    assert!(
        mlyn(db.path(), &["probe", MATE])
            .ok()
            .stdout
            .contains("need not make progress")
    );
    let stats = mlyn(db.path(), &["stats", "--json"]).ok().json();
    assert_eq!(stats["bytes"]["depth"], Json::Null);
}

#[test]
fn a_missing_table_is_exit_3_with_its_command_and_the_rule_sets_on_disk() {
    let words = ["mlyn generate --variant twelve --table 3-3-0-0", ": nine"];
    let run = mlyn(three_men().path(), &["probe", MATE, "--variant", "twelve"]);
    assert_eq!(run.fails(3, &words).stdout, "");
    let run = mlyn(three_men().path(), &["stats", "--json", "--up-to", "4"]);
    assert_eq!(
        run.fails(3, &["3-4-0-0", "3 of the selected"]).json()["table"],
        "3-3-0-0"
    );
}

#[test]
fn a_bad_file_is_exit_4_with_its_name_and_no_value() {
    let foreign = |name: &str| fs::read(small_db("twelve").join("twelve").join(name)).unwrap();
    for name in ["3-3-0-0.wdl", "3-3-0-0.depth"] {
        let db = three_men();
        let path = db.path().join("nine").join(name);
        let good = fs::read(&path).unwrap();
        let changed = |at: std::ops::Range<usize>, by: u8| {
            let mut bytes = good.clone();
            bytes[at].iter_mut().for_each(|byte| *byte ^= by);
            bytes
        };
        for (bytes, cause) in [
            (Vec::new(), "cut short"),
            (good[..good.len() - 1].to_vec(), "cut short"),
            (b"<html>Not found</html>".to_vec(), "not a mlyn table"),
            (foreign(name), "of twelve"),
            (changed(8..9, 1), "header is damaged"),
            (changed(50..51, 1), "header is damaged"),
            (changed(400..good.len(), 1), "is damaged"),
        ] {
            fs::write(&path, bytes).unwrap();
            let run = mlyn(db.path(), &["probe", MATE, "--json"]);
            assert_eq!(run.fails(4, &[name, cause]).stdout, "");
        }
        fs::write(&path, &good[..100]).unwrap();
        mlyn(db.path(), &["stats"]).fails(4, &[name]);
    }
}

#[test]
fn a_file_answers_every_line_and_ends_with_the_highest_code() {
    let input = format!("# a comment\n\n{MATE} # mate\r\nnonsense\na1,d1,g4,g7 b2,c3,d3 w\n{MATE}");
    let (code, lines) = probe_lines(three_men().path(), input.as_bytes());
    assert_eq!((code, lines.len()), (3, 4));
    assert_eq!((&lines[0]["plies"], &lines[0]), (&json!(1), &lines[3]));
    assert_eq!(
        (&lines[1]["line"], &lines[2]["line"]),
        (&json!(4), &json!(5))
    );
    assert!(lines[2]["error"].as_str().unwrap().contains("4-3-0-0"));
    let input = format!("{}\n********/********\n{MATE}\n", "a".repeat(1 << 20));
    let (code, lines) = probe_lines(three_men().path(), input.as_bytes());
    assert_eq!((code, lines.len(), &lines[2]["plies"]), (2, 3, &json!(1)));
}

#[test]
fn a_file_may_be_utf16_csv_or_json() {
    let db = three_men();
    let expected = probe_lines(db.path(), MATE.as_bytes());
    let marked = format!("\u{FEFF}{MATE}\r\n");
    for input in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
        format!("position,outcome\n\"{MATE}\",win\n,\n").into(),
        format!("sep=;\r\nOutcome;Position\r\nwin;{MATE}\r\n").into(),
        format!("position\tplies\n{MATE}\t1\n").into(),
        format!("position\n{MATE}\n").into(),
        format!("{}\n", expected.1[0]).into(),
    ] {
        assert_eq!(probe_lines(db.path(), &input), expected);
    }
}

#[test]
fn stdin_is_answered_line_by_line_and_a_closed_pipe_ends_quietly() {
    let mut child = command(&small_db("nine"), &["probe", "--file", "-", "--json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        writeln!(stdin, "{MATE}").unwrap();
        assert!(answers.next().unwrap().unwrap().contains("g4-g1xb2"));
    }
    drop(answers);
    writeln!(stdin, "{MATE}").unwrap();
    drop(stdin);
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &b""[..])
    );
}

#[test]
fn stats_give_the_known_counts_and_the_sizes_on_disk() {
    let db = small_db("nine");
    let run = mlyn(&db, &["stats", "--table", "3-3", "--json"]).ok();
    let start = r#"{"rules":"nine","table":"3-3-0-0","positions":{"win":2232160,"draw":4112,"loss":455648},"classes":{"win":140621,"draw":269,"loss":28736},"deepest":{"win":25,"loss":26},"plies_total":12952072,"hash":{"wdl":""#;
    assert!(run.stdout.starts_with(start), "{}", run.stdout);
    let size = fs::metadata(db.join("nine/3-3-0-0.wdl")).unwrap().len();
    assert_eq!(run.json()["bytes"]["wdl"], size);
    let never_lost = mlyn(&db, &["stats", "--table", "3-4", "--json"])
        .ok()
        .json();
    assert_eq!(never_lost["deepest"], json!({"win": 33, "loss": null}));
    let whole_game = mlyn(&db, &["stats", "--men", "4", "--all", "--json"]).ok();
    assert_eq!(
        whole_game.stdout,
        mlyn(&db, &["stats", "--json"]).ok().stdout
    );
    assert!(mlyn(&db, &["stats"]).ok().stdout.contains("2,232,160"));
    let empty = mlyn(scratch().path(), &["stats", "--json"]).ok();
    assert!(empty.stdout.is_empty() && empty.stderr.contains("mlyn generate"));
}
