//! The `mlyn` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(mlyn::run_command(std::env::args_os()))
}
