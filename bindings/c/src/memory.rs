//! Tables that are in memory, such as an app's packaged assets.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use crate::list;
use crate::settings::{MlynSetting, Setup};
use crate::status::{MlynError2, MlynStatus, guard, required};
use crate::tablebase::MlynTablebase;

/// The contents of one file of a database. They say which file it is.
#[repr(C)]
pub struct MlynFile {
    /// Its bytes, at any alignment.
    pub data: *const c_void,
    /// How many there are.
    pub size: u64,
}

/// `mlyn_open2` for `file_count` files in memory, in any order: tables, their distances, and books.
///
/// Their bytes are not copied. An error calls a file "byte slice N", counting from 0.
///
/// # Safety
///
/// `files` has `file_count` items, whose bytes stay as they are until `mlyn_close`. The list itself
/// is not kept. The rest is as for `mlyn_open2`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_open_memory2(
    files: *const MlynFile,
    file_count: u32,
    variant: *const c_char,
    settings: *const MlynSetting,
    count: u32,
    tablebase: Option<&mut MaybeUninit<Box<MlynTablebase>>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        // SAFETY: the caller promises both lists, and they are not kept beyond the call.
        let (files, setup) = unsafe {
            (
                list::read("files", files, file_count)?,
                Setup::read(variant, settings, count)?,
            )
        };
        let tablebase = required("tablebase", tablebase)?;
        let mut contents: Vec<&'static [u8]> = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let name = format!("files[{index}].data");
            // SAFETY: the caller keeps them until the handle is closed, and only that holds them.
            contents.push(unsafe { list::read(&name, file.data.cast(), file.size) }?);
        }
        tablebase.write(setup.open(|options, rules| options.open_bytes(contents, rules))?);
        Ok(())
    })
}
