//! From a table's pages to a byte for each slot.

use std::ops::Range;

use super::grade::{DRAWN, FAR, LOST, Measure, WON, mask};
use crate::store::{PAGE_SLOTS, Table};
use crate::{Outcome, Result};

/// The outcomes in the order of their two bits in a file.
const STORED: [Outcome; 3] = [Outcome::Draw, Outcome::Win, Outcome::Loss];

/// A slot whose distance a grade cannot hold, with its outcome and its stored byte.
pub type FarSlot = (u64, Outcome, u8);

/// Where values come from.
pub enum Supplier {
    File(Box<Table>),
    /// The game is over.
    Ended(Outcome),
}

/// Decodes the pages that hold some slots, and returns the slot that `bytes` starts with.
/// Those of the slots that a grade cannot hold are added to `far`.
pub fn decode(
    suppliers: &[Supplier],
    measure: Measure,
    slots: Range<u64>,
    bytes: &mut Vec<u8>,
    mut far: Option<&mut Vec<FarSlot>>,
) -> Result<u64> {
    let size = PAGE_SLOTS as u64;
    let pages = (slots.start / size) as usize..slots.end.div_ceil(size) as usize;
    bytes.clear();
    bytes.resize(pages.len() * PAGE_SLOTS, 0);
    for (field, supplier) in suppliers.iter().enumerate() {
        let byte = |outcome| measure.byte(outcome) << (2 * field);
        let table = match supplier {
            Supplier::File(table) => table,
            Supplier::Ended(outcome) => {
                let ended = byte(*outcome);
                bytes.iter_mut().for_each(|cell| *cell |= ended);
                continue;
            }
        };
        let fours: [u32; 256] = std::array::from_fn(|stored| {
            u32::from_le_bytes([0, 2, 4, 6].map(|at| byte(STORED[(stored >> at & 3) % 3])))
        });
        for (page, bytes) in pages.clone().zip(bytes.chunks_mut(PAGE_SLOTS)) {
            let outcomes = table.outcomes(page)?;
            for (four, &stored) in bytes.as_chunks_mut().0.iter_mut().zip(outcomes.contents()) {
                *four = (u32::from_le_bytes(*four) | fours[usize::from(stored)]).to_le_bytes();
            }
            if let Some(kind) = measure.distance()
                && let Some(distances) = table.distances(kind, page, &outcomes)?
            {
                let distances = distances.contents();
                if let Some(far) = &mut far
                    && distances.iter().copied().max() >= Some(FAR)
                {
                    let decided = (page as u64 * size..).zip(&*bytes);
                    let decided = decided.filter(|&(_, &grade)| grade == LOST || grade == WON);
                    for ((slot, &grade), &stored) in decided.zip(distances) {
                        if stored >= FAR && slots.contains(&slot) {
                            far.push((slot, measure.read(grade, 0).0, stored));
                        }
                    }
                }
                add_distances(bytes, distances);
            }
        }
    }
    Ok(pages.start as u64 * size)
}

/// Gives each won and lost grade of a page the next distance.
fn add_distances(grades: &mut [u8], mut distances: &[u8]) {
    // Adds to a loss, leaves a draw, and takes from a win, with no branch: none could be foreseen.
    let moved = |grade: u8, stored: u8| {
        let (distance, wins) = (stored.min(FAR) & mask(grade != DRAWN), mask(grade == WON));
        grade.wrapping_add((distance ^ wins).wrapping_sub(wins))
    };
    for block in grades.as_chunks_mut::<16>().0 {
        let decided = u128::from_ne_bytes(*block) & u128::from_ne_bytes([1; 16]);
        if decided == u128::from_ne_bytes([1; 16])
            && let Some((own, rest)) = distances.split_first_chunk::<16>()
        {
            block
                .iter_mut()
                .zip(own)
                .for_each(|(grade, &stored)| *grade = moved(*grade, stored));
            distances = rest;
        } else if decided != 0 {
            let (mut own, mut next) = ([0; 16], 0);
            let ahead = distances.first_chunk().copied().unwrap_or_else(|| {
                own[..distances.len()].copy_from_slice(distances);
                own
            });
            for (stored, grade) in own.iter_mut().zip(&*block) {
                *stored = ahead[next % 16];
                next += usize::from(grade & 1);
            }
            block
                .iter_mut()
                .zip(own)
                .for_each(|(grade, stored)| *grade = moved(*grade, stored));
            distances = distances.get(next..).unwrap_or_default();
        }
    }
}
