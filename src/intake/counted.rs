//! The attempt at a case that counts, as the earlier attempts need to know it.

use std::collections::HashMap;

use crate::submission::Submission;

/// The last attempt that one person made at one case.
pub struct CountedAttempt {
    /// The user's path that holds the attempt.
    pub path: String,
    /// The hash of the attempt's code, if that has been read.
    sha256: Option<String>,
    pub late: bool,
}

/// One person's attempts that count, by the case's id.
pub type CountedByCase = HashMap<String, CountedAttempt>;

impl CountedAttempt {
    pub fn new(path: &str, submission: &Submission) -> CountedAttempt {
        CountedAttempt {
            path: path.to_owned(),
            sha256: submission.code().map(|code| code.sha256.clone()),
            late: submission.late,
        }
    }

    /// Whether it makes no difference which of the two attempts counts.
    pub fn is_same_as(&self, earlier: &Submission) -> bool {
        let Some(code) = earlier.code() else { return false };
        self.sha256.as_ref() == Some(&code.sha256) && self.late == earlier.late
    }
}
