//! A CSV file as a platform or a spreadsheet saved it, which is written back in the same way.

use std::io::{self, Write};

use crate::text;

const BOM: &str = "\u{feff}";
const DELIMITERS: &[u8] = b"\t;,";
/// How many lines of titles a spreadsheet may have put above the header.
const TITLE_LINES: usize = 10;

/// The cells of a CSV file, and how the file was written. Rows and columns count from 0.
pub struct Sheet {
    rows: Vec<Vec<String>>,
    /// The line of the file on which each row starts.
    lines: Vec<usize>,
    /// The header's row. A spreadsheet may have put a title or a `sep=` line above it.
    header: usize,
    pub delimiter: u8,
    has_bom: bool,
    has_crlf: bool,
    /// The line on which a quoted cell opens that is never closed.
    unclosed_quote: Option<usize>,
}

impl Sheet {
    /// Reads a CSV file. Its header is the first row that has more than two cells filled.
    pub fn parse(bytes: &[u8]) -> Result<Sheet, csv::Error> {
        let text = decode(bytes);
        let mut sheet = Sheet::split(bytes, &text, delimiter_of(&text))?;
        sheet.header = sheet.rows.iter().position(|row| filled_cells(row) > 2).unwrap_or(0);
        Ok(sheet)
    }

    /// Reads a CSV file whose header is known by its titles. None if no row is such a header.
    pub fn parse_with_header(
        bytes: &[u8],
        is_header: fn(&[String]) -> bool,
    ) -> Result<Option<Sheet>, csv::Error> {
        let text = decode(bytes);
        for &delimiter in DELIMITERS {
            let sheet = Sheet::split(bytes, &text, delimiter)?;
            if let Some(header) = sheet.rows.iter().position(|row| is_header(row)) {
                return Ok(Some(Sheet { header, ..sheet }));
            }
        }
        Ok(None)
    }

    /// Splits a file into cells, and takes its first row for the header. `text` is `bytes`, decoded.
    fn split(bytes: &[u8], text: &str, delimiter: u8) -> Result<Sheet, csv::Error> {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let mut rows: Vec<Vec<String>> = Vec::new();
        let mut lines = Vec::new();
        for record in reader.records() {
            let record = record?;
            rows.push(record.iter().map(str::to_owned).collect());
            lines.push(record.position().map_or(0, |position| first_line(position, text)));
        }
        let has_bom = encoding_rs::Encoding::for_bom(bytes).is_some();
        let has_crlf = text.contains("\r\n");
        let unclosed_quote = unclosed_quote(text, delimiter);
        Ok(Sheet { rows, lines, header: 0, delimiter, has_bom, has_crlf, unclosed_quote })
    }

    /// Refuses a sheet in which a quote was left open, since that cell has swallowed later rows.
    pub fn check_quotes(&self) -> Result<(), String> {
        match self.unclosed_quote {
            Some(line) => Err(format!(
                "line {line} opens a quoted cell that is not closed. End that cell with a `\"`, and \
                 write each `\"` inside it twice"
            )),
            None => Ok(()),
        }
    }

    /// The line of the file on which a row starts, counted from 1.
    pub fn line(&self, row: usize) -> usize {
        self.lines[row]
    }

    /// Whether a row has anything in it beyond the header's last column.
    pub fn overflows(&self, row: usize) -> bool {
        filled_cells(self.rows[row].get(self.width()..).unwrap_or_default()) > 0
    }

    /// A cell without the spaces around it. It is empty beyond the end of a row.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        match self.rows.get(row).and_then(|cells| cells.get(column)) {
            Some(cell) => cell.trim(),
            None => "",
        }
    }

    /// Replaces a cell, and lengthens its row if the row is too short to have it.
    pub fn set(&mut self, row: usize, column: usize, value: String) {
        let cells = &mut self.rows[row];
        if cells.len() <= column {
            cells.resize(column + 1, String::new());
        }
        cells[column] = value;
    }

    /// The number of columns that the header has.
    pub fn width(&self) -> usize {
        self.rows.get(self.header).map_or(0, Vec::len)
    }

    /// The header's cell in this column.
    pub fn title(&self, column: usize) -> &str {
        self.cell(self.header, column)
    }

    /// The column with this title, in any letter case.
    pub fn column(&self, title: &str) -> Option<usize> {
        (0..self.width()).find(|&column| self.title(column).eq_ignore_ascii_case(title))
    }

    /// The rows below the header, less any that repeats it.
    pub fn body(&self) -> impl Iterator<Item = usize> {
        (self.header + 1..self.rows.len()).filter(|&row| self.rows[row] != self.rows[self.header])
    }

    /// Writes the sheet as UTF-8, with the delimiter, line ends and byte order mark that it had.
    pub fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        if self.has_bom {
            to.write_all(BOM.as_bytes())?;
        }
        let ending =
            if self.has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .delimiter(self.delimiter)
            .terminator(ending)
            .from_writer(to);
        for row in &self.rows {
            writer.write_record(row)?;
        }
        writer.flush()
    }
}

/// The file's text. Valid UTF-8 is taken as it is, since line ends in a quoted cell are part of it.
fn decode(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') && text.contains('\n') => {
            text.trim_start_matches(BOM).to_owned()
        }
        _ => text::decode(bytes),
    }
}

/// The line on which a record starts. Its position is before any line ends that come first.
fn first_line(position: &csv::Position, text: &str) -> usize {
    let rest = &text.as_bytes()[position.byte() as usize..];
    let line_ends = rest.iter().take_while(|byte| b"\r\n".contains(byte));
    position.line() as usize + line_ends.filter(|&&byte| byte == b'\n').count()
}

/// The line of the first quoted cell that runs on to the end of the text, or to a quote in the middle
/// of a later line's cell. The `csv` crate accepts both.
fn unclosed_quote(text: &str, delimiter: u8) -> Option<usize> {
    let cell_ends = [char::from(delimiter), '\r', '\n'];
    let mut rest = text;
    loop {
        if let Some(inside) = rest.strip_prefix('"') {
            let before = &text[..text.len() - rest.len()];
            let Some(end) = closing_quote(inside) else { return Some(line_after(before)) };
            rest = inside[end + 1..].trim_start_matches(' ');
            let ends_the_cell = rest.is_empty() || rest.starts_with(cell_ends);
            if !ends_the_cell && inside[..end].contains('\n') {
                return Some(line_after(before));
            }
        }
        (_, rest) = rest.split_once(cell_ends)?;
    }
}

/// The place of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut place = text.find('"')?;
    while text[place..].starts_with("\"\"") {
        place += 2 + text[place + 2..].find('"')?;
    }
    Some(place)
}

fn line_after(text: &str) -> usize {
    occurrences(text, b'\n') + 1
}

fn filled_cells(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The commonest delimiter of the header, which is the first line that holds one twice.
fn delimiter_of(text: &str) -> u8 {
    for line in text.lines().take(TITLE_LINES + 1) {
        let delimiter = DELIMITERS.iter().copied().max_by_key(|&mark| occurrences(line, mark));
        if let Some(delimiter) = delimiter
            && occurrences(line, delimiter) >= 2
        {
            return delimiter;
        }
    }
    b','
}

fn occurrences(line: &str, mark: u8) -> usize {
    line.bytes().filter(|&byte| byte == mark).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_is_found_below_a_title_and_its_repeats_are_no_body() {
        let sheet =
            Sheet::parse(b"Lab 1, spring\nName;ID;Grade\n Ada ;1\nName;ID;Grade\n").unwrap();
        assert_eq!(sheet.column("grade"), Some(2));
        assert_eq!(Vec::from_iter(sheet.body()), [2]);
        assert_eq!([sheet.cell(2, 0), sheet.cell(2, 2)], ["Ada", ""]);
    }

    #[test]
    fn only_the_cell_that_was_set_changes() {
        let csv = "\u{feff}a\tb\tc\r\n\"two\nlines\"\t x \r\n";
        let mut sheet = Sheet::parse(csv.as_bytes()).unwrap();
        sheet.set(1, 2, "7,5".to_owned());
        let mut written = Vec::new();
        sheet.write(&mut written).unwrap();
        assert_eq!(written, "\u{feff}a\tb\tc\r\n\"two\nlines\"\t x \t7,5\r\n".as_bytes());
    }
}
