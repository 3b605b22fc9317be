//! What `grade` prints of a gradebook that it has filled in.

use std::path::Path;

use super::terminal;
use crate::error::Error;
use crate::report::gradebook::{self, Gaps};
use crate::text;

pub fn show(gaps: &Gaps, out: &Path) -> Result<(), Error> {
    terminal::print_line(&format!("Upload {}", out.join(gradebook::FILE).display()))?;
    let lists = [
        ("Submitted nothing, so left as they were", &gaps.submitted_nothing),
        ("Left as they were, because the grader failed", &gaps.errors),
        ("Graded, but not found in the gradebook", &gaps.not_in_gradebook),
    ];
    for (what, people) in lists.into_iter().filter(|(_, people)| !people.is_empty()) {
        let lines: String =
            people.iter().map(|person| format!("\n  {}", text::inert_line(person))).collect();
        terminal::print_line(&format!("{what} ({}):{lines}", people.len()))?;
    }
    Ok(())
}
