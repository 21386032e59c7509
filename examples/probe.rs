//! Prints the value of every move in a position.
//!
//!     cargo run --example probe -- DB VARIANT POSITION

use std::error::Error;

use mlyn::{Position, Rules, Tablebase};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [db, variant, position] = &args[..] else {
        return Err("usage: probe DB VARIANT POSITION".into());
    };
    let rules = Rules::variant(variant)?;
    let tablebase = Tablebase::open(db, rules)?;
    let position = Position::parse(rules, position)?;
    let answer = tablebase.best_moves(&position)?;
    println!("{position}: {}", answer.value());
    for (mv, value) in answer.moves() {
        println!("  {mv:<9}{value}");
    }
    Ok(())
}
