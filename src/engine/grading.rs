//! Many pieces of code at once: a suite's references, or a run's submissions.

use std::collections::HashMap;

use super::{Engine, Exam, pool};
use crate::judge::{Evaluation, Record, Selection, Trial, Verification};
use crate::submission::{Answer, Submission};
use crate::suite::{Case, Reference};
use crate::verdict::Verdict;

pub struct Graded {
    pub submission: Submission,
    pub record: Record,
    /// Empty where nothing was run.
    pub evaluation: Evaluation,
}

impl Engine {
    /// Runs every reference of each case on all of its fixtures. `tick` is called for each.
    pub fn verify<'a>(&self, cases: &[&'a Case], tick: impl Fn() + Sync) -> Vec<Verification<'a>> {
        let exams: Vec<Exam> = cases.iter().map(|case| Exam::new(case, Selection::All)).collect();
        let all: Vec<(&Exam, &Reference)> = exams
            .iter()
            .flat_map(|exam| exam.case.references.iter().map(move |r| (exam, r)))
            .collect();
        let trial = |(exam, reference): (&Exam, &Reference)| {
            let trial = match self.toolchains.get(reference.code.language) {
                Ok(_) => self.evaluate(exam, &reference.code).map_or_else(Trial::Error, Trial::Ran),
                Err(absent) => Trial::Skipped(absent),
            };
            tick();
            trial
        };
        let mut trials = Vec::new();
        pool::each_in_order(self.jobs, all.into_iter(), trial, |trial| trials.push(trial));
        let mut trials = trials.into_iter();
        let gather = |&case: &&'a Case| Verification {
            case,
            trials: trials.by_ref().take(case.references.len()).collect(),
        };
        cases.iter().map(gather).collect()
    }

    /// Grades submissions, each for one of `cases`, and gives them to `done` in their order.
    pub fn grade(
        &self,
        cases: &[Verification],
        selection: Selection,
        submissions: impl Iterator<Item = Submission> + Send,
        tick: impl Fn() + Sync,
        done: impl FnMut(Graded),
    ) {
        let exams: HashMap<&str, (&Verification, Exam)> =
            cases.iter().map(|v| (v.case.id.as_str(), (v, Exam::new(v.case, selection)))).collect();
        let work = |submission: Submission| {
            let (verification, exam) = &exams[submission.case.as_str()];
            let graded = self.grade_one(verification, exam, submission);
            tick();
            graded
        };
        pool::each_in_order(self.jobs, submissions, work, done);
    }

    fn grade_one(
        &self,
        verification: &Verification,
        exam: &Exam,
        submission: Submission,
    ) -> Graded {
        let evaluated = match (&submission.answer, verification.error()) {
            (Answer::Invalid(why), _) => Err((Verdict::Invalid, why.clone())),
            (Answer::Missing(why), _) => Err((Verdict::Missing, why.clone())),
            (Answer::Unreadable(why), _) => Err((Verdict::Error, why.clone())),
            (Answer::Code(_), Some(cause)) => {
                Err((Verdict::Error, format!("the case could not be verified: {cause}")))
            }
            (Answer::Code(code), None) => {
                self.evaluate(exam, code).map_err(|cause| (Verdict::Error, cause.0))
            }
        };
        let mut record = match &evaluated {
            Ok(evaluation) => Record::of(&submission, verification, exam.selection, evaluation),
            Err((verdict, why)) => {
                Record::unrun(&submission, exam.case, exam.selection, *verdict, why)
            }
        };
        let toolchain = record.language.and_then(|language| self.toolchains.get(language).ok());
        record.toolchain = toolchain.map(|found| found.version.clone()).filter(|v| !v.is_empty());
        record.protections = self.protections.names();
        Graded { submission, record, evaluation: evaluated.unwrap_or_default() }
    }
}
