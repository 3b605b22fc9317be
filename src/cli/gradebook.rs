//! What `grade` prints of a gradebook that it has filled in.

use std::path::Path;

use super::terminal;
use crate::course::gradebook::{self, Outcome};
use crate::error::Error;
use crate::text;

pub fn show(outcome: &Outcome, out: &Path) -> Result<(), Error> {
    let path = out.join(gradebook::FILE);
    if outcome.marks == 0 {
        terminal::warn(&format!("no mark was filled in, so do not upload {}", path.display()));
    } else {
        terminal::print_line(&format!(
            "Upload {}, which has {} out of {} under {}",
            path.display(),
            text::count(outcome.marks, "mark"),
            outcome.out_of,
            text::inert_line(&outcome.column)
        ))?;
    }
    list("Had another value, which changes", &outcome.changed)?;
    list("Graded, but left as they were", &outcome.held)?;
    list("In more than one row, which are treated alike", &outcome.repeated)?;
    list("Not filled in, because it is not certain whose they are", &outcome.in_doubt)?;
    if outcome.in_doubt.is_empty() {
        list("Submitted nothing, so left as they were", &outcome.unmatched)?;
    } else {
        list("Matched to no submission, so left as they were", &outcome.unmatched)?;
    }
    list("Left as they were, because the grader failed", &outcome.errors)?;
    list("Graded, but not found in the gradebook", &outcome.not_in_gradebook)
}

/// Prints the whole of a list, since no file holds it. An empty one is left out.
fn list(heading: &str, lines: &[String]) -> Result<(), Error> {
    if lines.is_empty() {
        return Ok(());
    }
    terminal::print_line(&format!("{heading} ({}):", lines.len()))?;
    for line in lines {
        terminal::print_line(&format!("  {}", text::inert_line(line)))?;
    }
    Ok(())
}
