//! The 6,561 states of one ring, their kinds, and their order within a kind.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::symmetry::{TURNS, turned};

/// How many states a ring has.
const STATES: usize = 6561;
/// How many kinds of ring there are.
pub const KINDS: usize = 45;
/// No orbit straddles a multiple of this many places, so a symmetry is one byte shuffle.
pub const BLOCK: usize = 16;
const PLACE_BITS: u32 = 10;

/// The men on one ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ring {
    /// The men of the side to move.
    pub mover: u8,
    /// The men of the other side.
    pub other: u8,
}

/// Reads a set of points as digits in base 3.
static TERNARY: [u16; 256] = {
    let mut table = [0; 256];
    let mut set = 1;
    while set < 256 {
        table[set] = 3 * table[set / 2] + set as u16 % 2;
        set += 1;
    }
    table
};

impl Ring {
    /// The outer, middle and inner rings of a position.
    #[inline]
    pub fn split(mover: u32, other: u32) -> [Ring; 3] {
        let ring = |shift: u32| Ring {
            mover: (mover >> shift) as u8,
            other: (other >> shift) as u8,
        };
        [ring(0), ring(8), ring(16)]
    }

    /// The mover's and the other side's men, from the outer, middle and inner rings.
    #[inline]
    pub fn join([outer, middle, inner]: [Ring; 3]) -> (u32, u32) {
        (
            u32::from_le_bytes([outer.mover, middle.mover, inner.mover, 0]),
            u32::from_le_bytes([outer.other, middle.other, inner.other, 0]),
        )
    }

    /// The ring turned or mirrored.
    #[inline]
    pub fn turned(self, turn: usize) -> Ring {
        Ring {
            mover: turned(turn, self.mover),
            other: turned(turn, self.other),
        }
    }

    /// The same men with the other side to move.
    #[inline]
    pub fn passed(self) -> Ring {
        Ring {
            mover: self.other,
            other: self.mover,
        }
    }

    /// The ring with the mover's men on `points` added or removed.
    #[inline]
    pub fn toggled(self, points: u8) -> Ring {
        Ring {
            mover: self.mover ^ points,
            other: self.other,
        }
    }

    /// The empty points.
    #[inline]
    pub fn empty(self) -> u8 {
        !(self.mover | self.other)
    }

    /// How many men the mover and the other side have.
    pub fn men(self) -> (u8, u8) {
        (self.mover.count_ones() as u8, self.other.count_ones() as u8)
    }

    #[inline]
    fn number(self) -> usize {
        usize::from(TERNARY[usize::from(self.mover)] + 2 * TERNARY[usize::from(self.other)])
    }

    fn all() -> impl Iterator<Item = Ring> {
        (0..=u8::MAX).flat_map(|mover| {
            let apart = (0..=u8::MAX).filter(move |other| mover & other == 0);
            apart.map(move |other| Ring { mover, other })
        })
    }

    /// The least image, and the first turn that gives it.
    fn least(self) -> (Ring, usize) {
        let images = (1..TURNS).map(|turn| (self.turned(turn), turn));
        images.fold((self, 0), Ord::min)
    }

    /// One bit for each turn that leaves the ring as it is.
    fn fixing_turns(self) -> u8 {
        (0..TURNS).fold(0, |set, turn| {
            set | u8::from(self.turned(turn) == self) << turn
        })
    }
}

/// A state's kind and its place within the kind, ordered by kind first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address(u16);

impl Address {
    /// The number of the kind.
    #[inline]
    pub fn kind(self) -> usize {
        usize::from(self.0 >> PLACE_BITS)
    }

    /// The place within the kind.
    #[inline]
    pub fn place(self) -> usize {
        usize::from(self.0 % (1 << PLACE_BITS))
    }
}

/// All the states in which each side has a given number of men.
pub struct Kind {
    /// The men of the mover and of the other side.
    pub men: (u8, u8),
    /// The states, orbit by orbit, larger orbits first.
    pub states: Vec<Ring>,
}

/// A class of middle rings under turning and mirroring.
pub struct Middle {
    /// The least state of the class.
    pub ring: Ring,
    /// One bit for each turn that leaves `ring` as it is.
    pub fixing: u8,
}

/// Where a middle ring stands among the classes.
#[derive(Clone, Copy, Default)]
pub struct Orientation {
    /// The number of its class.
    pub class: u16,
    /// One bit for each turn that takes it to the class's least state.
    pub turns: u8,
    /// The first of those turns.
    pub turn: u8,
}

/// Everything that is known about single rings.
pub struct Rings {
    /// The kinds, fewest states first.
    pub kinds: Vec<Kind>,
    /// The 954 classes of middle ring, least first.
    pub middles: Vec<Middle>,
    kind_numbers: [[u8; 9]; 9],
    addresses: Vec<[Address; TURNS]>,
    orientations: Vec<Orientation>,
}

/// The tables of ring states, built on first use.
pub static RINGS: LazyLock<Rings> = LazyLock::new(Rings::new);

impl Rings {
    fn new() -> Rings {
        let all: Vec<Ring> = Ring::all().collect();
        let kinds = sorted_kinds(&all);
        let mut kind_numbers = [[0; 9]; 9];
        let mut unturned = vec![Address::default(); STATES];
        for (number, kind) in kinds.iter().enumerate() {
            kind_numbers[usize::from(kind.men.0)][usize::from(kind.men.1)] = number as u8;
            for (place, ring) in kind.states.iter().enumerate() {
                unturned[ring.number()] = Address((number << PLACE_BITS | place) as u16);
            }
        }
        let mut addresses = vec![[Address::default(); TURNS]; STATES];
        let mut orientations = vec![Orientation::default(); STATES];
        let mut middles = Vec::new();
        for &ring in &all {
            addresses[ring.number()] = std::array::from_fn(|t| unturned[ring.turned(t).number()]);
            if ring.least().0 != ring {
                continue;
            }
            for image in (0..TURNS).map(|turn| ring.turned(turn)) {
                let turns = (0..TURNS).fold(0, |set, turn| {
                    set | u8::from(image.turned(turn) == ring) << turn
                });
                orientations[image.number()] = Orientation {
                    class: middles.len() as u16,
                    turns,
                    turn: turns.trailing_zeros() as u8,
                };
            }
            let fixing = ring.fixing_turns();
            middles.push(Middle { ring, fixing });
        }
        Rings {
            kinds,
            middles,
            kind_numbers,
            addresses,
            orientations,
        }
    }

    /// The number of the kind with these men, if a ring can hold them.
    pub fn kind_with(&self, (mover, other): (u8, u8)) -> Option<usize> {
        (mover + other <= 8)
            .then(|| self.kind_numbers[usize::from(mover)][usize::from(other)].into())
    }

    /// How many states a kind has.
    #[inline]
    pub fn size(&self, kind: usize) -> usize {
        self.kinds[kind].states.len()
    }

    /// The address of a ring after a turn.
    #[inline]
    pub fn address(&self, ring: Ring, turn: usize) -> Address {
        self.addresses[ring.number()][turn % TURNS]
    }

    /// The class of a middle ring, and the turns that lead to it.
    #[inline]
    pub fn orient(&self, middle: Ring) -> Orientation {
        self.orientations[middle.number()]
    }
}

/// Orbits are taken under passing too, so that a kind and its passed twin list theirs alike.
fn sorted_kinds(all: &[Ring]) -> Vec<Kind> {
    let mut by_men: [[Vec<Ring>; 9]; 9] = Default::default();
    for &ring in all {
        let (mover, other) = ring.men();
        by_men[usize::from(mover)][usize::from(other)].push(ring);
    }
    let lists = by_men.into_iter().flatten().filter(|list| !list.is_empty());
    let mut kinds: Vec<Kind> = lists
        .map(|mut states| {
            let men = states[0].men();
            states.sort_by_cached_key(|&ring| {
                let (own, passed) = (ring.least().0, ring.passed().least().0);
                let halves = if men.0 == men.1 && own != passed {
                    2
                } else {
                    1
                };
                let orbit = halves * TURNS as u32 / ring.fixing_turns().count_ones();
                (Reverse(orbit), own.min(passed), own, ring)
            });
            Kind { men, states }
        })
        .collect();
    kinds.sort_by_key(|Kind { men, states }| (states.len(), men.0 + men.1, *men));
    kinds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_match_the_geometry() {
        assert_eq!(RINGS.kinds.len(), KINDS);
        assert_eq!(RINGS.middles.len(), 954);
        assert_eq!((0..KINDS).map(|k| RINGS.size(k)).sum::<usize>(), STATES);
    }

    #[test]
    fn every_symmetry_stays_within_a_block() {
        for ring in Ring::all() {
            let block = RINGS.address(ring, 0).place() / BLOCK;
            for turn in 0..TURNS {
                assert_eq!(RINGS.address(ring, turn).place() / BLOCK, block);
                assert_eq!(RINGS.address(ring.passed(), turn).place() / BLOCK, block);
            }
        }
    }
}
