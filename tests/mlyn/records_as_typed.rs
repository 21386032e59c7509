//! Records and files of positions as people type and paste them.

use mlyn::record::{read_games, rules_named};
use mlyn::{Notation, Rules, Switch};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{Run, mlyn, mlyn_with_input, scratch, small_db};
use crate::records::{assert_fault, games, moves, sound};

/// Ten placements each, with a mill that needs no diagonal.
const TWELVE: &str = "1. d6 b4 2. f4 d2 3. a7 g1 4. c5 e3 5. d7 g7 6. c4 c3 7. e4 g4xe4 8. d3 e5 \
                      9. a1 a4\n10. d1 b6";

fn analyse(options: &[&str], record: &str) -> Run {
    let args = [&["analyse", "-"], options].concat();
    mlyn_with_input(scratch().path(), &args, record.as_bytes())
}

fn probe_file(text: &str) -> Run {
    let args = ["probe", "--file", "-", "--json", "--no-moves"];
    mlyn_with_input(&small_db("nine"), &args, text.as_bytes())
}

#[test]
fn every_way_to_write_a_game_gives_its_moves_and_reads_back() {
    for record in [
        "1. a1 b2; 2. d1 f4?; 3. g1xb2 d6",
        "1. a1 b2 ; 2. d1 f4 {hm} ; 3. g1xb2 d6;",
        "a1;b2!\nd1;f4?\ng1xb2;d6!",
        "Move;White;Black;Note\n1;a1;b2;\n2;\"d1\";\"f4\";careless\n3;g1xb2;d6;;\n;;;",
        "[Site \"PlayOK\"]\n1 22 19\n2 23 14\n3 24x19 5\nTXT",
        "[Site \"PlayOK\"]\n1. 22 19 2. 23 14 3. 24x19 5 TXT",
        "```\n1. a1    b2\n2. d1    f4\n3. g1xb2 d6\n```",
        "Club night, round 2 (2025-03-01)\n=====\n\n```text\na1 b2 d1 f4 g1xb2 d6\n```\nThanks!",
        "| No | White | Black |\n|---|---|---|\n| 1 | a1 | b2 |\n| 2 | d1 | f4 |\n| 3 | g1:b2 | d6 |",
        "> 1: a1 b2\n> 2: d1 f4\nWhite sees it\n> 3: g1 :b2 d6",
        "GoldToken game\nTurn\tAnn\tBo\n1\tPlace to a1\tPlace to b2\n2\tPlace to d1\tPlace to f4\n\
         3\tPlace to g1, take b2\tPlace to d6",
        "1.a1 b2 2.d1 f4 3.g1/xb2 d6 black resign",
        "a1 b2 d1 f4 g1-/xb2 d6\nBlack wins on time 0-1",
        "a1 b2 d1 f4 g1 b2 d6 1-0 Bo had to leave",
        "A1 B2 D1 F4 G1B2 D6",
        "1. a1 2. b2 3. d1 4. f4 5. g1xb2 6. d6",
        "1. a1 2. b2 3. d1 4. f4 5. g1 6. xb2 7. d6",
        "1. a1 {one} 1. b2 2. d1 2... f4 3. g1 3. xb2 d6 4. 5.",
    ] {
        let game = sound(record);
        assert_eq!(moves(&game), "a1 b2 d1 f4 g1xb2 d6", "{record}");
        assert_eq!(game.warnings, [""; 0], "{record}");
        let written = game.to_text(Notation::Grid);
        assert_eq!(sound(&written).to_text(Notation::Grid), written);
    }
    for slides in [
        "a7 -> d7 e5->e4 g4 → g1, take b2",
        "A7D7 E5E4 G4G1B2",
        "a7d7 e5e4 g4g1 b2",
    ] {
        let game = sound(format!("a1,d1,g4,a7 b2,c3,d3,e5 w\n{slides}"));
        assert_eq!(moves(&game), "a7-d7 e5-e4 g4-g1xb2");
    }
    let rings = read_games(b"R5 E1 R6 E2 R7 E2 E2", Rules::MORABARABA, Notation::Rings);
    assert_eq!(moves(&rings.unwrap()[0]), "e3 a7 d3 d7 c3xd7 d7");
    for numbered in [
        "1. g1 2. d2 a7 3. a4",
        "1. g1 d2 2. a7 a4",
        "7... g1 8. d2 a7 9. a4",
    ] {
        assert_eq!(
            moves(&sound(format!("a1,d1 b2 b 7 8\n{numbered}"))),
            "g1 d2 a7 a4"
        );
    }
}

#[test]
fn closing_words_end_a_game_and_a_title_goes_with_the_next() {
    let games = games("First\na1 b2 White resigns\nSecond game\nd1 f4 draw\n\nThird\ng1");
    let texts: Vec<String> = games
        .iter()
        .map(|game| game.to_text(Notation::Grid))
        .collect();
    let texts: Vec<&str> = texts
        .iter()
        .map(|text| text.split_once(']').unwrap().1.trim())
        .collect();
    let expected = [
        "{First}\n1. a1 b2 {White resigns} *",
        "{Second game}\n1. d1 f4 {draw} *",
        "{Third}\n1. g1 *",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn a_missing_move_is_an_error_and_no_ply_with_the_wrong_colour_is_kept() {
    for (record, plies, message) in [
        (
            "1. a1 b2\n2. ?? f4\n3. g4 d6",
            2,
            "line 2: move 2 has a mark in place",
        ),
        (
            "1. a1 b2\n2. f4\n3. g4 d6",
            2,
            "line 3: \"3.\" stands where \"2...\" is due",
        ),
        (
            "1. a1 b2\n2. ... f4",
            0,
            "line 2: \"2...\" stands where \"2.\" is due",
        ),
        (
            "1. a1\n2. d1 f4",
            0,
            "line 2: \"2.\" stands where \"1...\" is due",
        ),
        (
            "1. a1 b2 d1\n2. f4 g4",
            0,
            "line 2: \"2.\" stands where \"2...\" is due",
        ),
        (
            "1. a1 b2    3. g4 d6\n2. d2 f4    4. b4 d7",
            0,
            "line 1: \"3.\" stands where \"2.\"",
        ),
        ("1 a1 b2    3 g4 d6", 2, "\"3\" is not the next move number"),
        ("5. a1 b2", 0, "\"5.\" stands where \"1.\" is due"),
        (
            "[Site \"PlayOK\"]\n1 22 19\n2 23\n3 14 5",
            2,
            "line 4: \"3.\" stands",
        ),
        ("a1\npass\nb2", 1, "line 2: \"pass\" is not a move"),
        ("a1\nPlace to h9\n", 1, "line 2, ply 2"),
        (
            "1. a1 b2 2. d1 f4 3. g1 4. b2",
            4,
            "g1 is illegal: it closes a mill",
        ),
    ] {
        assert_fault(record, plies, message);
    }
}

#[test]
fn a_doubtful_reading_has_a_warning() {
    for (record, played, warning) in [
        (
            "1. a1 b2 ; 2. d1 f4",
            "a1 b2",
            "line 1: \";\" begins a comment, so the moves",
        ),
        ("a1,b2\n,f4\ng4,d6", "a1 b2 f4 g4 d6", "line 2 has one move"),
        ("a1;b2z", "a1", "\"b2z\" are not played"),
        ("a1;b2;good;d1", "a1 b2", "are not played"),
        ("a1\n#b2 d1", "a1", "line 2: \"#\" begins a comment"),
        (
            "[Site \"PlayOK\"] 1 22 19 2 23 14",
            "a1 b2 d1 f4",
            "is read as a move number",
        ),
        (
            "[Site \"PlayOK\"] 1 22 19",
            "a7 a1 b2",
            "is read as the point a7",
        ),
        (
            "1. A7 E5\n2. A1 A4",
            "a7 e5 a1 a4",
            "ring name of b2; give --notation rings",
        ),
        ("Morabaraba final\na1", "a1", "speaks of Morabaraba"),
    ] {
        let game = sound(record);
        assert_eq!(moves(&game), played);
        assert!(
            matches!(&game.warnings[..], [only] if only.contains(warning)),
            "{game:?}"
        );
    }
    let db = scratch();
    for (args, warns) in [
        (&["opening", "A1"][..], true),
        (&["probe", "A1 E5 w 8 8"], true),
        (&["opening", "a1"], false),
        (&["opening", "A1", "B2"], false),
        (&["opening", "A1", "--notation", "rings"], false),
    ] {
        let run = mlyn(db.path(), args).ok();
        assert_eq!(run.stderr.contains("--notation rings"), warns, "{run:?}");
    }
    assert!(
        probe_file("A1 E5 w 8 8")
            .ok()
            .stderr
            .contains("line 1: A1 is read as")
    );
}

#[test]
fn a_game_of_another_variant_gets_its_name_and_no_verdicts() {
    let run = analyse(&["--json"], TWELVE);
    let run = run.fails(
        2,
        &[
            "line 2, ply 19",
            "the whole game is legal in",
            "twelve",
            "lasker",
        ],
    );
    assert_eq!(run.stdout, "");
    analyse(&["--variant", "twelve"], TWELVE).ok();
    assert_fault(
        &format!("{TWELVE} 11. b2 d5 12. d5"),
        0,
        "the game up to ply 22 is legal in",
    );
    assert_fault(
        "[Variant \"nine\"] a1 b2 a1-d1",
        2,
        "the whole game is legal in lasker",
    );
}

#[test]
fn sanmills_other_games_are_refused_by_name() {
    for (id, name) in [
        ("dooz", "Dooz"),
        ("russian_mill", "Russian Mill"),
        ("cham_gonu", "Cham Gonu"),
        ("zhi_qi", "Zhi Qi"),
        ("da_san_qi", "Da San Qi"),
        ("cheng_san_qi", "Cheng San Qi"),
        ("mul_mulan", "Mul-Mulan"),
        ("nerenchi", "Nerenchi"),
        ("el_filja", "El Filja"),
    ] {
        for tag in [id, name] {
            assert_fault(
                &format!("[Variant \"{tag}\"] a1"),
                0,
                &format!("{name} has rules"),
            );
        }
    }
    let run = analyse(
        &["--variant", "twelve", "--annotate", "-"],
        "[Variant \"Dooz\"] a1",
    );
    assert_eq!(run.fails(2, &["Dooz"]).stdout, "");
}

#[test]
fn a_block_of_settings_chooses_the_rules() {
    let twelve = "SkillLevel = 3\nPiecesCount = 12\nHasDiagonalLines = true\nMayFly = true\n";
    let morabaraba = format!(
        "{twelve}NMoveRule = 100\nEndgameNMoveRule = 10\nBoardFullAction = 4\n\
         RestrictRepeatedMillsFormation = true\nOneTimeUseMill = false\n"
    );
    for (block, options) in [
        (twelve, "--variant twelve"),
        (
            &format!("{twelve}boardFullAction: BoardFullAction.firstPlayerLose\n"),
            "--variant twelve --full-board loss",
        ),
        (
            &morabaraba,
            "--variant morabaraba --no-return sanmill --clock 100 --endgame-clock 10",
        ),
        (
            "PiecesCount = 10\nMayMoveInPlacingPhase = true\n",
            "--variant lasker",
        ),
        (
            "NMoveRule = 100\nEndgameNMoveRule = 100\nBoardFullAction = 1\n",
            "--variant nine --clock 100",
        ),
        ("Variant: Morabaraba\n", "--variant morabaraba"),
    ] {
        let game = sound(format!("{block}1. b6 f2\n2. d6 f6\n3. f4 d2"));
        assert_eq!(
            (game.start.rules().options().as_str(), game.plies.len()),
            (options, 6)
        );
        assert_eq!(sound(game.to_text(Notation::Grid)).start, game.start);
    }
    assert_fault(
        "MayFly = true\nMayRemoveMultiple = true\na1",
        0,
        "line 2: MayRemoveMultiple",
    );
    assert_fault(
        &format!("{twelve}BoardFullAction = 1\na1"),
        0,
        "line 5: BoardFullAction",
    );
    assert_fault("PiecesCount = 13\na1", 0, "3 to 12");
}

#[test]
fn annotating_loses_no_note_and_changes_no_rules() {
    let record = "[Variant \"Custom\"]\n1. a1 {mlyn: ask Bo about this} b2 2. d1 f4 1-0 (Bo resigned)\n\
                  {My notes: f4 was careless.}\n(2... g1 3. a4 a7) $2\nSee you on Friday\n";
    let written = analyse(&["--annotate", "-"], record).ok().stdout;
    for kept in [
        "[Variant \"Custom\"]",
        "{mlyn: ask Bo about this}",
        "(Bo resigned) {My notes: f4 was careless.} (2... g1 3. a4 a7) $2 {See you on Friday} 1-0",
    ] {
        assert!(written.contains(kept), "{written}");
    }
    assert_eq!(analyse(&["--annotate", "-"], &written).ok().stdout, written);

    let run = analyse(
        &["--variant", "twelve", "--annotate", "-"],
        "[Variant \"Morabaraba\"] a1",
    )
    .ok();
    assert!(
        run.stderr
            .contains("the record is of Morabaraba; read as Twelve"),
        "{run:?}"
    );
    let game = sound(&run.stdout);
    assert_eq!(
        (game.tag("Variant"), game.start.rules()),
        (Some("Morabaraba"), Rules::TWELVE)
    );
}

#[test]
fn no_name_or_comment_steers_the_terminal() {
    let evil = "\u{1b}[2J\u{9b}\u{7}\u{202E}\u{2067}";
    let record = format!("[White \"A{evil}\"][Result \"{evil}\"] a1 {{b{evil}}} (c{evil})");
    for (options, record) in [
        (&[][..], &record),
        (&["--annotate", "-"], &record),
        (&[], &format!("[Variant \"{evil}\"] a1 b2{evil}")),
    ] {
        let run = analyse(options, record);
        let printed = run.stdout + &run.stderr;
        assert!(
            printed.contains("[2J")
                && !printed.contains(|c| evil.contains(c) && !"[2J".contains(c))
        );
    }
}

#[test]
fn rows_of_a_csv_file_may_begin_with_a_hash() {
    let (white, black) = ("a1,d1,g4 b2,c3,d3 w", "a1,d1,g4 b2,c3,d3 b");
    let expected = probe_file(&format!("{white}\n{black}")).ok().json_lines();
    for file in [
        format!("id,position\n#1,\"{white}\"\n# a comment, as before\n#2,\"{black}\""),
        format!("#;position\n# 1;{white}\n\"#2\";{black} # too"),
        format!("id\tposition\n[1]\t{white}\n{{2}}\t{black}"),
        format!("```\nposition\n{white} # first\n#{white}\n{black}\n```"),
    ] {
        assert_eq!(probe_file(&file).ok().json_lines(), expected, "{file}");
    }
}

#[test]
fn a_file_of_other_rules_is_warned_of_once() {
    let position = "c5,d5,d7,e5 c3,d3,e3,e4 w 0 0";
    for row in [
        format!("position,rules\n\"{position}\",NAME\n"),
        format!("{{\"rules\":\"NAME\",\"position\":\"{position}\"}}\n"),
    ] {
        let run = probe_file(&row.replace("NAME", "morabaraba-clock-40").repeat(2)).ok();
        assert_eq!(
            run.stderr
                .matches("give --variant morabaraba --clock 40\n")
                .count(),
            1,
            "{run:?}"
        );
        assert_eq!(probe_file(&row.replace("NAME", "nine")).ok().stderr, "");
    }
}

#[test]
fn another_programs_position_is_answered_with_the_forms_that_are_read() {
    let run = probe_file("MMOOOOOOOOOOOOMEEOOEOOOO0033").fails(2, &[]);
    let message = run.json()["error"].to_string();
    assert!(
        ["WHITE BLACK TURN", "a1,d1", "FEN"]
            .iter()
            .all(|form| message.contains(form)),
        "{message}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(17),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rules_are_read_back_by_title_and_by_name(
        lasker: bool,
        picks in prop::collection::vec(any::<prop::sample::Index>(), Switch::ALL.len()),
    ) {
        let mut rules = if lasker { Rules::LASKER } else { Rules::NINE };
        for (switch, pick) in Switch::ALL.iter().zip(picks) {
            let numbers = switch.numbers().into_iter().flatten().step_by(9).map(|n| n.to_string());
            let settings: Vec<String> = numbers.chain(switch.words().map(String::from)).collect();
            rules = rules.with_setting(switch.name(), pick.get::<String>(&settings)).unwrap_or(rules);
        }
        prop_assert_eq!(rules_named(&rules.to_string()), Some(rules));
        prop_assert_eq!(rules_named(&rules.name()).map(Rules::name), Some(rules.name()));
    }
}
