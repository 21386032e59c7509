use molkky::{Error, Game, Rules, Throw, Turn};

fn start(rules: Rules, sides: &[&str]) -> Game {
    Game::new(rules, sides.iter().map(|s| s.parse().unwrap()).collect()).unwrap()
}

fn duel() -> Game {
    start(Rules::Molkky, &["Ann", "Bo"])
}

fn molkkout(a: usize, b: usize) -> Game {
    let team = |name, size| {
        let players: Vec<_> = (1..=size).map(|n| format!("{name}{n}")).collect();
        format!("{name}: {}", players.join(","))
    };
    start(Rules::Molkkout, &[&team("A", a), &team("B", b)])
}

fn player(game: &Game, turn: Turn) -> &str {
    &game.sides()[turn.side].players()[turn.player]
}

/// Makes the throws, given as `12/2 7/miss`, and says who made them.
fn play(game: &mut Game, throws: &str) -> String {
    let one = |text: &str| {
        let turn = game.throw(text.parse().unwrap()).unwrap().turn;
        player(game, turn).to_owned()
    };
    throws.split('/').map(one).collect::<Vec<_>>().join(" ")
}

/// Plays a mölkkout round to a tie, checking that it goes in the order called.
fn level_round(game: &mut Game) -> String {
    let turns = game.rest_of_round();
    let called: Vec<_> = turns.iter().map(|&turn| player(game, turn)).collect();
    let called = called.join(" ");
    assert_eq!(play(game, &vec!["6"; turns.len()].join("/")), called);
    called
}

fn scores(game: &Game) -> Vec<u32> {
    game.standings().iter().map(|row| row.score()).collect()
}

fn winner(game: &Game) -> Option<&str> {
    game.winner().map(|side| side.name())
}

const ANN_ON_48: &str = "12/1/12/1/12/1/12/1";

#[test]
fn one_pin_scores_its_number_and_several_their_count() {
    for set in 0..1u16 << 12 {
        let pins: Vec<u8> = (1..=12).filter(|pin| set >> (pin - 1) & 1 == 1).collect();
        let throw = Throw::felling(&pins).unwrap();
        let expected = if let [pin] = pins[..] {
            pin
        } else {
            pins.len() as u8
        };
        assert_eq!(throw.points(), u32::from(expected));
        assert_eq!(throw.to_string().parse(), Ok(throw));
    }
}

#[test]
fn exactly_fifty_wins_at_once() {
    for last in ["2", "11 12"] {
        let mut game = duel();
        play(&mut game, ANN_ON_48);
        assert!(game.would_win(2) && !game.would_win(1) && !game.would_win(3));
        play(&mut game, last);
        assert_eq!((winner(&game), game.turn()), (Some("Ann"), None));
        assert_eq!(game.throw(Throw::MISS), Err(Error::GameOver("Ann".into())));
    }
}

#[test]
fn over_fifty_goes_back_to_twenty_five_and_is_no_miss() {
    let mut game = duel();
    play(&mut game, &format!("{ANN_ON_48}/0/1/0/1/3"));
    assert_eq!((scores(&game), winner(&game)), (vec![25, 6], None));
    assert_eq!(game.standings()[0].misses(), 0);
}

#[test]
fn a_fault_is_a_miss_and_costs_no_points() {
    let mut game = duel();
    play(&mut game, &format!("{ANN_ON_48}/fault"));
    assert_eq!((scores(&game)[0], game.standings()[0].misses()), (48, 1));
}

#[test]
fn three_misses_put_a_side_out_and_the_last_left_wins() {
    let mut game = start(Rules::Molkky, &["Ann", "Bo", "Cy"]);
    play(&mut game, "1/miss/9/1/0/9/1/fault/9");
    assert!(game.standings()[1].is_out());
    assert_eq!(play(&mut game, "1/0/1/0/1"), "Ann Cy Ann Cy Ann");
    assert_eq!(winner(&game), None);
    play(&mut game, "0");
    assert_eq!(
        (scores(&game), winner(&game)),
        (vec![6, 0, 27], Some("Ann"))
    );
}

#[test]
fn a_hit_ends_a_run_of_misses() {
    let mut game = duel();
    play(&mut game, "0/1/0/1/5/1/0/1/0/1");
    assert_eq!((game.standings()[0].misses(), winner(&game)), (2, None));
}

#[test]
fn a_team_takes_turns_with_one_score_and_one_run_of_misses() {
    let mut game = start(Rules::Molkky, &["Reds: Bo, Cy, Di", "Ann"]);
    let order = play(&mut game, "5/1/6/1/0/1/0/1/0");
    assert_eq!(order, "Bo Ann Cy Ann Di Ann Bo Ann Cy");
    assert_eq!((scores(&game), winner(&game)), (vec![11, 4], Some("Ann")));
}

#[test]
fn undo_restores_every_earlier_state() {
    for (mut game, throws) in [
        (duel(), "12/1/12/1/12/1/12/0/5/0/1/0"),
        (molkkout(1, 1), "6/6/0/0/4/4/12/8"),
    ] {
        let mut states = Vec::new();
        for throw in throws.split('/') {
            states.push(game.clone());
            play(&mut game, throw);
        }
        assert_eq!(game.turn(), None);
        while let Some(state) = states.pop() {
            game.undo().unwrap();
            assert_eq!(game, state);
        }
        assert_eq!(game.undo(), None);
    }
}

#[test]
fn the_four_published_molkkout_orders() {
    for (size, order) in [
        (1, "A1 B1 B1 A1 A1 B1"),
        (2, "A1 B1 B2 A2 A1 B1 B2 A2"),
        (3, "A1 B1 B2 A2 A3 B3"),
        (4, "A1 B1 B2 A2 A3 B3 B4 A4"),
    ] {
        assert_eq!(level_round(&mut molkkout(size, size)), order);
    }
}

#[test]
fn larger_teams_continue_the_pattern() {
    assert_eq!(
        level_round(&mut molkkout(5, 5)),
        "A1 B1 B2 A2 A3 B3 B4 A4 A5 B5"
    );
}

#[test]
fn unequal_teams_throw_as_often_as_the_larger() {
    assert_eq!(level_round(&mut molkkout(1, 2)), "A1 B1 B2 A1 A1 B1 B2 A1");
    assert_eq!(level_round(&mut molkkout(3, 2)), "A1 B1 B2 A2 A3 B1");
}

#[test]
fn the_pattern_runs_on_through_extra_throws() {
    for (a, b, first, second) in [
        (1, 1, "B1 A1", "A1 B1"),
        (2, 2, "A1 B1 B2 A2", "A1 B1 B2 A2"),
        (3, 2, "B2 A1 A2 B1 B2 A3", "A1 B1 B2 A2 A3 B1"),
    ] {
        let mut game = molkkout(a, b);
        level_round(&mut game);
        assert_eq!(level_round(&mut game), first);
        assert_eq!(level_round(&mut game), second);
        assert_eq!(game.turn().unwrap().extra_round, 3);
    }
}

#[test]
fn totals_are_compared_only_when_a_round_ends() {
    let mut game = molkkout(2, 2);
    level_round(&mut game);
    assert!(!game.would_win(12));
    play(&mut game, "4/12/12");
    assert_eq!(winner(&game), None);
    play(&mut game, "4 6");
    assert_eq!((scores(&game), winner(&game)), (vec![30, 48], Some("B")));
}

#[test]
fn a_molkkout_knows_neither_fifty_nor_going_out() {
    let mut game = molkkout(6, 6);
    play(&mut game, "12/0/0/12/12/0/0/12/4 6/0/0");
    assert_eq!((scores(&game), winner(&game)), (vec![50, 0], None));
    assert!(!game.standings()[1].is_out());
    play(&mut game, "8");
    assert_eq!((scores(&game), winner(&game)), (vec![58, 0], Some("A")));
}

#[test]
fn a_molkkout_has_five_pins() {
    for pin in [1, 2, 3, 5, 7, 9, 11] {
        let mut game = molkkout(1, 1);
        let refused = game.throw(Throw::felling(&[4, pin]).unwrap());
        assert_eq!(refused, Err(Error::PinNotInMolkkout(pin)));
        assert_eq!(game, molkkout(1, 1));
    }
}
