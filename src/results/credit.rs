//! The score of one submission: all or nothing, unless the suite gives partial credit.
//!
//! Partial credit is the share of the way from the broken code to a pass, in fixtures passed. So the
//! broken code itself earns nothing, and a fixture that it passes counts against whoever fails it.

use crate::error::MachineError;
use crate::judge::{Evaluation, Outcome, Selection, Verification};
use crate::suite::{Case, Role};
use crate::verdict::Verdict;

/// The score of a verdict without partial credit. The grader's own error has none: it is no zero.
pub fn all_or_nothing(verdict: Verdict) -> Option<f64> {
    match verdict {
        Verdict::Error => None,
        Verdict::Pass => Some(1.0),
        _ => Some(0.0),
    }
}

/// The score, from 0 to 1, of code that was evaluated on the fixtures of `selection`.
pub fn score(verification: &Verification, own: &Evaluation, selection: Selection) -> Option<f64> {
    if verification.case.contract.partial_credit
        && let Some(share) = partial_credit(verification, own, selection)
    {
        return Some(share);
    }
    all_or_nothing(own.verdict())
}

/// Fails if partial credit is due and cannot be counted, because no `broken` file can run here.
pub fn check_scorable(verification: &Verification, own: &Evaluation) -> Result<(), MachineError> {
    let passes_some = own.verdict() != Verdict::Pass && own.outcomes().any(Outcome::passed);
    let is_due = verification.case.contract.partial_credit && passes_some;
    let broken_ran = verification.known_bad().any(|(file, _)| file.role == Role::Broken);
    if !is_due || broken_ran {
        return Ok(());
    }
    let Some((broken, why)) = verification.skipped().find(|(file, _)| file.role == Role::Broken)
    else {
        return Ok(());
    };
    let problem = format!("partial credit is counted from this file, but there is {why}");
    Err(MachineError(verification.message_about(broken, &problem)))
}

/// The share of the way from the broken code to a pass. None if no broken code ran, or if it leaves
/// no fixture to earn. Where several languages have broken code, the one that passes most counts.
fn partial_credit(
    verification: &Verification,
    own: &Evaluation,
    selection: Selection,
) -> Option<f64> {
    let passed_by_broken = verification
        .known_bad()
        .filter(|(reference, _)| reference.role == Role::Broken)
        .map(|(_, broken)| selected_passes(verification.case, selection, broken))
        .max()?;
    let total = own.outcomes().count();
    if total <= passed_by_broken {
        return None;
    }
    let passed = own.outcomes().filter(|outcome| outcome.passed()).count();
    let earned = passed.saturating_sub(passed_by_broken);
    Some(earned as f64 / (total - passed_by_broken) as f64)
}

/// How many of the selected fixtures a reference passes. A reference is always run on them all.
fn selected_passes(case: &Case, selection: Selection, reference: &Evaluation) -> usize {
    let visible = case.visible.iter().zip(&reference.visible);
    let visible = visible.filter(|(fixture, outcome)| selection.has(fixture) && outcome.passed());
    let hidden = reference.hidden.iter().take(selection.hidden(case).len());
    visible.count() + hidden.filter(|outcome| outcome.passed()).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{TestCase, evaluation, evaluation_on, verification};

    fn case_with(files: &[&str]) -> Case {
        TestCase::doubling().with_partial_credit().references(files).load()
    }

    fn score_of(verified: &Verification, selection: Selection, results: &str) -> f64 {
        score(verified, &evaluation_on(verified.case, selection, results), selection).unwrap()
    }

    #[test]
    fn the_graders_error_is_no_zero() {
        let scores = [Verdict::Pass, Verdict::Missing, Verdict::Error].map(all_or_nothing);
        assert_eq!(scores, [Some(1.0), Some(0.0), None]);
    }

    #[test]
    fn partial_credit_is_counted_from_the_broken_code() {
        let case = case_with(&["broken.py", "attempt.py"]);
        let verified = verification(&case, &["2 0 0 | 0 0", "2 4 6 | 8 0"]);
        for (results, score) in [
            ("0 0 0 | 0 0", 0.0),
            ("2 0 0 | 0 0", 0.0),
            ("0 4 6 | 0 0", 0.25),
            ("2 4 6 | 8 0", 0.75),
            ("2 4 6 | 8 10", 1.0),
            ("compile_error", 0.0),
        ] {
            assert_eq!(score_of(&verified, Selection::All, results), score, "{results}");
        }
    }

    #[test]
    fn the_broken_file_that_passes_most_counts() {
        let case = case_with(&["broken.c", "broken.py"]);
        let verified = verification(&case, &["0 0 0 | 0 0", "2 0 0 | 8 10"]);
        assert_eq!(score_of(&verified, Selection::All, "2 4 6 | 8 0"), 0.5);
    }

    #[test]
    fn only_the_selected_fixtures_count() {
        let case = case_with(&["broken.py"]);
        let verified = verification(&case, &["0 0 6 | 8 10"]);
        assert_eq!(score_of(&verified, Selection::Visible, "2 0 6"), 0.5);
        assert_eq!(score_of(&verified, Selection::Variant(1), "2 0"), 0.5);
        // The broken code passes all of variant 2, so that is all or nothing.
        assert_eq!(score_of(&verified, Selection::Variant(2), "6"), 1.0);
        assert_eq!(score_of(&verified, Selection::Variant(2), "0"), 0.0);
    }

    #[test]
    fn partial_credit_needs_the_setting_and_broken_code() {
        let unset = TestCase::doubling().references(&["broken.py"]).load();
        for case in [unset, case_with(&["attempt.py"])] {
            let verified = verification(&case, &["0 0 0 | 0 0"]);
            assert_eq!(score_of(&verified, Selection::All, "2 4 6 | 8 0"), 0.0);
        }
    }

    fn check(case: &Case, references: &[&str], results: &str) -> Result<(), MachineError> {
        check_scorable(&verification(case, references), &evaluation(case, results))
    }

    #[test]
    fn credit_that_is_due_but_cannot_be_counted_is_the_graders_error() {
        let some = "2 0 0 | 0 0";
        let case = case_with(&["broken.c", "broken.py", "attempt.py"]);
        let none_broken = ["skipped", "skipped", some];
        assert_eq!(
            check(&case, &none_broken, some).unwrap_err().to_string(),
            "reference/double/broken.c: partial credit is counted from this file, but there is no \
             compiler"
        );
        assert!(check(&case, &["skipped", some, "skipped"], some).is_ok());
        assert!(check(&case, &none_broken, "2 4 6 | 8 10").is_ok());
        assert!(check(&case, &none_broken, "0 0 0 | 0 0").is_ok());
        assert!(check(&case_with(&["attempt.py"]), &["skipped"], some).is_ok());
        let unset = TestCase::doubling().references(&["broken.py"]).load();
        assert!(check(&unset, &["skipped"], some).is_ok());
    }
}
