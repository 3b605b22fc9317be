//! Canvas: the names in its download, and its gradebook.
//!
//! The download is flat, with a file for each attachment. The gradebook has a row for each student,
//! a column for each assignment, and a row of points.

use std::collections::BTreeMap;

use super::gradebook::form::{Form, Lateness, Student};
use super::gradebook::points::Scale;
use super::gradebook::sheet::Sheet;
use super::platform::Platform;
use crate::intake::Entry;
use crate::intake::download::{Claim, Download, Person};
use crate::intake::naming::is_digits;

/// What the row that gives each assignment's points has in place of a student's name.
const POINTS_ROW: &str = "Points Possible";
const ID_TITLES: [&str; 3] = ["ID", "SIS User ID", "SIS Login ID"];

pub struct Canvas;

impl Download for Canvas {
    fn platform_name(&self) -> &'static str {
        "Canvas"
    }

    fn claims(&self, entries: &[Entry]) -> Vec<Option<Claim>> {
        let claims: Vec<Option<Claim>> = entries.iter().map(claim).collect();
        if claims_a_loose_file(entries, &claims) && has_one_name_for_each_id(&claims) {
            return claims;
        }
        entries.iter().map(|_| None).collect()
    }
}

impl Platform for Canvas {
    fn gradebook_form(
        &self,
        sheet: &Sheet,
        assignment: Option<&str>,
    ) -> Result<Option<Form>, String> {
        if !self.is_known_by_titles(sheet) {
            return Ok(None);
        }
        form(sheet, assignment).map(Some)
    }

    fn is_known_by_titles(&self, sheet: &Sheet) -> bool {
        let has_names = sheet.column("Student").is_some() || sheet.column("LastName").is_some();
        has_names && sheet.column("ID").is_some()
    }
}

/// Reads `<name>[_LATE]_<user id>_<attachment id>_<file>`, or, where the marking is anonymous,
/// `[LATE_]anon_<token>_<attachment id>_<file>`.
fn claim(entry: &Entry) -> Option<Claim> {
    if entry.name.starts_with('.') {
        return None;
    }
    let parts: Vec<&str> = entry.top().split('_').collect();
    let token_at = place_of_token(&parts);
    let id_at = match token_at {
        Some(at) if at < parts.len() && file_parts(&parts[at + 1..]).is_some() => at,
        _ => place_of_user_id(&parts)?,
    };
    let file = file_parts(&parts[id_at + 1..])?.join("_");

    let mut person = Person { id: parts[id_at].to_owned(), name: None };
    let late;
    if token_at.is_some() {
        late = id_at == 2;
    } else {
        late = id_at > 1 && is_late_mark(parts[id_at - 1]);
        let name_end = if late { id_at - 1 } else { id_at };
        person.name = Some(parts[..name_end].join("_"));
    }
    let mut claim = Claim::new(person, entry, &(file + entry.below_top()));
    claim.entry.late = late;
    Some(claim)
}

/// Where the token belongs among a name's parts, if the name starts as an anonymous one does.
fn place_of_token(parts: &[&str]) -> Option<usize> {
    match parts {
        ["anon", ..] => Some(1),
        [mark, "anon", ..] if is_late_mark(mark) => Some(2),
        _ => None,
    }
}

/// Where the user's id is among a name's parts: it is the first number that is followed by an
/// attachment's id and name, or by the name of a text entry or a link.
fn place_of_user_id(parts: &[&str]) -> Option<usize> {
    (1..parts.len()).find(|&at| is_digits(parts[at]) && file_parts(&parts[at + 1..]).is_some())
}

/// The parts of the file's own name, out of those that follow the user's id.
///
/// A text or a link that was typed into Canvas is a page with no attachment id.
fn file_parts<'a>(after_id: &'a [&'a str]) -> Option<&'a [&'a str]> {
    match after_id {
        ["text.html" | "link.html"] => Some(after_id),
        [attachment, file @ ..] if is_digits(attachment) && !file.is_empty() => Some(file),
        _ => None,
    }
}

fn is_late_mark(part: &str) -> bool {
    part.eq_ignore_ascii_case("late")
}

/// Canvas's download is flat, so folders alone, with numbers in their names, are just folders.
fn claims_a_loose_file(entries: &[Entry], claims: &[Option<Claim>]) -> bool {
    entries.iter().zip(claims).any(|(entry, claim)| claim.is_some() && !entry.name.contains('/'))
}

/// A number that goes with two names is a date or a course's number, and no user's id.
fn has_one_name_for_each_id(claims: &[Option<Claim>]) -> bool {
    let mut name_by_id = BTreeMap::new();
    for person in claims.iter().flatten().flat_map(|claim| &claim.people) {
        let first_name = *name_by_id.entry(&person.id).or_insert(&person.name);
        if *first_name != person.name {
            return false;
        }
    }
    true
}

/// `assignment` is the title or id of the column to fill, which is needed if there are several.
fn form(sheet: &Sheet, assignment: Option<&str>) -> Result<Form, String> {
    let (Some(name_column), Some(id_column)) = (sheet.column("Student"), sheet.column("ID")) else {
        return Err("it has first and last names in separate columns, which is not read. \
                    Turn off Split Student Names in Canvas, and export again"
            .to_owned());
    };
    let id_columns: Vec<usize> = ID_TITLES.iter().filter_map(|title| sheet.column(title)).collect();
    let assignments = AssignmentColumn::all_in(sheet);
    let grade_column = column_to_fill(&assignments, assignment)?;

    let mut stated_points = Vec::new();
    let mut students = Vec::new();
    for row in sheet.body() {
        let name = sheet.cell(row, name_column);
        let id = sheet.cell(row, id_column);
        // A sort in a spreadsheet can leave the row of points anywhere.
        if name.eq_ignore_ascii_case(POINTS_ROW) && id.is_empty() {
            stated_points.push(sheet.cell(row, grade_column));
        } else if id_columns.iter().any(|&column| !sheet.cell(row, column).is_empty()) {
            students.push(Student {
                row,
                id: id.to_owned(),
                name: name.to_owned(),
                hold: None,
                lateness: Lateness::Unknown,
            });
        }
    }
    if stated_points.is_empty() {
        return Err(format!(
            "it has no `{POINTS_ROW}` row, so the marks have no scale. \
             Export it from Canvas again, and keep that row"
        ));
    }
    let scale = Scale::read(&stated_points, sheet, assignments[0].column..sheet.width())?;
    Ok(Form {
        students,
        id_column,
        id_columns,
        group_columns: Vec::new(),
        grade_column,
        scale,
        has_lateness: false,
    })
}

/// An assignment's column, whose heading is `<title> (<id>)`.
struct AssignmentColumn<'a> {
    column: usize,
    heading: &'a str,
    title: &'a str,
    id: &'a str,
}

impl AssignmentColumn<'_> {
    fn all_in(sheet: &Sheet) -> Vec<AssignmentColumn<'_>> {
        let mut assignments = Vec::new();
        for column in 0..sheet.width() {
            let heading = sheet.title(column);
            if let Some(unclosed) = heading.strip_suffix(')')
                && let Some((title, id)) = unclosed.rsplit_once(" (")
                && id.parse::<u64>().is_ok()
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
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing::{describe, listed, seeded};

    fn read(names: &[&str]) -> Vec<String> {
        describe(&Canvas.claims(&listed(names)))
    }

    #[test]
    fn a_name_gives_the_person_the_lateness_and_the_file() {
        for (name, claim) in [
            ("leeada_12_900_rk_4.c", "12 (leeada): rk_4.c"),
            ("de_la_cruz_LATE_12_900_a.c", "12 (de_la_cruz): a.c [late]"),
            ("late_12_900_a.c", "12 (late): a.c"),
            ("leeada_12_text.html", "12 (leeada): text.html"),
            ("anon_x7Kq_900_a.c", "x7Kq: a.c"),
            ("LATE_anon_x7Kq_900_a.c", "x7Kq: a.c [late]"),
            ("leeada_12_a.c", "-"),
            ("._leeada_12_900_a.c", "-"),
            ("anon", "-"),
        ] {
            assert_eq!(read(&[name]), [claim], "{name}");
        }
    }

    #[test]
    fn numbers_in_ordinary_names_are_no_download() {
        assert_eq!(read(&["ada_2026_10_lab/a.c"]), ["-"]);
        assert_eq!(read(&["ada_2026_10_a.c", "ben_2026_10_a.c"]), ["-", "-"]);
    }

    #[test]
    fn an_assignment_is_named_by_its_heading_its_title_or_its_id() {
        let csv = "Student,ID,Lab (1) (71),Exam (72),Total\nPoints Possible,,10,50,\nAda,12,,,\n";
        let sheet = Sheet::parse(csv.as_bytes()).unwrap();
        for name in ["Lab (1) (71)", " lab (1)", "71"] {
            let form = form(&sheet, Some(name)).unwrap();
            assert_eq!((form.grade_column, form.scale.out_of), (2, 10.0), "{name}");
        }
        assert_eq!(
            form(&sheet, None).err().unwrap(),
            "say which column to fill, with --assignment and one of: Lab (1) (71); Exam (72)"
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_name_that_canvas_writes_is_read_back(
            name in "[b-k]{1,8}(_[b-k]{1,8})?",
            id: u32,
            attachment: u32,
            late: bool,
            file in r"[a-z0-9_]{1,12}\.c",
        ) {
            let mark = if late { "_LATE" } else { "" };
            let suffix = if late { " [late]" } else { "" };
            let written = format!("{name}{mark}_{id}_{attachment}_{file}");
            prop_assert_eq!(read(&[&written]), [format!("{id} ({name}): {file}{suffix}")]);
        }
    }
}
