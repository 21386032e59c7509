//! The bytes of a proof, as docs/proofs.md gives them.

use super::key::{Key, Keys};
use crate::{Move, Point, Position, Side};

/// The first bytes of every proof.
pub const MAGIC: &[u8; 8] = b"\x89MLYNPF\x1a";
const VERSION: u8 = 1;
const POSITIONS_AT: usize = 27;
const RANK_CONTEXTS_FROM: usize = 4096;

/// Writes the ranks and moves that it is given, true or not.
#[derive(Clone)]
pub struct Writer {
    bytes: Vec<u8>,
    low: u32,
    high: u32,
    /// By context, the chance of a 1 in 65,536.
    chances: Vec<u32>,
    ranks: u64,
    last_rank: u8,
    choices: u64,
    /// By `from` and `to`, the number of the last move that had them.
    last_used: [[u64; 25]; 25],
    /// Some of the boards that earlier moves led to.
    boards: Vec<Key>,
    /// For each move on offer, its place in the order; 0 once it is refused.
    likelihoods: Vec<u64>,
}

impl Writer {
    /// Starts a proof that `winner` wins a position with no idle bans.
    pub fn new(start: &Position, winner: Side) -> Writer {
        let keys = Keys::new(start.rules(), winner);
        let (stage, rules) = (keys.stage(start), start.rules());
        let mut bytes = MAGIC.to_vec();
        bytes.push(VERSION);
        bytes.extend(&rules.rule_set().code().to_le_bytes()[..3]);
        bytes.extend([rules.men(), winner as u8, u8::from(start.turn() != winner)]);
        bytes.extend(stage.hands);
        bytes.extend(start.count().to_le_bytes());
        bytes.extend(keys.key(start).to_le_bytes());
        bytes.extend([0; 8]);
        Writer {
            bytes,
            low: 0,
            high: u32::MAX,
            chances: vec![1 << 15; 1 << 13],
            ranks: 0,
            last_rank: 0,
            choices: 0,
            last_used: [[0; 25]; 25],
            boards: vec![0; 1 << 16],
            likelihoods: Vec::new(),
        }
    }

    /// The bytes so far.
    pub fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    #[inline]
    fn bit(&mut self, context: usize, bit: bool) {
        let chance = &mut self.chances[context];
        let middle =
            self.low + ((u64::from(self.high - self.low) * u64::from(*chance)) >> 16) as u32;
        if bit {
            self.high = middle;
            *chance += (65_536 - *chance) >> 6;
        } else {
            self.low = middle + 1;
            *chance -= *chance >> 6;
        }
        while self.low >> 24 == self.high >> 24 {
            self.bytes.push((self.low >> 24) as u8);
            self.low <<= 8;
            self.high = self.high << 8 | 0xFF;
        }
    }

    /// The rank of a new position. It has an exit if some legal move places or takes a man.
    pub fn rank(&mut self, has_exit: bool, rank: u8) {
        let context = RANK_CONTEXTS_FROM
            + 2048 * usize::from(has_exit)
            + 256 * usize::from(self.last_rank.min(7));
        for guess in 0..=rank.min(254) {
            self.bit(context + usize::from(guess), guess == rank);
        }
        self.last_rank = rank;
        self.ranks += 1;
    }

    /// Offers the moves that a position's rank allows, the likeliest first, until one is taken.
    /// Returns its place in `moves`.
    pub fn choose(
        &mut self,
        key: Key,
        moves: &[Move],
        takes: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        const MET: u64 = 1 << 63;
        const CAPTURE: u64 = 1 << 62;
        self.choices += 1;
        let number = |point: Option<Point>| point.map_or(24, |point| usize::from(point.index()));
        let board_after = |mv: Move| {
            let [from, to, taken] = mv.masks().map(Key::from);
            let board = key >> 16 ^ (from | to) << 24 ^ taken;
            (
                board,
                (board.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize,
            )
        };
        self.likelihoods.clear();
        self.likelihoods
            .extend(moves.iter().enumerate().map(|(place, &mv)| {
                let (board, slot) = board_after(mv);
                (MET * u64::from(self.boards[slot] == board))
                    | (CAPTURE * u64::from(mv.capture().is_some()))
                    | self.last_used[number(mv.from())][number(mv.to())] << 16
                    | (0xFFFF - place as u64)
            }));
        for refused in 0..moves.len() {
            let best = self.likelihoods.iter().copied().fold(0, u64::max);
            let place = 0xFFFF - (best & 0xFFFF) as usize;
            let mv = moves[place];
            let last_used = &mut self.last_used[number(mv.from())][number(mv.to())];
            let age = (self.choices - *last_used).ilog2().min(7) as usize;
            let kind = usize::from(best & MET != 0)
                + 2 * usize::from(best & CAPTURE != 0)
                + 4 * usize::from(mv.is_quiet());
            let (left, taken) = (moves.len() - refused - 1, takes(place));
            if taken {
                let (board, slot) = board_after(mv);
                self.boards[slot] = board;
                *last_used = self.choices;
            }
            self.bit(
                512 * kind + 64 * age + 16 * refused.min(3) + left.min(15),
                taken,
            );
            if taken {
                return Some(place);
            }
            self.likelihoods[place] = 0;
        }
        None
    }

    /// The whole file.
    pub fn finish(mut self) -> Vec<u8> {
        self.bytes[POSITIONS_AT..][..8].copy_from_slice(&self.ranks.to_le_bytes());
        self.bytes.extend(self.low.to_be_bytes());
        sealed(self.bytes)
    }
}

/// These bytes and their checksum, which is FNV-1a.
pub fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    bytes.extend(bytes.iter().fold(0xCBF2_9CE4_8422_2325, step).to_le_bytes());
    bytes
}
