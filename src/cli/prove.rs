//! `mlyn prove`: writes a winning strategy for `check-proof`.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::context::{Context, shell_word};
use super::failure::Done;
use super::limits::Limits;
use super::output::{Output, counted, despite_closed_pipe, note, size};
use super::searching::{Reading, SearchDisplay};
use crate::build::default_memory;
use crate::proof::{MAGIC, Milestone, Tables, prove, winner_of};
use crate::store::sync_folder_of;
use crate::{Access, Error, Position, Result};

/// The tables' pages get two thirds of the memory, but more than this would not be used.
const MOST_FOR_PAGES: u64 = 8 << 30;
/// Where stderr is no terminal, progress is a line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    /// A position that one side wins, such as "a1,d1,g4 b2,c3,d3 w" [default: the empty board]
    #[arg(value_name = "POSITION")]
    position: Vec<String>,
    /// The file to write. It replaces an earlier proof, but no other file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Use the tables only, never an opening book
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let position = match args.position.is_empty() {
        true => Position::start(context.rules),
        false => context.position(&args.position)?,
    };
    // A place that cannot be written is found out now, and not after the work.
    drop(Draft::beside(&args.out)?);
    let memory = args.limits.memory.unwrap_or_else(default_memory);
    let for_pages = (memory / 3 * 2).min(MOST_FOR_PAGES);
    let reading = |memory| Reading {
        books: !args.no_book,
        access: Access::Read,
        limits: Limits {
            memory: Some(memory),
            ..args.limits
        },
    };
    let has_clock = context.rules.rule_set().has_clock();
    let for_unclocked = if has_clock { for_pages / 3 * 2 } else { 0 };
    let open_unclocked =
        || (reading(for_unclocked).options()).open(context.db()?, context.rules.without_clocks());
    let unclocked = has_clock.then(open_unclocked).transpose()?;
    let reading = reading(for_pages - for_unclocked);
    let searching = SearchDisplay::default();
    let mut tablebase = reading.open(context, context.rules, &searching)?;
    let winner = winner_of(&tablebase, &position);
    searching.clear();
    let winner = winner?;
    if let Some(search) = reading.search(context) {
        // From here on, each thread has a position of its own to search.
        tablebase = tablebase.with_search(search.threads(1));
    }
    let tables = Tables {
        exact: &tablebase,
        unclocked: unclocked.as_ref().unwrap_or(&tablebase),
    };
    let mut meter = Meter::new();
    let proof = args.limits.thread_pool()?.install(|| {
        prove(tables, &position, winner, memory - for_pages, &mut |at| {
            meter.show(at)
        })
    });
    meter.bar.finish_and_clear();
    let proof = proof?;
    Draft::beside(&args.out)?
        .commit(&proof.bytes)
        .map_err(Error::io(&args.out))?;

    let (file, bytes) = (args.out.display().to_string(), proof.bytes.len() as u64);
    despite_closed_pipe(match context.json {
        true => out.json(&json!({
            "rules": context.rules.rule_set().name(),
            "position": context.notation.format_position(&position),
            "winner": winner.to_string().to_lowercase(),
            "positions": proof.positions,
            "file": file,
            "bytes": bytes,
        })),
        false => writeln!(
            out,
            "{winner} wins. Wrote a strategy of {} to {file}: {}.\nCheck it with `check-proof {}`.",
            counted(proof.positions, "position", "positions"),
            size(bytes),
            shell_word(&file),
        ),
    })
}

/// Progress: a line that changes on a terminal, and else a new one now and then.
struct Meter {
    bar: ProgressBar,
    started: Instant,
    next: Duration,
    is_terminal: bool,
}

impl Meter {
    fn new() -> Meter {
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        Meter {
            bar: ProgressBar::new_spinner().with_style(style),
            started: Instant::now(),
            next: Duration::ZERO,
            is_terminal: io::stderr().is_terminal(),
        }
    }

    fn show(&mut self, at: Milestone) {
        let elapsed = self.started.elapsed();
        if elapsed < self.next {
            return;
        }
        let ([own, other], [own_hand, other_hand]) = (at.stage.men, at.stage.hands);
        let line = format!(
            "proving: table {own}-{other}-{own_hand}-{other_hand}, {}, {}, {} s",
            counted(at.positions, "position", "positions"),
            size(at.bytes),
            elapsed.as_secs()
        );
        if self.is_terminal {
            self.bar.set_message(line);
            self.next = elapsed + Duration::from_millis(100);
        } else {
            note(line);
            self.next = elapsed + LOG_INTERVAL;
        }
    }
}

/// A new file beside the destination, removed again unless it takes that one's name.
struct Draft {
    file: File,
    path: PathBuf,
    destination: PathBuf,
}

impl Draft {
    fn beside(out: &Path) -> Result<Draft> {
        let refuse = |cause| Err(Error::Input(format!("--out {} {cause}", out.display())));
        // A link is written through, and stays a link.
        let destination = fs::canonicalize(out).unwrap_or_else(|_| out.into());
        let names_folder = out.to_string_lossy().ends_with(std::path::is_separator);
        if names_folder || destination.file_name().is_none() || out.exists() && !out.is_file() {
            return refuse("is not a plain file; name one, such as white.proof");
        }
        if out.exists() {
            let mut start = Vec::new();
            let read = File::open(out).and_then(|file| file.take(8).read_to_end(&mut start));
            if read.map_err(Error::io(out))? > 0 && start != MAGIC {
                return refuse(
                    "is there already, and is not a proof; remove it or name another file",
                );
            }
        }
        let path = destination.with_file_name(format!(".mlyn-proof-{}.tmp", std::process::id()));
        let file = File::create(&path).map_err(Error::io(out))?;
        Ok(Draft {
            file,
            path,
            destination,
        })
    }

    fn commit(mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        self.file.sync_data()?;
        fs::rename(&self.path, &self.destination)?;
        sync_folder_of(&self.destination)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // Already gone after a commit.
        let _ = fs::remove_file(&self.path);
    }
}
