//! Every release must open the tables of format version 1. Never write tests/data/format-1 again.

use std::path::{Path, PathBuf};

use mlyn::{Rules, TablebaseOptions, Value};
use serde_json::json;

use crate::common::{position, small_tablebase};
use crate::mishaps::run;
use crate::random::Random;

const FORMS: [&str; 2] = ["plain", "packed"];
/// Each table's variant and name, its won positions, and the hashes of its outcomes and depths.
const TABLES: [(&str, &str, u64, [&str; 2]); 3] = [
    (
        "nine",
        "4-4-0-0",
        2456,
        [
            "09df05566c808c4093221c4beb600b5b",
            "b925a1a9361743ee8171e2ddc2ba12ff",
        ],
    ),
    (
        "nine",
        "2-3-1-1",
        64748,
        [
            "6e54e70db6bfc549b20e8adc0a6118e8",
            "a9f1f5fe715f34645d1beee8aff250d8",
        ],
    ),
    (
        "morabaraba",
        "1-3-3-2",
        0,
        [
            "b8a0cf0fea3bc372a4d4ab2629ca83b0",
            "39f1756f0f5ab44be367ed889fd25eef",
        ],
    ),
];

pub fn database(form: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data/format-1")
        .join(form)
}

#[test]
fn every_page_decodes_to_the_same_values() {
    for form in FORMS {
        for (variant, table, wins, [wdl, depth]) in TABLES {
            let ask = |command| {
                let line = format!("{command} --json --variant {variant} --table {table}");
                run(&database(form), &line).ok().json()
            };
            assert_eq!(
                ask("verify --quick")["hash"],
                json!({"wdl": wdl, "depth": depth})
            );
            assert_eq!(ask("stats")["positions"]["win"], wins);
        }
    }
}

#[test]
fn positions_are_found_in_the_same_slots() {
    for form in FORMS {
        let open = |rules| {
            TablebaseOptions::new()
                .books(false)
                .open(database(form), rules)
                .unwrap()
        };
        for (rules, text, plies) in [
            (Rules::NINE, "c3,c5,d5,e3 c4,d1,d6,e4 w", 6),
            (Rules::NINE, "c4,d1,d6,f4 c3,c5,d5,e5 w", 5),
            (Rules::NINE, "c3,c5 a7,d7,e5 w 1 1", 25),
            (Rules::MORABARABA, "b6,d5,d6 c4 b 2 3", 12),
        ] {
            assert_eq!(
                open(rules).probe(&position(rules, text)).unwrap(),
                Value::in_plies(plies)
            );
        }
        let (old, new, mut random) = (open(Rules::NINE), small_tablebase("nine"), Random::new(1));
        for _ in 0..2000 {
            let position = random.position(Rules::NINE, [2, 3], [1, 1]);
            assert_eq!(old.probe(&position).unwrap(), new.probe(&position).unwrap());
        }
    }
}
