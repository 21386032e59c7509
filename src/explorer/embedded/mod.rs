//! The explorer's answers inside another program, such as a page's own worker.

mod shared_books;
mod survey;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value as Json, json};

use super::api::{Backend, Pace, Problem, Reporter, Route, Tables};
use crate::game::quote;
use crate::index::TableId;
use crate::store::Folder;
use crate::{Error, ErrorKind, Notation, Result, Rules, Storage, Tablebase, TablebaseOptions};
use shared_books::SharedBooks;

/// The answers of `mlyn serve`, with no server. It starts no thread and reads no clock, so it
/// runs in WebAssembly.
///
/// The storage need not list its tables, and may fail with `WouldBlock`; an answer is final only
/// if it did not. The books in its folder `books` serve every rule set, as built-in ones do.
///
/// ```
/// # use std::io;
/// use std::ops::ControlFlow;
/// use mlyn::{ByteSource, Explorer, Storage, TablebaseOptions};
/// # struct Assets;
/// # impl Storage for Assets {
/// #     fn open(&self, _: &str, _: &str) -> io::Result<Option<Box<dyn ByteSource>>> { Ok(None) }
/// #     fn list(&self, _: &str) -> io::Result<Vec<String>> { Ok(Vec::new()) }
/// # }
/// let explorer = Explorer::new(Assets, TablebaseOptions::new());
/// let target = "/api/probe?variant=nine&position=a1,d1,g1+b2,c3,d3+w+x";
/// let json = explorer.call(target, b"", |_| ControlFlow::Continue(()))?;
/// assert!(json.contains(r#""outcome":"win","plies":1"#));
/// # Ok::<(), mlyn::Error>(())
/// ```
pub struct Explorer {
    storage: Arc<dyn Storage>,
    options: TablebaseOptions,
    /// That of the rule set that was used last.
    opened: Mutex<Option<Arc<Tablebase>>>,
}

impl Explorer {
    /// Nothing is read until it is needed. One rule set is open at a time, within `options`.
    pub fn new(storage: impl Storage + 'static, options: TablebaseOptions) -> Explorer {
        Explorer {
            storage: Arc::new(storage),
            options: options.search_unasked(false),
            opened: Mutex::default(),
        }
    }

    /// The JSON that the server sends for `target`, a path with its query.
    ///
    /// `/api/probe` is stable. The other paths belong to the page of the same release, and so do
    /// `body` and all reports but those of a search: `{"proved":3,"total":24,"positions":1024}`.
    /// A search has no limit of time, and ends when `listener` breaks.
    pub fn call(
        &self,
        target: &str,
        body: &[u8],
        listener: impl Fn(&str) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<String> {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let unknown = || Error::Input(format!("{} is not a route; try /api/probe", quote(path)));
        let route = Route::at(path).ok_or_else(unknown)?;
        let report: Reporter = Arc::new(move |news: Json| listener(&news.to_string()));
        let backend = Embedded {
            explorer: self,
            report: report.clone(),
        };
        Ok(route.answer(&backend, query, body, report)?.to_string())
    }

    /// The tablebase behind those answers, with the same caches.
    pub fn tablebase(&self, rules: Rules) -> Arc<Tablebase> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        opened.take_if(|open| open.rules().rule_set() != rules.rule_set());
        let open = || Arc::new(self.options.open_storage(self.with_books(rules), rules));
        opened.get_or_insert_with(open).clone()
    }

    /// The files of this game that the storage has, such as `nine/5-4-0-0.wdl`: all that a copy of
    /// it needs. Each name that a table of the game could have is tried.
    pub fn files(&self, rules: Rules) -> Result<Vec<String>> {
        let mut files = survey::files(&*self.storage, rules)?;
        files.extend(self.with_books(rules).paths()?);
        Ok(files)
    }

    fn with_books(&self, rules: Rules) -> SharedBooks {
        SharedBooks {
            storage: self.storage.clone(),
            rules: rules.rule_set(),
        }
    }
}

impl fmt::Debug for Explorer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (f.debug_struct("Explorer").field("options", &self.options)).finish_non_exhaustive()
    }
}

/// An explorer during one call.
struct Embedded<'a> {
    explorer: &'a Explorer,
    report: Reporter,
}

impl Backend for Embedded<'_> {
    fn defaults(&self) -> (Rules, Notation) {
        (Rules::NINE, Notation::Grid)
    }

    fn tables(&self, rules: Rules) -> Result<Tables> {
        Ok(Tables {
            plain: self.explorer.tablebase(rules),
            edition: 0,
            pace: Pace::Reported,
        })
    }

    fn inventory(&self, rules: Rules) -> Result<(Folder, Vec<TableId>)> {
        let storage = &self.explorer.storage;
        let folder = Folder::in_storage(storage.clone(), rules.rule_set());
        Ok((folder, survey::tables(&**storage, rules)?))
    }

    fn problem(&self, _: Rules, error: &Error) -> Problem {
        if let Error::Damaged { file, .. } = error {
            // So that no copy of it is kept. The answer follows whether or not it is wanted.
            let _ = (self.report)(json!({ "damaged": file }));
        }
        let (message, command) = match error {
            Error::Missing {
                kind: ErrorKind::Unproved,
                ..
            } => (
                "The search ran out of time. It is quicker with fewer men in hand.".into(),
                None,
            ),
            Error::Missing {
                table,
                command,
                remedy,
                ..
            } => {
                let need = match remedy.by_search {
                    true => "the endgames".into(),
                    false => format!("table {table}"),
                };
                let message = format!("Some values need {need}. This site's owner can add that:");
                (message, Some(command.clone()))
            }
            _ => (error.to_string(), None),
        };
        Problem { message, command }
    }

    fn contents(&self) -> String {
        String::new()
    }
}
