//! The one place where records are added to a run, for `grade` and `merge` alike.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::earlier::{Earlier, Scoring};
use super::folder::Folder;
use super::plan::Plan;
use super::record::Record;
use super::run::{Detail, RunResults};
use crate::error::Error;
use crate::verdict::Verdict;

/// Gathers the records of a run. It counts the grader's errors, and lets no error replace a verdict
/// that the output folder already holds.
pub struct Collector {
    results: RunResults,
    scoring: Scoring,
    earlier: Earlier,
    errors: BTreeMap<String, usize>,
    /// The output folder, which a failure to write is reported against.
    out: PathBuf,
}

/// A run that has all of its records, and is ready to be published.
pub struct FinishedRun {
    pub results: RunResults,
    pub scoring: Scoring,
    /// How many submissions the grader failed on, by the message of the failure.
    pub errors: BTreeMap<String, usize>,
    /// How many of those submissions keep an earlier verdict in place of `error`.
    pub kept_verdicts: usize,
}

impl Collector {
    /// Starts a run that will be published in `folder`.
    pub fn new(plan: Plan, scoring: Scoring, folder: &Folder) -> Result<Collector, Error> {
        Ok(Collector {
            results: RunResults::new(plan, folder.spool()?),
            earlier: Earlier::new(folder.path(), &scoring),
            scoring,
            errors: BTreeMap::new(),
            out: folder.path().to_owned(),
        })
    }

    /// Adds the run's next record.
    pub fn add(&mut self, record: Record, detail: Option<Detail>) -> Result<(), Error> {
        if record.verdict == Verdict::Error {
            *self.errors.entry(record.message.clone()).or_default() += 1;
        }
        let record = self.earlier.settle(record);
        self.results.add(&record, detail).map_err(|cause| Error::unwritable(&self.out, cause))
    }

    pub fn finish(mut self) -> Result<FinishedRun, Error> {
        self.results.finish().map_err(|cause| Error::unwritable(&self.out, cause))?;
        Ok(FinishedRun {
            results: self.results,
            scoring: self.scoring,
            errors: self.errors,
            kept_verdicts: self.earlier.kept,
        })
    }
}

impl FinishedRun {
    /// How many submissions the grader failed on in all.
    pub fn error_count(&self) -> usize {
        self.errors.values().sum()
    }
}
