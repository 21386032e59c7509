//! Tables of quiet distances beside tables of depths, and the commands that search from them.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use mlyn::{ErrorKind, Position, Rules, SearchOptions, TablebaseOptions};
use serde_json::{Value as Json, json};

use crate::common::{generated, scratch, small_db};
use crate::mishaps::{built, run};

const GAME: &str = "--variant twelve --men 4";

fn endgames() -> PathBuf {
    generated(&format!("{GAME} --distance capture"))
}

fn stats(db: &Path, table: &str) -> Json {
    run(
        db,
        &format!("stats --json --variant twelve --table {table}"),
    )
    .ok()
    .json()
}

#[test]
fn either_distance_can_be_added_later_and_each_is_repaired() {
    let generate = |db: &Path, options: &str| {
        built(run(
            db,
            &format!("generate --json --variant twelve {options}"),
        ))
    };
    for order in [["capture", "end"], ["end", "capture"]] {
        let db = scratch();
        let file = |end: &str| db.path().join(format!("twelve/3-3-0-0.{end}"));
        assert_eq!(
            generate(db.path(), &format!("--up-to 3 --distance {}", order[0])),
            ["3-3-0-0"]
        );
        let outcomes = fs::read(file("wdl")).unwrap();
        assert_eq!(
            generate(db.path(), &format!("--up-to 3 --distance {}", order[1])),
            ["3-3-0-0"]
        );
        assert!(fs::read(file("wdl")).unwrap() == outcomes);
        let (both, depth, quiet) = (
            stats(db.path(), "3-3"),
            stats(&small_db("twelve"), "3-3"),
            stats(&endgames(), "3-3"),
        );
        assert_eq!(
            (&both["deepest"], &both["quiet"]),
            (&depth["deepest"], &quiet["quiet"])
        );
        assert_eq!(
            (&quiet["deepest"], &quiet["plies_total"]),
            (&Json::Null, &Json::Null)
        );
        let answer = run(
            db.path(),
            "probe --json --variant twelve a1,d1,g4 b2,c3,d3 w",
        )
        .ok()
        .json();
        assert_eq!((&answer["plies"], &answer["quiet"]), (&json!(1), &json!(0)));
        for damaged in [&["depth", "quiet"][..], &["quiet"], &["wdl"]] {
            damaged
                .iter()
                .for_each(|end| fs::write(file(end), "cut").unwrap());
            assert!(!generate(db.path(), "--repair").is_empty());
            assert_eq!(stats(db.path(), "3-3")["hash"], both["hash"]);
        }
    }
}

#[test]
fn the_repair_that_an_error_advises_repairs() {
    let (db, elsewhere) = (scratch(), scratch());
    let options = format!("--variant twelve --clock 9 --db {}", db.path().display());
    run(elsewhere.path(), &format!("generate --up-to 3 {options}")).ok();
    fs::write(db.path().join("twelve-clock-9/3-3-0-0.quiet"), "cut").unwrap();
    let probe = || {
        run(
            elsewhere.path(),
            &format!("probe {options} a1,d1,g4 b2,c3,d3 w"),
        )
    };
    let advice = probe().fails(4, &["3-3-0-0.quiet"]).stderr;
    run(
        elsewhere.path(),
        advice
            .rsplit('`')
            .nth(1)
            .unwrap()
            .strip_prefix("mlyn ")
            .unwrap(),
    )
    .ok();
    probe().ok();
}

#[test]
fn placing_tables_have_the_same_outcomes_in_one_file_and_make_a_book() {
    for variant in ["twelve", "lasker"] {
        let game = format!("--variant {variant} --men 4");
        let db = generated(&format!("{game} --all --distance capture"));
        let hashes = |db: &Path| {
            let lines = run(db, &format!("stats --json {game}")).ok().json_lines();
            Vec::from_iter(
                lines
                    .iter()
                    .map(|line| (line["hash"]["wdl"].clone(), line["classes"].clone())),
            )
        };
        assert_eq!(hashes(&db), hashes(&small_db(variant)));
        assert_eq!(
            db.join(variant).join("2-2-2-2.quiet").exists(),
            variant == "lasker"
        );
        let small = scratch();
        run(
            &db,
            &format!(
                "book {game} --out {}",
                small.path().join(variant).join("a.book").display()
            ),
        )
        .ok();
        let opening = |db: &Path| {
            run(db, &format!("opening --json {game} a1 b4 d1"))
                .ok()
                .json()["moves"]
                .clone()
        };
        assert_eq!(opening(small.path()), opening(&db));
    }
}

#[test]
fn commands_search_from_the_endgames_unless_told_not_to() {
    let outcomes = |answer: &Json| {
        let moves = answer["moves"].as_array().unwrap().iter();
        let mut moves = Vec::from_iter(moves.map(|mv| format!("{} {}", mv["move"], mv["outcome"])));
        moves.sort();
        (answer["outcome"].clone(), moves)
    };
    let line = format!("opening --json --no-book {GAME} a1 b4");
    let searched = run(&endgames(), &line).ok().json();
    assert_eq!(searched["source"], "search");
    assert_eq!(
        outcomes(&searched),
        outcomes(&run(&small_db("twelve"), &line).ok().json())
    );
    run(&endgames(), &format!("{line} --search-time 0"))
        .fails(3, &["--table 1-1-3-3 --distance capture", "of disk"]);
    let text = run(&endgames(), "opening --no-book --variant twelve --men 3")
        .ok()
        .stdout;
    assert!(
        text.contains("White wins (by a search") && !text.contains("..."),
        "{text}"
    );
}

#[test]
fn a_search_that_is_stopped_gives_no_value() {
    let rules = Rules::TWELVE.with_men(4).unwrap();
    let tablebase = TablebaseOptions::new()
        .books(false)
        .open(endgames(), rules)
        .unwrap();
    let start = Position::start(rules);
    let stopped = SearchOptions::new().on_progress(|_| ControlFlow::Break(()));
    let out_of_time = SearchOptions::new().time(std::time::Duration::ZERO);
    for options in [stopped, out_of_time] {
        let searching = tablebase.with_search(options);
        assert_eq!(
            searching.best_moves(&start).unwrap_err().kind(),
            ErrorKind::Unproved
        );
        assert_eq!(
            searching.best_move(&start).unwrap_err().kind(),
            ErrorKind::Unproved
        );
    }
    assert_eq!(
        tablebase.probe(&start).unwrap_err().kind(),
        ErrorKind::MissingTable
    );
}

#[test]
fn a_side_that_slides_while_the_other_places_is_not_searched() {
    let rules = Rules::TWELVE.with_men(4).unwrap();
    let searching = mlyn::Tablebase::open(endgames(), rules)
        .unwrap()
        .with_search(SearchOptions::new());
    let handicap = Position::parse(rules, "a1,b4,c5 d2,e4,f6 w 0 1").unwrap();
    assert_eq!(
        searching.best_move(&handicap).unwrap_err().kind(),
        ErrorKind::MissingTable
    );
}

#[test]
fn the_advice_is_the_cheapest_build_and_it_works() {
    let db = scratch();
    let opening = format!(
        "opening --no-book {GAME} a1 b4 d1 f4 --db {}",
        db.path().display()
    );
    let advice = run(db.path(), &opening)
        .fails(3, &["--distance capture --db", "of disk"])
        .stderr;
    let command = advice
        .split('`')
        .nth(1)
        .unwrap()
        .strip_prefix("mlyn ")
        .unwrap();
    assert_eq!(built(run(db.path(), &format!("{command} --json"))).len(), 4);
    run(db.path(), &opening).ok();
    // A handicap is no part of the whole game, and no search gets across it.
    let handicap =
        run(&small_db("nine"), "probe --men 4 a1,b2,c3 d1 w 0 3").fails(3, &["--table 3-1-0-3"]);
    assert!(
        !handicap.stderr.contains(" --all") && !handicap.stderr.contains(" 0 B"),
        "{handicap:?}"
    );
}

#[test]
fn the_longest_endgames_have_exact_distances_beyond_a_code() {
    let db = generated("--variant nine --table 6-4 --distance capture");
    let stats = run(&db, "stats --json --table 6-4").ok().json();
    assert!(stats["quiet"]["longest"].as_u64() > Some(125), "{stats}");
    let longest = run(&db, "find --table 6-4 --deepest --json")
        .ok()
        .json_lines()
        .remove(0);
    let tablebase = TablebaseOptions::new().open(&db, Rules::NINE).unwrap();
    let mut position = Position::parse(Rules::NINE, longest["position"].as_str().unwrap()).unwrap();
    for quiet in (0..=stats["quiet"]["longest"].as_u64().unwrap() as u16).rev() {
        // This also refuses a distance that the best move does not repeat.
        let answer = tablebase.best_moves(&position).unwrap();
        assert_eq!(answer.value().quiet(), Some(quiet));
        position = answer
            .best_move()
            .map_or(position, |mv| position.play_unchecked(mv));
    }
    let verified = run(&db, "verify --json --table 6-4 --table 4-6")
        .ok()
        .json_lines();
    assert_eq!(verified.len(), 2);
    for line in verified {
        assert!(
            line["method"] == "stream" && line["quiet"] == true && line["checked"] == line["slots"],
            "{line}"
        );
    }
}
