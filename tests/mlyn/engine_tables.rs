//! The engine with tables that are damaged, cut, or out of reach in the time that it has.

use std::fs;

use crate::common::{copy_of_small_db, mlyn_with_input, small_db};
use crate::engine_games::{Session, quiet_endgames};
use crate::engine_protocol::{STRICT, assert_has, objects};

const THREE_EACH: &str = "position fen c4,d7,e4 b6,e5,f2 w";
const DRAWN: &str = "position fen a1,d1,g4,b6 c3,d3,e4,a7 w";

#[test]
fn eval_gives_no_score_from_a_damaged_table() {
    let db = copy_of_small_db("nine", |file| file.starts_with("3-3-0-0"));
    fs::write(db.path().join("nine/3-3-0-0.wdl"), "junk").unwrap();
    let script = format!("{THREE_EACH}\neval\n{STRICT}\neval");
    let run = mlyn_with_input(db.path(), &["engine"], script.as_bytes());
    let text = run.ok().stdout;
    assert_has(&text, &["info string eval: ", "3-3-0-0.wdl"]);
    assert_eq!(
        objects(&text, "sanmill_error")[0]["code"],
        "table_unreadable"
    );
    assert!(!text.contains("score"), "{text}");
}

#[test]
fn a_file_that_is_cut_while_it_is_open_is_an_error_and_no_crash() {
    let db = copy_of_small_db("nine", |file| file.contains("-0-0."));
    let mut session = Session::start(db.path(), &[]);
    let mut eval = |men: &str| {
        let script = format!("position fen {men} w\neval\nisready");
        session.ask(&script, "readyok").concat()
    };
    assert_has(&eval("a7,d7,g4,a1 g7,g1,d1,a4"), &["info eval score"]);
    for file in fs::read_dir(db.path().join("nine")).unwrap() {
        let file = fs::OpenOptions::new()
            .write(true)
            .open(file.unwrap().path());
        file.unwrap().set_len(0).unwrap();
    }
    assert_has(
        &eval("b6,d6,c5,a1 e3,f2,d2,g7"),
        &["info string eval: ", "4-4-0-0"],
    );
    assert_has(
        &session.ask("go depth 2", "bestmove").concat(),
        &["4-4-0-0"],
    );
}

#[test]
fn a_proof_keeps_to_its_time_and_its_capture_needs_none() {
    let db = quiet_endgames("--variant morabaraba");
    let mut session = Session::start(&db, &["--variant", "morabaraba", "--men", "4"]);
    let mut said = |go: &str| session.ask(go, "bestmove").concat();
    assert_has(&said("go movetime 0"), &["not proved in time"]);
    let mill = "position fen b6,d6,e5 a1,d5,f2 w 1 1";
    let proved = said(&format!("{mill}\ngo movetime 100000"));
    assert_has(&proved, &["search: White wins", "bestmove f6"]);
    let capture = said(&format!("{mill} moves f6\ngo movetime 0"));
    assert_has(&capture, &["search: White wins", "bestmove xd5"]);
}

#[test]
fn a_proof_hears_isready_and_stop() {
    let db = quiet_endgames("--variant morabaraba");
    let mut session = Session::start(&db, &["--variant", "morabaraba", "--men", "4"]);
    session.assert_listens("go infinite");
}

#[test]
fn a_long_search_for_chances_hears_isready_and_stop() {
    let mut session = Session::start(&small_db("nine"), &[]);
    let script = format!("setoption name Effort value 2000000000\n{DRAWN}\ngo movetime 100000000");
    session.assert_listens(&script);
}

#[test]
fn a_look_up_is_answered_before_the_isready_behind_it() {
    let mut session = Session::start(&small_db("nine"), &[]);
    for position in [THREE_EACH, DRAWN] {
        let said = session.ask(&format!("{position}\ngo\nisready"), "readyok");
        assert_has(&said.concat(), &["bestmove "]);
    }
}
