//! Reading a proof. A slip here cannot make a false claim pass: whatever comes out is checked.

use crate::key::{key_of, position_of};
use crate::rules::*;

pub const MAGIC: &[u8; 8] = b"\x89MLYNPF\x1a";
const HEADER_BYTES: usize = 35;

/// What a file says is true.
pub struct Claim {
    pub rules: Rules,
    pub black_wins: bool,
    pub start: Position,
    /// The quiet plies that were played just before `start`.
    pub count: u32,
}

/// The ranks and moves of a file, in the order in which the replay asks for them.
pub struct Reader<'a> {
    bytes: &'a [u8],
    pub positions_left: u64,
    low: u32,
    high: u32,
    code: u32,
    /// By context, the chance of a 1 in 65,536.
    chances: Vec<u32>,
    last_rank: u8,
    moves_read: u64,
    /// By `from` and `to`, the number of the last move that had them.
    last_used: [[u64; 25]; 25],
    /// Some of the boards that earlier moves led to.
    boards: Vec<u64>,
}

pub fn open(file: &[u8]) -> Result<(Claim, Reader<'_>), String> {
    if !file.starts_with(MAGIC) {
        return Err("this is not a proof; `mlyn prove` writes one".into());
    }
    if let Some(version) = file.get(8).filter(|&&version| version != 1) {
        return Err(format!("it has format {version}, and this checker reads format 1"));
    }
    let (body, checksum) = file.split_at(file.len() - 8);
    let fnv = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    let hash = body.iter().fold(0xCBF2_9CE4_8422_2325, fnv);
    if body.len() < HEADER_BYTES + 4 || hash.to_le_bytes() != checksum {
        return Err("its checksum is wrong, so it is cut short or damaged; copy it again".into());
    }
    let integer = |at, len| (0..len).map(|i| u64::from(body[at + i]) << (8 * i)).sum::<u64>();
    let claim = Claim {
        rules: Rules::new(body[9], body[12], [body[10], body[11]]),
        black_wins: body[13] == 1,
        start: position_of(integer(19, 8), [body[15], body[16]], body[14].into()),
        count: integer(17, 2) as u32,
    };
    if body[13] > 1 || !is_possible(&claim) {
        return Err("its header has rules or a position that cannot be".into());
    }
    let reader = Reader {
        bytes: &body[HEADER_BYTES + 4..],
        positions_left: integer(27, 8),
        low: 0,
        high: u32::MAX,
        code: (integer(HEADER_BYTES, 4) as u32).swap_bytes(),
        chances: vec![1 << 15; 1 << 13],
        last_rank: 0,
        moves_read: 0,
        last_used: [[0; 25]; 25],
        boards: vec![0; 1 << 16],
    };
    Ok((claim, reader))
}

fn is_possible(Claim { rules, start: at, count, .. }: &Claim) -> bool {
    let is_sound_side = |side: usize| {
        let may_be_banned = rules.has(NO_RETURN) && at.hands == [0, 0];
        let bans = if may_be_banned { rules.slides.len() } else { 1 };
        at.total(side) <= rules.men.into() && usize::from(at.bans[side]) < bans
    };
    let has_mill = |men| each(men).any(|man| rules.makes_mill(men, man));
    rules.switches < 64
        && (rules.has(NO_RETURN) || !rules.has(BAN_NEEDS_MILL))
        && !(rules.has(NO_RETURN) && rules.has(SLIDES_WHILE_PLACING))
        && (3..=12).contains(&rules.men)
        && at.turn <= LOSER
        && at.men[0] & at.men[1] == 0
        && is_sound_side(WINNER)
        && is_sound_side(LOSER)
        && at.total(1 - at.turn) >= 3
        && (!at.pending || has_mill(at.men[at.turn]) && at.men[1 - at.turn] != 0 && *count == 0)
        && rules.without_idle_bans(*at).bans == at.bans
}

impl Reader<'_> {
    /// One decision of the arithmetic code, or `None` if the bytes have run out.
    fn bit(&mut self, context: usize) -> Option<bool> {
        let chance = &mut self.chances[context];
        let middle = self.low + ((u64::from(self.high - self.low) * u64::from(*chance)) >> 16) as u32;
        let bit = self.code <= middle;
        if bit {
            (self.high, *chance) = (middle, *chance + ((65_536 - *chance) >> 6));
        } else {
            (self.low, *chance) = (middle + 1, *chance - (*chance >> 6));
        }
        while self.low >> 24 == self.high >> 24 {
            self.code = self.code << 8 | u32::from(*self.bytes.split_off_first()?);
            (self.low, self.high) = (self.low << 8, self.high << 8 | 255);
        }
        Some(bit)
    }

    /// The rank of a new position with these legal moves, or `None` if the file has no more.
    pub fn rank(&mut self, moves: &[Move]) -> Option<u8> {
        self.positions_left = self.positions_left.checked_sub(1)?;
        let has_exit = moves.iter().any(|mv| !mv.is_quiet());
        let context = 4096 + 2048 * usize::from(has_exit) + 256 * usize::from(self.last_rank.min(7));
        let mut rank = 0;
        while rank < 255 && !self.bit(context + usize::from(rank))? {
            rank += 1;
        }
        self.last_rank = rank;
        Some(rank)
    }

    /// One of `moves`, which it uses up, or `None` if the file takes none of them.
    pub fn choice(&mut self, at: &Position, moves: &mut Vec<Move>) -> Option<Move> {
        self.moves_read += 1;
        let board_after = |mv: Move| {
            let board = key_of(at) >> 16 ^ u64::from(mv.from | mv.to) << 24 ^ u64::from(mv.taken);
            (board, (board.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize)
        };
        for refused in 0.. {
            let likelihood = |mv: Move| {
                let (board, slot) = board_after(mv);
                let used = self.last_used[number(mv.from)][number(mv.to)];
                (self.boards[slot] == board, mv.taken != 0, used)
            };
            let all = moves.iter().map(|&mv| likelihood(mv)).enumerate();
            let (place, (met, takes, used)) = all.rev().max_by_key(|&(_, likelihood)| likelihood)?;
            let mv = moves.remove(place);
            let kind = usize::from(met) + 2 * usize::from(takes) + 4 * usize::from(mv.is_quiet());
            let age = (self.moves_read - used).ilog2().min(7) as usize;
            if self.bit(512 * kind + 64 * age + 16 * refused.min(3) + moves.len().min(15))? {
                let (board, slot) = board_after(mv);
                self.boards[slot] = board;
                self.last_used[number(mv.from)][number(mv.to)] = self.moves_read;
                return Some(mv);
            }
        }
        None
    }

    pub fn is_at_end(&self) -> bool {
        self.positions_left == 0 && self.bytes.is_empty()
    }
}
