//! False proofs under a right checksum, which `check-proof` must refuse.

use std::collections::{BTreeMap, BTreeSet};

use mlyn::proof::{Key, Keys, Writer, sealed};
use mlyn::{FullBoard, Move, Outcome, Position, Rules, Side};

use crate::common::{position, small_tablebase};
use crate::proofs::proof_of;
use crate::solved::TEN_PLIES;

const SWITCHES: usize = 9;
const CLOCK: usize = 10;
const ENDGAME_CLOCK: usize = 11;
const WINNER: usize = 13;
const COUNT: usize = 17;
const POSITIONS: usize = 27;

#[track_caller]
fn refused(file: &[u8], words: &str) {
    let fault = check_proof::check(file, None).unwrap_err();
    assert!(fault.contains(words), "no {words:?} in {fault:?}");
}

#[track_caller]
fn holds(file: &[u8]) -> check_proof::Figures {
    check_proof::check(file, None).unwrap().figures
}

fn altered(file: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut body = file[..file.len() - 8].to_vec();
    change(&mut body);
    sealed(body)
}

/// A proof of the start's own stage, in which the winner gives the nth round's positions `ranks[n]`
/// and plays the first move that is `wanted`.
fn forged(
    start: &Position,
    winner: Side,
    ranks: &[u8],
    wanted: impl Fn(&Position, Move) -> bool,
) -> Vec<u8> {
    let (keys, mut writer) = (Keys::new(start.rules(), winner), Writer::new(start, winner));
    let (stage, mut least) = (keys.stage(start), keys.least());
    let replies = |at: Position| {
        let quiet = at.legal_moves().filter(|mv| mv.is_quiet());
        quiet.map(move |mv| at.play_unchecked(mv))
    };
    let mut arrived = match start.turn() == winner {
        true => vec![*start],
        false => replies(*start).collect(),
    };
    let mut ranked = BTreeSet::new();
    for &rank in ranks {
        let fresh = arrived
            .drain(..)
            .map(|at| least(&at))
            .filter(|&key| ranked.insert(key));
        let fresh: BTreeMap<Key, _> = fresh
            .map(|key| (key, keys.position(stage, key, winner)))
            .collect();
        for at in fresh.values() {
            writer.rank(at.legal_moves().any(|mv| !mv.is_quiet()), rank);
        }
        for (&key, at) in &fresh {
            let moves: Vec<_> = at
                .legal_moves()
                .filter(|mv| mv.is_quiet() == (rank > 0))
                .collect();
            let place = writer.choose(key, &moves, |place| wanted(at, moves[place]));
            arrived.extend(
                place
                    .into_iter()
                    .flat_map(|place| replies(at.play_unchecked(moves[place]))),
            );
        }
    }
    writer.finish()
}

fn long_win() -> Vec<u8> {
    let start = position(TEN_PLIES.rules(), "a7,c4,c5,d5 d3,d7,e3,g7 w");
    proof_of(&TEN_PLIES.tablebase(), &start)
}

#[test]
fn an_illegal_move() {
    let start = position(Rules::NINE, "a1,d1,g4 b2,c3,d3 w");
    assert_eq!(
        holds(&forged(&start, Side::White, &[0], |_, _| true)).positions,
        1
    );
    refused(&forged(&start, Side::White, &[0], |_, _| false), "illegal");

    // The only capture is a flight, and then a slide that is banned.
    let flight = forged(
        &position(Rules::NINE, "a1,d1,d7 b2,c3,d3 w"),
        Side::White,
        &[0],
        |_, _| true,
    );
    holds(&flight);
    refused(&altered(&flight, |body| body[SWITCHES] = 0), "illegal");
    let men = "a7,g7,b6,d6,f6 a1,g1,c3 w";
    let [free, banned] =
        [men, &format!("{men} d6-d7")].map(|text| position(Rules::MORABARABA, text));
    let closes = |_: &Position, mv: Move| mv.capture().is_some();
    let shuttle = forged(&free, Side::White, &[0], closes);
    holds(&shuttle);
    let header = &forged(&banned, Side::White, &[], closes)[..POSITIONS];
    refused(
        &altered(&shuttle, |body| body[..POSITIONS].copy_from_slice(header)),
        "illegal",
    );
}

#[test]
fn an_unanswered_defence() {
    let start = position(Rules::NINE, "a1,d1,g4 b2,c3,d5 b");
    refused(&forged(&start, Side::White, &[], |_, _| true), "no answer");
    let file = long_win();
    let positions = holds(&file).positions;
    let with = |count: u64| {
        altered(&file, |body| {
            body[POSITIONS..][..8].copy_from_slice(&count.to_le_bytes())
        })
    };
    refused(&with(positions - 1), "no answer");
    refused(&with(positions + 1), "goes on");
    refused(&altered(&file, |body| body.push(0)), "goes on");
    assert!(
        check_proof::check(&altered(&file, |body| body.truncate(body.len() - 1)), None).is_err()
    );
}

#[test]
fn a_cycle() {
    // White wanders for ever, with ranks that fall for as long as the positions are new.
    let start = position(Rules::NINE_NO_FLYING, "a7,b6,c5 g1,f2,e3 w");
    let any_move = |_: &Position, _| true;
    let falling: Vec<u8> = (1..=200).rev().collect();
    refused(&forged(&start, Side::White, &falling, any_move), "cycle");
    refused(&forged(&start, Side::White, &[7, 7], any_move), "cycle");
}

#[test]
fn a_full_board_counted_as_a_win() {
    let men = "a7,g7,g1,a1,d6,f4,d2,b4,c5,e5,e3,c3 d7,g4,d1,a4,b6,f6,f2,b2,d5,e4,d3 b 0 1";
    let [draw, loss] = [FullBoard::Draw, FullBoard::Loss]
        .map(|reading| position(Rules::TWELVE.with_full_board(reading), men));
    assert!(holds(&forged(&loss, Side::Black, &[0], |_, _| true)).meets_full_board);
    refused(&forged(&draw, Side::Black, &[0], |_, _| true), "full board");
    for start in [draw, loss] {
        refused(&forged(&start, Side::White, &[], |_, _| true), "full board");
    }
}

#[test]
fn a_run_that_outlasts_a_clock() {
    let file = long_win();
    let figures = holds(&file);
    let runs = [
        figures.longest_quiet_run,
        figures.longest_quiet_run_at_three,
    ];
    assert!(
        runs[0] > runs[1] && runs[1] > 1 && !figures.meets_full_board,
        "{figures:?}"
    );
    for (clock, run) in [CLOCK, ENDGAME_CLOCK].into_iter().zip(runs) {
        assert_eq!(
            holds(&altered(&file, |body| body[clock] = run as u8 + 1)),
            figures
        );
        refused(
            &altered(&file, |body| body[clock] = run as u8),
            "outlasts the clock",
        );
    }
    let late = |body: &mut Vec<u8>| (body[CLOCK], body[COUNT]) = (runs[0] as u8 + 1, runs[0] as u8);
    refused(&altered(&file, late), "outlasts the clock");
}

#[test]
fn a_blockade_on_the_last_quiet_ply_is_a_draw() {
    let men = "a4,d7,d1,g4,b4 a7,g7,a1,g1";
    let rules = Rules::NINE_NO_FLYING.with_clock(Some(5)).unwrap();
    let file = forged(
        &position(rules, &format!("{men} b q4")),
        Side::White,
        &[],
        |_, _| true,
    );
    assert_eq!(holds(&file).longest_game, 0);
    refused(
        &altered(&file, |body| body[COUNT] = 5),
        "outlasts the clock",
    );
    refused(
        &forged(
            &position(rules, &format!("{men} b")),
            Side::Black,
            &[0],
            |_, _| true,
        ),
        "illegal",
    );
}

#[test]
fn a_winner_with_two_men() {
    let start = position(Rules::NINE, "a1,d1,g4 b2,c3,d3 w");
    refused(&forged(&start, Side::Black, &[], |_, _| true), "two men");
}

#[test]
fn no_changed_bit_proves_what_is_false() {
    let (tablebase, rules) = (small_tablebase("nine"), Rules::NINE);
    let file = proof_of(&tablebase, &position(rules, "a7,e4,e5 c4,d5,e3 w"));
    for bit in 0..8 * (file.len() - 8) {
        let flip = |body: &mut Vec<u8>| body[bit / 8] ^= 1 << (bit % 8);
        let mut damaged = file.clone();
        flip(&mut damaged);
        assert!(check_proof::check(&damaged, None).is_err());
        if let Ok(verdict) = check_proof::check(&altered(&file, flip), None)
            && bit / 8 >= WINNER
        {
            let start = position(rules, &verdict.position);
            let moves = start.turn().to_string() == verdict.winner;
            let claimed = if moves { Outcome::Win } else { Outcome::Loss };
            // A claim about more men than the tables have cannot be judged here.
            assert_eq!(
                tablebase.probe_outcome(&start).unwrap_or(claimed),
                claimed,
                "{start}"
            );
        }
    }
}
