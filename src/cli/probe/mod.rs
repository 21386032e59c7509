//! `mlyn probe`: the value of a position and of each of its moves.

mod lines;
mod listing;
mod report;

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::HumanDuration;
use serde_json::json;

use super::context::Context;
use super::failure::{Done, Failure, exit_code, exit_with};
use super::output::{Output, counted, note, size};
use crate::build::Generation;
use crate::index::TableId;
use crate::probe::table_of;
use crate::study::report::Report;
use crate::{Error, GenerateOptions, Position, Result, Tablebase, TablebaseOptions};
use lines::Lines;
use listing::Listing;

/// The most positions whose moves are looked up together.
const BATCH: usize = 8192;

/// The arguments of `mlyn probe`.
#[derive(clap::Args)]
pub struct Args {
    /// WHITE BLACK TURN [WHITE_HAND BLACK_HAND] [BAN...] [x], or start, or a Sanmill FEN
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
}

pub(super) fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let mut prober = Prober::new(context, !args.no_book, !args.no_moves)?;
    prober.with_shares = args.shares || args.file.is_none() && !args.no_shares;
    match &args.file {
        Some(path) => prober.answer_file(path, out),
        None => {
            let position = context.position(&args.position)?;
            prober.report(&position)?.print(context, out)
        }
    }
}

/// Probes for a command, and explains its failures.
pub(super) struct Prober<'a> {
    pub tablebase: Tablebase,
    context: &'a Context,
    with_moves: bool,
    with_shares: bool,
    /// Whether the positions come from a game, whose player will want all of its tables.
    pub from_the_start: bool,
    whole_game: OnceCell<Option<String>>,
}

impl Prober<'_> {
    pub fn new(context: &Context, books: bool, with_moves: bool) -> Result<Prober<'_>> {
        let options = TablebaseOptions::new().books(books);
        Ok(Prober {
            tablebase: options.open(context.db()?, context.rules)?,
            context,
            with_moves,
            with_shares: true,
            from_the_start: false,
            whole_game: OnceCell::new(),
        })
    }

    /// The answer for one position.
    pub fn report(&self, position: &Position) -> Result<Report, Failure> {
        let report = self.reports(&[*position]).remove(0);
        report.map_err(|error| self.fail(position, &error))
    }

    /// Says why a position has no answer, and ends the command.
    pub fn fail(&self, position: &Position, error: &Error) -> Failure {
        note(format_args!("error: {}", self.explain(position, error)));
        Failure::Exit(exit_code(error))
    }

    fn reports(&self, positions: &[Position]) -> Vec<Result<Report>> {
        let tablebase = &self.tablebase;
        if self.with_moves {
            let answers = positions.iter().zip(tablebase.best_moves_many(positions));
            answers
                .map(|(position, answer)| match self.with_shares {
                    true => Report::with_shares(tablebase, position, &answer?),
                    false => Ok(Report::new(position, &answer?)),
                })
                .collect()
        } else {
            let values = positions.iter().zip(tablebase.probe_many(positions));
            values
                .map(|(position, value)| {
                    let (value, source) = (value?, tablebase.source(position)?);
                    Ok(Report::without_moves(position, value, source))
                })
                .collect()
        }
    }

    /// An error's message. Past the book, it also says what building the rest would take.
    fn explain(&self, position: &Position, error: &Error) -> String {
        let mut message = self.context.describe(error);
        if !matches!(error, Error::Missing { .. }) {
            return message;
        }
        if self.with_moves && self.tablebase.probe(position).is_ok() {
            message += ". The position's own value is known, and --no-moves gives it";
        }
        if self.from_the_start || table_of(position).is_some_and(TableId::has_hands) {
            let whole_game = self
                .whole_game
                .get_or_init(|| whole_game(self.context).ok());
            message.extend(whole_game.as_deref());
        }
        message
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
        while let Some(arrived) = lines.arrived().map_err(unreadable)? {
            let parse =
                |text: String| (self.context.notation).parse_position(self.context.rules, &text);
            let entries: Vec<(u64, Result<Position>)> = (arrived.iter())
                .filter_map(|(number, line)| Some((*number, listing.entry(line)?.and_then(parse))))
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

/// A further sentence: the command that builds what the whole game lacks, with its time and size.
fn whole_game(context: &Context) -> Result<String> {
    let options = GenerateOptions::new().whole_game(true);
    let generation = Generation::prepare(&context.db()?, context.rules, &options)?;
    let cost = generation.plan().cost(&generation.on_disk()?, false);
    let seconds = cost.cpu_seconds / generation.threads() as f64;
    Ok(format!(
        ". An opening book ends after seven plies; `{}` builds the rest of the game in about {} on \
         {}, and takes about {} of disk",
        context.with_db_option(&format!("mlyn generate {} --all", context.rules.options())),
        HumanDuration(Duration::from_secs_f64(seconds.max(1.0))),
        counted(generation.threads() as u64, "thread", "threads"),
        size(cost.disk),
    ))
}
