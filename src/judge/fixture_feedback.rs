//! The wording of one fixture, and of how a solver did on it.

use super::evaluation::{Evaluation, Visibility};
use super::outcome::{Outcome, Shown, expected_result};
use super::selection::Selection;
use super::trace::Trace;
use crate::submission::Submission;
use crate::suite::{Case, Expected, Fixture};
use crate::text;
use crate::value::{Field, Returns, Value};

/// The most characters that are shown of one value.
const VALUE_WIDTH: usize = 300;
/// The most characters that a one-line summary shows of all the arguments.
const SUMMARY_ARGS_WIDTH: usize = 200;
/// How many failed fixtures a submitter is shown in full.
pub const FAILURES_SHOWN: usize = 3;
/// Arguments with more values and bytes of text than this are not written out just to be measured.
const LARGE_ARGS: usize = 1000;

/// A fixture, with a solver's outcome on it.
///
/// Only [`FixtureFeedback::failed_hidden`] makes one of a hidden fixture.
#[derive(Clone, Copy)]
pub struct FixtureFeedback<'a> {
    case: &'a Case,
    visibility: Visibility,
    pub fixture: &'a Fixture,
    /// Its place among the evaluation's visible outcomes, or among its hidden ones.
    pub place: usize,
    pub outcome: &'a Outcome,
    trace: Option<&'a Trace>,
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
        pairs.enumerate().map(move |(place, (fixture, outcome))| {
            let trace = evaluation.traces.get(&place);
            FixtureFeedback { case, visibility, fixture, place, outcome, trace }
        })
    }

    /// Those of [`FixtureFeedback::all`] that did not pass.
    pub fn failed(
        case: &'a Case,
        selection: Selection,
        evaluation: &'a Evaluation,
    ) -> impl Iterator<Item = FixtureFeedback<'a>> {
        FixtureFeedback::all(case, selection, evaluation).filter(|it| !it.outcome.passed())
    }

    /// The few visible failures that a submitter is shown in full, from the shortest on.
    ///
    /// One of them has the evaluation's verdict, so that a crash is not lost behind shorter wrong results.
    pub fn first_failures(
        case: &'a Case,
        selection: Selection,
        evaluation: &'a Evaluation,
    ) -> Vec<FixtureFeedback<'a>> {
        let mut failed =
            FixtureFeedback::shortest_first(FixtureFeedback::failed(case, selection, evaluation));
        let verdict = evaluation.verdict();
        if let Some(telling) = failed.iter().position(|it| it.outcome.verdict() == verdict)
            && telling >= FAILURES_SHOWN
        {
            failed.swap(FAILURES_SHOWN - 1, telling);
        }
        failed.truncate(FAILURES_SHOWN);
        failed
    }

    /// Those of these fixtures that were run, from the one with the shortest arguments on.
    pub fn shortest_first(
        fixtures: impl IntoIterator<Item = FixtureFeedback<'a>>,
    ) -> Vec<FixtureFeedback<'a>> {
        let run = fixtures.into_iter().filter(|it| *it.outcome != Outcome::Unrun);
        let mut sorted: Vec<FixtureFeedback> = run.collect();
        sorted.sort_by_cached_key(|it| length_of(&it.fixture.args));
        sorted
    }

    /// The hidden fixtures whose failures the evaluation has kept. They are not for a submitter.
    pub fn failed_hidden(case: &'a Case, evaluation: &'a Evaluation) -> Vec<FixtureFeedback<'a>> {
        let visibility = Visibility::Hidden;
        let mut failed = Vec::new();
        for (&place, outcome) in evaluation.hidden_failures.by_place() {
            let fixture = &case.hidden[place];
            failed.push(FixtureFeedback { case, visibility, fixture, place, outcome, trace: None });
        }
        failed
    }

    /// An input that is in neither of the case's files, and that the submitter may be shown.
    pub fn of_counterexample(
        case: &'a Case,
        fixture: &'a Fixture,
        outcome: &'a Outcome,
    ) -> FixtureFeedback<'a> {
        let visibility = Visibility::Visible;
        FixtureFeedback { case, visibility, fixture, place: 0, outcome, trace: None }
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
        match self.trace {
            Some(Trace { crash: Some(message), .. }) => message.clone(),
            _ => self.outcome.detail(self.case, self.fixture),
        }
    }

    /// The label, the arguments and the problem together, as a record's message has them.
    ///
    /// It takes nothing from a trace, so a person's code and a model's get the same record.
    pub fn summary(&self) -> String {
        let args = Value::List(self.fixture.args.clone()).to_string();
        let args = text::shorten(&args, SUMMARY_ARGS_WIDTH);
        let problem = self.outcome.detail(self.case, self.fixture);
        format!("{}, args {args}: {problem}", self.label())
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
            // The reason says in the language's own words that there was no result.
            Outcome::Wrong { reason: Some(reason), .. }
                if *self.actual().unwrapped() == Value::Null =>
            {
                format!("expected {expected}\n{reason}")
            }
            Outcome::Wrong { shown: Some(Shown::Words(words)), .. } => {
                format!("expected {expected}\n{words}")
            }
            Outcome::Wrong { .. } => {
                format!("actual   {actual}\nexpected {expected}\n^ {}", self.problem())
            }
            Outcome::Failed(_) | Outcome::Unrun => {
                format!("expected {expected}\n{}", self.problem())
            }
        }
    }

    /// The details in terms of the submitter's file, and then what the code printed during the call.
    pub fn details_for(&self, submission: &Submission) -> String {
        let mut details = submission.with_own_file_name(&self.details());
        if let Some(Trace { printed, .. }) = self.trace
            && !printed.is_empty()
        {
            let printed = text::indent(&submission.with_own_file_name(printed), 2);
            details += &format!("\nIt printed:\n{printed}");
        }
        details
    }

    /// The label and the arguments, with [`FixtureFeedback::details_for`] below them.
    pub fn paragraph(&self, submission: &Submission) -> String {
        let details = text::indent(&self.details_for(submission), 2);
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

/// About how many characters some arguments take as text.
fn length_of(args: &[Value]) -> usize {
    let mut length = 0;
    for value in args {
        let size = value.measure();
        length += if size.values + size.text_bytes > LARGE_ARGS {
            "0, ".len() * size.values + size.text_bytes
        } else {
            value.to_string().chars().count()
        };
    }
    length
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
    fn the_shortest_failures_come_first_and_one_has_the_verdict() {
        let lines = ["10000", "1000", "1", "100", "10"]
            .map(|x| format!(r#"{{"args": [{x}], "expected": 2}}"#));
        let case = TestCase::doubling().visible(&lines.join("\n")).load();
        for (results, places) in [
            ("0 0 0 0 0", vec![2, 4, 3]),
            ("0 0 2 0 2", vec![3, 1, 0]),
            ("crash 0 0 0 0", vec![2, 4, 0]),
            ("timeout timeout unrun unrun unrun", vec![1, 0]),
        ] {
            let evaluation = evaluation(&case, results);
            let first = FixtureFeedback::first_failures(&case, Selection::All, &evaluation);
            assert_eq!(first.iter().map(|it| it.place).collect::<Vec<_>>(), places, "{results}");
        }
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
