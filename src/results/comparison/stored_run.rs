//! A stored run, cut down to what a comparison needs, since a run may have very many records.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::code::Language;
use crate::digest;
use crate::error::Error;
use crate::results::adjustments::changes::reasons;
use crate::results::folder::read_records;
use crate::results::record::Record;
use crate::verdict::Verdict;

/// A run that is compared.
#[derive(Default)]
pub struct StoredRun {
    path: PathBuf,
    pub grades: BTreeMap<SubmissionKey, StoredGrade>,
    /// The units of each model, by the model's name.
    pub models: BTreeMap<String, ModelUnits>,
}

/// What makes two records, one of each run, be for the same submission.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct SubmissionKey {
    pub submitter: String,
    pub case: String,
    pub sample: usize,
}

/// What is kept of one record.
pub struct StoredGrade {
    pub name: Option<String>,
    /// Whether the submission is a model's reply.
    pub is_reply: bool,
    pub grade: Grade,
    /// Why the grade is adjusted, if it is.
    pub adjustment_reasons: Vec<String>,
    pub conditions: GradingConditions,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: Option<f64>,
    /// The score that counts, if an adjustment makes it differ from `score`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjusted: Option<f64>,
}

/// A hash of each thing that a verdict can change with.
#[derive(Clone, Copy)]
pub struct GradingConditions {
    pub code: u64,
    pub fixtures: u64,
    pub limits: u64,
    /// The compiler's version, and the protections that the sandbox had.
    pub toolchain: u64,
    pub grader: u64,
}

pub type ModelUnits = BTreeMap<CaseAndLanguage, StoredUnit>;

/// Names a unit: a case, and the language that its prompt asked for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct CaseAndLanguage {
    pub case: String,
    pub language: Option<Language>,
}

/// A model's samples for one unit, without the grader's errors.
#[derive(Default)]
pub struct StoredUnit {
    pub group: String,
    /// A hash of the fixtures that the samples were graded on.
    pub fixtures: u64,
    pub samples: usize,
    pub passed: usize,
}

impl StoredRun {
    pub fn read(folder: &Path) -> Result<StoredRun, Error> {
        let mut run = StoredRun { path: folder.to_owned(), ..StoredRun::default() };
        for record in read_records(folder)? {
            run.add(record?);
        }
        Ok(run)
    }

    /// The units of the model that the user named.
    pub fn units_of(&self, model: &str) -> Result<&ModelUnits, Error> {
        self.models.get(model).ok_or_else(|| {
            Error::Input(format!("--models names `{model}`, but {}", self.models_in_words()))
        })
    }

    /// Says which models have graded samples in the run.
    pub fn models_in_words(&self) -> String {
        let path = self.path.display();
        if self.models.is_empty() {
            return format!("{path} has no model's samples");
        }
        let names: Vec<String> = self.models.keys().map(|name| format!("`{name}`")).collect();
        format!("{path} has samples only of {}", names.join(", "))
    }

    fn add(&mut self, record: Record) {
        let conditions = GradingConditions::of(&record);
        let grade = Grade::of(&record);
        if let Some(reply) = &record.reply
            && record.verdict != Verdict::Error
        {
            let key = CaseAndLanguage { case: record.case.clone(), language: reply.asked_language };
            let units = self.models.entry(record.submitter.clone()).or_default();
            let unit = units.entry(key).or_default();
            unit.group = record.group;
            unit.fixtures = conditions.fixtures;
            unit.samples += 1;
            unit.passed += usize::from(record.verdict == Verdict::Pass);
        }
        let stored = StoredGrade {
            name: record.name,
            is_reply: record.reply.is_some(),
            grade,
            adjustment_reasons: record.adjustment.as_ref().map(reasons).unwrap_or_default(),
            conditions,
        };
        let Record { submitter, case, sample, .. } = record;
        self.grades.insert(SubmissionKey { submitter, case, sample }, stored);
    }
}

impl Grade {
    fn of(record: &Record) -> Grade {
        let mut grade = Grade { verdict: record.verdict, score: record.score, adjusted: None };
        if let Some(adjustment) = &record.adjustment
            && adjustment.score != record.score
        {
            grade.adjusted = adjustment.score;
        }
        grade
    }
}

impl GradingConditions {
    fn of(record: &Record) -> GradingConditions {
        GradingConditions {
            code: hash(&record.sha256),
            fixtures: hash((&record.case_sha256, record.hidden.total)),
            limits: hash(record.limits),
            toolchain: hash((&record.toolchain, &record.protections)),
            grader: hash(&record.grader),
        }
    }
}

/// These hashes are never stored, so a value's `Debug` form will do.
fn hash(value: impl Debug) -> u64 {
    digest::short(format!("{value:?}").as_bytes())
}
