//! The rules of `check-proof` against mlyn's, move for move.

use mlyn::{Move, Point, Position, Rules, Side};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

#[path = "../../tools/check-proof/src/rules.rs"]
#[allow(dead_code, reason = "only the moves are compared")]
#[rustfmt::skip]
mod checker;

/// Crowded boards and Sanmill's bans need tables too large to prove from here.
#[test]
fn the_checker_and_mlyn_play_the_same_game() {
    let sanmill = Rules::MORABARABA
        .with_setting("no-return", "sanmill")
        .unwrap();
    let (mut random, mut moves, mut bans) = (Random::seed_from_u64(14), Vec::new(), 0);
    for rules in Rules::variants()
        .map(|(_, rules)| rules)
        .chain([sanmill; 3])
    {
        let theirs = checker::Rules::new(rules.rule_set().code() as u8, rules.men(), [0, 0]);
        let mask = |point: Option<Point>| point.map_or(0, Point::mask);
        let parts = |at: &Position| {
            let ban = |ban: Move| theirs.slide_number(mask(ban.from()), mask(ban.to()));
            let sides = Side::BOTH;
            (
                sides.map(|side| at.men(side)),
                sides.map(|side| at.hand(side)),
                sides.map(|side| at.ban(side).map_or(0, ban)),
            )
        };
        for _ in 0..150 {
            let mut at = Position::start(rules);
            for _ in 0..100 {
                let (men, hands, banned) = parts(&at);
                let their_at = checker::Position {
                    men,
                    hands,
                    bans: banned,
                    turn: at.turn() as usize,
                    pending: false,
                };
                theirs.list_moves(&their_at, &mut moves);
                assert_eq!(moves.len(), at.legal_moves().count(), "{at}");
                for (mv, &their_move) in at.legal_moves().zip(&moves) {
                    let after = theirs.play(&their_at, their_move);
                    assert_eq!(
                        (after.men, after.hands, after.bans),
                        parts(&at.play_unchecked(mv)),
                        "{at}: {mv}"
                    );
                }
                bans += usize::from(at.has_ban());
                // Both sides build mills, so that bans arise and at times every man is in a mill.
                let next = at.legal_moves().map(|mv| at.play_unchecked(mv));
                let worth = |next: &Position| {
                    let men = next.men(at.turn());
                    (
                        next.has_ban(),
                        rules.board().in_mills(men).count_ones() + random.random_range(0..6),
                    )
                };
                let Some(next) = next.max_by_key(worth) else {
                    break;
                };
                at = next;
                if at.game_over().is_some() {
                    break;
                }
            }
        }
    }
    assert!(bans > 500, "{bans}");
}
