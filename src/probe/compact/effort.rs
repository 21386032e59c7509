//! How far a look-up in a compact database may search.

use crate::{Error, Result};

/// What a bounded look-up may spend, in positions whose moves are listed.
const BOUNDED_VISITS: u32 = 4096;

/// What is left for one look-up to spend.
#[derive(Clone, Copy, Debug)]
pub struct Patience(Option<u32>);

/// Why a look-up has no answer.
pub enum Unsettled {
    /// It would take more than its patience.
    NeedsSearch,
    Failed(Error),
}

impl From<Error> for Unsettled {
    fn from(error: Error) -> Unsettled {
        Unsettled::Failed(error)
    }
}

/// The first of a position's moves whose bytes are still on their way. The other moves are tried
/// even so, which lets a storage that must not block fetch what they need all at once.
#[derive(Default)]
pub struct Waiting(Option<Error>);

impl Waiting {
    /// The result of one move, or `None` if it has to wait.
    pub fn note<T>(&mut self, result: Result<T, Unsettled>) -> Result<Option<T>, Unsettled> {
        match result {
            Err(Unsettled::Failed(error)) if error.would_block() => {
                self.0.get_or_insert(error);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// What all the moves together give, unless one has to wait.
    pub fn or<T>(self, result: T) -> Result<T, Unsettled> {
        self.0.map_or(Ok(result), |error| Err(error.into()))
    }
}

impl Patience {
    /// Enough for a few dozen blocks, and for no search under a ban.
    pub const BOUNDED: Patience = Patience(Some(BOUNDED_VISITS));

    /// The result of some work that may take as long as it needs.
    pub fn endless<T>(work: impl FnOnce(&mut Patience) -> Result<T, Unsettled>) -> Result<T> {
        work(&mut Patience(None)).map_err(|why| match why {
            Unsettled::Failed(error) => error,
            Unsettled::NeedsSearch => unreachable!("endless patience is never spent"),
        })
    }

    /// The result of some work, or `None` if it needs more than this.
    pub fn bound<T>(
        mut self,
        work: impl FnOnce(&mut Patience) -> Result<T, Unsettled>,
    ) -> Result<Option<T>> {
        match work(&mut self) {
            Ok(found) => Ok(Some(found)),
            Err(Unsettled::NeedsSearch) => Ok(None),
            Err(Unsettled::Failed(error)) => Err(error),
        }
    }

    #[inline]
    pub fn spend(&mut self, visits: u32) -> Result<(), Unsettled> {
        if let Some(left) = &mut self.0 {
            *left = left.checked_sub(visits).ok_or(Unsettled::NeedsSearch)?;
        }
        Ok(())
    }
}
