//! Text files as editors save them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How many of a file's first bytes [`encoding_of`] needs.
pub const ENCODING_BYTES: usize = 2;

/// The encoding of a text that begins with these bytes: UTF-16 if they show it, or else UTF-8.
pub fn encoding_of(start: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(start), start) {
        (Some((marked, _)), _) => marked,
        // Without a byte order mark, the zero half of a first ASCII character gives UTF-16 away.
        (None, [_, 0, ..]) => UTF_16LE,
        (None, [0, _, ..]) => UTF_16BE,
        (None, _) => UTF_8,
    }
}

/// The text, with every kind of line end made `\n`, and the encoding to write it back in.
///
/// Any code page is read as Windows-1252, which keeps every byte. Moves are the same in them all.
pub(super) fn decode(bytes: &[u8]) -> Option<(String, &'static Encoding)> {
    let (text, encoding) = match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => (utf32(rest, u32::from_le_bytes)?.into(), UTF_8),
        [0, 0, 0xFE, 0xFF, rest @ ..] => (utf32(rest, u32::from_be_bytes)?.into(), UTF_8),
        _ => match encoding_of(bytes).decode(bytes) {
            (text, _, false) => (text, UTF_8),
            (_, tried, true) if tried == UTF_8 => {
                let unmarked = &bytes[Encoding::for_bom(bytes).map_or(0, |(_, length)| length)..];
                let (text, _) = WINDOWS_1252.decode_without_bom_handling(unmarked);
                (text, WINDOWS_1252)
            }
            _ => return None,
        },
    };
    (!text.contains('\0')).then(|| (text.replace("\r\n", "\n").replace('\r', "\n"), encoding))
}

/// The Encoding Standard, and so `encoding_rs`, leaves UTF-32 out.
fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Option<String> {
    let (units, []) = bytes.as_chunks() else {
        return None;
    };
    units.iter().map(|&at| char::from_u32(unit(at))).collect()
}
