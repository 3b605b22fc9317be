//! What `check` prints: every visible fixture of one submission.

use serde::Serialize;

use super::style::{self, BOLD, DIM, paint};
use crate::judge::{Outcome, Selection, rounded};
use crate::results::{Graded, Record};
use crate::suite::{Case, Fixture};
use crate::text;
use crate::value::{Field, Returns, Value};
use crate::verdict::Verdict;

const VALUE_WIDTH: usize = 300;

#[derive(Serialize)]
pub struct Json<'a> {
    #[serde(flatten)]
    record: &'a Record,
    observations: Vec<Observed<'a>>,
}

#[derive(Serialize)]
struct Observed<'a> {
    variant: u32,
    index: usize,
    args: &'a [Value],
    actual: Value,
    expected: Value,
    passed: bool,
    verdict: Verdict,
    message: String,
}

pub fn json<'a>(graded: &'a Graded, case: &'a Case, selection: Selection) -> Json<'a> {
    let observe = |(fixture, outcome): (&'a Fixture, &Outcome)| Observed {
        variant: fixture.variant,
        index: fixture.index,
        args: &fixture.args,
        actual: outcome.actual(fixture),
        expected: rounded(fixture.expected.clone()),
        passed: outcome.passed(),
        verdict: outcome.verdict(),
        message: text::inert(&graded.submission.with_own_file_name(&outcome.detail(case, fixture)))
            .into_owned(),
    };
    let observations =
        selection.visible(case).zip(&graded.evaluation.visible).map(observe).collect();
    Json { record: &graded.record, observations }
}

pub fn render(graded: &Graded, case: &Case, selection: Selection) -> String {
    let Graded { record, evaluation, submission } = graded;
    let title =
        case.contract.title.as_deref().map(|title| format!(": {title}")).unwrap_or_default();
    let mut page = paint(BOLD, &format!("{}{title}", case.id)) + "\n";
    let mut variant = None;
    for (fixture, outcome) in selection.visible(case).zip(&evaluation.visible) {
        if variant.replace(fixture.variant) != Some(fixture.variant) {
            page += &format!("\n{}\n", paint(BOLD, &format!("variant {}", fixture.variant)));
        }
        let word = if *outcome == Outcome::Unrun { "unrun" } else { outcome.verdict().name() };
        let word = paint(style::of(outcome.verdict()), &format!("{word:<9}"));
        let args = named(&case.contract.signature.args, &fixture.args);
        page += &format!("{:>4} {word} {}\n", fixture.index, text::inert(&args));
        let details = submission.with_own_file_name(&details(case, fixture, outcome));
        page += &text::indent(&text::inert(&details), 15);
    }
    if !evaluation.printed.trim().is_empty() {
        let printed = submission.with_own_file_name(&evaluation.printed);
        page += &format!(
            "\n{}\n{}",
            paint(DIM, "It printed:"),
            text::indent(&text::inert(&printed), 4)
        );
    }
    page + "\n" + &conclusion(record)
}

/// The values of one fixture, with a pointer to whatever differs.
pub fn details(case: &Case, fixture: &Fixture, outcome: &Outcome) -> String {
    let show = |value: &Value| match (&case.contract.signature.returns, value) {
        (Returns::Named(fields), Value::List(items)) => named(fields, items),
        _ => text::shorten(&value.to_string(), VALUE_WIDTH).into_owned(),
    };
    let (actual, expected) =
        (show(&outcome.actual(fixture)), show(&rounded(fixture.expected.clone())));
    match outcome {
        Outcome::Passed => format!("actual   {actual}  (as expected)"),
        Outcome::Wrong { .. } => {
            format!("actual   {actual}\nexpected {expected}\n^ {}", outcome.detail(case, fixture))
        }
        _ => format!("expected {expected}\n{}", outcome.detail(case, fixture)),
    }
}

pub fn named(fields: &[Field], values: &[Value]) -> String {
    let pair = |(field, value): (&Field, &Value)| {
        format!("{}={}", field.name, text::shorten(&value.to_string(), VALUE_WIDTH))
    };
    fields.iter().zip(values).map(pair).collect::<Vec<_>>().join(" ")
}

fn conclusion(record: &Record) -> String {
    let mut line = paint(style::of(record.verdict).bold(), record.verdict.name());
    if record.verdict.was_run() {
        line += &format!(": {} visible", record.visible);
        line.extend((record.hidden.total > 0).then(|| format!(" and {} hidden", record.hidden)));
        line += " fixtures passed";
    }
    let message = (record.verdict != Verdict::Pass).then(|| record.message.clone());
    let matches =
        record.matches.as_ref().map(|name| format!("It behaves like the known-bad `{name}`."));
    let hint = record.hint.as_ref().map(|hint| format!("Hint: {hint}"));
    let notes = [message, matches, hint].into_iter().flatten().chain(record.notes.clone());
    notes.fold(line + "\n", |page, note| page + &text::inert(&note) + "\n")
}
