//! Reading game records.

use mlyn::record::{Game, MAX_GAME_TOKENS, MAX_RECORD_BYTES, Note, read_games};
use mlyn::{Notation, Rules, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const MILL: &str = "a1 b2 d1 f4 g1xb2 d6";
const FEN: &str = "********/*****@**/****OO** b p p 2 7 1 8 0 0 -1 -1 -1 -1 0 0 2 ids:nodes";

pub fn games(record: impl AsRef<[u8]>) -> Vec<Game> {
    read_games(record.as_ref(), Rules::NINE, Notation::Grid).unwrap()
}

pub fn moves(game: &Game) -> String {
    let moves: Vec<String> = game.plies.iter().map(|ply| ply.mv.to_string()).collect();
    moves.join(" ")
}

#[track_caller]
pub fn sound(record: impl AsRef<[u8]>) -> Game {
    let [game] = <[Game; 1]>::try_from(games(record)).unwrap();
    assert!(game.fault.is_none(), "{:?}", game.fault);
    game
}

#[track_caller]
pub fn assert_fault(record: &str, plies: usize, message: &str) {
    let game = games(record).remove(0);
    let fault = game.fault.expect(message).to_string();
    assert!(fault.contains(message), "{fault}");
    assert_eq!(game.plies.len(), plies, "{fault}");
}

#[test]
fn one_game_reads_the_same_however_it_is_typed() {
    for record in [
        MILL,
        "1. a1 b2 2. d1 f4? {allows a mill} (2... g1) 3. g1xb2 (3. g1xf4) 3... d6 *",
        "[Site \"PlayOK\"]\n1. 22 19 2. 23 14 3. 24x19 5",
        "[site \"playok\"] 22 19 23 14 24 x19 5 1-0",
        "1. 22 19\n2. 23 14\n3. 24 x19 5 0-1",
        "1.A1 B2 2.D1 F4 3.G1XB2 3. ... D6 1/2-1/2",
        "\"1\",\"a1\",\"b2\"\n2,d1,f4\n3,g1xb2,d6",
        "a1, b2, d1, f4, g1 x b2, d6,",
        "1) a1 b2\r2) d1 f4\r3) g1×b2 d6 ½–½\r\u{1a}",
        "1\ta1\tb2\r\n\r\n2\td1\tf4\r\n3\tg1 xb2\td6\r\n",
        "a1\u{a0}b2 d1 f4 g1!xb2 $14 d6!?",
        "a1 b2 d1 f4 g1 {mill (1-0)} (g4 {)} (g7 1-0))\nxb2 d6",
        "# a game\n% exported\na1 b2 ; then d1 { and\nd1 f4 g1xb2 d6 * {the end}\n; really",
    ] {
        let game = sound(record);
        assert_eq!(moves(&game), MILL, "{record}");
        assert_eq!(game.end().to_string(), "a1,d1,g1 d6,f4 w 6 6");
    }
    let slides = sound("[FEN \"a1,d1,g4,a7 b2,c3,d3,e5 w\"] a7 – d7 e5 - e4 g4-g1 xb2");
    assert_eq!(moves(&slides), "a7-d7 e5-e4 g4-g1xb2");
}

#[test]
fn playok_numbers_the_points_row_by_row() {
    let rows = "a7 d7 g7 b6 d6 f6 c5 d5 e5 a4 b4 c4 e4 f4 g4 c3 d3 e3 b2 d2 f2 a1 d1 g1";
    for (number, name) in (1..).zip(rows.split(' ')) {
        assert_eq!(moves(&sound(format!("1. {number}"))), name);
    }
}

#[test]
fn every_encoding_gives_the_same_game() {
    let text = format!("[White \"Zoë \\\"Ω\\\" Шевченко 😀\"]\r\n\r\n{MILL}\r\n");
    let marked = format!("\u{FEFF}{text}");
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let files: [Vec<u8>; 6] = [
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        utf16(&text, u16::to_be_bytes),
        (marked.chars().flat_map(|c| u32::from(c).to_le_bytes())).collect(),
    ];
    for file in files {
        let game = sound(file);
        assert_eq!(game.player(Side::White), Some("Zoë \"Ω\" Шевченко 😀"));
        assert_eq!((moves(&game).as_str(), game.plies[0].line), (MILL, 3));
    }
    let legacy = sound(b"[Black \x93M\xfcller\x94] a1");
    assert_eq!(legacy.player(Side::Black), Some("Müller"));
    for binary in [&b"\x89PNG\r\n\x1a\n\0\0"[..], b"\xFF\xFEa\0\0\xD8"] {
        let error = read_games(binary, Rules::NINE, Notation::Grid).unwrap_err();
        assert!(error.to_string().contains("not text"), "{error}");
    }
}

#[test]
fn a_game_may_start_anywhere_and_stop_before_a_capture() {
    for start in [
        format!("[FEN \"{FEN}\"]\r\n[SetUp \"1\"]\r\n\r\n"),
        format!("{FEN}\n"),
        format!("{FEN} "),
        "a1,d1 b2 b 7 8\n".into(),
    ] {
        let game = sound(format!("{start}1... g1 2. d2 *"));
        assert_eq!(game.end().to_string(), "a1,d1,d2 b2,g1 b 6 7");
    }
    assert_eq!(
        moves(&sound("a1,d1,g1 b2,f4 w 6 7 x moves xb2 d6")),
        "xb2 d6"
    );
    assert!(sound("a1 b2 d1 f4 g1").end().capture_pending());
}

#[test]
fn notes_stay_with_their_plies() {
    let game = sound("{first} a1! ;a {b}\nb2 ( 1...g1?? {no}( d6 ) ) $10");
    assert_eq!(game.introduction, [Note::Comment("first".into())]);
    let first = [Note::Glyph(1), Note::Comment("a (b)".into())];
    assert_eq!(game.plies[0].notes, first);
    let variation = Note::Variation("(1... g1?? {no} (d6))".into());
    assert_eq!(game.plies[1].notes, [variation, Note::Glyph(10)]);
}

#[test]
fn a_result_a_tag_or_move_one_begins_another_game() {
    let record = "a1 b2 1-0\nd1 a1 a1 g1\n[Event \"none\"]\n\n[Event \"x\"]\n1. g7 d7 2. a7\n1. d6";
    let games = games(record);
    let lines: Vec<_> = games.iter().map(|game| (game.line, moves(game))).collect();
    let expected = [
        (1, "a1 b2"),
        (2, "d1 a1"),
        (3, ""),
        (5, "g7 d7 a7"),
        (7, "d6"),
    ];
    assert_eq!(lines, expected.map(|(line, moves)| (line, moves.into())));
    assert_eq!(games.iter().filter(|game| game.fault.is_some()).count(), 1);
}

#[test]
fn the_variant_tag_chooses_the_rules() {
    let small = Rules::TWELVE.with_men(4).unwrap().with_flying(false);
    for (name, rules) in [
        ("Twelve Men’s Morris", Rules::TWELVE),
        ("MORABARABA", Rules::MORABARABA),
        ("lasker_morris", Rules::LASKER),
        ("nine-no-flying", Rules::NINE_NO_FLYING),
        (&small.to_string(), small),
    ] {
        let game = sound(format!("[Variant \"{name}\"] a1"));
        assert_eq!((game.start.rules(), game.warnings.len()), (rules, 0));
    }
    let unknown = sound("[Variant \"Custom\"] a1");
    assert_eq!(unknown.start.rules(), Rules::NINE);
    assert!(unknown.warnings[0].contains("\"Custom\" is not known"));
}

#[test]
fn only_a_ban_that_sanmill_lifts_may_be_broken() {
    let record =
        |white: &str| format!("[Variant \"Morabaraba\"]\n{white} c5,e5,c3,e3 w d6-d7\nd6-d7xc5");
    assert!(sound(record("a7,g7,b6,d6")).plies[0].sanmill_only);
    assert_fault(
        &record("a7,g7,b6,d6,f6"),
        0,
        "line 3, ply 1: d6-d7xc5 is illegal: the no-return",
    );
}

#[test]
fn a_fault_has_its_line_and_keeps_the_plies_before_it() {
    for (record, plies, message) in [
        (
            "a1 b2\n{\n}\nb2",
            2,
            "line 4, ply 3: b2 is illegal: b2 is not empty",
        ),
        (
            "a1 b2 d1 f4 g1\nd6",
            4,
            "line 1, ply 5: g1 is illegal: it closes a mill",
        ),
        (
            "a1 b2 d1 f4 g1\nxd6",
            4,
            "line 2, ply 5: xd6 is illegal: Black has no man",
        ),
        ("a1 b2 xa1", 2, "ply 3: xa1 is illegal: no mill"),
        ("1. 22 22", 1, "ply 2: 22, or a1 is illegal"),
        ("1. 22 25", 1, "ply 2: \"25\" is not a PlayOK move"),
        ("22 19", 0, "add one"),
        ("b2 \u{430}1", 1, "Cyrillic"),
        (
            "A1 A4 E1",
            0,
            "ply 3: move \"E1\": \"E1\" is not a point: it is a ring name",
        ),
        ("b2 E1", 1, "--notation rings"),
        ("My a1 game\na1", 0, "\"My\" is not a move"),
        ("a1\n{ b2", 1, "line 2: the comment"),
        ("a1\n(b2\nd1", 1, "line 2: the variation"),
        ("a1 ) b2", 1, "closes no variation"),
        ("[Event x]\na1", 0, "is not a tag"),
        ("[Event \"\"]\n[FEN \"a1 a1 w\"]", 0, "line 2: Black's men"),
        (
            "[Event \"\"][Variant \"nine\"][Variant \"twelve\"]",
            0,
            "a second, different Variant",
        ),
    ] {
        assert_fault(record, plies, message);
    }
}

#[test]
fn the_limits_are_exact() {
    let nested = |depth| format!("a1 {}{} b2", "(d1 ".repeat(depth), ")".repeat(depth));
    assert_eq!(moves(&sound(nested(100))), "a1 b2");
    assert_fault(&nested(101), 1, "limit of 100");
    assert_fault(
        &format!("a1{}", " !".repeat(MAX_GAME_TOKENS)),
        1,
        "at most 1000000",
    );
    let error = read_games(&vec![0; MAX_RECORD_BYTES + 1], Rules::NINE, Notation::Grid);
    assert!(error.unwrap_err().to_string().contains("limit of 64 MB"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_only_legal_plies(
        parts in prop::collection::vec(prop::sample::select(vec![
            "a1", "d1", "g1", "b2", "f4", "22", "x", "-", "–", " ", " ", " ", "\n", "1.", "…", "(",
            ")", "{", "}", "[", "]", "\"", "”", "\\", "FEN", ";", "!", "$", "*", "w", "é", FEN,
            "2.", "3", ":", "/", "=", ">", "take ", "resigns", "Title", "```",
        ]), 0..40),
    ) {
        for game in games(format!("  {}", parts.concat())) {
            let mut position = game.start;
            for ply in &game.plies {
                prop_assert_eq!(ply.before, position);
                position = position.play_action(ply.mv, Notation::Grid).unwrap();
                prop_assert_eq!(ply.after, position);
            }
        }
    }
}
