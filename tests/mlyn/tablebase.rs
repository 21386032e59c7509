//! `Tablebase`, as an engine uses it.

use std::fs;
use std::path::Path;

use mlyn::{
    Coverage, Error, Lookup, Notation, Outcome, Position, Rules, Source, Tablebase,
    TablebaseOptions, Value,
};

use crate::common::{copy_of_small_db, position, scratch, small_db, small_tablebase};
use crate::random::Random;

const MATE: &str = "a1,d1,g4 b2,c3,d3 w";

/// Positions of random four-man games, from the first ply on.
pub fn played_positions(rules: Rules, games: usize, plies: usize) -> Vec<Position> {
    let (mut random, mut positions) = (Random::new(4), Vec::new());
    for _ in 0..games {
        let start = Position::start(rules.with_men(4).unwrap());
        let game = std::iter::successors(Some(start), |position| {
            Some(position.play(random.pick(position.legal_moves())?).unwrap())
        });
        positions.extend(game.take(plies));
    }
    positions
}

#[test]
fn symmetric_positions_and_swapped_colours_have_one_value() {
    for variant in ["nine", "morabaraba", "lasker"] {
        let tablebase = small_tablebase(variant);
        for position in played_positions(tablebase.rules(), 20, 30) {
            let value = tablebase.probe(&position).unwrap();
            for image in position.images() {
                assert_eq!(tablebase.probe(&image).unwrap(), value, "{image:?}");
                assert_eq!(
                    tablebase.probe(&image.with_colours_swapped()).unwrap(),
                    value
                );
            }
        }
    }
}

#[test]
fn every_kind_of_probe_agrees_whatever_the_cache_and_threads() {
    let positions = played_positions(Rules::TWELVE, 6, 30);
    let expected = small_tablebase("twelve").best_moves_many(&positions);
    let check = |tablebase: &Tablebase| {
        let batch = tablebase.probe_many(&positions);
        for ((position, answer), batched) in positions.iter().zip(&expected).zip(batch) {
            let (answer, value) = (answer.as_ref().unwrap(), batched.unwrap());
            assert_eq!(answer.value(), value);
            assert_eq!(tablebase.probe(position).unwrap(), value);
            assert_eq!(tablebase.probe_outcome(position).unwrap(), value.outcome());
            assert_eq!(
                tablebase.outcome(position).unwrap().known(),
                Some(value.outcome())
            );
            assert_eq!(answer.moves().len(), position.legal_moves().count());
            assert!(answer.moves().is_sorted_by(|a, b| a.1 >= b.1));
            if let Some(best) = answer.best_move() {
                let reply = tablebase.probe(&position.play(best).unwrap()).unwrap();
                assert_eq!(reply.one_ply_earlier(), value);
            }
        }
    };
    for bytes in [0, 200_000, u64::MAX] {
        let options = TablebaseOptions::new().cache_bytes(bytes);
        let tablebase = options.open(small_db("twelve"), Rules::TWELVE).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| check(&tablebase));
            scope.spawn(|| check(&tablebase));
            tablebase.refresh();
        });
    }
}

#[test]
fn a_missing_table_is_remembered_until_a_refresh() {
    let db = copy_of_small_db("nine", |_| false);
    let options = TablebaseOptions::new().books(false);
    let tablebase = options.open(db.path(), Rules::NINE).unwrap();
    let mate = position(Rules::NINE, MATE);
    let Err(Error::Missing { table, command, .. }) = tablebase.probe(&mate) else {
        panic!("3-3 is not there");
    };
    assert_eq!(table, "3-3-0-0");
    assert_eq!(command, "mlyn generate --variant nine --table 3-3-0-0");
    let add = |name: &str| {
        let name = Path::new("nine").join(name);
        fs::copy(small_db("nine").join(&name), db.path().join(&name)).unwrap();
    };
    add("3-3-0-0.wdl");
    assert_eq!(tablebase.outcome(&mate).unwrap(), Lookup::NotCovered);
    assert_eq!(tablebase.coverage(&mate).unwrap(), Coverage::Missing);
    tablebase.refresh();
    assert_eq!(tablebase.tables().unwrap(), ["3-3-0-0"]);
    assert_eq!(tablebase.coverage(&mate).unwrap(), Coverage::Outcomes);
    assert_eq!(
        tablebase.probe(&mate).unwrap(),
        Value::without_depth(Outcome::Win)
    );
    add("3-3-0-0.depth");
    tablebase.refresh();
    assert_eq!(tablebase.coverage(&mate).unwrap(), Coverage::Depths);
    assert_eq!(tablebase.probe(&mate).unwrap(), Value::in_plies(1));
}

#[test]
fn a_finished_game_needs_no_table() {
    let tablebase = Tablebase::open(scratch().path().join("absent"), Rules::TWELVE).unwrap();
    let full = Random::new(5).position(Rules::TWELVE, [12, 12], [0, 0]);
    let lost = position(Rules::TWELVE, "a1,d1 b2,c3,d3 w");
    let last_capture = position(Rules::TWELVE, "a1,d1,g1 b2,c3,d3 w x");
    for (position, value, moves) in [
        (full, Value::DRAW, 0),
        (lost, Value::in_plies(0), 0),
        (last_capture, Value::in_plies(1), 3),
    ] {
        let answer = tablebase.best_moves(&position).unwrap();
        assert_eq!((answer.value(), answer.source()), (value, Source::Rules));
        assert_eq!(answer.moves().len(), moves);
        assert_eq!(
            tablebase.outcome(&position).unwrap().known(),
            Some(value.outcome())
        );
    }
}

#[test]
fn a_pending_capture_is_worth_its_best_capture() {
    let (tablebase, mut met) = (small_tablebase("twelve"), 0);
    for before in played_positions(Rules::TWELVE, 60, 30) {
        let answer = tablebase.best_moves(&before).unwrap();
        let Some(&(mv, value)) = answer.moves().iter().find(|(mv, _)| mv.capture().is_some())
        else {
            continue;
        };
        let step = mv.without_capture().unwrap();
        let pending = before.play_action(step, Notation::Grid).unwrap();
        let answer = tablebase.best_moves(&pending).unwrap();
        assert_eq!(
            (answer.value(), answer.moves()[0].1),
            (value, value),
            "{pending:?}"
        );
        assert_eq!(answer.best_move().unwrap().to(), None);
        assert_eq!(
            tablebase.outcome(&pending).unwrap().known(),
            Some(value.outcome())
        );
        met += 1;
    }
    assert!(met > 20, "only {met} captures");
}

#[test]
fn byte_slices_answer_as_files_do() {
    let read = |name: &str| fs::read(small_db("nine").join("nine").join(name)).unwrap();
    let files = || ["3-3-0-0.depth", "3-3-0-0.wdl"].map(read);
    let mate = position(Rules::NINE, MATE);
    let in_memory = Tablebase::from_bytes(files(), Rules::NINE).unwrap();
    let on_disk = small_tablebase("nine");
    assert_eq!(
        in_memory.best_moves(&mate).unwrap(),
        on_disk.best_moves(&mate).unwrap()
    );
    let foreign = Tablebase::from_bytes(files(), Rules::TWELVE).unwrap_err();
    assert!(
        foreign
            .to_string()
            .starts_with("byte slice 0: it holds 3-3-0-0.depth of nine")
    );
    let junk = Tablebase::from_bytes([b"junk"], Rules::NINE);
    assert!(matches!(junk, Err(Error::Damaged { .. })));
}

#[test]
fn a_position_under_other_rules_is_refused() {
    let (tablebase, mate) = (small_tablebase("nine"), position(Rules::TWELVE, MATE));
    assert!(matches!(tablebase.probe(&mate), Err(Error::Input(_))));
    assert!(matches!(tablebase.outcome(&mate), Err(Error::Input(_))));
    assert!(matches!(tablebase.best_moves(&mate), Err(Error::Input(_))));
}
