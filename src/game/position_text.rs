//! Positions as text: `WHITE BLACK TURN [WHITE_HAND BLACK_HAND] [BAN...] [qN] [x]`.

use std::fmt;

use super::fen::FenNotes;
use super::fields::{read_men_count, read_turn, turn_letter};
use super::quote::{foreign_character, is_not, quote};
use super::{Move, Notation, Position, Rules, Side, fen};
use crate::{Error, Result};

/// The longest text that is read as a position.
pub const MAX_POSITION_BYTES: usize = 4096;

const FORM: &str = "a position is WHITE BLACK TURN [WHITE_HAND BLACK_HAND] [BAN...] [qN] [x]";

impl Position {
    /// Reads a position in grid notation, the word `start`, or a Sanmill FEN.
    pub fn parse(rules: Rules, text: &str) -> Result<Position> {
        Notation::Grid.parse_position(rules, text)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Notation::Grid.format_position(self))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} in {}", self.rules)
    }
}

impl Notation {
    /// A position as text, with its points sorted and both hands.
    pub fn format_position(self, position: &Position) -> String {
        let [white, black] = position.men.map(|men| self.format_points(men));
        let [white_hand, black_hand] = position.hands;
        let turn = turn_letter(position.turn);
        let mut text = format!("{white} {black} {turn} {white_hand} {black_hand}");
        for ban in position.bans.into_iter().flatten() {
            text.push(' ');
            text.push_str(&self.format_move(ban));
        }
        if position.count > 0 {
            text.push_str(&format!(" q{}", position.count));
        }
        if position.pending {
            text.push_str(" x");
        }
        text
    }

    /// Reads a position in this notation, the word `start`, or a Sanmill FEN, of 4096 bytes at most.
    ///
    /// A FEN of a finished game is refused unless the rules end it too.
    pub fn parse_position(self, rules: Rules, text: &str) -> Result<Position> {
        let (position, notes) = self.parse_position_with_notes(rules, text)?;
        if notes.is_over && position.ending().is_none() {
            return Err(Error::Input(format!(
                "FEN field 3 (phase): o says that the game is over, but {rules} plays on from \
                 here. Sanmill writes that after a draw by repetition or by a clock (the count is \
                 {}), and keeps no side to move. Give the game's --clock or --endgame-clock, or \
                 write m for o and the side to move in field 2",
                notes.quiet
            )));
        }
        Ok(position)
    }

    /// Reads a position, with what a FEN says beyond it. That may be that the game is over.
    pub(crate) fn parse_position_with_notes(
        self,
        rules: Rules,
        text: &str,
    ) -> Result<(Position, FenNotes)> {
        let noted = |position| (position, FenNotes::of(&position));
        let text = text.trim_start_matches('\u{FEFF}').trim();
        let read = if text.len() > MAX_POSITION_BYTES {
            Err(format!(
                "position: longer than the limit of {MAX_POSITION_BYTES} bytes"
            ))
        } else if text.eq_ignore_ascii_case("start") {
            Ok(noted(Position::start(rules)))
        } else if fen::is_fen(text) {
            fen::read(rules, text, self).map_err(|cause| format!("FEN {cause}"))
        } else {
            self.read_fields(rules, text).map(noted)
        };
        read.map_err(Error::Input)
    }

    fn read_fields(self, rules: Rules, text: &str) -> Result<Position, String> {
        let text = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let fields: Vec<&str> = text.split_whitespace().collect();
        let field = |index: usize, name: &str| {
            fields
                .get(index)
                .copied()
                .ok_or_else(|| format!("{name}: missing; {FORM}, or start"))
        };
        if !fields.is_empty() && text.is_ascii() && !begins_with_men(fields[0]) {
            let forms =
                format!("{FORM}, as in \"a1,d1,g4 b2,c3,d3 w\", or start, or a Sanmill FEN");
            return Err(is_not(&text, "a position", &forms));
        }
        let mut draft = Position::start(rules);
        for side in Side::BOTH {
            let name = format!("{side}'s men");
            let men = self.read_men(field(side as usize, &name)?);
            draft.men[side as usize] = men.map_err(|cause| format!("{name}: {cause}"))?;
        }
        draft.turn = read_turn(field(2, "turn")?).map_err(|cause| format!("turn: {cause}"))?;
        let (hands, rest) = read_hands(&fields[3..])?;
        draft.hands = hands;
        let (mut bans, mut count) = (Vec::new(), None);
        for &field in rest {
            if is_count(field) {
                if count.replace(read_count(field)?).is_some() {
                    return Err("count (qN): given twice".into());
                }
                continue;
            }
            match self.read_ban_or_x(field)? {
                Some(ban) => bans.push(ban),
                None if draft.pending => return Err("pending capture (x): given twice".into()),
                None => draft.pending = true,
            }
        }
        draft.count = count.unwrap_or(0);
        draft.checked(&bans, self)
    }

    fn read_men(self, field: &str) -> Result<u32, String> {
        if field == "-" {
            return Ok(0);
        }
        field.split(',').try_fold(0, |men, name| {
            if name.is_empty() {
                return Err(format!("{} has a stray comma", quote(field)));
            }
            let point = self.read_point(name)?;
            if men & point.mask() != 0 {
                return Err(format!("{} is named twice", self.point_name(point)));
            }
            Ok(men | point.mask())
        })
    }

    /// A ban, or `None` for the `x` of a pending capture.
    fn read_ban_or_x(self, field: &str) -> Result<Option<Move>, String> {
        if field.eq_ignore_ascii_case("x") {
            Ok(None)
        } else if field.contains('-') {
            let ban = self.read_move(field);
            ban.map(Some)
                .map_err(|cause| format!("ban {}: {cause}", quote(field)))
        } else {
            Err(format!(
                "after the turn and hands: {}",
                is_not(field, "a ban, a count or x", FORM)
            ))
        }
    }
}

/// Whether a field begins as a list of points does, if only with a slip, and not as another form.
fn begins_with_men(field: &str) -> bool {
    let first = field.split([',', ';', '-']).next().unwrap_or(field);
    let mut characters = first.chars();
    match (characters.next(), characters.next()) {
        (None, _) => {
            !field.contains(|c: char| c.is_ascii_digit()) || field.contains(char::is_alphabetic)
        }
        (Some(letter), second) => letter.is_alphabetic() && second.is_some_and(char::is_numeric),
    }
}

fn is_count(field: &str) -> bool {
    field.starts_with(['q', 'Q'])
}

fn read_count(field: &str) -> Result<u16, String> {
    let digits = Some(&field[1..]).filter(|digits| !digits.starts_with('+'));
    digits
        .and_then(|digits| digits.parse().ok())
        .ok_or_else(|| {
            let advice = "write q and the quiet plies just played, from q0 to q65535";
            format!("count: {}", is_not(field, "a count", advice))
        })
}

/// The hands at the start of `fields`, none if they are left out, and the fields that follow.
fn read_hands<'a>(fields: &'a [&'a str]) -> Result<([u8; 2], &'a [&'a str]), String> {
    let follows_hands = |field: &str| {
        let names_points = field.starts_with(char::is_alphabetic)
            && (field.contains('-') || foreign_character(field).is_some());
        names_points || is_count(field) || field.eq_ignore_ascii_case("x")
    };
    let hand = |side: Side| {
        let read = match fields.get(side as usize) {
            Some(field) if !follows_hands(field) => read_men_count(field),
            _ => Err("missing; give both hands or neither".into()),
        };
        read.map_err(|cause| format!("{side}'s hand: {cause}"))
    };
    if fields.first().is_none_or(|field| follows_hands(field)) {
        return Ok(([0; 2], fields));
    }
    Ok(([hand(Side::White)?, hand(Side::Black)?], &fields[2..]))
}
