//! Checks a proof that one side wins a position of a mill game. docs/proofs.md has the format.
//!
//! The verdict rests on `rules.rs`, `key.rs` and `replay.rs`.

mod file;
mod key;
mod replay;
mod rules;
mod text;

use std::fmt;
use std::io::Write;

pub use replay::Figures;

/// What a proof that holds has shown.
#[derive(Debug)]
pub struct Verdict {
    /// The rules, in words.
    pub rules: String,
    /// The position that is won.
    pub position: String,
    /// `White` or `Black`.
    pub winner: &'static str,
    /// What the replay saw.
    pub figures: Figures,
}

/// Checks the bytes of a proof, or says why it does not hold. `list` gets a line for each position
/// of the winner's, with its move.
pub fn check(file: &[u8], mut list: Option<&mut dyn Write>) -> Result<Verdict, String> {
    let (claim, reader) = file::open(file)?;
    let figures = replay::replay(&claim, reader, &mut |at, mv| {
        let Some(list) = &mut list else { return Ok(()) };
        writeln!(list, "{}\t{}", claim.position_text(at, 0), text::move_text(mv))
            .map_err(|error| format!("the check stopped, as the list cannot be written: {error}"))
    })?;
    Ok(Verdict {
        rules: claim.rules_text(),
        position: claim.position_text(&claim.start, claim.count),
        winner: if claim.black_wins { "Black" } else { "White" },
        figures,
    })
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Verdict { rules, position, winner, figures } = self;
        writeln!(f, "rules: {rules}\nposition: {position}\nwinner: {winner}")?;
        writeln!(f, "positions: {}", figures.positions)?;
        writeln!(f, "longest game: {} plies", figures.longest_game)?;
        writeln!(f, "longest quiet run: {} plies", figures.longest_quiet_run)?;
        writeln!(f, "longest quiet run at three men: {} plies", figures.longest_quiet_run_at_three)?;
        writeln!(f, "full board: {}", if figures.meets_full_board { "met" } else { "never met" })?;
        write!(f, "The proof holds: {winner} wins.")
    }
}
