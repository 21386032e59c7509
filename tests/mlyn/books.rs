//! The opening books, `mlyn book` and `mlyn opening`.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use mlyn::store::book::{Book, tables_in_book};
use mlyn::{Error, Position, Rules, Side, Source, Tablebase, Value};
use tempfile::TempDir;

use crate::common::{Run, generated, mlyn, scratch, small_db, small_tablebase};
use crate::tablebase::played_positions;

/// A database that holds only the four-man book of a variant, and the book's path.
fn four_man_book(variant: &str) -> (TempDir, PathBuf) {
    let db = scratch();
    let path = db.path().join(variant).join("four.book");
    let args = [
        "book",
        "--variant",
        variant,
        "--men",
        "4",
        "--out",
        path.to_str().unwrap(),
    ];
    mlyn(&small_db(variant), &args).ok();
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    (db, path)
}

fn four_men(db: &TempDir, args: &str) -> Run {
    let args = args.split(' ').chain(["--variant", "twelve", "--men", "4"]);
    mlyn(db.path(), &args.collect::<Vec<_>>())
}

/// Checks every value whose moves are all in the book, and returns how many there were.
fn check_against_itself(book: &Book, tablebase: &Tablebase) -> usize {
    let (held, mut checked) = (BTreeSet::from_iter(book.tables()), 0);
    for table in book.tables() {
        if !table
            .successors(book.rules())
            .all(|next| held.contains(&next))
        {
            continue;
        }
        let (layout, hands) = (table.layout(), [table.mover_hand, table.other_hand]);
        for men in layout.unrank_range(0..layout.slots()) {
            let position =
                Position::from_masks(book.game(), men.into(), hands, Side::White, &[], false);
            let position = position.unwrap();
            let reply = |mv| tablebase.probe(&position.play_unchecked(mv)).unwrap();
            let best = position.legal_moves().map(|mv| reply(mv).before(mv)).max();
            assert_eq!(tablebase.probe(&position).ok(), best, "{position:?}");
            checked += 1;
        }
    }
    checked
}

#[test]
fn each_built_in_book_follows_from_its_own_moves() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/data/books");
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|file| file.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|end| end == "book"));
    let books = Book::built_in().unwrap();
    assert_eq!(
        books.len(),
        files.filter(|_| cfg!(feature = "books")).count()
    );
    assert!(books.iter().map(Book::size).sum::<u64>() <= 8_000_000);
    for book in books {
        assert_eq!(
            BTreeSet::from_iter(book.tables()),
            tables_in_book(book.game())
        );
        let tablebase = Tablebase::open(scratch().path(), book.game()).unwrap();
        assert!(check_against_itself(&book, &tablebase) > 169_626);
    }
}

#[test]
fn a_four_man_book_answers_as_its_tables_do() {
    for variant in ["twelve", "lasker"] {
        let (tables, (_db, path)) = (small_tablebase(variant), four_man_book(variant));
        let bytes = fs::read(path).unwrap();
        let from_book = Tablebase::from_bytes([bytes.clone()], tables.rules()).unwrap();
        for position in played_positions(tables.rules(), 200, 7) {
            let answer = from_book.best_moves(&position).unwrap();
            assert_eq!(
                answer.moves(),
                tables.best_moves(&position).unwrap().moves()
            );
            assert_eq!(
                answer.source() == Source::Book,
                position.game_over().is_none()
            );
        }
        if variant == "twelve" {
            let book = Book::new(mlyn::store::NamedSource::in_memory("four.book", bytes)).unwrap();
            assert!(check_against_itself(&book, &from_book) > 169_626);
        }
    }
}

#[test]
fn a_table_outranks_the_book_and_the_book_can_be_left_out() {
    let (db, path) = four_man_book("twelve");
    let source = || four_men(&db, "probe start --json").ok().json()["source"].clone();
    assert_eq!(source(), "book");
    assert!(
        four_men(&db, "probe start")
            .ok()
            .stdout
            .contains("from the opening book")
    );
    four_men(&db, "probe start --no-book").fails(3, &["0-0-4-4"]);
    let name = "0-0-4-4.wdl";
    fs::copy(
        small_db("twelve").join("twelve").join(name),
        path.with_file_name(name),
    )
    .unwrap();
    assert_eq!(source(), "table");
}

#[test]
fn a_damaged_or_foreign_book_never_gives_a_wrong_value() {
    let (db, path) = four_man_book("twelve");
    let good = fs::read(&path).unwrap();
    let start = Position::start(Rules::TWELVE.with_men(4).unwrap());
    let probe = |bytes: Vec<u8>, rules| Tablebase::from_bytes([bytes], rules)?.probe(&start);
    let mut refused = 0;
    for at in 0..400 {
        let mut flipped = good.clone();
        flipped[at] ^= 4;
        match probe(flipped, Rules::TWELVE) {
            Err(Error::Damaged { .. }) => refused += 1,
            other => assert_eq!(other.unwrap(), Value::DRAW),
        }
        assert!(matches!(
            probe(good[..at].to_vec(), Rules::TWELVE),
            Err(Error::Damaged { .. })
        ));
    }
    assert!(refused > 300);
    assert!(matches!(
        probe(good.clone(), Rules::NINE),
        Err(Error::Damaged { .. })
    ));
    fs::write(&path, &good[..good.len() - 1]).unwrap();
    four_men(&db, "opening").fails(4, &["four.book", "mlyn book"]);
}

#[test]
fn a_book_needs_its_tables() {
    let db = scratch();
    let out = db.path().join("nine.book");
    mlyn(db.path(), &["book", "--out", out.to_str().unwrap()]).fails(3, &["--all"]);
    assert!(!out.exists());
}

#[test]
fn opening_shows_values_groups_and_a_main_line() {
    let db = generated("--variant twelve --men 3 --all");
    let args = ["opening", "--variant", "twelve", "--men", "3"];
    let text = mlyn(&db, &args).ok().stdout;
    assert!(
        text.contains("White wins in 9 plies") && text.contains(" +9 "),
        "{text}"
    );
    assert!(
        text.contains("\nb2 b6 f2 f6 ") && text.contains("\na1 a7 c3 c5 e3 e5 g1 g7 "),
        "{text}"
    );
    let line = text.split_once("Main line: ").unwrap().1;
    assert_eq!(
        line.split(' ').filter(|word| !word.ends_with('.')).count(),
        9
    );
    let end = mlyn(&db, &[&args[..], &[line]].concat()).ok();
    assert!(end.stdout.contains("White has won"), "{end:?}");
}

#[test]
fn opening_is_probe_after_the_moves_and_ends_with_the_book() {
    let (db, _) = four_man_book("twelve");
    let answer = four_men(&db, "opening --json a1 b4 d1 f4 g1xb4")
        .ok()
        .json();
    assert_eq!(
        answer,
        four_men(&db, "probe --json a1,d1,g1 f4 b 1 2").ok().json()
    );
    assert_eq!(
        answer,
        four_men(&db, "opening --json 1.a1 b4 2. d1 f4 g1 xb4")
            .ok()
            .json()
    );
    four_men(&db, "opening a1 b4 a1").fails(2, &["ply 3", "a1 is not empty"]);
    let past = "opening a1 b4 d1 f4 d7 g1 e5";
    four_men(&db, past).fails(
        3,
        &[
            "mlyn generate --variant twelve --men 4 --table 4-4-0-0 --distance capture",
            "of disk",
        ],
    );
    four_men(&db, &format!("{past} --no-moves")).ok();
    four_men(&db, "opening a1 b4 d1 f4 d7 g1 --tree 2").fails(3, &["--distance capture"]);
}

#[test]
fn the_tree_lists_each_opening_once_in_every_format() {
    let (db, _) = four_man_book("twelve");
    let rows = four_men(&db, "opening --tree 2 --json").ok().json_lines();
    let at_ply = |ply: u8| rows.iter().filter(|row| row["ply"] == ply).count();
    // By Burnside's lemma, one man has 4 classes and two have 46.
    assert_eq!((at_ply(1), at_ply(2), rows.len()), (4, 46, 50));
    assert_eq!(rows[4]["line"], serde_json::json!(["a1", "a4"]));
    assert!(
        four_men(&db, "opening --tree 2")
            .ok()
            .stdout
            .contains("1. a1 a4\n")
    );
    let csv = db.path().join("tree.csv");
    fs::write(&csv, four_men(&db, "opening --tree 2 --csv").ok().stdout).unwrap();
    let args = [
        "probe",
        "--variant",
        "twelve",
        "--json",
        "--no-moves",
        "--file",
    ];
    let probed = mlyn(db.path(), &[&args[..], &[csv.to_str().unwrap()]].concat());
    let probed = probed.ok().json_lines();
    assert_eq!(probed.len(), rows.len());
    for (row, answer) in rows.iter().zip(probed) {
        for field in ["position", "outcome", "plies", "source"] {
            assert_eq!(row[field], answer[field]);
        }
    }
}
