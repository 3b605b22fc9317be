//! What differs between two runs: whose grade changed and why, and how two models' scores differ.
//!
//! `compare --json` prints a [`Comparison`] as it is, so the fields of the public structs are format 1.

mod grades;
mod models;
mod stored_run;

use std::path::Path;

use serde::Serialize;

pub use self::grades::GradeChange;
pub use self::models::ModelDifference;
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
    pub fn of(old: &Path, new: &Path) -> Result<Comparison, Error> {
        let old = StoredRun::read(old)?;
        let new = StoredRun::read(new)?;
        let differences = models::differences(&old, &new);
        if differences.is_empty() && !old.models.is_empty() && !new.models.is_empty() {
            let why = "the two runs have no case in one language in common; \
                       sample both from the same prompts";
            return Err(Error::Input(why.to_owned()));
        }
        Ok(Comparison { format: FORMAT, changes: grades::changes(&old, &new), differences })
    }
}

#[cfg(test)]
mod tests;
