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
    print_list("Had another value, which changes", &report.changed)?;
    print_list("Graded, but left as they were", &report.held)?;
    print_list("In more than one row, which are treated alike", &report.repeated)?;
    print_list("Not filled in, because it is not certain whose they are", &report.in_doubt)?;
    if report.in_doubt.is_empty() {
        print_list("Submitted nothing, so left as they were", &report.unmatched)?;
    } else {
        print_list("Matched to no submission, so left as they were", &report.unmatched)?;
    }
    print_list("Left as they were, because the grader failed", &report.errors)?;
    print_list("Graded, but not found in the gradebook", &report.not_in_gradebook)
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
