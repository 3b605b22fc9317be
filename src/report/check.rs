//! What `check` prints of one submission, as text or as JSON.

use serde::Serialize;

use super::style::{self, BOLD, DIM, paint};
use crate::judge::{Audience, Explanation, Feedback, FixtureFeedback, Outcome, Selection};
use crate::results::{Graded, Record};
use crate::submission::Submission;
use crate::suite::Case;
use crate::text;
use crate::value::Value;
use crate::verdict::Verdict;

/// The column at which a fixture's arguments start in the full list, and its details below them.
const DETAILS_COLUMN: usize = 15;

/// A graded submission, and how much of it the user has asked to see.
pub struct Checked<'a> {
    pub graded: &'a Graded,
    pub case: &'a Case,
    pub selection: Selection,
    /// Whether the page lists every fixture, and not only the first failures.
    pub lists_all: bool,
    pub shows_hidden: bool,
}

/// What `check --json` prints: the record, and what happened on each visible fixture.
#[derive(Serialize)]
pub struct CheckJson<'a> {
    #[serde(flatten)]
    record: &'a Record,
    observations: Vec<FixtureJson<'a>>,
    /// The hidden fixtures that failed, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    hidden_observations: Option<Vec<FixtureJson<'a>>>,
}

#[derive(Serialize)]
struct FixtureJson<'a> {
    variant: u32,
    index: usize,
    /// A hidden fixture's line in `hidden.jsonl`.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    args: &'a [Value],
    actual: Value,
    expected: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    raises: Option<&'a str>,
    passed: bool,
    verdict: Verdict,
    message: String,
}

impl<'a> FixtureJson<'a> {
    fn of(shown: &FixtureFeedback<'a>, submission: &Submission) -> FixtureJson<'a> {
        let problem = submission.with_own_file_name(&shown.problem());
        FixtureJson {
            variant: shown.fixture.variant,
            index: shown.fixture.index,
            line: None,
            args: &shown.fixture.args,
            actual: shown.actual(),
            expected: shown.expected(),
            raises: shown.fixture.expected.error(),
            passed: shown.outcome.passed(),
            verdict: shown.outcome.verdict(),
            message: text::inert(&problem).into_owned(),
        }
    }
}

impl<'a> Checked<'a> {
    pub fn json(&self) -> CheckJson<'a> {
        let Graded { record, evaluation, submission } = self.graded;
        let mut observations = Vec::new();
        for shown in FixtureFeedback::all(self.case, self.selection, evaluation) {
            observations.push(FixtureJson::of(&shown, submission));
        }
        let mut hidden_observations = None;
        if self.shows_hidden {
            let mut failed = Vec::new();
            for shown in FixtureFeedback::failed_hidden(self.case, evaluation) {
                let line = Some(shown.fixture.line);
                failed.push(FixtureJson { line, ..FixtureJson::of(&shown, submission) });
            }
            hidden_observations = Some(failed);
        }
        CheckJson { record, observations, hidden_observations }
    }

    /// The page for a terminal: the case, the verdict with the hint, and then the fixtures.
    pub fn page(&self) -> String {
        let Graded { record, evaluation, .. } = self.graded;
        let heading = match &self.case.contract.title {
            Some(title) => format!("{}: {title}", self.case.id),
            None => self.case.id.clone(),
        };
        let failures = FixtureFeedback::first_failures(self.case, self.selection, evaluation);
        let feedback = record.feedback(Audience::SuiteHolder);
        let mut page = paint(BOLD, &heading) + "\n";
        page += &conclusion(&feedback, !failures.is_empty());
        if let Some(repair) = &record.repair {
            page += &text::inert(&format!("That change, at {}\n", repair.in_words()));
        }
        for why in &record.needs_a_person {
            page += &format!("Needs a person: {why}\n");
        }
        if self.lists_all {
            page += &self.every_fixture();
        } else {
            let failed = FixtureFeedback::failed(self.case, self.selection, evaluation).collect();
            page += &self.paragraphs(&failures);
            page += &how_many_more(&failures, failed, "visible");
        }
        let has_shown_output = evaluation.traces.values().any(|trace| !trace.printed.is_empty());
        if !has_shown_output && (self.lists_all || failures.is_empty()) {
            page += &self.output_of_the_whole_run();
        }
        if self.shows_hidden {
            page += &self.hidden_failures();
        }
        page
    }

    /// A paragraph for each of these fixtures, with a blank line before it.
    fn paragraphs(&self, fixtures: &[FixtureFeedback]) -> String {
        let mut page = String::new();
        for shown in fixtures {
            page += &format!("\n{}", text::inert(&shown.paragraph(&self.graded.submission)));
        }
        page
    }

    /// Every visible fixture, by variant.
    fn every_fixture(&self) -> String {
        let mut page = String::new();
        let mut last_variant = None;
        for shown in FixtureFeedback::all(self.case, self.selection, &self.graded.evaluation) {
            let variant = shown.fixture.variant;
            if last_variant != Some(variant) {
                page += &format!("\n{}\n", paint(BOLD, &format!("variant {variant}")));
                last_variant = Some(variant);
            }
            page += &fixture_lines(&shown, &self.graded.submission);
        }
        page
    }

    /// The start of what the code printed while it loaded, and on the visible fixtures.
    fn output_of_the_whole_run(&self) -> String {
        let printed = self.graded.evaluation.own_output();
        if printed.is_empty() {
            return String::new();
        }
        let printed = self.graded.submission.with_own_file_name(&printed);
        format!("\n{}\n{}", paint(DIM, "It printed:"), text::indent(&text::inert(&printed), 4))
    }

    /// Every hidden fixture that failed, from the shortest on.
    fn hidden_failures(&self) -> String {
        let evaluation = &self.graded.evaluation;
        if self.case.hidden.is_empty() {
            return "\nThe case has no hidden fixtures.\n".to_owned();
        }
        if evaluation.hidden.is_empty() {
            return "\nNo hidden fixture was run.\n".to_owned();
        }
        let failed = FixtureFeedback::failed_hidden(self.case, evaluation);
        if failed.is_empty() {
            return "\nNo hidden fixture failed.\n".to_owned();
        }
        let shown = FixtureFeedback::shortest_first(failed.iter().copied());
        let heading = paint(BOLD, "The hidden fixtures that failed. Keep them from students.");
        let rest = how_many_more(&shown, failed, "hidden");
        format!("\n{heading}\n{}{rest}", self.paragraphs(&shown))
    }
}

/// The sentences on those of the `failed` fixtures, visible or hidden as `kind` says, that are not `shown`.
fn how_many_more(shown: &[FixtureFeedback], failed: Vec<FixtureFeedback>, kind: &str) -> String {
    let unrun = failed.iter().filter(|it| *it.outcome == Outcome::Unrun).count();
    let more = failed.len() - unrun - shown.len();
    let mut lines = String::new();
    if more > 0 {
        let fixtures = text::count(more, &format!("more {kind} fixture"));
        lines += &format!("{fixtures} failed. To list every fixture, add --all.\n");
    }
    if unrun > 0 {
        let fixtures = text::count(unrun, &format!("{kind} fixture"));
        lines += &format!("Two timeouts stopped the run, with {fixtures} still to go.\n");
    }
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}

/// A line with a fixture's number, verdict and arguments, and its details below that.
fn fixture_lines(shown: &FixtureFeedback, submission: &Submission) -> String {
    let verdict = shown.outcome.verdict();
    let word = if *shown.outcome == Outcome::Unrun { "unrun" } else { verdict.name() };
    let word = paint(style::of(verdict), &format!("{word:<9}"));
    let details = shown.details_for(submission);
    format!(
        "{:>4} {word} {}\n{}",
        shown.fixture.index,
        text::inert(&shown.args()),
        text::indent(&text::inert(&details), DETAILS_COLUMN)
    )
}

/// The verdict with its counts, and then a line for each thing that there is to say about it.
///
/// Where failed fixtures follow, they say all that the message does, so it is left out.
fn conclusion(feedback: &Feedback, has_failures_below: bool) -> String {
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
    if has_failures_below {
        if let Some(sentence) = &feedback.near_miss {
            remarks += &format!("{sentence}.\n");
        }
    } else if let Explanation::Message(message) = feedback.explanation {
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
