//! `verify` passes true tables, and catches wrong ones whose checksums and hashes are right.

use std::fs;
use std::path::Path;

use mlyn::index::TableId;
use mlyn::store::{FileWriter, Folder, Part, page_count};
use mlyn::verify::{Checker, Notebook, Scope, check_files};
use mlyn::{Distance, Error, Outcome, Rules, Value};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::common::{Run, copy_of_small_db, generated, mlyn, position, scratch, small_db};
use crate::forgery::Forgery;

const MEMORY: u64 = 1 << 28;

fn id(table: &str) -> TableId {
    table.parse().unwrap()
}

fn folder(db: &Path, rules: Rules) -> Folder {
    Folder::new(db, rules.rule_set())
}

fn verify(db: &Path, options: &str) -> Run {
    let args: Vec<&str> = ["verify"]
        .into_iter()
        .chain(options.split_whitespace())
        .collect();
    mlyn(db, &args)
}

/// A copy of the four-man game of `nine`, with one table changed.
fn forged(table: &str, change: impl FnOnce(&mut Forgery)) -> TempDir {
    let db = copy_of_small_db("nine", |_| true);
    let folder = folder(db.path(), Rules::NINE);
    let mut forgery = Forgery::read(&folder, table);
    change(&mut forgery);
    forgery.write(&folder);
    check_files(&folder, id(table), Distance::End).unwrap();
    db
}

/// Whether data/ has this table of `nine`, and so the binary too.
fn is_published(table: &str) -> bool {
    let data = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/data/nine.jsonl"));
    cfg!(feature = "books") && data.is_ok_and(|data| data.contains(&format!("\"{table}\"")))
}

const WIN_IN_ONE: &str = "a1,d1,g4 b2,c3,d3 w";

#[test]
fn every_variant_passes_by_sample_and_in_full() {
    for variant in ["nine", "nine-no-flying", "morabaraba", "twelve", "lasker"] {
        let db = small_db(variant);
        let sampled = verify(&db, &format!("--variant {variant} --sample 3000 --json")).ok();
        let on_disk = folder(&db, variant.parse().unwrap()).tables(Part::Wdl);
        assert_eq!(sampled.json_lines().len(), on_disk.unwrap().len());
        let full = verify(
            &db,
            &format!("--variant {variant} --table 3-3 --table 2-2-2-2 --json"),
        )
        .ok();
        for line in full.json_lines() {
            assert_eq!(
                (&line["scope"], &line["depths"]),
                (&json!("all"), &json!(true))
            );
            assert_eq!(line["checked"], line["slots"]);
        }
    }
}

#[test]
fn a_wrong_outcome_is_named_with_its_position_and_both_values() {
    let db = forged("3-3", |table| {
        table.set(&position(Rules::NINE, WIN_IN_ONE), Value::DRAW)
    });
    // 3-3 reads itself, so the fault may show first in a position that leads to it.
    verify(db.path(), "--table 3-3").fails(4, &["3-3-0-0.", "is stored as a"]);

    let text = "a1,d1 b2,c3,d3 w 1 0";
    let db = forged("2-3-1-0", |table| {
        table.set(&position(Rules::NINE, text), Value::DRAW)
    });
    let words = ["2-3-1-0.wdl", "stored as a draw", "make it a win in 1,"];
    let run = verify(db.path(), "--table 2-3-1-0").fails(4, &words);
    let named = position(Rules::NINE, run.stderr.split('`').nth(1).unwrap());
    assert_eq!(named.canonical(), position(Rules::NINE, text).canonical());
}

#[test]
fn a_depth_that_is_too_long_or_too_short_is_caught() {
    for (outcome, change) in [Outcome::Win, Outcome::Loss]
        .into_iter()
        .flat_map(|o| [(o, 2), (o, -2)])
    {
        let mut words = Vec::new();
        let db = forged("2-3-1-0", |table| {
            let deep = |value: &&mut Value| value.outcome() == outcome && value.plies() > Some(1);
            let value = table.values.iter_mut().find(deep).unwrap();
            let wrong = Value::in_plies(value.plies().unwrap().saturating_add_signed(change));
            words.push(format!(
                "stored as a {wrong}, but its moves make it a {value},"
            ));
            *value = wrong;
        });
        verify(db.path(), "--table 2-3-1-0").fails(4, &["2-3-1-0.depth", &words[0]]);
    }
}

#[test]
fn a_surplus_slot_is_checked_too() {
    let layout = id("3-3").layout();
    let is_surplus = |&slot: &u64| {
        let (mover, other) = layout.unrank(slot);
        layout.rank(mover, other) != slot
    };
    let slot = (0..layout.slots()).rfind(is_surplus).unwrap();
    let db = forged("3-3", |table| {
        table.values[slot as usize] = Value::in_plies(99)
    });
    verify(db.path(), "--table 3-3").fails(4, &[&format!("(slot {slot})"), "win in 99"]);
}

#[test]
fn wrong_statistics_are_caught() {
    type Change = fn(&mut mlyn::index::Stats);
    let changes: [(Change, &str); 4] = [
        (|stats| stats.positions.draw += 1, "drawn positions"),
        (|stats| stats.classes.win -= 1, "won classes"),
        (
            |stats| stats.longest_loss = None,
            "none for the deepest loss",
        ),
        (|stats| stats.distance_total += 1, "total of plies"),
    ];
    for (change, words) in changes {
        let db = forged("2-3-1-0", |table| change(&mut table.header.stats));
        verify(db.path(), "--table 2-3-1-0").fails(4, &["2-3-1-0.wdl", words]);
    }
}

#[test]
fn a_value_that_ignores_a_ban_is_caught() {
    let db = generated("--variant morabaraba --table 5-4");
    let options = "--variant morabaraba --table 5-4 --sample 40000 --json";
    let line = verify(&db, options).ok().json();
    assert!(line["shuttles"]["mover"].as_u64() >= Some(3000), "{line}");

    // Each value of this table is right in `twelve`, so only a search under the ban can object.
    let copy = scratch();
    let (original, forged) = (
        folder(&db, Rules::MORABARABA),
        folder(copy.path(), Rules::MORABARABA),
    );
    fs::create_dir(forged.path()).unwrap();
    let twelve = folder(&generated("--variant twelve --table 5-4"), Rules::TWELVE);
    for table in original.tables(Part::Wdl).unwrap() {
        let mut forgery = Forgery::read(&twelve, &table.to_string());
        forgery.header.rules = forged.rules();
        forgery.write(&forged);
    }
    let run = verify(copy.path(), options).fails(4, &["5-4-0-0.", "is stored as a win"]);
    let named = position(Rules::MORABARABA, run.stderr.split('`').nth(1).unwrap());
    assert!(
        named
            .legal_moves()
            .any(|mv| named.play_unchecked(mv).has_ban())
    );
}

#[test]
fn a_missing_table_or_successor_is_exit_3_with_its_command() {
    let db = copy_of_small_db("nine", |name| name.starts_with("4-3-0-0"));
    let command = "mlyn generate --variant nine --table 3-4-0-0";
    verify(db.path(), "--sample 1").fails(3, &[command]);
    verify(db.path(), "--quick --table 4-3").ok();
    verify(db.path(), "--quick --table 3-4").fails(3, &[command]);
    verify(db.path(), "--variant twelve").fails(3, &["no tables of twelve", "nine"]);
    let checked = Checker::new(MEMORY, Notebook::private(db.path()), &[]).check(
        &folder(db.path(), Rules::NINE),
        id("4-3"),
        Scope::All,
        &|_, _| Ok(()),
    );
    assert!(matches!(checked, Err(Error::Missing { .. })), "{checked:?}");
}

#[test]
fn without_depths_the_outcomes_are_still_checked() {
    let text = "a1,d1 b2,c3,d3 w 1 0";
    let db = forged("2-3-1-0", |table| {
        table.set(&position(Rules::NINE, text), Value::DRAW)
    });
    let folder = folder(db.path(), Rules::NINE);
    for table in ["3-3", "2-3-1-0"] {
        fs::remove_file(folder.file(id(table), Part::Depth)).unwrap();
    }
    let run = verify(db.path(), "--table 3-3").ok();
    assert!(
        run.stdout.contains("outcomes alone, as it has no depths"),
        "{run:?}"
    );
    let run = verify(db.path(), "--table 3-4 --sample 5000").ok();
    assert!(
        run.stdout.contains("a table it leads to has no depths"),
        "{run:?}"
    );
    let line = verify(db.path(), "--table 3-3 --json").ok().json();
    assert_eq!(
        (&line["depths"], &line["hash"]["depth"]),
        (&json!(false), &Json::Null)
    );
    verify(db.path(), "--table 2-3-1-0").fails(4, &["a draw, but its moves make it a win,"]);
}

#[test]
fn a_seed_draws_one_sample_whatever_the_threads_and_memory() {
    // The first fault met shows which positions were drawn.
    let db = forged("4-4", |table| {
        let spoilt = table.values.iter_mut().step_by(97);
        spoilt.for_each(|value| *value = Value::in_plies(201));
    });
    let fault = |options: &str| {
        let run = verify(
            db.path(),
            &format!("--table 4-4 --sample 20000 --json {options}"),
        );
        run.fails(4, &[]).json()["error"].clone()
    };
    let first = fault("--seed 1 --threads 1");
    assert_eq!(first, fault("--seed 1 --threads 3"));
    assert_eq!(first, fault("--seed 1 --memory 16M"));
    assert_ne!(first, fault("--seed 2"));
}

#[test]
fn damage_is_exit_4_and_the_other_tables_are_still_checked() {
    let db = copy_of_small_db("nine", |name| name.contains("-0-0."));
    let path = folder(db.path(), Rules::NINE).file(id("3-4"), Part::Depth);
    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(path, bytes).unwrap();
    let options = "--quick --up-to 4 --table 5-3 --json";
    let run = verify(db.path(), options).fails(4, &["3-4-0-0.depth", "2 of 5 tables"]);
    let failed = run
        .json_lines()
        .into_iter()
        .filter(|line| line["ok"] == false);
    let failed: Vec<Json> = failed.map(|line| line["table"].clone()).collect();
    assert_eq!(failed, ["3-4-0-0", "5-3-0-0"]);
}

#[test]
fn quick_catches_a_false_hash_and_another_tables_depths() {
    let db = forged("3-3", |table| {
        table.set(&position(Rules::NINE, WIN_IN_ONE), Value::in_plies(3))
    });
    let (forged, true_one) = (
        folder(db.path(), Rules::NINE),
        folder(&small_db("nine"), Rules::NINE),
    );
    let (table, path) = (id("3-3"), forged.file(id("3-3"), Part::Depth));
    fs::copy(
        true_one.file(table, Part::Wdl),
        forged.file(table, Part::Wdl),
    )
    .unwrap();
    verify(db.path(), "--quick --table 3-3").fails(4, &["3-3-0-0.depth", "do not belong"]);

    let [pages, header] =
        [&forged, &true_one].map(|from| from.open(table, Part::Depth).unwrap().unwrap());
    let mut writer = FileWriter::create(&path, table).unwrap();
    (0..page_count(table)).for_each(|page| writer.push(&pages.frame(page).unwrap()).unwrap());
    drop(pages);
    writer.finish(*header.header()).unwrap().commit().unwrap();
    verify(db.path(), "--quick --table 3-3").fails(4, &["3-3-0-0.depth", "its header says"]);
}

#[test]
fn hashes_are_compared_with_those_in_data() {
    let options = "--quick --table 3-3 --json";
    let db = forged("3-3", |table| {
        table.set(&position(Rules::NINE, WIN_IN_ONE), Value::DRAW)
    });
    let verdicts = [&small_db("nine"), db.path()].map(|db| {
        let run = verify(db, options);
        json!([run.code, run.json()["published"]])
    });
    let expected = match is_published("3-3-0-0") {
        true => [json!([0, "match"]), json!([4, "mismatch"])],
        false => [json!([0, "none"]), json!([0, "none"])],
    };
    assert_eq!(verdicts, expected);
}

#[test]
fn bad_options_and_too_little_memory_are_refused() {
    let db = small_db("nine");
    for options in [
        "--quick --sample 5",
        "--seed 1",
        "--sample 0",
        "--table 10-3",
    ] {
        verify(&db, options).fails(2, &["error"]);
    }
    verify(&db, "--memory 1M").fails(1, &["needs 16 MiB", "--memory"]);
}
