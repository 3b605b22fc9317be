//! Shrinking a counterexample, so that a person can see at a glance what it shows.

use super::harness::Harness;
use super::input::{AnsweredInput, Input, complexity};
use crate::build::Artifact;
use crate::error::MachineError;
use crate::random::Random;

const MOST_STEPS: usize = 12;
/// How many of the simplest failing inputs are checked for fairness in each step.
const CHECKED: usize = 3;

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
    let mut random = Random::new(0, "shrinking");
    for _ in 0..MOST_STEPS {
        let candidates = harness.answered(simpler_inputs(harness, &best.args, &mut random))?;
        let failed = harness.failures(&[solver], &candidates)?.concat();
        let simplest = failed.iter().take(CHECKED).map(|&i| candidates[i].args.clone());
        let fair = harness.keep_fair(simplest.collect())?;
        let Some(simpler) = fair.into_iter().next() else { break };
        best = simpler;
    }
    Ok(Some(best))
}

/// The inputs that are one step simpler than this one, the simplest first.
fn simpler_inputs(harness: &Harness, input: &Input, random: &mut Random) -> Vec<Input> {
    let mut simpler = Vec::new();
    for (arg, (space, value)) in harness.sampler.space.args.iter().zip(input).enumerate() {
        for value in space.simpler(value) {
            simpler.push(harness.sampler.space.with(input, arg, value, random));
        }
    }
    let own = complexity(input);
    simpler.retain(|other| complexity(other) < own);
    simpler.sort_by_cached_key(complexity);
    simpler
}
