//! The tournament rules in the game, in names, and in the tables that rule sets share.

use std::collections::HashMap;
use std::fs;

use mlyn::{Ending, FullBoard, NoReturn, Position, Rules, Side, Switch, Value};
use serde_json::json;

use crate::common::{generated, position, scratch, small_db};
use crate::mishaps::{built, run};

const FULL: &str = "a7,g7,g1,a1,d6,f4,d2,b4,c5,e5,e3,c3 d7,g4,d1,a4,b6,f6,f2,b2,d5,e4,d3,c4 w";
const SPOILT: &str = "c4,d7,e4 b6,e5,f2 w";

fn with(rules: Rules, settings: &str) -> Rules {
    let settings = settings
        .split(',')
        .map(|setting| setting.trim().split_once(' ').unwrap());
    settings.fold(rules, |rules, (name, to)| {
        rules.with_setting(name, to).unwrap()
    })
}

#[test]
fn every_rule_set_has_a_name_of_its_own_and_options_that_give_it_back() {
    let mut all: Vec<Rules> = Rules::variants().map(|(_, rules)| rules).collect();
    for switch in Switch::ALL {
        let numbers = switch
            .numbers()
            .into_iter()
            .flat_map(|range| [*range.start(), *range.end()]);
        let settings: Vec<String> = (numbers.map(|n| n.to_string()))
            .chain(switch.words().map(String::from))
            .collect();
        let each = |rules: Rules| {
            settings
                .iter()
                .filter_map(move |to| rules.with_setting(switch.name(), to).ok())
        };
        all = all.into_iter().flat_map(each).collect();
    }
    let mut named = HashMap::new();
    for rules in all {
        let changes = rules.changes().into_iter();
        let variant = Rules::variant(rules.variant_name()).unwrap();
        assert_eq!(
            changes.fold(variant, |r, (s, to)| r.with_setting(s.name(), &to).unwrap()),
            rules
        );
        let shared = rules.with_men(9).unwrap();
        assert_eq!(*named.entry(rules.name()).or_insert(shared), shared);
    }
    assert_eq!(named.len(), (3 + 1) * 2 * 2 * 3 * 3 * 2);
    let sanmill = with(
        Rules::MORABARABA,
        "endgame-clock 10, CLOCK 100, no_return Sanmill",
    );
    assert_eq!(
        sanmill.name(),
        "morabaraba-no-return-sanmill-clock-100-endgame-clock-10"
    );
    assert_eq!(
        (sanmill.clock(), sanmill.no_return_reading()),
        (Some(100), NoReturn::Sanmill)
    );
}

#[test]
fn bad_settings_are_refused_with_the_good_ones() {
    let db = scratch();
    for (options, words) in [
        ("--clock 1", "2 to 120 or off"),
        ("--endgame-clock 121", "2 to 120 or off"),
        ("--full-board win", "draw or loss"),
        (
            "--no-return sanmill --variant lasker",
            "cannot be on in lasker",
        ),
        ("--clock 40 --distance end", "choose capture"),
        ("--distance dtz", "end or capture"),
        ("--search-time NaN", "seconds"),
    ] {
        run(db.path(), &format!("plan --up-to 3 {options}")).fails(2, &[words]);
    }
}

#[test]
fn a_count_is_kept_only_under_a_clock_and_ends_the_game() {
    let (rules, text) = (
        with(Rules::NINE, "clock 40, endgame-clock 10"),
        "a1,d1,g4 b2,c3,d3,e5 w 0 0",
    );
    let late = position(rules, &format!("{text} Q9"));
    assert_eq!(late.to_string(), format!("{text} q9"));
    assert_eq!(position(rules, &late.fen()), late);
    assert_eq!(
        position(Rules::NINE, &late.fen()),
        position(Rules::NINE, text)
    );
    assert_eq!(position(rules, "a1,d1,g4 b2,c3,d3,e5 w q9"), late);
    let drawn = late.play("a1-a7".parse().unwrap()).unwrap();
    assert_eq!(
        (drawn.ending(), drawn.game_over()),
        (Some(Ending::Clock), Some(Value::DRAW))
    );
    assert_eq!(drawn.legal_moves().count(), 0);
    let reset = late.play("g4-g1xe5".parse().unwrap()).unwrap();
    assert_eq!((reset.count(), reset.ending()), (0, None));
    assert_eq!(
        position(rules, "a1,a4,d1,g4 b2,c3,d3,e5 w q39").clock_limit(),
        Some(40)
    );
    for bad in ["q", "q-1", "q+1", "q65536", "q1 q2"] {
        let error = Position::parse(rules, &format!("{text} {bad}")).unwrap_err();
        assert!(error.to_string().contains("count"), "{error}");
    }
}

#[test]
fn the_clock_comes_before_being_blocked() {
    let (rules, blocked) = (with(Rules::NINE, "clock 8"), "a1,a7,g1,g7 a4,d1,d7,g4 w");
    assert_eq!(
        position(rules, &format!("{blocked} q7")).ending(),
        Some(Ending::Blocked)
    );
    assert_eq!(
        position(rules, &format!("{blocked} q8")).ending(),
        Some(Ending::Clock)
    );
}

#[test]
fn a_full_board_is_what_the_rules_say() {
    let losing = Rules::TWELVE.with_full_board(FullBoard::Loss);
    assert_eq!(position(Rules::TWELVE, FULL).game_over(), Some(Value::DRAW));
    assert_eq!(position(losing, FULL).game_over(), Some(Value::in_plies(0)));
    let db = scratch();
    run(
        db.path(),
        "generate --variant twelve --full-board loss --table 12-12",
    )
    .ok();
    let stats = run(db.path(), "stats --json --variant twelve --full-board loss")
        .ok()
        .json();
    assert_eq!(
        stats["positions"],
        json!({"win": 0, "draw": 0, "loss": 2_704_156})
    );
}

#[test]
fn sanmill_lifts_a_ban_whose_mill_has_lost_a_man() {
    let (text, back) = (
        "a7,c5,d6,e5,f6,g7 a1,b2,d1,g1 w d6-d7",
        "d6-d7xb2".parse().unwrap(),
    );
    assert!(!position(Rules::MORABARABA, text).is_legal(back));
    assert!(position(with(Rules::MORABARABA, "no-return sanmill"), text).is_legal(back));
}

#[test]
fn the_builder_checks_each_part() {
    let banned = position(Rules::MORABARABA, "a7,g7,b6,d6,f6 a1,g1,c3,e4 b d6-d7");
    let (ban, builder) = (
        banned.ban(Side::White),
        banned.to_builder(Rules::MORABARABA),
    );
    assert_eq!(builder.clone().build().unwrap(), banned);
    let refusal = |builder: mlyn::PositionBuilder| builder.build().unwrap_err().to_string();
    assert!(refusal(builder.clone().ban(Side::Black, ban)).contains("is White's"));
    assert!(refusal(builder.men(Side::Black, 1)).contains("a point holds one man"));
    assert!(refusal(banned.to_builder(Rules::TWELVE)).contains("no-return is off"));
}

#[test]
fn rule_sets_share_the_tables_that_a_switch_cannot_change() {
    let db = scratch();
    let generate = |options: &str| {
        built(run(
            db.path(),
            &format!("generate --json --variant morabaraba --up-to 3 {options}"),
        ))
    };
    assert_eq!(
        generate("--endgame-clock 10 --clock 100 --no-return sanmill"),
        ["3-3-0-0"]
    );
    assert!(generate("--endgame-clock 10 --full-board loss").is_empty());
    assert!(
        db.path()
            .join("morabaraba-endgame-clock-10/3-3-0-0.quiet")
            .exists()
    );
    assert_eq!(generate("--endgame-clock 10 --clock 9"), ["3-3-0-0"]);
    assert!(generate("--clock 9").is_empty());
    let shared = "--variant morabaraba --endgame-clock 10 --full-board loss";
    let stats = run(db.path(), &format!("stats --json {shared}"))
        .ok()
        .json();
    assert_eq!(stats["home"], "morabaraba-endgame-clock-10");
    let copy = db.path().join("copy");
    run(
        db.path(),
        &format!("pack {shared} --out {}", copy.display()),
    )
    .ok();
    assert_eq!(
        run(&copy, &format!("stats --json {shared}")).ok().json()["hash"],
        stats["hash"]
    );
    // A table of other rules is refused, wherever it is put.
    fs::copy(
        db.path().join("morabaraba-clock-9/3-3-0-0.wdl"),
        copy.join("morabaraba-endgame-clock-10/3-3-0-0.wdl"),
    )
    .unwrap();
    run(&copy, &format!("probe {shared} {SPOILT}")).fails(4, &["it holds"]);
}

#[test]
fn people_are_told_when_the_count_spoils_a_win() {
    let rules = "--variant morabaraba --endgame-clock 20";
    let db = generated(&format!("{rules} --up-to 3"));
    let probe =
        |count: u64, json: &str| run(&db, &format!("probe {rules} {SPOILT} q{count} {json}")).ok();
    let fresh = probe(0, "--json").json();
    let quiet = fresh["quiet"].as_u64().unwrap();
    assert!(quiet >= 10 && fresh["outcome"] == "win" && fresh["moves"][0]["quiet"] == quiet);
    assert_eq!(probe(19 - quiet, "--json").json()["outcome"], "win");
    let spoilt = probe(20 - quiet, "--json").json();
    assert_eq!(
        (&spoilt["outcome"], &spoilt["spoilt"]),
        (&json!("draw"), &json!({"outcome": "win", "quiet": quiet}))
    );
    assert!(
        probe(20 - quiet, "")
            .stdout
            .contains("The count alone spoils White's win")
    );
}

#[test]
fn with_no_clock_a_note_says_that_a_win_would_outlast_one() {
    let notes = |text: &str| {
        run(
            &small_db("morabaraba"),
            &format!("probe --variant morabaraba {text}"),
        )
        .ok()
        .stderr
    };
    assert!(notes(&format!("{SPOILT} q1")).contains("--endgame-clock 10"));
    assert_eq!(notes("a1,d1,g4 b2,c3,d3 w q9"), "");
    assert_eq!(notes(SPOILT), "");
}
