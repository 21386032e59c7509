//! Tests of the rules, the sheet and the command.

mod command;
mod rules;
mod sheet;
