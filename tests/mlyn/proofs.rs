//! `prove` and `check-proof` on true claims, against a replay with mlyn's own rules.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use check_proof::{Figures, Verdict};
use mlyn::proof::{Tables, prove, winner_of};
use mlyn::{Outcome, Point, Position, Rules, Side, Tablebase, TablebaseOptions};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::common::{copy_of_small_db, mlyn, position, scratch, small_db, small_tablebase};
use crate::solved::{
    ALL_BANS, CLOCKED_5_5, CLOCKED_HANDICAP, CLOCKED_LASKER, QUIET_5_4, Solved, TEN_PLIES,
};

/// A clock that spoils many of the quickest wins.
const FOUR_PLIES: Solved = Solved("--variant morabaraba --endgame-clock 4", "--up-to 5");

/// A proof from these tables alone.
pub fn proof_of(tablebase: &Tablebase, start: &Position) -> Vec<u8> {
    let no_tables = || {
        TablebaseOptions::new()
            .books(false)
            .open_bytes([[0; 0]; 0], unclocked(start))
    };
    match start.rules() == unclocked(start) {
        true => guided_proof(tablebase, tablebase, start),
        false => guided_proof(tablebase, &no_tables().unwrap(), start),
    }
}

fn unclocked(at: &Position) -> Rules {
    let rules = at.rules().with_clock(None).unwrap();
    rules.with_endgame_clock(None).unwrap()
}

fn guided_proof(exact: &Tablebase, unclocked: &Tablebase, start: &Position) -> Vec<u8> {
    let (tables, winner) = (
        Tables { exact, unclocked },
        winner_of(exact, start).unwrap(),
    );
    prove(tables, start, winner, u64::MAX, &mut |_| {})
        .unwrap()
        .bytes
}

/// The checker's verdict, once a depth-first replay of its list has given the same figures.
pub fn checked(file: &[u8], start: &Position) -> (Verdict, String) {
    let mut list = Vec::new();
    let verdict = check_proof::check(file, Some(&mut list))
        .unwrap_or_else(|fault| panic!("{start}: {fault}"));
    let (list, start) = (String::from_utf8(list).unwrap(), start.without_idle_bans());
    assert_eq!(verdict.position, start.to_string());
    let mut replay = Replay {
        winner: if verdict.winner == "White" {
            Side::White
        } else {
            Side::Black
        },
        strategy: HashMap::new(),
        plies_left: HashMap::new(),
        figures: Figures::default(),
    };
    for line in list.lines() {
        let (before, mv) = line.split_once('\t').unwrap();
        let before = position(start.rules(), before);
        let after = before.play(mv.parse().unwrap()).unwrap();
        assert!(
            replay
                .strategy
                .insert(before.canonical(), (after, false))
                .is_none(),
            "{line}"
        );
    }
    replay.figures.longest_game = replay.plies(start, start.count().into());
    assert!(replay.strategy.values().all(|&(_, is_used)| is_used));
    replay.figures.positions = replay.strategy.len() as u64;
    assert_eq!(verdict.figures, replay.figures, "{start}");
    (verdict, list)
}

struct Replay {
    winner: Side,
    /// The position that each of the winner's leads to, and whether it was met.
    strategy: HashMap<Position, (Position, bool)>,
    plies_left: HashMap<(Position, u32), u32>,
    figures: Figures,
}

impl Replay {
    /// The most plies to the end. Each count is a position of its own here, unlike in the checker.
    fn plies(&mut self, at: Position, count: u32) -> u32 {
        assert!(count < 300, "a cycle at {at}");
        let at = at.with_count(count as u16).canonical();
        if let Some(&plies) = self.plies_left.get(&(at, count)) {
            return plies;
        }
        let totals = Side::BOTH.map(|side| at.total_men(side));
        let at_three = if totals.contains(&3) { count } else { 0 };
        let figures = &mut self.figures;
        figures.longest_quiet_run = figures.longest_quiet_run.max(count);
        figures.longest_quiet_run_at_three = figures.longest_quiet_run_at_three.max(at_three);
        if let Some(end) = at.game_over() {
            assert_eq!(
                (at.turn(), end.outcome()),
                (!self.winner, Outcome::Loss),
                "{at}"
            );
            return 0;
        }
        let next: Vec<Position> = if at.turn() == self.winner {
            let (after, is_used) = self.strategy.get_mut(&at.with_count(0)).unwrap();
            *is_used = true;
            vec![*after]
        } else {
            at.legal_moves().map(|mv| at.play_unchecked(mv)).collect()
        };
        let stock = |at: &Position| Side::BOTH.map(|side| (at.hand(side), at.total_men(side)));
        let rest = |next: Position| {
            self.plies(
                next,
                if stock(&next) == stock(&at) {
                    count + 1
                } else {
                    0
                },
            )
        };
        let plies = 1 + next.into_iter().map(rest).max().unwrap();
        self.plies_left.insert((at, count), plies);
        plies
    }
}

/// A position with these men on the board and in hand, and either side to move.
fn scattered(random: &mut Random, rules: Rules, men: [usize; 2], hands: [u8; 2]) -> Position {
    let mut points: Vec<u32> = Point::all().map(Point::mask).collect();
    points.shuffle(random);
    let mover = Side::BOTH[random.random_range(0..2)];
    (Position::builder(rules).turn(mover))
        .men(mover, points[..men[0]].iter().sum())
        .men(!mover, points[12..][..men[1]].iter().sum())
        .hand(mover, hands[0])
        .hand(!mover, hands[1])
        .build()
        .unwrap()
}

/// Proves and checks the first `count` decided positions that `next` gives.
fn prove_some(
    tablebase: &Tablebase,
    count: usize,
    mut next: impl FnMut(&mut Random) -> Option<Position>,
) -> Vec<Verdict> {
    let mut random = Random::seed_from_u64(14);
    let positions = std::iter::repeat_with(|| next(&mut random))
        .take(3_000_000)
        .flatten();
    let prove = |start: Position| {
        let winner = winner_of(tablebase, &start).ok()?;
        let (verdict, _) = checked(&proof_of(tablebase, &start), &start);
        assert_eq!(verdict.winner, winner.to_string());
        Some(verdict)
    };
    let verdicts: Vec<_> = positions.filter_map(prove).take(count).collect();
    assert_eq!(verdicts.len(), count);
    verdicts
}

#[test]
fn wins_hold_up_to_the_last_count_that_the_clocks_allow() {
    for (solved, men) in [
        (TEN_PLIES, [3, 4]),
        (CLOCKED_5_5, [5, 4]),
        (CLOCKED_5_5, [4, 5]),
    ] {
        let tablebase = solved.tablebase();
        let verdicts = prove_some(&tablebase, 6, |random| {
            let fresh = scattered(random, solved.rules(), men, [0, 0]);
            let quiet = tablebase
                .probe(&fresh)
                .unwrap()
                .quiet()
                .filter(|&quiet| quiet > 1)?;
            Some(fresh.with_count(u16::from(fresh.clock_limit()?) - 1 - quiet))
        });
        let limit = solved
            .rules()
            .rule_set()
            .clock_limit(men.map(|men| men as u8));
        let is_tight =
            |verdict: &Verdict| verdict.figures.longest_quiet_run + 1 >= limit.unwrap().into();
        assert!(verdicts.iter().all(is_tight));
    }
}

#[test]
fn wins_hold_from_bans_and_pending_captures() {
    for solved in [QUIET_5_4, CLOCKED_5_5] {
        let (tablebase, rules) = (solved.tablebase(), solved.rules());
        let after_a_shuttle = |random: &mut Random| {
            let before = scattered(random, rules, [5, 5], [0, 0]);
            let mv = before
                .legal_moves()
                .find(|&mv| before.play_unchecked(mv).has_ban())?;
            let played = if random.random() {
                mv
            } else {
                mv.without_capture()?
            };
            before.play_action(played, Default::default()).ok()
        };
        let verdicts = prove_some(&tablebase, 8, after_a_shuttle);
        assert!(
            verdicts
                .iter()
                .all(|verdict| verdict.position.contains('-'))
        );
        assert!(
            verdicts
                .iter()
                .any(|verdict| verdict.position.ends_with('x'))
        );
    }
}

#[test]
fn wins_hold_while_men_are_in_hand() {
    let cases: [(Solved, _, _); 3] = [
        (CLOCKED_LASKER, [2, 2], [1, 1]),
        (CLOCKED_HANDICAP, [3, 1], [0, 2]),
        (CLOCKED_5_5, [2, 2], [2, 2]),
    ];
    for (solved, men, hands) in cases {
        prove_some(&solved.tablebase(), 6, |random| {
            Some(scattered(random, solved.rules(), men, hands))
        });
    }
}

#[test]
fn depths_prove_long_wins_and_blockades() {
    for variant in ["nine", "nine-no-flying", "lasker"] {
        let (tablebase, rules) = (small_tablebase(variant), variant.parse().unwrap());
        prove_some(&tablebase, 3, |random| {
            let start = scattered(random, rules, [4, 3], [0, 0]);
            (tablebase.probe(&start).unwrap().plies()? > 4).then_some(start)
        });
    }
}

#[test]
fn wins_hold_where_the_clock_spoils_every_quickest_move() {
    let (exact, plain) = (FOUR_PLIES.tablebase(), ALL_BANS.tablebase());
    let is_spoilt = |at: &Position| {
        let is_won = |after| exact.probe_outcome(&after).unwrap() == Outcome::Loss;
        let free = at.to_builder(unclocked(at)).build().unwrap();
        exact.probe_outcome(at).unwrap() == Outcome::Win && {
            let answer = plain.best_moves(&free).unwrap();
            answer.moves().iter().all(|&(mv, value)| {
                mv.is_quiet() && (value != answer.value() || !is_won(at.play_unchecked(mv)))
            })
        }
    };
    let mut random = Random::seed_from_u64(14);
    let starts = (0..200_000).map(|_| scattered(&mut random, FOUR_PLIES.rules(), [5, 4], [0, 0]));
    let starts: Vec<_> = starts.filter(is_spoilt).take(5).collect();
    assert_eq!(starts.len(), 5);
    for start in &starts {
        checked(&guided_proof(&exact, &plain, start), start);
    }
}

#[test]
fn the_depths_of_the_game_with_no_clock_make_proofs_smaller() {
    let (exact, plain) = (FOUR_PLIES.tablebase(), ALL_BANS.tablebase());
    let mut random = Random::seed_from_u64(14);
    let starts = (0..200_000).map(|_| scattered(&mut random, FOUR_PLIES.rules(), [5, 5], [0, 0]));
    let is_won = |at: &Position| exact.probe_outcome(at).unwrap() == Outcome::Win;
    let size = |file: Vec<u8>, start| checked(&file, start).0.figures.positions;
    let starts: Vec<_> = starts.filter(is_won).take(20).collect();
    let sizes = starts.iter().map(|at| {
        let files = [proof_of(&exact, at), guided_proof(&exact, &plain, at)];
        (at, files.map(|file| size(file, at)))
    });
    let sizes: Vec<_> = sizes.collect();
    let [alone, guided] = [0, 1].map(|way| sizes.iter().map(|(_, both)| both[way]).sum::<u64>());
    assert!(guided < alone, "{guided} against {alone}");

    // The command finds them beside its own tables.
    let (start, _) = sizes.iter().find(|(_, both)| both[1] < both[0]).unwrap();
    let both = FOUR_PLIES.copy(|_, _| true);
    ALL_BANS.copy_into(both.path(), |table, _| table.mover.max(table.other) <= 5);
    let file = written(both.path(), &format!("{} {start}", FOUR_PLIES.0));
    assert!(file == guided_proof(&exact, &plain, start));
}

#[test]
fn outcomes_alone_are_enough() {
    let bare = TEN_PLIES.copy(|_, extension| extension == "wdl");
    let tablebase = TablebaseOptions::new()
        .open(bare.path(), TEN_PLIES.rules())
        .unwrap();
    let full = TEN_PLIES.tablebase();
    prove_some(&tablebase, 4, |random| {
        let start = scattered(random, TEN_PLIES.rules(), [4, 4], [0, 0]);
        (3..7)
            .contains(&full.probe(&start).unwrap().quiet()?)
            .then_some(start)
    });
}

/// The file that `mlyn prove OPTIONS` writes.
fn written(db: &Path, options: &str) -> Vec<u8> {
    let folder = scratch();
    let out = folder.path().join("out.proof");
    let args = ["prove", "--out", out.to_str().unwrap()]
        .into_iter()
        .chain(options.split(' '));
    mlyn(db, &args.collect::<Vec<_>>()).ok();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    fs::read(out).unwrap()
}

#[test]
fn black_wins_from_the_empty_board_with_the_same_bytes_each_time() {
    let (db, options) = (
        small_db("nine-no-flying"),
        "--variant nine-no-flying --men 4",
    );
    let file = written(&db, &format!("{options} --threads 1"));
    let (verdict, _) = checked(
        &file,
        &Position::start(Rules::NINE_NO_FLYING.with_men(4).unwrap()),
    );
    assert_eq!(verdict.winner, "Black");
    assert!(verdict.figures.longest_game >= 22);
    assert!(file == written(&db, &format!("{options} --threads 3 --memory 200M")));
}

#[test]
fn the_endgames_alone_prove_the_empty_board() {
    let endgames = copy_of_small_db("twelve", |name| name.contains("-0-0."));
    let file = written(endgames.path(), "--variant twelve --men 3");
    let (verdict, list) = checked(&file, &Position::start(Rules::TWELVE.with_men(3).unwrap()));
    assert_eq!(verdict.winner, "White");
    assert!(list.starts_with("- - w 3 3\t"));
}

#[test]
fn a_refusal_writes_nothing_and_loses_nothing() {
    let (folder, db) = (scratch(), small_db("nine"));
    let path = folder.path().join("kept");
    let out = path.to_str().unwrap();
    let won = "a1,d1,g4 b2,c3,d3 w";
    fs::write(&path, "my notes").unwrap();
    mlyn(&db, &["prove", won, "--out", out]).fails(2, &["is not a proof"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");

    fs::write(&path, "").unwrap();
    let answer = mlyn(&db, &["prove", won, "--out", out, "--json"])
        .ok()
        .json();
    assert_eq!(
        (&answer["winner"], &answer["positions"]),
        (&"white".into(), &1.into())
    );
    let earlier = fs::read(&path).unwrap();
    mlyn(&db, &["prove", "--men", "4", "--out", out]).fails(2, &["draw"]);
    mlyn(&db, &["prove", "a1,d1,g4,a7,b4 b2,c3,d3 w", "--out", out]).fails(3, &["mlyn generate"]);
    mlyn(
        &db,
        &["prove", "--men", "3", "--memory", "100K", "--out", out],
    )
    .fails(1, &["raise --memory"]);
    mlyn(
        &db,
        &["prove", won, "--out", folder.path().to_str().unwrap()],
    )
    .fails(2, &["not a plain file"]);
    mlyn(&db, &["prove", won, "--out", &format!("{out}s/x")]).fails(1, &["kepts"]);
    assert_eq!(fs::read(&path).unwrap(), earlier);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
