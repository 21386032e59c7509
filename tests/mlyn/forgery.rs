//! Tables with wrong values under right checksums and hashes.

use mlyn::store::{
    Compression, Compressor, FileWriter, Folder, Hashes, Header, PAGE_SLOTS, Part, Table,
    page_count, page_hash, page_slots, table_hash,
};
use mlyn::{Distance, Outcome, Position, Value};

/// A table in memory, with the kind of distance that it was solved with.
pub struct Forgery {
    pub header: Header,
    pub values: Vec<Value>,
}

impl Forgery {
    pub fn read(folder: &Folder, table: &str) -> Forgery {
        let table = table.parse().unwrap();
        let opened = Table::open(folder, table).unwrap().unwrap();
        let (header, mut values) = (*opened.wdl().header(), Vec::new());
        for page in 0..page_count(table) {
            let outcomes = opened.outcomes(page).unwrap();
            let distances = opened.distances(header.distance, page, &outcomes);
            let (distances, slots) = (distances.unwrap().unwrap(), page_slots(table, page));
            values.extend((0..slots.count()).map(|at| distances.value(&outcomes, at)));
        }
        Forgery { header, values }
    }

    /// Changes the slot that a position ranks to.
    pub fn set(&mut self, position: &Position, value: Value) {
        let [mover, other] = [position.turn(), !position.turn()].map(|side| position.men(side));
        self.values[self.header.table.layout().rank(mover, other) as usize] = value;
    }

    pub fn write(&self, folder: &Folder) {
        let (table, distances) = (self.header.table, Part::of(self.header.distance));
        let pages = |part| Vec::from_iter(self.values.chunks(PAGE_SLOTS).map(|p| encode(p, part)));
        let mut files = vec![(Part::Wdl, pages(Part::Wdl))];
        if distances == Part::Depth || table.has_quiet_moves(self.header.rules) {
            files.push((distances, pages(distances)));
        }
        let hash = |file: usize| {
            let hash =
                |(_, pages): &(_, Vec<Vec<u8>>)| table_hash(pages.iter().map(|p| page_hash(p)));
            files.get(file).map_or(0, hash)
        };
        let hashes = Hashes {
            wdl: hash(0),
            distances: hash(1),
        };
        let mut compressor = Compressor::new(Compression::Quick).unwrap();
        for (part, pages) in files {
            let mut writer = FileWriter::create(&folder.file(table, part), table).unwrap();
            for page in pages {
                writer.push(&compressor.compress(&page).unwrap()).unwrap();
            }
            let header = Header {
                part,
                hashes,
                ..self.header
            };
            writer.finish(header).unwrap().commit().unwrap();
        }
    }
}

/// An outcome with a quiet distance.
pub fn quiet(outcome: Outcome, plies: u16) -> Value {
    Value::without_depth(outcome).with(Distance::Capture, plies)
}

fn encode(page: &[Value], part: Part) -> Vec<u8> {
    let bits = |value: &Value| [2, 0, 1][value.outcome() as usize];
    let packed = |four: &[Value]| four.iter().rfold(0, |byte, value| byte << 2 | bits(value));
    let byte = |value: &Value| match part {
        Part::Depth => Some((value.plies()? / 2) as u8),
        _ => Some(value.quiet()? as u8),
    };
    match part {
        Part::Wdl => page.chunks(4).map(packed).collect(),
        _ => page.iter().filter_map(byte).collect(),
    }
}
