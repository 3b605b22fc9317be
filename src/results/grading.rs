//! Grading: the engine runs each submission, and a record is made of what came of it.

use super::collector::Collector;
use super::detail::{Detail, DetailFilter};
use super::graded::Graded;
use super::record::Record;
use super::{broken_cells, credit};
use crate::engine::{Assessment, Engine, Evaluated, Stop, VerifiedCases};
use crate::error::{Error, MachineError};
use crate::judge::{Evaluation, Selection, Verification};
use crate::mutation::explain::Explainer;
use crate::pool;
use crate::submission::{Answer, Submission};
use crate::verdict::{Failure, Verdict};

/// Grades submissions to cases that have been verified.
pub struct Grader<'a> {
    pub engine: &'a Engine,
    pub cases: &'a dyn VerifiedCases,
    pub selection: Selection,
    pub stop: Stop,
    /// What explains each failure, if the user asked for that.
    pub explainer: Option<Explainer<'a>>,
}

impl<'a> Grader<'a> {
    /// Gives each submission to `done` as soon as it is graded, with its place among the submissions.
    ///
    /// A `None` from `submissions` says that no more are ready just now, so that those which have come
    /// must not wait for a batch to fill. `expected` is how many submissions there may be in all.
    pub fn grade_as_they_come(
        &self,
        submissions: impl Iterator<Item = Option<Submission>> + Send,
        expected: usize,
        done: impl FnMut(usize, Graded),
    ) {
        self.engine.evaluate_as_they_come(
            Assessment { cases: self.cases, selection: self.selection, stop: self.stop },
            submissions,
            expected,
            |evaluated| {
                self.make_record(self.cases.verification(&evaluated.submission.case), evaluated)
            },
            done,
        );
    }

    /// Gives `done` what `summarise` makes of each graded submission, in the order of `submissions`.
    ///
    /// Submissions that finish early wait in memory, so `summarise` should keep little.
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
        // After a failure to write, the rest are still graded, but are not added.
        let mut added = Ok(());
        let mut filter = DetailFilter::default();
        self.grade(
            submissions,
            |graded| {
                if !graded.submission.is_superseded() {
                    on_graded();
                }
                if !filter.may_need_one(&graded.record) {
                    return (graded.record, None);
                }
                let case = self.cases.verification(&graded.record.case).case;
                let detail = Detail::of(&graded, case, self.selection);
                (graded.record, Some(detail))
            },
            |(record, detail)| {
                if added.is_ok() {
                    added = collector.add(record, detail);
                }
            },
        );
        added
    }

    /// Makes the record of a submission that has been through the engine.
    fn make_record(&self, verification: &Verification<'a>, mut evaluated: Evaluated) -> Graded {
        let code =
            broken_cells::skip(self.engine, verification.case, self.selection, &mut evaluated);
        let Evaluated { submission, evaluation } = evaluated;
        let evaluation = match evaluation {
            Some(outcome) => scorable(outcome, verification),
            None => Err(why_not_run(&submission, verification)),
        };
        let mut record = match &evaluation {
            Ok(evaluation) => Record::of(&submission, verification, self.selection, evaluation),
            Err(Failure { verdict, message, .. }) => {
                Record::unrun(&submission, verification.case, self.selection, *verdict, message)
            }
        };
        if let (Some(explainer), Some(code), Ok(evaluation)) = (&self.explainer, code, &evaluation)
            && !submission.is_superseded()
        {
            let findings = explainer.explain(verification.case, self.selection, &code, evaluation);
            record.add_findings(findings, &submission);
        }
        record.toolchain =
            record.language.and_then(|language| self.engine.toolchain_version(language));
        record.protections = self.engine.protections.names();
        Graded { submission, record, evaluation: evaluation.unwrap_or_default() }
    }
}

/// The evaluation, if the engine made one and it can be scored. Anything else is the grader's error.
fn scorable(
    outcome: Result<Evaluation, MachineError>,
    verification: &Verification,
) -> Result<Evaluation, Failure> {
    let evaluation = outcome.map_err(graders_error)?;
    credit::check_scorable(verification, &evaluation).map_err(graders_error)?;
    Ok(evaluation)
}

fn graders_error(cause: MachineError) -> Failure {
    Failure::new(Verdict::Error, cause.0)
}

/// The verdict of a submission that the engine did not run, with the reason.
fn why_not_run(submission: &Submission, verification: &Verification) -> Failure {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{TestCase, evaluation, submission, verification};

    #[test]
    fn an_answer_that_the_grader_could_not_read_or_run_is_the_graders_error() {
        let case = TestCase::doubling().references(&["fixed.py"]).load();
        let unverified = verification(&case, &["error"]);
        for (answer, verdict) in [
            (Answer::Invalid("why".into()), Verdict::Invalid),
            (Answer::Missing("why".into()), Verdict::Missing),
            (Answer::Unreadable("why".into()), Verdict::Error),
        ] {
            let failure = why_not_run(&Submission::new("ada", "double", answer), &unverified);
            assert_eq!(failure, Failure::new(verdict, "why"));
        }
        let failure = why_not_run(&submission(&case), &unverified);
        assert_eq!(failure.verdict, Verdict::Error);
        assert!(failure.message.starts_with("the case could not be verified: "));
    }

    #[test]
    fn a_result_that_cannot_be_scored_is_the_graders_error() {
        let case = TestCase::doubling()
            .references(&["fixed.py", "broken.py"])
            .with_partial_credit()
            .load();
        let without_broken = verification(&case, &["2 4 6 | 8 10", "skipped"]);
        let partly_right = evaluation(&case, "2 4 0 | 0 0");
        assert_eq!(
            scorable(Ok(partly_right), &without_broken).unwrap_err().verdict,
            Verdict::Error
        );
        let right = evaluation(&case, "2 4 6 | 8 10");
        assert_eq!(scorable(Ok(right), &without_broken).unwrap().visible.len(), 3);
        let failed = scorable(Err(MachineError("no cc".into())), &without_broken);
        assert_eq!(failed.unwrap_err(), Failure::new(Verdict::Error, "no cc"));
    }
}
