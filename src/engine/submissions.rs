//! Evaluating a stream of submissions, on all of the engine's threads.

use std::collections::HashMap;

use super::evaluator::{Candidate, Engine};
use super::fixture_set::{FixtureSet, FixtureSets, Stop};
use super::probing::share_threads;
use super::scheduler::{Arrival, BatchKey, Scheduler};
use crate::error::MachineError;
use crate::judge::{Evaluation, Selection, Verification};
use crate::pool;
use crate::submission::Submission;

/// A submission, with what came of running it.
pub struct Evaluated {
    pub submission: Submission,
    /// None if nothing was run: it has no code, or its case could not be verified.
    pub evaluation: Option<Result<Evaluation, MachineError>>,
}

/// The cases that submissions may be for.
pub trait VerifiedCases: Sync {
    /// The verification of the case with this id, which must be one of them. It may be made only now.
    fn verification(&self, id: &str) -> &Verification<'_>;
}

impl VerifiedCases for Vec<Verification<'_>> {
    fn verification(&self, id: &str) -> &Verification<'_> {
        self.iter().find(|it| it.case.id == id).expect("each submission is for a selected case")
    }
}

impl VerifiedCases for Verification<'_> {
    fn verification(&self, id: &str) -> &Verification<'_> {
        assert_eq!(self.case.id, id, "each submission is for the one case");
        self
    }
}

/// A submission, and its place among those of the run.
struct Numbered {
    place: usize,
    submission: Submission,
}

/// The fixtures of each case that could be verified, by the case's id.
type FixturesByCase<'a> = HashMap<&'a str, FixtureSet<'a>>;

/// What submissions are run on.
#[derive(Clone, Copy)]
pub struct Assessment<'a> {
    pub cases: &'a dyn VerifiedCases,
    pub selection: Selection,
    pub stop: Stop,
}

impl Engine {
    /// Runs submissions, each for one of the assessment's cases. A `None` says that no more are ready
    /// just now, so none may wait. `expected` is how many there may be in all.
    ///
    /// `finish` is called on the thread that ran a submission. `done` gets what that makes of it, on the
    /// caller's thread, with the submission's place among them all.
    pub fn evaluate_as_they_come<T: Send>(
        &self,
        Assessment { cases, selection, stop }: Assessment,
        submissions: impl Iterator<Item = Option<Submission>> + Send,
        expected: usize,
        finish: impl Fn(Evaluated) -> T + Sync,
        mut done: impl FnMut(usize, T),
    ) {
        let sets = FixtureSets::new(selection, stop);
        let mut count = 0;
        let feed = submissions.map(move |next| {
            let Some(submission) = next else { return Arrival::Pause };
            count += 1;
            Arrival::Item(Numbered { place: count - 1, submission })
        });
        let units = Scheduler::new(feed, expected, self.jobs, |Numbered { submission, .. }| {
            BatchKey::of(&submission.submitter, submission.code()?)
        });
        pool::each(
            self.jobs,
            units,
            |unit, hand_over| {
                share_threads(self.jobs, self.jobs.min(expected).max(1));
                let fixtures = fixtures_for(&unit, cases, &sets);
                self.evaluate_unit(&fixtures, unit, &mut |place, evaluated| {
                    hand_over((place, finish(evaluated)));
                });
            },
            |(place, finished)| done(place, finished),
        );
    }

    /// Evaluates one unit of the scheduler's, and hands over each submission with its place.
    fn evaluate_unit(
        &self,
        fixtures: &FixturesByCase,
        unit: Vec<Numbered>,
        hand_over: &mut dyn FnMut(usize, Evaluated),
    ) {
        let candidates =
            unit.iter().filter_map(|numbered| candidate(fixtures, &numbered.submission));
        let mut evaluations = self.evaluate_together(candidates.collect());
        for Numbered { place, submission } in unit {
            let Submission { submitter, case, sample, .. } = &submission;
            let _span = tracing::debug_span!("submission", submitter, case, sample).entered();
            let is_a_candidate =
                submission.code().is_some() && fixtures.contains_key(case.as_str());
            let mut evaluation = if is_a_candidate { evaluations.next() } else { None };
            // Only a person reads what their code printed, so a model's reply is spared the replay.
            if submission.reply.is_none()
                && let (Some(code), Some(Ok(evaluation))) = (submission.code(), &mut evaluation)
            {
                self.add_traces(&fixtures[case.as_str()], code, evaluation);
            }
            hand_over(place, Evaluated { submission, evaluation });
        }
    }
}

/// The fixtures that a unit's code is to be run on.
fn fixtures_for<'a>(
    unit: &[Numbered],
    cases: &'a dyn VerifiedCases,
    sets: &FixtureSets<'a>,
) -> FixturesByCase<'a> {
    let mut fixtures = FixturesByCase::new();
    for Numbered { submission, .. } in unit {
        let verification = cases.verification(&submission.case);
        if verification.error().is_none() {
            let mut set = sets.of(verification.case);
            set.applies_forbid = true;
            fixtures.insert(&verification.case.id, set);
        }
    }
    fixtures
}

/// What is to be run for a submission, if it has code and its case could be verified.
fn candidate<'a>(fixtures: &'a FixturesByCase, submission: &Submission) -> Option<Candidate<'a>> {
    let fixtures = fixtures.get(submission.case.as_str())?;
    Some(Candidate { fixtures, code: submission.code()?.clone() })
}
