//! The command line: its arguments, its failures and their exit codes.

mod play;
mod report;
mod score;
mod store;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use molkky::Rules;

/// Keeps score at Mölkky
#[derive(Parser)]
#[command(version)]
enum Command {
    #[command(flatten)]
    Molkky(Mode),
    /// Run the tie-break between two teams; the winner of the toss is named first
    #[command(subcommand)]
    Molkkout(Mode),
}

#[derive(Subcommand)]
enum Mode {
    /// Read a sheet and print the scoreboard after each throw
    Score(score::Args),
    /// Keep score at the terminal, saving the sheet after every throw
    Play(play::Args),
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Sides(#[from] molkky::Error),
    #[error("{}: {}", .0.display(), .1)]
    Sheet(PathBuf, molkky::Error),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("{} holds a game between other sides: give no names to resume it, or choose another --sheet", .0.display())]
    OtherSides(PathBuf),
    #[error("cannot save {}: {}; choose another place with --sheet", .0.display(), .1)]
    Create(PathBuf, io::Error),
    #[error("{} is not up to date; copy this sheet into a file to resume the game:\n{}", .0.display(), .1.trim_end())]
    Unsaved(PathBuf, String),
    #[error(transparent)]
    Terminal(#[from] io::Error),
}

/// A message may hold a sheet's comments, which must not steer the terminal.
fn printable(message: &str) -> String {
    let steers = |c: char| c.is_control() && !"\n\t".contains(c) || molkky::turns_text(c);
    message.replace(steers, " ")
}

/// Runs the command line and gives its exit code.
pub fn run() -> u8 {
    let (rules, mode) = match Command::parse() {
        Command::Molkky(mode) => (Rules::Molkky, mode),
        Command::Molkkout(mode) => (Rules::Molkkout, mode),
    };
    let result = match mode {
        Mode::Score(args) => score::run(rules, &args),
        Mode::Play(args) => play::run(rules, args),
    };
    match result {
        Ok(()) => 0,
        Err(Failure::Terminal(error)) if error.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(failure) => {
            // With stderr gone too, the exit code is all that can be reported.
            let _ = writeln!(io::stderr(), "molkky: {}", printable(&failure.to_string()));
            match failure {
                Failure::Create(..) | Failure::Unsaved(..) | Failure::Terminal(_) => 1,
                _ => 2,
            }
        }
    }
}
