//! Whole games against `mlyn engine`, through the protocol.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use mlyn::{Move, Notation, Outcome, Position, Side, Tablebase};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::{command, copy_of_small_db, mlyn, position, small_db, small_tablebase};

/// A running engine.
pub struct Session {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Session {
    pub fn start(db: &Path, options: &[&str]) -> Session {
        let mut engine = command(db, &[&["engine"], options].concat());
        let mut child = engine
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Session { child, lines }
    }

    /// Sends some lines, and returns the answers up to the first that holds `last`.
    pub fn ask(&mut self, commands: &str, last: &str) -> Vec<String> {
        writeln!(self.child.stdin.as_mut().unwrap(), "{commands}").unwrap();
        let mut answers: Vec<String> = Vec::new();
        while !answers.last().is_some_and(|line| line.contains(last)) {
            answers.push(self.lines.next().expect("the engine has ended").unwrap());
        }
        answers
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        self.child.wait().unwrap();
    }
}

/// How a game went: its last position, its plies, and all that the engine said.
struct Played {
    end: Position,
    plies: u16,
    said: String,
}

/// The engine moves first, and gets the game as a FEN and single actions.
fn play(
    session: &mut Session,
    start: Position,
    most_plies: u16,
    mut opponent: impl FnMut(&Position) -> Move,
) -> Played {
    let (mut end, mut plies, mut said) = (start, 0, String::new());
    let mut line = format!("position fen {} moves", start.fen());
    session.ask("ucinewgame\nisready", "readyok");
    while end.game_over().is_none() && plies < most_plies {
        let actions = if end.turn() == start.turn() {
            let answers = session.ask(&format!("{line}\ngo depth 4"), "bestmove");
            said += &answers.join("\n");
            let action: Move = said.rsplit(' ').next().unwrap().parse().unwrap();
            assert!(action.to().is_none() || action.capture().is_none());
            [Some(action), None]
        } else {
            let mv = opponent(&end);
            [mv.without_capture(), mv.capture().map(Move::take)]
        };
        for action in actions.into_iter().flatten() {
            end = end.play_action(action, Notation::Grid).unwrap();
            line += &format!(" {action}");
        }
        plies += u16::from(!end.capture_pending());
    }
    Played { end, plies, said }
}

fn starts(variant: &str, conditions: &str) -> Vec<Position> {
    let args: Vec<&str> = ["find", "--variant", variant]
        .into_iter()
        .chain(conditions.split(' '))
        .collect();
    let listing = mlyn(&small_db(variant), &args).ok().stdout;
    let read = |line: &str| position(variant.parse().unwrap(), line.split('#').next().unwrap());
    let starts: Vec<Position> = listing.lines().map(read).collect();
    assert!(!starts.is_empty());
    starts
}

fn best_defence(tablebase: &Tablebase) -> impl FnMut(&Position) -> Move {
    |position| tablebase.best_moves(position).unwrap().best_move().unwrap()
}

fn at_random(seed: u64) -> impl FnMut(&Position) -> Move {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    move |position| position.legal_moves().choose(&mut random).unwrap()
}

fn winner(played: &Played) -> Option<Side> {
    let over = played
        .end
        .game_over()
        .filter(|value| value.outcome() == Outcome::Loss);
    over.map(|_| !played.end.turn())
}

const VARIANTS: [&str; 4] = ["nine", "nine-no-flying", "morabaraba", "lasker"];

#[test]
fn it_wins_within_the_promised_depth() {
    for variant in VARIANTS {
        let tablebase = small_tablebase(variant);
        let mut session = Session::start(&small_db(variant), &["--variant", variant]);
        for (seed, start) in (0..).zip(starts(variant, "--outcome win --deepest --sample 1")) {
            let depth = tablebase.probe(&start).unwrap().plies().unwrap();
            let hardest = play(&mut session, start, depth, best_defence(&tablebase));
            assert_eq!(
                (winner(&hardest), hardest.plies),
                (Some(start.turn()), depth),
                "{start}"
            );
            let sign = if start.turn() == Side::White { "" } else { "-" };
            let score = hardest.said.split("score ").nth(1).unwrap();
            assert!(
                score.starts_with(&format!("mate {sign}{} ", depth.div_ceil(2))),
                "{score}"
            );
            let easy = play(&mut session, start, depth, at_random(seed));
            assert_eq!(winner(&easy), Some(start.turn()), "{start}");
        }
    }
}

#[test]
fn it_never_loses_a_drawn_game() {
    for variant in VARIANTS {
        let tablebase = small_tablebase(variant);
        let mut session = Session::start(&small_db(variant), &["--variant", variant]);
        for (seed, start) in (0..).zip(starts(variant, "--outcome draw --sample 1")) {
            let held = play(&mut session, start, 30, best_defence(&tablebase));
            assert_eq!(
                tablebase.probe(&held.end).unwrap().outcome(),
                Outcome::Draw,
                "{start}"
            );
            let loose = play(&mut session, start, 30, at_random(seed));
            let outcome = tablebase.probe(&loose.end).unwrap().outcome();
            let own = if loose.end.turn() == start.turn() {
                outcome
            } else {
                -outcome
            };
            assert_ne!(own, Outcome::Loss, "{start}");
        }
    }
}

#[test]
fn without_depths_it_says_so_and_still_wins() {
    for variant in ["nine", "nine-no-flying"] {
        let (db, tablebase) = (
            copy_of_small_db(variant, |f| f.ends_with(".wdl")),
            small_tablebase(variant),
        );
        let mut session = Session::start(db.path(), &["--variant", variant]);
        for start in starts(
            variant,
            "--up-to 4 --outcome win --plies ..11 --deepest --sample 1",
        ) {
            let played = play(&mut session, start, 100, best_defence(&tablebase));
            assert_eq!(winner(&played), Some(start.turn()), "{start}");
            assert!(played.plies == 1 || played.said.contains("a .depth file is missing"));
        }
    }
}

#[test]
fn outside_the_tables_it_searches_into_them() {
    let variant = "nine-no-flying";
    let db = copy_of_small_db(variant, |file| file.contains("-0-0."));
    let tablebase = small_tablebase(variant);
    let mut session = Session::start(db.path(), &["--variant", variant]);
    for start in starts(
        variant,
        "--table 3-3-1-1 --table 2-2-2-2 --outcome win --plies 9.. --sample 4",
    ) {
        let played = play(&mut session, start, 200, best_defence(&tablebase));
        assert!(
            played
                .said
                .contains("not covered by the book or the tables")
        );
        assert_eq!(winner(&played), Some(start.turn()), "{start}");
    }
}
