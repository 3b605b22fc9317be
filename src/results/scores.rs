//! A submitter's score in all the ways that it is stated.
//!
//! The structs here are written to `summary.json` as they are, so their fields are format 1.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::adjustments::changes::{self, PointsChange};
use super::failure_kind::FailureKind;
use super::plan::Plan;
use super::sample_counts::SampleCounts;
use super::statistics::{ConfidenceInterval, GroupedValue, interval, mean, pass_at_k};
use super::tally::SubmitterTally;
use super::verdict_counts::VerdictCounts;
use crate::text;
use crate::verdict::Verdict;

/// The key in `by_language` of the samples whose prompt asked for no language.
const UNSPECIFIED: &str = "unspecified";

/// A figure for each k of the plan. It is None where it is undefined.
pub type ByK<T> = BTreeMap<usize, Option<T>>;

/// pass@k, averaged over some of a submitter's units.
#[derive(Serialize)]
pub struct PassRates {
    pub samples: usize,
    pub passed: usize,
    pub pass_at_k: ByK<f64>,
    /// What pass@k would be, had there been no hidden fixtures.
    pub visible_pass_at_k: ByK<f64>,
}

/// All that is stated of one submitter's result.
#[derive(Serialize)]
pub struct SubmitterScores<'a> {
    pub submitter: &'a str,
    pub name: Option<&'a str>,
    pub late: bool,
    pub points: Option<f64>,
    /// The steps from the points that the fixtures gave to `points`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<PointsChange<'a>>,
    #[serde(flatten)]
    pub overall: PassRates,
    /// The confidence interval of each overall pass@k.
    pub interval_95: ByK<ConfidenceInterval>,
    /// Why pass@k is undefined, for each k where it is.
    pub undefined: BTreeMap<usize, String>,
    /// How many groups of cases have samples.
    pub groups: usize,
    pub coverage: CaseCoverage,
    /// How many records are the grader's errors, which count in no score.
    pub errors: usize,
    pub verdicts: VerdictCounts,
    /// How many samples failed in each way. Every kind is listed.
    pub failures: BTreeMap<FailureKind, usize>,
    pub by_case: BTreeMap<&'a str, PassRates>,
    pub by_language: BTreeMap<&'static str, PassRates>,
    /// The rates had each conversation been stopped after a turn. It is empty if no sample has a turn.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub by_turn: BTreeMap<u32, PassRates>,
    /// How many conversations still fail a visible fixture and have turns left, if any sample has a turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<usize>,
}

/// How many of the suite's cases have samples.
#[derive(Serialize)]
pub struct CaseCoverage {
    pub cases: usize,
    pub of: usize,
}

impl PassRates {
    fn of(units: &[SampleCounts], ks: &[usize]) -> PassRates {
        let mut rates = PassRates {
            samples: units.iter().map(|unit| unit.samples).sum(),
            passed: units.iter().map(|unit| unit.passed).sum(),
            pass_at_k: ByK::new(),
            visible_pass_at_k: ByK::new(),
        };
        for &k in ks {
            rates.pass_at_k.insert(k, mean_pass_at_k(units, k, |unit| unit.passed));
            rates.visible_pass_at_k.insert(k, mean_pass_at_k(units, k, |unit| unit.passed_visible));
        }
        rates
    }

    /// By how much the hidden fixtures lower pass@k.
    pub fn hidden_gap(&self, k: usize) -> Option<f64> {
        Some(self.visible_pass_at_k[&k]? - self.pass_at_k[&k]?)
    }
}

/// The mean of pass@k over the units, where `passed` says how many samples of a unit count as
/// passing. It is undefined if there is no unit, or if any unit has fewer than k samples.
pub(super) fn mean_pass_at_k(
    units: &[SampleCounts],
    k: usize,
    passed: fn(&SampleCounts) -> usize,
) -> Option<f64> {
    let mut rates = Vec::new();
    for unit in units {
        rates.push(pass_at_k(unit.samples, passed(unit), k)?);
    }
    mean(&rates)
}

impl<'a> SubmitterScores<'a> {
    pub fn of(row: &'a SubmitterTally, plan: &'a Plan) -> SubmitterScores<'a> {
        let mut by_case: BTreeMap<&str, Vec<SampleCounts>> = BTreeMap::new();
        let mut by_language: BTreeMap<&str, Vec<SampleCounts>> = BTreeMap::new();
        let mut groups = BTreeSet::new();
        for (key, &unit) in &row.units {
            let case = &plan.cases[key.column];
            let language = key.language.map_or(UNSPECIFIED, |language| language.key());
            by_case.entry(&case.id).or_default().push(unit);
            by_language.entry(language).or_default().push(unit);
            groups.insert(&case.group);
        }
        let mut by_turn = BTreeMap::new();
        for turn in 1..=row.turns.turns {
            by_turn.insert(turn, PassRates::of(&row.turns.units_after(turn), &plan.ks));
        }
        let verdicts = row.verdicts();
        SubmitterScores {
            submitter: &row.submitter,
            name: row.name.as_deref(),
            late: row.late,
            points: row.points(&plan.cases),
            adjustments: changes::of(row, &plan.cases),
            overall: PassRates::of(&all_units(row), &plan.ks),
            interval_95: plan.ks.iter().map(|&k| (k, interval_at(k, row, plan))).collect(),
            undefined: reasons_for_undefined(row, plan),
            groups: groups.len(),
            coverage: CaseCoverage { cases: by_case.len(), of: plan.suite_cases },
            errors: verdicts.count(Verdict::Error),
            verdicts,
            failures: failures_of_every_kind(row),
            by_case: rates_of_each(by_case, &plan.ks),
            by_language: rates_of_each(by_language, &plan.ks),
            unfinished: if by_turn.is_empty() { None } else { Some(row.turns.unfinished()) },
            by_turn,
        }
    }

    /// Whether any prompt asked for a language. If none did, `by_language` only repeats `overall`.
    pub fn has_languages(&self) -> bool {
        self.by_language.keys().any(|&language| language != UNSPECIFIED)
    }

    /// The sentence that says how many conversations are unfinished, if any is.
    pub fn unfinished_in_words(&self) -> Option<String> {
        let unfinished = self.unfinished.filter(|&count| count > 0)?;
        Some(format!(
            "{} unfinished: still failing, and stopped before turn {}. Each is scored by its last reply",
            text::count(unfinished, "conversation"),
            self.by_turn.len()
        ))
    }

    /// How the samples failed, each way as in "3 cut off". A way in which none failed is left out.
    pub fn failures_in_words(&self) -> Vec<String> {
        let mut failures = Vec::new();
        for kind in FailureKind::ALL {
            let count = self.failures[&kind];
            if count > 0 {
                failures.push(format!("{count} {}", kind.words()));
            }
        }
        failures
    }
}

fn all_units(row: &SubmitterTally) -> Vec<SampleCounts> {
    row.units.values().copied().collect()
}

fn rates_of_each<'a>(
    units_by_name: BTreeMap<&'a str, Vec<SampleCounts>>,
    ks: &[usize],
) -> BTreeMap<&'a str, PassRates> {
    units_by_name.into_iter().map(|(name, units)| (name, PassRates::of(&units, ks))).collect()
}

/// The confidence interval of a submitter's overall pass@k.
fn interval_at(k: usize, row: &SubmitterTally, plan: &Plan) -> Option<ConfidenceInterval> {
    let mut rates = Vec::new();
    for (key, unit) in &row.units {
        let value = pass_at_k(unit.samples, unit.passed, k)?;
        rates.push(GroupedValue { group: &plan.cases[key.column].group, value });
    }
    Some(interval(&rates)?.clamp(0.0, 1.0))
}

/// For each k whose pass@k is undefined, a sentence that names the case with the fewest samples.
fn reasons_for_undefined(row: &SubmitterTally, plan: &Plan) -> BTreeMap<usize, String> {
    let fewest =
        row.units.iter().map(|(key, unit)| (unit.samples, &plan.cases[key.column].id)).min();
    let mut reasons = BTreeMap::new();
    for &k in &plan.ks {
        let reason = match fewest {
            None => "there are no samples".to_owned(),
            Some((samples, case)) if samples < k => {
                format!("{case} has {samples} of the {k} samples that it needs")
            }
            Some(_) => continue,
        };
        reasons.insert(k, reason);
    }
    reasons
}

fn failures_of_every_kind(row: &SubmitterTally) -> BTreeMap<FailureKind, usize> {
    let mut failures = row.failures.clone();
    for kind in FailureKind::ALL {
        failures.entry(kind).or_insert(0);
    }
    failures
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::code::Language;
    use crate::results::record::Record;
    use crate::results::testing::{asked_in, assert_close, plan, sample, samples, tally};
    use crate::verdict::Verdict::{Error, Invalid, Missing, Pass, Wrong};

    fn scores_as_json(plan: &Plan, records: &[Record]) -> serde_json::Value {
        json!(SubmitterScores::of(&tally(plan, records).rows[0], plan))
    }

    #[test]
    fn each_unit_weighs_the_same_however_many_samples_it_has() {
        let mut plan = plan(&["a", "b", "c"]);
        plan.suite_cases = 5;
        let mut records = [samples("m", "a", 1, 4), samples("m", "b", 2, 2)].concat();
        records.push(sample("m", "b", 2, Error));
        let scores = scores_as_json(&plan, &records);
        assert_eq!(scores["pass_at_k"], json!({"1": 0.625, "2": 0.75}));
        assert_eq!(scores["by_case"]["a"]["pass_at_k"], json!({"1": 0.25, "2": 0.5}));
        assert_eq!([&scores["samples"], &scores["passed"], &scores["errors"]], [6, 3, 1]);
        assert_eq!(scores["coverage"], json!({"cases": 2, "of": 5}));
        assert_eq!(scores["interval_95"], json!({"1": [0.0, 1.0], "2": [0.0, 1.0]}));
        assert_eq!(scores["undefined"], json!({}));
        assert_eq!(scores["points"], 1.25);
    }

    #[test]
    fn too_few_samples_for_one_case_leave_pass_at_k_undefined() {
        let plan = plan(&["a", "b"]);
        let scores =
            scores_as_json(&plan, &[samples("m", "a", 2, 2), samples("m", "b", 0, 1)].concat());
        assert_eq!(scores["pass_at_k"], json!({"1": 0.5, "2": null}));
        assert_eq!(scores["interval_95"]["2"], json!(null));
        assert_eq!(scores["undefined"], json!({"2": "b has 1 of the 2 samples that it needs"}));

        let scores = scores_as_json(&plan, &[sample("m", "a", 0, Missing)]);
        assert_eq!(scores["pass_at_k"], json!({"1": null, "2": null}));
        assert_eq!(scores["undefined"]["1"], "there are no samples");
    }

    #[test]
    fn the_interval_is_over_groups_of_cases() {
        let mut plan = plan(&["a", "b", "c", "d"]);
        let mut records = Vec::new();
        for (case, passed) in [("a", 1), ("b", 2), ("c", 3), ("d", 4)] {
            records.extend(samples("m", case, passed, 5));
        }
        let tally = tally(&plan, &records);
        let scores = SubmitterScores::of(&tally.rows[0], &plan);
        assert_eq!(scores.groups, 4);
        assert_close(scores.interval_95[&1].unwrap().low, 0.08915);

        for case in &mut plan.cases {
            case.group = "all".to_owned();
        }
        let scores = SubmitterScores::of(&tally.rows[0], &plan);
        assert_eq!(scores.groups, 1);
        assert_eq!(scores.interval_95[&1], None);
    }

    #[test]
    fn the_gap_is_what_fails_only_hidden_fixtures() {
        let plan = plan(&["a"]);
        let records = [
            sample("m", "a", 0, Pass),
            Record { hidden_only: true, ..sample("m", "a", 1, Wrong) },
            Record { hidden_only: true, ..sample("m", "a", 2, Wrong) },
            sample("m", "a", 3, Invalid),
        ];
        let tally = tally(&plan, &records);
        let scores = SubmitterScores::of(&tally.rows[0], &plan);
        assert_eq!(scores.overall.visible_pass_at_k[&1], Some(0.75));
        assert_eq!(scores.overall.hidden_gap(1), Some(0.5));
        assert_eq!(scores.failures_in_words(), ["1 no code", "2 hidden fixtures only"]);
        assert_eq!(scores.failures.len(), 7);
        assert!(!scores.has_languages());
    }

    #[test]
    fn each_language_that_was_asked_for_has_its_own_rates() {
        let plan = plan(&["a"]);
        let records =
            [asked_in(Language::C, sample("m", "a", 0, Pass)), sample("m", "a", 1, Wrong)];
        let tally = tally(&plan, &records);
        let scores = SubmitterScores::of(&tally.rows[0], &plan);
        assert!(scores.has_languages());
        assert_eq!(scores.by_language["c"].pass_at_k[&1], Some(1.0));
        assert_eq!(scores.by_language["unspecified"].pass_at_k[&1], Some(0.0));
        assert_eq!(scores.coverage.cases, 1);
    }
}
