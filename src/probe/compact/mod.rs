//! Values from compact tables, which leave out whatever a short search can find: one table of each
//! pair of twins, and all but a hint of the quiet distances.

#[cfg(feature = "cli")]
mod distance;
mod effort;
mod hope;
mod outcome;
mod progress;
mod quiet;

pub(super) use effort::Patience;
