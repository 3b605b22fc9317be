//! The models' scores, ranked.

use super::{Capped, line};
use crate::report::summary::{Score, Standing};
use crate::results::RunResults;
use crate::results::tally::Failing;

const MODELS_SHOWN: usize = 50;
/// Rows of scores by case, of all the models together.
const CASES_SHOWN: usize = 2_000;

pub type Models = Capped<Model>;

pub struct Model {
    pub overall: Scores,
    pub coverage: String,
    pub errors: usize,
    pub failures: Vec<(usize, &'static str)>,
    /// Why a pass@k is not given.
    pub undefined: Vec<(usize, String)>,
    pub by_language: Vec<Scores>,
    pub by_case: Capped<Scores>,
}

/// A row of a table: a model, or one of its cases or languages.
pub struct Scores {
    pub name: String,
    pub samples: usize,
    pub by_k: Vec<AtK>,
}

pub struct AtK {
    pub pass: Option<f64>,
    pub interval: Option<[f64; 2]>,
    /// The score on the visible fixtures alone, and by how much it is the higher.
    pub visible: Option<(f64, f64)>,
}

impl Models {
    /// In the order of `Standing::ranked`, but without holding every model's standing at once.
    pub fn ranked(run: &RunResults) -> Models {
        let first = |standing: &Standing| {
            standing.score.pass_at_k.values().next().copied().flatten().unwrap_or(-1.0)
        };
        let (mut best, mut of) = (Vec::new(), 0);
        for row in run.tally.rows.iter().filter(|row| row.is_model) {
            let standing = Standing::of(row, &run.plan);
            best.insert(best.partition_point(|other| first(other) >= first(&standing)), standing);
            best.truncate(MODELS_SHOWN);
            of += 1;
        }
        let shown = best.iter().map(|standing| Model::of(standing, CASES_SHOWN / best.len()));
        Capped { shown: shown.collect(), of }
    }
}

impl Model {
    fn of(standing: &Standing, cases: usize) -> Model {
        let mut overall = Scores::of(standing.submitter, &standing.score);
        for (at, interval) in overall.by_k.iter_mut().zip(standing.interval_95.values()) {
            at.interval = *interval;
        }
        let failures = Failing::ALL.iter().map(|(kind, words)| (standing.failures[kind], *words));
        let languages = standing
            .by_language
            .iter()
            .filter(|(name, _)| standing.by_language.len() > 1 || **name != "unspecified");
        Model {
            overall,
            coverage: format!("{} of {}", standing.coverage.cases, standing.coverage.of),
            errors: standing.errors,
            failures: failures.filter(|(count, _)| *count > 0).collect(),
            undefined: standing.undefined.iter().map(|(&k, why)| (k, line(why))).collect(),
            by_language: languages.map(|(name, score)| Scores::of(name, score)).collect(),
            by_case: Capped::of(&standing.by_case, cases, |(case, score)| Scores::of(case, score)),
        }
    }
}

impl Scores {
    fn of(name: &str, score: &Score) -> Scores {
        let at = |(&pass, &visible): (&Option<f64>, &Option<f64>)| AtK {
            pass,
            interval: None,
            visible: visible.zip(pass).map(|(visible, pass)| (visible, visible - pass)),
        };
        let by_k = score.pass_at_k.values().zip(score.visible_pass_at_k.values()).map(at);
        Scores { name: line(name), samples: score.samples, by_k: by_k.collect() }
    }
}
