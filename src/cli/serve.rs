//! `mlyn serve`: the explorer page, and a JSON route that answers as `probe --json` does.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;

use serde_json::json;

use super::context::{Context, describe_database};
use super::failure::{Done, FAILED, Failure};
use super::limits::Limits;
use super::output::{Output, note};
use super::searching::Reading;
use crate::build::default_memory;
use crate::explorer::{self, Admission, Database, Defaults, MAX_OPEN, Origin, Problem, Wording};
use crate::index::TableId;
use crate::store::game_of;
use crate::{Access, Error, ErrorKind, Rules};

/// Without `--memory`, all rule sets together keep at most this.
const USUAL_MEMORY: u64 = 2 << 30;

#[derive(clap::Args)]
#[command(mut_arg("memory", |memory| memory.help("Keep at most this much of tables and searches in memory [default: 2GiB]")))]
pub struct Args {
    /// The IP address to listen on; 0.0.0.0 lets other machines in, with no password
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8024)]
    port: u16,
    /// Let the pages of this site, such as https://example.org, read /api/probe; repeatable
    #[arg(long, value_name = "ORIGIN")]
    #[allow(rustdoc::bare_urls)]
    allow_origin: Vec<Origin>,
    /// Answer from tables only
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    limits: Limits,
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    if text.eq_ignore_ascii_case("localhost") {
        return Ok(Ipv4Addr::LOCALHOST.into());
    }
    (text.trim_matches(['[', ']']).parse())
        .map_err(|_| "give an IP address of this machine, such as 127.0.0.1, ::1 or 0.0.0.0")
}

impl Wording for Context {
    fn error(&self, error: &Error) -> String {
        self.describe(error)
    }

    fn problem(&self, rules: Rules, error: &Error) -> Problem {
        let (message, command) = match error {
            Error::Missing {
                table,
                command,
                kind,
                remedy,
                ..
            } => {
                let advice = self.advice(error);
                let need = match kind {
                    ErrorKind::Unproved => format!(
                        "The search ran out of time; raise --search-time, or build table {table}"
                    ),
                    _ if remedy.by_search => {
                        "Some values need the endgames, to search to. This builds them".into()
                    }
                    _ => format!("Some values need table {table}. This builds it"),
                };
                let cost = advice
                    .as_ref()
                    .map_or(String::new(), |cost| format!(" ({cost})"));
                let command = advice
                    .as_ref()
                    .map_or(command.as_str(), |advice| advice.command());
                (format!("{need}{cost}:"), Some(command.to_owned()))
            }
            Error::Damaged {
                file,
                kind: ErrorKind::Corrupt,
                ..
            } => match repair_command(rules, file) {
                Some(command) => (
                    format!("{file} is damaged. Copy it again, or rebuild it:"),
                    Some(command),
                ),
                None => (error.to_string(), None),
            },
            _ => (error.to_string(), None),
        };
        Problem {
            message,
            command: command.map(|command| self.with_db_option(&command)),
        }
    }

    fn forget(&self) {
        self.forget_advice();
    }

    fn command(&self, command: &str) -> String {
        self.with_db_option(command)
    }

    fn contents(&self, db: &Path) -> String {
        describe_database(db)
    }
}

/// The command that rebuilds a table's damaged file.
fn repair_command(rules: Rules, file: &str) -> Option<String> {
    let file = Path::new(file);
    let table: TableId = file.file_stem()?.to_str()?.parse().ok()?;
    let options = game_of(rules.rule_set(), table).options();
    // Otherwise it would go on to build the other kind of distance.
    let has = |ending| file.with_extension(ending).exists();
    let distance = if has("quiet") || !has("depth") {
        " --distance capture"
    } else {
        ""
    };
    Some(format!(
        "mlyn generate {options} --table {table}{distance} --repair"
    ))
}

fn database(args: &Args, context: &Context) -> crate::Result<Database> {
    let memory = (args.limits.memory).unwrap_or_else(|| default_memory().min(USUAL_MEMORY));
    let reading = Reading {
        books: !args.no_book,
        // A mapped file that is cut would end the process.
        access: Access::Read,
        limits: Limits {
            memory: Some(memory / MAX_OPEN as u64),
            ..args.limits
        },
    };
    let defaults = Defaults {
        rules: context.rules,
        notation: context.notation,
        search_time: context.search_time,
        threads: args.limits.threads.map(usize::from),
    };
    Ok(Database::new(
        context.db()?,
        reading.options(),
        defaults,
        Box::new(context.clone()),
    ))
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let database = database(&args, context)?;
    let wanted = SocketAddr::new(args.host, args.port);
    let failed = |error| {
        note(format_args!(
            "error: cannot listen on {wanted}: {error}; choose another --port or --host"
        ));
        Failure::Exit(FAILED)
    };
    let listener = TcpListener::bind(wanted).map_err(failed)?;
    let mut shown = listener.local_addr().map_err(failed)?;
    let loopback = args.host.to_canonical().is_loopback();
    if !loopback {
        note(format_args!(
            "warning: anyone who can reach {shown} can use this server"
        ));
    }
    if args.host.is_unspecified() {
        shown.set_ip(match args.host {
            IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(_) => std::net::Ipv6Addr::LOCALHOST.into(),
        });
    }
    let url = format!("http://{shown}/");
    if context.json {
        out.json(&json!({ "url": url }))?;
    } else {
        writeln!(out, "The explorer is at {url} (Ctrl-C stops it)")?;
        note(describe_database(database.path()));
    }
    out.flush()?;
    let origins = args.allow_origin;
    explorer::serve(listener, database, Admission { loopback, origins }).map_err(failed)
}
