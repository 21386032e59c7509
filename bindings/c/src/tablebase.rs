//! The handle.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

use mlyn::{Notation, Rules, Tablebase, TablebaseOptions};

use crate::options::MlynOptions;
use crate::settings::{MlynSetting, Setup};
use crate::status::{Failure, MlynError, MlynError2, MlynStatus, guard, required};
use crate::{list, text};

/// The tables of one variant, and a cache. Any number of threads may use one at the same time.
pub struct MlynTablebase {
    pub(crate) tables: Tablebase,
    pub(crate) notation: Notation,
}

impl Setup {
    /// A handle on the tables that `open` finds.
    pub(crate) fn open(
        self,
        open: impl FnOnce(TablebaseOptions, Rules) -> mlyn::Result<Tablebase>,
    ) -> mlyn::Result<Box<MlynTablebase>> {
        let (tables, notation) = (open(self.options, self.rules)?, self.notation);
        Ok(Box::new(MlynTablebase { tables, notation }))
    }
}

impl MlynTablebase {
    /// The rules, for a call whose position has no count, and so would be wrong under a clock.
    #[inline]
    pub(crate) fn rules_without_count(&self) -> Result<Rules, Failure> {
        let rules = self.tables.rules();
        if rules.clock().is_none() && rules.endgame_clock().is_none() {
            return Ok(rules);
        }
        let cause = "these rules have a clock, but an MlynPosition has no count; use MlynPosition2";
        Err(Failure::input(cause.into()))
    }
}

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
        let (tables, notation) = (settings.open(path(db)?, rules)?, Notation::Grid);
        tablebase.write(Box::new(MlynTablebase { tables, notation }));
        Ok(())
    })
}

/// `mlyn_open` with any rule switch and any option: `count` settings, which are applied in order.
///
/// `settings` may be null if `count` is 0.
///
/// # Safety
///
/// `settings` has `count` items. Their strings, `db` and `variant` end in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_open2(
    db: *const c_char,
    variant: *const c_char,
    settings: *const MlynSetting,
    count: u32,
    tablebase: Option<&mut MaybeUninit<Box<MlynTablebase>>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        // SAFETY: the caller promises strings, and they are not kept beyond the call.
        let (db, setup) = unsafe {
            (
                text::read("db", db)?,
                Setup::read(variant, settings, count)?,
            )
        };
        let tablebase = required("tablebase", tablebase)?;
        let db = path(db)?;
        tablebase.write(setup.open(|options, rules| options.open(db, rules))?);
        Ok(())
    })
}

/// `mlyn_open2` for `db_count` databases as one. Each file is read from the first that has it.
///
/// # Safety
///
/// `dbs` has `db_count` strings that end in NUL. The rest is as for `mlyn_open2`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mlyn_open_several2(
    dbs: *const *const c_char,
    db_count: u32,
    variant: *const c_char,
    settings: *const MlynSetting,
    count: u32,
    tablebase: Option<&mut MaybeUninit<Box<MlynTablebase>>>,
    error: Option<&mut MaybeUninit<MlynError2>>,
) -> MlynStatus {
    guard(error, || {
        // SAFETY: the caller promises both lists, and they are not kept beyond the call.
        let (dbs, setup) = unsafe {
            (
                list::read("dbs", dbs, db_count)?,
                Setup::read(variant, settings, count)?,
            )
        };
        let tablebase = required("tablebase", tablebase)?;
        let mut paths = Vec::new();
        for (index, &db) in dbs.iter().enumerate() {
            // SAFETY: the caller promises a string, and it is not kept beyond the call.
            paths.push(path(unsafe { text::read(&format!("dbs[{index}]"), db) }?)?);
        }
        tablebase.write(setup.open(|options, rules| options.open_several(paths, rules))?);
        Ok(())
    })
}

/// Frees a handle, which no other thread may be using. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_close(tablebase: Option<Box<MlynTablebase>>) {
    guard(None::<&mut MaybeUninit<MlynError>>, || {
        drop(tablebase);
        Ok(())
    });
}

/// Forgets the missing tables, open files, cached pages and proofs, so that new tables are found.
#[unsafe(no_mangle)]
pub extern "C" fn mlyn_refresh(
    tablebase: Option<&MlynTablebase>,
    error: Option<&mut MaybeUninit<MlynError>>,
) -> MlynStatus {
    guard(error, || {
        required("tablebase", tablebase)?.tables.refresh();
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
