//! The lines of a sample file that give no sample, and what the user is told of them.

use std::path::Path;

use super::completion::ServerFailure;
use crate::error::Error;
use crate::text;

/// How many unreadable lines are named. A file in the wrong format has nothing else, and this many
/// show the pattern.
const UNREADABLE_SHOWN: usize = 20;
/// How many failed requests are named.
const FAILURES_SHOWN: usize = 5;

/// Counts one file's unreadable lines and failed requests, and describes the first few of each.
pub struct SkippedLines<'a> {
    path: &'a Path,
    unreadable: usize,
    first_unreadable: Vec<Error>,
    failures: usize,
    /// The end of the warning: an indented line for each.
    first_failures: String,
}

impl<'a> SkippedLines<'a> {
    pub fn new(path: &'a Path) -> SkippedLines<'a> {
        SkippedLines {
            path,
            unreadable: 0,
            first_unreadable: Vec::new(),
            failures: 0,
            first_failures: String::new(),
        }
    }

    pub fn add_unreadable(&mut self, line: usize, why: &str) {
        self.unreadable += 1;
        if self.unreadable <= UNREADABLE_SHOWN {
            let path = self.path.display();
            self.first_unreadable.push(Error::Input(format!("{path}:{line}: {why}")));
        }
    }

    pub fn add_failed_request(&mut self, line: usize, failure: &ServerFailure) {
        self.failures += 1;
        if self.failures <= FAILURES_SHOWN {
            self.first_failures += &format!("\n  line {line} has {}", failure.brief());
        }
    }

    pub fn has_unreadable(&self) -> bool {
        self.unreadable > 0
    }

    /// Adds the unreadable lines to `problems`, and one warning of all the failed requests.
    pub fn report(self, problems: &mut Vec<Error>, warnings: &mut Vec<String>) {
        let path = self.path.display();
        problems.extend(self.first_unreadable);
        if self.unreadable > UNREADABLE_SHOWN {
            let more = self.unreadable - UNREADABLE_SHOWN;
            problems
                .push(Error::Input(format!("{path}: and {more} more lines that cannot be read")));
        }
        if self.failures == 0 {
            return;
        }
        let mut warning = format!(
            "{path}: {} failed. A server's failure is no sample, and counts for nothing:{}",
            text::count(self.failures, "request"),
            self.first_failures
        );
        if self.failures > FAILURES_SHOWN {
            warning += &format!("\n  and {} more", self.failures - FAILURES_SHOWN);
        }
        warnings.push(warning);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_few_are_named_and_the_rest_are_counted() {
        let mut skipped = SkippedLines::new(Path::new("m.jsonl"));
        for line in 1..=22 {
            skipped.add_unreadable(line, "not JSON");
            skipped.add_failed_request(100 + line, &ServerFailure("HTTP 500".to_owned()));
        }
        let mut problems = Vec::new();
        let mut warnings = Vec::new();
        skipped.report(&mut problems, &mut warnings);
        assert_eq!(problems[19].to_string(), "m.jsonl:20: not JSON");
        assert_eq!(problems[20].to_string(), "m.jsonl: and 2 more lines that cannot be read");
        assert!(warnings[0].starts_with("m.jsonl: 22 requests failed."));
        assert!(warnings[0].ends_with("\n  line 105 has HTTP 500\n  and 17 more"));
    }
}
