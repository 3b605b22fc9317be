//! The rows of a sheet of adjustments, as text.

use super::cells;
use crate::course::gradebook::sheet::Sheet;
use crate::text;

/// The columns that are read.
pub const DECISION_COLUMNS: [&str; 6] =
    ["submitter", "mistake", "case", "score", "days_late", "comment"];
/// The further columns of `to-adjust.csv`, which decide nothing.
pub const INFORMATION_COLUMNS: [&str; 3] = ["count", "who", "about"];

/// A row that decides something. A cell that is blank, or whose column was left out, is empty.
#[derive(Debug, Default, PartialEq)]
pub struct Row {
    /// The line of the file on which the row starts.
    pub line: usize,
    pub submitter: String,
    pub mistake: String,
    pub case: String,
    pub score: String,
    pub days_late: String,
    pub comment: String,
    /// Whom `to-adjust.csv` says that the row is about.
    pub who: String,
}

/// What a sheet holds.
#[derive(Debug, Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    /// The titles of the columns that are not read, and that `to-adjust.csv` does not have.
    pub unknown_titles: Vec<String>,
}

/// Reads a sheet. A row with no score, days or comment decides nothing, and is left out.
pub fn parse(bytes: &[u8]) -> Result<Rows, String> {
    let sheet = Sheet::parse_with_header(bytes, is_header).map_err(|cause| cause.to_string())?;
    let Some(sheet) = sheet else {
        return Err(format!(
            "it has no header that names a `submitter` or a `mistake`, and a `score`, `days_late` \
             or `comment`. Save it as CSV, with a first line such as `{}`",
            DECISION_COLUMNS.join(",")
        ));
    };
    sheet.check_quotes()?;
    let titles: Vec<String> = (0..sheet.width()).map(|at| normal(sheet.title(at))).collect();
    let mut found = Rows::default();
    for (column, title) in titles.iter().enumerate() {
        let is_read = DECISION_COLUMNS.contains(&title.as_str());
        if is_read && titles[..column].contains(title) {
            return Err(format!("two columns have the title `{title}`; rename or delete one"));
        }
        if !is_read && !title.is_empty() && !INFORMATION_COLUMNS.contains(&title.as_str()) {
            found.unknown_titles.push(sheet.title(column).to_owned());
        }
    }
    for place in sheet.body() {
        let row = read_row(&sheet, place, &titles);
        if sheet.overflows(place) || has_a_stray_cell(&sheet, place, &titles) {
            return Err(format!(
                "line {} has more cells than the header has titles, or text under `count`. If a cell \
                 holds a `{}`, put that cell in double quotes",
                row.line,
                char::from(sheet.delimiter)
            ));
        }
        if !(row.score.is_empty() && row.days_late.is_empty() && row.comment.is_empty()) {
            found.rows.push(row);
        }
    }
    Ok(found)
}

/// Whether a row has what looks like the rest of a cell that a delimiter cut in two: anything under a
/// blank title, or a `count` that is no number. Nothing can spill to the left of the first title.
fn has_a_stray_cell(sheet: &Sheet, place: usize, titles: &[String]) -> bool {
    for (column, title) in titles.iter().enumerate().skip_while(|(_, title)| title.is_empty()) {
        let cell = sheet.cell(place, column);
        let is_out_of_place =
            title.is_empty() || (title == "count" && cells::number(cell).is_none());
        if is_out_of_place && !cell.is_empty() {
            return true;
        }
    }
    false
}

fn is_header(cells: &[String]) -> bool {
    let titles: Vec<String> = cells.iter().map(|cell| normal(cell)).collect();
    let names_a_subject = titles.iter().any(|title| matches!(&**title, "submitter" | "mistake"));
    let decides = titles.iter().any(|title| matches!(&**title, "score" | "days_late" | "comment"));
    names_a_subject && decides
}

/// The form in which titles are compared: `Days late` is `days_late`.
fn normal(title: &str) -> String {
    title.trim().to_lowercase().replace([' ', '-'], "_")
}

fn read_row(sheet: &Sheet, place: usize, titles: &[String]) -> Row {
    let mut row = Row { line: sheet.line(place), ..Row::default() };
    for (column, title) in titles.iter().enumerate() {
        let cell = sheet.cell(place, column);
        match title.as_str() {
            "submitter" => row.submitter = unescape(cell),
            // No mistake's name starts with an apostrophe, so that is always a spreadsheet's mark.
            "mistake" => row.mistake = unescape(cell.trim_start_matches('\'')),
            "case" => row.case = unescape(cell),
            "score" => row.score = unescape(cell),
            "days_late" => row.days_late = unescape(cell),
            "comment" => row.comment = unescape(cell),
            "who" => row.who = unescape(cell),
            _ => {}
        }
    }
    row
}

/// A cell's text, without the apostrophe that keeps a spreadsheet from running it as a formula.
fn unescape(cell: &str) -> String {
    let plain = match cell.strip_prefix('\'') {
        Some(rest) if rest.starts_with(['=', '+', '-', '@']) => rest,
        _ => cell,
    };
    text::inert(&plain.replace("\r\n", "\n")).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only_row(sheet: &str) -> Row {
        let mut rows = parse(sheet.as_bytes()).unwrap().rows;
        assert_eq!(rows.len(), 1, "{sheet}");
        rows.remove(0)
    }

    #[test]
    fn a_sheet_reads_alike_however_it_was_saved() {
        for (sheet, line) in [
            ("submitter,days_late\nada,2", 2),
            ("\u{feff}Days Late;Submitter\r\n\r\n2; ada \r\n;\r\n", 3),
            ("sep=;\nsubmitter;days-late\nben;\nada;2\n", 4),
            ("Lab 3, spring, final\nSUBMITTER\tDAYS_LATE\t\nada\t2\t\t\n", 3),
            (",submitter,days_late,count,about\n0,ada,2,1.0,5\" wide", 2),
            ("submitter,days_late,about\nada,\"2\",\"a\n\"\"b\"\"\"", 2),
            ("submitter,days_late\rada,2\r", 2),
        ] {
            let expected =
                Row { line, submitter: "ada".into(), days_late: "2".into(), ..Row::default() };
            assert_eq!(only_row(sheet), expected, "{sheet}");
        }
    }

    #[test]
    fn the_apostrophe_that_guards_a_cell_is_no_part_of_it() {
        let row = only_row("mistake,comment\n'0012,\"'-1 for style,\r\nand 'tis so\"");
        assert_eq!((&*row.mistake, &*row.comment), ("0012", "-1 for style,\nand 'tis so"));
        assert_eq!(only_row("submitter,score\n't Hooft,1").submitter, "'t Hooft");
    }

    #[test]
    fn no_cell_is_passed_over_in_silence() {
        let rows = parse(b"submitter,scroe,comment,who,\nada,1,Fine,Ada,").unwrap();
        assert_eq!(rows.unknown_titles, ["scroe"]);
        for (sheet, error) in [
            ("submitter,score\nada,0,75", "line 2 has more cells than the header"),
            ("submitter,score,comment,\nada,0,5,good", "line 2 has more cells"),
            ("submitter,comment,count,who\nben,Good, but slow", "line 2 has more cells"),
            ("submitter,comment\nada,\"Nice try\nben,Good\n", "line 2 opens a quoted cell"),
            ("submitter,comment\nada,\"Nice try\nben,\"Good\"\n", "line 2 opens a quoted cell"),
            ("submitter,who,comment\nada,\"A\nL\",\"Say \"\"hi\"\"", "line 3 opens a quoted cell"),
            ("submitter,score,Score\nada,1,0", "two columns have the title `score`"),
            ("student,score\nada,1", "it has no header"),
            ("", "it has no header"),
        ] {
            assert!(parse(sheet.as_bytes()).unwrap_err().starts_with(error), "{sheet}");
        }
    }
}
