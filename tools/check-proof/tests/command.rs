//! The command, on a proof of format 1 that must keep holding. mlyn's own tests forge false ones.

use std::process::Command;

const PROOF: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1.proof");
const REPORT: &str = include_str!("format-1.txt");

/// The exit code, stdout and stderr.
fn run(args: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_check-proof")).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn a_proof_that_holds_is_reported() {
    assert_eq!(run(&[PROOF]), (0, REPORT.into(), String::new()));
}

#[test]
fn the_list_has_stdout_to_itself() {
    let (code, list, report) = run(&["--list", PROOF]);
    assert_eq!((code, report.as_str()), (0, REPORT));
    assert!(report.contains(&format!("\npositions: {}\n", list.lines().count())));
    assert!(list.lines().all(|line| line.matches('\t').count() == 1));
}

#[test]
fn anything_else_is_refused() {
    let not_a_proof = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    let cases: [(&[&str], _, _); 4] = [
        (&[not_a_proof], 1, "not a proof"),
        (&["absent.proof"], 1, "absent.proof: not proved"),
        (&[], 2, "Usage"),
        (&["--lits", PROOF], 2, "Usage"),
    ];
    for (args, expected, words) in cases {
        let (code, stdout, stderr) = run(args);
        assert!(code == expected && stdout.is_empty() && stderr.contains(words), "{args:?}: {stderr}");
    }
}
