//! The speed of `generate`, files included, in a temporary database.
//!
//!     cargo bench --bench generate -- [OPTIONS of mlyn generate]
//!
//! The default is `--variant twelve --up-to 7`. It prints the time for each class of the largest
//! jobs, and of the sliding and the placing tables as a whole. CPU time is known only on Linux.

use std::error::Error;
use std::process::Command;

use mlyn::index::TableId;

/// Jobs with fewer classes are counted, but not listed.
const LISTED_CLASSES: f64 = 1e8;

#[derive(Clone, Copy, Default)]
struct Work {
    classes: f64,
    seconds: f64,
    cpu_seconds: f64,
}

impl Work {
    fn print(self, name: &str) {
        println!(
            "{name:24} {:9.1} million classes {:8.1} s {:8.1} s of CPU {:6.1} ns of CPU a class",
            self.classes / 1e6,
            self.seconds,
            self.cpu_seconds,
            self.cpu_seconds * 1e9 / self.classes,
        );
    }
}

/// A sixteenth of the positions: within 1% of the classes from 4-4 up.
fn classes(table: TableId) -> f64 {
    let factorial = |n: u8| (1..=n).map(f64::from).product::<f64>();
    let empty = 24 - table.mover - table.other;
    factorial(24) / factorial(table.mover) / factorial(table.other) / factorial(empty) / 16.0
}

/// Reads `finished 4-3-0-0 and 3-4-0-0 in 0.20 s (0.37 s of CPU)`.
fn finished_job(line: &str) -> Option<(Vec<TableId>, Work)> {
    let (names, times) = line.strip_prefix("finished ")?.split_once(" in ")?;
    let tables: Vec<TableId> = names
        .split(' ')
        .filter_map(|name| name.parse().ok())
        .collect();
    let mut numbers = times.split([' ', '(']).filter_map(|word| word.parse().ok());
    let work = Work {
        classes: tables.iter().copied().map(classes).sum(),
        seconds: numbers.next()?,
        cpu_seconds: numbers.next().unwrap_or(f64::NAN),
    };
    Some((tables, work))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut options: Vec<String> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    if options.is_empty() {
        options = ["--variant", "twelve", "--up-to", "7"]
            .map(String::from)
            .into();
    }
    let database = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let mut generate = Command::new(env!("CARGO_BIN_EXE_mlyn"));
    let output = generate
        .arg("generate")
        .args(&options)
        .env("MLYN_DB", database.path())
        .output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(log.lines().last().unwrap_or("mlyn generate failed").into());
    }
    let mut totals = [Work::default(); 2];
    for (tables, work) in log.lines().filter_map(finished_job) {
        let placing = tables[0].has_hands();
        if !placing && work.classes >= LISTED_CLASSES {
            work.print(&tables[0].to_string());
        }
        let total = &mut totals[usize::from(placing)];
        total.classes += work.classes;
        total.seconds += work.seconds;
        total.cpu_seconds += work.cpu_seconds;
    }
    for (name, total) in ["no men in hand", "men in hand"].into_iter().zip(totals) {
        if total.classes > 0.0 {
            total.print(name);
        }
    }
    Ok(())
}
