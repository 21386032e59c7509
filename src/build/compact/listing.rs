//! The list of a folder's files, for a reader on a web server that cannot list them.

use std::path::Path;
use std::{fs, io};

use crate::store::StagedFile;
use crate::{Error, Result};

const NAME: &str = "index.txt";

/// Writes the names of the folder's other files into it, one a line and in order.
pub fn write_listing(folder: &Path) -> Result<()> {
    let name = |entry: io::Result<fs::DirEntry>| Ok(format!("{}\n", entry?.file_name().display()));
    let names = fs::read_dir(folder).and_then(|entries| entries.map(name).collect());
    let mut names: Vec<String> = names.map_err(Error::io(folder))?;
    names.retain(|name| !name.starts_with(NAME));
    names.sort_unstable();
    let mut staged = StagedFile::create(&folder.join(NAME))?;
    staged.write(names.concat().as_bytes())?;
    staged.commit()
}
