//! Reading and printing points and moves.

use std::fmt;
use std::str::FromStr;

use super::quote::{foreign_character, is_not, quote};
use super::{Move, Point};
use crate::{Error, Result};

#[rustfmt::skip]
const GRID_NAMES: [&str; 24] = [
    "a7", "d7", "g7", "g4", "g1", "d1", "a1", "a4",
    "b6", "d6", "f6", "f4", "f2", "d2", "b2", "b4",
    "c5", "d5", "e5", "e4", "e3", "d3", "c3", "c4",
];

#[rustfmt::skip]
const RING_NAMES: [&str; 24] = [
    "E1", "E2", "E3", "E4", "E5", "E6", "E7", "E8",
    "A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8",
    "R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8",
];

/// How points are named. Both notations are read in either letter case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// Files a to g and ranks 1 to 7.
    #[default]
    Grid,
    /// The South African names: rings E (outer), A and R (inner), each numbered 1 to 8 clockwise
    /// from its top left corner.
    Rings,
}

impl Notation {
    /// The name of a point.
    pub const fn point_name(self, point: Point) -> &'static str {
        match self {
            Notation::Grid => GRID_NAMES[point.0 as usize],
            Notation::Rings => RING_NAMES[point.0 as usize],
        }
    }

    /// Reads the name of a point.
    pub fn parse_point(self, text: &str) -> Result<Point> {
        self.read_point(text.trim()).map_err(Error::Input)
    }

    /// A move as text, such as `d6-d5xa1`.
    pub fn format_move(self, mv: Move) -> String {
        let name = |point: Option<Point>| point.map_or("", |point| self.point_name(point));
        let dash = if mv.from().is_some() { "-" } else { "" };
        let takes = if mv.capture().is_some() { "x" } else { "" };
        [
            name(mv.from()),
            dash,
            name(mv.to()),
            takes,
            name(mv.capture()),
        ]
        .concat()
    }

    /// Reads a move, without asking whether it is legal anywhere.
    pub fn parse_move(self, text: &str) -> Result<Move> {
        let text = text.trim();
        self.read_move(text)
            .map_err(|cause| Error::Input(format!("move {}: {cause}", quote(text))))
    }

    /// The points of a mask, sorted by name and joined by commas; `-` for none.
    #[doc(hidden)]
    pub fn format_points(self, mask: u32) -> String {
        let mut names: Vec<&str> = Point::in_mask(mask)
            .map(|point| self.point_name(point))
            .collect();
        names.sort_unstable();
        if names.is_empty() {
            "-".into()
        } else {
            names.join(",")
        }
    }

    /// A warning if the text is read as grid names but looks like ring names: it has only the six
    /// names that both use for different points, and in capitals.
    #[doc(hidden)]
    pub fn doubt(self, text: &str) -> Option<String> {
        let pairs = (0..text.len()).filter_map(|at| text.get(at..at + 2));
        let mut names = pairs.filter(|pair| {
            Notation::Grid
                .find_point(pair)
                .or(Notation::Rings.find_point(pair))
                .is_some()
        });
        let is_shared = |name: &str| RING_NAMES.contains(&name) && self.find_point(name).is_some();
        let first = names
            .next()
            .filter(|name| self == Notation::Grid && is_shared(name))?;
        let in_rings = Notation::Rings
            .find_point(first)
            .filter(|_| names.all(is_shared))?;
        Some(format!(
            "{first} is read as the grid's {}, but could be the ring name of {}; give --notation \
             rings if these are ring names, or write grid names in small letters",
            first.to_ascii_lowercase(),
            Notation::Grid.point_name(in_rings),
        ))
    }

    fn find_point(self, text: &str) -> Option<Point> {
        Point::all().find(|&point| self.point_name(point).eq_ignore_ascii_case(text))
    }

    pub(super) fn read_point(self, text: &str) -> Result<Point, String> {
        self.find_point(text).ok_or_else(|| {
            let advice = match self {
                Notation::Grid if Notation::Rings.find_point(text).is_some() => {
                    "it is a ring name; use --notation rings, and ring names throughout".into()
                }
                Notation::Rings if Notation::Grid.find_point(text).is_some() => {
                    "it is a grid name; use --notation grid, and grid names throughout".into()
                }
                _ => format!("the points are {}", self.format_points(super::board::ALL)),
            };
            is_not(text, "a point", &advice)
        })
    }

    pub(super) fn read_move(self, text: &str) -> Result<Move, String> {
        if let Some(cause) = foreign_character(text) {
            return Err(cause);
        }
        let point = |name: &str| match name.trim() {
            "" => {
                let example = Move::slide(Point(9), Point(17)).with_capture(Point(6));
                Err(format!(
                    "a point is missing; a move is written like {}",
                    self.format_move(example)
                ))
            }
            name => self.read_point(name),
        };
        let (step, capture) = match text.split_once(['x', 'X']) {
            Some(("", capture)) => return point(capture).map(Move::take),
            Some((step, capture)) => (step, Some(capture)),
            None => (text, None),
        };
        let step = match step.split_once('-') {
            Some((from, to)) => Move::slide(point(from)?, point(to)?),
            None => Move::place(point(step)?),
        };
        capture.map_or(Ok(step), |capture| Ok(step.with_capture(point(capture)?)))
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Notation::Grid => "grid",
            Notation::Rings => "rings",
        })
    }
}

impl FromStr for Notation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Notation> {
        match name.trim().to_ascii_lowercase().as_str() {
            "grid" => Ok(Notation::Grid),
            "rings" => Ok(Notation::Rings),
            _ => Err(Error::Input(is_not(
                name,
                "a notation",
                "choose grid or rings",
            ))),
        }
    }
}
