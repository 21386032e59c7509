//! Part of the build script: takes the hashes out of data/*.jsonl, for `published` to build in.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde_json::Value as Json;

const PARTS: [&str; 3] = ["wdl", "depth", "quiet"];
const NOT_STATS: &str = "is not a line of `mlyn stats --json`";

/// The hash of each of [`PARTS`], by the names of a table's rule set and of the table.
type Hashes = BTreeMap<(String, String), [Option<String>; PARTS.len()]>;

/// A line `RULES TABLE WDL DEPTH QUIET` for each table in the `.jsonl` files of a folder, with `-`
/// for a hash that none of them gives.
pub fn list_hashes(folder: &Path) -> io::Result<String> {
    let mut hashes = Hashes::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let hidden = path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if hidden || path.extension().is_none_or(|end| end != "jsonl") {
            continue;
        }
        for (number, line) in (1..).zip(fs::read_to_string(&path)?.lines()) {
            add_line(&mut hashes, line).map_err(|cause| {
                io::Error::other(format!("{}:{number} {cause}", path.display()))
            })?;
        }
    }
    let lines = hashes.into_iter().map(|((rules, table), parts)| {
        let parts = parts.map(|hex| hex.unwrap_or_else(|| "-".into()));
        format!("{rules} {table} {}\n", parts.join(" "))
    });
    Ok(lines.collect())
}

fn add_line(hashes: &mut Hashes, line: &str) -> Result<(), &'static str> {
    if line.trim().is_empty() {
        return Ok(());
    }
    let stats: Json = serde_json::from_str(line).map_err(|_| NOT_STATS)?;
    // The first line of a file only says how it was made.
    let Some(table) = stats.get("table") else {
        return Ok(());
    };
    let name = |name: &Json| name.as_str().map(String::from).ok_or(NOT_STATS);
    // A table that several rule sets share is listed under the one whose folder holds it.
    let home = name(&stats["home"]).or_else(|_| name(&stats["rules"]))?;
    let known = hashes.entry((home, name(table)?)).or_default();
    for (part, known) in PARTS.into_iter().zip(known) {
        match &stats["hash"][part] {
            Json::Null if part != "wdl" => {}
            Json::String(hex) if hex.len() == 32 && hex.bytes().all(|b| b.is_ascii_hexdigit()) => {
                if known.get_or_insert_with(|| hex.clone()) != hex {
                    return Err("has another hash for its table than an earlier line or file");
                }
            }
            _ => return Err(NOT_STATS),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_lines_of_one_table_are_merged_and_must_agree() {
        let [wdl, depth, quiet] = [1, 2, 3].map(|hash| format!("{hash:032x}"));
        let mut lines = vec![
            json!({"rules": "nine", "command": "mlyn generate --table 3-3"}),
            json!({"rules": "nine", "table": "3-3", "hash": {"wdl": wdl, "depth": depth}}),
            json!({"rules": "other", "home": "nine", "table": "3-3",
                   "hash": {"wdl": wdl, "depth": null, "quiet": quiet}}),
            json!({"rules": "other", "table": "4-3", "hash": {"wdl": wdl}}),
        ];
        let listed = |lines: &[Json]| {
            let data = tempfile::tempdir()?;
            let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
            fs::write(data.path().join("nine.jsonl"), text)?;
            list_hashes(data.path())
        };
        let expected = format!("nine 3-3 {wdl} {depth} {quiet}\nother 4-3 {wdl} - -\n");
        assert_eq!(listed(&lines).unwrap(), expected);
        lines.push(json!({"rules": "nine", "table": "3-3", "hash": {"wdl": depth}}));
        let error = listed(&lines).unwrap_err().to_string();
        assert!(error.contains("nine.jsonl:5 has another hash"), "{error}");
        lines[1]["hash"]["depth"] = json!("12");
        let error = listed(&lines).unwrap_err().to_string();
        assert!(error.contains("nine.jsonl:2 is not a line"), "{error}");
    }
}
