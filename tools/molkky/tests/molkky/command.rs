use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

struct Folder(TempDir);

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn spawn(&self, args: &str) -> Child {
        Command::new(env!("CARGO_BIN_EXE_molkky"))
            .args(args.split(' '))
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    fn run(&self, args: &str, input: &str) -> Run {
        finish(self.spawn(args), input)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}

fn send(child: &mut Child, input: &str) {
    let stdin = child.stdin.as_mut().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
}

fn finish(mut child: Child, input: &str) -> Run {
    send(&mut child, input);
    let output = child.wait_with_output().unwrap();
    Run {
        code: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

fn wait_for(child: &mut Child, text: &str) {
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(text)));
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn the_manuals_example_is_what_the_command_prints() {
    let manual = include_str!("../../../../docs/molkky.md").replace('\r', "");
    let block = |start: &str| {
        let mut blocks = manual.split("```").filter_map(|b| b.strip_prefix("text\n"));
        blocks.find(|block| block.starts_with(start)).unwrap()
    };
    let run = Folder::new().run("score -", block("side Ann"));
    assert_eq!(run.code, 0);
    assert!(run.out.ends_with(block("Throw 2")), "{}", run.out);
}

#[test]
fn json_is_one_object_a_throw() {
    let sheet = "side Ann\nside Bo\n12\n2 7 12\n0\n1\n0\n1\nfault\n";
    let run = Folder::new().run("score - --json", sheet);
    let rows: Vec<Value> = run.out.lines().map(|l| l.parse().unwrap()).collect();
    assert_eq!(rows.len(), 7);
    assert_eq!(
        rows[1],
        json!({
            "throw": 2, "line": 4, "side": "Bo", "player": "Bo", "extra_round": 0,
            "pins": [2, 7, 12], "fault": false, "points": 3,
            "scores": {"Ann": 12, "Bo": 3}, "misses": {"Ann": 0, "Bo": 0}, "out": [],
            "next": {"side": "Ann", "player": "Ann", "extra_round": 0}, "winner": null,
        })
    );
    let end = ["fault", "out", "next", "winner"].map(|key| &rows[6][key]);
    assert_eq!(json!(end), json!([true, ["Ann"], null, "Bo"]));
}

#[test]
fn a_bad_sheet_is_exit_2_after_the_throws_before_it() {
    let folder = Folder::new();
    folder.write("s", "side A\nside B\n4\n5\n");
    let run = folder.run("molkkout score s --json", "");
    assert_eq!((run.code, run.out.lines().count()), (2, 1));
    assert_holds(&run.err, "s: line 4: pin 5 is not in the mölkkout");
    assert_eq!(folder.run("score absent", "").code, 2);
}

#[test]
fn play_asks_again_hints_and_undoes_a_win() {
    let folder = Folder::new();
    let input = "undo\n13\n12\n1\n12\n1\n12\n1\n12\n1\n2\n5\nundo\n1\n0\nquit\n";
    let run = folder.run("play Ann Reds:Bo,Cy", input);
    assert_eq!(run.code, 0);
    for part in [
        "no throw to undo",
        "Not scored: there is no pin 13",
        "Next: Ann\nTo win: pin 2 alone, or any 2 pins\n",
        "Winner: Ann\n",
        "Not scored: a throw after the end",
        "Took back Ann: 2\n",
        "To win: pin 1 alone\n",
    ] {
        assert_holds(&run.out, part);
    }
    let rounds = "12\n1\n".repeat(4);
    let sheet = format!("game molkky\nside Ann\nside Reds: Bo, Cy\n{rounds}1\nmiss\n");
    assert_eq!(folder.read("molkky-1.txt"), sheet);
}

#[test]
fn a_killed_game_resumes() {
    let folder = Folder::new();
    let mut child = folder.spawn("play Ann Bo --sheet s");
    send(&mut child, "7\n");
    wait_for(&mut child, "Next: Bo");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_holds(
        &folder.run("play --sheet s", "3\n").out,
        "  Ann   7\n  Bo    3\n",
    );
}

#[test]
fn play_keeps_comments_and_other_games() {
    let folder = Folder::new();
    folder.write(
        "molkky-1.txt",
        "# final\nside A\nside B\n5 # windy\n6\n# tea\n",
    );
    assert_eq!(folder.run("play --sheet molkky-1.txt", "u\nu\n9\n").code, 0);
    assert_eq!(folder.run("play X Y --sheet molkky-1.txt", "").code, 2);
    assert_eq!(folder.run("play X x", "").code, 2);
    assert_eq!(folder.run("play X Y", "").code, 0);
    assert_eq!(
        folder.read("molkky-1.txt"),
        "# final\nside A\nside B\n# windy\n# tea\n9\n"
    );
    assert_eq!(folder.read("molkky-2.txt"), "game molkky\nside X\nside Y\n");
}

#[test]
fn a_sheet_edited_during_play_is_left_alone_and_no_throw_is_lost() {
    let folder = Folder::new();
    let mut child = folder.spawn("play A B --sheet s");
    wait_for(&mut child, "Next: A");
    folder.write("s", "edited");
    let run = finish(child, "7\n");
    assert_eq!((run.code, folder.read("s").as_str()), (1, "edited"));
    assert_holds(&run.out, "another program has changed it");
    assert_holds(&run.err, "side A\nside B\n7\n");
}

#[test]
fn molkkout_calls_the_order_and_the_extra_throws() {
    let folder = Folder::new();
    let run = folder.run("molkkout play A B --sheet s", "6\n6\n6\n6\n6\n6\n4 6\n8\n");
    for part in [
        "Order: A, B, B, A, A, B\n",
        "To win: pin 8, 10 or 12 alone\n",
        "Level: extra throws, round 1\nOrder: B, A\nNext: B, extra throw\n",
        "To win: pin 4, 6, 8, 10 or 12 alone, or any 3, 4 or 5 pins\n",
        "Winner: A\n",
    ] {
        assert_holds(&run.out, part);
    }
    assert!(
        folder
            .run("molkkout score s", "")
            .out
            .ends_with("Winner: A\n")
    );
    assert_eq!(folder.run("score s", "").code, 2);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut child = folder.spawn("score -");
    drop(child.stdout.take());
    let run = finish(child, "side A\nside B\n1\n");
    assert_eq!((run.code, run.err.as_str()), (0, ""));
}
