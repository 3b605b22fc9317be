//! Many pieces of code at once: a suite's references, or a run's submissions.

use std::collections::HashMap;

use super::batches::Units;
use super::{Engine, Exam, pool};
use crate::build;
use crate::error::MachineError;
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
        let mut trials: Vec<Option<Trial>> = all.iter().map(|_| None).collect();
        // The references are one author's, so they may be compiled together.
        let feed = all.iter().copied().enumerate().map(Some);
        let units = Units::new(
            feed,
            self.batch_size(all.len()),
            |(_, (_, reference)): &(usize, (&Exam, &Reference))| {
                build::can_share(&reference.code).then(String::new)
            },
        );
        let work = |unit: Vec<(usize, (&Exam, &Reference))>| {
            let jobs: Vec<_> =
                unit.iter().map(|(_, (exam, reference))| (*exam, &reference.code)).collect();
            let trial = |((place, (_, reference)), evaluated): (
                &(usize, (&Exam, &Reference)),
                Result<_, _>,
            )| {
                tick();
                match self.toolchains.get(reference.code.language) {
                    Ok(_) => (*place, evaluated.map_or_else(Trial::Error, Trial::Ran)),
                    Err(absent) => (*place, Trial::Skipped(absent)),
                }
            };
            unit.iter().zip(self.evaluate_together(&jobs)).map(trial).collect::<Vec<_>>()
        };
        pool::each(self.jobs, units, work, |_, done| {
            done.into_iter().for_each(|(at, trial)| trials[at] = Some(trial))
        });
        let mut trials = trials.into_iter().flatten();
        let gather = |&case: &&'a Case| Verification {
            case,
            trials: trials.by_ref().take(case.references.len()).collect(),
        };
        cases.iter().map(gather).collect()
    }

    /// Grades submissions, each for one of `cases`, and gives each to `done` as soon as it is graded,
    /// with its place among them. A `None` says that no more are ready just now, so none may wait.
    pub fn grade_as_they_come(
        &self,
        cases: &[Verification],
        selection: Selection,
        (submissions, expected): (impl Iterator<Item = Option<Submission>> + Send, usize),
        mut done: impl FnMut(usize, Graded),
    ) {
        let exams: HashMap<&str, (&Verification, Exam)> =
            cases.iter().map(|v| (v.case.id.as_str(), (v, Exam::new(v.case, selection)))).collect();
        let mut places = 0..;
        let feed = submissions
            .map(move |next| next.and_then(|submission| Some((places.next()?, submission))));
        let units =
            Units::new(feed, self.batch_size(expected), |(_, submission): &(usize, Submission)| {
                submission
                    .code()
                    .filter(|code| build::can_share(code))
                    .map(|_| submission.submitter.clone())
            });
        let work = |unit: Vec<(usize, Submission)>| {
            let exam = |submission: &Submission| &exams[submission.case.as_str()];
            let runnable =
                unit.iter().filter(|(_, submission)| exam(submission).0.error().is_none());
            let jobs: Vec<_> =
                runnable.filter_map(|(_, s)| Some((&exam(s).1, s.code()?))).collect();
            let mut evaluations = self.evaluate_together(&jobs).into_iter();
            let grade = |(place, submission): (usize, Submission)| {
                let (verification, exam) = exam(&submission);
                (place, self.grade_one(verification, exam, submission, &mut evaluations))
            };
            unit.into_iter().map(grade).collect::<Vec<_>>()
        };
        pool::each(self.jobs, units, work, |_, all| {
            all.into_iter().for_each(|(at, graded)| done(at, graded))
        });
    }

    /// As [`Engine::grade_as_they_come`], but gives them to `done` in their order.
    pub fn grade(
        &self,
        cases: &[Verification],
        selection: Selection,
        submissions: impl Iterator<Item = Submission> + Send,
        tick: impl Fn() + Sync,
        done: impl FnMut(Graded),
    ) {
        let expected = submissions.size_hint().1.unwrap_or(usize::MAX);
        let mut in_order = pool::in_order(done);
        self.grade_as_they_come(
            cases,
            selection,
            (submissions.map(Some), expected),
            |place, graded| {
                tick();
                in_order(place, graded);
            },
        );
    }

    /// `evaluations` has one for each submission that has code, if its case could be verified.
    fn grade_one(
        &self,
        verification: &Verification,
        exam: &Exam,
        submission: Submission,
        evaluations: &mut impl Iterator<Item = Result<Evaluation, MachineError>>,
    ) -> Graded {
        let evaluated = match (&submission.answer, verification.error()) {
            (Answer::Invalid(why), _) => Err((Verdict::Invalid, why.clone())),
            (Answer::Missing(why), _) => Err((Verdict::Missing, why.clone())),
            (Answer::Unreadable(why), _) => Err((Verdict::Error, why.clone())),
            (Answer::Code(_), Some(cause)) => {
                Err((Verdict::Error, format!("the case could not be verified: {cause}")))
            }
            (Answer::Code(_), None) => {
                let evaluated = evaluations.next().expect("all code was evaluated");
                evaluated.map_err(|cause| (Verdict::Error, cause.0))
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
