//! Positions as the numbers that a proof is ordered by.

use crate::game::board::{ALL, points};
use crate::{Move, Point, Position, Rules, Side, Symmetry};

/// The winner's men, the loser's, the winner's ban and the loser's, from the highest byte down.
pub type Key = u64;

const PENDING: Key = 1 << 7;

/// The winner's men.
#[inline]
pub fn army(key: Key) -> u32 {
    (key >> 40) as u32
}

/// The loser's men.
#[inline]
pub fn defenders(key: Key) -> u32 {
    (key >> 16) as u32 & ALL
}

/// Whether either side has a ban.
#[inline]
pub fn has_ban(key: Key) -> bool {
    key & 0xFF7F != 0
}

/// The positions that quiet moves can join. Placements and captures lead to a lesser stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    /// The winner's and the loser's men in hand.
    pub hands: [u8; 2],
    /// Their men on the board.
    pub men: [u8; 2],
}

impl Stage {
    /// All the men of the winner (0) or the loser (1).
    pub fn total(self, side: usize) -> u8 {
        self.hands[side] + self.men[side]
    }

    /// The stage of a position that is one move away from this stage.
    #[inline]
    pub fn after(self, key: Key) -> Stage {
        let men = [army(key), defenders(key)].map(|men| men.count_ones() as u8);
        let hands = [0, 1].map(|side| self.hands[side] - u8::from(men[side] > self.men[side]));
        Stage { hands, men }
    }
}

/// Turns the positions of one proof into keys and back.
pub struct Keys {
    /// The rules of every position.
    pub rules: Rules,
    /// The side whose strategy it is.
    pub winner: Side,
    /// No ban, and then every slide, in order.
    bans: Vec<Option<Move>>,
    /// What each value of each byte of a key becomes under each symmetry.
    images: Vec<[[Key; 256]; 8]>,
    army_images: Box<[[[u32; 16]; 256]; 3]>,
}

impl Keys {
    /// The keys of a proof that `winner` wins.
    pub fn new(rules: Rules, winner: Side) -> Keys {
        let slides_of = |from: Point| {
            Point::in_mask(rules.board().neighbours(from.mask()))
                .map(move |to| Move::slide(from, to))
        };
        let slides = Point::all().flat_map(slides_of).map(Some);
        let bans: Vec<_> = [None].into_iter().chain(slides).collect();
        let ban_image = |symmetry: Symmetry, byte: Key| {
            let ban = bans.get(byte as usize).copied().flatten();
            ban_number(&bans, ban.map(|ban| symmetry.of_move(ban)))
        };
        let image = |symmetry: Symmetry, key: Key| {
            Key::from(symmetry.of_mask(army(key))) << 40
                | Key::from(symmetry.of_mask(defenders(key))) << 16
                | ban_image(symmetry, key >> 8 & 0xFF) << 8
                | ban_image(symmetry, key & 0x7F)
                | key & PENDING
        };
        let of_byte =
            |symmetry, byte| std::array::from_fn(|at| image(symmetry, (at as Key) << (8 * byte)));
        let images: Vec<[[Key; 256]; 8]> = Symmetry::all()
            .map(|symmetry| std::array::from_fn(|byte| of_byte(symmetry, byte)))
            .collect();
        let army_images = Box::new([5, 6, 7].map(|byte| {
            std::array::from_fn(|at| {
                std::array::from_fn(|symmetry| army(images[symmetry][byte][at]))
            })
        }));
        Keys {
            rules,
            winner,
            bans,
            images,
            army_images,
        }
    }

    /// The winner, then the loser.
    #[inline]
    pub fn sides(&self) -> [Side; 2] {
        [self.winner, !self.winner]
    }

    /// The stage that a position is in.
    pub fn stage(&self, position: &Position) -> Stage {
        Stage {
            hands: self.sides().map(|side| position.hand(side)),
            men: self
                .sides()
                .map(|side| position.men(side).count_ones() as u8),
        }
    }

    /// The key of a position as it stands.
    #[inline]
    pub fn key(&self, position: &Position) -> Key {
        let [army, defenders] = self.sides().map(|side| Key::from(position.men(side)));
        let [own, other] = self
            .sides()
            .map(|side| ban_number(&self.bans, position.ban(side)));
        army << 40
            | defenders << 16
            | own << 8
            | other
            | (PENDING * Key::from(position.capture_pending()))
    }

    /// The point that the winner's ban keeps a man from, as a mask.
    #[inline]
    pub fn banned_point(&self, key: Key) -> u32 {
        self.bans[(key >> 8 & 0xFF) as usize].map_or(0, |ban| ban.masks()[1])
    }

    /// The position of a key, at a count of 0.
    #[inline]
    pub fn position(&self, stage: Stage, key: Key, turn: Side) -> Position {
        let [winner, loser] = self.sides();
        (Position::builder(self.rules).turn(turn))
            .men(winner, army(key))
            .men(loser, defenders(key))
            .hand(winner, stage.hands[0])
            .hand(loser, stage.hands[1])
            .ban(winner, self.bans[(key >> 8 & 0xFF) as usize])
            .ban(loser, self.bans[(key & 0x7F) as usize])
            .capture_pending(key & PENDING != 0)
            .build_unchecked()
    }

    /// A function that gives the least key among a position's images. It is quickest for a run of
    /// positions in which the winner's men stand alike.
    #[inline]
    pub fn least(&self) -> impl FnMut(&Position) -> Key {
        let (mut last_army, mut best_symmetries) = (u32::MAX, 0);
        move |position| {
            let key = self.key(position);
            if army(key) != last_army {
                last_army = army(key);
                best_symmetries = self.symmetries_with_least(last_army);
            }
            let image = |symmetry: u32| {
                let parts = self.images[symmetry as usize].iter().zip(key.to_le_bytes());
                parts.fold(0, |image, (table, byte)| image | table[usize::from(byte)])
            };
            match best_symmetries {
                1 => key,
                _ => points(best_symmetries).map(image).fold(Key::MAX, Key::min),
            }
        }
    }

    #[inline]
    fn symmetries_with_least(&self, army: u32) -> u32 {
        let [a, b, c] =
            [0, 1, 2].map(|ring| &self.army_images[ring][(army >> (8 * ring) & 0xFF) as usize]);
        let images: [u32; 16] = std::array::from_fn(|at| a[at] | b[at] | c[at]);
        let least = images.into_iter().fold(u32::MAX, u32::min);
        (0..16).fold(0, |set, at| set | u32::from(images[at] == least) << at)
    }
}

#[inline]
fn ban_number(bans: &[Option<Move>], ban: Option<Move>) -> Key {
    ban.map_or(0, |_| {
        bans.binary_search(&ban).expect("a ban is a slide") as Key
    })
}
