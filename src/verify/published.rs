//! Comparing a table's hashes with those that were published in data/.

use super::files::FileHashes;
use crate::game::RuleSet;
use crate::index::TableId;
use crate::store::{Part, Table};
use crate::{Error, ErrorKind, Result};

/// Written by `embed`; empty without the `books` feature.
static BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/hashes.txt"));

/// How a table's hashes compare with the published ones.
#[derive(Debug)]
pub enum Published {
    /// This build has none for the table.
    Absent,
    /// The outcomes match, and so do the distances that are both here and published.
    Match,
    /// The outcomes match, and there are no distances to compare.
    OutcomesMatch,
    /// The error names the file that differs.
    Mismatch(Error),
}

/// Compares the recomputed hashes of a table with the published ones.
pub fn compare_with_published(table: &Table, found: FileHashes) -> Result<Published> {
    let pairs = pairs(BUILT_IN, table.wdl().header().rules, table.id(), found);
    for file in table.files()?.into_iter().rev() {
        let differs = |&(found, published): &(u128, u128)| found != published;
        if let Some((found, published)) = pairs[file.header().part as usize].filter(differs) {
            let reason = format!(
                "its values hash to {found:032x}, but the published hash is {published:032x}; \
                 delete the table and generate it again, and if it still differs, please report \
                 it as a bug"
            );
            let error = Error::damaged(ErrorKind::WrongValues, file.name(), reason);
            return Ok(Published::Mismatch(error));
        }
    }
    Ok(match pairs.iter().flatten().count() {
        0 => Published::Absent,
        1 => Published::OutcomesMatch,
        _ => Published::Match,
    })
}

/// For each [`Part`] that has both, the hash that was found and the one in `list`.
fn pairs(
    list: &str,
    home: RuleSet,
    table: TableId,
    found: FileHashes,
) -> [Option<(u128, u128)>; Part::ALL.len()] {
    let name = format!("{} {table} ", home.name());
    let line = list.lines().find_map(|line| line.strip_prefix(&name));
    let mut published = line.unwrap_or_default().split(' ');
    [Some(found.wdl), found.depth, found.quiet]
        .map(|found| found.zip(u128::from_str_radix(published.next()?, 16).ok()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;

    #[test]
    fn each_part_that_is_both_published_and_on_disk_is_compared() {
        let list = "nine 3-3-0-0 a b c\nnine 4-3-0-0 d - e\n";
        let compared = |rules: Rules, table: &str, depth, quiet| {
            let found = FileHashes {
                wdl: 1,
                depth,
                quiet,
            };
            pairs(list, rules.rule_set(), table.parse().unwrap(), found)
        };
        let (nine, depth, quiet) = (Rules::NINE, Some(2), Some(3));
        let all = [Some((1, 10)), Some((2, 11)), Some((3, 12))];
        assert_eq!(compared(nine, "3-3", depth, quiet), all);
        assert_eq!(compared(nine, "3-3", None, quiet), [all[0], None, all[2]]);
        assert_eq!(compared(nine, "3-3", None, None), [all[0], None, None]);
        let without_depths = [Some((1, 13)), None, Some((3, 14))];
        assert_eq!(compared(nine, "4-3", depth, quiet), without_depths);
        assert_eq!(compared(nine, "3-4", depth, quiet), [None; 3]);
        assert_eq!(compared(Rules::TWELVE, "3-3", depth, quiet), [None; 3]);
    }
}
