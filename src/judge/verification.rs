//! What came of running each of a case's references.
//!
//! `soundness.rs` says from this whether the case can be graded against, and `matching.rs` finds the
//! known-bad file that a submission behaves like.

use super::evaluation::Evaluation;
use crate::error::MachineError;
use crate::suite::{Case, Reference, layout};

/// What came of running one reference on all of its case's fixtures.
#[expect(clippy::large_enum_variant, reason = "a case has few references, and most of them run")]
pub enum ReferenceRun {
    Ran(Evaluation),
    /// The reference's toolchain is absent.
    Skipped(MachineError),
    /// The grader itself failed.
    Error(MachineError),
}

/// A case, with what came of running each of its references.
pub struct Verification<'a> {
    pub case: &'a Case,
    /// One run for each of the case's references, in their order.
    pub runs: Vec<ReferenceRun>,
    /// What is wrong with the case's checker. No reference is run if anything is.
    pub checker_fault: Option<String>,
}

impl<'a> Verification<'a> {
    pub fn new(case: &'a Case, runs: Vec<ReferenceRun>) -> Verification<'a> {
        Verification { case, runs, checker_fault: None }
    }

    /// Every reference, each with its run.
    pub fn references(&self) -> impl Iterator<Item = (&'a Reference, &ReferenceRun)> {
        self.case.references.iter().zip(&self.runs)
    }

    /// The known-good references that ran, each with its evaluation.
    pub fn known_good(&self) -> impl Iterator<Item = (&'a Reference, &Evaluation)> {
        self.evaluated().filter(|(reference, _)| reference.role.is_known_good())
    }

    /// The known-bad references that ran, each with its evaluation.
    pub fn known_bad(&self) -> impl Iterator<Item = (&'a Reference, &Evaluation)> {
        self.evaluated().filter(|(reference, _)| !reference.role.is_known_good())
    }

    fn evaluated(&self) -> impl Iterator<Item = (&'a Reference, &Evaluation)> {
        self.references().filter_map(|(reference, run)| match run {
            ReferenceRun::Ran(evaluation) => Some((reference, evaluation)),
            ReferenceRun::Skipped(_) | ReferenceRun::Error(_) => None,
        })
    }

    /// The references that have no toolchain on this machine, each with what is absent.
    pub fn skipped(&self) -> impl Iterator<Item = (&'a Reference, &MachineError)> {
        self.references().filter_map(|(reference, run)| match run {
            ReferenceRun::Skipped(why) => Some((reference, why)),
            ReferenceRun::Ran(_) | ReferenceRun::Error(_) => None,
        })
    }

    /// The grader's own failure, which leaves the case neither sound nor unsound.
    pub fn error(&self) -> Option<&MachineError> {
        self.runs.iter().find_map(|run| match run {
            ReferenceRun::Error(cause) => Some(cause),
            ReferenceRun::Ran(_) | ReferenceRun::Skipped(_) => None,
        })
    }

    /// A message about a reference. It opens with the file's path, and calls the file by its own
    /// name where a compiler or a runtime used the working name.
    pub fn message_about(&self, reference: &Reference, what: &str) -> String {
        let what = what.replace(&reference.code.language.working_name(), &reference.file);
        format!("{}: {what}", layout::reference(&self.case.id, &reference.file))
    }
}

#[cfg(test)]
mod tests {
    use crate::judge::test_case::{TestCase, verification};

    #[test]
    fn references_are_told_apart_by_role_and_by_whether_they_ran() {
        let files = ["fixed.c", "fixed.py", "broken.py", "attempt.py"];
        let case = TestCase::doubling().references(&files).load();
        let verified = verification(&case, &["skipped", "2 4 6 | 8 10", "0 0 0 | 0 0", "error"]);
        let good: Vec<&str> = verified.known_good().map(|(it, _)| &*it.file).collect();
        let bad: Vec<&str> = verified.known_bad().map(|(it, _)| &*it.file).collect();
        let skipped: Vec<&str> = verified.skipped().map(|(it, _)| &*it.file).collect();
        assert_eq!([good, bad, skipped], [["fixed.py"], ["broken.py"], ["fixed.c"]]);
        assert_eq!(verified.error().unwrap().to_string(), "the disk is full");
        assert!(verification(&case, &["skipped"; 4]).error().is_none());
    }
}
