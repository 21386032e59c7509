//! The search across the placing phase gives the outcomes of the placing tables.

use std::collections::HashSet;

use mlyn::{Move, Outcome, Position, SearchOptions, Source, Tablebase, TablebaseOptions, Value};

use crate::random::Random;
use crate::solved::{ALL_SANMILL_BANS, CLOCKED_5_5, Solved};

/// The men in hand of the layer of placing tables, where there is one.
const LAYER: u8 = 3;

fn in_hand(position: &Position) -> u8 {
    position.hand(position.turn()) + position.hand(!position.turn())
}

/// The placing positions of a game that is random but fond of mills, captures pending too.
fn game(start: Position, random: &mut Random) -> Vec<Position> {
    let (mut position, mut positions) = (start, Vec::new());
    while in_hand(&position) > 0 && position.game_over().is_none() {
        positions.push(position);
        let any = random.pick(position.legal_moves());
        let capture = random.pick(position.legal_moves().filter(|mv| mv.capture().is_some()));
        let own = position.men(position.turn());
        let threatens = |mv: &Move| {
            let board = position.rules().board();
            board.closing(own | mv.to().unwrap().mask()) & position.empty() != 0
        };
        let threat = random.pick(position.legal_moves().filter(threatens));
        let choices = [any, threat, capture, capture].into_iter().flatten();
        let mv = random.pick(choices).unwrap();
        if mv.capture().is_some() {
            let (side, placed) = (position.turn(), mv.to().unwrap().mask());
            let pending = (position.to_builder(position.rules()))
                .men(side, position.men(side) | placed)
                .hand(side, position.hand(side) - 1);
            positions.push(pending.capture_pending(true).build().unwrap());
        }
        position = position.play(mv).unwrap();
    }
    positions
}

fn outcomes(moves: &[(Move, Value)]) -> HashSet<(Move, Outcome)> {
    moves
        .iter()
        .map(|&(mv, value)| (mv, value.outcome()))
        .collect()
}

fn compare(tables: &Tablebase, searching: &Tablebase, position: &Position, way: usize) {
    let known = tables.best_moves(position).unwrap();
    let (outcome, moves) = (known.value().outcome(), outcomes(known.moves()));
    // Each way of asking gets its turn at being first, as the others find its proofs.
    match way % 3 {
        0 => assert_eq!(
            outcomes(searching.best_moves(position).unwrap().moves()),
            moves,
            "{position:?}"
        ),
        1 => {
            let (mv, value) = searching.best_move(position).unwrap().unwrap();
            assert!(
                value.outcome() == outcome && moves.contains(&(mv, outcome)),
                "{mv} in {position:?}"
            );
        }
        _ => {}
    }
    assert_eq!(
        searching.probe(position).unwrap().outcome(),
        outcome,
        "{position:?}"
    );
}

/// Plays games of `men` a side, and compares the positions with at most eight in hand.
/// Returns the outcomes that were searched for, and whether a capture was pending.
fn agrees(solved: Solved, men: u8) -> HashSet<(bool, Outcome)> {
    let (tables, rules) = (solved.tablebase(), solved.rules().with_men(men).unwrap());
    let (mut random, mut seen) = (Random::new(men.into()), HashSet::new());
    for has_layer in [false, true] {
        let db = solved.copy(|table, part| {
            let hands = table.mover_hand + table.other_hand;
            part == "wdl" && table.most_men() <= men && (hands == 0 || has_layer && hands == LAYER)
        });
        // With room for few proofs, they replace one another all the time, and the search is slow.
        for (threads, bytes, most_in_hand) in
            [(1, 1 << 22, 8), (2, 1 << 22, 8), (2, 256, 5), (1, 0, 4)]
        {
            let options = TablebaseOptions::new().books(false).search_bytes(bytes);
            let plain = options.open(db.path(), rules).unwrap();
            let searching = plain.with_search(SearchOptions::new().threads(threads));
            let games = (0..20).flat_map(|_| game(Position::start(rules), &mut random));
            for (way, position) in games.filter(|p| in_hand(p) <= most_in_hand).enumerate() {
                compare(&tables, &searching, &position, way);
                if searching.source(&position).unwrap() == Source::Search {
                    let outcome = tables.probe_outcome(&position).unwrap();
                    seen.insert((position.capture_pending(), outcome));
                }
            }
        }
    }
    seen
}

fn assert_varied(seen: &HashSet<(bool, Outcome)>) {
    for outcome in [Outcome::Win, Outcome::Draw, Outcome::Loss] {
        assert!(seen.contains(&(false, outcome)), "no {outcome} was met");
    }
    assert!(seen.iter().any(|&(pending, _)| pending));
}

#[test]
fn in_games_of_four_men() {
    let games = [
        Solved("--variant nine --men 4", "--all"),
        Solved("--variant nine-no-flying --men 4", "--all"),
        Solved("--variant twelve --men 4", "--all"),
        CLOCKED_5_5,
    ];
    assert_varied(&games.into_iter().flat_map(|game| agrees(game, 4)).collect());
}

#[test]
fn in_a_game_of_five_men_with_bans() {
    assert_varied(&agrees(ALL_SANMILL_BANS, 5));
}
