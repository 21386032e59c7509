//! One thread's view of the tables: files opened, and pages decoded, on first use.

use std::collections::VecDeque;

use super::files;
use crate::index::{Layout, TableId};
use crate::store::{
    self, Distances, Folder, Outcomes, PAGE_SLOTS, game_of, missing_distances, page_count,
};
use crate::{Distance, Error, Move, Outcome, Position, Value};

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
    Over(Value),
}

struct Page {
    outcomes: Outcomes,
    depths: Option<Box<Distances>>,
}

impl Page {
    fn bytes(&self) -> usize {
        let depths = self.depths.as_ref();
        self.outcomes.contents().len()
            + depths.map_or(0, |depths| size_of::<Distances>() + depths.contents().len())
    }
}

struct Table {
    id: TableId,
    layout: &'static Layout,
    files: store::Table,
    pages: Vec<Option<Page>>,
    /// By whether the move leaves a point, and whether it captures.
    successors: [[Option<Successor>; 2]; 2],
}

/// Looks values up. Positions that are checked together share their successors' pages, so the
/// oldest page is the one to drop, and a look-up needs neither lock nor bookkeeping.
pub struct Reader<'a> {
    folder: &'a Folder,
    tables: Vec<Table>,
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
        self.tables.push(Table {
            id,
            layout: id.layout(),
            files: files::open(self.folder, id)?,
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
        let sides = [position.turn(), !position.turn()];
        let [mover, other] = sides.map(|side| position.men(side).count_ones() as u8);
        let [mover_hand, other_hand] = sides.map(|side| position.hand(side));
        Ok(match TableId::new(mover, other, mover_hand, other_hand) {
            None => Successor::Over(Value::in_plies(0)),
            Some(id) if id.is_full() => {
                Successor::Over(position.game_over().unwrap_or(Value::DRAW))
            }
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
            None => Ok(self.decode(entry, false)?.outcome()),
        }
    }

    /// The value in a slot, with its depth. Ask only where the outcome does not settle the matter.
    #[inline]
    pub fn value(&mut self, entry: Entry) -> Fallible<Value> {
        match &self.tables[entry.table.0].pages[entry.page()] {
            Some(Page {
                outcomes,
                depths: Some(depths),
            }) => Ok(read(outcomes, Some(depths), entry.offset())),
            _ => self.decode(entry, true),
        }
    }

    /// Decodes what is lacking of a slot's page, and reads the slot.
    #[cold]
    fn decode(&mut self, entry: Entry, with_depths: bool) -> Fallible<Value> {
        self.make_room();
        let (table, number) = (&mut self.tables[entry.table.0], entry.page());
        let page = match &mut table.pages[number] {
            Some(page) => page,
            vacant => {
                let page = vacant.insert(Page {
                    outcomes: table.files.outcomes(number)?,
                    depths: None,
                });
                self.oldest_first.push_back((entry.table, number));
                self.bytes += page.bytes();
                page
            }
        };
        if with_depths {
            let depths = table
                .files
                .distances(Distance::End, number, &page.outcomes)?;
            let rules = game_of(self.folder.rules(), table.id);
            let depths = depths.ok_or_else(|| missing_distances(rules, table.id, Distance::End))?;
            let before = page.bytes();
            page.depths = Some(Box::new(depths));
            self.bytes += page.bytes() - before;
        }
        Ok(read(&page.outcomes, page.depths.as_deref(), entry.offset()))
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

#[inline]
fn read(outcomes: &Outcomes, depths: Option<&Distances>, offset: usize) -> Value {
    match depths.and_then(|depths| depths.get(outcomes, offset)) {
        Some(plies) => Value::in_plies(plies),
        None => Value::without_depth(outcomes.get(offset)),
    }
}
