//! `mlyn perft`: counts move sequences, to test a move generator against.

use rayon::prelude::*;
use serde_json::json;

use super::context::Context;
use super::failure::Done;
use super::limits::Limits;
use super::output::Output;
use crate::{Move, Position};

#[derive(clap::Args)]
pub struct Args {
    /// The number of plies, 0 to 64
    #[arg(value_parser = clap::value_parser!(u8).range(0..=64))]
    depth: u8,
    /// Where to count from
    #[arg(default_value = "start", allow_negative_numbers = true)]
    position: Vec<String>,
    /// Also print the count after each first move
    #[arg(long)]
    divide: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let position = context.position(&args.position)?;
    let counts = args
        .limits
        .thread_pool()?
        .install(|| count_by_move(&position, args.depth));
    let total = if args.depth == 0 {
        1
    } else {
        counts.iter().map(|(_, count)| count).sum::<u64>()
    };
    let mut moves: Vec<(String, u64)> = counts
        .into_iter()
        .map(|(mv, count)| (context.notation.format_move(mv), count))
        .collect();
    moves.sort_unstable();
    if context.json {
        let mut answer = json!({
            "rules": context.rules.rule_set().name(),
            "position": context.notation.format_position(&position),
            "depth": args.depth,
            "nodes": total,
        });
        if args.divide {
            answer["moves"] = moves
                .iter()
                .map(|(mv, count)| json!({"move": mv, "nodes": count}))
                .collect();
        }
        return out.json(&answer);
    }
    if args.divide {
        moves
            .iter()
            .try_for_each(|(mv, count)| writeln!(out, "{mv} {count}"))?;
    }
    writeln!(out, "{total}")
}

fn count_by_move(position: &Position, depth: u8) -> Vec<(Move, u64)> {
    let Some(rest) = depth.checked_sub(1) else {
        return Vec::new();
    };
    let moves: Vec<Move> = position.legal_moves().collect();
    moves
        .into_par_iter()
        .map(|mv| (mv, position.play_unchecked(mv).perft(rest)))
        .collect()
}
