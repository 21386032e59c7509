//! The engine's commands, options and answers to bad lines.

use mlyn::engine::{Client, Engine, MAX_LINE_BYTES, Request};
use mlyn::{Notation, Rules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

use crate::common::{copy_of_small_db, mlyn, mlyn_with_input, scratch, small_db};
use crate::engine_games::Session;

pub const WIN_IN_ONE: &str = "position fen a1,d1,g4 b2,c3,d3 w";
pub const STRICT: &str = "setoption name StrictFailurePolicy value true";

/// The engine's answers to a script. Five men a side keep it out of the books.
pub fn answers(script: impl AsRef<[u8]>) -> String {
    mlyn_with_input(
        &small_db("nine"),
        &["engine", "--men", "5"],
        script.as_ref(),
    )
    .ok()
    .stdout
}

pub fn options(settings: &str) -> String {
    let set = |setting: &str| format!("setoption name {}\n", setting.replace('=', " value "));
    settings.split_whitespace().map(set).collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

pub fn objects(text: &str, tag: &str) -> Vec<Json> {
    let prefix = format!("info string {tag} ");
    let found = text.lines().filter_map(|line| line.strip_prefix(&prefix));
    found
        .map(|json| serde_json::from_str(json).unwrap())
        .collect()
}

#[test]
fn the_handshake_is_quiet_and_every_declared_default_is_accepted() {
    let text = answers(
        "uci\r\nucinewgame\rposition startpos\nsetoption name Skill Level value 3\nisready",
    );
    assert!(text.starts_with("id name mlyn ") && text.ends_with("\nuciok\nreadyok\n"));
    let mut script = String::new();
    for line in text
        .lines()
        .filter_map(|line| line.strip_prefix("option name "))
    {
        let words: Vec<&str> = line.split(' ').collect();
        script += &format!("setoption name {} value {}\n", words[0], words[4]);
    }
    assert!(script.lines().count() > 20);
    assert!(
        answers(script)
            .lines()
            .all(|line| line.starts_with("info string warning"))
    );
    mlyn(scratch().path(), &["engine", "--json"]).fails(2, &["--json"]);
}

#[test]
fn other_rules_are_refused_by_name() {
    for setting in [
        "MayRemoveMultiple=true",
        "flyPieceCount=4",
        "StalemateAction=2",
        "BoardFullAction=1",
        "LeapCaptureEnabled=true",
        "MayMoveInPlacingPhase=true RestrictRepeatedMillsFormation=true",
    ] {
        let name = setting
            .rsplit(' ')
            .next()
            .unwrap()
            .split('=')
            .next()
            .unwrap();
        assert_has(
            &answers(options(setting)),
            &[&format!("info string refused: {name} ")],
        );
        let strict = answers(format!("{STRICT}\n{}go depth 1", options(setting)));
        assert_eq!(
            objects(&strict, "sanmill_error")[0]["code"],
            "unsupported_rules"
        );
        assert!(!strict.contains("bestmove"));
    }
    let undone = options("OneTimeUseMill=true OneTimeUseMill=false");
    assert_has(
        &answers(format!("{STRICT}\n{undone}go depth 1")),
        &["bestmove "],
    );
}

#[test]
fn bad_lines_get_an_info_string_and_the_session_goes_on() {
    let long = "x".repeat(MAX_LINE_BYTES + 10);
    for (line, message, position) in [
        (
            &b"bestmove \xFF\x1b"[..],
            "unknown command: best move",
            "a1,d1,g4",
        ),
        (long.as_bytes(), "longer than the limit", "a1,d1,g4"),
        (b"setoption", "write setoption name", "a1,d1,g4"),
        (
            b"setoption name Colour value red",
            "unknown option: \"Colour\"",
            "a1,d1,g4",
        ),
        (
            b"setoption name PiecesCount value 13",
            "takes 3 to 12",
            "a1,d1,g4",
        ),
        (b"position", "write position startpos", "- - w 5 5"),
        (
            b"position fen a1 a1 w moves d6",
            "using the start position",
            "- - w 5 5",
        ),
        (
            b"position startpos moves a1 b2 a1 d6",
            "action 3: a1 is illegal",
            "a1 b2 w 4 4",
        ),
    ] {
        let text = answers([WIN_IN_ONE.as_bytes(), line, b"d"].join(&b'\n'));
        assert_has(text.lines().next().unwrap(), &["info string ", message]);
        assert!(text.lines().last().unwrap().starts_with(position), "{text}");
        assert_eq!(text.matches("info string").count(), 1);
    }
    let text = answers(format!("{WIN_IN_ONE}\ngo depth many"));
    assert_has(&text, &["depth takes a whole number", "bestmove g4-g1\n"]);
}

#[test]
fn queries_describe_the_position_from_whites_side() {
    let black_wins = "position fen b2,c3,d3 a1,d1,g4 b moves g4-g1";
    let text = answers(format!(
        "{black_wins}\nmoves\neval\nfen\nstatejson\n{black_wins} xb2\ngo\nstatejson"
    ));
    assert_has(
        &text,
        &[
            "moves xb2 xc3 xd3\n",
            "info eval score mate -1\n",
            " b m r 3 0 3 0 0 1 ",
            "bestmove none\n",
        ],
    );
    let states = objects(&text, "sanmill_state");
    assert_eq!(
        (&states[0]["action"], &states[0]["logical_ply_count"]),
        (&json!("remove"), &json!(0))
    );
    assert_eq!(
        (&states[1]["status"], &states[1]["winner"]),
        (&json!("terminal"), &json!("black"))
    );
    let top = answers(format!("{WIN_IN_ONE}\ngo topn 3"));
    assert_has(
        &top,
        &["info topn rank 1 move g4-g1 score mate 1\n", "rank 3 "],
    );
    assert_eq!(
        (
            top.matches("topn").count(),
            top.matches(" move g4-g1").count()
        ),
        (3, 1)
    );
}

#[test]
fn the_strict_policy_fails_closed_and_gives_whole_turns() {
    let text = answers(format!(
        "{STRICT}\nposition startpos moves a7 a7\ngo\n{WIN_IN_ONE}\ngo logical\ngo logical nodes 9"
    ));
    let errors = objects(&text, "sanmill_error");
    let codes: Vec<&Json> = errors.iter().map(|error| &error["code"]).collect();
    assert_eq!(
        codes,
        [
            "position_history_illegal_action",
            "position_unavailable",
            "logical_go_protocol_error"
        ]
    );
    assert_eq!(
        (&errors[0]["action_index"], &errors[0]["token"]),
        (&json!(1), &json!("a7"))
    );
    let turn = &objects(&text, "sanmill_logical_turn")[0];
    assert_eq!(
        (&turn["full_turn_actions"], &turn["winner"]),
        (&json!(["g4-g1", "xb2"]), &json!("white"))
    );
    assert!(!text.contains("bestmove"));
}

#[test]
fn a_search_hears_isready_and_stop() {
    let mut session = Session::start(scratch().path(), &["--men", "5"]);
    for go in [
        "go infinite",
        "go movetime 100000000",
        &format!("{WIN_IN_ONE}\ngo infinite"),
    ] {
        session.assert_listens(go);
    }
    assert_has(&answers("go infinite"), &["bestmove "]);
    assert_has(
        &answers("go wtime -5 btime 0\ngo nodes 500"),
        &["nodes 500 bestmove"],
    );
}

#[test]
fn with_no_effort_it_plays_the_first_drawing_move_that_probe_lists() {
    let db = small_db("nine");
    let listing = mlyn(
        &db,
        &[
            "find",
            "--table",
            "3-4",
            "--outcome",
            "draw",
            "--sample",
            "30",
        ],
    )
    .ok();
    let probed = mlyn_with_input(
        &db,
        &["probe", "--json", "--shares", "--file", "-"],
        listing.stdout.as_bytes(),
    );
    let mut session = Session::start(&db, &[]);
    session.ask("setoption name Effort value 0\nisready", "readyok");
    for answer in probed.ok().json_lines() {
        let position = answer["position"].as_str().unwrap();
        let said = session
            .ask(&format!("position fen {position}\ngo"), "bestmove")
            .concat();
        let first = answer["moves"][0]["move"]
            .as_str()
            .unwrap()
            .split('x')
            .next()
            .unwrap();
        assert!(said.ends_with(&format!("bestmove {first}")), "{said}");
    }
}

#[test]
fn rings_sanmills_ban_and_a_damaged_table() {
    let run = |db: &std::path::Path, options: &[&str], script: &str| {
        mlyn_with_input(db, &[&["engine"], options].concat(), script.as_bytes())
            .ok()
            .stdout
    };
    let rings = run(
        &small_db("nine"),
        &["--notation", "rings"],
        "position fen E7,E6,E4 A7,R7,R6 w moves E4-E5\ngo",
    );
    assert_has(&rings, &["bestmove xA7\n"]);
    let lifted = "position fen a7,g7,b6,d6 c5,e5,c3,e3 w d6-d7 moves d6-d7 xc5\nd";
    let text = run(scratch().path(), &["--variant", "morabaraba"], lifted);
    assert_has(
        &text,
        &["only Sanmill's ban allows d6-d7", "a7,b6,d7,g7 c3,e3,e5 b"],
    );
    let db = copy_of_small_db("nine", |file| file.starts_with("3-3-0-0"));
    std::fs::write(db.path().join("nine/3-3-0-0.wdl"), "junk").unwrap();
    let text = run(db.path(), &[], &format!("{WIN_IN_ONE}\ngo\n{STRICT}\ngo"));
    assert_has(
        &text,
        &["3-3-0-0.wdl", "bestmove g4-g1\n", "table_unreadable"],
    );
}

/// A client that stops every search at once.
struct Impatient(Vec<String>);

impl Client for Impatient {
    fn send(&mut self, line: &str) {
        self.0.push(line.into());
    }

    fn wants_stop(&mut self, _: bool) -> bool {
        true
    }

    fn await_stop(&mut self) {}
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_script_gets_one_move_for_each_go(
        script in prop::collection::vec((
            prop::sample::select(vec![
                "go", "position startpos moves", "position fen", "setoption name PiecesCount value",
                "setoption name", "statejson", "eval", "ucinewgame", "",
            ]),
            prop::collection::vec(prop::sample::select(vec![
                "a1", "d1", "g1", "b2", "xb2", "a1,d1,g1", "-", "w", "x", "3", "0", "-1", "depth",
                "wtime", "winc", "topn", "9223372036854775807", "value", "moves", "bestmove", "é",
            ]), 0..6),
        ), 0..12),
    ) {
        let db = scratch();
        let mut engine = Engine::new(db.path().into(), Rules::NINE, Notation::Grid, Default::default()).unwrap();
        for (head, words) in script {
            let (line, mut client) = (format!("{head} {}", words.join(" ")), Impatient(Vec::new()));
            prop_assert!(engine.respond(Request::parse(line.as_bytes()), &mut client));
            let moves = client.0.iter().filter(|line| line.contains("bestmove")).count();
            prop_assert_eq!(moves, usize::from(head == "go"));
        }
    }
}
