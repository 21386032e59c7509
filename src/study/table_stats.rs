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
    /// The size of that file.
    pub wdl_bytes: u64,
    /// Its depths.
    pub depth: DistanceStats,
    /// Its quiet distances.
    pub quiet: DistanceStats,
}

impl TableStats {
    /// Reads the headers of a table's files. No page is decoded.
    pub fn read(rules: Rules, folder: &Folder, table: TableId) -> Result<TableStats> {
        let table = Table::open(folder, table)?.ok_or_else(|| missing(rules, table))?;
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
            depth: distance(Distance::End)?,
            quiet: distance(Distance::Capture)?,
        })
    }

    /// The greatest quiet distance, if they are known.
    pub fn longest_quiet(&self) -> Option<u16> {
        let stats = self.quiet.header?.stats;
        Some(stats.longest_win.max(stats.longest_loss).unwrap_or(0))
    }

    /// The size of all its files.
    pub fn bytes(&self) -> u64 {
        self.wdl_bytes + self.depth.bytes.unwrap_or(0) + self.quiet.bytes.unwrap_or(0)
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
        if home != self.rules.rule_set() {
            object["home"] = home.name().into();
        }
        object
    }
}
