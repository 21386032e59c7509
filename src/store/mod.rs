//! From bytes, read by range, to a table's true values; and writing those files.
//!
//! docs/format.md gives the format.

pub mod book;
mod codec;
pub mod compact;
mod disk;
mod file;
mod folder;
mod header;
#[cfg(feature = "mmap")]
mod map;
mod missing;
mod named;
mod page;
mod source;
mod table;
#[cfg(feature = "generate")]
mod write;

pub use codec::Codec;
pub use disk::Access;
pub use file::TableFile;
pub use folder::Folder;
pub use header::{Hashes, Header, Part};
#[cfg(feature = "mmap")]
pub use map::address_space_limit;
pub use missing::{game_of, missing, missing_distances, missing_endgames, unproved};
pub use named::NamedSource;
pub use page::{Distances, Outcomes, PAGE_SLOTS, page_count, page_hash, page_slots, table_hash};
pub use source::{ByteSource, Storage};
pub use table::Table;
#[cfg(feature = "generate")]
pub use write::{Compression, Compressor, FileWriter, StagedFile, sync_folder_of};
