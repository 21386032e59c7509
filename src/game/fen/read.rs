//! Reading a FEN in any of its forms.

use super::nodes::{NODE_MARKER, point_of_node};
use super::notes::{FenNotes, steps_before};
use crate::game::fields::{read_men_count, read_turn};
use crate::game::moves::Move;
use crate::game::notation::Notation;
use crate::game::point::{Point, Side};
use crate::game::position::Position;
use crate::game::quote::{foreign_character, is_not, quote};
use crate::game::rules::Rules;

const FULL_FORM_FIELDS: usize = 17;

/// Whether the text is meant as a FEN, however malformed.
pub fn is_fen(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or("");
    first.contains(['*', '@'])
        || first.matches('/').count() == 2 && !first.contains(char::is_numeric)
}

/// A FEN split at its blanks.
struct Fen<'a> {
    fields: &'a [&'a str],
    tokens: &'a [&'a str],
}

pub fn read(rules: Rules, text: &str, notation: Notation) -> Result<(Position, FenNotes), String> {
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
    let move_number = fen.field(fields.len(), "move number", read_natural)?;
    let phase = fen.field(3, "phase", |field| read_letter(field, "pmorn"))?;
    let notes = FenNotes {
        quiet: count,
        steps: steps_before(move_number, draft.turn),
        last_mills: fen.last_mills()?,
        has_placed: phase != 'm',
        is_over: phase == 'o',
    };
    let removing = fen.field(4, "action", |field| read_letter(field, "psr?"))? == 'r';
    let removals = fen.removals(draft.turn)?;
    if !notes.is_over {
        draft.pending = check_removals(removals, draft.turn, removing)?;
    } else if draft.total_men(!draft.turn) < 3 {
        // After the last capture Sanmill may still name the winner; here the loser is to move.
        draft.turn = !draft.turn;
    }
    let position = draft
        .checked(&[], notation)
        .map_err(|cause| format!("position: {cause}"))?;
    Ok((with_bans(position, &notes), notes))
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

    /// Refuses state that only other rules have.
    fn check_rest(&self) -> Result<(), String> {
        if self.fields.len() == FULL_FORM_FIELDS {
            self.field(15, "spent mills", |field| match read_natural(field)? {
                0 => Ok(()),
                _ => Err("the one-use-mill rule is not supported; this field must be 0".into()),
            })?;
        }
        self.tokens.iter().try_for_each(|token| check_token(token))
    }

    /// The from and to of each side's last step that closed a mill.
    fn last_mills(&self) -> Result<[[Option<Point>; 2]; 2], String> {
        if self.fields.len() < 16 {
            return Ok([[None; 2]; 2]);
        }
        let marked = (self.tokens.iter()).any(|token| token.eq_ignore_ascii_case(NODE_MARKER));
        let node = |number, side: Side| {
            let name = format!("{side}'s last mill");
            self.field(number, &name, |field| read_node(field, marked))
        };
        Ok([
            [node(11, Side::White)?, node(12, Side::White)?],
            [node(13, Side::Black)?, node(14, Side::Black)?],
        ])
    }
}

/// Adds the bans that the last mill-closing moves give, where they could bite.
fn with_bans(mut position: Position, notes: &FenNotes) -> Position {
    for side in Side::BOTH {
        let [Some(from), Some(to)] = notes.last_mills[side as usize] else {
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
    position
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
