//! A feedback file for each student. It is plain text, so that nothing in it can be markup.
//!
//! [`Feedback`] decides what a student may be told. This file only lays that out.

use std::io;

use crate::judge::{Audience, Explanation, Feedback};
use crate::results::adjustments::changes;
use crate::results::folder::{DraftFolder, FEEDBACK, SafeNames};
use crate::results::tally::SubmitterTally;
use crate::results::{CaseInfo, Detail, Record, RunResults};
use crate::text::{self, number};

const GRADER_FAILED: &str =
    "The grader failed on this. That is not your fault, and it is not a zero.";

/// Writes a file for each person in the run. Models get none.
pub fn write(run: &RunResults, draft: &DraftFolder) -> io::Result<()> {
    let mut file_names = SafeNames::default();
    for (row, page) in run.tally.rows.iter().zip(pages(run)?) {
        let Some(page) = page else { continue };
        draft.write_in(FEEDBACK, &file_names.feedback_file(&row.submitter), page.as_bytes())?;
    }
    Ok(())
}

/// The feedback for each row of the run's tally. A model has none.
pub fn pages(run: &RunResults) -> io::Result<Vec<Option<String>>> {
    let rows = &run.tally.rows;
    if rows.iter().all(|row| row.is_model) {
        return Ok(vec![None; rows.len()]);
    }
    let most = number(run.plan.max_points());
    let mut pages = Vec::new();
    for (row, sections) in rows.iter().zip(sections_by_submitter(run)?) {
        if row.is_model {
            pages.push(None);
            continue;
        }
        let total = match row.points(&run.plan.cases) {
            Some(points) => format!("{} of {most}", number(points)),
            None => "not known yet".to_owned(),
        };
        let name = text::inert_line(&row.label());
        let adjusted = adjustment_lines(row, &run.plan.cases);
        let page = format!("Feedback for {name}\nTotal: {total}\n{adjusted}{sections}");
        pages.push(Some(text::inert(&page).into_owned()));
    }
    Ok(pages)
}

/// What was adjusted, from what and why. It is empty if nothing was.
fn adjustment_lines(row: &SubmitterTally, cases: &[CaseInfo]) -> String {
    let steps: Vec<String> = changes::of(row, cases).iter().map(ToString::to_string).collect();
    if steps.is_empty() {
        return String::new();
    }
    format!("\nAdjustments and comments:\n{}", text::indent(&steps.join("\n"), 2))
}

/// For each row of the run's tally, the sections on all of that submitter's cases.
fn sections_by_submitter(run: &RunResults) -> io::Result<Vec<String>> {
    let mut sections = vec![String::new(); run.tally.rows.len()];
    for entry in run.records() {
        let (record, detail) = entry?;
        if record.reply.is_some() {
            continue;
        }
        let Some(place) = run.tally.place_of(&record.submitter) else { continue };
        let case = run.plan.cases.iter().find(|case| case.id == record.case);
        let weight = case.map_or(1.0, |case| case.weight);
        sections[place] += &section(&record, detail, weight);
    }
    Ok(sections)
}

/// The section on one case: a heading with the verdict and the points, and the feedback below it.
fn section(record: &Record, detail: Option<&Detail>, weight: f64) -> String {
    let mut heading = format!("{}: {}", record.case, record.verdict);
    let adjusted_score = record.adjustment.as_ref().map_or(record.score, |it| it.score);
    if let Some(score) = adjusted_score {
        heading += &format!(", {} of {}", number(score * weight), number(weight));
    }
    if adjusted_score != record.score {
        heading += " (adjusted)";
    }
    format!("\n{heading}\n{}", text::indent(&on_one_case(record, detail), 2))
}

/// What a submitter is told of one record, beyond its verdict and its points.
pub fn on_one_case(record: &Record, detail: Option<&Detail>) -> String {
    let feedback = record.feedback(Audience::Submitter);
    let mut lines = Vec::new();
    if let Some(file) = &record.file {
        let late = if record.late { " (late)" } else { "" };
        lines.push(format!("File: {file}{late}"));
    }
    if let Some(counts) = feedback.counts {
        let mut line = format!("Fixtures passed: {} visible", counts.visible);
        if let Some(hidden) = counts.hidden {
            line += &format!(", {hidden} hidden");
        }
        lines.push(line);
    }
    if let Some(hint) = feedback.hint {
        lines.push(format!("Hint: {hint}"));
    }
    lines.extend_from_slice(feedback.notes);
    let failures = detail.map(|detail| detail.failures.as_slice()).unwrap_or_default();
    lines.extend(explanation_lines(&feedback, failures));
    lines.join("\n")
}

/// Why the case did not pass. Failed fixtures say all that the message does, so they replace it.
fn explanation_lines(feedback: &Feedback, failures: &[String]) -> Vec<String> {
    match feedback.explanation {
        Explanation::Passed => Vec::new(),
        Explanation::GraderFailed => vec![GRADER_FAILED.to_owned()],
        Explanation::Message(message) if failures.is_empty() => vec![message.to_owned()],
        Explanation::Message(_) => {
            let mut lines = Vec::new();
            if let Some(sentence) = &feedback.near_miss {
                lines.push(format!("{sentence}."));
            }
            let failures = text::indent(&failures.concat(), 2);
            lines.push(format!("The first fixtures that failed:\n{failures}"));
            lines
        }
    }
}
