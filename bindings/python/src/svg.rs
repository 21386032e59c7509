//! A position as a picture. It has no style sheet or ids, which would leak into a notebook's page.

use mlyn::{Ending, Notation, Point, Position, Side};

const STEP: u32 = 40;
/// From the image's edge to the a-file and to the seventh rank.
const MARGIN: u32 = 40;
const WIDTH: u32 = 2 * MARGIN + 6 * STEP - 8;
const BELOW_BOARD: u32 = MARGIN + 6 * STEP + 32;
const LINE_HEIGHT: u32 = 18;
const INK: &str = "#33261a";

pub fn draw(position: &Position, notation: Notation) -> String {
    let caption = caption(position, notation);
    let height = BELOW_BOARD + LINE_HEIGHT * caption.len() as u32 + 16;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" text-anchor="middle" fill="{INK}">"#
        ),
        format!("<title>{}</title>", notation.format_position(position)),
        r##"<rect width="100%" height="100%" rx="8" fill="#e9cf9b"/>"##.into(),
    ];
    parts.extend(position.rules().lines().map(line));
    parts.extend(Point::all().map(|at| point(position, at, notation)));
    match notation {
        Notation::Grid => parts.extend(grid_labels()),
        _ => parts.extend(Point::all().map(|at| label(position, at, notation))),
    }
    for (row, words) in (1..).zip(&caption) {
        parts.push(text(WIDTH / 2, BELOW_BOARD + 4 + row * LINE_HEIGHT, words));
    }
    parts.push("</svg>".into());
    parts.join("\n")
}

fn grid_labels() -> impl Iterator<Item = String> {
    (0..7).zip('a'..='g').flat_map(|(step, file)| {
        let along = MARGIN + step * STEP;
        [
            text(along, BELOW_BOARD, &file.to_string()),
            text(13, along + 5, &(7 - step).to_string()),
        ]
    })
}

/// A point's name: on its man, or else beside it.
fn label(position: &Position, point: Point, notation: Notation) -> String {
    let ((x, y), name) = (centre(point), notation.point_name(point));
    match Side::BOTH.map(|side| position.men(side) & point.mask() != 0) {
        [true, _] => text(x, y + 5, name),
        [_, true] => format!(r#"<g fill="white">{}</g>"#, text(x, y + 5, name)),
        _ => text(x + 13, y - 6, name),
    }
}

fn centre(point: Point) -> (u32, u32) {
    let (file, rank) = point.coordinates();
    let (right, down) = (u32::from(file), u32::from(6 - rank));
    (MARGIN + right * STEP, MARGIN + down * STEP)
}

fn line(mill: u32) -> String {
    let mut stops: Vec<_> = Point::in_mask(mill).map(centre).collect();
    stops.sort_unstable();
    let ((x1, y1), (x2, y2)) = (stops[0], stops[2]);
    format!(r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{INK}" stroke-width="2"/>"#)
}

fn point(position: &Position, point: Point, notation: Notation) -> String {
    let holds = |side| position.men(side) & point.mask() != 0;
    let (radius, fill) = match Side::BOTH.map(holds) {
        [true, _] => (15, "white"),
        [_, true] => (15, "black"),
        _ => (4, INK),
    };
    let ((x, y), name) = (centre(point), notation.point_name(point));
    format!(
        r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{INK}"><title>{name}</title></circle>"#
    )
}

fn text(x: u32, y: u32, words: &str) -> String {
    format!(r#"<text x="{x}" y="{y}">{words}</text>"#)
}

/// What the board does not show: the turn, the hands, the bans and the count.
fn caption(position: &Position, notation: Notation) -> Vec<String> {
    let turn = position.turn();
    let mut lines = vec![match position.game_over() {
        Some(_) if position.ending() == Some(Ending::Clock) => {
            "Drawn: the clock has run out".into()
        }
        Some(mlyn::Value::DRAW) => "Drawn: the board is full".into(),
        Some(_) => format!("{} has won", !turn),
        None if position.capture_pending() => format!("{turn} to take a man"),
        None => format!("{turn} to move"),
    }];
    let [white, black] = Side::BOTH.map(|side| position.hand(side));
    if white + black > 0 {
        lines.push(format!("In hand: White {white}, Black {black}"));
    }
    let ban = |side| {
        Some(format!(
            "{side} may not play {}",
            notation.format_move(position.ban(side)?)
        ))
    };
    lines.extend(Side::BOTH.into_iter().filter_map(ban));
    if let Some(limit) = position.clock_limit().filter(|_| position.count() > 0) {
        lines.push(format!("Quiet plies: {} of {limit}", position.count()));
    }
    lines
}
