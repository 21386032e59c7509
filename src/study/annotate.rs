//! Adding the verdicts to a game, as marks and comments.

use super::analysis::Verdict;
use crate::record::{GLYPHS, Game, Note, Ply};
use crate::{Move, Notation};

/// Begins each comment that is added, so that annotating again replaces it.
const SIGNATURE: &str = "mlyn:";
/// What is said of a move that breaks our ban, but not Sanmill's.
pub const SANMILL_ONLY: &str = "only Sanmill's ban allows this move";
const MOVES_SHOWN: usize = 6;

/// Gives each judged ply a comment with its value, and each mistake a mark unless it has one.
pub fn annotate(game: &mut Game, verdicts: &[Verdict], notation: Notation) {
    for (ply, verdict) in game.plies.iter_mut().zip(verdicts) {
        let remarks = remarks(ply, verdict, notation);
        if remarks.is_empty() {
            continue;
        }
        let notes = &mut ply.notes;
        notes.retain(|note| !matches!(note, Note::Comment(text) if text.starts_with(SIGNATURE)));
        let comment = format!("{SIGNATURE} {}", remarks.join("; "));
        let first_variation = notes.iter().position(|n| matches!(n, Note::Variation(_)));
        notes.insert(
            first_variation.unwrap_or(notes.len()),
            Note::Comment(comment),
        );
        let is_marked = notes.iter().any(|note| matches!(note, Note::Glyph(1..=6)));
        if let Some(mistake) = verdict.mistake().filter(|_| !is_marked) {
            let code = (1..).zip(GLYPHS).find(|(_, mark)| *mark == mistake.mark());
            notes.splice(..0, code.map(|(code, _)| Note::Glyph(code)));
        }
    }
}

fn remarks(ply: &Ply, verdict: &Verdict, notation: Notation) -> Vec<String> {
    let mut remarks = Vec::from_iter(verdict.after.map(|value| value.to_string()));
    if let Some(mistake) = verdict.mistake() {
        remarks.push(format!("threw away a {}", mistake.thrown_away()));
        if !verdict.best.is_empty() {
            remarks.push(format!("best {}", some_moves(&verdict.best, notation)));
        }
    }
    remarks.extend(ply.sanmill_only.then(|| SANMILL_ONLY.into()));
    remarks
}

/// The first few of these moves, and how many more there are.
pub fn some_moves(moves: &[Move], notation: Notation) -> String {
    let shown = moves.iter().take(MOVES_SHOWN);
    let mut words: Vec<String> = shown.map(|&mv| notation.format_move(mv)).collect();
    if moves.len() > MOVES_SHOWN {
        words.push(format!("and {} more", moves.len() - MOVES_SHOWN));
    }
    words.join(" ")
}
