//! The block of `Name = value` options that Sanmill's bug reports put above the moves.

use super::main_line::at_line;
use crate::game::quote;
use crate::{Result, Rules, Switch};

const MOVES_WHILE_PLACING: &str = "MayMoveInPlacingPhase";
const FULL_BOARD: &str = "BoardFullAction";

/// The settings of a switch, by Sanmill's values for them. Numbers that are not listed stay.
type Translation = &'static [(&'static str, &'static str)];
const ON_OFF: Translation = &[("1", "on"), ("0", "off")];

/// Sanmill's options that are our switches.
const SWITCHES: [(&str, &str, Translation); 7] = [
    ("PiecesCount", "men", &[]),
    ("HasDiagonalLines", "diagonals", ON_OFF),
    ("MayFly", "flying", ON_OFF),
    (
        "RestrictRepeatedMillsFormation",
        "no-return",
        &[("1", "sanmill"), ("0", "off")],
    ),
    ("NMoveRule", "clock", &[("0", "off")]),
    ("EndgameNMoveRule", "endgame-clock", &[("0", "off")]),
    (
        "IsWhiteLoseButNotDrawWhenBoardFull",
        "full-board",
        &[("1", "loss"), ("0", "draw")],
    ),
];

/// Its rules of which we play one value, some under their older names.
const FIXED: [(&str, &str); 18] = [
    ("FlyPieceCount", "3"),
    ("PiecesAtLeastCount", "3"),
    ("StalemateAction", "0"),
    ("MillFormationActionInPlacingPhase", "0"),
    ("MayRemoveMultiple", "0"),
    ("MayRemoveFromMillsAlways", "0"),
    ("OneTimeUseMill", "0"),
    ("IsDefenderMoveFirst", "0"),
    ("StopPlacingWhenTwoEmptySquares", "0"),
    ("CustodianCaptureEnabled", "0"),
    ("InterventionCaptureEnabled", "0"),
    ("LeapCaptureEnabled", "0"),
    ("EnableCustodianCapture", "0"),
    ("EnableInterventionCapture", "0"),
    ("EnableLeapCapture", "0"),
    ("HasBannedLocations", "0"),
    ("MayOnlyRemoveUnplacedPieceInPlacingPhase", "0"),
    ("IsLoseButNotChangeSideWhenNoWay", "1"),
];

/// A value as the number that Sanmill's engine has for it. Its app writes `Type.name`.
fn numeric(value: &str) -> String {
    let value = value
        .trim_end_matches([';', ','])
        .trim()
        .to_ascii_lowercase();
    match value.rsplit('.').next().unwrap_or(&value) {
        "true" | "on" | "yes" => "1".into(),
        "false" | "off" | "no" => "0".into(),
        "firstplayerlose" | "endwithstalemateloss" | "removeopponentspiecefromboard" => "0".into(),
        "agreetodraw" => "4".into(),
        _ => value,
    }
}

/// The rules of a `Variant` tag, or else Sanmill's own, as these tags change them.
/// Only what is written counts: no clock is assumed.
pub(super) fn applied_to<'a>(
    variant: Option<Rules>,
    tags: impl Iterator<Item = (&'a str, &'a str, u32)>,
) -> Result<Option<Rules>> {
    let (mut rules, mut full_board) = (variant, None);
    for (name, written, line) in tags {
        let (value, before) = (numeric(written), rules.unwrap_or(Rules::NINE));
        let is_named = |known: &str| known.eq_ignore_ascii_case(name);
        let refuse = move || {
            let cause = "is a rule that mlyn does not play, so its values would be wrong";
            at_line(line, format!("{name} = {} {cause}", quote(written)))
        };
        if let Some((_, switch, words)) = SWITCHES.iter().find(|(known, ..)| is_named(known)) {
            let word = words.iter().find(|(theirs, _)| *theirs == value);
            let setting = word.map_or(value.as_str(), |(_, ours)| ours);
            let changed = before.with_setting(switch, setting);
            rules = Some(changed.map_err(|error| at_line(line, format!("{name}: {error}")))?);
        } else if is_named(MOVES_WHILE_PLACING) {
            let base = [("0", Rules::NINE), ("1", Rules::LASKER)]
                .into_iter()
                .find(|(v, _)| *v == value);
            let copy = |to: Rules, switch: &Switch| {
                to.with_setting(switch.name(), &before.setting(switch))
            };
            let changed = Switch::ALL
                .iter()
                .try_fold(base.ok_or_else(refuse)?.1, copy);
            rules = Some(changed.map_err(|error| at_line(line, error))?);
        } else if is_named(FULL_BOARD) {
            full_board = Some((value, refuse));
        } else if FIXED
            .iter()
            .any(|&(known, ours)| is_named(known) && ours != value)
        {
            return Err(refuse());
        }
    }
    let is_set = rules != variant || full_board.is_some();
    let Some(mut rules) = rules.filter(|_| is_set) else {
        return Ok(variant);
    };
    // Switches that change nothing are left off, so that the rules have their usual name and book.
    match full_board {
        _ if rules.men() < 12 => rules = rules.with_setting("full-board", "draw")?,
        Some((value, _)) if value == "0" => rules = rules.with_setting("full-board", "loss")?,
        Some((value, _)) if value == "4" => rules = rules.with_setting("full-board", "draw")?,
        Some((_, refuse)) => return Err(refuse()),
        None => {}
    }
    if (rules.clock().zip(rules.endgame_clock())).is_some_and(|(clock, endgame)| clock <= endgame) {
        rules = rules.with_endgame_clock(None)?;
    }
    Ok(Some(rules))
}
