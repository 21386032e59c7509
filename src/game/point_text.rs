//! Points and moves as text in grid notation.

use std::fmt;
use std::str::FromStr;

use super::moves::Move;
use super::notation::Notation;
use super::point::Point;
use crate::{Error, Result};

impl Point {
    /// The file and rank on the 7 by 7 grid, each from 0, with a1 at (0, 0).
    pub fn coordinates(self) -> (u8, u8) {
        let name = Notation::Grid.point_name(self).as_bytes();
        (name[0] - b'a', name[1] - b'1')
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Notation::Grid.point_name(*self))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Point {
    type Err = Error;

    fn from_str(text: &str) -> Result<Point> {
        Notation::Grid.parse_point(text)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Notation::Grid.format_move(*self))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Move> {
        Notation::Grid.parse_move(text)
    }
}
