//! Several processes on one folder.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use mlyn::{Error, Rules, TablebaseOptions};

use crate::common::{position, scratch, small_tablebase};
use crate::mishaps::*;

#[test]
fn rivals_build_each_table_once_and_all_succeed() {
    let db = scratch();
    let start = |more| Running::start(db.path(), &format!("{GENERATE} --json {more}"));
    let rivals = ["--threads 1", "--drop-depths", "--verify 100", "--repair"].map(start);
    let mut tables = rivals.map(|rival| built(rival.end())).concat();
    tables.sort();
    let clean_files = files(&clean());
    let expected = clean_files
        .keys()
        .filter_map(|name| name.strip_suffix(".wdl"));
    assert_eq!(tables, expected.collect::<Vec<_>>());
    assert_same(&db.path().join("nine"), &clean());
}

#[test]
fn a_run_waits_for_a_rivals_job_and_takes_it_over_when_the_rival_dies() {
    let db = scratch();
    let folder = copy(&clean(), db.path(), |name| name.contains("-0-0."));
    let rival = hold_job(&folder, "2-3-1-0");
    let half_written = folder.join("2-3-1-0.wdl.tmp");
    fs::write(&half_written, "the rival's").unwrap();
    let waiting = Running::start(db.path(), GENERATE).until("waiting for another process");
    assert_eq!(fs::read(&half_written).unwrap(), b"the rival's");
    assert!(folder.join("3-4-1-0.wdl").exists(), "other jobs go on");
    drop(rival);
    waiting.end().ok();
    assert_same(&folder, &clean());
}

#[test]
fn drop_depths_spares_what_a_living_rival_needs() {
    let db = scratch();
    let folder = copy(&clean_with_bans(), db.path(), |name| !is_of_last_pair(name));
    let (bans, _held) = (folder.join("5-3-0-0.bans"), hold_job(&folder, "5-4-0-0"));
    let rival = Running::start(db.path(), &format!("generate {WITH_BANS}")).until("waiting");
    let dropping = "generate --variant morabaraba --table 5-3 --drop-depths";
    run(db.path(), dropping).ok();
    assert!(bans.exists());
    drop(rival);
    run(db.path(), dropping).ok();
    assert!(!bans.exists());
}

#[test]
fn an_input_that_is_deleted_under_a_run_is_built_again() {
    let db = scratch();
    let folder = copy(&clean(), db.path(), |name| !name.starts_with("0-0-4-4"));
    let rival = hold_job(&folder, "0-0-4-4");
    let waiting = Running::start(db.path(), GENERATE).until("waiting");
    fs::remove_file(folder.join("0-1-4-3.depth")).unwrap();
    drop(rival);
    waiting.end().ok();
    assert_same(&folder, &clean());
}

#[test]
fn probes_keep_answering_during_generate_and_pack() {
    let (db, rules) = (scratch(), Rules::NINE);
    let open = || {
        TablebaseOptions::new()
            .books(false)
            .cache_bytes(0)
            .open(&db, rules)
            .unwrap()
    };
    copy(&clean(), db.path(), |name| name.starts_with("3-3-0-0"));
    let texts = [
        "a1,d1,g4 b2,c3,d3 w",
        "c4,d1,d6,f4 c3,c5,d5,e5 w",
        "c3,c5 a7,d7,e5 w 1 1",
    ];
    let (positions, truth) = (
        texts.map(|text| position(rules, text)),
        small_tablebase("nine"),
    );
    let (opened_early, mut answers) = (open(), 0);
    for line in [GENERATE, "pack --table 3-3 --table 2-3-1-1"] {
        let mut running = Running::start(db.path(), line);
        while !running.has_ended() {
            for tablebase in [&opened_early, &open()] {
                for (number, position) in positions.iter().enumerate() {
                    match tablebase.probe(position) {
                        Err(Error::Missing { .. }) if number > 0 => continue,
                        value => assert_eq!(value.unwrap(), truth.probe(position).unwrap()),
                    }
                    answers += 1;
                }
            }
            sleep(Duration::from_millis(5));
        }
        running.end().ok();
    }
    assert!(answers > 0);
}

#[test]
fn a_killed_pack_keeps_every_value_and_resumes_to_the_same_bytes() {
    let (db, undisturbed) = (scratch(), scratch());
    let (plain, pack) = (clean_with_bans(), "pack --variant morabaraba");
    let wanted = |name: &str| ["3-3-0-0.wdl", "4-4-0-0.wdl"].contains(&name);
    let [folder, expected] = [&db, &undisturbed].map(|db| copy(&plain, db.path(), wanted));
    run(undisturbed.path(), pack).ok();
    assert!(files(&expected)["4-4-0-0.wdl"].len() < files(&folder)["4-4-0-0.wdl"].len());
    drop(Running::start(db.path(), pack).until("packing 4-4-0-0"));
    let check = "verify --variant morabaraba --quick --table 3-3 --table 4-4";
    run(db.path(), check).ok();
    for _ in 0..2 {
        run(db.path(), pack).ok();
        assert_same(&folder, &expected);
    }
}
