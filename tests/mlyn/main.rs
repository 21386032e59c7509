//! The integration tests: one binary, with a module for each topic.

mod analyse;
mod books;
mod common;
mod damage;
mod distances;
mod drawing;
mod engine_games;
mod engine_protocol;
mod engine_sanmill;
mod engine_tables;
mod faults;
mod find;
mod format_1;
mod format_2;
mod game_moves;
mod game_text;
mod generate;
mod known_values;
mod mishaps;
mod no_return;
mod plain_solver;
mod probe_command;
#[path = "../../benches/support/random.rs"]
mod random;
mod records;
mod records_as_typed;
mod rivals;
mod serve;
mod storage;
mod study_manual;
mod switches;
mod tablebase;
mod verify;
