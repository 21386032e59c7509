//! An ordinary table, read as the symbols of a compact one.

use std::array;

use crate::store::compact::{Grading, Symbol};
use crate::store::{Header, Table, page_slots};
use crate::{Distance, Error, Outcome, Result};

/// The outcomes of a page's slots as its file numbers them.
const BY_BITS: [Outcome; 4] = [Outcome::Draw, Outcome::Win, Outcome::Loss, Outcome::Draw];

/// A table with its quiet distances, if its mover has quiet moves.
pub struct SourceTable {
    pub table: Table,
    /// The statistics and hashes, of the quiet distances where there are any.
    pub header: Header,
}

impl SourceTable {
    /// The greatest quiet distance of a win and of a loss.
    pub fn longest(&self) -> [u16; 2] {
        let Header {
            rules,
            table,
            stats,
            ..
        } = self.header;
        [stats.longest_win, stats.longest_loss]
            .map(|plies| plies.filter(|_| table.has_quiet_moves(rules)).unwrap_or(0))
    }

    /// Calls `visit` for each slot of a page with its two bits of outcome and its quiet distance,
    /// which is 0 unless it is `wanted`, and means nothing in a draw.
    #[inline]
    pub fn for_each_value(
        &self,
        page: usize,
        wanted: bool,
        mut visit: impl FnMut(usize, u8),
    ) -> Result<()> {
        let (outcomes, slots) = (
            self.table.outcomes(page)?,
            page_slots(self.table.id(), page),
        );
        let distances = match wanted {
            true => self.table.distances(Distance::Capture, page, &outcomes)?,
            false => None,
        };
        let distances = distances.as_ref().map_or(&[][..], |page| page.contents());
        let (outcomes, mut decided) = (outcomes.contents(), 0);
        for slot in 0..(slots.end - slots.start) as usize {
            let bits = usize::from(outcomes[slot / 4] >> (slot % 4 * 2) & 3);
            visit(bits, distances.get(decided).copied().unwrap_or(0));
            decided += usize::from(bits != 0);
        }
        Ok(())
    }

    /// Its pages as symbols.
    pub fn graded(&self, grading: Grading) -> Result<GradedTable<'_>> {
        let longest = self.longest();
        let fits = |lost: usize| grading.symbol(BY_BITS[1 + lost], longest[lost]).is_some();
        if !fits(0) || !fits(1) {
            let table = self.table.id();
            return Err(Error::Limit(format!(
                "the quiet distances of {table} are too long for a compact table"
            )));
        }
        let symbol = |outcome, quiet: usize| {
            grading
                .symbol(outcome, quiet as u16)
                .unwrap_or(Symbol::DRAW)
        };
        Ok(GradedTable {
            source: self,
            symbols: BY_BITS.map(|outcome| array::from_fn(|quiet| symbol(outcome, quiet))),
            has_far: (0..2).any(|lost| longest[lost] >= grading.far_from[lost]),
        })
    }
}

/// A table under one grading.
pub struct GradedTable<'a> {
    pub source: &'a SourceTable,
    /// By the bits of an outcome, then by quiet distance.
    symbols: [[Symbol; 256]; 4],
    has_far: bool,
}

impl GradedTable<'_> {
    /// The symbols of one of the ordinary table's pages.
    pub fn page(&self, page: usize) -> Result<Vec<Symbol>> {
        let slots = page_slots(self.source.table.id(), page);
        let mut symbols = vec![Symbol::DRAW; (slots.end - slots.start) as usize];
        let mut places = symbols.iter_mut();
        self.source
            .for_each_value(page, self.has_far, |bits, quiet| {
                if let Some(place) = places.next() {
                    *place = self.symbols[bits % 4][usize::from(quiet)];
                }
            })?;
        Ok(symbols)
    }
}

/// The page of a `.wdl` file that has the outcomes of these symbols.
pub fn as_outcome_page(symbols: &[Symbol]) -> Vec<u8> {
    let bits: [u8; 256] = array::from_fn(|symbol| match Symbol(symbol as u8).outcome() {
        Outcome::Draw => 0,
        Outcome::Win => 1,
        Outcome::Loss => 2,
    });
    let byte = |four: &[Symbol]| {
        (four.iter().rev()).fold(0, |byte, symbol| byte << 2 | bits[usize::from(symbol.0)])
    };
    let (fours, rest) = symbols.as_chunks::<4>();
    let mut page: Vec<u8> = fours.iter().map(|four| byte(four)).collect();
    page.extend((!rest.is_empty()).then(|| byte(rest)));
    page
}
