//! The wording of one fixture, and of how a solver did on it.

use super::evaluation::{Evaluation, Visibility};
use super::outcome::{Outcome, expected_result};
use super::selection::Selection;
use crate::submission::Submission;
use crate::suite::{Case, Expected, Fixture};
use crate::text;
use crate::value::{Field, Returns, Value};

/// The most characters that are shown of one value.
const VALUE_WIDTH: usize = 300;
/// The most characters that a one-line summary shows of all the arguments.
const SUMMARY_ARGS_WIDTH: usize = 200;

/// A fixture, with a solver's outcome on it.
///
/// Only [`FixtureFeedback::failed_hidden`] makes one of a hidden fixture.
pub struct FixtureFeedback<'a> {
    case: &'a Case,
    visibility: Visibility,
    pub fixture: &'a Fixture,
    pub outcome: &'a Outcome,
}

impl<'a> FixtureFeedback<'a> {
    /// Each visible fixture of an evaluation that was made on `selection`.
    pub fn all(
        case: &'a Case,
        selection: Selection,
        evaluation: &'a Evaluation,
    ) -> impl Iterator<Item = FixtureFeedback<'a>> {
        let pairs = selection.visible(case).zip(&evaluation.visible);
        let visibility = Visibility::Visible;
        pairs.map(move |(fixture, outcome)| FixtureFeedback { case, visibility, fixture, outcome })
    }

    /// Those of [`FixtureFeedback::all`] that did not pass.
    pub fn failed(
        case: &'a Case,
        selection: Selection,
        evaluation: &'a Evaluation,
    ) -> impl Iterator<Item = FixtureFeedback<'a>> {
        FixtureFeedback::all(case, selection, evaluation).filter(|it| !it.outcome.passed())
    }

    /// The hidden fixtures whose failures the evaluation has kept. They are not for a submitter.
    pub fn failed_hidden(case: &'a Case, evaluation: &'a Evaluation) -> Vec<FixtureFeedback<'a>> {
        let visibility = Visibility::Hidden;
        let mut failed = Vec::new();
        for (&place, outcome) in evaluation.hidden_failures.by_place() {
            let fixture = &case.hidden[place];
            failed.push(FixtureFeedback { case, visibility, fixture, outcome });
        }
        failed
    }

    /// Which fixture this is, as in `variant 1, fixture 0` or `hidden.jsonl:7`.
    pub fn label(&self) -> String {
        let Fixture { variant, index, line, .. } = self.fixture;
        match self.visibility {
            Visibility::Visible => format!("variant {variant}, fixture {index}"),
            Visibility::Hidden => format!("hidden.jsonl:{line}"),
        }
    }

    /// The arguments by name, as in `x=1.5 n=3`.
    pub fn args(&self) -> String {
        named_values(&self.case.contract.signature.args, &self.fixture.args)
    }

    /// The solver's rounded result, or null where there is none to show.
    pub fn actual(&self) -> Value {
        self.outcome.result(self.case, self.fixture)
    }

    /// The expected result, rounded. It is null where an error is expected.
    pub fn expected(&self) -> Value {
        expected_result(self.case, self.fixture)
    }

    /// What went wrong, in words. It is empty for a pass.
    pub fn problem(&self) -> String {
        self.outcome.detail(self.case, self.fixture)
    }

    /// The label, the arguments and the problem together, as a record's message has them.
    pub fn summary(&self) -> String {
        let args = Value::List(self.fixture.args.clone()).to_string();
        let args = text::shorten(&args, SUMMARY_ARGS_WIDTH);
        format!("{}, args {args}: {}", self.label(), self.problem())
    }

    /// A few lines with the actual and the expected result, and a pointer to whatever differs.
    pub fn details(&self) -> String {
        let expected = match &self.fixture.expected {
            Expected::Value(_) => self.show(&self.expected()),
            Expected::Error(class) => format!("an error ({class})"),
        };
        let actual = self.show(&self.actual());
        match self.outcome {
            Outcome::Passed => format!("actual   {expected}  (as expected)"),
            Outcome::PassedWith(_) if actual == expected => {
                format!("actual   {actual}  (as expected)")
            }
            Outcome::PassedWith(_) => format!("actual   {actual}  (accepted for {expected})"),
            Outcome::Wrong { .. } => {
                format!("actual   {actual}\nexpected {expected}\n^ {}", self.problem())
            }
            Outcome::Failed(_) | Outcome::Unrun => {
                format!("expected {expected}\n{}", self.problem())
            }
        }
    }

    /// The label and the arguments, and the details below them, in terms of the submitter's file.
    pub fn paragraph(&self, submission: &Submission) -> String {
        let details = text::indent(&submission.with_own_file_name(&self.details()), 2);
        format!("{}: {}\n{details}", self.label(), self.args())
    }

    /// A result as text, with its parts named if the contract names them.
    fn show(&self, result: &Value) -> String {
        match (&self.case.contract.signature.returns, result) {
            (Returns::Named(fields), Value::List(items)) => named_values(fields, items),
            _ => text::shorten(&result.to_string(), VALUE_WIDTH).into_owned(),
        }
    }
}

/// Values beside the names of their fields, as in `x=1.5 n=3`.
pub fn named_values(fields: &[Field], values: &[Value]) -> String {
    let mut pairs = Vec::new();
    for (field, value) in fields.iter().zip(values) {
        pairs.push(format!("{}={}", field.name, text::shorten(&value.to_string(), VALUE_WIDTH)));
    }
    pairs.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{TestCase, evaluation};

    #[test]
    fn only_visible_fixtures_are_worded() {
        let case = TestCase::doubling().load();
        let evaluation = evaluation(&case, "2 5 crash | 0 0");
        let all = FixtureFeedback::all(&case, Selection::All, &evaluation);
        assert_eq!(
            all.map(|fixture| fixture.details()).collect::<Vec<_>>(),
            [
                "actual   2.0  (as expected)",
                "actual   5\nexpected 4.0\n^ value is 5, expected 4.0",
                "expected 6.0\ncrash in your-submission.py"
            ]
        );
    }

    #[test]
    fn named_results_are_shown_by_name_and_rounded() {
        let contract = "args = [{ name = 'a', type = 'i64' }, { name = 'b', type = 'string' }]\n\
                        returns = [{ name = 'low', type = 'f64' }, { name = 'n', type = 'i64' }]";
        let fixture = r#"{"args": [1, "s"], "expected": [0.12345678, 2]}"#;
        let case = TestCase::new(contract).visible(fixture).load();
        let evaluation = evaluation(&case, "[0.1234571,3]");
        let failed = FixtureFeedback::failed(&case, Selection::All, &evaluation).next().unwrap();
        assert_eq!(failed.args(), "a=1 b=\"s\"");
        assert_eq!(
            failed.details(),
            "actual   low=0.123457 n=3\nexpected low=0.123457 n=2\n^ n is 3, expected 2"
        );
        assert_eq!(failed.summary(), "variant 1, fixture 0, args [1, \"s\"]: n is 3, expected 2");
    }

    #[test]
    fn a_pass_with_another_result_says_what_it_was_accepted_for() {
        let case = TestCase::doubling().load();
        let mut evaluation = evaluation(&case, "2 4 | 8");
        evaluation.visible = [2.0, 4.5].map(|x| Outcome::PassedWith(Value::Float(x))).into();
        let all = FixtureFeedback::all(&case, Selection::All, &evaluation);
        assert_eq!(
            all.map(|fixture| fixture.details()).collect::<Vec<_>>(),
            ["actual   2.0  (as expected)", "actual   4.5  (accepted for 4.0)"]
        );
    }
}
