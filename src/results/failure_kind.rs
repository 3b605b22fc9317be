//! The ways in which a sample fails, by which a model's failures are broken down.

use serde::Serialize;

use super::record::Record;
use crate::suite::Role;
use crate::verdict::Verdict;

/// How a sample failed. If several kinds apply, the first of them counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The reply reached its length limit before it held code that compiles.
    CutOff,
    NoCode,
    DidNotCompile,
    /// It behaves like the broken code.
    Unchanged,
    /// It behaves like the case's unsuccessful fix.
    UnsuccessfulFix,
    /// It passes every visible fixture.
    HiddenOnly,
    Other,
}

impl FailureKind {
    /// Every kind, in the order in which reports list them.
    pub const ALL: [FailureKind; 7] = [
        FailureKind::NoCode,
        FailureKind::CutOff,
        FailureKind::DidNotCompile,
        FailureKind::Unchanged,
        FailureKind::UnsuccessfulFix,
        FailureKind::HiddenOnly,
        FailureKind::Other,
    ];

    /// How the record failed. None if it passed, is missing, or is the grader's error.
    pub fn of(record: &Record) -> Option<FailureKind> {
        let is_cut_off = record.reply.as_ref().is_some_and(|reply| reply.cut_off);
        match record.verdict {
            Verdict::Pass | Verdict::Missing | Verdict::Error => None,
            Verdict::Invalid | Verdict::CompileError if is_cut_off => Some(FailureKind::CutOff),
            Verdict::Invalid => Some(FailureKind::NoCode),
            Verdict::CompileError => Some(FailureKind::DidNotCompile),
            _ => Some(FailureKind::of_code_that_ran(record)),
        }
    }

    fn of_code_that_ran(record: &Record) -> FailureKind {
        match record.matches.as_deref().map(Role::of_name) {
            Some(Role::Broken) => FailureKind::Unchanged,
            Some(Role::Attempt) => FailureKind::UnsuccessfulFix,
            _ if record.hidden_only => FailureKind::HiddenOnly,
            _ => FailureKind::Other,
        }
    }

    /// The words that follow a count, as in "3 cut off".
    pub fn words(self) -> &'static str {
        match self {
            FailureKind::CutOff => "cut off",
            FailureKind::NoCode => "no code",
            FailureKind::DidNotCompile => "did not compile",
            FailureKind::Unchanged => "unchanged",
            FailureKind::UnsuccessfulFix => "the known unsuccessful fix",
            FailureKind::HiddenOnly => "hidden fixtures only",
            FailureKind::Other => "other",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::sample;

    fn words(record: &Record) -> Option<&'static str> {
        FailureKind::of(record).map(FailureKind::words)
    }

    #[test]
    fn a_cut_counts_only_where_it_left_no_code_that_compiles() {
        for (verdict, whole, cut) in [
            (Verdict::Pass, None, None),
            (Verdict::Missing, None, None),
            (Verdict::Error, None, None),
            (Verdict::Invalid, Some("no code"), Some("cut off")),
            (Verdict::CompileError, Some("did not compile"), Some("cut off")),
            (Verdict::Timeout, Some("other"), Some("other")),
        ] {
            let mut record = sample("m", "a", 0, verdict);
            assert_eq!(words(&record), whole);
            record.reply.as_mut().unwrap().cut_off = true;
            assert_eq!(words(&record), cut);
        }
    }

    #[test]
    fn the_broken_code_and_the_unsuccessful_fix_come_before_hidden_only() {
        let mut record = Record { hidden_only: true, ..sample("m", "a", 0, Verdict::Wrong) };
        for (matches, wanted) in [
            ("broken", "unchanged"),
            ("attempt", "the known unsuccessful fix"),
            ("off-by-one", "hidden fixtures only"),
        ] {
            record.matches = Some(matches.to_owned());
            assert_eq!(words(&record), Some(wanted));
        }
    }
}
