//! `mlyn probe`: the value of a position and of each of its moves.

mod doubts;
mod lines;
mod listing;
mod report;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::context::Context;
use super::failure::{Done, Failure, exit_code, exit_with};
use super::limits::Limits;
use super::output::{Output, note};
use super::prober::Prober;
use super::searching::Reading;
use crate::study::usual_limits::outlasted_clock;
use crate::{Access, Error, Move, Position, Result};
use doubts::Doubts;
use lines::Lines;
use listing::Listing;

/// The most positions whose moves are looked up together.
const BATCH: usize = 8192;

/// The arguments of `mlyn probe`.
#[derive(clap::Args)]
pub struct Args {
    /// WHITE BLACK TURN [WHITE_HAND BLACK_HAND] [BAN...] [qN] [x], or start, or a Sanmill FEN
    #[arg(allow_negative_numbers = true, required_unless_present = "file")]
    position: Vec<String>,
    /// Read one position a line from this file; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    file: Option<PathBuf>,
    /// Leave the moves out
    #[arg(long)]
    no_moves: bool,
    /// Answer from the tables only, never from an opening book
    #[arg(long)]
    no_book: bool,
    /// List drawing moves by name, without the share of the replies that lose; this is faster
    #[arg(long)]
    no_shares: bool,
    /// Give those shares with --file too, which makes drawn positions several times slower
    #[arg(long, conflicts_with = "no_shares")]
    shares: bool,
    #[command(flatten)]
    limits: Limits,
}

pub(super) fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let reading = Reading {
        books: !args.no_book,
        // A pipe may stay open for days, while files are replaced.
        access: if args.file.as_deref() == Some(Path::new("-")) {
            Access::Read
        } else {
            Access::Map
        },
        limits: args.limits,
    };
    let mut prober = Prober::new(context, &reading, !args.no_moves)?;
    prober.with_shares = args.shares || args.file.is_none() && !args.no_shares;
    match &args.file {
        Some(path) => prober.answer_file(path, out),
        None => {
            let position = context.position(&args.position)?;
            let report = prober.report(&position)?;
            prober.note_ignored_count(&position, &args.position.join(" "));
            report.print(context, out)
        }
    }
}

impl Prober<'_> {
    /// Where the rules ignore the count in a position's `text`, says if a usual clock would not.
    fn note_ignored_count(&self, position: &Position, text: &str) {
        let rules = position.rules();
        let Some(clocked) = rules
            .with_clock(Some(120))
            .ok()
            .filter(|_| !rules.rule_set().has_clock())
        else {
            return;
        };
        let count =
            (self.context.notation.parse_position(clocked, text)).map_or(0, |read| read.count());
        // The note is a courtesy, so a table that is missing on the way only leaves it out.
        if count > 0
            && position.legal_moves().any(Move::is_quiet)
            && let Ok(Some(clock)) = outlasted_clock(&self.tablebase, position, count)
        {
            note(format_args!(
                "note: these rules have no clock, so the count of {count} is ignored; the win shown \
                 would outlast {clock}"
            ));
        }
    }

    fn answer_file(&self, path: &Path, out: &mut Output) -> Done {
        let from_stdin = path == Path::new("-");
        let path = if from_stdin { Path::new("stdin") } else { path };
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::IsADirectory => {
                Error::Input(format!("--file {}: {error}", path.display()))
            }
            _ => Error::io(path)(error),
        };
        let input: Box<dyn Read> = if from_stdin {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).map_err(unreadable)?)
        };
        let (mut lines, mut listing, mut worst) = (Lines::new(input), Listing::default(), 0);
        let mut doubts = Doubts::default();
        while let Some(arrived) = lines.arrived().map_err(unreadable)? {
            let mut position = |number: u64, line: &str| {
                Some(listing.entry(line)?.and_then(|entry| {
                    doubts.check(self.context, number, &entry);
                    (self.context.notation).parse_position(self.context.rules, &entry.position)
                }))
            };
            let entries: Vec<(u64, Result<Position>)> = (arrived.iter())
                .filter_map(|(number, line)| Some((*number, position(*number, line)?)))
                .collect();
            for batch in entries.chunks(if self.with_moves { BATCH } else { usize::MAX }) {
                worst = worst.max(self.answer_lines(batch, out)?);
            }
            out.flush()?;
        }
        exit_with(worst)
    }

    /// Prints an answer or an error for each line, and returns the highest exit code.
    fn answer_lines(
        &self,
        lines: &[(u64, Result<Position>)],
        out: &mut Output,
    ) -> Result<u8, Failure> {
        let positions: Vec<Position> = (lines.iter())
            .filter_map(|(_, position)| position.as_ref().ok().copied())
            .collect();
        let (mut reports, mut worst) = (self.reports(&positions).into_iter(), 0);
        for (number, position) in lines {
            let (code, message) = match position {
                Err(error) => (exit_code(error), error.to_string()),
                Ok(position) => match reports.next().expect("each position has a report") {
                    Err(error) => (exit_code(&error), self.explain(position, &error)),
                    Ok(report) => {
                        report.print_among_others(self.context, out)?;
                        continue;
                    }
                },
            };
            worst = worst.max(code);
            if self.context.json {
                out.json(&json!({"line": number, "error": message}))?;
            } else {
                out.flush()?;
                note(format_args!("error: line {number}: {message}"));
            }
        }
        Ok(worst)
    }
}
