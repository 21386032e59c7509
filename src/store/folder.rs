//! The files of one rule set's tables, wherever they are kept.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::compact::{CompactFile, stands_for_twin};
use super::disk::Access;
use super::file::TableFile;
use super::header::Part;
use super::named::NamedSource;
use super::source::Storage;
use crate::game::RuleSet;
use crate::index::TableId;
use crate::{Error, Result};

/// One rule set's tables inside a database, which need not exist.
///
/// A table that a tournament switch cannot change is kept in the folder of the rule set without
/// that switch, its *home*, so this may span several folders.
#[derive(Clone)]
pub struct Folder {
    database: PathBuf,
    path: PathBuf,
    /// The databases in which a file is sought next, in order.
    further: Arc<[PathBuf]>,
    rules: RuleSet,
    origin: Backing,
    /// Files that count as there, whatever the origin holds.
    stand_ins: Arc<HashMap<(TableId, Part), TableFile>>,
    compact_stand_ins: Arc<HashMap<TableId, Arc<CompactFile>>>,
}

#[derive(Clone)]
enum Backing {
    Disk(Access),
    Storage(Arc<dyn Storage>),
    Nowhere,
}

impl Folder {
    /// The tables of `rules` inside `database`, to be mapped.
    pub fn new(database: &Path, rules: RuleSet) -> Folder {
        Folder::on_disk(database, rules, Access::Map)
    }

    /// The tables of `rules` inside `database`.
    pub fn on_disk(database: &Path, rules: RuleSet, access: Access) -> Folder {
        Folder::at(database, rules, Backing::Disk(access))
    }

    /// The tables of `rules` in a caller's own storage.
    pub fn in_storage(storage: Arc<dyn Storage>, rules: RuleSet) -> Folder {
        Folder::at(Path::new(""), rules, Backing::Storage(storage))
    }

    /// No tables, until [`with_file`](Self::with_file) adds some.
    pub fn empty(rules: RuleSet) -> Folder {
        Folder::at(Path::new(""), rules, Backing::Nowhere)
    }

    fn at(database: &Path, rules: RuleSet, origin: Backing) -> Folder {
        Folder {
            database: database.into(),
            path: database.join(rules.name()),
            further: Arc::default(),
            rules,
            origin,
            stand_ins: Arc::default(),
            compact_stand_ins: Arc::default(),
        }
    }

    /// These tables, and the files that they lack from other databases on disk.
    pub fn then_in(self, further: &[PathBuf]) -> Folder {
        let further = further.into();
        Folder { further, ..self }
    }

    /// These tables with one more file, which must be of these rules.
    pub fn with_file(mut self, file: TableFile) -> Result<Folder> {
        let (table, part) = (file.header().table, file.header().part);
        file.expect(self.rules, table, part)?;
        Arc::make_mut(&mut self.stand_ins).insert((table, part), file);
        Ok(self)
    }

    /// These tables with one more compact file, which must be of these rules.
    pub fn with_compact_file(mut self, file: CompactFile) -> Result<Folder> {
        file.expect(self.rules, file.table())?;
        Arc::make_mut(&mut self.compact_stand_ins).insert(file.table(), Arc::new(file));
        Ok(self)
    }

    /// The folder that is named after its rules.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The rules of its tables.
    pub fn rules(&self) -> RuleSet {
        self.rules
    }

    /// The folder of one of its homes.
    pub fn path_of(&self, home: RuleSet) -> PathBuf {
        self.database.join(home.name())
    }

    /// The folder that holds a table's files.
    pub fn home_of(&self, table: TableId) -> PathBuf {
        self.path_of(table.home(self.rules))
    }

    /// The homes of all its tables, and its own rules.
    pub fn homes(&self) -> Vec<RuleSet> {
        let mut homes = vec![self.rules];
        for table in TableId::endgames(u8::MAX) {
            let home = table.home(self.rules);
            if !homes.contains(&home) {
                homes.push(home);
            }
        }
        homes
    }

    /// The path of one of a table's files.
    pub fn file(&self, table: TableId, part: Part) -> PathBuf {
        self.home_of(table).join(part.file_name(table))
    }

    /// Opens one of a table's files, if it is there, and checks that it is what its name says.
    pub fn open(&self, table: TableId, part: Part) -> Result<Option<TableFile>> {
        if let Some(file) = self.stand_ins.get(&(table, part)) {
            return Ok(Some(file.clone()));
        }
        let Some(bytes) = self.open_named(table.home(self.rules), &part.file_name(table))? else {
            return Ok(None);
        };
        let file = TableFile::new(bytes)?;
        file.expect(self.rules, table, part)?;
        Ok(Some(file))
    }

    /// The tables that have this part, by name alone, in order.
    pub fn tables(&self, part: Part) -> Result<Vec<TableId>> {
        let stand_ins = self.stand_ins.keys().filter(|file| file.1 == part);
        self.named_tables(stand_ins.map(|file| file.0).collect(), |table| {
            part.file_name(table)
        })
    }

    /// Opens a table's compact file, if it is there, and checks that it is what its name says.
    pub fn open_compact(&self, table: TableId) -> Result<Option<Arc<CompactFile>>> {
        if let Some(file) = self.compact_stand_ins.get(&table) {
            return Ok(Some(file.clone()));
        }
        let Some(bytes) =
            self.open_named(table.home(self.rules), &CompactFile::file_name(table))?
        else {
            return Ok(None);
        };
        let file = CompactFile::new(bytes)?;
        file.expect(self.rules, table)?;
        Ok(Some(Arc::new(file)))
    }

    /// Whether a table has a compact file. None of it is read.
    pub fn has_compact(&self, table: TableId) -> Result<bool> {
        let (home, name) = (table.home(self.rules), CompactFile::file_name(table));
        Ok(self.compact_stand_ins.contains_key(&table) || self.open_named(home, &name)?.is_some())
    }

    /// The tables that have a compact file, by name alone, in order.
    pub fn compact_tables(&self) -> Result<Vec<TableId>> {
        self.named_tables(
            self.compact_stand_ins.keys().copied().collect(),
            CompactFile::file_name,
        )
    }

    /// The tables whose outcomes some file gives, be it compact or not, in order.
    pub fn known_tables(&self) -> Result<Vec<TableId>> {
        let mut tables = BTreeSet::from_iter(self.tables(Part::Wdl)?);
        for table in self.compact_tables()? {
            tables.insert(table);
            tables.extend(stands_for_twin(self.rules, table).then(|| table.twin()));
        }
        Ok(tables.into_iter().collect())
    }

    /// `tables`, and those that have a file with their `file_name`.
    fn named_tables(
        &self,
        mut tables: BTreeSet<TableId>,
        file_name: impl Fn(TableId) -> String,
    ) -> Result<Vec<TableId>> {
        for home in self.homes() {
            tables.extend(self.names(home)?.iter().filter_map(|name| {
                let table: TableId = name.split_once('.')?.0.parse().ok()?;
                (file_name(table) == *name && table.home(self.rules) == home).then_some(table)
            }));
        }
        Ok(tables.into_iter().collect())
    }

    /// Any file in one of its homes.
    pub(super) fn open_named(&self, home: RuleSet, name: &str) -> Result<Option<NamedSource>> {
        let open = |folder: PathBuf| self.open_at(folder.join(name), home, name).transpose();
        self.paths_of(home).find_map(open).transpose()
    }

    /// The folder of one of its homes in each database.
    fn paths_of(&self, home: RuleSet) -> impl Iterator<Item = PathBuf> {
        let databases = std::iter::once(&self.database).chain(&*self.further);
        databases.map(move |database| database.join(home.name()))
    }

    fn open_at(&self, path: PathBuf, home: RuleSet, name: &str) -> Result<Option<NamedSource>> {
        let source = match &self.origin {
            Backing::Disk(access) => access.open(&path),
            Backing::Storage(storage) => {
                (storage.open(&home.name(), name)).map(|s| s.map(Arc::from))
            }
            Backing::Nowhere => Ok(None),
        };
        let name = path.display().to_string();
        Ok(source
            .map_err(Error::io(&path))?
            .map(|source| NamedSource { name, source }))
    }

    /// The names of the files in one of its homes, in order.
    pub(super) fn names(&self, home: RuleSet) -> Result<BTreeSet<String>> {
        let mut all = BTreeSet::new();
        for path in self.paths_of(home) {
            let names = match &self.origin {
                Backing::Disk(_) => list(&path),
                Backing::Storage(storage) => storage.list(&home.name()),
                Backing::Nowhere => Ok(Vec::new()),
            };
            all.extend(names.map_err(Error::io(&path))?);
        }
        Ok(all)
    }
}

fn list(path: &Path) -> io::Result<Vec<String>> {
    match fs::read_dir(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => {
            (entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into()))).collect()
        }
    }
}

impl std::fmt::Debug for Folder {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Folder").field(&self.path).finish()
    }
}
