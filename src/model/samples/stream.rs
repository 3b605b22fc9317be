//! Samples that arrive a line at a time, as `mutagrade stream` reads them.

use std::collections::HashMap;

use super::{Rejection, Sample, parse};
use crate::intake::SelectedCases;
use crate::submission::Submission;

/// The submitter of lines that name no model.
const DEFAULT_MODEL: &str = "stdin";

/// Turns the lines of a stream into numbered submissions.
pub struct SampleStream<'a> {
    wanted: SelectedCases<'a>,
    /// How many samples there have been, by submitter and case.
    counts: HashMap<(String, String), usize>,
}

/// What to do about a line, or about one of the replies on it.
pub enum StreamItem {
    Grade(Box<Submission>),
    /// Tell the writer that there is nothing to grade, for this reason.
    Reject(String),
}

impl<'a> SampleStream<'a> {
    pub fn new(wanted: SelectedCases<'a>) -> SampleStream<'a> {
        SampleStream { wanted, counts: HashMap::new() }
    }

    /// An item for each reply on a line, or one rejection of the whole line.
    pub fn read_line(&mut self, number: usize, line: Result<String, String>) -> Vec<StreamItem> {
        let replies = match parse(number, line, DEFAULT_MODEL, self.wanted) {
            Ok(replies) => replies,
            Err(Rejection::Unreadable(why)) => return vec![StreamItem::Reject(why)],
            Err(Rejection::OtherCase) => {
                let why = "it is for another case than that of --case";
                return vec![StreamItem::Reject(why.to_owned())];
            }
        };
        let mut items = Vec::new();
        for reply in replies {
            items.push(match reply {
                Ok(sample) => self.admit(sample),
                Err(failure) => StreamItem::Reject(format!(
                    "the request failed, so there is no reply to grade: it has {}",
                    failure.brief()
                )),
            });
        }
        items
    }

    /// Gives a sample the next number for its submitter and case, unless its fixtures cannot be read.
    fn admit(&mut self, sample: Sample<'a>) -> StreamItem {
        // The fixtures say whether the function may fail, which a bare body's first line depends on.
        let sample = match self.wanted.suite.with_fixtures(&sample.case.id) {
            Ok(case) => Sample { case, ..sample },
            Err(faults) => return StreamItem::Reject(faults.to_string()),
        };
        let count = self.counts.entry((sample.model.clone(), sample.case.id.clone())).or_default();
        let submission = Submission { sample: *count, ..sample.into_submission() };
        *count += 1;
        StreamItem::Grade(Box::new(submission))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::test_suite::suite_of;

    #[test]
    fn samples_are_numbered_by_model_and_case() {
        let suite = suite_of(&["a", "b"]);
        let cases: Vec<_> = suite.cases.iter().collect();
        let mut stream = SampleStream::new(SelectedCases { suite: &suite, cases: &cases });
        let mut numbers = Vec::new();
        for (model, case) in [("m", "a"), ("m", "b"), ("n", "a"), ("m", "absent"), ("m", "a")] {
            let line = serde_json::json!({"model": model, "task_id": case, "solution": ""});
            numbers.push(match &stream.read_line(1, Ok(line.to_string()))[0] {
                StreamItem::Grade(submission) => Some(submission.sample),
                StreamItem::Reject(_) => None,
            });
        }
        assert_eq!(numbers, [Some(0), Some(0), Some(0), None, Some(1)]);
    }
}
