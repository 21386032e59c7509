//! Choosing few positions for the loser, such that each of the winner's has a good move to one.
//!
//! This is the greedy cover of a set: take the position that serves most for its cost, again and
//! again. Only a position that is about to be taken is asked for its exact value, which may need a search.

use std::ops::Range;

use rayon::prelude::*;

use super::cost::{self, Cost};
use super::key::{Key, army};
use super::oracle::Oracle;
use crate::Result;

/// How many positions are looked up together. It is fixed, as it bears on the choice.
const ASKED_TOGETHER: usize = 512;
/// How many moves and positions are covered together. It is fixed likewise.
const COVERED_TOGETHER: usize = 1 << 19;
/// The queue has this many levels, of which a cost of 0 is the middle.
const LEVELS: usize = 2048;

/// The moves of some of the winner's positions, as the keys that they lead to.
#[derive(Default)]
pub struct Offers {
    /// The key after each move.
    pub targets: Vec<Key>,
    /// Where each position's targets end.
    ends: Vec<u32>,
}

impl Offers {
    /// Adds a position with moves to these keys.
    pub fn push(&mut self, targets: impl Iterator<Item = Key>) {
        self.targets.extend(targets);
        self.ends.push(self.targets.len() as u32);
    }

    /// How many positions it has.
    pub fn positions(&self) -> usize {
        self.ends.len()
    }

    /// Whether it has as much as is covered together.
    pub fn is_full(&self) -> bool {
        self.targets.len() + self.ends.len() >= COVERED_TOGETHER
    }

    /// About the memory that it and its cover take.
    pub fn working_bytes(&self) -> usize {
        160 * self.targets.len() + 8 * self.ends.len()
    }

    /// Where a position's moves are in `targets`.
    pub fn of(&self, position: usize) -> Range<usize> {
        let start = position
            .checked_sub(1)
            .map_or(0, |before| self.ends[before]);
        start as usize..self.ends[position] as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unasked,
    Good,
    Bad,
    Taken,
}

struct Target {
    key: Key,
    /// Where its moves begin in `Cover::movers`.
    first: u32,
    /// How many of those start from a position that is not yet served.
    demand: u32,
    cost: Cost,
    depth: Option<u8>,
    state: State,
}

struct Cover<'a> {
    offers: &'a Offers,
    /// For each move, the number of its target.
    numbers: Vec<u32>,
    /// For each target in turn, the positions that can move there.
    movers: Vec<u32>,
    targets: Vec<Target>,
    served: Vec<bool>,
    /// The targets, by their worth when it was last worked out.
    queue: Vec<Vec<u32>>,
}

/// For each move, whether it is good and leads to one of the positions that were chosen.
///
/// `is_met` tells the positions that the proof has already, which cost nothing more, and `crowd` how
/// many of them have a position's army.
pub fn choose(
    offers: &Offers,
    rank: u8,
    oracle: &Oracle,
    is_met: impl Fn(Key) -> bool + Sync,
    crowd: impl Fn(Key) -> u32 + Sync,
) -> Result<Vec<bool>> {
    let mut cover = Cover::new(offers);
    let (met, new): (Vec<u32>, Vec<u32>) = (0..cover.targets.len() as u32)
        .into_par_iter()
        .partition(|&number| is_met(cover.targets[number as usize].key));
    for numbers in met.chunks(ASKED_TOGETHER) {
        // All of these are lost, but a quiet move must also make progress.
        if rank > 0 {
            cover.ask(numbers, rank, oracle)?;
        }
        for &number in numbers {
            if rank == 0 || cover.targets[number as usize].state == State::Good {
                cover.take(number);
            }
        }
    }
    cover.estimate(oracle, crowd)?;
    new.into_iter().for_each(|number| cover.enqueue(number, 0));
    for level in 0..LEVELS {
        while !cover.queue[level].is_empty() {
            let mut waiting = std::mem::take(&mut cover.queue[level]);
            waiting.sort_unstable();
            for numbers in waiting.chunks(ASKED_TOGETHER) {
                let due: Vec<u32> = numbers
                    .iter()
                    .copied()
                    .filter(|&number| cover.level(number) <= level)
                    .collect();
                cover.ask(&due, rank, oracle)?;
                for &number in numbers {
                    let target = &cover.targets[number as usize];
                    if target.state == State::Good
                        && target.demand > 0
                        && cover.level(number) <= level
                    {
                        cover.take(number);
                    } else {
                        cover.enqueue(number, level);
                    }
                }
            }
        }
    }
    let is_taken = |&number: &u32| cover.targets[number as usize].state == State::Taken;
    Ok(cover.numbers.iter().map(is_taken).collect())
}

impl Cover<'_> {
    fn new(offers: &Offers) -> Cover<'_> {
        let mut moves: Vec<(Key, u32, u32)> = Vec::with_capacity(offers.targets.len());
        for position in 0..offers.ends.len() {
            moves.extend(
                offers
                    .of(position)
                    .map(|mv| (offers.targets[mv], position as u32, mv as u32)),
            );
        }
        moves.par_sort_unstable_by_key(|&(key, ..)| key);
        let (mut numbers, mut targets, mut first) = (vec![0; moves.len()], Vec::new(), 0);
        for run in moves.chunk_by(|a, b| a.0 == b.0) {
            run.iter()
                .for_each(|&(.., mv)| numbers[mv as usize] = targets.len() as u32);
            let demand = run.len() as u32;
            targets.push(Target {
                key: run[0].0,
                first,
                demand,
                cost: 0,
                depth: None,
                state: State::Unasked,
            });
            first += demand;
        }
        Cover {
            offers,
            numbers,
            movers: moves.iter().map(|&(_, position, _)| position).collect(),
            targets,
            served: vec![false; offers.ends.len()],
            queue: vec![Vec::new(); LEVELS],
        }
    }

    /// Gives each target that is still wanted its cost.
    fn estimate(&mut self, oracle: &Oracle, crowd: impl Fn(Key) -> u32 + Sync) -> Result<()> {
        let is_wanted = |target: &Target| target.demand > 0 && target.state == State::Unasked;
        let wanted = self.targets.iter().filter(|target| is_wanted(target));
        let positions = Vec::from_iter(wanted.map(|target| oracle.position_after(target.key)));
        let wanted = self.targets.iter_mut().filter(|target| is_wanted(target));
        for (target, depth) in wanted.zip(oracle.guide.endurances(&positions)?) {
            target.depth = depth.map(|depth| depth.try_into().unwrap_or(u8::MAX));
        }
        let armies = (self.targets).par_chunk_by_mut(|a, b| army(a.key) == army(b.key));
        armies.for_each(|run| {
            let (moves, first) = (run.iter().map(|target| target.demand).sum(), run[0].key);
            let of_army = cost::of_army(oracle.stage.after(first), moves, crowd(first));
            for target in run.iter_mut().filter(|target| is_wanted(target)) {
                let (stage, depth) = (oracle.stage.after(target.key), target.depth);
                target.cost = of_army + cost::estimate(oracle.keys, stage, target.key, depth);
            }
        });
        Ok(())
    }

    /// The lower, the sooner a target is taken.
    fn level(&self, number: u32) -> usize {
        let target = &self.targets[number as usize];
        let level =
            i32::from(target.cost) - i32::from(cost::log(target.demand)) + LEVELS as i32 / 2;
        level.clamp(0, LEVELS as i32 - 1) as usize
    }

    fn enqueue(&mut self, number: u32, least_level: usize) {
        let target = &self.targets[number as usize];
        if target.demand > 0 && target.state != State::Bad {
            let level = self.level(number).max(least_level);
            self.queue[level].push(number);
        }
    }

    fn ask(&mut self, numbers: &[u32], rank: u8, oracle: &Oracle) -> Result<()> {
        let is_open = |&&number: &&u32| {
            let target = &self.targets[number as usize];
            target.state == State::Unasked && target.demand > 0
        };
        let open: Vec<u32> = numbers.iter().filter(is_open).copied().collect();
        let judge = |&number: &u32| -> Result<Option<Cost>> {
            let Target { key, depth, .. } = self.targets[number as usize];
            Ok(match oracle.is_good(rank, key)? {
                true if rank > 0 || depth.is_some() => Some(0),
                true => Some(cost::of_quiet_distance(oracle.stored_quiet_distance(key)?)),
                false => None,
            })
        };
        let verdicts: Vec<_> = open.par_iter().map(judge).collect();
        for (number, verdict) in open.into_iter().zip(verdicts) {
            let target = &mut self.targets[number as usize];
            target.state = match verdict? {
                Some(more) => {
                    target.cost += more;
                    State::Good
                }
                None => State::Bad,
            };
        }
        Ok(())
    }

    fn movers(&self, number: usize) -> Range<usize> {
        let end = self
            .targets
            .get(number + 1)
            .map_or(self.movers.len(), |next| next.first as usize);
        self.targets[number].first as usize..end
    }

    fn take(&mut self, number: u32) {
        self.targets[number as usize].state = State::Taken;
        for at in self.movers(number as usize) {
            let position = self.movers[at] as usize;
            if !std::mem::replace(&mut self.served[position], true) {
                for &other in &self.numbers[self.offers.of(position)] {
                    self.targets[other as usize].demand -= 1;
                }
            }
        }
    }
}
