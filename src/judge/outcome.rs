//! How a solver did on one fixture.

use serde::{Deserialize, Serialize};

use super::judged_call::JudgedCall;
use super::observation::{Observation, Ruling};
use super::rule::{Likeness, Rule};
use crate::code::Language;
use crate::suite::{Case, Expected, Fixture};
use crate::value::{Type, Value};
use crate::verdict::{Failure, Verdict};
use crate::{language, text};

/// The most characters in the words on how one result differs.
const DETAIL_LENGTH: usize = 400;

/// How a solver did on one fixture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    /// It passed with this result, which is not the expected one but which the rule accepts.
    PassedWith(#[serde(with = "crate::value::as_base64")] Value),
    Wrong {
        /// A hash of the rounded result.
        digest: u64,
        near_miss: bool,
        /// What is kept of the result for showing. A hidden fixture keeps nothing.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        shown: Option<Shown>,
        /// Why the result is wrong, where its differences from the expected one do not say.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    /// The solver crashed, or went over a limit.
    Failed(Failure),
    /// The fixture was not run, because the solver had already timed out twice.
    Unrun,
}

/// What is kept of a wrong result for showing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shown {
    /// The rounded result.
    Result(#[serde(with = "crate::value::as_base64")] Value),
    /// How the result differs, where it is too large to keep.
    Words(String),
}

impl Outcome {
    /// Judges one call of a solver that is written in `language`.
    pub fn of(case: &Case, language: Language, call: JudgedCall) -> Outcome {
        let rule = Rule::of(case);
        let likeness = call.likeness(rule);
        if likeness == Likeness::Equal {
            return match call.seen {
                Observation::Returned(actual) if rule.accepts_other_results() => {
                    Outcome::PassedWith(rule.normalised(actual))
                }
                _ => Outcome::Passed,
            };
        }
        let reason = reason(case, language, &call);
        let actual = match call.seen {
            Observation::Returned(value) if rule.would_overlook_a_fraction(&value) => {
                rule.in_order(value)
            }
            Observation::Returned(value) => rule.normalised(value),
            Observation::Failed(failure) | Observation::Raised { failure, .. } => {
                return Outcome::Failed(failure);
            }
            Observation::Unrun => return Outcome::Unrun,
        };
        Outcome::Wrong {
            digest: rule.digest(&actual),
            near_miss: likeness == Likeness::NearMiss,
            shown: Some(Shown::Result(actual)),
            reason,
        }
    }

    /// This outcome without anything that could give a hidden fixture away.
    ///
    /// A failure's message goes too, since the solver may have put the arguments in it.
    pub(super) fn concealed(self) -> Outcome {
        match self {
            Outcome::Wrong { digest, near_miss, .. } => {
                Outcome::Wrong { digest, near_miss, shown: None, reason: None }
            }
            Outcome::Failed(failure) => Outcome::Failed(Failure::new(failure.verdict, "")),
            Outcome::Passed | Outcome::PassedWith(_) => Outcome::Passed,
            Outcome::Unrun => self,
        }
    }

    /// Drops the result, to save memory. Of a wrong one, the words on how it differs are kept.
    pub(super) fn keep_words_only(&mut self, case: &Case, fixture: &Fixture) {
        let words = self.detail(case, fixture);
        if let Outcome::Wrong { shown, .. } = self {
            *shown = Some(Shown::Words(words));
        } else if self.passed() {
            *self = Outcome::Passed;
        }
    }

    pub fn passed(&self) -> bool {
        matches!(self, Outcome::Passed | Outcome::PassedWith(_))
    }

    /// Whether the solver gave a result, right or wrong.
    pub fn returned(&self) -> bool {
        self.passed() || matches!(self, Outcome::Wrong { .. })
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Outcome::Passed | Outcome::PassedWith(_) => Verdict::Pass,
            Outcome::Wrong { .. } => Verdict::Wrong,
            Outcome::Failed(failure) => failure.verdict,
            Outcome::Unrun => Verdict::Timeout,
        }
    }

    /// What went wrong, in words. It is empty for a pass.
    pub fn detail(&self, case: &Case, fixture: &Fixture) -> String {
        match self {
            Outcome::Passed | Outcome::PassedWith(_) | Outcome::Wrong { shown: None, .. } => {
                String::new()
            }
            Outcome::Wrong { reason: Some(reason), .. } => reason.clone(),
            Outcome::Wrong { shown: Some(Shown::Result(actual)), .. } => {
                describe_differences(case, fixture, actual)
            }
            Outcome::Wrong { shown: Some(Shown::Words(words)), .. } => words.clone(),
            Outcome::Failed(failure) => failure.message.clone(),
            Outcome::Unrun => "not run, after two timeouts".to_owned(),
        }
    }

    /// The solver's rounded result, or null where there is none to show.
    pub fn result(&self, case: &Case, fixture: &Fixture) -> Value {
        if *self == Outcome::Passed {
            return expected_result(case, fixture);
        }
        self.kept_result().cloned().unwrap_or(Value::Null)
    }

    /// The solver's rounded result, if it is not the expected one and has been kept.
    pub(super) fn kept_result(&self) -> Option<&Value> {
        match self {
            Outcome::Wrong { shown: Some(Shown::Result(actual)), .. }
            | Outcome::PassedWith(actual) => Some(actual),
            _ => None,
        }
    }

    /// A number that two outcomes of one fixture share exactly when the solvers did the same thing.
    pub fn behaviour(&self) -> u64 {
        match self {
            Outcome::Wrong { digest, .. } => *digest,
            other => other.verdict() as u64,
        }
    }
}

/// The rounded result that a fixture expects, or null if it expects an error.
pub(super) fn expected_result(case: &Case, fixture: &Fixture) -> Value {
    Rule::of(case).normalised(fixture.expected.value().cloned().unwrap_or(Value::Null))
}

/// Why a call's result is wrong, where its differences from the expected one would not say.
fn reason(case: &Case, language: Language, call: &JudgedCall) -> Option<String> {
    let Observation::Returned(actual) = &call.seen else { return None };
    let signature = &case.contract.signature;
    let support = language::of(language);
    if let Expected::Error(class) = call.expected {
        return Some(format!(
            "{} returned, but must {}",
            signature.entry,
            support.how_to_raise(class)
        ));
    }
    match &call.ruling {
        Some(Ruling::Refused(why)) if !why.is_empty() => {
            Some(text::shorten(why, DETAIL_LENGTH).into_owned())
        }
        Some(Ruling::Refused(_)) => Some("the checker does not accept this result".to_owned()),
        Some(Ruling::CheckerFailed(_)) => {
            Some("the checker could not judge this result".to_owned())
        }
        _ if *actual.unwrapped() == Value::Null => {
            let returned = format!("{} {}", signature.entry, support.returned_nothing()?);
            if !matches!(signature.result_type(), Type::Option(_)) {
                return Some(format!("{returned}; did you print instead of returning?"));
            }
            let expected = Rule::of(case).normalised(call.expected.value()?.clone());
            let words = format!("{returned}, expected {expected}");
            Some(text::shorten(&words, DETAIL_LENGTH).into_owned())
        }
        _ => None,
    }
}

/// Says where a rounded result differs from the one that the fixture expects.
fn describe_differences(case: &Case, fixture: &Fixture, actual: &Value) -> String {
    let differences = Rule::of(case).differences(actual, &expected_result(case, fixture));
    let sentences: Vec<String> = differences.iter().map(ToString::to_string).collect();
    text::shorten(&sentences.join("; "), DETAIL_LENGTH).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{TestCase, observation};

    /// The outcome on the first fixture of the doubling case, which expects 2.
    fn outcome(case: &Case, word: &str) -> Outcome {
        let Fixture { args, expected, .. } = &case.visible[0];
        Outcome::of(case, Language::Python, JudgedCall::new(args, expected, observation(word)))
    }

    #[test]
    fn an_observation_has_a_verdict_a_result_and_words() {
        let case = TestCase::doubling().load();
        let fixture = &case.visible[0];
        for (word, verdict, returned, result, detail) in [
            ("2.0000004", Verdict::Pass, true, "2.0", ""),
            ("3.0000004", Verdict::Wrong, true, "3.0", "value is 3.0, expected 2.0"),
            (
                "null",
                Verdict::Wrong,
                true,
                "null",
                "solve returned None; did you print instead of returning?",
            ),
            ("crash", Verdict::Crash, false, "null", "crash in your-submission.py"),
            ("unrun", Verdict::Timeout, false, "null", "not run, after two timeouts"),
        ] {
            let outcome = outcome(&case, word);
            assert_eq!(outcome.verdict(), verdict);
            assert_eq!(outcome.returned(), returned);
            assert_eq!(outcome.result(&case, fixture).to_string(), result);
            assert_eq!(outcome.detail(&case, fixture), detail);
        }
    }

    #[test]
    fn only_the_named_error_passes_a_fixture_that_expects_one() {
        let case =
            TestCase::doubling().visible(r#"{"args": [1], "raises": "errors.LookupError"}"#).load();
        for (word, verdict) in [
            ("raises:KeyError,LookupError", Verdict::Pass),
            ("status", Verdict::Pass),
            ("raises:ValueError", Verdict::Crash),
            ("crash", Verdict::Crash),
            ("timeout", Verdict::Timeout),
            ("null", Verdict::Wrong),
        ] {
            assert_eq!(outcome(&case, word).verdict(), verdict, "{word}");
        }
        let detail = outcome(&case, "2").detail(&case, &case.visible[0]);
        assert_eq!(detail, "solve returned, but must raise errors.LookupError");
        assert_eq!(outcome(&TestCase::doubling().load(), "status").verdict(), Verdict::Crash);
    }

    #[test]
    fn a_concealed_outcome_keeps_its_behaviour_and_nothing_to_show() {
        let case = TestCase::doubling().load();
        for word in ["3.0", "null", "crash"] {
            let concealed = outcome(&case, word).concealed();
            assert_eq!(concealed.behaviour(), outcome(&case, word).behaviour());
            assert_eq!(concealed.detail(&case, &case.visible[0]), "");
            assert_eq!(concealed.result(&case, &case.visible[0]), Value::Null);
        }
    }

    #[test]
    fn behaviours_are_equal_only_for_the_same_deed() {
        let case = TestCase::doubling().load();
        let words = ["2.0", "3.0", "4.0", "crash", "timeout"];
        let mut behaviours = words.map(|word| outcome(&case, word).behaviour()).to_vec();
        behaviours.sort_unstable();
        behaviours.dedup();
        assert_eq!(behaviours.len(), words.len());
        assert_eq!(outcome(&case, "3").behaviour(), outcome(&case, "3.0000001").behaviour());
    }
}
