//! How a solver did on one fixture.

use serde::{Deserialize, Serialize};

use super::observation::Observation;
use super::rule::{Likeness, Rule};
use crate::suite::{Case, Fixture};
use crate::text;
use crate::value::Value;
use crate::verdict::{Failure, Verdict};

/// The most characters in the words on how one result differs.
const DETAIL_LENGTH: usize = 400;

/// How a solver did on one fixture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    Wrong {
        /// A hash of the rounded result.
        digest: u64,
        near_miss: bool,
        /// What is kept of the result for showing. A hidden fixture keeps nothing.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        shown: Option<Shown>,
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
    /// Compares what a call gave with what its fixture expects.
    pub(super) fn of(rule: Rule, fixture: &Fixture, seen: Observation) -> Outcome {
        let actual = match seen {
            Observation::Returned(value) => rule.rounded(value),
            Observation::Failed(failure) => return Outcome::Failed(failure),
            Observation::Unrun => return Outcome::Unrun,
        };
        let likeness = rule.compare(&actual, &rule.rounded(fixture.expected.clone()));
        if likeness == Likeness::Equal {
            return Outcome::Passed;
        }
        Outcome::Wrong {
            digest: rule.digest(&actual),
            near_miss: likeness == Likeness::NearMiss,
            shown: Some(Shown::Result(actual)),
        }
    }

    /// This outcome without anything that could give a hidden fixture away.
    ///
    /// A failure's message goes too, since the solver may have put the arguments in it.
    pub(super) fn concealed(self) -> Outcome {
        match self {
            Outcome::Wrong { digest, near_miss, .. } => {
                Outcome::Wrong { digest, near_miss, shown: None }
            }
            Outcome::Failed(failure) => Outcome::Failed(Failure::new(failure.verdict, "")),
            Outcome::Passed | Outcome::Unrun => self,
        }
    }

    /// Replaces a wrong result with the words on how it differs, which take little memory.
    pub(super) fn keep_words_only(&mut self, case: &Case, fixture: &Fixture) {
        let words = self.detail(case, fixture);
        if let Outcome::Wrong { shown, .. } = self {
            *shown = Some(Shown::Words(words));
        }
    }

    pub fn passed(&self) -> bool {
        *self == Outcome::Passed
    }

    /// Whether the solver gave a result, right or wrong.
    pub fn returned(&self) -> bool {
        matches!(self, Outcome::Passed | Outcome::Wrong { .. })
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Outcome::Passed => Verdict::Pass,
            Outcome::Wrong { .. } => Verdict::Wrong,
            Outcome::Failed(failure) => failure.verdict,
            Outcome::Unrun => Verdict::Timeout,
        }
    }

    /// What went wrong, in words. It is empty for a pass.
    pub fn detail(&self, case: &Case, fixture: &Fixture) -> String {
        match self {
            Outcome::Passed | Outcome::Wrong { shown: None, .. } => String::new(),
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
        if self.passed() {
            return Rule::of(case).rounded(fixture.expected.clone());
        }
        self.wrong_result().cloned().unwrap_or(Value::Null)
    }

    /// The solver's rounded result, if it was wrong and has been kept.
    pub(super) fn wrong_result(&self) -> Option<&Value> {
        match self {
            Outcome::Wrong { shown: Some(Shown::Result(actual)), .. } => Some(actual),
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

/// Says where a rounded result differs from the one that the fixture expects.
fn describe_differences(case: &Case, fixture: &Fixture, actual: &Value) -> String {
    let rule = Rule::of(case);
    let expected = rule.rounded(fixture.expected.clone());
    let differences = rule.differences(&case.contract.signature.returns, actual, &expected);
    let sentences: Vec<String> = differences.iter().map(ToString::to_string).collect();
    text::shorten(&sentences.join("; "), DETAIL_LENGTH).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{TestCase, observation};

    /// The outcome on the first fixture of the doubling case, which expects 2.
    fn outcome(case: &Case, word: &str) -> Outcome {
        Outcome::of(Rule::of(case), &case.visible[0], observation(word))
    }

    #[test]
    fn an_observation_has_a_verdict_a_result_and_words() {
        let case = TestCase::doubling().load();
        let fixture = &case.visible[0];
        for (word, verdict, returned, result, detail) in [
            ("2.0000004", Verdict::Pass, true, "2.0", ""),
            ("3.0000004", Verdict::Wrong, true, "3.0", "value is 3.0, expected 2.0"),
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
    fn a_concealed_outcome_keeps_its_behaviour_and_nothing_to_show() {
        let case = TestCase::doubling().load();
        for word in ["3.0", "crash"] {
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
