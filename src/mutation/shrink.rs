//! Shrinking a counterexample, so that a person can see at a glance what it shows.

use super::harness::Harness;
use super::input::{AnsweredInput, Input, key};
use crate::build::Artifact;
use crate::error::MachineError;
use crate::random::Random;
use crate::value::Value;

const MOST_STEPS: usize = 12;
/// How many of the simplest failing inputs are checked for fairness in each step.
const CHECKED: usize = 3;

/// How hard an input is to read. The fields are compared in their order.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    /// The length of its text, where `1.0` is as short as `1`.
    text_length: usize,
    /// The sum of the sizes of its integer arguments, which are often counts.
    integer_sum: i128,
}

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
    let mut random = Random::new(0, "shrinking");
    for _ in 0..MOST_STEPS {
        let candidates =
            harness.oracle.answered(simpler_inputs(harness, &best.args, &mut random))?;
        let failed = harness.failures(&[solver], &candidates)?.concat();
        let simplest = failed.iter().take(CHECKED).map(|&i| candidates[i].args.clone());
        let fair = harness.oracle.keep_fair(simplest.collect())?;
        let Some(simpler) = fair.into_iter().next() else { break };
        best = simpler;
    }
    Ok(Some(best))
}

/// The inputs that are one step simpler than this one, the simplest first.
fn simpler_inputs(harness: &Harness, input: &Input, random: &mut Random) -> Vec<Input> {
    let mut simpler = Vec::new();
    for (arg, (space, value)) in harness.space.args.iter().zip(input).enumerate() {
        for value in space.simpler(value) {
            simpler.push(harness.space.with(input, arg, value, random));
        }
    }
    let own = complexity(input);
    simpler.retain(|other| complexity(other) < own);
    simpler.sort_by_cached_key(complexity);
    simpler
}

fn complexity(input: &Input) -> Complexity {
    let mut integer_sum = 0;
    for value in input {
        if let Value::Int(n) = value {
            integer_sum += n.abs();
        }
    }
    Complexity { text_length: key(input).replace(".0", "").len(), integer_sum }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::json;

    #[test]
    fn shorter_text_is_simpler_and_then_smaller_integers() {
        let rising = ["[1.0, 2]", "[1.0, 7]", "[1.5, 2]", "[1.25, 0]"];
        let complexities = rising.map(|args| complexity(&json(args).items().to_vec()));
        assert!(complexities.is_sorted_by(|a, b| a < b), "{complexities:?}");
    }
}
