//! `generate`, `plan` and `pack` when nothing goes wrong, and the limits that they keep.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex};

use mlyn::build::{Plan, kernel_names};
use mlyn::index::TableId;
use mlyn::{Error, GenerateOptions, Rules};

use crate::common::{Run, command, copy_of_small_db, generated, mlyn, scratch, small_db};

fn run(db: &Path, line: &str) -> Run {
    mlyn(db, &line.split(' ').collect::<Vec<_>>())
}

fn files(db: &Path, rules: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(db.join(rules)).unwrap().map(Result::unwrap);
    let tables = entries.filter(|file| file.path().extension().is_none_or(|end| end != "lock"));
    tables
        .map(|file| {
            (
                file.file_name().into_string().unwrap(),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

#[test]
fn every_kernel_and_thread_count_writes_the_same_bytes() {
    let expected = files(&small_db("twelve"), "twelve");
    for (kernel, threads) in kernel_names().into_iter().zip(["1", "3", "2"]) {
        let db = scratch();
        let args = [
            "generate",
            "--variant=twelve",
            "--men=4",
            "--all",
            "--threads",
            threads,
        ];
        let output = command(db.path(), &args)
            .env("MLYN_KERNEL", kernel)
            .output()
            .unwrap();
        assert!(
            String::from_utf8_lossy(&output.stdout).contains(kernel),
            "{output:?}"
        );
        assert!(
            files(db.path(), "twelve") == expected,
            "{kernel} on {threads} threads"
        );
    }
}

#[test]
fn an_unknown_kernel_is_refused() {
    let db = scratch();
    let output = command(db.path(), &["plan"])
        .env("MLYN_KERNEL", "mmx")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("portable"));
}

#[test]
fn handicaps_and_rule_switches_pass_a_check_of_their_successors() {
    for options in [
        "--variant nine --table 0-0-4-3 --table 0-0-3-4",
        "--variant lasker --diagonals on --flying off --table 0-0-3-4",
        "--variant nine --no-return on --flying off --table 5-3",
    ] {
        run(
            scratch().path(),
            &format!("generate {options} --verify 20000"),
        )
        .ok();
    }
}

#[test]
fn the_last_placements_fill_the_board_or_capture() {
    let plan = run(
        scratch().path(),
        "plan --variant twelve --table 11-12-1-0 --json",
    )
    .ok();
    let last = plan.json_lines().pop().unwrap();
    assert_eq!(last["needs"], serde_json::json!(["11-12-0-0", "12-12-0-0"]));
    let db = scratch();
    run(
        db.path(),
        "generate --variant morabaraba --table 12-12 --verify all",
    )
    .ok();
    let stats = run(db.path(), "stats --variant morabaraba --json")
        .ok()
        .json();
    assert_eq!(
        stats["positions"],
        serde_json::json!({"win": 0, "draw": 2_704_156, "loss": 0})
    );
}

#[test]
fn a_table_built_from_files_equals_one_built_from_memory() {
    let db = copy_of_small_db("nine", |name| {
        !name.starts_with("4-4-0-0") && !name.starts_with("3-3-1-1")
    });
    let output = run(db.path(), "generate --men 4 --all").ok().stdout;
    assert!(output.contains("Built 2 tables"), "{output}");
    assert!(files(db.path(), "nine") == files(&small_db("nine"), "nine"));
    assert!(
        run(db.path(), "generate --men 4 --all")
            .ok()
            .stdout
            .contains("Built 0 tables")
    );
}

#[test]
fn generate_says_where_and_how_much_and_gives_a_probe_that_works() {
    let db = scratch();
    let output = run(db.path(), "generate --variant morabaraba --up-to 3")
        .ok()
        .stdout;
    for words in [
        db.path().to_str().unwrap(),
        "of disk",
        "(--all) would add 837 tables",
    ] {
        assert!(output.contains(words), "no {words:?} in {output}");
    }
    let position = output.split('"').nth(1).unwrap();
    let answer = mlyn(db.path(), &["probe", "--variant", "morabaraba", position]).ok();
    assert!(answer.stdout.contains("White wins in"), "{answer:?}");
}

#[test]
fn a_plan_lists_each_job_after_its_needs_and_marks_what_is_done() {
    let db = copy_of_small_db("nine", |name| name.starts_with("3-3-0-0"));
    let jobs = run(db.path(), "plan --json").ok().json_lines();
    let mut made = HashSet::new();
    for job in &jobs {
        assert!(
            job["needs"]
                .as_array()
                .unwrap()
                .iter()
                .all(|need| made.contains(need)),
            "{job}"
        );
        made.extend(job["tables"].as_array().unwrap().iter().cloned());
        assert_eq!(job["done"], job["tables"][0] == "3-3-0-0");
        assert!(job["memory"].as_u64() < Some(6 << 30), "{job}");
    }
    assert_eq!((jobs.len(), made.len()), (28, 49));
    assert_eq!(jobs[1]["tables"], serde_json::json!(["4-3-0-0", "3-4-0-0"]));
}

#[test]
fn a_job_that_cannot_fit_is_refused_before_any_work() {
    let db = scratch();
    let jobs = run(db.path(), "plan --up-to 6 --threads 2 --json")
        .ok()
        .json_lines();
    let needed = jobs
        .iter()
        .filter_map(|job| job["memory"].as_u64())
        .max()
        .unwrap();
    let line = format!("generate --up-to 6 --threads 2 --memory {}", needed - 1);
    run(db.path(), &line).fails(1, &[&needed.to_string(), "--memory"]);
    assert_eq!(fs::read_dir(db.path()).unwrap().count(), 0);
}

#[test]
fn the_solver_keeps_within_the_planned_memory() {
    for (rules, table) in [(Rules::MORABARABA, "5-3"), (Rules::LASKER, "3-3-1-1")] {
        let options = GenerateOptions::new().table(table).threads(1);
        let summary = mlyn::generate(scratch(), rules, &options).unwrap();
        let plan = Plan::new(
            rules.rule_set(),
            mlyn::Distance::End,
            &[table.parse::<TableId>().unwrap()],
        );
        let planned = plan.jobs().iter().map(|job| job.memory(1)).max().unwrap();
        assert!(
            (planned / 2..planned).contains(&summary.solver_bytes()),
            "{summary:?} {planned}"
        );
    }
}

#[test]
fn a_watcher_sees_progress_and_can_stop_the_work() {
    let (db, seen) = (scratch(), Arc::new(Mutex::new(Vec::new())));
    let options = GenerateOptions::new().up_to(9).force(true).memory(u64::MAX);
    let log = seen.clone();
    let stopping = options.on_progress(move |progress| {
        log.lock()
            .unwrap()
            .push((progress.tables_done(), progress.tables_total()));
        if progress.tables_done() == 0 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    assert!(matches!(
        mlyn::generate(&db, Rules::NINE, &stopping),
        Err(Error::Interrupted)
    ));
    assert_eq!(seen.lock().unwrap().last(), Some(&(1, 49)));
    let resumed = mlyn::generate(&db, Rules::NINE, &GenerateOptions::new().up_to(3)).unwrap();
    assert_eq!((resumed.built().len(), resumed.skipped()), (0, 1));
}

#[test]
fn bad_selections_are_refused() {
    let db = scratch();
    run(db.path(), "generate --table 10-3").fails(2, &["10 men"]);
    run(db.path(), "generate --table 2-3").fails(2, &["3 to 12"]);
    run(db.path(), "generate --variant morabaraba --table 0-0-8-9").fails(2, &["no-return"]);
    run(db.path(), "generate --up-to 3 --verify some").fails(2, &["all"]);
    run(db.path(), "pack --wdl-only").fails(2, &["--out"]);
    run(db.path(), "pack").fails(3, &["mlyn generate"]);
}

#[test]
fn packing_shrinks_files_and_keeps_their_values() {
    let source = generated("--variant twelve --table 4-3");
    let stats = |db: &Path| run(db, "stats --variant twelve --json").ok().json_lines();
    let (copy, outcomes) = (scratch(), scratch());
    let pack =
        |db: &Path, more: &[&str]| mlyn(db, &[&["pack", "--variant=twelve"], more].concat()).ok();
    pack(&source, &["--out", copy.path().to_str().unwrap()]);
    for (plain, packed) in stats(&source).iter().zip(stats(copy.path())) {
        assert_eq!(plain["hash"], packed["hash"]);
        assert!(packed["bytes"]["depth"].as_u64() < plain["bytes"]["depth"].as_u64());
    }
    run(copy.path(), "verify --variant twelve --sample 2000").ok();
    let before = files(copy.path(), "twelve");
    pack(copy.path(), &["--table", "3-3"]);
    assert!(files(copy.path(), "twelve") == before);
    pack(
        &source,
        &["--wdl-only", "--out", outcomes.path().to_str().unwrap()],
    );
    let names: Vec<String> = files(outcomes.path(), "twelve").into_keys().collect();
    assert_eq!(names, ["3-3-0-0.wdl", "3-4-0-0.wdl", "4-3-0-0.wdl"]);
}
