//! A file for each student. It is plain text, so that nothing in it can be markup.

use std::collections::HashSet;
use std::io;

use crate::digest;
use crate::results::folder::{Draft, FEEDBACK};
use crate::results::{Detail, Record, RunResults};
use crate::text::{self, number};
use crate::verdict::Verdict;

pub fn write(run: &RunResults, draft: &Draft) -> io::Result<()> {
    let (rows, cases) = (&run.tally.rows, &run.plan.cases);
    if rows.iter().all(|row| row.is_model) {
        return Ok(());
    }
    let mut pages = vec![String::new(); rows.len()];
    for record in run.records() {
        let (record, detail) = record?;
        if let Some(place) =
            run.tally.place_of(&record.submitter).filter(|_| record.reply.is_none())
        {
            let weight =
                cases.iter().find(|case| case.id == record.case).map_or(1.0, |case| case.weight);
            pages[place] += &section(&record, detail, weight);
        }
    }
    let mut taken = HashSet::new();
    for (row, page) in rows.iter().zip(pages).filter(|(row, _)| !row.is_model) {
        let total = row.points(cases).map_or("not known yet".to_owned(), |points| {
            format!("{} of {}", number(points), number(run.plan.max_points()))
        });
        let page =
            format!("Feedback for {}\nTotal: {total}\n{page}", text::inert_line(&row.label()));
        draft.write_in(
            FEEDBACK,
            &file_name(&row.submitter, &mut taken),
            text::inert(&page).as_bytes(),
        )?;
    }
    Ok(())
}

fn section(record: &Record, detail: Option<&Detail>, weight: f64) -> String {
    let mut lines = Vec::new();
    let points =
        record.score.map(|score| format!(", {} of {}", number(score * weight), number(weight)));
    lines.extend(
        record
            .file
            .as_ref()
            .map(|file| format!("File: {file}{}", if record.late { " (late)" } else { "" })),
    );
    if record.verdict.was_run() {
        let hidden = (record.hidden.total > 0).then(|| format!(", {} hidden", record.hidden));
        lines.push(format!(
            "Fixtures passed: {} visible{}",
            record.visible,
            hidden.unwrap_or_default()
        ));
    }
    lines.extend(record.hint.as_ref().map(|hint| format!("Hint: {hint}")));
    lines.extend(record.notes.iter().cloned());
    let failures = detail.map_or(&[][..], |detail| &detail.failures);
    match record.verdict {
        Verdict::Pass => {}
        // The cause is for the instructor, and may name a place in the suite.
        Verdict::Error => lines.push(
            "The grader failed on this. That is not your fault, and it is not a zero.".to_owned(),
        ),
        _ if failures.is_empty() => lines.push(record.message.clone()),
        _ => {
            lines.extend(record.near_miss.then(|| {
                "A near miss: no value is off by more than one in the sixth decimal.".to_owned()
            }));
            lines.push(format!(
                "The first fixtures that failed:\n{}",
                text::indent(&failures.concat(), 2)
            ));
        }
    }
    format!(
        "\n{}: {}{}\n{}",
        record.case,
        record.verdict,
        points.unwrap_or_default(),
        text::indent(&lines.join("\n"), 2)
    )
}

/// The submitter's id where that is safe as a name on any system; else as near to it, with a hash.
pub fn file_name(submitter: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || "-_.@".contains(c) { c } else { '_' };
    let stem: String = submitter.chars().take(50).map(safe).collect();
    let stem = stem.trim_start_matches(['.', '-']);
    if stem == submitter && taken.insert(stem.to_lowercase()) {
        format!("{stem}.txt")
    } else {
        format!("{stem}+{:08x}.txt", digest::short(submitter.as_bytes()) >> 32)
    }
}
