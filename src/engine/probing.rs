//! Building code once, and then calling it on inputs of the caller's choosing, as `mutation` does.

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

impl Engine {
    /// Does `work` on every item, on all of the engine's threads, and gives the results in order.
    pub fn map<I: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = I, IntoIter: Send>,
        work: impl Fn(I) -> Result<R, MachineError> + Sync,
    ) -> Result<Vec<R>, MachineError> {
        let mut results = Vec::new();
        pool::each(
            self.jobs,
            items.into_iter().enumerate(),
            |(place, item), hand_over| hand_over((place, work(item))),
            pool::in_order(|result| results.push(result)),
        );
        results.into_iter().collect()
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
            Ok(mut solver) => fixtures.run(&mut solver, self.checker(fixtures.case)),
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
        let settings = RunSettings { first_calls: Some(calls), ..settings };
        let mut observations = Vec::new();
        match Solver::load(self.ladder.servers()?, artifact, settings) {
            Ok(mut solver) => solver.call(calls, |observation| {
                observations.push(observation);
                Ok(())
            })?,
            Err(error) => {
                observations.resize(calls.len(), Observation::Failed(error.into_failure()?))
            }
        }
        Ok(observations)
    }
}
