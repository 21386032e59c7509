//! The settings of `mlyn_open2`. Those of the rules are the library's table of switches.

use std::ffi::c_char;

use mlyn::{Access, Rules, Switch, TablebaseOptions};

use crate::status::{Failure, required};
use crate::text;

const OPTIONS: &str = "access, books, cache-bytes, search-bytes";

/// A rule switch as on the command line, such as {"clock", "40"}, or one of these options:
///
///     access        "map" (the default), or "read" so that a file cut in place is only an error
///     books         "on" (the default) or "off"
///     cache-bytes   the most memory that decoded pages may keep; 256 MiB by default
///     search-bytes  the memory in which searches keep their proofs; 128 MiB by default
#[repr(C)]
pub struct MlynSetting {
    /// The switch or option.
    pub name: *const c_char,
    /// A word, or a number in decimal digits.
    pub value: *const c_char,
}

/// The rules and options that some settings make of a variant.
///
/// # Safety
///
/// `list` is null or has `count` items, whose strings are null or end in NUL.
pub(crate) unsafe fn read(
    mut rules: Rules,
    list: *const MlynSetting,
    count: u32,
) -> Result<(Rules, TablebaseOptions), Failure> {
    let mut options = TablebaseOptions::new();
    for index in 0..count as usize {
        let list = required("settings", Some(list).filter(|list| !list.is_null()))?;
        // SAFETY: the caller promises this item.
        let setting = unsafe { &*list.add(index) };
        let field = |name, pointer| {
            let name = format!("settings[{index}].{name}");
            // SAFETY: the caller promises a string, and it is not kept beyond the call.
            text::utf8(&name, unsafe { text::read(&name, pointer) }?)
        };
        let (name, value) = (field("name", setting.name)?, field("value", setting.value)?);
        match Switch::named(name) {
            Ok(switch) => rules = rules.with_setting(switch.name(), value)?,
            Err(unknown) => {
                options = with_option(options, name, value)?.ok_or_else(|| {
                    Failure::input(format!("{unknown}; the options are {OPTIONS}"))
                })?
            }
        }
    }
    Ok((rules, options))
}

/// These options with one more, unless there is none of this name. Letter case, blanks and `_`
/// count as they do for switches.
fn with_option(
    options: TablebaseOptions,
    name: &str,
    value: &str,
) -> Result<Option<TablebaseOptions>, Failure> {
    let name = name.trim().to_ascii_lowercase().replace('_', "-");
    let value = value.trim().to_ascii_lowercase();
    let refusal = |choices| Failure::input(format!("{name}: write {choices}"));
    let bytes = || value.parse().map_err(|_| refusal("a number of bytes"));
    Ok(Some(match (name.as_str(), value.as_str()) {
        ("access", "map") => options.access(Access::Map),
        ("access", "read") => options.access(Access::Read),
        ("access", _) => return Err(refusal("map or read")),
        ("books", "on" | "off") => options.books(value == "on"),
        ("books", _) => return Err(refusal("on or off")),
        ("cache-bytes", _) => options.cache_bytes(bytes()?),
        ("search-bytes", _) => options.search_bytes(bytes()?),
        _ => return Ok(None),
    }))
}
