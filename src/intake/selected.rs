//! The cases that a command is grading, and which of them a file is for.

use super::naming::case_named_by;
use crate::suite::{Case, Suite};

/// The cases that are being graded.
#[derive(Clone, Copy)]
pub struct SelectedCases<'a> {
    pub suite: &'a Suite,
    /// The cases that `--case` names, or else all of the suite's.
    pub cases: &'a [&'a Case],
}

impl<'a> SelectedCases<'a> {
    /// The case for an answer that names none: the only one that is being graded.
    pub fn default_case(self) -> Option<&'a Case> {
        match self.cases {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The case that the file at `path` is for. It may be one that is not being graded.
    pub fn case_of(self, path: &str) -> Option<&'a Case> {
        case_named_by(path, self.suite).or(self.default_case())
    }
}
