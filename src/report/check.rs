//! What `check` prints: every visible fixture of one submission, as text or as JSON.

use serde::Serialize;

use super::style::{self, BOLD, DIM, paint};
use crate::judge::{Audience, Explanation, Feedback, FixtureFeedback, Outcome, Selection};
use crate::results::{Graded, Record};
use crate::submission::Submission;
use crate::suite::Case;
use crate::text;
use crate::value::Value;
use crate::verdict::Verdict;

/// The column at which a fixture's arguments start, and its details below them.
const DETAILS_COLUMN: usize = 15;

/// What `check --json` prints: the record, and what happened on each visible fixture.
#[derive(Serialize)]
pub struct CheckJson<'a> {
    #[serde(flatten)]
    record: &'a Record,
    observations: Vec<FixtureJson<'a>>,
}

#[derive(Serialize)]
struct FixtureJson<'a> {
    variant: u32,
    index: usize,
    args: &'a [Value],
    actual: Value,
    expected: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    raises: Option<&'a str>,
    passed: bool,
    verdict: Verdict,
    message: String,
}

pub fn json<'a>(graded: &'a Graded, case: &'a Case, selection: Selection) -> CheckJson<'a> {
    let mut observations = Vec::new();
    for shown in FixtureFeedback::all(case, selection, &graded.evaluation) {
        let problem = graded.submission.with_own_file_name(&shown.problem());
        observations.push(FixtureJson {
            variant: shown.fixture.variant,
            index: shown.fixture.index,
            args: &shown.fixture.args,
            actual: shown.actual(),
            expected: shown.expected(),
            raises: shown.fixture.expected.error(),
            passed: shown.outcome.passed(),
            verdict: shown.outcome.verdict(),
            message: text::inert(&problem).into_owned(),
        });
    }
    CheckJson { record: &graded.record, observations }
}

/// The page for a terminal: the case, its fixtures by variant, what the code printed, and the verdict.
pub fn render(graded: &Graded, case: &Case, selection: Selection) -> String {
    let Graded { record, evaluation, submission } = graded;
    let heading = match &case.contract.title {
        Some(title) => format!("{}: {title}", case.id),
        None => case.id.clone(),
    };
    let mut page = paint(BOLD, &heading) + "\n";
    let mut last_variant = None;
    for shown in FixtureFeedback::all(case, selection, evaluation) {
        let variant = shown.fixture.variant;
        if last_variant != Some(variant) {
            page += &format!("\n{}\n", paint(BOLD, &format!("variant {variant}")));
            last_variant = Some(variant);
        }
        page += &fixture_lines(&shown, submission);
    }
    if !evaluation.printed.trim().is_empty() {
        let printed = submission.with_own_file_name(&evaluation.printed);
        page += &format!("\n{}\n", paint(DIM, "It printed:"));
        page += &text::indent(&text::inert(&printed), 4);
    }
    page += &format!("\n{}", conclusion(&record.feedback(Audience::SuiteHolder)));
    for why in &record.needs_a_person {
        page += &format!("Needs a person: {why}\n");
    }
    page
}

/// A line with a fixture's number, verdict and arguments, and its details below that.
fn fixture_lines(shown: &FixtureFeedback, submission: &Submission) -> String {
    let verdict = shown.outcome.verdict();
    let word = if *shown.outcome == Outcome::Unrun { "unrun" } else { verdict.name() };
    let word = paint(style::of(verdict), &format!("{word:<9}"));
    let details = submission.with_own_file_name(&shown.details());
    format!(
        "{:>4} {word} {}\n{}",
        shown.fixture.index,
        text::inert(&shown.args()),
        text::indent(&text::inert(&details), DETAILS_COLUMN)
    )
}

/// The verdict with its counts, and then a line for each thing that there is to say about it.
fn conclusion(feedback: &Feedback) -> String {
    let mut page = paint(style::of(feedback.verdict).bold(), feedback.verdict.name());
    if let Some(counts) = feedback.counts {
        page += &format!(": {} visible", counts.visible);
        if let Some(hidden) = counts.hidden {
            page += &format!(" and {hidden} hidden");
        }
        page += " fixtures passed";
    }
    page += "\n";

    let mut remarks = String::new();
    if let Explanation::Message(message) = feedback.explanation {
        remarks += &format!("{message}\n");
    }
    if let Some(name) = feedback.matches {
        remarks += &format!("It behaves like the known-bad `{name}`.\n");
    }
    if let Some(hint) = feedback.hint {
        remarks += &format!("Hint: {hint}\n");
    }
    for note in feedback.notes {
        remarks += &format!("{note}\n");
    }
    page + &text::inert(&remarks)
}
