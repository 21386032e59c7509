//! `.bans` files: a table's two ban sets, kept for the jobs above it.
//!
//! They are a cache, outside the format's promise. A file is a run of records, each a zstd frame
//! after its length and a checksum. The checksum also covers what the frame is meant to be, down to
//! the release that wrote it, so a file that is damaged, misnamed or old is simply made again.

use std::fs::File;
use std::io::{self, BufReader, Read};

use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::inventory::{self, FileId, Product};
use crate::solve::{Item, Slab, Solved};
use crate::store::{Compression, Compressor, Folder, StagedFile};
use crate::{Distance, Result};

const FRAME_BYTES: usize = 1 << 17;
const FRAMES_PER_THREAD: usize = 16;

fn checksum(folder: &Folder, (set, product): (Item, Product), number: usize, frame: &[u8]) -> u64 {
    let (release, rules) = (
        env!("CARGO_PKG_VERSION"),
        set.table().home(folder.rules()).name(),
    );
    let meaning = format!("{release} {rules} {set:?} {product:?} {number}");
    xxh3_64_with_seed(frame, xxh3_64(meaning.as_bytes()))
}

fn frames_per_batch() -> usize {
    FRAMES_PER_THREAD * rayon::current_num_threads()
}

/// Writes a table's sets, in the order of [`Item::ban_sets`], to a file that has yet to be named.
pub fn stage(folder: &Folder, id: FileId, sets: &[&Solved]) -> Result<StagedFile> {
    let mut file = StagedFile::create(&inventory::path(folder, id))?;
    for set in sets {
        let runs = set.slab.runs();
        let parts: Vec<_> = runs
            .iter()
            .flat_map(|run| run.chunks(FRAME_BYTES))
            .enumerate()
            .collect();
        let record = |&(number, part): &(usize, &[u8])| {
            let frame = Compressor::with(Compression::Skim, |zstd| zstd.compress(part))?;
            let checksum = checksum(folder, (set.item, id.1), number, &frame);
            Ok([
                &(frame.len() as u32).to_le_bytes()[..],
                &checksum.to_le_bytes(),
                &frame,
            ]
            .concat())
        };
        let mut write =
            |records: &[Vec<u8>]| records.iter().try_for_each(|record| file.write(record));
        let mut waiting = Vec::new();
        for batch in parts.chunks(frames_per_batch()) {
            let (written, made) = rayon::join(
                || write(&waiting),
                || batch.par_iter().map(record).collect::<Result<_>>(),
            );
            written?;
            waiting = made?;
        }
        write(&waiting)?;
        file.write(&0_u32.to_le_bytes())?;
    }
    Ok(file)
}

/// Fills `slab` with one set. If that cannot be done, it removes the file and returns false.
pub fn read(folder: &Folder, (set, kind): (Item, Distance), slab: &mut Slab) -> Result<bool> {
    let id = (set.table(), Product::Bans(kind));
    let file = File::open(inventory::path(folder, id));
    match file.and_then(|file| read_set(folder, (set, id.1), BufReader::new(file), slab)) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(_) => inventory::remove(folder, id).map(|()| false),
    }
}

fn read_set(
    folder: &Folder,
    set: (Item, Product),
    mut file: BufReader<File>,
    slab: &mut Slab,
) -> io::Result<()> {
    let unusable = || io::Error::from(io::ErrorKind::InvalidData);
    let next_length = |file: &mut BufReader<File>| {
        let mut length = [0; 4];
        file.read_exact(&mut length)?;
        Some(u32::from_le_bytes(length))
            .filter(|&n| n as usize <= 2 * FRAME_BYTES)
            .ok_or_else(unusable)
    };
    if matches!(set.0, Item::WaitingBanned(_)) {
        // A length of zero ends the first set.
        while let length @ 1.. = next_length(&mut file)? {
            file.seek_relative(8 + i64::from(length))?;
        }
    }
    let runs = slab.runs_mut().into_iter();
    let mut parts: Vec<_> = runs
        .flat_map(|run| run.chunks_mut(FRAME_BYTES))
        .enumerate()
        .collect();
    for batch in parts.chunks_mut(frames_per_batch()) {
        let mut records = Vec::new();
        for _ in 0..batch.len() {
            let mut record = vec![0; 8 + next_length(&mut file)? as usize];
            file.read_exact(&mut record)?;
            records.push(record);
        }
        batch
            .par_iter_mut()
            .zip(records)
            .try_for_each(|((number, part), record)| {
                let (expected, frame) = record.split_at(8);
                let sound = checksum(folder, set, *number, frame).to_le_bytes() == expected
                    && zstd::bulk::decompress_to_buffer(frame, part)? == part.len();
                sound.then_some(()).ok_or_else(unusable)
            })?;
    }
    Ok(())
}
