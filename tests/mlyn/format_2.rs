//! Every release must open the tables and books of format version 2. Never write
//! tests/data/format-2 again.

use std::path::{Path, PathBuf};

use mlyn::{Rules, Source, Tablebase, TablebaseOptions};
use serde_json::json;

use crate::common::{generated, position};
use crate::mishaps::run;
use crate::random::Random;

fn database() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-2")
}

#[test]
fn every_page_decodes_to_the_same_values() {
    for (options, hashes) in [
        (
            "--table 4-4",
            json!({"wdl": "09df05566c808c4093221c4beb600b5b", "depth": "b925a1a9361743ee8171e2ddc2ba12ff", "quiet": "270111042e9aa7dc9beeea2cb0a4028c"}),
        ),
        (
            "--variant nine --clock 8 --full-board loss --table 4-4",
            json!({"wdl": "d057b8c790414fe1920de779aedf8daa", "depth": null, "quiet": "4d2bd2ac5cdf290658da3681bef624cc"}),
        ),
        (
            "--clock 8 --table 2-3-1-1",
            json!({"wdl": "47908349a9a0c55b3a52e57aa8460655", "depth": null, "quiet": null}),
        ),
    ] {
        let ask = |command| {
            run(&database(), &format!("{command} --json {options}"))
                .ok()
                .json()
        };
        assert_eq!(ask("stats")["hash"], hashes);
        assert_eq!(ask("verify --quick")["ok"], true);
    }
}

#[test]
fn positions_are_found_in_the_same_slots() {
    let open = |db: &Path, rules| {
        TablebaseOptions::new()
            .books(false)
            .open(db, rules)
            .unwrap()
    };
    let value =
        (open(&database(), Rules::NINE)).probe(&position(Rules::NINE, "c3,c5,d5,e3 c4,d1,d6,e4 w"));
    assert_eq!(
        value.map(|value| (value.plies(), value.quiet())).unwrap(),
        (Some(6), Some(6))
    );
    let rules = Rules::NINE.with_clock(Some(8)).unwrap();
    let fresh = generated("--variant nine --clock 8 --table 2-3-1-1");
    let (old, new, mut random) = (
        open(&database(), rules),
        open(&fresh, rules),
        Random::new(1),
    );
    for _ in 0..2000 {
        let position = random.position(rules, [2, 3], [1, 1]);
        assert_eq!(old.probe(&position).unwrap(), new.probe(&position).unwrap());
    }
}

#[test]
fn a_book_of_quiet_distances_answers_at_any_count() {
    let rules = Rules::TWELVE.with_endgame_clock(Some(10)).unwrap();
    let tablebase = Tablebase::open(database(), rules).unwrap();
    let answer = |text| tablebase.best_moves(&position(rules, text)).unwrap();
    let won = answer("a7,d6,e4 c3,d2,g7 w");
    assert_eq!((won.source(), won.value().quiet()), (Source::Book, Some(2)));
    assert_eq!(answer("a7,d6,e4 c3,d2,g7 w q8").value(), mlyn::Value::DRAW);
}
