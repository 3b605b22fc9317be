//! What differs between two runs: whose grade changed and why, and how two models' scores differ.
//!
//! `compare --json` prints a [`Comparison`] as it is, so the fields of the public structs are format 1.

mod grades;
mod models;
mod stored_run;

use std::path::Path;

use serde::Serialize;

pub use self::grades::GradeChange;
pub(super) use self::models::ROUNDING;
pub use self::models::{ModelChoice, ModelDifference, ModelPair, UnitDifference, UnitScore};
pub use self::stored_run::Grade;
use self::stored_run::StoredRun;
use super::record::FORMAT;
use crate::error::Error;

#[derive(Serialize)]
pub struct Comparison {
    format: u32,
    pub changes: Vec<GradeChange>,
    pub differences: Vec<ModelDifference>,
}

impl Comparison {
    /// Compares the runs in two output folders, or in two files of records.
    pub fn of_two_runs(old: &Path, new: &Path, choice: &ModelChoice) -> Result<Comparison, Error> {
        let old = StoredRun::read(old)?;
        let new = StoredRun::read(new)?;
        let differences = models::differences(&old, &new, choice)?;
        Ok(Comparison { format: FORMAT, changes: grades::changes(&old, &new), differences })
    }

    /// Compares two models of the run in one output folder, or in one file of records.
    pub fn within_run(folder: &Path, choice: &ModelChoice) -> Result<Comparison, Error> {
        let run = StoredRun::read(folder)?;
        if choice.pair.is_none() {
            return Err(Error::Input(format!(
                "name a second run, or two models of this one with --models A,B. {}",
                run.models_in_words()
            )));
        }
        let differences = models::differences(&run, &run, choice)?;
        Ok(Comparison { format: FORMAT, changes: Vec::new(), differences })
    }
}

#[cfg(test)]
mod tests;
