//! `mlyn::Explorer`, over a storage that lists nothing and never waits.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use mlyn::{ByteSource, ErrorKind, Explorer, Rules, Storage, TablebaseOptions};

use crate::common::{copy_of_small_db, mlyn};

/// Each thing is there only from the round after it was first asked for.
#[derive(Clone, Default)]
struct Slow {
    root: PathBuf,
    /// What has come, and what is on its way.
    things: Arc<Mutex<[BTreeSet<String>; 2]>>,
}

struct SlowFile(Slow, PathBuf, Vec<u8>);

impl Slow {
    fn at(root: &Path) -> Slow {
        Slow {
            root: root.into(),
            ..Slow::default()
        }
    }

    fn fetch(&self, thing: String) -> io::Result<()> {
        let [come, coming] = &mut *self.things.lock().unwrap();
        if come.contains(&thing) {
            return Ok(());
        }
        coming.insert(thing);
        Err(io::ErrorKind::WouldBlock.into())
    }

    /// The first result that missed nothing, and how many things each round before it asked for.
    fn repeat<T>(&self, call: impl Fn() -> T) -> (T, Vec<usize>) {
        let mut rounds = Vec::new();
        loop {
            let result = call();
            let [come, coming] = &mut *self.things.lock().unwrap();
            if coming.is_empty() {
                return (result, rounds);
            }
            rounds.push(coming.len());
            come.append(coming);
        }
    }
}

impl Storage for Slow {
    fn open(&self, folder: &str, name: &str) -> io::Result<Option<Box<dyn ByteSource>>> {
        let path = self.root.join(folder).join(name);
        self.fetch(format!("{path:?}"))?;
        let bytes = fs::read(&path).ok();
        Ok(bytes.map(|bytes| Box::new(SlowFile(self.clone(), path, bytes)) as _))
    }

    fn list(&self, _: &str) -> io::Result<Vec<String>> {
        Ok(Vec::new())
    }
}

impl ByteSource for SlowFile {
    fn size(&self) -> u64 {
        self.2.len() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        self.0.fetch(format!("{:?} {range:?}", self.1))?;
        Ok(self.2[range.start as usize..range.end as usize].into())
    }
}

fn target(position: &str) -> String {
    format!("/api/probe?men=4&position={}", position.replace(' ', "+"))
}

#[test]
fn repeated_calls_end_in_the_answer_of_probe_and_fetch_side_by_side() {
    let db = copy_of_small_db("nine", |name| name.contains("-0-0."));
    // A search, and a draw with the shares of its moves.
    for position in ["a1,d1 b2,f4 w 2 2", "a1,b4,d1,g7 b2,d5,e3,f6 b"] {
        let slow = Slow::at(db.path());
        let explorer = Explorer::new(slow.clone(), TablebaseOptions::new().books(false));
        let ask = || explorer.call(&target(position), b"", |_| ControlFlow::Continue(()));
        let (answer, rounds) = slow.repeat(ask);
        let args = ["probe", "--json", "--no-book", "--men", "4", position];
        assert_eq!(answer.unwrap() + "\n", mlyn(db.path(), &args).ok().stdout);
        assert!(rounds.iter().any(|&asked| asked > 5), "{rounds:?}");
    }
}

#[test]
fn a_search_that_is_stopped_at_once_gives_only_what_was_proved_before() {
    let db = copy_of_small_db("nine", |name| name.contains("-0-0."));
    let slow = Slow::at(db.path());
    let explorer = Explorer::new(slow.clone(), TablebaseOptions::new().books(false));
    let target = target("a1,d1 b2,f4 w 2 2");
    let ask = |flow| slow.repeat(|| explorer.call(&target, b"", move |_| flow)).0;
    let unproved = ask(ControlFlow::Break(())).unwrap_err();
    assert_eq!(unproved.kind(), ErrorKind::Unproved);
    let proved = ask(ControlFlow::Continue(())).unwrap();
    assert_eq!(ask(ControlFlow::Break(())).unwrap(), proved);
}

#[test]
fn the_files_of_a_game_are_found_without_a_listing() {
    let db = copy_of_small_db("nine", |name| {
        name.ends_with(".wdl") || name.ends_with(".depth")
    });
    let slow = Slow::at(db.path());
    let explorer = Explorer::new(slow.clone(), TablebaseOptions::new());
    let (files, _) = slow.repeat(|| explorer.files(Rules::NINE.with_men(4).unwrap()));
    let on_disk = fs::read_dir(db.path().join("nine")).unwrap();
    let on_disk = on_disk.map(|file| format!("nine/{}", file.unwrap().file_name().display()));
    assert_eq!(BTreeSet::from_iter(files.unwrap()), on_disk.collect());
}
