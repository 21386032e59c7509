//! `opening --tree`: the distinct openings, counting symmetric and transposed ones once.

use rustc_hash::FxHashSet;

use super::line::{extended, numbered};
use crate::cli::context::Context;
use crate::cli::failure::{Done, Failure};
use crate::cli::output::{Output, grouped};
use crate::cli::prober::Prober;
use crate::study::report::{Report, verdict};
use crate::{Error, Move, Notation, Point, Position, Result, Source, Value};

/// The most openings that are listed. Seven plies from the empty board give about a million.
const MOST_OPENINGS: usize = 2_000_000;
/// How many are probed together.
const BATCH: usize = 1 << 16;

struct Opening {
    position: Position,
    /// The opening that this one continues, and the move that does so. The root has none.
    parent: Option<(usize, Move)>,
}

/// A position and the distinct ones that follow it, the nearest first.
pub struct Tree {
    played: Vec<Move>,
    openings: Vec<Opening>,
}

impl Tree {
    /// The openings within `plies` of the position that `played` leads to.
    pub fn grow(position: Position, played: Vec<Move>, plies: u8) -> Result<Tree> {
        let parent = None;
        let mut openings = vec![Opening { position, parent }];
        let mut seen = FxHashSet::from_iter([position.canonical()]);
        let mut level = 0..1;
        for done in 0..plies {
            for index in level.clone() {
                let before = openings[index].position;
                let mut moves: Vec<Move> = before.legal_moves().collect();
                moves.sort_by_cached_key(|mv| {
                    [mv.from(), mv.to(), mv.capture()].map(|at| at.map(Point::coordinates))
                });
                for mv in moves {
                    let (position, parent) = (before.play_unchecked(mv), Some((index, mv)));
                    if seen.insert(position.canonical()) {
                        openings.push(Opening { position, parent });
                    }
                }
                if openings.len() > MOST_OPENINGS {
                    return Err(Error::Input(format!(
                        "--tree {plies} gives more than the limit of {} openings; --tree {done} is \
                         the most from this position",
                        grouped(MOST_OPENINGS as u64)
                    )));
                }
            }
            level = level.end..openings.len();
        }
        Ok(Tree { played, openings })
    }

    /// Prints a line for each opening, once all of them have a value.
    pub fn print(&self, prober: &Prober, context: &Context, csv: bool, out: &mut Output) -> Done {
        let values = self.values(prober)?;
        let notation = context.notation;
        // Tables of depths keep the columns that they have always had.
        let with_quiet = values
            .iter()
            .any(|(value, _)| value.plies().is_none() && value.quiet().is_some());
        if csv {
            let quiet = if with_quiet { ",quiet" } else { "" };
            writeln!(out, "position,outcome,plies,ply,line,source,rules{quiet}")?;
        } else if !context.json {
            let count = grouped(values.len() as u64);
            writeln!(out, "{}; distinct openings: {count}\n", context.rules)?;
        }
        for (index, (value, source)) in (1..).zip(values) {
            let report = Report::without_moves(&self.openings[index].position, value, source);
            let line = self.line(index);
            let names: Vec<String> = line.iter().map(|&mv| notation.format_move(mv)).collect();
            if csv {
                print_csv_row(&report, &names, notation, out)?;
                match value.quiet().filter(|_| with_quiet) {
                    Some(quiet) => writeln!(out, ",{quiet}")?,
                    None => writeln!(out, "{}", if with_quiet { "," } else { "" })?,
                }
            } else if context.json {
                let mut object = report.json(notation);
                object["ply"] = line.len().into();
                object["line"] = names.into();
                out.json(&object)?;
            } else {
                let verdict = verdict(report.position.turn(), value);
                writeln!(
                    out,
                    "{verdict:<23}  {source:<5}  {}",
                    numbered(&line, notation)
                )?;
            }
        }
        Ok(())
    }

    /// The value of each opening but the root.
    fn values(&self, prober: &Prober) -> Result<Vec<(Value, Source)>, Failure> {
        let (tablebase, mut values) = (&prober.tablebase, Vec::new());
        for batch in self.openings[1..].chunks(BATCH) {
            let positions: Vec<Position> = batch.iter().map(|opening| opening.position).collect();
            let found = tablebase.probe_many(&positions);
            prober.display.clear();
            for (position, value) in positions.iter().zip(found) {
                let known = value.and_then(|value| Ok((value, tablebase.source(position)?)));
                values.push(known.map_err(|error| prober.fail(position, &error))?);
            }
        }
        Ok(values)
    }

    /// The moves from the empty board to an opening.
    fn line(&self, index: usize) -> Vec<Move> {
        let steps = std::iter::successors(self.openings[index].parent, |&(parent, _)| {
            self.openings[parent].parent
        });
        let mut moves: Vec<Move> = steps.map(|(_, mv)| mv).collect();
        moves.reverse();
        extended(self.played.clone(), &moves)
    }
}

fn print_csv_row(report: &Report, line: &[String], notation: Notation, out: &mut Output) -> Done {
    let position = notation.format_position(&report.position);
    // A spreadsheet would take a cell that begins with a dash for a formula.
    let shield = if position.starts_with('-') { " " } else { "" };
    let plies = report.value.plies().map(|plies| plies.to_string());
    write!(
        out,
        "\"{shield}{position}\",{},{},{},{},{},{}",
        report.value.outcome(),
        plies.unwrap_or_default(),
        line.len(),
        line.join(" "),
        report.source,
        report.position.rules().rule_set().name(),
    )
}
