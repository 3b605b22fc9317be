//! What a submitter, or a model in a prompt, may be told of a result.
//!
//! It is decided here, once. `check`, the feedback files, Gradescope and prompts only lay it out.
//! Of the hidden fixtures, a submitter is told only how many passed. Nor are they told the
//! cause of a grader's error, since it may name a place in the suite.

use super::count::Count;
use super::evaluation::Evaluation;
use super::fixture_feedback::{FAILURES_SHOWN, FixtureFeedback};
use super::outcome::Outcome;
use super::selection::Selection;
use crate::submission::Submission;
use crate::suite::{Case, Precision};
use crate::text;
use crate::verdict::Verdict;

/// Who is to read the feedback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    /// Someone whose code was graded for them, and who cannot see the suite.
    Submitter,
    /// Someone who runs the grader on a suite that they hold, as with `check`.
    SuiteHolder,
}

/// All that is known of one result, including what a submitter may not be told. The fields are
/// those of a record.
pub struct FullResult<'a> {
    pub verdict: Verdict,
    pub visible: Count,
    pub hidden: Count,
    pub message: &'a str,
    pub near_miss: bool,
    pub precision: Precision,
    pub matches: Option<&'a str>,
    pub hint: Option<&'a str>,
    pub notes: &'a [String],
}

/// What one audience may be told of one result.
#[derive(Debug, PartialEq)]
pub struct Feedback<'a> {
    pub verdict: Verdict,
    /// None if the code was never run.
    pub counts: Option<FixtureCounts>,
    pub explanation: Explanation<'a>,
    /// The sentence on a near miss, without its full stop. The explanation's message has it too.
    pub near_miss: Option<String>,
    /// The name of the known-bad file that the code behaves like.
    pub matches: Option<&'a str>,
    pub hint: Option<&'a str>,
    pub notes: &'a [String],
}

/// How many fixtures passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixtureCounts {
    pub visible: Count,
    /// None if no hidden fixture was selected.
    pub hidden: Option<Count>,
}

/// Why a result has its verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Explanation<'a> {
    /// There is nothing to explain.
    Passed,
    /// The grader failed, and the cause is withheld.
    GraderFailed,
    /// What went wrong, in words.
    Message(&'a str),
}

impl<'a> Feedback<'a> {
    /// Keeps as much of a result as the audience may be told.
    pub fn of(result: FullResult<'a>, audience: Audience) -> Feedback<'a> {
        let FullResult { verdict, visible, hint, notes, .. } = result;
        let hidden = if result.hidden.total > 0 { Some(result.hidden) } else { None };
        let counts = if verdict.was_run() { Some(FixtureCounts { visible, hidden }) } else { None };
        let explanation = match (verdict, audience) {
            (Verdict::Pass, _) => Explanation::Passed,
            (Verdict::Error, Audience::Submitter) => Explanation::GraderFailed,
            _ => Explanation::Message(result.message),
        };
        let near_miss =
            if result.near_miss { Some(result.precision.near_miss_sentence()) } else { None };
        let matches = match audience {
            Audience::Submitter => None,
            Audience::SuiteHolder => result.matches,
        };
        Feedback { verdict, counts, explanation, near_miss, matches, hint, notes }
    }

    /// The message of a record: why the code was rejected, or else the first visible fixture that
    /// it failed, or else how many hidden ones it failed.
    pub fn message(case: &Case, selection: Selection, evaluation: &Evaluation) -> String {
        if let Some(rejection) = &evaluation.rejection {
            return rejection.message.clone();
        }
        let message = match FixtureFeedback::failed(case, selection, evaluation).next() {
            Some(first) => first.summary(),
            None if evaluation.stopped_early => {
                "passes every visible fixture, and was stopped at a hidden one that it fails"
                    .to_owned()
            }
            None if evaluation.fails_only_hidden() => {
                let total = evaluation.hidden.len();
                let failed = total - Count::of(&evaluation.hidden, total).passed;
                format!(
                    "passes every visible fixture, but fails {failed} of the {total} hidden ones"
                )
            }
            None => "every fixture passed".to_owned(),
        };
        if evaluation.near_miss() {
            return format!("{message}. {}", case.contract.compare.precision.near_miss_sentence());
        }
        message
    }

    /// The shortest few visible fixtures that a submission failed, each as a few lines of text.
    pub fn failed_fixtures(
        submission: &Submission,
        case: &Case,
        selection: Selection,
        evaluation: &Evaluation,
    ) -> Vec<String> {
        let mut failures = Vec::new();
        for failed in FixtureFeedback::first_failures(case, selection, evaluation) {
            failures.push(failed.paragraph(submission));
        }
        failures
    }

    /// The first few hidden fixtures that a submission failed, each as a few lines of text that start
    /// with its line in `hidden.jsonl`. They are for the holder of the suite, and never for a submitter.
    pub fn failed_hidden_fixtures(
        submission: &Submission,
        case: &Case,
        evaluation: &Evaluation,
    ) -> Vec<String> {
        let mut failures = Vec::new();
        let kept = FixtureFeedback::failed_hidden(case, evaluation);
        for failed in FixtureFeedback::shortest_first(kept).iter().take(FAILURES_SHOWN) {
            failures.push(failed.paragraph(submission));
        }
        failures
    }

    /// The first `most` visible fixtures that were run and failed, as a prompt shows them to a
    /// model. It is empty if there are none. The code is still called by its working name.
    pub fn for_prompt(case: &Case, evaluation: &Evaluation, most: usize) -> String {
        let failures = FixtureFeedback::failed(case, Selection::Visible, evaluation)
            .filter(|failed| *failed.outcome != Outcome::Unrun);
        let mut shown = String::new();
        for failed in failures.take(most) {
            shown += &format!("{}\n{}", failed.args(), text::indent(&failed.details(), 4));
        }
        shown
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{TestCase, evaluation, submission};

    const NEAR_MISS: &str = "A near miss: no value is off by more than one in the sixth decimal";

    fn result(verdict: Verdict) -> FullResult<'static> {
        FullResult {
            verdict,
            visible: Count { passed: 1, total: 3 },
            hidden: Count { passed: 0, total: 2 },
            message: "the cause",
            near_miss: false,
            precision: Precision::default(),
            matches: Some("broken"),
            hint: Some("Look again."),
            notes: &[],
        }
    }

    #[test]
    fn only_the_holder_of_the_suite_is_told_why_the_grader_failed() {
        for (verdict, audience, explanation) in [
            (Verdict::Error, Audience::Submitter, Explanation::GraderFailed),
            (Verdict::Error, Audience::SuiteHolder, Explanation::Message("the cause")),
            (Verdict::Crash, Audience::Submitter, Explanation::Message("the cause")),
            (Verdict::Pass, Audience::SuiteHolder, Explanation::Passed),
        ] {
            assert_eq!(Feedback::of(result(verdict), audience).explanation, explanation);
        }
    }

    #[test]
    fn a_submitter_gets_the_hint_but_not_the_name_of_the_known_bad_file() {
        let near_miss = FullResult { near_miss: true, ..result(Verdict::Wrong) };
        let feedback = Feedback::of(near_miss, Audience::Submitter);
        assert_eq!(feedback.hint, Some("Look again."));
        assert_eq!(feedback.matches, None);
        assert_eq!(feedback.near_miss.as_deref(), Some(NEAR_MISS));
        let feedback = Feedback::of(result(Verdict::Wrong), Audience::SuiteHolder);
        assert_eq!(feedback.matches, Some("broken"));
        assert_eq!(feedback.near_miss, None);
    }

    #[test]
    fn only_fixtures_that_were_run_are_counted() {
        assert_eq!(Feedback::of(result(Verdict::CompileError), Audience::Submitter).counts, None);
        let counts = Feedback::of(result(Verdict::Wrong), Audience::Submitter).counts.unwrap();
        assert_eq!(counts.hidden, Some(Count { passed: 0, total: 2 }));
        let none_hidden = FullResult { hidden: Count::default(), ..result(Verdict::Wrong) };
        assert_eq!(
            Feedback::of(none_hidden, Audience::Submitter).counts,
            Some(FixtureCounts { visible: Count { passed: 1, total: 3 }, hidden: None })
        );
    }

    #[test]
    fn a_message_names_the_first_visible_failure_and_only_counts_hidden_ones() {
        let case = TestCase::doubling().load();
        let hidden = "passes every visible fixture, but fails";
        for (results, message) in [
            ("2 4 6 | 8 10", "every fixture passed"),
            ("2 5 0 | 0 0", "variant 1, fixture 1, args [2.0]: value is 5, expected 4.0"),
            ("2 4 6 | crash 0", &format!("{hidden} 2 of the 2 hidden ones")),
            ("2 4 6 | 8 10.000001", &format!("{hidden} 1 of the 2 hidden ones. {NEAR_MISS}")),
            ("compile_error", "compile_error in your-submission.py"),
        ] {
            let evaluation = evaluation(&case, results);
            assert_eq!(Feedback::message(&case, Selection::All, &evaluation), message);
        }
    }

    #[test]
    fn failed_fixtures_are_in_terms_of_the_submitters_file() {
        let case = TestCase::doubling().load();
        let evaluation = evaluation(&case, "2 4 crash | 0 0");
        assert_eq!(
            Feedback::failed_fixtures(&submission(&case), &case, Selection::All, &evaluation),
            ["variant 2, fixture 0: x=3.0\n  expected 6.0\n  crash in mine.py\n"]
        );
    }

    #[test]
    fn a_failed_hidden_fixture_is_named_by_its_line() {
        let case = TestCase::doubling().load();
        let evaluation = evaluation(&case, "2 4 0 | 8 11");
        assert_eq!(
            Feedback::failed_hidden_fixtures(&submission(&case), &case, &evaluation),
            [
                "hidden.jsonl:2: x=5.0\n  actual   11\n  expected 10.0\n  ^ value is 11, expected 10.0\n"
            ]
        );
    }

    #[test]
    fn a_prompt_shows_only_visible_fixtures_that_were_run_and_failed() {
        let case = TestCase::doubling().load();
        let evaluation = evaluation(&case, "timeout timeout unrun | 0 0");
        let first = "x=1.0\n    expected 2.0\n    timeout in your-submission.py\n";
        let second = "x=2.0\n    expected 4.0\n    timeout in your-submission.py\n";
        assert_eq!(Feedback::for_prompt(&case, &evaluation, 1), first);
        assert_eq!(Feedback::for_prompt(&case, &evaluation, 9), format!("{first}{second}"));
    }
}
