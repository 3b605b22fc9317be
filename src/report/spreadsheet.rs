//! Putting text from outside in a CSV file that a spreadsheet will open.

use crate::text;

/// A cell that a spreadsheet shows as text.
///
/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn text_cell(text: &str) -> String {
    guard(text::inert_line(text))
}

/// As [`text_cell`], for text that keeps its line breaks.
pub fn paragraph_cell(text: &str) -> String {
    guard(text::inert(text).into_owned())
}

fn guard(cell: String) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_starts_like_a_formula_gets_an_apostrophe() {
        let cells = ["=1+1", " @x", "-2", "a=b", "two\nlines"].map(text_cell);
        assert_eq!(cells, ["'=1+1", "' @x", "'-2", "a=b", "two\\nlines"]);
    }
}
