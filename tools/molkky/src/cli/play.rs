//! `play`: keeps score at the terminal.

use std::io::{self, BufRead, ErrorKind, Write};
use std::path::{Path, PathBuf};

use molkky::sheet::{self, Sheet};
use molkky::{Rules, Side};

use super::store::{self, Store};
use super::{Failure, report};

const HELP: &str = "Type the pins that fell (`12`, `2 7 12`), `miss`, `fault`, `undo` or `quit`.";

#[derive(clap::Args)]
pub struct Args {
    /// The sides in throwing order: a player (Ann) or a team ("Reds: Bo, Cy")
    #[arg(value_name = "NAME", required_unless_present = "sheet")]
    sides: Vec<Side>,
    /// Where the sheet is saved; one that exists is resumed [default: a new molkky-N.txt]
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
}

pub fn run(rules: Rules, args: Args) -> Result<(), Failure> {
    let path = args.sheet.unwrap_or_else(store::unused_path);
    let (sheet, store) = match store::read_file(&path) {
        Ok(bytes) => (
            resume(rules, &args.sides, &path, &bytes)?,
            Store::existing(&path, bytes),
        ),
        Err(error) if error.kind() == ErrorKind::NotFound && !args.sides.is_empty() => {
            let sheet = Sheet::new(rules, args.sides)?;
            let store = Store::create(&path, &sheet.text());
            (
                sheet,
                store.map_err(|error| Failure::Create(path.clone(), error))?,
            )
        }
        Err(error) => return Err(Failure::Read(path, error)),
    };
    let mut keeper = Scorekeeper {
        sheet,
        store,
        saved: true,
    };
    let ended = keeper.converse(&mut io::stdin().lock(), &mut io::stdout().lock());
    if !keeper.saved && keeper.store.save(&keeper.sheet.text()).is_err() {
        return Err(Failure::Unsaved(path, keeper.sheet.text()));
    }
    Ok(ended?)
}

fn resume(rules: Rules, sides: &[Side], path: &Path, bytes: &[u8]) -> Result<Sheet, Failure> {
    let refused = |error| Failure::Sheet(path.into(), error);
    let mut sheet = Sheet::open(rules, bytes).map_err(refused)?;
    if !sides.is_empty() && sides != sheet.game().sides() {
        return Err(Failure::OtherSides(path.into()));
    }
    while sheet.advance().map_err(refused)?.is_some() {}
    Ok(sheet)
}

struct Scorekeeper {
    sheet: Sheet,
    store: Store,
    saved: bool,
}

impl Scorekeeper {
    fn converse(&mut self, input: &mut impl BufRead, out: &mut impl Write) -> io::Result<()> {
        let command = self.sheet.game().rules().command();
        let path = shell_word(self.store.path());
        writeln!(
            out,
            "Saving after every throw. To resume: {command} play --sheet {path}"
        )?;
        writeln!(out, "{HELP}\n")?;
        report::board(out, self.sheet.game())?;
        loop {
            let over = self.sheet.game().winner().is_some();
            write!(
                out,
                "{}> ",
                if over {
                    "Enter to finish, or `undo`"
                } else {
                    ""
                }
            )?;
            out.flush()?;
            let mut line = Vec::new();
            if input.read_until(b'\n', &mut line)? == 0 {
                return writeln!(out);
            }
            let line = String::from_utf8_lossy(&line);
            let entry = sheet::content(&line);
            match entry.to_ascii_lowercase().as_str() {
                "" if over && line.trim().is_empty() => return Ok(()),
                "" => {}
                "quit" | "q" | "exit" => return Ok(()),
                "help" | "?" => writeln!(out, "{HELP}")?,
                "undo" | "u" => self.undo(out)?,
                _ => self.throw(entry, out)?,
            }
        }
    }

    fn throw(&mut self, entry: &str, out: &mut impl Write) -> io::Result<()> {
        match entry.parse().and_then(|throw| self.sheet.throw(throw)) {
            Ok(played) => {
                self.save(out)?;
                report::throw(out, self.sheet.game(), played)
            }
            Err(error) => writeln!(out, "Not scored: {error}."),
        }
    }

    fn undo(&mut self, out: &mut impl Write) -> io::Result<()> {
        let Some(played) = self.sheet.undo() else {
            return writeln!(out, "There is no throw to undo.");
        };
        self.save(out)?;
        let thrower = report::thrower(self.sheet.game(), played.turn);
        writeln!(out, "\nTook back {thrower}: {}", played.throw)?;
        report::board(out, self.sheet.game())
    }

    /// A failed save does not stop the game: the next one tries again.
    fn save(&mut self, out: &mut impl Write) -> io::Result<()> {
        let result = self.store.save(&self.sheet.text());
        self.saved = result.is_ok();
        result.or_else(|error| {
            let path = self.store.path().display();
            writeln!(out, "Warning: {path} was not saved: {error}.")
        })
    }
}

/// The path as one word of a POSIX shell command.
fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-".contains(c))
    {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
