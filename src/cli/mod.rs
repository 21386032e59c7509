//! The command line: arguments, printing and exit codes.
//!
//! Each subcommand is a file with an `Args` and a `run`, and one line in `subcommands!` below.

mod analyse;
mod book;
pub mod context;
mod engine;
pub mod failure;
mod find;
mod generate;
mod interrupt;
pub mod limits;
mod opening;
pub mod output;
mod pack;
mod pack_compact;
mod perft;
mod plan;
pub mod probe;
mod prober;
mod prove;
mod rule_args;
mod searching;
pub mod selection;
mod serve;
pub mod stats;
mod verify;

use std::ffi::OsString;

use clap::Parser;

use context::{Context, SharedOptions};
use failure::{Done, Failure};
use output::Output;

/// Declares the subcommands, each with its help text and its module.
macro_rules! subcommands {
    ($($(#[$help:meta])* $name:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        enum Command {
            $($(#[$help])* $name($module::Args),)*
        }

        impl Command {
            fn run(self, context: &Context, out: &mut Output) -> Done {
                match self {
                    $(Command::$name(args) => $module::run(args, context, out),)*
                }
            }
        }
    };
}

subcommands! {
    /// Build the selected tables and those they need, skipping what is there
    Generate => generate,
    /// List what generate would build, with each job's memory and disk
    Plan => plan,
    /// Recompress tables as small as they go, for keeping or publishing
    Pack => pack,
    /// Give the value of a position and of every legal move, best first
    Probe => probe,
    /// Show the position after some moves from the start, with each move's value
    Opening => opening,
    /// Count the wins, draws and losses of each table
    Stats => stats,
    /// Write an opening book from the tables
    Book => book,
    /// Check tables: checksums, hashes, and each value against its successors
    Verify => verify,
    /// Write a winning strategy that check-proof can check without tables
    Prove => prove,
    /// Count the move sequences of a given length
    Perft => perft,
    /// Show where the games of a record were won and lost
    #[command(alias = "analyze")]
    Analyse => analyse,
    /// List a table's positions by outcome and depth, its zugzwangs, or a random sample
    Find => find,
    /// Play as an engine, in Sanmill's dialect of UCI
    Engine => engine,
    /// Explore positions and games in a browser
    Serve => serve,
}

const EXIT_CODES: &str = "Exit codes: 0 done; 1 any other failure; 2 bad usage or input; \
                          3 a table is missing; 4 a table is damaged or wrong.";

/// Solve the mill games, and play them perfectly from the tables.
#[derive(Parser)]
#[command(name = "mlyn", bin_name = "mlyn", version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: SharedOptions,
}

/// Runs the command line `args`, whose first is the program's name, and returns the exit code.
///
/// It is the whole of the `mlyn` program: it uses the standard streams, and may take over Ctrl-C
/// for the rest of the process's life.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    limits::tame_allocator();
    let args = args.into_iter().map(|arg| shield_position(arg.into()));
    let arguments = match Arguments::try_parse_from(args) {
        Ok(arguments) => arguments,
        Err(usage) => {
            // If even this cannot be printed, the exit code still tells.
            let _ = usage.print();
            return if usage.use_stderr() {
                failure::BAD_INPUT
            } else {
                0
            };
        }
    };
    let context = match Context::new(arguments.shared) {
        Ok(context) => context,
        Err(error) => return report(error.into(), None),
    };
    let mut out = Output::stdout();
    let done = arguments.command.run(&context, &mut out);
    // Flushing first keeps the answers ahead of an error message on a terminal.
    let flushed = out.flush();
    done.and(flushed)
        .map_or_else(|failure| report(failure, Some(&context)), |()| 0)
}

/// Prints a failure's message, if it has one, and returns the exit code.
fn report(failure: Failure, context: Option<&Context>) -> u8 {
    match failure {
        Failure::Error(error) => {
            let message =
                context.map_or_else(|| error.to_string(), |context| context.describe(&error));
            output::note(format_args!("error: {message}"));
            failure::exit_code(&error)
        }
        Failure::Stdout(error) if error.kind() == std::io::ErrorKind::BrokenPipe => 0,
        Failure::Stdout(error) => {
            output::note(format_args!("error: cannot write the output: {error}"));
            failure::FAILED
        }
        Failure::Exit(code) => code,
    }
}

/// Puts a blank before a position such as `- - w 9 9`, so that it is not taken for an option.
fn shield_position(arg: OsString) -> OsString {
    let after_dash = arg.to_str().and_then(|text| text.strip_prefix('-'));
    if !after_dash.is_some_and(|rest| rest.starts_with(char::is_whitespace)) {
        return arg;
    }
    let mut shielded = OsString::from(" ");
    shielded.push(arg);
    shielded
}
