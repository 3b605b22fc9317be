//! Searching for fair inputs on which a suspect differs from the reference.

use super::edges::edges;
use super::lab::{Fair, Lab};
use super::oracle::floats;
use super::space::Taste;
use super::{Input, key};
use crate::build::Artifact;
use crate::error::MachineError;
use crate::judge::Observation;
use crate::random::Random;
use crate::run::RunSettings;
use crate::value::Value;

const ROUNDS: usize = 3;
const DRAWS: usize = 1500;
/// Neighbours that are tried of each lead.
const NEIGHBOURS: usize = 25;
/// Differences that are checked for fairness, for each suspect in each round.
const CHECKED: usize = 12;

#[derive(Default)]
pub struct Catch {
    /// Fair inputs that prove the suspect wrong.
    pub proofs: Vec<Fair>,
    /// It differed on some input, fair or not.
    pub differed: bool,
}

/// What was found for each suspect, and how many inputs one that was never caught was tried on.
pub fn hunt(
    lab: &Lab,
    suspects: &[&Artifact],
    random: &mut Random,
) -> Result<(Vec<Catch>, usize), MachineError> {
    let mut catches: Vec<Catch> = suspects.iter().map(|_| Catch::default()).collect();
    let (mut leads, mut tried): (Vec<Input>, usize) = (Vec::new(), 0);
    for round in 0..ROUNDS {
        let at_large: Vec<usize> =
            (0..suspects.len()).filter(|&i| catches[i].proofs.is_empty()).collect();
        if at_large.is_empty() {
            break;
        }
        let mut inputs = candidates(lab, &leads, random);
        if round == 0 {
            inputs.extend(edges(lab, random)?.into_iter().map(|fixture| fixture.args));
        }
        let answers = lab.oracle.answers(&inputs)?;
        let (inputs, answers): (Vec<Input>, Vec<Value>) = inputs
            .into_iter()
            .zip(answers)
            .filter_map(|(input, answer)| Some((input, answer?)))
            .unzip();
        tried += inputs.len();

        let (calls, terms) =
            (lab.oracle.calls(&inputs), RunSettings { stop_at_failure: true, ..lab.terms });
        let found = lab.engine().map(&at_large, |&suspect| {
            let seen = lab.engine().observe(suspects[suspect], terms, &calls)?;
            let differing: Vec<usize> =
                (0..seen.len()).filter(|&i| lab.differs(&seen[i], &answers[i])).collect();
            let nearest = (0..seen.len())
                .map(|i| (gap(&seen[i], &answers[i]), i))
                .filter(|(gap, _)| *gap > 1e-10);
            Ok((differing, nearest.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, i)| i)))
        })?;
        let spread = |all: &[usize]| {
            all.iter().copied().step_by(all.len().div_ceil(CHECKED).max(1)).collect::<Vec<_>>()
        };
        let fair = lab.fair(
            found
                .iter()
                .flat_map(|(differing, _)| spread(differing))
                .map(|i| inputs[i].clone())
                .collect(),
        )?;

        // An input that tells anything apart is in a corner of the domain that is worth a closer look.
        leads.clear();
        for (&suspect, (differing, nearest)) in at_large.iter().zip(&found) {
            let proof = |i: usize| fair.iter().find(|fixture| fixture.args == inputs[i]).cloned();
            catches[suspect].proofs = spread(differing).into_iter().filter_map(proof).collect();
            catches[suspect].differed |= !differing.is_empty();
            let hard = differing.len() < 20 || catches[suspect].proofs.is_empty();
            leads.extend(
                differing
                    .iter()
                    .take(2)
                    .chain(nearest)
                    .filter(|_| hard)
                    .map(|&i| inputs[i].clone()),
            );
        }
        random.shuffle(&mut leads);
        leads.truncate(DRAWS / NEIGHBOURS);
    }
    Ok((catches, tried))
}

fn candidates(lab: &Lab, leads: &[Input], random: &mut Random) -> Vec<Input> {
    let taste = |special| Taste { special, landmarks: &lab.landmarks };
    let mut inputs: Vec<Input> =
        (0..DRAWS).map(|i| lab.inputs.draw(random, taste(2 + i % 2))).collect();
    for lead in leads.iter().filter(|lead| !lead.is_empty()) {
        inputs.extend((0..NEIGHBOURS).map(|i| {
            (0..=i % 2).fold(lead.clone(), |input, _| {
                let arg = random.below(input.len());
                let value = lab.inputs.args[arg].draw(random, taste(2));
                lab.inputs.with(&input, arg, value, random)
            })
        }));
    }
    let mut seen = std::collections::HashSet::new();
    inputs.retain(|input| seen.insert(key(input)));
    inputs
}

/// How far a result is from the reference's before rounding. A small gap may be widened.
fn gap(seen: &Observation, answer: &Value) -> f64 {
    match seen {
        Observation::Returned(actual) if actual != answer => floats(actual)
            .into_iter()
            .zip(floats(answer))
            .map(|(a, b)| (a - b).abs() / b.abs().max(1.0))
            .fold(0.0, f64::max),
        _ => 0.0,
    }
}

/// The simplest proof that can be reached from these, one small step at a time.
pub fn shrink(
    lab: &Lab,
    suspect: &Artifact,
    proofs: Vec<Fair>,
) -> Result<Option<Fair>, MachineError> {
    let size = |input: &Input| {
        let counts = input.iter().map(|value| if let Value::Int(n) = value { n.abs() } else { 0 });
        (key(input).replace(".0", "").len(), counts.sum::<i128>())
    };
    let Some(mut best) = proofs.into_iter().min_by_key(|proof| size(&proof.args)) else {
        return Ok(None);
    };
    let mut random = Random::new(0, "shrinking");
    for _ in 0..12 {
        let steps = lab.inputs.args.iter().zip(&best.args).enumerate();
        let steps = steps.flat_map(|(arg, (space, value))| {
            space.simpler(value).into_iter().map(move |v| (arg, v))
        });
        let mut simpler: Vec<Input> = steps
            .map(|(arg, value)| lab.inputs.with(&best.args, arg, value, &mut random))
            .collect();
        simpler.retain(|input| size(input) < size(&best.args));
        simpler.sort_by_key(size);
        let answers = lab.oracle.answers(&simpler)?;
        let unchecked = simpler
            .into_iter()
            .zip(answers)
            .filter_map(|(args, answer)| Some(Fair { args, expected: answer? }));
        let unchecked: Vec<Fair> = unchecked.collect();
        let failed = lab.failures(&[suspect], &unchecked)?.concat();
        match lab
            .fair(failed.iter().take(3).map(|&i| unchecked[i].args.clone()).collect())?
            .into_iter()
            .next()
        {
            Some(proof) => best = proof,
            None => break,
        }
    }
    Ok(Some(best))
}
