//! What `grade` prints of a gradebook that it has filled in.

use std::path::Path;

use super::terminal;
use crate::course::gradebook::{self, FillReport};
use crate::error::Error;
use crate::text;

/// Says which file to upload, and lists each person whose cell needs a look. `out` holds the results.
pub fn show(report: &FillReport, out: &Path) -> Result<(), Error> {
    let path = out.join(gradebook::FILE);
    if report.marks == 0 {
        terminal::warn(&format!("no mark was filled in, so do not upload {}", path.display()));
    } else {
        terminal::print_line(&format!(
            "Upload {}, which has {} out of {} under {}",
            path.display(),
            text::count(report.marks, "mark"),
            report.out_of,
            text::inert_line(&report.column)
        ))?;
    }
    if let Some(column) = &report.comment_column {
        terminal::print_line(&format!("The feedback is under {}", text::inert_line(column)))?;
    }
    print_list("Had another value, which changes", &report.changed)?;
    print_list("Graded, but left as they were", &report.held)?;
    print_list(
        "Have their mark, but keep their earlier feedback, which a person has edited",
        &report.edited_comments,
    )?;
    print_list("Matched by id, though the download has another name", &report.other_names)?;
    print_list("In more than one row, which are treated alike", &report.repeated)?;
    print_list("Not filled in, because it is not certain whose they are", &report.in_doubt)?;
    print_list(unmatched_heading(report), &report.unmatched)?;
    print_list("Left as they were, because the grader failed", &report.errors)?;
    print_list("Graded, but not found in the gradebook", &report.not_in_gradebook)?;
    if report.marks > 0 {
        for paragraph in &report.advice {
            terminal::print_line(paragraph)?;
        }
    }
    Ok(())
}

/// What is known of the students to whom no submitter was matched.
fn unmatched_heading(report: &FillReport) -> &'static str {
    if !report.other_names.is_empty() {
        "Not named in the download, perhaps as members of a group, so left as they were"
    } else if !report.in_doubt.is_empty() {
        "Matched to no submission, so left as they were"
    } else {
        "Submitted nothing, so left as they were"
    }
}

/// Prints the whole of a list, since no file holds it. An empty list is left out.
fn print_list(heading: &str, lines: &[String]) -> Result<(), Error> {
    if lines.is_empty() {
        return Ok(());
    }
    terminal::print_line(&format!("{heading} ({}):", lines.len()))?;
    for line in lines {
        terminal::print_line(&format!("  {}", text::inert_line(line)))?;
    }
    Ok(())
}
