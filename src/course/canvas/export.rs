//! Canvas's gradebook export, which has a row for each student, a column for each assignment, and
//! a row of points.

use crate::course::gradebook::form::{Form, Lateness, Student};
use crate::course::gradebook::points::{Scale, is_number};
use crate::course::gradebook::sheet::Sheet;

/// What the row that gives each assignment's points has in place of a student's name.
const POINTS_ROW: &str = "Points Possible";
const ID_TITLES: [&str; 3] = ["ID", "SIS User ID", "SIS Login ID"];
/// How the titles of the totals end. An assignment group's name or `Unposted` may come first.
const TOTAL_TITLES: [&str; 8] = [
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Override Score",
    "Override Grade",
];

/// The columns that say who a student is.
pub struct StudentColumns {
    /// The whole name, or the last name in an export with Split Student Names.
    name: usize,
    first_name: Option<usize>,
    id: usize,
}

impl StudentColumns {
    pub fn find(sheet: &Sheet) -> Option<StudentColumns> {
        let id = sheet.column("ID")?;
        if let Some(name) = sheet.column("Student") {
            return Some(StudentColumns { name, first_name: None, id });
        }
        let name = sheet.column("LastName")?;
        Some(StudentColumns { name, first_name: sheet.column("FirstName"), id })
    }

    fn student_in(&self, sheet: &Sheet, row: usize) -> Student {
        let mut names = vec![sheet.cell(row, self.name)];
        if let Some(column) = self.first_name {
            names.push(sheet.cell(row, column));
        }
        names.retain(|name| !name.is_empty());
        let id = sheet.cell(row, self.id).to_owned();
        Student { row, id, name: names.join(", "), hold: None, lateness: Lateness::Unknown }
    }
}

/// Where the export keeps things, or `None` if the sheet is no export.
///
/// `assignment` is the title or id of the column to fill, which is needed if there are several.
pub fn form(sheet: &Sheet, assignment: Option<&str>) -> Result<Option<Form>, String> {
    let Some(columns) = StudentColumns::find(sheet) else { return Ok(None) };
    let id_columns: Vec<usize> = ID_TITLES.iter().filter_map(|title| sheet.column(title)).collect();

    let mut points_rows = Vec::new();
    let mut students = Vec::new();
    for row in sheet.body() {
        let student = columns.student_in(sheet, row);
        // A sort in a spreadsheet can leave the row of points anywhere.
        if student.name.eq_ignore_ascii_case(POINTS_ROW) && student.id.is_empty() {
            points_rows.push(row);
        } else if id_columns.iter().any(|&column| !sheet.cell(row, column).is_empty()) {
            students.push(student);
        }
    }
    let Some(&points_row) = points_rows.first() else {
        return Err(format!(
            "it has no `{POINTS_ROW}` row, so the marks have no scale. \
             Export it from Canvas again, and keep that row"
        ));
    };
    let assignments = AssignmentColumn::all_in(sheet, points_row);
    let grade_column = column_to_fill(&assignments, assignment)?;
    let stated_points: Vec<&str> =
        points_rows.iter().map(|&row| sheet.cell(row, grade_column)).collect();
    let scale = Scale::read(&stated_points, sheet, assignments[0].column..sheet.width())?;
    Ok(Some(Form {
        students,
        id_column: columns.id,
        id_columns,
        group_columns: Vec::new(),
        grade_column,
        comment_column: None,
        scale,
        has_lateness: false,
    }))
}

/// An assignment's column, whose heading is `<title> (<id>)`.
struct AssignmentColumn<'a> {
    column: usize,
    heading: &'a str,
    title: &'a str,
    id: &'a str,
}

impl AssignmentColumn<'_> {
    /// The columns that take marks. `points_row` shows which others only look like them.
    fn all_in(sheet: &Sheet, points_row: usize) -> Vec<AssignmentColumn<'_>> {
        let mut assignments = Vec::new();
        for column in 0..sheet.width() {
            let heading = sheet.title(column);
            if let Some(unclosed) = heading.strip_suffix(')')
                && let Some((title, id)) = unclosed.rsplit_once(" (")
                && id.parse::<u64>().is_ok()
                && !takes_no_marks(title, sheet.cell(points_row, column))
            {
                assignments.push(AssignmentColumn { column, heading, title, id });
            }
        }
        assignments
    }

    /// A user may name the column by its whole heading, its title or its id.
    fn is_called(&self, name: &str) -> bool {
        [self.heading, self.title, self.id].iter().any(|own| own.eq_ignore_ascii_case(name.trim()))
    }
}

/// Whether a column is read-only or a total. A grading period's title follows that of a total, in
/// brackets, and may be a number.
fn takes_no_marks(title: &str, points: &str) -> bool {
    // Canvas translates `(read only)`, but not the titles.
    let is_read_only = points.starts_with(['(', '（']);
    let is_total = TOTAL_TITLES.iter().any(|total| title.ends_with(total)) && !is_number(points);
    is_read_only || is_total
}

/// The column of the assignment that the user named, or of the only one.
fn column_to_fill(assignments: &[AssignmentColumn], name: Option<&str>) -> Result<usize, String> {
    if assignments.is_empty() {
        return Err(
            "it has no assignment's column. Create the assignment in Canvas, and export again"
                .to_owned(),
        );
    }
    let mut candidates: Vec<&AssignmentColumn> = assignments.iter().collect();
    if let Some(name) = name {
        candidates.retain(|assignment| assignment.is_called(name));
    }
    if let [only] = candidates[..] {
        return Ok(only.column);
    }
    let headings: Vec<&str> = assignments.iter().map(|assignment| assignment.heading).collect();
    Err(format!("say which column to fill, with --assignment and one of: {}", headings.join("; ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_assignment_is_named_by_its_heading_its_title_or_its_id() {
        let csv = "Student,ID,Lab (1) (71),Exam (72),Total\nPoints Possible,,10,50,\nAda,12,,,\n";
        let sheet = Sheet::parse(csv.as_bytes()).unwrap();
        for name in ["Lab (1) (71)", " lab (1)", "71"] {
            let form = form(&sheet, Some(name)).unwrap().unwrap();
            assert_eq!((form.grade_column, form.scale.out_of), (2, 10.0), "{name}");
        }
        assert_eq!(
            form(&sheet, None).err().unwrap(),
            "say which column to fill, with --assignment and one of: Lab (1) (71); Exam (72)"
        );
    }

    #[test]
    fn totals_and_read_only_columns_are_no_assignments() {
        let csv = "Student,ID,Notes (2),My Final Grade (71),Labs Current Score (2026),\
                   Override Score (2026)\n\
                   Points Possible,,(schreibgeschützt),10,(read only),\n";
        let sheet = Sheet::parse(csv.as_bytes()).unwrap();
        assert_eq!(form(&sheet, None).unwrap().unwrap().grade_column, 3);
        assert!(form(&sheet, Some("2026")).err().unwrap().ends_with("one of: My Final Grade (71)"));
    }
}
