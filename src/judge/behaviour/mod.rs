//! Describing what failing code does, in a phrase such as "returns None when `seq` is empty".
//!
//! A phrase says only what is true of every fixture that was run. It may rest on hidden fixtures, so
//! it is for whoever holds the suite, and never for a submitter.

#[cfg(test)]
mod tests;
mod trial;
mod trigger;
mod wrong_result;

use self::trial::Trial;
use super::evaluation::{Evaluation, Visibility};
use super::outcome::Outcome;
use super::selection::Selection;
use crate::suite::{Case, Expected, Fixture};
use crate::text;
use crate::verdict::Verdict;

/// How many ways of failing a phrase spells out. Any others are only counted.
const WAYS_DESCRIBED: usize = 2;
/// The way of a result that is wrong. Where such results have a pattern, that is said instead.
const WRONG_RESULT: &str = "returns a wrong value";

/// What the code of an evaluation does wrong. None if it passes, or did not compile or load.
pub fn describe_behaviour(
    case: &Case,
    selection: Selection,
    evaluation: &Evaluation,
) -> Option<String> {
    if evaluation.verdict() == Verdict::Pass {
        return None;
    }
    if evaluation.rejection.is_some() {
        return evaluation.crash_on_loading().map(|kind| format!("{kind} while it loads"));
    }
    let trials = trials(case, selection, evaluation);
    let mut ways = Vec::new();
    for way in trials.iter().filter_map(|trial| trial.way.as_deref()) {
        if !ways.contains(&way) {
            ways.push(way);
        }
    }
    if evaluation.stopped_early {
        let way = ways.first()?;
        let deed = deed(case, way, &failing(&trials, way));
        return Some(format!(
            "{} on the first fixture that it fails",
            deed.as_deref().unwrap_or(way)
        ));
    }

    let (described, others) = ways.split_at(ways.len().min(WAYS_DESCRIBED));
    let mut parts: Vec<String> = described.iter().map(|way| describe(case, way, &trials)).collect();
    let other_failures: usize = others.iter().map(|way| failing(&trials, way).len()).sum();
    if other_failures > 0 {
        parts.push(format!("fails {other_failures} more in other ways"));
    }
    Some(parts.join(", and "))
}

/// The fixtures that were run: the visible ones, and then the hidden ones.
fn trials<'a>(case: &'a Case, selection: Selection, evaluation: &'a Evaluation) -> Vec<Trial<'a>> {
    let mut trials = Vec::new();
    for (visibility, fixtures, outcomes) in [
        (Visibility::Visible, Vec::from_iter(selection.visible(case)), &evaluation.visible),
        (Visibility::Hidden, Vec::from_iter(selection.hidden(case)), &evaluation.hidden),
    ] {
        let mut crash_kinds = evaluation.crash_kinds(visibility).into_iter();
        for (fixture, outcome) in fixtures.into_iter().zip(outcomes) {
            let way = match outcome.verdict() {
                _ if *outcome == Outcome::Unrun => continue,
                Verdict::Pass => None,
                Verdict::Crash => crash_kinds.next(),
                _ => Some(way_without_a_crash(fixture, outcome).to_owned()),
            };
            trials.push(Trial { fixture, outcome, visibility, way });
        }
    }
    trials
}

fn way_without_a_crash(fixture: &Fixture, outcome: &Outcome) -> &'static str {
    match outcome.verdict() {
        Verdict::Timeout => "times out",
        Verdict::Memory => "runs out of memory",
        Verdict::Forbidden => "does something forbidden",
        _ if matches!(fixture.expected, Expected::Error(_)) => "gives no error",
        _ if !outcome.returned() => "returns something that does not fit the result's type",
        _ => WRONG_RESULT,
    }
}

/// The trials that failed in this way.
fn failing<'a>(trials: impl IntoIterator<Item = &'a Trial<'a>>, way: &str) -> Vec<&'a Trial<'a>> {
    trials.into_iter().filter(|trial| trial.way.as_deref() == Some(way)).collect()
}

/// What the code did in these trials, which all failed in one way. None if they are wrong results
/// with no pattern.
fn deed(case: &Case, way: &str, failed: &[&Trial]) -> Option<String> {
    if way == WRONG_RESULT { wrong_result::pattern(case, failed) } else { Some(way.to_owned()) }
}

/// Says what the code did where it failed in this way, and on which fixtures.
fn describe(case: &Case, way: &str, trials: &[Trial]) -> String {
    let (failed, others): (Vec<&Trial>, Vec<&Trial>) =
        trials.iter().partition(|trial| trial.way.as_deref() == Some(way));
    if others.is_empty() {
        if let Some(deed) = deed(case, way, &failed) {
            // After two timeouts, no more fixtures are run.
            let place = if failed[0].outcome.verdict() == Verdict::Timeout {
                "every fixture that was run"
            } else {
                "every input"
            };
            return format!("{deed} on {place}");
        }
    } else if let Some(trigger) = trigger::find(&case.contract.signature.args, &failed, &others) {
        return format!("{} when {trigger}", deed(case, way, &failed).as_deref().unwrap_or(way));
    }
    describe_by_count(case, way, trials, failed[0].visibility)
}

/// Says what the code did, and on how many of the visible fixtures or of the hidden ones.
fn describe_by_count(case: &Case, way: &str, trials: &[Trial], visibility: Visibility) -> String {
    let counted: Vec<&Trial> = trials.iter().filter(|it| it.visibility == visibility).collect();
    let failed = failing(counted.iter().copied(), way);
    let noun = match visibility {
        _ if counted.len() == trials.len() => "fixture",
        Visibility::Visible => "visible fixture",
        Visibility::Hidden => "hidden fixture",
    };
    let place = if failed.len() == counted.len() {
        format!("every {noun}")
    } else {
        format!("{} of {}", failed.len(), text::count(counted.len(), noun))
    };
    format!("{} on {place}", deed(case, way, &failed).as_deref().unwrap_or(way))
}
