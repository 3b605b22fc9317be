//! What was adjusted for one submitter, from what, and why, in the words that every output uses.

use std::fmt;

use serde::Serialize;

use super::adjustment::Adjustment;
use crate::results::plan::CaseInfo;
use crate::results::tally::{CaseTally, SubmitterTally};
use crate::text::{self, number, percent};

/// One step from the points that the fixtures gave to those that count. A comment is a step that
/// changes no points. `summary.json` has these fields. The submitter may be told all of it.
#[derive(Debug, PartialEq, Serialize)]
pub struct PointsChange<'a> {
    /// None if the step is for all of the run's cases.
    pub case: Option<&'a str>,
    /// The points before and after the step. They are None where the grader's error leaves them
    /// unknown.
    pub from: Option<f64>,
    pub to: Option<f64>,
    pub why: String,
}

/// One of a submitter's cases that has an adjustment.
struct AdjustedCase<'a> {
    case: &'a CaseInfo,
    cell: &'a CaseTally,
    adjustment: &'a Adjustment,
}

/// The submitter's steps: the scores that were given, then lateness, then the comments.
pub fn of<'a>(row: &'a SubmitterTally, cases: &'a [CaseInfo]) -> Vec<PointsChange<'a>> {
    let mut adjusted = Vec::new();
    for (cell, case) in row.cells.iter().zip(cases) {
        if let Some(adjustment) = &cell.adjustment {
            adjusted.push(AdjustedCase { case, cell, adjustment });
        }
    }
    let mut changes: Vec<PointsChange> = adjusted.iter().filter_map(given_score).collect();
    changes.extend(join_common(adjusted.iter().filter_map(lateness).collect(), cases.len()));
    changes.extend(join_common(adjusted.iter().flat_map(comments).collect(), cases.len()));
    changes
}

/// The submitter's steps as one line. It is empty if nothing was adjusted.
pub fn in_one_line(row: &SubmitterTally, cases: &[CaseInfo]) -> String {
    let steps: Vec<String> = of(row, cases).iter().map(ToString::to_string).collect();
    steps.join(" | ")
}

fn given_score<'a>(adjusted: &AdjustedCase<'a>) -> Option<PointsChange<'a>> {
    let AdjustedCase { case, cell, adjustment } = adjusted;
    Some(PointsChange {
        case: Some(&case.id),
        from: cell.points_from_fixtures(case),
        to: cell.points_before_penalty(case),
        why: why_given(adjustment)?,
    })
}

fn lateness<'a>(adjusted: &AdjustedCase<'a>) -> Option<PointsChange<'a>> {
    let AdjustedCase { case, cell, adjustment } = adjusted;
    Some(PointsChange {
        case: Some(&case.id),
        from: cell.points_before_penalty(case),
        to: cell.points(case),
        why: why_late(adjustment)?,
    })
}

fn comments<'a>(adjusted: &AdjustedCase<'a>) -> Vec<PointsChange<'a>> {
    let points = adjusted.cell.points(adjusted.case);
    let mut changes = Vec::new();
    for comment in &adjusted.adjustment.comments {
        let case = Some(adjusted.case.id.as_str());
        changes.push(PointsChange { case, from: points, to: points, why: quote(comment) });
    }
    changes
}

/// One record's adjustment as one line, in scores from 0 to 1. `score` is what the fixtures gave.
pub fn of_record(score: Option<f64>, adjustment: &Adjustment) -> String {
    let why = reasons(adjustment).join("; ");
    PointsChange { case: None, from: score, to: adjustment.score, why }.to_string()
}

/// All the reasons for one record's adjustment.
pub fn reasons(adjustment: &Adjustment) -> Vec<String> {
    let mut reasons: Vec<String> = why_given(adjustment).into_iter().collect();
    reasons.extend(why_late(adjustment));
    reasons.extend(adjustment.comments.iter().map(|comment| quote(comment)));
    reasons
}

fn why_given(adjustment: &Adjustment) -> Option<String> {
    let share = percent(adjustment.given?);
    let for_what = if adjustment.mistake.is_some() { " for this mistake" } else { "" };
    Some(format!("the instructor gives {share}{for_what}"))
}

fn why_late(adjustment: &Adjustment) -> Option<String> {
    if !adjustment.concerns_lateness() {
        return None;
    }
    let Adjustment { days_late, days_reported, late_penalty, .. } = *adjustment;
    let mut why = how_late(days_late);
    if days_late != days_reported {
        why = format!("the instructor counts the work as {why}");
        if days_reported > 0 {
            why += &format!(", and not {}", how_late(days_reported));
        }
    }
    if days_late > 0 && late_penalty > 0.0 {
        why += &format!(", at {} a day", percent(late_penalty));
    }
    Some(why)
}

pub(super) fn how_late(days: u32) -> String {
    if days == 0 {
        return "on time".to_owned();
    }
    format!("{} late", text::count(days as usize, "day"))
}

fn quote(comment: &str) -> String {
    format!("the instructor says: {comment}")
}

/// Joins the steps that each of the run's cases has, for one reason, into a step for them all.
fn join_common(changes: Vec<PointsChange>, case_count: usize) -> Vec<PointsChange> {
    let mut by_reason: Vec<Vec<PointsChange>> = Vec::new();
    for change in changes {
        match by_reason.iter_mut().find(|alike| alike[0].why == change.why) {
            Some(alike) => alike.push(change),
            None => by_reason.push(vec![change]),
        }
    }
    let mut joined = Vec::new();
    for alike in by_reason {
        if alike.len() < case_count {
            joined.extend(alike);
            continue;
        }
        joined.push(PointsChange {
            case: None,
            from: alike.iter().map(|change| change.from).sum(),
            to: alike.iter().map(|change| change.to).sum(),
            why: alike[0].why.clone(),
        });
    }
    joined
}

impl fmt::Display for PointsChange<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(case) = self.case {
            write!(f, "{case}: ")?;
        }
        let why = &self.why;
        match self.to {
            Some(to) if self.from != self.to => {
                let from = self.from.map_or("no mark".to_owned(), number);
                write!(f, "{from} becomes {} ({why})", number(to))
            }
            _ => f.write_str(why),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::results::adjustments::{Adjustments, Decision, Subject};
    use crate::results::testing::{decision, plan, record, tally};
    use crate::verdict::Verdict;

    fn ada() -> Decision {
        decision(Subject::Submitter("ada".to_owned()))
    }

    /// The steps for ada, who passes `a`, has `verdict` for `b`, which is worth 2, and is 2 days late.
    fn steps(verdict: Verdict, decisions: Vec<Decision>) -> Vec<String> {
        let days_by_gradebook = BTreeMap::from([("ada".to_owned(), 2)]);
        let adjustments = Adjustments {
            decisions,
            late_penalty: 0.1,
            days_by_gradebook,
            ..Adjustments::default()
        };
        let mut plan = plan(&["a", "b"]);
        plan.cases[1].weight = 2.0;
        let mut records = [record("ada", "a", Verdict::Pass), record("ada", "b", verdict)];
        for record in &mut records {
            adjustments.apply(record);
        }
        let tally = tally(&plan, &records);
        of(&tally.rows[0], &plan.cases).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn each_step_starts_from_the_points_that_the_last_left() {
        let comment = Some("Only the sign".to_owned());
        let score = Decision { case: Some("b".to_owned()), score: Some(0.75), comment, ..ada() };
        let expected = [
            "b: 0 becomes 1.5 (the instructor gives 75%)",
            "2.5 becomes 2 (2 days late, at 10% a day)",
            "b: the instructor says: Only the sign",
        ];
        assert_eq!(steps(Verdict::Wrong, vec![score]), expected);
    }

    #[test]
    fn what_holds_for_every_case_is_said_once() {
        let extension = Decision { days_late: Some(0), comment: Some("Ill".to_owned()), ..ada() };
        let expected = [
            "the instructor counts the work as on time, and not 2 days late",
            "the instructor says: Ill",
        ];
        assert_eq!(steps(Verdict::Wrong, vec![extension]), expected);
    }

    #[test]
    fn the_graders_error_is_no_zero_before_or_after() {
        assert_eq!(steps(Verdict::Error, vec![]), ["2 days late, at 10% a day"]);
        let score = Decision { case: Some("b".to_owned()), score: Some(1.0), ..ada() };
        assert_eq!(
            steps(Verdict::Error, vec![score])[0],
            "b: no mark becomes 2 (the instructor gives 100%)"
        );
    }
}
