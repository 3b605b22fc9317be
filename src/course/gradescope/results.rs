//! One student's records as Gradescope's `results.json`.

use serde_json::{Value, json};

use crate::results::Record;
use crate::suite::Case;
use crate::text;
use crate::verdict::Verdict;

/// The unlisted command by which `run_autograder` asks for this.
pub const COMMAND: &str = "gradescope-results";
const MESSAGE_LENGTH: usize = 2500;
const HINT_LENGTH: usize = 800;
const NOT_A_GRADE: &str = "This is the grader's fault, not yours, and this score is not your grade. \
                           Submit again, and tell your instructor if it happens again.";

pub fn render(cases: &[Case], records: &[Record]) -> Value {
    let (mut tests, mut total, mut passed, mut ungraded) = (Vec::new(), 0.0, 0, Vec::new());
    for case in cases {
        // There is one. Should an upload ever read as several, more tries must not earn more.
        let of_case = records.iter().filter(|record| record.case == case.id);
        let record =
            of_case.min_by(|a, b| a.score.unwrap_or(-1.0).total_cmp(&b.score.unwrap_or(-1.0)));
        let verdict = record.map_or(Verdict::Error, |record| record.verdict);
        let score = case.contract.weight * record.and_then(|record| record.score).unwrap_or(0.0);
        let mut name = case.id.clone();
        if verdict == Verdict::Error {
            name += " (GRADER ERROR: not graded)";
            ungraded.push(case.id.as_str());
        }
        total += score;
        passed += usize::from(verdict == Verdict::Pass);
        tests.push(json!({
            "name": name,
            "score": score,
            "max_score": case.contract.weight,
            "status": if verdict == Verdict::Pass { "passed" } else { "failed" },
            "output": record.map_or(format!("GRADER ERROR. {NOT_A_GRADE}"), feedback),
            "output_format": "text",
            "visibility": "visible",
        }));
    }
    let output = match ungraded.is_empty() {
        true => format!("Passed {passed} of {}.", text::count(cases.len(), "case")),
        false => {
            let ids = ungraded.join(", ");
            format!("GRADER ERROR: could not grade {}. {NOT_A_GRADE}", text::shorten(&ids, 500))
        }
    };
    json!({
        "score": total,
        "output": output,
        "output_format": "text",
        // The log may quote the references.
        "stdout_visibility": "hidden",
        "tests": tests,
    })
}

fn feedback(record: &Record) -> String {
    let verdict = record.verdict;
    // The cause is for the instructor, and may name a place in the suite.
    if verdict == Verdict::Error {
        return format!("GRADER ERROR. {NOT_A_GRADE}");
    }
    let mut parts = vec![match &record.file {
        Some(file) => format!("{}: {verdict}", text::shorten(file, 200)),
        None => verdict.to_string(),
    }];
    if record.verdict.was_run() {
        let hidden = (record.hidden.total > 0).then(|| format!(", and {} hidden", record.hidden));
        parts.push(format!(
            "Fixtures passed: {} visible{}.",
            record.visible,
            hidden.unwrap_or_default()
        ));
    }
    if record.verdict != Verdict::Pass {
        parts.push(text::shorten(&record.message, MESSAGE_LENGTH).into());
    }
    parts.extend(
        record.hint.iter().map(|hint| format!("Hint: {}", text::shorten(hint, HINT_LENGTH))),
    );
    parts.extend(record.notes.iter().cloned());
    text::inert(&parts.join("\n\n")).into_owned()
}
