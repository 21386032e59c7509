//! The settings of `mlyn_open2`. Those of the rules are the library's table of switches.

use std::ffi::c_char;

use mlyn::{Access, Notation, Rules, Switch, TablebaseOptions};

use crate::status::Failure;
use crate::{list, text};

const OPTIONS: &str = "access, books, cache-bytes, notation, search-bytes";

/// A rule switch as on the command line, such as {"clock", "40"}, or one of these options:
///
///     access        "map" (the default), or "read" so that a file cut in place is only an error
///     books         "on" (the default) or "off"
///     cache-bytes   the most memory that decoded pages may keep; 256 MiB by default
///     notation      "grid" (the default) or "rings", for parsing positions and naming moves
///     search-bytes  the memory in which searches keep their proofs; 128 MiB by default
#[repr(C)]
pub struct MlynSetting {
    /// The switch or option.
    pub name: *const c_char,
    /// A word, or a number in decimal digits.
    pub value: *const c_char,
}

/// What a variant and its settings ask for.
pub(crate) struct Setup {
    pub rules: Rules,
    pub options: TablebaseOptions,
    pub notation: Notation,
}

impl Setup {
    /// # Safety
    ///
    /// `settings` is null or has `count` items. Their strings and `variant` are null or end in NUL.
    pub unsafe fn read(
        variant: *const c_char,
        settings: *const MlynSetting,
        count: u32,
    ) -> Result<Setup, Failure> {
        // SAFETY: the caller promises each string, and none is kept beyond the call.
        let word = |name: &str, pointer| text::utf8(name, unsafe { text::read(name, pointer) }?);
        let mut rules = Rules::variant(word("variant", variant)?)?;
        let (mut options, mut notation) = (TablebaseOptions::new(), Notation::Grid);
        // SAFETY: the caller promises this many items.
        let settings = unsafe { list::read("settings", settings, count) }?;
        for (index, setting) in settings.iter().enumerate() {
            let name = word(&format!("settings[{index}].name"), setting.name)?;
            let value = word(&format!("settings[{index}].value"), setting.value)?;
            match Switch::named(name) {
                Ok(switch) => rules = rules.with_setting(switch.name(), value)?,
                Err(_) if name.trim().eq_ignore_ascii_case("notation") => {
                    notation = value.parse()?
                }
                Err(unknown) => {
                    options = with_option(options, name, value)?.ok_or_else(|| {
                        Failure::input(format!("{unknown}; the options are {OPTIONS}"))
                    })?
                }
            }
        }
        Ok(Setup {
            rules,
            options,
            notation,
        })
    }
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
