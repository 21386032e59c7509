//! Where a tablebase's bytes come from: plain reads, or the caller's own storage.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::{fs, io};

use mlyn::{Access, ByteSource, ErrorKind, Rules, Storage, TablebaseOptions, Value};

use crate::common::{copy_of_small_db, position, small_db, small_tablebase};
use crate::random::Random;

const MATE: &str = "a1,d1,g4 b2,c3,d3 w";

/// A database behind a link that can fail, and that counts its bytes.
#[derive(Clone, Default)]
struct Remote {
    root: PathBuf,
    is_down: Arc<AtomicBool>,
    sent: Arc<AtomicU64>,
}

struct RemoteFile(Remote, Vec<u8>);

impl Storage for Remote {
    fn open(&self, folder: &str, name: &str) -> io::Result<Option<Box<dyn ByteSource>>> {
        let bytes = fs::read(self.root.join(folder).join(name)).ok();
        Ok(bytes.map(|bytes| Box::new(RemoteFile(self.clone(), bytes)) as _))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().into_string().unwrap());
        fs::read_dir(self.root.join(folder))?.map(name).collect()
    }
}

impl ByteSource for RemoteFile {
    fn size(&self) -> u64 {
        self.1.len() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        if self.0.is_down.load(Relaxed) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.0.sent.fetch_add(range.end - range.start, Relaxed);
        Ok(self.1[range.start as usize..range.end as usize].into())
    }
}

#[test]
fn a_callers_storage_is_read_by_range_and_tried_again_after_a_failure() {
    let remote = Remote {
        root: small_db("twelve"),
        ..Remote::default()
    };
    let tablebase =
        (TablebaseOptions::new().books(false)).open_storage(remote.clone(), Rules::TWELVE);
    let (mapped, mut random) = (small_tablebase("twelve"), Random::new(1));
    assert_eq!(tablebase.tables().unwrap(), mapped.tables().unwrap());
    let first = random.position(Rules::TWELVE, [4, 4], [0, 0]);
    remote.is_down.store(true, Relaxed);
    assert_eq!(tablebase.probe(&first).unwrap_err().kind(), ErrorKind::Io);
    remote.is_down.store(false, Relaxed);
    assert_eq!(
        tablebase.probe_outcome(&first).unwrap(),
        mapped.probe_outcome(&first).unwrap()
    );
    let whole = fs::metadata(remote.root.join("twelve/4-4-0-0.wdl"))
        .unwrap()
        .len();
    assert!(remote.sent.load(Relaxed) < whole / 4);
    for _ in 0..200 {
        let position = random.position(Rules::TWELVE, [4, 3], [0, 0]);
        assert_eq!(
            tablebase.best_moves(&position).unwrap(),
            mapped.best_moves(&position).unwrap()
        );
    }
}

#[test]
fn with_plain_reads_a_file_cut_in_place_is_an_error() {
    let db = copy_of_small_db("nine", |name| name.starts_with("3-3-0-0."));
    let options = TablebaseOptions::new().access(Access::Read).cache_bytes(0);
    let (tablebase, mate) = (
        options.open(&db, Rules::NINE).unwrap(),
        position(Rules::NINE, MATE),
    );
    assert_eq!(tablebase.probe(&mate).unwrap(), Value::in_plies(1));
    let file = fs::File::options()
        .write(true)
        .open(db.path().join("nine/3-3-0-0.wdl"));
    file.unwrap().set_len(10).unwrap();
    assert_eq!(
        tablebase.probe(&mate).unwrap_err().kind(),
        ErrorKind::Corrupt
    );
}

#[test]
fn plain_reads_serve_more_files_than_are_kept_open() {
    let (options, mate) = (
        TablebaseOptions::new().access(Access::Read),
        position(Rules::NINE, MATE),
    );
    let open = |_| options.open(small_db("nine"), Rules::NINE).unwrap();
    let tablebases: Vec<_> = (0..600).map(open).collect();
    for tablebase in &tablebases {
        assert_eq!(tablebase.probe(&mate).unwrap(), Value::in_plies(1));
    }
}

#[test]
fn several_databases_give_each_file_from_the_first_that_has_it() {
    let outcomes = copy_of_small_db("nine", |file| file == "3-3-0-0.wdl");
    let rest = copy_of_small_db("nine", |file| file.contains("-0-0."));
    let spoilt = rest.path().join("nine/3-3-0-0.wdl");
    fs::write(&spoilt, "junk").unwrap();
    let options = TablebaseOptions::new().books(false);
    let open = |dbs: &[&Path]| options.open_several(dbs, Rules::NINE);

    let both = open(&[outcomes.path(), "absent".as_ref(), rest.path()]).unwrap();
    assert_eq!(both.tables().unwrap().len(), 4);
    let three_each = position(Rules::NINE, "c4,d7,e4 b6,e5,f2 w");
    for at in [three_each, position(Rules::NINE, "a1,d1,g4,b6 c3,d3,e4 b")] {
        let expected = small_tablebase("nine").best_moves(&at).unwrap();
        assert_eq!(both.best_moves(&at).unwrap(), expected);
    }
    let swapped = open(&[rest.path(), outcomes.path()]).unwrap();
    let damaged = swapped.probe(&three_each).unwrap_err().to_string();
    assert!(damaged.contains(spoilt.to_str().unwrap()), "{damaged}");
    for (dbs, cause) in [
        (&[][..], "empty"),
        (&[rest.path(), &spoilt], "not a folder"),
    ] {
        assert!(open(dbs).unwrap_err().to_string().contains(cause));
    }
}
