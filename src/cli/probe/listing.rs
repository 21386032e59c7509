//! Finding the position on a line of `--file`: bare, in a CSV column, or in a JSON object.

use super::lines::MAX_LINE_BYTES;
use crate::{Error, Result};

const FIELD: &str = "position";

/// What the lines so far have shown of a file's form.
#[derive(Default)]
pub struct Listing {
    /// The separator and the number of the column, once a CSV header has named it.
    column: Option<(char, usize)>,
}

impl Listing {
    /// The text of the line's position; `None` for a blank line, a comment or a header.
    pub fn entry(&mut self, whole_line: &str) -> Option<Result<String>> {
        let line = whole_line.trim_start_matches('\u{FEFF}');
        let (data, comment) = line.split_once('#').unzip();
        if whole_line.len() > MAX_LINE_BYTES && comment.is_none() {
            let cause = format!("the line is longer than the limit of {MAX_LINE_BYTES} bytes");
            return Some(Err(Error::Input(cause)));
        }
        if line.trim_start().starts_with('{') {
            return Some(from_json(line));
        }
        if line.trim_start().starts_with('[') {
            let cause = "a JSON array is not read; write one object a line";
            return Some(Err(Error::Input(cause.into())));
        }
        let data = data.unwrap_or(line);
        let is_filler = |c: char| c.is_whitespace() || ",;\"".contains(c);
        // Excel takes a CSV file's separator from a first line such as `sep=;`.
        if data.trim_start_matches("sep=").chars().all(is_filler) {
            return None;
        }
        if let Some(column) = header(data) {
            self.column = Some(column);
            return None;
        }
        let text = match self.column {
            Some((separator, number)) => cells(line, separator).nth(number).unwrap_or(""),
            None if data.trim_start().starts_with('"') => cells(data, ',').next().unwrap_or(""),
            None => data,
        };
        // A spreadsheet marks a cell as text with a leading apostrophe.
        Some(Ok(text.trim().trim_matches('\'').into()))
    }
}

fn from_json(line: &str) -> Result<String> {
    let object: serde_json::Value = serde_json::from_str(line).map_err(|error| {
        Error::Input(format!("not JSON ({error}); write one whole object a line"))
    })?;
    let text = object[FIELD].as_str().map(String::from);
    text.ok_or_else(|| Error::Input(format!("the JSON object has no text named \"{FIELD}\"")))
}

fn header(line: &str) -> Option<(char, usize)> {
    // Tabs come first, so that a lone heading leaves the commas between points alone.
    ['\t', ';', ','].into_iter().find_map(|separator| {
        let number = cells(line, separator).position(|cell| cell.eq_ignore_ascii_case(FIELD));
        Some((separator, number?))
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
