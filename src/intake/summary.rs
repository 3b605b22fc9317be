//! What a run's plan records of its inputs.

use super::note::FileNote;
use crate::error::Error;

/// The inputs of a whole run in brief: folders, archives and sample files alike.
pub struct InputSummary<'a> {
    /// A hash that is the same for two runs on the same inputs, wherever those are kept.
    pub sha256: String,
    /// The number of submissions.
    pub total: usize,
    /// What became of each file.
    pub notes: Vec<FileNote>,
    /// The inputs that could not be read.
    pub problems: &'a [Error],
}
