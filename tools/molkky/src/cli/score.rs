//! `score`: replays a sheet.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use molkky::Rules;
use molkky::sheet::Sheet;

use super::{Failure, report, store};

#[derive(clap::Args)]
pub struct Args {
    /// The sheet, or `-` for standard input
    file: PathBuf,
    /// Print one JSON object a throw
    #[arg(long)]
    json: bool,
}

pub fn run(rules: Rules, args: &Args) -> Result<(), Failure> {
    let (name, bytes) = if args.file == Path::new("-") {
        (Path::new("standard input"), store::read(io::stdin()))
    } else {
        (args.file.as_path(), store::read_file(&args.file))
    };
    let bytes = bytes.map_err(|error| Failure::Read(name.into(), error))?;
    let refused = |error| Failure::Sheet(name.into(), error);
    let mut sheet = Sheet::open(rules, &bytes).map_err(refused)?;
    let out = &mut io::stdout().lock();
    if !args.json {
        report::board(out, sheet.game())?;
    }
    while let Some((line, played)) = sheet.advance().map_err(refused)? {
        if args.json {
            writeln!(out, "{}", report::json(sheet.game(), line, played))?;
        } else {
            report::throw(out, sheet.game(), played)?;
        }
    }
    Ok(())
}
