//! The tables that have failed, and the exit code that follows.

use std::path::Path;

use crate::Error;
use crate::cli::context::Context;
use crate::cli::failure::{Done, exit_code, exit_with};
use crate::cli::output::{Output, note};

#[derive(Default)]
pub struct Tally {
    pub code: u8,
    failed: u64,
}

impl Tally {
    /// Counts a table and reports it. `print` writes its line, given the message of any error.
    pub fn table(
        &mut self,
        error: Option<&Error>,
        context: &Context,
        out: &mut Output,
        print: impl FnOnce(&mut Output, Option<&str>) -> Done,
    ) -> Done {
        self.code = self.code.max(error.map_or(0, exit_code));
        self.failed += u64::from(error.is_some());
        let message = error.map(|error| context.describe(error));
        let printed = print(out, message.as_deref()).and_then(|()| out.flush());
        if let Some(message) = message {
            note(format_args!("error: {message}"));
        }
        self.after(printed)
    }

    /// A closed pipe must not turn a fault that was found into exit code 0.
    pub fn after(&self, printed: Done) -> Done {
        printed.or_else(|failure| exit_with(self.code).and(Err(failure)))
    }

    /// The last line, in which `all` names the tables that were checked.
    pub fn sum_up(&self, all: &str, place: &Path, context: &Context, out: &mut Output) -> Done {
        let place = place.display();
        match self.failed {
            0 if context.json || self.code != 0 => {}
            0 => writeln!(out, "{all} in {place} passed")?,
            failed => note(format_args!("{failed} of {all} in {place} failed")),
        }
        Ok(())
    }
}
