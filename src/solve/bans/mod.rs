//! No-return: the values of positions under a ban, which the exits of larger tables need.
//!
//! A *block* is one army with one banned slide, up to symmetry. Its states are the ways to put
//! the opponent's men on the other points, the slide's target aside. A slide from one mill into
//! another is a *shuttle*: it starts a ban, and the banned slide back is a shuttle too.
//!
//! `offers` runs before a pair's sweeps, and `replies` after them.

pub mod armies;
pub mod inputs;
mod offers;
mod replies;
pub mod shape;
mod subsets;
