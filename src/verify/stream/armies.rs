//! Armies: the fixed ones, up to symmetry and in squads, and the order of those that face them.

use std::sync::{LazyLock, OnceLock};

use super::grade::LANES;
use crate::game::board::ALL;
use crate::index::MOST_MEN;
use crate::index::symmetry::{SYMMETRIES, TURNS, image, turned};

/// The ways to choose `k` of `n` points.
pub fn choose(n: u32, k: u32) -> usize {
    (0..k as usize).fold(1, |ways, i| ways * (n as usize).saturating_sub(i) / (i + 1))
}

/// The sets of `k` of the first `n` points, in increasing order.
pub fn subsets(n: u32, k: u32) -> impl Iterator<Item = u32> {
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    std::iter::successors(Some((1 << k) - 1), next).take_while(move |&set| set < 1 << n)
}

/// The place that [`subsets`] gives the points of `set`, if `below` more lie before them all.
pub fn place_after(below: u32, set: u32) -> usize {
    let points = crate::game::board::points(set);
    points
        .zip(below + 1..)
        .map(|(at, nth)| choose(at, nth))
        .sum()
}

/// The place that [`subsets`] gives each set of one size.
pub struct Places {
    /// What the lower and the upper points add.
    halves: Box<[[u32; 1 << Places::HALF]; 2]>,
}

impl Places {
    const HALF: u32 = 12;

    pub fn of_size(k: u32) -> &'static Places {
        static ALL: [OnceLock<Places>; MOST_MEN as usize + 1] =
            [const { OnceLock::new() }; MOST_MEN as usize + 1];
        ALL[k as usize].get_or_init(|| {
            let high = |set: u32| match k.checked_sub(set.count_ones()) {
                Some(below) => place_after(below, set << Self::HALF) as u32,
                None => 0,
            };
            let low = std::array::from_fn(|set| place_after(0, set as u32) as u32);
            let halves = Box::new([low, std::array::from_fn(|set| high(set as u32))]);
            Places { halves }
        })
    }

    #[inline]
    pub fn of(&self, set: u32) -> usize {
        let half = |n: u32| (set >> (n * Self::HALF)) as usize % (1 << Self::HALF);
        (self.halves[0][half(0)] + self.halves[1][half(1)]) as usize
    }
}

/// Eight points, of which a fixed army holds some: the other sets among them, with and without
/// those points squeezed out.
pub struct Squeeze {
    /// By the fixed men and a set of the other points.
    pub narrowed: Box<[[u8; 256]; 256]>,
    /// The inverse.
    pub widened: Box<[[u8; 256]; 256]>,
    /// The place that [`subsets`] gives each set.
    pub place: [u8; 256],
    /// By size, the sets in that order.
    pub sets: [Vec<u8>; 9],
}

pub static SQUEEZE: LazyLock<Squeeze> = LazyLock::new(|| {
    let (mut narrowed, mut widened) = (vec![[0; 256]; 256], vec![[0; 256]; 256]);
    for fixed in 0..256 {
        for (narrow, wide) in (0..256).filter(|set| set & fixed == 0).enumerate() {
            narrowed[fixed][wide] = narrow as u8;
            widened[fixed][narrow] = wide as u8;
        }
    }
    Squeeze {
        narrowed: narrowed.try_into().expect("it has 256 rows"),
        widened: widened.try_into().expect("it has 256 rows"),
        place: std::array::from_fn(|set| place_after(0, set as u32) as u8),
        sets: std::array::from_fn(|k| subsets(8, k as u32).map(|set| set as u8).collect()),
    }
});

/// The outer, middle and inner eight of a set of points.
#[inline]
pub fn thirds(set: u32) -> [u8; 3] {
    let [outer, middle, inner, _] = set.to_le_bytes();
    [outer, middle, inner]
}

/// Numbers the points that a fixed army leaves free: the inner first, then the outer and the middle.
#[derive(Clone, Copy, Default)]
pub struct FreePoints {
    fixed: [u8; 3],
    /// The number of the first free point of each third.
    pub first: [u32; 3],
    /// How many each third has.
    pub counts: [u32; 3],
}

impl FreePoints {
    pub fn beside(army: u32) -> FreePoints {
        let counts = thirds(army).map(u8::count_zeros);
        FreePoints {
            fixed: thirds(army),
            first: [counts[2], counts[2] + counts[0], 0],
            counts,
        }
    }

    pub fn count(&self) -> u32 {
        self.counts.iter().sum()
    }

    /// A set of free points by their numbers.
    #[inline]
    pub fn narrow(&self, set: u32) -> u32 {
        let (narrowed, set) = (&SQUEEZE.narrowed, thirds(set));
        let part = |n: usize| narrowed[usize::from(self.fixed[n])][usize::from(set[n])];
        (0..3).fold(0, |all, n| all | u32::from(part(n)) << self.first[n])
    }

    /// The part of a narrowed set that lies in one third.
    #[inline]
    pub fn part(&self, narrow: u32, third: usize) -> usize {
        (narrow >> self.first[third] & ((1 << self.counts[third]) - 1)) as usize
    }

    /// The inverse of [`narrow`](Self::narrow).
    #[inline(always)]
    pub fn widen(&self, narrow: u32) -> u32 {
        let widened = &SQUEEZE.widened;
        let part = |n: usize| widened[usize::from(self.fixed[n])][self.part(narrow, n) % 256];
        u32::from_le_bytes([part(0), part(1), part(2), 0])
    }
}

/// Orders armies so that those of a squad are neighbours. An army stands for its images if it is
/// the least of them.
#[inline]
pub fn sort_key(army: u32) -> u32 {
    let [outer, middle, inner] = thirds(army);
    u32::from_be_bytes([middle, outer.count_ones() as u8, outer, inner])
}

/// The least image of an army, and a bit for each symmetry that gives it.
pub fn least_image(army: u32) -> (u32, u32) {
    let middle = |turn| turned(turn, thirds(army)[1]);
    let least_middle = (0..TURNS).map(middle).fold(u8::MAX, u8::min);
    let (mut least, mut least_key, mut symmetries) = (army, u32::MAX, 0);
    for symmetry in (0..SYMMETRIES).filter(|&s| middle(s) == least_middle) {
        let seen = image(symmetry, army);
        let key = sort_key(seen);
        if key < least_key {
            (least, least_key, symmetries) = (seen, key, 0);
        }
        symmetries |= u32::from(key == least_key) << symmetry;
    }
    (least, symmetries)
}

/// Every army of one size up to symmetry, in squads of at most [`LANES`]. Those of a squad have
/// the same men in the middle third, and as many in the outer.
pub fn squads(men: u8) -> &'static [Vec<u32>] {
    static BY_SIZE: [OnceLock<Vec<Vec<u32>>>; MOST_MEN as usize + 1] =
        [const { OnceLock::new() }; MOST_MEN as usize + 1];
    BY_SIZE[usize::from(men)].get_or_init(|| {
        let is_least = |set: u8| (0..TURNS).all(|turn| turned(turn, set) >= set);
        let least_middles: [bool; 256] = std::array::from_fn(|set| is_least(set as u8));
        let mut armies: Vec<u32> = subsets(ALL.count_ones(), men.into())
            .filter(|&army| least_middles[usize::from(thirds(army)[1])])
            .filter(|&army| least_image(army).0 == army)
            .collect();
        armies.sort_unstable_by_key(|&army| sort_key(army));
        let alike = armies.chunk_by(|&a, &b| sort_key(a) >> 16 == sort_key(b) >> 16);
        (alike.flat_map(|armies| armies.chunks(LANES)).map(Vec::from)).collect()
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_squads_hold_one_image_of_every_army() {
        for men in [0, 1, 4, 5] {
            let mut seen = HashSet::new();
            for &army in squads(men).iter().flatten() {
                let images: HashSet<_> = (0..SYMMETRIES).map(|s| image(s, army)).collect();
                assert!(images.into_iter().all(|image| seen.insert(image)));
            }
            assert_eq!(seen.len(), choose(24, men.into()));
        }
    }

    #[test]
    fn places_follow_the_order_of_subsets() {
        for (n, k) in [(0, 0), (5, 0), (12, 12), (24, 3), (17, 8)] {
            let places = subsets(n, k).map(|set| Places::of_size(k).of(set));
            assert!(places.eq(0..choose(n, k)));
        }
    }
}
