//! How a solver failed hidden fixtures, which is kept for an instructor who hears an appeal.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::outcome::Outcome;
use crate::suite::{Case, Fixture};
use crate::verdict::{Failure, REPORTS_OF_AN_ERROR};

/// About how many bytes of wrong results are kept.
const KEPT_BYTES: usize = 1 << 20;

/// The outcomes of the first hidden fixtures that failed, with their results and messages.
///
/// They give those fixtures away, so nothing that a submitter gets may be made from them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HiddenFailures {
    /// Each is under its fixture's place among the hidden ones.
    outcomes: BTreeMap<usize, Outcome>,
    /// The most outcomes to keep.
    #[serde(skip)]
    most: usize,
    /// The size of the wrong results so far.
    #[serde(skip)]
    bytes: usize,
}

impl HiddenFailures {
    pub fn keeping(most: usize) -> HiddenFailures {
        HiddenFailures { most, ..HiddenFailures::default() }
    }

    /// Keeps the outcome of the hidden fixture at `place`, if it is a failure and there is room.
    pub(super) fn add(&mut self, case: &Case, place: usize, fixture: &Fixture, outcome: &Outcome) {
        if outcome.passed() || self.outcomes.len() >= self.most {
            return;
        }
        let mut kept = match outcome {
            Outcome::Failed(failure) => Outcome::Failed(without_output(failure)),
            other => other.clone(),
        };
        if let Some(result) = kept.kept_result() {
            self.bytes += result.measure().in_memory();
            if self.bytes > KEPT_BYTES {
                kept.keep_words_only(case, fixture);
            }
        }
        self.outcomes.insert(place, kept);
    }

    pub(super) fn by_place(&self) -> &BTreeMap<usize, Outcome> {
        &self.outcomes
    }
}

/// A failure without the lines that its message quotes of what the code printed.
fn without_output(failure: &Failure) -> Failure {
    let message = failure.message.as_str();
    if failure.is_a_runtimes_report() {
        return failure.clone();
    }
    for line in message.lines().rev() {
        if let Some(start) = REPORTS_OF_AN_ERROR.iter().find_map(|report| line.find(report)) {
            return Failure::new(failure.verdict, line[start..].trim_start());
        }
    }
    Failure::new(failure.verdict, message.lines().next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::Verdict;

    #[test]
    fn a_message_keeps_the_error_and_loses_what_was_printed() {
        let traceback = "Traceback (most recent call last):\n  File \"a.py\", line 2\nKeyError: 1";
        for (message, kept) in [
            ("aborted (SIGABRT)\nx is 4", "aborted (SIGABRT)"),
            ("x is 4\nn is 2uncaught exception int", "uncaught exception int"),
            ("x is 4\nsolve returned Err(7)", "returned Err(7)"),
            ("panicked at a.rs:1:2:\noops", "panicked at a.rs:1:2:\noops"),
            (traceback, traceback),
        ] {
            assert_eq!(without_output(&Failure::new(Verdict::Crash, message)).message, kept);
        }
    }
}
