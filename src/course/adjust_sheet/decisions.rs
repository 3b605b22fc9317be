//! Making the rows of a sheet of adjustments into decisions about one run.

use std::path::Path;

use super::cells;
use super::people::People;
use super::rows::{self, Row, Rows};
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::intake::SelectedCases;
use crate::results::adjustments::{Decision, Subject};
use crate::text;

/// At most this many faulty rows are reported.
const FAULTS_SHOWN: usize = 20;

/// The instructor's sheet, once it has been read.
pub struct AdjustSheet {
    pub decisions: Vec<Decision>,
    /// What the user should know of how the sheet was read.
    pub notes: Vec<String>,
}

/// A decision, and the line that it came from.
struct PlacedDecision {
    line: usize,
    decision: Decision,
}

impl AdjustSheet {
    /// Reads the sheet for a run that grades the `wanted` cases of `people`.
    pub fn read(path: &Path, wanted: SelectedCases, people: &People) -> Result<AdjustSheet, Error> {
        let Rows { rows, unknown_titles } = read_rows(path)?;
        let file = path.display();
        let mut placed: Vec<PlacedDecision> = Vec::new();
        let mut faults = Vec::new();
        for row in &rows {
            match decision_of(row, wanted, people).and_then(|new| agreeing(new, &placed)) {
                Ok(decision) => placed.push(PlacedDecision { line: row.line, decision }),
                Err(why) => faults.push(text::inert_line(&format!("{file}:{}: {why}", row.line))),
            }
        }
        if !faults.is_empty() {
            faults.truncate(FAULTS_SHOWN);
            return Err(Error::Input(faults.join("\n")));
        }

        let decisions: Vec<Decision> = placed.into_iter().map(|placed| placed.decision).collect();
        let mut notes = Vec::new();
        for title in unknown_titles {
            let known = rows::DECISION_COLUMNS.join(", ");
            notes.push(format!("{file}: the column `{title}` is not read; only {known} are"));
        }
        let idle = decisions.iter().filter(|it| !is_graded(it.case.as_deref(), wanted)).count();
        if idle > 0 {
            let rows = text::count(idle, "row");
            notes.push(format!("{file}: left {rows} aside, for cases that are not graded now"));
        }
        Ok(AdjustSheet { decisions, notes })
    }
}

/// Whether the file is a sheet of adjustments in which something has been decided.
pub fn has_decisions(path: &Path) -> bool {
    read_rows(path).is_ok_and(|found| !found.rows.is_empty())
}

fn read_rows(path: &Path) -> Result<Rows, Error> {
    let bytes = files::read(path, Links::Follow, 64 * MIB)
        .map_err(|cause| Error::unreadable(path, cause))?;
    rows::parse(&bytes).map_err(|why| Error::Input(format!("{}: {why}", path.display())))
}

fn decision_of(row: &Row, wanted: SelectedCases, people: &People) -> Result<Decision, String> {
    let case = case_of(row, wanted)?;
    let subject = match (row.submitter.as_str(), row.mistake.as_str()) {
        ("", "") => return Err("the row names no submitter and no mistake; fill in one".to_owned()),
        ("", _) if !row.days_late.is_empty() => {
            return Err(
                "a mistake cannot be late; give `days_late` in a submitter's row".to_owned()
            );
        }
        ("", mistake) => Subject::Mistake(mistake.to_owned()),
        // A sheet may serve a whole term, in which not everyone hands in every assignment.
        (submitter, "") if !is_graded(case.as_deref(), wanted) => {
            Subject::Submitter(submitter.to_owned())
        }
        (submitter, "") => Subject::Submitter(people.find(submitter, &row.who)?.id.to_owned()),
        _ => return Err("the row names both a submitter and a mistake; clear one".to_owned()),
    };
    Ok(Decision {
        subject,
        case,
        score: cells::score(&row.score)?,
        days_late: cells::days(&row.days_late)?,
        comment: if row.comment.is_empty() { None } else { Some(row.comment.clone()) },
    })
}

/// The id of the case that a row is for. None if it is for every case.
fn case_of(row: &Row, wanted: SelectedCases) -> Result<Option<String>, String> {
    if !row.case.is_empty() {
        let case = wanted.suite.case(&row.case).map_err(|unknown| unknown.to_string())?;
        return Ok(Some(case.id.clone()));
    }
    match wanted.cases {
        _ if row.score.is_empty() => Ok(None),
        [only] => Ok(Some(only.id.clone())),
        _ => Err("a score needs a `case`, since several cases are graded".to_owned()),
    }
}

fn is_graded(case_id: Option<&str>, wanted: SelectedCases) -> bool {
    case_id.is_none_or(|id| wanted.cases.iter().any(|case| case.id == id))
}

/// The new decision, unless an earlier one decides the same thing differently.
fn agreeing(new: Decision, earlier: &[PlacedDecision]) -> Result<Decision, String> {
    for PlacedDecision { line, decision } in earlier {
        if !decision.subject.is_the_same_as(&new.subject) || decision.case != new.case {
            continue;
        }
        if differ(decision.score, new.score) {
            return Err(format!("line {line} gives the same work another score; keep one"));
        }
        if differ(decision.days_late, new.days_late) {
            return Err(format!("line {line} gives the same work other `days_late`; keep one"));
        }
    }
    Ok(new)
}

/// Whether both cells are filled, with different values.
fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.is_some() && other.is_some() && one != other
}
