//! The part of the page that ranks the models and breaks their scores down.

use super::capped::Capped;
use super::wording::{line, prose};
use crate::results::scores::{PassRates, SubmitterScores};
use crate::results::standings::{Standing, leads, standings};
use crate::results::statistics::ConfidenceInterval;
use crate::results::{Plan, RunResults};

const MODELS_SHOWN: usize = 50;
/// How many rows of scores by case are shown, of all the models together.
const CASES_SHOWN: usize = 2_000;

/// What the page shows of all the models.
pub struct ModelSection {
    /// The best of them, in order.
    pub cards: Capped<ModelCard>,
    pub has_unequal_coverage: bool,
    /// A sentence on each model's lead over the next.
    pub leads: Vec<String>,
}

/// What the page shows of one model.
pub struct ModelCard {
    pub rank: Option<usize>,
    /// Whether it has other cases or languages than the model above it.
    pub starts_a_league: bool,
    pub overall: ScoreRow,
    /// How many of the suite's cases it has samples for, as in "3 of 12".
    pub coverage: String,
    pub errors: usize,
    /// How its samples failed, each as in "3 cut off".
    pub failures: Vec<String>,
    pub undefined: Vec<UndefinedScore>,
    /// The sentence on its unfinished conversations, if it has any.
    pub unfinished: Option<String>,
    pub by_turn: Vec<ScoreRow>,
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

impl ModelSection {
    pub fn of(run: &RunResults) -> ModelSection {
        let all = standings(&run.tally, &run.plan);
        let shown = &all[..all.len().min(MODELS_SHOWN)];
        let cases_each = CASES_SHOWN / shown.len().max(1);
        let mut cards = Vec::new();
        let mut league = 0;
        for standing in shown {
            let mut card = ModelCard::of(standing, &run.plan, cases_each);
            card.starts_a_league = standing.league != league;
            league = standing.league;
            cards.push(card);
        }
        ModelSection {
            cards: Capped { shown: cards, total: all.len() },
            has_unequal_coverage: all.iter().any(|standing| standing.league > 0),
            leads: leads(shown, &run.plan).iter().map(|lead| prose(lead)).collect(),
        }
    }
}

impl ModelCard {
    fn of(standing: &Standing, plan: &Plan, cases_shown: usize) -> ModelCard {
        let model = SubmitterScores::of(standing.model, plan);
        let mut overall = ScoreRow::of(model.submitter, &model.overall);
        for score in &mut overall.by_k {
            score.interval = model.interval_95[&score.k];
        }
        let mut undefined = Vec::new();
        for (&k, why) in &model.undefined {
            undefined.push(UndefinedScore { k, why: line(why) });
        }
        let mut by_turn = Vec::new();
        for (turn, rates) in &model.by_turn {
            by_turn.push(ScoreRow::of(&format!("after turn {turn}"), rates));
        }
        let mut by_language = Vec::new();
        if model.has_languages() {
            for (language, rates) in &model.by_language {
                by_language.push(ScoreRow::of(language, rates));
            }
        }
        ModelCard {
            rank: standing.rank,
            starts_a_league: false,
            overall,
            coverage: format!("{} of {}", model.coverage.cases, model.coverage.of),
            errors: model.errors,
            failures: model.failures_in_words(),
            undefined,
            unfinished: model.unfinished_in_words(),
            by_turn,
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
