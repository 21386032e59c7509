//! Tables against counts from other solvers: freshly built small ones, and the published data.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use mlyn::Rules;
use serde_json::Value as Json;

use crate::common::{generated, mlyn, scratch, small_db};

const RULE_SETS: [&str; 4] = ["nine", "nine-no-flying", "twelve", "morabaraba"];
const CLASSES_AND_DEPTHS: [&str; 5] = [
    "/classes/win",
    "/classes/draw",
    "/classes/loss",
    "/deepest/win",
    "/deepest/loss",
];

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn by_table(lines: impl IntoIterator<Item = Json>) -> HashMap<String, Json> {
    let named = |line: Json| Some((line["table"].as_str()?.to_owned(), line));
    lines.into_iter().filter_map(named).collect()
}

fn built(db: &Path, variant: &str) -> HashMap<String, Json> {
    by_table(
        mlyn(db, &["stats", "--json", "--variant", variant])
            .ok()
            .json_lines(),
    )
}

fn published(rules: &str) -> HashMap<String, Json> {
    let text = read(&format!("data/{rules}.jsonl"));
    by_table(text.lines().map(|line| serde_json::from_str(line).unwrap()))
}

/// Compares the tables that both have, and says how many those are, out of how many known.
fn compare(known: &str, columns: &[&str], tables: &HashMap<String, Json>) -> (usize, usize) {
    let text = read(&format!("tests/data/reference/{known}.tsv"));
    let rows: Vec<Vec<&str>> = (text.lines().filter(|line| !line.starts_with('#')))
        .map(|line| line.split('\t').collect())
        .collect();
    let mut compared = 0;
    for row in &rows {
        let Some(stats) = tables.get(row[0]) else {
            continue;
        };
        let cell = |column: &&str| {
            stats
                .pointer(column)
                .unwrap()
                .to_string()
                .replace("null", "-")
        };
        assert_eq!(
            columns.iter().map(cell).collect::<Vec<_>>(),
            row[1..],
            "{known} {}",
            row[0]
        );
        compared += 1;
    }
    (compared, rows.len())
}

fn compare_counts(rules: &str, tables: &HashMap<String, Json>) -> (usize, usize) {
    let positions = ["/positions/win", "/positions/draw", "/positions/loss"];
    compare(
        rules,
        &[&positions[..], &CLASSES_AND_DEPTHS, &["/plies_total"]].concat(),
        tables,
    )
}

/// The plies to White's win from the empty board, or `None` for a draw.
fn start_value(tables: &HashMap<String, Json>, men: u8) -> Option<u64> {
    let start = &tables[&format!("0-0-{men}-{men}")];
    assert_eq!(start["positions"]["loss"], 0);
    start["deepest"]["win"].as_u64()
}

#[test]
fn games_of_four_men_have_the_known_counts() {
    for rules in RULE_SETS {
        let tables = built(&small_db(rules), rules);
        assert_eq!(compare_counts(rules, &tables).0, tables.len(), "{rules}");
    }
    assert_eq!(start_value(&built(&small_db("lasker"), "lasker"), 4), None);
}

#[test]
fn bans_give_the_known_counts() {
    let tables = built(&generated("--variant morabaraba --table 5-4"), "morabaraba");
    assert_eq!(compare_counts("morabaraba", &tables).0, 8);
}

#[test]
fn new_tables_have_the_published_hashes() {
    for rules in RULE_SETS.into_iter().chain(["lasker"]) {
        let published = published(rules);
        for (table, stats) in built(&small_db(rules), rules) {
            assert_eq!(stats["hash"], published[&table]["hash"], "{rules} {table}");
        }
    }
}

#[test]
fn the_published_data_has_every_known_count() {
    for rules in RULE_SETS {
        let (compared, known) = compare_counts(rules, &published(rules));
        assert_eq!(compared, known, "{rules}");
    }
    assert_eq!(
        compare("published-nine", &CLASSES_AND_DEPTHS, &published("nine")),
        (49, 49)
    );
}

/// From Gévay and Danner, arXiv 1408.0032, whose "Morabaraba" is `twelve`.
#[test]
fn the_published_data_has_the_known_starts() {
    let twelve = published("twelve");
    let values: Vec<_> = (3..=12)
        .map(|men| start_value(&twelve, men).unwrap_or(0))
        .collect();
    assert_eq!(values, [9, 0, 0, 0, 45, 53, 43, 51, 45, 49]);
    for (rules, men) in [("nine", 9), ("lasker", 10)] {
        let tables = published(rules);
        let values = [3, 4, men].map(|men| start_value(&tables, men));
        assert_eq!(values, [Some(23), None, None], "{rules}");
    }
}

#[cfg(feature = "books")]
#[test]
fn the_books_have_the_known_first_moves() {
    let corners = |middle: u64, others: u64| [Some(middle), Some(others), None, None];
    for (rules, plies) in [
        ("nine", [None; 4]),
        ("lasker", [None; 4]),
        ("twelve", corners(49, 69)),
        // No outside source has these; they are the figures of docs/results.md.
        ("nine-no-flying", [None; 4]),
        ("twelve --men 11", corners(45, 61)),
        ("morabaraba", corners(49, 61)),
        ("eleven", corners(47, 59)),
    ] {
        let args = format!("opening --json --variant {rules}");
        let args: Vec<&str> = args.split(' ').collect();
        let answer = mlyn(scratch().path(), &args).ok().json();
        assert_eq!(answer["source"], "book");
        let moves = answer["moves"].as_array().unwrap();
        for (point, plies) in ["b2", "a1", "d2", "d1"].into_iter().zip(plies) {
            let found = moves.iter().find(|found| found["move"] == point).unwrap();
            let outcome = if plies.is_some() { "win" } else { "draw" };
            assert_eq!(found["outcome"], outcome, "{rules} {point}");
            assert_eq!(found["plies"].as_u64(), plies, "{rules} {point}");
        }
    }
}

#[cfg(feature = "books")]
#[test]
fn the_books_of_tournament_rules_have_the_published_openings() {
    // The outcomes for Black after a1, a4, b2 and b4, and the drawn openings of two plies.
    for (rules, firsts, drawn) in [
        (
            "morabaraba --no-return sanmill --clock 100 --endgame-clock 10",
            ["loss", "draw", "loss", "draw"],
            Some(&["a4,a1", "a4,b2", "a4,f2", "b4,b2", "b4,f2"][..]),
        ),
        (
            "morabaraba --endgame-clock 20 --full-board loss",
            ["loss", "draw", "loss", "win"],
            Some(&["a4,a1", "a4,b2", "a4,f2"]),
        ),
        (
            "twelve --clock 100 --full-board loss",
            ["loss", "draw", "loss", "win"],
            Some(&["a4,b2", "a4,f2", "b4,e3"]),
        ),
        ("nine --clock 100", ["draw"; 4], None),
    ] {
        let line = format!("opening --json --tree 2 --variant {rules}");
        let run = crate::mishaps::run(scratch().path(), &line);
        let openings = run.ok().json_lines();
        let at_ply = |ply: u8| openings.iter().filter(move |at| at["ply"] == ply);
        let outcomes = Vec::from_iter(at_ply(1).map(|at| at["outcome"].clone()));
        assert_eq!(outcomes, firsts, "{rules}");
        let draws = at_ply(2).filter(|at| at["outcome"] == "draw");
        let draws = draws.map(|at| at["line"].to_string().replace(['"', '[', ']'], ""));
        match drawn {
            Some(drawn) => assert_eq!(Vec::from_iter(draws), drawn, "{rules}"),
            None => assert_eq!(draws.count(), at_ply(2).count()),
        }
    }
}

#[test]
fn new_quiet_distances_have_the_published_hashes() {
    let db = generated("--variant morabaraba --table 5-4 --distance capture");
    let (tables, published) = (built(&db, "morabaraba"), published("morabaraba.capture"));
    assert_eq!(tables.len(), 8);
    for (table, stats) in tables {
        assert_eq!(stats["hash"], published[&table]["hash"], "{table}");
    }
}

#[test]
fn the_games_in_the_results_end_at_the_published_depth() {
    let results = read("docs/results.md");
    let games: Vec<Vec<&str>> = (results.lines())
        .filter(|line| line.contains("| `1. ") && line.starts_with("| `--variant"))
        .map(|line| line.split('`').skip(1).step_by(2).collect())
        .collect();
    assert!(games.len() >= 4);
    for game in games {
        let options: Vec<&str> = game[0].split(' ').collect();
        let mut rules: Rules = options[1].parse().unwrap();
        if let Some(men) = options.get(3) {
            rules = rules.with_men(men.parse().unwrap()).unwrap();
        }
        let moves: Vec<&str> = game[1].split(' ').filter(|w| !w.ends_with('.')).collect();
        let end = mlyn(
            scratch().path(),
            &[&["opening"], &options[..], &moves].concat(),
        )
        .ok();
        let (winner, longest) = [("Black", "loss"), ("White", "win")][moves.len() % 2];
        assert!(end.stdout.contains(&format!("{winner} has won")), "{end:?}");
        let start = &published(&rules.rule_set().name())[&format!("0-0-{0}-{0}", rules.men())];
        assert_eq!(start["deepest"][longest], moves.len(), "{rules}");
    }
}
