//! Writing a game as a record that this reader and Sanmill's both take.

use super::game::{Game, Note};
use super::token::GLYPHS;
use super::variant::ANALYSED_AS;
use crate::{Notation, Position, Side};

impl Game {
    /// The game as text, ending in a blank line. Its tags say all that reading it back needs.
    ///
    /// Variations are written as they were read.
    pub fn to_text(&self, notation: Notation) -> String {
        let mut text = String::new();
        for (name, value) in self.tags_to_write() {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"");
            text += &format!("[{name} \"{value}\"]\n");
        }
        text.push('\n');
        if !self.introduction.is_empty() {
            let notes: String = self.introduction.iter().map(spaced).collect();
            text += notes.trim_start();
            text.push('\n');
        }
        text + &self.move_text(notation) + "\n\n"
    }

    fn move_text(&self, notation: Notation) -> String {
        let (mut text, mut number) = (String::new(), 1);
        let mut follows_white = false;
        for ply in &self.plies {
            let side = ply.before.turn();
            if !follows_white && !text.is_empty() {
                text.push('\n');
            }
            text += &match side {
                Side::White => format!("{number}. "),
                Side::Black if follows_white => " ".into(),
                Side::Black => format!("{number}... "),
            };
            text += &notation.format_move(ply.mv);
            for (index, note) in ply.notes.iter().enumerate() {
                match note {
                    Note::Glyph(code @ 1..=6) if index == 0 => {
                        text += GLYPHS[usize::from(code - 1)];
                    }
                    _ => text += &spaced(note),
                }
            }
            let has_variation = ply.notes.iter().any(|n| matches!(n, Note::Variation(_)));
            follows_white = side == Side::White && !has_variation;
            number += usize::from(side == Side::Black);
        }
        let blank = if text.is_empty() { "" } else { " " };
        text + blank + self.result_to_write()
    }

    fn result_to_write(&self) -> &str {
        let is_result = |tag: &&str| matches!(*tag, "1-0" | "0-1" | "1/2-1/2");
        let tagged = self.tag("Result").filter(is_result);
        self.result.or(tagged).unwrap_or("*")
    }

    fn tags_to_write(&self) -> Vec<(&str, String)> {
        let rules = self.start.rules();
        let mut tags = Vec::new();
        for (name, value) in &self.tags {
            let name = match name.to_ascii_lowercase().as_str() {
                // Sanmill would expect numbered points.
                "site" if value.eq_ignore_ascii_case("PlayOK") => "Source",
                _ if name.eq_ignore_ascii_case(ANALYSED_AS) => continue,
                "setup" => continue,
                // Sanmill reads only its own form.
                "fen" if !value.contains('/') => continue,
                "fen" if Position::parse(rules, value).ok() != Some(self.start) => continue,
                _ => name,
            };
            tags.push((name, value.clone()));
        }
        let has = |tags: &[(&str, String)], wanted| {
            (tags.iter()).any(|(name, _)| name.eq_ignore_ascii_case(wanted))
        };
        // The record's own rules stay as they are written, whatever it was read under.
        let mut own_rules = self.own_rules;
        if !has(&tags, "Variant") {
            tags.push(("Variant", own_rules.get_or_insert(rules).to_string()));
        }
        if own_rules != Some(rules) {
            tags.push((ANALYSED_AS, rules.to_string()));
        }
        if !has(&tags, "FEN") && self.start != Position::start(rules) {
            tags.push(("FEN", self.start.fen()));
        }
        if has(&tags, "FEN") {
            tags.push(("SetUp", "1".into()));
        }
        tags
    }
}

fn spaced(note: &Note) -> String {
    match note {
        Note::Glyph(code) => format!(" ${code}"),
        Note::Comment(comment) => format!(" {{{comment}}}"),
        Note::Variation(variation) => format!(" {variation}"),
    }
}
