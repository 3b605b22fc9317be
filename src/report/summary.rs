//! `summary.json`, and the tallies that it and the table are made from.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::judge::{FORMAT, Record};
use crate::verdict::Verdict;

/// One submitter's records for one case.
#[derive(Clone, Default)]
pub struct Cell {
    pub verdicts: BTreeMap<Verdict, usize>,
    /// Fixtures passed and run by the latest record.
    pub fixtures: (usize, usize),
}

impl Cell {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts.get(&verdict).copied().unwrap_or(0)
    }

    /// The n of pass@k: what was handed in and got a verdict.
    pub fn samples(&self) -> usize {
        self.verdicts.values().sum::<usize>()
            - self.count(Verdict::Missing)
            - self.count(Verdict::Error)
    }
}

pub struct Row {
    pub submitter: String,
    /// One for each of the tally's cases.
    pub cells: Vec<Cell>,
}

pub struct Tally {
    pub cases: Vec<String>,
    pub rows: Vec<Row>,
    places: HashMap<String, usize>,
}

impl Tally {
    pub fn new(cases: Vec<String>) -> Tally {
        Tally { cases, rows: Vec::new(), places: HashMap::new() }
    }

    pub fn add(&mut self, record: &Record) {
        let place = *self.places.entry(record.submitter.clone()).or_insert_with(|| {
            let cells = vec![Cell::default(); self.cases.len()];
            self.rows.push(Row { submitter: record.submitter.clone(), cells });
            self.rows.len() - 1
        });
        let Some(column) = self.cases.iter().position(|case| *case == record.case) else { return };
        let cell = &mut self.rows[place].cells[column];
        *cell.verdicts.entry(record.verdict).or_default() += 1;
        cell.fixtures = (
            record.visible.passed + record.hidden.passed,
            record.visible.total + record.hidden.total,
        );
    }

    pub fn verdicts(&self) -> BTreeMap<Verdict, usize> {
        total(self.rows.iter().flat_map(|row| &row.cells))
    }

    pub fn summary(&self, ks: &[usize]) -> Summary<'_> {
        let submitters = self.rows.iter().map(|row| SubmitterSummary {
            submitter: &row.submitter,
            pass_at_k: ks.iter().map(|&k| (k, mean_pass_at_k(&row.cells, k))).collect(),
            verdicts: total(&row.cells),
        });
        let cases = self.cases.iter().enumerate().map(|(column, case)| CaseSummary {
            case,
            verdicts: total(self.rows.iter().map(|row| &row.cells[column])),
        });
        Summary {
            format: FORMAT,
            verdicts: self.verdicts(),
            cases: cases.collect(),
            submitters: submitters.collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Summary<'a> {
    format: u32,
    verdicts: BTreeMap<Verdict, usize>,
    cases: Vec<CaseSummary<'a>>,
    submitters: Vec<SubmitterSummary<'a>>,
}

#[derive(Serialize)]
struct CaseSummary<'a> {
    case: &'a str,
    verdicts: BTreeMap<Verdict, usize>,
}

#[derive(Serialize)]
struct SubmitterSummary<'a> {
    submitter: &'a str,
    pass_at_k: BTreeMap<usize, Option<f64>>,
    verdicts: BTreeMap<Verdict, usize>,
}

fn total<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> BTreeMap<Verdict, usize> {
    let mut total = BTreeMap::new();
    for (verdict, count) in cells.into_iter().flat_map(|cell| &cell.verdicts) {
        *total.entry(*verdict).or_default() += count;
    }
    total
}

fn mean_pass_at_k(cells: &[Cell], k: usize) -> Option<f64> {
    let sampled = cells.iter().filter(|cell| cell.samples() > 0);
    let each = sampled.map(|cell| pass_at_k(cell.samples(), cell.count(Verdict::Pass), k));
    let each: Vec<f64> = each.collect::<Option<_>>()?;
    (!each.is_empty()).then(|| each.iter().sum::<f64>() / each.len() as f64)
}

/// 1 − C(n−c, k) / C(n, k), which is undefined for n < k.
fn pass_at_k(n: usize, c: usize, k: usize) -> Option<f64> {
    // Summed as the chance that draw i is the first to pass, so that k = 1 gives c / n exactly.
    let draw = |(passed, unlucky): (f64, f64), i: usize| {
        let chance = (c as f64 / (n - i) as f64).min(1.0);
        (passed + unlucky * chance, unlucky * (1.0 - chance))
    };
    (n >= k).then(|| if n - c < k { 1.0 } else { (0..k).fold((0.0, 1.0), draw).0 })
}

#[cfg(test)]
mod tests {
    use super::pass_at_k;

    #[test]
    fn pass_at_k_is_the_unbiased_estimate() {
        for (n, c, k, wanted) in
            [(6, 3, 1, 0.5), (200, 1, 100, 0.5), (5, 2, 2, 0.7), (10, 0, 10, 0.0), (3, 1, 3, 1.0)]
        {
            assert!((pass_at_k(n, c, k).unwrap() - wanted).abs() < 1e-12, "{n} {c} {k}");
        }
        assert_eq!(pass_at_k(20, 0, 100), None);
    }
}
