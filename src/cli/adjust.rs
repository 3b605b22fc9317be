//! What `grade` gathers to adjust points with, and what it prints of that.

use std::path::Path;

use super::terminal;
use crate::course::adjust_sheet::{self, AdjustSheet, People};
use crate::course::gradebook::Gradebook;
use crate::error::Error;
use crate::intake::SelectedCases;
use crate::model::inputs::RunInputs;
use crate::results::adjustments::{Adjustments, changes};
use crate::results::{Plan, RunResults};
use crate::text;

/// At most this many submitters' adjustments are printed. `grades.csv` has them all.
const SUBMITTERS_SHOWN: usize = 15;

/// The sheet's decisions, the suite's penalty, and who is late by how much.
pub fn gather(
    sheet: Option<&Path>,
    wanted: SelectedCases,
    inputs: &RunInputs,
    book: Option<&Gradebook>,
    plan: &Plan,
) -> Result<Adjustments, Error> {
    let mut adjustments = Adjustments {
        decisions: Vec::new(),
        late_penalty: wanted.suite.config.late_penalty,
        days_by_gradebook: book.map(|book| book.days_late(plan)).unwrap_or_default(),
        late_by_download: inputs.late_submitters().map(str::to_owned).collect(),
    };
    if let Some(book) = book
        && adjustments.late_penalty > 0.0
    {
        for doubt in book.lateness_doubts(plan) {
            terminal::warn(&text::inert_line(&doubt));
        }
    }
    if let Some(path) = sheet {
        let roster = book.map(|book| book.roster(plan)).unwrap_or_default();
        let sheet = AdjustSheet::read(path, wanted, &People::new(&inputs.people(), &roster))?;
        for note in &sheet.notes {
            terminal::warn(&text::inert_line(note));
        }
        adjustments.decisions = sheet.decisions;
    }
    let has_late_days = adjustments.decisions.iter().any(|it| it.days_late.unwrap_or(0) > 0);
    if has_late_days && adjustments.late_penalty == 0.0 {
        terminal::warn("`days_late` takes no points, since grader.toml sets no `late_penalty`");
    }
    Ok(adjustments)
}

/// Warns a user who gave no sheet that the one in the output folder has decisions in it.
pub fn warn_of_unused_sheet(out: &Path) {
    let path = out.join(adjust_sheet::FILE);
    if adjust_sheet::has_decisions(&path) {
        terminal::warn(&format!(
            "{} had decisions in it, and this run applies none of them. To apply them, grade again \
             with --adjust and your sheet",
            path.display()
        ));
    }
}

/// Prints whose points were adjusted, from what, and why.
pub fn show(run: &RunResults) -> Result<(), Error> {
    print_changes(run)?;
    for item in run.mistakes_nobody_makes() {
        terminal::warn(&text::inert_line(&item.why));
    }
    let has_students = run.tally.rows.iter().any(|row| !row.is_model);
    if has_students && run.plan.adjustments.late_penalty > 0.0 {
        note_lateness(run);
    }
    Ok(())
}

/// Says what a user who set a late penalty must know of the platform's part in it.
fn note_lateness(run: &RunResults) {
    let Adjustments { days_by_gradebook, late_by_download, .. } = &run.plan.adjustments;
    if !late_by_download.is_empty() {
        terminal::note(
            "Canvas says only that work is late, which counts as one day. For any other number, \
             give `days_late` with --adjust",
        );
    } else if days_by_gradebook.is_empty() {
        terminal::note(
            "the platform shows nobody as late. Lateness is read only from Canvas's download, and \
             from a Moodle worksheet that is given as --gradebook",
        );
    }
    let cells = run.tally.rows.iter().flat_map(|row| &row.cells);
    if cells.filter_map(|cell| cell.adjustment.as_ref()).any(|it| it.days_late > 0) {
        terminal::note(
            "these marks include `late_penalty`. If your platform has a late policy of its own, it \
             applies on top, so use only one of the two",
        );
    }
}

fn print_changes(run: &RunResults) -> Result<(), Error> {
    let mut lines = Vec::new();
    for row in &run.tally.rows {
        let steps = changes::in_one_line(row, &run.plan.cases);
        if !steps.is_empty() {
            lines.push(text::inert_line(&format!("  {}: {steps}", row.label())));
        }
    }
    if lines.is_empty() {
        return Ok(());
    }
    terminal::print_line(&format!("Adjusted ({}):", lines.len()))?;
    for line in lines.iter().take(SUBMITTERS_SHOWN) {
        terminal::print_line(line)?;
    }
    if lines.len() > SUBMITTERS_SHOWN {
        let more = lines.len() - SUBMITTERS_SHOWN;
        terminal::print_line(&format!("  and {more} more, whom grades.csv lists"))?;
    }
    Ok(())
}
