//! Finding inputs with the results that random draws seldom give, such as a rare `true`.

use std::collections::BTreeMap;

use super::harness::Harness;
use super::input::{Input, remove_duplicates};
use crate::error::Error;
use crate::random::Random;

/// How many inputs are drawn, to see whether one result is far commoner than all others.
const DRAWS: usize = 1500;
/// How many inputs with another result are looked for, and in how many rounds.
pub const WANTED: usize = 70;
const ROUNDS: usize = 4;

/// If most inputs have the same result, some inputs that have another. They may not be fair.
///
/// Those that are found are changed a little to find more, and so are such written fixtures.
pub fn find(harness: &Harness, random: &mut Random) -> Result<Vec<Input>, Error> {
    let sampler = &harness.sampler;
    let draws = harness.effort.draws(DRAWS);
    let mut inputs = sampler.draw(draws, sampler.bias(), random)?;
    inputs.extend(harness.case.fixtures().filter(|it| !it.generated).map(|it| it.args.clone()));
    remove_duplicates(&mut inputs);
    let mut by_result = group_by_result(harness, inputs)?;
    let total: usize = by_result.values().map(Vec::len).sum();
    let Some(commonest) = by_result.iter().find(|(_, inputs)| 3 * inputs.len() > 2 * total) else {
        return Ok(Vec::new());
    };
    let commonest = commonest.0.clone();
    by_result.remove(&commonest);

    let mut rare: Vec<Input> = by_result.into_values().flatten().collect();
    for _ in 0..ROUNDS {
        if rare.len() >= 2 * WANTED {
            break;
        }
        let mut more = sampler.draw(draws / 2, sampler.bias(), random)?;
        if !rare.is_empty() && !sampler.only_generates {
            more.extend(
                (0..draws).map(|_| sampler.space.vary(random.pick(&rare), random, sampler.bias())),
            );
        }
        let mut by_result = group_by_result(harness, more)?;
        by_result.remove(&commonest);
        rare.extend(by_result.into_values().flatten());
        remove_duplicates(&mut rare);
    }
    random.shuffle(&mut rare);
    rare.truncate(2 * WANTED);
    Ok(rare)
}

/// The inputs that have an answer, by its text.
fn group_by_result(
    harness: &Harness,
    inputs: Vec<Input>,
) -> Result<BTreeMap<String, Vec<Input>>, Error> {
    let answers = harness.answers(&inputs)?;
    let mut groups: BTreeMap<String, Vec<Input>> = BTreeMap::new();
    for (input, answer) in inputs.into_iter().zip(answers) {
        if let Some(answer) = answer {
            groups.entry(answer.to_string()).or_default().push(input);
        }
    }
    Ok(groups)
}
