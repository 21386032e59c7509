//! Kills, Ctrl-C, full disks and read-only folders: the same bytes in the end, or a clear error.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use crate::common::{command, scratch};
use crate::mishaps::*;
use crate::random::Random;

/// Kills runs at random moments, each a little further on, until one gets to its end.
fn kill_until_done(db: &Path, line: &str, clean: &Path) {
    let (mut random, folder) = (Random::new(7), db.join(clean.file_name().unwrap()));
    let (mut finished, mut kills) = (Vec::new(), 0);
    loop {
        let mut running = Running::start(db, line);
        if !running.says(if kills % 2 == 0 { ", at " } else { "finished" }) {
            running.end().ok();
            return assert!(kills > 0);
        }
        sleep(Duration::from_micros(random.pick(0..20_000).unwrap()));
        drop(running);
        kills += 1;
        assert_tables_whole(&folder, clean);
        let now = files(&folder);
        assert!(finished.iter().all(|name| now.contains_key(name)));
        finished = now.into_keys().filter(|name| is_table(name)).collect();
    }
}

#[test]
fn kills_at_any_moment_lose_only_the_job_in_hand() {
    let db = scratch();
    kill_until_done(db.path(), GENERATE, &clean());
    assert_same(&db.path().join("nine"), &clean());
}

#[test]
fn kills_do_no_harm_with_ban_sets_and_drop_depths() {
    let (db, clean) = (scratch(), clean_with_bans());
    let folder = copy(&clean, db.path(), |name| !name.contains('5'));
    kill_until_done(
        db.path(),
        &format!("generate {WITH_BANS} --drop-depths"),
        &clean,
    );
    assert_eq!(assert_tables_whole(&folder, &clean), [""; 0]);
    assert!(
        files(&folder)
            .into_keys()
            .eq(files(&clean).into_keys().filter(|name| is_table(name)))
    );
}

#[test]
fn a_kill_between_any_two_files_of_a_pair_is_made_good() {
    let order = [
        "4-3-0-0.depth",
        "4-3-0-0.wdl",
        "3-4-0-0.depth",
        "3-4-0-0.wdl",
    ];
    for named in 1..=order.len() {
        let (db, unnamed) = (scratch(), &order[named..]);
        let folder = copy(&clean(), db.path(), |name| !unnamed.contains(&name));
        let staged = unnamed.iter().map(|name| format!("{name}.tmp"));
        for leftover in staged.chain(["4-3-0-0.lock".into(), "run-0.claim".into()]) {
            fs::write(folder.join(leftover), "half").unwrap();
        }
        let lost = unnamed.iter().filter_map(|name| name.strip_suffix(".wdl"));
        let built = built(run(db.path(), &format!("{GENERATE} --json")));
        assert_eq!(built, lost.collect::<Vec<_>>());
        assert_same(&folder, &clean());
    }
}

#[test]
fn files_of_other_programs_are_no_leftovers() {
    let db = scratch();
    let folder = copy(&clean(), db.path(), |_| true);
    let others = ["3-3-0-0.wdl.bak", "notes.lock", "notes.tmp"];
    for name in others {
        fs::write(folder.join(name), "mine").unwrap();
    }
    run(db.path(), &format!("{GENERATE} --drop-depths")).ok();
    assert_eq!(assert_tables_whole(&folder, &clean()), others);
}

#[test]
fn a_dropped_depth_file_is_built_again_when_it_is_needed() {
    let db = scratch();
    let folder = copy(&clean(), db.path(), |_| true);
    // Only large files are dropped.
    let large = folder.join("3-3-1-1.depth");
    fs::write(&large, vec![0; 4 << 20]).unwrap();
    run(db.path(), &format!("{GENERATE} --drop-depths")).ok();
    assert!(!large.exists());
    fs::remove_file(folder.join("2-3-2-1.wdl")).unwrap();
    run(db.path(), GENERATE).ok();
    assert_same(&folder, &clean());
}

#[test]
fn a_closed_pipe_does_not_end_the_work() {
    let db = scratch();
    let copy = db.path().join("copy");
    for args in [
        &["generate", "--men=3", "--all"][..],
        &["pack", "--json", "--out", copy.to_str().unwrap()],
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let output = command(db.path(), args).stdout(closed).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(files(&copy.join("nine")).len(), 14);
}

#[cfg(unix)]
mod unix {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use tempfile::TempDir;

    use super::*;
    use crate::common::Run;

    const BINARY: &str = env!("CARGO_BIN_EXE_mlyn");
    const NOBODY: u32 = 65534;

    #[test]
    fn ctrl_c_and_sigterm_tidy_up_and_a_kill_leaves_that_to_the_next_run() {
        let db = scratch();
        let folder = db.path().join("nine");
        let last_job = hold_job(&folder, "0-0-4-4");
        let stop = |words, signal| {
            Running::start(db.path(), GENERATE)
                .until(words)
                .signal(signal)
                .end()
        };
        for (words, signal) in [("4-3-0-0", "INT"), ("waiting", "INT"), ("waiting", "TERM")] {
            stop(words, signal).fails(1, &["interrupted", "resumes"]);
            assert_eq!(assert_tables_whole(&folder, &clean()), ["0-0-4-4.lock"]);
        }
        assert_eq!(stop("waiting", "KILL").code, -1);
        assert_eq!(assert_tables_whole(&folder, &clean()).len(), 2);
        drop(last_job);
        run(db.path(), GENERATE).ok();
        assert_same(&folder, &clean());
    }

    #[test]
    fn an_ignored_ctrl_c_stays_ignored() {
        let db = scratch();
        let script = "trap '' INT; exec \"$0\" generate --up-to 4";
        let mut shell = Command::new("sh");
        shell.args(["-c", script, BINARY]).env("MLYN_DB", db.path());
        let run = Running::of(&mut shell).until("3-3-0-0").signal("INT").end();
        assert!(!run.ok().stderr.contains("stopping"));
    }

    #[test]
    fn a_second_ctrl_c_ends_a_run_that_hangs_on_its_disk() {
        let db = scratch();
        let folder = copy(&clean(), db.path(), |name| name == "3-3-0-0.wdl");
        let hanging = folder.join("3-3-0-0.depth");
        assert!(
            Command::new("mkfifo")
                .arg(&hanging)
                .status()
                .unwrap()
                .success()
        );
        let running = Running::start(db.path(), "generate --table 2-3-1-0").until(", at ");
        sleep(Duration::from_millis(500));
        let stopping = running.signal("INT").until("again");
        sleep(Duration::from_millis(600));
        stopping.signal("INT").end().fails(1, &[]);
    }

    #[test]
    fn a_table_whose_check_is_interrupted_is_not_kept() {
        let db = scratch();
        let folder = copy(&clean(), db.path(), |name| !name.starts_with("4-4"));
        let mut running =
            Running::start(db.path(), "generate --table 4-4 --verify all --threads 1");
        let whole = fs::read(clean().join("4-4-0-0.wdl")).ok();
        while fs::read(folder.join("4-4-0-0.wdl.tmp")).ok() != whole {
            assert!(!running.has_ended());
            sleep(Duration::from_millis(2));
        }
        running.signal("INT").end().fails(1, &["interrupted"]);
        assert!(!files(&folder).keys().any(|name| name.starts_with("4-4")));
    }

    /// Runs on a disk that takes no file above this many blocks of 512 bytes.
    fn with_little_room(db: &Path, blocks: u32, line: &str) -> Run {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}");
        Running::of(
            Command::new("sh")
                .args(["-c", &script, BINARY])
                .env("MLYN_DB", db),
        )
        .end()
    }

    #[test]
    fn a_full_disk_names_the_file_and_the_space_and_spoils_nothing() {
        let db = scratch();
        let folder = copy(&clean(), db.path(), |name| name.starts_with("3-3-0-0"));
        let words = [folder.to_str().unwrap(), "needs about", "iB in a folder"];
        for (blocks, line) in [(0, GENERATE), (8, GENERATE), (8, "pack")] {
            with_little_room(db.path(), blocks, line).fails(1, &words);
            assert_eq!(assert_tables_whole(&folder, &clean()), [""; 0]);
            assert_eq!(files(&folder).len(), 2);
        }
        run(db.path(), GENERATE).ok();
        assert_same(&folder, &clean());
    }

    fn set_mode(path: &Path, mode: u32) {
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }

    /// A database and a copy of the binary that any user can reach, as root obeys no permissions.
    struct Public(TempDir);

    impl Public {
        fn new() -> Public {
            let db = tempfile::tempdir().unwrap();
            // Copied by another process, so that no child of this one inherits it open for writing.
            assert!(
                Command::new("cp")
                    .arg(BINARY)
                    .arg(db.path())
                    .status()
                    .unwrap()
                    .success()
            );
            let folder = copy(&clean(), db.path(), |name| name.starts_with("3-3-0-0"));
            let everything = ["", "mlyn", "nine", "nine/3-3-0-0.wdl", "nine/3-3-0-0.depth"];
            everything
                .iter()
                .for_each(|name| set_mode(&db.path().join(name), 0o755));
            set_mode(&folder, 0o777);
            Public(db)
        }

        fn run(&self, line: &str) -> Run {
            let mut command = Command::new(self.0.path().join("mlyn"));
            if self.0.path().metadata().unwrap().uid() == 0 {
                command.uid(NOBODY).gid(NOBODY);
            }
            Running::of(command.args(line.split(' ')).env("MLYN_DB", self.0.path())).end()
        }
    }

    #[test]
    fn a_read_only_folder_is_an_error_only_if_there_is_work() {
        let db = Public::new();
        let folder = db.0.path().join("nine");
        set_mode(&folder, 0o555);
        let runs = [GENERATE, "pack", "generate --up-to 3"].map(|line| db.run(line));
        set_mode(&folder, 0o777);
        let [generating, packing, idle] = runs;
        for refused in [generating, packing] {
            refused.fails(1, &[folder.to_str().unwrap(), "needs about"]);
        }
        idle.ok();
        assert_eq!(assert_tables_whole(&folder, &clean()), [""; 0]);
    }

    #[test]
    fn another_users_lock_is_taken_over_and_an_unreadable_table_is_named() {
        let db = Public::new();
        let folder = db.0.path().join("nine");
        drop(hold_job(&folder, "2-3-1-0"));
        set_mode(&folder.join("2-3-1-0.lock"), 0o444);
        db.run("generate --table 2-3-1-0").ok();
        set_mode(&folder.join("3-3-0-0.wdl"), 0);
        let refused = db.run(GENERATE).fails(1, &["3-3-0-0.wdl"]);
        assert!(!refused.stderr.contains("make room"), "{refused:?}");
    }

    #[test]
    fn a_link_that_leads_nowhere_is_no_finished_table() {
        let db = scratch();
        let folder = copy(&clean(), db.path(), |name| name != "0-0-4-4.wdl");
        symlink("gone", folder.join("0-0-4-4.wdl")).unwrap();
        run(db.path(), GENERATE).ok();
        assert_same(&folder, &clean());
    }
}
