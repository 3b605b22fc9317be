//! Moodle's grading worksheet, which has a row for each participant in one assignment.
//!
//! Its titles are in the user's language. Where they are not English, columns are known by their
//! places and their cells.

use super::{comment, status};
use crate::course::gradebook::form::{Form, Lateness, Student};
use crate::course::gradebook::points::{Scale, is_number};
use crate::course::gradebook::sheet::Sheet;

/// The column of the identifier, such as `Participant 42`, which comes first.
const IDENTIFIER: usize = 0;
/// The column of the name, which comes next unless the marking is anonymous.
const NAME: usize = 1;
const MAXIMUM_TITLE: &str = "Maximum grade";

const WORD_SCALE: &str = "the assignment is graded on a scale of words, and nothing says which \
    points earn which word. Set its grade type to Point in Moodle and download the worksheet \
    again, or grade without --gradebook and go by grades.csv";

pub fn is_in_english(sheet: &Sheet) -> bool {
    sheet.column(MAXIMUM_TITLE).is_some()
}

/// Where the worksheet keeps things, or `None` if the sheet is no worksheet.
pub fn form(sheet: &Sheet) -> Result<Option<Form>, String> {
    let id_column = sheet.column("Identifier").unwrap_or(IDENTIFIER);
    let Some(rows) = participant_rows(sheet, id_column) else { return Ok(None) };
    if sheet.column("Scale").is_some() {
        return Err(WORD_SCALE.to_owned());
    }
    let Some(columns) = WorksheetColumns::find(sheet, &rows) else {
        if (NAME + 1..sheet.width()).any(|column| could_be_scale(sheet, &rows, column)) {
            return Err(WORD_SCALE.to_owned());
        }
        return Ok(None);
    };

    let stated_points: Vec<&str> =
        rows.iter().map(|&row| sheet.cell(row, columns.maximum)).collect();
    let numbers = columns.grade.min(columns.maximum)..columns.grade.max(columns.maximum) + 1;
    let scale = Scale::read(&stated_points, sheet, numbers)?;

    let mut students = Vec::new();
    for row in rows {
        let id = sheet.cell(row, id_column).to_owned();
        let name = match columns.name {
            Some(column) => sheet.cell(row, column).to_owned(),
            None => String::new(),
        };
        let lateness = match sheet.column("Status") {
            Some(column) => status::lateness(sheet.cell(row, column)),
            None => Lateness::Unknown,
        };
        students.push(Student { row, id, name, hold: reason_to_hold(sheet, row), lateness });
    }
    let mut id_columns = vec![id_column];
    for title in ["ID number", "Email address"] {
        if let Some(column) = sheet.column(title) {
            id_columns.push(column);
        }
    }
    Ok(Some(Form {
        students,
        id_column,
        id_columns,
        group_columns: columns.groups,
        grade_column: columns.grade,
        comment_column: columns.comments,
        scale,
        has_lateness: true,
    }))
}

/// The rows that have an identifier, if there are any and each identifier ends in a number.
fn participant_rows(sheet: &Sheet, id_column: usize) -> Option<Vec<usize>> {
    let mut rows = Vec::new();
    for row in sheet.body() {
        let identifier = sheet.cell(row, id_column);
        if identifier.ends_with(|c: char| c.is_ascii_digit()) {
            rows.push(row);
        } else if !identifier.is_empty() {
            return None;
        }
    }
    if rows.is_empty() { None } else { Some(rows) }
}

/// The columns that are found by their English titles, or else by their places.
struct WorksheetColumns {
    name: Option<usize>,
    /// The columns that may hold a participant's group.
    groups: Vec<usize>,
    grade: usize,
    maximum: usize,
    comments: Option<usize>,
}

impl WorksheetColumns {
    fn find(sheet: &Sheet, rows: &[usize]) -> Option<WorksheetColumns> {
        if let Some(maximum) = sheet.column(MAXIMUM_TITLE) {
            return Some(WorksheetColumns {
                name: sheet.column("Full name"),
                groups: sheet.column("Group").into_iter().collect(),
                grade: sheet.column("Grade").or(maximum.checked_sub(1))?,
                maximum,
                comments: sheet.column("Feedback comments"),
            });
        }
        let maximum = (2..sheet.width()).rfind(|&column| could_be_maximum(sheet, rows, column))?;
        let grade = sheet.column("Grade").unwrap_or(maximum - 1);
        let groups = (NAME + 1..grade).collect();
        let last = sheet.width() - 1;
        let has_comments = last > maximum + 1 && could_be_comments(sheet, rows, last);
        let comments = if has_comments { Some(last) } else { None };
        Some(WorksheetColumns { name: Some(NAME), groups, grade, maximum, comments })
    }
}

/// Whether a column is one number all the way down, with a column of grades just before it.
fn could_be_maximum(sheet: &Sheet, rows: &[usize], column: usize) -> bool {
    let maximum = sheet.cell(rows[0], column);
    if !is_number(maximum) {
        return false;
    }
    rows.iter().all(|&row| {
        let grade = sheet.cell(row, column - 1);
        sheet.cell(row, column) == maximum && (grade.is_empty() || is_number(grade))
    })
}

/// Whether a column is one list of words all the way down. Moodle puts a line break between the
/// words, which later releases export as three spaces.
fn could_be_scale(sheet: &Sheet, rows: &[usize], column: usize) -> bool {
    let words = sheet.cell(rows[0], column);
    (words.contains('\n') || words.contains("   "))
        && rows.iter().all(|&row| sheet.cell(row, column) == words)
}

/// Whether the last column holds comments. They follow the time of grading, which is `-` where there
/// is none, and which is itself the last column if comments are turned off.
fn could_be_comments(sheet: &Sheet, rows: &[usize], last: usize) -> bool {
    let follows_times = rows.iter().all(|&row| !sheet.cell(row, last - 1).is_empty());
    let mut cells = rows.iter().map(|&row| sheet.cell(row, last));
    follows_times && cells.any(|cell| cell.is_empty() || comment::has_feedback(cell))
}

/// Why a participant's grade is not to be filled in, if there is a reason.
fn reason_to_hold(sheet: &Sheet, row: usize) -> Option<&'static str> {
    if let Some(column) = sheet.column("Grade can be changed")
        && sheet.cell(row, column).eq_ignore_ascii_case("No")
    {
        return Some("the grade is locked");
    }
    if let Some(column) = sheet.column("Status")
        && sheet.cell(row, column).starts_with("Draft")
    {
        return Some("the submission is a draft");
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form_of(csv: &str) -> Option<Form> {
        form(&Sheet::parse(csv.as_bytes()).unwrap()).unwrap()
    }

    #[test]
    fn columns_in_another_language_are_known_by_their_cells() {
        let csv = "ID;Name;Gruppe;Bewertung;Bestwertung\n\
                   Teilnehmer/in1;Ada;Rot;;20,00\nTeilnehmer/in2;Ben;Rot;7,50;20,00\n";
        let form = form_of(csv).unwrap();
        assert_eq!(form.grade_column, 3);
        assert_eq!(form.group_columns, [2]);
        assert_eq!(form.scale.out_of, 20.0);
    }

    #[test]
    fn comments_in_another_language_follow_the_time_of_grading() {
        let with = "ID,Name,Bewertung,Bestwertung,Änderbar,Geändert,Kommentar\nT1,Ada,,20,Ja,-,\n";
        assert_eq!(form_of(with).unwrap().comment_column, Some(6));
        let without = "ID,Name,Bewertung,Bestwertung,Änderbar,Geändert\nT1,Ada,,20,Ja,-\n";
        assert_eq!(form_of(without).unwrap().comment_column, None);
    }

    #[test]
    fn a_scale_of_words_is_refused_as_that_in_any_language() {
        for words in ["Noch nicht\nBestanden", "Noch nicht   Bestanden"] {
            let csv =
                format!("ID,Name,Bewertung,Skala\nT1,Ada,,\"{words}\"\nT2,Ben,,\"{words}\"\n");
            assert_eq!(form(&Sheet::parse(csv.as_bytes()).unwrap()).err().unwrap(), WORD_SCALE);
        }
    }

    #[test]
    fn a_sheet_without_identifiers_or_without_a_maximum_is_no_worksheet() {
        assert!(form_of("Name,Grade,Maximum grade\nAda,,10\n").is_none());
        assert!(form_of("a,b,c\nParticipant 1,,10\nParticipant 2,,20\n").is_none());
    }
}
