//! Checking one ordinary table, and saying what was checked.

use serde_json::{Value as Json, json};

use crate::cli::output::{counted, grouped};
use crate::index::TableId;
use crate::store::Folder;
use crate::verify::{self, CheckedValues, Checker, FileHashes, Method, Published, Scope, Watch};
use crate::{Distance, Result};

/// What was checked of a table whose files and values are sound.
pub struct Checked {
    hashes: FileHashes,
    values: CheckedValues,
    pub published: Published,
    /// Whether it has distances of either kind, be they only the zeros of a mover who must place.
    has_distances: bool,
}

pub fn check(
    checker: &mut Checker,
    folder: &Folder,
    table: TableId,
    scope: Scope,
    watch: Watch,
) -> Result<Checked> {
    let files = verify::open_table(folder, table)?;
    let hashes = verify::recompute_hashes(&files)?;
    Ok(Checked {
        hashes,
        values: checker.check(folder, table, scope, watch)?,
        published: verify::compare_with_published(&files, hashes)?,
        has_distances: files.knows(Distance::End)? || files.knows(Distance::Capture)?,
    })
}

/// What was checked of a table, for people.
pub fn describe(checked: &Checked) -> String {
    let values = checked.values;
    let mut parts = vec![String::from("checksums and hashes")];
    if values.complete {
        let all = counted(values.positions, "value", "values");
        let when = match values.method {
            Method::Remembered => ", before the last run was stopped",
            _ => "",
        };
        parts.push(format!("statistics and all {all}{when}"));
    } else if values.positions > 0 {
        let mut sample = counted(values.positions, "random value", "random values");
        if let Some(clusters) = values.clusters {
            sample += &format!(" in {}", counted(clusters, "cluster", "clusters"));
        }
        if values.shuttles > 0 {
            let (one, both) = (grouped(values.shuttles), grouped(values.double_shuttles));
            sample += &format!(" ({one} with a shuttle, {both} with one on each side)");
        }
        parts.push(sample);
    }
    if !checked.has_distances {
        parts.push("outcomes alone, as it has no depths or quiet distances".into());
    }
    for (hash, is_proved, name) in [
        (checked.hashes.depth, values.depths, "depths"),
        (checked.hashes.quiet, values.quiet, "quiet distances"),
    ] {
        if hash.is_some() && values.positions > 0 && !is_proved {
            let rest = match values.depths || values.quiet {
                true => format!("not its {name}"),
                false => "outcomes alone".into(),
            };
            parts.push(format!("{rest}, as a table it leads to has no {name}"));
        }
    }
    parts.push(String::from(match checked.published {
        Published::Absent => "no published hash",
        Published::Match => "matches the published hashes",
        Published::OutcomesMatch => "outcomes match the published hash",
        Published::Mismatch(_) => "differs from the published hashes",
    }));
    parts.join("; ")
}

/// What was checked of a table, for `--json`.
pub fn record(
    folder: &Folder,
    table: TableId,
    scope: Scope,
    checked: Option<&Checked>,
    error: Option<&str>,
) -> Json {
    let mut line = json!({
        "rules": folder.rules().name(),
        "table": table.to_string(),
        "ok": error.is_none(),
    });
    if let Some(Checked {
        hashes,
        values,
        published,
        ..
    }) = checked
    {
        let hex = |hash| format!("{hash:032x}");
        let (scope, seed) = match scope {
            Scope::Quick => ("quick", None),
            Scope::Sample { seed, .. } if !values.complete => ("sample", Some(seed)),
            _ => ("all", None),
        };
        line["scope"] = json!(scope);
        line["method"] = json!((scope != "quick").then_some(match values.method {
            Method::SlotBySlot => "slots",
            Method::Streamed => "stream",
            Method::Remembered => "resumed",
        }));
        line["slots"] = json!(table.layout().slots());
        line["checked"] = json!(values.positions);
        line["depths"] = json!(values.depths);
        line["quiet"] = json!(values.quiet);
        line["seed"] = json!(seed);
        line["clusters"] = json!(values.clusters);
        line["shuttles"] = json!({"mover": values.shuttles, "both": values.double_shuttles});
        line["hash"] = json!({"wdl": hex(hashes.wdl), "depth": hashes.depth.map(hex)});
        if let Some(hash) = hashes.quiet {
            line["hash"]["quiet"] = json!(hex(hash));
        }
        line["published"] = json!(match published {
            Published::Absent => "none",
            Published::Match => "match",
            Published::OutcomesMatch => "outcomes-match",
            Published::Mismatch(_) => "mismatch",
        });
    }
    if let Some(error) = error {
        line["error"] = json!(error);
    }
    line
}
