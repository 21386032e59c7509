//! Compact files: their format, their damage, and `verify`.

use std::fs;
use std::path::PathBuf;

use mlyn::{ErrorKind, Outcome, Rules, Tablebase};
use xxhash_rust::xxh3::xxh3_64;

use crate::common::{generated, position, scratch, small_db};
use crate::compact::{GAME, PACKED, open, pack};
use crate::forgery::{Forgery, quiet};
use crate::mishaps::{copy, files, run};
use crate::random::Random;

/// A copy of the packed game, and the path of one of its files.
fn own_copy(table: &str) -> (tempfile::TempDir, PathBuf) {
    let db = scratch();
    let folder = copy(&PACKED.join("morabaraba"), db.path(), |_| true);
    (db, folder.join(format!("{table}.compact")))
}

#[test]
fn damage_anywhere_is_an_error_and_never_a_value() {
    let sound = fs::read(PACKED.join("morabaraba/3-3-0-0.compact")).unwrap();
    let mut random = Random::new(1);
    let positions: Vec<_> = (0..60)
        .map(|_| random.position(Rules::MORABARABA, [3, 3], [0; 2]))
        .collect();
    let read = |bytes: Vec<u8>| {
        let tablebase = Tablebase::from_bytes([bytes], Rules::MORABARABA)?;
        positions
            .iter()
            .map(|at| tablebase.probe_outcome(at))
            .collect::<mlyn::Result<Vec<_>>>()
    };
    read(sound.clone()).unwrap();
    let kind = |bytes| read(bytes).unwrap_err().kind();
    for at in (0..64).chain((64..sound.len()).step_by(sound.len() / 40)) {
        let mut altered = sound.clone();
        altered[at] ^= 4;
        assert_eq!(kind(altered), ErrorKind::Corrupt, "byte {at}");
        assert_eq!(
            kind(sound[..at].to_vec()),
            ErrorKind::Corrupt,
            "cut at {at}"
        );
    }
    assert_eq!(kind([&sound[..], &[0]].concat()), ErrorKind::Corrupt);
    // The version, the model, the width, the size of a block, and a flag.
    for at in [8, 12, 13, 20, 24] {
        let mut newer = sound.clone();
        newer[at] += 17;
        let checksum = xxh3_64(&newer[..56]).to_le_bytes();
        newer[56..64].copy_from_slice(&checksum);
        assert_eq!(kind(newer), ErrorKind::TooNew, "byte {at}");
    }
}

#[test]
fn verify_passes_a_sound_database_and_names_what_is_damaged_or_gone() {
    let verify = format!("verify {GAME} --json");
    let lines = run(&PACKED, &format!("{verify} --sample 20"))
        .ok()
        .json_lines();
    assert_eq!(lines.len() + 1, files(&PACKED.join("morabaraba")).len());
    assert!(
        lines
            .iter()
            .all(|line| line["ok"] == true && line["checked"].as_u64() > Some(0))
    );

    let ((db, file), quick) = (own_copy("4-3-0-0"), format!("{verify} --quick"));
    let mut bytes = fs::read(&file).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&file, bytes).unwrap();
    run(db.path(), &quick).fails(4, &["4-3-0-0.compact", "is damaged", "pack --compact"]);
    fs::copy(file.with_file_name("3-3-0-0.compact"), &file).unwrap();
    run(db.path(), &quick).fails(4, &["holds 3-3-0-0 of morabaraba, not 4-3-0-0"]);
    fs::remove_file(&file).unwrap();
    run(db.path(), &quick).fails(4, &["4-3-0-0.compact", "no such file"]);
    let derived = position(Rules::MORABARABA, "a1,d1,g4 b2,c3,d3,f6 w");
    let absent = open(db.path(), Rules::MORABARABA).probe(&derived);
    assert_eq!(absent.unwrap_err().kind(), ErrorKind::MissingTable);

    // Packing again writes only what is wanting, and to the same bytes.
    let kept = file.with_file_name("4-4-0-0.compact");
    let written = || fs::metadata(&kept).unwrap().modified().unwrap();
    let (before, source) = (
        written(),
        generated(&format!("{GAME} --all --distance capture")),
    );
    pack(&source, &format!("{GAME} --up-to 4"), db.path()).ok();
    assert_eq!(written(), before);
    assert!(files(file.parent().unwrap()) == files(&PACKED.join("morabaraba")));
}

#[test]
fn verify_finds_wrong_outcomes_and_wrong_distances() {
    let (rules, game) = (Rules::NINE, "--variant nine --men 3");
    let tables = generated(&format!("{game} --distance capture"));
    let source = open(&tables, rules);
    for (forged, words) in [
        (Outcome::Win, "pack it again"),
        (Outcome::Loss, "quiet distance"),
    ] {
        let (db, out, mut random) = (scratch(), scratch(), Random::new(2));
        copy(&tables.join("nine"), db.path(), |_| true);
        let folder = mlyn::store::Folder::new(db.path(), rules.rule_set());
        let mut forgery = Forgery::read(&folder, "3-3");
        for position in (0..100_000).map(|_| random.position(rules, [3, 3], [0; 2])) {
            if source.probe(&position).unwrap() == quiet(Outcome::Loss, 1) {
                forgery.set(&position, quiet(forged, 9));
            }
        }
        forgery.write(&folder);
        pack(db.path(), game, out.path()).ok();
        run(out.path(), &format!("verify {game} --quick")).ok();
        run(out.path(), &format!("verify {game} --sample 200"))
            .fails(4, &["3-3-0-0.compact", words]);
    }
}

#[test]
fn a_source_that_lacks_an_endgame_is_refused_before_anything_is_written() {
    let (db, out) = (scratch(), scratch());
    copy(&small_db("nine").join("nine"), db.path(), |name| {
        !name.starts_with("3-4-0-0")
    });
    pack(db.path(), "--men 4", out.path()).fails(3, &["3-4-0-0", "mlyn generate"]);
    assert_eq!(fs::read_dir(out.path()).unwrap().count(), 0);
}
