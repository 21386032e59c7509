//! The move generator, against the rules written out again with names and lists.

use std::collections::BTreeSet;

use mlyn::{Move, Outcome, Point, Position, Rules, Side, Value};

use crate::common::{mlyn, position, scratch};
use crate::random::Random;

const LINES: &str = "a7 d7 g7,b6 d6 f6,c5 d5 e5,a4 b4 c4,e4 f4 g4,c3 d3 e3,b2 d2 f2,a1 d1 g1,\
                     a1 a4 a7,b2 b4 b6,c3 c4 c5,d1 d2 d3,d5 d6 d7,e3 e4 e5,f2 f4 f6,g1 g4 g7";
const DIAGONALS: &str = "a7 b6 c5,g7 f6 e5,a1 b2 c3,g1 f2 e3";

type Men = BTreeSet<Point>;

/// A game that keeps every ban, idle or not.
struct Model {
    rules: Rules,
    lines: Vec<Vec<Point>>,
    /// The mover's first, as are `hands` and `bans`.
    men: [Men; 2],
    hands: [u8; 2],
    bans: [Option<(Point, Point)>; 2],
}

impl Model {
    fn new(start: &Position) -> Model {
        let rules = start.rules();
        let diagonals = DIAGONALS.split(',').filter(|_| rules.diagonals());
        let points = |line: &str| line.split(' ').map(|name| name.parse().unwrap()).collect();
        Model {
            rules,
            lines: LINES.split(',').chain(diagonals).map(points).collect(),
            men: Side::BOTH.map(|side| Point::in_mask(start.men(side)).collect()),
            hands: Side::BOTH.map(|side| start.hand(side)),
            bans: [None; 2],
        }
    }

    fn in_mill(&self, men: &Men, point: Point) -> bool {
        let mut through = self.lines.iter().filter(|line| line.contains(&point));
        through.any(|line| line.iter().all(|point| men.contains(point)))
    }

    fn joined(&self, from: Point, to: Point) -> bool {
        let mut steps = self.lines.iter().flat_map(|line| line.windows(2));
        steps.any(|step| step == [from, to] || step == [to, from])
    }

    fn moved(&self, from: Option<Point>, to: Point) -> Men {
        let staying = self.men[0].iter().copied().filter(|&man| Some(man) != from);
        staying.chain([to]).collect()
    }

    fn moves(&self) -> BTreeSet<Move> {
        let [own, enemy] = &self.men;
        let total = own.len() + usize::from(self.hands[0]);
        let may_slide = self.hands[0] == 0 || self.rules.moves_while_placing();
        let flies = self.rules.flying() && total == 3;
        let all_in_mills = enemy.iter().all(|&man| self.in_mill(enemy, man));
        let takeable = || (enemy.iter()).filter(|&&man| all_in_mills || !self.in_mill(enemy, man));
        let mut moves = BTreeSet::new();
        for to in Point::all().filter(|to| total >= 3 && !own.contains(to) && !enemy.contains(to)) {
            let sliders =
                (own.iter()).filter(|&&from| may_slide && (flies || self.joined(from, to)));
            let hand = (self.hands[0] > 0).then_some(None);
            for from in sliders.copied().map(Some).chain(hand) {
                let step = from.map_or(Move::place(to), |from| Move::slide(from, to));
                if !self.in_mill(&self.moved(from, to), to) || enemy.is_empty() {
                    moves.insert(step);
                } else if from.is_none_or(|from| self.bans[0] != Some((from, to))) {
                    moves.extend(takeable().map(|&man| step.with_capture(man)));
                }
            }
        }
        moves
    }

    fn play(&mut self, mv: Move) {
        let to = mv.to().unwrap();
        let moved = self.moved(mv.from(), to);
        let shuttles = |&from: &Point| {
            self.rules.no_return() && self.in_mill(&self.men[0], from) && self.in_mill(&moved, to)
        };
        self.bans[0] = mv.from().filter(shuttles).map(|from| (to, from));
        self.bans[1] = self.bans[1].filter(|&(man, _)| Some(man) != mv.capture());
        self.hands[0] -= u8::from(mv.from().is_none());
        self.men[0] = moved;
        self.men[1].retain(|&man| Some(man) != mv.capture());
        self.men.reverse();
        self.hands.reverse();
        self.bans.reverse();
    }
}

/// Plays a random game, fond of captures, and returns how many of its positions had a ban.
fn follow(mut game: Position, plies: usize, random: &mut Random) -> usize {
    let (mut model, mut banned) = (Model::new(&game), 0);
    for _ in 0..plies {
        let moves = model.moves();
        assert_eq!(BTreeSet::from_iter(game.legal_moves()), moves, "{game:?}");
        assert_eq!(game.legal_moves().count(), moves.len(), "{game:?}");
        assert_eq!(game.game_over().is_some(), moves.is_empty(), "{game:?}");
        for _ in 0..20 {
            let [from, to, man] = [(); 3].map(|()| random.pick(Point::all()).unwrap());
            let steps = [Move::place(to), Move::slide(from, to)];
            for mv in steps
                .into_iter()
                .chain(steps.map(|mv| mv.with_capture(man)))
            {
                assert_eq!(game.is_legal(mv), moves.contains(&mv), "{mv} in {game:?}");
            }
        }
        assert_eq!(position(game.rules(), &game.to_string()), game);
        assert_eq!(position(game.rules(), &game.fen()), game, "{}", game.fen());
        let keen = random.pick(0..3) != Some(0);
        let capture = random.pick(moves.iter().filter(|mv| keen && mv.capture().is_some()));
        let Some(&mv) = capture.or(random.pick(moves.iter())) else {
            break;
        };
        game = game.play(mv).unwrap();
        model.play(mv);
        banned += usize::from(game.has_ban());
    }
    banned
}

#[test]
fn random_games_of_every_variant_follow_the_rules() {
    let random = &mut Random::new(1);
    for (_, rules) in Rules::variants() {
        for rules in [rules, rules.with_men(4).unwrap()] {
            for _ in 0..8 {
                follow(Position::start(rules), 80, random);
            }
        }
    }
}

#[test]
fn games_between_shuttles_follow_the_no_return_rule() {
    let (random, mut banned) = (&mut Random::new(2), 0);
    for rules in [Rules::MORABARABA, Rules::MORABARABA.with_diagonals(false)] {
        for men in (5..10).cycle().take(150) {
            banned += follow(random.with_shuttles(rules, [men, 14 - men]), 8, random);
        }
    }
    assert!(banned > 300, "only {banned} positions had a ban");
}

#[test]
fn perft_from_the_start_counts_placements_and_first_mills() {
    let placements = |plies: u64| (25 - plies..=24).product::<u64>();
    for (rules, lines) in [(Rules::NINE, 16), (Rules::MORABARABA, 20)] {
        let start = Position::start(rules);
        assert_eq!([0, 1, 4].map(|d| start.perft(d)), [0, 1, 4].map(placements));
        // A mill on the fifth ply has two men to choose from, so it counts once more.
        assert_eq!(start.perft(5), placements(5) + lines * 6 * 21 * 20);
    }
    // In Lasker the third ply may slide too: along any of the 32 edges, either way, if it is free.
    assert_eq!(
        Position::start(Rules::LASKER).perft(3),
        placements(3) + 64 * 22
    );
}

#[test]
fn the_perft_command_reads_positions_that_begin_with_a_dash() {
    let db = scratch();
    for args in [
        &["perft", "3", "- - w 9 9"][..],
        &["perft", "3", "-", "-", "w", "9", "9"],
    ] {
        assert_eq!(mlyn(db.path(), args).ok().stdout, "12144\n");
    }
    let pending = mlyn(
        db.path(),
        &["perft", "1", "a1,d1,g1 b2,f4 w 6 7 x", "--json"],
    );
    assert_eq!(pending.ok().json()["nodes"], 2);
}

fn legal(rules: Rules, text: &str, mv: &str) -> bool {
    position(rules, text).is_legal(mv.parse().unwrap())
}

#[test]
fn men_in_mills_are_safe_unless_all_are() {
    assert!(!legal(Rules::NINE, "a1,d1,g4 b2,b4,b6,e5 w", "g4-g1xb2"));
    assert!(legal(Rules::NINE, "a1,d1,g4 b2,b4,b6 w", "g4-g1xb2"));
    assert!(!legal(Rules::NINE, "a1,d1,g4 b2,b4,b6 w", "g4-g1"));
    assert!(legal(Rules::NINE, "a1,d1 - w 1 3", "g1"));
}

#[test]
fn a_ban_outlives_the_second_mill_but_not_the_first() {
    let ban = |text| legal(Rules::MORABARABA, text, "d6-d7xb2");
    assert!(!ban("a7,c5,d6,e5,f6,g7 a1,b2,d1,g4 w d6-d7"));
    assert!(ban("a7,c5,d6,e5,f6,g7 a1,b2,d1,g4 w"));
    assert!(legal(
        Rules::MORABARABA,
        "b6,d6,f6,g7 a1,b2,d1 w d6-d7",
        "d6-d7"
    ));
    let second_mill_broken = "a7,c5,d6,e5,f6,g7 a1,b2,d1,g1 w d6-d7";
    let moves = position(Rules::MORABARABA, second_mill_broken).legal_moves();
    assert_eq!(
        moves
            .filter(|mv| mv.to_string().starts_with("d6-d7"))
            .count(),
        0
    );
}

#[test]
fn games_end_by_capture_by_blockade_and_on_a_full_board() {
    let lost = Some(Value::in_plies(0));
    assert_eq!(position(Rules::NINE, "a1,d1 b2,c3,d3 w").game_over(), lost);
    assert_eq!(
        position(Rules::NINE, "a1,a7,g1,g7 a4,d1,d7,g4 w").game_over(),
        lost
    );
    let three = "a1,a7,g1 a4,d1,d7,g4 w";
    assert_eq!(position(Rules::NINE_NO_FLYING, three).game_over(), lost);
    assert_eq!(position(Rules::NINE, three).game_over(), None);
    let full = Random::new(3).position(Rules::TWELVE, [12, 12], [0, 0]);
    assert_eq!(full.game_over().map(Value::outcome), Some(Outcome::Draw));
    assert_eq!(full.legal_moves().next(), None);
}

#[test]
fn values_run_from_quick_losses_to_quick_wins() {
    let values = [
        Value::in_plies(0),
        Value::in_plies(200),
        Value::without_depth(Outcome::Loss),
        Value::DRAW,
        Value::without_depth(Outcome::Win),
        Value::in_plies(201),
        Value::in_plies(1),
    ];
    assert!(values.is_sorted_by(|worse, better| worse < better));
}
