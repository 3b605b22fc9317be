//! Whose grade changed between two runs, and why.

use std::collections::BTreeSet;

use serde::Serialize;

use super::stored_run::{Grade, GradingConditions, StoredGrade, StoredRun, SubmissionKey};
use crate::verdict::Verdict;

/// A submission whose grade is not the same in the two runs.
#[derive(Serialize)]
pub struct GradeChange {
    pub submitter: String,
    pub name: Option<String>,
    pub case: String,
    pub sample: usize,
    /// None if only the new run has the submission.
    pub old: Option<Grade>,
    /// None if only the old run has the submission.
    pub new: Option<Grade>,
    pub why: String,
}

/// Every change, in the order of submitter, case and sample.
pub fn changes(old: &StoredRun, new: &StoredRun) -> Vec<GradeChange> {
    let keys: BTreeSet<&SubmissionKey> = old.grades.keys().chain(new.grades.keys()).collect();
    let mut changes = Vec::new();
    for key in keys {
        let before = old.grades.get(key);
        let after = new.grades.get(key);
        let Some(why) = describe_change(before, after) else { continue };
        changes.push(GradeChange {
            submitter: key.submitter.clone(),
            name: after.or(before).and_then(|latest| latest.name.clone()),
            case: key.case.clone(),
            sample: key.sample,
            old: before.map(|stored| stored.grade),
            new: after.map(|stored| stored.grade),
            why,
        });
    }
    changes
}

/// Why a submission's grade changed. None if there is no change to list.
///
/// Two replies that merely have one number are not the same submission, so a model's reply is
/// listed only if both runs graded the same code.
fn describe_change(before: Option<&StoredGrade>, after: Option<&StoredGrade>) -> Option<String> {
    match (before, after) {
        (Some(before), Some(after)) => {
            let is_another_reply =
                after.is_reply && before.conditions.code != after.conditions.code;
            if before.grade == after.grade || is_another_reply {
                return None;
            }
            Some(likely_cause(before, after))
        }
        (None, Some(after)) if !after.is_reply => Some("only in the new run".to_owned()),
        (Some(before), None) if !before.is_reply => Some("only in the old run".to_owned()),
        _ => None,
    }
}

/// What accounts for two different grades of one submission.
fn likely_cause(before: &StoredGrade, after: &StoredGrade) -> String {
    if before.grade.verdict == after.grade.verdict && before.grade.score == after.grade.score {
        if after.adjustment_reasons.is_empty() {
            return "it is no longer adjusted".to_owned();
        }
        return after.adjustment_reasons.join("; ");
    }
    if before.grade.verdict == Verdict::Error || after.grade.verdict == Verdict::Error {
        return "the grader failed in one of the runs".to_owned();
    }
    let causes = changed_conditions(before.conditions, after.conditions);
    if !causes.is_empty() {
        causes.join(", ")
    } else if before.grade.verdict == after.grade.verdict {
        "the scoring changed".to_owned()
    } else {
        "nothing else changed, so the code does not always do the same".to_owned()
    }
}

fn changed_conditions(before: GradingConditions, after: GradingConditions) -> Vec<&'static str> {
    let mut causes = Vec::new();
    if before.code != after.code {
        causes.push("the code changed");
    }
    if before.fixtures != after.fixtures {
        causes.push("the fixtures changed");
    }
    if before.limits != after.limits {
        causes.push("the limits changed");
    }
    // New code may be in another language, and then the toolchain says nothing more.
    if before.toolchain != after.toolchain && before.code == after.code {
        causes.push("the toolchain changed");
    }
    if before.grader != after.grader {
        causes.push("the grader changed");
    }
    causes
}
