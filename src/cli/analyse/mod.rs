//! `mlyn analyse`: the games of a record, ply by ply.

mod report;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::context::Context;
use super::failure::{BAD_INPUT, Done, Failure};
use super::output::{Output, note};
use crate::game::RuleSet;
use crate::record::{Game, MAX_RECORD_BYTES, Record};
use crate::study::analysis::Verdict;
use crate::study::annotate::annotate;
use crate::{Error, Result, Rules, Tablebase};
use report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// A move list, or a Sanmill or PlayOK record, of one game or several; - is standard input
    file: PathBuf,
    /// Also write the games to FILE, with a value after each move and marks on the mistakes; -
    /// prints them instead of the report
    #[arg(long, value_name = "FILE", visible_alias = "out")]
    annotate: Option<PathBuf>,
}

fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    let prints_record = args.annotate.as_deref().is_some_and(is_standard_stream);
    if prints_record && context.json {
        let message = "--annotate - and --json both want stdout; give --annotate a file";
        return Err(Error::Input(message.into()).into());
    }
    let record = Record::decode(&read(&args.file)?)?;
    if record.is_legacy_text() {
        note("warning: the record is not Unicode; its tags are shown as Windows-1252");
    }
    let mut tablebases = Tablebases {
        db: context.db()?,
        open: HashMap::new(),
    };
    let choose_rules = |tagged: Option<Rules>| {
        let rules = tagged.unwrap_or_default();
        context.rule_options.applied_to(rules)
    };
    let (mut annotated, mut games, mut faulty) = (String::new(), 0, false);
    for mut game in record.games(context.notation, choose_rules) {
        games += 1;
        for warning in &game.warnings {
            note(format_args!("warning: {warning}"));
        }
        let tablebase = tablebases.of(game.start.rules())?;
        let report = Report::new(context, &game, games);
        let verdicts = judge(tablebase, &game, &report, (!prints_record).then_some(out))?;
        if let Some(fault) = &game.fault {
            out.flush()?;
            note(format_args!("error: game {games}, {fault}"));
            faulty = true;
        } else if args.annotate.is_some() {
            annotate(&mut game, &verdicts, context.notation);
            annotated += &game.to_text(context.notation);
        }
    }
    match &args.annotate {
        _ if games == 0 => {
            let message = "the record has no game; write moves such as \"1. d6 f4 2. d2\"";
            Err(Error::Input(message.into()).into())
        }
        Some(_) if faulty => {
            note("the annotated record is not written, as it would lack the moves after an error");
            Err(Failure::Exit(BAD_INPUT))
        }
        None if faulty => Err(Failure::Exit(BAD_INPUT)),
        None => Ok(()),
        Some(_) if prints_record => write!(out, "{annotated}"),
        Some(path) => Ok(replace(path, &record.encode(&annotated)).map_err(Error::io(path))?),
    }
}

/// One tablebase for each rule set that the record uses.
struct Tablebases {
    db: PathBuf,
    open: HashMap<RuleSet, Tablebase>,
}

impl Tablebases {
    fn of(&mut self, rules: Rules) -> Result<&Tablebase> {
        Ok(match self.open.entry(rules.rule_set()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Tablebase::open(&self.db, rules)?),
        })
    }
}

/// Judges each ply, and prints it at once so that a damaged table loses none before it.
fn judge(
    tablebase: &Tablebase,
    game: &Game,
    report: &Report,
    out: Option<&mut Output>,
) -> Result<Vec<Verdict>, Failure> {
    let Some(out) = out else {
        let verdicts = crate::study::analysis::analyse(tablebase, game)?;
        report.note_unknown(&verdicts);
        return Ok(verdicts);
    };
    report.heading(out)?;
    let mut verdicts = Vec::with_capacity(game.plies.len());
    for (number, ply) in (1..).zip(&game.plies) {
        let verdict = Verdict::of(tablebase, ply)?;
        report.ply(out, number, ply, &verdict)?;
        verdicts.push(verdict);
    }
    report.summary(out, &verdicts)?;
    Ok(verdicts)
}

/// The file's bytes, or of a file past the limit, one more than the limit.
fn read(path: &Path) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), MAX_RECORD_BYTES as u64 + 1);
    let read = match is_standard_stream(path) {
        true => io::stdin().lock().take(most).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    read.map(|_| bytes).map_err(|error| {
        let path = path.display();
        Error::Input(format!(
            "cannot read {path}: {error}; name a file, or - for standard input"
        ))
    })
}

/// Writes a file whole or not at all, as it may be the very record that was read.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Ok(old) if old.is_file() && !old.permissions().readonly() => old,
        _ => return fs::write(path, bytes),
    };
    let path = fs::canonicalize(path)?;
    let mut draft = path.clone().into_os_string();
    draft.push(format!(".{}.tmp", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = (file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    drop(file);
    let renamed = written.and_then(|()| fs::rename(&draft, &path));
    renamed.inspect_err(|_| drop(fs::remove_file(&draft)))
}
