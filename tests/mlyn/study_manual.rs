//! The examples in docs/analysis.md and docs/engine.md, run on the tables of four men.

use std::fs;
use std::path::Path;

use crate::common::{mlyn_with_input, scratch, small_db};

/// Runs each `$` line of a page's console blocks, and returns how many there are.
///
/// `cat` makes the file that it shows. Lines after `>` are typed in, and those after `<` come out.
fn check(page: &str) -> usize {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page)).unwrap();
    let page = page.replace("\r\n", "\n");
    let blocks = page
        .split("```console")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let (files, mut count) = (scratch(), 0);
    for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
        let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
        if let Some(name) = line.strip_prefix("cat ") {
            fs::write(files.path().join(name), shown).unwrap();
            continue;
        }
        let (typed, printed): (Vec<&str>, Vec<&str>) =
            shown.lines().partition(|l| l.starts_with("> "));
        let mut piped: String = typed
            .iter()
            .map(|line| format!("{}\n", &line[2..]))
            .collect();
        for stage in line.split(" | ") {
            let in_folder = |word: &str| match files.path().join(word) {
                path if path.is_file() => path.to_str().unwrap().into(),
                _ => word.to_owned(),
            };
            let args: Vec<String> = stage.split(' ').skip(1).map(in_folder).collect();
            let args: Vec<&str> = args.iter().map(String::as_str).collect();
            piped = mlyn_with_input(&small_db("nine"), &args, piped.as_bytes())
                .ok()
                .stdout;
        }
        let printed: Vec<&str> = printed
            .iter()
            .map(|l| l.strip_prefix("< ").unwrap_or(l))
            .collect();
        let expected = printed.join("\n");
        // `...` stands for any lines.
        let mut parts = expected
            .split("...\n")
            .flat_map(|part| part.strip_suffix("...").or(Some(part)));
        let is_cut = printed.contains(&"...");
        let agrees = match is_cut {
            true => parts.all(|part| piped.contains(part)),
            false => piped.trim_end() == expected.trim_end(),
        };
        assert!(agrees, "`{line}` printed:\n{piped}");
        count += 1;
    }
    count
}

#[test]
fn the_examples_of_analysis_are_true() {
    assert!(check("docs/analysis.md") >= 7);
}

#[test]
fn the_examples_of_the_engine_are_true() {
    assert!(check("docs/engine.md") >= 2);
}
