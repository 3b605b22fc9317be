//! `summary.json`: each submitter's score, in all the ways that it is stated.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;

use crate::results::statistics::{interval, mean, pass_at_k};
use crate::results::tally::{Failing, Row, Unit, total};
use crate::results::{FORMAT, Plan, RunResults};
use crate::verdict::Verdict;

pub type ByK<T> = BTreeMap<usize, Option<T>>;

/// pass@k over some of a submitter's units.
#[derive(Serialize)]
pub struct Score {
    pub samples: usize,
    pub passed: usize,
    pub pass_at_k: ByK<f64>,
    /// The same, had there been no hidden fixtures.
    pub visible_pass_at_k: ByK<f64>,
}

#[derive(Serialize)]
pub struct Standing<'a> {
    pub submitter: &'a str,
    pub name: Option<&'a str>,
    pub late: bool,
    pub points: Option<f64>,
    #[serde(flatten)]
    pub score: Score,
    pub interval_95: ByK<[f64; 2]>,
    /// Why a pass@k is null.
    pub undefined: BTreeMap<usize, String>,
    pub groups: usize,
    pub coverage: Coverage,
    pub errors: usize,
    pub verdicts: BTreeMap<Verdict, usize>,
    pub failures: BTreeMap<Failing, usize>,
    pub by_case: BTreeMap<&'a str, Score>,
    pub by_language: BTreeMap<&'static str, Score>,
}

#[derive(Serialize)]
pub struct Coverage {
    pub cases: usize,
    pub of: usize,
}

impl Score {
    fn of(units: &[Unit], ks: &[usize]) -> Score {
        let at = |k: usize, passed: fn(&Unit) -> usize| {
            let each: Option<Vec<f64>> =
                units.iter().map(|unit| pass_at_k(unit.samples, passed(unit), k)).collect();
            (k, each.and_then(|each| mean(each.into_iter())))
        };
        Score {
            samples: units.iter().map(|unit| unit.samples).sum(),
            passed: units.iter().map(|unit| unit.passed).sum(),
            pass_at_k: ks.iter().map(|&k| at(k, |unit| unit.passed)).collect(),
            visible_pass_at_k: ks.iter().map(|&k| at(k, |unit| unit.passed_visible)).collect(),
        }
    }
}

impl<'a> Standing<'a> {
    pub fn of(row: &'a Row, plan: &'a Plan) -> Standing<'a> {
        let mut by_case: BTreeMap<&str, Vec<Unit>> = BTreeMap::new();
        let mut by_language: BTreeMap<&'static str, Vec<Unit>> = BTreeMap::new();
        for (&(column, language), &unit) in &row.units {
            by_case.entry(&plan.cases[column].id).or_default().push(unit);
            by_language
                .entry(language.map_or("unspecified", |language| language.key()))
                .or_default()
                .push(unit);
        }
        let group = |column: usize| plan.cases[column].group.as_str();
        let interval_at = |k: usize| {
            let each = row.units.iter().map(|(&(column, _), unit)| {
                Some((group(column), pass_at_k(unit.samples, unit.passed, k)?))
            });
            Some(interval(&each.collect::<Option<Vec<_>>>()?)?.map(|end| end.clamp(0.0, 1.0)))
        };
        let fewest = row
            .units
            .iter()
            .map(|((column, _), unit)| (unit.samples, &plan.cases[*column].id))
            .min();
        let undefined = |&k: &usize| match fewest {
            Some((samples, case)) => (samples < k)
                .then(|| (k, format!("{case} has {samples} of the {k} samples that it needs"))),
            None => Some((k, "there are no samples".to_owned())),
        };
        let verdicts = total(&row.cells);
        Standing {
            submitter: &row.submitter,
            name: row.name.as_deref(),
            late: row.late,
            points: row.points(&plan.cases),
            score: Score::of(&row.units.values().copied().collect::<Vec<_>>(), &plan.ks),
            interval_95: plan.ks.iter().map(|&k| (k, interval_at(k))).collect(),
            undefined: plan.ks.iter().filter_map(undefined).collect(),
            groups: row
                .units
                .keys()
                .map(|&(column, _)| group(column))
                .collect::<BTreeSet<_>>()
                .len(),
            coverage: Coverage { cases: by_case.len(), of: plan.suite_cases },
            errors: verdicts.get(&Verdict::Error).copied().unwrap_or(0),
            verdicts,
            failures: Failing::ALL
                .iter()
                .map(|(kind, _)| (*kind, row.failings.get(kind).copied().unwrap_or(0)))
                .collect(),
            by_case: by_case
                .into_iter()
                .map(|(case, units)| (case, Score::of(&units, &plan.ks)))
                .collect(),
            by_language: by_language
                .into_iter()
                .map(|(language, units)| (language, Score::of(&units, &plan.ks)))
                .collect(),
        }
    }

    /// The models of a run, best first, by the lowest k.
    pub fn ranked(run: &'a RunResults) -> Vec<Standing<'a>> {
        let models = run.tally.rows.iter().filter(|row| row.is_model);
        let mut all: Vec<Standing> = models.map(|row| Standing::of(row, &run.plan)).collect();
        let first = |standing: &Standing| {
            standing.score.pass_at_k.values().next().copied().flatten().unwrap_or(-1.0)
        };
        all.sort_by(|a, b| first(b).total_cmp(&first(a)));
        all
    }
}

pub fn write(run: &RunResults, to: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Summary<'a> {
        format: u32,
        grader: &'static str,
        suite_sha256: &'a str,
        max_points: f64,
        verdicts: BTreeMap<Verdict, usize>,
        cases: Vec<serde_json::Value>,
        needs_a_person: Vec<crate::results::Attention<'a>>,
        submitters: Vec<Standing<'a>>,
    }
    let RunResults { plan, tally, .. } = run;
    let cases = plan.cases.iter().enumerate().map(|(column, case)| {
        let verdicts = total(tally.rows.iter().map(|row| &row.cells[column]));
        serde_json::json!({"case": case.id, "group": case.group, "weight": case.weight, "sha256": case.sha256, "verdicts": verdicts})
    });
    let summary = Summary {
        format: FORMAT,
        grader: env!("CARGO_PKG_VERSION"),
        suite_sha256: &plan.suite_sha256,
        max_points: plan.max_points(),
        verdicts: tally.verdicts(),
        cases: cases.collect(),
        needs_a_person: run.attention(),
        submitters: tally.rows.iter().map(|row| Standing::of(row, plan)).collect(),
    };
    serde_json::to_writer_pretty(&mut *to, &summary)?;
    writeln!(to)
}
