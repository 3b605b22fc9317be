//! What reports show of a submission beyond its record: its code, and the fixtures that it failed.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::graded::Graded;
use super::graded_code::GradedCode;
use super::record::Record;
use crate::judge::{Feedback, Selection, describe_behaviour};
use crate::suite::Case;
use crate::text;

/// How many characters of a submission's code are kept.
pub const CODE_SHOWN: usize = 20_000;
/// Of a model's samples for a case, the first this many keep their detail.
pub(super) const DETAILED_SAMPLES: usize = 3;
/// How many mistakes a [`DetailFilter`] remembers.
const MISTAKES_REMEMBERED: usize = 10_000;
/// How many characters of a reply are kept.
const REPLY_SHOWN: usize = 4_000;

/// What reports show of a submission beyond its record. A submitter may be shown only `code` and
/// `failures`, which hold nothing of a hidden fixture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// The start of the source. It is empty for a library.
    pub code: String,
    /// A person's answer in full, with its helpers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graded_code: Option<GradedCode>,
    /// A few visible fixtures that failed, each as a few lines of text.
    pub failures: Vec<String>,
    /// What the code does wrong, as in "returns None when `seq` is empty". It is not for the submitter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<String>,
    /// A few hidden fixtures that failed, for an appeal. They are not for the submitter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_failures: Vec<String>,
    /// A model's reply, if no code was found in it. The middle of a long one is left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
}

impl Detail {
    pub fn of(graded: &Graded, case: &Case, selection: Selection) -> Detail {
        let Graded { submission, evaluation, .. } = graded;
        let source = submission.code().map_or("", |code| code.source());
        Detail {
            code: text::shorten(source, CODE_SHOWN).into_owned(),
            graded_code: GradedCode::of(submission),
            failures: Feedback::failed_fixtures(submission, case, selection, evaluation),
            behaviour: describe_behaviour(case, selection, evaluation),
            hidden_failures: Feedback::failed_hidden_fixtures(submission, case, evaluation),
            reply: submission.reply_without_code.as_deref().map(shown_reply),
        }
    }
}

/// Tells which records may need a detail, which takes a while to make. They may come in any order.
///
/// A run keeps the details of only a model's first samples, and of the first with each mistake.
#[derive(Default)]
pub(super) struct DetailFilter {
    /// The lowest number of a sample so far, by its model, its case and its mistake.
    first_samples: HashMap<[String; 3], usize>,
}

impl DetailFilter {
    pub fn may_need_one(&mut self, record: &Record) -> bool {
        let Some(reply) = &record.reply else { return true };
        if reply.is_superseded {
            return false;
        }
        if record.sample < DETAILED_SAMPLES {
            return true;
        }
        let Some(mistake) = record.mistake() else { return false };
        let key = [record.submitter.clone(), record.case.clone(), mistake];
        if self.first_samples.get(&key).is_some_and(|&first| first < record.sample) {
            return false;
        }
        if self.first_samples.len() < MISTAKES_REMEMBERED {
            self.first_samples.insert(key, record.sample);
        }
        true
    }
}

fn shown_reply(reply: &str) -> String {
    if reply.trim().is_empty() {
        return "(empty)".to_owned();
    }
    text::abridge(reply, REPLY_SHOWN).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::sample;
    use crate::verdict::Verdict::{Crash, Pass, Wrong};

    #[test]
    fn a_later_sample_needs_no_detail_for_a_mistake_that_an_earlier_one_shows() {
        let mut filter = DetailFilter::default();
        for (number, verdict, is_needed) in [
            (0, Pass, true),
            (9, Pass, false),
            (7, Wrong, true),
            (8, Wrong, false),
            (5, Wrong, true),
            (6, Crash, true),
        ] {
            assert_eq!(
                filter.may_need_one(&sample("m", "a", number, verdict)),
                is_needed,
                "{number}"
            );
        }
    }
}
