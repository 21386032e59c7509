//! `Tablebase::choose_move`, and the engine's options that match it.

use std::collections::HashSet;

use mlyn::play::lookahead::Lookahead;
use mlyn::{
    ErrorKind, Move, Outcome, PlayOptions, Position, Rules, SearchOptions, Source, Tablebase,
};

use crate::common::{copy_of_small_db, position, small_db, small_tablebase};
use crate::engine_games::{Session, quiet_endgames, starts};
use crate::solved::TEN_PLIES;

const DRAWN: &str = "a1,d1,g4,b6 c3,d3,e4,a7 w";

fn brisk() -> PlayOptions {
    PlayOptions::new().effort(20_000)
}

fn choice(tablebase: &Tablebase, position: &Position, options: &PlayOptions) -> Move {
    let chosen = tablebase.choose_move(position, &[], options).unwrap();
    chosen.unwrap().mv()
}

/// Plays against `opponent`, and gives the last position and the plies.
fn game(
    tablebase: &Tablebase,
    start: Position,
    options: &PlayOptions,
    most_plies: usize,
    mut opponent: impl FnMut(&Position) -> Move,
) -> (Position, usize) {
    let (mut now, mut history) = (start, Vec::new());
    while now.game_over().is_none() && history.len() < most_plies {
        let mv = match now.turn() == start.turn() {
            true => (tablebase.choose_move(&now, &history, options).unwrap())
                .unwrap()
                .mv(),
            false => opponent(&now),
        };
        history.push(now);
        now = now.play(mv).unwrap();
    }
    (now, history.len())
}

fn outcome_for(start: &Position, end: &Position, tablebase: &Tablebase) -> Outcome {
    let outcome = tablebase.probe_outcome(end).unwrap();
    if end.turn() == start.turn() {
        outcome
    } else {
        -outcome
    }
}

#[test]
fn no_option_gives_up_the_outcome() {
    let searching = Tablebase::open(quiet_endgames("--variant morabaraba"), Rules::MORABARABA);
    let searching = searching.unwrap().with_search(SearchOptions::new());
    let mut seen = HashSet::new();
    for (variant, tablebase, tables) in [
        ("lasker", &small_tablebase("lasker"), "--table 2-3-1-1"),
        ("morabaraba", &TEN_PLIES.tablebase(), "--up-to 4"),
        ("morabaraba", &searching, "--table 2-2-2-2 --table 3-3-1-1"),
    ] {
        for outcome in ["win", "draw", "loss"] {
            let sample = starts(variant, &format!("{tables} --outcome {outcome} --sample 4"));
            for (seed, start) in (0..).zip(sample) {
                let start = start.to_builder(tablebase.rules()).count(seed % 10);
                let start = start.build().unwrap();
                let options = brisk().seed(seed.into()).escape(true);
                let chosen = tablebase.choose_move(&start, &[], &options);
                let chosen = chosen.unwrap().unwrap();
                let own = tablebase.probe_outcome(&start).unwrap();
                let end = start.play(chosen.mv()).unwrap();
                assert_eq!(outcome_for(&start, &end, tablebase), own, "{start}");
                assert_eq!(chosen.value().unwrap().outcome(), own, "{start}");
                seen.insert((own, chosen.source() == Some(Source::Search)));
            }
        }
    }
    assert_eq!(seen.len(), 6, "{seen:?}");
}

#[test]
fn a_seed_varies_a_win_and_never_slows_it() {
    let tablebase = small_tablebase("nine");
    let defence = |at: &Position| tablebase.best_move(at).unwrap().unwrap().0;
    let mut ends = HashSet::new();
    let starts = starts("nine", "--up-to 4 --outcome win --plies 9.. --sample 1");
    for &start in &starts {
        let depth = usize::from(tablebase.probe(&start).unwrap().plies().unwrap());
        for seed in 0..6 {
            let play = || game(&tablebase, start, &brisk().seed(seed), depth, defence);
            let (end, plies) = play();
            assert!(end.game_over().is_some() && plies == depth, "{start}");
            assert_eq!(play().0, end);
            ends.insert(end);
        }
    }
    assert!(ends.len() > 2 * starts.len(), "{}", ends.len());
}

#[test]
fn a_seed_varies_the_opening() {
    let tablebase = Tablebase::open("no database", Rules::NINE).unwrap();
    let start = Position::start(Rules::NINE);
    let first = |seed| choice(&tablebase, &start, &brisk().seed(seed));
    assert!((1..10).map(first).collect::<HashSet<_>>().len() > 2);
}

#[test]
fn with_outcomes_alone_the_history_is_enough_to_win() {
    let db = copy_of_small_db("nine", |file| file.ends_with(".wdl"));
    let outcomes = Tablebase::open(db.path(), Rules::NINE).unwrap();
    let tablebase = small_tablebase("nine");
    let defence = |at: &Position| tablebase.best_move(at).unwrap().unwrap().0;
    let conditions = "--up-to 4 --outcome win --plies ..7 --deepest --sample 1";
    for start in starts("nine", conditions) {
        let (end, _) = game(&outcomes, start, &brisk().seed(3), 100, defence);
        assert!(end.game_over().is_some() && end.turn() != start.turn());
    }
}

#[test]
fn looking_deeper_wins_more_draws_than_the_share_alone() {
    let tablebase = small_tablebase("morabaraba");
    let shallow = |at: &Position| {
        let search = Lookahead {
            probe: &|_, _| None,
            stop: &mut || false,
            depth: 3,
            nodes: u64::MAX,
            ranked: 1,
        };
        search.run(at, &at.legal_moves().collect::<Vec<_>>()).moves[0].0
    };
    let starts = starts("morabaraba", "--table 4-4 --outcome draw --sample 30");
    let [by_share, deeper] = [0, 100_000].map(|effort| {
        let options = PlayOptions::new().effort(effort);
        let is_won = |&&start: &&Position| {
            let (mut now, mut history) = (start, Vec::new());
            (0..12).any(|_| {
                let chosen = tablebase.choose_move(&now, &history, &options).unwrap();
                let theirs = now.play(chosen.unwrap().mv()).unwrap();
                history.extend([now, theirs]);
                now = theirs.play(shallow(&theirs)).unwrap();
                tablebase.probe_outcome(&now).unwrap() == Outcome::Win
            })
        };
        starts.iter().filter(is_won).count()
    });
    assert!(deeper > by_share + 3, "{deeper} against {by_share}");
}

#[test]
fn a_loss_is_the_slowest_unless_an_escape_is_asked_for() {
    let tablebase = small_tablebase("morabaraba");
    let mut session = Session::start(&small_db("morabaraba"), &["--variant", "morabaraba"]);
    let settings = [
        ("LikeliestEscape", "true"),
        ("Seed", "5"),
        ("Effort", "20000"),
    ];
    for (name, value) in settings {
        session.ask(
            &format!("setoption name {name} value {value}\nisready"),
            "readyok",
        );
    }
    let mut gambles = 0;
    for start in starts(
        "morabaraba",
        "--table 3-3 --outcome loss --plies 8.. --sample 40",
    ) {
        let value = |options: PlayOptions| {
            let chosen = tablebase.choose_move(&start, &[], &options.seed(5));
            chosen
                .unwrap()
                .map(|chosen| (chosen.mv(), chosen.value().unwrap()))
                .unwrap()
        };
        let [(_, slowest), (escape, likeliest)] = [brisk(), brisk().escape(true)].map(value);
        assert_eq!(slowest, tablebase.best_move(&start).unwrap().unwrap().1);
        gambles += usize::from(likeliest != slowest);
        let said = session
            .ask(&format!("position fen {start}\ngo"), "bestmove")
            .concat();
        let step = escape.without_capture().unwrap();
        assert!(
            said.contains("likeliest escape") && said.ends_with(&format!(" {step}")),
            "{said}"
        );
    }
    assert!(gambles > 0);
}

#[test]
fn a_trap_that_has_failed_gives_way_to_another() {
    let tablebase = small_tablebase("morabaraba");
    let start = position(Rules::MORABARABA, "a1,d6,g7 b2,c5,e3,f4 w");
    let first = choice(&tablebase, &start, &PlayOptions::new());
    // A mirror image is the same trap.
    let history: Vec<Position> = start.play(first).unwrap().images().skip(14).collect();
    let again = tablebase.choose_move(&start, &history, &PlayOptions::new());
    let again = again.unwrap().unwrap();
    assert_ne!(again.mv(), first);
    assert!(again.share().is_some_and(|share| share.losing > 0));
}

#[test]
fn only_a_missing_table_is_guessed_at_and_only_if_asked() {
    let db = copy_of_small_db("nine", |file| file.starts_with("3-3-0-0"));
    let tablebase = Tablebase::open(db.path(), Rules::NINE).unwrap();
    let choose = |text, options| tablebase.choose_move(&position(Rules::NINE, text), &[], &options);
    let missing = choose(DRAWN, brisk()).unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::MissingTable);
    let guess = choose("a1,d1,g4,b6 c3,d3,a7 w", brisk().guess(true));
    let guess = guess.unwrap().unwrap();
    assert!(guess.mv().capture().is_some());
    assert_eq!((guess.value(), guess.source()), (None, None));
    assert_eq!(choose("a1,d1,g1 c3,d3 b", brisk()).unwrap(), None);

    std::fs::write(db.path().join("nine/4-4-0-0.wdl"), "junk").unwrap();
    tablebase.refresh();
    let damaged = choose(DRAWN, brisk().guess(true)).unwrap_err();
    assert_eq!(damaged.kind(), ErrorKind::Corrupt);
}
