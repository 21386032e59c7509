//! Sanmill's FEN, read in all its forms and written in the current one.

use super::fields::{read_men_count, read_turn, turn_letter};
use super::quote::{foreign_character, is_not, quote};
use super::{Move, Notation, Point, Position, Rules, Side};

const FULL_FORM_FIELDS: usize = 17;
const NODE_MARKER: &str = "ids:nodes";

/// Sanmill numbers the inner ring first, and starts each ring at its top middle.
const fn point_of_node(node: u8) -> Point {
    Point((2 - node / 8) * 8 + (node + 1) % 8)
}

const fn node_of_point(point: Point) -> u8 {
    (2 - point.0 / 8) * 8 + (point.0 + 7) % 8
}

impl Position {
    /// The position as a Sanmill FEN. Its move number is the least that the hands allow.
    pub fn fen(&self) -> String {
        let symbol = |node| match self.men.map(|men| men & point_of_node(node).mask() != 0) {
            [true, _] => 'O',
            [_, true] => '@',
            _ => '*',
        };
        let rings = [0, 8, 16].map(|first| (first..first + 8).map(symbol).collect::<String>());
        let each_side = |field: &dyn Fn(Side) -> String| Side::BOTH.map(field).join(" ");
        let node = |point: Option<Point>| point.map_or(-1, |point| i32::from(node_of_point(point)));
        format!(
            "{} {} {} {} {} {} 0 {} {} {NODE_MARKER}",
            rings.join("/"),
            turn_letter(self.turn),
            self.fen_phase_and_action(),
            each_side(&|side| format!("{} {}", self.men(side).count_ones(), self.hand(side))),
            each_side(&|side| u8::from(self.pending && side == self.turn).to_string()),
            each_side(&|side| {
                // The FEN holds the slide that was played, which is the ban reversed.
                let ban = self.ban(side);
                format!(
                    "{} {}",
                    node(ban.and_then(Move::to)),
                    node(ban.and_then(Move::from))
                )
            }),
            self.count,
            self.rules.men() - self.hand(Side::Black) + 1,
        )
    }

    fn fen_phase_and_action(&self) -> &'static str {
        match (self.hand(self.turn) > 0, self.pending) {
            _ if self.total_men(self.turn) < 3 => "o r",
            _ if self.game_over().is_some() => "o ?",
            (true, true) => "p r",
            (true, false) => "p p",
            (false, true) => "m r",
            (false, false) => "m s",
        }
    }
}

/// Whether the text is meant as a FEN, however malformed.
pub(super) fn is_fen(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or("");
    first.contains(['*', '@'])
        || first.matches('/').count() == 2 && !first.contains(char::is_numeric)
}

/// A FEN split at its blanks.
struct Fen<'a> {
    fields: &'a [&'a str],
    tokens: &'a [&'a str],
}

pub(super) fn read(rules: Rules, text: &str, notation: Notation) -> Result<Position, String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let count = words
        .iter()
        .take(FULL_FORM_FIELDS)
        .take_while(|word| !word.contains(':'))
        .count();
    if ![11, 12, 16, FULL_FORM_FIELDS].contains(&count) {
        return Err(format!(
            "has {count} fields; Sanmill writes 17, and once wrote 11, 12 or 16"
        ));
    }
    let (fields, tokens) = words.split_at(count);
    let fen = Fen { fields, tokens };
    let mut draft = Position::start(rules);
    draft.hands = [
        fen.field(6, "White in hand", read_men_count)?,
        fen.field(8, "Black in hand", read_men_count)?,
    ];
    draft.men = fen.field(1, "board", |field| read_board(field, draft.hands != [0; 2]))?;
    draft.turn = fen.field(2, "turn", read_turn)?;
    fen.check_counts(draft.men)?;
    fen.check_rest()?;
    let count = fen.field(fields.len() - 1, "quiet moves", read_natural)?;
    draft.count = count.try_into().unwrap_or(u16::MAX);
    let over = fen.field(3, "phase", |field| read_letter(field, "pmorn"))? == 'o';
    let removing = fen.field(4, "action", |field| read_letter(field, "psr?"))? == 'r';
    let removals = fen.removals(draft.turn)?;
    if !over {
        draft.pending = check_removals(removals, draft.turn, removing)?;
    } else if draft.total_men(!draft.turn) < 3 {
        // After the last capture Sanmill may still name the winner; here the loser is to move.
        draft.turn = !draft.turn;
    }
    let position = draft
        .checked(&[], notation)
        .map_err(|cause| format!("position: {cause}"))?;
    fen.with_bans(position)
}

impl Fen<'_> {
    /// Reads the field with this number, from 1, and names it in any error.
    fn field<T>(
        &self,
        number: usize,
        name: &str,
        read: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, String> {
        read(self.fields[number - 1]).map_err(|cause| format!("field {number} ({name}): {cause}"))
    }

    fn check_counts(&self, men: [u32; 2]) -> Result<(), String> {
        for (number, side) in [(5, Side::White), (7, Side::Black)] {
            let shown = men[side as usize].count_ones();
            self.field(
                number,
                &format!("{side} on board"),
                |field| match read_men_count(field)? {
                    count if u32::from(count) == shown => Ok(()),
                    count => Err(format!("it says {count}, but the board shows {shown}")),
                },
            )?;
        }
        Ok(())
    }

    /// The removals that White and Black have yet to make.
    fn removals(&self, turn: Side) -> Result<[i64; 2], String> {
        let mut removals = [0; 2];
        if self.fields.len() == 11 {
            removals[turn as usize] = self.field(9, "removals", read_integer)?;
        } else {
            removals[0] = self.field(9, "White's removals", read_integer)?;
            removals[1] = self.field(10, "Black's removals", read_integer)?;
        }
        Ok(removals)
    }

    /// Checks the parts that a position does not keep, and refuses state that only other rules have.
    fn check_rest(&self) -> Result<(), String> {
        let last = self.fields.len();
        self.field(last, "move number", read_natural)?;
        if last == FULL_FORM_FIELDS {
            self.field(15, "spent mills", |field| match read_natural(field)? {
                0 => Ok(()),
                _ => Err("the one-use-mill rule is not supported; this field must be 0".into()),
            })?;
        }
        self.tokens.iter().try_for_each(|token| check_token(token))
    }

    /// Adds the bans that the last mill-closing moves give, where they could bite.
    fn with_bans(&self, mut position: Position) -> Result<Position, String> {
        if self.fields.len() < 16 {
            return Ok(position);
        }
        let marked = self
            .tokens
            .iter()
            .any(|token| token.eq_ignore_ascii_case(NODE_MARKER));
        for (number, side) in [(11, Side::White), (13, Side::Black)] {
            let name = format!("{side}'s last mill");
            let from = self.field(number, &name, |field| read_node(field, marked))?;
            let to = self.field(number + 1, &name, |field| read_node(field, marked))?;
            let Some((from, to)) = from.zip(to) else {
                continue;
            };
            let mut banned = position;
            if banned
                .add_ban(Move::slide(to, from), Notation::Grid)
                .is_ok()
                && position.men(side) & to.mask() != 0
                && banned.ban_can_bite(side)
            {
                position = banned;
            }
        }
        Ok(position)
    }
}

fn read_board(field: &str, placing: bool) -> Result<[u32; 2], String> {
    let rings: Vec<&str> = field.split('/').collect();
    if rings.len() != 3 || rings.iter().any(|ring| !ring.is_ascii() || ring.len() != 8) {
        return Err(is_not(
            field,
            "a board",
            "write three rings of 8 characters, joined by /",
        ));
    }
    let mut men = [0; 2];
    for (node, symbol) in (0..).zip(rings.concat().chars()) {
        match symbol {
            'O' | 'o' => men[0] |= point_of_node(node).mask(),
            '@' => men[1] |= point_of_node(node).mask(),
            'X' | 'x' if placing => {
                return Err(
                    "X blocks a point under the mark-and-delay rule, which is not supported".into(),
                );
            }
            // A mark lapses when placing ends.
            '*' | 'X' | 'x' => {}
            _ => {
                let advice = "write the letter O for White, @ for Black and * for an empty point";
                return Err(is_not(&symbol.to_string(), "a man", advice));
            }
        }
    }
    Ok(men)
}

fn read_letter(field: &str, allowed: &str) -> Result<char, String> {
    let found = allowed
        .chars()
        .find(|letter| field.eq_ignore_ascii_case(&letter.to_string()));
    found.ok_or_else(|| {
        let letters: Vec<String> = allowed.chars().map(String::from).collect();
        is_not(
            field,
            "known",
            &format!("write one of {}", letters.join(" ")),
        )
    })
}

fn read_integer(field: &str) -> Result<i64, String> {
    field
        .parse()
        .map_err(|_| is_not(field, "a number", "write a whole number"))
}

fn read_natural(field: &str) -> Result<u64, String> {
    field
        .parse()
        .map_err(|_| is_not(field, "a count", "write a whole number, 0 or more"))
}

fn read_node(field: &str, marked: bool) -> Result<Option<Point>, String> {
    match (read_integer(field)?, marked) {
        (-1, true) | (0, false) => Ok(None),
        (node @ 0..24, true) => Ok(Some(point_of_node(node as u8))),
        (node @ 8..32, false) => Ok(Some(point_of_node(node as u8 - 8))),
        (node, true) => Err(format!(
            "{node} is no point: with {NODE_MARKER} they are 0 to 23, and none is -1"
        )),
        (node, false) => Err(format!(
            "{node} is no point: without {NODE_MARKER} they are 8 to 31, and none is 0"
        )),
    }
}

/// Whether a capture is pending, if the removal counts are ones that our rules can give.
fn check_removals(removals: [i64; 2], turn: Side, removing: bool) -> Result<bool, String> {
    let cause = match (removals[turn as usize], removals[!turn as usize]) {
        (0, 0) => return Ok(removing),
        (1, 0) if removing => return Ok(true),
        (1, 0) => format!("{turn} has a man to remove, so the action in field 4 must be r"),
        (..0, _) | (_, ..0) => {
            "rules under which a side removes its own men are not supported".into()
        }
        (_, 0) => "rules under which a turn removes several men are not supported".into(),
        _ => format!("{} has a man to remove, but {turn} is to act", !turn),
    };
    Err(format!("removal count: {cause}"))
}

fn check_token(token: &str) -> Result<(), String> {
    if let Some(cause) = foreign_character(token) {
        return Err(format!("token {}: {cause}", quote(token)));
    }
    let lower = token.to_ascii_lowercase();
    // Each side's part is `w-COUNT-POINTS`.
    let any_pending = |sides: &str| {
        sides
            .split('|')
            .any(|side| side.split('-').nth(1).is_some_and(|count| count != "0"))
    };
    let rule = match lower.split_once(':') {
        Some(("c", sides)) if any_pending(sides) => "custodian captures",
        Some(("i", sides)) if any_pending(sides) => "intervention captures",
        Some(("l", sides)) if any_pending(sides) => "leap captures",
        Some(("s", "1" | "2")) => "removals after a stalemate",
        _ => return Ok(()),
    };
    Err(format!("token {}: {rule} are not supported", quote(token)))
}
