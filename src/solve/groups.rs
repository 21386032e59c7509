//! Which matrices one thread takes together.

use std::cmp::Reverse;
use std::sync::OnceLock;

use crate::index::ring::{RINGS, Ring};
use crate::index::{Layout, MOST_MEN, Matrix};

/// The numbers of a table's matrices in groups, the largest first.
///
/// No stage moves the waiting side's men, so the matrices that agree on those read the same few
/// others. One thread takes each such group, and finds its sources in the cache.
pub fn groups(layout: &Layout) -> &'static [Vec<u16>] {
    const COUNTS: usize = MOST_MEN as usize + 1;
    static ALL: [[OnceLock<Vec<Vec<u16>>>; COUNTS]; COUNTS] =
        [const { [const { OnceLock::new() }; COUNTS] }; COUNTS];
    let (mover, other) = layout.men();
    ALL[usize::from(mover)][usize::from(other)].get_or_init(|| {
        let mut order: Vec<_> = layout.matrices().iter().map(key).zip(0..).collect();
        order.sort_unstable();
        let groups = order.chunk_by(|a, b| a.0.0 == b.0.0);
        let mut groups: Vec<Vec<u16>> = groups
            .map(|group| group.iter().map(|&(_, number)| number).collect())
            .collect();
        let slots = |&number: &u16| layout.matrices()[usize::from(number)].slots();
        groups.sort_by_cached_key(|group| Reverse(group.iter().map(slots).sum::<u64>()));
        groups
    })
}

/// A matrix's group, and then its place there.
fn key(matrix: &Matrix) -> ((u16, u8), u8, u8) {
    let other = RINGS.middles[matrix.middle].ring.other;
    let men = |kind: usize| (RINGS.kinds[kind].men.1, RINGS.kinds[kind].men.0);
    let (outer, inner) = (men(matrix.rows), men(matrix.columns));
    let (fewer, more) = (outer.min(inner), outer.max(inner));
    let class = RINGS.orient(Ring { mover: 0, other }).class;
    ((class, fewer.0), fewer.1, more.1)
}
