//! Colour and alignment on a terminal. `anstream` strips the colour wherever it is not wanted.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::text;
use crate::verdict::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => AnsiColor::Green.on_default(),
        Verdict::Missing => DIM,
        Verdict::CompileError | Verdict::Invalid => AnsiColor::Yellow.on_default(),
        Verdict::Error => AnsiColor::Magenta.on_default().bold(),
        _ => AnsiColor::Red.on_default(),
    }
}

/// The only way in which text gets a style, and it makes the text inert first.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", text::inert(text))
}

/// Text on one line, filled with spaces up to a width on screen.
pub fn pad(text: &str, columns: usize) -> String {
    let text = text::inert_line(text);
    format!("{text}{:1$}", "", columns.saturating_sub(text.width()))
}

pub fn width(text: &str) -> usize {
    text::inert_line(text).width()
}

/// Rows of styled cells, in aligned columns.
pub fn grid(rows: &[Vec<(Style, String)>]) -> String {
    let widest = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|(_, t): &(Style, String)| width(t)).max()
    };
    let widths: Vec<usize> = (0..).map_while(widest).collect();
    let line = |row: &Vec<(Style, String)>| {
        let cell = |(i, (style, text)): (usize, &(Style, String))| {
            paint(*style, &pad(text, if i + 1 == row.len() { 0 } else { widths[i] }))
        };
        row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ") + "\n"
    };
    rows.iter().map(line).collect()
}
