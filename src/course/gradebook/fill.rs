//! Entering a run's marks in a gradebook, in the same way for every platform.

use std::collections::{HashMap, HashSet};

use super::fill_report::FillReport;
use super::form::{Form, Student};
use super::ids::{StudentMatch, Submitter};
use super::matching;
use super::sheet::Sheet;
use crate::course::platform::Platform;
use crate::results::RunResults;

/// Enters each submitter's mark in the rows of the students that the submitter stands for.
///
/// A student with no mark in this run keeps the cell that they had, since a blank would erase a
/// grade.
pub fn enter_marks(
    run: &RunResults,
    feedback: &[Option<String>],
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
    let submitters = submitters(run);
    let matches = matching::match_all(&submitters, platform, form, sheet);
    let mut matched_rows = HashSet::new();
    for (place, found) in matches.into_iter().enumerate() {
        let submitter = &submitters[place];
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
        if let Some(student) = student_of_another_name(submitter, &students, platform) {
            report.other_names.push(format!("{label} is taken for {}", student.label()));
        }
        let Some(points) = run.tally.rows[place].points(&run.plan.cases) else {
            report.errors.push(label);
            continue;
        };
        if max_points == 0.0 {
            let why = "every case has the weight 0, so there is no mark to scale";
            report.held.push(format!("{label}: {why}"));
            continue;
        }
        let mark = form.scale.mark(points, max_points);
        let marked = enter_mark(mark, &students, form, sheet, &mut report);
        if let Some(column) = form.comment_column
            && let Some(page) = &feedback[place]
        {
            enter_feedback(page, &marked, column, platform, sheet, &mut report);
        }
    }
    for student in &form.students {
        if !matched_rows.contains(&student.row) {
            report.unmatched.push(student.label());
        }
    }
    report.advice = platform.upload_advice(sheet, &report);
    report
}

/// The student who has the submitter's id, if the platform's own download gives them another name.
fn student_of_another_name<'a>(
    submitter: &Submitter,
    students: &[&'a Student],
    platform: &dyn Platform,
) -> Option<&'a Student> {
    if !matching::is_from(submitter, platform) {
        return None;
    }
    let name = submitter.name?;
    students.iter().copied().find(|student| platform.is_another_name(name, student))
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
///
/// It returns those who now have the mark.
fn enter_mark<'a>(
    mark: f64,
    students: &[&'a Student],
    form: &Form,
    sheet: &mut Sheet,
    report: &mut FillReport,
) -> Vec<&'a Student> {
    let new_cell = form.scale.decimal.write(mark);
    let mut marked = Vec::new();
    for &student in students {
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
        marked.push(student);
        let old_cell = sheet.cell(student.row, form.grade_column);
        if form.scale.decimal.read(old_cell) == Some(mark) {
            continue;
        }
        if !old_cell.is_empty() {
            report.changed.push(format!("{label}: {old_cell} becomes {new_cell}"));
        }
        sheet.set(student.row, form.grade_column, new_cell.clone());
    }
    marked
}

/// Puts one submitter's feedback in the students' cells of the comment column.
fn enter_feedback(
    page: &str,
    students: &[&Student],
    column: usize,
    platform: &dyn Platform,
    sheet: &mut Sheet,
    report: &mut FillReport,
) {
    for student in students {
        match platform.comment_with_feedback(sheet.cell(student.row, column), page) {
            Some(cell) => {
                sheet.set(student.row, column, cell);
                report.comment_column = Some(sheet.title(column).to_owned());
            }
            None => report.edited_comments.push(student.label()),
        }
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
