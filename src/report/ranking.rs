//! The models' scores on a terminal.

use anstyle::Style;

use super::style::{self, BOLD, DIM, paint};
use super::summary::{Score, Standing};
use crate::results::RunResults;
use crate::results::tally::Failing;
use crate::text;

const PLAIN: Style = Style::new();
/// With more cases than this, the scores by case are left to `summary.json`.
const CASES_SHOWN: usize = 40;

pub fn render(run: &RunResults) -> String {
    let (models, ks) = (Standing::ranked(run), &run.plan.ks);
    if models.is_empty() {
        return String::new();
    }
    let titles = |first: &[&str], last: &[&str]| -> Vec<(Style, String)> {
        let each = ks.iter().flat_map(|k| [format!("pass@{k}"), "visible only".to_owned()]);
        let own =
            |titles: &[&str]| titles.iter().map(|&title| title.to_owned()).collect::<Vec<_>>();
        own(first).into_iter().chain(each).chain(own(last)).map(|title| (BOLD, title)).collect()
    };
    let scores = |score: &Score| -> Vec<(Style, String)> {
        ks.iter()
            .flat_map(|k| {
                [(PLAIN, share(score.pass_at_k[k])), (DIM, share(score.visible_pass_at_k[k]))]
            })
            .collect()
    };
    let mut table = vec![titles(&["", "model", "samples"], &["cases"])];
    for (rank, model) in (1..).zip(&models) {
        let mut row = vec![
            (DIM, format!("{rank}")),
            (PLAIN, text::shorten(model.submitter, 48).into_owned()),
            (PLAIN, model.score.samples.to_string()),
        ];
        let mut cells = scores(&model.score);
        for (cell, k) in cells.iter_mut().step_by(2).zip(ks) {
            cell.1
                .extend(model.interval_95[k].map(|[low, high]| format!(" [{low:.2}, {high:.2}]")));
        }
        row.extend(cells);
        row.push((PLAIN, format!("{} of {}", model.coverage.cases, model.coverage.of)));
        table.push(row);
    }
    let mut page = style::grid(&table);
    for model in &models {
        let mut rows = vec![titles(&[&text::shorten(model.submitter, 48), "samples"], &[])];
        let cases = model.by_case.iter().filter(|_| model.by_case.len() <= CASES_SHOWN);
        let languages = model
            .by_language
            .iter()
            .filter(|(name, _)| model.by_language.len() > 1 || **name != "unspecified");
        let parts = cases
            .map(|(case, score)| (format!("  {case}"), score))
            .chain(languages.map(|(name, score)| (format!("  in {name}"), score)));
        rows.extend(parts.map(|(name, score)| {
            [vec![(PLAIN, name), (PLAIN, score.samples.to_string())], scores(score)].concat()
        }));
        page += &format!("\n{}", style::grid(&rows));
        let failures = Failing::ALL.iter().filter(|(kind, _)| model.failures[kind] > 0);
        let failures: Vec<String> =
            failures.map(|(kind, words)| format!("{} {words}", model.failures[kind])).collect();
        let mut notes: Vec<String> = (!failures.is_empty())
            .then(|| format!("Failed: {}", failures.join(", ")))
            .into_iter()
            .collect();
        notes.extend(model.undefined.iter().map(|(k, why)| format!("pass@{k} is null: {why}")));
        notes.extend((model.errors > 0).then(|| {
            format!(
                "{} of the grader's, left out of every score",
                text::count(model.errors, "error")
            )
        }));
        page += &text::indent(&text::inert(&notes.join("\n")), 2);
    }
    let key = format!(
        "Brackets hold a 95% t-interval over groups. Scores compare where the suite's hash is the same: {:.16}",
        run.plan.suite_sha256
    );
    format!("{page}\n{}\n", paint(DIM, &key))
}

fn share(value: Option<f64>) -> String {
    value.map_or("null".to_owned(), |value| format!("{value:.3}"))
}
