//! A compact database must answer as the tables that it was packed from do.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use mlyn::build::compact_table;
use mlyn::index::TableId;
use mlyn::store::Folder;
use mlyn::{
    Lookup, Outcome, PlayOptions, Position, Rules, Source, Tablebase, TablebaseOptions, Value,
};

use crate::common::{generated, mlyn, scratch, small_db};
use crate::mishaps::{files, run};
use crate::proofs::{checked, proof_of};
use crate::random::Random;

pub const GAME: &str = "--variant morabaraba --men 4";

/// Packs `source` into `out`.
pub fn pack(source: &Path, options: &str, out: &Path) -> crate::common::Run {
    let args = ["pack", "--compact", "--out", out.to_str().unwrap()];
    mlyn(
        source,
        &args
            .into_iter()
            .chain(options.split(' '))
            .collect::<Vec<_>>(),
    )
}

/// The whole of [`GAME`], packed from its depths. Do not change it.
pub static PACKED: LazyLock<PathBuf> = LazyLock::new(|| {
    let db = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compact");
    // An earlier run's files may come from other code.
    let _ = std::fs::remove_dir_all(&db);
    let said = pack(&small_db("morabaraba"), GAME, &db).ok().stderr;
    assert!(
        said.contains("solving the quiet distances") && !said.contains("slow"),
        "{said}"
    );
    assert_eq!(std::fs::read_dir(&db).unwrap().count(), 1);
    db
});

pub fn open(db: &Path, rules: Rules) -> Tablebase {
    TablebaseOptions::new()
        .books(false)
        .open(db, rules)
        .unwrap()
}

fn four_men() -> Rules {
    Rules::MORABARABA.with_men(4).unwrap()
}

/// Every outcome must be the source's, and so must every quiet distance that is given, the
/// position's own, and the first move of a won or lost position. Returns the source's value.
#[track_caller]
fn assert_agrees(compact: &Tablebase, source: &Tablebase, position: &Position) -> Value {
    let (found, stated) = (
        compact.best_moves(position).unwrap(),
        source.best_moves(position).unwrap(),
    );
    let (value, outcome) = (stated.value(), stated.value().outcome());
    assert_eq!(
        compact.probe_outcome(position).unwrap(),
        outcome,
        "{position}"
    );
    let at_once = compact.outcome(position).unwrap().known();
    assert!(at_once.is_none_or(|own| own == outcome), "{position}");
    let own = (found.value().outcome(), found.value().quiet_of(position));
    assert_eq!(own, (outcome, value.quiet_of(position)), "{position}");
    assert_eq!(found.moves().len(), stated.moves().len());
    for &(mv, own) in found.moves() {
        let (_, stated) = stated
            .moves()
            .iter()
            .find(|(other, _)| *other == mv)
            .unwrap();
        assert_eq!(own.outcome(), stated.outcome(), "{position}: {mv}");
        assert!(
            own.quiet().is_none() || own.quiet() == stated.quiet_of_move(mv),
            "{position}: {mv}"
        );
    }
    if outcome != Outcome::Draw {
        assert_eq!(found.best_move(), stated.best_move(), "{position}");
    }
    value
}

/// Positions of a table with every quiet distance that some tries come upon, a few of each.
fn of_each_distance(source: &Tablebase, men: [u32; 2], random: &mut Random) -> Vec<Position> {
    let mut seen = std::collections::HashMap::new();
    let tries = (0..20_000).map(|_| random.position(source.rules(), men, [0; 2]));
    let is_fresh = |position: &Position| {
        let times = seen.entry(source.probe(position).unwrap()).or_insert(0);
        *times += 1;
        *times <= 2
    };
    tries.filter(is_fresh).collect()
}

#[test]
fn a_game_packed_from_depths_has_every_outcome_and_wins_every_win() {
    let (rules, mut random) = (four_men(), Random::new(1));
    let source = open(
        &generated(&format!("{GAME} --all --distance capture")),
        rules,
    );
    let (compact, mut sources, mut wins) = (open(&PACKED, rules), Vec::new(), 0);
    for game in 0..40 {
        // The winner plays the first move, or the engine's, and the loser anything.
        let (mut position, mut history, mut winner) = (Position::start(rules), Vec::new(), None);
        while position.game_over().is_none() && (winner.is_some() || history.len() < 16) {
            let outcome = assert_agrees(&compact, &source, &position).outcome();
            sources.push(compact.source(&position).unwrap());
            assert!(winner != Some(position.turn()) || outcome == Outcome::Win);
            let mv = match outcome {
                Outcome::Win if game % 2 == 0 => compact.best_move(&position).unwrap().unwrap().0,
                Outcome::Win => {
                    (compact.choose_move(&position, &history, &PlayOptions::new().seed(game)))
                        .unwrap()
                        .unwrap()
                        .mv()
                }
                _ => random.pick(position.legal_moves()).unwrap(),
            };
            winner = winner.or((outcome == Outcome::Win).then_some(position.turn()));
            history.push(position);
            position = position.play(mv).unwrap();
            assert!(history.len() < 100, "{position}");
        }
        if let Some(winner) = winner {
            assert_eq!(
                (position.turn(), position.game_over()),
                (!winner, Some(Value::in_plies(0)))
            );
            wins += 1;
        }
    }
    assert!(wins >= 20 && sources.contains(&Source::Search) && sources.contains(&Source::Table));
    for men in [[3, 3], [3, 4], [4, 3], [4, 4]] {
        for position in of_each_distance(&source, men, &mut random) {
            let outcome = assert_agrees(&compact, &source, &position).outcome();
            assert_eq!(compact.outcome(&position).unwrap(), Lookup::Known(outcome));
        }
    }
}

#[test]
fn a_table_without_a_file_follows_from_its_twin_under_bans_too() {
    let (rules, mut random, db) = (Rules::MORABARABA, Random::new(2), scratch());
    let tables = generated("--variant morabaraba --table 5-4 --distance capture");
    let [from, to] = [&tables, db.path()].map(|db| Folder::new(db, rules.rule_set()));
    // `pack` would keep 5-4, but five men are the fewest that can start a ban.
    for table in ["3-5", "4-5"] {
        compact_table([&from; 2], &to, table.parse().unwrap(), &|_| Ok(())).unwrap();
    }
    let both = TablebaseOptions::new().open_several([db.path(), &PACKED], rules);
    let (compact, source) = (both.unwrap(), open(&tables, rules));
    let (mut changed, mut searched) = (0, 0);
    for _ in 0..400 {
        let position = random.with_shuttles(rules, [5, 4]);
        let banned = random.with_bans(&position);
        let outcomes = [position, banned].map(|at| assert_agrees(&compact, &source, &at).outcome());
        changed += u32::from(outcomes[0] != outcomes[1]);
        searched += u32::from(compact.outcome(&position).unwrap() == Lookup::NeedsSearch);
        let capture = position
            .legal_moves()
            .find(|mv| mv.capture().is_some())
            .unwrap();
        assert_agrees(&compact, &source, &position.play(capture).unwrap());
    }
    assert!(changed > 0 && searched > 0, "{changed} {searched}");
    let distant = [[5, 4], [4, 5]]
        .map(|men| of_each_distance(&source, men, &mut random))
        .concat();
    let longest = distant
        .iter()
        .filter_map(|at| assert_agrees(&compact, &source, at).quiet());
    assert!(longest.max() > Some(12));
    let quiet = |at: &&Position| source.probe(at).unwrap().quiet();
    let furthest = distant.iter().max_by_key(quiet).unwrap();
    let (verdict, _) = checked(&proof_of(&compact, furthest), furthest);
    assert!(verdict.figures.longest_quiet_run > 12);
}

#[test]
fn under_a_clock_it_is_exact_at_every_count() {
    for (options, limit, tables) in [
        (
            "--variant nine --clock 8 --table 2-3-1-1",
            8,
            &[[3, 3], [3, 4], [4, 3]][..],
        ),
        ("--variant nine --clock 22 --up-to 3", 22, &[[3, 3]]),
    ] {
        let (tables_db, db, mut random) = (generated(options), scratch(), Random::new(3));
        pack(&tables_db, options, db.path()).ok();
        let rules = Rules::NINE.with_clock(Some(limit)).unwrap();
        let (compact, source, mut spoilt) = (open(db.path(), rules), open(&tables_db, rules), 0);
        for position in tables
            .iter()
            .flat_map(|&men| of_each_distance(&source, men, &mut random))
        {
            let quiet = source.probe(&position).unwrap().quiet();
            for count in 0..=limit.into() {
                let at = position.with_count(count);
                let outcome = source.probe_outcome(&at).unwrap();
                assert_eq!(compact.probe_outcome(&at).unwrap(), outcome, "{at}");
                if quiet.is_some_and(|quiet| {
                    [limit - 1, limit].map(u16::from).contains(&(count + quiet))
                }) {
                    assert_agrees(&compact, &source, &at);
                    spoilt += u32::from(outcome == Outcome::Draw);
                }
            }
        }
        assert!(spoilt > 10, "{spoilt}");
    }
}

/// Here wins end in a capture or in a blockade, so their distances are both odd and even.
#[test]
fn the_long_wins_of_six_men_against_four_are_played_up_to_the_clock() {
    let (options, limit) = ("--variant nine --clock 100 --table 6-4", 100);
    let (tables, db) = (generated(options), scratch());
    pack(&tables, options, db.path()).ok();
    let rules = Rules::NINE.with_clock(Some(limit)).unwrap();
    let (compact, source) = (open(db.path(), rules), open(&tables, rules));
    let known = Position::parse(rules, "c4,c5,d5,e3,e4,e5 a7,c3,d3,d7 w").unwrap();
    assert_eq!(assert_agrees(&compact, &source, &known).quiet(), Some(52));
    let mut seen = std::collections::BTreeSet::new();
    for position in of_each_distance(&source, [6, 4], &mut Random::new(7)) {
        let quiet = source.probe(&position).unwrap().quiet().unwrap_or(0);
        if quiet > 12 && seen.insert(quiet) {
            let last = u16::from(limit) - 1 - quiet;
            let [in_time, late] = [last, last + 1].map(|count| position.with_count(count));
            let outcomes =
                [in_time, late].map(|at| assert_agrees(&compact, &source, &at).outcome());
            assert_eq!(outcomes, [Outcome::Win, Outcome::Draw], "{position}");
        }
    }
    assert!(seen.last() > Some(&90) && seen.iter().any(|quiet| quiet % 2 == 1));
}

#[test]
fn lasker_keeps_every_placing_table() {
    let (game, db, mut random) = ("--variant lasker --men 3", scratch(), Random::new(4));
    let tables = generated(&format!("{game} --all --distance capture"));
    pack(&tables, game, db.path()).ok();
    let rules = Rules::LASKER.with_men(3).unwrap();
    let (compact, source) = (open(db.path(), rules), open(&tables, rules));
    assert_eq!(compact.tables().unwrap(), source.tables().unwrap());
    for name in source.tables().unwrap() {
        let table: TableId = name.parse().unwrap();
        for _ in 0..10 {
            let men = [table.mover, table.other].map(u32::from);
            let position = random.position(rules, men, [table.mover_hand, table.other_hand]);
            assert_agrees(&compact, &source, &position);
        }
    }
}

#[test]
fn tables_of_unusual_hands_are_kept_where_no_search_crosses_them() {
    let (options, db, mut random) = (
        "--men 4 --table 3-1-0-2 --distance capture",
        scratch(),
        Random::new(6),
    );
    let tables = generated(options);
    pack(&tables, "--men 4", db.path()).ok();
    let rules = Rules::NINE.with_men(4).unwrap();
    let (compact, source) = (open(db.path(), rules), open(&tables, rules));
    for _ in 0..50 {
        assert_agrees(&compact, &source, &random.position(rules, [3, 1], [0, 2]));
    }
}

#[test]
fn endgames_alone_play_the_whole_game_with_a_warning() {
    let (game, db) = ("--variant nine --men 3", scratch());
    let whole = generated(&format!("{game} --all"));
    let said = pack(&whole, &format!("{game} --up-to 3"), db.path())
        .ok()
        .stderr;
    assert!(said.contains("the early plies will be slow"), "{said}");
    let names = Vec::from_iter(files(&db.path().join("nine")).into_keys());
    assert_eq!(names, ["3-3-0-0.compact", "index.txt"]);
    let ask = |db: &Path, more| run(db, &format!("probe {game} --json a1,d1 b2,g1 w 1 1 {more}"));
    let (found, stated) = (ask(db.path(), "").ok().json(), ask(&whole, "").ok().json());
    assert_eq!(
        (&found["outcome"], &found["source"]),
        (&stated["outcome"], &"search".into())
    );
    ask(db.path(), "--search-time 0").fails(3, &["2-2-1-1"]);
}

#[test]
fn it_opens_from_memory_and_searches_unasked() {
    let mut packed = files(&PACKED.join("morabaraba"));
    let listing = String::from_utf8(packed.remove("index.txt").unwrap()).unwrap();
    assert!(listing.lines().eq(packed.keys()));
    let options = TablebaseOptions::new().books(false);
    let compact = options
        .open_bytes(packed.into_values(), four_men())
        .unwrap();
    let source = open(&small_db("morabaraba"), four_men());
    let position = Random::new(5).position(four_men(), [2, 3], [2, 1]);
    assert_eq!(compact.source(&position).unwrap(), Source::Search);
    assert_eq!(compact.outcome(&position).unwrap(), Lookup::NotCovered);
    assert_eq!(
        compact.probe_outcome(&position).unwrap(),
        source.probe_outcome(&position).unwrap()
    );
}

#[test]
fn commands_read_it_or_say_why_not() {
    let stats = |db: &Path| {
        run(db, &format!("stats {GAME} --up-to 4 --json"))
            .ok()
            .json_lines()
    };
    let (found, stated) = (stats(&PACKED), stats(&small_db("morabaraba")));
    assert_eq!(found.len(), 4);
    for (found, stated) in found.iter().zip(&stated) {
        assert_eq!(
            (&found["classes"], &found["hash"]["wdl"]),
            (&stated["classes"], &stated["hash"]["wdl"])
        );
        assert_eq!(found["bytes"]["compact"] == 0, found["table"] == "3-4-0-0");
    }
    assert!(
        run(&PACKED, &format!("stats {GAME}"))
            .ok()
            .stdout
            .contains(".compact")
    );
    assert!(
        run(&PACKED, &format!("opening {GAME} --no-book b2"))
            .ok()
            .stdout
            .contains("Black")
    );
    let won = run(
        &PACKED,
        &format!("probe {GAME} --no-moves a1,d1,g4 b2,c3,d3 w"),
    )
    .ok()
    .stdout;
    assert!(
        won.contains("White wins") && !won.contains("need not make progress"),
        "{won}"
    );
    let book = format!(
        "book --out {}",
        scratch().path().join("four.book").display()
    );
    for command in ["find --outcome win", "pack", &book] {
        run(&PACKED, &format!("{command} {GAME}")).fails(3, &["compact", "need ordinary tables"]);
    }
    run(&small_db("morabaraba"), "pack --compact").fails(2, &["--out"]);
}
