//! What `compare` prints: a table of the grades that changed, and a line for each pair of models.

use super::style::{self, BOLD, PLAIN, StyledText, styled};
use crate::results::comparison::{Comparison, Grade, GradeChange, ModelDifference};
use crate::results::statistics::ConfidenceInterval;
use crate::text::{self, number};

const CHANGES_SHOWN: usize = 500;

pub fn render(comparison: &Comparison) -> String {
    let Comparison { changes, differences, .. } = comparison;
    let mut page = String::new();
    if !changes.is_empty() {
        page += &changes_table(changes);
    }
    // Where only models differ, "0 grades changed" would mislead.
    if !changes.is_empty() || differences.is_empty() {
        let rest = if changes.len() > CHANGES_SHOWN { "; --json lists them all" } else { "" };
        page += &format!("{} changed{rest}\n", text::count(changes.len(), "grade"));
    }
    for pair in differences {
        page += &text::inert_line(&difference_line(pair));
        page.push('\n');
        if !pair.same_fixtures {
            page +=
                "  These were graded on different fixtures, so the scores are not comparable.\n";
        }
    }
    page
}

fn changes_table(changes: &[GradeChange]) -> String {
    let header = ["submitter", "case", "old", "new", "why"].map(|title| styled(BOLD, title));
    let mut rows = vec![header.to_vec()];
    rows.extend(changes.iter().take(CHANGES_SHOWN).map(change_row));
    style::align(&rows)
}

fn change_row(change: &GradeChange) -> Vec<StyledText> {
    let GradeChange { submitter, name, case, sample, old, new, why } = change;
    let who = match name {
        Some(name) => format!("{name} ({submitter})"),
        None => submitter.clone(),
    };
    let case = if *sample > 0 { format!("{case} #{sample}") } else { case.clone() };
    vec![
        styled(PLAIN, who),
        styled(PLAIN, case),
        grade_cell(*old),
        grade_cell(*new),
        styled(PLAIN, why),
    ]
}

fn grade_cell(grade: Option<Grade>) -> StyledText {
    let Some(Grade { verdict, score }) = grade else { return styled(PLAIN, "-") };
    let score = score.map(number).unwrap_or_default();
    styled(style::of(verdict), format!("{verdict} {score}"))
}

fn difference_line(pair: &ModelDifference) -> String {
    let ModelDifference { old, new, old_pass_at_1, new_pass_at_1, difference, .. } = pair;
    let interval = match pair.interval_95 {
        Some(ConfidenceInterval { low, high }) => format!("95% interval [{low:+.3}, {high:+.3}]"),
        None => "no interval from one group".to_owned(),
    };
    let units = text::count(pair.units, "unit");
    let groups = text::count(pair.groups, "group");
    format!(
        "pass@1 of {old} {old_pass_at_1:.3}, of {new} {new_pass_at_1:.3}: \
         paired difference {difference:+.3}, {interval}, over {units} in {groups}"
    )
}
