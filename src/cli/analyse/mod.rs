//! `mlyn analyse`: the games of a record, ply by ply.

mod advice;
mod report;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::context::Context;
use super::failure::{BAD_INPUT, Done, Failure};
use super::limits::Limits;
use super::output::{Output, note};
use super::searching::{Reading, SearchDisplay};
use crate::game::printable;
use crate::record::{Game, MAX_RECORD_BYTES, Record};
use crate::study::analysis::{Verdict, analyse_each};
use crate::study::annotate::annotate;
use crate::study::draw_rules::DrawRemark;
use crate::{Access, Error, Result, Rules, Tablebase};
use report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// A move list, or a Sanmill or PlayOK record, of one game or several; - is standard input
    file: PathBuf,
    /// Also write the games to FILE, with a value after each move and marks on the mistakes; -
    /// prints them instead of the report
    #[arg(long, value_name = "FILE", visible_alias = "out")]
    annotate: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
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
    let mut judge = Judge {
        context,
        reading: Reading {
            books: true,
            access: Access::Map,
            limits: args.limits,
        },
        display: SearchDisplay::default(),
        tablebase: None,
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
        let report = Report::new(context, &game, games);
        let judged = judge.judge(&game, &report, (!prints_record).then_some(out))?;
        if let Some(fault) = &game.fault {
            out.flush()?;
            note(format_args!("error: game {games}, {fault}"));
            faulty = true;
        } else if args.annotate.is_some() {
            annotate(&mut game, &judged, context.notation);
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
        Some(_) if prints_record => write!(out, "{}", printable(&annotated)),
        Some(path) => Ok(replace(path, &record.encode(&annotated)).map_err(Error::io(path))?),
    }
}

struct Judge<'a> {
    context: &'a Context,
    reading: Reading,
    display: SearchDisplay,
    /// That of the last game's rules. Keeping one for each would multiply the memory.
    tablebase: Option<Tablebase>,
}

impl Judge<'_> {
    /// Judges and prints each ply. A damaged table loses none of those before it.
    fn judge(
        &mut self,
        game: &Game,
        report: &Report,
        mut out: Option<&mut Output>,
    ) -> Result<Vec<(Verdict, Vec<DrawRemark>)>, Failure> {
        let rules = game.start.rules();
        let tablebase = match self
            .tablebase
            .take()
            .filter(|open| open.rules().rule_set() == rules.rule_set())
        {
            Some(open) => open,
            None => self.reading.open(self.context, rules, &self.display)?,
        };
        let tablebase = self.tablebase.insert(tablebase);
        if let Some(out) = &mut out {
            report.heading(out)?;
            out.flush()?;
        }
        let verdicts = analyse_each(tablebase, game, |ply| {
            self.display.label(format!("ply {ply}"))
        });
        self.display.clear();
        let mut judged = Vec::with_capacity(verdicts.len());
        let mut each = verdicts
            .into_iter()
            .zip(DrawRemark::of_each(tablebase, game));
        let whole = each.try_for_each(|(verdict, remarks)| {
            judged.push((verdict?, remarks?));
            Ok::<_, Error>(())
        });
        if let Some(out) = &mut out {
            report.plies(out, &judged)?;
        }
        whole?;
        let verdicts: Vec<&Verdict> = judged.iter().map(|(verdict, _)| verdict).collect();
        match out {
            Some(out) => report.summary(out, &verdicts)?,
            None => report.note_advice(&verdicts),
        }
        Ok(judged)
    }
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
