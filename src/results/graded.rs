//! One submission, once it has been graded.

use super::record::Record;
use crate::judge::Evaluation;
use crate::submission::Submission;

/// A submission, with all that grading found out about it.
pub struct Graded {
    pub submission: Submission,
    pub record: Record,
    /// The outcome of each fixture. It is empty if nothing was run.
    pub evaluation: Evaluation,
}
