//! Reading lines as they arrive, in bounded memory, from UTF-8 or UTF-16.

use std::io::{self, ErrorKind, Read};

use encoding_rs::Decoder;

use crate::record::{ENCODING_BYTES, encoding_of};

/// How much is read at once. The more lines are probed together, the fewer pages are decoded.
const CHUNK_BYTES: usize = 4 << 20;
/// The rest of a longer line is dropped. It is far beyond any position, so none is cut unseen.
pub const MAX_LINE_BYTES: usize = 1 << 18;

/// The numbered lines of a file or a pipe.
pub struct Lines<R> {
    input: R,
    chunk: Vec<u8>,
    /// How many bytes at the start of `chunk` are read but not yet decoded.
    undecoded: usize,
    decoder: Option<Decoder>,
    line_end: Option<u8>,
    line: Vec<u8>,
    number: u64,
    ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        Lines {
            input,
            chunk: vec![0; CHUNK_BYTES],
            undecoded: 0,
            decoder: None,
            line_end: None,
            line: Vec::new(),
            number: 0,
            ended: false,
        }
    }

    /// The lines that one more read completes, which may be none; `None` after the end.
    pub fn arrived(&mut self) -> io::Result<Option<Vec<(u64, String)>>> {
        if self.ended {
            return Ok(None);
        }
        let read = match self.input.read(&mut self.chunk[self.undecoded..]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(Some(Vec::new())),
            read => read?,
        };
        self.undecoded += read;
        self.ended = read == 0;
        let text = self.decode();
        let line_end = self.line_end(&text);
        let mut lines = Vec::new();
        for piece in text.split_inclusive(|&byte| byte == line_end) {
            let room = (MAX_LINE_BYTES + 1).saturating_sub(self.line.len());
            self.line.extend(&piece[..piece.len().min(room)]);
            if piece.ends_with(&[line_end]) {
                lines.push(self.take_line());
            }
        }
        if self.ended && !self.line.is_empty() {
            lines.push(self.take_line());
        }
        Ok(Some(lines))
    }

    /// What has been read, as UTF-8.
    fn decode(&mut self) -> Vec<u8> {
        let bytes = &self.chunk[..self.undecoded];
        if self.decoder.is_none() && bytes.len() < ENCODING_BYTES && !self.ended {
            return Vec::new();
        }
        let decoder = (self.decoder).get_or_insert_with(|| encoding_of(bytes).new_decoder());
        let room = decoder.max_utf8_buffer_length(bytes.len());
        let mut text = vec![0; room.expect("a chunk is far smaller than memory")];
        let (_, _, written, _) = decoder.decode_to_utf8(bytes, &mut text, self.ended);
        text.truncate(written);
        self.undecoded = 0;
        text
    }

    /// A carriage return is a blank, except in a file whose lines end with nothing else.
    fn line_end(&mut self, text: &[u8]) -> u8 {
        if self.line_end.is_none() {
            let before_last = text.split_last().map_or(&[][..], |(_, before)| before);
            self.line_end = (text.contains(&b'\n').then_some(b'\n'))
                .or(before_last.contains(&b'\r').then_some(b'\r'));
        }
        self.line_end.unwrap_or(b'\n')
    }

    fn take_line(&mut self) -> (u64, String) {
        let line = String::from_utf8_lossy(&self.line).into_owned();
        self.line.clear();
        self.number += 1;
        (self.number, line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands out one byte a read, as the slowest pipe would.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn all(input: impl Read) -> Vec<String> {
        let mut lines = Lines::new(input);
        let batches = std::iter::from_fn(|| lines.arrived().unwrap());
        (batches
            .flatten()
            .map(|(number, line)| format!("{number}:{}", line.trim())))
        .collect()
    }

    #[test]
    fn lines_are_the_same_however_they_arrive() {
        let text = "ab\r\n\r\nя😀 c";
        let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        for bytes in [text.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            let bytes: Vec<u8> = bytes;
            assert_eq!(all(&bytes[..]), ["1:ab", "2:", "3:я😀 c"]);
            assert_eq!(all(Trickle(&bytes)), ["1:ab", "2:", "3:я😀 c"]);
        }
        assert_eq!(all(&b"a\rb\r"[..]), ["1:a", "2:b"]);
        assert_eq!(all(&b"a\rb\n"[..]), ["1:a\rb"]);
    }
}
