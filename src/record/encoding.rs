//! Text files as editors save them.

/// What bytes 0x80 to 0x9F mean in Windows-1252. Its other bytes are Unicode's first characters.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8D}', 'Ž', '\u{8F}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9D}', 'ž', 'Ÿ',
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Unicode,
    /// Some code page, read as Windows-1252. Moves are ASCII, so they are the same in all of them.
    Legacy,
}

/// The text, with every kind of line end made `\n`.
pub(super) fn decode(bytes: &[u8]) -> Result<(String, Encoding), String> {
    let unicode = |text: Option<String>, name: &str| {
        let text = text.ok_or_else(|| {
            format!("the record is not text, or is damaged {name}; save it again as UTF-8")
        });
        text.map(|text| (text, Encoding::Unicode))
    };
    // Without a byte order mark, the zero half of a first ASCII character gives UTF-16 away.
    let (text, encoding) = match bytes {
        [0xFF, 0xFE, 0, 0, ..] => unicode(utf32(bytes, u32::from_le_bytes), "UTF-32")?,
        [0, 0, 0xFE, 0xFF, ..] => unicode(utf32(bytes, u32::from_be_bytes), "UTF-32")?,
        [0xFF, 0xFE, ..] | [_, 0, ..] => unicode(utf16(bytes, u16::from_le_bytes), "UTF-16")?,
        [0xFE, 0xFF, ..] | [0, _, ..] => unicode(utf16(bytes, u16::from_be_bytes), "UTF-16")?,
        _ => narrow(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)),
    };
    if text.contains('\0') {
        return Err("the record is not text; save it as plain text in UTF-8".into());
    }
    if !text.contains('\r') {
        return Ok((text, encoding));
    }
    Ok((text.replace("\r\n", "\n").replace('\r', "\n"), encoding))
}

pub(super) fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    let byte = |c: char| {
        let special = (0x80..).zip(WINDOWS_1252).find(|&(_, known)| known == c);
        special.map_or(u8::try_from(c).unwrap_or(b'?'), |(byte, _)| byte)
    };
    match encoding {
        Encoding::Unicode => text.into(),
        Encoding::Legacy => text.chars().map(byte).collect(),
    }
}

fn narrow(bytes: &[u8]) -> (String, Encoding) {
    let character = |&byte: &u8| match byte {
        0x80..0xA0 => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => char::from(byte),
    };
    match str::from_utf8(bytes) {
        Ok(text) => (text.into(), Encoding::Unicode),
        Err(_) => (bytes.iter().map(character).collect(), Encoding::Legacy),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (units, []) = bytes.as_chunks() else {
        return None;
    };
    let characters = char::decode_utf16(units.iter().copied().map(unit));
    characters.map(Result::ok).collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Option<String> {
    let (units, []) = bytes.as_chunks() else {
        return None;
    };
    units.iter().map(|&at| char::from_u32(unit(at))).collect()
}
