//! The settings of `mlyn_open`.

use mlyn::{Rules, TablebaseOptions};

use crate::status::{Failure, zeroed};

/// A switch that is left as it is.
pub const MLYN_DEFAULT: u8 = 0;
/// A switch that is turned on.
pub const MLYN_ON: u8 = 1;
/// A switch that is turned off.
pub const MLYN_OFF: u8 = 2;

/// The settings of `mlyn_open`. Zero it first: 0 is the default of every field.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MlynOptions {
    /// The most memory that decoded pages may keep; 0 for 256 MiB.
    pub cache_bytes: u64,
    /// The men that each side starts with, 3 to 12; 0 for the variant's.
    pub men: u8,
    /// A switch: whether a side with three men may move to any empty point.
    pub flying: u8,
    /// A switch: whether lines join the rings' corners.
    pub diagonals: u8,
    /// A switch: whether a man that slid from one mill into another is barred from sliding back.
    pub no_return: u8,
    /// A switch: whether the opening books answer where a table is missing. On by default.
    pub books: u8,
    /// Room for later settings. It must be zero.
    pub reserved: [u8; 19],
}

impl MlynOptions {
    pub(crate) fn rules(&self, variant: &str) -> Result<Rules, Failure> {
        let base = Rules::variant(variant)?;
        let men = if self.men == 0 { base.men() } else { self.men };
        Ok(base
            .with_flying(switch("flying", self.flying, base.flying())?)
            .with_diagonals(switch("diagonals", self.diagonals, base.diagonals())?)
            .with_no_return(switch("no_return", self.no_return, base.no_return())?)?
            .with_men(men)?)
    }

    pub(crate) fn settings(&self) -> Result<TablebaseOptions, Failure> {
        zeroed("options", &self.reserved)?;
        let settings = TablebaseOptions::new().books(switch("books", self.books, true)?);
        Ok(match self.cache_bytes {
            0 => settings,
            bytes => settings.cache_bytes(bytes),
        })
    }
}

fn switch(name: &str, setting: u8, default: bool) -> Result<bool, Failure> {
    match setting {
        MLYN_DEFAULT => Ok(default),
        MLYN_ON => Ok(true),
        MLYN_OFF => Ok(false),
        _ => Err(Failure::input(format!(
            "options.{name} is {setting}, not MLYN_DEFAULT, MLYN_ON or MLYN_OFF"
        ))),
    }
}
