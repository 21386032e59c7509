//! The rules of Mölkky and of its tie-break, the mölkkout.
//!
//! ```
//! use molkky::{Game, Rules};
//!
//! let sides = vec!["Ann".parse()?, "Reds: Bo, Cy".parse()?];
//! let mut game = Game::new(Rules::Molkky, sides)?;
//! game.throw("12".parse()?)?;
//! game.throw("2 7 12".parse()?)?;
//! assert_eq!(game.standings()[0].score(), 12);
//! assert_eq!(game.standings()[1].score(), 3);
//! # Ok::<(), molkky::Error>(())
//! ```

mod error;
mod game;
mod rules;
#[doc(hidden)]
pub mod sheet;
mod side;
mod throw;

pub use error::Error;
pub use game::{Game, Played, Standing, Turn};
pub use rules::Rules;
pub use side::Side;
#[doc(hidden)]
pub use side::turns_text;
pub use throw::Throw;
