//! The table files: their header, their pages, and how they are read and written.
//!
//! docs/format.md gives the format.

mod file;
mod folder;
mod header;
mod map;
mod page;
#[cfg(feature = "generate")]
mod write;

pub use file::{Bytes, TableFile};
pub use folder::Folder;
pub use header::{Hashes, Header, Part, REPAIR};
pub use page::{Depths, Outcomes, PAGE_SLOTS, page_count, page_hash, page_slots, table_hash};
#[cfg(feature = "generate")]
pub use write::{Compressor, Effort, FileWriter, StagedFile};
