//! The parts that a record's text is cut into.

/// The marks that stand for `$1` to `$6`.
pub const GLYPHS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum TokenKind<'a> {
    /// A tag's name and its value, still escaped. A line `Name = value` is one too.
    Tag(&'a str, &'a str),
    /// A position or FEN at the start of a line.
    Position(&'a str),
    /// A move number with its dots.
    Number(&'a str),
    /// A move, or any other text among moves.
    Word(&'a str),
    Glyph(u8),
    /// A comment in braces.
    Comment(&'a str),
    /// The rest of a line from `;`, `#` or `%` on.
    LineComment(&'a str),
    /// A line without a move: a title, a remark, a ruler or a code fence.
    Prose(&'a str),
    /// Words that end a game, such as `Black resigns`.
    Closing(&'a str),
    Open,
    Close,
    /// A whole variation as text, which takes the place of its tokens.
    Variation(String),
    Result(&'static str),
    /// Text that cannot be read, and why.
    Fault(String),
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind<'a>,
    pub line: u32,
    pub follows_blank_line: bool,
}

impl<'a> TokenKind<'a> {
    /// What it says, if it is any kind of comment.
    pub fn remark(&self) -> Option<&'a str> {
        match *self {
            TokenKind::LineComment(text) => Some(text[1..].trim_start_matches(';')),
            TokenKind::Prose(text) if !text.contains(char::is_alphanumeric) => Some(""),
            TokenKind::Comment(text) | TokenKind::Prose(text) | TokenKind::Closing(text) => {
                Some(text)
            }
            _ => None,
        }
    }
}

/// A comment on one line, and without the braces that only a `;` comment can hold.
pub(super) fn comment_text(comment: &str) -> String {
    let mut text = String::with_capacity(comment.len());
    for word in comment.split_ascii_whitespace() {
        if !text.is_empty() {
            text.push(' ');
        }
        text.extend(word.chars().map(|c| match c {
            '{' => '(',
            '}' => ')',
            _ => c,
        }));
    }
    text
}
