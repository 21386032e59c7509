//! The `mlyn` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(mlyn::cli::run(std::env::args_os()))
}
