//! The part of the page that ranks the models and breaks their scores down.

use super::capped::Capped;
use super::wording::line;
use crate::results::RunResults;
use crate::results::scores::{PassRates, SubmitterScores, ranked_models};
use crate::results::statistics::ConfidenceInterval;

const MODELS_SHOWN: usize = 50;
/// How many rows of scores by case are shown, of all the models together.
const CASES_SHOWN: usize = 2_000;

/// What the page shows of one model.
pub struct ModelCard {
    pub overall: ScoreRow,
    /// How many of the suite's cases it has samples for, as in "3 of 12".
    pub coverage: String,
    pub errors: usize,
    /// How its samples failed, each as in "3 cut off".
    pub failures: Vec<String>,
    pub undefined: Vec<UndefinedScore>,
    pub by_language: Vec<ScoreRow>,
    pub by_case: Capped<ScoreRow>,
}

/// A pass@k that cannot be given.
pub struct UndefinedScore {
    pub k: usize,
    pub why: String,
}

/// A row of a table of scores. It is for a model, or for one of a model's cases or languages.
pub struct ScoreRow {
    pub name: String,
    pub samples: usize,
    pub by_k: Vec<ScoreAtK>,
}

pub struct ScoreAtK {
    pub k: usize,
    pub pass: Option<f64>,
    pub interval: Option<ConfidenceInterval>,
    pub visible: Option<VisibleScore>,
}

/// pass@k on the visible fixtures alone.
pub struct VisibleScore {
    pub pass: f64,
    /// By how much it is higher than pass@k on all fixtures.
    pub gap: f64,
}

/// The best of the run's models, in order.
pub fn cards(run: &RunResults) -> Capped<ModelCard> {
    let ranked = ranked_models(&run.tally, &run.plan);
    let cases_each = CASES_SHOWN / ranked.len().clamp(1, MODELS_SHOWN);
    Capped::of(ranked, MODELS_SHOWN, |row| {
        ModelCard::of(&SubmitterScores::of(row, &run.plan), cases_each)
    })
}

impl ModelCard {
    fn of(model: &SubmitterScores, cases_shown: usize) -> ModelCard {
        let mut overall = ScoreRow::of(model.submitter, &model.overall);
        for score in &mut overall.by_k {
            score.interval = model.interval_95[&score.k];
        }
        let mut undefined = Vec::new();
        for (&k, why) in &model.undefined {
            undefined.push(UndefinedScore { k, why: line(why) });
        }
        let mut by_language = Vec::new();
        if model.has_languages() {
            for (language, rates) in &model.by_language {
                by_language.push(ScoreRow::of(language, rates));
            }
        }
        ModelCard {
            overall,
            coverage: format!("{} of {}", model.coverage.cases, model.coverage.of),
            errors: model.errors,
            failures: model.failures_in_words(),
            undefined,
            by_language,
            by_case: Capped::of(&model.by_case, cases_shown, |(id, rates)| ScoreRow::of(id, rates)),
        }
    }
}

impl ScoreRow {
    /// A row with no intervals.
    fn of(name: &str, rates: &PassRates) -> ScoreRow {
        let mut by_k = Vec::new();
        for (&k, &pass) in &rates.pass_at_k {
            by_k.push(ScoreAtK { k, pass, interval: None, visible: VisibleScore::of(rates, k) });
        }
        ScoreRow { name: line(name), samples: rates.samples, by_k }
    }
}

impl VisibleScore {
    fn of(rates: &PassRates, k: usize) -> Option<VisibleScore> {
        Some(VisibleScore { pass: rates.visible_pass_at_k[&k]?, gap: rates.hidden_gap(k)? })
    }
}
