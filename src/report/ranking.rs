//! The models' scores on a terminal: a table that ranks them, and then a section on each.

use super::style::{self, BOLD, DIM, PLAIN, StyledText, paint, styled};
use crate::results::RunResults;
use crate::results::scores::{PassRates, SubmitterScores};
use crate::results::standings::{Standing, leads, standings};
use crate::results::statistics::ConfidenceInterval;
use crate::text;

/// With more cases than this, the scores by case are left to `summary.json`.
const CASES_SHOWN: usize = 40;
/// Models' names are long and often differ only at their ends, so only an absurd one is cut.
const NAME_WIDTH: usize = 200;

/// What is said where the models do not all have samples for the same cases and languages.
pub const UNEQUAL_COVERAGE: &str = "Only models that answered the same cases, in the same languages, \
    are ranked against each other. To compare two on what they share, use compare --models A,B.";

/// The scores of the run's models. It is empty if there are none.
pub fn render(run: &RunResults) -> String {
    let RunResults { plan, tally, .. } = run;
    let standings = standings(tally, plan);
    if standings.is_empty() {
        return String::new();
    }
    let models: Vec<SubmitterScores> =
        standings.iter().map(|standing| SubmitterScores::of(standing.model, plan)).collect();
    let mut page = ranking_table(&standings, &models, &plan.ks);
    if standings.iter().any(|standing| standing.league > 0) {
        page += &format!("{UNEQUAL_COVERAGE}\n");
    }
    for lead in leads(&standings, plan) {
        page += &format!("{}\n", text::inert_line(&lead));
    }
    for model in &models {
        page.push('\n');
        page += &breakdown_table(model, &plan.ks);
        page += &text::indent(&text::inert(&notes(model).join("\n")), 2);
    }
    let key = format!(
        "Brackets hold a 95% t-interval over groups. \
         Scores compare where the suite's hash is the same: {:.16}",
        plan.suite_sha256
    );
    format!("{page}\n{}\n", paint(DIM, &key))
}

/// A row for each model, with its overall scores. An empty line comes between two leagues.
fn ranking_table(standings: &[Standing], models: &[SubmitterScores], ks: &[usize]) -> String {
    let mut header = vec![styled(BOLD, ""), styled(BOLD, "model")];
    header.extend(score_titles(ks));
    header.push(styled(BOLD, "cases"));
    let mut rows = vec![header];
    let mut league = 0;
    for (standing, model) in standings.iter().zip(models) {
        if standing.league != league {
            league = standing.league;
            rows.push(Vec::new());
        }
        let mut row = vec![
            styled(DIM, standing.rank.map_or("-".to_owned(), |rank| rank.to_string())),
            styled(PLAIN, text::shorten(model.submitter, NAME_WIDTH)),
            styled(PLAIN, model.overall.samples.to_string()),
        ];
        for &k in ks {
            row.extend(cells_at_k(&model.overall, k, model.interval_95[&k]));
        }
        row.push(styled(PLAIN, format!("{} of {}", model.coverage.cases, model.coverage.of)));
        rows.push(row);
    }
    style::align(&rows)
}

/// One model's scores, with a row for each case, each language and each turn.
fn breakdown_table(model: &SubmitterScores, ks: &[usize]) -> String {
    let mut header = vec![styled(BOLD, text::shorten(model.submitter, NAME_WIDTH))];
    header.extend(score_titles(ks));
    let mut rows = vec![header];
    if model.by_case.len() <= CASES_SHOWN {
        for (case, rates) in &model.by_case {
            rows.push(breakdown_row(format!("  {case}"), rates, ks));
        }
    }
    if model.has_languages() {
        for (language, rates) in &model.by_language {
            rows.push(breakdown_row(format!("  in {language}"), rates, ks));
        }
    }
    for (turn, rates) in &model.by_turn {
        rows.push(breakdown_row(format!("  after turn {turn}"), rates, ks));
    }
    if rows.len() == 1 {
        // With no rows, the model's name needs no titles after it.
        rows[0].truncate(1);
    }
    style::align(&rows)
}

fn breakdown_row(title: String, rates: &PassRates, ks: &[usize]) -> Vec<StyledText> {
    let mut row = vec![styled(PLAIN, title), styled(PLAIN, rates.samples.to_string())];
    for &k in ks {
        row.extend(cells_at_k(rates, k, None));
    }
    row
}

fn score_titles(ks: &[usize]) -> Vec<StyledText> {
    let mut titles = vec![styled(BOLD, "samples")];
    for k in ks {
        titles.push(styled(BOLD, format!("pass@{k}")));
        titles.push(styled(BOLD, "visible only"));
    }
    titles
}

/// The two cells for one k: pass@k with its interval, and pass@k on the visible fixtures alone.
fn cells_at_k(
    rates: &PassRates,
    k: usize,
    interval: Option<ConfidenceInterval>,
) -> [StyledText; 2] {
    let mut pass = rate_or_null(rates.pass_at_k[&k]);
    if let Some(ConfidenceInterval { low, high }) = interval {
        pass += &format!(" [{low:.2}, {high:.2}]");
    }
    [styled(PLAIN, pass), styled(DIM, rate_or_null(rates.visible_pass_at_k[&k]))]
}

fn rate_or_null(rate: Option<f64>) -> String {
    match rate {
        Some(rate) => format!("{rate:.3}"),
        None => "null".to_owned(),
    }
}

/// The lines under a model's table: how its samples failed, and what its scores leave out.
fn notes(model: &SubmitterScores) -> Vec<String> {
    let failures = model.failures_in_words();
    let mut notes = Vec::new();
    if !failures.is_empty() {
        notes.push(format!("Failed: {}", failures.join(", ")));
    }
    notes.extend(model.unfinished_in_words());
    for (k, why) in &model.undefined {
        notes.push(format!("pass@{k} is null: {why}"));
    }
    if model.errors > 0 {
        let errors = text::count(model.errors, "error");
        notes.push(format!("{errors} of the grader's, left out of every score"));
    }
    notes
}
