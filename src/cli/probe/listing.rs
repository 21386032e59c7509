//! Finding the position on a line of `--file`: bare, in a CSV column, or in a JSON object.

use super::lines::MAX_LINE_BYTES;
use crate::{Error, Result};

const FIELD: &str = "position";
const RULES_FIELDS: [&str; 2] = ["rules", "variant"];

/// What a line says.
pub struct Entry {
    /// The text of its position.
    pub position: String,
    /// The name that it gives its rules, if any.
    pub rules: Option<String>,
}

/// What the lines so far have shown of a file's form.
#[derive(Default)]
pub struct Listing {
    header: Option<Header>,
}

/// A CSV file's separator, and the numbers of its columns.
#[derive(Clone, Copy)]
struct Header {
    separator: char,
    position: usize,
    rules: Option<usize>,
}

impl Listing {
    /// The line's entry; `None` for a blank line, a comment or a header.
    pub fn entry(&mut self, whole_line: &str) -> Option<Result<Entry>> {
        let line = whole_line.trim_start_matches('\u{FEFF}');
        let is_row = self.header.is_some_and(|header| header.is_row(line));
        let data = if is_row { line } else { without_comment(line) };
        if whole_line.len() > MAX_LINE_BYTES && data.len() == line.len() {
            let cause = format!("the line is longer than the limit of {MAX_LINE_BYTES} bytes");
            return Some(Err(Error::Input(cause)));
        }
        if line.trim_start().starts_with("{\"") || !is_row && line.trim_start().starts_with('{') {
            return Some(from_json(line));
        }
        if !is_row && line.trim_start().starts_with('[') {
            let cause = "a JSON array is not read; write one object a line";
            return Some(Err(Error::Input(cause.into())));
        }
        // A first column may be headed `#` or `#id`, where a comment would have a blank.
        let heading = if line.trim_start().starts_with("# ") {
            data
        } else {
            line
        };
        if let Some(header) = Header::of(data).or_else(|| Header::of(heading)) {
            self.header = Some(header);
            return None;
        }
        let is_filler = |c: char| c.is_whitespace() || ",;\"`".contains(c);
        // Excel takes a CSV file's separator from a first line such as `sep=;`.
        if data.trim_start_matches("sep=").chars().all(is_filler) {
            return None;
        }
        let text = match self.header {
            Some(header) => without_comment(header.cell(line, header.position).unwrap_or("")),
            None if data.trim_start().starts_with('"') => cells(data, ',').next().unwrap_or(""),
            None => data,
        };
        let rules = self
            .header
            .and_then(|header| header.cell(line, header.rules?));
        Some(Ok(Entry {
            // A spreadsheet marks a cell as text with a leading apostrophe.
            position: text.trim().trim_matches(['\'', '"']).into(),
            rules: rules.filter(|name| !name.is_empty()).map(String::from),
        }))
    }
}

impl Header {
    fn of(line: &str) -> Option<Header> {
        // Tabs come first, so that a lone heading leaves the commas between points alone.
        ['\t', ';', ','].into_iter().find_map(|separator| {
            let column =
                |name: &str| cells(line, separator).position(|c| c.eq_ignore_ascii_case(name));
            Some(Header {
                separator,
                position: column(FIELD)?,
                rules: RULES_FIELDS.into_iter().find_map(column),
            })
        })
    }

    fn cell(self, line: &str, column: usize) -> Option<&str> {
        cells(line, self.separator).nth(column)
    }

    /// Whether the line has cells before its position, which may begin with anything, `#` too.
    fn is_row(self, line: &str) -> bool {
        let Some(cell) = self.cell(line, self.position).filter(|_| self.position > 0) else {
            return false;
        };
        let is_turn = |word: &str| {
            ["w", "b", "start"]
                .iter()
                .any(|w| w.eq_ignore_ascii_case(word))
        };
        !line.trim_start().starts_with("# ") || cell.split_whitespace().any(is_turn)
    }
}

fn without_comment(text: &str) -> &str {
    text.split_once('#').map_or(text, |(data, _)| data)
}

fn from_json(line: &str) -> Result<Entry> {
    let object: serde_json::Value = serde_json::from_str(line).map_err(|error| {
        Error::Input(format!("not JSON ({error}); write one whole object a line"))
    })?;
    let text = |name: &str| object[name].as_str().map(String::from);
    Ok(Entry {
        position: text(FIELD).ok_or_else(|| {
            Error::Input(format!("the JSON object has no text named \"{FIELD}\""))
        })?,
        rules: RULES_FIELDS.into_iter().find_map(text),
    })
}

/// The cells of a CSV row, without their quotes.
fn cells(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let ends_cell = move |c: char| {
        quoted ^= c == '"';
        c == separator && !quoted
    };
    (line.split(ends_cell)).map(|cell| cell.trim().trim_matches('"').trim())
}
