//! Building code once, and then calling it on inputs of the caller's choosing, as `mutation` does.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::evaluator::Engine;
use super::fixture_set::FixtureSet;
use super::ladder::Job;
use super::scheduler::{Arrival, BatchKey, Scheduler};
use crate::build::{Artifact, Built, Route};
use crate::code::Code;
use crate::error::MachineError;
use crate::judge::{Evaluation, Observation};
use crate::language::Diagnostics;
use crate::pool;
use crate::run::{Calls, RunSettings, Solver};
use crate::verdict::SolverError;

thread_local! {
    /// How many threads this one may start, if it is one that [`Engine::each`] started.
    static THREADS_ALLOWED: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Limits the threads that this one may start, as one of `siblings` that have `allowed` between them.
///
/// Each gets twice its share, since an item has stretches of work for one thread alone.
pub(super) fn share_threads(allowed: usize, siblings: usize) {
    THREADS_ALLOWED.set(Some((2 * allowed / siblings).min(allowed)));
}

impl Engine {
    /// Does `work` on every item, on all of the engine's threads, and gives the results in order.
    pub fn map<I: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = I, IntoIter: Send>,
        work: impl Fn(I) -> Result<R, MachineError> + Sync,
    ) -> Result<Vec<R>, MachineError> {
        let mut results = Vec::new();
        self.each(items, work, |result| results.push(result));
        results.into_iter().collect()
    }

    /// Does `work` on every item, and gives `done` each result as soon as it and all before it are ready.
    ///
    /// The work may itself call this. The threads are then shared out, so that their number stays small.
    pub fn each<I: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = I, IntoIter: Send>,
        work: impl Fn(I) -> R + Sync,
        done: impl FnMut(R),
    ) {
        let items = items.into_iter();
        let allowed = THREADS_ALLOWED.get().unwrap_or(self.jobs);
        let threads = allowed.min(items.size_hint().1.unwrap_or(allowed)).max(1);
        pool::each(
            threads,
            items.enumerate(),
            |(place, item), hand_over| {
                share_threads(allowed, threads);
                hand_over((place, work(item)));
            },
            pool::in_order(done),
        );
    }

    /// Builds code alone, by the quickest route from `quickest` on, and checks that it loads.
    pub fn build(
        &self,
        code: &Code,
        settings: RunSettings,
        quickest: Route,
    ) -> Result<Artifact, SolverError> {
        self.load_only(Job { code, settings, quickest }, Built::TryNextRoute)
    }

    /// Builds one author's solvers, together where it can. One that does not build or load has no artifact.
    pub fn build_all(
        &self,
        all: &[&Code],
        settings: RunSettings,
        quickest: Route,
    ) -> Result<Vec<Option<Artifact>>, MachineError> {
        let places = (0..all.len()).map(Arrival::Item);
        let units = Scheduler::new(places, all.len(), self.jobs, |&place| {
            if quickest == Route::Full { None } else { BatchKey::of("", all[place]) }
        });
        let built_units = self.map(units, |places| {
            let jobs: Vec<Job> =
                places.iter().map(|&place| Job { code: all[place], settings, quickest }).collect();
            Ok((places, self.build_unit(&jobs)?))
        })?;
        let mut artifacts = vec![None; all.len()];
        for (places, built) in built_units {
            for (place, artifact) in places.into_iter().zip(built) {
                artifacts[place] = artifact;
            }
        }
        Ok(artifacts)
    }

    /// Builds one unit of the scheduler's.
    fn build_unit(&self, jobs: &[Job]) -> Result<Vec<Option<Artifact>>, MachineError> {
        let mut artifacts = Vec::new();
        for (&job, from_batch) in
            jobs.iter().zip(self.ladder.build_batch(jobs, Diagnostics::Unread))
        {
            artifacts.push(match self.load_only(job, from_batch) {
                Ok(artifact) => Some(artifact),
                Err(SolverError::Code(_)) => None,
                Err(SolverError::Machine(cause)) => return Err(cause),
            });
        }
        Ok(artifacts)
    }

    /// Climbs the ladder with no work to do, and so gives the first artifact that loads.
    fn load_only(&self, job: Job, from_batch: Built) -> Result<Artifact, SolverError> {
        Ok(self.health.climb(&self.ladder, job, from_batch, &|_| Ok(()))?.artifact)
    }

    /// Runs an artifact on fixtures, under these settings and past the cache.
    pub fn evaluate_artifact(
        &self,
        fixtures: &FixtureSet,
        artifact: &Artifact,
        settings: RunSettings,
    ) -> Result<Evaluation, MachineError> {
        let settings = RunSettings { first_calls: Some(&fixtures.visible), ..settings };
        match Solver::load(self.ladder.servers()?, artifact, settings) {
            Ok(mut solver) => fixtures.run(&mut solver, self.checker(fixtures.case), 0),
            Err(error) => Ok(Evaluation::rejected(error.into_failure()?)),
        }
    }

    /// What an artifact does on each call. Its results are not rounded.
    pub fn observe(
        &self,
        artifact: &Artifact,
        settings: RunSettings,
        calls: &Calls,
    ) -> Result<Vec<Observation>, MachineError> {
        let mut all = Vec::new();
        self.observe_in_steps(artifact, settings, std::slice::from_ref(calls), |observations| {
            all = observations;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(all)
    }

    /// Loads an artifact once, and gives `take` what it does on each series of calls, until `take` has
    /// seen enough.
    pub fn observe_in_steps(
        &self,
        artifact: &Artifact,
        settings: RunSettings,
        steps: &[Calls],
        mut take: impl FnMut(Vec<Observation>) -> Result<ControlFlow<()>, MachineError>,
    ) -> Result<(), MachineError> {
        let settings = RunSettings { first_calls: steps.first(), ..settings };
        let mut loaded = match Solver::load(self.ladder.servers()?, artifact, settings) {
            Ok(solver) => Ok(solver),
            Err(error) => Err(error.into_failure()?),
        };
        for calls in steps {
            let mut observations = Vec::new();
            match &mut loaded {
                Ok(solver) => solver.call(calls, |observation| {
                    observations.push(observation);
                    Ok(())
                })?,
                Err(failure) => {
                    observations.resize(calls.len(), Observation::Failed(failure.clone()))
                }
            }
            if take(observations)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}
