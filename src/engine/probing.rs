//! Building code once and calling it on inputs of the caller's choosing, as `mutation` does.

use super::batches::Units;
use super::{Engine, FixtureSet};
use crate::build::{self, Artifact, Batched, Route};
use crate::code::Code;
use crate::error::MachineError;
use crate::judge::{Evaluation, Observation};
use crate::pool;
use crate::run::{Calls, RunSettings, Solver};
use crate::verdict::Failure;

impl Engine {
    /// Does `work` on every item, on all of the engine's threads.
    pub fn map<I: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = I, IntoIter: Send>,
        work: impl Fn(I) -> Result<R, MachineError> + Sync,
    ) -> Result<Vec<R>, MachineError> {
        let mut results = Vec::new();
        let work = |(place, item), hand_over: &mut dyn FnMut(_)| hand_over((place, work(item)));
        pool::each(
            self.jobs,
            items.into_iter().enumerate(),
            work,
            pool::in_order(|result| results.push(result)),
        );
        results.into_iter().collect()
    }

    /// Builds code alone, and checks that it loads.
    pub fn prepare(
        &self,
        code: &Code,
        terms: RunSettings,
        route: Route,
    ) -> Result<Result<Artifact, Failure>, MachineError> {
        Ok(self.with_solver(code, terms, route, |_| Ok(()))?.map(|((), artifact)| artifact))
    }

    /// Builds one author's solvers, together where it can. Those that do not build or load are `None`.
    pub fn prepare_all(
        &self,
        all: &[&Code],
        terms: RunSettings,
        route: Route,
    ) -> Result<Vec<Option<Artifact>>, MachineError> {
        let feed = all.iter().copied().enumerate().map(Some);
        let key = |(_, code): &(usize, &Code)| {
            (route != Route::Full && build::can_share(code)).then(String::new)
        };
        let built = self.map(Units::new(feed, all.len(), self.jobs, key), |unit| {
            let members: Vec<_> = unit.iter().map(|&(_, code)| (code, terms.signature)).collect();
            let batch = if unit.len() > 1 {
                self.build_batch(&members, terms.limits)?
            } else {
                vec![Batched::Unknown]
            };
            let finish = |((place, code), batched)| match batched {
                Batched::Built(artifact) => Ok((place, Some(*artifact))),
                Batched::Refused(_) => Ok((place, None)),
                Batched::Unknown => Ok((place, self.prepare(code, terms, route)?.ok())),
            };
            unit.into_iter().zip(batch).map(finish).collect::<Result<Vec<_>, MachineError>>()
        })?;
        let mut built: Vec<_> = built.into_iter().flatten().collect();
        built.sort_by_key(|(place, _)| *place);
        Ok(built.into_iter().map(|(_, artifact)| artifact).collect())
    }

    pub fn examine(
        &self,
        exam: &FixtureSet,
        artifact: &Artifact,
        terms: RunSettings,
    ) -> Result<Evaluation, MachineError> {
        match Solver::load(&self.machinery()?.0, artifact, exam.opening(terms))? {
            Ok(mut solver) => exam.sit(&mut solver),
            Err(failure) => Ok(Evaluation::rejected(failure)),
        }
    }

    /// What each call gives, unrounded.
    pub fn observe(
        &self,
        artifact: &Artifact,
        terms: RunSettings,
        calls: &Calls,
    ) -> Result<Vec<Observation>, MachineError> {
        let mut seen = Vec::new();
        match Solver::load(
            &self.machinery()?.0,
            artifact,
            RunSettings { opening: Some(calls), ..terms },
        )? {
            Ok(mut solver) => solver.call(calls, |observation| seen.push(observation))?,
            Err(failure) => seen.resize(calls.len(), Observation::Failed(failure)),
        }
        Ok(seen)
    }
}
