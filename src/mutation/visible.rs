//! Drawing a case's visible fixtures.

use super::harness::Harness;
use super::rare_results;
use super::space::DrawBias;
use crate::build::Artifact;
use crate::error::Error;
use crate::random::Random;
use crate::suite::Fixture;

const VARIANTS: usize = 5;
const PER_VARIANT: usize = 8;
/// How many inputs are drawn to choose from.
const DRAWS: usize = 600;

/// Draws variants of mostly ordinary fixtures. Each variant catches every known-bad file if it can.
///
/// Visible fixtures are handed out, so they owe nothing to the user's seed, which may be a secret.
pub fn draw_visible(harness: &Harness, known_bad: &[&Artifact]) -> Result<Vec<Fixture>, Error> {
    let mut random = Random::new(0, &format!("visible {}", harness.case.id));
    let draws = harness.effort.draws(DRAWS);
    let mut inputs = harness.sampler.draw(draws * 3 / 4, DrawBias::NONE, &mut random)?;
    inputs.extend(harness.sampler.draw(draws / 4, harness.sampler.bias(), &mut random)?);
    inputs.extend(rare_results::find(harness, &mut random)?.into_iter().take(draws / 3));
    random.shuffle(&mut inputs);
    inputs.retain(|input| harness.case.fixtures().all(|it| it.generated || it.args != *input));
    let fair = harness.keep_fair(inputs)?;
    let failures = harness.failures(known_bad, &fair)?;

    let mut unused: Vec<usize> = (0..fair.len()).collect();
    let mut fixtures = Vec::new();
    for variant in 1..=VARIANTS as u32 {
        for i in take_variant(&mut unused, &failures) {
            fixtures.push(fair[i].clone().into_fixture(variant));
        }
    }
    Ok(fixtures)
}

/// Takes the inputs of one variant out of `unused`: first one for each known-bad file that is not
/// yet caught, and then the next in order. `failures` has the inputs that each file fails.
fn take_variant(unused: &mut Vec<usize>, failures: &[Vec<usize>]) -> Vec<usize> {
    let mut chosen = Vec::new();
    for failed in failures {
        if chosen.iter().any(|input| failed.contains(input)) {
            continue;
        }
        if let Some(place) = unused.iter().position(|input| failed.contains(input)) {
            chosen.push(unused.remove(place));
        }
    }
    let lacking = PER_VARIANT.saturating_sub(chosen.len()).min(unused.len());
    chosen.extend(unused.drain(..lacking));
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_variant_catches_every_known_bad_file_that_it_can() {
        let mut unused: Vec<usize> = (0..12).collect();
        let failures = [vec![9, 11], vec![9, 10], vec![]];
        assert_eq!(take_variant(&mut unused, &failures), [9, 0, 1, 2, 3, 4, 5, 6]);
        assert_eq!(take_variant(&mut unused, &failures), [11, 10, 7, 8]);
        assert!(take_variant(&mut unused, &failures).is_empty());
    }
}
