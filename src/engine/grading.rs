//! Many pieces of code at once: a suite's references, or a run's submissions.

use std::collections::HashMap;

use super::batches::Units;
use super::{Engine, FixtureSet};
use crate::error::MachineError;
use crate::judge::{Evaluation, ReferenceRun, Selection, Verification};
use crate::submission::Submission;
use crate::suite::{Case, Reference};
use crate::{build, pool};

/// A submission, with what came of running it.
pub struct Evaluated {
    pub submission: Submission,
    /// None if nothing was run: it has no code, or its case could not be verified.
    pub evaluation: Option<Result<Evaluation, MachineError>>,
}

impl Engine {
    /// Runs every reference of each case on all of its fixtures. `tick` is called for each.
    pub fn verify<'a>(&self, cases: &[&'a Case], tick: impl Fn() + Sync) -> Vec<Verification<'a>> {
        let exams: Vec<FixtureSet> =
            cases.iter().map(|case| FixtureSet::new(case, Selection::All)).collect();
        let all: Vec<(&FixtureSet, &Reference)> = exams
            .iter()
            .flat_map(|exam| exam.case.references.iter().map(move |r| (exam, r)))
            .collect();
        let mut runs: Vec<Option<ReferenceRun>> = all.iter().map(|_| None).collect();
        // The references are one author's, so they may be compiled together.
        let feed = all.iter().copied().enumerate().map(Some);
        let units = Units::new(
            feed,
            all.len(),
            self.jobs,
            |(_, (_, reference)): &(usize, (&FixtureSet, &Reference))| {
                build::can_share(&reference.code).then(String::new)
            },
        );
        let work = |unit: Vec<(usize, (&FixtureSet, &Reference))>, hand_over: &mut dyn FnMut(_)| {
            let jobs =
                unit.iter().map(|(_, (exam, reference))| (*exam, reference.code.clone())).collect();
            for ((place, (_, reference)), evaluated) in
                unit.iter().zip(self.evaluate_together(jobs))
            {
                hand_over(match self.toolchains.get(reference.code.language) {
                    Ok(_) => {
                        (*place, evaluated.map_or_else(ReferenceRun::Error, ReferenceRun::Ran))
                    }
                    Err(absent) => (*place, ReferenceRun::Skipped(absent)),
                });
                tick();
            }
        };
        pool::each(self.jobs, units, work, |(place, trial): (usize, ReferenceRun)| {
            runs[place] = Some(trial)
        });
        let mut runs = runs.into_iter().flatten();
        let gather = |&case: &&'a Case| Verification {
            case,
            runs: runs.by_ref().take(case.references.len()).collect(),
        };
        cases.iter().map(gather).collect()
    }

    /// Runs submissions, each for one of `cases`, and gives each to `done` as soon as it has run, with
    /// its place among them. A `None` says that no more are ready just now, so none may wait.
    pub fn evaluate_as_they_come(
        &self,
        cases: &[Verification],
        selection: Selection,
        (submissions, expected): (impl Iterator<Item = Option<Submission>> + Send, usize),
        mut done: impl FnMut(usize, Evaluated),
    ) {
        let exams: HashMap<&str, (&Verification, FixtureSet)> = cases
            .iter()
            .map(|v| (v.case.id.as_str(), (v, FixtureSet::new(v.case, selection))))
            .collect();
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
                let runs = exam(&submission).0.error().is_none() && submission.code().is_some();
                let evaluation = if runs { evaluations.next() } else { None };
                hand_over((place, Evaluated { submission, evaluation }));
            }
        };
        pool::each(self.jobs, units, work, |(place, evaluated)| done(place, evaluated));
    }
}
