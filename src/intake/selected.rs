//! The cases that a command is grading, and which of them a file is for.
//!
//! A file's path may name its case. So may a function in it, where the cases' functions have names
//! of their own.

use super::naming::{case_named_by, stem, without_copy_mark};
use super::source::Source;
use crate::suite::{Case, Suite, normal};
use crate::value::DEFAULT_ENTRY;

/// The name of the function that a case calls. In intake, an "entry" is a file.
pub fn function_of(case: &Case) -> &str {
    &case.contract.signature.entry
}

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

    /// The case that a path names, by its id or by its function. It may not be being graded.
    pub fn named_by(self, path: &str) -> Option<&'a Case> {
        if let Some(case) = case_named_by(path, self.suite) {
            return Some(case);
        }
        let name = normal(without_copy_mark(stem(path)));
        if name == DEFAULT_ENTRY {
            return None;
        }
        let case = self.cases.iter().find(|case| normal(function_of(case)) == name)?;
        if self.is_known_by_its_function(case) { Some(case) } else { None }
    }

    /// The case that the file at `path` is for, as far as the path tells.
    pub fn case_of(self, path: &str) -> Option<&'a Case> {
        self.named_by(path).or(self.default_case())
    }

    /// Whether no other case that is being graded has a function of the same name.
    pub fn is_known_by_its_function(self, case: &Case) -> bool {
        !self
            .cases
            .iter()
            .any(|other| other.id != case.id && function_of(other) == function_of(case))
    }

    /// The cases being graded that a file could answer: its path's, and those of its functions.
    pub(super) fn cases_of(self, source: &Source) -> Vec<&'a Case> {
        let by_path = self.case_of(&source.entry.name);
        let mut cases = Vec::new();
        for &case in self.cases {
            // A function that the path's own case asks for tells nothing more.
            let is_by_function = by_path
                .is_none_or(|named| function_of(named) != function_of(case))
                && source.defines(function_of(case))
                && self.is_known_by_its_function(case);
            if is_by_function || by_path.is_some_and(|named| named.id == case.id) {
                cases.push(case);
            }
        }
        cases
    }

    /// Whether a file may define the function of any case that is being graded.
    pub(super) fn may_be_answered_by(self, source: &Source) -> bool {
        self.cases.iter().any(|case| source.may_define(function_of(case)))
    }
}
