//! The fields that our positions and Sanmill's FENs write alike.

use super::point::Side;
use super::quote::is_not;

pub(super) fn turn_letter(side: Side) -> char {
    match side {
        Side::White => 'w',
        Side::Black => 'b',
    }
}

pub(super) fn read_turn(field: &str) -> Result<Side, String> {
    match field.to_ascii_lowercase().as_str() {
        "w" | "white" => Ok(Side::White),
        "b" | "black" => Ok(Side::Black),
        _ => Err(is_not(field, "a side", "write w or b")),
    }
}

pub(super) fn read_men_count(field: &str) -> Result<u8, String> {
    let count = field
        .parse()
        .ok()
        .filter(|&count| count <= 12 && !field.starts_with('+'));
    count.ok_or_else(|| {
        is_not(
            field,
            "a number of men",
            "write a whole number from 0 to 12",
        )
    })
}
