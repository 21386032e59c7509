//! `mlyn analyse`, and the annotated records that it writes.

use std::fs;
use std::path::Path;

use mlyn::record::{Note, read_games};
use mlyn::{Move, Notation, Outcome, Position, Rules, Value};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value as Json, json};

use crate::common::{
    Run, copy_of_small_db, generated, mlyn, mlyn_with_input, scratch, small_db, small_tablebase,
};

/// White could win at once, but moves away, and Black closes a mill instead.
const BLUNDER: &str = "[FEN \"a1,d1,g4 b2,c3,d3 w\"]\n1. g4-g7 b2-e3xa1 0-1\n";

fn analyse(db: &Path, options: &[&str], record: impl AsRef<[u8]>) -> Run {
    mlyn_with_input(db, &[&["analyse", "-"], options].concat(), record.as_ref())
}

/// A value from a table of depths, whose quiet distance is known only where no quiet move is played.
fn value_json(value: Value, may_be_quiet: bool) -> Json {
    let quiet = (!may_be_quiet && value != Value::DRAW).then_some(0);
    json!({"outcome": value.outcome().name(), "plies": value.plies(), "quiet": quiet})
}

/// The positions and moves of a random game of four men.
fn random_game(rules: Rules, random: &mut Xoshiro256PlusPlus) -> Vec<(Position, Move)> {
    let mut position = Position::start(rules.with_men(4).unwrap());
    let plies = std::iter::from_fn(|| {
        let (before, mv) = (position, position.legal_moves().choose(random)?);
        position = before.play(mv).unwrap();
        Some((before, mv))
    });
    plies.take(60).collect()
}

#[test]
fn every_ply_has_the_values_of_the_tables() {
    let (tablebase, mut random) = (
        small_tablebase("morabaraba"),
        Xoshiro256PlusPlus::seed_from_u64(1),
    );
    let games: Vec<_> = (0..20)
        .map(|_| random_game(Rules::MORABARABA, &mut random))
        .collect();
    let text = |game: &Vec<(Position, Move)>| {
        let moves: Vec<String> = game.iter().map(|(_, mv)| mv.to_string()).collect();
        format!("[Variant \"Morabaraba\"]\n{}\n", moves.join(" "))
    };
    let record: String = games.iter().map(text).collect();
    let run = analyse(&small_db("morabaraba"), &["--men", "4", "--json"], record).ok();
    let (mut lines, mut mistakes) = (run.json_lines().into_iter(), 0);
    for (game, plies) in (1..).zip(&games) {
        for (ply, (position, mv)) in (1..).zip(plies) {
            let (line, answer) = (
                lines.next().unwrap(),
                tablebase.best_moves(position).unwrap(),
            );
            let (before, moves) = (answer.value(), answer.moves());
            let after = moves.iter().find(|(legal, _)| legal == mv).unwrap().1;
            let best = moves.iter().filter(|(_, value)| *value == before);
            let mistake = (after.outcome() < before.outcome())
                .then(|| format!("{}-to-{}", before.outcome(), after.outcome()));
            mistakes += usize::from(mistake.is_some() && before.outcome() == Outcome::Win);
            let expected = json!({
                "ply": ply,
                "move": mv.to_string(),
                "before": value_json(before, position.legal_moves().any(Move::is_quiet)),
                "after": value_json(after, mv.is_quiet()),
                "best": best.map(|(mv, _)| mv.to_string()).collect::<Vec<_>>(),
                "game": game,
                "side": position.turn().to_string().to_lowercase(),
                "position": position.to_string(),
                "mistake": mistake,
            });
            assert_eq!(line, expected);
        }
    }
    assert!(lines.next().is_none() && mistakes > 0);
}

#[test]
fn the_endgames_alone_give_every_outcome_of_a_game() {
    let (tablebase, mut random) = (
        small_tablebase("morabaraba"),
        Xoshiro256PlusPlus::seed_from_u64(2),
    );
    let db = generated("--variant morabaraba --up-to 4 --distance capture");
    let games: Vec<_> = (0..4)
        .map(|_| random_game(Rules::MORABARABA, &mut random))
        .collect();
    let text = |game: &Vec<(Position, Move)>| {
        game.iter()
            .map(|(_, mv)| format!("{mv} "))
            .collect::<String>()
            + "*\n"
    };
    let record: String = games.iter().map(text).collect();
    let mut options = vec!["--variant", "morabaraba", "--men", "4", "--json"];
    let run = analyse(&db, &options, &record).ok();
    let lines = run.json_lines();
    assert_eq!(
        (lines.len(), run.stderr.as_str()),
        (games.concat().len(), "")
    );
    for (line, (position, mv)) in lines.iter().zip(games.concat()) {
        let after = -tablebase
            .probe_outcome(&position.play(mv).unwrap())
            .unwrap();
        for (value, outcome) in [
            ("before", tablebase.probe_outcome(&position).unwrap()),
            ("after", after),
        ] {
            assert_eq!(line[value]["outcome"], outcome.name(), "{line}");
            assert_eq!(
                line[value]["quiet"].is_null(),
                outcome == Outcome::Draw,
                "{line}"
            );
        }
        let is_best = line["best"].as_array().unwrap().contains(&line["move"]);
        let keeps = |key: &str| line["before"][key] == line["after"][key];
        assert_eq!(is_best, keeps("outcome") && keeps("quiet"), "{line}");
    }
    options.extend(["--search-time", "0"]);
    let unsearched = analyse(&db, &options, &record).ok();
    assert_eq!(unsearched.json_lines()[0]["before"]["outcome"], "unknown");
}

#[test]
fn the_advice_for_a_placing_game_is_the_endgames() {
    let (db, options) = (
        scratch(),
        ["--men", "3", "--flying", "off", "--diagonals", "on"],
    );
    let text = analyse(db.path(), &options, "a1 b2 d1").ok().stdout;
    let advice: Vec<&str> = text.split('`').nth(1).unwrap().split(' ').collect();
    assert!(
        text.contains("--table 3-3-0-0") && text.contains("of disk)"),
        "{text}"
    );
    mlyn(db.path(), &advice[1..]).ok();
    assert!(
        !analyse(db.path(), &options, "a1 b2 d1")
            .ok()
            .stdout
            .contains("unknown")
    );
}

#[test]
fn a_win_that_the_clock_spoils_is_told_from_other_mistakes() {
    let rules = Rules::NINE.with_clock(Some(10)).unwrap();
    let db = generated("--up-to 3 --clock 10");
    let tablebase = mlyn::Tablebase::open(&db, rules).unwrap();
    // The first game of a seeded walk that has a win, and a slower one by another quiet move.
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut position = Position::parse(rules, "a1,d6,g4 b2,c5,e3 w").unwrap();
    let (start, slow) = loop {
        let quiet_moves = |at: Position| at.legal_moves().filter(|mv| mv.is_quiet());
        position = position
            .play(quiet_moves(position).choose(&mut random).unwrap())
            .unwrap()
            .with_count(0);
        let answer = tablebase.best_moves(&position).unwrap();
        let is_slower = |value: Value| {
            value.outcome() == Outcome::Win && value.quiet() > answer.value().quiet()
        };
        if let Some(&(mv, _)) = answer.moves().iter().find(|(_, value)| is_slower(*value)) {
            break (position.with_count(9 - answer.value().quiet().unwrap()), mv);
        }
    };
    let (mut position, mut moves) = (start.play(slow).unwrap(), slow.to_string());
    while let Some(mv) = tablebase
        .best_moves(&position.with_count(0))
        .unwrap()
        .best_move()
        .filter(|_| position.game_over().is_none())
    {
        position = position.play(mv).unwrap();
        moves += &format!(" {mv}");
    }
    let record = format!("[Variant \"{rules}\"]\n{start}\n{moves}");
    let lines = analyse(&db, &["--json"], &record).ok().json_lines();
    assert_eq!(lines.len(), usize::from(10 - start.count()));
    let spoilt = format!("count-spoils-{}-win", start.turn()).to_lowercase();
    assert_eq!(lines[0]["mistake"], "win-to-draw");
    assert_eq!(lines[0]["remarks"][0], "let-clock-run-out");
    assert!(
        lines[1..].iter().all(|line| line["remarks"][0] == spoilt),
        "{lines:?}"
    );
    assert_eq!(
        lines.last().unwrap()["remarks"]
            .as_array()
            .unwrap()
            .last()
            .unwrap(),
        "clock-draw"
    );

    let late = analyse(
        &db,
        &["--clock", "10"],
        format!("{}\n{slow}", start.with_count(9)),
    )
    .ok();
    assert!(
        late.stdout
            .contains("would win but for the count)  (drawn by the clock)"),
        "{late:?}"
    );

    let written = analyse(&db, &["--annotate", "-"], &record).ok().stdout;
    assert!(written.contains("; let the clock run out"), "{written}");
    assert_eq!(analyse(&db, &["--json"], &written).ok().json_lines(), lines);
    assert_eq!(
        analyse(&db, &["--annotate", "-"], &written).ok().stdout,
        written
    );
}

#[test]
fn a_third_repetition_is_marked() {
    let record = format!(
        "a1,d6,g4 b2,c5,e3 w\n{}",
        "a1-a4 b2-b4 a4-a1 b4-b2 ".repeat(2)
    );
    let lines = analyse(&small_db("nine"), &["--json"], record)
        .ok()
        .json_lines();
    assert!(lines[..7].iter().all(|line| line.get("remarks").is_none()));
    assert_eq!(lines[7]["remarks"], json!(["third-repetition"]));
}

#[test]
fn a_record_by_sanmill_keeps_its_variant_and_is_told_of_the_clocks() {
    let (db, record) = (scratch(), "[Site \"Sanmill\"][Variant \"Morabaraba\"] a1");
    let text = analyse(db.path(), &[], record).ok().stdout;
    assert!(text.starts_with("Game 1: Morabaraba\n"), "{text}");
    let (_, options) = text.trim_end().rsplit_once("add ").unwrap();
    let options: Vec<&str> = options.split(' ').chain(["--annotate", "-"]).collect();
    let written = analyse(db.path(), &options, record).ok().stdout;
    let tags = "[Variant \"Morabaraba\"]\n\
                [AnalysedAs \"Morabaraba (no-return sanmill, clock 100, endgame-clock 10)\"]";
    assert!(written.contains(tags), "{written}");
}

#[test]
fn the_report_marks_mistakes_and_sums_them_up() {
    let text = analyse(
        &small_db("nine"),
        &[],
        format!("[White \"\u{1b}[2JÅsa\"]{BLUNDER}"),
    )
    .ok()
    .stdout;
    for expected in [
        "Game 1: Nine Men's Morris,  [2JÅsa against ?, 0-1\n",
        "g4-g7??     win in 1     loss in 2    g4-g1xb2 g4-g1xc3 g4-g1xd3  (threw away a win)\n",
        "White: 1 ply, threw away 1 win (ply 1)\nBlack: 1 ply, no mistake\n",
    ] {
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_turn_split_by_the_start_or_the_end_of_a_record_is_one_ply() {
    let record = "a1,d1,g4 b2,c3,d3 w\ng4-g1 *\na1,d1,g1 b2,c3,d3 w x\nxb2";
    let lines = analyse(&small_db("nine"), &["--json"], record)
        .ok()
        .json_lines();
    assert_eq!(lines.len(), 2);
    for (line, may_be_quiet) in lines.iter().zip([true, false]) {
        assert_eq!(line["before"], value_json(Value::in_plies(1), may_be_quiet));
        assert_eq!(line["after"], value_json(Value::in_plies(1), false));
    }
}

#[test]
fn plies_without_a_table_are_unknown_and_the_advice_builds_them() {
    let db = copy_of_small_db("nine", |file| file.starts_with("3-3-0-0"));
    let record = "a1,d1,g4 b2,c3,d3,a7 w\ng4-g1xa7 b2-e3xa1";
    let run = analyse(db.path(), &["--json"], record).ok();
    let lines = run.json_lines();
    assert_eq!(
        lines[0]["before"],
        json!({"outcome": "unknown", "plies": null, "quiet": null})
    );
    assert_eq!(
        (&lines[0]["best"], &lines[0]["mistake"]),
        (&json!([]), &Json::Null)
    );
    assert_eq!(lines[0]["after"], value_json(Value::in_plies(2), false));
    assert!(run.stderr.contains("do not cover ply 1;"), "{run:?}");
    let advice: Vec<&str> = run.stderr.split('`').nth(1).unwrap().split(' ').collect();
    mlyn(db.path(), &advice[1..]).ok();
    assert!(
        !analyse(db.path(), &[], record)
            .ok()
            .stdout
            .contains("unknown")
    );
}

#[test]
fn an_illegal_move_comes_after_the_plies_before_it() {
    let record = format!("a1,d1,g4 b2,c3,d3 w\ng4-g7\n\nb2-g7 *\n{BLUNDER}");
    let run = analyse(&small_db("nine"), &["--json"], record);
    let run = run.fails(
        2,
        &["game 1, line 4, ply 2: b2-g7 is illegal: g7 is not empty"],
    );
    let games: Vec<Json> = run
        .json_lines()
        .iter()
        .map(|line| line["game"].clone())
        .collect();
    assert_eq!(games, [1, 2, 2]);
}

#[test]
fn an_option_outranks_the_variant_tag() {
    let (db, record) = (scratch(), "[Variant \"Lasker Morris\"] a1 b2 a1-d1");
    analyse(db.path(), &[], record).ok();
    analyse(db.path(), &["--variant", "nine"], record).fails(2, &["must place"]);
}

#[test]
fn a_move_that_only_sanmill_allows_is_flagged() {
    let record = "[Variant \"Morabaraba\"]\na7,g7,b6,d6 c5,e5,c3,e3 w d6-d7\nd6-d7xc5";
    let line = analyse(&small_db("morabaraba"), &["--json"], record)
        .ok()
        .json();
    assert_eq!(line["flag"], "only Sanmill's ban allows this move");
}

#[test]
fn rings_are_read_and_printed() {
    let (db, record) = (small_db("nine"), "E7,E6,E4 A7,R7,R6 w\nE4-E3 A7-R5xE7");
    let lines = analyse(&db, &["--json", "--notation", "rings"], record)
        .ok()
        .json_lines();
    assert_eq!(
        (&lines[0]["move"], &lines[0]["best"][0]),
        (&json!("E4-E3"), &json!("E4-E5xA7"))
    );
    let run = analyse(&db, &[], "A1 A4 R1").fails(2, &["--notation rings"]);
    assert_eq!(run.stdout, "");
}

#[test]
fn the_annotated_record_keeps_everything_and_reads_back() {
    let (db, folder) = (small_db("nine"), scratch());
    let path = folder.path().join("game.pgn");
    let record = b"[White \"\xC8\xE2\xE0\xED \\\"I\\\"\"]\na1,d1,g4 b2,c3,d3 w\n; start\n\
                   g4-g7 {why} (g4-g1xb2! {wins}) b2-e3! $10 xa1 0-1";
    fs::write(&path, record).unwrap();
    let file = path.to_str().unwrap();
    mlyn(&db, &["analyse", file, "--annotate", file]).ok();
    let written = fs::read(&path).unwrap();
    assert!(written.starts_with(b"[White \"\xC8\xE2\xE0\xED \\\"I\\\"\"]\n"));
    let game = read_games(&written, Rules::TWELVE, Notation::Grid)
        .unwrap()
        .remove(0);
    assert_eq!(
        (game.start.rules(), game.result),
        (Rules::NINE, Some("0-1"))
    );
    let comment = |text: &str| Note::Comment(text.into());
    assert_eq!(game.introduction, [comment("start")]);
    let added = comment("mlyn: loss in 2; threw away a win; best g4-g1xb2 g4-g1xc3 g4-g1xd3");
    let variation = Note::Variation("(g4-g1xb2! {wins})".into());
    assert_eq!(
        game.plies[0].notes,
        [Note::Glyph(4), comment("why"), added, variation]
    );
    assert_eq!(
        game.plies[1].notes,
        [Note::Glyph(1), Note::Glyph(10), comment("mlyn: win in 1")]
    );

    mlyn(&db, &["analyse", file, "--annotate", file]).ok();
    assert_eq!(fs::read(&path).unwrap(), written);
    analyse(&db, &["--annotate", file], "a1 a1").fails(2, &["not written"]);
    assert_eq!(fs::read(&path).unwrap(), written);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_playok_record_is_written_back_with_its_rules_and_named_points() {
    let (db, options) = (small_db("nine"), ["--men", "4", "--annotate", "-"]);
    let written = analyse(&db, &options, "[Site \"PlayOK\"]\n1. 22 19 2. 23")
        .ok()
        .stdout;
    assert!(
        !written.contains("[Site") && written.contains("\n2. d1"),
        "{written}"
    );
    assert_eq!(analyse(&db, &options[2..], &written).ok().stdout, written);
}

#[test]
fn bad_files_are_refused() {
    let db = copy_of_small_db("nine", |file| file.starts_with("3-3-0-0"));
    mlyn(db.path(), &["analyse", "absent.pgn"]).fails(2, &["cannot read absent.pgn"]);
    analyse(db.path(), &[], "{nothing}\n").fails(2, &["no game"]);
    fs::write(db.path().join("nine/3-3-0-0.wdl"), "junk").unwrap();
    analyse(db.path(), &[], BLUNDER).fails(4, &["3-3-0-0.wdl"]);
}
