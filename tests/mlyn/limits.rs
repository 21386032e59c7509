//! Keeping to `--memory`, `--threads` and `ulimit`.

use mlyn::{Error, GenerateOptions, Rules};

use crate::common::{command, scratch};
use crate::mishaps::Running;

#[test]
fn too_many_threads_are_refused_with_the_number_that_fits() {
    let db = scratch();
    let generate = |more: &[&str]| {
        let args = [&["generate", "--table", "3-3", "--memory", "128M"], more].concat();
        Running::of(command(db.path(), &args).env("RAYON_NUM_THREADS", "64")).end()
    };
    let refusal = generate(&["--threads", "64"]).fails(1, &["on 64 threads", "--memory"]);
    let (_, remedy) = refusal.stderr.split_once("give --threads ").unwrap();
    let fitting: u16 = remedy.split(',').next().unwrap().parse().unwrap();
    generate(&["--threads", &(fitting + 1).to_string()]).fails(1, &["give --threads"]);
    let run = generate(&[]).ok();
    assert!(
        run.stdout.contains(&format!("on {fitting} threads")),
        "{run:?}"
    );
}

#[test]
fn the_library_refuses_without_naming_an_option() {
    for (memory, way_out) in [(1, "smaller tables"), (128 << 20, "limit the threads to")] {
        let options = GenerateOptions::new().up_to(3).threads(64).memory(memory);
        let Err(Error::Limit(message)) = mlyn::generate(scratch(), Rules::NINE, &options) else {
            panic!("{memory} bytes were enough");
        };
        assert!(
            message.contains(way_out) && !message.contains("--"),
            "{message}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_address_space_gives_the_same_tables_or_a_refusal() {
    let db = scratch();
    let within = |kib: u32, line: &str| {
        let script = format!("ulimit -v {kib}; exec \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_mlyn")]);
        Running::of(shell.env("MLYN_DB", db.path())).end()
    };
    for line in ["generate --table 3-3", "generate --table 3-3 --memory 1G"] {
        within(70_000, line).fails(1, &["ulimit -v"]);
    }
    within(150_000, "generate --table 3-3").ok();
    within(150_000, "verify --threads 2 --memory 1G").ok();
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_stays_within_the_least_memory_that_it_accepts() {
    let (db, selection) = (scratch(), "--variant morabaraba --table 5-3 --threads 3");
    let jobs = Running::start(db.path(), &format!("plan {selection} --json")).end();
    let needs = jobs
        .json_lines()
        .into_iter()
        .map(|job| job["memory"].as_u64().unwrap());
    let limit = needs.max().unwrap();
    let line = format!("generate {selection} --memory {limit}");
    let mut child = (command(db.path(), &line.split(' ').collect::<Vec<_>>()))
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let status = format!("/proc/{}/status", child.id());
    let peaks = std::iter::from_fn(|| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        // The line is gone once the process has ended.
        let status = std::fs::read_to_string(&status).ok()?;
        let (_, peak) = status.split_once("VmHWM:")?;
        peak.split_whitespace().next()?.parse::<u64>().ok()
    });
    let peak = peaks.last().unwrap() << 10;
    assert!(child.wait().unwrap().success());
    assert!(peak <= limit, "{peak} bytes of {limit}");
}
