//! What needs a person: the things in a run that the grader could not settle by itself.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use super::cohort::Cohort;
use super::plan::Plan;
use super::tally::{CaseTally, Tally};
use crate::intake::Handling;
use crate::suite::layout;
use crate::verdict::Verdict;

/// One thing that a person must look at.
#[derive(Serialize)]
pub struct Attention<'a> {
    /// Empty if it is nobody's.
    pub submitter: &'a str,
    /// A file or a case.
    pub about: &'a str,
    pub why: Cow<'a, str>,
}

/// Lists the hidden fixtures that are in doubt, then the grader's errors and the verdicts that are in
/// doubt, then the inputs that could not be read, then the files that could not
/// be placed.
pub fn list<'a>(plan: &'a Plan, tally: &'a Tally) -> Vec<Attention<'a>> {
    let mut items = Vec::new();
    for (column, case) in plan.cases.iter().enumerate() {
        if let Some(why) = doubt_about_hidden_fixtures(tally, column, &case.id) {
            items.push(Attention { submitter: "", about: &case.id, why: why.into() });
        }
    }
    for row in &tally.rows {
        for (cell, case) in row.cells.iter().zip(&plan.cases) {
            if cell.is_settled() {
                continue;
            }
            if cell.verdicts.count(Verdict::Error) > 0 {
                let why = "the grader failed; grade again";
                items.push(Attention {
                    submitter: &row.submitter,
                    about: &case.id,
                    why: why.into(),
                });
            }
            for why in &cell.needs_a_person {
                items.push(Attention {
                    submitter: &row.submitter,
                    about: &case.id,
                    why: why.into(),
                });
            }
        }
    }
    for why in &plan.unreadable {
        items.push(Attention { submitter: "", about: "unreadable input", why: why.into() });
    }
    for note in &plan.files {
        if note.handling == Handling::NeedsAPerson && !files_are_settled(tally, &note.submitter) {
            items.push(Attention {
                submitter: &note.submitter,
                about: &note.path,
                why: note.why.as_str().into(),
            });
        }
    }
    items
}

/// Whether the instructor has given the submitter a score, and none of their cases still fails
/// without one. A file that is in doubt may be for any case, so nothing less settles it.
fn files_are_settled(tally: &Tally, submitter: &str) -> bool {
    let Some(row) = tally.row_of(submitter) else { return false };
    if !row.cells.iter().any(CaseTally::is_settled) {
        return false;
    }
    let class = Cohort::people(tally);
    for (column, cell) in row.cells.iter().enumerate() {
        let fails = cell.verdicts.count(Verdict::Pass) == 0 && class.has_answered(column);
        if fails && !cell.is_settled() {
            return false;
        }
    }
    true
}

/// The warning for a case whose hidden fixtures fail most of the people who pass every visible one.
///
/// People make many different mistakes. When most make the same, the fixture is the likelier to be wrong.
fn doubt_about_hidden_fixtures(tally: &Tally, column: usize, case: &str) -> Option<String> {
    let mut passing = 0;
    let mut failing_by_line: BTreeMap<usize, usize> = BTreeMap::new();
    for row in tally.rows.iter().filter(|row| !row.is_model) {
        let cell = &row.cells[column];
        passing += cell.verdicts.count(Verdict::Pass);
        if let Some(line) = cell.hidden_line {
            *failing_by_line.entry(line).or_default() += 1;
        }
    }
    let failing: usize = failing_by_line.values().sum();
    let (line, first_there) = failing_by_line.into_iter().rev().max_by_key(|&(_, count)| count)?;
    if failing < 2 || failing <= passing {
        return None;
    }
    Some(format!(
        "CHECK THE HIDDEN FIXTURES before you release these marks. They fail {failing} of the {} people who \
         pass every visible one, and for {first_there} of them the first to fail is {}:{line}. If the \
         statement rules out its input, mend the contract and run `mutagrade harden {case} --against PATH`",
        failing + passing,
        layout::hidden_fixtures(case)
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::intake::{FileNote, Handling};
    use crate::results::testing::{plan, record, run};
    use crate::verdict::Verdict::{Error, Wrong};

    fn note(path: &str, handling: Handling) -> FileNote {
        let note =
            json!({"submitter": "bob", "path": path, "handling": handling, "why": "unclear"});
        serde_json::from_value(note).unwrap()
    }

    #[test]
    fn errors_unreadable_inputs_and_unplaced_files_need_a_person() {
        let mut plan = plan(&["a", "b"]);
        plan.unreadable.push("x.zip is damaged".to_owned());
        plan.files = vec![note("a.c", Handling::Graded), note("b.pdf", Handling::NeedsAPerson)];
        let run = run(plan, &[record("ada", "a", Wrong), record("ada", "b", Error)]);
        let wanted = json!([
            {"submitter": "ada", "about": "b", "why": "the grader failed; grade again"},
            {"submitter": "", "about": "unreadable input", "why": "x.zip is damaged"},
            {"submitter": "bob", "about": "b.pdf", "why": "unclear"},
        ]);
        assert_eq!(json!(run.attention()), wanted);
    }
}
