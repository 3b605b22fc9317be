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
            all.len(),
            self.jobs,
            |(_, (_, reference)): &(usize, (&Exam, &Reference))| {
                build::can_share(&reference.code).then(String::new)
            },
        );
        let work = |unit: Vec<(usize, (&Exam, &Reference))>, hand_over: &mut dyn FnMut(_)| {
            let jobs =
                unit.iter().map(|(_, (exam, reference))| (*exam, reference.code.clone())).collect();
            for ((place, (_, reference)), evaluated) in
                unit.iter().zip(self.evaluate_together(jobs))
            {
                hand_over(match self.toolchains.get(reference.code.language) {
                    Ok(_) => (*place, evaluated.map_or_else(Trial::Error, Trial::Ran)),
                    Err(absent) => (*place, Trial::Skipped(absent)),
                });
                tick();
            }
        };
        pool::each(self.jobs, units, work, |(place, trial): (usize, Trial)| {
            trials[place] = Some(trial)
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
            Units::new(feed, expected, self.jobs, |(_, submission): &(usize, Submission)| {
                submission
                    .code()
                    .filter(|code| build::can_share(code))
                    .map(|_| submission.submitter.clone())
            });
        let work = |unit: Vec<(usize, Submission)>, hand_over: &mut dyn FnMut(_)| {
            let exam = |submission: &Submission| &exams[submission.case.as_str()];
            let runnable =
                unit.iter().filter(|(_, submission)| exam(submission).0.error().is_none());
            let jobs =
                runnable.filter_map(|(_, s)| Some((&exam(s).1, s.code()?.clone()))).collect();
            let mut evaluations = self.evaluate_together(jobs);
            for (place, submission) in unit {
                let (verification, exam) = exam(&submission);
                hand_over((
                    place,
                    self.grade_one(verification, exam, submission, &mut evaluations),
                ));
            }
        };
        pool::each(self.jobs, units, work, |(place, graded)| done(place, graded));
    }

    /// As [`Engine::grade_as_they_come`], but gives `done` what `digest` makes of each, in their order.
    /// Those that are early wait in memory, so `digest` should keep little.
    pub fn grade<T>(
        &self,
        cases: &[Verification],
        selection: Selection,
        submissions: impl Iterator<Item = Submission> + Send,
        mut digest: impl FnMut(Graded) -> T,
        done: impl FnMut(T),
    ) {
        let expected = submissions.size_hint().1.unwrap_or(usize::MAX);
        let mut in_order = pool::in_order(done);
        let each = |place, graded| in_order((place, digest(graded)));
        self.grade_as_they_come(cases, selection, (submissions.map(Some), expected), each);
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
                let scorable = evaluated.and_then(|evaluation| {
                    verification.check_scorable(&evaluation).map(|()| evaluation)
                });
                scorable.map_err(|cause| (Verdict::Error, cause.0))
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
