//! Shrinking a counterexample, so that a person can see at a glance what it shows.

use super::harness::Harness;
use super::input::{AnsweredInput, Input, complexity, remove_duplicates};
use crate::build::Artifact;
use crate::error::MachineError;
use crate::judge::Observation;
use crate::random::Random;

const MOST_STEPS: usize = 40;
/// How many of the simplest failing inputs are checked for fairness at a time.
const CHECKED: usize = 6;
/// How often one step goes on to further candidates, when those that failed are all unfair.
const TRIES_IN_A_STEP: usize = 3;
/// The most candidates of one step, and about the most values in all the candidates of all the steps.
const MOST_CANDIDATES: usize = 300;
const MOST_VALUES: usize = 3_000_000;
/// A timeout costs as much as a thousand other calls, so shrinking ends after this many.
const MOST_TIMEOUTS: usize = 5;

/// The simplest counterexample that can be reached from these, one small step at a time. It is none
/// if there are none to start from.
pub fn shrink(
    harness: &Harness,
    solver: &Artifact,
    counterexamples: Vec<AnsweredInput>,
) -> Result<Option<AnsweredInput>, MachineError> {
    let Some(mut best) = counterexamples.into_iter().min_by_key(|it| complexity(&it.args)) else {
        return Ok(None);
    };
    if harness.sampler.only_generates {
        return Ok(Some(best));
    }
    let mut search = FailureSearch::new(harness, solver);
    let mut random = Random::new(0, "shrinking");
    for _ in 0..MOST_STEPS {
        let candidates = harness.sampler.space.simpler(&best.args, &mut random);
        let Some(simpler) = search.simplest_failure(candidates, Some(&best.args))? else { break };
        best = simpler;
    }
    Ok(Some(best))
}

/// Looks for the fair inputs that one solver fails, and counts what that has cost.
pub struct FailureSearch<'a> {
    harness: &'a Harness<'a>,
    solver: &'a Artifact,
    values: usize,
    timeouts: usize,
}

impl<'a> FailureSearch<'a> {
    pub fn new(harness: &'a Harness<'a>, solver: &'a Artifact) -> FailureSearch<'a> {
        FailureSearch { harness, solver, values: 0, timeouts: 0 }
    }

    /// The simplest of the candidates that is allowed, fair, failed, and simpler than any `to_beat`.
    pub fn simplest_failure(
        &mut self,
        mut candidates: Vec<Input>,
        to_beat: Option<&Input>,
    ) -> Result<Option<AnsweredInput>, MachineError> {
        if self.values > MOST_VALUES || self.timeouts >= MOST_TIMEOUTS {
            return Ok(None);
        }
        remove_duplicates(&mut candidates);
        if let Some(own) = to_beat.map(complexity) {
            candidates.retain(|other| complexity(other) < own);
        }
        candidates.sort_by_cached_key(complexity);
        candidates.truncate(MOST_CANDIDATES);
        self.values += candidates.iter().flatten().map(|it| it.measure().values).sum::<usize>();

        let answered = self.harness.answered(candidates)?;
        let mut untried = &answered[..];
        for _ in 0..TRIES_IN_A_STEP {
            let mut failed = self.failures(untried)?;
            failed.truncate(CHECKED);
            let Some(&last) = failed.last() else { break };
            let inputs = failed.iter().map(|&index| untried[index].args.clone());
            if let Some(fair) = self.harness.keep_fair(inputs.collect())?.into_iter().next() {
                return Ok(Some(fair));
            }
            untried = &untried[last + 1..];
        }
        Ok(None)
    }

    /// The indices of the inputs that the solver fails. A crash may end the calls.
    fn failures(&mut self, inputs: &[AnsweredInput]) -> Result<Vec<usize>, MachineError> {
        if inputs.is_empty() {
            return Ok(Vec::new());
        }
        let judging = self.harness.judging();
        let seen = self.harness.observe(self.solver, inputs, &judging.encode_calls(inputs))?;
        self.timeouts += usize::from(seen.iter().any(Observation::is_a_timeout));
        judging.failed(seen, inputs)
    }
}
