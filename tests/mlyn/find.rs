//! `mlyn find`.

use std::collections::HashSet;

use mlyn::index::TableId;
use mlyn::{Outcome, Position, Rules, Side, Tablebase, Value};
use serde_json::Value as Json;

use crate::common::{
    Run, copy_of_small_db, mlyn, mlyn_with_input, position, scratch, small_db, small_tablebase,
};

fn run(variant: &str, line: &str) -> Run {
    let args: Vec<&str> = line.split(' ').chain(["--variant", variant]).collect();
    mlyn(&small_db(variant), &args)
}

/// The classes that `find` lists. It fails if one comes twice, or with a wrong value.
fn found(variant: &str, options: &str) -> HashSet<Position> {
    let (tablebase, mut classes) = (small_tablebase(variant), HashSet::new());
    for line in run(variant, &format!("find {options}")).ok().stdout.lines() {
        let (text, remarks) = line.split_once("  # ").unwrap();
        let position = position(tablebase.rules(), text);
        let value = tablebase.probe(&position).unwrap().to_string();
        assert_eq!(remarks.split(';').next(), Some(value.as_str()));
        assert!(classes.insert(position.canonical()), "{line}");
    }
    classes
}

/// The classes of a table with White to move that pass a test, found slot by slot.
pub fn every(
    tablebase: &Tablebase,
    table: &str,
    test: impl Fn(&Position, Value) -> bool,
) -> HashSet<Position> {
    let table: TableId = table.parse().unwrap();
    let hands = [table.mover_hand, table.other_hand];
    let slots = table.layout().unrank_range(0..table.layout().slots());
    let classes: HashSet<Position> = slots
        .map(|men| {
            Position::from_masks(
                tablebase.rules(),
                men.into(),
                hands,
                Side::White,
                &[],
                false,
            )
            .unwrap()
        })
        .filter(|position| test(position, tablebase.probe(position).unwrap()))
        .map(|position| position.canonical())
        .collect();
    assert!(!classes.is_empty());
    classes
}

#[test]
fn each_class_is_counted_once() {
    let stats = run("nine", "stats --json").ok().json_lines();
    for outcome in ["win", "draw", "loss"] {
        let counts = run("nine", &format!("find --count --json --outcome {outcome}"))
            .ok()
            .json_lines();
        assert_eq!(counts.len(), stats.len());
        for count in counts {
            let table = stats
                .iter()
                .find(|line| line["table"] == count["table"])
                .unwrap();
            assert_eq!(count["count"], table["classes"][outcome], "{count}");
        }
    }
}

#[test]
fn depths_are_found_by_range_and_the_deepest_by_outcome() {
    let tablebase = small_tablebase("nine");
    for (options, least, most) in [
        ("--plies 18..21", 18, 21),
        ("--depth 24..", 24, 99),
        ("--deepest", 26, 26),
        ("--deepest --outcome win", 25, 25),
        ("--deepest --plies ..20", 20, 20),
    ] {
        let fits =
            |_: &Position, value: Value| value.plies().is_some_and(|n| least <= n && n <= most);
        let found = found("nine", &format!("--table 3-3 {options}"));
        assert_eq!(found, every(&tablebase, "3-3", fits), "{options}");
    }
}

#[test]
fn zugzwangs_are_those_where_both_sides_would_rather_pass() {
    let tablebase = small_tablebase("nine-no-flying");
    let black_to_move = |position: &Position| {
        let men = Side::BOTH.map(|side| position.men(side));
        let passed = Position::from_masks(position.rules(), men, [0; 2], Side::Black, &[], false);
        tablebase.probe(&passed.unwrap()).unwrap().outcome()
    };
    let any = every(&tablebase, "3-4", |position, value| {
        let both = [value.outcome(), black_to_move(position)];
        both.contains(&Outcome::Loss) && !both.contains(&Outcome::Win)
    });
    assert_eq!(found("nine-no-flying", "--table 3-4 --zugzwang"), any);
    let is_full = |position: &&Position| {
        [
            tablebase.probe(position).unwrap().outcome(),
            black_to_move(position),
        ] == [Outcome::Loss; 2]
    };
    let full: HashSet<Position> = any.iter().filter(is_full).copied().collect();
    assert!(!full.is_empty() && full.len() < any.len());
    assert_eq!(found("nine-no-flying", "--table 3-4 --full-zugzwang"), full);
}

#[test]
fn an_only_move_is_the_one_that_keeps_the_outcome() {
    let tablebase = small_tablebase("nine");
    let good_moves = |position: &Position| {
        let answer = tablebase.best_moves(position).unwrap();
        let good = answer
            .moves()
            .iter()
            .filter(|(_, v)| v.outcome() == answer.value().outcome());
        good.map(|(mv, _)| mv.to_string()).collect::<Vec<_>>()
    };
    let expected = every(&tablebase, "3-3", |position, value| {
        value.plies().is_none_or(|plies| plies > 12) && good_moves(position).len() == 1
    });
    let mut listed = found("nine", "--table 3-3 --only-move --plies 13..");
    listed.extend(found("nine", "--table 3-3 --only-move --outcome draw"));
    assert_eq!(listed, expected);
    for line in run("nine", "find --table 4-4 --only-move --sample 20 --json")
        .ok()
        .json_lines()
    {
        let position = position(Rules::NINE, line["position"].as_str().unwrap());
        assert_eq!(good_moves(&position), [line["only_move"].as_str().unwrap()]);
    }
}

#[test]
fn a_sample_depends_on_its_seed_alone_and_is_fair() {
    let sample = |options: &str| {
        run("nine", &format!("find --table 3-3 --sample 2000 {options}"))
            .ok()
            .stdout
    };
    let first = sample("--seed 7 --threads 1");
    assert_eq!(first, sample("--seed 7 --threads 3"));
    assert_ne!(first, sample("--seed 8"));
    assert_eq!(found("nine", "--table 3-3 --sample 2000").len(), 2000);
    // 28,736 of the 169,626 classes are lost: 339 of 2,000, with a deviation of 17.
    assert!((270..410).contains(&first.matches("loss").count()));
    assert_eq!(
        found("nine", "--table 3-3 --outcome draw --sample 1000").len(),
        269
    );
    assert_eq!(found("nine", "--up-to 4 --limit 7").len(), 7);
}

#[test]
fn probe_reads_every_format_back() {
    for notation in ["grid", "rings"] {
        let shared = ["--men", "4", "--notation", notation];
        let find = format!(
            "find --table 0-1-4-3 --table 0-0-4-4 --table 3-3 --sample 9 {}",
            shared.join(" ")
        );
        let fields = |lines: Vec<Json>| -> Vec<[Json; 3]> {
            let fields =
                |line: &Json| ["position", "outcome", "plies"].map(|name| line[name].clone());
            lines.iter().map(fields).collect()
        };
        let expected = fields(run("nine", &format!("{find} --json")).ok().json_lines());
        assert_eq!(expected.len(), 1 + 4 + 9);
        for format in ["", " --json", " --csv"] {
            let listing = run("nine", &format!("{find}{format}")).ok().stdout;
            assert!(!listing.contains("\"-") || format == " --json");
            let probe = [
                &["probe", "--file", "-", "--json", "--no-moves"],
                &shared[..],
            ]
            .concat();
            let answers = mlyn_with_input(&small_db("nine"), &probe, listing.as_bytes());
            assert_eq!(fields(answers.ok().json_lines()), expected, "{listing}");
        }
    }
}

#[test]
fn what_cannot_be_found_is_explained() {
    run("nine", "find --table 5-5").fails(3, &["mlyn generate --variant nine --table 5-5-0-0"]);
    run("nine", "find --plies 9..3").fails(2, &["least first"]);
    run("nine", "find --outcome draw --deepest").fails(2, &["a draw has no depth"]);
    run("nine", "find --csv --json").fails(2, &["--csv"]);
    run("morabaraba", "find --table 0-1-4-3 --zugzwang").fails(2, &["hands"]);
    mlyn(scratch().path(), &["find"]).fails(3, &["mlyn generate"]);
    let db = copy_of_small_db("nine", |file| file == "3-3-0-0.wdl");
    mlyn(db.path(), &["find", "--deepest"]).fails(3, &["3-3-0-0.depth"]);
    let line = mlyn(
        db.path(),
        &["find", "--outcome", "win", "--limit", "1", "--json"],
    )
    .ok()
    .json();
    assert_eq!(
        (&line["outcome"], &line["plies"]),
        (&"win".into(), &Json::Null)
    );
    let path = db.path().join("nine/3-3-0-0.wdl");
    let mut bytes = std::fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(&path, bytes).unwrap();
    mlyn(db.path(), &["find", "--count"]).fails(4, &["3-3-0-0.wdl"]);
}
