//! Whole games against `mlyn engine`, through the protocol.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use mlyn::{Move, Notation, Outcome, Position, Rules, Side, Tablebase};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::{
    command, copy_of_small_db, generated, mlyn, position, small_db, small_tablebase,
};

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

    /// Asserts that the search of this `go` answers `isready` meanwhile, and `stop` with a move.
    #[track_caller]
    pub fn assert_listens(&mut self, go: &str) {
        let early = self.ask(&format!("{go}\nisready"), "readyok");
        assert!(!early.concat().contains("bestmove"), "{early:?}");
        let last = self.ask("stop", "bestmove");
        assert!(!last.concat().contains("bestmove none"), "{last:?}");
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

pub fn starts(variant: &str, conditions: &str) -> Vec<Position> {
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
        session.ask("setoption name Effort value 2000\nisready", "readyok");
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
fn with_no_time_for_proofs_it_looks_ahead_into_the_tables() {
    let variant = "nine-no-flying";
    let db = copy_of_small_db(variant, |file| file.contains("-0-0."));
    let tablebase = small_tablebase(variant);
    let mut session = Session::start(db.path(), &["--variant", variant, "--search-time", "0"]);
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

/// The endgames of four men with quiet distances, under the rules of these options.
pub fn quiet_endgames(rules: &str) -> std::path::PathBuf {
    generated(&format!("{rules} --up-to 4 --distance capture"))
}

pub const SANMILLS_MORABARABA: &str =
    "--variant morabaraba --clock 100 --endgame-clock 10 --no-return sanmill";

#[test]
fn from_quiet_endgames_alone_it_wins_across_the_placing_phase() {
    for variant in ["nine-no-flying", "morabaraba"] {
        let db = quiet_endgames(&format!("--variant {variant}"));
        let tablebase = small_tablebase(variant);
        let mut session = Session::start(&db, &["--variant", variant]);
        session.ask("setoption name MoveTimeMs value 0\nisready", "readyok");
        let placing = "--table 2-2-2-2 --table 1-2-3-2 --outcome win --plies 7.. --sample 3";
        let sliding = "--up-to 4 --outcome win --deepest --sample 1";
        for start in [starts(variant, placing), starts(variant, sliding)].concat() {
            let played = play(&mut session, start, 300, best_defence(&tablebase));
            assert_eq!(winner(&played), Some(start.turn()), "{start}");
            let is_placing = start.hand(start.turn()) > 0;
            assert_eq!(played.said.contains("string search: "), is_placing);
            assert!(!played.said.contains("short search") && !played.said.contains(".depth"));
        }
    }
}

#[test]
fn under_a_clock_it_wins_with_the_last_ply_that_is_left() {
    let rules = (Rules::MORABARABA.with_setting("no-return", "sanmill"))
        .and_then(|rules| rules.with_clock(Some(100))?.with_endgame_clock(Some(10)))
        .unwrap();
    let db = quiet_endgames(SANMILLS_MORABARABA);
    let tablebase = Tablebase::open(&db, rules).unwrap();
    let mut session = Session::start(&db, &SANMILLS_MORABARABA.split(' ').collect::<Vec<_>>());
    let mut tight = 0;
    for plain in starts(
        "morabaraba",
        "--up-to 4 --outcome win --plies 5..9 --sample 8",
    ) {
        let fresh = plain.to_builder(rules).build().unwrap();
        let Some(quiet @ 1..) = tablebase.probe(&fresh).unwrap().quiet() else {
            continue;
        };
        let start = fresh.with_count(u16::from(fresh.clock_limit().unwrap()) - 1 - quiet);
        let played = play(&mut session, start, 100, best_defence(&tablebase));
        assert_eq!(winner(&played), Some(start.turn()), "{start}");
        assert!(!played.said.contains("warning"), "{}", played.said);
        let late = start.with_count(start.count() + 1).fen();
        let said = session.ask(&format!("position fen {late}\ngo"), "bestmove");
        assert!(said.concat().contains("a draw"), "{said:?}");
        tight += 1;
    }
    assert!(tight >= 5, "{tight}");
}

/// Shuffles that bring the game back to `start` twice, through the position after `first`.
fn shuffles(start: &Position, first: Move) -> Option<String> {
    let back = |mv: Move| Some(Move::slide(mv.to()?, mv.from()?));
    start.play(first).ok()?.legal_moves().find_map(|reply| {
        let cycle = [first, reply, back(first)?, back(reply)?];
        let end = cycle.iter().try_fold(*start, |at, &mv| at.play(mv)).ok()?;
        let text = cycle.map(|mv| mv.to_string()).join(" ");
        (end == *start).then(|| format!("{text} {text}"))
    })
}

#[test]
fn in_a_win_it_steers_clear_of_a_third_repetition() {
    let variant = "nine-no-flying";
    let tablebase = small_tablebase(variant);
    let mut session = Session::start(&small_db(variant), &["--variant", variant]);
    let mut detours = 0;
    for start in starts(variant, "--table 4-3 --outcome win --plies 9.. --sample 60") {
        let answer = tablebase.best_moves(&start).unwrap();
        let wins: Vec<_> = (answer.moves().iter())
            .filter(|(_, value)| value.outcome() == Outcome::Win)
            .collect();
        let quickest = wins[0].0;
        let Some(moves) = shuffles(&start, quickest) else {
            continue;
        };
        let mut best_under = |rule: bool| {
            let script = format!(
                "setoption name ThreefoldRepetitionRule value {rule}\n\
                 position fen {start} moves {moves}\ngo"
            );
            let said = session.ask(&script, "bestmove").concat();
            let action: Move = said.rsplit(' ').next().unwrap().parse().unwrap();
            (action, said.contains("avoids a third repetition"))
        };
        assert_eq!(best_under(false), (quickest, false));
        let (action, says_so) = best_under(true);
        assert!(
            wins.iter()
                .any(|(mv, _)| mv.without_capture() == Some(action))
        );
        assert_eq!(says_so, action != quickest);
        // An equally quick win starts afresh, and is never given up for the repetition.
        assert!(
            says_so || wins.get(1).is_none_or(|second| second.1 != wins[0].1),
            "{start}"
        );
        detours += u32::from(says_so);
    }
    assert!(detours >= 3, "{detours}");
}
