//! Sanmill's numbers for the points.

use crate::game::point::Point;

/// The token that says that a FEN counts its points from 0, not 8.
pub(super) const NODE_MARKER: &str = "ids:nodes";

/// Sanmill numbers the inner ring first, and starts each ring at its top middle.
pub(super) const fn point_of_node(node: u8) -> Point {
    Point((2 - node / 8) * 8 + (node + 1) % 8)
}

pub(super) const fn node_of_point(point: Point) -> u8 {
    (2 - point.0 / 8) * 8 + (point.0 + 7) % 8
}
