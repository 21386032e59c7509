//! What a table's headers say of it, and its JSON.

use serde_json::{Value as Json, json};

use crate::index::{Counts, TableId};
use crate::store::{Folder, Header, Table, TableFile, missing};
use crate::{Distance, Result, Rules};

/// What is known of one kind of a table's distances.
#[derive(Clone, Copy, Debug)]
pub struct DistanceStats {
    /// The header that has their statistics and hash, even if their file is gone.
    pub header: Option<Header>,
    /// The size of their file, if there is one.
    pub bytes: Option<u64>,
}

/// What `stats` says of one table.
#[derive(Clone, Copy, Debug)]
pub struct TableStats {
    rules: Rules,
    /// The header of its `.wdl` file.
    pub header: Header,
    /// The size of that file; 0 in a compact database, which keeps only the header.
    pub wdl_bytes: u64,
    /// In a compact database, the size of its own file; 0 if its twin's stands for it.
    pub compact_bytes: Option<u64>,
    /// Its depths.
    pub depth: DistanceStats,
    /// Its quiet distances.
    pub quiet: DistanceStats,
}

impl TableStats {
    /// Reads the headers of a table's files. No page is decoded.
    pub fn read(rules: Rules, folder: &Folder, table: TableId) -> Result<TableStats> {
        let Some(table) = Table::open(folder, table)? else {
            return TableStats::read_compact(rules, folder, table);
        };
        let distance = |kind| -> Result<_> {
            Ok(DistanceStats {
                header: table.summary(kind)?.copied(),
                bytes: table.distance_file(kind)?.map(TableFile::size),
            })
        };
        Ok(TableStats {
            rules,
            header: *table.wdl().header(),
            wdl_bytes: table.wdl().size(),
            compact_bytes: None,
            depth: distance(Distance::End)?,
            quiet: distance(Distance::Capture)?,
        })
    }

    fn read_compact(rules: Rules, folder: &Folder, table: TableId) -> Result<TableStats> {
        let (header, bytes) = match folder.open_compact(table)? {
            Some(file) => (file.sources()[0], file.size()),
            None => {
                let twin = folder
                    .open_compact(table.twin())?
                    .map(|file| file.sources()[1]);
                let header = twin.filter(|header| header.table == table);
                (header.ok_or_else(|| missing(rules, table))?, 0)
            }
        };
        let distance = |kind| DistanceStats {
            header: Some(header).filter(|header| header.distance == kind),
            bytes: None,
        };
        Ok(TableStats {
            rules,
            header,
            wdl_bytes: 0,
            compact_bytes: Some(bytes),
            depth: distance(Distance::End),
            quiet: distance(Distance::Capture),
        })
    }

    /// The greatest quiet distance, if they are known.
    pub fn longest_quiet(&self) -> Option<u16> {
        let stats = self.quiet.header?.stats;
        Some(stats.longest_win.max(stats.longest_loss).unwrap_or(0))
    }

    /// The size of all its files.
    pub fn bytes(&self) -> u64 {
        let others = [self.depth.bytes, self.quiet.bytes, self.compact_bytes];
        self.wdl_bytes + others.into_iter().flatten().sum::<u64>()
    }

    /// The object that `stats --json` prints.
    pub fn json(&self) -> Json {
        let Header {
            rules: home,
            table,
            stats,
            hashes,
            ..
        } = self.header;
        let counts = |Counts { win, draw, loss }| json!({"win": win, "draw": draw, "loss": loss});
        let hex = |hash: u128| format!("{hash:032x}");
        let depths = self.depth.header.map(|header| header.stats);
        let mut object = json!({
            "rules": self.rules.name(),
            "table": table.to_string(),
            "positions": counts(stats.positions),
            "classes": counts(stats.classes),
            "deepest": depths.map(|stats| json!({"win": stats.longest_win, "loss": stats.longest_loss})),
            "plies_total": depths.map(|stats| stats.distance_total),
            "hash": {"wdl": hex(hashes.wdl), "depth": self.depth.header.map(|header| hex(header.hashes.distances))},
            "bytes": {"wdl": self.wdl_bytes, "depth": self.depth.bytes},
        });
        if let Some(quiet) = self.quiet.header {
            object["quiet"] =
                json!({"longest": self.longest_quiet(), "total": quiet.stats.distance_total});
            object["hash"]["quiet"] = table
                .has_quiet_moves(home)
                .then(|| hex(quiet.hashes.distances))
                .into();
            object["bytes"]["quiet"] = self.quiet.bytes.into();
        }
        if let Some(bytes) = self.compact_bytes {
            object["bytes"]["compact"] = bytes.into();
        }
        if home != self.rules.rule_set() {
            object["home"] = home.name().into();
        }
        object
    }
}
