//! What Sanmill's clients send to the engine, and what they expect back.

use std::path::Path;

use mlyn::{Position, Rules};
use serde_json::{Value as Json, json};

use crate::common::{mlyn_with_input, position, scratch, small_db};
use crate::engine_games::{SANMILLS_MORABARABA, quiet_endgames};
use crate::engine_protocol::{STRICT, WIN_IN_ONE, answers, assert_has, objects, options};

const TWELVE: &str = "PiecesCount=12 HasDiagonalLines=true";
const MORABARABA: &str = "PiecesCount=12 HasDiagonalLines=true BoardFullAction=4 \
                          EndgameNMoveRule=10 RestrictRepeatedMillsFormation=true";
const LASKER: &str = "piecescount=10 MayMoveInPlacingPhase=TRUE";
/// Won under plain Morabaraba, but not within ten plies.
const LONG_WIN: &str = "position fen c4,d7,e4 b6,e5,f2 w";
const FULL_BOARD: &str = "position fen O@O@O@O@/@O@O@O@O/O@O@O@O@ w m s 12 0 12 0 0 0 0 13";

fn run(db: &Path, settings: &str, script: &str) -> String {
    let script = format!("{}{script}", options(settings));
    let run = mlyn_with_input(db, &["engine"], script.as_bytes());
    run.ok().stdout
}

fn state(settings: &str, position: &str) -> Json {
    let text = run(
        scratch().path(),
        settings,
        &format!("{position}\nstatejson"),
    );
    objects(&text, "sanmill_state").remove(0)
}

fn fields<const N: usize>(object: &Json, names: [&str; N]) -> Json {
    json!(names.map(|name| object.get(name).expect(name)).to_vec())
}

/// Three men a side, White to move, after `count` quiet plies.
fn three_each(phase: &str, count: u32) -> String {
    format!("********/@*@**@**/*O**OO** w {phase} 3 0 3 0 0 0 -1 -1 -1 -1 0 {count} 70 ids:nodes")
}

#[test]
fn the_presets_select_the_tournament_rules() {
    let probe = "position fen a1,d1,g4,a7,d7 b2,c3,d3,f6,e5 w\ngo depth 1";
    for (settings, rules) in [
        ("", "--variant nine --clock 100"),
        (LASKER, "--variant lasker --clock 100"),
        (TWELVE, "--variant twelve --clock 100 --full-board loss"),
        (
            MORABARABA,
            "--variant morabaraba --no-return sanmill --clock 100 --endgame-clock 10",
        ),
        (
            "Variant=eleven endgame-clock=20 no_return=off",
            "--variant twelve --men 11 --clock 100 --endgame-clock 20",
        ),
    ] {
        let text = run(
            scratch().path(),
            &format!("NMoveRule=100 {settings}"),
            probe,
        );
        assert_has(&text, &[&format!("generate {rules} --table"), "bestmove "]);
        assert!(!text.contains("refused") && !text.contains("unknown"));
    }
    let names = ["side_to_move", "winner", "outcome_reason_code"];
    assert_eq!(
        [TWELVE, MORABARABA].map(|preset| fields(&state(preset, FULL_BOARD), names)),
        [
            json!([null, "black", "lose_full_board"]),
            json!([null, null, "draw_full_board"])
        ]
    );
    let too_long = run(scratch().path(), "NMoveRule=150", "isready");
    assert_has(&too_long, &["warning: mlyn plays without NMoveRule 150"]);
}

#[test]
fn plain_tables_stand_in_for_exact_ones_with_one_warning() {
    let script = format!("{LONG_WIN}\ngo\ngo\neval");
    let exact = run(&quiet_endgames(SANMILLS_MORABARABA), MORABARABA, &script);
    assert_has(&exact, &["table: a draw", "eval score cp 0"]);
    assert!(!exact.contains("warning"), "{exact}");
    let plain = run(&small_db("morabaraba"), MORABARABA, &script);
    assert_has(&plain, &["no move limit", "eval score mate 6"]);
    assert_eq!(plain.matches("warning").count(), 1, "{plain}");
    let book = run(scratch().path(), "Variant=eleven no-return=sanmill", "go");
    assert_has(&book, &["lifts the ban", "book: White wins in 47"]);
    let unclocked = run(&small_db("nine"), "NMoveRule=0 EndgameNMoveRule=0", &script);
    assert!(!unclocked.contains("warning"), "{unclocked}");
}

#[test]
fn only_a_clock_that_was_named_ends_the_game() {
    let at = |count, moves| format!("position fen {} moves {moves}", three_each("m s", count));
    let unnamed = run(
        &small_db("nine"),
        "",
        &format!("{}\nfen\ngo", at(99, "g7-d7 d6-d5")),
    );
    assert_has(&unnamed, &[" 0 101 71 ids:nodes", "table: "]);
    assert!(!unnamed.contains("illegal") && !unnamed.contains("bestmove draw"));
    for (settings, count, reason) in [
        ("NMoveRule=100", 99, "draw_fifty_move"),
        (MORABARABA, 9, "draw_endgame_fifty_move"),
    ] {
        let script = format!("{}\ngo\nstatejson", at(count, "g7-d7"));
        let text = run(scratch().path(), settings, &script);
        assert_has(&text, &["score cp 0 nodes 0 bestmove draw\n"]);
        let names = ["side_to_move", "no_capture_count", "outcome_reason_code"];
        let end = &objects(&text, "sanmill_state")[0];
        assert_eq!(fields(end, names), json!([null, count + 1, reason]));
        assert_eq!(state(settings, &at(count - 1, "g7-d7"))["terminal"], false);
    }
}

#[test]
fn a_fen_that_sanmill_drew_is_never_a_live_position() {
    let drawn = three_each("o ?", 10);
    let error = Position::parse(Rules::NINE, &drawn)
        .unwrap_err()
        .to_string();
    assert_has(&error, &["the game is over", "--endgame-clock"]);
    let clocked = position(Rules::NINE.with_endgame_clock(Some(10)).unwrap(), &drawn);
    assert_eq!(clocked.ending(), Some(mlyn::Ending::Clock));
    let text = answers(format!("position fen {drawn} moves g7-d7\nmoves\nfen\ngo"));
    let fen = format!("\nmoves\nfen {drawn}\n");
    assert_has(
        &text,
        &["the game is over; ignoring", &fen, "bestmove draw\n"],
    );
}

#[test]
fn fens_keep_the_count_the_move_number_and_the_phase_of_a_last_placement() {
    let last = "****@@**/*****@**/****OO*@ w p p 2 1 4 1 0 0 -1 -1 -1 -1 0 0 9 ids:nodes";
    let closed = "****@@**/*****@**/***OOO*@ w p r 3 0 4 1 1 0 -1 -1 -1 -1 0 0 9 ids:nodes";
    assert_eq!(
        state("", &format!("position fen {last} moves g1"))["fen"],
        closed
    );
    assert_eq!(position(Rules::NINE, closed).fen(), closed);
    for (moves, end) in [
        ("g4 e3", " b p r 3 0 5 0 0 1 -1 -1 -1 -1 0 0 9 ids:nodes"),
        (
            "g4 d7 g4-g1",
            " w m r 3 0 5 0 1 0 -1 -1 -1 -1 0 1 10 ids:nodes",
        ),
    ] {
        let state = state("", &format!("position fen {last} moves {moves}"));
        assert!(state["fen"].as_str().unwrap().ends_with(end), "{state}");
    }
}

#[test]
fn the_strict_protocol_has_sanmills_codes_and_fields() {
    let text = answers(format!(
        "{STRICT}\nposition fen junk\nstatejson\nposition\n{WIN_IN_ONE}\ngo logical nodes 9\n\
         {WIN_IN_ONE} moves g4-g7 b2-b4 g7-g4 b4-b2 g4-g7\nstatejson"
    ));
    let errors = objects(&text, "sanmill_error");
    assert_eq!(
        [&errors[0]["code"], &errors[1]["code"]],
        ["invalid_fen", "invalid_position_command"]
    );
    let states = objects(&text, "sanmill_state");
    assert_eq!(states[0]["position_error_code"], "invalid_fen");
    let counts = [
        "logical_plies_by_side",
        "no_capture_count",
        "repetition_current_count",
        "repetition_history_length",
        "snapshot_history_length",
    ];
    assert_eq!(fields(&states[1], counts), json!([[3, 2], 5, 2, 5, 5]));
    let names = [
        "resulting_side_to_move",
        "node_budget",
        "total_nodes",
        "removal_nodes",
    ];
    let turn = &objects(&text, "sanmill_logical_turn")[0];
    assert_eq!(fields(turn, names), json!([null, 9, 9, 0]));
}

#[test]
fn depth_0_leaves_the_depth_to_the_engine() {
    let last_line = |go: &str| answers(go).lines().last().unwrap().to_owned();
    let free = last_line("go depth 0 nodes 3000");
    assert_eq!(free, last_line("go nodes 3000"));
    assert!(!free.starts_with("info depth 1 "), "{free}");
}

#[test]
fn the_database_may_be_set_by_sanmills_name_and_a_missing_one_is_reported() {
    let (empty, db) = (scratch(), small_db("nine"));
    for name in ["Database", "PerfectDatabasePath"] {
        let with = |folder: &Path| {
            let set = format!("setoption name {name} value {}", folder.display());
            run(empty.path(), "", &format!("{set}\n{LONG_WIN}\ngo depth 1"))
        };
        let found = with(&db);
        assert!(
            found.contains("table: ") && !found.contains("exist"),
            "{found}"
        );
        assert_has(
            &with(&db.join("no such")),
            &["no such does not exist", "not covered"],
        );
    }
}

#[test]
fn the_points_of_old_versions_are_read() {
    let start = "position fen ********/********/******** w p p 0 9 0 9 0 0 0 1";
    let shown = |line: &str| run(scratch().path(), "", &format!("{line}\nd"));
    assert!(shown(&format!("{start} moves (3,6) (2,1) (3,5)")).ends_with("a1,d1 d6 b 7 8\n"));
    assert!(
        shown(&format!("{WIN_IN_ONE} moves (3,3)->(3,4) -(1,6)")).ends_with("g1 b2,d3 b 0 0\n")
    );
    assert_has(&shown(&format!("{start} moves (4,1)")), &["rings 1 to 3"]);
}

#[test]
fn in_sanmills_lasker_no_man_flies_while_another_is_in_hand() {
    let script = "position fen a1,d1 b2,c3,e5 w 1 0\nmoves\ngo topn 99";
    let db = small_db("lasker");
    let (ours, theirs) = (run(&db, "Variant=lasker", script), run(&db, LASKER, script));
    assert_eq!(ours.matches("a1-g7").count(), 2, "{ours}");
    assert!(!theirs.contains("a1-g7"), "{theirs}");
    assert_has(
        &theirs,
        &[
            "warning: Sanmill lets no side fly",
            "move a1-a4",
            "bestmove g1",
        ],
    );
}
