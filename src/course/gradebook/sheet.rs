//! A CSV file as a platform or a spreadsheet saved it, which is written back in the same way.

use std::io::{self, Write};

use crate::text;

const BOM: &str = "\u{feff}";
/// How many lines of titles a spreadsheet may have put above the header.
const TITLE_LINES: usize = 10;

pub struct Sheet {
    rows: Vec<Vec<String>>,
    /// The header's row. A spreadsheet may have put a title or a `sep=` line above it.
    header: usize,
    pub delimiter: u8,
    has_bom: bool,
    has_crlf: bool,
}

impl Sheet {
    pub fn parse(bytes: &[u8]) -> Result<Sheet, csv::Error> {
        // Line ends inside a quoted cell are part of it, so valid UTF-8 is taken as it is.
        let text = match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') && text.contains('\n') => {
                text.trim_start_matches(BOM).to_owned()
            }
            _ => text::decode(bytes),
        };
        let delimiter = delimiter_of(&text);
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let mut rows: Vec<Vec<String>> = Vec::new();
        for record in reader.records() {
            rows.push(record?.iter().map(str::to_owned).collect());
        }
        let header = rows.iter().position(|row| filled_cells(row) > 2).unwrap_or(0);
        let has_bom = encoding_rs::Encoding::for_bom(bytes).is_some();
        Ok(Sheet { rows, header, delimiter, has_bom, has_crlf: text.contains("\r\n") })
    }

    /// A cell without the spaces around it. It is empty beyond the end of a row.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|row| row.get(column)).map_or("", |cell| cell.trim())
    }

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

fn filled_cells(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The commonest delimiter of the header, which is the first line that holds one twice.
fn delimiter_of(text: &str) -> u8 {
    for line in text.lines().take(TITLE_LINES + 1) {
        let delimiter = b"\t;,".iter().copied().max_by_key(|&mark| occurrences(line, mark));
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
