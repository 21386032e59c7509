//! One thread's view of the tables: files opened, and pages decoded, on first use.

use std::collections::VecDeque;

use super::files::open_table;
use super::score::{self, DRAW, LOST, Score};
use crate::index::{Layout, TableId};
use crate::store::{
    Distances, Folder, Outcomes, PAGE_SLOTS, Table, game_of, missing_distances, page_count,
};
use crate::{Distance, Error, Move, Outcome, Position};

/// A result that fits in two registers, for the calls that are made for every move.
pub type Fallible<T> = Result<T, Box<Error>>;

/// The number of a table that a `Reader` has opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(usize);

/// A slot of an opened table.
#[derive(Clone, Copy)]
pub struct Entry {
    pub table: Handle,
    pub slot: u64,
}

impl Entry {
    #[inline]
    fn page(self) -> usize {
        (self.slot / PAGE_SLOTS as u64) as usize
    }

    #[inline]
    fn offset(self) -> usize {
        (self.slot % PAGE_SLOTS as u64) as usize
    }
}

/// Where a move leads.
#[derive(Clone, Copy)]
pub enum Successor {
    /// To a position of this table.
    Table(Handle),
    /// To the end of the game, by the last capture or a full board.
    Over(Score),
}

struct DecodedPage {
    outcomes: Outcomes,
    distances: [Option<Box<Distances>>; Distance::ALL.len()],
}

impl DecodedPage {
    fn bytes(&self) -> usize {
        let distances = self.distances.iter().flatten();
        let bytes = distances.map(|page| size_of::<Distances>() + page.contents().len());
        self.outcomes.contents().len() + bytes.sum::<usize>()
    }

    /// The score in a slot, if this kind of distance is decoded.
    #[inline]
    fn score(&self, kind: Distance, offset: usize) -> Option<Score> {
        let distance = (self.distances[kind as usize].as_ref()?).get(&self.outcomes, offset);
        Some(score::of(self.outcomes.get(offset), distance.unwrap_or(0)))
    }
}

struct OpenTable {
    id: TableId,
    layout: &'static Layout,
    files: Table,
    /// Whether its mover must place, so that its quiet distances are 0 and need no file.
    is_never_quiet: bool,
    pages: Vec<Option<DecodedPage>>,
    /// By whether the move leaves a point, and whether it captures.
    successors: [[Option<Successor>; 2]; 2],
}

/// Looks values up. Positions that are checked together share their successors' pages, so the
/// oldest page is the one to drop, and a look-up needs neither lock nor bookkeeping.
pub struct Reader<'a> {
    folder: &'a Folder,
    tables: Vec<OpenTable>,
    oldest_first: VecDeque<(Handle, usize)>,
    bytes: usize,
    capacity: usize,
}

impl<'a> Reader<'a> {
    /// A reader that keeps about `capacity` bytes of decoded pages.
    pub fn new(folder: &'a Folder, capacity: usize) -> Reader<'a> {
        Reader {
            folder,
            tables: Vec::new(),
            oldest_first: VecDeque::new(),
            bytes: 0,
            capacity,
        }
    }

    /// Opens a table, unless it is open already.
    pub fn open(&mut self, id: TableId) -> Fallible<Handle> {
        if let Some(number) = self.tables.iter().position(|table| table.id == id) {
            return Ok(Handle(number));
        }
        let files = open_table(self.folder, id)?;
        self.tables.push(OpenTable {
            id,
            layout: id.layout(),
            is_never_quiet: !id.has_quiet_moves(self.folder.rules())
                && files.distance_file(Distance::Capture)?.is_none(),
            files,
            pages: (0..page_count(id)).map(|_| None).collect(),
            successors: [[None; 2]; 2],
        });
        Ok(Handle(self.tables.len() - 1))
    }

    /// Where a move from a position of `table` leads.
    #[inline]
    pub fn follow(&mut self, table: Handle, position: &Position, mv: Move) -> Fallible<Successor> {
        let [leaves, captures] = [mv.from(), mv.capture()].map(|at| usize::from(at.is_some()));
        if let Some(known) = self.tables[table.0].successors[leaves][captures] {
            return Ok(known);
        }
        let successor = self.holding(&position.play_unchecked(mv))?;
        self.tables[table.0].successors[leaves][captures] = Some(successor);
        Ok(successor)
    }

    #[cold]
    fn holding(&mut self, position: &Position) -> Fallible<Successor> {
        Ok(match TableId::of(position) {
            None => Successor::Over(LOST),
            Some(id) if id.is_full() => Successor::Over(
                position
                    .game_over()
                    .map_or(DRAW, |end| score::of(end.outcome(), 0)),
            ),
            Some(id) => Successor::Table(self.open(id)?),
        })
    }

    /// The slot of a position of `table`, whatever its bans.
    #[inline]
    pub fn locate(&self, table: Handle, position: &Position) -> Entry {
        let turn = position.turn();
        self.entry(table, (position.men(turn), position.men(!turn)))
    }

    /// The slot of the mover's and the other side's men in `table`.
    #[inline]
    pub fn entry(&self, table: Handle, (mover, other): (u32, u32)) -> Entry {
        let slot = self.tables[table.0].layout.rank(mover, other);
        Entry { table, slot }
    }

    /// The outcome in a slot.
    #[inline]
    pub fn outcome(&mut self, entry: Entry) -> Fallible<Outcome> {
        match &self.tables[entry.table.0].pages[entry.page()] {
            Some(page) => Ok(page.outcomes.get(entry.offset())),
            None => Ok(self.decode(entry, None)?.outcomes.get(entry.offset())),
        }
    }

    /// The score in a slot. Ask only where the outcome does not settle the matter.
    #[inline]
    pub fn score(&mut self, entry: Entry, kind: Distance) -> Fallible<Score> {
        let table = &self.tables[entry.table.0];
        let page = table.pages[entry.page()].as_ref();
        match page.and_then(|page| page.score(kind, entry.offset())) {
            Some(score) => Ok(score),
            None if kind == Distance::Capture && table.is_never_quiet => {
                Ok(score::of(self.outcome(entry)?, 0))
            }
            None => {
                let score = self.decode(entry, Some(kind))?.score(kind, entry.offset());
                Ok(score.expect("the distances have just been decoded"))
            }
        }
    }

    /// Decodes what is lacking of a slot's page.
    #[cold]
    fn decode(&mut self, entry: Entry, kind: Option<Distance>) -> Fallible<&DecodedPage> {
        self.make_room();
        let (table, number) = (&mut self.tables[entry.table.0], entry.page());
        let page = match &mut table.pages[number] {
            Some(page) => page,
            vacant => {
                let page = vacant.insert(DecodedPage {
                    outcomes: table.files.outcomes(number)?,
                    distances: Default::default(),
                });
                self.oldest_first.push_back((entry.table, number));
                self.bytes += page.bytes();
                page
            }
        };
        if let Some(kind) = kind {
            let distances = table.files.distances(kind, number, &page.outcomes)?;
            let rules = game_of(self.folder.rules(), table.id);
            let distances = distances.ok_or_else(|| missing_distances(rules, table.id, kind))?;
            let before = page.bytes();
            page.distances[kind as usize] = Some(Box::new(distances));
            self.bytes += page.bytes() - before;
        }
        Ok(page)
    }

    fn make_room(&mut self) {
        while self.bytes > self.capacity
            && let Some((table, number)) = self.oldest_first.pop_front()
        {
            let page = self.tables[table.0].pages[number].take();
            self.bytes -= page.map_or(0, |page| page.bytes());
        }
    }
}
