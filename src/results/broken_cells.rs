//! A notebook's cell with a syntax error costs only that cell, as it does in Jupyter.
//!
//! Python alone says what a syntax error is. So the notebook is evaluated whole, and then again
//! without each cell that Python refuses.

use crate::code::{Code, Language};
use crate::engine::{Engine, Evaluated, FixtureSet};
use crate::judge::Selection;
use crate::language::{self, words};
use crate::submission::cells::{self, Cell};
use crate::suite::Case;
use crate::verdict::{Failure, Verdict};

/// At most this many cells of one notebook are skipped, since each costs an evaluation.
const MOST_SKIPPED: usize = 100;

/// Evaluates a notebook again until no syntax error is left, or the next is in the function's cell.
///
/// The submission keeps its code, and gets a note for each cell that is skipped. What is returned is
/// the code that was last evaluated, if the submission has any.
pub fn skip(
    engine: &Engine,
    case: &Case,
    selection: Selection,
    evaluated: &mut Evaluated,
) -> Option<Code> {
    let Evaluated { submission, evaluation } = evaluated;
    let mut code = submission.code()?.clone();
    if submission.cells.is_empty() {
        return Some(code);
    }
    let fixtures = FixtureSet::for_submissions(case, selection);
    for _ in 0..MOST_SKIPPED {
        let Some(Ok(latest)) = evaluation else { break };
        let Some(Failure { verdict: Verdict::CompileError, message, .. }) = &latest.rejection
        else {
            break;
        };
        let Some(line) = cells::first_line_cited(message, code.language) else { break };
        let Some(cell) = cells::cell_at(&submission.cells, line) else { break };
        if holds_the_function(&code, cell, &case.contract.signature.entry) {
            break;
        }
        tracing::debug!(cell = cell.number, "skipped a cell that has a syntax error");
        let (number, line) = (cell.number, cell.own_line(line));
        let note = format!("Cell {number} was skipped: its line {line} has a syntax error.");
        code = without(&code, cell);
        submission.notes.push(note);
        *evaluation = Some(engine.evaluate(&fixtures, &code));
        if let Some(Ok(evaluation)) = evaluation {
            engine.add_traces(&fixtures, &code, evaluation);
        }
    }
    Some(code)
}

/// Whether the cell defines the function, and no later cell defines it again.
///
/// Without such a cell there would be no function to grade, or only an earlier draft.
fn holds_the_function(code: &Code, cell: &Cell, entry: &str) -> bool {
    let lines: Vec<&str> = code.source().lines().collect();
    let from_the_cell = lines.get(cell.lines.start - 1..).unwrap_or_default();
    let (own, later) = from_the_cell.split_at(cell.lines.len().min(from_the_cell.len()));
    let python = language::of(Language::Python);
    // The syntax error may be in the very line that names the function.
    let has_the_header = own.iter().any(|line| words(line).take(2).eq(["def", entry]));
    (has_the_header || python.defines(&own.join("\n"), entry))
        && !python.defines(&later.join("\n"), entry)
}

/// The code with empty lines in place of a cell's, so that every other line keeps its number.
fn without(code: &Code, cell: &Cell) -> Code {
    let mut script = String::new();
    for (number, line) in (1..).zip(code.source().lines()) {
        if !cell.lines.contains(&number) {
            script += line;
        }
        script.push('\n');
    }
    Code::new(code.language, script.as_bytes()).with_helpers(&code.home, code.helpers.to_vec())
}
