//! Where a notebook's cells are in the script that is graded in the notebook's place.
//!
//! An evaluation speaks of the script's lines, and is cached so. Only here do they become cells.

use std::ops::Range;

use crate::code::Language;

/// One code cell of a notebook, as a part of the script.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// Its place among all of the notebook's cells, text cells too, from 1.
    pub number: usize,
    /// The script's lines that are the cell's, from 1. The last is the grader's, and ends the cell.
    pub lines: Range<usize>,
}

impl Cell {
    /// One of the script's lines as the notebook's author knows it, such as `cell 3, line 2`.
    pub fn place_of(&self, line: usize) -> String {
        format!("cell {}, line {}", self.number, self.own_line(line))
    }

    /// The number, within the cell, of one of the script's lines.
    pub fn own_line(&self, line: usize) -> usize {
        // Python finds that a cell stops short only on the line that ends the cell.
        (line + 1 - self.lines.start).min(self.lines.len() - 1)
    }
}

/// The cell that holds a line of the script.
pub fn cell_at(cells: &[Cell], line: usize) -> Option<&Cell> {
    cells.iter().find(|cell| cell.lines.contains(&line))
}

/// The first line of the graded file that a message from this language's toolchain cites.
pub fn first_line_cited(message: &str, language: Language) -> Option<usize> {
    Some(message.lines().find_map(|text| citation_by_the_file_name(text, language))?.line)
}

/// Puts a cell and its line in place of each line of the script that a message cites.
pub fn by_cell(message: &str, cells: &[Cell]) -> String {
    if cells.is_empty() {
        return message.to_owned();
    }
    let mut reworded = String::new();
    let mut is_about_the_script = false;
    for text in message.split_inclusive('\n') {
        let mut citation = citation_by_the_file_name(text, Language::Python);
        if text.trim_start().starts_with("File \"") {
            is_about_the_script = citation.is_some();
        }
        // A syntax error's last line may cite a second line, as in "... after 'if' on line 4".
        let is_syntax_error =
            text.starts_with("SyntaxError") || text.starts_with("IndentationError");
        if citation.is_none() && is_about_the_script && is_syntax_error {
            citation = citations(text).pop();
        }
        match citation {
            Some(citation) => reworded += &reword(text, &citation, cells),
            None => reworded += text,
        }
    }
    reworded
}

/// One line of a message, with a cell in place of its citation.
fn reword(text: &str, citation: &Citation, cells: &[Cell]) -> String {
    let Citation { span, line } = citation;
    let Some(cell) = cell_at(cells, *line) else { return text.to_owned() };
    let before = &text[..span.start];
    let mut after = text[span.end..].to_owned();
    // A stretch of code has a last line too.
    if let Some(start) = after.find(" to line ")
        && let Some(last) = Citation::at(&after, start, " to line ")
        && cell.lines.contains(&last.line)
    {
        after.replace_range(last.span, &format!(" to {}", cell.place_of(last.line)));
    }
    let place = cell.place_of(*line);
    match text.as_bytes()[span.start] {
        b':' => format!("{before}, {place}{after}"),
        b'L' => format!("{before}C{}{after}", &place[1..]),
        _ => format!("{before}{place}{after}"),
    }
}

/// A line's number in a message: `line 7`, `Line 7`, or the `:7` of `file.py:7`.
struct Citation {
    span: Range<usize>,
    line: usize,
}

impl Citation {
    /// The citation that starts at `start` with `word`, if a number follows that word.
    fn at(text: &str, start: usize, word: &str) -> Option<Citation> {
        let rest = text[start..].strip_prefix(word)?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let line = rest[..digits].parse().ok()?;
        Some(Citation { span: start..start + word.len() + digits, line })
    }
}

/// Each `line 7` in a text.
fn citations(text: &str) -> Vec<Citation> {
    let mut found = Vec::new();
    for word in ["line ", "Line "] {
        for (start, _) in text.match_indices(word) {
            found.extend(Citation::at(text, start, word));
        }
    }
    found
}

/// The citation that is nearest to the script's name. Any other may be of some data's lines.
fn citation_by_the_file_name(text: &str, language: Language) -> Option<Citation> {
    let file = language.working_name();
    let start = text.find(&file)?;
    let end = start + file.len();
    if let Some(citation) = Citation::at(text, end, ":") {
        return Some(citation);
    }
    let all = citations(text).into_iter();
    all.min_by_key(|found| found.span.start.abs_diff(end).min(found.span.end.abs_diff(start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELLS: [Cell; 2] = [Cell { number: 1, lines: 2..5 }, Cell { number: 3, lines: 5..9 }];

    #[test]
    fn each_way_of_citing_the_script_names_the_cell() {
        for (message, reworded) in [
            ("File \"@\", line 6, in solve", "File \"@\", cell 3, line 2, in solve"),
            ("@, line 5: ran to line 7.", "@, cell 3, line 1: ran to cell 3, line 3."),
            ("@:2: SyntaxWarning", "@, cell 1, line 1: SyntaxWarning"),
            ("Line 5 of @ raised: bad line 2", "Cell 3, line 1 of @ raised: bad line 2"),
            (
                "File \"@\", line 4\nIndentationError: no block after 'if' on line 3",
                "File \"@\", cell 1, line 2\nIndentationError: no block after 'if' on cell 1, line 2",
            ),
        ] {
            let file = Language::Python.working_name();
            assert_eq!(by_cell(&message.replace('@', &file), &CELLS), reworded.replace('@', &file));
        }
    }

    #[test]
    fn the_lines_of_other_files_stay() {
        let message =
            "  File \"util.py\", line 3\nSyntaxError: never closed (detected at line 6)\n";
        assert_eq!(by_cell(message, &CELLS), message);
        assert_eq!(first_line_cited(message, Language::Python), None);
    }
}
