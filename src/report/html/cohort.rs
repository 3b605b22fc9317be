//! The students of a run, or its models, case by case.

use std::collections::{BTreeMap, HashMap};

use super::mistakes::{Census, Mistake};
use super::{Capped, line};
use crate::results::tally::{Cell, total};
use crate::results::{Record, RunResults};
use crate::verdict::Verdict;

const CASES_SHOWN: usize = 200;
/// How many fingerprints are told apart, in all cases together.
const FINGERPRINTS: usize = 20_000;

pub struct Cohort<'a> {
    pub is_models: bool,
    pub submitters: usize,
    pub verdicts: Vec<Share>,
    /// The cases that somebody answered.
    pub cases: Capped<CaseView<'a>>,
    pub unanswered: Capped<String>,
    places: HashMap<&'a str, usize>,
}

pub struct CaseView<'a> {
    /// Its place in the plan.
    pub column: usize,
    pub id: String,
    pub title: Option<String>,
    pub verdicts: Vec<Share>,
    pub census: Census<'a>,
    pub mistakes: Vec<Mistake>,
}

/// One verdict's part of a bar, in per cent.
pub struct Share {
    pub verdict: Verdict,
    pub count: usize,
    pub start: f64,
    pub width: f64,
}

impl<'a> Cohort<'a> {
    pub fn of(run: &'a RunResults, is_models: bool) -> Cohort<'a> {
        let cases = &run.plan.cases;
        let rows = || run.tally.rows.iter().filter(|row| row.is_model == is_models);
        let cells = |column: usize| rows().map(move |row| &row.cells[column]);
        let is_answered = |cell: &Cell| cell.records() > cell.count(Verdict::Missing);
        let (answered, unanswered): (Vec<usize>, Vec<usize>) =
            (0..cases.len()).partition(|&column| cells(column).any(is_answered));
        let shares = |mut verdicts: BTreeMap<Verdict, usize>| {
            verdicts.retain(|&verdict, _| counts(verdict, is_models));
            Share::all(&verdicts)
        };
        let fingerprints = FINGERPRINTS / answered.len().clamp(1, CASES_SHOWN);
        let shown = Capped::of(&answered, CASES_SHOWN, |&column| CaseView {
            column,
            id: line(&cases[column].id),
            title: cases[column].title.as_deref().map(line),
            verdicts: shares(total(cells(column))),
            census: Census::new(fingerprints),
            mistakes: Vec::new(),
        });
        Cohort {
            is_models,
            submitters: rows().count(),
            verdicts: shares(total(answered.iter().flat_map(|&column| cells(column)))),
            places: shown.shown.iter().map(|case| &*cases[case.column].id).zip(0..).collect(),
            cases: shown,
            unanswered: Capped::of(unanswered, CASES_SHOWN, |column| line(&cases[column].id)),
        }
    }

    /// Where a record is shown, if it is.
    pub fn case_of(&mut self, record: &Record) -> Option<&mut CaseView<'a>> {
        let place = *self.places.get(&*record.case)?;
        counts(record.verdict, self.is_models).then(|| &mut self.cases.shown[place])
    }
}

/// A case that a model was never asked is a gap in its coverage, and not a sample.
fn counts(verdict: Verdict, is_models: bool) -> bool {
    !(is_models && verdict == Verdict::Missing)
}

impl Share {
    fn all(verdicts: &BTreeMap<Verdict, usize>) -> Vec<Share> {
        let (all, mut start) = (verdicts.values().sum::<usize>() as f64, 0.0);
        let share = |(&verdict, &count): (&Verdict, &usize)| {
            let width = 100.0 * count as f64 / all;
            start += width;
            Share { verdict, count, start: start - width, width }
        };
        verdicts.iter().map(share).collect()
    }
}
