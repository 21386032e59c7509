//! What the answers need from whoever keeps the tables: a server, or a page's own worker.

use serde::Serialize;

use super::tables::Tables;
use crate::index::TableId;
use crate::store::Folder;
use crate::{Error, Notation, Result, Rules};

/// Why a value is unknown, and the command that mends that, if one does.
#[derive(Serialize)]
pub struct Problem {
    pub message: String,
    pub command: Option<String>,
}

pub trait Backend {
    /// What holds for a request that does not say otherwise.
    fn defaults(&self) -> (Rules, Notation);
    fn tables(&self, rules: Rules) -> Result<Tables>;
    /// The tables that are there, and where to read their headers.
    fn inventory(&self, rules: Rules) -> Result<(Folder, Vec<TableId>)>;
    fn problem(&self, rules: Rules, error: &Error) -> Problem;
    /// What the whole database holds, in words.
    fn contents(&self) -> String;
}
