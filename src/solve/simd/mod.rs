//! The vector code, compiled once for each instruction set and chosen at run time.
//!
//! All of the solver's `unsafe` is in this module. Rows are whole numbers of [`LINE`] bytes.
#![allow(unsafe_code)]

mod folded;
mod kernel;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pages;
mod quiet;
mod transpose;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use folded::{field_of, folded_width};
pub use kernel::{FILTERS, Finish, Offer, Offers, Operand};
pub use pages::CodeCounts;
pub use vector::LINE;

use super::code::Horizon;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    Portable,
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Level);

impl Kernel {
    /// Every kernel that can run here, fastest first.
    pub fn available() -> Vec<Kernel> {
        let levels = [
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, x86::has_avx512()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "aarch64")]
            (Level::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            (Level::Portable, true),
        ];
        let present = levels.into_iter().filter(|&(_, present)| present);
        present.map(|(level, _)| Kernel(level)).collect()
    }

    /// The kernel that `MLYN_KERNEL` names, or else the fastest.
    pub fn choose() -> Result<Kernel> {
        let available = Kernel::available();
        let Some(name) = std::env::var_os("MLYN_KERNEL").filter(|name| !name.is_empty()) else {
            return Ok(available[0]);
        };
        let named = available.iter().find(|kernel| name == kernel.name());
        named.copied().ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|kernel| kernel.name()).collect();
            Error::Input(format!(
                "MLYN_KERNEL is {name:?}, but this processor runs only: {}",
                names.join(", ")
            ))
        })
    }

    /// The name that `MLYN_KERNEL` takes.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "avx512",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "avx2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon => "neon",
            Level::Portable => "portable",
        }
    }
}

/// Turns functions that are generic over the vector type into methods of [`Kernel`].
macro_rules! dispatch {
    ($($(#[$doc:meta])* fn $module:ident::$name:ident($($arg:ident: $type:ty),*) -> $result:ty;)*) => {
        impl Kernel {$(
            $(#[$doc])*
            pub fn $name(self, $($arg: $type),*) -> $result {
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi2,bmi1,popcnt")]
                fn avx512($($arg: $type),*) -> $result {
                    $module::$name::<x86::Avx512>($($arg),*)
                }
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx2,bmi1,popcnt")]
                fn avx2($($arg: $type),*) -> $result {
                    $module::$name::<x86::Avx2>($($arg),*)
                }
                match self.0 {
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: `available` gives this level only where `has_avx512` holds.
                    Level::Avx512 => unsafe { avx512($($arg),*) },
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: `available` gives this level only where `has_avx2` holds.
                    Level::Avx2 => unsafe { avx2($($arg),*) },
                    #[cfg(target_arch = "aarch64")]
                    Level::Neon => $module::$name::<neon::Neon>($($arg),*),
                    Level::Portable => $module::$name::<vector::Portable>($($arg),*),
                }
            }
        )*}
    };
}

dispatch! {
    /// The one kernel: each row of `out` becomes the best of the rows that are offered to it.
    fn kernel::best(out: &mut [u8], offers: &mut Offers, sources: &[Operand], filters: &[u8], finish: Finish) -> ();
    /// Copies `new` over `old` and counts the bytes that change. While `changes` is shorter than
    /// `room`, it gets the offset and old value of each.
    fn kernel::replace(old: &mut [u8], new: &[u8], changes: &mut Vec<(u32, u8)>, room: usize) -> usize;
    /// Gives each position the value it has if every quiet move draws.
    fn kernel::first_guess(values: &mut [u8], exits: &[u8]) -> ();
    /// `best` for folded rows of this many columns.
    fn folded::best_folded(out: &mut [u8], offers: &Offers, operands: &[Operand], filters: &[u8], columns: usize, finish: Finish) -> ();
    /// `transpose` for a folded matrix, by way of `spare`.
    fn folded::transpose_folded(to: &mut [u8], from: &[u8], spare: &mut [u8], rows: usize, columns: usize) -> ();
    /// Keeps only the outcomes of rows of codes.
    fn folded::fold(folded: &mut [u8], codes: &[u8], columns: usize) -> ();
    /// Gives each win, draw and loss of folded rows the code that `meanings` has for it.
    fn folded::unfold(codes: &mut [u8], folded: &[u8], columns: usize, meanings: [u8; 3]) -> ();
    /// With quiet distances: turns the best exit of each position into its value if every quiet move draws.
    fn quiet::guess_in_place(exits: &mut [u8]) -> ();
    /// Turns the best quiet move of each position into its value, given its `old` one.
    fn quiet::step_back(best: &mut [u8], old: &[u8], horizon: Horizon) -> ();
    /// Makes safe draws plain ones, and says whether any code hides its distance.
    fn quiet::conclude(codes: &mut [u8], horizon: Horizon) -> bool;
    /// Transposes a matrix. `to` needs room for `columns` rounded up to 16 rows.
    fn transpose::transpose(to: &mut [u8], from: &[u8], rows: usize, columns: usize) -> ();
    /// Turns whole lines of codes into outcomes, two bits each.
    fn pages::pack_outcomes(codes: &[u8], outcomes: &mut [u8]) -> ();
    /// Lists the steps of the decided codes of whole lines, and counts them. `list` needs room for
    /// every code.
    fn pages::pack_steps(codes: &[u8], list: &mut [u8]) -> usize;
    /// The codes of these outcomes, with no steps. `codes` needs room for four to a byte.
    fn pages::unpack_outcomes(codes: &mut [u8], outcomes: &[u8]) -> ();
    /// The codes of these outcomes and steps. `codes` needs room for the last line in full.
    fn pages::unpack(codes: &mut [u8], outcomes: &[u8], halves: &[u8]) -> ();
    /// Counts codes.
    fn pages::tally(codes: &[u8]) -> CodeCounts;
}
