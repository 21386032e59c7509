//! `opening --repertoire`, replayed with all its variations.

use std::collections::HashSet;
use std::path::Path;

use mlyn::record::read_games;
use mlyn::{Notation, Outcome, Position, Rules, Side, Tablebase};

use crate::common::{mlyn, mlyn_with_input, scratch, small_db, small_tablebase};

/// Each ply of a record's lines: its number, and the positions before and after it.
fn plies(record: &str, rules: Rules) -> Vec<(usize, Position, Position)> {
    let moves = record.split_once("\n\n").unwrap().1;
    let bare: String = moves.split(['{', '}']).step_by(2).collect();
    let start = Position::start(rules);
    let (mut last, mut outer, mut all) = ((0, start, start), Vec::new(), Vec::new());
    for word in bare
        .replace('(', " ( ")
        .replace(')', " ) ")
        .split_whitespace()
    {
        match word {
            "(" => {
                outer.push(last);
                last = (last.0 - 1, last.1, last.1);
            }
            ")" => last = outer.pop().unwrap(),
            "*" => assert!(outer.is_empty()),
            _ if word.ends_with('.') => assert_eq!(
                word,
                format!("{}{}", last.0 / 2 + 1, [".", "..."][last.0 % 2])
            ),
            _ => {
                last = (
                    last.0 + 1,
                    last.2,
                    last.2.play(word.parse().unwrap()).unwrap(),
                );
                all.push(last);
            }
        }
    }
    all
}

/// Checks the record for `more` plies after `given`, in which `winner` must win every line.
fn assert_complete(
    db: &Path,
    tablebase: &Tablebase,
    (rules, options): (Rules, &str),
    given: usize,
    more: usize,
    winner: Side,
) {
    let line = format!("opening {options} --repertoire {more}");
    let record = mlyn(db, &line.split(' ').collect::<Vec<_>>()).ok().stdout;
    let mut plies = plies(&record, rules);
    plies.retain(|&(ply, ..)| ply > given);
    let played: HashSet<_> = plies
        .iter()
        .map(|(_, before, after)| (before.canonical(), after.canonical()))
        .collect();
    assert_eq!(plies.iter().map(|&(ply, ..)| ply).max(), Some(given + more));
    for &(ply, _, after) in &plies {
        let attacks = after.turn() == winner;
        let outcome = tablebase.probe_outcome(&after).unwrap();
        assert_eq!(outcome, if attacks { Outcome::Win } else { Outcome::Loss });
        let is_played =
            |mv| played.contains(&(after.canonical(), after.play_unchecked(mv).canonical()));
        match attacks {
            _ if ply == given + more => {}
            true => assert!(after.legal_moves().any(is_played), "{after}"),
            false => assert!(after.legal_moves().all(is_played), "{after}"),
        }
    }
    let games = read_games(record.as_bytes(), Rules::NINE, Notation::Grid).unwrap();
    assert!(games.len() == 1 && games[0].fault.is_none() && games[0].warnings.is_empty());
    assert_eq!(
        (games[0].start.rules(), games[0].plies.len()),
        (rules, given + more)
    );
    mlyn_with_input(db, &["analyse", "-"], record.as_bytes()).ok();
}

#[test]
fn every_defence_has_a_winning_answer() {
    let (empty, rules) = (scratch(), Rules::MORABARABA);
    let books = Tablebase::open(empty.path(), rules).unwrap();
    assert_complete(
        empty.path(),
        &books,
        (rules, "--variant morabaraba"),
        0,
        5,
        Side::White,
    );
    let pending = "--variant morabaraba b2 a4 d2 g4 f2";
    assert_complete(empty.path(), &books, (rules, pending), 4, 2, Side::White);

    let four = (
        Rules::NINE_NO_FLYING.with_men(4).unwrap(),
        "--variant nine-no-flying --men 4 a1",
    );
    let tablebase = small_tablebase("nine-no-flying");
    assert_complete(
        &small_db("nine-no-flying"),
        &tablebase,
        four,
        1,
        10,
        Side::Black,
    );
}

#[test]
fn what_cannot_be_given_is_refused() {
    let empty = scratch();
    let run = |line: &str| mlyn(empty.path(), &line.split(' ').collect::<Vec<_>>());
    run("opening --repertoire 3").fails(2, &["draw"]);
    run("opening --variant twelve --repertoire 3 --json").fails(2, &["--json"]);
    let beyond_the_book =
        run("opening --variant twelve --repertoire 9").fails(3, &["mlyn generate"]);
    assert_eq!(beyond_the_book.stdout, "");
}
