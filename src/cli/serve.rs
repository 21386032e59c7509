//! `mlyn serve`: the explorer page, and a JSON route that answers as `probe --json` does.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;

use serde_json::json;

use super::context::{Context, describe_database};
use super::failure::{Done, FAILED, Failure};
use super::output::{Output, note};
use crate::Error;
use crate::explorer::{self, Database, Wording};

#[derive(clap::Args)]
pub struct Args {
    /// The IP address to listen on; 0.0.0.0 lets other machines in, with no password
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8024)]
    port: u16,
    /// Answer from tables only
    #[arg(long)]
    no_book: bool,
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

    fn command(&self, command: &str) -> String {
        self.with_db_option(command)
    }

    fn contents(&self, db: &Path) -> String {
        describe_database(db)
    }
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let (db, wording) = (context.db()?, Box::new(context.clone()));
    let database = Database::new(db, context.rules, context.notation, !args.no_book, wording);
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
    explorer::serve(listener, database, loopback).map_err(failed)
}
