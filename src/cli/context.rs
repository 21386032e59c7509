//! The options that every command takes: rules, database, notation and JSON.

use std::fs;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::{Error, Notation, Position, Result, Rules};

/// The options that choose the rules.
#[derive(clap::Args, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// The game: nine, nine-no-flying, morabaraba, eleven, twelve or lasker [default: nine]
    #[arg(long, global = true, value_name = "NAME")]
    pub variant: Option<Rules>,
    /// The men that each side starts with, 3 to 12
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u8).range(3..=12))]
    pub men: Option<u8>,
    /// Whether a side with three men may move to any empty point
    #[arg(long, global = true, value_name = "on|off", value_parser = switch(), ignore_case = true, hide_possible_values = true)]
    pub flying: Option<bool>,
    /// Whether lines join the corners of the rings
    #[arg(long, global = true, value_name = "on|off", value_parser = switch(), ignore_case = true, hide_possible_values = true)]
    pub diagonals: Option<bool>,
    /// Whether a man that slid from one mill into another is barred from sliding straight back
    #[arg(long, global = true, value_name = "on|off", value_parser = switch(), ignore_case = true, hide_possible_values = true)]
    pub no_return: Option<bool>,
}

fn switch() -> impl TypedValueParser<Value = bool> {
    PossibleValuesParser::new(["on", "off"]).map(|word| word.eq_ignore_ascii_case("on"))
}

impl RuleOptions {
    /// The rules that these options select, with `default` where there is no `--variant`.
    pub fn applied_to(&self, default: Rules) -> Result<Rules> {
        let base = self.variant.unwrap_or(default);
        base.with_flying(self.flying.unwrap_or(base.flying()))
            .with_diagonals(self.diagonals.unwrap_or(base.diagonals()))
            .with_no_return(self.no_return.unwrap_or(base.no_return()))?
            .with_men(self.men.unwrap_or(base.men()))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub(super) struct SharedOptions {
    /// The folder of tables [default: $MLYN_DB, else mlyn in your local data directory]
    #[arg(long, global = true, value_name = "DIR")]
    db: Option<PathBuf>,
    /// How points are read and printed: grid (a1 to g7) or rings (E1 to R8)
    #[arg(long, global = true, value_name = "grid|rings", default_value_t)]
    notation: Notation,
    /// Print one JSON object a line, and nothing else, on stdout
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

/// What the shared options say, for any command.
#[derive(Clone, Debug)]
pub struct Context {
    /// The selected rules.
    pub rules: Rules,
    /// The options behind `rules`, for commands whose input may name a variant itself.
    pub rule_options: RuleOptions,
    /// How points are read and printed.
    pub notation: Notation,
    /// Whether stdout is for JSON.
    pub json: bool,
    db_option: Option<PathBuf>,
}

impl Context {
    pub(super) fn new(options: SharedOptions) -> Result<Context> {
        Ok(Context {
            rules: options.rules.applied_to(Rules::default())?,
            rule_options: options.rules,
            notation: options.notation,
            json: options.json,
            db_option: options.db,
        })
    }

    /// The database: the folder that holds one folder for each rule set. It need not exist yet.
    pub fn db(&self) -> Result<PathBuf> {
        let from_environment = || std::env::var_os("MLYN_DB").filter(|path| !path.is_empty());
        let db = (self.db_option.clone())
            .or_else(|| from_environment().map(PathBuf::from))
            .or_else(|| dirs::data_local_dir().map(|data| data.join("mlyn")))
            .ok_or_else(|| {
                Error::Input("no data directory is known; give --db or set MLYN_DB".into())
            })?;
        if db.exists() && !db.is_dir() {
            let db = db.display();
            return Err(Error::Input(format!(
                "the database {db} is not a folder; check --db and MLYN_DB"
            )));
        }
        Ok(db)
    }

    /// Reads a position from one argument, or from several if it was typed without quotes.
    pub fn position(&self, words: &[String]) -> Result<Position> {
        self.notation.parse_position(self.rules, &words.join(" "))
    }

    /// `command` followed by the `--db` that was given, if any, ready to paste into a shell.
    pub fn with_db_option(&self, command: &str) -> String {
        match &self.db_option {
            Some(db) => format!("{command} --db {}", shell_word(&db.to_string_lossy())),
            None => command.into(),
        }
    }

    /// An error's message. For a missing table it also says what the database does hold.
    pub fn describe(&self, error: &Error) -> String {
        let (
            Error::Missing {
                rules,
                table,
                command,
            },
            Ok(db),
        ) = (error, self.db())
        else {
            return error.to_string();
        };
        let command = self.with_db_option(command);
        let missing = Error::Missing {
            rules: rules.clone(),
            table: table.clone(),
            command,
        };
        format!("{missing}; {}", describe_database(&db))
    }
}

/// Says which rule sets have tables in `db`.
pub fn describe_database(db: &Path) -> String {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let is_table = |file: fs::DirEntry| file.path().extension().is_some_and(|end| end == "wdl");
    let mut rule_sets: Vec<String> = entries(db)
        .filter(|folder| entries(&folder.path()).any(is_table))
        .map(|folder| folder.file_name().to_string_lossy().into_owned())
        .collect();
    rule_sets.sort_unstable();
    let shown = db.display();
    if !rule_sets.is_empty() {
        format!("rule sets in {shown}: {}", rule_sets.join(", "))
    } else if entries(db).any(is_table) {
        format!("{shown} is one rule set's folder, and --db takes the folder above it")
    } else {
        format!("there are no tables in {shown}")
    }
}

/// `text` as one word of a shell command, quoted if it has to be.
pub fn shell_word(text: &str) -> String {
    let plain =
        |c: char| c.is_alphanumeric() || "-_./:,+=@".contains(c) || cfg!(windows) && c == '\\';
    if !text.is_empty() && text.chars().all(plain) {
        text.into()
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
