//! A run's records, added up by submitter and case.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::{CaseInfo, Record};
use crate::code::Language;
use crate::verdict::Verdict;

/// How a sample failed. The first that applies is the one that counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Failing {
    CutOff,
    NoCode,
    DidNotCompile,
    Unchanged,
    UnsuccessfulFix,
    HiddenOnly,
    Other,
}

impl Failing {
    pub const ALL: [(Failing, &str); 7] = [
        (Failing::NoCode, "no code"),
        (Failing::CutOff, "cut off"),
        (Failing::DidNotCompile, "did not compile"),
        (Failing::Unchanged, "unchanged"),
        (Failing::UnsuccessfulFix, "the known unsuccessful fix"),
        (Failing::HiddenOnly, "hidden fixtures only"),
        (Failing::Other, "other"),
    ];

    fn of(record: &Record) -> Option<Failing> {
        let cut_off = record.reply.as_ref().is_some_and(|reply| reply.cut_off);
        Some(match (record.verdict, record.matches.as_deref()) {
            (Verdict::Pass | Verdict::Missing | Verdict::Error, _) => return None,
            (Verdict::Invalid | Verdict::CompileError, _) if cut_off => Failing::CutOff,
            (Verdict::Invalid, _) => Failing::NoCode,
            (Verdict::CompileError, _) => Failing::DidNotCompile,
            (_, Some("broken")) => Failing::Unchanged,
            (_, Some("attempt")) => Failing::UnsuccessfulFix,
            _ if record.hidden_only => Failing::HiddenOnly,
            _ => Failing::Other,
        })
    }
}

/// One submitter's records for one case.
#[derive(Clone, Default)]
pub struct Cell {
    pub verdicts: BTreeMap<Verdict, usize>,
    /// Fixtures passed and run by the latest record.
    pub fixtures: (usize, usize),
    score_sum: f64,
}

impl Cell {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts.get(&verdict).copied().unwrap_or(0)
    }

    pub fn records(&self) -> usize {
        self.verdicts.values().sum()
    }

    /// The mean score. There is none while every record is the grader's error.
    pub fn score(&self) -> Option<f64> {
        match (self.records(), self.count(Verdict::Error)) {
            (0, _) => Some(0.0),
            (all, errors) => (all > errors).then(|| self.score_sum / (all - errors) as f64),
        }
    }
}

/// The samples for one case in one language that was asked for: what pass@k is averaged over.
#[derive(Clone, Copy, Default)]
pub struct Unit {
    pub samples: usize,
    pub passed: usize,
    pub passed_visible: usize,
}

#[derive(Clone)]
pub struct Row {
    pub submitter: String,
    pub name: Option<String>,
    pub late: bool,
    /// Its submissions are a model's replies.
    pub is_model: bool,
    /// One for each of the plan's cases.
    pub cells: Vec<Cell>,
    /// By the case's column, and the language that was asked for.
    pub units: BTreeMap<(usize, Option<Language>), Unit>,
    pub failings: BTreeMap<Failing, usize>,
}

impl Row {
    /// The sum of each score times its case's weight. There is none if any score is unknown.
    pub fn points(&self, cases: &[CaseInfo]) -> Option<f64> {
        self.cells.iter().zip(cases).map(|(cell, case)| Some(cell.score()? * case.weight)).sum()
    }

    pub fn label(&self) -> String {
        self.name
            .as_ref()
            .map_or(self.submitter.clone(), |name| format!("{name} ({})", self.submitter))
    }
}

pub struct Tally {
    pub rows: Vec<Row>,
    places: HashMap<String, usize>,
    columns: usize,
}

impl Tally {
    pub fn new(columns: usize) -> Tally {
        Tally { rows: Vec::new(), places: HashMap::new(), columns }
    }

    pub fn place_of(&self, submitter: &str) -> Option<usize> {
        self.places.get(submitter).copied()
    }

    pub fn add(&mut self, record: &Record, column: usize) {
        let place = self.place_of(&record.submitter).unwrap_or_else(|| {
            self.places.insert(record.submitter.clone(), self.rows.len());
            self.rows.push(Row {
                submitter: record.submitter.clone(),
                name: record.name.clone(),
                late: false,
                is_model: record.reply.is_some(),
                cells: vec![Cell::default(); self.columns],
                units: BTreeMap::new(),
                failings: BTreeMap::new(),
            });
            self.rows.len() - 1
        });
        let row = &mut self.rows[place];
        row.late |= record.late;
        let cell = &mut row.cells[column];
        *cell.verdicts.entry(record.verdict).or_default() += 1;
        cell.score_sum += record.score.unwrap_or(0.0);
        cell.fixtures = (
            record.visible.passed + record.hidden.passed,
            record.visible.total + record.hidden.total,
        );
        if let Some(failing) = Failing::of(record) {
            *row.failings.entry(failing).or_default() += 1;
        }
        if !matches!(record.verdict, Verdict::Missing | Verdict::Error) {
            let unit = row
                .units
                .entry((column, record.reply.as_ref().and_then(|reply| reply.asked_language)))
                .or_default();
            unit.samples += 1;
            unit.passed += usize::from(record.verdict == Verdict::Pass);
            unit.passed_visible +=
                usize::from(record.verdict == Verdict::Pass || record.hidden_only);
        }
    }

    pub fn verdicts(&self) -> BTreeMap<Verdict, usize> {
        total(self.rows.iter().flat_map(|row| &row.cells))
    }
}

pub fn total<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> BTreeMap<Verdict, usize> {
    let mut total = BTreeMap::new();
    for (verdict, count) in cells.into_iter().flat_map(|cell| &cell.verdicts) {
        *total.entry(*verdict).or_default() += count;
    }
    total
}
