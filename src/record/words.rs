//! Telling moves from other text, and reducing the ways to write a move to one.

pub(super) const DASHES: [char; 7] = ['-', '‐', '‑', '–', '—', '−', '→'];
/// No move is longer, however it is spaced.
pub(super) const LONGEST_MOVE: usize = 32;
/// GoldToken's words before a point, and what they stand for.
pub(super) const SPELT_OUT: [(&str, &str); 2] = [("place to ", ""), ("take ", "x")];

/// Words that say that a game is over; `TXT` is the link that ends a list copied from PlayOK.
const CLOSING_WORDS: &str =
    "resign resigns resigned win wins won lose loses lost draw drawn forfeit forfeits timeout txt";
const CLOSING_FILLERS: &str = "white black game the a is by on time agreed agreement resignation";
const LONGEST_CLOSING: usize = 8;

/// Blanks include what spreadsheets, Markdown, joined files and old editors leave between moves.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, ',' | '"' | '|' | '`' | '\u{1A}' | '\u{FEFF}')
        || matches!(
            c,
            '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}'
        )
}

pub(super) fn is_dot(c: char) -> bool {
    matches!(c, '.' | '…')
}

pub(super) fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A word without its blanks, and with `-` and `x` for all that people write in their place.
pub(super) fn plain(word: &str) -> String {
    let spelt_out = |&(words, sign)| Some((sign, strip_prefix_in_any_case(word, words)?));
    let (sign, word) = SPELT_OUT.iter().find_map(spelt_out).unwrap_or(("", word));
    let mut text = String::from(sign);
    for c in word
        .chars()
        .filter(|c| !c.is_whitespace())
        .take(2 * LONGEST_MOVE)
    {
        match c {
            'x' | 'X' | '×' | ':' => {
                if text.ends_with('/') {
                    text.pop();
                    text.truncate(text.trim_end_matches('-').len());
                }
                text.push('x');
            }
            '>' if text.ends_with('-') => {}
            _ if DASHES.contains(&c) => text.push('-'),
            _ => text.push(c),
        }
    }
    text
}

/// Whether a word is the capture of the move before it.
pub(super) fn is_lone_capture(word: &str) -> bool {
    word.starts_with(['x', 'X', '×', ':', '/']) || strip_prefix_in_any_case(word, "take ").is_some()
}

pub(super) fn result(word: &str) -> Option<&'static str> {
    if !word.starts_with(['0', '1', '½', '*']) {
        return None;
    }
    match plain(word).as_str() {
        "1-0" | "1x0" => Some("1-0"),
        "0-1" | "0x1" => Some("0-1"),
        "1/2-1/2" | "1/2" | "½-½" | "½x½" | "½" => Some("1/2-1/2"),
        "*" => Some("*"),
        _ => None,
    }
}

/// Whether a word is made of one letter and a digit, once or more: a move, even if mistyped.
fn is_like_points(word: &str) -> bool {
    let name = |name: &str| name.trim_start_matches(['x', 'X']).chars().count() <= 1;
    word.starts_with(char::is_alphabetic)
        && word.ends_with(|c: char| c.is_ascii_digit())
        && word.split(|c: char| c.is_ascii_digit()).all(name)
}

/// Whether a move or a FEN's board stands anywhere in the text.
pub(super) fn holds_move(text: &str) -> bool {
    let is_board = |word: &str| word.len() > 16 && word.contains('/') && word.contains(['*', '@']);
    (text.split(|c: char| !c.is_alphanumeric())).any(is_like_points)
        || text.split_whitespace().any(is_board)
}

/// Whether a word is a move, a number or a result, perhaps with its marks.
fn is_move_text(word: &str) -> bool {
    let word = word.trim_end_matches(['!', '?']);
    let is_part = |part: &str| {
        is_like_points(part)
            || part
                .chars()
                .all(|c| c.is_ascii_digit() || "xX½".contains(c))
    };
    word.len() <= LONGEST_MOVE && word.split(|c: char| !c.is_alphanumeric()).all(is_part)
}

/// Whether the text has nothing but moves, numbers and results, if anything.
pub(super) fn is_only_moves(text: &str) -> bool {
    let before_note = text.split(['{', '(']).next().unwrap_or(text);
    let is_bare = |word: &str| is_move_text(word) && !word.contains([')', '}', '[', '#', '%']);
    before_note.split(is_blank).all(is_bare)
        && (before_note.len() == text.len() || holds_move(before_note))
}

/// Whether a comment begins as a game would go on.
pub(super) fn begins_with_move(comment: &str) -> bool {
    let mut words = comment.split(is_blank).filter(|word| !word.is_empty());
    let first = words.find(|word| !is_move_text(word) || holds_move(word));
    first.is_some_and(is_move_text)
}

/// Whether any word of the text begins with a letter and a digit, as a move does.
pub(super) fn holds_point(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    words.any(|word| {
        word.split_inclusive(char::is_numeric)
            .next()
            .is_some_and(is_like_points)
    })
}

/// Whether a line is a title or remark with no move, or a ruler or code fence.
pub(super) fn is_prose(line: &str) -> bool {
    let is_ruler = line.len() >= 3 && line.chars().all(|c| is_blank(c) || "~-=_*+:".contains(c));
    let is_word = |word: &str| {
        word.chars().all(char::is_alphabetic) && word.chars().count() >= 2 && word.len() >= 3
    };
    // A line that begins with a number is part of the game, unless that is a date.
    let first = line.split(is_blank).next().unwrap_or(line);
    let is_numbered = first.starts_with(|c: char| c.is_ascii_digit())
        && !first
            .split(|c: char| !c.is_ascii_digit())
            .any(|digits| digits.len() == 4);
    let is_spelt_out = |&(words, _): &(&str, &str)| {
        strip_prefix_in_any_case(line, words).is_some_and(|rest| rest.trim().len() <= 3)
    };
    is_ruler && line.trim_matches(is_blank) != "*"
        || !is_numbered
            && line.split(|c: char| !c.is_alphanumeric()).any(is_word)
            && !holds_move(line)
            && !SPELT_OUT.iter().any(is_spelt_out)
}

/// The length of the words that end a game, if the text begins with some and no move follows them.
pub(super) fn closing_length(text: &str) -> Option<usize> {
    let is_among = |list: &str, word: &str| list.split(' ').any(|w| w.eq_ignore_ascii_case(word));
    let ends_words = |c: char| "\n{(;#".contains(c);
    let (mut rest, mut closes) = (text, false);
    for _ in 0..LONGEST_CLOSING {
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let word = &rest[..rest.len() - after.len()];
        closes |= is_among(CLOSING_WORDS, word);
        if !is_among(CLOSING_WORDS, word) && !is_among(CLOSING_FILLERS, word) {
            return None;
        }
        rest = after.trim_start_matches(|c| c != '\n' && (is_blank(c) || ".!:".contains(c)));
        let next = rest.split(|c| is_blank(c) || ends_words(c)).next()?;
        if next.is_empty() || result(next).is_some() {
            return closes.then_some(text.len() - rest.len());
        }
    }
    None
}

/// The name and value of a line such as `PiecesCount = 12` or `Variant: Morabaraba`.
pub(super) fn setting(line: &str) -> Option<(&str, &str)> {
    let at = line.find(['=', ':'])?;
    let (name, value) = (line[..at].trim_end(), line[at + 1..].trim_matches(is_blank));
    let is_named = |wanted: &str| name.eq_ignore_ascii_case(wanted);
    let is_name = name.len() >= 3
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // After a colon, most words only begin a remark; Sanmill's options have capitals inside.
    let is_option =
        name.contains(char::is_lowercase) && name.chars().skip(1).any(char::is_uppercase);
    let is_option = is_option && !value.contains(' ');
    let sets = line[at..].starts_with('=') || is_option || is_named("Variant") || is_named("FEN");
    let hides_moves = holds_move(name) || holds_move(value) && !is_named("FEN");
    (is_name && sets && !hides_moves && !value.contains(']')).then_some((name, value))
}
