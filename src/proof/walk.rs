//! Following every defence, in the order of a proof's file.
//!
//! Work is cut into pieces of fixed sizes, so neither threads nor memory can change a byte.

use std::collections::BTreeMap;
use std::mem::take;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cover::{self, Offers};
use super::guide::Guide;
use super::key::{Key, Keys, Stage, army};
use super::key_heap::KeyHeap;
use super::oracle::{Oracle, contradiction, ends_at_once};
use super::writer::Writer;
use crate::{Error, ErrorKind, Move, Position, Result, Side, Tablebase};

/// How many positions are ranked or defended together, and how many of those by one thread.
const BLOCK: usize = 1 << 14;
const SHARE: usize = 1 << 10;

/// What a proof is made from.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    /// The tables of its rules.
    pub exact: &'a Tablebase,
    /// Those of its rules with no clocks. Any depths that they have make the proof smaller.
    pub unclocked: &'a Tablebase,
}

/// A finished proof.
pub struct Proof {
    /// The file.
    pub bytes: Vec<u8>,
    /// The winner's positions, up to symmetry.
    pub positions: u64,
}

/// How far a proof has come.
#[derive(Clone, Copy)]
pub struct Milestone {
    /// The stage in hand.
    pub stage: Stage,
    /// The winner's positions that have their move.
    pub positions: u64,
    /// The size of the file so far.
    pub bytes: u64,
}

/// The positions of a stage that lines have reached.
#[derive(Clone, Default)]
struct Arrivals {
    /// Those with the winner to move that have yet to be looked at.
    winner: KeyHeap,
    /// The same with the loser to move.
    loser: KeyHeap,
    /// All with the loser to move.
    met: FxHashSet<Key>,
    /// How many of those each army of the winner's has.
    crowds: FxHashMap<u32, u32>,
}

struct Walk<'a> {
    keys: &'a Keys,
    writer: Writer,
    arrivals: BTreeMap<Stage, Arrivals>,
    /// The winner's positions in this stage, and by rank those that have no move yet.
    ranked: KeyHeap,
    unplayed: BTreeMap<u8, KeyHeap>,
    last_played: Option<u8>,
    /// Arrivals as they were when this stage began, if it may have to begin again.
    saved: Vec<(Stage, Arrivals)>,
    positions: u64,
    memory: u64,
    watcher: &'a mut (dyn FnMut(Milestone) + Send),
}

/// Proves that `winner` wins `start`, in `memory` bytes besides those of the tables.
pub fn prove(
    tables: Tables,
    start: &Position,
    winner: Side,
    memory: u64,
    watcher: &mut (dyn FnMut(Milestone) + Send),
) -> Result<Proof> {
    let (keys, start) = (
        &Keys::new(start.rules(), winner),
        &start.without_idle_bans(),
    );
    let mut walk = Walk::new(keys, start, memory, watcher);
    while let Some((&stage, _)) = walk.arrivals.last_key_value() {
        let guide = Guide(tables.unclocked);
        walk.stage(Oracle::new(tables.exact, guide, keys, stage)?)?;
        walk.report(stage, 0)?;
        walk.arrivals.remove(&stage);
    }
    Ok(Proof {
        positions: walk.positions,
        bytes: walk.writer.finish(),
    })
}

impl<'a> Walk<'a> {
    fn new(
        keys: &'a Keys,
        start: &Position,
        memory: u64,
        watcher: &'a mut (dyn FnMut(Milestone) + Send),
    ) -> Walk<'a> {
        let mut walk = Walk {
            keys,
            writer: Writer::new(start, keys.winner),
            arrivals: BTreeMap::new(),
            ranked: KeyHeap::default(),
            unplayed: BTreeMap::new(),
            last_played: None,
            saved: Vec::new(),
            positions: 0,
            memory,
            watcher,
        };
        let (first, key) = (walk.at(keys.stage(start)), keys.least()(start));
        match start.turn() == keys.winner {
            true => first.winner.add(&[key]),
            false => first.loser.add(&[key]),
        }
        walk
    }

    fn at(&mut self, stage: Stage) -> &mut Arrivals {
        self.arrivals.entry(stage).or_default()
    }

    /// A clock that runs later on can spoil every quickest win of a position. That shows only once
    /// its rank is written, so the stage starts again, with depths for lower ranks alone. Each
    /// start ranks all the stage's arrivals anew.
    fn stage(&mut self, mut oracle: Oracle) -> Result<()> {
        let (rules, stage) = (self.keys.rules, oracle.stage);
        let slides = stage.hands[0] == 0 || rules.moves_while_placing();
        while oracle.deepest > 0 && slides && rules.rule_set().has_clock() {
            // Until rank 0, which cannot fail, the loser loses no man.
            let reached = (self.arrivals.iter()).filter(|(at, _)| at.total(1) == stage.total(1));
            self.saved = Vec::from_iter(reached.map(|(&at, all)| (at, all.clone())));
            let before = (self.writer.clone(), self.positions);
            let (played, saved) = (self.play(&oracle), take(&mut self.saved));
            let is_stuck = matches!(&played, Err(error) if error.kind() == ErrorKind::WrongValues);
            oracle.deepest = match self.last_played {
                last if !is_stuck || last == Some(0) => return played,
                Some(rank) if rank <= oracle.deepest => rank - 1,
                _ => 0,
            };
            (self.writer, self.positions) = before;
            self.arrivals.retain(|at, _| at.total(1) != stage.total(1));
            self.arrivals.extend(saved);
        }
        self.play(&oracle)
    }

    fn play(&mut self, oracle: &Oracle) -> Result<()> {
        (self.ranked, self.unplayed, self.last_played) = Default::default();
        loop {
            self.defend(oracle.stage)?;
            self.rank(oracle)?;
            let Some((rank, mut keys)) = self.unplayed.pop_last() else {
                return Ok(());
            };
            self.last_played = Some(rank);
            let (room, mut keys) = (keys.capacity(), keys.sorted());
            while !keys.is_empty() {
                keys = &keys[self.answer(oracle, rank, keys, room)?..];
            }
        }
    }

    /// Plays every move of the loser's new positions.
    fn defend(&mut self, stage: Stage) -> Result<()> {
        let (keys, mut waiting) = (self.keys, take(&mut self.at(stage).loser));
        let replies = |share: &[Key]| {
            // Placing and taking each lead to a stage of their own.
            let (mut found, mut least) = ([const { Vec::new() }; 4], keys.least());
            for &key in share {
                let position = keys.position(stage, key, !keys.winner);
                for mv in position.legal_moves() {
                    let places = mv.from().is_none() && mv.to().is_some();
                    let kind = usize::from(places) + 2 * usize::from(mv.capture().is_some());
                    found[kind].push(least(&position.play_unchecked(mv)));
                }
            }
            for keys in &mut found {
                keys.sort_unstable();
                keys.dedup();
            }
            found
        };
        let room = waiting.capacity();
        for block in waiting.sorted().chunks(BLOCK) {
            let found: Vec<_> = block.par_chunks(SHARE).map(replies).collect();
            for keys in found.iter().flatten().filter(|keys| !keys.is_empty()) {
                self.at(stage.after(keys[0])).winner.add(keys);
            }
            self.report(
                stage,
                room + found.iter().flatten().map(Vec::capacity).sum::<usize>(),
            )?;
        }
        Ok(())
    }

    /// Writes the ranks of the winner's new positions.
    fn rank(&mut self, oracle: &Oracle) -> Result<()> {
        let mut arrived = take(&mut self.at(oracle.stage).winner);
        let mut known = self.ranked.sorted().iter().peekable();
        let fresh = arrived.sorted_without(|key| {
            while known.next_if(|&&known| known < key).is_some() {}
            known.peek() == Some(&&key)
        });
        for block in fresh.chunks(BLOCK) {
            let ranks: Vec<_> = block.par_iter().map(|&key| oracle.rank(key)).collect();
            for (&key, found) in block.iter().zip(ranks) {
                let (has_exit, rank) = found?;
                if self.last_played.is_some_and(|played| rank >= played) {
                    let position = self.keys.position(oracle.stage, key, self.keys.winner);
                    return Err(contradiction(&position));
                }
                self.writer.rank(has_exit, rank);
                self.unplayed.entry(rank).or_default().add(&[key]);
            }
            self.ranked.add(block);
            self.report(oracle.stage, fresh.len())?;
        }
        Ok(())
    }

    /// Chooses and writes moves for the first of these positions, and says for how many. The caller
    /// holds `room` keys.
    fn answer(
        &mut self,
        oracle: &Oracle,
        rank: u8,
        positions: &[Key],
        room: usize,
    ) -> Result<usize> {
        let (keys, stage) = (self.keys, oracle.stage);
        let position = |key| keys.position(stage, key, keys.winner);
        let allowed = |at: &Position| {
            at.legal_moves()
                .filter(move |mv| mv.is_quiet() == (rank > 0))
        };
        let (mut offers, mut least) = (Offers::default(), keys.least());
        for at in positions.iter().map(|&key| position(key)) {
            // A capture that ends the game needs no choosing.
            let moves = allowed(&at).take(if ends_at_once(&at) { 0 } else { usize::MAX });
            offers.push(moves.map(|mv| least(&at.play_unchecked(mv))));
            if offers.is_full() {
                break;
            }
        }
        self.report(stage, room + offers.working_bytes() / size_of::<Key>())?;
        let there = |key| self.arrivals.get(&stage.after(key));
        let is_met = |key| there(key).is_some_and(|at| at.met.contains(&key));
        let crowd = |key| there(key).and_then(|at| at.crowds.get(&army(key)).copied());
        let chosen = cover::choose(&offers, rank, oracle, is_met, |key| crowd(key).unwrap_or(0))?;
        let mut moves: Vec<Move> = Vec::new();
        for (number, &key) in positions[..offers.positions()].iter().enumerate() {
            let (at, offered) = (position(key), offers.of(number));
            moves.clear();
            moves.extend(allowed(&at));
            let place = self
                .writer
                .choose(key, &moves, |place| match offered.is_empty() {
                    true => moves[place].capture().is_some(),
                    false => chosen[offered.start + place],
                });
            let place = place.ok_or_else(|| contradiction(&at))?;
            if let Some(&target) = offers.targets[offered].get(place) {
                let next = self.at(stage.after(target));
                if next.met.insert(target) {
                    next.loser.add(&[target]);
                    *next.crowds.entry(army(target)).or_default() += 1;
                }
            }
        }
        self.positions += offers.positions() as u64;
        Ok(offers.positions())
    }

    /// Tells the watcher, and refuses to outgrow the memory. The caller holds `in_hand` more keys.
    fn report(&mut self, stage: Stage, in_hand: usize) -> Result<()> {
        let (positions, bytes) = (self.positions, self.writer.size());
        (self.watcher)(Milestone {
            stage,
            positions,
            bytes,
        });
        let of_stage = |at: &Arrivals| {
            let hashed = at.met.capacity() + at.crowds.capacity();
            at.winner.capacity() + at.loser.capacity() + 2 * hashed
        };
        let keys = self.arrivals.values().map(of_stage).sum::<usize>()
            + self.saved.iter().map(|(_, at)| of_stage(at)).sum::<usize>()
            + self.unplayed.values().map(KeyHeap::capacity).sum::<usize>()
            + self.ranked.capacity()
            + in_hand;
        // Sorting and growing take up to half as much again.
        let needed = (keys * size_of::<Key>()) as u64 / 2 * 3 + 3 * bytes;
        match needed <= self.memory {
            true => Ok(()),
            false => Err(Error::Limit(format!(
                "the proof outgrew the memory after {positions} positions, and nothing was \
                 written; raise --memory, or prove a later position"
            ))),
        }
    }
}
