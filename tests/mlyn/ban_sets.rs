//! The solver's ban sets, on the smallest tables that need all of their code.

use std::collections::HashMap;

use mlyn::{Distance, Move, Point, Position, Rules, Side};

use crate::no_return::{minimax, worth};
use crate::random::Random;
use crate::solved::{ALL_BANS, ALL_SANMILL_BANS, Solved};

/// Checks a sample of every table, and returns each one's verdict on the published hashes.
fn verify(solved: Solved, distances: &str) -> HashMap<String, String> {
    let lines = solved.run("verify --sample 20000 --json").ok().json_lines();
    let text = |field: &serde_json::Value| field.as_str().unwrap().to_owned();
    let six = lines
        .iter()
        .find(|line| line["table"] == "6-6-0-0")
        .unwrap();
    assert!(six["shuttles"]["both"].as_u64() >= Some(400), "{six}");
    assert!(lines.iter().all(|line| line[distances] == true));
    let verdicts = lines
        .iter()
        .map(|line| (text(&line["table"]), text(&line["published"])));
    verdicts.collect()
}

#[test]
fn depths_pass_and_have_the_published_hashes() {
    let verdicts = verify(ALL_BANS, "depths");
    assert!(verdicts.contains_key("7-4-0-0"));
    for (table, verdict) in verdicts {
        assert!(verdict == "match" || !cfg!(feature = "books"), "{table}");
    }
}

#[test]
fn quiet_distances_pass_and_have_the_published_outcomes() {
    for (table, verdict) in verify(ALL_SANMILL_BANS, "quiet") {
        // Only with seven men do the two readings part.
        let is_published = cfg!(feature = "books") && !table.contains('7');
        assert!(verdict != "none" || !is_published, "{table}");
    }
}

/// The armies of seven with a slide that starts a ban and leaves every man in a mill, so that the
/// reply may take one from the mill just closed. Each comes with the slide's target.
fn armies_that_can_lose_a_banned_mill() -> Vec<(u32, u32)> {
    let (board, lines) = (
        Rules::MORABARABA.board(),
        Vec::from_iter(Rules::MORABARABA.lines()),
    );
    let unions = |sets: Vec<u32>| {
        sets.iter()
            .flat_map(|set| lines.iter().map(move |line| set | line))
            .collect::<Vec<_>>()
    };
    let mut armies = Vec::new();
    for after in unions(unions(lines.clone()))
        .into_iter()
        .filter(|men| men.count_ones() == 7)
    {
        for to in Point::in_mask(after).map(Point::mask) {
            let starts = board.neighbours(to) & board.closing(after ^ to) & !after;
            armies.extend(Point::in_mask(starts).map(|from| (after ^ to ^ from.mask(), to)));
        }
    }
    armies
}

/// Such positions are too rare for a sample, and no hash is published for Sanmill's reading alone.
#[test]
fn a_ban_outlives_its_mill_in_one_reading_only() {
    let (armies, mut random) = (armies_that_can_lose_a_banned_mill(), Random::new(74));
    let readings = [
        (ALL_BANS, Distance::End),
        (ALL_SANMILL_BANS, Distance::Capture),
    ];
    let readings = readings.map(|(solved, kind)| (solved.tablebase(), kind));
    let mut differing = 0;
    for &(army, target) in armies.iter().cycle().take(1500) {
        let mut others = 0_u32;
        while others.count_ones() < 4 {
            others |= random
                .pick(Point::in_mask(0xFF_FFFF & !(army | target)))
                .unwrap()
                .mask();
        }
        let [ours, sanmill] = readings.each_ref().map(|(tablebase, kind)| {
            let builder = Position::builder(tablebase.rules()).men(Side::White, army);
            let position = builder.men(Side::Black, others).build().unwrap();
            let memo = &mut HashMap::new();
            let of_move = |mv: Move| {
                minimax(tablebase, *kind, position.play_unchecked(mv), memo).before(mv, *kind)
            };
            let best = position.legal_moves().map(of_move).max().unwrap();
            assert_eq!(
                worth(tablebase.probe(&position).unwrap(), *kind),
                best,
                "{position:?}"
            );
            let shuttles = position.legal_moves().map(|mv| position.play_unchecked(mv));
            let replies = shuttles
                .filter(Position::has_ban)
                .flat_map(|p| p.legal_moves().map(move |mv| p.play_unchecked(mv)));
            replies.filter(|p| p.ban(Side::White).is_some()).count()
        });
        differing += usize::from(ours != sanmill);
    }
    assert!(differing > 100, "{differing}");
}
