//! The part of the page that says what was adjusted, from what, and why.

use super::capped::Capped;
use super::data::PageData;
use super::wording::{line, prose};
use crate::results::RunResults;
use crate::results::adjustments::changes;

const SUBMITTERS_SHOWN: usize = 300;
const STEPS_SHOWN: usize = 50;

/// One submitter's adjustments.
pub struct AdjustmentRow {
    pub who: String,
    /// The id of the student, if the page lists them.
    pub student: Option<String>,
    pub steps: Vec<String>,
}

/// A row for each submitter who has an adjustment. Those of students are put in `data` too.
pub fn rows(run: &RunResults, data: &mut PageData) -> Capped<AdjustmentRow> {
    let mut rows = Capped { shown: Vec::new(), total: 0 };
    for row in &run.tally.rows {
        let changes = changes::of(row, &run.plan.cases);
        if changes.is_empty() {
            continue;
        }
        let mut steps: Vec<String> =
            changes.iter().take(STEPS_SHOWN).map(|step| prose(&step.to_string())).collect();
        if changes.len() > STEPS_SHOWN {
            steps.push(format!("and {} more, in summary.json", changes.len() - STEPS_SHOWN));
        }
        data.add_adjustments(row, &steps);
        rows.total += 1;
        if rows.shown.len() < SUBMITTERS_SHOWN {
            let student = data.student_place(&row.submitter).map(|_| line(&row.submitter));
            rows.shown.push(AdjustmentRow { who: line(&row.label()), student, steps });
        }
    }
    rows
}
