//! How one piece of code did on a case's fixtures.

use serde::{Deserialize, Serialize};

use super::observation::Observation;
use super::outcome::Outcome;
use super::rule::Rule;
use crate::digest;
use crate::suite::{Case, Fixture};
use crate::value::Value;
use crate::verdict::{Failure, Verdict};

/// About how many bytes of wrong results one evaluation keeps for showing.
const SHOWN_BYTES: usize = 1 << 20;

/// How one piece of code did on a case's fixtures.
///
/// This is what is cached, so it holds no name of a submitter or of a submitter's file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evaluation {
    /// Why no fixture could be run. If there is such a reason, there are no outcomes.
    pub rejection: Option<Failure>,
    /// An outcome for each selected visible fixture, in order.
    pub visible: Vec<Outcome>,
    /// An outcome for each selected hidden fixture, in order. None holds a value or a message.
    pub hidden: Vec<Outcome>,
    /// The start of what the code printed on the visible fixtures.
    pub printed: String,
    /// The compiler's warnings that the submitter is to see.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The size of the wrong results so far.
    #[serde(skip)]
    shown_bytes: usize,
}

impl Evaluation {
    /// The evaluation of code that could not be built or loaded.
    pub fn rejected(failure: Failure) -> Evaluation {
        Evaluation { rejection: Some(failure), ..Evaluation::default() }
    }

    /// Adds the outcome of the next visible fixture.
    pub fn judge_visible(&mut self, case: &Case, fixture: &Fixture, seen: Observation) {
        let mut outcome = Outcome::of(Rule::of(case), fixture, seen);
        if let Some(result) = outcome.wrong_result() {
            let size = result.measure();
            self.shown_bytes += size.values * size_of::<Value>() + size.text_bytes;
            if self.shown_bytes > SHOWN_BYTES {
                outcome.keep_words_only(case, fixture);
            }
        }
        self.visible.push(outcome);
    }

    /// Adds the outcome of the next hidden fixture, without anything that could give it away.
    pub fn judge_hidden(&mut self, case: &Case, fixture: &Fixture, seen: Observation) {
        self.hidden.push(Outcome::of(Rule::of(case), fixture, seen).concealed());
    }

    /// The visible outcomes, and then the hidden ones.
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.visible.iter().chain(&self.hidden)
    }

    /// The verdict of the rejection, or else of the first fixture that did not pass.
    pub fn verdict(&self) -> Verdict {
        if let Some(rejection) = &self.rejection {
            return rejection.verdict;
        }
        match self.outcomes().find(|outcome| !outcome.passed()) {
            Some(first_failure) => first_failure.verdict(),
            None => Verdict::Pass,
        }
    }

    /// Whether the code fails, and only ever by a near miss.
    pub fn near_miss(&self) -> bool {
        self.verdict() == Verdict::Wrong
            && self.outcomes().all(|outcome| {
                matches!(outcome, Outcome::Passed | Outcome::Wrong { near_miss: true, .. })
            })
    }

    /// Whether the code passes every visible fixture, and fails a hidden one.
    pub fn fails_only_hidden(&self) -> bool {
        self.visible.iter().all(Outcome::passed) && !self.hidden.iter().all(Outcome::passed)
    }

    /// A hash that is the same for all code that makes the same mistake, in any language. Code that
    /// was rejected has none.
    ///
    /// It covers the outcomes that show the mistake: the visible ones, unless all of those pass.
    pub fn fingerprint(&self) -> Option<String> {
        if self.rejection.is_some() {
            return None;
        }
        let only_hidden = self.fails_only_hidden();
        let outcomes = if only_hidden { &self.hidden } else { &self.visible };
        let mut bytes = Vec::with_capacity(8 * outcomes.len() + 1);
        for outcome in outcomes {
            bytes.extend(outcome.behaviour().to_le_bytes());
        }
        bytes.push(u8::from(only_hidden));
        Some(format!("{:016x}", digest::short(&bytes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{TestCase, evaluation};

    #[test]
    fn the_first_failure_gives_the_verdict() {
        let case = TestCase::doubling().load();
        for (results, verdict, near_miss, only_hidden) in [
            ("2 4 6 | 8 10", Verdict::Pass, false, false),
            ("2 0 crash | 8 10", Verdict::Wrong, false, false),
            ("2 crash 0 | 0 0", Verdict::Crash, false, false),
            ("2 4 6 | 8 timeout", Verdict::Timeout, false, true),
            ("2.000001 4 6 | 8 9.999999", Verdict::Wrong, true, false),
            ("2 4 6 | 8.000001 10", Verdict::Wrong, true, true),
            ("2.000001 4 6 | 8 0", Verdict::Wrong, false, false),
            ("compile_error", Verdict::CompileError, false, false),
        ] {
            let evaluation = evaluation(&case, results);
            assert_eq!(evaluation.verdict(), verdict, "{results}");
            assert_eq!(evaluation.near_miss(), near_miss, "{results}");
            assert_eq!(evaluation.fails_only_hidden(), only_hidden, "{results}");
        }
    }

    #[test]
    fn nothing_of_a_hidden_fixture_is_kept() {
        let case = TestCase::doubling().load();
        let stored = serde_json::to_string(&evaluation(&case, "2 4 6 | 7 crash").hidden).unwrap();
        assert!(stored.contains("Wrong") && stored.contains("Failed"), "{stored}");
        assert!(!stored.contains("shown") && !stored.contains("your-submission"), "{stored}");
    }

    fn fingerprint(case: &Case, results: &str) -> Option<String> {
        evaluation(case, results).fingerprint()
    }

    #[test]
    fn a_fingerprint_goes_by_the_hidden_fixtures_only_if_the_visible_ones_pass() {
        let case = TestCase::doubling().load();
        assert_eq!(fingerprint(&case, "2 0 6 | 8 10"), fingerprint(&case, "2 0 6 | 0 0"));
        assert_ne!(fingerprint(&case, "2 0 6 | 8 10"), fingerprint(&case, "2 1 6 | 8 10"));
        assert_ne!(fingerprint(&case, "2 4 6 | 8 0"), fingerprint(&case, "2 4 6 | 8 1"));
        assert_eq!(fingerprint(&case, "compile_error"), None);
    }

    #[test]
    fn a_fingerprint_is_of_the_bytes_that_format_1_has() {
        let case = TestCase::doubling().load();
        let pass_then_crash_then_hidden = [0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 1];
        assert_eq!(
            fingerprint(&case, "2 4 6 | 8 crash").unwrap(),
            format!("{:016x}", digest::short(&pass_then_crash_then_hidden))
        );
    }

    #[test]
    fn wrong_results_past_a_mebibyte_are_kept_as_words() {
        let case = TestCase::doubling().load();
        let half = Value::List(vec![Value::Str("x".repeat(524_288 - 2 * size_of::<Value>()))]);
        let mut evaluation = Evaluation::default();
        for (fixture, result) in case.visible.iter().zip([half.clone(), half, Value::Int(7)]) {
            evaluation.judge_visible(&case, fixture, Observation::Returned(result));
        }
        let kept: Vec<bool> = evaluation.outcomes().map(|it| it.wrong_result().is_some()).collect();
        assert_eq!(kept, [true, true, false]);
        let words = evaluation.visible[2].detail(&case, &case.visible[2]);
        assert_eq!(words, "value is 7, expected 6.0");
    }
}
