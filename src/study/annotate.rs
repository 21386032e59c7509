//! Adding the verdicts to a game, as marks and comments.

use super::analysis::Verdict;
use super::draw_rules::DrawRemark;
use crate::record::{GLYPHS, Game, Note, Ply};
use crate::{Move, Notation};

/// Begins each comment that is added, so that annotating again replaces it.
const SIGNATURE: &str = "mlyn:";
/// What is said of a move that breaks our ban, but not Sanmill's.
pub const SANMILL_ONLY: &str = "only Sanmill's ban allows this move";
const MOVES_SHOWN: usize = 6;

/// The words of the remarks, beside moves, numbers and those of [`SANMILL_ONLY`] and [`DrawRemark`].
const OWN_WORDS: &str = "win draw loss in quiet threw away a best and more";

/// Gives each judged ply a comment with its value, and each mistake a mark unless it has one.
pub fn annotate(game: &mut Game, judged: &[(Verdict, Vec<DrawRemark>)], notation: Notation) {
    let mut earlier = &[][..];
    for (ply, (verdict, on_draws)) in game.plies.iter_mut().zip(judged) {
        let mut remarks = remarks(ply, verdict, notation);
        remarks.extend(worth_saying(on_draws, earlier).map(String::from));
        earlier = on_draws;
        if remarks.is_empty() {
            continue;
        }
        let notes = &mut ply.notes;
        notes.retain(|note| !matches!(note, Note::Comment(text) if is_own_comment(text)));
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

/// Whether annotating wrote all of a comment. One that somebody has added to is theirs.
fn is_own_comment(comment: &str) -> bool {
    let phrases = [OWN_WORDS, SANMILL_ONLY]
        .into_iter()
        .chain(DrawRemark::ALL.map(DrawRemark::words));
    let is_own = |word: &str| {
        word.parse::<u32>().is_ok()
            || [Notation::Grid, Notation::Rings]
                .iter()
                .any(|names| names.parse_move(word).is_ok())
            || phrases
                .clone()
                .any(|phrase| phrase.split(' ').any(|own| own == word))
    };
    let words = comment
        .strip_prefix(SIGNATURE)
        .map(|rest| rest.split([' ', ';', ',']));
    words.is_some_and(|words| words.filter(|word| !word.is_empty()).all(is_own))
}

/// A ply's remarks for people, given the last ply's: a spoilt win is told once, not at every ply.
pub fn worth_saying(
    remarks: &[DrawRemark],
    earlier: &[DrawRemark],
) -> impl Iterator<Item = &'static str> {
    let is_news = |remark: &&DrawRemark| match remark {
        DrawRemark::SpoiltWin(_) => {
            !earlier.contains(remark) && !earlier.contains(&DrawRemark::LetClockRunOut)
        }
        _ => true,
    };
    remarks.iter().filter(is_news).map(|remark| remark.words())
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
