//! The folder that holds one rule set's tables.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Part, TableFile};
use crate::game::RuleSet;
use crate::index::TableId;
use crate::{Error, Result};

/// One rule set's folder inside a database. It need not exist.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    rules: RuleSet,
    stand_ins: Vec<((TableId, Part), PathBuf)>,
}

impl Folder {
    /// The folder for `rules` inside `database`.
    pub fn new(database: &Path, rules: RuleSet) -> Folder {
        let path = database.join(rules.name());
        Folder {
            path,
            rules,
            stand_ins: Vec::new(),
        }
    }

    /// This folder as it will be once the file at `path` has got its name, for checking it first.
    pub fn with_file(mut self, table: TableId, part: Part, path: &Path) -> Folder {
        self.stand_ins.push(((table, part), path.into()));
        self
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The rules of its tables.
    pub fn rules(&self) -> RuleSet {
        self.rules
    }

    /// The path of one of a table's files.
    pub fn file(&self, table: TableId, part: Part) -> PathBuf {
        match self
            .stand_ins
            .iter()
            .find(|(file, _)| *file == (table, part))
        {
            Some((_, path)) => path.clone(),
            None => self.path.join(format!("{table}.{}", part.extension())),
        }
    }

    /// Opens one of a table's files, if it is there, and checks that it is what its name says.
    pub fn open(&self, table: TableId, part: Part) -> Result<Option<TableFile>> {
        let Some(file) = TableFile::open(&self.file(table, part))? else {
            return Ok(None);
        };
        file.expect(self.rules, table, part)?;
        Ok(Some(file))
    }

    /// The tables that have this part on disk, by name alone, in order.
    pub fn tables(&self, part: Part) -> Result<Vec<TableId>> {
        let entries = match fs::read_dir(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(Error::io(&self.path))?,
        };
        let mut tables = Vec::new();
        for entry in entries {
            let path = entry.map_err(Error::io(&self.path))?.path();
            let table = path
                .file_stem()
                .and_then(|stem| stem.to_str()?.parse().ok());
            tables.extend(table.filter(|&table| self.file(table, part) == path));
        }
        tables.sort();
        Ok(tables)
    }
}
