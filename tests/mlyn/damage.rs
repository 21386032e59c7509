//! Damaged, foreign and wrong files: never a wrong value, and `--repair` as the way out.

use std::fs;
use std::path::Path;

use mlyn::store::{FileWriter, Folder, Header, NamedSource, Part, TableFile, page_count};
use mlyn::{ErrorKind, Rules};

use crate::common::{generated, scratch};
use crate::mishaps::*;

fn flip_last_byte(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(path, bytes).unwrap();
}

/// Gives `nine` another game's values for a table, under right checksums and hashes.
fn forge(db: &Path, table: &str, parts: &[Part]) {
    let from = Folder::new(
        &generated("--variant twelve --table 4-3"),
        Rules::TWELVE.rule_set(),
    );
    let (table, rules) = (table.parse().unwrap(), Rules::NINE.rule_set());
    for &part in parts {
        let file = from.open(table, part).unwrap().unwrap();
        let mut writer =
            FileWriter::create(&Folder::new(db, rules).file(table, part), table).unwrap();
        for page in 0..page_count(table) {
            writer.push(&file.frame(page).unwrap()).unwrap();
        }
        writer
            .finish(Header {
                rules,
                ..*file.header()
            })
            .unwrap()
            .commit()
            .unwrap();
    }
}

#[test]
fn a_damaged_input_stops_only_the_jobs_that_need_it() {
    let db = scratch();
    let folder = copy(&clean(), db.path(), |name| name.contains("-0-0."));
    flip_last_byte(&folder.join("4-4-0-0.depth"));
    let words = ["going on without 3-4-1-0", "4-4-0-0.depth", "--repair"];
    run(db.path(), GENERATE).fails(4, &words);
    assert!(folder.join("2-3-1-0.wdl").exists());
    assert!(!folder.join("3-4-1-0.wdl").exists());
    run(db.path(), &format!("{GENERATE} --repair")).ok();
    assert_same(&folder, &clean());
}

#[test]
fn repair_rebuilds_only_what_is_damaged() {
    let db = scratch();
    let folder = copy(&clean(), db.path(), |_| true);
    flip_last_byte(&folder.join("3-4-0-0.wdl"));
    flip_last_byte(&folder.join("2-3-1-1.depth"));
    fs::write(folder.join("0-0-4-4.wdl"), "").unwrap();
    let written = |name| fs::metadata(folder.join(name)).unwrap().modified().unwrap();
    let neighbours = ["4-3-0-0.wdl", "4-3-0-0.depth", "2-3-1-1.wdl"];
    let before = neighbours.map(written);
    let repair = || built(run(db.path(), "generate --repair --json"));
    assert_eq!(repair(), ["3-4-0-0", "2-3-1-1", "0-0-4-4"]);
    assert_eq!(neighbours.map(written), before);
    assert_same(&folder, &clean());
    assert_eq!(repair(), [""; 0]);
}

#[test]
fn a_file_under_another_name_or_rule_set_is_refused_and_repaired() {
    for (source, name) in [
        (clean().join("2-3-1-0.wdl"), "3-3-0-0.wdl"),
        (clean().join("3-3-0-0.wdl"), "3-3-0-0.depth"),
        (clean_with_bans().join("3-3-0-0.wdl"), "3-3-0-0.wdl"),
    ] {
        let db = scratch();
        let folder = copy(&clean(), db.path(), |_| true);
        fs::copy(source, folder.join(name)).unwrap();
        for line in [GENERATE, "probe a1,d1,g4 b2,c3,d3 w", "pack --table 3-3"] {
            run(db.path(), line).fails(4, &[name, "it holds", "--repair"]);
        }
        run(db.path(), "generate --repair --up-to 3").ok();
        assert_same(&folder, &clean());
    }
}

#[test]
fn repair_builds_no_table_that_the_rules_lack_and_keeps_a_newer_file() {
    let db = scratch();
    let folder = copy(&clean_with_bans(), db.path(), |name| name == "3-3-0-0.wdl");
    let (file, repair) = (
        folder.join("3-3-0-0.wdl"),
        "generate --variant morabaraba --repair",
    );
    fs::copy(&file, folder.join("0-0-3-4.wdl")).unwrap();
    run(db.path(), repair).fails(4, &["0-0-3-4.wdl", "delete the file"]);
    fs::remove_file(folder.join("0-0-3-4.wdl")).unwrap();
    let mut newer = fs::read(&file).unwrap();
    newer[8] = 3;
    let flipped = newer.clone();
    let checksum = xxhash_rust::xxh3::xxh3_64(&newer[..144]);
    newer[144..152].copy_from_slice(&checksum.to_le_bytes());
    fs::write(&file, &newer).unwrap();
    run(db.path(), repair).fails(4, &["upgrade"]);
    assert!(fs::read(&file).unwrap() == newer);
    // Without the checksum to match, the same version is only damage.
    fs::write(&file, flipped).unwrap();
    run(db.path(), repair).ok();
    assert!(fs::read(file).unwrap() == fs::read(clean_with_bans().join("3-3-0-0.wdl")).unwrap());
}

#[test]
fn a_file_that_is_spoilt_while_a_run_has_it_in_memory_is_still_an_error() {
    let db = scratch();
    let folder = copy(&clean(), db.path(), |name| !name.starts_with("0-"));
    let rival = hold_job(&folder, "0-0-4-4");
    let waiting = Running::start(db.path(), GENERATE).until("waiting");
    fs::write(folder.join("0-1-4-3.depth"), "spoilt").unwrap();
    drop(rival);
    waiting.end().fails(4, &["0-1-4-3.depth", "--repair"]);
    assert_eq!(
        built(run(db.path(), "generate --repair --json")),
        ["0-1-4-3"]
    );
    assert_same(&folder, &clean());
}

#[test]
fn a_failed_check_keeps_nothing_new_and_removes_nothing_old() {
    for lacking in ["4-3-0-0", "4-3-0-0.depth"] {
        let db = scratch();
        let folder = copy(&clean(), db.path(), |name| !name.starts_with(lacking));
        forge(db.path(), "3-4", &[Part::Wdl, Part::Depth]);
        let before = files(&folder);
        run(db.path(), "generate --table 4-3 --verify 5000")
            .fails(4, &["4-3-0-0.", "is stored as"]);
        assert!(files(&folder) == before);
    }
}

#[test]
fn new_depths_are_not_put_beside_outcomes_that_differ() {
    let db = scratch();
    let folder = copy(&clean(), db.path(), |_| false);
    forge(db.path(), "3-3", &[Part::Wdl]);
    run(db.path(), "generate --up-to 3 --repair").fails(4, &["3-3-0-0.wdl", "Delete that table"]);
    assert_eq!(files(&folder).len(), 1);
}

#[test]
fn a_damaged_ban_set_is_made_again_without_an_error() {
    let (db, clean) = (scratch(), clean_with_bans());
    let folder = copy(&clean, db.path(), |name| !is_of_last_pair(name));
    let mut bans = fs::read(folder.join("5-3-0-0.bans")).unwrap();
    let in_last_frame = bans.len() - 5;
    bans[in_last_frame] ^= 1;
    fs::write(folder.join("5-3-0-0.bans"), &bans).unwrap();
    run(db.path(), &format!("generate {WITH_BANS}")).ok();
    assert!(fs::read(folder.join("5-3-0-0.bans")).unwrap() != bans);
    assert_same(&folder, &clean);
}

#[test]
fn a_ban_set_does_not_outlive_its_table() {
    let db = scratch();
    let folder = copy(&clean_with_bans(), db.path(), |name| !name.contains('5'));
    fs::write(folder.join("5-3-0-0.bans"), "stale").unwrap();
    run(db.path(), "generate --variant morabaraba --table 5-3").ok();
    assert!(fs::read(folder.join("5-3-0-0.bans")).unwrap() != b"stale");
}

#[test]
fn no_flip_or_cut_of_any_byte_gives_a_value() {
    let read_whole = |bytes: Vec<u8>| {
        let file = TableFile::new(NamedSource::in_memory("file", bytes))?;
        (0..page_count(file.header().table)).try_for_each(|page| file.contents(page).map(drop))
    };
    for form in ["plain", "packed"] {
        for (name, sound) in files(&crate::format_1::database(form).join("nine")) {
            read_whole(sound.clone()).unwrap();
            for at in 0..sound.len() {
                let mut flipped = sound.clone();
                flipped[at] ^= 1 << (at % 8);
                let longer = [&sound[..], &sound[at..]].concat();
                for bytes in [flipped, sound[..at].to_vec(), longer] {
                    let read = read_whole(bytes);
                    assert_eq!(
                        read.map_err(|error| error.kind()),
                        Err(ErrorKind::Corrupt),
                        "{name} at {at}"
                    );
                }
            }
        }
    }
}
