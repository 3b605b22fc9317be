//! The faults found in a suite, gathered so that one pass reports them all.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::text;

/// A wrong type in a contract faults every fixture; this many lines per file show the pattern.
const SHOWN_PER_FILE: usize = 50;

#[derive(Default)]
pub struct Faults(RefCell<Vec<(PathBuf, Option<usize>, String)>>);

impl Faults {
    pub fn add(&self, file: &Path, line: Option<usize>, what: impl Into<String>) {
        self.0.borrow_mut().push((file.to_owned(), line, what.into()));
    }

    pub fn into_result(self) -> Result<(), Error> {
        let mut faults = self.0.into_inner();
        if faults.is_empty() {
            return Ok(());
        }
        faults.sort();
        let mut report = format!("the suite has {}:", text::count(faults.len(), "fault"));
        for in_file in faults.chunk_by(|a, b| a.0 == b.0) {
            let file = in_file[0].0.display();
            for (_, line, what) in in_file.iter().take(SHOWN_PER_FILE) {
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                report += &format!("\n{file}{line}: {what}");
            }
            if in_file.len() > SHOWN_PER_FILE {
                report += &format!("\n{file}: and {} more", in_file.len() - SHOWN_PER_FILE);
            }
        }
        Err(Error::Input(report))
    }
}
