//! The C interface. cbindgen makes `include/mlyn.h` from the public items and their comments.
//!
//! Pointers arrive as `Option<&T>`, so that null is a case to handle, and outputs as
//! `MaybeUninit`. What C can fill in holds only integers, as any bits are a valid integer. So
//! `unsafe` is needed only to read a C string, list or file, to call back, and for `no_mangle`, which is sound because every
//! exported name begins with `mlyn_`.

mod list;
pub mod memory;
pub mod options;
pub mod play;
pub mod position;
pub mod position2;
pub mod probe;
pub mod probe2;
pub mod search;
pub mod settings;
pub mod status;
pub mod tablebase;
mod text;
