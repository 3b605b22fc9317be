//! One submitter's answer to one case, as intake hands it over.

use super::bundle::Bundle;
use super::decision::FileDecision;
use super::entry::{Entry, Obstacle, ObstacleCause};
use crate::code::{Code, Language, MAX_LIBRARY};
use crate::submission::{Answer, Submission};
use crate::suite::Case;

/// One submitter's answer to one case. A prebuilt library is not read until its turn comes.
#[derive(Clone)]
pub struct ChosenAnswer {
    pub submission: Submission,
    /// A library, which is to take the place of the submission's answer once it is read.
    pub(super) library: Option<Entry>,
    /// The code is graded for want of any work on the case: it is an untouched starter, or a file
    /// of answers to other cases.
    pub(super) is_stand_in: bool,
}

/// The answer to one case in one path, and what was made of each file that had a part in it.
pub struct Attempt {
    pub answer: ChosenAnswer,
    pub decisions: Vec<FileDecision>,
}

impl ChosenAnswer {
    /// An answer from the bundle's submitter, which is late if any of their files is.
    pub(super) fn new(bundle: &Bundle, case: &Case, answer: Answer) -> ChosenAnswer {
        let submission = Submission {
            name: bundle.name.clone(),
            team: bundle.team.clone(),
            late: bundle.files.iter().any(|entry| entry.late),
            ..Submission::new(&bundle.submitter, &case.id, answer)
        };
        ChosenAnswer { submission, library: None, is_stand_in: false }
    }

    /// Whether nothing at all was handed in for the case.
    pub fn is_missing(&self) -> bool {
        self.library.is_none() && matches!(self.submission.answer, Answer::Missing(_))
    }

    /// Whether there is source code or a library to grade, which was written for the case.
    pub(super) fn is_own_work(&self) -> bool {
        !self.is_stand_in && (self.library.is_some() || self.submission.code().is_some())
    }

    /// The submission, with its library read if it has one.
    pub fn read(&self) -> Submission {
        let Some(library) = &self.library else { return self.submission.clone() };
        let answer = match library.read(MAX_LIBRARY) {
            Ok(bytes) => Answer::Code(Code::new(Language::Prebuilt, &bytes)),
            Err(obstacle) => blocked_answer(library, &obstacle),
        };
        Submission { answer, ..self.submission.clone() }
    }
}

/// The answer that stands for an entry which cannot be read. The machine's fault costs no mark.
pub fn blocked_answer(entry: &Entry, obstacle: &Obstacle) -> Answer {
    let why = format!("{} cannot be graded: {}", entry.name, obstacle.why);
    match obstacle.cause {
        ObstacleCause::Machine => Answer::Unreadable(why),
        ObstacleCause::Limit | ObstacleCause::Submitter => Answer::Invalid(why),
    }
}
