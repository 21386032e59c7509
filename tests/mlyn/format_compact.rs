//! Every release must open compact files of version 1. Never write tests/data/compact-1 again.
//!
//! `pack` trained the models of Morabaraba. That of `nine` has arbitrary weights, in all sixteen units.

use std::path::{Path, PathBuf};

use mlyn::store::compact::CompactFile;
use mlyn::store::{Folder, Table, page_count, page_slots};
use mlyn::{Access, Distance, Rules};

use crate::common::{generated, position};
use crate::compact::{GAME, open};
use crate::mishaps::run;

fn database() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/compact-1")
}

#[test]
fn every_slot_decodes_to_the_value_that_is_solved_today() {
    let morabaraba = format!("{GAME} --all --distance capture");
    for (rules, options, tables) in [
        (
            Rules::MORABARABA,
            &*morabaraba,
            &["3-3", "4-3", "3-3-1-1"][..],
        ),
        (
            Rules::NINE,
            "--variant nine --men 3 --distance capture",
            &["3-3"],
        ),
    ] {
        let solved = Folder::new(&generated(options), rules.rule_set());
        for id in tables.iter().map(|name| name.parse().unwrap()) {
            let path = database()
                .join(rules.name())
                .join(CompactFile::file_name(id));
            let file = CompactFile::open(&path, Access::Read).unwrap().unwrap();
            let mut symbols = (0..file.pages()).flat_map(|page| file.page(page).unwrap());
            let table = Table::open(&solved, id).unwrap().unwrap();
            for page in 0..page_count(id) {
                let outcomes = table.outcomes(page).unwrap();
                let distances = table
                    .distances(Distance::Capture, page, &outcomes)
                    .unwrap()
                    .unwrap();
                for slot in 0..page_slots(id, page).count() {
                    let (symbol, value) =
                        (symbols.next().unwrap(), distances.value(&outcomes, slot));
                    assert_eq!(symbol.outcome(), value.outcome());
                    assert!(
                        value
                            .quiet()
                            .is_none_or(|quiet| file.distances(symbol).contains(&quiet))
                    );
                }
            }
            assert_eq!(symbols.next(), None);
        }
    }
}

#[test]
fn they_answer_and_verify() {
    run(&database(), "verify --variant nine --sample 20").ok();
    let (rules, solved) = (
        Rules::MORABARABA,
        generated(&format!("{GAME} --all --distance capture")),
    );
    // Only its twin has a file.
    let start = position(rules, "a1,d1,b4 b2,c3,d3,f6 w");
    let first = |db: &Path| open(db, rules).best_move(&start).unwrap().unwrap();
    assert_eq!(first(&database()), first(&solved));
}
