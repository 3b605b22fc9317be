//! Searching for counterexamples: fair inputs on which a solver differs from the reference.
//!
//! The search goes in rounds. Each tries fresh draws, and the neighbours of the inputs that looked
//! promising in the round before, on the solvers that have no counterexample yet.

use super::harness::Harness;
use super::input::{self, AnsweredInput, Input, remove_duplicates};
use super::space::DrawBias;
use super::thresholds;
use crate::build::Artifact;
use crate::error::{Error, MachineError};
use crate::judge::Observation;
use crate::random::Random;
use crate::suite::Case;
use crate::value::Value;

/// How many rounds a full search has.
pub const ROUNDS: usize = 3;
/// How many fresh inputs are drawn in each round, for a quick native reference. At most as many more are neighbours.
const DRAWS: usize = 1500;
/// How many neighbours of each promising input are tried.
const NEIGHBOURS: usize = 25;
/// How many of a solver's failures are checked for fairness in each round.
const CHECKED: usize = 12;
/// A solver that fails fewer inputs than this in a round is hard to tell from the reference.
const FEW_FAILURES: usize = 20;
/// A relative gap between two results that is larger than this is no rounding error.
const SMALLEST_GAP: f64 = 1e-10;

/// What a search found.
pub struct SearchOutcome {
    /// A finding for each solver, in order.
    pub findings: Vec<SolverFinding>,
    /// How many inputs were tried on a solver for which no counterexample was found.
    pub inputs_tried: usize,
}

/// What a search found for one solver.
#[derive(Clone, Default)]
pub struct SolverFinding {
    /// Fair inputs that prove the solver wrong.
    pub counterexamples: Vec<AnsweredInput>,
    /// The solver differed from the reference on some input, fair or not.
    pub differed: bool,
}

/// How one solver did on the inputs of one round, which are given by their indices.
struct RoundResult {
    failed: Vec<usize>,
    /// The input on which it was furthest from the reference, before rounding. A neighbour of that
    /// input may widen a gap that is still too small to fail.
    widest_gap: Option<usize>,
}

/// The generator for the search that `mutate` makes. `harden` ends with a search by the same one,
/// so that it leaves `mutate` nothing to find.
pub fn standard_generator(case: &Case) -> Random {
    Random::new(0, &format!("search {}", case.id))
}

/// Searches for counterexamples to each of these solvers.
pub fn search(
    harness: &Harness,
    solvers: &[&Artifact],
    rounds: usize,
    random: &mut Random,
) -> Result<SearchOutcome, Error> {
    let mut findings = vec![SolverFinding::default(); solvers.len()];
    let mut inputs_tried = 0;
    let mut promising = Vec::new();
    for round in 0..rounds {
        let remaining = findings.iter().filter(|it| it.counterexamples.is_empty()).count();
        if remaining == 0 {
            break;
        }
        let mut inputs = draw_round(harness, &promising, random)?;
        if round == 0 {
            inputs.extend(thresholds::find(harness, random)?.into_iter().map(|it| it.args));
        }
        let inputs = harness.answered(inputs)?;
        inputs_tried += inputs.len();
        tracing::debug!(
            case = harness.case.id,
            round,
            solvers = remaining,
            inputs = inputs.len(),
            "searching for counterexamples"
        );
        promising = run_round(harness, solvers, &inputs, &mut findings)?;
        random.shuffle(&mut promising);
        promising.truncate(harness.effort.draws(DRAWS) / NEIGHBOURS);
    }
    Ok(SearchOutcome { findings, inputs_tried })
}

/// The inputs of one round: fresh draws, and the neighbours of the promising inputs.
fn draw_round(
    harness: &Harness,
    promising: &[Input],
    random: &mut Random,
) -> Result<Vec<Input>, Error> {
    let sampler = &harness.sampler;
    let mut inputs = Vec::new();
    for special_one_in in [2, 3] {
        let bias = DrawBias { special_one_in, ..sampler.bias() };
        inputs.extend(sampler.draw(harness.effort.draws(DRAWS) / 2, bias, random)?);
    }
    for input in promising.iter().filter(|input| !input.is_empty() && !sampler.only_generates) {
        for i in 0..NEIGHBOURS {
            let changes = 1 + i % 2;
            inputs.push(draw_neighbour(harness, input, changes, random));
        }
    }
    remove_duplicates(&mut inputs);
    Ok(inputs)
}

/// A copy of the input in which a random argument has been drawn again, `changes` times. A list or a
/// text may instead be changed a little.
fn draw_neighbour(harness: &Harness, input: &Input, changes: usize, random: &mut Random) -> Input {
    let bias = DrawBias { special_one_in: 2, ..harness.sampler.bias() };
    let space = &harness.sampler.space;
    if space.args.iter().any(|arg| arg.lengths().is_some()) && random.one_in(2) {
        return space.vary(input, random, bias);
    }
    let mut neighbour = input.clone();
    for _ in 0..changes {
        let arg = random.below(neighbour.len());
        let value = space.args[arg].draw(random, bias);
        neighbour = space.with(&neighbour, arg, value, random);
    }
    neighbour
}

/// Tries the inputs on each solver that has no counterexample yet, and updates its finding.
///
/// Returns the promising inputs. An input that tells a hard solver from the reference at all is in
/// a corner of the domain that is worth a closer look.
fn run_round(
    harness: &Harness,
    solvers: &[&Artifact],
    inputs: &[AnsweredInput],
    findings: &mut [SolverFinding],
) -> Result<Vec<Input>, MachineError> {
    let remaining: Vec<usize> =
        (0..solvers.len()).filter(|&i| findings[i].counterexamples.is_empty()).collect();
    let calls = harness.judging().encode_calls(inputs);
    let results = harness.engine.map(&remaining, |&solver| {
        let seen = harness.observe(solvers[solver], inputs, &calls)?;
        let widest_gap = widest_gap(&seen, inputs);
        Ok(RoundResult { failed: harness.judging().failed(seen, inputs)?, widest_gap })
    })?;
    let to_check = results.iter().flat_map(|result| even_sample(&result.failed));
    let fair = harness.keep_fair(to_check.map(|i| inputs[i].args.clone()).collect())?;

    let mut promising = Vec::new();
    for (&solver, result) in remaining.iter().zip(&results) {
        let finding = &mut findings[solver];
        finding.differed |= !result.failed.is_empty();
        for i in even_sample(&result.failed) {
            if let Some(counterexample) = input::find(&fair, &inputs[i].args) {
                finding.counterexamples.push(counterexample.clone());
            }
        }
        let is_hard = result.failed.len() < FEW_FAILURES || finding.counterexamples.is_empty();
        if is_hard {
            for &i in result.failed.iter().take(2) {
                promising.push(inputs[i].args.clone());
            }
            if let Some(i) = result.widest_gap {
                promising.push(inputs[i].args.clone());
            }
        }
    }
    Ok(promising)
}

/// At most [`CHECKED`] of the indices, evenly spread.
fn even_sample(indices: &[usize]) -> Vec<usize> {
    let stride = indices.len().div_ceil(CHECKED).max(1);
    indices.iter().copied().step_by(stride).collect()
}

/// The index of the last input with the widest gap, if any gap is more than a rounding error.
fn widest_gap(seen: &[Observation], inputs: &[AnsweredInput]) -> Option<usize> {
    let mut widest = None;
    let mut width = 0.0;
    for (i, (seen, input)) in seen.iter().zip(inputs).enumerate() {
        let Observation::Returned(actual) = seen else { continue };
        let Some(expected) = input.expected.value() else { continue };
        let gap = relative_gap(actual, expected);
        if gap > SMALLEST_GAP && gap >= width {
            widest = Some(i);
            width = gap;
        }
    }
    widest
}

/// The largest difference between the floats of two results. It is relative for a float above 1.
fn relative_gap(actual: &Value, expected: &Value) -> f64 {
    if actual == expected {
        return 0.0;
    }
    let pairs = actual.floats().into_iter().zip(expected.floats());
    pairs.map(|(a, b)| (a - b).abs() / b.abs().max(1.0)).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{json, observation};

    #[test]
    fn a_sample_is_spread_over_all_the_failures() {
        let many: Vec<usize> = (0..100).collect();
        assert_eq!(even_sample(&many), [0, 9, 18, 27, 36, 45, 54, 63, 72, 81, 90, 99]);
        assert_eq!(even_sample(&[4, 7]), [4, 7]);
    }

    #[test]
    fn the_widest_gap_is_relative_and_above_rounding_errors() {
        let inputs = ["1.0", "1000.0", "1.0", "1.0"].map(|expected| AnsweredInput {
            args: Vec::new(),
            expected: crate::suite::Expected::Value(json(expected)),
        });
        let seen = ["1.000000000001", "1000.00001", "1.0000001", "crash"].map(observation);
        assert_eq!(widest_gap(&seen, &inputs), Some(2));
        assert_eq!(widest_gap(&seen[..1], &inputs), None);
    }
}
