//! What `compare` prints: a table of the grades that changed, and how each pair of models differs.

use super::style::{self, BOLD, PLAIN, StyledText, styled};
use crate::results::comparison::{
    Comparison, Grade, GradeChange, ModelDifference, UnitDifference, UnitScore,
};
use crate::results::statistics::ConfidenceInterval;
use crate::text::{self, number};

const ROWS_SHOWN: usize = 500;

pub fn render(comparison: &Comparison) -> String {
    let Comparison { changes, differences, .. } = comparison;
    let mut page = String::new();
    if !changes.is_empty() {
        page += &changes_table(changes);
    }
    // Where only models differ, "0 grades changed" would mislead.
    if !changes.is_empty() || differences.is_empty() {
        let rest = if changes.len() > ROWS_SHOWN { "; --json lists them all" } else { "" };
        page += &format!("{} changed{rest}\n", text::count(changes.len(), "grade"));
    }
    for pair in differences {
        page += &text::inert_line(&difference_line(pair));
        page.push('\n');
        if !pair.same_fixtures {
            page +=
                "  These were graded on different fixtures, so the scores are not comparable.\n";
        }
        if pair.unpaired_units > 0 {
            let units = text::count(pair.unpaired_units, "unit");
            page += &format!("  This leaves out {units} that only one of the two has.\n");
        }
        page += &text::indent(&differing_units(pair), 2);
    }
    page
}

fn changes_table(changes: &[GradeChange]) -> String {
    let header = ["submitter", "case", "old", "new", "why"].map(|title| styled(BOLD, title));
    let mut rows = vec![header.to_vec()];
    rows.extend(changes.iter().take(ROWS_SHOWN).map(change_row));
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
    let Some(Grade { verdict, score, adjusted }) = grade else { return styled(PLAIN, "-") };
    let mut score = score.map(number).unwrap_or_default();
    if let Some(adjusted) = adjusted {
        score += &format!(", adjusted to {}", number(adjusted));
    }
    styled(style::of(verdict), format!("{verdict} {score}"))
}

fn difference_line(pair: &ModelDifference) -> String {
    let ModelDifference { old, new, k, old_pass_at_k, new_pass_at_k, difference, .. } = pair;
    let interval = match pair.interval_95 {
        Some(ConfidenceInterval { low, high }) => format!("95% interval [{low:+.3}, {high:+.3}]"),
        None => "no interval from one group".to_owned(),
    };
    let units = text::count(pair.units, "unit");
    let groups = text::count(pair.groups, "group");
    format!(
        "pass@{k} of {old} {old_pass_at_k:.3}, of {new} {new_pass_at_k:.3}: \
         paired difference {difference:+.3}, {interval}, over {units} in {groups}"
    )
}

/// A table of the units on which two models differ, after a line that counts them.
fn differing_units(pair: &ModelDifference) -> String {
    let ModelDifference { old, new, k, differing_units: units, .. } = pair;
    if units.is_empty() {
        return format!("Their pass@{k} is the same on every unit.\n");
    }
    let higher = units.iter().filter(|unit| unit.difference > 0.0).count();
    let lower = units.len() - higher;
    let rest = if units.len() > ROWS_SHOWN { "; --json lists them all" } else { "" };
    let counts = format!(
        "The second is higher on {} and lower on {lower}{rest}:\n",
        text::count(higher, "unit")
    );
    let header = ["case", old, new, "difference"].map(|title| styled(BOLD, title));
    let mut rows = vec![header.to_vec()];
    rows.extend(units.iter().take(ROWS_SHOWN).map(unit_row));
    counts + &style::align(&rows)
}

fn unit_row(unit: &UnitDifference) -> Vec<StyledText> {
    let name = match unit.language {
        Some(language) => format!("{} ({})", unit.case, language.key()),
        None => unit.case.clone(),
    };
    vec![
        styled(PLAIN, name),
        score_cell(&unit.old),
        score_cell(&unit.new),
        styled(PLAIN, format!("{:+.3}", unit.difference)),
    ]
}

fn score_cell(score: &UnitScore) -> StyledText {
    let UnitScore { samples, passed, pass_at_k } = score;
    styled(PLAIN, format!("{pass_at_k:.3} ({passed}/{samples})"))
}
