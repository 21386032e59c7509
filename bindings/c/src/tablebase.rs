//! The handle.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

use mlyn::Tablebase;

use crate::options::MlynOptions;
use crate::status::{Failure, MlynError, MlynStatus, guard, required};
use crate::text;

/// The tables of one variant, and a cache. Any number of threads may use one at the same time.
pub struct MlynTablebase(pub(crate) Tablebase);

// C cannot check the promise above, so Rust must.
const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<MlynTablebase>();
};

/// The library's version, such as "0.1.0". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Opens the database `db`, the folder given to `mlyn generate --db`. Files are read on first use.
///
/// `variant` is "nine", "nine-no-flying", "morabaraba", "eleven", "twelve" or "lasker". `options`
/// may be null. On Windows `db` is UTF-8. Give the handle to `mlyn_close` when it is done with.
///
/// # Safety
///
/// `db` and `variant` end in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_open(
    db: *const c_char,
    variant: *const c_char,
    options: Option<&MlynOptions>,
    tablebase: Option<&mut MaybeUninit<Box<MlynTablebase>>>,
    error: Option<&mut MaybeUninit<MlynError>>,
) -> MlynStatus {
    guard(error, || {
        // SAFETY: the caller promises strings, and they are not kept beyond the call.
        let (db, variant) = unsafe { (text::read("db", db)?, text::read("variant", variant)?) };
        let tablebase = required("tablebase", tablebase)?;
        let options = options.copied().unwrap_or_default();
        let settings = options.settings()?;
        let rules = options.rules(text::utf8("variant", variant)?)?;
        tablebase.write(Box::new(MlynTablebase(settings.open(path(db)?, rules)?)));
        Ok(())
    })
}

/// Frees a handle, which no other thread may be using. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_close(tablebase: Option<Box<MlynTablebase>>) {
    guard(None, || {
        drop(tablebase);
        Ok(())
    });
}

/// Forgets the missing tables, open files and cached pages, so that new tables are found.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_refresh(
    tablebase: Option<&MlynTablebase>,
    error: Option<&mut MaybeUninit<MlynError>>,
) -> MlynStatus {
    guard(error, || {
        required("tablebase", tablebase)?.0.refresh();
        Ok(())
    })
}

#[cfg(unix)]
fn path(bytes: &[u8]) -> Result<&Path, Failure> {
    use std::os::unix::ffi::OsStrExt;
    Ok(Path::new(std::ffi::OsStr::from_bytes(bytes)))
}

#[cfg(not(unix))]
fn path(bytes: &[u8]) -> Result<&Path, Failure> {
    text::utf8("db", bytes).map(Path::new)
}
