//! `grades.csv` and `files.csv`.

use std::io::{self, Write};

use crate::intake::Handling;
use crate::results::RunResults;
use crate::text::{self, number};

pub fn grades(run: &RunResults, to: &mut dyn Write) -> io::Result<()> {
    let (cases, attention) = (&run.plan.cases, run.attention());
    let mut sheet = csv::Writer::from_writer(to);
    let titles = ["submitter", "name"].into_iter().chain(cases.iter().map(|case| &*case.id));
    sheet.write_record(titles.chain(["total", "out_of", "late", "needs_a_person"]).map(as_text))?;
    // An error leaves its cell and the total blank, since a blank is no zero.
    let points = |points: Option<f64>| points.map(number).unwrap_or_default();
    let yes = |flag: bool| if flag { "yes" } else { "" }.to_owned();
    for row in &run.tally.rows {
        let who = [&*row.submitter, row.name.as_deref().unwrap_or_default()].map(as_text);
        let each = row
            .cells
            .iter()
            .zip(cases)
            .map(|(cell, case)| points(cell.score().map(|score| score * case.weight)));
        let needs = attention.iter().any(|item| item.submitter == row.submitter);
        let rest =
            [points(row.points(cases)), number(run.plan.max_points()), yes(row.late), yes(needs)];
        sheet.write_record(who.into_iter().chain(each).chain(rest))?;
    }
    sheet.flush()
}

pub fn files(run: &RunResults, to: &mut dyn Write) -> io::Result<()> {
    let mut sheet = csv::Writer::from_writer(to);
    sheet.write_record(["submitter", "file", "handling", "why"])?;
    for note in &run.plan.files {
        let handling = match note.handling {
            Handling::Graded => "graded",
            Handling::Ignored => "ignored",
            Handling::NeedsAPerson => "needs a person",
        };
        sheet.write_record([&note.submitter, &note.path, handling, &note.why].map(as_text))?;
    }
    sheet.flush()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> String {
    let cell = text::inert_line(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
