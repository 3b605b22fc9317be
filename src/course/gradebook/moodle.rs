//! Moodle's grading worksheet: a row for each participant in one assignment.
//!
//! Its headers are in the user's language. Where they are not English, columns are known by their
//! places and their cells.

use super::points::{Scale, is_number};
use super::sheet::Sheet;
use super::{Form, Student};
use crate::intake::Platform;

/// The identifier, such as `Participant 42`, comes first.
const IDENTIFIER: usize = 0;
/// The name comes next, unless the marking is anonymous.
const NAME: usize = 1;

/// `None` if the sheet is no worksheet.
pub fn form(sheet: &Sheet) -> Option<Result<Form, String>> {
    let identifier = sheet.column("Identifier").unwrap_or(IDENTIFIER);
    let rows: Vec<usize> =
        sheet.body().filter(|&row| !sheet.cell(row, identifier).is_empty()).collect();
    let is_identified =
        rows.iter().all(|&row| sheet.cell(row, identifier).ends_with(|c: char| c.is_ascii_digit()));
    if rows.is_empty() || !is_identified {
        return None;
    }
    if sheet.column("Scale").is_some() {
        return Some(Err("the assignment is graded on a scale of words, which is not filled in. \
                         Set its grade type to Point in Moodle, and download the worksheet again"
            .to_owned()));
    }
    let titled_maximum = sheet.column("Maximum grade");
    let maximum = titled_maximum
        .or_else(|| (2..sheet.width()).rfind(|&column| is_maximum(sheet, &rows, column)))?;
    let grade = sheet.column("Grade").or(maximum.checked_sub(1))?;
    let stated: Vec<&str> = rows.iter().map(|&row| sheet.cell(row, maximum)).collect();
    let scale = Scale::read(&stated, sheet, grade.min(maximum)..grade.max(maximum) + 1);

    let (name, group_columns) = if titled_maximum.is_some() {
        (sheet.column("Full name"), Vec::from_iter(sheet.column("Group")))
    } else {
        (Some(NAME), (NAME + 1..grade).collect())
    };
    let students = rows.iter().map(|&row| Student {
        row,
        id: sheet.cell(row, identifier).to_owned(),
        name: name.map_or("", |name| sheet.cell(row, name)).to_owned(),
        hold: hold(sheet, row),
    });
    let id_columns = [Some(identifier), sheet.column("ID number"), sheet.column("Email address")];
    Some(scale.map(|scale| Form {
        platform: Platform::Moodle,
        students: students.collect(),
        id: identifier,
        id_columns: id_columns.into_iter().flatten().collect(),
        group_columns,
        grade,
        scale,
    }))
}

/// The maximum grade is one number all the way down, and the grade comes just before it.
fn is_maximum(sheet: &Sheet, rows: &[usize], column: usize) -> bool {
    let first = sheet.cell(rows[0], column);
    is_number(first)
        && rows.iter().all(|&row| {
            let grade = sheet.cell(row, column - 1);
            sheet.cell(row, column) == first && (grade.is_empty() || is_number(grade))
        })
}

/// Why a participant's grade is not to be filled in.
fn hold(sheet: &Sheet, row: usize) -> Option<&'static str> {
    if let Some(column) = sheet.column("Grade can be changed")
        && sheet.cell(row, column).eq_ignore_ascii_case("No")
    {
        return Some("the grade is locked");
    }
    let status = sheet.cell(row, sheet.column("Status")?);
    status.starts_with("Draft").then_some("the submission is a draft")
}

/// A person's or a group's name, less all that Moodle drops when it names a folder after it.
pub fn plain_name(name: &str) -> String {
    let dropped = ['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'];
    let name = name.to_lowercase().replace(dropped, "").replace("amp;", "").replace('_', " ");
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a download's folder with this name in it is the student's own, and not a team's.
pub fn is_named_for(folder: &str, student: &Student) -> bool {
    let (folder, name) = (plain_name(folder), plain_name(&student.name));
    let anonymous = plain_name(student.id.trim_end_matches(|c: char| c.is_ascii_digit()));
    // Older releases give each member of a team a folder, `<group>-<name>`.
    folder == anonymous
        || (!name.is_empty() && (folder == name || folder.ends_with(&format!("-{name}"))))
}
