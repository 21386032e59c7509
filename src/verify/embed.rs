//! Part of the build script: takes the hashes out of data/*.jsonl, for `published` to build in.

use std::path::Path;
use std::{fs, io};

/// A line `RULES TABLE WDL DEPTH` for each table in the `.jsonl` files of a folder.
pub fn list_hashes(folder: &Path) -> io::Result<String> {
    let mut list = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let hidden = path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if hidden || path.extension().is_none_or(|end| end != "jsonl") {
            continue;
        }
        for (number, line) in (1..).zip(fs::read_to_string(&path)?.lines()) {
            if after_key(line, "table").is_none() {
                continue;
            }
            list.push(summarise(line).ok_or_else(|| {
                let path = path.display();
                io::Error::other(format!(
                    "{path}:{number} is not a line of `mlyn stats --json`"
                ))
            })?);
        }
    }
    list.sort();
    list.dedup();
    Ok(list.concat())
}

/// The names and hashes hold no escapes, so that the build needs no JSON parser of its own.
fn summarise(line: &str) -> Option<String> {
    let (rules, table) = (text(line, "rules")?, text(line, "table")?);
    let (hashes, _) = after_key(line, "hash")?.split_once('}')?;
    let hash = |part| {
        text(hashes, part)
            .filter(|hex| hex.len() == 32 && hex.bytes().all(|b| b.is_ascii_hexdigit()))
    };
    let depth = match after_key(hashes, "depth")?.starts_with("null") {
        true => "-",
        false => hash("depth")?,
    };
    Some(format!("{rules} {table} {} {depth}\n", hash("wdl")?))
}

fn after_key<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = json.split_once(&format!("\"{key}\""))?;
    Some(rest.trim_start().strip_prefix(':')?.trim_start())
}

fn text<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    let (text, _) = after_key(json, key)?.strip_prefix('"')?.split_once('"')?;
    Some(text)
}
