use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::error::excerpt;
use crate::side::COMMAS;

/// What one throw did, parsed from `12`, `2 7 12`, `2,7,12`, `miss`, `0` or `fault`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Throw {
    /// Bit n is set when pin n fell.
    fallen: u16,
    fault: bool,
}

impl Throw {
    /// A throw that fells nothing.
    pub const MISS: Self = Self {
        fallen: 0,
        fault: false,
    };
    /// A foot fault, which counts as a miss.
    pub const FAULT: Self = Self {
        fallen: 0,
        fault: true,
    };

    /// The throw that felled these pins: each from 1 to 12, and none twice.
    pub fn felling(pins: &[u8]) -> Result<Self, Error> {
        let mut fallen = 0;
        for &pin in pins {
            if !(1..=12).contains(&pin) {
                return Err(Error::NoSuchPin(pin.to_string()));
            }
            if fallen & (1 << pin) != 0 {
                return Err(Error::PinTwice(pin));
            }
            fallen |= 1 << pin;
        }
        Ok(Self {
            fallen,
            fault: false,
        })
    }

    /// The pins that fell, lowest first.
    pub fn pins(self) -> impl Iterator<Item = u8> {
        (1..=12).filter(move |pin| self.fallen & (1 << pin) != 0)
    }

    /// One pin scores its number; two or more score their count.
    pub fn points(self) -> u32 {
        match self.fallen.count_ones() {
            1 => self.fallen.trailing_zeros(),
            count => count,
        }
    }
}

impl FromStr for Throw {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let words: Vec<&str> = text
            .split(|c: char| c.is_whitespace() || COMMAS.contains(&c))
            .filter(|word| !word.is_empty())
            .collect();
        let is_number = |word: &&str| {
            let digits = word.strip_prefix('-').unwrap_or(word);
            !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
        };
        match words[..] {
            [word] if word == "0" || word.eq_ignore_ascii_case("miss") => Ok(Self::MISS),
            [word] if word.eq_ignore_ascii_case("fault") => Ok(Self::FAULT),
            [_, ..] if words.iter().all(is_number) => {
                let pin = |word: &&str| word.parse().map_err(|_| Error::NoSuchPin(excerpt(word)));
                Self::felling(&words.iter().map(pin).collect::<Result<Vec<u8>, _>>()?)
            }
            _ => Err(Error::NotAThrow(excerpt(text.trim()))),
        }
    }
}

impl fmt::Display for Throw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MISS => f.write_str("miss"),
            Self::FAULT => f.write_str("fault"),
            _ => {
                let pins: Vec<String> = self.pins().map(|pin| pin.to_string()).collect();
                f.write_str(&pins.join(" "))
            }
        }
    }
}
