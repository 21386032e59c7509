//! Printing that never panics, and figures for people.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Stdout, Write};

use serde::Serialize;

use super::failure::{Done, Failure};

/// Buffered stdout. `write!(out, …)?` and `writeln!(out, …)?` work on it.
///
/// It is flushed when the command ends; flush it before long work or waiting for input.
pub struct Output(BufWriter<Stdout>);

impl Output {
    pub(super) fn stdout() -> Output {
        Output(BufWriter::new(io::stdout()))
    }

    /// What `write!` and `writeln!` call.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Done {
        self.0.write_fmt(text).map_err(Failure::Stdout)
    }

    /// Prints `value` as one line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> Done {
        serde_json::to_writer(&mut self.0, value).map_err(|error| Failure::Stdout(error.into()))?;
        writeln!(self)
    }

    /// Prints rows in aligned columns: the first `left` columns to the left, the rest to the right.
    pub fn columns(&mut self, rows: &[Vec<String>], left: usize) -> Done {
        let count = rows.iter().map(Vec::len).max().unwrap_or(0);
        let width = |column| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell: &String| cell.chars().count())
                .max()
        };
        let widths: Vec<usize> = (0..count).filter_map(width).collect();
        for row in rows {
            let cells = row
                .iter()
                .zip(&widths)
                .enumerate()
                .map(|(column, (cell, &width))| {
                    if column < left {
                        format!("{cell:<width$}")
                    } else {
                        format!("{cell:>width$}")
                    }
                });
            writeln!(self, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }

    /// Sends on what has been printed so far.
    pub fn flush(&mut self) -> Done {
        self.0.flush().map_err(Failure::Stdout)
    }
}

/// For work whose result is on disk: it must not end early, with exit 0, because nobody reads.
pub fn despite_closed_pipe(printed: Done) -> Done {
    match printed {
        Err(Failure::Stdout(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed,
    }
}

/// Prints a line on stderr. Work goes on if nobody is reading there.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A count with its thousands marked: `2,232,160`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A number of bytes in binary units: `1.50 GiB`.
pub fn size(bytes: u64) -> String {
    indicatif::BinaryBytes(bytes).to_string()
}

/// `1 ply`, `13 plies`.
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}
