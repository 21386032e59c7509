//! Probing for a command, and explaining its failures.

use super::context::Context;
use super::failure::{Failure, exit_code};
use super::output::note;
use super::searching::{Reading, SearchDisplay};
use crate::study::report::Report;
use crate::{Error, Position, Result, Tablebase};

/// A tablebase, and what a command wants from it.
pub(super) struct Prober<'a> {
    pub tablebase: Tablebase,
    pub display: SearchDisplay,
    pub context: &'a Context,
    pub with_moves: bool,
    pub with_shares: bool,
}

impl<'a> Prober<'a> {
    pub fn new(context: &'a Context, reading: &Reading, with_moves: bool) -> Result<Prober<'a>> {
        let display = SearchDisplay::default();
        Ok(Prober {
            tablebase: reading.open(context, context.rules, &display)?,
            display,
            context,
            with_moves,
            with_shares: true,
        })
    }

    /// The answer for one position.
    pub fn report(&self, position: &Position) -> Result<Report, Failure> {
        let report = self.reports(&[*position]).remove(0);
        report.map_err(|error| self.fail(position, &error))
    }

    /// Says why a position has no answer, and ends the command.
    pub fn fail(&self, position: &Position, error: &Error) -> Failure {
        note(format_args!("error: {}", self.explain(position, error)));
        Failure::Exit(exit_code(error))
    }

    /// The answer for each position.
    pub fn reports(&self, positions: &[Position]) -> Vec<Result<Report>> {
        let tablebase = &self.tablebase;
        let reports = if self.with_moves {
            let answers = positions.iter().zip(tablebase.best_moves_many(positions));
            answers
                .map(|(position, answer)| match self.with_shares {
                    true => Report::with_shares(tablebase, position, &answer?),
                    false => Report::new(position, &answer?).with_spoilt(tablebase),
                })
                .collect()
        } else {
            let values = positions.iter().zip(tablebase.probe_many(positions));
            values
                .map(|(position, value)| {
                    let (value, source) = (value?, tablebase.source(position)?);
                    Report::without_moves(position, value, source).with_spoilt(tablebase)
                })
                .collect()
        };
        self.display.clear();
        reports
    }

    /// An error's message, and whether only the moves are unknown.
    pub fn explain(&self, position: &Position, error: &Error) -> String {
        let mut message = self.context.describe(error);
        let is_stored = || {
            self.tablebase
                .outcome(position)
                .is_ok_and(|found| found.known().is_some())
        };
        if self.with_moves && matches!(error, Error::Missing { .. }) && is_stored() {
            message += ". The position's own value is known, and --no-moves gives it";
        }
        message
    }
}
