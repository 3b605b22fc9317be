//! One student's records as Gradescope's `results.json`.
//!
//! [`crate::judge::Feedback`] decides what the student may be told. This file only lays that out.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::judge::{Audience, Explanation};
use crate::results::{Detail, Record};
use crate::suite::Case;
use crate::text;
use crate::verdict::Verdict;

/// The unlisted command by which `run_autograder` asks for `results.json`.
pub const COMMAND: &str = "gradescope-results";

// The most characters that are shown of each kind of text.
const MESSAGE_LENGTH: usize = 2500;
const HINT_LENGTH: usize = 800;
const FILE_NAME_LENGTH: usize = 200;
const CASE_LIST_LENGTH: usize = 500;

const NOT_A_GRADE: &str = "This is the grader's fault, not yours, and this score is not your grade. \
                           Submit again, and tell your instructor if it happens again.";

/// How the student did on one case, which Gradescope shows as one test.
struct GradedCase<'a> {
    case: &'a Case,
    verdict: Verdict,
    points: f64,
    output: String,
}

/// The content of `results.json`. Each of the `details` is under its record's place.
pub fn render(cases: &[Case], records: &[Record], details: &BTreeMap<usize, Detail>) -> Value {
    let graded: Vec<GradedCase> =
        cases.iter().map(|case| GradedCase::of(case, records, details)).collect();
    let mut total = 0.0;
    for case in &graded {
        total += case.points;
    }
    let tests: Vec<Value> = graded.iter().map(GradedCase::to_test).collect();
    json!({
        "score": total,
        "output": headline(&graded),
        "output_format": "text",
        // The log may quote the references.
        "stdout_visibility": "hidden",
        "tests": tests,
    })
}

impl<'a> GradedCase<'a> {
    /// A case that has no record counts as the grader's error.
    fn of(case: &'a Case, records: &[Record], details: &BTreeMap<usize, Detail>) -> GradedCase<'a> {
        let Some(place) = place_of_worst_record(case, records) else {
            return GradedCase { case, verdict: Verdict::Error, points: 0.0, output: apology() };
        };
        let record = &records[place];
        let failures = details.get(&place).map_or(&[][..], |detail| &detail.failures);
        let points = case.contract.weight * record.score.unwrap_or(0.0);
        GradedCase { case, verdict: record.verdict, points, output: output(record, failures) }
    }

    fn to_test(&self) -> Value {
        let mut name = self.case.id.clone();
        if self.verdict == Verdict::Error {
            name += " (GRADER ERROR: not graded)";
        }
        json!({
            "name": name,
            "score": self.points,
            "max_score": self.case.contract.weight,
            "status": if self.verdict == Verdict::Pass { "passed" } else { "failed" },
            "output": self.output,
            "output_format": "text",
            "visibility": "visible",
        })
    }
}

/// The place of the case's record with the lowest score, where no score is the lowest of all.
///
/// An upload has one record for a case. Should it ever read as several, more tries must not earn more.
fn place_of_worst_record(case: &Case, records: &[Record]) -> Option<usize> {
    let of_case = records.iter().enumerate().filter(|(_, record)| record.case == case.id);
    let scores = of_case.map(|(place, record)| (place, record.score.unwrap_or(-1.0)));
    let (place, _) = scores.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(place)
}

/// The line above all the tests.
fn headline(graded: &[GradedCase]) -> String {
    let errors = graded.iter().filter(|it| it.verdict == Verdict::Error);
    let ungraded: Vec<&str> = errors.map(|it| it.case.id.as_str()).collect();
    if ungraded.is_empty() {
        let passed = graded.iter().filter(|it| it.verdict == Verdict::Pass).count();
        return format!("Passed {passed} of {}.", text::count(graded.len(), "case"));
    }
    let ids = ungraded.join(", ");
    let ids = text::shorten(&ids, CASE_LIST_LENGTH);
    format!("GRADER ERROR: could not grade {ids}. {NOT_A_GRADE}")
}

/// The text of a test that the grader failed on.
fn apology() -> String {
    format!("GRADER ERROR. {NOT_A_GRADE}")
}

/// The text of one test. The visible `failures` say all that the message does, so they replace it.
fn output(record: &Record, failures: &[String]) -> String {
    let feedback = record.feedback(Audience::Submitter);
    let mut paragraphs = Vec::new();
    paragraphs.push(match &record.file {
        Some(file) => format!("{}: {}", text::shorten(file, FILE_NAME_LENGTH), feedback.verdict),
        None => feedback.verdict.to_string(),
    });
    if let Some(counts) = feedback.counts {
        let hidden = match counts.hidden {
            Some(hidden) => format!(", and {hidden} hidden"),
            None => String::new(),
        };
        paragraphs.push(format!("Fixtures passed: {} visible{hidden}.", counts.visible));
    }
    match feedback.explanation {
        Explanation::Passed => {}
        Explanation::GraderFailed => return apology(),
        Explanation::Message(message) if failures.is_empty() => {
            paragraphs.push(text::shorten(message, MESSAGE_LENGTH).into_owned());
        }
        Explanation::Message(_) => {
            if let Some(sentence) = &feedback.near_miss {
                paragraphs.push(format!("{sentence}."));
            }
        }
    }
    if let Some(hint) = feedback.hint {
        paragraphs.push(format!("Hint: {}", text::shorten(hint, HINT_LENGTH)));
    }
    paragraphs.extend_from_slice(feedback.notes);
    if !failures.is_empty() {
        paragraphs.push("The first fixtures that failed:".to_owned());
    }
    for failure in failures {
        paragraphs.push(text::abridge(failure.trim_end(), MESSAGE_LENGTH).into_owned());
    }
    text::inert(&paragraphs.join("\n\n")).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Selection;
    use crate::judge::test_case::{TestCase, submission};

    fn record(case: &Case, verdict: Verdict) -> Record {
        Record::unrun(&submission(case), case, Selection::All, verdict, "see hidden.jsonl")
    }

    #[test]
    fn of_several_records_the_worst_counts() {
        let cases = [TestCase::doubling().load()];
        let records = [Verdict::Pass, Verdict::Invalid].map(|verdict| record(&cases[0], verdict));
        let results = render(&cases, &records, &BTreeMap::new());
        assert_eq!(results["score"], 0.0);
        assert_eq!(results["tests"][0]["output"], "week1/mine.py: invalid\n\nsee hidden.jsonl");
        assert_eq!(
            render(&cases, &records[..1], &BTreeMap::new())["output"],
            "Passed 1 of 1 case."
        );
    }

    #[test]
    fn a_graders_error_is_told_without_its_cause() {
        let cases = [TestCase::doubling().load()];
        for records in [vec![record(&cases[0], Verdict::Error)], vec![]] {
            let results = render(&cases, &records, &BTreeMap::new());
            assert_eq!(results["tests"][0]["name"], "double (GRADER ERROR: not graded)");
            assert!(!results.to_string().contains("hidden.jsonl"), "{results}");
        }
    }
}
