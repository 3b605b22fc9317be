//! Canvas's gradebook: a row for each student, a column for each assignment, and a row of points.

use super::points::Scale;
use super::sheet::Sheet;
use super::{Form, Student};
use crate::intake::Platform;

const POINTS_ROW: &str = "Points Possible";

pub fn is_gradebook(sheet: &Sheet) -> bool {
    sheet.column("ID").is_some() && sheet.column("Student").or(sheet.column("LastName")).is_some()
}

/// `assignment` is the title or id of the column to fill, which only one of several needs.
pub fn form(sheet: &Sheet, assignment: Option<&str>) -> Result<Form, String> {
    let (Some(name), Some(id)) = (sheet.column("Student"), sheet.column("ID")) else {
        return Err("it has first and last names in separate columns, which is not read. \
                    Turn off Split Student Names in Canvas, and export again"
            .to_owned());
    };
    let assignments: Vec<usize> =
        (0..sheet.width()).filter(|&column| names_of(sheet.title(column)).is_some()).collect();
    let grade = column_to_fill(sheet, &assignments, assignment)?;

    // A sort in a spreadsheet can leave the row of points anywhere.
    let mut stated = Vec::new();
    let mut students = Vec::new();
    for row in sheet.body() {
        if sheet.cell(row, name).eq_ignore_ascii_case(POINTS_ROW) && sheet.cell(row, id).is_empty()
        {
            stated.push(sheet.cell(row, grade));
        } else if id_columns(sheet).any(|column| !sheet.cell(row, column).is_empty()) {
            students.push(Student {
                row,
                id: sheet.cell(row, id).to_owned(),
                name: sheet.cell(row, name).to_owned(),
                hold: None,
            });
        }
    }
    if stated.is_empty() {
        return Err(format!(
            "it has no `{POINTS_ROW}` row, so the marks have no scale. \
             Export it from Canvas again, and keep that row"
        ));
    }
    Ok(Form {
        platform: Platform::Canvas,
        students,
        id,
        id_columns: id_columns(sheet).collect(),
        group_columns: Vec::new(),
        grade,
        scale: Scale::read(&stated, sheet, assignments[0]..sheet.width())?,
    })
}

fn id_columns(sheet: &Sheet) -> impl Iterator<Item = usize> {
    ["ID", "SIS User ID", "SIS Login ID"].into_iter().filter_map(|title| sheet.column(title))
}

/// What an assignment's column, `Title (id)`, may be called: all of that, the title, or the id.
fn names_of(heading: &str) -> Option<[&str; 3]> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().is_ok().then_some([heading, title, id])
}

fn column_to_fill(
    sheet: &Sheet,
    assignments: &[usize],
    wanted: Option<&str>,
) -> Result<usize, String> {
    if assignments.is_empty() {
        return Err(
            "it has no assignment's column. Create the assignment in Canvas, and export again"
                .to_owned(),
        );
    }
    let mut named = assignments.to_vec();
    if let Some(wanted) = wanted {
        named.retain(|&column| {
            let names = names_of(sheet.title(column)).unwrap_or_default();
            names.iter().any(|name| name.eq_ignore_ascii_case(wanted.trim()))
        });
    }
    if let [column] = named[..] {
        return Ok(column);
    }
    let titles: Vec<&str> = assignments.iter().map(|&column| sheet.title(column)).collect();
    Err(format!("say which column to fill, with --assignment and one of: {}", titles.join("; ")))
}
