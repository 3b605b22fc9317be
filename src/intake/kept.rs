//! The answers of a whole run, while they wait to be graded.
//!
//! Each submitter has an answer for each case, and with many cases most of those are missing. So a
//! missing answer shares all of its text with others.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::chosen::ChosenAnswer;
use crate::submission::{Answer, Submission};

/// One answer, as it is kept.
pub enum KeptAnswer {
    Present(Box<ChosenAnswer>),
    Missing {
        /// A missing answer of the same submitter's, for whichever case.
        pattern: Arc<Submission>,
        case: Arc<str>,
        why: Arc<str>,
    },
}

impl KeptAnswer {
    pub fn whole(&self) -> Cow<'_, ChosenAnswer> {
        match self {
            KeptAnswer::Present(answer) => Cow::Borrowed(answer),
            KeptAnswer::Missing { pattern, case, why } => {
                let answer = Answer::Missing(why.to_string());
                let submission =
                    Submission { case: case.to_string(), answer, ..(**pattern).clone() };
                Cow::Owned(ChosenAnswer { submission, library: None, is_stand_in: false })
            }
        }
    }

    /// A submission that says whose the answer is, and whether it is late. Its case may be another.
    pub fn owner(&self) -> &Submission {
        match self {
            KeptAnswer::Present(answer) => &answer.submission,
            KeptAnswer::Missing { pattern, .. } => pattern,
        }
    }

    /// The id of the case, unless nothing was handed in for it.
    pub fn answered_case(&self) -> Option<&str> {
        match self {
            KeptAnswer::Present(answer) if !answer.is_missing() => Some(&answer.submission.case),
            _ => None,
        }
    }
}

/// Makes [`KeptAnswer`]s, and remembers what they can share.
#[derive(Default)]
pub struct AnswerKeeper {
    texts: HashSet<Arc<str>>,
    last_pattern: Option<Arc<Submission>>,
}

impl AnswerKeeper {
    pub fn keep(&mut self, answer: ChosenAnswer) -> KeptAnswer {
        let submission = &answer.submission;
        let is_plain =
            answer.is_missing() && submission.notes.is_empty() && submission.file.is_none();
        match &submission.answer {
            Answer::Missing(why) if is_plain => KeptAnswer::Missing {
                pattern: self.pattern_for(submission),
                case: self.shared(&submission.case),
                why: self.shared(why),
            },
            _ => KeptAnswer::Present(Box::new(answer)),
        }
    }

    fn pattern_for(&mut self, missing: &Submission) -> Arc<Submission> {
        if let Some(pattern) = &self.last_pattern
            && pattern.submitter == missing.submitter
            && (&pattern.name, &pattern.team, pattern.late)
                == (&missing.name, &missing.team, missing.late)
        {
            return pattern.clone();
        }
        self.last_pattern.insert(Arc::new(missing.clone())).clone()
    }

    fn shared(&mut self, text: &str) -> Arc<str> {
        if let Some(shared) = self.texts.get(text) {
            return shared.clone();
        }
        let shared: Arc<str> = text.into();
        self.texts.insert(shared.clone());
        shared
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_answer_comes_back_as_it_was() {
        let mut keeper = AnswerKeeper::default();
        for (submitter, case, late) in
            [("ada", "a", false), ("ada", "b", false), ("ada", "c", true), ("ben", "a", true)]
        {
            let answer = Answer::Missing(format!("no {case}"));
            let submission = Submission { late, ..Submission::new(submitter, case, answer) };
            let before = format!("{submission:?}");
            let kept = keeper.keep(ChosenAnswer { submission, library: None, is_stand_in: false });
            assert!(matches!(kept, KeptAnswer::Missing { .. }));
            assert_eq!(format!("{:?}", kept.whole().submission), before);
        }
    }
}
