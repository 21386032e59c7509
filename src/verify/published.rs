//! Comparing a table's hashes with those that were published in data/.

use super::FileHashes;
use crate::Error;
use crate::index::TableId;
use crate::store::{Folder, Part};

/// Written by `embed`; empty without the `books` feature.
static BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/hashes.txt"));

/// How a table's hashes compare with the published ones.
#[derive(Debug)]
pub enum Published {
    /// This build has none for the table.
    Absent,
    /// Outcomes and depths match.
    Match,
    /// The outcomes match, and there are no depths to compare.
    OutcomesMatch,
    /// The error names the file that differs.
    Mismatch(Error),
}

/// Compares the recomputed hashes of a table in `folder` with the published ones.
pub fn compare_with_published(folder: &Folder, table: TableId, found: FileHashes) -> Published {
    compare(BUILT_IN, folder, table, found)
}

fn compare(list: &str, folder: &Folder, table: TableId, found: FileHashes) -> Published {
    let name = format!("{} {table} ", table.home(folder.rules()).name());
    let Some(line) = list.lines().find_map(|line| line.strip_prefix(&name)) else {
        return Published::Absent;
    };
    let parts = [(Part::Wdl, Some(found.wdl)), (Part::Depth, found.depth)];
    for ((part, found), hex) in parts.into_iter().zip(line.split(' ')) {
        match found.zip(u128::from_str_radix(hex, 16).ok()) {
            None => return Published::OutcomesMatch,
            Some((found, published)) if found == published => {}
            Some((found, published)) => {
                return Published::Mismatch(Error::Damaged {
                    kind: crate::ErrorKind::WrongValues,
                    file: folder.file(table, part).display().to_string(),
                    reason: format!(
                        "its values hash to {found:032x}, but the published hash is \
                         {published:032x}; delete the table and generate it again, and if it \
                         still differs, please report it as a bug"
                    ),
                });
            }
        }
    }
    Published::Match
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::Rules;
    use crate::verify::embed::list_hashes;

    const HEADING: &str = r#"{"version":"0.1.0","command":"mlyn generate --table 3-3"}"#;

    fn stats_line(table: &str, wdl: u128, depth: &str) -> String {
        format!(
            r#"{{"rules":"nine","table":"{table}","deepest":{{"win":25,"loss":26}},"hash":{{"wdl":"{wdl:032x}","depth":{depth}}},"bytes":{{"wdl":7,"depth":8}}}}"#
        )
    }

    fn listed(lines: &[&str]) -> std::io::Result<String> {
        let data = tempfile::tempdir()?;
        fs::write(data.path().join("nine.jsonl"), lines.join("\r\n"))?;
        fs::write(data.path().join("README.md"), r#""table": none"#)?;
        list_hashes(data.path())
    }

    #[test]
    fn each_part_that_is_both_published_and_on_disk_is_compared() {
        let whole = stats_line("3-3-0-0", 10, &format!("\"{:032x}\"", 11));
        let list = listed(&[HEADING, &whole, &stats_line("4-3-0-0", 12, "null")]).unwrap();
        let verdict = |rules: Rules, table: &str, wdl, depth| {
            let folder = Folder::new("db".as_ref(), rules.rule_set());
            match compare(
                &list,
                &folder,
                table.parse().unwrap(),
                FileHashes { wdl, depth },
            ) {
                Published::Mismatch(error) => error.to_string(),
                other => format!("{other:?}"),
            }
        };
        assert_eq!(verdict(Rules::NINE, "3-3", 10, Some(11)), "Match");
        assert_eq!(verdict(Rules::NINE, "3-3", 10, None), "OutcomesMatch");
        assert_eq!(verdict(Rules::NINE, "4-3", 12, Some(1)), "OutcomesMatch");
        assert_eq!(verdict(Rules::NINE, "3-4", 10, Some(11)), "Absent");
        assert_eq!(verdict(Rules::TWELVE, "3-3", 10, Some(11)), "Absent");
        assert!(verdict(Rules::NINE, "3-3", 9, None).contains("3-3-0-0.wdl: its values"));
        assert!(verdict(Rules::NINE, "3-3", 10, Some(9)).contains("3-3-0-0.depth: its values"));
    }

    #[test]
    fn a_malformed_line_stops_the_build() {
        let error = listed(&[HEADING, &stats_line("3-3-0-0", 10, "\"12\"")]).unwrap_err();
        assert!(error.to_string().contains("nine.jsonl:2"), "{error}");
    }
}
