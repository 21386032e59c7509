//! Sanmill's options, and the rules that they select.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::Rules;
use crate::game::quote;

/// The values that an option takes.
#[derive(Clone, Copy)]
enum Kind {
    Check,
    Spin(u32, u32),
}

use Kind::{Check, Spin};

const MEN: &str = "PiecesCount";
const DIAGONALS: &str = "HasDiagonalLines";
const FLYING: &str = "MayFly";
const LASKER: &str = "MayMoveInPlacingPhase";
const NO_RETURN: &str = "RestrictRepeatedMillsFormation";
const FULL_BOARD: &str = "BoardFullAction";
const MOVE_LIMIT: &str = "NMoveRule";
const ENDGAME_LIMIT: &str = "EndgameNMoveRule";
const REPETITION: &str = "ThreefoldRepetitionRule";
const MOVE_TIME: &str = "MoveTimeMs";
const STRICT: &str = "StrictFailurePolicy";
/// The values of `BoardFullAction` under which the game ends.
const WHITE_LOSES: u32 = 0;
const DRAWN: u32 = 4;

/// The options that may be changed, with Sanmill's defaults. Switches are 0 or 1.
const FREE: [(&str, Kind, u32); 11] = [
    (MEN, Spin(3, 12), 9),
    (DIAGONALS, Check, 0),
    (FLYING, Check, 1),
    (LASKER, Check, 0),
    (NO_RETURN, Check, 0),
    (FULL_BOARD, Spin(0, 4), WHITE_LOSES),
    (MOVE_LIMIT, Spin(0, 200), 100),
    (ENDGAME_LIMIT, Spin(0, 200), 100),
    (REPETITION, Check, 1),
    (MOVE_TIME, Spin(0, 60_000), 1000),
    (STRICT, Check, 0),
];

/// The rules that are solved for one value only.
const FIXED: [(&str, Kind, u32); 12] = [
    ("flyPieceCount", Spin(3, 4), 3),
    ("PiecesAtLeastCount", Spin(3, 5), 3),
    ("StalemateAction", Spin(0, 5), 0),
    ("MillFormationActionInPlacingPhase", Spin(0, 5), 0),
    ("MayRemoveMultiple", Check, 0),
    ("MayRemoveFromMillsAlways", Check, 0),
    ("OneTimeUseMill", Check, 0),
    ("IsDefenderMoveFirst", Check, 0),
    ("StopPlacingWhenTwoEmptySquares", Check, 0),
    ("CustodianCaptureEnabled", Check, 0),
    ("InterventionCaptureEnabled", Check, 0),
    ("LeapCaptureEnabled", Check, 0),
];

/// How the options begin that tune Sanmill's own search, or a capture rule that is off.
const IGNORED: &str = "threads hash clearhash ponder multipv skilllevel aiislazy idsenabled \
    depthextension moveoverhead slowmover nodestime shuffling strictrefereeprofile uselazysmp \
    algorithm drawonhumanexperience useperfectdatabase perfectdatabase patch trap searchshuffleseed \
    considermobility focusonblockingpaths developermode maxquiescencedepth evalweights \
    custodiancapture interventioncapture leapcapture";

/// What the client has asked for.
#[derive(Clone, Debug)]
pub(super) struct Options {
    values: BTreeMap<&'static str, u32>,
    pub database: PathBuf,
}

fn key(name: &str) -> String {
    name.replace([' ', '\t', '_'], "").to_ascii_lowercase()
}

impl Kind {
    fn show(self, value: u32) -> String {
        match self {
            Check => (value != 0).to_string(),
            Spin(..) => value.to_string(),
        }
    }

    fn read(self, name: &str, text: &str) -> Result<u32, String> {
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

impl Options {
    pub fn new(database: PathBuf, rules: Rules) -> Options {
        let defaults = FREE.iter().chain(&FIXED);
        let mut options = Options {
            values: defaults.map(|&(name, _, value)| (name, value)).collect(),
            database,
        };
        options.select(rules);
        options
    }

    fn select(&mut self, rules: Rules) {
        let can_fill = rules.men() == 12;
        self.values.extend([
            (MEN, rules.men().into()),
            (DIAGONALS, rules.diagonals().into()),
            (FLYING, rules.flying().into()),
            (LASKER, rules.moves_while_placing().into()),
            (NO_RETURN, rules.no_return().into()),
            (FULL_BOARD, if can_fill { DRAWN } else { WHITE_LOSES }),
        ]);
    }

    fn is_on(&self, name: &str) -> bool {
        self.values[name] != 0
    }

    /// The lines that answer `uci`.
    pub fn declarations(&self) -> Vec<String> {
        let declare = |&(name, kind, _): &(&str, Kind, u32)| {
            let default = kind.show(self.values[name]);
            match kind {
                Check => format!("option name {name} type check default {default}"),
                Spin(least, most) => {
                    format!("option name {name} type spin default {default} min {least} max {most}")
                }
            }
        };
        let database = self.database.to_string_lossy().replace(['\n', '\r'], " ");
        let mut lines: Vec<String> = FREE.iter().chain(&FIXED).map(declare).collect();
        lines.push(format!(
            "option name Database type string default {database}"
        ));
        lines
    }

    /// Sets an option, and says whether it is one of the rules.
    pub fn set(&mut self, name: &str, text: &str) -> Result<bool, String> {
        let wanted = match key(name).as_str() {
            "piececount" => key(MEN),
            "movetime" => {
                let seconds = Spin(0, 60).read("MoveTime", text)?;
                self.values.insert(MOVE_TIME, 1000 * seconds);
                return Ok(false);
            }
            "database" if text.is_empty() => return Err("Database takes a folder".into()),
            "database" => {
                self.database = text.into();
                return Ok(false);
            }
            "variant" | "ucivariant" => {
                self.select(Rules::variant(text).map_err(|error| error.to_string())?);
                return Ok(true);
            }
            other => other.into(),
        };
        match (FREE.iter().chain(&FIXED)).find(|(known, ..)| key(known) == wanted) {
            Some(&(name, kind, _)) => {
                self.values.insert(name, kind.read(name, text)?);
                Ok(name != MOVE_TIME && name != STRICT)
            }
            None if IGNORED.split(' ').any(|start| wanted.starts_with(start)) => Ok(false),
            None => Err(format!("unknown option: {}", quote(name))),
        }
    }

    /// The rules that are played: those asked for, less any that are refused.
    pub fn rules(&self) -> Rules {
        let base = match self.is_on(LASKER) {
            true => Rules::LASKER,
            false => Rules::NINE,
        };
        let rules = (base.with_flying(self.is_on(FLYING))).with_diagonals(self.is_on(DIAGONALS));
        let rules = rules.with_men(self.values[MEN] as u8).unwrap_or(rules);
        rules.with_no_return(self.is_on(NO_RETURN)).unwrap_or(rules)
    }

    pub fn is_strict(&self) -> bool {
        self.is_on(STRICT)
    }

    /// The time for a `go` without limits, in milliseconds.
    pub fn move_time(&self) -> Option<u64> {
        Some(self.values[MOVE_TIME].into()).filter(|&time| time > 0)
    }

    /// A message for each rule that was asked for and is not solved.
    pub fn refusals(&self) -> Vec<String> {
        let refuse = |name: &str, asked: &str, played: &str| {
            format!("refused: {name} {asked} is not supported; mlyn plays {name} {played}")
        };
        let mut refusals = Vec::new();
        for (name, kind, solved) in FIXED {
            if self.values[name] != solved {
                refusals.push(refuse(
                    name,
                    &kind.show(self.values[name]),
                    &kind.show(solved),
                ));
            }
        }
        let full_board = self.values[FULL_BOARD];
        if full_board != WHITE_LOSES && full_board != DRAWN {
            refusals.push(refuse(FULL_BOARD, &full_board.to_string(), "4"));
        }
        if self.is_on(LASKER) && self.is_on(NO_RETURN) {
            refusals.push(refuse(NO_RETURN, &format!("with {LASKER}"), "false"));
        }
        refusals
    }

    /// A message for each way in which the client's game differs from the one that is played.
    pub fn warnings(&self) -> Vec<String> {
        let [limit, endgame] = [MOVE_LIMIT, ENDGAME_LIMIT].map(|name| self.values[name]);
        let mut warnings = Vec::new();
        if limit + endgame > 0 {
            warnings.push(format!(
                "mlyn knows no move limit ({MOVE_LIMIT} {limit}, {ENDGAME_LIMIT} {endgame}), so a \
                 long win may be a draw under it"
            ));
        }
        if self.is_on(REPETITION) {
            warnings.push(format!(
                "mlyn knows no repetition rule ({REPETITION}), and never claims that draw"
            ));
        }
        if self.values[MEN] == 12 && self.values[FULL_BOARD] == WHITE_LOSES {
            warnings.push(format!(
                "mlyn plays a full board as a draw, where {FULL_BOARD} 0 makes it a loss for White"
            ));
        }
        if self.rules().no_return() {
            warnings.push(format!(
                "Sanmill lifts the ban of {NO_RETURN} when the second mill has lost a man, and \
                 mlyn does not; it accepts such a move, but neither plays nor expects it"
            ));
        }
        warnings
    }
}
