//! Positions and moves as text: our notation, the rings' names, and Sanmill's FEN.

use mlyn::{Error, Move, Notation, Position, Rules};

use crate::common::{mlyn, position, scratch};

const QUIET: &str = "********/*****@**/****OO** b p p 2 7 1 8";
const SHUTTLE: &str = "*@******/*@*O*O**/@**OOO*@ w m s 5 0 4 0 0 0";

#[track_caller]
fn refused(rules: Rules, text: &str, words: &[&str]) {
    match Position::parse(rules, text) {
        Err(Error::Input(message)) => {
            for word in words {
                assert!(message.contains(word), "no {word:?} in {message:?}");
            }
        }
        other => panic!("{text:?} gave {other:?}"),
    }
}

#[test]
fn input_is_lenient_and_output_is_canonical() {
    for text in [
        "a1,d2,g7 b2,c3,d3 w",
        "G7,A1,d2 D3,c3,B2 WHITE 0 0",
        "\u{FEFF} \tg7, a1 ,d2 \t b2,c3,d3\r white\r\n",
    ] {
        assert_eq!(
            position(Rules::NINE, text).to_string(),
            "a1,d2,g7 b2,c3,d3 w 0 0"
        );
    }
    assert_eq!(position(Rules::LASKER, " Start").to_string(), "- - w 10 10");
    assert_eq!(
        position(Rules::NINE, "a1,d1,g1 b2,f4 w 6 7 X").to_string(),
        "a1,d1,g1 b2,f4 w 6 7 x"
    );
    assert_eq!(
        position(
            Rules::MORABARABA,
            "b2,b4,b6,c3,c5 d1,d2,e3,e4,e5 black E3-D3 b4-c4"
        )
        .to_string(),
        "b2,b4,b6,c3,c5 d1,d2,e3,e4,e5 b 0 0 b4-c4 e3-d3"
    );
}

#[test]
fn moves_read_back_in_both_notations() {
    for (grid, rings) in [
        ("d6", "A2"),
        ("a4xc5", "E8xR1"),
        ("a7-d7", "E1-E2"),
        ("a7-d7xf2", "E1-E2xA5"),
        ("xb6", "xA1"),
    ] {
        let mv: Move = grid.to_uppercase().parse().unwrap();
        assert_eq!(mv.to_string(), grid);
        assert_eq!(Notation::Rings.format_move(mv), rings);
        assert_eq!(
            Notation::Rings.parse_move(&rings.to_lowercase()).unwrap(),
            mv
        );
    }
    for bad in ["", "x", "d6-", "-d6", "d4", "d6-d5-d7", "d6xa1xa4", "d6d5"] {
        assert!(bad.parse::<Move>().is_err(), "{bad}");
    }
}

#[test]
fn a_malformed_position_names_the_field_and_the_cause() {
    for (text, words) in [
        ("", &["White's men", "missing"][..]),
        ("a1,d1,g4 b2,c3,d3", &["turn", "missing"]),
        ("a1,d1,g4 b2,c3,d3 red", &["turn", "\"red\""]),
        (
            "a1,d4,g4 b2,c3,d3 w",
            &["White's men", "\"d4\" is not a point"],
        ),
        (
            "\u{430}1,d1,g4 b2,c3,d3 w",
            &["White's men", "Cyrillic", "U+0430", "Latin \"a\""],
        ),
        (
            "a1,d1,g4 b2,\u{441}3,d3 w",
            &["Black's men", "Cyrillic", "Latin \"c\""],
        ),
        ("a1,,d1,g4 b2,c3,d3 w", &["White's men", "stray comma"]),
        ("a1,a1,g4 b2,c3,d3 w", &["White's men", "a1 is named twice"]),
        ("a1,d1,g4 R1,R2,R3 w", &["Black's men", "--notation rings"]),
        ("- - w 9", &["Black's hand", "both hands or neither"]),
        ("- - w -1 9", &["White's hand", "0 to 12"]),
        (
            "- - w 9 999999999999999999999",
            &["Black's hand", "0 to 12"],
        ),
        ("- - w 9 9 9", &["after the turn and hands"]),
        ("a1,d1,g1 b2,f4 w 6 7 x x", &["given twice"]),
        ("\u{1b}[2J - w", &["\\u{1b}"]),
    ] {
        refused(Rules::NINE, text, words);
    }
    refused(Rules::NINE, &"a1,".repeat(2000), &["limit of 4096 bytes"]);
}

#[test]
fn an_impossible_position_names_the_field_and_the_cause() {
    for (text, words) in [
        (
            "a1,d1,g4 a1,c3,d3 w",
            &["Black's men", "a1 is among White's"][..],
        ),
        ("a1 - w 9 9", &["White's men", "more than the 9"]),
        ("a1,d1,g4 b2,c3 w", &["Black's men", "at least three"]),
        ("a1,d1,g4 b2,c3,d3 w x", &["pending capture", "no mill"]),
        (
            "a1,d1,g1 - w 6 9 x",
            &["pending capture", "no man on the board"],
        ),
        (
            "a1,d1,g4 b2,c3,d3 w g4-g1",
            &["ban g4-g1", "no-return is off"],
        ),
    ] {
        refused(Rules::NINE, text, words);
    }
    for (text, words) in [
        ("- - w 8 9", &["hands", "no-return"][..]),
        ("- - w 9 7", &["hands", "no-return"]),
        ("a1,d1,g4 b2,c3,d3 w 1 1 g4-g1", &["ban g4-g1", "in hand"]),
        ("a1,d1,g4 b2,c3,d3 w g7-g4", &["ban g7-g4", "g7 is empty"]),
        (
            "a1,d1,g4 b2,c3,d3 w a1-g1",
            &["ban a1-g1", "not neighbours"],
        ),
        (
            "a1,d1,g4 b2,c3,d3 w g4-g1 a1-a4",
            &["ban a1-a4", "two bans"],
        ),
        ("a1,d1,g4 b2,c3,d3 w g4-g1xb2", &["no capture"]),
    ] {
        refused(Rules::MORABARABA, text, words);
    }
}

#[test]
fn bad_input_is_exit_2_and_prints_no_answer() {
    let db = scratch();
    for (args, word) in [
        (
            &["probe", "--json", "\u{430}1,d1,g4 b2,c3,d3 w"][..],
            "Cyrillic",
        ),
        (&["probe"], "POSITION"),
        (&["probe", "start", "--file", "-"], "--file"),
        (&["probe", "--file", "absent.txt"], "absent.txt"),
        (&["probe", "start", "--variant", "chess"], "morabaraba"),
        (&["probe", "start", "--men", "13"], "--men"),
        (
            &["probe", "start", "--variant", "lasker", "--no-return", "on"],
            "lasker",
        ),
        (&["stats", "--table", "10-3"], "--men"),
        (&["stats", "--table", "2-3"], "3 to 12"),
    ] {
        assert_eq!(mlyn(db.path(), args).fails(2, &[word]).stdout, "");
    }
}

#[test]
fn every_form_of_fen_is_read() {
    let quiet = position(Rules::NINE, "a1,d1 b2 b 7 8");
    for rest in [
        "0 0 -1 -1 -1 -1 0 0 2 ids:nodes",
        "0 0 -1 -1 -1 -1 0 0 2 ids:nodes c:w-0-|b-0- p:3 new:token",
        "0 0 0 0 0 0 0 0 2",
        "0 0 0 0 0 0 0 2",
        "0 0 0 2",
        "0 0 2",
    ] {
        assert_eq!(position(Rules::NINE, &format!("{QUIET} {rest}")), quiet);
    }
    assert_eq!(
        quiet.fen(),
        format!("{QUIET} 0 0 -1 -1 -1 -1 0 0 2 ids:nodes")
    );
    let old_phase = "********/********/******** w r p 0 9 0 9 0 0 1";
    assert_eq!(
        position(Rules::NINE, old_phase),
        Position::start(Rules::NINE)
    );
}

#[test]
fn a_fen_holds_a_pending_removal_unless_the_game_is_over() {
    let pending = position(Rules::NINE, "a1,d1,g1 b2,f4 w 6 7 x");
    let board = "********/**@**@**/***OOO** w p r 3 6 2 7";
    assert_eq!(
        pending.fen(),
        format!("{board} 1 0 -1 -1 -1 -1 0 0 3 ids:nodes")
    );
    for rest in ["1 0 -1 -1 -1 -1 0 0 3 ids:nodes", "0 0 0 3", "1 0 3"] {
        assert_eq!(position(Rules::NINE, &format!("{board} {rest}")), pending);
    }
    for turn in ["w", "b"] {
        let over = format!("********/**@**@**/***OOO** {turn} o r 3 0 2 0 0 0 0 0 0 0 0 0 40");
        assert_eq!(
            position(Rules::NINE, &over).to_string(),
            "a1,d1,g1 b2,f4 b 0 0"
        );
    }
}

#[test]
fn a_fens_last_mill_is_a_ban_only_where_it_could_bite() {
    let read = |rules, rest: &str| position(rules, &format!("{SHUTTLE} {rest}")).to_string();
    let plain = "a1,b2,d1,f2,g1 a7,d7,e5,f6 w 0 0";
    for rest in [
        "12 20 -1 -1 0 1 21 ids:nodes",
        "20 28 0 0 0 1 21",
        "20 28 0 0 1 21",
    ] {
        assert_eq!(read(Rules::MORABARABA, rest), format!("{plain} d1-d2"));
        assert_eq!(read(Rules::TWELVE, rest), plain);
    }
    for idle in ["22 21 -1 -1", "-1 20 -1 -1", "0 0 0 0"] {
        assert_eq!(
            read(Rules::MORABARABA, &format!("{idle} 0 1 21 ids:nodes")),
            plain
        );
    }
}

#[test]
fn a_bad_fen_names_the_field() {
    for (rest, words) in [
        (
            "0 0 -1 -1 -1 -1 0 0 2",
            &["field 11", "without ids:nodes"][..],
        ),
        ("0 0 24 -1 -1 -1 0 0 2 ids:nodes", &["field 11", "0 to 23"]),
        ("0 0 0 0 0 0 7 0 2", &["field 15", "one-use-mill"]),
        ("0 -1 0 2", &["its own men"]),
        ("0 2 0 2", &["several men"]),
        ("0 0 0 two", &["move number"]),
        ("0 0", &["has 10 fields"]),
        ("0 0 0 2 c:w-1-3|b-0-", &["custodian"]),
    ] {
        refused(Rules::NINE, &format!("{QUIET} {rest}"), words);
    }
    for (fen, words) in [
        (
            "*******/*****@**/****OO** b p p 2 7 1 8 0 0 2",
            &["field 1", "8 characters"][..],
        ),
        (
            "********/*****@**/****00** b p p 2 7 1 8 0 0 2",
            &["field 1", "letter O"],
        ),
        (
            "X*******/*****@**/****OO** b p p 2 7 1 8 0 0 2",
            &["mark-and-delay"],
        ),
        (
            "********/*****@**/****OO** b p p 3 6 1 8 0 0 2",
            &["field 5", "shows 2"],
        ),
    ] {
        refused(Rules::NINE, fen, words);
    }
}

#[test]
fn every_rule_set_has_a_folder_of_its_own() {
    let mut names = Vec::new();
    for base in [Rules::NINE, Rules::LASKER] {
        for switches in 0..8 {
            let rules = base
                .with_flying(switches & 1 != 0)
                .with_diagonals(switches & 2 != 0);
            names.extend(
                rules
                    .with_no_return(switches & 4 != 0)
                    .map(|rules| rules.rule_set().name()),
            );
        }
    }
    names.sort();
    names.dedup();
    assert_eq!(names.len(), 12);
    assert_eq!(Rules::ELEVEN.rule_set().name(), "morabaraba");
}
