//! Sanmill's options and our few own: their names, values and defaults, and the switches that they stand for.

use crate::PlayOptions;
use crate::game::quote;

use Domain::{Check, Spin};

pub(super) const LASKER: &str = "MayMoveInPlacingPhase";
pub(super) const NO_RETURN: &str = "RestrictRepeatedMillsFormation";
pub(super) const FULL_BOARD: &str = "BoardFullAction";
pub(super) const CLOCK: &str = "NMoveRule";
pub(super) const ENDGAME_CLOCK: &str = "EndgameNMoveRule";
pub(super) const REPETITION: &str = "ThreefoldRepetitionRule";
pub(super) const MOVE_TIME: &str = "MoveTimeMs";
pub(super) const THREADS: &str = "Threads";
pub(super) const STRICT: &str = "StrictFailurePolicy";
pub(super) const SEED: &str = "Seed";
pub(super) const ESCAPE: &str = "LikeliestEscape";
pub(super) const EFFORT: &str = "Effort";

/// The values that an option takes. A check is held as 0 or 1.
#[derive(Clone, Copy)]
pub(super) enum Domain {
    Check,
    Spin(u32, u32),
}

/// What an option decides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// The switch of this name. The listed values stand for words, of which the first is selected,
    /// and any other for itself.
    Switch(&'static str, &'static [(u32, &'static str)]),
    /// A rule that is no switch.
    Rule,
    /// A rule that is solved for its default only.
    Unsolved,
    /// How the engine works, not the game.
    Conduct,
}

pub(super) struct SanmillOption {
    pub name: &'static str,
    pub domain: Domain,
    pub default: u32,
    pub effect: Effect,
}

const fn option(name: &'static str, domain: Domain, default: u32, effect: Effect) -> SanmillOption {
    SanmillOption {
        name,
        domain,
        default,
        effect,
    }
}

const ON_OFF: &[(u32, &str)] = &[(0, "off"), (1, "on")];
const READINGS: &[(u32, &str)] = &[(0, "off"), (1, "sanmill"), (1, "on")];
const RESULTS: &[(u32, &str)] = &[(0, "loss"), (4, "draw")];
const LIMITS: &[(u32, &str)] = &[(0, "off")];

#[rustfmt::skip]
pub(super) const OPTIONS: &[SanmillOption] = &[
    option("PiecesCount", Spin(3, 12), 9, Effect::Switch("men", &[])),
    option("HasDiagonalLines", Check, 0, Effect::Switch("diagonals", ON_OFF)),
    option("MayFly", Check, 1, Effect::Switch("flying", ON_OFF)),
    option(LASKER, Check, 0, Effect::Rule),
    option(NO_RETURN, Check, 0, Effect::Switch("no-return", READINGS)),
    option(FULL_BOARD, Spin(0, 4), 0, Effect::Switch("full-board", RESULTS)),
    option(CLOCK, Spin(0, 200), 100, Effect::Switch("clock", LIMITS)),
    option(ENDGAME_CLOCK, Spin(0, 200), 100, Effect::Switch("endgame-clock", LIMITS)),
    option(REPETITION, Check, 1, Effect::Rule),
    option(MOVE_TIME, Spin(0, 60_000), 1000, Effect::Conduct),
    option(THREADS, Spin(0, 512), 0, Effect::Conduct),
    option(STRICT, Check, 0, Effect::Conduct),
    option(SEED, Spin(0, i32::MAX as u32), 0, Effect::Conduct),
    option(ESCAPE, Check, 0, Effect::Conduct),
    option(EFFORT, Spin(0, i32::MAX as u32), PlayOptions::USUAL_EFFORT, Effect::Conduct),
    option("flyPieceCount", Spin(3, 4), 3, Effect::Unsolved),
    option("PiecesAtLeastCount", Spin(3, 5), 3, Effect::Unsolved),
    option("StalemateAction", Spin(0, 5), 0, Effect::Unsolved),
    option("MillFormationActionInPlacingPhase", Spin(0, 5), 0, Effect::Unsolved),
    option("MayRemoveMultiple", Check, 0, Effect::Unsolved),
    option("MayRemoveFromMillsAlways", Check, 0, Effect::Unsolved),
    option("OneTimeUseMill", Check, 0, Effect::Unsolved),
    option("IsDefenderMoveFirst", Check, 0, Effect::Unsolved),
    option("StopPlacingWhenTwoEmptySquares", Check, 0, Effect::Unsolved),
    option("CustodianCaptureEnabled", Check, 0, Effect::Unsolved),
    option("InterventionCaptureEnabled", Check, 0, Effect::Unsolved),
    option("LeapCaptureEnabled", Check, 0, Effect::Unsolved),
];

/// How the options begin that tune Sanmill's own search, or a capture rule that is off.
const IGNORED: &str = "hash clearhash ponder multipv skilllevel aiislazy idsenabled \
    depthextension moveoverhead slowmover nodestime shuffling strictrefereeprofile uselazysmp \
    algorithm drawonhumanexperience useperfectdatabase perfectdatabase patch trap searchshuffleseed \
    considermobility focusonblockingpaths developermode maxquiescencedepth evalweights \
    custodiancapture interventioncapture leapcapture";

/// A name as it is compared.
pub(super) fn key(name: &str) -> String {
    name.replace([' ', '\t', '_', '-'], "").to_ascii_lowercase()
}

pub(super) fn is_ignored(name: &str) -> bool {
    IGNORED.split(' ').any(|start| key(name).starts_with(start))
}

impl Domain {
    pub fn show(self, value: u32) -> String {
        match self {
            Check => (value != 0).to_string(),
            Spin(..) => value.to_string(),
        }
    }

    pub fn read(self, name: &str, text: &str) -> Result<u32, String> {
        let shown = quote(text);
        match (self, text.to_ascii_lowercase().as_str()) {
            (Check, "true" | "on" | "yes" | "1") => Ok(1),
            (Check, "false" | "off" | "no" | "0") => Ok(0),
            (Check, _) => Err(format!("{name} takes true or false, not {shown}")),
            (Spin(least, most), _) => (text.parse().ok())
                .filter(|value| (least..=most).contains(value))
                .ok_or_else(|| format!("{name} takes {least} to {most}, not {shown}")),
        }
    }
}

impl SanmillOption {
    pub fn named(name: &str) -> Option<&'static SanmillOption> {
        OPTIONS.iter().find(|option| key(option.name) == key(name))
    }

    /// The name under which its setting is kept: its switch's, if it has one.
    pub fn slot(&self) -> &'static str {
        match self.effect {
            Effect::Switch(switch, _) => switch,
            _ => self.name,
        }
    }

    fn words(&self) -> &'static [(u32, &'static str)] {
        match self.effect {
            Effect::Switch(_, words) => words,
            _ => &[],
        }
    }

    /// The setting that a value stands for. The switch may not take it.
    pub fn setting(&self, value: u32) -> String {
        let word = self.words().iter().find(|&&(listed, _)| listed == value);
        word.map_or_else(|| value.to_string(), |&(_, word)| word.into())
    }

    /// The value that stands for a setting.
    pub fn value(&self, setting: &str) -> u32 {
        let listed = self.words().iter().find(|&&(_, word)| word == setting);
        (listed.map(|&(value, _)| value).or(setting.parse().ok())).unwrap_or(self.default)
    }

    /// Its line in the answer to `uci`.
    pub fn declaration(&self, value: u32) -> String {
        let (name, default) = (self.name, self.domain.show(value));
        match self.domain {
            Check => format!("option name {name} type check default {default}"),
            Spin(least, most) => {
                format!("option name {name} type spin default {default} min {least} max {most}")
            }
        }
    }
}
