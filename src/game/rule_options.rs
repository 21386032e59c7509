//! Rules as people choose them: perhaps a variant, and some switches.

use super::rules::Rules;
use super::switch::Switch;
use crate::Result;

/// The rules that were asked for, apart from those that were left to a default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleOptions {
    /// The variant, if one was named.
    pub variant: Option<Rules>,
    /// The bits of the switches that were set, and their settings.
    mask: u32,
    bits: u32,
}

impl RuleOptions {
    /// Every name that [`set`](Self::set) takes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        ["variant"]
            .into_iter()
            .chain(Switch::ALL.iter().map(Switch::name))
    }

    /// Sets `variant`, or a switch.
    pub fn set(&mut self, name: &str, setting: &str) -> Result<()> {
        if name == "variant" {
            self.variant = Some(setting.parse()?);
            return Ok(());
        }
        let switch = Switch::named(name)?;
        self.bits = self.bits & !switch.mask | switch.bits_of(setting)?;
        self.mask |= switch.mask;
        Ok(())
    }

    /// Whether a switch was set.
    pub fn sets(&self, switch: &Switch) -> bool {
        self.mask & switch.mask != 0
    }

    /// The rules that these options select, with `default` where no variant was named.
    pub fn applied_to(&self, default: Rules) -> Result<Rules> {
        self.variant
            .unwrap_or(default)
            .with_bits(self.mask, self.bits)
    }
}
