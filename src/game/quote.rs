//! Showing a user's text inside an error message.

const MAX_QUOTED_CHARS: usize = 40;

/// `text` in quotes, cut short if long, with control and invisible characters escaped.
pub fn quote(text: &str) -> String {
    let kept: String = text.chars().take(MAX_QUOTED_CHARS).collect();
    let cut = if kept.len() < text.len() { "…" } else { "" };
    format!("\"{}{cut}\"", kept.escape_debug())
}

/// `text` with a blank for each character that would steer a terminal or turn the line around.
/// Line ends stay.
pub fn printable(text: &str) -> String {
    let turns_text = |c| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() && c != '\n' || turns_text(c), " ")
}

/// Names the first character of `text` that is not ASCII, and the one it may be mistaken for.
pub(super) fn foreign_character(text: &str) -> Option<String> {
    let found = text.chars().find(|c| !c.is_ascii())?;
    let kind = match found {
        '\u{370}'..='\u{3FF}' => "the Greek letter",
        '\u{400}'..='\u{52F}' => "the Cyrillic letter",
        _ => "the character",
    };
    let shown = format!(
        "{kind} \"{}\" (U+{:04X})",
        found.escape_debug(),
        found as u32
    );
    Some(match look_alike(found) {
        Some(meant) if meant.is_ascii_alphabetic() => {
            format!("it has {shown}; type the Latin \"{meant}\" instead")
        }
        Some(meant) => format!("it has {shown}; type a plain \"{meant}\" instead"),
        None => format!("it has {shown}; only Latin letters, digits and punctuation are read"),
    })
}

fn look_alike(found: char) -> Option<char> {
    Some(match found {
        'а' | 'А' | 'α' | 'Α' => 'a',
        'в' | 'В' | 'ь' | 'Ь' | 'Β' => 'b',
        'с' | 'С' => 'c',
        'ԁ' => 'd',
        'е' | 'Е' | 'Ε' => 'e',
        'о' | 'О' | 'ο' | 'Ο' => 'O',
        'р' | 'Р' => 'p',
        'х' | 'Х' | 'χ' | 'Χ' | '×' => 'x',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        // Full-width forms of the ASCII characters.
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(found as u32 - 0xFEE0)?,
        _ => return None,
    })
}

/// Says that `text` is not `what`, and why: a foreign character if it has one, else `advice`.
pub(super) fn is_not(text: &str, what: &str, advice: &str) -> String {
    let reason = foreign_character(text);
    let reason = reason.as_deref().unwrap_or(advice);
    format!("{} is not {what}: {reason}", quote(text))
}
