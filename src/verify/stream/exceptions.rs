//! The few positions whose value a ban changes. Every other is worth what its table says.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::{Error, Result};

/// A position whose mover is banned, as the least image of the slide and the banned army, with a grade.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable)]
pub struct Banned(pub u64);

impl Banned {
    #[inline]
    pub fn new(slide: u8, army: u32, other: u32, grade: u8) -> Banned {
        let key = (u64::from(slide) << 24 | u64::from(army)) << 24 | u64::from(other);
        Banned(key << 8 | u64::from(grade))
    }

    #[inline]
    pub fn other(self) -> u32 {
        self.0 as u32 >> 8
    }

    #[inline]
    pub fn grade(self) -> u8 {
        self.0 as u8
    }
}

/// A position where both sides are banned.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable)]
pub struct BothBanned {
    /// With the grade that its table gives it.
    pub position: Banned,
    /// The shuttle that the waiting side has just played.
    pub shuttle: u32,
    /// The best legal move that leaves the waiting side's ban to bite, or 0.
    pub best: u32,
}

/// The records of one banned slide and army, from a sorted list.
pub fn records_of<T>(list: &[T], position: impl Fn(&T) -> Banned, slide: u8, army: u32) -> &[T] {
    let key = Banned::new(slide, army, 0, 0).0 >> 32;
    let rest = &list[list.partition_point(|record| position(record).0 >> 32 < key)..];
    &rest[..rest.partition_point(|record| position(record).0 >> 32 == key)]
}

/// A shuttle that is worth less than it would be if it started no ban.
#[derive(Clone, Copy)]
pub struct SpoiltShuttle {
    /// The [`sort_key`](super::armies::sort_key) of the waiting army, which is its least image.
    pub waiting: u32,
    /// The mover's army after the slide.
    pub moved: u32,
    pub slide: u8,
    pub grade: u8,
}

/// What the check of a table hands on to those of the tables above it. Both lists are sorted.
#[derive(Default)]
pub struct Exceptions {
    /// Its positions that are worth less without one slide.
    pub banned: Vec<Banned>,
    /// Of the table that its captures lead to.
    pub both_banned: Vec<BothBanned>,
}

/// What the check of a table needs from below, about the positions two plies after a shuttle.
#[derive(Default)]
pub struct Inherited {
    /// After a quiet reply.
    pub after_quiet: Vec<Banned>,
    /// After a capture in reply.
    pub after_capture: Vec<Banned>,
    /// After a shuttle in reply.
    pub after_shuttle: Vec<BothBanned>,
}

/// The memory that is left for records, whose number no one knows beforehand.
pub struct Ration(AtomicU64);

impl Ration {
    pub fn new(bytes: u64) -> Ration {
        Ration(bytes.into())
    }

    /// Takes the bytes of so many records, or fails with [`Error::Limit`].
    pub fn take<T>(&self, records: usize) -> Result<()> {
        let bytes = (records as u64).saturating_mul(size_of::<T>() as u64);
        let taken = (self.0).fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes));
        let refusal =
            |_| Error::Limit("the values under bans need more memory; raise --memory".into());
        taken.map(drop).map_err(refusal)
    }

    /// Returns them.
    pub fn give_back<T>(&self, records: usize) {
        self.0.fetch_add((records * size_of::<T>()) as u64, Relaxed);
    }

    /// Moves a thread's records to a shared list.
    pub fn collect<T>(&self, from: &mut Vec<T>, into: &std::sync::Mutex<Vec<T>>) -> Result<()> {
        if !from.is_empty() {
            self.take::<T>(from.len())?;
            into.lock().expect("no holder panics").append(from);
        }
        Ok(())
    }
}
