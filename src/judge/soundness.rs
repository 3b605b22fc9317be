//! Whether a case can be graded against: its known-good code passes, and its known-bad code fails.
//!
//! These messages are for the case's author, so they may name a line of the hidden fixtures.

use std::collections::BTreeSet;

use super::evaluation::Evaluation;
use super::outcome::Outcome;
use super::verification::Verification;
use crate::suite::{Case, layout};
use crate::text;
use crate::verdict::Verdict;

impl Verification<'_> {
    /// Each reason why the case is unsound. A sound case has none.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = self.faults_for_correct_code();
        for (reference, evaluation) in self.known_bad() {
            if let Some(fault) = fault_of_known_bad(evaluation) {
                faults.push(self.message_about(reference, &fault));
            }
        }
        faults
    }

    /// Each reason why correct code might fail the case.
    pub fn faults_for_correct_code(&self) -> Vec<String> {
        let mut faults = Vec::from_iter(self.checker_fault.clone());
        for (reference, evaluation) in self.known_good() {
            if let Some(why) = describe_failure(self.case, evaluation) {
                let fault = format!("known-good code fails ({}): {why}", evaluation.verdict());
                faults.push(self.message_about(reference, &fault));
            }
        }
        faults
    }

    /// What the author should know of the case, although it does not make the case unsound.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(warning) = self.lacks_known_good() {
            warnings.push(warning);
        }
        let compare = &self.case.contract.compare;
        if compare.checker.is_some() && (compare.any_order || !compare.precision.is_default()) {
            let contract = layout::contract(&self.case.id);
            warnings.push(format!(
                "{contract}: the checker alone decides, so the other keys of [compare] change no verdict"
            ));
        }
        warnings.extend(self.starters_that_break_forbid());
        for (reference, why) in self.skipped() {
            warnings.push(self.message_about(reference, &format!("skipped: {why}")));
        }
        for (reference, evaluation) in self.known_bad() {
            let variants = passed_variants(self.case, evaluation);
            // Known-bad code that passes everything is a fault, and is reported as one.
            if variants.is_empty() || evaluation.verdict() == Verdict::Pass {
                continue;
            }
            let noun = if variants.len() == 1 { "variant" } else { "variants" };
            let numbers: Vec<String> = variants.iter().map(u32::to_string).collect();
            let warning = format!("known-bad code passes all of {noun} {}", numbers.join(", "));
            warnings.push(self.message_about(reference, &warning));
        }
        warnings
    }

    /// The warning for a case that has no known-good file.
    pub fn lacks_known_good(&self) -> Option<String> {
        if self.case.references.iter().any(|reference| reference.role.is_known_good()) {
            return None;
        }
        let id = &self.case.id;
        let path = layout::reference(id, "fixed.<ext>");
        Some(format!("{id} has no known-good code to confirm its fixtures; add {path}"))
    }
}

/// Why known-bad code with this evaluation does not show that the fixtures catch it.
fn fault_of_known_bad(evaluation: &Evaluation) -> Option<String> {
    if let Some(rejection) = &evaluation.rejection
        && !rejection.verdict.was_run()
    {
        let why = &rejection.message;
        return Some(format!("known-bad code does not build, so it proves nothing: {why}"));
    }
    if evaluation.verdict() == Verdict::Pass {
        let fault = "known-bad code passes every fixture. Add one that it fails, \
                     or name it fixed-<name> if it is correct";
        return Some(fault.to_owned());
    }
    None
}

/// The variants in which the code passes every visible fixture.
fn passed_variants(case: &Case, evaluation: &Evaluation) -> BTreeSet<u32> {
    let mut all = BTreeSet::new();
    let mut failed = BTreeSet::new();
    for (fixture, outcome) in case.visible.iter().zip(&evaluation.visible) {
        all.insert(fixture.variant);
        if !outcome.passed() {
            failed.insert(fixture.variant);
        }
    }
    all.difference(&failed).copied().collect()
}

/// Says how many fixtures a reference fails, and where the first is. None if it passes.
fn describe_failure(case: &Case, evaluation: &Evaluation) -> Option<String> {
    if let Some(rejection) = &evaluation.rejection {
        return Some(rejection.message.clone());
    }
    let fixtures = case.visible.iter().chain(&case.hidden);
    let (fixture, outcome) =
        fixtures.zip(evaluation.outcomes()).find(|(_, outcome)| !outcome.passed())?;

    let not_passed = evaluation.outcomes().filter(|outcome| !outcome.passed()).count();
    let unrun = evaluation.outcomes().filter(|outcome| **outcome == Outcome::Unrun).count();
    let mut total = text::count(not_passed - unrun, "fixture");
    if unrun > 0 {
        total += &format!(" (and {unrun} not run, after two timeouts)");
    }

    let line = fixture.line;
    if evaluation.fails_only_hidden() {
        let file = layout::hidden_fixtures(&case.id);
        let advice = "The hidden fixtures no longer match the reference";
        let mut remedy = String::new();
        if fixture.generated {
            remedy = format!(" or the rule; draw them again with `mutagrade harden {}`", case.id);
        }
        return Some(format!("{total}, first at {file}:{line}. {advice}{remedy}"));
    }
    let file = layout::visible_fixtures(&case.id);
    Some(format!("{total}, first at {file}:{line}: {}", outcome.detail(case, fixture)))
}

#[cfg(test)]
mod tests {
    use crate::code::GivenFile;
    use crate::judge::test_case::{TestCase, verification};
    use crate::suite::Precision;

    const RIGHT: &str = "2 4 6 | 8 10";
    const WRONG: &str = "0 0 0 | 0 0";

    fn faults(fixed: &str, broken: &str) -> Vec<String> {
        let case = TestCase::doubling().references(&["fixed.py", "broken.py"]).load();
        verification(&case, &[fixed, broken]).faults()
    }

    fn warnings(fixed: &str, broken: &str) -> Vec<String> {
        let case = TestCase::doubling().references(&["fixed.py", "broken.py"]).load();
        verification(&case, &[fixed, broken]).warnings()
    }

    #[test]
    fn a_case_is_sound_if_good_code_passes_and_bad_code_runs_and_fails() {
        for broken in [WRONG, "2 4 6 | 8 0", "crash_on_load", "skipped", "error"] {
            assert_eq!(faults(RIGHT, broken), [""; 0], "{broken}");
        }
    }

    #[test]
    fn known_good_code_that_fails_is_a_fault() {
        for (fixed, fault) in [
            (
                "2 5 7 | 8 0",
                "(wrong): 3 fixtures, first at contracts/double/fixtures.jsonl:2: value is 5, \
                 expected 4.0",
            ),
            (
                "timeout timeout unrun | unrun unrun",
                "(timeout): 2 fixtures (and 3 not run, after two timeouts), first at \
                 contracts/double/fixtures.jsonl:1: timeout in fixed.py",
            ),
            (
                "2 4 6 | 8 0",
                "(wrong): 1 fixture, first at contracts/double/hidden.jsonl:2. The hidden fixtures \
                 no longer match the reference",
            ),
            ("compile_error", "(compile_error): compile_error in fixed.py"),
        ] {
            let fault = format!("reference/double/fixed.py: known-good code fails {fault}");
            assert_eq!(faults(fixed, WRONG), [fault]);
        }
    }

    #[test]
    fn known_bad_code_that_passes_or_does_not_build_is_a_fault() {
        assert_eq!(
            faults(RIGHT, RIGHT),
            ["reference/double/broken.py: known-bad code passes every fixture. Add one that it \
              fails, or name it fixed-<name> if it is correct"]
        );
        assert_eq!(
            faults(RIGHT, "compile_error"),
            ["reference/double/broken.py: known-bad code does not build, so it proves nothing: \
              compile_error in broken.py"]
        );
    }

    #[test]
    fn a_variant_that_known_bad_code_passes_is_a_warning() {
        let passes = "reference/double/broken.py: known-bad code passes all of";
        assert_eq!(warnings(RIGHT, "2 0 6 | 8 10"), [format!("{passes} variant 2")]);
        assert_eq!(warnings(RIGHT, "2 4 6 | 8 0"), [format!("{passes} variants 1, 2")]);
        assert_eq!(warnings(RIGHT, WRONG), [""; 0]);
        assert_eq!(warnings(RIGHT, RIGHT), [""; 0]);
    }

    #[test]
    fn a_reference_that_is_skipped_or_absent_is_a_warning() {
        assert_eq!(warnings("skipped", WRONG), ["reference/double/fixed.py: skipped: no compiler"]);
        let case = TestCase::doubling().references(&["broken.py"]).load();
        assert_eq!(
            verification(&case, &[WRONG]).warnings(),
            ["double has no known-good code to confirm its fixtures; add \
              reference/double/fixed.<ext>"]
        );
    }

    #[test]
    fn a_rule_beside_a_checker_is_a_warning() {
        let mut case = TestCase::doubling().references(&["fixed.py"]).load();
        case.contract.compare.checker =
            Some(GivenFile { path: "check.py".into(), text: String::new() });
        assert_eq!(verification(&case, &[RIGHT]).warnings(), [""; 0]);
        case.contract.compare.precision = Precision::Places(2);
        assert!(verification(&case, &[RIGHT]).warnings()[0].contains("the checker alone decides"));
    }
}
