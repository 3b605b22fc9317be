//! Entering a run's marks in a gradebook, in the same way for every platform.

use std::collections::{HashMap, HashSet};

use super::form::{Form, Student};
use super::ids::{StudentMatch, Submitter};
use super::matching;
use super::sheet::Sheet;
use crate::course::platform::Platform;
use crate::results::RunResults;

/// What filling in a gradebook did, and what it left undone. Each list has a line for a person.
#[derive(Default)]
pub struct FillReport {
    /// The title of the column that was filled.
    pub column: String,
    pub out_of: f64,
    /// How many cells now hold this run's mark.
    pub marks: usize,
    /// The cells that had another value.
    pub changed: Vec<String>,
    /// Those who have a mark, and a reason not to enter it.
    pub held: Vec<String>,
    /// The students who have more than one row.
    pub repeated: Vec<String>,
    /// The submitters who may be in the gradebook, but in no certain row.
    pub in_doubt: Vec<String>,
    /// The students to whom no submitter was matched.
    pub unmatched: Vec<String>,
    pub not_in_gradebook: Vec<String>,
    /// The submitters who have no mark because the grader failed.
    pub errors: Vec<String>,
}

/// Enters each submitter's mark in the rows of the students that the submitter stands for.
///
/// A student with no mark in this run keeps the cell that they had, since a blank would erase a
/// grade.
pub fn enter_marks(
    run: &RunResults,
    platform: &dyn Platform,
    form: &Form,
    sheet: &mut Sheet,
) -> FillReport {
    let mut report = FillReport {
        column: sheet.title(form.grade_column).to_owned(),
        out_of: form.scale.out_of,
        ..FillReport::default()
    };
    let max_points = run.plan.max_points();
    let matches = matching::match_all(&submitters(run), platform, form, sheet);
    let mut matched_rows = HashSet::new();
    for (submitter, found) in run.tally.rows.iter().zip(matches) {
        let label = submitter.label();
        let students = match found {
            StudentMatch::Found(students) => students,
            StudentMatch::NotFound => {
                report.not_in_gradebook.push(label);
                continue;
            }
            StudentMatch::InDoubt(why) => {
                report.in_doubt.push(format!("{label}: {why}"));
                continue;
            }
        };
        matched_rows.extend(students.iter().map(|student| student.row));
        let Some(points) = submitter.points(&run.plan.cases) else {
            report.errors.push(label);
            continue;
        };
        if max_points == 0.0 {
            let why = "every case has the weight 0, so there is no mark to scale";
            report.held.push(format!("{label}: {why}"));
            continue;
        }
        enter_mark(form.scale.mark(points, max_points), &students, form, sheet, &mut report);
    }
    for student in &form.students {
        if !matched_rows.contains(&student.row) {
            report.unmatched.push(student.label());
        }
    }
    report
}

/// A run's submitters, in the order of its tally.
fn submitters(run: &RunResults) -> Vec<Submitter<'_>> {
    let mut platform_by_submitter = HashMap::new();
    for owner in matching::owners_of(&run.plan.files) {
        if let Some(platform) = owner.platform {
            platform_by_submitter.insert(owner.id, platform);
        }
    }
    let mut submitters = Vec::new();
    for row in &run.tally.rows {
        submitters.push(Submitter {
            id: &row.submitter,
            name: row.name.as_deref(),
            platform: platform_by_submitter.get(row.submitter.as_str()).copied(),
        });
    }
    submitters
}

/// Gives one submitter's mark to `students`. The rows of one person are all treated alike.
fn enter_mark(
    mark: f64,
    students: &[&Student],
    form: &Form,
    sheet: &mut Sheet,
    report: &mut FillReport,
) {
    let new_cell = form.scale.decimal.write(mark);
    for student in students {
        let label = student.label();
        let own_rows: Vec<&Student> =
            students.iter().copied().filter(|other| other.is_same_person(student)).collect();
        if own_rows.len() > 1 && own_rows[0].row == student.row {
            report.repeated.push(label.clone());
        }
        if let Some(why) = own_rows.iter().find_map(|own| reason_to_hold(own, form, sheet)) {
            report.held.push(format!("{label}: {why}; the mark would be {new_cell}"));
            continue;
        }
        report.marks += 1;
        let old_cell = sheet.cell(student.row, form.grade_column);
        if form.scale.decimal.read(old_cell) == Some(mark) {
            continue;
        }
        if !old_cell.is_empty() {
            report.changed.push(format!("{label}: {old_cell} becomes {new_cell}"));
        }
        sheet.set(student.row, form.grade_column, new_cell.clone());
    }
}

/// Why a row's grade must stay. A word in the cell, such as `EX` for excused, is a person's decision.
fn reason_to_hold(student: &Student, form: &Form, sheet: &Sheet) -> Option<String> {
    let cell = sheet.cell(student.row, form.grade_column);
    if cell.contains(char::is_alphabetic) {
        return Some(format!("the cell says {cell}"));
    }
    student.hold.map(str::to_owned)
}
