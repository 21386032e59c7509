//! The `check-proof` command.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::process::ExitCode;

const USAGE: &str = "Usage: check-proof [--list] FILE

Replays the winning strategy in FILE, from `mlyn prove`, against every defence.
--list prints each position of the winner's with its move, and the figures go to stderr.
Exit codes: 0 the proof holds; 1 it does not, or cannot be read; 2 bad usage.";

const MOST_BYTES: u64 = 1 << 30;

fn main() -> ExitCode {
    let mut args: Vec<_> = std::env::args_os().skip(1).collect();
    let list = args.extract_if(.., |arg| arg == "--list").count() > 0;
    let (code, text) = match &args[..] {
        [arg] if arg == "--help" || arg == "-h" => (0, USAGE.into()),
        [path] if !path.as_encoded_bytes().starts_with(b"-") => match run(path.as_ref(), list) {
            Ok(verdict) => (0, verdict.to_string()),
            Err(fault) => (1, format!("{}: not proved: {fault}", path.display())),
        },
        _ => (2, USAGE.into()),
    };
    // If this cannot be printed, the exit code still tells.
    let _ = match list || code != 0 {
        true => writeln!(io::stderr(), "{text}"),
        false => writeln!(io::stdout(), "{text}"),
    };
    ExitCode::from(code)
}

fn run(path: &Path, list: bool) -> Result<check_proof::Verdict, String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| error.to_string())? as u64 > MOST_BYTES {
        return Err("it is larger than the limit of 1 GiB".into());
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let verdict = check_proof::check(&bytes, list.then_some(&mut out))?;
    out.flush().map_err(|error| format!("the list cannot be written: {error}"))?;
    Ok(verdict)
}
