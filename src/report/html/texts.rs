//! The page's code and messages, stored compactly and within a budget of bytes.

use std::collections::HashMap;

use serde::Serialize;

use super::wording::spell_separators;
use crate::text;

/// A text's place in the [`TextTable`]. None if there was no room for the text.
pub type TextPlace = Option<usize>;

/// The place of the empty text, which every table has.
pub const EMPTY: usize = 0;

/// Texts as lists of lines. A class's repairs are mostly the starter, so each line is kept once.
#[derive(Serialize)]
pub struct TextTable {
    lines: Vec<String>,
    /// Each text, as the places of its lines in `lines`.
    texts: Vec<Vec<usize>>,
    #[serde(skip)]
    line_places: HashMap<String, usize>,
    #[serde(skip)]
    text_places: HashMap<Vec<usize>, usize>,
    /// How many more bytes of the file the table may take.
    #[serde(skip)]
    pub room: usize,
    /// Whether any text was left out for want of room.
    #[serde(skip)]
    pub has_refused: bool,
}

impl TextTable {
    pub fn new(room: usize) -> TextTable {
        TextTable {
            lines: Vec::new(),
            texts: vec![Vec::new()],
            line_places: HashMap::new(),
            text_places: HashMap::from([(Vec::new(), EMPTY)]),
            room,
            has_refused: false,
        }
    }

    /// Adds a text, unless the table has it already, and returns its place.
    pub fn add(&mut self, text: &str) -> TextPlace {
        let place = self.place_of_text(text);
        if place.is_none() {
            self.has_refused = true;
        }
        place
    }

    fn place_of_text(&mut self, text: &str) -> TextPlace {
        let mut lines = Vec::new();
        for line in text.lines() {
            lines.push(self.place_of_line(line)?);
        }
        if let Some(&place) = self.text_places.get(&lines) {
            return Some(place);
        }
        self.room = self.room.checked_sub(bytes_of_array(&lines))?;
        let place = self.texts.len();
        self.text_places.insert(lines.clone(), place);
        self.texts.push(lines);
        Some(place)
    }

    /// A line's place in `lines`. None if it is new, and there is no room for it.
    fn place_of_line(&mut self, line: &str) -> Option<usize> {
        if let Some(&place) = self.line_places.get(line) {
            return Some(place);
        }
        let shown = spell_separators(&text::inert(line));
        self.room = self.room.checked_sub(bytes_of_string(&shown))?;
        let place = self.lines.len();
        self.line_places.insert(line.to_owned(), place);
        self.lines.push(shown);
        Some(place)
    }
}

/// How many bytes the numbers take as a JSON array, with a comma after each.
fn bytes_of_array(numbers: &[usize]) -> usize {
    let mut bytes = "[]".len();
    for number in numbers {
        let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
        bytes += digits + ",".len();
    }
    bytes
}

/// How many bytes an inert line takes as a string of the page's JSON, with a comma after it.
fn bytes_of_string(line: &str) -> usize {
    let mut bytes = r#""","#.len();
    for byte in line.bytes() {
        bytes += match byte {
            b'<' | b'>' | b'&' => r"\u003c".len(),
            b'"' | b'\\' | b'\t' => r"\t".len(),
            _ => 1,
        };
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_and_each_text_is_kept_once() {
        let mut table = TextTable::new(100);
        let places = ["a\nb", "", "b\na\nb", "a\nb\n"].map(|text| table.add(text));
        assert_eq!(places, [Some(1), Some(EMPTY), Some(2), Some(1)]);
        let json = serde_json::to_string(&table).unwrap();
        assert_eq!(json, r#"{"lines":["a","b"],"texts":[[],[0,1],[1,0,1]]}"#);
    }

    #[test]
    fn a_text_is_refused_by_its_size_once_escaped() {
        let mut table = TextTable::new(13);
        assert_eq!(table.add("<"), Some(1));
        assert!(table.room == 0 && !table.has_refused);
        assert_eq!(table.add("x"), None);
        assert!(table.has_refused);
    }
}
