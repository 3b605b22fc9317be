//! Colour and alignment on a terminal. `anstream` strips the colour wherever it is not wanted.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::text;
use crate::verdict::Verdict;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// One cell of a table on the terminal.
#[derive(Clone)]
pub struct StyledText {
    style: Style,
    text: String,
}

pub fn styled(style: Style, text: impl Into<String>) -> StyledText {
    StyledText { style, text: text.into() }
}

/// The style in which a verdict is shown.
pub fn of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass => AnsiColor::Green.on_default(),
        Verdict::Missing => DIM,
        Verdict::CompileError | Verdict::Invalid => AnsiColor::Yellow.on_default(),
        Verdict::Error => AnsiColor::Magenta.on_default().bold(),
        _ => AnsiColor::Red.on_default(),
    }
}

/// Puts text in a style. This is the only way in which text gets one, and it makes the text inert first.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", text::inert(text))
}

/// Text on one line, filled with spaces up to a width on screen.
pub fn pad(text: &str, columns: usize) -> String {
    let text = text::inert_line(text);
    let spaces = " ".repeat(columns.saturating_sub(text.width()));
    text + &spaces
}

/// How many columns of the screen the text takes, when it is shown on one line.
pub fn width(text: &str) -> usize {
    text::inert_line(text).width()
}

/// Lays rows of cells out in aligned columns. The rows need not be of one length.
pub fn align(rows: &[Vec<StyledText>]) -> String {
    let widths = column_widths(rows);
    let mut lines = String::new();
    for row in rows {
        let mut cells = Vec::new();
        for (column, cell) in row.iter().enumerate() {
            let is_last = column + 1 == row.len();
            let columns = if is_last { 0 } else { widths[column] };
            cells.push(paint(cell.style, &pad(&cell.text, columns)));
        }
        lines += &cells.join("  ");
        lines.push('\n');
    }
    lines
}

fn column_widths(rows: &[Vec<StyledText>]) -> Vec<usize> {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (widest, cell) in widths.iter_mut().zip(row) {
            *widest = width(&cell.text).max(*widest);
        }
    }
    widths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_by_width_on_screen_and_no_line_ends_in_padding() {
        let rows: [&[&str]; 4] = [&["名前", "a", "b"], &[], &["x", "longer"], &["\n", "c", "d"]];
        let rows = rows.map(|row| row.iter().map(|&text| styled(PLAIN, text)).collect());
        assert_eq!(align(&rows), "名前  a       b\n\nx     longer\n\\n    c       d\n");
    }
}
