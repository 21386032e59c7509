//! `mlyn opening`: the position after some moves from the start, for people.

mod line;
mod repertoire;
mod tree;

use super::context::Context;
use super::failure::{Done, Failure};
use super::limits::Limits;
use super::output::Output;
use super::prober::Prober;
use super::searching::Reading;
use crate::game::draw_board;
use crate::play::drawing::Ranking;
use crate::study::report::Report;
use crate::{Access, Error, Move, Notation, Outcome, Point, Position, Result, Source, Value};
use line::{extended, numbered};

/// A drawn line is cut after this many plies.
const DRAWN_LINE_PLIES: usize = 24;
/// No won game comes near this, but a line of bare outcomes may go in circles.
const MOST_LINE_PLIES: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// The moves from the empty board, such as d6 f4 d2
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,
    /// List the distinct openings of up to N more plies, 1 to 24
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=24))]
    tree: Option<u8>,
    /// Print the --tree as CSV
    #[arg(long, requires = "tree")]
    csv: bool,
    /// Print the winner's one move against each defence for N more plies, 1 to 60, as a record
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=60))]
    #[arg(conflicts_with_all = ["tree", "no_moves"])]
    repertoire: Option<u8>,
    /// Answer from the tables only, never from an opening book
    #[arg(long)]
    no_book: bool,
    /// Leave the moves and the main line out
    #[arg(long, conflicts_with = "tree")]
    no_moves: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    if args.csv && context.json {
        return Err(Error::Input("give --csv or --json, not both".into()).into());
    }
    if args.repertoire.is_some() && context.json {
        return Err(
            Error::Input("--repertoire prints a game record; leave out --json".into()).into(),
        );
    }
    context.warn_of_notation(&args.moves);
    let (position, played) = replay(&args.moves, context)?;
    let reading = Reading {
        books: !args.no_book,
        access: Access::Map,
        limits: args.limits,
    };
    let prober = Prober::new(context, &reading, !args.no_moves)?;
    if let Some(plies) = args.tree {
        let tree = tree::Tree::grow(position, played, plies)?;
        return tree.print(&prober, context, args.csv, out);
    }
    if let Some(plies) = args.repertoire {
        return repertoire::print(position, played, plies, &prober, out);
    }
    let report = prober.report(&position)?;
    if context.json || args.no_moves || position.game_over().is_some() {
        return report.print(context, out);
    }
    let notation = context.notation;
    report.print_summary(&valued_board(&report, notation), context, out)?;
    report.print_moves(symmetric_groups(&report, notation), out)?;
    out.flush()?;
    let main = main_line(&report, &prober);
    prober.display.clear();
    let (line, finished) = main?;
    let line = numbered(&extended(played, &line), notation);
    writeln!(
        out,
        "\nMain line: {line}{}",
        if finished { "" } else { " ..." }
    )
}

/// The position after the moves that were typed, and those moves as whole plies.
fn replay(words: &[String], context: &Context) -> Result<(Position, Vec<Move>)> {
    let (mut position, mut played) = (Position::start(context.rules), Vec::new());
    let separates = |c: char| c.is_whitespace() || c == ',';
    for word in words.iter().flat_map(|word| word.split(separates)) {
        let word = without_move_number(word);
        if word.is_empty() {
            continue;
        }
        let ply = played.len() + usize::from(!position.capture_pending());
        let at_ply = |error| Error::Input(format!("ply {ply}: {error}"));
        let mv = context.notation.parse_move(word).map_err(at_ply)?;
        position = position.play_action(mv, context.notation).map_err(at_ply)?;
        played = extended(played, &[mv]);
    }
    Ok((position, played))
}

/// `d6` from `1.d6`, and nothing from `1.` or `1...`.
fn without_move_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    match after_digits.strip_prefix('.') {
        Some(rest) => rest.trim_start_matches('.'),
        None => word,
    }
}

/// The board with the value of placing a man on each empty point, and a key to those values.
fn valued_board(report: &Report, notation: Notation) -> String {
    let (position, turn) = (&report.position, report.position.turn());
    if position.hand(turn) == 0 || position.capture_pending() {
        return position.diagram(notation);
    }
    let label = |point: Point| {
        let mut moves = report.moves.iter().flatten();
        let best = moves.find(|(mv, _)| mv.without_capture() == Some(Move::place(point)));
        let text = best.map_or_else(
            || position.symbol(point).into(),
            |&(_, value)| signed(value),
        );
        // The blanks keep a minus sign apart from the lines.
        format!(" {text} ")
    };
    let board = draw_board(position.rules(), notation, label);
    let key = match report
        .moves
        .iter()
        .flatten()
        .any(|(_, value)| value.plies().is_none() && value.quiet().is_some())
    {
        true => "+? wins, = draws, -? loses",
        false => "+n wins in n plies, = draws, -n loses in n plies",
    };
    format!("{board}\nPlacing there, {turn}: {key}.\n")
}

fn signed(value: Value) -> String {
    let plies = value.plies().map_or("?".into(), |plies| plies.to_string());
    match value.outcome() {
        Outcome::Win => format!("+{plies}"),
        Outcome::Draw => "=".into(),
        Outcome::Loss => format!("-{plies}"),
    }
}

/// A row for each set of moves that lead to one position up to symmetry, best first.
fn symmetric_groups(report: &Report, notation: Notation) -> Vec<Vec<String>> {
    let mut groups: Vec<(Position, Vec<String>, String)> = Vec::new();
    for (index, &(mv, value)) in report.moves.iter().flatten().enumerate() {
        let share = report.shares.get(index);
        let value = share.map_or(value.to_string(), |share| format!("{value}  {share}"));
        let after = report.position.play_unchecked(mv).canonical();
        let name = notation.format_move(mv);
        match groups.iter_mut().find(|(known, ..)| *known == after) {
            Some((_, names, _)) => names.push(name),
            None => groups.push((after, vec![name], value)),
        }
    }
    let row = |(_, names, value): (_, Vec<String>, String)| vec![names.join(" "), value];
    groups.into_iter().map(row).collect()
}

/// Best play for as long as it is known, and whether it reaches the end of the game.
fn main_line(report: &Report, prober: &Prober) -> Result<(Vec<Move>, bool), Failure> {
    let (tablebase, mut position, mut line) = (&prober.tablebase, report.position, Vec::new());
    let has_way = report.value.plies().or(report.value.quiet()).is_some();
    prober.display.label("the main line");
    while line.len()
        < if has_way {
            MOST_LINE_PLIES
        } else {
            DRAWN_LINE_PLIES
        }
    {
        let best = match tablebase.best_move(&position) {
            Err(Error::Missing { .. }) => None,
            Ok(Some((mv, Value::DRAW)))
                if tablebase.source(&position.play_unchecked(mv))? != Source::Search =>
            {
                let ranking = Ranking::of(tablebase, &position, &tablebase.best_moves(&position)?)?;
                ranking.moves.first().map(|&(mv, _)| mv)
            }
            best => best?.map(|(mv, _)| mv),
        };
        let Some(mv) = best else { break };
        position = position.play_unchecked(mv);
        line.push(mv);
    }
    Ok((line, position.game_over().is_some()))
}
