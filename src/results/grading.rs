//! Grading: the engine runs each submission, and a record is made of what came of it.

use std::collections::HashMap;

use super::{Collector, Detail, Record};
use crate::engine::{Engine, Evaluated};
use crate::error::Error;
use crate::judge::{Evaluation, Selection, Verification};
use crate::pool;
use crate::submission::{Answer, Submission};
use crate::suite::Case;
use crate::verdict::{Failure, Verdict};

pub struct Graded {
    pub submission: Submission,
    pub record: Record,
    /// Empty where nothing was run.
    pub evaluation: Evaluation,
}

/// Grades submissions to cases that have been verified.
pub struct Grader<'a> {
    pub engine: &'a Engine,
    pub cases: &'a [Verification<'a>],
    pub selection: Selection,
}

impl Grader<'_> {
    /// Gives each submission to `done` as soon as it is graded, with its place among them.
    ///
    /// A `None` from `submissions` says that no more are ready just now, so none may wait for a batch
    /// to fill. `expected` is how many there may be in all.
    pub fn grade_as_they_come(
        &self,
        submissions: impl Iterator<Item = Option<Submission>> + Send,
        expected: usize,
        mut done: impl FnMut(usize, Graded),
    ) {
        let by_id: HashMap<&str, &Verification> =
            self.cases.iter().map(|verified| (verified.case.id.as_str(), verified)).collect();
        let feed = (submissions, expected);
        self.engine.evaluate_as_they_come(self.cases, self.selection, feed, |place, evaluated| {
            let verification = by_id[evaluated.submission.case.as_str()];
            done(place, self.graded(verification, evaluated));
        });
    }

    /// Gives `done` what `summarise` makes of each graded submission, in the order of `submissions`.
    ///
    /// Those that finish early wait in memory, so `summarise` should keep little.
    pub fn grade<T>(
        &self,
        submissions: impl Iterator<Item = Submission> + Send,
        mut summarise: impl FnMut(Graded) -> T,
        done: impl FnMut(T),
    ) {
        let expected = submissions.size_hint().1.unwrap_or(usize::MAX);
        let mut in_order = pool::in_order(done);
        self.grade_as_they_come(submissions.map(Some), expected, |place, graded| {
            in_order((place, summarise(graded)));
        });
    }

    /// Grades the submissions, and adds their records to `collector` in the order of `submissions`.
    ///
    /// `on_graded` is called as each one finishes, for a progress bar.
    pub fn grade_into(
        &self,
        collector: &mut Collector,
        submissions: impl Iterator<Item = Submission> + Send,
        mut on_graded: impl FnMut(),
    ) -> Result<(), Error> {
        let cases: HashMap<&str, &Case> =
            self.cases.iter().map(|verified| (verified.case.id.as_str(), verified.case)).collect();
        let mut added = Ok(());
        self.grade(
            submissions,
            |graded| {
                on_graded();
                let detail =
                    Detail::of(&graded, cases[graded.record.case.as_str()], self.selection);
                (graded.record, detail)
            },
            |(record, detail)| {
                if added.is_ok() {
                    added = collector.add(record, Some(detail));
                }
            },
        );
        added
    }

    fn graded(&self, verification: &Verification, evaluated: Evaluated) -> Graded {
        let Evaluated { submission, evaluation } = evaluated;
        let evaluation = match evaluation {
            Some(ran) => ran
                .and_then(|ran| verification.check_scorable(&ran).map(|()| ran))
                .map_err(|cause| Failure::new(Verdict::Error, cause.0)),
            None => Err(why_unrun(&submission, verification)),
        };
        let mut record = match &evaluation {
            Ok(evaluation) => Record::of(&submission, verification, self.selection, evaluation),
            Err(why) => Record::unrun(
                &submission,
                verification.case,
                self.selection,
                why.verdict,
                &why.message,
            ),
        };
        record.toolchain =
            record.language.and_then(|language| self.engine.toolchain_version(language));
        record.protections = self.engine.protections.names();
        Graded { submission, record, evaluation: evaluation.unwrap_or_default() }
    }
}

fn why_unrun(submission: &Submission, verification: &Verification) -> Failure {
    match &submission.answer {
        Answer::Invalid(why) => Failure::new(Verdict::Invalid, why),
        Answer::Missing(why) => Failure::new(Verdict::Missing, why),
        Answer::Unreadable(why) => Failure::new(Verdict::Error, why),
        Answer::Code(_) => {
            let cause = verification.error().map(ToString::to_string).unwrap_or_default();
            Failure::new(Verdict::Error, format!("the case could not be verified: {cause}"))
        }
    }
}
