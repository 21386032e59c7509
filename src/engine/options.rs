//! What the client has asked for, and the rules that it selects.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::option_table::{
    CLOCK, Domain, EFFORT, ENDGAME_CLOCK, ESCAPE, Effect, FULL_BOARD, LASKER, MOVE_TIME, NO_RETURN,
    OPTIONS, REPETITION, SEED, STRICT, SanmillOption, THREADS, is_ignored, key,
};
use crate::game::quote;
use crate::{FullBoard, NoReturn, PlayOptions, Rules, Switch};

/// The switches that Sanmill has on by default, and a variant has not.
const CLOCK_SWITCHES: [&str; 2] = ["clock", "endgame-clock"];
/// Well under what one core does.
const EFFORT_A_MILLISECOND: u128 = 2_000;
/// What UCI writes for an empty text.
const NO_TEXT: &str = "<empty>";

/// What setting an option has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Changed {
    Rule,
    Database,
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct EngineOptions {
    /// The setting of each switch, and of each of Sanmill's options that stands for none.
    settings: BTreeMap<&'static str, String>,
    /// Whether a clock was named. Until then Sanmill's default guides play, but ends no game.
    clocks_bind: bool,
    /// Whether Lasker Morris was asked for in Sanmill's words, and so as Sanmill plays it.
    is_sanmills_lasker: bool,
    pub database: PathBuf,
}

impl EngineOptions {
    pub fn new(database: PathBuf, rules: Rules) -> EngineOptions {
        let defaults =
            (OPTIONS.iter()).map(|option| (option.slot(), option.setting(option.default)));
        let mut options = EngineOptions {
            settings: defaults.collect(),
            clocks_bind: rules != rules.without_clocks(),
            is_sanmills_lasker: false,
            database,
        };
        options.select(rules, options.clocks_bind);
        options
    }

    fn select(&mut self, rules: Rules, clocks_too: bool) {
        // Where the board cannot fill, Sanmill's default is as good as any.
        let rules = match rules.men() {
            12 => rules,
            _ => rules.with_full_board(FullBoard::Loss),
        };
        for switch in Switch::ALL {
            if clocks_too || !CLOCK_SWITCHES.contains(&switch.name()) {
                self.settings.insert(switch.name(), rules.setting(switch));
            }
        }
        let lasker = u8::from(rules.moves_while_placing());
        self.settings.insert(LASKER, lasker.to_string());
        self.is_sanmills_lasker = false;
    }

    /// The value of one of Sanmill's options.
    fn value(&self, name: &str) -> u32 {
        let option = OPTIONS.iter().find(|option| option.name == name);
        option.map_or(0, |option| option.value(&self.settings[option.slot()]))
    }

    /// The lines that answer `uci`. Each setting is declared under one name only, so that a client
    /// that sends every option back does not undo its own choice.
    pub fn declarations(&self) -> Vec<String> {
        let text = |name, text: &str| {
            let text = text.replace(['\n', '\r'], " ");
            format!("option name {name} type string default {text}")
        };
        let sanmills = (OPTIONS.iter()).map(|option| option.declaration(self.value(option.name)));
        let others = (Switch::ALL.iter().map(Switch::name))
            .filter(|&switch| OPTIONS.iter().all(|option| option.slot() != switch))
            .map(|switch| text(switch, &self.settings[switch]));
        let folders = [
            text("Database", &self.database.to_string_lossy()),
            text("PerfectDatabasePath", NO_TEXT),
        ];
        sanmills.chain(others).chain(folders).collect()
    }

    pub fn set(&mut self, name: &str, text: &str) -> Result<Changed, String> {
        match key(name).as_str() {
            "piececount" => return self.set("PiecesCount", text),
            "movetime" => {
                let seconds = Domain::Spin(0, 60).read("MoveTime", text)?;
                return self.set(MOVE_TIME, &(1000 * seconds).to_string());
            }
            "perfectdatabasepath" if text.is_empty() || text == NO_TEXT => {
                return Ok(Changed::Other);
            }
            "database" if text.is_empty() => return Err("Database takes a folder".into()),
            "database" | "perfectdatabasepath" => {
                self.database = text.into();
                return Ok(Changed::Database);
            }
            "variant" | "ucivariant" => {
                self.select(Rules::variant(text).map_err(|e| e.to_string())?, false);
                return Ok(Changed::Rule);
            }
            _ => {}
        }
        if let Some(option) = SanmillOption::named(name) {
            let value = option.domain.read(option.name, text)?;
            self.keep(option.slot(), option.setting(value));
            return Ok(match option.effect {
                Effect::Conduct => Changed::Other,
                _ => Changed::Rule,
            });
        }
        if let Some(switch) = (Switch::ALL.iter()).find(|switch| key(switch.name()) == key(name)) {
            let checked = Rules::NINE.with_setting(switch.name(), text);
            let setting = checked.map_err(|e| e.to_string())?.setting(switch);
            self.keep(switch.name(), setting);
            return Ok(Changed::Rule);
        }
        match is_ignored(name) {
            true => Ok(Changed::Other),
            false => Err(format!("unknown option: {}", quote(name))),
        }
    }

    fn keep(&mut self, slot: &'static str, setting: String) {
        self.settings.insert(slot, setting);
        self.clocks_bind |= CLOCK_SWITCHES.contains(&slot);
        self.is_sanmills_lasker |= slot == LASKER;
    }

    /// The rules that the client is taken to play: those asked for, less any that are not solved.
    pub fn exact_rules(&self) -> Rules {
        let mut rules = match self.value(LASKER) {
            0 => Rules::NINE,
            _ => Rules::LASKER,
        };
        for switch in Switch::ALL.iter().map(Switch::name) {
            rules = (rules.with_setting(switch, &self.settings[switch])).unwrap_or(rules);
        }
        // A switch that changes nothing would only hide the book of the same game.
        if rules.men() < 12 {
            rules = rules.with_full_board(FullBoard::Draw);
        }
        match rules.clock().zip(rules.endgame_clock()) {
            Some((all, late)) if late >= all => rules.with_endgame_clock(None).unwrap_or(rules),
            _ => rules,
        }
    }

    /// The rules that say which moves are legal, and when the game is over.
    pub fn rules(&self) -> Rules {
        match self.clocks_bind {
            true => self.exact_rules(),
            false => self.exact_rules().without_clocks(),
        }
    }

    /// The rules whose tables may answer: the exact ones first, and the plain game's last.
    pub fn rules_of_tables(&self) -> Vec<Rules> {
        let exact = self.exact_rules();
        let unclocked = exact.without_clocks();
        let plain = unclocked.with_full_board(FullBoard::Draw);
        let plain = plain.with_no_return(plain.no_return()).unwrap_or(plain);
        let mut all = vec![exact, unclocked, plain];
        all.dedup();
        all
    }

    /// Whether the client lets no side fly while it has a man in hand.
    pub fn grounds_men_while_placing(&self) -> bool {
        let rules = self.rules();
        self.is_sanmills_lasker && rules.moves_while_placing() && rules.flying()
    }

    pub fn has_repetition_rule(&self) -> bool {
        self.value(REPETITION) != 0
    }

    /// Whether every rule is at Sanmill's default.
    pub fn has_default_rules(&self) -> bool {
        let mut rules = (OPTIONS.iter()).filter(|option| option.effect != Effect::Conduct);
        rules.all(|option| self.value(option.name) == option.default)
    }

    pub fn is_strict(&self) -> bool {
        self.value(STRICT) != 0
    }

    /// How to choose among the moves that keep the outcome, in this much time.
    pub fn play(&self, time: Option<Duration>) -> PlayOptions {
        // The usual effort is spent without a look at the clock, so a hurried move gets less.
        let affordable = time.map(|time| time.as_millis() * EFFORT_A_MILLISECOND);
        let hurried = affordable.filter(|&effort| effort < PlayOptions::USUAL_EFFORT.into());
        let effort = hurried.map_or(u32::MAX, |effort| effort as u32);
        (PlayOptions::new().seed(self.value(SEED).into()))
            .escape(self.value(ESCAPE) != 0)
            .effort(self.value(EFFORT).min(effort))
    }

    /// The time for a `go` without limits.
    pub fn move_time(&self) -> Option<Duration> {
        Some(Duration::from_millis(self.value(MOVE_TIME).into())).filter(|time| !time.is_zero())
    }

    /// The threads of a search across the placing phase, unless it may have every core.
    pub fn threads(&self) -> Option<usize> {
        Some(self.value(THREADS) as usize).filter(|&threads| threads > 0)
    }

    /// A message for each rule that was asked for and is not solved.
    pub fn refusals(&self) -> Vec<String> {
        let refuse = |name: &str, asked: &str, played: &str| {
            format!("refused: {name} {asked} is not supported; mlyn plays {name} {played}")
        };
        let mut refusals = Vec::new();
        for option in OPTIONS.iter().filter(|o| o.effect == Effect::Unsolved) {
            let [asked, solved] =
                [self.value(option.name), option.default].map(|value| option.domain.show(value));
            if asked != solved {
                refusals.push(refuse(option.name, &asked, &solved));
            }
        }
        if let removal @ 1..=3 = self.value(FULL_BOARD) {
            refusals.push(refuse(FULL_BOARD, &removal.to_string(), "4"));
        }
        if self.value(LASKER) != 0 && self.value(NO_RETURN) != 0 {
            refusals.push(refuse(NO_RETURN, &format!("with {LASKER}"), "false"));
        }
        refusals
    }

    /// A message for each way in which the client's game differs from the one that is played,
    /// whatever tables there are.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (name, switch) in [CLOCK, ENDGAME_CLOCK].into_iter().zip(CLOCK_SWITCHES) {
            if let Err(error) = Rules::NINE.with_setting(switch, &self.settings[switch]) {
                let limit = self.value(name);
                warnings.push(format!("mlyn plays without {name} {limit} ({error})"));
            }
        }
        if self.rules().no_return_reading() == NoReturn::On {
            warnings.push(format!(
                "Sanmill lifts the ban when the second mill has lost a man, and these rules do \
                 not; mlyn accepts such a move, but neither plays nor expects it. Set {NO_RETURN} \
                 for Sanmill's reading"
            ));
        }
        if self.grounds_men_while_placing() {
            warnings.push(
                "Sanmill lets no side fly while it has a man in hand, and the tables do; mlyn \
                 plays no such flight, but its values may count on one"
                    .into(),
            );
        }
        warnings
    }
}
