//! The order of the drawing moves.

use std::path::Path;

use mlyn::{Outcome, Position, Rules};
use serde_json::Value as Json;

use crate::common::{copy_of_small_db, mlyn, mlyn_with_input, position, small_db, small_tablebase};

/// Both sides have a mill to close or to block, and Black's capture would lead to table 3-3.
const OPEN_MILLS: &str = "a1,d1,g4,b6 c3,d3,e4,a7 w";

fn shares(answer: &Json) -> Vec<Option<f64>> {
    let moves = answer["moves"].as_array().unwrap().iter();
    moves.map(|mv| mv["losing_share"].as_f64()).collect()
}

fn probe(db: &Path, options: &[&str]) -> Json {
    mlyn(db, &[&["probe", "--json"], options].concat())
        .ok()
        .json()
}

#[test]
fn drawing_moves_come_by_their_share_of_losing_replies() {
    let (db, tablebase) = (small_db("morabaraba"), small_tablebase("morabaraba"));
    let run = |line: &str, input: &str| {
        let args: Vec<&str> = line.split(' ').chain(["--variant", "morabaraba"]).collect();
        mlyn_with_input(&db, &args, input.as_bytes()).ok()
    };
    let sample = run(
        "find --table 4-4 --table 3-4 --table 2-2-2-2 --sample 150",
        "",
    )
    .stdout;
    assert!(
        !run("probe --json --file -", &sample)
            .stdout
            .contains("losing_share")
    );
    let mut ordered = 0;
    for answer in run("probe --json --shares --file -", &sample).json_lines() {
        let before = position(Rules::MORABARABA, answer["position"].as_str().unwrap());
        let share_after = |after: Position| {
            let replies = tablebase.best_moves(&after).unwrap();
            let losing = replies
                .moves()
                .iter()
                .filter(|(_, v)| v.outcome() == Outcome::Loss);
            losing.count() as f64 / replies.moves().len() as f64
        };
        let found = shares(&answer);
        assert_eq!(found.len(), before.legal_moves().count());
        for (mv, share) in answer["moves"].as_array().unwrap().iter().zip(&found) {
            let after = before
                .play(mv["move"].as_str().unwrap().parse().unwrap())
                .unwrap();
            let is_ranked = answer["outcome"] == "draw" && mv["outcome"] == "draw";
            assert_eq!(share.is_some(), is_ranked, "{answer}");
            assert!(share.is_none_or(|share| (share - share_after(after)).abs() < 1e-9));
        }
        assert!(found.is_sorted_by(|a, b| a >= b), "{answer}");
        ordered += usize::from(found.iter().flatten().any(|&share| Some(share) < found[0]));
    }
    assert!(ordered > 20, "{ordered}");
}

#[test]
fn a_table_missing_two_plies_down_only_leaves_shares_out() {
    let whole = probe(&small_db("nine"), &[OPEN_MILLS]);
    let db = copy_of_small_db("nine", |file| !file.starts_with("3-3-0-0"));
    let partial = probe(db.path(), &[OPEN_MILLS]);
    let known = |answer| shares(answer).iter().flatten().count();
    assert!(
        0 < known(&partial) && known(&partial) < known(&whole),
        "{partial}"
    );
    assert_eq!(shares(&partial).len(), shares(&whole).len());
    assert_eq!(known(&probe(db.path(), &[OPEN_MILLS, "--no-shares"])), 0);
}
