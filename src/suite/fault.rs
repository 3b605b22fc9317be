//! The faults found in a suite, gathered so that one pass reports them all.
//!
//! The report has a bounded size, however many faults there are and whatever text they quote.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::text;

/// The most faults shown for one file. A wrong type in a contract faults every fixture, and this
/// many lines show the pattern.
const SHOWN_PER_FILE: usize = 50;
/// Once the report has shown this many faults, the remaining files are only counted.
const SHOWN_IN_ALL: usize = 100;
/// The most characters in the message of one fault.
const LONGEST_MESSAGE: usize = 300;

/// The faults found so far, by file. Every reader adds to it through a shared reference.
#[derive(Default)]
pub struct Faults(RefCell<BTreeMap<PathBuf, FileFaults>>);

/// The faults of one file.
#[derive(Default)]
struct FileFaults {
    /// The faults that will be shown, in the order of their lines.
    first: Vec<Fault>,
    /// How many faults the file has, shown or not.
    count: usize,
}

struct Fault {
    /// From 1. A fault of the whole file has none.
    line: Option<usize>,
    message: String,
}

impl Faults {
    /// Notes a fault. `what` gives the cause and the remedy.
    pub fn add(&self, file: &Path, line: Option<usize>, what: impl Into<String>) {
        self.add_with(file, line, || what.into());
    }

    /// As [`Faults::add`], for a message that is costly to make. It is made only if it may be shown.
    pub fn add_with(&self, file: &Path, line: Option<usize>, what: impl FnOnce() -> String) {
        let mut files = self.0.borrow_mut();
        let faults = files.entry(file.to_owned()).or_default();
        faults.count += 1;
        let place = faults.first.partition_point(|fault| fault.line <= line);
        if place < SHOWN_PER_FILE {
            let message = text::abridge(&text::inert_line(&what()), LONGEST_MESSAGE).into_owned();
            faults.first.insert(place, Fault { line, message });
            faults.first.truncate(SHOWN_PER_FILE);
        }
    }

    /// An error that lists the faults, if there are any.
    pub fn into_result(self) -> Result<(), Error> {
        let mut files = self.0.into_inner();
        if files.is_empty() {
            return Ok(());
        }
        let mut report = format!("the suite has {}:", text::count(total(&files), "fault"));
        let mut shown = 0;
        while shown < SHOWN_IN_ALL
            && let Some((path, faults)) = files.pop_first()
        {
            report += &faults.lines(&path);
            shown += faults.first.len();
        }
        if !files.is_empty() {
            let others = text::count(files.len(), "other file");
            report += &format!("\nand {} more in {others}", total(&files));
        }
        Err(Error::Input(report))
    }
}

impl FileFaults {
    /// The file's lines of the report, each after a line break.
    fn lines(&self, path: &Path) -> String {
        let file = path.display();
        let mut lines = String::new();
        for Fault { line, message } in &self.first {
            lines += &match line {
                Some(line) => format!("\n{file}:{line}: {message}"),
                None => format!("\n{file}: {message}"),
            };
        }
        if self.count > self.first.len() {
            lines += &format!("\n{file}: and {} more", self.count - self.first.len());
        }
        lines
    }
}

fn total(files: &BTreeMap<PathBuf, FileFaults>) -> usize {
    files.values().map(|faults| faults.count).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_lines_are_shown_in_whatever_order_they_were_found() {
        let faults = Faults::default();
        for line in (1..=60).rev() {
            faults.add(Path::new("f"), Some(line), "bad");
        }
        faults.add_with(Path::new("f"), Some(61), || panic!("this is never shown"));
        let report = faults.into_result().unwrap_err().to_string();
        assert!(report.starts_with("the suite has 61 faults:\nf:1: bad\nf:2: bad\n"), "{report}");
        assert!(report.ends_with("f:50: bad\nf: and 11 more"), "{report}");
    }

    #[test]
    fn the_report_is_bounded_and_keeps_each_remedy() {
        let faults = Faults::default();
        for file in 0..500 {
            let message = format!("`{}` is bad; rename it", "x\n".repeat(1000));
            faults.add(Path::new(&file.to_string()), None, message);
        }
        let report = faults.into_result().unwrap_err().to_string();
        assert_eq!(report.matches("is bad; rename it\n").count(), SHOWN_IN_ALL);
        assert_eq!(report.lines().count(), SHOWN_IN_ALL + 2);
        assert!(report.len() < 32_000 && report.ends_with("and 400 more in 400 other files"));
    }
}
